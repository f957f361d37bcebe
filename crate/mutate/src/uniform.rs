//! Uniforms whose values are known to the mutations, and not to the compiler that is under test.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Marks, Module, Section, Value};
use shaderlens_opt::Inspect;
use shaderlens_types::Type;
use spirv::{Decoration, Op, StorageClass};

use crate::Error;

/// The promise that a uniform has a certain value whenever the shader runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownUniform {
    /// Its name as OpenGL spells it, such as `lights[2].color` or `Block.member`. The block can be left out.
    pub name: String,
    /// Its numbers column by column, or those of the first elements of an array.
    pub values: Vec<f64>,
}

/// One number of a known uniform, which can stand for a constant.
#[derive(Clone)]
pub(crate) struct KnownScalar {
    pub variable: Id,
    /// The way to it from the variable.
    pub indices: Vec<u32>,
    pub ty: Id,
    pub bits: u32,
}

impl KnownUniform {
    /// The same promise under the uniform's full name, if `module` has the uniform and the numbers suit it.
    pub fn checked(&self, module: &Module) -> Result<Self, Error> {
        let (variable, _) = self.locate(module)?;
        let block = uniform_block(module, variable).filter(|_| written_name(module, variable).is_some());
        let owner = block.and_then(|ty| block_name(module, variable, ty));
        let prefix =
            owner.filter(|owner| behind(owner, &self.name).is_none()).map(|owner| format!("{owner}."));
        Ok(Self { name: prefix.unwrap_or_default() + &self.name, values: self.values.clone() })
    }

    fn locate(&self, module: &Module) -> Result<(Id, Vec<Part>), Error> {
        let Self { name, values } = self;
        let mut variables = module.section(Section::Globals);
        let found = variables.find_map(|variable| Some((variable, follow(module, variable, name)?)));
        let (variable, part) = found.ok_or_else(|| Error(format!("the shader has no uniform `{name}`")))?;
        if values.iter().any(|value| !value.is_finite()) {
            return Err(Error(format!("the known uniform `{name}` must be finite")));
        }
        let scalars = scalars(module, part, values.len()).ok_or_else(|| {
            let numbers = if values.len() == 1 { "number does" } else { "numbers do" };
            Error(format!("{} {numbers} not make a value for `{name}`", values.len()))
        })?;
        Ok((variable, scalars))
    }

    /// Its numbers, without those that have not 32 bits or whose precision may not hold them.
    pub(crate) fn scalars(&self, module: &Module) -> Vec<KnownScalar> {
        let Ok((variable, parts)) = self.locate(module) else { return Vec::new() };
        let known = |(part, &value): (Part, &f64)| {
            Some(KnownScalar {
                variable,
                bits: encode(module, &part, value)?,
                ty: part.ty,
                indices: part.indices,
            })
        };
        parts.into_iter().zip(&self.values).filter_map(known).collect()
    }
}

/// A part of a variable.
#[derive(Clone)]
struct Part {
    ty: Id,
    indices: Vec<u32>,
    is_relaxed: bool,
}

impl Part {
    fn enter(mut self, module: &Module, index: u32) -> Option<Self> {
        self.is_relaxed |= module.decoration(self.ty, Some(index), Decoration::RelaxedPrecision).is_some();
        self.ty = module.part_type(self.ty, index).filter(|_| module.part_count(self.ty) > Some(index))?;
        self.indices.push(index);
        Some(self)
    }
}

/// The type of the block that `variable` is, if the shader can only read it.
pub(crate) fn uniform_block(module: &Module, variable: Id) -> Option<Id> {
    let (class, ty) = module.pointee(module[variable].ty.filter(|_| module[variable].op == Op::Variable)?)?;
    let is_uniform = matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
    (is_uniform && module.decoration(ty, None, Decoration::Block).is_some()).then_some(ty)
}

/// A name that only listings show is not in the module that a recipe carries.
fn written_name(module: &Module, id: Id) -> Option<&str> {
    module.name(id).filter(|name| module[id].is_name_written && !name.is_empty())
}

/// As in the interpreter, a block goes by the name of its type, if that tells it from the others.
fn block_name(module: &Module, variable: Id, ty: Id) -> Option<&str> {
    let shares = |other| other != variable && uniform_block(module, other) == Some(ty);
    written_name(module, ty)
        .filter(|_| !module.section(Section::Globals).any(shares))
        .or(written_name(module, variable))
}

/// The members and indices that follow `owner` in `name`, if that names it or a part of it.
fn behind<'a>(owner: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(owner).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The part of `variable` that has this name, if it is a block of uniforms or one of OpenGL's loose ones.
fn follow(module: &Module, variable: Id, name: &str) -> Option<Part> {
    let (class, ty) = module.pointee(module[variable].ty.filter(|_| module[variable].op == Op::Variable)?)?;
    let mut part =
        Part { ty, indices: Vec::new(), is_relaxed: module[variable].marks.contains(Marks::RELAXED) };
    let path = if class == StorageClass::UniformConstant {
        behind(written_name(module, variable)?, name)?
    } else {
        uniform_block(module, variable)?;
        let path = block_name(module, variable, ty).and_then(|owner| behind(owner, name));
        // A uniform of WGSL is the nameless member of a block of its own.
        if module.part_count(ty) == Some(1) && module.member_names(ty).next().is_none() {
            part = part.enter(module, 0)?;
        }
        path.unwrap_or(name)
    };
    for piece in path.split(['.', '[']).filter(|piece| !piece.is_empty()) {
        let index = match piece.strip_suffix(']') {
            Some(index) => index.parse().ok().filter(|_| module[part.ty].op != Op::TypeStruct)?,
            None => module.member_names(part.ty).find(|&(_, member)| member == piece)?.0,
        };
        part = part.enter(module, index)?;
    }
    Some(part)
}

/// The first `count` scalars of `part`, if they make the whole of it or whole elements.
fn scalars(module: &Module, part: Part, count: usize) -> Option<Vec<Part>> {
    let is_array = module[part.ty].op == Op::TypeArray;
    let each = module.value_type(if is_array { module.part_type(part.ty, 0)? } else { part.ty })?;
    let (size, rows) = (
        each.components(),
        if let Type::Matrix(_, _, rows) = each { rows.into() } else { each.components() },
    );
    if count == 0 || count != size && !(is_array && count.is_multiple_of(size)) {
        return None;
    }
    let scalar = |position: usize| {
        let indices = [
            is_array.then_some(position / size),
            (size > rows).then_some(position % size / rows),
            (size > 1).then_some(position % rows),
        ];
        indices.into_iter().flatten().try_fold(part.clone(), |part, index| part.enter(module, index as u32))
    };
    (0..count).map(scalar).collect()
}

fn encode(module: &Module, scalar: &Part, value: f64) -> Option<u32> {
    let (bits, is_exact, fits_16_bits) = match module.decode(scalar.ty, &[])? {
        Value::Float(_) => {
            let is_ordinary = |is_normal: bool| is_normal || value == 0.0;
            let half = half::f16::from_f64(value);
            let fits = half.to_f64() == value && is_ordinary(half.is_normal());
            ((value as f32).to_bits(), is_ordinary((value as f32).is_normal()), fits)
        }
        Value::Int(_) => {
            (value as i32 as u32, f64::from(value as i32) == value, f64::from(value as i16) == value)
        }
        _ => (value as u32, f64::from(value as u32) == value, f64::from(value as u16) == value),
    };
    (module.width(scalar.ty) == 32 && is_exact && (fits_16_bits || !scalar.is_relaxed)).then_some(bits)
}
