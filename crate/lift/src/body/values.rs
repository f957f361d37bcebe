//! Where each value is computed.
//!
//! A value's expression is first given its own place among the statements. A use then takes it from there if nothing
//! in between forbids that. Otherwise it stays, and sets a variable.

use shaderlens_ast::{Constness, ExprId, ExprKind, VariableId};
use shaderlens_base::id;
use shaderlens_ir::{Id, Marks};
use shaderlens_types::{Flags, Precision, Storage, Type};
use spirv::Op;

use super::{Counted, Effects, Node};
use crate::analysis::{ClassId, is_transparent};
use crate::lifter::{Binding, Lifter};

/// The most nodes in an expression that is copied to each use, that moves to its use though the user named it, and
/// that moves at all. The last keeps lines readable, and depth within what any compiler takes.
const COPIED_NODES: u32 = 8;
const NAMED_NODES: u32 = 3;
const MOVED_NODES: u32 = 40;

id! {
    pub(crate) struct PendingId;
}

/// What an expression does, and how large it is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub effects: Effects,
    pub size: u32,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.effects |= other.effects;
        self.size = self.size.saturating_add(other.size);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mobility {
    /// Each use can have a copy.
    Copies,
    /// Its one use can have it, within its sequence.
    Moves,
    Stays,
    /// Its use has it.
    Gone,
}

pub(super) struct Pending {
    /// The instruction that names it and gives its precision.
    id: Id,
    value: Counted,
    mobility: Mobility,
    time: u32,
    sequence: u32,
    uses_left: u32,
    /// The variable that some use reads it from.
    variable: Option<VariableId>,
}

impl Lifter<'_> {
    /// Starts the expression of a statement.
    #[inline]
    pub(crate) fn begin(&mut self) {
        (self.body.tally, self.body.barred) = (Tally::default(), Effects::NONE);
    }

    /// Ends it: what it does, and `also`, happens now.
    #[inline]
    pub(crate) fn end(&mut self, expr: ExprId, also: Effects) -> Counted {
        let tally = self.body.tally;
        self.body.clock.tick(tally.effects | also);
        self.body.effects |= tally.effects | also;
        self.begin();
        Counted { expr, tally }
    }

    #[inline]
    pub(crate) fn push(&mut self, node: Node) {
        self.body.sequence.nodes.push(node);
    }

    /// Notes what the expression in hand does.
    #[inline]
    pub(crate) fn note(&mut self, effects: Effects) {
        self.body.tally.effects |= effects;
    }

    /// The expression for a use of `id`. Its type can differ from the IR's in sign, or be `bool` for a `uint`.
    pub(crate) fn value(&mut self, id: Id) -> Option<ExprId> {
        if let Some(class) = self.analysis.facts[id].class
            && !matches!(self.bindings[id], Binding::Pending(_) | Binding::Template(..))
        {
            let variable = self.shared_variable(class)?;
            return Some(self.read(variable));
        }
        match self.bindings[id] {
            Binding::Pending(pending) => Some(self.take(pending)),
            Binding::Template(expr, size) => {
                self.body.tally.size += size;
                Some(self.ast.copy_expr(expr))
            }
            Binding::Variable(variable) if self.module[id].op != Op::Variable => Some(self.read(variable)),
            Binding::Pair(first, second) => {
                let (ty, members) = (self.type_of(id)?, [self.read(first), self.read(second)]);
                self.aggregate(ty, &members)
            }
            _ if self.module[id].op.is_constant() || self.module[id].op == Op::Undef => self.constant(id),
            _ if self.is_logical_pointer(id) => self.refuse("a pointer that is used as a value"),
            _ if is_transparent(self.module, id) => self.place(id),
            _ => None,
        }
    }

    pub(crate) fn read(&mut self, variable: VariableId) -> ExprId {
        let bit = self.slot(variable).bit;
        self.body.tally.add(Tally { effects: Effects::reading(bit), size: 1 });
        self.build().variable(variable)
    }

    fn take(&mut self, id: PendingId) -> ExprId {
        let (module, body) = (self.module, &mut self.body);
        let pending = &mut body.pending[id];
        pending.uses_left = pending.uses_left.saturating_sub(1);
        let Counted { expr, tally } = pending.value;
        let is_precise = |id: Id| module[id].marks.contains(Marks::NO_CONTRACTION);
        let can_go = match pending.mobility {
            // What a loop writes after this use is not known yet.
            Mobility::Copies => pending.time > body.sequence.loop_start,
            Mobility::Moves => {
                pending.sequence == body.sequence.number && is_precise(pending.id) <= is_precise(self.at)
            }
            Mobility::Stays | Mobility::Gone => false,
        };
        if !can_go
            || tally.effects.intersects(body.barred)
            || !body.clock.can_delay(tally.effects, pending.time)
        {
            let variable = self.pending_variable(id);
            return self.read(variable);
        }
        body.tally.add(tally);
        if pending.mobility == Mobility::Copies {
            return self.ast.copy_expr(expr);
        }
        pending.mobility = Mobility::Gone;
        expr
    }

    fn pending_variable(&mut self, pending: PendingId) -> VariableId {
        let Pending { id, value, variable, .. } = self.body.pending[pending];
        variable.unwrap_or_else(|| {
            let variable = self.local(self.ty_of(value.expr), self.is_relaxed(id), Some(id));
            self.ast[variable].span = self.ast[value.expr].span;
            self.ast[variable]
                .qualifiers
                .flags
                .set(Flags::PRECISE, self.module[id].marks.contains(Marks::NO_CONTRACTION));
            *self.body.pending[pending].variable.insert(variable)
        })
    }

    /// A variable of the function, which is named and declared at the end.
    pub(crate) fn local(&mut self, ty: Type, is_relaxed: bool, named: Option<Id>) -> VariableId {
        self.require_arithmetic(ty);
        let qualifiers = self.qualifiers(Storage::Local, ty, is_relaxed);
        let variable = self.add_variable(None, ty, qualifiers);
        self.slot(variable).named = named;
        variable
    }

    pub(crate) fn shared_variable(&mut self, id: ClassId) -> Option<VariableId> {
        if let Some(known) = self.body.shared[id] {
            return Some(known);
        }
        let class = &self.analysis.classes[id];
        if self.is_logical_pointer(class.last) {
            return self.refuse("a pointer that depends on the way that was taken");
        }
        let ty = self.type_of(class.last)?;
        if self.ast.facts(ty).has_opaque {
            return self.refuse("a texture or sampler that depends on the way that was taken");
        }
        let variable = self.local(ty, class.is_relaxed, Some(class.named));
        self.ast[variable].qualifiers.flags.set(Flags::PRECISE, class.is_precise);
        // A counter changes only between trips, when nothing that was computed from it is of use any more.
        let is_counter = self.analysis.facts[class.last].step.is_some();
        let bit = if is_counter { 0 } else { self.body.clock.local_bit() };
        let slot = self.slot(variable);
        (slot.bit, slot.result, slot.is_carried, slot.is_counter) =
            (bit, Some(class.last), class.is_carried, is_counter);
        Some(*self.body.shared[id].insert(variable))
    }

    /// Ends the expression of the instruction `id`.
    #[inline]
    pub(crate) fn define(&mut self, id: Id, expr: ExprId) -> Option<()> {
        let facts = &self.analysis.facts[id];
        match facts.class {
            Some(class) => {
                let variable = self.shared_variable(class)?;
                self.set(variable, expr)
            }
            None if facts.uses == 0 => {
                self.evaluate(expr);
                Some(())
            }
            None => {
                self.body.tally.size += 1;
                let value = self.end(expr, Effects::NONE);
                self.hold(id, value, facts.uses);
                Some(())
            }
        }
    }

    /// Keeps `value`, which was just computed, for the `uses` of `id`.
    pub(crate) fn hold(&mut self, id: Id, value: Counted, uses: u32) {
        let Tally { effects, size } = value.tally;
        let is_cheap = size <= COPIED_NODES && effects.reads & Effects::MEMORY | effects.writes == 0;
        let is_copied = is_cheap && self.is_plain(value.expr) || self.analysis.facts[id].is_repeated;
        let is_named = self.module[id].op != Op::Variable && self.module.name(id).is_some();
        let mobility = match uses {
            _ if is_copied && effects == Effects::NONE => {
                return self.bindings[id] = Binding::Template(value.expr, size);
            }
            _ if is_copied => Mobility::Copies,
            1 if size <= if is_named { NAMED_NODES } else { MOVED_NODES } => Mobility::Moves,
            _ => Mobility::Stays,
        };
        let (time, sequence) = (self.body.clock.now, self.body.sequence.number);
        let pending = Pending { id, value, mobility, time, sequence, uses_left: uses, variable: None };
        let pending = self.body.pending.push(pending);
        self.bindings[id] = Binding::Pending(pending);
        self.push(Node::Define(pending));
    }

    /// Ends an expression whose result is not used.
    pub(crate) fn evaluate(&mut self, expr: ExprId) {
        if self.end(expr, Effects::NONE).tally.effects.writes != 0 || self.ast.is_effect(expr) {
            self.push(Node::Evaluate(expr));
        }
    }

    /// Ends an expression by assigning it to all of `variable`.
    pub(crate) fn set(&mut self, variable: VariableId, expr: ExprId) -> Option<()> {
        let expr = self.convert(expr, self.ast[variable].ty)?;
        let target = self.build().variable(variable);
        self.assign(target, expr);
        Some(())
    }

    /// Ends an expression by assigning it to `target`, whose type it has.
    pub(crate) fn assign(&mut self, target: ExprId, expr: ExprId) {
        if let ExprKind::Variable(variable) = self.ast[target].kind {
            self.slot(variable).assignments += 1;
        }
        let written = self.bit_of(target);
        let value = self.end(expr, Effects::writing(written));
        self.push(Node::Assign(target, value, self.span));
    }

    /// What stands for `place` in [`Effects`].
    pub(crate) fn bit_of(&mut self, place: ExprId) -> u64 {
        self.ast.root_variable(place).map_or(Effects::MEMORY, |root| self.slot(root).bit)
    }

    /// Computes `expr` now, in the midst of an instruction, into a variable of at least `precision`.
    pub(crate) fn spill(&mut self, expr: ExprId, precision: Option<Precision>) -> ExprId {
        let precision = self.ast[expr].precision.max(precision);
        let variable = self.local(self.ty_of(expr), precision.is_some_and(|it| it < Precision::High), None);
        let target = self.build().variable(variable);
        self.push(Node::Assign(target, Counted { expr, tally: self.body.tally }, self.span));
        self.build().variable(variable)
    }

    /// `expr`, or what stands for it, in a form that can be copied.
    pub(crate) fn stable(&mut self, expr: ExprId) -> ExprId {
        let is_private = self.body.tally.effects.reads & Effects::MEMORY == 0;
        let is_variable = matches!(self.ast[expr].kind, ExprKind::Variable(_)) && self.bit_of(expr) == 0;
        if self.ast[expr].constness != Constness::Runtime || is_variable || is_private && self.is_path(expr) {
            return expr;
        }
        self.spill(expr, self.body.precision)
    }

    /// Whether `node` is sure to get no statement.
    pub(crate) fn is_void(&self, node: &Node) -> bool {
        let &Node::Define(pending) = node else { return false };
        let Pending { mobility, uses_left, variable, .. } = self.body.pending[pending];
        mobility == Mobility::Gone || uses_left == 0 && variable.is_none()
    }

    /// The expression that `node` computes, if that is all that it does.
    pub(super) fn computed_by(&self, node: &Node) -> Option<ExprId> {
        match *node {
            Node::Define(pending) => Some(self.body.pending[pending].value.expr),
            Node::Evaluate(expr) => Some(expr),
            _ => None,
        }
    }

    /// Notes that the last statement, which is at `position`, also has `effects`.
    pub(super) fn add_to_last(&mut self, position: usize, effects: Effects) {
        self.body.clock.tick(effects);
        self.body.effects |= effects;
        if let Node::Define(pending) = self.body.sequence.nodes[position] {
            let pending = &mut self.body.pending[pending];
            pending.value.tally.effects |= effects;
            self.body.clock.tick(pending.value.tally.effects);
            pending.time = self.body.clock.now;
        }
    }

    /// The statement, if any, that `node` is once all uses are known.
    pub(crate) fn settled(&mut self, node: Node) -> Option<Node> {
        let Node::Define(pending) = node else { return Some(node) };
        let Pending { value, mobility, variable, .. } = self.body.pending[pending];
        let span = self.ast[value.expr].span;
        match variable {
            Some(variable) => Some(Node::Assign(self.ast.build(span).variable(variable), value, span)),
            None => (mobility != Mobility::Gone && value.tally.effects.writes != 0)
                .then_some(Node::Evaluate(value.expr)),
        }
    }

    /// The same at any time, by making all later uses read a variable.
    pub(crate) fn pinned(&mut self, node: Node) -> Option<Node> {
        if let Node::Define(pending) = node
            && self.body.pending[pending].mobility != Mobility::Gone
        {
            self.body.pending[pending].mobility = Mobility::Stays;
            self.pending_variable(pending);
        }
        self.settled(node)
    }
}
