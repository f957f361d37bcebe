//! The names under which ids are shown.
//!
//! Names are handed out in the order of ids, to removed instructions too. Passes only add ids, so they cannot
//! change the name of anything that they leave alone.

use std::fmt::Write;

use shaderlens_base::{Arena, Id as _, Interner, Symbol};
use spirv::{Decoration, Op};

use super::{number, write_word};
use crate::{Id, Module, Operand};

/// A name that is made from other names is dropped past this length, since nesting could make it grow without end.
const LONGEST_DERIVED: usize = 48;

pub(super) struct Names {
    /// All names, end to end.
    text: String,
    ends: Arena<Id, u32>,
    /// The names that are taken, each with the last suffix that was tried on it.
    taken: Interner,
    suffixes: Arena<Symbol, u32>,
}

impl Names {
    pub(super) fn new(module: &Module) -> Self {
        let mut names = Self {
            text: String::with_capacity(module.bound() * 8),
            ends: Arena::default(),
            taken: Interner::with_capacity(module.bound() / 4),
            suffixes: Arena::default(),
        };
        let mut name = String::new();
        for id in module.instructions.ids() {
            name.clear();
            if module[id].has_result() {
                if !module.is_opaque() {
                    names.suggest(module, id, &mut name);
                }
                if name.is_empty() {
                    let _ = write!(name, "{}", module.shown_number(id));
                } else {
                    names.claim(&mut name);
                }
            }
            names.text.push_str(&name);
            names.ends.push(names.text.len() as u32);
        }
        names
    }

    /// The name of `id`; empty while it has none yet.
    pub(super) fn get(&self, id: Id) -> &str {
        let ends = self.ends.as_slice();
        let Some(&end) = ends.get(id.index()) else { return "" };
        let start = id.index().checked_sub(1).map_or(0, |previous| ends[previous]);
        &self.text[start as usize..end as usize]
    }

    /// Makes `name` one that an assembler reads and that no other id has.
    fn claim(&mut self, name: &mut String) {
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            *name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        }
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        if let Some(stem) = self.taken.get(name) {
            let length = name.len();
            while self.taken.get(name).is_some() {
                self.suffixes[stem] += 1;
                name.truncate(length);
                let _ = write!(name, "_{}", self.suffixes[stem]);
            }
        }
        self.taken.intern(name);
        self.suffixes.push(0);
    }

    /// Writes a telling name for `id`, if there is one.
    fn suggest(&self, module: &Module, id: Id, name: &mut String) {
        let instruction = &module[id];
        if let Some(label) = module.origin(id).label {
            name.push_str(&module[label]);
        } else if let Some(given) = module.name(id).filter(|given| !given.is_empty()) {
            name.push_str(given);
        } else if let Some(role) = instruction.role {
            name.push_str(role.name());
        } else if let Some(&[builtin @ Operand::BuiltIn(_)]) =
            module.decoration(id, None, Decoration::BuiltIn)
        {
            name.push_str("gl_");
            write_word(name, builtin);
        } else {
            self.derive(module, id, name);
            if name.len() > LONGEST_DERIVED {
                name.clear();
            }
        }
    }

    /// Writes a name that is made from what `id` is: `v3float`, `ptr_Input_v3float`, `float_0_5`.
    fn derive(&self, module: &Module, id: Id, name: &mut String) {
        use Operand::Literal;
        let ty = module[id].ty;
        let type_name = ty.map_or("", |ty| self.get(ty));
        // The name of a constant, without that of its type.
        let value = |part: Id| {
            let prefix = module[part].ty.map_or("", |ty| self.get(ty));
            self.get(part)
                .strip_prefix(prefix)
                .and_then(|rest| rest.strip_prefix('_'))
                .unwrap_or(self.get(part))
        };
        let _ = match (module[id].op, module.operands(id)) {
            (Op::TypeInt, &[Literal(width), Literal(signed)]) => {
                name.push_str(if signed == 0 { "uint" } else { "int" });
                if width == 32 { Ok(()) } else { write!(name, "{width}") }
            }
            (Op::TypeFloat, &[Literal(16)]) => write!(name, "half"),
            (Op::TypeFloat, &[Literal(64)]) => write!(name, "double"),
            (Op::TypeVector, &[Operand::Id(scalar), Literal(size)]) => {
                write!(name, "v{size}{}", self.get(scalar))
            }
            (Op::TypeMatrix, &[Operand::Id(column), Literal(size)]) => {
                write!(name, "mat{size}{}", self.get(column))
            }
            (Op::TypeArray, &[Operand::Id(element), Operand::Id(length)]) => {
                write!(name, "arr_{}_{}", self.get(element), value(length))
            }
            (Op::TypeRuntimeArray, &[Operand::Id(element)]) => write!(name, "arr_{}", self.get(element)),
            (Op::TypePointer, &[class, Operand::Id(pointee)]) => {
                write!(name, "ptr_{}_{}", class.enumerant().unwrap_or(""), self.get(pointee))
            }
            (Op::TypeImage, &[Operand::Id(texel), dimension, ..]) => {
                name.push_str("image");
                write_word(name, dimension);
                write!(name, "_{}", self.get(texel))
            }
            (Op::TypeSampledImage, &[Operand::Id(image)]) => write!(name, "sampled_{}", self.get(image)),
            (Op::TypeFunction, _) => {
                name.push_str("fn");
                module.operand_ids(id).try_for_each(|part| write!(name, "_{}", self.get(part)))
            }
            (op, _) if op.is_type() => {
                write!(
                    name,
                    "{}",
                    module.op_name(id).to_string().trim_start_matches("OpType").to_ascii_lowercase()
                )
            }
            (Op::ConstantTrue, _) => write!(name, "true"),
            (Op::ConstantFalse, _) => write!(name, "false"),
            (Op::ConstantNull, _) => write!(name, "{type_name}_null"),
            (Op::Undef, _) => write!(name, "{type_name}_undef"),
            (Op::Constant, words) => {
                let mut digits = String::new();
                ty.into_iter().for_each(|ty| number::write(&mut digits, module, ty, words));
                write!(name, "{type_name}_{}", digits.replace('-', "n"))
            }
            (Op::ConstantComposite, parts) if ty.is_some_and(|ty| module[ty].op == Op::TypeVector) => {
                let shown = if parts.iter().all(|part| *part == parts[0]) { 1 } else { parts.len() };
                name.push_str(type_name);
                module.operand_ids(id).take(shown).try_for_each(|part| write!(name, "_{}", value(part)))
            }
            (Op::ConstantComposite, _) => write!(name, "{type_name}_constant"),
            (Op::ExtInstImport, &[Operand::Text(set)]) => write!(name, "{}", &module[set]),
            // A block without an instance name.
            (Op::Variable, _) => match ty.and_then(|ty| module.name(module.pointee(ty)?.1)) {
                Some(block) => write!(name, "{block}_var"),
                None => Ok(()),
            },
            _ => Ok(()),
        };
    }
}
