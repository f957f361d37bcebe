//! Turns each stage's module back into a tree.

use shaderlens_base::Dialect;
use shaderlens_passes::{FREEZE, Level};

use crate::StepKind;
use crate::compile::Driver;

impl Driver<'_> {
    pub(crate) fn lift(&mut self) {
        let origins = std::mem::take(&mut self.trees);
        // The source's declarations would still have the defaults, which can size its arrays and its workgroup.
        let options = &self.request.options;
        let mut chosen = options.passes.iter().chain(options.pipeline.iter().flatten());
        let is_frozen = !options.constants.is_empty() || chosen.any(|name| name == FREEZE);
        for index in 0..self.shaders.len() {
            let start = self.now();
            let module = self.shaders[index].module.as_ref();
            let origin =
                origins.get(index).filter(|origin| !is_frozen || origin.language.dialect == Dialect::Gl);
            let tree = module.and_then(|module| shaderlens_lift::lift(module, origin, &mut self.diagnostics));
            let Some(tree) = tree else { return self.trees = origins };
            self.trees.push(tree);
            self.trace_tree(index, StepKind::Lift, start);
            self.verify(index, StepKind::Lift);
        }
        self.level = Level::Ast;
    }
}
