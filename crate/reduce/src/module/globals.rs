//! Removing what stands outside blocks: entry points, functions, parameters, types, members and capabilities.

use rustc_hash::FxHashSet;
use shaderlens_ir::spirv::{Capability, Op};
use shaderlens_ir::{Id, Module, Operand, Section, Value};
use shaderlens_opt::{Inspect, pointee};

use super::draft::used;
use super::{Draft, Offers, all, code_backwards};

pub fn remove_entry_points(module: &Module, offers: &mut Offers) {
    for entry in module
        .section(Section::EntryPoints)
        .filter(|&entry| module.next(entry).or(module.previous(entry)).is_some())
    {
        offers.offer(move |draft| {
            draft.remove(entry);
            let is_orphan = |&mode: &Id| {
                !draft.entry_functions().any(|function| Some(function) == draft.argument(mode, 0))
            };
            let modes: Vec<_> = draft.section(Section::ExecutionModes).filter(is_orphan).collect();
            modes.into_iter().for_each(|mode| draft.remove(mode));
        });
    }
}

/// Offers to remove each function, global and import that nothing uses.
pub fn release_unused(module: &Module, offers: &mut Offers) {
    let used = used(module);
    let outer = [Section::Functions, Section::Globals, Section::Imports]
        .into_iter()
        .flat_map(|it| module.section(it));
    for id in outer.filter(|&id| !used.get(id) && module[id].has_result()) {
        offers.offer(move |draft| draft.release(id));
    }
}

pub fn remove_initializers(module: &Module, offers: &mut Offers) {
    for id in all(module).filter(|&id| module[id].op == Op::Variable) {
        if let &[class, _] = module.operands(id) {
            offers.offer(move |draft| draft.set_operands(id, &[class]));
        }
    }
}

/// Offers to remove a parameter that is not used, or that null can stand for.
pub fn remove_parameters(module: &Module, offers: &mut Offers) {
    let used = used(module);
    for function in module.section(Section::Functions) {
        for parameter in module.parameters(function) {
            let is_used = used.get(parameter);
            offers.offer(move |draft| _ = remove_parameter(draft, function, parameter, is_used));
        }
    }
}

fn remove_parameter(draft: &mut Draft, function: Id, parameter: Id, is_used: bool) -> Option<()> {
    let position = draft.parameters(function).position(|other| other == parameter)?;
    if is_used {
        let null = draft.null_like(parameter)?;
        draft.replace(parameter, null);
    }
    draft.remove(parameter);
    let mut signature = draft.operands(draft.argument(function, 1)?).to_vec();
    signature.remove(position + 1);
    let ty = draft.intern(Op::TypeFunction, None, &signature);
    draft.operands_mut(function)[1] = ty.into();
    for call in code_backwards(draft) {
        if draft[call].op == Op::FunctionCall && draft.argument(call, 0) == Some(function) {
            remove_operand(draft, call, position + 1);
        }
    }
    Some(())
}

fn remove_operand(module: &mut Module, id: Id, position: usize) {
    let mut operands = module.operands(id).to_vec();
    operands.remove(position);
    module.set_operands(id, &operands);
}

/// An operand that picks a member of a struct.
struct Pick {
    user: Id,
    position: usize,
    ty: Id,
    member: u32,
}

fn picks(module: &Module) -> Vec<Pick> {
    let mut picks = Vec::new();
    for user in code_backwards(module) {
        let (behind, own) =
            (module.argument(user, 0), |position| module[module.argument(user, position)?].ty);
        let (mut ty, first) = match module[user].op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::ArrayLength => {
                (behind.and_then(|it| pointee(module, it)), 1)
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (behind.and_then(|it| pointee(module, it)), 2),
            Op::CompositeExtract => (own(0), 1),
            Op::CompositeInsert => (own(1), 2),
            _ => continue,
        };
        for (position, &operand) in module.operands(user).iter().enumerate().skip(first) {
            let Some(whole) = ty else { break };
            let member =
                operand.id().map_or(operand.word(), |index| module.constant_index(index)).unwrap_or(0);
            picks.extend((module[whole].op == Op::TypeStruct).then_some(Pick {
                user,
                position,
                ty: whole,
                member,
            }));
            ty = module.part_type(whole, member);
        }
    }
    picks
}

/// Offers to remove the members that nothing picks. Those of one struct come last first, so positions stay true.
pub fn remove_members(module: &Module, offers: &mut Offers) {
    // These tie one struct's members to another's, or pick them where no block is.
    if all(module).any(|id| {
        module[id].op == Op::CopyLogical || module.operands(id).first() == Some(&Op::CompositeExtract.into())
    }) {
        return;
    }
    let picked: FxHashSet<_> = picks(module).into_iter().map(|pick| (pick.ty, pick.member)).collect();
    // The structs that instructions such as `OpIAddCarry` give have the members that SPIR-V says.
    let is_made = |id: Id| {
        matches!(module[id].op, Op::Load | Op::Phi | Op::Select | Op::FunctionCall | Op::CopyObject)
            || is_listing(module[id].op)
            || matches!(module[id].op, Op::CompositeExtract | Op::CompositeInsert)
    };
    let fixed: FxHashSet<_> = code_backwards(module)
        .into_iter()
        .filter(|&id| !is_made(id))
        .filter_map(|id| module[id].ty)
        .collect();
    for ty in
        module.section(Section::Globals).filter(|&id| module[id].op == Op::TypeStruct && !fixed.contains(&id))
    {
        for member in
            (0..module.operands(ty).len() as u32).rev().filter(|&member| !picked.contains(&(ty, member)))
        {
            offers.offer(move |draft| remove_member(draft, ty, member));
        }
    }
}

/// Whether an instruction has an operand for each member of its type.
fn is_listing(op: Op) -> bool {
    matches!(op, Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite)
}

fn remove_member(draft: &mut Draft, ty: Id, member: u32) {
    if draft.operands(ty).len() == 1 {
        return;
    }
    for pick in picks(draft).into_iter().filter(|pick| pick.ty == ty && pick.member > member) {
        draft.operands_mut(pick.user)[pick.position] = match draft.argument(pick.user, pick.position) {
            Some(index) => lower_index(draft, index).into(),
            None => Operand::Literal(pick.member - 1),
        };
    }
    let listings: Vec<_> =
        all(draft).filter(|&id| draft[id].ty == Some(ty) && is_listing(draft[id].op)).collect();
    listings.into_iter().chain([ty]).for_each(|id| remove_operand(draft, id, member as usize));
    super::debug::edit_annotations(draft, ty, &mut |op, operands| {
        let is_of_member = matches!(op, Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString);
        let (true, [Operand::Literal(own), ..]) = (is_of_member, operands) else { return true };
        let is_kept = *own != member;
        *own -= u32::from(*own > member);
        is_kept
    });
}

fn lower_index(draft: &mut Draft, index: Id) -> Id {
    let (Some(ty), Some(number)) = (draft[index].ty, draft.constant_index(index)) else { return index };
    draft.constant(ty, Value::Uint((number - 1).into()))
}

/// Offers to remove the capabilities of which it is certain that nothing needs them.
pub fn remove_capabilities(module: &Module, offers: &mut Offers) {
    let has = |ops: std::ops::RangeInclusive<Op>| {
        all(module).any(|id| (*ops.start() as u32..=*ops.end() as u32).contains(&(module[id].op as u32)))
    };
    let has_type = |op, width| {
        module.section(Section::Globals).any(|id| module[id].op == op && module.width(id) == width)
    };
    for id in module.section(Section::Capabilities) {
        let &[Operand::Capability(capability)] = module.operands(id) else { continue };
        let is_needed = match capability {
            Capability::Float16 => has_type(Op::TypeFloat, 16),
            Capability::Float64 => has_type(Op::TypeFloat, 64),
            Capability::Int8 => has_type(Op::TypeInt, 8),
            Capability::Int16 => has_type(Op::TypeInt, 16),
            Capability::Int64 => has_type(Op::TypeInt, 64),
            Capability::DerivativeControl => has(Op::DPdxFine..=Op::FwidthCoarse),
            Capability::ImageQuery => has(Op::ImageQuerySizeLod..=Op::ImageQuerySamples),
            _ => true,
        };
        if !is_needed {
            offers.offer(move |draft| draft.remove(id));
        }
    }
}
