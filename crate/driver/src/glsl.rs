//! Reads GLSL files as the stages of a program, and links them.

use std::sync::Arc;

use shaderlens_base::{Diagnostics, Dialect, Language, Severity, Span, Stage};
use shaderlens_passes::Format;
use shaderlens_preprocess::{IncludeRequest, Preprocessed, preprocess};

use crate::compile::Driver;
use crate::{Shader, StepKind, files};

impl Driver<'_> {
    pub(crate) fn link(&mut self) {
        let mut found = Diagnostics::default();
        shaderlens_link::link(&self.trees, &mut found);
        let mut may_be_vulkan =
            found.has_errors() && self.request.options.dialect.is_none() && self.links_in_vulkan();
        for diagnostic in found.into_sorted() {
            let diagnostic = self.diagnostics.push(diagnostic);
            if diagnostic.severity == Severity::Error && std::mem::take(&mut may_be_vulkan) {
                diagnostic.note(
                    "this is a rule of OpenGL; if the program is for Vulkan, choose the dialect `vulkan`",
                );
            }
        }
    }

    /// A program for Vulkan need not use anything that gives that away, and its stages have less to agree on.
    fn links_in_vulkan(&self) -> bool {
        let (mut trees, mut found) = (self.trees.clone(), Diagnostics::default());
        trees.iter_mut().for_each(|tree| tree.language.dialect = Dialect::Vulkan);
        shaderlens_link::link(&trees, &mut found);
        !found.has_errors() && trees.iter().all(|tree| tree.language.version.at_least(310, 140))
    }

    /// Takes one shader as far as it goes alone, and puts it in its place in the pipeline.
    pub(crate) fn read_glsl(&mut self, file: usize, stage: Option<Stage>) {
        let (start, earlier_errors) = (self.now(), self.diagnostics.error_count());
        let Some(mut preprocessed) = self.preprocess(file, stage) else { return };
        let mut record = std::mem::take(&mut preprocessed.record);
        let Preprocessed { version, dialect, .. } = preprocessed;
        let language =
            Language { version, stage: preprocessed.stage, dialect, extensions: Default::default() };
        let index = self.shaders.partition_point(|other| other.language.stage <= language.stage);
        let shader = Shader {
            stage_is_guessed: stage.is_none(),
            is_shadertoy: preprocessed.shadertoy.is_some(),
            inactive: std::mem::take(&mut record.skipped),
            ..Shader::new(file, language)
        };
        self.shaders.insert(index, shader);
        self.records.push(record);
        if self.request.options.format == Some(Format::Preprocessed) {
            self.shaders[index].text = Some(preprocessed.listing(&self.sources));
            return;
        }
        let tree = shaderlens_front::parse(preprocessed, &mut self.diagnostics);
        let is_sound = self.diagnostics.error_count() == earlier_errors;
        if is_sound {
            shaderlens_lint::lint(&tree, &mut self.diagnostics);
        }
        self.shaders[index].language = tree.language;
        self.trees.insert(index, tree);
        self.trace_tree(index, StepKind::Parse, start);
        if is_sound {
            self.verify(index, StepKind::Parse);
        }
    }

    fn preprocess(&mut self, file: usize, stage: Option<Stage>) -> Option<Preprocessed> {
        let (request, read) = (self.request, self.host.read);
        let file = &request.files[file];
        let id = self.sources.add(file.name.as_str(), with_line_feeds(file.text.clone()));
        if let Some(reason) = files::refusal(&file.name).filter(|_| stage.is_none()) {
            self.diagnostics.error(Span::at(self.sources[id].start), reason);
            return None;
        }
        let options = shaderlens_preprocess::Options {
            stage,
            dialect: request.options.dialect,
            default_version: request.options.from_version,
            defines: &request.options.defines,
        };
        let mut includer = |include: IncludeRequest<'_>| {
            files::include(request, read, include).map(|(name, text)| (name, with_line_feeds(text)))
        };
        Some(preprocess(&mut self.sources, id, &options, &mut includer, &mut self.diagnostics))
    }
}

/// `text` with a line feed for each carriage return that stands alone, so that all who keep its layout need know only
/// those. Offsets stay as they are.
fn with_line_feeds(text: Arc<str>) -> Arc<str> {
    let is_alone = |(at, _): (usize, &str)| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !text.match_indices('\r').any(is_alone) {
        return text;
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}
