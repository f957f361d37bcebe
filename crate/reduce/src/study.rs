//! What the compiler and the interpreter say about a candidate, and whether that makes it worth a test.

use shaderlens_ast::Ast;
use shaderlens_base::Severity;
use shaderlens_driver::{self as driver, Compilation, File, Options, Request, Role, SourceLanguage};
use shaderlens_ir::Module;

use crate::behaviour::{Behaviour, endless_loops};
use crate::strategy::Phase;
use crate::{Candidate, Settings, module, text};

/// What the search makes smaller.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    /// How much there is to read.
    pub weight: usize,
    bytes: usize,
}

impl Size {
    pub fn of(candidate: &Candidate, language: SourceLanguage) -> Self {
        let weight = |file: &File| match (&file.binary, language) {
            (Some(bytes), _) => bytes.len() / 4,
            (None, SourceLanguage::Spirv) => file.text.split_whitespace().count(),
            (None, _) => text::weight(&file.text),
        };
        Self { weight: candidate.request.files.iter().map(weight).sum(), bytes: candidate.bytes() }
    }
}

/// How invalid a program is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Errors {
    None,
    Linking(usize),
    Compiling(usize),
}

pub(crate) struct Study {
    pub candidate: Candidate,
    pub language: SourceLanguage,
    pub size: Size,
    /// Whether its text was printed from a tree or a module, so that the test does not depend on spelling.
    pub is_printed: bool,
    /// The program checked, with no pass run.
    pub compilation: Option<Compilation>,
    /// The modules of SPIR-V files, each with the position of its file.
    pub read: Vec<(usize, Module)>,
    errors: Errors,
    /// What it does on the inputs, if there are some and it can run.
    behaviour: Option<Behaviour>,
}

impl Study {
    pub fn original(mut candidate: Candidate, settings: &Settings) -> Self {
        // Roles are fixed now, since they can follow from text that is about to go.
        let shaders = candidate.request.shaders();
        candidate.request.files.iter_mut().for_each(|file| file.role = Some(Role::Include));
        for (index, stage) in shaders {
            candidate.request.files[index].role = Some(Role::Shader(stage));
        }
        let language = candidate.request.language().unwrap_or(SourceLanguage::Glsl);
        let size = Size::of(&candidate, language);
        let mut study = Self::checked(candidate, language, size, false);
        let shaders = study.compilation.iter().flat_map(|compilation| &compilation.shaders);
        for shader in shaders.filter(|_| language == SourceLanguage::Glsl) {
            study.candidate.request.files[shader.file].role = Some(Role::Shader(Some(shader.language.stage)));
        }
        study.observe(settings, None);
        study
    }

    /// The study of a candidate that was made from this one, unless it is less valid or less defined.
    pub fn successor(
        &self,
        candidate: Candidate,
        size: Size,
        is_printed: bool,
        settings: &Settings,
        phase: Phase,
    ) -> Option<Self> {
        let mut next = Self::checked(candidate, self.language, size, is_printed);
        if phase == Phase::Invalid {
            return Some(next);
        }
        let is_parsed = |study: &Self| study.trees().next().is_some();
        if next.errors > self.errors || is_parsed(self) && next.endless_loops() > self.endless_loops() {
            return None;
        }
        next.observe(settings, self.behaviour.as_ref());
        let is_defined = match (&self.behaviour, &next.behaviour) {
            // The test cannot be about results that there are not.
            _ if !next.read.is_empty() && next.read.iter().all(|(_, module)| module::is_mute(module)) => true,
            (Some(old), new) => new.as_ref().is_some_and(|new| new.is_as_defined_as(old)),
            // Where the interpreter cannot tell, the warnings know of reads before writes and of missing returns.
            (None, _) if settings.inputs.is_some() && is_parsed(self) => {
                next.count(Severity::Warning) <= self.count(Severity::Warning)
            }
            (None, _) => true,
        };
        is_defined.then_some(next)
    }

    fn checked(candidate: Candidate, language: SourceLanguage, size: Size, is_printed: bool) -> Self {
        let (compilation, read, errors, behaviour) = (None, Vec::new(), Errors::None, None);
        let mut study = Self { candidate, language, size, is_printed, compilation, read, errors, behaviour };
        study.errors = if language == SourceLanguage::Spirv { study.read_modules() } else { study.check() };
        study
    }

    fn check(&mut self) -> Errors {
        let Request { files, options } = self.candidate.request.clone();
        let options = Options { format: None, picks_entries: true, ..options };
        self.compilation = driver::compile(&Request { files, options }).ok();
        match self.compilation.as_ref().map_or(Some(driver::Phase::Compile), |checked| checked.failure) {
            None => Errors::None,
            Some(driver::Phase::Compile) => Errors::Compiling(self.count(Severity::Error)),
            Some(_) => Errors::Linking(self.count(Severity::Error)),
        }
    }

    fn read_modules(&mut self) -> Errors {
        let read = |(index, file): (usize, &File)| match &file.binary {
            Some(bytes) => Some((index, shaderlens_read::binary(bytes).ok()?)),
            None => Some((index, shaderlens_read::text(&file.text, 1, &mut Default::default())?)),
        };
        let modules: Option<_> = self.candidate.request.files.iter().enumerate().map(read).collect();
        self.read = modules.unwrap_or_default();
        if self.read.is_empty() { Errors::Compiling(1) } else { Errors::None }
    }

    fn observe(&mut self, settings: &Settings, earlier: Option<&Behaviour>) {
        let Some(inputs) = &settings.inputs else { return };
        self.behaviour = self.modules().and_then(|modules| Behaviour::of(&modules, inputs, earlier));
    }

    fn count(&self, severity: Severity) -> usize {
        let diagnostics = self.compilation.iter().flat_map(|compilation| &compilation.diagnostics);
        diagnostics.filter(|diagnostic| diagnostic.severity == severity).count()
    }

    fn endless_loops(&self) -> usize {
        self.trees().map(|(_, tree)| endless_loops(tree)).sum()
    }

    /// Each stage's tree, with the position of its file. There are none if any has errors.
    pub fn trees(&self) -> impl DoubleEndedIterator<Item = (usize, &Ast)> {
        let sound = self.compilation.iter().filter(|_| {
            self.language == SourceLanguage::Glsl && !matches!(self.errors, Errors::Compiling(_))
        });
        sound
            .flat_map(|compilation| &compilation.shaders)
            .filter_map(|shader| Some((shader.file, shader.ast()?)))
    }

    /// The stages as the interpreter takes them, if the program is valid.
    pub fn modules(&self) -> Option<Vec<Module>> {
        let lower = |(_, tree)| shaderlens_lower::lower(tree, &Default::default(), &mut Default::default());
        let shaders = self.compilation.iter().flat_map(|compilation| &compilation.shaders);
        let modules: Option<Vec<_>> = match self.language {
            SourceLanguage::Glsl => self.trees().map(lower).collect(),
            SourceLanguage::Spirv => {
                Some(self.read.iter().map(|(_, read)| module::without_idle_values(read)).collect())
            }
            SourceLanguage::Wgsl => shaders.map(|shader| shader.module().cloned()).collect(),
        };
        modules.filter(|modules| self.errors == Errors::None && !modules.is_empty())
    }
}
