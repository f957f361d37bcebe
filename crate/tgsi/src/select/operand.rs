//! Making instructions out of lanes, which may lie in several registers while an operand names only one.

use arrayvec::ArrayVec;

use super::Selector;
use crate::builder::{Bits, Opcode, Shape};
use crate::machine::{
    Action, Index, Instruction, Lane, Lanes, Operand, Origin, Place, first, mask_of, positions,
};

/// How many results are remembered, so that they are not made again for the next instructions.
const RECENT: usize = 8;

/// Something that no instruction of the IR stands for, and that the IR's passes therefore could not share.
#[derive(Clone, PartialEq)]
pub enum Made {
    Gathered(Lanes),
    Computed(Opcode, ArrayVec<Lane, 3>),
}

impl Selector<'_, '_> {
    pub(super) fn instruction(&self, action: Action, destination: Place, mask: u8) -> Instruction {
        Instruction::new(action, destination, mask, self.module[self.current].span, self.pattern)
    }

    pub(super) fn temporary(&mut self) -> Place {
        Place::Temporary(self.machine.temporaries.push(self.current))
    }

    /// The result of an opcode that is neither a lookup nor control flow.
    pub(super) fn compute(&mut self, opcode: Opcode, arguments: &[Lanes]) -> Lanes {
        let mut arguments: ArrayVec<Lanes, 3> = arguments.iter().map(defined).collect();
        let (same, mask) = match opcode.shape() {
            Shape::Dot(_) => ([0; 4], 1),
            _ => distinct(&arguments),
        };
        let is_gathered = opcode.shape() == Shape::ByComponent
            && opcode != Opcode::Mov
            && is_better_gathered(&arguments, mask);
        let reads = if let Shape::Dot(size) = opcode.shape() { first(size.into()) } else { mask };
        let mut index = None;
        for (lanes, &bits) in arguments.iter_mut().zip(opcode.sources()) {
            if is_gathered || matches!(opcode.shape(), Shape::Dot(_)) {
                *lanes = self.in_one_register(*lanes, reads);
            }
            *lanes = self.read_as(bits, *lanes, reads);
            *lanes = self.sharing(&mut index, *lanes, reads);
        }
        let destination = self.temporary();
        let mut left = mask;
        while let Some(next) = positions(left).next() {
            let is_alike = |&at: &usize| arguments.iter().all(|lanes| lanes[at].origin == lanes[next].origin);
            let part = match opcode.shape() {
                Shape::ByComponent => mask_of(positions(left).filter(is_alike)),
                _ => 1 << next,
            };
            left &= !part;
            let mut instruction = self.instruction(Action::Run(opcode), destination, part);
            instruction.is_precise = self.is_precise() && opcode.result() == Bits::Float;
            instruction.sources.extend(arguments.iter().map(|lanes| match opcode.shape() {
                Shape::ByComponent => Operand::new(lanes, part),
                Shape::Dot(_) => Operand::new(lanes, reads),
                _ => Operand::new(&[lanes[next]; 4], 1),
            }));
            self.machine.code.push(instruction);
        }
        same.map(|position| Lane::new(destination, position as u32))
    }

    /// `MOV_SAT`, which later joins the instructions that compute `lanes` if it can.
    pub(super) fn saturate(&mut self, lanes: Lanes) -> Lanes {
        let start = self.machine.code.len();
        let result = self.compute(Opcode::Mov, &[lanes]);
        self.machine.code[start..].iter_mut().for_each(|copy| copy.is_saturated = true);
        result
    }

    /// The result of an opcode on scalars, which the last few instructions may have computed already.
    pub(super) fn compute_once(&mut self, opcode: Opcode, arguments: &[Lane]) -> Lane {
        let all: ArrayVec<Lanes, 3> = arguments.iter().map(|&lane| [lane; 4]).collect();
        self.remembered(Made::Computed(opcode, arguments.iter().copied().collect()), |this| {
            this.compute(opcode, &all)
        })[0]
    }

    fn remembered(&mut self, what: Made, make: impl FnOnce(&mut Self) -> Lanes) -> Lanes {
        if let Some((_, known)) = self.recent.iter().find(|(own, _)| *own == what) {
            return *known;
        }
        let lanes = make(self);
        if self.recent.len() == RECENT {
            self.recent.remove(0);
        }
        self.recent.push((what, lanes));
        lanes
    }

    /// An operand for the positions `reads` of `lanes`, which are read as `bits`.
    pub(super) fn operand(&mut self, bits: Bits, lanes: Lanes, reads: u8) -> Operand {
        let lanes = self.in_one_register(defined(&lanes), reads);
        Operand::new(&self.read_as(bits, lanes, reads), reads)
    }

    fn in_one_register(&mut self, lanes: Lanes, reads: u8) -> Lanes {
        if origins(&lanes, reads).nth(1).is_none() { lanes } else { self.gather(lanes, reads) }
    }

    /// Modifiers are for floats, so they must be applied before the bits are read as an integer.
    fn read_as(&mut self, bits: Bits, lanes: Lanes, reads: u8) -> Lanes {
        if bits == Bits::Integer && origins(&lanes, reads).any(Origin::is_modified) {
            self.gather(lanes, reads)
        } else {
            lanes
        }
    }

    /// An instruction has one index, as virglrenderer has one address register for constants. So `lanes` are copied
    /// first if they need another.
    pub(super) fn sharing(&mut self, index: &mut Option<Index>, lanes: Lanes, reads: u8) -> Lanes {
        let is_rival = |origin: Origin| matches!(origin.place, Place::Fixed(_, Some(own)) if *index.get_or_insert(own) != own);
        if origins(&lanes, reads).any(is_rival) { self.gather(lanes, reads) } else { lanes }
    }

    /// Copies the positions `reads` of `lanes` into one temporary. Coalescing removes most of these copies.
    pub(super) fn gather(&mut self, lanes: Lanes, reads: u8) -> Lanes {
        let wanted = std::array::from_fn(|at| if reads >> at & 1 != 0 { lanes[at] } else { Lane::default() });
        self.remembered(Made::Gathered(wanted), |this| {
            let (destination, (same, mask)) = (this.temporary(), distinct(&[wanted]));
            this.copy(destination, wanted, mask, "components into one register");
            same.map(|position| Lane::new(destination, position as u32))
        })
    }

    /// Copies the defined lanes among the positions `mask` to the same components of `destination`.
    pub(super) fn copy(&mut self, destination: Place, lanes: Lanes, mask: u8, pattern: &'static str) {
        let span = self.module[self.current].span;
        let copies = Operand::covering(lanes, mask)
            .map(|source| Instruction::copy(destination, source, span, pattern));
        self.machine.code.extend(copies);
    }

    /// The integer `lane`, for an address register.
    pub(super) fn index(&mut self, lane: Lane) -> Index {
        let mut lane = defined(&[lane; 4])[0];
        if lane.origin.is_modified() || matches!(lane.origin.place, Place::Fixed(_, Some(_))) {
            lane = self.gather([lane; 4], 1)[0];
        }
        let known = self.machine.indices.iter().rev().take(RECENT).find(|&(_, &own)| own == lane);
        known.map(|(index, _)| index).unwrap_or_else(|| self.machine.indices.push(lane))
    }
}

/// `lanes`, where those that are undefined have the value that costs least.
fn defined(lanes: &Lanes) -> Lanes {
    let filler = lanes.iter().copied().find(|lane| lane.is_defined()).unwrap_or(Lane::immediate(0));
    lanes.map(|lane| if lane.is_defined() { lane } else { filler })
}

/// For each position, the first at which all `arguments` have the same; and the mask of those first ones.
fn distinct(arguments: &[Lanes]) -> ([usize; 4], u8) {
    let is_same = |left: usize, right: usize| arguments.iter().all(|lanes| lanes[left] == lanes[right]);
    let same = std::array::from_fn(|at| (0..at).find(|&earlier| is_same(earlier, at)).unwrap_or(at));
    (same, mask_of(same.into_iter()))
}

fn origins(lanes: &Lanes, mask: u8) -> impl Iterator<Item = Origin> {
    Operand::covering(*lanes, mask).map(|operand| operand.origin)
}

/// Whether copying scattered arguments together takes fewer instructions than doing the operation in parts, given
/// that a copy from a temporary is usually coalesced.
fn is_better_gathered(arguments: &[Lanes], mask: u8) -> bool {
    let is_alike =
        |left: usize, right: usize| arguments.iter().all(|lanes| lanes[left].origin == lanes[right].origin);
    let parts = positions(mask)
        .filter(|&at| !positions(mask & first(at)).any(|earlier| is_alike(earlier, at)))
        .count();
    let scattered = arguments.iter().filter(|lanes| parts > 1 && origins(lanes, mask).nth(1).is_some());
    let copies =
        scattered.flat_map(|lanes| origins(lanes, mask)).filter(|origin| origin.plain_temporary().is_none());
    copies.count() + 1 < parts
}
