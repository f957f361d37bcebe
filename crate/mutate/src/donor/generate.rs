//! Making a donor out of a function of a generated shader.

use shaderlens_base::{Diagnostics, Sources, Stage};
use shaderlens_generate::Random;
use shaderlens_ir::{Id, Marks, Module, Section};
use shaderlens_opt::Table;
use spirv::{Capability, Op};

use super::is_admitted;
use crate::recipe::Binary;
use crate::variant::Variant;

pub fn generate(random: &mut Random, is_livesafe: bool) -> Option<Binary> {
    let text = shaderlens_generate::donor(random.bits(), random.between(2, 6));
    let mut diagnostics = Diagnostics::default();
    let ast = shaderlens_front::parse_text(&mut Sources::default(), &text, Stage::Fragment, &mut diagnostics);
    let module = (!diagnostics.has_errors())
        .then(|| shaderlens_lower::lower(&ast, &Default::default(), &mut diagnostics))??;
    let functions =
        Vec::from_iter(module.section(Section::Functions).filter(|&id| module.name(id) != Some("main")));
    let function = (!functions.is_empty()).then(|| random.pick(&functions))?;
    let mut donor = Variant::new(module, &[]);
    for id in Vec::from_iter(donor.descendants(function)) {
        if !is_admitted(&donor, id, is_livesafe) {
            neutralise(&mut donor, id);
        }
    }
    let mut module = donor.into_module();
    keep_only(&mut module, function);
    Some(Binary::of(&module))
}

/// Makes `id` a copy of one of its operands, or else of a zero, so that values still flow through it.
fn neutralise(donor: &mut Variant, id: Id) {
    let Some(ty) = donor.plain_type_of(id) else { return donor.remove(id) };
    let operand = donor.operand_ids(id).find(|&used| donor.plain_type_of(used) == Some(ty));
    let value = operand.unwrap_or_else(|| donor.declare_zero(ty));
    donor.rewrite(id, Op::CopyObject, &[value.into()]);
}

/// Leaves `function` and what it uses, without names or decorations.
fn keep_only(module: &mut Module, function: Id) {
    let mut is_used = Table::default();
    is_used.set(function, true);
    let sections = [
        Section::Imports,
        Section::EntryPoints,
        Section::ExecutionModes,
        Section::Debug,
        Section::Globals,
        Section::Functions,
    ];
    for outer in
        Vec::from_iter(sections.into_iter().flat_map(|section| module.section(section))).into_iter().rev()
    {
        if !is_used.get(outer) {
            module.remove(outer);
            continue;
        }
        for id in Vec::from_iter([outer].into_iter().chain(module.descendants(outer))) {
            module.operand_ids(id).chain(module[id].ty).for_each(|used| _ = is_used.set(used, true));
            module.clear_annotations(id);
            module[id].marks = Marks::empty();
        }
    }
    // Only a library may lack an entry point.
    module.add_capability(Capability::Linkage);
}
