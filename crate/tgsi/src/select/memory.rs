//! Pointers, loads and stores. A pointer becomes an address mode: a register, plus an index that is known at run time.

use shaderlens_ir::{Id, Operand};
use shaderlens_opt::Inspect;
use spirv::{BuiltIn, Op};

use super::{Selected, Selector};
use crate::builder::{Fault, File, Interpolation, Opcode, Property, Register, Semantic, Stage};
use crate::interface::{Location, Space};
use crate::machine::{Lane, Lanes, Place, first, positions};
use crate::phase::remark;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub location: Location,
    /// The first register of its array of temporaries, or the one after the last of its constants.
    anchor: Register,
    /// What is added to its offset at run time.
    index: Option<Lane>,
    /// Whether that counts words, and not whole registers.
    is_by_word: bool,
    /// What is added to its unit at run time.
    pub unit_index: Option<Lane>,
    /// The samplers that this can reach: the first, and how many.
    pub units: (u32, u32),
}

impl Selector<'_, '_> {
    pub(super) fn interface_variables(&mut self) -> Result<(), Fault> {
        for index in 0..self.interface.variables.len() {
            let location = self.interface.variables[index];
            self.current = location.variable;
            let anchor = Register::new(File::Constant, self.interface.buffer_length(&location));
            self.add_variable(location, anchor)?;
        }
        Ok(())
    }

    pub(super) fn local_variable(&mut self, variable: Id) -> Result<(), Fault> {
        let location = self.interface.locate(variable).filter(|it| it.space == Space::Temporary);
        let location = location.ok_or_else(|| self.refusal(variable))?;
        self.machine.interface.set_source(self.module[variable].span);
        let array = self.machine.interface.temporary_array(self.interface.extent(location.ty).words / 4);
        self.add_variable(location, array.register)
    }

    fn add_variable(&mut self, location: Location, anchor: Register) -> Result<(), Fault> {
        if self.module.argument(location.variable, 1).is_some() {
            return Err(match location.space {
                Space::Loose => self.lacks("a uniform with an initialiser"),
                _ => self.needs_pass("an initialiser", "split-wide-values"),
            });
        }
        let pointer =
            Pointer { location, anchor, index: None, is_by_word: false, unit_index: None, units: (0, 0) };
        self.set_pointer(location.variable, pointer);
        Ok(())
    }

    fn set_pointer(&mut self, id: Id, pointer: Pointer) {
        self.selected.set(id, Selected::Pointer(self.pointers.len() as u32));
        self.pointers.push(pointer);
    }

    /// The pointer that is the first operand of `user`.
    pub(super) fn pointer(&mut self, user: Id) -> Result<Pointer, Fault> {
        let id = self.module.argument(user, 0).ok_or_else(|| self.refusal(user))?;
        if matches!(self.selected.get(id), Selected::Nothing) && self.module[id].op == Op::Variable {
            self.local_variable(id)?;
        }
        match self.selected.get(id) {
            Selected::Pointer(position) => Ok(self.pointers[position as usize]),
            _ => Err(self.refusal(id)),
        }
    }

    pub(super) fn chain(&mut self, id: Id) -> Result<(), Fault> {
        let (module, mut pointer) = (self.module, self.pointer(id)?);
        for index in module.operand_ids(id).skip(1) {
            let count = module
                .part_count(pointer.location.ty)
                .ok_or_else(|| self.lacks("an array without a fixed size"))?;
            let (variable, constant) = self.base_plus_index(index, count)?;
            if let Some(variable) = variable {
                self.add_index(&mut pointer, variable, count);
            }
            pointer.location = self.interface.part(&pointer.location, constant);
        }
        self.set_pointer(id, pointer);
        Ok(())
    }

    /// An index among `count` parts, as what is known only at run time and a constant.
    fn base_plus_index(&mut self, index: Id, count: u32) -> Result<(Option<Lane>, u32), Fault> {
        let (module, whole) = (self.module, self.lanes(index)?[0]);
        if matches!(whole.origin.place, Place::Immediate | Place::Undefined) {
            return Ok((None, whole.pick.min(count.saturating_sub(1))));
        }
        if let (Op::IAdd, &[Operand::Id(left), Operand::Id(right)]) =
            (module[index].op, module.operands(index))
        {
            for (variable, constant) in [(left, right), (right, left)] {
                // The register that is named must be one of the array's own.
                if let Some(constant) = module.constant_index(constant).filter(|&constant| constant < count) {
                    remark!(
                        self.remarks,
                        module[index].span,
                        "the `+ {constant}` of an index goes into the address"
                    );
                    return Ok((Some(self.lanes(variable)?[0]), constant));
                }
            }
        }
        Ok((Some(whole), 0))
    }

    fn add_index(&mut self, pointer: &mut Pointer, index: Lane, count: u32) {
        let stride = self.interface.stride(&pointer.location);
        if stride.units != 0 {
            if pointer.unit_index.is_none() {
                pointer.units = (pointer.location.unit, stride.units.saturating_mul(count));
            }
            pointer.unit_index = Some(self.scaled(index, stride.units, pointer.unit_index));
        }
        if !stride.words.is_multiple_of(4) && !std::mem::replace(&mut pointer.is_by_word, true) {
            pointer.index = pointer.index.map(|registers| self.scaled(registers, 4, None));
        }
        let scale = if pointer.is_by_word { stride.words } else { stride.words / 4 };
        pointer.index = Some(self.scaled(index, scale, pointer.index));
    }

    fn scaled(&mut self, index: Lane, scale: u32, earlier: Option<Lane>) -> Lane {
        self.pattern = "base + index * stride";
        match (scale, earlier) {
            (1, None) => index,
            (_, None) => self.compute_once(Opcode::Umul, &[index, Lane::immediate(scale)]),
            (_, Some(earlier)) => self.compute_once(Opcode::Umad, &[index, Lane::immediate(scale), earlier]),
        }
    }

    /// The first register of the constant buffer or the array that `pointer` points into.
    fn base(&mut self, pointer: &Pointer) -> Result<Register, Fault> {
        let Pointer { location, anchor, .. } = *pointer;
        let buffer = match location.space {
            Space::Temporary => return Ok(anchor),
            Space::Block if pointer.unit_index.is_some() => {
                return Err(self.lacks("an array of blocks with a variable index"));
            }
            Space::Block => location.unit,
            _ => 0,
        };
        self.machine.interface.set_source(self.module[location.variable].span);
        Ok(self.machine.interface.constants(buffer, anchor.index).register)
    }

    /// The bits of `value` as they lie in a constant buffer, if it is a `bool` from there. `UIF` takes them as they are.
    pub(super) fn uniform_bool(&mut self, value: Id) -> Option<Lanes> {
        let pointer = (self.module[value].op == Op::Load).then(|| self.pointer(value).ok())??;
        (pointer.location.space == Space::Loose).then(|| self.read(&pointer).ok())?
    }

    pub(super) fn load(&mut self, id: Id) -> Result<Lanes, Fault> {
        let (pointer, width) = (self.pointer(id)?, self.width(id)?);
        match pointer.location.space {
            Space::Input => self.input(&pointer),
            Space::Output => Err(self.needs_pass("reading an output", "copy-interface")),
            // The array may have changed by the time that the value is used.
            Space::Temporary => {
                let (lanes, copy) = (self.read(&pointer)?, self.temporary());
                self.copy(copy, lanes, first(width), "a load from an array");
                self.whole(copy, id)
            }
            Space::Loose | Space::Block => {
                let lanes = self.read(&pointer)?;
                Ok(if self.scalar_op(pointer.location.ty) == Op::TypeBool {
                    self.truth(lanes)
                } else {
                    lanes
                })
            }
        }
    }

    fn scalar_op(&self, ty: Id) -> Op {
        self.module[self.module.part_type(ty, 0).unwrap_or(ty)].op
    }

    fn read(&mut self, pointer: &Pointer) -> Result<Lanes, Fault> {
        let (location, base) = (pointer.location, self.base(pointer)?);
        let mut lanes = Lanes::default();
        for position in 0..self.width_of_type(location.ty)? {
            let word = location.offset.saturating_add(location.step.saturating_mul(position as u32));
            lanes[position..].fill(match pointer.index {
                Some(index) if pointer.is_by_word => self.read_word(base, index, word),
                index => {
                    Lane::new(Place::Fixed(base.offset(word / 4), index.map(|it| self.index(it))), word % 4)
                }
            });
        }
        Ok(lanes)
    }

    /// An address register picks only whole registers, so the component takes comparisons.
    fn read_word(&mut self, base: Register, index: Lane, offset: u32) -> Lane {
        self.pattern = "a component chosen at run time";
        let word = self.compute_once(Opcode::Uadd, &[index, Lane::immediate(offset)]);
        let [register, odd, high] = [(Opcode::Ushr, 2), (Opcode::And, 1), (Opcode::And, 2)]
            .map(|(opcode, bits)| self.compute_once(opcode, &[word, Lane::immediate(bits)]));
        let place = Place::Fixed(base, Some(self.index(register)));
        let [upper, lower] =
            [[2, 3, 3, 3], [0, 1, 1, 1]].map(|picks| picks.map(|pick| Lane::new(place, pick)));
        let pair = self.compute(Opcode::Ucmp, &[[high; 4], upper, lower]);
        self.compute(Opcode::Ucmp, &[[odd; 4], [pair[1]; 4], [pair[0]; 4]])[0]
    }

    fn semantic(&mut self, pointer: &Pointer) -> Result<Semantic, Fault> {
        let location = &pointer.location;
        self.machine.interface.set_source(self.module[location.variable].span);
        match (self.interface.semantic(location), location.lacking) {
            (None, _) => Err(self.variable_refusal(location)),
            (_, Some(qualifier)) => Err(self.lacks(qualifier)),
            _ if pointer.index.is_some() => {
                Err(self.needs_pass("a variable index into an input or output", "copy-interface"))
            }
            (Some(semantic), None) => Ok(semantic),
        }
    }

    fn input(&mut self, pointer: &Pointer) -> Result<Lanes, Fault> {
        let location = pointer.location;
        // As in ES 3.00, every draw starts at instance 0. Lowering subtracts this to get `gl_InstanceID`.
        if location.builtin == Some(BuiltIn::BaseInstance) {
            return Ok([Lane::immediate(0); 4]);
        }
        let (semantic, builder) = (self.semantic(pointer)?, &mut self.machine.interface);
        let source = match semantic {
            Semantic::VertexId | Semantic::InstanceId => builder.system_value(semantic),
            Semantic::Generic(index) if self.interface.stage == Stage::Vertex => builder.attribute(index),
            Semantic::Position => {
                builder.property(Property::FirstRowIsZero);
                builder.input(semantic, Interpolation::Linear)
            }
            Semantic::Face => builder.input(semantic, Interpolation::Flat),
            Semantic::PointCoord => builder.input(semantic, Interpolation::Linear),
            _ => builder.input(semantic, location.interpolation),
        };
        let place = Place::Fixed(source.register, None);
        let lanes = [0, 1, 2, 3].map(|position| Lane::new(place, (location.component() + position).min(3)));
        if semantic != Semantic::Face {
            return Ok(lanes);
        }
        self.pattern = "gl_FrontFacing";
        Ok(self.compute(Opcode::Fslt, &[[Lane::immediate(0); 4], [lanes[0]; 4]]))
    }

    pub(super) fn store(&mut self, id: Id) -> Result<(), Fault> {
        let (pointer, value) = (self.pointer(id)?, self.argument(1)?);
        let location = pointer.location;
        let shift = location.component() as usize;
        let lanes: Lanes = std::array::from_fn(|at| value[at.saturating_sub(shift)]);
        let mask = first(self.width_of_type(location.ty)?) << shift & first(4);
        let start = self.machine.code.len();
        match location.space {
            _ if !value.iter().any(|lane| lane.is_defined()) => {}
            Space::Output => self.output(&pointer, lanes, mask)?,
            Space::Temporary if pointer.is_by_word => {
                return Err(
                    self.needs_pass("a store to a component that is chosen at run time", "select-components")
                );
            }
            Space::Temporary => {
                let mut index = pointer.index.map(|it| self.index(it));
                let place = Place::Fixed(pointer.anchor.offset(location.offset / 4), index);
                let lanes = if index.is_some() { self.sharing(&mut index, lanes, mask) } else { lanes };
                self.copy(place, lanes, mask, "a store to an array");
            }
            _ => return Err(self.refusal(id)),
        }
        self.join_stores(start);
        Ok(())
    }

    /// A store to a swizzle is one for each component in the IR. The store at `position` joins the one before it, if
    /// the two differ only in their components.
    fn join_stores(&mut self, position: usize) {
        let Some([earlier, later]) = position.checked_sub(1).map(|start| &mut self.machine.code[start..])
        else {
            return;
        };
        let is_alike = (earlier.action, earlier.destination) == (later.action, later.destination);
        if is_alike && earlier.sources[0].origin == later.sources[0].origin {
            positions(later.mask).for_each(|at| earlier.sources[0].picks[at] = later.sources[0].picks[at]);
            earlier.mask |= later.mask;
            (earlier.sources[0].reads, earlier.span) = (earlier.mask, earlier.span.to(later.span));
            self.machine.code.pop();
        }
    }

    fn output(&mut self, pointer: &Pointer, lanes: Lanes, mask: u8) -> Result<(), Fault> {
        let (location, semantic) = (pointer.location, self.semantic(pointer)?);
        let builder = &mut self.machine.interface;
        if self.module.name(location.variable) == Some("gl_FragColor") {
            builder.property(Property::BroadcastsColor);
        }
        let is_invariant = location.is_invariant && self.interface.stage == Stage::Vertex;
        let output = if is_invariant { builder.invariant_output(semantic) } else { builder.output(semantic) };
        let start = self.machine.code.len();
        self.copy(Place::Fixed(output.register, None), lanes, mask, "a store to an output");
        // virglrenderer mistranslates other opcodes that write to its scalar and integer outputs.
        let is_fixed = matches!(location.builtin, Some(BuiltIn::PointSize | BuiltIn::FragDepth))
            || self.scalar_op(location.ty) != Op::TypeFloat;
        self.machine.code[start..].iter_mut().for_each(|copy| copy.is_fixed = is_fixed);
        Ok(())
    }
}
