//! The numbers by which records name instructions.
//!
//! They follow from the base module's binary alone, and not from how a compile happened to make it. So a recipe
//! reads the same on a fresh compile of the source and on the module that it carries.

use std::ops::Range;

use shaderlens_base::limits;
use shaderlens_ir::{Id, Module, Section};
use shaderlens_opt::Table;

use crate::recipe::Ref;

/// The most fresh ids that one record may have.
pub const MOST_FRESH: u32 = 4096;

pub struct Numbering {
    ids: Vec<Option<Id>>,
    numbers: Table<u32>,
    /// What is left of the fresh ids of the record that is being applied.
    pub fresh: Range<u32>,
    highest: usize,
}

impl Numbering {
    /// Results are numbered from 1 in the order that they are first mentioned, and the other instructions follow.
    pub fn new(module: &Module) -> Self {
        let mut numbering = Self { ids: vec![None], numbers: Table::default(), fresh: 0..0, highest: 0 };
        let mut others = Vec::new();
        for id in Section::ALL.into_iter().flat_map(|section| module.descendants(section.id())) {
            module[id].ty.into_iter().for_each(|ty| numbering.mention(ty));
            if module[id].has_result() {
                numbering.mention(id);
            } else {
                others.push(id);
            }
            let described =
                module.annotations(id).flat_map(|each| each.operands).filter_map(|each| each.id());
            module.operand_ids(id).chain(described).for_each(|used| numbering.mention(used));
        }
        others.into_iter().for_each(|id| numbering.mention(id));
        numbering.highest = numbering.ids.len() + 2 * limits::MUTATED_INSTRUCTIONS;
        numbering
    }

    fn mention(&mut self, id: Id) {
        if self.numbers.get(id) == 0 {
            self.numbers.set(id, self.next());
            self.ids.push(Some(id));
        }
    }

    pub fn id(&self, name: Ref) -> Option<Id> {
        *self.ids.get(name.0 as usize)?
    }

    pub fn of(&self, id: Id) -> Ref {
        Ref(self.numbers.get(id))
    }

    /// The number from which on all are fresh.
    pub fn next(&self) -> u32 {
        self.ids.len() as u32
    }

    pub fn are_fresh(&self, range: &Range<u32>) -> bool {
        let is_in_bounds = range.len() <= MOST_FRESH as usize && range.end as usize <= self.highest;
        is_in_bounds && (range.start..range.end.min(self.next())).all(|name| self.id(Ref(name)).is_none())
    }

    /// Has the record's next fresh id stand for `id`, which may already have another.
    ///
    /// With other records left out, a record can make more than it first did. The rest then has no number, which
    /// only means that no later record can be about it.
    pub fn name_fresh(&mut self, id: Id) {
        let Some(number) = self.fresh.next() else { return };
        if self.ids.len() <= number as usize {
            self.ids.resize(number as usize + 1, None);
        }
        self.ids[number as usize] = Some(id);
        if self.numbers.get(id) == 0 {
            self.numbers.set(id, number);
        }
    }
}
