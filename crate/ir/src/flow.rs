//! The control-flow graph of every function, with its dominators and its structured constructs.
//!
//! Blocks are numbered in structured order: every edge but a loop's back edge goes forwards, and a construct is
//! the run of blocks from its header up to its merge block. The graph is a picture of one moment, and is made again
//! after branches change.

use std::ops::Index;

use shaderlens_base::{Arena, Id as _, List, Pool, id};
use smallvec::SmallVec;
use spirv::Op;

use crate::{Id, Module, Section};

id! {
    /// A [`Block`], by its place in structured order.
    pub struct BlockId;
}

/// A node of a [`Flow`].
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its `OpLabel`.
    pub label: Id,
    /// Whether some path leads to it from the start of its function.
    pub is_reachable: bool,
    /// Whether none does even by way of the blocks that headers name. SPIR-V's rules of structure leave such a
    /// block out, so it may branch anywhere.
    pub is_detached: bool,
    /// The nearest other block that lies on every such path.
    pub dominator: Option<BlockId>,
    /// For a header, the block at which its construct ends.
    pub merge: Option<BlockId>,
    /// For the header of a loop, where `continue` goes.
    pub continue_target: Option<BlockId>,
    /// Whether it is the header of a switch.
    pub is_switch: bool,
    /// The other block that names this one as its merge block or continue target.
    pub named_by: Option<BlockId>,
    /// The header of the innermost construct around it, other than its own.
    pub construct: Option<BlockId>,
    /// The header of the innermost loop around it, other than its own.
    pub enclosing_loop: Option<BlockId>,
    /// How many constructs are around it.
    pub depth: u32,
    successors: List<BlockId>,
    predecessors: List<BlockId>,
    /// Its place in a walk of the dominator tree, and the size of its subtree.
    entered: u32,
    dominated: u32,
}

/// The control-flow graphs of a module's functions.
#[derive(Clone, Debug)]
pub struct Flow {
    blocks: Arena<BlockId, Block>,
    by_label: Arena<Id, Option<BlockId>>,
    edges: Pool<BlockId>,
}

impl Module {
    /// The `OpSelectionMerge` or `OpLoopMerge` of the block `label`, if it is a header.
    #[inline]
    pub fn merge_instruction(&self, label: Id) -> Option<Id> {
        self.previous(self.last(label)?)
            .filter(|&id| matches!(self[id].op, Op::SelectionMerge | Op::LoopMerge))
    }
}

impl Flow {
    /// Analyses `module`, in time that is close to linear.
    pub fn new(module: &Module) -> Self {
        Self::of_functions(module, &mut module.section(Section::Functions))
    }

    /// Analyses only `function`. The graph knows no block of another.
    pub fn of_function(module: &Module, function: Id) -> Self {
        Self::of_functions(module, &mut std::iter::once(function))
    }

    fn of_functions(module: &Module, functions: &mut dyn Iterator<Item = Id>) -> Self {
        let by_label = Arena::filled(None, module.bound());
        let mut flow = Self { blocks: Arena::default(), by_label, edges: Pool::default() };
        flow.number_blocks(module, functions);
        let branches = |block: &Block| module.successors(block.label).next().is_some();
        if flow.blocks.as_slice().iter().any(branches) {
            flow.connect(module);
        }
        flow.find_constructs(module);
        flow.find_dominators();
        flow
    }

    /// Every block, function by function, in structured order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        self.blocks.ids()
    }

    /// Each function that has a body, with its blocks.
    pub fn functions(&self, module: &Module) -> Vec<(Id, impl Iterator<Item = BlockId> + Clone + use<>)> {
        let mut start = 0;
        let runs = self
            .blocks
            .as_slice()
            .chunk_by(|left, right| module.parent(left.label) == module.parent(right.label));
        let function = |run: &[Block]| {
            start += run.len();
            Some((module.parent(run[0].label)?, (start - run.len()..start).map(BlockId::from_index)))
        };
        runs.filter_map(function).collect()
    }

    /// The blocks of the construct that starts at `header`: the header first, and without the merge block.
    pub fn construct(&self, header: BlockId) -> impl Iterator<Item = BlockId> + Clone + use<> {
        (header.index()..self[header].merge.unwrap_or(header).index()).map(BlockId::from_index)
    }

    /// Every block, in an order that has the blocks that one dominates right after it.
    pub fn dominator_order(&self) -> Vec<BlockId> {
        let mut order: Vec<_> = self.blocks().collect();
        self.blocks().for_each(|block| order[self[block].entered as usize] = block);
        order
    }

    /// The block of `label`, if that is a label that the graph knows.
    #[inline]
    pub fn block(&self, label: Id) -> Option<BlockId> {
        *self.by_label.get(label)?
    }

    /// The block that holds the instruction `id`.
    #[inline]
    pub fn block_of(&self, module: &Module, id: Id) -> Option<BlockId> {
        self.block(module.parent(id)?)
    }

    /// The blocks that `block` branches to, each once.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self[block].successors]
    }

    /// The blocks that branch to `block`, each once and in order.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self[block].predecessors]
    }

    /// Whether every path to `inner` goes through `outer`. A block dominates itself, and an unreachable one no other.
    #[inline]
    pub fn dominates(&self, outer: BlockId, inner: BlockId) -> bool {
        self[inner].entered.wrapping_sub(self[outer].entered) < self[outer].dominated
    }

    /// The header of the innermost loop that runs `block` again, which may be `block` itself.
    #[inline]
    pub fn loop_of(&self, block: BlockId) -> Option<BlockId> {
        self[block].continue_target.and(Some(block)).or(self[block].enclosing_loop)
    }

    /// The header of the innermost loop or switch around `block`, other than its own: what `break` leaves.
    pub fn breakable_around(&self, block: BlockId) -> Option<BlockId> {
        std::iter::successors(self[block].construct, |&inner| self[inner].construct)
            .find(|&header| self[header].continue_target.is_some() || self[header].is_switch)
    }

    /// Whether `block` is in the part of a loop that leads from its continue target back to its header.
    pub fn is_in_continue_construct(&self, block: BlockId) -> bool {
        std::iter::successors(self[block].enclosing_loop, |&inner| self[inner].enclosing_loop)
            .any(|header| self[header].continue_target <= Some(block))
    }

    /// Reverse postorder, from a search that goes to a header's merge block and continue target first.
    fn number_blocks(&mut self, module: &Module, functions: &mut dyn Iterator<Item = Id>) {
        // Any number marks a label as seen until it has its own.
        let seen = Some(BlockId::from_index(0));
        let (mut stack, mut finished) = (SmallVec::<[_; 16]>::new(), SmallVec::<[_; 16]>::new());
        for root in functions.flat_map(|function| module.blocks(function)) {
            stack.push((root, false));
            while let Some((label, is_finished)) = stack.pop() {
                if is_finished {
                    finished.push(label);
                } else if self.by_label[label].is_none() {
                    self.by_label[label] = seen;
                    stack.push((label, true));
                    stack.extend(module.successors(label).map(|next| (next, false)));
                    let named = module.merge_instruction(label).map_or(&[][..], |id| module.operands(id));
                    stack.extend(named.iter().rev().filter_map(|operand| Some((operand.id()?, false))));
                }
            }
            let is_detached = module.previous(root).is_some_and(|previous| module[previous].op == Op::Label);
            self.blocks.reserve(finished.len());
            while let Some(label) = finished.pop() {
                let block = Block { is_detached, ..Block::new(label, label == root && !is_detached) };
                self.by_label[label] = Some(self.blocks.push(block));
            }
        }
    }

    fn connect(&mut self, module: &Module) {
        self.edges.reserve(self.blocks.len() * 3);
        // For each block, how many branch to it and the last that did.
        let mut incoming = Arena::<BlockId, (usize, Option<BlockId>)>::filled((0, None), self.blocks.len());
        for block in self.blocks() {
            let targets = module.successors(self[block].label).filter_map(|label| self.by_label[label]);
            self.blocks[block].successors = self.edges.add(targets.filter(|&target| {
                let is_new = incoming[target].1.replace(block) != Some(block);
                incoming[target].0 += usize::from(is_new);
                is_new
            }));
        }
        for block in self.blocks() {
            self.blocks[block].predecessors = self.edges.add(std::iter::repeat_n(block, incoming[block].0));
        }
        for block in self.blocks().rev() {
            for edge in 0..self[block].successors.len() {
                let target = self.successors(block)[edge];
                incoming[target].0 -= 1;
                self.edges[self.blocks[target].predecessors][incoming[target].0] = block;
            }
        }
    }

    fn find_constructs(&mut self, module: &Module) {
        let mut open: Option<BlockId> = None;
        for block in self.blocks() {
            while let Some(header) = open.filter(|&header| self[header].merge <= Some(block)) {
                open = self[header].construct;
            }
            if let Some(header) = open {
                let Block { continue_target, enclosing_loop, depth, .. } = self[header];
                let inner = &mut self.blocks[block];
                (inner.construct, inner.depth) = (open, depth + 1);
                inner.enclosing_loop = continue_target.and(open).or(enclosing_loop);
            }
            let is_alike = |label: Id| self.by_label[label].is_none_or(|named| self[named].is_detached);
            let counts =
                |&instruction: &Id| !self[block].is_detached || module.operand_ids(instruction).all(is_alike);
            if let Some(instruction) = module.merge_instruction(self[block].label).filter(counts) {
                let mut named = module.operand_ids(instruction).filter_map(|label| self.by_label[label]);
                let named = [named.next(), named.next()];
                [self.blocks[block].merge, self.blocks[block].continue_target] = named;
                let others = named.into_iter().flatten().filter(|&named| named != block);
                others.for_each(|named| self.blocks[named].named_by = Some(block));
                self.blocks[block].is_switch =
                    module.next(instruction).is_some_and(|last| module[last].op == Op::Switch);
                open = Some(block);
            }
        }
    }

    /// Structured graphs are reducible, so one sweep that ignores back edges is exact.
    fn find_dominators(&mut self) {
        for block in self.blocks() {
            let earlier = self.predecessors(block).iter().copied();
            // From the last, so that a long run of `break`s climbs the tree once and not once for each.
            let earlier = earlier.rev().filter(|&from| from < block && self[from].is_reachable);
            let dominator = earlier.reduce(|left, right| self.common_dominator(left, right));
            self.blocks[block].dominator = dominator;
            self.blocks[block].is_reachable |= dominator.is_some();
        }
        // Until the last sweep, `entered` is the room that a block and its later siblings take.
        for block in self.blocks().rev() {
            if let Some(dominator) = self[block].dominator {
                self.blocks[dominator].dominated += self[block].dominated;
                self.blocks[block].entered = self[dominator].dominated - 1;
            }
        }
        let mut next_root = 0;
        for block in self.blocks() {
            self.blocks[block].entered = match self[block].dominator {
                Some(dominator) => self[dominator].entered + self[dominator].dominated - self[block].entered,
                None => {
                    next_root += self[block].dominated;
                    next_root - self[block].dominated
                }
            };
        }
    }

    fn common_dominator(&self, mut left: BlockId, mut right: BlockId) -> BlockId {
        while left != right {
            let later = if left > right { &mut left } else { &mut right };
            let Some(dominator) = self[*later].dominator else { break };
            *later = dominator;
        }
        left
    }
}

impl Block {
    fn new(label: Id, is_entry: bool) -> Self {
        Self {
            label,
            is_reachable: is_entry,
            is_detached: false,
            dominator: None,
            merge: None,
            continue_target: None,
            is_switch: false,
            named_by: None,
            construct: None,
            enclosing_loop: None,
            depth: 0,
            successors: List::EMPTY,
            predecessors: List::EMPTY,
            entered: 0,
            dominated: 1,
        }
    }
}

impl Index<BlockId> for Flow {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}
