//! Runs a [`Program`] on 64 invocations at once.
//!
//! Each block has a mask of the lanes that wait at it, and the earliest block that has any runs next. Blocks are in
//! structured order, so lanes that part at a branch meet again where its construct ends.

mod memory;
mod shadow;
mod step;

use std::sync::Arc;

use shaderlens_base::Span;

pub use self::shadow::Origin;
use self::shadow::Shadow;
use crate::code::{Block, Exit, Program};
use crate::lanes::{self, Lanes, Mask};
use crate::resources::Resources;
use crate::{Error, ErrorKind, Invocation, Outcome, Settings, Sink, Texture};

/// What all invocations of a run share.
pub struct World<'a> {
    pub settings: &'a Settings,
    pub memory: Vec<u32>,
    /// For each word of memory, why it is undefined. Empty if checks are off.
    pub origins: Vec<Option<Origin>>,
    textures: &'a [(String, Arc<Texture>)],
    pub outcome: Outcome,
}

impl<'a> World<'a> {
    pub fn new(resources: &'a Resources, settings: &'a Settings) -> Self {
        let origins = vec![None; if settings.checks { resources.memory.len() } else { 0 }];
        Self {
            settings,
            memory: resources.memory.clone(),
            origins,
            textures: &resources.textures,
            outcome: Outcome::default(),
        }
    }
}

/// Which invocations the lanes of a [`Batch`] are.
#[derive(Clone, Copy)]
pub enum Place {
    /// The vertices from this one on.
    Vertices(u32),
    /// The tile that starts at this pixel.
    Tile([u32; 2]),
    /// The invocations of a workgroup, from the one with the index `first` on.
    Workgroup { id: [u32; 3], size: [u32; 3], first: u32 },
}

impl Place {
    pub fn invocation(self, lane: usize) -> Invocation {
        match self {
            Self::Vertices(first) => Invocation::Vertex(first + lane as u32),
            Self::Tile([x, y]) => {
                Invocation::Pixel([x + lanes::position(lane)[0], y + lanes::position(lane)[1]])
            }
            Self::Workgroup { id, size, first } => {
                let local = local_id(first + lane as u32, size);
                Invocation::Compute(
                    [0, 1, 2].map(|axis| id[axis].wrapping_mul(size[axis]).wrapping_add(local[axis])),
                )
            }
        }
    }
}

/// The position of the invocation with `index` in a workgroup of `size`.
pub fn local_id(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

/// A call that is in progress.
struct Frame {
    /// The block that made it.
    block: usize,
    /// The end of the calling function.
    end: usize,
    lanes: Mask,
}

/// The state of 64 invocations.
pub struct Batch<'a> {
    program: &'a Program,
    pub registers: Vec<Lanes>,
    pub shadow: Option<Shadow>,
    pub place: Place,
    /// The lanes that wait at each block.
    waiting: Vec<Mask>,
    /// For each block, the steps that had been taken when it was last reached other than by a back edge.
    reached_at: Vec<u64>,
    frames: Vec<Frame>,
    /// No lane waits before this block of the current function, which ends at `end`.
    next: usize,
    end: usize,
    steps: u64,
    /// The lanes that have not been discarded, and those that have.
    live: Mask,
    discarded: Mask,
    /// The lanes that only run for the sake of derivatives, and have no effect.
    helpers: Mask,
    /// The lanes in which an undefined value has decided what happens.
    pub tainted: Mask,
    watched: Mask,
    /// The lanes that run the current block.
    active: Mask,
    /// Those, and the discarded lanes of their quads. Like a GPU's, these go on computing what derivatives need.
    computed: Mask,
    /// `computed` as a register, once that has been needed.
    expanded: Lanes,
    expanded_from: Mask,
}

impl<'a> Batch<'a> {
    pub fn new(program: &'a Program, settings: &Settings) -> Self {
        let mut registers = vec![Lanes::splat(0); program.registers];
        for &(register, word) in &program.constants {
            registers[register as usize] = Lanes::splat(word);
        }
        Self {
            program,
            registers,
            shadow: settings.checks.then(|| Shadow::new(program.registers)),
            place: Place::Vertices(0),
            waiting: vec![0; program.blocks.len()],
            reached_at: vec![0; program.blocks.len()],
            frames: Vec::new(),
            next: 0,
            end: 0,
            steps: 0,
            live: 0,
            discarded: 0,
            helpers: 0,
            tainted: 0,
            watched: 0,
            active: 0,
            computed: 0,
            expanded: Lanes::splat(0),
            expanded_from: 0,
        }
    }

    /// Makes `lanes` ready to start, as the invocations at `place`, and `helpers` with them.
    pub fn start(&mut self, place: Place, lanes: Mask, helpers: Mask, settings: &Settings) {
        (self.place, self.live, self.helpers) = (place, lanes | helpers, helpers);
        (self.waiting[0], self.next, self.end) = (self.live, 0, 2);
        (self.steps, self.discarded, self.tainted) = (0, 0, 0);
        let is_watched = |&lane: &usize| Some(place.invocation(lane)) == settings.watch;
        self.watched =
            settings.watch.and_then(|_| lanes::each(lanes).find(is_watched)).map_or(0, |lane| 1 << lane);
    }

    /// The lanes that were neither helpers nor discarded.
    pub fn survivors(&self) -> Mask {
        self.live & !self.helpers
    }

    /// Runs to the end or to a barrier, and returns whether it was the end.
    pub fn run(&mut self, world: &mut World) -> Result<bool, Error> {
        let program = self.program;
        while let Some(mut number) = self.next_block() {
            self.reached_at[number] = self.steps;
            loop {
                let block = &program.blocks[number];
                self.steps += u64::from(block.cost);
                if self.steps > world.settings.budget {
                    return Err(self.endless(number, world.settings.budget));
                }
                self.active = std::mem::take(&mut self.waiting[number]);
                self.computed = self.active | self.discarded & lanes::quads(self.active);
                self.run_steps(&program.steps[block.steps.start as usize..block.steps.end as usize], world);
                self.leave(number, block, world);
                match block.exit {
                    Exit::Repeat(header) => number = header as usize,
                    Exit::Barrier => return Ok(false),
                    _ => break,
                }
            }
        }
        world.outcome.steps += std::mem::take(&mut self.steps);
        Ok(true)
    }

    /// The earliest block at which lanes wait, after returning from the functions that have none.
    fn next_block(&mut self) -> Option<usize> {
        loop {
            if let Some(skipped) = self.waiting[self.next..self.end].iter().position(|&lanes| lanes != 0) {
                self.steps += skipped as u64 / 8;
                return Some(self.next + skipped);
            }
            let frame = self.frames.pop()?;
            (self.next, self.end) = (frame.block + 1, frame.end);
            self.waiting[self.next] = frame.lanes & self.live;
        }
    }

    fn leave(&mut self, number: usize, block: &Block, world: &mut World) {
        self.next = number + 1;
        match block.exit {
            Exit::Jump(target) | Exit::Repeat(target) => self.waiting[target as usize] |= self.active,
            Exit::Branch { yes, no } => {
                self.tainted |=
                    self.report_undefined(block.condition, self.active, (Sink::Branch, block.span), world);
                let taken = self.registers[block.condition as usize].mask();
                self.waiting[yes as usize] |= self.active & taken;
                self.waiting[no as usize] |= self.active & !taken;
            }
            Exit::Call { start, end } if start != end => {
                self.frames.push(Frame { block: number, end: self.end, lanes: self.active });
                (self.next, self.end) = (start as usize, end as usize);
                self.waiting[self.next] = self.active;
            }
            Exit::Call { .. } | Exit::Barrier => self.waiting[self.next] |= self.active,
            Exit::Return => {}
            Exit::Kill => {
                (self.live, self.discarded) = (self.live & !self.active, self.discarded | self.active)
            }
        }
    }

    /// Blames the innermost loop around the block `number` that has run for half of the budget.
    fn endless(&self, number: usize, budget: u64) -> Error {
        let Program { blocks, loops, .. } = self.program;
        let callers = self.frames.iter().rev().map(|frame| frame.block);
        let around = |block: usize| {
            std::iter::successors(blocks[block].inside, |&inner| loops[inner as usize].inside)
                .map(|index| loops[index as usize])
        };
        let mut candidates = std::iter::once(number).chain(callers).flat_map(around);
        let (message, span) =
            match candidates.find(|found| self.reached_at[found.header as usize] <= budget / 2) {
                Some(found) => (format!("this loop has not ended after {budget} steps"), found.span),
                None => (format!("the shader has not ended after {budget} steps"), Span::NONE),
            };
        Error { kind: ErrorKind::Endless, message, span }
    }
}
