//! The values that an instruction's GLSL uses, which are not always its operands.
//!
//! GLSL has no pointers and cannot compute with textures, so those are spelt out again wherever they are used. And
//! a vector is made straight from the vectors that its components come from.

use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Inspect, is_chain};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use super::Analysis;

/// How many instructions a component is followed through.
const MOST_STEPS: usize = 8;

/// Neighbouring components of a vector that come from one value.
#[derive(Clone)]
pub(crate) struct Run {
    /// A vector or a scalar, or `None` if the components are undefined.
    pub source: Option<Id>,
    pub lanes: SmallVec<[u8; 4]>,
}

/// Whether `id` is a pointer or a handle that GLSL cannot hold in a variable.
#[inline]
pub(crate) fn is_transparent(module: &Module, id: Id) -> bool {
    use Op::*;
    match module[id].op {
        AccessChain | InBoundsAccessChain | ImageTexelPointer | SampledImage | Image => true,
        ConvertUToAccelerationStructureKHR => true,
        Load | CopyObject => module[id].ty.is_some_and(|ty| is_handle(module, ty)),
        _ => false,
    }
}

#[inline]
fn is_handle(module: &Module, mut ty: Id) -> bool {
    use Op::*;
    while let (TypeArray, Some(element)) = (module[ty].op, module.argument(ty, 0)) {
        ty = element;
    }
    match module[ty].op {
        TypePointer => {
            module.pointee(ty).is_some_and(|(class, _)| class != StorageClass::PhysicalStorageBuffer)
        }
        op => matches!(op, TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR),
    }
}

impl Analysis<'_> {
    /// Appends the values that the GLSL of `id` uses, once for each use.
    pub(super) fn add_inputs(&self, id: Id, inputs: &mut Vec<Id>) {
        let (module, mut next) = (self.module, inputs.len());
        if let Some(runs) = self.runs(id) {
            inputs.extend(runs.iter().filter_map(|run| run.source));
        } else if let Some((_, run)) = self.swizzled_store(id) {
            inputs.extend(module.argument(id, 0).into_iter().chain(run.source));
        } else if self.depth_lane(id).is_some() {
            inputs.extend(module.operand_ids(id).take(2).chain(module.operand_ids(id).skip(3)));
        } else {
            inputs.extend(module.operand_ids(id));
        }
        while let Some(&input) = inputs.get(next) {
            if is_transparent(module, input) {
                inputs.swap_remove(next);
                inputs.extend(module.operand_ids(input));
            } else {
                next += 1;
            }
        }
    }

    /// The variable, parameter or reference that a pointer or a handle comes from.
    pub fn root(&self, mut id: Id) -> Id {
        while let (true, Some(base)) = (is_transparent(self.module, id), self.module.argument(id, 0)) {
            id = base;
        }
        id
    }

    /// What the components of `id` come from, if it puts a vector together.
    pub fn runs(&self, id: Id) -> Option<SmallVec<[Run; 4]>> {
        let module = self.module;
        if !gathers(module[id].op) {
            return None;
        }
        let mut runs = SmallVec::<[Run; 4]>::new();
        for lane in 0..module.vector_size(id).filter(|&size| size <= 4)? {
            let found = self.follow(id, lane);
            let (source, lane) = (found.map(|(source, _)| source), found.map_or(0, |(_, lane)| lane as u8));
            let is_number = source.is_none_or(|source| module.number(source).is_some());
            match runs.last_mut() {
                Some(run) if run.source == source && !is_number => run.lanes.push(lane),
                _ => runs.push(Run { source, lanes: SmallVec::from_slice(&[lane]) }),
            }
        }
        Some(runs)
    }

    /// Where component `lane` of `id` is computed.
    fn follow(&self, id: Id, lane: u32) -> Option<(Id, u32)> {
        let module = self.module;
        let (mut source, mut lane) = gathered(module, id, lane)?;
        for _ in 0..MOST_STEPS {
            if let Some(picked) = picked(module, source) {
                (source, lane) = picked;
            } else if gathers(module[source].op) && self.facts[source].mentions == 1 {
                (source, lane) = gathered(module, source, lane)?;
            } else {
                break;
            }
        }
        (module[source].op != Op::Undef).then_some((source, lane))
    }

    /// Finds the stores of components that follow one another and together store a swizzle.
    pub(super) fn absorb_stores(&mut self) {
        for index in (0..self.code.len()).rev() {
            let last = self.code[index];
            if self.module[last].op == Op::Store && !self.facts[last].is_absorbed {
                self.component_stores(last)
                    .iter()
                    .skip(1)
                    .for_each(|&(id, ..)| self.facts[id].is_absorbed = true);
            }
        }
    }

    /// If `id` is the last of such stores, the components that they write and what they write there.
    pub fn swizzled_store(&self, id: Id) -> Option<(SmallVec<[u8; 4]>, Run)> {
        let module = self.module;
        let source = module.argument(id, 1).filter(|_| module[id].op == Op::Store)?;
        let (source, stores) = (picked(module, source)?.0, self.component_stores(id));
        let targets = stores.iter().rev().map(|&(_, to, _)| to).collect();
        let lanes = stores.iter().rev().map(|&(.., from)| from).collect();
        (stores.len() > 1).then_some((targets, Run { source: Some(source), lanes }))
    }

    /// `last` and the stores straight before it that copy between the same vectors, with the two components of each.
    fn component_stores(&self, last: Id) -> SmallVec<[(Id, u8, u8); 4]> {
        let (module, mut stores) = (self.module, SmallVec::<[(Id, u8, u8); 4]>::new());
        let Some((vector, _, source, _)) = component_store(module, last) else { return stores };
        let before = self.code[..self.facts[last].position as usize].iter().rev();
        for &id in before.take(16).filter(|&&id| !is_chain(module[id].op) && picked(module, id).is_none()) {
            match component_store(module, id) {
                Some((other, to, from, lane))
                    if (other, from) == (vector, source) && stores.iter().all(|known| known.1 != to) =>
                {
                    stores.push((id, to, lane));
                }
                _ => break,
            }
        }
        stores
    }

    /// If `id` samples with a depth that is a component of its coordinates, as GLSL has it, that component.
    pub fn depth_lane(&self, id: Id) -> Option<u8> {
        use Op::*;
        let module = self.module;
        let (ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod) = module[id].op else { return None };
        let (point, depth) = (module.argument(id, 1)?, module.argument(id, 2)?);
        let last = module.vector_size(point)?.checked_sub(1)?;
        match picked(module, depth) {
            Some((vector, lane)) if vector == point => Some(lane as u8),
            _ => (gathers(module[point].op) && gathered(module, point, last) == Some((depth, 0)))
                .then_some(last as u8),
        }
    }
}

fn gathers(op: Op) -> bool {
    matches!(op, Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert)
}

/// The operand of `id` that gives its component `lane`, and which component of that.
fn gathered(module: &Module, id: Id, mut lane: u32) -> Option<(Id, u32)> {
    let mut parts = usize::MAX;
    match (module[id].op, module.operands(id)) {
        (Op::CompositeInsert, &[Operand::Id(object), Operand::Id(vector), index]) => {
            return Some(if index.word() == Some(lane) { (object, 0) } else { (vector, lane) });
        }
        (Op::VectorShuffle, [_, _, lanes @ ..]) => (lane, parts) = (lanes.get(lane as usize)?.word()?, 2),
        _ => {}
    }
    for part in module.operand_ids(id).take(parts) {
        match lane.checked_sub(module.vector_size(part).unwrap_or(1)) {
            Some(later) => lane = later,
            None => return Some((part, lane)),
        }
    }
    None
}

/// The vector and the component, if `id` extracts one.
#[inline]
fn picked(module: &Module, id: Id) -> Option<(Id, u32)> {
    match (module[id].op, module.operands(id)) {
        (Op::CompositeExtract, &[Operand::Id(vector), Operand::Literal(lane)]) => {
            (lane < module.vector_size(vector)?.min(4)).then_some((vector, lane))
        }
        _ => None,
    }
}

/// If `id` copies a component between two vectors: the path to the target and its component, then the source and its.
fn component_store(module: &Module, id: Id) -> Option<(&[Operand], u8, Id, u8)> {
    let (Op::Store, &[Operand::Id(pointer), Operand::Id(value), ..]) = (module[id].op, module.operands(id))
    else {
        return None;
    };
    let (source, lane) = picked(module, value)?;
    let (index, path) = module.operands(pointer).split_last().filter(|_| is_chain(module[pointer].op))?;
    let (base, indices) = path.split_first()?;
    let step =
        |ty: Id, index: &Operand| module.part_type(ty, module.constant_index(index.id()?).unwrap_or(0));
    let vector = indices.iter().try_fold(shaderlens_opt::pointee(module, base.id()?)?, step)?;
    let to =
        module.constant_index(index.id()?).filter(|&to| Some(to) < module.part_count(vector) && to < 4)?;
    (module[vector].op == Op::TypeVector).then_some((path, to as u8, source, lane as u8))
}
