//! Inlining: a call is replaced by a copy of the function's body.
//!
//! The calls are chosen from the leaves of the call graph up, which tells exactly how much each adds. They are
//! expanded from the entry points down, so that each instruction of the result is copied only once.

use shaderlens_base::limits;
use shaderlens_ir::{BlockId, Flow, Id, Operand};
use spirv::{FunctionControl, Op};

use crate::editor::{Editor, change};
use crate::support::calls::{
    callees_first, is_pinned, mentioned_functions, remove_uncalled_functions, roots,
};
use crate::support::copy::Copier;
use crate::support::inspect::Inspect;
use crate::support::table::Table;

/// Inlines the functions that have one exit, within a budget.
pub fn inline_functions(editor: &mut Editor<'_>) {
    inline(editor, limits::INLINED_INSTRUCTIONS, false);
}

/// For a target without calls: inlines whatever the hints and the depth, until `budget` instructions are added.
pub fn inline_regardless(editor: &mut Editor<'_>, budget: u32) {
    inline(editor, budget, true);
}

fn inline(editor: &mut Editor<'_>, budget: u32, is_forced: bool) {
    let functions = callees_first(editor);
    if functions.len() < 2 {
        return;
    }
    let mut inliner =
        Inliner { is_chosen: choose_calls(editor, &functions, budget, is_forced), ..Inliner::default() };
    roots(editor).for_each(|root| _ = inliner.is_kept.set(root, true));
    for &function in functions.iter().rev() {
        if inliner.is_kept.get(function) {
            inliner.rebuild(editor, function);
        } else {
            editor.remove(function);
        }
    }
    remove_uncalled_functions(editor);
}

/// The control flow in a function, from the kind that can go anywhere to that which can go only in a loop's body.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// One block.
    #[default]
    Straight,
    /// Only `if`s, so it is sure to come back. A loop's continue construct must.
    Selections,
    Any,
}

/// A function as it is with its own chosen calls inlined.
#[derive(Clone, Copy, Default)]
struct Summary {
    size: u32,
    depth: u32,
    shape: Shape,
    calls: u32,
    can_be_copied: bool,
    is_forbidden: bool,
}

fn choose_calls(editor: &Editor<'_>, functions: &[Id], mut budget: u32, is_forced: bool) -> Table<bool> {
    let flow = Flow::new(editor);
    let (mut summaries, mut sites) = (Table::<Summary>::default(), Table::<(u32, u32)>::default());
    let mut calls: Vec<(Id, Id, BlockId)> = Vec::new();
    for (function, blocks) in flow.functions(editor) {
        let first = calls.len() as u32;
        for block in blocks.clone() {
            let own = editor.children(flow[block].label).filter(|&id| editor[id].op == Op::FunctionCall);
            calls.extend(own.filter_map(|call| Some((call, editor.argument(call, 0)?, block))));
        }
        sites.set(function, (first, calls.len() as u32));
        summaries.set(function, summarize(editor, &flow, function, &mut blocks.into_iter()));
    }
    for &(_, callee, _) in &calls {
        let summary = summaries.get(callee);
        summaries.set(callee, Summary { calls: summary.calls + 1, ..summary });
    }
    let mut is_chosen = Table::default();
    for &function in functions {
        let (mut own, (first, end)) = (summaries.get(function), sites.get(function));
        for &(call, callee, block) in &calls[first as usize..end as usize] {
            let callee = summaries.get(callee);
            let (growth, depth) =
                (if callee.calls > 1 { callee.size } else { 0 }, flow[block].depth + callee.depth);
            let is_shallow = callee.depth == 0 || depth <= limits::NESTING as u32;
            let is_welcome = is_forced || is_shallow && !callee.is_forbidden;
            let fits = growth <= budget && callee.shape <= room(&flow, block, is_forced);
            if callee.can_be_copied && is_welcome && fits {
                budget -= growth;
                is_chosen.set(call, true);
                (own.size, own.depth, own.shape) =
                    (own.size + callee.size, own.depth.max(depth), own.shape.max(callee.shape));
            }
        }
        summaries.set(function, own);
    }
    is_chosen
}

fn summarize(
    editor: &Editor<'_>,
    flow: &Flow,
    function: Id,
    blocks: &mut dyn Iterator<Item = BlockId>,
) -> Summary {
    let (mut summary, mut returns) = (Summary::default(), 0);
    for block in blocks {
        let label = flow[block].label;
        summary.size += editor.children(label).count() as u32 + 1;
        summary.depth = summary.depth.max(flow[block].depth);
        summary.shape = summary.shape.max(match editor[editor.terminator(label)].op {
            Op::Return | Op::ReturnValue => {
                returns += if flow[block].depth == 0 { 1 } else { 2 };
                Shape::Straight
            }
            Op::Branch | Op::BranchConditional if flow[block].continue_target.is_none() => Shape::Selections,
            _ => Shape::Any,
        });
    }
    let is_forbidden = matches!(editor.operands(function), [Operand::FunctionControl(control), ..] if control.contains(FunctionControl::DONT_INLINE));
    Summary { can_be_copied: returns == 1 && !is_pinned(editor, function), is_forbidden, ..summary }
}

/// The control flow that can take the place of a call in `block`.
fn room(flow: &Flow, block: BlockId, is_forced: bool) -> Shape {
    match flow[block].continue_target {
        Some(_) => Shape::Straight,
        None if !is_forced && flow.is_in_continue_construct(block) => Shape::Selections,
        None => Shape::Any,
    }
}

#[derive(Default)]
struct Inliner {
    is_chosen: Table<bool>,
    /// The functions that are entry points or are still called.
    is_kept: Table<bool>,
    /// For each label, the block in which its terminator ended up. That is what phis must name.
    ends: Table<Option<Id>>,
    copier: Copier,
    /// The labels and instructions that are yet to be laid out, the next last.
    pending: Vec<Id>,
}

impl Inliner {
    /// Lays `function` out anew, an instruction at a time, with the chosen calls expanded on the way.
    fn rebuild(&mut self, editor: &mut Editor<'_>, function: Id) {
        self.pending.extend(editor.descendants(function).skip_while(|&id| editor[id].op != Op::Label));
        self.pending.reverse();
        let Some(&entry) = self.pending.last() else { return };
        let (mut block, mut last_variable, mut phis) = (entry, None, Vec::new());
        while let Some(id) = self.pending.pop() {
            let home = editor.parent(id).unwrap_or(id);
            match editor[id].op {
                Op::Label => {
                    editor.move_to_end(function, id);
                    block = id;
                }
                Op::Variable => {
                    editor.remove(id);
                    editor.insert(entry, last_variable.replace(id), id);
                    if home != entry {
                        initialize_here(editor, id, block);
                    }
                }
                Op::FunctionCall if self.is_chosen.get(id) => self.expand(editor, id),
                op => {
                    editor.move_to_end(block, id);
                    mentioned_functions(editor, id).for_each(|callee| _ = self.is_kept.set(callee, true));
                    match op {
                        Op::Phi => phis.push(id),
                        _ if editor[id].is_terminator() => _ = self.ends.set(home, Some(block)),
                        _ => keep_sampled_images_near(editor, id),
                    }
                }
            }
        }
        for phi in phis {
            for label in editor.operands_mut(phi).iter_mut().skip(1).step_by(2) {
                *label = label.id().and_then(|label| self.ends.get(label)).map_or(*label, Operand::Id);
            }
        }
    }

    /// Has a copy of the callee laid out next. Its first block joins the caller's, and its last goes on with it.
    fn expand(&mut self, editor: &mut Editor<'_>, call: Id) {
        let Some(callee) = editor.argument(call, 0) else { return };
        change!(editor, call, "inlined {}", editor.describe(callee));
        let mut labels: Vec<_> = editor.blocks(callee).collect();
        let arguments: Vec<_> = editor.parameters(callee).zip(editor.operand_ids(call).skip(1)).collect();
        self.copier.copy(editor, &labels, &arguments);
        let Some(exit) = labels.iter().position(|&label| editor.returns(label)) else { return };
        labels[exit..].rotate_left(1);
        let end = self.copier.of(editor.terminator(labels[labels.len() - 1]));
        match editor.argument(end, 0) {
            Some(value) => editor.forward(call, value),
            None => editor.remove(call),
        }
        self.pending.extend(editor.parent(call).map(|_| call));
        let start = self.pending.len();
        for original in
            labels.iter().flat_map(|&label| std::iter::once(label).chain(editor.children(label))).skip(1)
        {
            let copy = self.copier.of(original);
            if self.is_chosen.get(original) {
                self.is_chosen.set(copy, true);
            }
            self.pending.push(copy);
        }
        self.pending.pop();
        editor.remove(end);
        self.pending[start..].reverse();
    }
}

/// The callee's variable starts afresh at each call, so its initialiser becomes a store.
fn initialize_here(editor: &mut Editor<'_>, variable: Id, block: Id) {
    if let [class, value] = *editor.operands(variable) {
        editor.set_operands(variable, &[class]);
        let store = editor.emit_last(block, Op::Store, &[variable.into(), value]);
        editor[store].span = editor[variable].span;
    }
}

/// A texture must be combined with its sampler in the block that uses the two, which inlining may have split.
fn keep_sampled_images_near(editor: &mut Editor<'_>, user: Id) {
    for position in 0..editor.operands(user).len() {
        if let Some(image) = editor.argument(user, position)
            && editor[image].op == Op::SampledImage
            && editor.parent(image) != editor.parent(user)
        {
            let copy = editor.duplicate(image);
            editor.move_before(user, copy);
            editor.operands_mut(user)[position] = copy.into();
        }
    }
}
