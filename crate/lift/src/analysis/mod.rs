//! What is worked out about the module before any of the tree is made: which values are used and how often, how
//! variables are accessed, what moves along each edge, and which values can share a variable.

mod coalesce;
mod edges;
mod inputs;
mod usage;

use std::ops::Range;

use shaderlens_base::{Arena, Id as _};
use shaderlens_ir::{BlockId, Flow, Id, Marks, Module, Operation, Section};
use shaderlens_opt::{Inspect, callees_first};
use smallvec::SmallVec;
use spirv::{GlslStd450Op, Op};

pub(crate) use self::coalesce::{Class, ClassId};
pub(crate) use self::edges::{Move, Source};
pub(crate) use self::inputs::{Run, is_transparent};
pub(crate) use self::usage::Usage;

/// What is known of one instruction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
    /// Its place in structured order, from 1; 0 for what is in no block that runs.
    pub position: u32,
    /// How many operands name it.
    pub mentions: u32,
    /// How often the GLSL will use it.
    pub uses: u32,
    /// Whether the GLSL has anything for it.
    pub is_live: bool,
    /// Whether it is a store of one component, which a later store of a swizzle takes over.
    pub is_absorbed: bool,
    /// Whether it must be spelt out at each use.
    pub is_repeated: bool,
    /// If it is the phi that counts a loop's trips, the instruction that steps it.
    pub step: Option<Id>,
    /// The values with which it shares a variable.
    pub class: Option<ClassId>,
}

pub(crate) struct Analysis<'a> {
    pub module: &'a Module,
    pub flow: Flow,
    /// The functions that run, each after all that it calls, with the numbers of its blocks.
    pub functions: SmallVec<[(Id, Range<usize>); 4]>,
    pub facts: Arena<Id, Facts>,
    pub usage: Arena<Id, Usage>,
    pub classes: Arena<ClassId, Class>,
    /// For a block that branches, where its arms meet if they do so before any merge block.
    pub joins: Arena<BlockId, Option<BlockId>>,
    /// Whether anything in a function has relaxed precision.
    pub has_relaxed: bool,
    /// The instructions of the blocks that run, in the order of their positions.
    code: Vec<Id>,
    /// In the order of their edges.
    moves: Vec<Move>,
}

impl<'a> Analysis<'a> {
    /// `restricts_indices` asks for what WebGL 1 does: that loop counters and constants alone make up an index.
    pub fn new(module: &'a Module, restricts_indices: bool) -> Self {
        let flow = Flow::new(module);
        let mut analysis = Self {
            module,
            functions: SmallVec::new(),
            facts: Arena::filled(Facts::default(), module.bound()),
            usage: Arena::filled(Usage::default(), module.bound()),
            classes: Arena::default(),
            joins: Arena::filled(None, flow.blocks().len()),
            has_relaxed: false,
            code: Vec::with_capacity(module.bound()),
            moves: Vec::new(),
            flow,
        };
        analysis.list_code();
        analysis.find_usage();
        if analysis.functions.iter().any(|(_, blocks)| blocks.len() > 1) {
            let blocks = analysis.blocks();
            analysis.find_counters(&blocks);
            analysis.find_joins(&blocks);
        }
        analysis.absorb_stores();
        analysis.count_uses();
        if restricts_indices {
            analysis.repeat_indices();
        }
        analysis.coalesce();
        analysis
    }

    fn list_code(&mut self) {
        let module = self.module;
        let mut all = module.section(Section::Functions);
        let only = all.next().filter(|_| all.next().is_none());
        for function in only.into_iter().chain(only.map_or_else(|| callees_first(module), |_| Vec::new())) {
            let first = module.blocks(function).next().and_then(|label| self.flow.block(label));
            let start = first.map_or(0, BlockId::index);
            let blocks = start..start + module.blocks(function).count();
            for block in blocks.clone().map(BlockId::from_index) {
                let label = self.flow[block].label;
                self.facts[label].position = self.code.len() as u32 + 1;
                self.code.push(label);
                if self.flow[block].is_reachable {
                    module.children(label).for_each(|id| self.list(id));
                }
            }
            self.functions.push((function, blocks));
        }
    }

    #[inline]
    fn list(&mut self, id: Id) {
        let is_hint = matches!(self.module[id].op, Op::Line | Op::NoLine | Op::Nop | Op::AssumeTrueKHR);
        if !is_hint && !self.module.is_debug_info(id) {
            self.code.push(id);
            self.facts[id].position = self.code.len() as u32;
            self.has_relaxed |= self.module[id].marks.contains(Marks::RELAXED);
            self.module.operand_ids(id).for_each(|operand| self.facts[operand].mentions += 1);
        }
    }

    /// The blocks that run, function by function.
    fn blocks(&self) -> Vec<BlockId> {
        let all = self.functions.iter().flat_map(|(_, blocks)| blocks.clone().map(BlockId::from_index));
        all.filter(|&block| self.flow[block].is_reachable).collect()
    }

    /// Whether some value that the GLSL has is of type `ty`.
    pub fn is_held(&self, ty: Id) -> bool {
        self.facts[ty].is_live
    }

    /// The number of instructions that run.
    pub fn size(&self) -> usize {
        self.code.len()
    }

    /// The instruction that ends `block`.
    pub fn terminator(&self, block: BlockId) -> Id {
        self.module.terminator(self.flow[block].label)
    }

    fn count_uses(&mut self) {
        let module = self.module;
        let mut pending = Vec::with_capacity(self.code.len());
        for &id in &self.code {
            if !is_pure(module, id) && !self.facts[id].is_absorbed {
                self.facts[id].is_live = true;
                pending.push(id);
            }
        }
        let mut inputs = Vec::with_capacity(16);
        while let Some(id) = pending.pop() {
            module[id].ty.into_iter().for_each(|ty| self.facts[ty].is_live = true);
            if module[id].op == Op::Phi {
                let known = self.moves.len();
                self.add_moves(id);
                inputs.extend(self.moves[known..].iter().filter_map(|each| each.source.value()));
            } else {
                self.add_inputs(id, &mut inputs);
            }
            for input in inputs.drain(..) {
                let facts = &mut self.facts[input];
                facts.uses += 1;
                if facts.position != 0 && !std::mem::replace(&mut facts.is_live, true) {
                    pending.push(input);
                }
            }
        }
    }

    /// Marks the arithmetic on loop counters that gives an index or a loop's test.
    fn repeat_indices(&mut self) {
        let module = self.module;
        let mut roots = Vec::new();
        for &id in &self.code {
            match module[id].op {
                Op::AccessChain | Op::VectorExtractDynamic => roots.extend(module.operand_ids(id).skip(1)),
                Op::VectorInsertDynamic => roots.extend(module.argument(id, 2)),
                Op::LoopMerge => {
                    let test = self.flow.block_of(module, id).and_then(|header| self.test_of(header));
                    roots.extend(test.and_then(|test| module.argument(self.terminator(test), 0)));
                }
                _ => {}
            }
        }
        for root in roots {
            self.counter_arithmetic(root)
                .into_iter()
                .flatten()
                .for_each(|id| self.facts[id].is_repeated = true);
        }
    }

    /// The instructions that compute `root`, if they are few and start from counters and constants.
    fn counter_arithmetic(&self, root: Id) -> Option<Vec<Id>> {
        const MOST: usize = 32;
        let (module, mut found, mut pending) = (self.module, Vec::new(), vec![root]);
        while let Some(id) = pending.pop() {
            let op = module[id].op;
            if op.is_constant() || op == Op::ExtInstImport || self.facts[id].step.is_some() {
                continue;
            }
            let is_arithmetic = matches!(op, Op::ExtInst | Op::VectorExtractDynamic)
                || (Op::VectorShuffle..=Op::Transpose).contains(&op)
                || (Op::ConvertFToU..=Op::BitCount).contains(&op);
            if !is_arithmetic || found.len() == MOST {
                return None;
            }
            found.push(id);
            pending.extend(module.operand_ids(id));
        }
        Some(found)
    }
}

/// Whether `id` can be left out when its result is not used.
fn is_pure(module: &Module, id: Id) -> bool {
    use Op::*;
    match module[id].op {
        Label | Undef | Variable | Load | Phi | CopyLogical | ArrayLength | ImageTexelPointer => true,
        AccessChain | InBoundsAccessChain | ConvertUToAccelerationStructureKHR => true,
        ImageWrite => false,
        ExtInst => !matches!(
            module.operation(id).0,
            Operation::Core(_) | Operation::Glsl(GlslStd450Op::Modf | GlslStd450Op::Frexp)
        ),
        op => (VectorExtractDynamic..=FwidthCoarse).contains(&op),
    }
}
