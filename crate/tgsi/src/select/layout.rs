//! Lays a function's blocks out in TGSI's control flow, which has `UIF`, loops and `BRK`, and no other jump.
//!
//! A branch costs nothing if the code falls through to its target. Any other leaves a *scope* that ends at the
//! target: a loop, the body of a loop (`continue`), or a switch that has only a default. The last two become loops
//! that run once, but only if something does jump out of them. A jump across several loops sets a flag, which is
//! tested after each.

use shaderlens_ir::{BlockId, Flow, Id, Module};
use shaderlens_opt::{Inspect, Table};
use smallvec::SmallVec;
use spirv::Op;

use crate::builder::Opcode;

/// Up to this depth, what follows an early exit is put into the other arm, which saves the jump.
const MOST_NESTING: u32 = 32;

/// One step of the layout. Blocks go by their labels, and a scope by the block at which it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// The instructions of a block.
    Code(Id),
    /// The place where the phis of `to` get their values from `from`.
    Edge { from: Id, to: Id },
    /// `UIF`, on a condition being `when`.
    If { condition: Id, when: bool },
    /// An instruction without operands.
    Plain(Opcode),
    /// Says whether a jump out of a scope is under way.
    SetFlag(Id, bool),
    /// Goes on with that jump, if it is.
    BreakIfFlag(Id),
}

/// The layout, before it is known which scopes are needed.
#[derive(Clone, Copy)]
enum Step {
    Item(Item),
    Open { end: Id, repeats: bool },
    Close { end: Id, repeats: bool },
    Jump(Id),
}

/// Where the code that is being laid out stands.
#[derive(Clone, Copy)]
struct Context {
    /// The block that it falls through to. With none, the shader ends.
    follow: Option<BlockId>,
    depth: u32,
}

#[derive(Clone, Copy)]
enum Task {
    Step(Step, Id),
    /// Goes to a block, by whatever means.
    Reach(BlockId, Context, Id),
    Place(BlockId, Context),
    /// The code and the branch of a block.
    Contents(BlockId, Context),
}

/// The items of `function`, each with the instruction that it stands for.
pub fn lay_out(module: &Module, function: Id) -> Vec<(Item, Id)> {
    let flow = Flow::new(module);
    let mut layout = Layout { module, flow: &flow, is_end: Table::default(), tasks: Vec::new() };
    let entry = module.blocks(function).next().and_then(|label| flow.block(label));
    layout.tasks.extend(entry.map(|entry| Task::Place(entry, Context { follow: None, depth: 0 })));
    let mut steps = Vec::new();
    while let Some(task) = layout.tasks.pop() {
        let start = layout.tasks.len();
        match task {
            Task::Step(step, cause) => steps.push((step, cause)),
            Task::Reach(block, context, cause) => layout.reach(block, context, cause),
            Task::Place(block, context) => layout.place(block, context),
            Task::Contents(block, context) => layout.contents(block, context),
        }
        layout.tasks[start..].reverse();
    }
    resolve_jumps(&steps)
}

/// Its methods add tasks in the order of the code.
struct Layout<'a> {
    module: &'a Module,
    flow: &'a Flow,
    /// The labels of the blocks at which a scope ends.
    is_end: Table<bool>,
    tasks: Vec<Task>,
}

impl Layout<'_> {
    fn add(&mut self, item: Item, cause: Id) {
        self.tasks.push(Task::Step(Step::Item(item), cause));
    }

    fn is_jump(&self, block: BlockId, context: Context) -> bool {
        context.follow != Some(block) && self.is_end.get(self.flow[block].label)
    }

    fn reach(&mut self, block: BlockId, context: Context, cause: Id) {
        if self.is_jump(block, context) {
            self.tasks.push(Task::Step(Step::Jump(self.flow[block].label), cause));
        } else if context.follow != Some(block) {
            self.place(block, context);
        }
    }

    fn edge(&mut self, from: BlockId, to: BlockId) -> Id {
        let cause = self.module.terminator(self.flow[from].label);
        self.add(Item::Edge { from: self.flow[from].label, to: self.flow[to].label }, cause);
        cause
    }

    fn branch(&mut self, from: BlockId, to: BlockId, context: Context) {
        let cause = self.edge(from, to);
        self.tasks.push(Task::Reach(to, context, cause));
    }

    fn scope(&mut self, header: BlockId, end: BlockId, repeats: bool, inside: impl FnOnce(&mut Self)) {
        let (cause, end) = (self.flow[header].label, self.flow[end].label);
        self.is_end.set(end, true);
        self.tasks.push(Task::Step(Step::Open { end, repeats }, cause));
        inside(self);
        self.tasks.push(Task::Step(Step::Close { end, repeats }, cause));
    }

    fn place(&mut self, block: BlockId, context: Context) {
        let node = self.flow[block];
        match node.merge.zip(node.continue_target) {
            _ if !node.is_reachable => {}
            None => self.contents(block, context),
            Some((merge, next)) => {
                let inside = |follow| Context { follow: Some(follow), depth: context.depth + 1 };
                self.scope(block, merge, true, |this| {
                    this.scope(block, next, false, |this| {
                        this.tasks.push(Task::Contents(block, inside(next)))
                    });
                    this.tasks.extend((next != block).then_some(Task::Place(next, inside(block))));
                });
                self.tasks.push(Task::Place(merge, context));
            }
        }
    }

    fn contents(&mut self, block: BlockId, context: Context) {
        let (module, flow) = (self.module, self.flow);
        let (label, terminator) = (flow[block].label, module.terminator(flow[block].label));
        self.add(Item::Code(label), label);
        let merge = flow[block].merge.filter(|_| flow[block].continue_target.is_none());
        let merge = merge.filter(|&merge| !self.is_better_nested(block, merge, context));
        let inside = Context { follow: merge.or(context.follow), ..context };
        let target = |position| flow.block(module.argument(terminator, position)?);
        match (module[terminator].op, flow.successors(block), merge) {
            (Op::Switch, &[only], Some(merge)) => {
                self.scope(block, merge, false, |this| this.branch(block, only, inside))
            }
            (_, &[only], _) => self.branch(block, only, inside),
            (Op::BranchConditional, ..) => {
                if let (Some(condition), Some(yes), Some(no)) =
                    (module.argument(terminator, 0), target(1), target(2))
                {
                    self.fork(block, condition, [yes, no], inside);
                }
            }
            (Op::Return, ..) if context.follow.is_some() => self.add(Item::Plain(Opcode::Return), terminator),
            (Op::Kill | Op::TerminateInvocation, ..) => self.add(Item::Plain(Opcode::Kill), terminator),
            _ => {}
        }
        self.tasks.extend(merge.map(|merge| Task::Place(merge, context)));
    }

    /// Whether one arm of a selection leaves for where the code after it goes, and only the other one goes on.
    fn is_better_nested(&self, header: BlockId, merge: BlockId, context: Context) -> bool {
        let flow = self.flow;
        let leaves = context.follow.is_some_and(|follow| {
            let sources = flow.predecessors(follow);
            sources.get(sources.partition_point(|&from| from < header)).is_some_and(|&from| from < merge)
        });
        let ways = flow.predecessors(merge).iter().filter(|&&from| flow[from].is_reachable);
        leaves && !flow[header].is_switch && context.depth < MOST_NESTING && ways.take(2).count() < 2
    }

    fn fork(&mut self, from: BlockId, mut condition: Id, mut arms: [BlockId; 2], context: Context) {
        let module = self.module;
        while let (Op::LogicalNot, Some(opposite)) = (module[condition].op, module.argument(condition, 0)) {
            (condition, arms) = (opposite, [arms[1], arms[0]]);
        }
        let jumping = arms.iter().position(|&arm| self.is_jump(arm, context));
        let empty = arms.iter().position(|&arm| context.follow == Some(arm)).filter(|_| jumping.is_none());
        let first = jumping.or(empty.map(|empty| 1 - empty)).unwrap_or(0);
        let (cause, other) = (module.terminator(self.flow[from].label), arms[1 - first]);
        let inside = Context { depth: context.depth + 1, ..context };
        if empty.is_some() {
            // Its copies can be made in any case, and then it needs no `ELSE`.
            self.edge(from, other);
        }
        self.add(Item::If { condition, when: first == 0 }, cause);
        self.branch(from, arms[first], inside);
        if jumping.is_none() && empty.is_none() {
            self.add(Item::Plain(Opcode::Else), cause);
            self.branch(from, other, inside);
        }
        self.add(Item::Plain(Opcode::EndIf), cause);
        if jumping.is_some() {
            self.branch(from, other, context);
        }
    }
}

/// Turns the scopes that are needed into loops, and the jumps into `BRK`.
fn resolve_jumps(steps: &[(Step, Id)]) -> Vec<(Item, Id)> {
    let mut is_left = Table::default();
    for &(step, _) in steps {
        if let Step::Jump(end) = step {
            is_left.set(end, true);
        }
    }
    /// A loop that is open.
    struct Loop {
        end: Id,
        /// Where its flag is cleared, if it turns out to need one.
        start: usize,
        /// The scopes further out that a jump from inside it leaves.
        passing: SmallVec<[Id; 2]>,
    }
    let (mut items, mut loops) = (Vec::with_capacity(steps.len()), Vec::<Loop>::new());
    for &(step, cause) in steps {
        let plain = |opcode| Some((Item::Plain(opcode), cause));
        match step {
            Step::Item(item) => items.push(Some((item, cause))),
            Step::Open { end, repeats } | Step::Close { end, repeats } if !repeats && !is_left.get(end) => {}
            Step::Open { end, .. } => {
                loops.push(Loop { end, start: items.len(), passing: SmallVec::new() });
                items.extend([None, plain(Opcode::BeginLoop)]);
            }
            Step::Close { repeats, .. } => {
                let has_left = matches!(items.last(), Some(Some((Item::Plain(Opcode::Break), _))));
                items
                    .extend([plain(Opcode::Break).filter(|_| !repeats && !has_left), plain(Opcode::EndLoop)]);
                let passing = loops.pop().into_iter().flat_map(|closed| closed.passing);
                items.extend(passing.map(|end| Some((Item::BreakIfFlag(end), cause))));
            }
            Step::Jump(end) => {
                let own = loops.iter().rposition(|open| open.end == end).unwrap_or(0);
                if let [target, crossed @ ..] = &mut loops[own..]
                    && !crossed.is_empty()
                {
                    items[target.start] = Some((Item::SetFlag(end, false), cause));
                    items.push(Some((Item::SetFlag(end, true), cause)));
                    let new = crossed.iter_mut().filter(|open| !open.passing.contains(&end));
                    new.for_each(|open| open.passing.push(end));
                }
                items.push(plain(Opcode::Break));
            }
        }
    }
    items.into_iter().flatten().collect()
}
