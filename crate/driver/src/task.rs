//! All that can be checked and settled about a request before its text is read.

use shaderlens_base::{Stage, limits};
use shaderlens_passes::{Format, Plan, Selection, Target};

use crate::{Request, RequestError, Role, SourceLanguage};

/// What a request comes to.
pub(crate) struct Task {
    /// As [`Request::shaders`] gives them.
    pub shaders: Vec<(usize, Option<Stage>)>,
    pub language: SourceLanguage,
    /// There is none if the program is only checked.
    pub target: Option<Target>,
    pub plan: Plan,
}

impl Request {
    pub(crate) fn task(&self) -> Result<Task, RequestError> {
        self.check_files()?;
        let shaders = self.shaders();
        let language = self.language_of(&shaders)?;
        self.check_options(language)?;
        let plan = self.plan(language, &self.options.passes)?;
        Ok(Task { shaders, language, target: self.options.target(language), plan })
    }

    /// The plan for Shadertoy code, if it differs. Such code counts on WebGL to start its variables at zero, so
    /// output that WebGL will not read needs a pass for that.
    pub(crate) fn shadertoy_plan(&self) -> Option<Plan> {
        let crate::Options { format, glsl_version, passes, optimize, .. } = &self.options;
        let stays = matches!(format, Some(Format::Glsl | Format::Ast | Format::AstJson | Format::Reflection));
        let leaves_webgl = format.is_some() && !stays || glsl_version.is_some() || *optimize;
        let passes = || [&passes[..], &["initialize-variables".into()]].concat();
        // This is refused, and so changes nothing, if the pass is skipped or a pipeline is given.
        leaves_webgl.then(|| self.plan(SourceLanguage::Glsl, &passes()).ok())?
    }

    fn plan(&self, language: SourceLanguage, passes: &[String]) -> Result<Plan, RequestError> {
        let options = &self.options;
        let Some(target) = options.target(language) else { return Ok(Plan::default()) };
        let selection = Selection {
            preset: options.preset.as_deref(),
            passes,
            skip: &options.skip,
            pipeline: options.pipeline.as_deref(),
            optimize: options.optimize,
            has_constants: !options.constants.is_empty() && language != SourceLanguage::Wgsl,
            starts_as_ir: language != SourceLanguage::Glsl,
            has_recipe: self.is_mutated(),
        };
        shaderlens_passes::plan(target, &selection).map_err(|error| RequestError(error.0))
    }

    fn check_options(&self, language: SourceLanguage) -> Result<(), RequestError> {
        let options = &self.options;
        let other_entry = options.entries.iter().find(|entry| *entry != "main");
        Err(RequestError(match (options.overrides.first(), other_entry) {
            (Some((name, _)), _) if language != SourceLanguage::Wgsl => format!(
                "in {language} a constant is given as ID=VALUE with its id, such as 0=1.5, and not by a name such as `{name}`"
            ),
            (_, Some(entry)) if language == SourceLanguage::Glsl => {
                format!("the entry point of GLSL is always `main`, and not `{entry}`")
            }
            _ if language != SourceLanguage::Glsl && options.format == Some(Format::Preprocessed) => {
                format!("{language} has no preprocessor")
            }
            _ => return Ok(()),
        }))
    }

    fn check_files(&self) -> Result<(), RequestError> {
        if self.files.len() > limits::FILES {
            return Err(RequestError(format!("a program can have at most {} files", limits::FILES)));
        }
        if self.files.iter().all(|file| file.role == Some(Role::Include)) {
            return Err(RequestError("there is no shader to compile".into()));
        }
        let mut files = self.files.iter().enumerate();
        match files.find(|&(index, file)| self.files[..index].iter().any(|other| other.name == file.name)) {
            Some((_, file)) => Err(RequestError(format!("two files are called `{}`", file.name))),
            None => Ok(()),
        }
    }
}
