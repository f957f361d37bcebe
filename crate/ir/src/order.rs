//! Where instructions stand: walking, inserting and removing.

use shaderlens_base::{Id as _, Span};
use spirv::Op;

use crate::{Id, Instruction, Module, Operand, Section};

impl Module {
    /// The label, function or section that holds `id`.
    #[inline]
    pub fn parent(&self, id: Id) -> Option<Id> {
        self[id].parent
    }

    /// What stands after `id` in its parent.
    #[inline]
    pub fn next(&self, id: Id) -> Option<Id> {
        self[id].next
    }

    /// What stands before `id` in its parent.
    #[inline]
    pub fn previous(&self, id: Id) -> Option<Id> {
        self[id].previous
    }

    /// The first instruction that `parent` holds.
    #[inline]
    pub fn first(&self, parent: Id) -> Option<Id> {
        self[parent].first
    }

    /// The last instruction that `parent` holds: for a finished block, its terminator.
    #[inline]
    pub fn last(&self, parent: Id) -> Option<Id> {
        self[parent].last
    }

    /// The instructions that `parent` holds directly. To edit on the way, step with [`next`](Self::next).
    #[inline]
    pub fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self[parent].first, |&id| self[id].next)
    }

    /// The instructions directly in `section`.
    #[inline]
    pub fn section(&self, section: Section) -> impl Iterator<Item = Id> {
        self.children(section.id())
    }

    /// The parameters of `function`.
    pub fn parameters(&self, function: Id) -> impl Iterator<Item = Id> {
        self.children(function).take_while(|&id| self[id].op != Op::Label)
    }

    /// The labels of `function`, starting with its entry block's.
    pub fn blocks(&self, function: Id) -> impl Iterator<Item = Id> {
        self.children(function).skip_while(|&id| self[id].op != Op::Label)
    }

    /// The blocks that the terminator of `block` can go to. One may come more than once.
    pub fn successors(&self, block: Id) -> impl Iterator<Item = Id> {
        let operands = self.last(block).map_or(&[][..], |terminator| self.operands(terminator));
        operands.iter().filter_map(|operand| operand.id()).filter(|&id| self[id].op == Op::Label)
    }

    /// The instructions that `root` holds at any depth, in the order that they are written.
    pub fn descendants(&self, root: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self[root].first, move |&id| {
            let mut at = id;
            self[id].first.or_else(|| {
                while self[at].next.is_none() {
                    at = self[at].parent.filter(|&parent| parent != root)?;
                }
                self[at].next
            })
        })
    }

    /// The number of instructions in functions, counted as they are written.
    pub fn code_size(&self) -> usize {
        self.descendants(Section::Functions.id()).count() + self.section(Section::Functions).count()
    }

    /// Whether `id` is in the module: it was placed, and neither it nor what holds it was removed.
    pub fn contains(&self, mut id: Id) -> bool {
        while let Some(parent) = self[id].parent {
            id = parent;
        }
        id.index() < Section::ALL.len()
    }

    /// Puts `id`, which must have no place, last in `parent`.
    #[inline]
    pub fn append(&mut self, parent: Id, id: Id) {
        debug_assert!(self[id].parent.is_none(), "{id:?} already has a place");
        let previous = self.make_last(parent, id);
        let instruction = &mut self[id];
        (instruction.parent, instruction.previous) = (Some(parent), previous);
    }

    /// Has `parent` and its last child lead to `id`. Returns that child.
    #[inline]
    fn make_last(&mut self, parent: Id, id: Id) -> Option<Id> {
        let holder = &mut self[parent];
        let previous = holder.last.replace(id);
        match previous {
            Some(previous) => self[previous].next = Some(id),
            None => holder.first = Some(id),
        }
        previous
    }

    /// Makes an instruction at the end of `parent`.
    #[inline]
    pub fn push(&mut self, parent: Id, op: Op, ty: Option<Id>, operands: &[Operand], span: Span) -> Id {
        let previous = self.make_last(parent, self.instructions.next_id());
        let operands = self.operands.add(operands.iter().copied());
        self.instructions.push(Instruction {
            parent: Some(parent),
            previous,
            ..Instruction::new(op, ty, operands, span)
        })
    }

    /// Puts `id`, which must have no place, into `parent`: after `previous`, or else first.
    pub fn insert(&mut self, parent: Id, previous: Option<Id>, id: Id) {
        let next = previous.map_or(self[parent].first, |previous| self[previous].next);
        debug_assert!(self[id].parent.is_none(), "{id:?} already has a place");
        self[id].parent = Some(parent);
        self.join(parent, previous, Some(id));
        self.join(parent, Some(id), next);
    }

    /// Takes `id` out of the module, with all that it holds. It can be put back anywhere.
    pub fn remove(&mut self, id: Id) {
        let Some(parent) = self[id].parent.take() else { return };
        let (previous, next) = (self[id].previous.take(), self[id].next.take());
        self.join(parent, previous, next);
    }

    /// Makes two children neighbours, where `None` stands for an end of the list.
    #[inline]
    fn join(&mut self, parent: Id, left: Option<Id>, right: Option<Id>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last = left,
        }
    }
}
