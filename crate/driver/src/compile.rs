//! The order of a compile: read each shader, link them, run the passes, write the output. The shaders are lowered or
//! lifted wherever the next step needs that. Errors in one phase stop those after it.

use std::ops::Range;
use std::time::Duration;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostic, Diagnostics, Remark, Sources, Span};
use shaderlens_ir::Module;
use shaderlens_passes::{ALL_CODE, Code, Context, Format, Level, PLAIN_CODE, Plan, Target};
use shaderlens_preprocess::Record;

use crate::task::Task;
use crate::{Compilation, Host, Phase, Request, RequestError, Shader, SourceLanguage, StepKind};

/// Compiles a request that holds all of its files, without tracing.
pub fn compile(request: &Request) -> Result<Compilation, RequestError> {
    compile_with(request, Host::default())
}

/// Compiles a request with what `host` lends.
pub fn compile_with(request: &Request, host: Host<'_>) -> Result<Compilation, RequestError> {
    if request.lacks_translator() {
        return Err(RequestError("the translator for WGSL, MSL and HLSL is not loaded".into()));
    }
    let task = request.task()?;
    let compile = |request| Driver::new(request, &task, host, &ALL_CODE).compile::<true>();
    // A binary is read as it is, which is faster, unless there turns out to be something to point at.
    let direct = host.trace.is_none().then(|| compile(request));
    let wants_text = direct.as_ref().is_none_or(|direct| !direct.diagnostics.is_empty());
    Ok(match wants_text.then(|| request.disassembled()).flatten() {
        Some(as_text) => Driver::new(&as_text, &task, host, &ALL_CODE).compile::<true>(),
        None => direct.unwrap_or_else(|| compile(request)),
    })
}

/// Does as [`compile_with`] if the request is plain: from GLSL to SPIR-V, with none but the target's own passes.
/// A program that calls only this is much smaller, as the page's first module must be.
pub fn compile_plain(request: &Request, host: Host<'_>) -> Result<Option<Compilation>, RequestError> {
    let task = request.task()?;
    let is_plain = task.language == SourceLanguage::Glsl
        && !request.is_mutated()
        && matches!(request.options.format, None | Some(Format::Spirv | Format::SpirvAsm))
        && !host.verify
        && task.plan.steps.iter().all(|step| PLAIN_CODE.has(step.pass));
    let compilation = is_plain.then(|| Driver::new(request, &task, host, &PLAIN_CODE).compile::<false>());
    // Only its text tells that Shadertoy code needs one more pass.
    Ok(compilation.filter(|compilation| shadertoy_plan(request, &compilation.shaders).is_none()))
}

fn shadertoy_plan(request: &Request, shaders: &[Shader]) -> Option<Plan> {
    shaders.iter().any(|shader| shader.is_shadertoy).then(|| request.shadertoy_plan())?
}

/// A compile in progress.
pub(crate) struct Driver<'a> {
    pub request: &'a Request,
    pub task: &'a Task,
    pub host: Host<'a>,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    /// What the preprocessor did to each shader.
    pub records: Vec<Record>,
    /// The stages in pipeline order.
    pub shaders: Vec<Shader>,
    /// Their trees, side by side as passes want them. There are none until the shaders are parsed or lifted.
    pub trees: Vec<Ast>,
    /// Whether the trees or the modules are the later.
    pub level: Level,
    /// The passes that can be run.
    pub code: &'static Code,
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
    fn new(request: &'a Request, task: &'a Task, host: Host<'a>, code: &'static Code) -> Self {
        Self {
            request,
            task,
            host,
            sources: Sources::default(),
            diagnostics: Diagnostics::default(),
            records: Vec::new(),
            shaders: Vec::new(),
            trees: Vec::with_capacity(task.shaders.len()),
            level: Level::Ast,
            code,
            verifiers: None,
        }
    }

    fn compile<const WHOLE: bool>(mut self) -> Compilation {
        if WHOLE && (self.host.verify || cfg!(debug_assertions)) {
            self.verifiers = Some(&VERIFIERS);
        }
        let failure = self.run::<WHOLE>().err();
        let is_glsl = self.task.language == SourceLanguage::Glsl;
        let mut compilation = self.finish(failure);
        if WHOLE && !is_glsl {
            shaderlens_preprocess::explain_pasted(&mut compilation.diagnostics, &compilation.sources);
        }
        compilation
    }

    fn run<const WHOLE: bool>(&mut self) -> Result<(), Phase> {
        let (options, task) = (&self.request.options, self.task);
        for &(file, stage) in &task.shaders {
            match task.language {
                SourceLanguage::Spirv if WHOLE => self.read_spirv(file, stage),
                SourceLanguage::Wgsl if WHOLE => self.read_wgsl(file, stage),
                _ => self.read_glsl(file, stage),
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
        let Some(target) = task.target else { return Ok(()) };
        if WHOLE {
            self.check_constants();
        }
        self.check(Phase::Output)?;
        let shadertoy_plan = shadertoy_plan(self.request, &self.shaders);
        let plan = match &shadertoy_plan {
            Some(_) if !WHOLE => return Ok(()),
            Some(plan) => plan,
            None => &task.plan,
        };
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
    #[inline]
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

    /// Runs a pass on one stage at a time if it can be, so that a trace tells what it did to each.
    #[inline]
    fn run_on_trees(&mut self, step: &shaderlens_passes::Step, target: Target) {
        let (kind, count) = (StepKind::Pass(step.pass), self.trees.len());
        if self.host.trace.is_none() || step.skipped_despite.is_some() {
            let changed = self.run_on(0..count, step, target, None);
            return self.verify_pass(0..count, kind, changed);
        }
        let group = if step.pass.is_program_wide() { count.max(1) } else { 1 };
        for first in (0..count).step_by(group) {
            let (start, mut remarks) = (self.now(), Vec::new());
            let changed = self.run_on(first..first + group, step, target, Some(&mut remarks));
            if !self.diagnostics.has_errors() {
                self.trace_pass(first..first + group, kind, start, changed, remarks);
            }
            self.verify_pass(first..first + group, kind, changed);
        }
    }

    #[inline]
    fn run_on(
        &mut self,
        trees: Range<usize>,
        step: &shaderlens_passes::Step,
        target: Target,
        remarks: Option<&mut Vec<Remark>>,
    ) -> bool {
        let mut context = Context { target, diagnostics: &mut self.diagnostics, remarks };
        step.run(self.code, &mut self.trees[trees], &mut context)
    }

    #[inline]
    fn verify_pass(&mut self, trees: Range<usize>, kind: StepKind, changed: bool) {
        if changed && !self.diagnostics.has_errors() {
            trees.for_each(|index| self.verify(index, kind));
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
