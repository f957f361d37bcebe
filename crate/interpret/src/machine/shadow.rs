//! Follows undefined values through the registers.
//!
//! Computing with one is harmless, and shaders often do where they then ignore the result. So it is only reported,
//! with the place where it arose, once it reaches a [`Sink`].

use shaderlens_base::Span;

use super::{Batch, World};
use crate::code::{Action, Step};
use crate::lanes::{self, LANES, Mask};
use crate::{Cause, Finding, Sink};

/// Where and why a word became undefined.
#[derive(Clone, Copy)]
pub struct Origin {
    pub cause: Cause,
    pub span: Span,
}

impl Origin {
    /// The fault in a variable that was never written lies where it is read.
    pub(super) fn read_at(self, span: Span) -> Self {
        if self.cause == Cause::Unwritten { Self { cause: Cause::Uninitialised, span } } else { self }
    }
}

/// For each register the lanes that are undefined, and their origins if it ever had any.
pub struct Shadow {
    masks: Vec<Mask>,
    origins: Vec<Option<Box<[Origin; LANES]>>>,
}

impl Shadow {
    pub fn new(registers: usize) -> Self {
        Self { masks: vec![0; registers], origins: vec![None; registers] }
    }

    /// Whether `step`, which has these results and arguments, can change what is undefined.
    #[inline]
    pub(super) fn concerns(&self, step: &Step, registers: &[u32]) -> bool {
        let is_marked = |&register: &u32| self.masks[register as usize] != 0;
        matches!(step.action, Action::Undefine(_)) || registers.iter().any(is_marked)
    }

    fn get(&self, register: u32, lane: usize) -> Option<Origin> {
        let origins = self.origins[register as usize].as_ref();
        origins.filter(|_| self.masks[register as usize] >> lane & 1 != 0).map(|origins| origins[lane])
    }

    /// Makes `lanes` of `register` undefined, unless they already are.
    pub fn mark(&mut self, register: u32, lanes: Mask, origin: Origin) {
        let new = lanes & !self.masks[register as usize];
        if new != 0 {
            self.masks[register as usize] |= new;
            let origins = self.origins[register as usize].get_or_insert_with(|| Box::new([origin; LANES]));
            lanes::each(new).for_each(|lane| origins[lane] = origin);
        }
    }

    pub fn clear(&mut self, register: u32, lanes: Mask) {
        self.masks[register as usize] &= !lanes;
    }

    /// Makes each of `lanes` that is undefined in `source` so in `result`, along with the lanes that `reach` gives.
    fn spread(&mut self, source: u32, result: u32, lanes: Mask, step: &Step, reach: &dyn Fn(Mask) -> Mask) {
        for lane in lanes::each(self.masks[source as usize] & lanes) {
            let origin = self.get(source, lane).map(|origin| origin.read_at(step.span));
            origin.into_iter().for_each(|origin| self.mark(result, reach(1 << lane), origin));
        }
    }
}

impl Batch<'_> {
    /// Makes the results of `step`, which is about to run, undefined where what they depend on is.
    #[inline(never)]
    pub(super) fn track(&mut self, step: &Step) {
        let (Some(shadow), operands, active) = (&mut self.shadow, &self.program.operands, self.active) else {
            return;
        };
        let arguments = &operands[step.arguments()];
        let is_clean = arguments.iter().all(|&argument| shadow.masks[argument as usize] & active == 0);
        for &result in &operands[step.results()] {
            // A temporary holds nothing for the other lanes, and clearing those too keeps it off this path.
            let is_masked = matches!(step.action, Action::Assign) && active != self.live;
            shadow.clear(result, if is_masked { active } else { Mask::MAX });
            match (step.action, arguments) {
                _ if is_clean => {}
                (Action::Select, &[choice, yes, no]) => {
                    let chosen = self.registers[choice as usize].mask();
                    for (source, lanes) in [(choice, active), (yes, active & chosen), (no, active & !chosen)]
                    {
                        shadow.spread(source, result, lanes, step, &|lane| lane);
                    }
                }
                _ => {
                    let reach = |lane| match step.action {
                        Action::Derive(_) => lanes::quads(lane) & active,
                        Action::Ballot | Action::Shuffle | Action::Scan(..) => active,
                        _ => lane,
                    };
                    arguments.iter().for_each(|&source| shadow.spread(source, result, active, step, &reach));
                }
            }
            if let Action::Undefine(cause) = step.action {
                shadow.mark(
                    result,
                    self.registers[arguments[0] as usize].mask() & active,
                    Origin { cause, span: step.span },
                );
            }
        }
    }

    /// Makes the running lanes of `result` undefined just where those of `source` are.
    pub(super) fn copy_origins(&mut self, result: u32, source: u32, step: &Step) {
        if let Some(shadow) = &mut self.shadow {
            shadow.clear(result, self.active);
            shadow.spread(source, result, self.active, step, &|lane| lane);
        }
    }

    /// Makes the results of `step` undefined in those of `lanes` that are running.
    pub(super) fn undefine(&mut self, step: &Step, lanes: Mask, cause: Cause) {
        if let Some(shadow) = &mut self.shadow {
            for &result in &self.program.operands[step.results()] {
                shadow.mark(result, lanes & self.active, Origin { cause, span: step.span });
            }
        }
    }

    #[inline]
    pub(super) fn origin(&self, register: u32, lane: usize) -> Option<Origin> {
        self.shadow.as_ref()?.get(register, lane)
    }

    pub(super) fn first_origin(&self, registers: &[u32], lane: usize) -> Option<Origin> {
        registers.iter().find_map(|&register| self.origin(register, lane))
    }

    pub(super) fn set_origin(&mut self, register: u32, lane: usize, origin: Option<Origin>) {
        if let Some(shadow) = &mut self.shadow {
            shadow.clear(register, 1 << lane);
            origin.into_iter().for_each(|origin| shadow.mark(register, 1 << lane, origin));
        }
    }

    /// Those of `lanes` in which `register` is undefined.
    #[inline]
    pub fn undefined(&self, register: u32, lanes: Mask) -> Mask {
        self.shadow.as_ref().map_or(0, |shadow| shadow.masks[register as usize] & lanes)
    }

    /// Reports that `register` has reached a sink in `lanes`, and returns those in which it is undefined.
    #[inline]
    pub fn report_undefined(
        &self,
        register: u32,
        lanes: Mask,
        sink: (Sink, Span),
        world: &mut World,
    ) -> Mask {
        let undefined = self.undefined(register, lanes);
        for lane in lanes::each(undefined & !self.helpers) {
            if let Some(Origin { cause, span }) =
                self.origin(register, lane).filter(|origin| origin.cause != Cause::Consequence)
            {
                world.outcome.report(Finding {
                    cause,
                    span,
                    reached: Some(sink),
                    invocation: self.place.invocation(lane),
                });
            }
        }
        undefined
    }
}
