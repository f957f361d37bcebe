//! What each action does to the registers.

use shaderlens_base::limits;
use shaderlens_ir::Id;
use shaderlens_types::Type;
use spirv::GroupOperation;

use super::{Batch, World};
use crate::code::{Action, Derivative, Step};
use crate::evaluation::Evaluation;
use crate::lanes::{self, LANES, Lanes, Mask};
use crate::texture::{Arguments, Lookup};
use crate::{Cause, Finding, Observation, kernel, word};

/// The registers other than one that is being written.
struct Others<'a> {
    before: &'a [Lanes],
    after: &'a [Lanes],
}

impl<'a> Others<'a> {
    #[inline(always)]
    fn split(registers: &'a mut [Lanes], written: u32) -> (&'a mut Lanes, Self) {
        let (before, rest) = registers.split_at_mut(written as usize);
        let (own, after) = rest.split_at_mut(1);
        (&mut own[0], Self { before, after })
    }

    #[inline(always)]
    fn get(&self, register: u32) -> &'a Lanes {
        let (index, count) = (register as usize, self.before.len());
        let (side, index) = std::hint::select_unpredictable(
            index < count,
            (self.before, index),
            (self.after, index.wrapping_sub(count + 1)),
        );
        &side[index]
    }
}

impl Batch<'_> {
    pub(super) fn run_steps(&mut self, steps: &[Step], world: &mut World) {
        let operands = &self.program.operands;
        for step in steps {
            let own = &operands[step.first_result as usize..step.end as usize];
            if self.shadow.as_ref().is_some_and(|shadow| shadow.concerns(step, own)) {
                self.track(step);
            }
            match (step.action, own) {
                (Action::Kernel(run), &[result, first, second, third]) => {
                    self.compute(run, result, [first, second, third])
                }
                (Action::Select, &[result, choice, yes, no]) => {
                    self.compute(kernel::SELECT.run, result, [choice, yes, no])
                }
                (Action::Assign, &[result, source]) => self.assign(result, source),
                (Action::Copy | Action::Undefine(_), &[result, .., source]) => self.copy(result, source),
                (Action::Warn(cause), &[register]) => self.warn(cause, register, step, world),
                _ => self.run_rare(step, world),
            }
        }
    }

    #[inline(always)]
    fn compute(&mut self, run: kernel::Loop, result: u32, [first, second, third]: [u32; 3]) {
        let (result, others) = Others::split(&mut self.registers, result);
        run(result, others.get(first), others.get(second), others.get(third));
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, result: u32, source: u32) {
        self.compute(kernel::COPY.run, result, [source; 3]);
    }

    /// Copies the lanes that are computed. When no others are alive, it is quicker to copy all.
    #[inline]
    pub(super) fn assign(&mut self, result: u32, source: u32) {
        if self.active == self.live {
            return self.copy(result, source);
        }
        self.expand();
        let (result, others) = Others::split(&mut self.registers, result);
        result.blend(others.get(source), &self.expanded);
    }

    #[inline]
    pub(super) fn expand(&mut self) {
        if std::mem::replace(&mut self.expanded_from, self.computed) != self.computed {
            self.expanded.set_to_mask(self.computed);
        }
    }

    #[inline(never)]
    fn run_rare(&mut self, step: &Step, world: &mut World) {
        let program = self.program;
        let (results, arguments) = (&program.operands[step.results()], &program.operands[step.arguments()]);
        let first = || &self.registers[arguments[0] as usize];
        match step.action {
            Action::Load(space) => self.load(space, step, world),
            Action::Store(space) => self.store(space, step, world),
            Action::Atomic(space, op) => self.atomic(space, op, step, world),
            Action::Derive(derivative) => self.derive(derivative, results[0], arguments[0], step),
            Action::Lookup(lookup) => self.look_up(lookup, step, world),
            Action::Evaluate(index) => self.evaluate(&program.evaluations[index as usize], step),
            Action::Scan(index, operation) => {
                self.scan(&program.evaluations[index as usize], operation, step)
            }
            Action::Ballot => {
                let ballot = first().mask() & self.active;
                self.registers[results[0] as usize] = Lanes::splat(ballot as u32);
                self.registers[results[1] as usize] = Lanes::splat((ballot >> 32) as u32);
            }
            Action::Shuffle => {
                let (value, sources) = (*first(), self.registers[arguments[1] as usize].0);
                let is_active = |lane: usize| self.active.unbounded_shr(sources[lane]) & 1 != 0;
                let missing = (0..LANES).fold(0, |mask, lane| mask | Mask::from(!is_active(lane)) << lane);
                let read = |lane: usize| if is_active(lane) { value.0[sources[lane] as usize] } else { 0 };
                self.registers[results[0] as usize].0 = std::array::from_fn(read);
                self.undefine(step, missing, Cause::InactiveInvocation);
            }
            Action::Helpers => self.registers[results[0] as usize].set_to_mask(self.helpers),
            Action::Demote => self.helpers |= self.active,
            Action::Record(id, ty) => self.record(id, ty, step, world),
            Action::Kernel(_)
            | Action::Select
            | Action::Copy
            | Action::Assign
            | Action::Undefine(_)
            | Action::Warn(_) => {}
        }
    }

    #[inline]
    fn warn(&self, cause: Cause, register: u32, step: &Step, world: &mut World) {
        let register = &self.registers[register as usize];
        let lanes = if cause == Cause::NotANumber { register.nans() } else { register.mask() };
        if let Some(lane) = lanes::each(lanes & self.active & !self.helpers).next() {
            let invocation = self.place.invocation(lane);
            world.outcome.report(Finding { cause, span: step.span, reached: None, invocation });
        }
    }

    /// One lane of some registers.
    pub(super) fn words(&self, registers: &[u32], lane: usize) -> Vec<u32> {
        registers.iter().map(|&register| self.registers[register as usize].0[lane]).collect()
    }

    pub(super) fn set_words(&mut self, registers: &[u32], lane: usize, words: &[u32]) {
        for (&register, &word) in registers.iter().zip(words) {
            self.registers[register as usize].0[lane] = word;
        }
    }

    /// Where a neighbour went another way its register holds anything, so the derivative there is zero.
    fn derive(&mut self, derivative: Derivative, result: u32, source: u32, step: &Step) {
        let stride = if derivative.is_vertical { 2 } else { 1 };
        // The first lane of the pair that each lane of a quad compares.
        let starts = [0, 1, 2, 3].map(|corner| if derivative.is_coarse { 0 } else { corner & !stride });
        let with_pair = |mask: Mask| {
            let pairs = |start: usize| mask >> start & mask >> (start + stride) & 0x1111_1111_1111_1111;
            (0..4).fold(0, |all, corner| all | pairs(starts[corner]) << corner)
        };
        let (out, others) = Others::split(&mut self.registers, result);
        for (out, quad) in
            out.0.as_chunks_mut::<4>().0.iter_mut().zip(others.get(source).0.as_chunks::<4>().0)
        {
            *out = starts.map(|start| {
                (f32::from_bits(quad[(start + stride) % 4]) - f32::from_bits(quad[start % 4])).to_bits()
            });
        }
        if !derivative.is_everywhere {
            lanes::each(self.computed & !with_pair(self.computed)).for_each(|lane| out.0[lane] = 0);
            self.undefine(step, !with_pair(self.active), Cause::DivergentDerivative);
        }
    }

    fn look_up(&mut self, lookup: Lookup, step: &Step, world: &World) {
        let operands = &self.program.operands;
        let (mut channels, mut missing) = ([Lanes::splat(0); 4], 0);
        let arguments =
            Arguments::from_fn(|position| &self.registers[operands[step.arguments()][position] as usize]);
        for lane in lanes::each(self.computed) {
            let own = arguments.lane(lane);
            match world
                .textures
                .get(own.texture as usize)
                .and_then(|(_, texture)| lookup.apply(texture, &own))
            {
                Some(texel) => {
                    channels.iter_mut().zip(texel).for_each(|(channel, word)| channel.0[lane] = word)
                }
                None => missing |= 1 << lane,
            }
        }
        for (&register, channel) in operands[step.results()].iter().zip(&channels) {
            self.registers[register as usize] = *channel;
        }
        self.undefine(step, missing, Cause::TexelOutOfRange);
    }

    fn evaluate(&mut self, evaluation: &Evaluation, step: &Step) {
        let operands = &self.program.operands;
        for lane in lanes::each(self.computed) {
            let (words, undefined) = evaluation.apply(&self.words(&operands[step.arguments()], lane));
            self.set_words(&operands[step.results()], lane, &words);
            undefined.into_iter().for_each(|why| self.undefine(step, 1 << lane, Cause::Domain(why)));
        }
    }

    fn scan(&mut self, combine: &Evaluation, operation: GroupOperation, step: &Step) {
        let operands = &self.program.operands;
        let (results, arguments) = (&operands[step.results()], &operands[step.arguments()]);
        let (value, rest) = arguments.split_at(results.len());
        let mut identity = self.words(rest, 0);
        let size = (identity.pop().unwrap_or(0) as usize).clamp(1, LANES);
        for start in (0..LANES).step_by(size) {
            let (cluster, mut sum) = (self.active & lanes::first(size) << start, identity.clone());
            for lane in lanes::each(cluster) {
                let next = combine.apply(&[&sum[..], &self.words(value, lane)].concat()).0;
                self.set_words(
                    results,
                    lane,
                    if operation == GroupOperation::ExclusiveScan { &sum } else { &next },
                );
                sum = next;
            }
            if matches!(operation, GroupOperation::Reduce | GroupOperation::ClusteredReduce) {
                lanes::each(cluster).for_each(|lane| self.set_words(results, lane, &sum));
            }
        }
    }

    fn record(&self, id: Id, ty: Type, step: &Step, world: &mut World) {
        let (registers, observations) =
            (&self.program.operands[step.arguments()], &mut world.outcome.observations);
        for lane in lanes::each(self.watched & self.active).take(limits::OBSERVATIONS - observations.len()) {
            let values = word::decode_all(&self.words(registers, lane), ty).collect();
            let undefined = self.first_origin(registers, lane).map(|origin| origin.cause);
            observations.push(Observation { id, span: step.span, ty, values, undefined });
        }
    }
}
