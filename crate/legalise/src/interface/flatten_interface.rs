//! Inputs and outputs become scalars and vectors, one at each location.
//!
//! A variable that is more than that becomes private. The entry point fills it from new inputs when it starts, or
//! copies it to new outputs wherever it returns. A block of built-ins is simply taken apart.

use rustc_hash::FxHashMap;
use shaderlens_base::limits;
use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Editor, Inspect, Kind, Query, Table, change, is_chain};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::support::builder::{Builder, Values};
use crate::support::global::{add_variable, drop_decorations, redeclare, skip_first_index, update_chains};
use crate::support::sweep::sweep;

/// The decorations that a part takes over from what holds it.
const INHERITED: [Decoration; 8] = {
    use Decoration::*;
    [Flat, NoPerspective, Centroid, Sample, Invariant, Index, BuiltIn, PerVertexKHR]
};

/// Takes apart the matrices, arrays, structs and blocks that pass between stages.
pub fn flatten_interface(editor: &mut Editor<'_>) {
    let was_split = split_builtin_blocks(editor);
    let mut copies = plan_copies(editor, StorageClass::Input);
    let inputs = copies.len();
    copies.extend(plan_copies(editor, StorageClass::Output));
    let Some(main) = editor.entry_functions().next().filter(|_| was_split || !copies.is_empty()) else {
        return;
    };
    for parts in copies.chunk_by(|(left, _), (right, _)| left.variable == right.variable) {
        let (variable, count) = (parts[0].0.variable, parts.len());
        change!(editor, variable, "passed {} through {count} plain variables", editor.describe(variable));
        make_private(editor, variable);
    }
    update_chains(editor);
    let mut builder = Builder::before(editor, editor.start_of_code(main));
    copies[..inputs].iter().for_each(|(leaf, slot)| copy_in(&mut builder, leaf, *slot));
    for exit in editor.descendants(main).filter(|&id| editor[id].op == Op::Return).collect::<Vec<_>>() {
        copies[inputs..]
            .iter()
            .for_each(|(leaf, slot)| copy_out(&mut Builder::before(editor, exit), leaf, *slot));
    }
    sweep(editor);
}

/// Gives each member of `gl_PerVertex` that is used a variable of its own.
fn split_builtin_blocks(editor: &mut Editor<'_>) -> bool {
    let mut is_block = Table::default();
    for id in editor.variables(&[StorageClass::Input, StorageClass::Output]) {
        if editor.builtin(editor.target_of(id), Some(0)).is_some() {
            is_block.set(id, true);
        }
    }
    if is_block.is_empty() {
        return false;
    }
    let mut members = FxHashMap::default();
    for chain in editor.code() {
        let block =
            editor.argument(chain, 0).filter(|&base| is_block.get(base) && is_chain(editor[chain].op));
        let index = editor.argument(chain, 1).and_then(|index| editor.constant_index(index));
        if let Some((block, index)) = block.zip(index) {
            let member = *members.entry((block, index)).or_insert_with(|| {
                let leaf = Leaf::whole(editor, block).part(editor, index);
                change!(editor, block, "took `{}` out of its block", leaf.name);
                leaf.declare(editor, leaf.ty)
            });
            skip_first_index(editor, chain, member);
        }
    }
    true
}

/// A part of an input or an output.
#[derive(Clone)]
struct Leaf {
    variable: Id,
    path: Vec<u32>,
    ty: Id,
    name: String,
    location: Option<u32>,
    component: u32,
    decorations: Vec<(Decoration, Option<Operand>)>,
}

impl Leaf {
    fn whole(module: &Module, variable: Id) -> Self {
        let (ty, name) = (module.target_of(variable), module.name(variable).unwrap_or_default().into());
        Self { variable, path: Vec::new(), ty, name, location: None, component: 0, decorations: Vec::new() }
            .decorated(module, variable, None)
    }

    fn part(&self, module: &Module, index: u32) -> Self {
        let mut part =
            Self { ty: module.part_type(self.ty, index).unwrap_or(self.ty), location: None, ..self.clone() };
        part.path.push(index);
        let own = module
            .member_names(self.ty)
            .find(|&(member, _)| member == index)
            .map(|(_, name)| name.to_owned());
        let own = own.unwrap_or_else(|| index.to_string());
        part.name = if self.name.is_empty() { own } else { format!("{}_{own}", self.name) };
        part.decorated(module, self.ty, Some(index))
    }

    fn decorated(mut self, module: &Module, id: Id, member: Option<u32>) -> Self {
        let own = |&each: &Decoration| Some((each, module.decoration(id, member, each)?.first().copied()));
        self.decorations.extend(INHERITED.iter().filter_map(own));
        self.location = module.setting(id, member, Decoration::Location);
        self.component = module.setting(id, member, Decoration::Component).unwrap_or(self.component);
        self
    }

    /// Adds an input or an output of type `ty` for this part.
    fn declare(&self, module: &mut Module, ty: Id) -> Id {
        let (class, span) =
            (module.class_of(self.variable).unwrap_or(StorageClass::Input), module[self.variable].span);
        let variable = add_variable(module, class, ty, &self.name, span);
        let location = self.location.map(|location| (Decoration::Location, Some(Operand::Literal(location))));
        for &(decoration, value) in self.decorations.iter().chain(&location) {
            if !module.has(variable, None, decoration) {
                module.decorate(variable, None, decoration, value);
            }
        }
        variable
    }

    /// Adds its scalars and vectors to `leaves`. Those without a location follow the one before.
    fn flatten(mut self, module: &Module, next: &mut Option<u32>, leaves: &mut Vec<Self>) {
        *next = self.location.or(*next);
        if module.kind(self.ty).is_some() {
            self.location = *next;
            *next = next.map(|location| location.saturating_add(1));
            return leaves.push(self);
        }
        for index in 0..module.part_count(self.ty).unwrap_or(0) {
            if leaves.len() <= limits::FOREIGN_LOCATIONS {
                self.part(module, index).flatten(module, next, leaves);
            }
        }
    }

    fn pointer(&self, builder: &mut Builder<'_, '_>) -> Id {
        let indices: Values = self.path.iter().map(|&index| builder.uint(index)).collect();
        builder.chain(self.variable, &indices, self.ty)
    }
}

/// The parts of the variables of `class` that must be copied, each with the new variable that it passes through.
fn plan_copies(editor: &mut Editor<'_>, class: StorageClass) -> Vec<(Leaf, Id)> {
    let mut leaves = Vec::new();
    for variable in editor.variables(&[class]) {
        // The sample mask is an array in SPIR-V, and one number elsewhere.
        let builtin = editor.builtin(variable, None).or(editor.builtin(editor.target_of(variable), Some(0)));
        if builtin.is_none_or(|builtin| builtin == BuiltIn::SampleMask) {
            Leaf::whole(editor, variable).flatten(editor, &mut None, &mut leaves);
        }
        if leaves.len() > limits::FOREIGN_LOCATIONS {
            let (span, most) = (editor[variable].span, limits::FOREIGN_LOCATIONS);
            editor
                .diagnostics
                .error(span, format!("a stage can have at most {most} locations in this language"));
            return Vec::new();
        }
    }
    let is_shared =
        |leaf: &Leaf| leaves.iter().any(|other| other.component != 0 && other.location == leaf.location);
    let variables = leaves.chunk_by(|left, right| left.variable == right.variable);
    let mut copies: Vec<(Leaf, Id)> = Vec::new();
    for leaf in
        variables.filter(|parts| parts.iter().any(|leaf| !leaf.path.is_empty() || is_shared(leaf))).flatten()
    {
        let component = editor.component_type(leaf.ty);
        let ty = match leaf.location {
            None => editor.number_type(Kind::Uint, 1),
            Some(_) if is_shared(leaf) => editor.vector_type(component, 4),
            Some(_) => leaf.ty,
        };
        let earlier = copies.iter().find(|(other, _)| other.location == leaf.location && is_shared(leaf));
        let slot = earlier.map_or_else(|| leaf.declare(editor, ty), |&(_, slot)| slot);
        copies.push((leaf.clone(), slot));
    }
    copies
}

fn make_private(editor: &mut Editor<'_>, variable: Id) {
    let ty = editor.target_of(variable);
    redeclare(editor, variable, StorageClass::Private, ty);
    drop_decorations(editor, variable, &|_| true);
    let is_for_interface = |each| {
        INHERITED.contains(&each)
            || matches!(each, Decoration::Location | Decoration::Component | Decoration::Block)
    };
    let mut types = vec![ty];
    while let Some(ty) = types.pop() {
        drop_decorations(editor, ty, &is_for_interface);
        types.extend(editor.operand_ids(ty).filter(|&part| editor[part].op.is_type()));
    }
}

fn copy_in(builder: &mut Builder<'_, '_>, leaf: &Leaf, slot: Id) {
    let (whole, lanes) = (builder.load(slot), builder.lanes(leaf.ty));
    let part = builder.slice(whole, leaf.component, lanes);
    let (value, pointer) = (builder.bitcast(leaf.ty, part), leaf.pointer(builder));
    builder.store(pointer, value);
}

fn copy_out(builder: &mut Builder<'_, '_>, leaf: &Leaf, slot: Id) {
    let (pointer, ty) = (leaf.pointer(builder), builder.target_of(slot));
    let (value, lanes) = (builder.load(pointer), builder.lanes(leaf.ty));
    if lanes == builder.lanes(ty) {
        let value = builder.bitcast(ty, value);
        return builder.store(slot, value);
    }
    for lane in 0..lanes {
        let (index, component) = (builder.uint(leaf.component + lane), builder.component_type(ty));
        let (pointer, part) = (builder.chain(slot, &[index], component), builder.extract(value, lane));
        builder.store(pointer, part);
    }
}
