//! What a pass works through: the module, with the means to replace values and to say what changed.

use std::fmt;
use std::ops::{Deref, DerefMut};

use shaderlens_base::{Diagnostics, Remark, Span};
use shaderlens_ir::{Id, Marks, Module, Operand, Role, Section, Value};
use smallvec::SmallVec;
use spirv::Op;

use crate::support::index::make_indices_unsigned;
use crate::support::query::{Kind, Query};
use crate::support::table::Table;

/// The operands of an instruction that is being made.
pub type Operands = SmallVec<[Operand; 8]>;

/// A value for a specialisation constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specialization {
    /// Its `constant_id`.
    pub id: u32,
    /// The value as the user wrote it, since only the constant's type says how to read it.
    pub value: String,
}

/// A module that a pass is changing.
pub struct Editor<'a> {
    module: &'a mut Module,
    pub(crate) specializations: &'a [Specialization],
    /// Where a pass reports what it cannot do.
    pub diagnostics: &'a mut Diagnostics,
    remarks: Option<&'a mut Vec<Remark>>,
    /// How many changes were made so far.
    pub(crate) changes: usize,
    /// What stands for each id that was replaced. The IR has no lists of uses, so they are updated in one sweep.
    replacements: Table<Option<Id>>,
}

impl<'a> Editor<'a> {
    /// An editor that adds a remark for each change to `remarks`, if someone is tracing.
    pub fn new(
        module: &'a mut Module,
        specializations: &'a [Specialization],
        diagnostics: &'a mut Diagnostics,
        remarks: Option<&'a mut Vec<Remark>>,
    ) -> Self {
        Self { module, specializations, diagnostics, remarks, changes: 0, replacements: Table::default() }
    }

    /// Runs a pass, and returns whether it changed anything. An opaque module is left as it is.
    pub fn run(mut self, pass: fn(&mut Editor<'_>)) -> bool {
        if self.is_opaque() {
            return false;
        }
        pass(&mut self);
        self.update_all_uses();
        if self.changes != 0 {
            make_indices_unsigned(self.module);
        }
        self.changes != 0
    }

    /// Counts a change, and says whether it wants a remark. Use [`change!`].
    #[inline]
    pub fn count_change(&mut self) -> bool {
        self.changes += 1;
        self.remarks.is_some()
    }

    /// Records a remark. Use [`change!`].
    #[cold]
    pub fn add_remark(&mut self, about: Id, message: String) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(Remark { span: self.module[about].span, message });
        }
    }

    /// How a remark names `id`: by its name, or else by its opcode.
    pub fn describe(&self, id: Id) -> impl fmt::Display {
        fmt::from_fn(move |f| match (self.name(id), self.operands(id)) {
            (Some(name), _) if !name.is_empty() => write!(f, "`{name}`"),
            (_, [_, Operand::GlslStd450Op(function), ..]) => write!(f, "`{function:?}`"),
            _ => write!(f, "`{}`", self.op_name(id)),
        })
    }

    /// Removes `old`, and has its uses take `new`, which also takes over its name.
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.current(new);
        self.replacements.set(old, Some(new));
        self.pass_name(old, new);
        self.remove(old);
    }

    /// Has `old` give the value `new`: it is replaced, or becomes a copy if its `NonUniform` would be lost.
    pub fn forward(&mut self, old: Id, new: Id) {
        if self.needs_copy(old, new) {
            self.rewrite(old, Op::CopyObject, &[new.into()]);
        } else {
            self.replace(old, new);
        }
    }

    pub(crate) fn needs_copy(&self, old: Id, new: Id) -> bool {
        (self[old].marks - self[new].marks).contains(Marks::NON_UNIFORM)
            && self[old].op != Op::Phi
            && !self[new].op.is_constant()
    }

    /// Names `value` after `source`, if it is a nameless result of an instruction in a function.
    pub fn pass_name(&mut self, source: Id, value: Id) {
        if self.parent(value) != Some(Section::Globals.id()) {
            self.inherit_name(value, source);
        }
    }

    /// What stands for `id` now.
    #[inline]
    pub fn current(&mut self, id: Id) -> Id {
        let Some(mut last) = self.replacements.get(id) else { return id };
        while let Some(next) = self.replacements.get(last) {
            last = next;
        }
        // The whole chain is shortened, so that it is walked once.
        let mut at = id;
        while let Some(next) = self.replacements.get(at).filter(|&next| next != last) {
            self.replacements.set(at, Some(last));
            at = next;
        }
        last
    }

    /// Brings the operands of `id` up to date. A pass that walks in order calls this as it comes to `id`.
    #[inline]
    pub fn update_uses(&mut self, id: Id) {
        if !self.replacements.is_empty() {
            for position in 0..self.operands(id).len() {
                if let Operand::Id(used) = self.operands(id)[position]
                    && self.replacements.get(used).is_some()
                {
                    self.operands_mut(id)[position] = self.current(used).into();
                }
            }
        }
    }

    /// Brings the operands of every instruction up to date.
    pub fn update_all_uses(&mut self) {
        if !self.replacements.is_empty() {
            self.code().into_iter().for_each(|id| self.update_uses(id));
            self.replacements = Table::default();
        }
    }

    /// The instructions in blocks, as they are written. Apart from phis, each comes after those that it uses.
    pub fn code(&self) -> Vec<Id> {
        let mut code = Vec::with_capacity(self.bound().min(4096));
        for function in self.section(Section::Functions) {
            self.blocks(function).for_each(|label| code.extend(self.children(label)));
        }
        code
    }

    /// Makes `id` another operation with a result of the same type.
    pub fn rewrite(&mut self, id: Id, op: Op, operands: &[Operand]) {
        let ty = self[id].ty;
        self.define(id, op, ty, operands);
    }

    /// Adds an instruction before `place`, with its source and precision.
    pub fn emit_before(&mut self, place: Id, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let (span, marks) = (self[place].span, self[place].marks);
        let id = self.create(op, ty, operands, span);
        self[id].marks = if ty.is_some() { marks & Marks::RELAXED } else { Marks::empty() };
        self.move_before(place, id);
        id
    }

    /// Puts `id` just before `place`.
    pub fn move_before(&mut self, place: Id, id: Id) {
        self.remove(id);
        if let Some(parent) = self.parent(place) {
            let previous = self.previous(place);
            self.insert(parent, previous, id);
        }
    }

    /// Puts `id` last in `parent`.
    pub fn move_to_end(&mut self, parent: Id, id: Id) {
        self.remove(id);
        self.append(parent, id);
    }

    /// Puts `id` just after `place`.
    pub fn move_after(&mut self, place: Id, id: Id) {
        self.remove(id);
        if let Some(parent) = self.parent(place) {
            self.insert(parent, Some(place), id);
        }
    }

    /// Adds an instruction without a result to the end of the block `label`, with the block's source.
    pub fn emit_last(&mut self, label: Id, op: Op, operands: &[Operand]) -> Id {
        let span = self[label].span;
        let id = self.create(op, None, operands, span);
        self.append(label, id);
        id
    }

    /// A block that has no place yet.
    pub fn new_label(&mut self, role: Role, span: Span) -> Id {
        let label = self.create(Op::Label, None, &[], span);
        self[label].role = Some(role);
        label
    }

    /// An undefined value of the type of `value`.
    pub fn undefined_like(&mut self, value: Id) -> Id {
        let ty = self[value].ty;
        self.intern(Op::Undef, ty, &[])
    }

    /// A vector of `size` times `condition`, made before `place`. Early SPIR-V selects vectors only by such a one.
    pub fn widen_condition(&mut self, place: Id, condition: Operand, size: u32) -> Operand {
        let (ty, parts) = (self.number_type(Kind::Bool, size), Operands::from_elem(condition, size as usize));
        let vector = self.emit_before(place, Op::CompositeConstruct, Some(ty), &parts);
        self[vector].marks = Marks::empty();
        vector.into()
    }

    /// The constant `true` or `false`.
    pub fn boolean(&mut self, value: bool) -> Id {
        let ty = self.intern(Op::TypeBool, None, &[]);
        self.constant(ty, Value::Bool(value))
    }
}

impl Deref for Editor<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Editor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

/// `change!(editor, id, "format", arguments...)` records a change to `id`, and formats it only for a trace.
#[macro_export]
macro_rules! change {
    ($editor:expr, $id:expr, $($message:tt)*) => {
        if $editor.count_change() {
            let message = format!($($message)*);
            $editor.add_remark($id, message);
        }
    };
}

pub(crate) use change;
