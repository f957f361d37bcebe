//! Donors: modules of one function that a recipe carries, to be added to the module that it mutates.
//!
//! A donor computes with plain values of 32 bits and with its own variables, so it suits any stage and needs no
//! capability. It comes from an untrusted record, and nothing that the record says of it is believed.

mod generate;
mod livesafe;

use shaderlens_ir::{Id, Meaning, Operand, Section};
use shaderlens_opt::Inspect;
use spirv::{Op, StorageClass};

pub use self::generate::generate;
use crate::mutation::require;
use crate::recipe::Binary;
use crate::variant::{Variant, is_total};

/// The most bytes in a donor.
const MOST_BYTES: usize = 16 << 10;

/// The donor as it is to be added, and its function, if it is valid and keeps to what a donor may do.
pub fn prepare(binary: &Binary, is_livesafe: bool) -> Option<(Variant, Id)> {
    require(binary.0.len() <= MOST_BYTES)?;
    let module = shaderlens_read::binary(&binary.0).ok().filter(|module| !module.is_opaque())?;
    let mut donor = Variant::new(module, &[]);
    let function = donor.first(Section::Functions.id()).filter(|&only| donor.next(only).is_none())?;
    donor.blocks(function).next()?;
    require(donor.section(Section::Globals).all(|id| is_plain_global(&donor, id)))?;
    require(donor.descendants(function).all(|id| is_admitted(&donor, id, is_livesafe)))?;
    remove_promises(&mut donor, function);
    livesafe::bound_indices(&mut donor, function)?;
    if is_livesafe {
        livesafe::make_livesafe(&mut donor, function)?;
    }
    Some((donor, function))
}

fn is_plain_global(donor: &Variant, id: Id) -> bool {
    match donor[id].op {
        Op::TypeVoid | Op::TypeFunction => true,
        Op::TypePointer => {
            donor.pointee(id).is_some_and(|(class, ty)| class == StorageClass::Function && donor.is_plain(ty))
        }
        _ => donor.is_plain(id) && donor.width(id) != 64 || donor.is_plain_constant(id),
    }
}

/// Whether a donor may have the instruction `id` in its function.
fn is_admitted(donor: &Variant, id: Id, is_livesafe: bool) -> bool {
    use Op::*;
    let (operation, operands) = donor.operation(id);
    let has_plain_result = donor.plain_type_of(id).is_some();
    match donor[id].op {
        Label | FunctionParameter | Variable | AccessChain | SelectionMerge | LoopMerge | Branch | Switch => {
            true
        }
        Return | ReturnValue | Unreachable => true,
        BranchConditional => operands.len() == 3 && operands[1] != operands[2],
        Load => operands.len() == 1,
        Store => operands.len() == 2,
        Phi | CopyObject | CompositeConstruct | CompositeExtract | CompositeInsert => has_plain_result,
        VectorShuffle => !operands.contains(&Operand::Literal(u32::MAX)),
        // Before SPIR-V 1.4 there is a condition for each component.
        Select => donor.argument(id, 0).zip(donor[id].ty).is_some_and(|(condition, ty)| {
            has_plain_result
                && donor.part_count(ty) == donor.vector_size(condition)
                && donor[ty].op != TypeMatrix
        }),
        op => {
            let is_safe = is_total(operation) || livesafe::guard_for(op).is_some();
            let takes_values =
                donor.operand_ids(id).all(|used| donor[used].ty.is_none_or(|ty| donor.is_plain(ty)));
            has_plain_result && takes_values && Meaning::of(operation).is_some() && (is_safe || !is_livesafe)
        }
    }
}

/// Controls can promise what is not so, and can need a version that the recipient lacks.
fn remove_promises(donor: &mut Variant, function: Id) {
    for id in Vec::from_iter([function].into_iter().chain(donor.descendants(function))) {
        let operands = donor.operands(id);
        let operands = match donor[id].op {
            Op::Function => [&[spirv::FunctionControl::NONE.into()], &operands[1..]].concat(),
            Op::SelectionMerge => [&operands[..1], &[spirv::SelectionControl::NONE.into()]].concat(),
            Op::LoopMerge => [&operands[..2], &[spirv::LoopControl::NONE.into()]].concat(),
            _ => continue,
        };
        donor.set_operands(id, &operands);
    }
}
