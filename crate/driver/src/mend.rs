//! Mends the module that naga makes from WGSL.

use shaderlens_base::Span;
use shaderlens_ir::spirv::{BuiltIn, Decoration, Op};
use shaderlens_ir::{Id, Module, Origin, Section, Value};

/// Replaces naga's debug information by source ranges. It gives only where a statement starts, so each range goes
/// from there to the end of the line.
pub(crate) fn lines_to_spans(module: &mut Module, text: &str, base: u32) {
    let ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).chain([text.len()]).collect();
    let place = |line: u32, column: u32| {
        let line = (line as usize).checked_sub(1)?;
        let end = *ends.get(line)?;
        let start =
            line.checked_sub(1).map_or(0, |before| ends[before] + 1) + (column as usize).checked_sub(1)?;
        let length = text.get(start..end)?.trim_end().len();
        Some(Span::new(base + start as u32, base + (start + length) as u32))
    };
    let sections = [Section::Debug, Section::Globals, Section::Functions];
    let all: Vec<Id> = sections.iter().flat_map(|section| module.descendants(section.id())).collect();
    let mut current = Span::NONE;
    for id in all {
        let origin = module.origin(id);
        let number = |index: usize| module.operands(origin.line?).get(index)?.word();
        let own = number(1).zip(number(2)).and_then(|(line, column)| place(line, column));
        // A line ends with its block, and a statement goes on in the next.
        let is_new = module[id].op == Op::Function || module.parent(id) == Some(Section::Globals.id());
        current = own.unwrap_or(if is_new { Span::NONE } else { current });
        module.set_origin(id, Origin::default());
        match module[id].op {
            Op::String | Op::Source | Op::SourceContinued => module.remove(id),
            op if !op.is_type() && !op.is_constant() => module[id].span = current,
            _ => {}
        }
    }
}

/// WGSL's `!=` is true for a NaN, as GLSL's is, and naga's instruction for it is not.
pub(crate) fn respell_inequality(module: &mut Module) {
    let is_ordered = |&id: &Id| module[id].op == Op::FOrdNotEqual;
    for id in module.descendants(Section::Functions.id()).filter(is_ordered).collect::<Vec<_>>() {
        module[id].op = Op::FUnordNotEqual;
    }
}

/// Vulkan's `SampleMask` is an array, and naga declares a scalar, which it only loads and stores.
pub(crate) fn wrap_sample_masks(module: &mut Module) {
    let is_mask =
        |&id: &Id| module.decoration(id, None, Decoration::BuiltIn) == Some(&[BuiltIn::SampleMask.into()]);
    for mask in module.section(Section::Globals).filter(is_mask).collect::<Vec<_>>() {
        let pointer = module[mask].ty;
        let pointee = pointer.and_then(|pointer| module.pointee(pointer));
        let Some((class, word)) = pointee.filter(|&(_, ty)| module[ty].op == Op::TypeInt) else { continue };
        let [zero, one] = [0, 1].map(|number| module.constant(word, Value::Uint(number)));
        let array = module.intern(Op::TypeArray, None, &[word.into(), one.into()]);
        module[mask].ty = Some(module.pointer_type(class, array));
        module.remove(mask);
        module.append(Section::Globals.id(), mask);

        let is_access = |&id: &Id| module.operand_ids(id).next() == Some(mask);
        for access in module.descendants(Section::Functions.id()).filter(is_access).collect::<Vec<_>>() {
            let Some(block) = module.parent(access) else { continue };
            let first =
                module.create(Op::AccessChain, pointer, &[mask.into(), zero.into()], module[access].span);
            module.insert(block, module.previous(access), first);
            module.operands_mut(access)[0] = first.into();
        }
    }
}
