//! Reads a SPIR-V file as the stages of a program.

use std::time::Duration;

use shaderlens_base::{Diagnostics, Dialect, Language, Profile, Span, Stage, Version};
use shaderlens_ir::{Module, Section};
use shaderlens_passes::{Format, Level, Pass, Plan, REMOVE_DEBUG_INFO, Step};
use shaderlens_read as read;

use crate::compile::Driver;
use crate::{Request, Shader, SourceLanguage, StepKind};

impl Driver<'_> {
    pub(crate) fn read_spirv(&mut self, file: usize, stage: Option<Stage>) {
        let (start, source) = (self.now(), &self.request.files[file]);
        let id = self.sources.add(source.name.as_str(), source.text.clone());
        let place = Span::at(self.sources[id].start);
        let module = match source.binary.as_deref().map(read::binary) {
            None => read::text(&source.text, place.start, &mut self.diagnostics),
            Some(Ok(module)) => Some(module),
            Some(Err(error)) => {
                self.diagnostics.error(Span::NONE, format!("{}: {error}", source.name));
                None
            }
        };
        let mut shader = Shader::of_module(file, SourceLanguage::Spirv, stage);
        let Some(module) = module else { return self.shaders.push(shader) };
        shader.entry_points = read::entry_points(&module);
        let options = &self.request.options;
        let may_keep_all = matches!(options.format, None | Some(Format::Spirv | Format::SpirvAsm))
            && self.task.plan.steps.iter().all(|step| step.pass.level() == Level::Ir)
            && !options.picks_entries;
        let Some(chosen) = self.choose_entries(&shader.entry_points, stage, may_keep_all, place) else {
            return self.shaders.push(shader);
        };
        if chosen.len() == shader.entry_points.len() && (may_keep_all || chosen.len() == 1) {
            let first = shader.entry_points.first();
            shader.entry = first.filter(|_| chosen.len() == 1).map(|entry| entry.name.clone());
            shader.language.stage = first.and_then(|entry| entry.stage).unwrap_or(Stage::Fragment);
            return self.add_module(shader, module, start);
        }
        for index in chosen {
            let mut part = module.clone();
            read::keep_entry_point(&mut part, index);
            self.add_module(shader.for_entry(&shader.entry_points[index]), part, start);
        }
    }

    /// Deals with what passes cannot, before the first of them runs.
    pub(crate) fn prepare_modules(&mut self, plan: &Plan) {
        const REASON: &str = "the module has instructions that are newer than shaderlens";
        let modules = || self.shaders.iter().filter_map(|shader| shader.module.as_ref());
        let has_debug_info =
            |module: &Module| module.section(Section::Globals).any(|id| module.is_debug_info(id));
        let options = &self.request.options;
        let stays_spirv = matches!(options.format, Some(Format::Spirv | Format::SpirvAsm));
        if !modules().any(Module::is_opaque) {
            if !stays_spirv && modules().any(has_debug_info) {
                let step = Pass::named(REMOVE_DEBUG_INFO).map(|pass| Step { pass, skipped_despite: None });
                step.iter().for_each(|step| self.run_on_modules(step));
            }
        } else if !stays_spirv || !options.constants.is_empty() || options.recipe.is_some() {
            self.diagnostics.error(Span::NONE, format!("{REASON}, so it can only be written back as it is"));
        } else if !plan.steps.is_empty() {
            self.diagnostics.warning(Span::NONE, format!("{REASON}, so the passes leave all of it as it is"));
        }
    }

    /// Adds a stage that starts as the IR, in its place in the pipeline.
    pub(crate) fn add_module(&mut self, shader: Shader, module: Module, start: Duration) {
        let index = self.shaders.partition_point(|other| other.language.stage <= shader.language.stage);
        self.shaders.insert(index, shader);
        self.trace_module(index, StepKind::Read, start, Some(&module), Vec::new());
        self.shaders[index].module = Some(module);
    }
}

impl Shader {
    /// A shader whose source is no GLSL, before its entry point is chosen.
    pub(crate) fn of_module(file: usize, source: SourceLanguage, stage: Option<Stage>) -> Self {
        let language = Language {
            version: Version { number: 460, profile: Profile::Core },
            stage: stage.unwrap_or(Stage::Fragment),
            dialect: Dialect::Vulkan,
            extensions: Default::default(),
        };
        let lift = |module: &Module| shaderlens_lift::lift(module, None, &mut Diagnostics::default());
        Self { source, lift: Some(lift), ..Self::new(file, language) }
    }

    /// That shader for one entry point.
    pub(crate) fn for_entry(&self, entry: &read::EntryPoint) -> Self {
        Self {
            entry: Some(entry.name.clone()),
            entry_points: self.entry_points.clone(),
            overrides: self.overrides.clone(),
            outline: self.outline.clone(),
            ..Self::of_module(self.file, self.source, entry.stage)
        }
    }
}

impl Request {
    /// The same request with text for each binary, unless it has none that can be read. Messages and steps then
    /// have lines to point at.
    pub(crate) fn disassembled(&self) -> Option<Self> {
        let mut texts = None;
        for (index, file) in self.files.iter().enumerate() {
            if let Some(Ok(text)) = file.binary.as_deref().map(read::disassemble) {
                let file = &mut texts.get_or_insert_with(|| self.clone()).files[index];
                (file.text, file.binary) = (text.into(), None);
            }
        }
        texts
    }
}
