//! Instruction selection: from the IR to TGSI's instructions, still in SSA and on any number of temporaries.
//!
//! A value of the IR is four [`Lane`]s, each of which says where one scalar is. Constants, inputs and uniforms are
//! lanes from the start, and swizzles, constructors and negation only rearrange lanes. So instructions are made just
//! for what computes something, and take all the rest into their operands.

mod control;
mod layout;
mod matcher;
mod memory;
mod operand;
mod pattern;
mod refusal;
mod texture;
mod tidy;

use shaderlens_base::Arena;
use shaderlens_ir::{Id, Marks, Module, Operand, PhiValues, Section};
use shaderlens_opt::{Inspect, Table};
use spirv::{ExecutionMode, Op};

use self::memory::Pointer;
use self::operand::Made;
use crate::builder::{Builder, Fault, Opcode, Property};
use crate::interface::Interface;
use crate::machine::{Lane, Lanes, Machine, Phi, Place};
use crate::phase::Remarks;

pub fn select_instructions(module: &Module, remarks: &mut Remarks<'_>) -> Result<Machine, Fault> {
    let interface = Interface::new(module)?;
    let function = interface.function;
    let machine = Machine {
        interface: Builder::new(interface.stage),
        code: Vec::new(),
        temporaries: Arena::default(),
        indices: Arena::default(),
        phis: Arena::default(),
        arrivals: Vec::new(),
    };
    let mut selector = Selector {
        module,
        interface,
        machine,
        remarks,
        uses: count_uses(module, function),
        phi_values: PhiValues::new(module, function),
        selected: Table::default(),
        values: Vec::new(),
        pointers: Vec::new(),
        recent: Vec::new(),
        current: function,
        pattern: "",
    };
    selector.modes()?;
    selector.interface_variables()?;
    for (item, cause) in layout::lay_out(module, function) {
        selector.current = cause;
        selector.item(item)?;
    }
    let mut machine = selector.machine;
    tidy::prune(&mut machine);
    tidy::fold_moves(&mut machine, remarks);
    Ok(machine)
}

#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    /// How many of them add or subtract floats.
    in_sums: u32,
}

fn count_uses(module: &Module, function: Id) -> Table<Uses> {
    let mut uses = Table::<Uses>::default();
    for user in module.descendants(function).filter(|&id| !module.is_debug_info(id)) {
        let is_sum = matches!(module[user].op, Op::FAdd | Op::FSub);
        for used in module.operand_ids(user) {
            let Uses { all, in_sums } = uses.get(used);
            uses.set(used, Uses { all: all + 1, in_sums: in_sums + u32::from(is_sum) });
        }
    }
    uses
}

/// What has become of an id.
#[derive(Clone, Copy, Default)]
enum Selected {
    #[default]
    Nothing,
    /// Its position among the values.
    Value(u32),
    /// Its position among the pointers.
    Pointer(u32),
    Phi(Phi),
    /// For a label, the temporary of the flag for jumps to it.
    Flag(crate::machine::Temporary),
}

struct Selector<'a, 'b> {
    module: &'a Module,
    interface: Interface<'a>,
    machine: Machine,
    remarks: &'a mut Remarks<'b>,
    uses: Table<Uses>,
    phi_values: PhiValues,
    selected: Table<Selected>,
    values: Vec<Lanes>,
    pointers: Vec<Pointer>,
    /// What was last made in the current block.
    recent: Vec<(Made, Lanes)>,
    /// The instruction of the IR that new ones stand for, and the pattern that chose them.
    current: Id,
    pattern: &'static str,
}

impl Selector<'_, '_> {
    fn modes(&mut self) -> Result<(), Fault> {
        use ExecutionMode::*;
        for id in self.module.section(Section::ExecutionModes) {
            match *self.module.operands(id) {
                [function, ..] if function != self.interface.function.into() => {}
                [_, Operand::ExecutionMode(PixelCenterInteger)] => {
                    self.machine.interface.property(Property::IntegerPixelCenters)
                }
                [_, Operand::ExecutionMode(OriginUpperLeft | OriginLowerLeft | DepthReplacing)] => {}
                // Promises, which a driver need not know of.
                [_, Operand::ExecutionMode(DepthGreater | DepthLess | DepthUnchanged)] => {}
                [_, Operand::ExecutionMode(mode), ..] => {
                    return Err(self.lacks(format_args!("the execution mode `{mode:?}`")));
                }
                _ => return Err(self.lacks("this execution mode")),
            }
        }
        Ok(())
    }

    fn is_precise(&self) -> bool {
        self.module[self.current].marks.contains(Marks::NO_CONTRACTION)
    }

    /// The number of components of `value`, which must be a scalar or a vector of 32 bits.
    fn width(&self, value: Id) -> Result<usize, Fault> {
        self.module[value].ty.map_or_else(|| Err(self.refusal(value)), |ty| self.width_of_type(ty))
    }

    fn width_of_type(&self, ty: Id) -> Result<usize, Fault> {
        let module = self.module;
        let (scalar, count) = match (module[ty].op, module.operands(ty)) {
            (Op::TypeVector, &[Operand::Id(scalar), Operand::Literal(count @ 2..=4)]) => (scalar, count),
            _ => (ty, 1),
        };
        match module[scalar].op {
            Op::TypeBool => Ok(count as usize),
            Op::TypeInt | Op::TypeFloat if module.width(scalar) == 32 => Ok(count as usize),
            _ => Err(self.type_refusal(ty)),
        }
    }

    /// Where the scalar or vector `value` is.
    fn lanes(&self, value: Id) -> Result<Lanes, Fault> {
        match self.selected.get(value) {
            Selected::Value(position) => return Ok(self.values[position as usize]),
            Selected::Phi(phi) => return self.whole(Place::Temporary(self.machine.phis[phi]), value),
            _ => self.width(value)?,
        };
        Ok(match (self.module[value].op, self.module.operands(value)) {
            (Op::Undef, _) => Lanes::default(),
            (Op::ConstantTrue, _) => [Lane::immediate(u32::MAX); 4],
            (Op::ConstantFalse | Op::ConstantNull, _) => [Lane::immediate(0); 4],
            (Op::Constant, &[Operand::Literal(bits)]) => [Lane::immediate(bits); 4],
            (Op::ConstantComposite, _) => self.construction(value)?,
            _ => return Err(self.refusal(value)),
        })
    }

    /// The first components of `place`, as many as `value` has.
    fn whole(&self, place: Place, value: Id) -> Result<Lanes, Fault> {
        let last = self.width(value)? as u32 - 1;
        Ok([0, 1, 2, 3].map(|component| Lane::new(place, last.min(component))))
    }

    /// The lanes of the operand of the current instruction at `position`.
    fn argument(&self, position: usize) -> Result<Lanes, Fault> {
        self.module
            .argument(self.current, position)
            .map_or_else(|| Err(self.refusal(self.current)), |it| self.lanes(it))
    }

    /// The scalars and vectors that are the operands of `id`, end to end.
    fn construction(&self, id: Id) -> Result<Lanes, Fault> {
        let (mut lanes, mut position) = (Lanes::default(), 0);
        for part in self.module.operand_ids(id) {
            for &lane in &self.lanes(part)?[..self.width(part)?] {
                lanes[position.min(4)..].fill(lane);
                position += 1;
            }
        }
        Ok(lanes)
    }

    fn block(&mut self, label: Id) -> Result<(), Fault> {
        let module = self.module;
        for id in module.children(label).filter(|&id| !module.is_debug_info(id)) {
            self.current = id;
            match module[id].op {
                Op::Phi => self.phi(id)?,
                Op::Variable => self.local_variable(id)?,
                Op::AccessChain | Op::InBoundsAccessChain => self.chain(id)?,
                Op::Store => self.store(id)?,
                Op::Switch if module.operands(id).len() > 2 => return Err(self.refusal(id)),
                // The layout has dealt with these.
                Op::SelectionMerge | Op::LoopMerge | Op::Branch | Op::BranchConditional | Op::Switch => {}
                Op::Return | Op::Kill | Op::TerminateInvocation | Op::Unreachable | Op::Nop => {}
                // A lookup traces its texture back, and legalising leaves unused constructions of wide values.
                Op::Load | Op::Image | Op::SampledImage | Op::CopyObject if self.is_handle(id) => {}
                Op::CompositeConstruct | Op::Undef if self.width(id).is_err() => {}
                _ => {
                    let mut lanes = self.value(id)?;
                    let last = self.width(id)? - 1;
                    let repeated = lanes[last];
                    lanes[last..].fill(repeated);
                    self.selected.set(id, Selected::Value(self.values.len() as u32));
                    self.values.push(lanes);
                }
            }
        }
        Ok(())
    }

    fn value(&mut self, id: Id) -> Result<Lanes, Fault> {
        let module = self.module;
        let component = |operand: &Operand| operand.word().map_or(usize::MAX, |word| word as usize);
        Ok(match (module[id].op, module.operands(id)) {
            (Op::Undef, _) => Lanes::default(),
            (Op::CopyObject, _) => self.argument(0)?,
            (Op::CompositeConstruct, _) => self.construction(id)?,
            (Op::CompositeExtract, [_, index, ..]) => [self.argument(0)?[component(index).min(3)]; 4],
            (Op::CompositeInsert, [_, _, index, ..]) => {
                let mut lanes = self.argument(1)?;
                lanes[component(index).min(3)] = self.argument(0)?[0];
                lanes
            }
            (Op::VectorShuffle, [Operand::Id(left), _, picks @ ..]) => {
                let (size, sides) = (self.width(*left)?, [self.argument(0)?, self.argument(1)?]);
                let lane =
                    |pick: usize| if pick < size { sides[0].get(pick) } else { sides[1].get(pick - size) };
                std::array::from_fn(|at| {
                    picks.get(at).map(component).and_then(lane).copied().unwrap_or_default()
                })
            }
            (Op::Load, _) => self.load(id)?,
            (op, _) if texture::is_lookup(op) => self.lookup(id)?,
            _ => return self.cover(id, matcher::operation(module, id))?.ok_or_else(|| self.refusal(id)),
        })
    }

    /// 0 for zero, and all ones for anything else.
    fn truth(&mut self, lanes: Lanes) -> Lanes {
        self.pattern = "a bool from outside";
        self.compute(Opcode::Usne, &[lanes, [Lane::immediate(0); 4]])
    }
}
