//! The reflection for TGSI, whose text has no names: where each input, output, uniform and sampler went.

use serde::Serialize;
use shaderlens_ir::{Id, Module};
use shaderlens_opt::Inspect;
use spirv::Op;

use crate::builder::{Semantic, Stage};
use crate::interface::{Interface, Location, Space};

/// The scalars, vectors, matrices and samplers that a program uses. `docs/tgsi.md` describes the JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Bindings {
    /// Attributes, or varyings and built-ins.
    pub inputs: Vec<VaryingBinding>,
    /// Varyings, colours and built-ins.
    pub outputs: Vec<VaryingBinding>,
    /// What lies in constant buffers.
    pub uniforms: Vec<UniformBinding>,
    /// Textures.
    pub samplers: Vec<SamplerBinding>,
}

/// An input or output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct VaryingBinding {
    /// Its path, such as `weights[1]`.
    pub name: String,
    /// Its type in GLSL.
    #[serde(rename = "type")]
    pub ty: String,
    /// `IN[n]` for an attribute, and otherwise its semantic, such as `GENERIC[n]`. A matrix's other columns follow.
    pub slot: String,
    /// Its first component there.
    pub component: u32,
}

/// A uniform, or a member of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UniformBinding {
    /// Its path, such as `lights[1].color`; in a block, from the block on.
    pub name: String,
    /// The name of its block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    /// Its type in GLSL. A `bool` in a block is a `uint`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The `b` of `CONST[b][r]`.
    pub buffer: u32,
    /// Bytes from the start of the buffer, of which a register has 16.
    pub offset: u32,
    /// The bytes from one column of a matrix to the next, or from one row if `row_major`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_major: Option<bool>,
}

/// A texture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SamplerBinding {
    /// Its path, such as `lights[1].shadow`.
    pub name: String,
    /// The name of its sampler, if that is a variable of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampler: Option<String>,
    /// The `n` of `SAMP[n]` and `SVIEW[n]`.
    pub unit: u32,
    /// Its kind, such as `2D` or `SHADOWCUBE`.
    pub target: &'static str,
    /// `FLOAT`, `SINT` or `UINT`.
    pub channels: &'static str,
}

/// The bindings of the program that [`compile`](crate::compile) has made of `module`.
pub fn bindings(module: &Module) -> Bindings {
    let Ok(interface) = Interface::new(module) else { return Bindings::default() };
    let mut lister = Lister { module, interface: &interface, bindings: Bindings::default() };
    for variable in &interface.variables {
        let element = interface.element_type(variable.ty);
        let is_block = variable.space == Space::Block && name(module, element).is_some();
        lister.list(
            variable,
            name(module, if is_block { element } else { variable.variable }).unwrap_or(""),
            None,
        );
    }
    lister.bindings
}

fn name(module: &Module, id: Id) -> Option<&str> {
    module.name(id).filter(|name| !name.is_empty())
}

struct Lister<'a> {
    module: &'a Module,
    interface: &'a Interface<'a>,
    bindings: Bindings,
}

impl Lister<'_> {
    fn list(&mut self, location: &Location, path: &str, block: Option<&str>) {
        let (module, ty) = (self.module, location.ty);
        if !matches!(module[ty].op, Op::TypeArray | Op::TypeStruct) {
            return self.add(location, path.to_owned(), block);
        }
        let starts_block = location.space == Space::Block && self.interface.is_block(ty);
        let (path, block) = if starts_block { ("", Some(path)) } else { (path, block) };
        let separator = if path.is_empty() { "" } else { "." };
        for index in 0..module.part_count(ty).unwrap_or(0) {
            let path = match module.member_names(ty).find(|&(member, _)| member == index) {
                Some((_, member)) => format!("{path}{separator}{member}"),
                None if module[ty].op == Op::TypeStruct => format!("{path}{separator}{index}"),
                None => format!("{path}[{index}]"),
            };
            self.list(&self.interface.part(location, index), &path, block);
        }
    }

    fn add(&mut self, location: &Location, name: String, block: Option<&str>) {
        let (module, interface) = (self.module, self.interface);
        if let Some((target, channel)) = interface.texture(location) {
            let partner = interface.partners.get(location.variable);
            let sampler = partner.and_then(|(sampler, _)| module.name(sampler)).map(str::to_owned);
            let (unit, target, channels) = (location.unit, target.name(), channel.name());
            return self.bindings.samplers.push(SamplerBinding { name, sampler, unit, target, channels });
        }
        let Some(ty) = module.value_type(location.ty).map(|ty| ty.to_string()) else { return };
        if matches!(location.space, Space::Loose | Space::Block) {
            let is_matrix = module[location.ty].op == Op::TypeMatrix;
            return self.bindings.uniforms.push(UniformBinding {
                name,
                block: block.map(str::to_owned),
                ty,
                buffer: block.map_or(0, |_| location.unit),
                offset: location.offset.saturating_mul(4),
                matrix_stride: is_matrix.then_some(location.matrix_stride * 4),
                row_major: is_matrix.then_some(location.is_row_major),
            });
        }
        let slot = match (interface.semantic(location), interface.stage, location.space) {
            (None, ..) => return,
            (Some(Semantic::Generic(index)), Stage::Vertex, Space::Input) => format!("IN[{index}]"),
            (Some(semantic), ..) => semantic.to_string(),
        };
        let list = if location.space == Space::Input {
            &mut self.bindings.inputs
        } else {
            &mut self.bindings.outputs
        };
        list.push(VaryingBinding { name, ty, slot, component: location.component() });
    }
}
