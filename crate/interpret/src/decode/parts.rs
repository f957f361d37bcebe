//! Takes a global variable apart into its scalars, vectors, matrices and textures, and names them.

use std::fmt::Write as _;

use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::Type;
use spirv::{Decoration, Op};

use super::Decoder;
use super::types::innermost;
use crate::code::{Interpolation, Qualifiers};
use crate::{Error, ErrorKind, word};

pub struct Part {
    pub name: String,
    pub block: Option<String>,
    pub ty: Type,
    /// The word of the variable at which it starts.
    pub offset: usize,
    pub qualifiers: Qualifiers,
}

/// The way from a variable to one of its parts.
#[derive(Clone, Default)]
struct Path {
    /// With each index in its place.
    name: String,
    /// Without the indices, and those as one. Passes flatten arrays of textures and blocks so.
    stem: String,
    index: Option<u32>,
    block: Option<String>,
    offset: u32,
    qualifiers: Qualifiers,
}

impl Path {
    fn flat(&self, stem: &str) -> String {
        self.index.map_or_else(|| stem.to_owned(), |index| format!("{stem}[{index}]"))
    }
}

struct Walk {
    parts: Vec<Part>,
    /// Whether the members of a block are named after it.
    names_block: bool,
    next_location: Option<u32>,
}

impl Decoder<'_> {
    /// The parts of `variable`, which holds a `ty`. Stages match the blocks of varyings by their names, always.
    pub(super) fn parts(&self, variable: Id, ty: Id, is_varying: bool) -> Result<Vec<Part>, Error> {
        let names_block = is_varying
            || self.module.name(variable).is_some_and(|name| !name.is_empty())
            || self.module.member_names(innermost(self.module, ty)).next().is_none();
        let mut walk = Walk { parts: Vec::new(), names_block, next_location: None };
        let qualifiers = self.qualifiers(variable, None, Qualifiers::default(), &mut walk);
        let name = self.variable_name(variable);
        let path = Path { stem: name.clone(), name, qualifiers, ..Path::default() };
        self.walk(variable, ty, path, &mut walk)?;
        Ok(walk.parts)
    }

    pub(super) fn variable_name(&self, variable: Id) -> String {
        let own = self.module.name(variable).filter(|name| !name.is_empty());
        own.map_or_else(|| self.name_by_place(variable), str::to_owned)
    }

    /// A block goes by the name of its type, if that tells it from the others.
    pub(super) fn block_name(&self, variable: Id, ty: Id) -> String {
        let own = self.module.name(ty).filter(|name| !name.is_empty() && !self.uses.is_shared_type(ty));
        own.map_or_else(|| self.variable_name(variable), str::to_owned)
    }

    /// The name of a variable that has none.
    fn name_by_place(&self, variable: Id) -> String {
        let number = |decoration| self.literal(variable, None, decoration);
        match (number(Decoration::Binding), number(Decoration::Location)) {
            (Some(binding), _) => {
                format!("set {} binding {binding}", number(Decoration::DescriptorSet).unwrap_or(0))
            }
            (_, Some(location)) => format!("location {location}"),
            _ => match (
                self.module.decoration(variable, None, Decoration::BuiltIn),
                self.module.operands(variable),
            ) {
                (Some([Operand::BuiltIn(builtin)]), _) => format!("gl_{builtin:?}"),
                (_, [Operand::StorageClass(spirv::StorageClass::PushConstant), ..]) => {
                    "push constants".into()
                }
                _ => format!("%{}", self.module.shown_number(variable)),
            },
        }
    }

    fn literal(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.module.decoration(id, member, decoration)?.first()?.word()
    }

    /// What is said of a variable or a member, on top of what is said of all of it.
    fn qualifiers(&self, id: Id, member: Option<u32>, mut all: Qualifiers, walk: &mut Walk) -> Qualifiers {
        let has = |decoration| self.module.decoration(id, member, decoration);
        if let Some(&[Operand::BuiltIn(builtin)]) = has(Decoration::BuiltIn) {
            all.builtin = Some(builtin);
        }
        if has(Decoration::Flat).is_some() {
            all.interpolation = Interpolation::Flat;
        } else if has(Decoration::NoPerspective).is_some() {
            all.interpolation = Interpolation::NoPerspective;
        }
        all.component = self.literal(id, member, Decoration::Component).unwrap_or(all.component);
        all.index = self.literal(id, member, Decoration::Index).unwrap_or(all.index);
        walk.next_location = self.literal(id, member, Decoration::Location).or(walk.next_location);
        all
    }

    pub(super) fn is_block(&self, ty: Id) -> bool {
        [Decoration::Block, Decoration::BufferBlock]
            .iter()
            .any(|&kind| self.module.decoration(ty, None, kind).is_some())
    }

    fn walk(&self, variable: Id, ty: Id, mut path: Path, walk: &mut Walk) -> Result<(), Error> {
        let (module, count) = (self.module, self.sizes.parts(ty));
        let is_struct = module[ty].op == Op::TypeStruct;
        if !is_struct && !matches!(module[ty].op, Op::TypeArray | Op::TypeRuntimeArray) {
            return self.add_part(ty, path, walk);
        }
        if is_struct && self.is_block(ty) {
            let block = path.flat(&self.block_name(variable, ty));
            let name = if walk.names_block { block.clone() } else { String::new() };
            path = Path { stem: name.clone(), name, index: None, block: Some(block), ..path };
        }
        let mut names = vec![None; if is_struct { count as usize } else { 0 }];
        for (member, name) in module.member_names(ty) {
            names.get_mut(member as usize).into_iter().for_each(|known| *known = Some(name));
        }
        for index in 0..count {
            let (part, start) = self.sizes.part(module, ty, index);
            let mut inner = Path { offset: path.offset + start, ..path.clone() };
            if let Some(name) = names.get(index as usize) {
                // HLSL and WGSL put a block around a lone value, which then goes by the block's name.
                let is_lone = count == 1 && name.is_none() && !path.name.is_empty();
                let name = name
                    .map_or_else(|| if is_lone { String::new() } else { index.to_string() }, str::to_owned);
                let dot = if path.name.is_empty() || is_lone { "" } else { "." };
                (inner.name, inner.stem) =
                    (format!("{}{dot}{name}", path.name), format!("{}{dot}{name}", path.stem));
                if path.block.is_some()
                    && module.pointee(module[variable].ty.unwrap_or(ty)).is_some_and(is_varying)
                {
                    inner.qualifiers = self.qualifiers(ty, Some(index), path.qualifiers, walk);
                }
            } else {
                write!(inner.name, "[{index}]").ok();
                inner.index = Some(path.index.unwrap_or(0).saturating_mul(count).saturating_add(index));
            }
            self.walk(variable, part, inner, walk)?;
        }
        Ok(())
    }

    /// A separate sampler is no part: textures bring their own.
    fn add_part(&self, ty: Id, path: Path, walk: &mut Walk) -> Result<(), Error> {
        if walk.parts.len() + self.resources.leaves.len() >= limits::RUN_LEAVES {
            let message =
                format!("the interface has more than the interpreter's {} values", limits::RUN_LEAVES);
            return Err(Error { kind: ErrorKind::TooLarge, message, span: self.span });
        }
        let (name, ty) = match (self.image_type(ty), self.module.value_type(ty)) {
            (Some(image), _) => (path.flat(&path.stem), Type::Image(image)),
            (_, Some(ty)) => (path.name, ty),
            _ => return Ok(()),
        };
        let qualifiers = Qualifiers { location: walk.next_location, ..path.qualifiers };
        let columns = if let Type::Matrix(_, columns, _) = ty { columns.into() } else { 1 };
        let taken = (word::size(ty) / columns).div_ceil(4) * columns;
        walk.next_location = walk.next_location.map(|location| location.saturating_add(taken as u32));
        walk.parts.push(Part { name, block: path.block, ty, offset: path.offset as usize, qualifiers });
        Ok(())
    }
}

fn is_varying((class, _): (spirv::StorageClass, Id)) -> bool {
    matches!(class, spirv::StorageClass::Input | spirv::StorageClass::Output)
}
