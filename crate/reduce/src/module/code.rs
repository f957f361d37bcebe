//! Removing instructions, and replacing their values.

use shaderlens_base::Diagnostics;
use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Id, Meaning, Module, Section};
use shaderlens_opt::{self as opt, Editor, Inspect, filled};
use shaderlens_types::Value;

use super::draft::{nullable, used};
use super::{Offers, code_backwards};

/// The most operands that are tried in the place of one instruction.
const HOISTED: usize = 3;

/// The earlier values of its type that are tried in the place of one instruction.
const EARLIER: usize = 2;

/// Offers to remove any instruction. Null stands for its value, or else it goes with its last use.
pub fn remove(module: &Module, offers: &mut Offers) {
    let used = used(module);
    for id in code_backwards(module).into_iter().filter(|&id| !is_flow(module, id)) {
        if used.get(id) {
            offers.offer(move |draft| match draft.null_like(id) {
                Some(null) => draft.replace(id, null),
                None => draft.release(id),
            });
        } else {
            offers.offer(move |draft| draft.remove(id));
        }
    }
}

/// Whether `id` only says where to go next.
pub fn is_flow(module: &Module, id: Id) -> bool {
    module[id].is_terminator() || matches!(module[id].op, Op::SelectionMerge | Op::LoopMerge)
}

pub fn is_handle(module: &Module, ty: Id) -> bool {
    matches!(module[ty].op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
}

/// Offers to make the images and samplers undefined, all at once, which frees their variables.
pub fn undefine_handles(module: &Module, offers: &mut Offers) {
    let mut handles = code_backwards(module);
    handles.retain(|&id| module[id].op == Op::Load && module[id].ty.is_some_and(|ty| is_handle(module, ty)));
    offers.offer(move |draft| {
        for &id in &handles {
            let ty = draft[id].ty;
            let undefined = draft.intern(Op::Undef, ty, &[]);
            draft.replace(id, undefined);
        }
    });
}

/// The results in blocks that something uses, and that a constant could stand for. The last comes first.
fn values(module: &Module) -> Vec<Id> {
    let (used, nullable) = (used(module), nullable(module));
    let mut values = code_backwards(module);
    values.retain(|&id| used.get(id) && module[id].ty.is_some_and(|ty| nullable.get(ty)));
    values
}

/// Zero is outside the domain of much, and hides much else.
pub fn replace_by_one(module: &Module, offers: &mut Offers) {
    for id in values(module) {
        offers.offer(move |draft| {
            if let Some(one) = draft[id].ty.and_then(|ty| filled(draft, ty, Value::Int(1))) {
                draft.replace(id, one);
            }
        });
    }
}

/// Offers to put in the place of a value one of its operands, or another value of its type that is at hand.
pub fn hoist(module: &Module, offers: &mut Offers) {
    let used = used(module);
    for id in code_backwards(module).into_iter().filter(|&id| used.get(id) && module[id].ty.is_some()) {
        let is_alike = |&other: &Id| module[other].ty == module[id].ty && module[other].op != Op::Function;
        let before = std::iter::successors(module.previous(id), |&other| module.previous(other));
        let constants = module.section(Section::Globals).filter(|&global| module.is_known(global));
        let operands = module.operand_ids(id).filter(is_alike).take(HOISTED);
        let others = before.filter(is_alike).take(EARLIER).chain(constants.filter(is_alike).take(1));
        // A pointer cannot always be exchanged for another of its type.
        let is_pointer = module[id].ty.is_some_and(|ty| module.pointee(ty).is_some());
        for other in operands.chain(others.filter(|_| !is_pointer || module[id].op == Op::Variable)) {
            offers.offer(move |draft| draft.replace(id, other));
        }
    }
}

/// Whether `id` stays valid whatever the values of its constants are.
pub fn takes_any_constant(module: &Module, id: Id) -> bool {
    Meaning::of(module.operation(id).0).is_some()
        || matches!(
            module[id].op,
            Op::Store | Op::CompositeConstruct | Op::Select | Op::Phi | Op::ReturnValue
        )
        || matches!(module[id].op, Op::FunctionCall | Op::BranchConditional | Op::Switch)
}

/// Offers to give arithmetic and stores a null constant for another.
pub fn simplify_operands(module: &Module, offers: &mut Offers) {
    for id in code_backwards(module).into_iter().filter(|&id| takes_any_constant(module, id)) {
        for (position, operand) in module.operands(id).iter().enumerate() {
            let is_constant =
                |&used: &Id| module[used].op.is_constant() && module[used].op != Op::ConstantNull;
            let Some(constant) = operand.id().filter(is_constant) else { continue };
            offers.offer(move |draft| {
                if let Some(null) = draft.null_like(constant) {
                    draft.operands_mut(id)[position] = null.into();
                }
            });
        }
    }
}

type Pass = fn(&mut Editor<'_>);

/// Offers what the optimiser makes of the module. A fault often lives through that.
pub fn optimize(_: &Module, offers: &mut Offers) {
    const SEQUENCES: [&[Pass]; 7] = [
        &[opt::merge_returns, opt::inline_functions, opt::promote_variables, opt::simplify_control_flow],
        &[opt::split_aggregates, opt::promote_variables],
        &[opt::promote_variables],
        &[opt::forward_stores],
        &[opt::simplify_composites],
        &[opt::number_values],
        &[opt::simplify_control_flow],
    ];
    for passes in SEQUENCES {
        offers.offer(move |draft| {
            for &pass in passes {
                Editor::new(draft, &[], &mut Diagnostics::default(), None).run(pass);
            }
        });
    }
}
