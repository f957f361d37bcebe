//! The order of a compile: read each shader, link them, run the passes, write the output. The shaders are lowered or
//! lifted wherever the next step needs that. Errors in one phase stop those after it.

use std::time::Duration;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostic, Diagnostics, Dialect, Language, Severity, Sources, Span, Stage};
use shaderlens_ir::Module;
use shaderlens_passes::{ALL_CODE, Code, Context, Format, Level, PLAIN_CODE, Plan, Target};
use shaderlens_preprocess::{IncludeRequest, Preprocessed, Record, preprocess};

use crate::{Compilation, Host, Phase, Request, RequestError, Shader, SourceLanguage, StepKind, files};

/// Compiles a request that holds all of its files, without tracing.
pub fn compile(request: &Request) -> Result<Compilation, RequestError> {
    compile_with(request, Host::default())
}

/// Compiles a request with what `host` lends.
pub fn compile_with(request: &Request, host: Host<'_>) -> Result<Compilation, RequestError> {
    if request.lacks_translator() {
        return Err(RequestError("the translator for WGSL, MSL and HLSL is not loaded".into()));
    }
    let plan = request.plan()?;
    let compile = |request| Driver::new(request, host, &ALL_CODE, &plan).compile::<true>(&plan);
    // A binary is read as it is, which is faster, unless there turns out to be something to point at.
    let direct = host.trace.is_none().then(|| compile(request));
    let wants_text = direct.as_ref().is_none_or(|direct| !direct.diagnostics.is_empty());
    Ok(match wants_text.then(|| request.disassembled()).flatten() {
        Some(as_text) => Driver::new(&as_text, host, &ALL_CODE, &plan).compile::<true>(&plan),
        None => direct.unwrap_or_else(|| compile(request)),
    })
}

/// Does as [`compile_with`] if the request is plain: from GLSL to SPIR-V, with none but the target's own passes.
/// A program that calls only this is much smaller, as the page's first module must be.
pub fn compile_plain(request: &Request, host: Host<'_>) -> Result<Option<Compilation>, RequestError> {
    let plan = request.plan()?;
    let is_plain = request.language()? == SourceLanguage::Glsl
        && !request.is_mutated()
        && matches!(request.options.format, None | Some(Format::Spirv | Format::SpirvAsm))
        && !host.verify
        && plan.steps.iter().all(|step| PLAIN_CODE.has(step.pass));
    let compilation =
        is_plain.then(|| Driver::new(request, host, &PLAIN_CODE, &plan).compile::<false>(&plan));
    // Only its text tells that Shadertoy code needs one more pass.
    let is_shadertoy =
        |compilation: &Compilation| compilation.shaders.iter().any(|shader| shader.is_shadertoy);
    Ok(compilation.filter(|compilation| !is_shadertoy(compilation) || request.shadertoy_plan().is_none()))
}

/// A compile in progress.
pub(crate) struct Driver<'a> {
    pub request: &'a Request,
    pub host: Host<'a>,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    /// What the preprocessor did to each shader.
    records: Vec<Record>,
    /// The stages in pipeline order.
    pub shaders: Vec<Shader>,
    /// Their trees, side by side as passes want them. There are none until the shaders are parsed or lifted.
    pub trees: Vec<Ast>,
    /// Whether the trees or the modules are the later.
    pub level: Level,
    /// The passes that can be run.
    pub code: &'static Code,
    /// Whether the plan has a pass on the tree.
    pub visits_trees: bool,
    /// What checks each step's result, if anything is to.
    pub verifiers: Option<&'static Verifiers>,
}

pub(crate) struct Verifiers {
    tree: fn(&Ast) -> Result<(), shaderlens_passes::Violation>,
    /// Gives the place and the description of a fault.
    pub module: fn(&Module) -> Result<(), (Span, String)>,
}

static VERIFIERS: Verifiers = Verifiers {
    tree: shaderlens_passes::verify,
    module: |module| {
        module.verify().map_err(|fault| (module[fault.instruction].span, fault.describe(module)))
    },
};

/// `WHOLE` is false for a plain compile, which must not so much as mention the rest of the compiler.
impl<'a> Driver<'a> {
    fn new(request: &'a Request, host: Host<'a>, code: &'static Code, plan: &Plan) -> Self {
        Self {
            request,
            host,
            sources: Sources::default(),
            diagnostics: Diagnostics::default(),
            records: Vec::new(),
            shaders: Vec::new(),
            trees: Vec::new(),
            level: Level::Ast,
            code,
            verifiers: None,
            visits_trees: plan.steps.iter().any(|step| step.pass.level() == Level::Ast),
        }
    }

    fn compile<const WHOLE: bool>(mut self, plan: &Plan) -> Compilation {
        if WHOLE && (self.host.verify || cfg!(debug_assertions)) {
            self.verifiers = Some(&VERIFIERS);
        }
        let failure = self.run::<WHOLE>(plan).err();
        self.finish(failure)
    }

    fn run<const WHOLE: bool>(&mut self, plan: &Plan) -> Result<(), Phase> {
        let options = &self.request.options;
        for (file, stage) in self.request.shaders() {
            match self.request.files[file].language() {
                SourceLanguage::Spirv if WHOLE => self.read_spirv(file, stage),
                SourceLanguage::Wgsl if WHOLE => self.read_wgsl(file, stage),
                _ => self.read(file, stage),
            }
        }
        self.check(Phase::Compile)?;
        if options.format == Some(Format::Preprocessed) {
            return Ok(());
        }
        if self.trees.is_empty() {
            self.level = Level::Ir;
        } else if options.format.is_some() || !options.no_link {
            self.link();
            self.check(Phase::Link)?;
        }
        if WHOLE && options.keeps_parsed {
            self.shaders
                .iter_mut()
                .zip(&self.trees)
                .for_each(|(shader, tree)| shader.parsed = Some(tree.clone()));
        }
        let Some(target) = self.request.target() else { return Ok(()) };
        if WHOLE {
            self.check_constants();
        }
        self.check(Phase::Output)?;
        let is_shadertoy = self.shaders.iter().any(|shader| shader.is_shadertoy);
        let shadertoy_plan = is_shadertoy.then(|| self.request.shadertoy_plan()).flatten();
        let plan = shadertoy_plan.as_ref().unwrap_or(plan);
        if WHOLE {
            self.prepare_modules(plan);
            self.check(Phase::Output)?;
        }
        let (early, late) = plan.steps.split_at(plan.first_on_ir);
        self.run_steps::<WHOLE>(early, target)?;
        if WHOLE && self.request.is_mutated() {
            self.reach::<WHOLE>(Level::Ir)?;
            self.mutate();
            self.check(Phase::Output)?;
        }
        self.run_steps::<WHOLE>(late, target)?;
        self.reach::<WHOLE>(self.level_of(target.format))?;
        for index in 0..self.shaders.len() {
            self.write::<WHOLE>(index, target.format, plan);
        }
        self.check(Phase::Output)
    }

    fn run_steps<const WHOLE: bool>(
        &mut self,
        steps: &[shaderlens_passes::Step],
        target: Target,
    ) -> Result<(), Phase> {
        for step in steps {
            self.reach::<WHOLE>(step.pass.level())?;
            match step.pass.level() {
                Level::Ir if WHOLE => self.run_on_modules(step),
                _ => self.run_on_trees(step, target),
            }
            self.check(Phase::Output)?;
        }
        Ok(())
    }

    /// Lowers or lifts the shaders, unless they are at `level`.
    fn reach<const WHOLE: bool>(&mut self, level: Level) -> Result<(), Phase> {
        match (self.level, level) {
            (Level::Ast, Level::Ir) => self.lower(),
            (Level::Ir, Level::Ast) if WHOLE => self.lift(),
            _ => {}
        }
        self.check(Phase::Output)
    }

    fn check(&self, phase: Phase) -> Result<(), Phase> {
        if self.diagnostics.has_errors() { Err(phase) } else { Ok(()) }
    }

    fn link(&mut self) {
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
    fn read(&mut self, file: usize, stage: Option<Stage>) {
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
        let id = self.sources.add(file.name.as_str(), file.text.clone());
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
        let mut includer = |include: IncludeRequest<'_>| files::include(request, read, include);
        Some(preprocess(&mut self.sources, id, &options, &mut includer, &mut self.diagnostics))
    }

    /// Runs a pass on one stage at a time if it can be, so that a trace tells what it did to each.
    fn run_on_trees(&mut self, step: &shaderlens_passes::Step, target: Target) {
        let kind = StepKind::Pass(step.pass);
        let is_traced = self.host.trace.is_some() && step.skipped_despite.is_none();
        let count = self.trees.len();
        let group = if is_traced && !step.pass.is_program_wide() { 1 } else { count.max(1) };
        for first in (0..count).step_by(group) {
            let (start, mut remarks) = (self.now(), Vec::new());
            let diagnostics = &mut self.diagnostics;
            let mut context = Context { target, diagnostics, remarks: is_traced.then_some(&mut remarks) };
            let changed = step.run(self.code, &mut self.trees[first..first + group], &mut context);
            if self.diagnostics.has_errors() {
                continue;
            }
            if is_traced {
                self.trace_pass(first..first + group, kind, start, changed, remarks);
            }
            if changed {
                (first..first + group).for_each(|index| self.verify(index, kind));
            }
        }
    }

    pub(crate) fn verify(&mut self, index: usize, after: StepKind) {
        if let Some(verifiers) = self.verifiers
            && let Err(violation) = (verifiers.tree)(&self.trees[index])
        {
            self.report_unsound(violation.span, after, "tree", &violation.message);
        }
    }

    pub(crate) fn report_unsound(&mut self, span: Span, after: StepKind, what: &str, fault: &str) {
        let message = format!("`{}` left a {what} that is not sound: {fault}", after.name());
        self.diagnostics.error(span, message).note("this is a fault in shaderlens; please report it");
    }

    pub(crate) fn now(&self) -> Duration {
        self.host.trace.map_or(Duration::ZERO, |clock| clock())
    }

    fn finish(self, failure: Option<Phase>) -> Compilation {
        let Self { sources, diagnostics, records, mut shaders, trees, .. } = self;
        let mut diagnostics = without_repeats(diagnostics.into_sorted());
        for diagnostic in &mut diagnostics {
            records.iter().for_each(|record| record.explain(diagnostic, &sources));
        }
        shaders.iter_mut().zip(trees).for_each(|(shader, tree)| shader.ast = Some(tree));
        if failure.is_some() {
            shaders
                .iter_mut()
                .for_each(|shader| (shader.spirv, shader.text, shader.tgsi) = (None, None, None));
        }
        Compilation { sources, diagnostics, failure, shaders }
    }
}

/// A fault in a file that several stages include is found once for each.
fn without_repeats(sorted: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut kept: Vec<Diagnostic> = Vec::with_capacity(sorted.len());
    for diagnostic in sorted {
        let mut same_place = kept.iter().rev().take_while(|other| other.span.start == diagnostic.span.start);
        if !same_place.any(|other| *other == diagnostic) {
            kept.push(diagnostic);
        }
    }
    kept
}
