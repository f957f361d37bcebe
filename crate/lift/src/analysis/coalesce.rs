//! Gives a phi and its operands one variable wherever no two of them are needed at once, so that the moves between
//! them vanish. Phis that swap their values, or that are used after they change, keep theirs.

use shaderlens_base::{Arena, Id as _, id, sort_by_key};
use shaderlens_ir::{BlockId, Id, Marks};
use shaderlens_opt::Inspect;
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use super::edges::edge_key;
use super::{Analysis, Move, is_transparent};

/// The blocks through which values are followed, for each instruction. Past that, values share no more variables.
const STEPS_PER_INSTRUCTION: usize = 256;

id! {
    pub(crate) struct ClassId;
}

/// Values that share a variable.
#[derive(Clone)]
pub(crate) struct Class {
    /// The member that names the variable.
    pub named: Id,
    /// The member that is defined last.
    pub last: Id,
    pub is_relaxed: bool,
    pub is_precise: bool,
    /// Whether it keeps a value from one trip of a loop to the next without being set before the loop.
    pub is_carried: bool,
    /// The runs of positions over which it is needed, in order and without their ends.
    lives: SmallVec<[(u32, u32); 2]>,
    merged_into: Option<ClassId>,
}

/// A use of a class's first member, which must last up to `position` of `block`.
#[derive(Clone, Copy)]
struct Use {
    class: ClassId,
    block: BlockId,
    position: u32,
}

impl Analysis<'_> {
    pub(super) fn coalesce(&mut self) {
        let updates = self.add_classes();
        if self.classes.is_empty() {
            return;
        }
        self.find_lives();
        let facts = &self.facts;
        sort_by_key(&mut self.moves, |each| facts[each.phi].position.into());
        self.clear_bare_edges();
        // A move at the end of a loop costs most, and most spoils its shape.
        for is_back_edge in [true, false] {
            for index in 0..self.moves.len() {
                let Move { from, to, phi, source } = self.moves[index];
                if let (true, Some(value)) = ((from >= to) == is_back_edge, source.value()) {
                    self.unite(phi, value);
                }
            }
        }
        updates.into_iter().for_each(|(updated, old)| _ = self.unite(updated, old));
        for index in 0..self.code.len() {
            let id = self.code[index];
            self.facts[id].class = self.class_of(id);
        }
        let facts = &self.facts;
        self.moves
            .retain(|each| each.source.value().is_none_or(|id| facts[id].class != facts[each.phi].class));
        sort_by_key(&mut self.moves, |each| edge_key(each.from, each.to));
    }

    /// Gives a class to each value that might share a variable. Returns the changed copies of composites, each with
    /// its original.
    fn add_classes(&mut self) -> Vec<(Id, Id)> {
        let (module, mut updates) = (self.module, Vec::new());
        for index in 0..self.code.len() {
            let id = self.code[index];
            let old = match module[id].op {
                _ if !self.facts[id].is_live => continue,
                Op::Phi => None,
                Op::CompositeInsert if module.vector_size(id).is_none() => module.argument(id, 1),
                Op::VectorInsertDynamic => module.argument(id, 0),
                _ => continue,
            };
            self.add_class(id);
            updates.extend(old.map(|old| (id, old)));
        }
        let sources: Vec<_> = self.moves.iter().filter_map(|each| each.source.value()).collect();
        for source in sources.into_iter().chain(updates.iter().map(|&(_, old)| old)) {
            if self.can_share(source) {
                self.add_class(source);
            }
        }
        updates
    }

    /// What never changes reads best as itself.
    fn can_share(&self, id: Id) -> bool {
        let (module, facts) = (self.module, self.facts[id]);
        let is_fixed = |pointer: Id| {
            let class = module[pointer].ty.and_then(|ty| module.pointee(ty)).map(|(class, _)| class);
            use StorageClass::{Input, PushConstant, Uniform, UniformConstant};
            matches!(class, Some(Input | UniformConstant | Uniform | PushConstant))
        };
        let is_fixed = module[id].op == Op::Load && module.argument(id, 0).is_some_and(is_fixed);
        let is_computed = facts.position != 0 && module[id].op != Op::Undef;
        is_computed && !facts.is_repeated && !is_fixed && !is_transparent(module, id)
    }

    fn add_class(&mut self, id: Id) {
        if self.facts[id].class.is_some() {
            return;
        }
        let (module, marks) = (self.module, self.module[id].marks);
        let is_at_loop =
            self.flow.block_of(module, id).is_some_and(|at| self.flow[at].continue_target.is_some());
        let may_be_unset = |value: Id| matches!(module[value].op, Op::Undef | Op::Phi | Op::CompositeInsert);
        let is_entry = |label: Id| self.flow.block(label) < self.flow.block_of(module, id);
        let lacks_start = || module.incoming(id).any(|(value, label)| is_entry(label) && may_be_unset(value));
        self.facts[id].class = Some(self.classes.push(Class {
            named: id,
            last: id,
            is_relaxed: marks.contains(Marks::RELAXED),
            is_precise: marks.contains(Marks::NO_CONTRACTION),
            is_carried: module[id].op == Op::Phi && is_at_loop && lacks_start(),
            lives: SmallVec::new(),
            merged_into: None,
        }));
    }

    fn start(&self, block: BlockId) -> u32 {
        self.facts[self.flow[block].label].position
    }

    fn end(&self, block: BlockId) -> u32 {
        self.facts[self.terminator(block)].position + 1
    }

    fn uses(&self) -> Vec<Use> {
        let (mut uses, mut inputs) = (Vec::new(), Vec::new());
        for &id in self.code.iter().filter(|&&id| self.facts[id].is_live && self.module[id].op != Op::Phi) {
            self.add_inputs(id, &mut inputs);
            for class in inputs.drain(..).filter_map(|input| self.facts[input].class) {
                let (block, position) = (self.flow.block_of(self.module, id), self.facts[id].position);
                uses.extend(block.map(|block| Use { class, block, position }));
            }
        }
        for &Move { from, source, .. } in &self.moves {
            let class = source.value().and_then(|value| self.facts[value].class);
            uses.extend(class.map(|class| Use { class, block: from, position: self.end(from) }));
        }
        sort_by_key(&mut uses, |each| each.class.index() as u64);
        uses
    }

    /// Follows each value back from its uses to its definition.
    fn find_lives(&mut self) {
        let mut steps_left = self.code.len() * STEPS_PER_INSTRUCTION;
        let mut left_by = Arena::<BlockId, Option<ClassId>>::filled(None, self.flow.blocks().len());
        let (mut pending, mut lives) = (Vec::new(), Vec::new());
        for uses in self.uses().chunk_by(|left, right| left.class == right.class) {
            let (class, value) = (uses[0].class, self.classes[uses[0].class].last);
            let home = self.flow.block_of(self.module, value);
            let birth = match home {
                Some(home) if self.module[value].op == Op::Phi => self.start(home),
                _ => self.facts[value].position,
            };
            pending.extend(uses.iter().map(|each| (each.block, each.position)));
            while let Some((block, position)) = pending.pop().filter(|_| steps_left > 0) {
                steps_left -= 1;
                if Some(block) == home {
                    lives.push((birth, position));
                    continue;
                }
                lives.push((self.start(block), position));
                for &before in self.flow.predecessors(block) {
                    if self.flow[before].is_reachable && left_by[before].replace(class) != Some(class) {
                        pending.push((before, self.end(before)));
                    }
                }
            }
            if steps_left == 0 {
                pending.clear();
                lives.push((0, u32::MAX));
            }
            sort_by_key(&mut lives, |life| life.0.into());
            lives.drain(..).for_each(|life| extend(&mut self.classes[class].lives, life));
        }
    }

    /// Two kinds of edge have no room for moves: that of a loop's test, and that to a case which another falls into.
    /// The phi is then set before the loop or the switch, and nothing else may use its variable from there on.
    fn clear_bare_edges(&mut self) {
        for index in 0..self.moves.len() {
            let Move { from, to, phi, source } = self.moves[index];
            let flow = &self.flow;
            let exited = flow[to].named_by.filter(|&header| flow[header].merge == Some(to));
            let is_case = |block| flow.predecessors(block).iter().any(|&entry| flow[entry].is_switch);
            let header = match exited {
                Some(header) if self.test_of(header) == Some(from) && !is_case(header) => header,
                None if flow[from].is_switch && flow[to].named_by.is_none() => from,
                _ => continue,
            };
            if source.value().is_some_and(|value| self.unite(phi, value)) {
                continue;
            }
            let home = source.value().and_then(|value| self.flow.block_of(self.module, value));
            let (edges, held): (SmallVec<[BlockId; 2]>, _) = match exited {
                Some(_) if home >= Some(header) => continue,
                Some(_) => {
                    let entries = self.flow.predecessors(header).iter().filter(|&&entry| entry < header);
                    (entries.copied().collect(), (self.start(header), self.start(to)))
                }
                None => (SmallVec::from_slice(&[header]), (self.end(header) - 2, self.end(header))),
            };
            if let Some(class) = self.class_of(phi) {
                insert(&mut self.classes[class].lives, held);
            }
            for (position, from) in edges.into_iter().enumerate() {
                let early = Move { from, to: header, phi, source };
                if position == 0 { self.moves[index] = early } else { self.moves.push(early) }
            }
        }
    }

    fn class_of(&mut self, id: Id) -> Option<ClassId> {
        let mut class = self.facts[id].class?;
        while let Some(larger) = self.classes[class].merged_into {
            class = larger;
        }
        self.facts[id].class = Some(class);
        Some(class)
    }

    /// Makes two values share a variable if they can. A loop's counter has its own.
    fn unite(&mut self, first: Id, second: Id) -> bool {
        let (Some(mut kept), Some(mut other)) = (self.class_of(first), self.class_of(second)) else {
            return false;
        };
        if kept == other || self.facts[first].step.or(self.facts[second].step).is_some() {
            return kept == other;
        }
        let is_named = |id: Id| self.module.name(id).is_some();
        let named = [kept, other].map(|class| self.classes[class].named);
        let named = if is_named(named[0]) || !is_named(named[1]) { named[0] } else { named[1] };
        if self.classes[kept].lives.len() < self.classes[other].lives.len() {
            std::mem::swap(&mut kept, &mut other);
        }
        if self.classes[other].lives.iter().any(|&life| overlaps(&self.classes[kept].lives, life)) {
            return false;
        }
        self.classes[other].merged_into = Some(kept);
        let lives = std::mem::take(&mut self.classes[other].lives);
        let Class { last, is_relaxed, is_precise, is_carried, .. } = self.classes[other];
        let class = &mut self.classes[kept];
        lives.into_iter().for_each(|life| insert(&mut class.lives, life));
        class.named = named;
        class.last = std::cmp::max_by_key(class.last, last, |&id| self.facts[id].position);
        class.is_relaxed &= is_relaxed;
        class.is_precise |= is_precise;
        class.is_carried |= is_carried;
        true
    }
}

/// Adds a run that starts no earlier than the last.
fn extend(lives: &mut SmallVec<[(u32, u32); 2]>, (start, end): (u32, u32)) {
    match lives.last_mut() {
        Some(last) if start <= last.1 => last.1 = last.1.max(end),
        _ => lives.push((start, end)),
    }
}

fn overlaps(lives: &[(u32, u32)], (start, end): (u32, u32)) -> bool {
    lives.get(lives.partition_point(|life| life.1 <= start)).is_some_and(|life| life.0 < end)
}

/// Adds a run anywhere. Those that touch it are joined to it.
fn insert(lives: &mut SmallVec<[(u32, u32); 2]>, (start, end): (u32, u32)) {
    let touching = lives.partition_point(|life| life.1 < start)..lives.partition_point(|life| life.0 <= end);
    let at = touching.start;
    let joined = lives.drain(touching).fold((start, end), |all, life| (all.0.min(life.0), all.1.max(life.1)));
    lives.insert(at, joined);
}
