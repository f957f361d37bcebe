//! Lowers the shaders, and runs the passes on the IR.

use shaderlens_ast::{Ast, LayoutKey};
use shaderlens_base::Span;
use shaderlens_ir::spirv::Decoration;
use shaderlens_ir::{Module, Section};
use shaderlens_opt::Editor;
use shaderlens_passes::{Level, Step};

use crate::compile::Driver;
use crate::{SourceLanguage, StepKind};

impl Driver<'_> {
    pub(crate) fn lower(&mut self) {
        let options = shaderlens_lower::Options { target: self.request.options.vulkan };
        for index in 0..self.shaders.len() {
            let start = self.now();
            let module = shaderlens_lower::lower(&self.trees[index], &options, &mut self.diagnostics);
            if let Some(module) = &module {
                self.trace_module(index, StepKind::Lower, start, Some(module), Vec::new());
                self.verify_module(module, StepKind::Lower);
            }
            self.shaders[index].module = module;
        }
        self.level = Level::Ir;
    }

    pub(crate) fn run_on_modules(&mut self, step: &Step) {
        let pass = step.pass;
        let Some(run) = self.code.on_module(pass) else { return };
        for index in 0..self.shaders.len() {
            let Some(mut module) = self.shaders[index].module.take() else { continue };
            let (start, mut remarks) = (self.now(), Vec::new());
            let kept = (self.host.trace.is_some() || step.skipped_despite.is_some()).then_some(&mut remarks);
            let constants = &self.request.options.constants;
            let changed = Editor::new(&mut module, constants, &mut self.diagnostics, kept).run(run);
            match step.skipped_despite {
                Some(dependant) if changed => {
                    step.refuse_skipping(dependant, &remarks, &mut self.diagnostics)
                }
                Some(_) => {}
                None => {
                    self.trace_module(index, StepKind::Pass(pass), start, changed.then_some(&module), remarks)
                }
            }
            if changed && !self.diagnostics.has_errors() {
                self.verify_module(&module, StepKind::Pass(pass));
            }
            self.shaders[index].module = Some(module);
        }
    }

    pub(crate) fn verify_module(&mut self, module: &Module, after: StepKind) {
        if let Some(Err((span, fault))) = self.verifiers.map(|verifiers| (verifiers.module)(module)) {
            self.report_unsound(span, after, "module", &fault);
        }
    }

    /// Reports each `--constant` that no stage has. In WGSL they are overrides, which the translator checks.
    pub(crate) fn check_constants(&mut self) {
        let given = &self.request.options.constants;
        if given.is_empty() || self.shaders.iter().any(|shader| shader.source == SourceLanguage::Wgsl) {
            return;
        }
        let in_modules = self.shaders.iter().filter_map(|shader| shader.module.as_ref()).flat_map(spec_ids);
        let declared: Vec<_> = self.trees.iter().flat_map(constant_ids).chain(in_modules).collect();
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

fn spec_ids(module: &Module) -> impl Iterator<Item = u32> {
    module
        .section(Section::Globals)
        .filter_map(|id| module.decoration(id, None, Decoration::SpecId)?.first()?.word())
}
