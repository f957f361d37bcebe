//! Makes a recipe of mutations or reads one, and replays it on the stage that it is for.

use std::sync::Arc;

use shaderlens_base::{Remark, Span, Stage, limits};
use shaderlens_ir::Module;
use shaderlens_mutate::{Error, KnownUniform, Recipe, Replay, mutate};
use shaderlens_passes::Level;

use crate::compilation::LastingHash;
use crate::compile::Driver;
use crate::{Compilation, Request, SourceLanguage, StepKind};

/// How a new recipe is made.
#[derive(Clone, Debug, Default)]
pub struct Mutating {
    /// What decides its random choices.
    pub seed: u64,
    /// How many records it has.
    pub steps: usize,
    /// The stage that is mutated, or `None` for the last.
    pub stage: Option<Stage>,
    /// What the mutations may use.
    pub options: shaderlens_mutate::Options,
}

/// What a recipe did to a stage.
#[derive(Clone, Debug)]
pub struct Replayed {
    /// The recipe's JSON.
    pub recipe: Arc<str>,
    /// How many records it has.
    pub records: usize,
    /// How many of them did not apply.
    pub skipped: usize,
    /// The values that the stage must be run with, if it is to give the results that it gave before.
    pub uniforms: Vec<KnownUniform>,
}

impl Compilation {
    /// The names and numbers of the uniforms that the request's recipe takes to be known. With other values, the
    /// mutated stage may do anything.
    pub fn known_uniforms(&self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let known =
            self.shaders.iter().flat_map(|shader| &shader.replayed).flat_map(|replayed| &replayed.uniforms);
        known.map(|uniform| (uniform.name.clone(), uniform.values.clone()))
    }
}

impl Request {
    pub(crate) fn is_mutated(&self) -> bool {
        self.options.recipe.is_some() || self.options.mutating.is_some()
    }
}

impl Driver<'_> {
    pub(crate) fn mutate(&mut self) {
        let options = &self.request.options;
        let found = match (&options.mutating, &options.recipe) {
            (Some(mutating), _) => {
                self.make_recipe(mutating).map(|(index, recipe)| (index, recipe.to_json().into(), recipe))
            }
            (None, Some(text)) => self.read_recipe(text).map(|(index, recipe)| (index, text.clone(), recipe)),
            (None, None) => return,
        };
        if let Err(error) = found.and_then(|(index, text, recipe)| self.replay(index, text, recipe)) {
            self.diagnostics.error(Span::NONE, error.0);
        }
    }

    fn modules(&self) -> impl DoubleEndedIterator<Item = (usize, &Module)> {
        self.shaders.iter().enumerate().filter_map(|(index, shader)| Some((index, shader.module.as_ref()?)))
    }

    fn make_recipe(
        &self,
        Mutating { seed, steps, stage, options }: &Mutating,
    ) -> Result<(usize, Recipe), Error> {
        let is_wanted =
            |&(index, _): &(usize, _)| stage.is_none_or(|stage| stage == self.shaders[index].language.stage);
        let lacking =
            || Error(format!("the program has no {} shader", stage.map_or("such", Stage::description)));
        let (index, module) = self.modules().rfind(is_wanted).ok_or_else(lacking)?;
        if module.is_opaque() {
            return Err(Error(
                "the module has words whose meaning is not known, so it cannot be mutated".into(),
            ));
        }
        let uniforms =
            options.uniforms.iter().map(|uniform| uniform.checked(module)).collect::<Result<_, _>>()?;
        let options = shaderlens_mutate::Options { uniforms, ..options.clone() };
        let mut recipe = mutate(module, *seed, *steps, &options);
        recipe.source = self.source_hash(index);
        Ok((index, recipe))
    }

    /// The recipe and its stage. If the same source has become another module, the stage gets the recipe's.
    fn read_recipe(&mut self, text: &str) -> Result<(usize, Recipe), Error> {
        let recipe = Recipe::from_json(text)?;
        if let Some((index, _)) = self.modules().find(|(_, module)| recipe.is_for(module)) {
            return Ok((index, recipe));
        }
        let has_that_source =
            |&index: &usize| recipe.source.is_some() && recipe.source == self.source_hash(index);
        let index = (0..self.shaders.len()).find(has_that_source).ok_or_else(|| {
            Error("the recipe was made for another module: the source, or an option that it is compiled with, has changed".into())
        })?;
        let (start, base) = (self.now(), recipe.base()?);
        let message = "this source compiles to another module than when the recipe was made, so the mutations go on the module that the recipe holds";
        self.diagnostics.warning(Span::NONE, message);
        self.trace_module(index, StepKind::Read, start, Some(&base), Vec::new());
        self.shaders[index].module = Some(base);
        Ok((index, recipe))
    }

    /// Stands for all that the user has said about what the stage's module is to be. SPIR-V is its own module.
    fn source_hash(&self, index: usize) -> Option<String> {
        let (shader, options) = (&self.shaders[index], &self.request.options);
        let is_printed = options.format.is_some_and(|format| self.level_of(format) == Level::Ast);
        let version = if is_printed {
            Some(options.glsl_version.map_or("same", |it| it.name()))
        } else {
            options.vulkan.map(|it| it.name())
        };
        let language = [
            shader.language.stage.name(),
            shader.language.dialect.name(),
            &shader.language.version.to_string(),
        ]
        .join(" ");
        let choices = [Some(language.as_str()), shader.entry.as_deref(), version, options.preset.as_deref()];
        let lists = [
            &options.defines,
            &options.passes,
            &options.skip,
            options.pipeline.as_ref().unwrap_or(&Vec::new()),
        ]
        .map(|list| list.join(","));
        // The compiler's own sources have names in angle brackets, and may change with it.
        let is_own =
            |name: &str| name.starts_with('<') && self.request.files.iter().all(|file| file.name != name);
        let texts = self.sources.files().filter(|(_, file)| !is_own(&file.name)).map(|(_, file)| &*file.text);
        let mut hash = LastingHash::default();
        for part in choices
            .into_iter()
            .map(Option::unwrap_or_default)
            .chain(lists.iter().map(String::as_str))
            .chain(texts)
        {
            hash.add(part.as_bytes());
            hash.add(&[0]);
        }
        (shader.source != SourceLanguage::Spirv).then(|| hash.finish())
    }

    fn replay(&mut self, index: usize, text: Arc<str>, recipe: Recipe) -> Result<(), Error> {
        let Some(module) = self.shaders[index].module.take() else { return Ok(()) };
        let mut replay = Replay::new(&recipe, module)?;
        let left = recipe.records.len() - self.trace_records(index, &mut replay);
        let start = self.now();
        let (module, skipped) = replay.finish();
        if left > 0 && self.host.trace.is_some() {
            let remark =
                Remark { span: Span::NONE, message: format!("took the last {left} records at once") };
            self.trace_module(index, StepKind::Replay, start, Some(&module), vec![remark]);
        }
        self.verify_module(&module, StepKind::Replay);
        let shader = &mut self.shaders[index];
        shader.module = Some(module);
        shader.replayed = Some(Replayed {
            recipe: text,
            records: recipe.records.len(),
            skipped,
            uniforms: recipe.uniforms,
        });
        Ok(())
    }

    /// Takes as many records as a trace has room for, each as a step, and returns their number.
    fn trace_records(&mut self, index: usize, replay: &mut Replay<'_>) -> usize {
        let (mut taken, mut kept) = (0, 0);
        while self.host.trace.is_some() && kept < limits::TRACED_MUTATIONS {
            let start = self.now();
            let Some(step) = replay.next() else { break };
            let changed = step.is_applied.then(|| replay.module());
            self.trace_module(index, StepKind::Mutation(step.kind), start, changed, vec![step.remark]);
            (taken, kept) = (taken + 1, kept + replay.module().bound());
        }
        taken
    }
}
