//! Names and decorations.

use rustc_hash::FxHashMap;
use shaderlens_base::{List, id};
use spirv::{Decoration, Op};

use crate::{Id, Module, Operand, Text};

id! {
    pub(crate) struct AnnotationId;
}

/// An [`Annotation`] as it is stored, in a ring with the others of its id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    op: Op,
    operands: List<Operand>,
    next: AnnotationId,
    /// How many come before it.
    position: u32,
}

/// How many annotations of one id are searched in turn. A block has several for each member, so the rest are indexed.
const SEARCHED: u32 = 256;

/// The annotations past [`SEARCHED`], by the first of their ring, their member and their decoration.
pub(crate) type LateDecorations = FxHashMap<(AnnotationId, Option<u32>, Decoration), AnnotationId>;

/// An instruction that describes an id: `OpName`, `OpMemberName`, `OpDecorate` or one of its relatives.
#[derive(Clone, Copy, Debug)]
pub struct Annotation<'a> {
    /// The opcode.
    pub op: Op,
    /// The operands after the target.
    pub operands: &'a [Operand],
}

impl Annotation<'_> {
    /// Whether this is a name rather than a decoration.
    pub fn is_name(self) -> bool {
        matches!(self.op, Op::Name | Op::MemberName)
    }
}

impl Module {
    /// The name of `id`.
    pub fn name(&self, id: Id) -> Option<&str> {
        self[id].name.map(|text| &self[text])
    }

    /// Names `id`.
    pub fn set_name(&mut self, id: Id, name: &str) {
        self[id].name = Some(self.add_text(name));
    }

    /// Names `id` with a string that the module has already.
    pub fn set_stored_name(&mut self, id: Id, name: Text) {
        self[id].name = Some(name);
    }

    /// The names of the members of the struct type `id`, each with the member's position.
    pub fn member_names(&self, id: Id) -> impl Iterator<Item = (u32, &str)> {
        self.annotations(id).filter_map(|annotation| match *annotation.operands {
            [Operand::Literal(member), Operand::Text(name)] => Some((member, &self[name])),
            _ => None,
        })
    }

    /// Names a member of the struct type `id`.
    pub fn name_member(&mut self, id: Id, member: u32, name: &str) {
        let name = self.add_text(name);
        self.annotate(id, Op::MemberName, &[Operand::Literal(member), Operand::Text(name)]);
    }

    /// Decorates `id`, or one member of it. What [`Marks`](crate::Marks) can say of an id belongs there instead.
    pub fn decorate(&mut self, id: Id, member: Option<u32>, decoration: Decoration, value: Option<Operand>) {
        let all =
            [Operand::Literal(member.unwrap_or(0)), decoration.into(), value.unwrap_or(Operand::Literal(0))];
        let op = if member.is_some() { Op::MemberDecorate } else { Op::Decorate };
        self.annotate(id, op, &all[usize::from(member.is_none())..2 + usize::from(value.is_some())]);
    }

    /// The values that follow `decoration` on `id`, or on one member of it, if it has that decoration.
    pub fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<&[Operand]> {
        let last = self.annotations[self[id].last_annotation?];
        let late = || self.late_decorations.get(&(last.next, member, decoration));
        let late =
            std::iter::once_with(late).flatten().map(|&late| &self.operands[self.annotations[late].operands]);
        let searched = self.annotations(id).take(SEARCHED as usize).map(|annotation| annotation.operands);
        searched.chain(late).find_map(|operands| match (member, operands) {
            (None, [Operand::Decoration(own), values @ ..]) if *own == decoration => Some(values),
            (Some(member), [Operand::Literal(owner), Operand::Decoration(own), values @ ..])
                if (*owner, *own) == (member, decoration) =>
            {
                Some(values)
            }
            _ => None,
        })
    }

    /// Adds any annotation to `id`.
    pub fn annotate(&mut self, id: Id, op: Op, operands: &[Operand]) {
        let added = self.annotations.next_id();
        let (next, position) = match self.instructions[id].last_annotation.replace(added) {
            Some(last) => (
                std::mem::replace(&mut self.annotations[last].next, added),
                self.annotations[last].position + 1,
            ),
            None => (added, 0),
        };
        if position >= SEARCHED {
            self.index_late(next, added, operands);
        }
        let operands = self.operands.add(operands.iter().copied());
        self.annotations.push(Entry { op, operands, next, position });
    }

    #[cold]
    fn index_late(&mut self, first: AnnotationId, added: AnnotationId, operands: &[Operand]) {
        let key = match *operands {
            [Operand::Decoration(decoration), ..] => (first, None, decoration),
            [Operand::Literal(member), Operand::Decoration(decoration), ..] => {
                (first, Some(member), decoration)
            }
            _ => return,
        };
        self.late_decorations.entry(key).or_insert(added);
    }

    /// The annotations of `id` in the order that they were added, without its own name and its marks.
    pub fn annotations(&self, id: Id) -> impl Iterator<Item = Annotation<'_>> {
        let last = self[id].last_annotation;
        let first = last.map(|last| self.annotations[last].next);
        std::iter::successors(first, move |&at| (Some(at) != last).then(|| self.annotations[at].next)).map(
            |at| {
                let Entry { op, operands, .. } = self.annotations[at];
                Annotation { op, operands: &self.operands[operands] }
            },
        )
    }

    /// Takes the name and all other annotations from `id`. Its marks stay.
    pub fn clear_annotations(&mut self, id: Id) {
        self[id].name = None;
        self[id].last_annotation = None;
    }

    /// Calls `visit` with all that is written about `id`, its name and marks included.
    #[inline]
    pub(crate) fn for_each_annotation(&self, id: Id, mut visit: impl FnMut(Annotation<'_>)) {
        let instruction = &self[id];
        if let Some(name) = instruction.name.filter(|_| instruction.is_name_written) {
            visit(Annotation { op: Op::Name, operands: &[Operand::Text(name)] });
        }
        if !instruction.marks.is_empty() {
            for decoration in instruction.marks.decorations() {
                visit(Annotation { op: Op::Decorate, operands: &[decoration.into()] });
            }
        }
        if instruction.last_annotation.is_some() {
            self.annotations(id).for_each(visit);
        }
    }
}

#[test]
fn decorations_are_found_past_those_that_are_searched() {
    let mut module = Module::new(crate::Version(0), 0);
    let block = module.reserve();
    for member in 0..SEARCHED {
        module.name_member(block, member, "name");
        module.decorate(block, Some(member), Decoration::Offset, Some(Operand::Literal(member * 4)));
    }
    module.decorate(block, None, Decoration::Block, None);
    for member in 0..SEARCHED {
        assert_eq!(
            module.decoration(block, Some(member), Decoration::Offset),
            Some(&[Operand::Literal(member * 4)][..])
        );
    }
    assert_eq!(module.decoration(block, None, Decoration::Block), Some(&[][..]));
    module.clear_annotations(block);
    module.name_member(block, 0, "name");
    assert_eq!(module.decoration(block, None, Decoration::Block), None);
}
