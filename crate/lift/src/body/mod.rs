//! A function's statements.
//!
//! `structure` walks the blocks and makes [`Node`]s, to which `choice`, `switch` and `loops` give their shapes.
//! Meanwhile `values` decides which values move to their uses. `declare` then finds each variable's scope, and
//! `write` turns the nodes into the tree's statements.

mod argument;
mod assignment;
mod choice;
mod clear;
mod declare;
mod effects;
mod loops;
mod moves;
mod node;
mod structure;
mod switch;
mod values;
mod write;

use shaderlens_ast::VariableId;
use shaderlens_base::Arena;
use shaderlens_ir::{BlockId, Id};
use shaderlens_types::Precision;

pub(crate) use self::argument::LastCall;
use self::effects::Clock;
pub(crate) use self::effects::Effects;
pub(crate) use self::node::{Counted, Node};
use self::structure::{Frame, Sequence};
use self::values::Pending;
pub(crate) use self::values::{PendingId, Tally};
use crate::analysis::{Analysis, ClassId};

/// What is known of a variable of the tree.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    /// What stands for it in [`Effects`]; 0 if it cannot change between a definition and a use.
    pub bit: u64,
    /// The instruction whose name it takes.
    pub named: Option<Id>,
    /// The phi or the `OpVariable` whose value it has in the end, if a compiler made it.
    pub result: Option<Id>,
    /// How many statements assign to all of it.
    pub assignments: u32,
    /// Whether it may keep a value from one trip of a loop to the next, though it is not mentioned before the loop.
    pub is_carried: bool,
    pub is_counter: bool,
    /// The numbers of the first and the last node that mention it, from 1.
    pub mentions: (u32, u32),
}

/// The state of the function that is being lifted.
pub(crate) struct Body {
    /// The statements in hand.
    pub sequence: Sequence,
    /// The constructs around them.
    frames: Vec<Frame>,
    sequences: u32,
    /// What the instruction in hand has gathered from its operands.
    pub tally: Tally,
    /// What may not move into the instruction in hand.
    pub barred: Effects,
    /// The precision at which it must compute, if that could be in doubt.
    pub precision: Option<Precision>,
    /// All that the function does.
    pub effects: Effects,
    pub clock: Clock,
    pub last_call: Option<LastCall>,
    pending: Arena<PendingId, Pending>,
    /// The variable of each class.
    shared: Arena<ClassId, Option<VariableId>>,
    is_visited: Arena<BlockId, bool>,
}

impl Body {
    pub fn new(analysis: &Analysis) -> Self {
        let mut pending = Arena::default();
        pending.reserve(analysis.size() / 2);
        Self {
            sequence: Sequence::default(),
            frames: Vec::new(),
            sequences: 0,
            tally: Tally::default(),
            barred: Effects::NONE,
            precision: None,
            effects: Effects::NONE,
            clock: Clock::new(),
            last_call: None,
            pending,
            shared: Arena::filled(None, analysis.classes.len()),
            is_visited: Arena::filled(false, analysis.flow.blocks().len()),
        }
    }
}
