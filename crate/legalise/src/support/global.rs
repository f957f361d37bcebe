//! Adding and changing global variables, and finding bindings for them.

use rustc_hash::FxHashSet;
use shaderlens_base::Span;
use shaderlens_ir::{Id, Module, Operand, Section, Version};
use shaderlens_opt::{Editor, Inspect, Operands, Query, is_chain};
use spirv::{Decoration, Op, StorageClass};

/// From this version on, an entry point lists all its globals, and not only its inputs and outputs.
const LISTS_ALL_GLOBALS: Version = Version(4);

/// Adds a variable, and lists it with the entry point if it must be.
pub fn add_variable(module: &mut Module, class: StorageClass, ty: Id, name: &str, span: Span) -> Id {
    let ty = module.pointer_type(class, ty);
    let variable = module.push(Section::Globals.id(), Op::Variable, Some(ty), &[class.into()], span);
    module.set_name(variable, name);
    relist(module, variable);
    variable
}

/// Gives `variable` another class and type. The access chains into it are the caller's to change.
pub fn redeclare(module: &mut Module, variable: Id, class: StorageClass, ty: Id) {
    module[variable].ty = Some(module.pointer_type(class, ty));
    module.operands_mut(variable)[0] = class.into();
    module.remove(variable);
    module.append(Section::Globals.id(), variable);
    relist(module, variable);
}

fn relist(module: &mut Module, variable: Id) {
    let Some(entry) = module.first(Section::EntryPoints.id()) else { return };
    let is_varying = matches!(module.class_of(variable), Some(StorageClass::Input | StorageClass::Output));
    let is_listed = is_varying || module.version >= LISTS_ALL_GLOBALS;
    if is_listed != module.operands(entry).contains(&variable.into()) {
        let others = module.operands(entry).iter().copied().filter(|&operand| operand != variable.into());
        let operands: Operands = others.chain(is_listed.then_some(variable.into())).collect();
        module.set_operands(entry, &operands);
    }
}

/// Gives each access chain the storage class of its base.
pub fn update_chains(editor: &mut Editor<'_>) {
    for id in editor.code() {
        let base = editor.argument(id, 0).filter(|_| is_chain(editor[id].op));
        if let Some(class) = base.and_then(|base| editor.class_of(base)) {
            let target = editor.target_of(id);
            editor[id].ty = Some(editor.pointer_type(class, target));
        }
    }
}

/// Makes `chain` start from `part`, a variable that stands for what its first index chooses.
pub fn skip_first_index(editor: &mut Editor<'_>, chain: Id, part: Id) {
    let mut operands = Operands::from_slice(&editor.operands(chain)[1..]);
    operands[0] = part.into();
    if operands.len() == 1 { editor.replace(chain, part) } else { editor.set_operands(chain, &operands) }
}

/// Takes from `id` and its members the decorations that `is_dropped` accepts.
pub fn drop_decorations(module: &mut Module, id: Id, is_dropped: &dyn Fn(Decoration) -> bool) {
    let is_kept = |operands: &[Operand]| {
        !operands.iter().any(|&each| matches!(each, Operand::Decoration(it) if is_dropped(it)))
    };
    if module.annotations(id).all(|each| is_kept(each.operands)) {
        return;
    }
    let kept = module.annotations(id).filter(|each| is_kept(each.operands));
    let kept: Vec<_> = kept.map(|each| (each.op, Operands::from_slice(each.operands))).collect();
    let name = module.name(id).map(str::to_owned);
    module.clear_annotations(id);
    name.into_iter().for_each(|name| module.set_name(id, &name));
    kept.iter().for_each(|(op, operands)| module.annotate(id, *op, operands));
}

/// The bindings that are taken.
///
/// Stages may be compiled apart and must still agree, so a new binding is a fixed distance from the one that it comes
/// from. WebGPU's bindings end at 999, and a stage has 16 textures unless the device offers more.
pub struct Bindings(FxHashSet<(u32, u32)>);

impl Bindings {
    /// From one element of an array of resources to the next.
    pub const ELEMENT_STEP: u32 = 30;
    /// From a texture to the sampler that it was combined with.
    pub const SAMPLER_STEP: u32 = 500;
    /// Where push constants go in set 0.
    pub const PUSH_CONSTANTS: u32 = 499;

    pub fn new(module: &Module) -> Self {
        Self(module.section(Section::Globals).filter_map(|id| Self::of(module, id)).collect())
    }

    /// The set and the binding of `variable`.
    pub fn of(module: &Module, variable: Id) -> Option<(u32, u32)> {
        let set = module.setting(variable, None, Decoration::DescriptorSet).unwrap_or(0);
        Some((set, module.setting(variable, None, Decoration::Binding)?))
    }

    /// Gives up the binding of `variable`, which is about to go.
    pub fn release(&mut self, module: &Module, variable: Id) {
        Self::of(module, variable).iter().for_each(|place| _ = self.0.remove(place));
    }

    /// Binds `variable` at `binding`, or else at the next that is free, and returns where.
    pub fn assign(&mut self, module: &mut Module, variable: Id, set: u32, mut binding: u32) -> u32 {
        while !self.0.insert((set, binding)) {
            binding = binding.wrapping_add(1);
        }
        module.decorate(variable, None, Decoration::DescriptorSet, Some(Operand::Literal(set)));
        module.decorate(variable, None, Decoration::Binding, Some(Operand::Literal(binding)));
        binding
    }
}
