//! Walks a function's blocks in structured order, with a stack of the constructs that are open.

use shaderlens_ast::{ControlHint, StmtKind};
use shaderlens_base::{Extension, Span, Stage, limits};
use shaderlens_ir::{BlockId, Id, Operand, Version};
use shaderlens_opt::Inspect;
use shaderlens_types::Type;
use spirv::{LoopControl, Op, SelectionControl};

use super::node::{Arm, Jump, has_jump, height};
use super::switch::Cases;
use super::{Effects, Node};
use crate::lifter::Lifter;

/// Statements that follow one another.
#[derive(Default)]
pub(crate) struct Sequence {
    pub nodes: Vec<Node>,
    /// What tells it from all others.
    pub(super) number: u32,
    /// The block that comes next without any jump.
    pub(super) follow: Option<BlockId>,
    /// The time at which the innermost loop around it began.
    pub(super) loop_start: u32,
}

/// A construct, and which of its parts is in hand.
pub(super) enum Open {
    /// The first arm of a branch. `other` is where the branch goes otherwise.
    Then {
        arm: Arm,
        header: BlockId,
        other: BlockId,
        meeting: Meeting,
    },
    Else {
        arm: Arm,
        meeting: Meeting,
    },
    Case(Box<Cases>),
    /// What runs once, and is left by `break`.
    Once(BlockId),
    Body(BlockId),
    /// A loop's continue construct. It has a sequence of its own if the body is given here, and else is what the
    /// body's has from position `start` on.
    Continuing {
        header: BlockId,
        body: Option<Vec<Node>>,
        start: usize,
    },
}

/// Where the arms of a branch meet.
#[derive(Clone, Copy)]
pub(super) enum Meeting {
    At(BlockId),
    /// At the end of the sequence around them.
    End,
    /// Nowhere, as the first arm is a jump.
    Never,
}

pub(super) struct Frame {
    pub open: Open,
    outer: Sequence,
}

/// The block with which the sequence in hand goes on, or `None` at its end.
pub(super) type Next = Option<BlockId>;

impl Lifter<'_> {
    /// Adds the blocks from `entry` on to the sequence in hand, and gives all its statements.
    pub(crate) fn statements(&mut self, entry: BlockId) -> Option<Vec<Node>> {
        let mut next = Some(entry);
        self.body.sequence.nodes.reserve(16);
        loop {
            next = match next {
                Some(block) => self.block(block)?,
                None if self.body.frames.is_empty() => break,
                None => self.resume()?,
            };
        }
        let nodes = std::mem::take(&mut self.body.sequence).nodes;
        self.check_jumps(&nodes)?;
        Some(self.pruned(nodes))
    }

    /// Refuses a jump to the end of an `if` in `nodes`, which are all of a loop or a function.
    fn check_jumps(&mut self, nodes: &[Node]) -> Option<()> {
        let flow = &self.analysis.flow;
        let is_stray = |(Jump::Break(own) | Jump::Continue(own))| {
            flow[own].continue_target.is_none() && !flow[own].is_switch
        };
        if has_jump(nodes, &is_stray) { self.refuse("a jump out of the middle of an `if`") } else { Some(()) }
    }

    pub(super) fn open(&mut self, open: Open, follow: Option<BlockId>) {
        let body = &mut self.body;
        body.sequences += 1;
        let inner = Sequence {
            nodes: Vec::new(),
            number: body.sequences,
            follow,
            loop_start: body.sequence.loop_start,
        };
        let outer = std::mem::replace(&mut body.sequence, inner);
        body.frames.push(Frame { open, outer });
    }

    pub(super) fn open_loop(&mut self, open: Open, follow: Option<BlockId>) {
        self.open(open, follow);
        self.body.sequence.loop_start = self.body.clock.now;
    }

    pub(super) fn pruned(&self, mut nodes: Vec<Node>) -> Vec<Node> {
        nodes.retain(|node| !self.is_void(node));
        nodes
    }

    /// Goes on after the end of the sequence in hand.
    fn resume(&mut self) -> Option<Next> {
        if let Some(next) = self.go_on_to_continuing() {
            return Some(Some(next));
        }
        let Frame { open, outer } = self.body.frames.pop()?;
        let nodes = std::mem::replace(&mut self.body.sequence, outer).nodes;
        if height(&nodes) >= limits::NESTING {
            let limit = limits::NESTING;
            return self
                .fail(format!("statements would nest more than {limit} levels deep, which is the limit"));
        }
        match open {
            Open::Then { arm, header, other, meeting } => {
                let arm = Arm { body: self.pruned(nodes), ..arm };
                match meeting {
                    Meeting::Never => self.push(Node::branch(arm, Vec::new())),
                    _ => self.open(Open::Else { arm, meeting }, self.follow_of(meeting)),
                }
                self.jump(header, other)
            }
            Open::Else { arm, meeting } => {
                let merge = if let Meeting::At(block) = meeting { Some(block) } else { None };
                let otherwise = self.pruned(nodes);
                self.close_branch(arm, otherwise, merge);
                Some(merge.filter(|&merge| self.analysis.flow[merge].is_reachable))
            }
            Open::Case(cases) => self.next_case(cases, Some(nodes)),
            Open::Once(header) => {
                let body = self.pruned(nodes);
                self.close_once(header, body);
                Some(self.after(header))
            }
            Open::Body(header) => {
                self.check_jumps(&nodes)?;
                Some(self.close_body(header, nodes))
            }
            Open::Continuing { header, body, start } => {
                self.check_jumps(&nodes)?;
                self.close_loop(header, body, nodes, start);
                Some(self.after(header))
            }
        }
    }

    /// What comes after the construct of `header`.
    pub(super) fn after(&self, header: BlockId) -> Next {
        let flow = &self.analysis.flow;
        flow[header].merge.filter(|&merge| flow[merge].is_reachable)
    }

    fn follow_of(&self, meeting: Meeting) -> Option<BlockId> {
        match meeting {
            Meeting::At(block) => Some(block),
            Meeting::End => self.body.sequence.follow,
            Meeting::Never => None,
        }
    }

    fn block(&mut self, block: BlockId) -> Option<Next> {
        let (module, analysis) = (self.module, self.analysis);
        let shaderlens_ir::Block { label, continue_target, .. } = analysis.flow[block];
        self.visit(label);
        if std::mem::replace(&mut self.body.is_visited[block], true) {
            return self.refuse("control flow that comes to this block from several constructs");
        }
        if continue_target.is_some() {
            self.open_loop(Open::Body(block), continue_target);
        }
        let terminator = module.terminator(label);
        for id in module.children(label).filter(|&id| analysis.facts[id].is_live && id != terminator) {
            self.instruction(id)?;
        }
        self.visit(terminator);
        self.body.precision = None;
        let target = |position| analysis.flow.block(module.argument(terminator, position)?);
        let kind = match module[terminator].op {
            Op::Branch => return self.jump(block, target(0)?),
            Op::BranchConditional if target(1) == target(2) => return self.jump(block, target(1)?),
            Op::BranchConditional => {
                return self.branch(block, module.argument(terminator, 0)?, [target(1)?, target(2)?]);
            }
            Op::Switch => return self.switch(block, terminator),
            Op::Unreachable => return Some(None),
            Op::Return => StmtKind::Return(None),
            Op::ReturnValue => {
                let ty = self.type_of(module.parent(label)?)?;
                let value = self.value_as(module.argument(terminator, 0)?, ty)?;
                StmtKind::Return(Some(self.end(value, Effects::NONE).expr))
            }
            Op::Kill | Op::TerminateInvocation if self.ast.language.stage == Stage::Fragment => {
                self.discard(terminator)
            }
            _ => return self.refuse_instruction(),
        };
        self.body.clock.tick(Effects::writing(Effects::CONTROL));
        self.push(Node::Leave(kind, self.span));
        Some(None)
    }

    fn discard(&mut self, terminator: Id) -> StmtKind {
        self.body.effects |= Effects::writing(Effects::CONTROL);
        // From SPIR-V 1.6 on, `discard` has the same instruction.
        let is_own =
            self.ast.language.enables(Extension::TerminateInvocation) || self.module.version < Version(6);
        if self.module[terminator].op == Op::Kill || !is_own {
            return StmtKind::Discard;
        }
        self.require(Extension::TerminateInvocation);
        StmtKind::TerminateInvocation
    }

    /// The `break` or `continue` that an edge is.
    fn jump_along(&self, from: BlockId, to: BlockId) -> Option<Jump> {
        let flow = &self.analysis.flow;
        let header = if from >= to { to } else { flow[to].named_by? };
        Some(if flow[header].merge == Some(to) { Jump::Break(header) } else { Jump::Continue(header) })
    }

    /// Goes along an edge.
    pub(super) fn jump(&mut self, from: BlockId, to: BlockId) -> Option<Next> {
        let span = self.module[self.analysis.terminator(from)].span;
        self.moves(from, to)?;
        if self.body.sequence.follow == Some(to) {
            return Some(None);
        }
        let Some(jump) = self.jump_along(from, to) else { return Some(Some(to)) };
        self.body.clock.tick(Effects::writing(Effects::CONTROL));
        self.push(Node::Jump(jump, span));
        Some(None)
    }

    fn branch(&mut self, header: BlockId, condition: Id, [mut yes, mut no]: [BlockId; 2]) -> Option<Next> {
        let (span, block) = (self.span, self.analysis.flow[header]);
        let mut condition = self.value_as(condition, Type::BOOL)?;
        let merge = block.merge.filter(|_| block.continue_target.is_none());
        let follow = self.body.sequence.follow;
        let jumps = |to| follow != Some(to) && self.jump_along(header, to).is_some();
        let meeting = match self.analysis.joins[header].or(merge) {
            Some(block) => Meeting::At(block),
            None if jumps(yes) => Meeting::Never,
            None if jumps(no) => {
                (condition, yes, no) = (self.negate(condition), no, yes);
                Meeting::Never
            }
            None => Meeting::End,
        };
        let arm = Arm {
            condition: self.end(condition, Effects::NONE),
            body: Vec::new(),
            hint: self.hint(header),
            span,
        };
        // The arms can still go straight to the merge block.
        if merge.is_some() && self.analysis.joins[header].is_some() {
            self.open(Open::Once(header), merge);
        }
        self.open(Open::Then { arm, header, other: no, meeting }, self.follow_of(meeting));
        self.jump(header, yes)
    }

    /// The attribute of the selection that starts at `header`.
    pub(super) fn hint(&mut self, header: BlockId) -> Option<ControlHint> {
        self.hint_among(header, |operand| match operand {
            Operand::SelectionControl(SelectionControl::FLATTEN) => Some(ControlHint::Flatten),
            Operand::SelectionControl(SelectionControl::DONT_FLATTEN) => Some(ControlHint::DontFlatten),
            _ => None,
        })
    }

    /// The attribute and the source of the loop that starts at `header`.
    pub(super) fn loop_hint(&mut self, header: BlockId) -> (Option<ControlHint>, Span) {
        let hint = self.hint_among(header, |operand| match operand {
            Operand::LoopControl(control) if control.contains(LoopControl::UNROLL) => {
                Some(ControlHint::Unroll)
            }
            Operand::LoopControl(control) if control.contains(LoopControl::DONT_UNROLL) => {
                Some(ControlHint::DontUnroll)
            }
            _ => None,
        });
        let merge = self.module.merge_instruction(self.analysis.flow[header].label);
        (hint, merge.map_or(self.span, |merge| self.module[merge].span))
    }

    fn hint_among(
        &mut self,
        header: BlockId,
        read: fn(Operand) -> Option<ControlHint>,
    ) -> Option<ControlHint> {
        let merge = self.module.merge_instruction(self.analysis.flow[header].label)?;
        let hint = self.module.operands(merge).iter().copied().find_map(read)?;
        self.require(Extension::ControlFlowAttributes);
        Some(hint)
    }
}
