//! Lowers a shader, and runs the passes on the IR.

use shaderlens_ast::{Ast, LayoutKey};
use shaderlens_base::Span;
use shaderlens_ir::Module;
use shaderlens_opt::Editor;
use shaderlens_passes::Plan;

use crate::StepKind;
use crate::compile::Driver;

impl Driver<'_> {
    /// The module of shader `index` after the plan's passes, unless it cannot be lowered.
    pub(crate) fn optimized_module(&mut self, index: usize, plan: &Plan) -> Option<Module> {
        let start = self.now();
        let options = shaderlens_lower::Options { target: self.request.options.vulkan };
        let mut module = shaderlens_lower::lower(&self.trees[index], &options, &mut self.diagnostics)?;
        self.trace_module(index, StepKind::Lower, start, Some(&module), Vec::new());
        self.optimize(index, &mut module, plan);
        Some(module)
    }

    /// Runs the plan's passes until one reports an error.
    fn optimize(&mut self, index: usize, module: &mut Module, plan: &Plan) {
        self.verify_module(module, StepKind::Lower);
        for (pass, run) in plan.steps.iter().filter_map(|step| Some((step.pass, step.pass.on_module()?))) {
            if self.diagnostics.has_errors() {
                return;
            }
            let (start, mut remarks) = (self.now(), Vec::new());
            let kept = self.host.trace.map(|_| &mut remarks);
            let changed =
                Editor::new(module, &self.request.options.constants, &mut self.diagnostics, kept).run(run);
            self.trace_module(index, StepKind::Pass(pass), start, changed.then_some(module), remarks);
            if changed {
                self.verify_module(module, StepKind::Pass(pass));
            }
        }
    }

    fn verify_module(&mut self, module: &Module, after: StepKind) {
        if self.verifies()
            && let Err(violation) = module.verify()
        {
            self.report_unsound(
                module[violation.instruction].span,
                after,
                "module",
                &violation.describe(module),
            );
        }
    }

    /// Reports each `--constant` that no stage has.
    pub(crate) fn check_constants(&mut self) {
        let given = &self.request.options.constants;
        if given.is_empty() {
            return;
        }
        let declared: Vec<_> = self.trees.iter().flat_map(constant_ids).collect();
        for constant in given.iter().filter(|constant| !declared.contains(&constant.id)) {
            let message = format!("no specialisation constant has the id {}", constant.id);
            self.diagnostics.error(Span::NONE, message);
        }
    }
}

/// The ids of a shader's specialisation constants, which include those of its workgroup size.
fn constant_ids(tree: &Ast) -> impl Iterator<Item = u32> {
    let constants = shaderlens_interface::reflect(tree).specialization_constants;
    let sizes = [LayoutKey::LocalSizeXId, LayoutKey::LocalSizeYId, LayoutKey::LocalSizeZId];
    let sizes = sizes.map(|key| tree.layout_value(tree.input_layout, key));
    constants.into_iter().map(|constant| constant.constant_id).chain(sizes).flatten()
}
