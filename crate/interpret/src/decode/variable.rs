//! Variables: their registers or memory, their first values, and their place in the interface.

use shaderlens_ir::{Id, Marks};
use shaderlens_types::Type;
use spirv::{BuiltIn, Decoration, StorageClass};

use super::memory::space_of;
use super::types::innermost;
use super::{Decoder, Slot, Slots, TRUE, ZERO, check_registers};
use crate::code::{Action, Port, Qualifiers, Space};
use crate::{Cause, Error, Leaf, Role, word};

impl Decoder<'_> {
    /// Returns the address.
    pub(super) fn variable(&mut self, id: Id) -> Result<Slot, Error> {
        let Some((class, ty)) = self.module[id].ty.and_then(|ty| self.module.pointee(ty)) else {
            return Ok(ZERO);
        };
        if self.module.decoration(id, None, Decoration::PerVertexKHR).is_some() {
            return Err(Error::unsupported(
                "inputs that are not interpolated, but given for each vertex",
                self.span,
            ));
        }
        let initial = self.module.operands(id).get(1).map(|&value| self.value(value));
        let address = match space_of(class) {
            Space::Registers => self.in_registers(id, class, ty, initial)?,
            Space::Workgroup => {
                let words = self.resources.allocate(self.sizes.words(ty) as usize, self.span)?;
                self.program.shared.push((words.clone(), self.span));
                words.start as u32
            }
            Space::Resources => self.resource(id, ty, &initial.unwrap_or_default())?,
        };
        Ok(Slot::Constant(address))
    }

    fn in_registers(
        &mut self,
        id: Id,
        class: StorageClass,
        ty: Id,
        initial: Option<Slots>,
    ) -> Result<u32, Error> {
        let (words, is_used) = (self.sizes.words(ty), self.uses.is_used(id));
        let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
        if !is_used && !is_varying {
            return Ok(0);
        }
        let first = self.reserve(words);
        check_registers(self.program.registers, 1).map_err(|error| Error { span: self.span, ..error })?;
        self.check_size(words)?;
        if is_varying {
            for part in self.parts(id, ty, true)? {
                let start = first as usize + part.offset;
                let registers = start..start + word::size(part.ty);
                let port = Port {
                    name: part.name,
                    ty: part.ty,
                    registers,
                    qualifiers: part.qualifiers,
                    is_used,
                    span: self.span,
                };
                if class == StorageClass::Input {
                    &mut self.program.inputs
                } else {
                    &mut self.program.outputs
                }
                .push(port);
            }
        }
        let registers = (first..first + words).map(Slot::Fixed);
        let known = initial
            .as_ref()
            .and_then(|value| value.iter().map(|word| word.known()).collect::<Option<Vec<_>>>());
        match (initial, known) {
            (_, Some(table)) if !self.uses.is_written(id) => {
                self.program.constants.extend((first..).zip(table))
            }
            (Some(value), _) => self.assign(first, &value),
            _ if class == StorageClass::Input
                || class == StorageClass::Function && self.uses.is_stored_first(id) => {}
            // Zero stands in for the undefined value, so that a run does not depend on the one before.
            _ => registers.for_each(|register| {
                self.step_into(Action::Undefine(Cause::Unwritten), &[register], &[TRUE, ZERO])
            }),
        }
        Ok(first)
    }

    /// Makes what an `out` parameter points to undefined, if checks are on. Its bits stay, as they do without checks.
    pub(super) fn forget_if_out(&mut self, parameter: Id) {
        let words = self.pointee(self.module[parameter].ty).map_or(0, |ty| self.sizes.words(ty));
        if self.settings.checks
            && self.module[parameter].marks.contains(Marks::OUT_ONLY)
            && self.check_size(words).is_ok()
        {
            self.span = self.module[parameter].span;
            let (address, old) =
                (self.word(parameter.into()), self.load(parameter.into()).unwrap_or_default());
            let undefined = self.undefine(Cause::OutParameter, TRUE, &old);
            self.store(Space::Registers, address, &undefined);
        }
    }

    /// Whether `variable` is a storage block or an atomic counter.
    pub(super) fn is_buffer(&self, variable: Id) -> bool {
        let module = self.module;
        module[variable].ty.and_then(|ty| module.pointee(ty)).is_some_and(|(class, ty)| {
            matches!(class, StorageClass::StorageBuffer | StorageClass::AtomicCounter)
                || module.decoration(innermost(self.module, ty), None, Decoration::BufferBlock).is_some()
        })
    }

    fn resource(&mut self, id: Id, ty: Id, initial: &[Slot]) -> Result<u32, Error> {
        let (size, inner) = (self.sizes.words(ty) as usize, innermost(self.module, ty));
        let image = self.image_type(inner).filter(|image| image.kind == shaderlens_types::ImageKind::Storage);
        if image.is_some_and(|image| image.multisampled) {
            return Err(Error::unsupported("storage images with several samples", self.span));
        }
        let role = if self.is_buffer(id) { Role::Buffer } else { Role::Uniform };
        let name = if self.is_block(inner) { self.block_name(id, inner) } else { self.variable_name(id) };
        let name = Some(name.as_str()).filter(|_| role == Role::Buffer || image.is_some());
        let mut others = self.resources.writable.iter();
        if let Some((_, words)) =
            others.find(|(other, words)| Some(other.as_str()) == name && words.len() == size)
        {
            return Ok(words.start as u32);
        }
        let words = self.resources.allocate(size, self.span)?;
        self.resources.writable.extend(name.map(|name| (name.to_owned(), words.clone())));
        let initial: Vec<u32> = initial.iter().map(|word| word.known().unwrap_or(0)).collect();
        for part in self.parts(id, ty, false)? {
            let own = initial.get(part.offset..part.offset + word::size(part.ty)).unwrap_or_default();
            let values = word::decode_all(own, part.ty).map(word::number).collect();
            let leaf = Leaf { name: part.name, block: part.block, ty: part.ty, role, values };
            self.resources.bind(leaf, words.start + part.offset, self.inputs)?;
        }
        Ok(words.start as u32)
    }

    /// A built-in input that an instruction needs, whether or not the shader declares it.
    pub(super) fn builtin(&mut self, builtin: BuiltIn, ty: Type) -> Slots {
        let is_it = |port: &&Port| port.is_used && port.qualifiers.builtin == Some(builtin);
        let registers =
            self.program.inputs.iter().find(is_it).map(|port| port.registers.clone()).unwrap_or_else(|| {
                let first = self.reserve(word::size(ty) as u32) as usize;
                let registers = first..first + word::size(ty);
                let qualifiers = Qualifiers { builtin: Some(builtin), ..Qualifiers::default() };
                let port = Port {
                    name: String::new(),
                    ty,
                    registers: registers.clone(),
                    qualifiers,
                    is_used: true,
                    span: self.span,
                };
                self.program.inputs.push(port);
                registers
            });
        registers.map(|register| Slot::Fixed(register as u32)).collect()
    }
}
