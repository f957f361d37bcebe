//! A module's entry points, and choosing one.

use shaderlens_base::{Arena, Stage};
use shaderlens_ir::{Id, Module, Operand, Section};
use spirv::{Decoration, ExecutionModel, Op};

/// A shader in a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The name that an application asks for.
    pub name: String,
    /// Its stage, unless it is a mesh, task or ray-tracing shader.
    pub stage: Option<Stage>,
}

/// The module's entry points, in order.
pub fn entry_points(module: &Module) -> Vec<EntryPoint> {
    let describe = |id| match *module.operands(id) {
        [model, _, Operand::Text(name), ..] => {
            Some(EntryPoint { name: module[name].into(), stage: stage(model) })
        }
        _ => None,
    };
    module.section(Section::EntryPoints).filter_map(describe).collect()
}

fn stage(model: Operand) -> Option<Stage> {
    let Operand::ExecutionModel(model) = model else { return None };
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessControl,
        ExecutionModel::TessellationEvaluation => Stage::TessEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        _ => return None,
    })
}

/// Drops every entry point but the one at `index`, and what only they use. A resource that none uses stays.
pub fn keep_entry_point(module: &mut Module, index: usize) {
    let Some(kept) = module.section(Section::EntryPoints).nth(index) else { return };
    let function = module.operand_ids(kept).next();
    let is_other_mode = |&mode: &Id| module.operand_ids(mode).next() != function;
    let mut dropped: Vec<_> = module.section(Section::EntryPoints).filter(|&entry| entry != kept).collect();
    if dropped.is_empty() {
        return;
    }
    dropped.extend(module.section(Section::ExecutionModes).filter(is_other_mode));
    if !module.is_opaque() {
        let is_needed = needed(module, kept, &dropped);
        let is_unneeded = |&id: &Id| match (module[id].op, module.operand_ids(id).next()) {
            (Op::TypeForwardPointer, Some(pointer)) => !is_needed[pointer],
            _ => !is_needed[id],
        };
        dropped.extend(
            module.section(Section::Globals).chain(module.section(Section::Functions)).filter(is_unneeded),
        );
    }
    dropped.into_iter().for_each(|id| module.remove(id));
}

/// What the entry point `kept` uses, and the globals that have nothing to do with `others`.
fn needed(module: &Module, kept: Id, others: &[Id]) -> Arena<Id, bool> {
    let mut is_needed = Arena::filled(false, module.bound());
    let mut is_theirs = is_needed.clone();
    mark(module, others.to_vec(), &mut is_theirs);
    let modes = module.section(Section::ExecutionModes).filter(|&mode| !is_theirs[mode]);
    let is_linked = |&id: &Id| module.decoration(id, None, Decoration::LinkageAttributes).is_some();
    let roots = modes.chain([kept]).chain(module.section(Section::Functions).filter(is_linked));
    mark(module, roots.collect(), &mut is_needed);

    // Debug information goes with the variable or function that it describes.
    let mut is_lost = Arena::filled(false, module.bound());
    let mut unrelated = Vec::new();
    for id in module.section(Section::Functions).chain(module.section(Section::Globals)) {
        is_lost[id] = !is_needed[id]
            && match module[id].op {
                Op::Function | Op::TypeForwardPointer => true,
                Op::Variable => is_theirs[id],
                _ => module.operand_ids(id).any(|used| is_lost[used]),
            };
        let sets_size =
            module[id].op.is_constant() && module.decoration(id, None, Decoration::BuiltIn).is_some();
        if !is_lost[id] && (!is_theirs[id] || sets_size) {
            unrelated.push(id);
        }
    }
    mark(module, unrelated, &mut is_needed);
    is_needed
}

/// Marks `work` and all that it uses.
fn mark(module: &Module, mut work: Vec<Id>, is_marked: &mut Arena<Id, bool>) {
    while let Some(id) = work.pop() {
        if !std::mem::replace(&mut is_marked[id], true) {
            let decorations = module.annotations(id).flat_map(|annotation| annotation.operands);
            work.extend(module.operands(id).iter().chain(decorations).filter_map(|operand| operand.id()));
            work.extend(module.children(id).chain(module[id].ty));
        }
    }
}
