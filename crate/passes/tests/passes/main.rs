//! The passes, the planner and the verifier, through the crate's public interface.

mod planning;
mod precision;
mod reference;
mod snapshots;
mod verifier;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Remark, Sources, Stage};
use shaderlens_passes::{Context, Format, GlslVersion, Pass, Step, Target, verify};

const GLSL: Target = Target { format: Format::Glsl, glsl_version: None };

/// The trees of a program, and what has been said about them.
#[derive(Default)]
struct Program {
    sources: Sources,
    shaders: Vec<Ast>,
    diagnostics: Diagnostics,
    remarks: Vec<Remark>,
    /// The version that [`Program::run`] translates to.
    version: Option<GlslVersion>,
}

impl Program {
    /// Parses stages that must have no errors.
    fn new<'a>(stages: impl IntoIterator<Item = (Stage, &'a str)>) -> Self {
        let mut program = Self::default();
        for (stage, text) in stages {
            let mut diagnostics = Diagnostics::default();
            program.shaders.push(shaderlens_front::parse_text(
                &mut program.sources,
                text,
                stage,
                &mut diagnostics,
            ));
            assert!(!diagnostics.has_errors(), "{:?} in\n{text}", diagnostics.as_slice());
        }
        program
    }

    fn fragment(text: &str) -> Self {
        Self::new([(Stage::Fragment, text)])
    }

    /// Runs a step, and verifies the trees unless it reports an error.
    fn step(&mut self, step: Step, target: Target) -> bool {
        let mut context =
            Context { target, diagnostics: &mut self.diagnostics, remarks: Some(&mut self.remarks) };
        let changed = step.run(&shaderlens_passes::ALL_CODE, &mut self.shaders, &mut context);
        if !self.diagnostics.has_errors() {
            self.shaders.iter().for_each(|ast| assert_eq!(verify(ast), Ok(()), "after {}", step.pass.name));
        }
        changed
    }

    fn run(&mut self, pass: &str) -> bool {
        self.step(
            Step { pass: Pass::named(pass).expect("a pass"), skipped_despite: None },
            Target { glsl_version: self.version, ..GLSL },
        )
    }

    fn text(&self, ast: &Ast) -> String {
        shaderlens_print::glsl(ast, &self.sources, &shaderlens_print::Options { compact: false }).text
    }

    fn texts(&self) -> Vec<String> {
        self.shaders.iter().map(|ast| self.text(ast)).collect()
    }
}
