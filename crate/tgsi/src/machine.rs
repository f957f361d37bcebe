//! The code between selection and the builder: TGSI's instructions, on as many temporaries as it takes.
//!
//! The unit of liveness and allocation is one component of a temporary, a [`Variable`]. Since any operand can be
//! swizzled, a variable may end up in any component, provided that those of one temporary stay in one register.
//! Instructions keep their positions: one that is not needed is only marked.

use arrayvec::ArrayVec;
use shaderlens_base::{Arena, Id as _, Span, id};
use shaderlens_ir::Id;

use crate::builder::{Builder, Opcode, Register, Sampler, Shape};

id! {
    /// A register that is yet to be allocated.
    pub struct Temporary;
    /// One component of a [`Temporary`].
    pub struct Variable;
    /// A number that is added to a register's index at run time.
    pub struct Index;
    /// A phi.
    pub struct Phi;
}

impl Variable {
    pub fn of(temporary: Temporary, component: usize) -> Self {
        Self::from_index(temporary.index() * 4 + component)
    }

    pub fn temporary(self) -> Temporary {
        Temporary::from_index(self.index() / 4)
    }

    pub fn component(self) -> usize {
        self.index() % 4
    }
}

/// The positions of the bits that are set among the lowest four.
pub fn positions(mask: u8) -> impl Iterator<Item = usize> + Clone {
    (0..4).filter(move |position| mask >> position & 1 != 0)
}

/// The mask of the first `count` positions.
pub fn first(count: usize) -> u8 {
    (1 << count) - 1
}

/// The mask that has these positions.
pub fn mask_of(positions: impl Iterator<Item = usize>) -> u8 {
    positions.fold(0, |mask, position| mask | 1 << position)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Any value will do.
    #[default]
    Undefined,
    Immediate,
    Temporary(Temporary),
    /// An input, an output, a constant or an element of an array.
    Fixed(Register, Option<Index>),
}

/// What all the components of one operand have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub place: Place,
    pub is_negated: bool,
    pub is_absolute: bool,
}

impl Origin {
    pub fn is_modified(self) -> bool {
        self.is_negated || self.is_absolute
    }

    /// The temporary that is read, if it is read as it is.
    pub fn plain_temporary(self) -> Option<Temporary> {
        match self.place {
            Place::Temporary(temporary) if !self.is_modified() => Some(temporary),
            _ => None,
        }
    }
}

/// Where one scalar is. Swizzles, constructors and modifiers only rearrange these, and so take no instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lane {
    pub origin: Origin,
    /// The component, or the bits of an immediate.
    pub pick: u32,
}

/// A scalar or a vector. The last lane is repeated, so a scalar can stand for any vector.
pub type Lanes = [Lane; 4];

const SIGN: u32 = 1 << 31;

impl Lane {
    pub fn new(place: Place, pick: u32) -> Self {
        Self { origin: Origin { place, ..Origin::default() }, pick }
    }

    pub fn immediate(bits: u32) -> Self {
        Self::new(Place::Immediate, bits)
    }

    pub fn is_defined(self) -> bool {
        self.origin.place != Place::Undefined
    }

    pub fn negated(mut self) -> Self {
        match self.origin.place {
            Place::Undefined => {}
            Place::Immediate => self.pick ^= SIGN,
            _ => self.origin.is_negated ^= true,
        }
        self
    }

    pub fn absolute(mut self) -> Self {
        match self.origin.place {
            Place::Undefined => {}
            Place::Immediate => self.pick &= !SIGN,
            _ => (self.origin.is_negated, self.origin.is_absolute) = (false, true),
        }
        self
    }

    pub fn variable(self) -> Option<Variable> {
        match self.origin.place {
            Place::Temporary(temporary) => Some(Variable::of(temporary, self.pick as usize)),
            _ => None,
        }
    }
}

/// Lanes of one origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub origin: Origin,
    pub picks: [u32; 4],
    /// The positions that the instruction reads, of which there is at least one.
    pub reads: u8,
}

impl Operand {
    /// The lanes at the positions `reads`, which have one origin.
    pub fn new(lanes: &Lanes, reads: u8) -> Self {
        let origin = lanes[positions(reads).next().unwrap_or(0)].origin;
        Self { origin, picks: lanes.map(|lane| lane.pick), reads }
    }

    /// As few operands as hold the defined lanes among the positions `mask`.
    pub fn covering(lanes: Lanes, mask: u8) -> impl Iterator<Item = Self> {
        let mut left = mask_of(positions(mask).filter(|&position| lanes[position].is_defined()));
        std::iter::from_fn(move || {
            let origin = lanes[positions(left).next()?].origin;
            let reads = mask_of(positions(left).filter(|&position| lanes[position].origin == origin));
            left &= !reads;
            Some(Self::new(&lanes, reads))
        })
    }

    pub fn lane(&self, position: usize) -> Lane {
        Lane { origin: self.origin, pick: self.picks[position] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Run(Opcode),
    /// Takes the value that arrived. There are none after leaving SSA.
    Phi(Phi),
    /// Writes nothing, but is where an undefined value starts to live.
    Forget,
    Removed,
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub sampler: Sampler,
    pub index: Option<Index>,
    pub texel_offset: Option<[u32; 4]>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub action: Action,
    pub destination: Place,
    pub mask: u8,
    pub sources: ArrayVec<Operand, 3>,
    pub texture: Option<Texture>,
    pub is_saturated: bool,
    pub is_precise: bool,
    /// Whether it writes to an output that takes nothing but a `MOV`.
    pub is_fixed: bool,
    pub span: Span,
    /// The pattern that chose it.
    pub pattern: &'static str,
}

impl Instruction {
    pub fn new(action: Action, destination: Place, mask: u8, span: Span, pattern: &'static str) -> Self {
        Self {
            action,
            destination,
            mask,
            sources: ArrayVec::new(),
            texture: None,
            is_saturated: false,
            is_precise: false,
            is_fixed: false,
            span,
            pattern,
        }
    }

    /// A `MOV` to the positions that `source` reads.
    pub fn copy(destination: Place, source: Operand, span: Span, pattern: &'static str) -> Self {
        let mut copy = Self::new(Action::Run(Opcode::Mov), destination, source.reads, span, pattern);
        copy.sources.push(source);
        copy
    }

    pub fn opcode(&self) -> Option<Opcode> {
        match self.action {
            Action::Run(opcode) => Some(opcode),
            _ => None,
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        self.opcode().map(Opcode::shape)
    }

    /// The temporaries that this is a plain copy to and from, if it is one.
    pub fn copied(&self) -> Option<(Temporary, Temporary)> {
        match (self.action, self.destination) {
            (Action::Run(Opcode::Mov), Place::Temporary(to)) if !self.is_saturated => {
                Some((to, self.sources[0].origin.plain_temporary()?))
            }
            _ => None,
        }
    }

    /// The variables that it writes.
    pub fn written(&self) -> impl Iterator<Item = Variable> + use<> {
        let place = self.destination;
        positions(self.mask).filter_map(move |position| Lane::new(place, position as u32).variable())
    }

    /// Has it write only the components `mask`, and removes it if that is none.
    pub fn restrict(&mut self, mask: u8) {
        self.mask &= mask;
        if self.mask == 0 {
            self.remove();
        } else if self.shape() == Some(Shape::ByComponent) {
            self.sources.iter_mut().for_each(|source| source.reads = self.mask);
        }
    }

    pub fn remove(&mut self) {
        *self = Self::new(Action::Removed, Place::Undefined, 0, self.span, self.pattern);
    }

    /// Moves the result at each position that it writes to the position `to` of it.
    pub fn permute(&mut self, to: impl Fn(usize) -> usize) {
        let written = positions(self.mask);
        self.mask = mask_of(written.clone().map(&to));
        if self.shape() == Some(Shape::ByComponent) {
            for source in &mut self.sources {
                let picks = source.picks;
                written.clone().for_each(|position| source.picks[to(position)] = picks[position]);
                source.reads = self.mask;
            }
        }
    }
}

/// The value that a phi takes on one way to it.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub phi: Phi,
    /// The position of the instruction that it comes just before.
    pub before: u32,
    pub lanes: Lanes,
    pub span: Span,
}

pub struct Machine {
    /// The declarations of all but the temporaries.
    pub interface: Builder,
    pub code: Vec<Instruction>,
    /// The value of the IR that each temporary is for.
    pub temporaries: Arena<Temporary, Id>,
    /// Where each index is. None is itself indexed or modified.
    pub indices: Arena<Index, Lane>,
    /// The result of each phi.
    pub phis: Arena<Phi, Temporary>,
    /// In the order of the code.
    pub arrivals: Vec<Arrival>,
}

impl Machine {
    /// A side table for the variables.
    pub fn variable_table<T: Clone>(&self, value: T) -> Arena<Variable, T> {
        Arena::filled(value, self.temporaries.len() * 4)
    }

    /// The variable that `lane` is in or is indexed by.
    pub fn variable_behind(&self, lane: Lane) -> Option<Variable> {
        match lane.origin.place {
            Place::Fixed(_, Some(index)) => self.indices[index].variable(),
            _ => lane.variable(),
        }
    }

    /// Calls `visit` with each variable that `instruction` reads for the components `mask` of its result.
    pub fn for_each_read(&self, instruction: &Instruction, mask: u8, mut visit: impl FnMut(Variable)) {
        let wanted = if instruction.shape() == Some(Shape::ByComponent) { mask } else { first(4) };
        for source in &instruction.sources {
            let lanes = positions(source.reads & wanted).map(|position| source.lane(position));
            lanes.filter_map(|lane| self.variable_behind(lane)).for_each(&mut visit);
        }
        let written_through = if let Place::Fixed(_, index) = instruction.destination { index } else { None };
        let index = written_through.or(instruction.texture.and_then(|texture| texture.index));
        index.and_then(|index| self.indices[index].variable()).into_iter().for_each(visit);
    }
}
