//! Turns each stage's module back into a tree.

use shaderlens_passes::Level;

use crate::StepKind;
use crate::compile::Driver;

impl Driver<'_> {
    pub(crate) fn lift(&mut self) {
        let origins = std::mem::take(&mut self.trees);
        for index in 0..self.shaders.len() {
            let start = self.now();
            let module = self.shaders[index].module.as_ref();
            let tree = module
                .and_then(|module| shaderlens_lift::lift(module, origins.get(index), &mut self.diagnostics));
            let Some(tree) = tree else { return self.trees = origins };
            self.trees.push(tree);
            self.trace_tree(index, StepKind::Lift, start);
            self.verify(index, StepKind::Lift);
        }
        self.level = Level::Ast;
    }
}
