//! The inputs and resources of a SPIR-V module, read from its own names and decorations.
//!
//! This shares no code with the compiler's reflection, so it serves for anyone's modules, and judges that
//! reflection.

use std::collections::HashMap;

use spirv::{Decoration, Dim, ExecutionModel, ImageFormat, Op, StorageClass};

use crate::{Field, Kind, Shape, Stage, Texture, TextureShape, Verdict, tools};

/// The number of elements that an array without a size gets.
pub const RUNTIME_LENGTH: u32 = 8;

/// What one module takes from outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    /// The stage of its entry point.
    pub stage: Stage,
    /// The inputs of a vertex shader, by location.
    pub attributes: Vec<Attribute>,
    /// Its blocks, textures, images and samplers, by set and binding.
    pub resources: Vec<Resource>,
}

/// An input of a vertex shader.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// Its first location.
    pub location: u32,
    /// Its type.
    pub shape: Shape,
}

/// One descriptor binding, or the push constants.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// The name of the block, or else of the variable.
    pub name: String,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding in the set.
    pub binding: u32,
    /// The number of descriptors, if it is an array of them.
    pub length: Option<u32>,
    /// What it is.
    pub kind: ResourceKind,
}

/// What a resource is.
#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// A uniform block.
    Uniforms(Vec<Field>),
    /// A storage block.
    Storage(Vec<Field>),
    /// The block of push constants.
    PushConstants(Vec<Field>),
    /// A texture with its sampler.
    SampledTexture(Texture),
    /// A texture alone.
    Texture(Texture),
    /// A sampler alone.
    Sampler,
    /// A storage image.
    Image(Texture),
}

impl Resource {
    /// The fields of a block; none for other resources.
    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            ResourceKind::Uniforms(fields)
            | ResourceKind::Storage(fields)
            | ResourceKind::PushConstants(fields) => fields,
            _ => &[],
        }
    }

    /// The name of each descriptor: the resource's own, with an index if it is an array.
    pub fn element_names(&self) -> Vec<String> {
        match self.length {
            None => vec![self.name.clone()],
            Some(length) => (0..length).map(|index| format!("{}[{index}]", self.name)).collect(),
        }
    }
}

impl Interface {
    /// Reads a module that spirv-val accepts. Fails for a type that a [`Scene`](crate::Scene) cannot feed.
    pub fn of(module: &[u32]) -> Verdict<Self> {
        let tables = Tables::read(module);
        let stage = tables.stage.ok_or("the module has no entry point")?;
        let mut interface = Self { stage, attributes: Vec::new(), resources: Vec::new() };
        for &(id, pointer, class) in &tables.variables {
            let ty = tables.types[&pointer].1[1];
            match (class, tables.decoration(id, None, Decoration::Location)) {
                (StorageClass::Input, Some(location)) if stage == Stage::Vertex => {
                    interface.attributes.push(Attribute {
                        name: tables.name(id, None),
                        location,
                        shape: tables.shape(ty)?,
                    });
                }
                (StorageClass::Uniform | StorageClass::UniformConstant, _)
                | (StorageClass::StorageBuffer | StorageClass::PushConstant, _) => {
                    interface.resources.push(tables.resource(id, ty, class)?);
                }
                _ => {}
            }
        }
        interface.attributes.sort_by_key(|attribute| attribute.location);
        interface.resources.sort_by_key(|resource| (resource.set, resource.binding));
        Ok(interface)
    }
}

/// An id, or one member of a struct type.
type Target = (u32, Option<u32>);

/// The declarations of a module.
#[derive(Default)]
struct Tables<'a> {
    stage: Option<Stage>,
    names: HashMap<Target, String>,
    decorations: HashMap<(Target, u32), u32>,
    /// Each type's opcode, and its operands after the id.
    types: HashMap<u32, (Op, &'a [u32])>,
    constants: HashMap<u32, u32>,
    /// Each global variable's id, pointer type and storage class.
    variables: Vec<(u32, u32, StorageClass)>,
}

impl<'a> Tables<'a> {
    fn read(module: &'a [u32]) -> Self {
        let mut tables = Self::default();
        for (op, operands) in tools::instructions(module).take_while(|&(op, _)| op != Some(Op::Function)) {
            op.into_iter().for_each(|op| tables.declare(op, operands));
        }
        tables
    }

    fn declare(&mut self, op: Op, operands: &'a [u32]) {
        let text = |words| String::from_utf8_lossy(&tools::bytes(words)).trim_end_matches('\0').to_owned();
        let first = |values: &[u32]| values.first().copied().unwrap_or(0);
        match (op, operands) {
            (Op::EntryPoint, [model, ..]) => self.stage = ExecutionModel::from_u32(*model).and_then(stage_of),
            (Op::Name, [id, name @ ..]) => _ = self.names.insert((*id, None), text(name)),
            (Op::MemberName, [id, member, name @ ..]) => {
                _ = self.names.insert((*id, Some(*member)), text(name))
            }
            (Op::Decorate, [id, which, values @ ..]) => {
                _ = self.decorations.insert(((*id, None), *which), first(values))
            }
            (Op::MemberDecorate, [id, member, which, values @ ..]) => {
                self.decorations.insert(((*id, Some(*member)), *which), first(values));
            }
            (Op::Constant | Op::SpecConstant, [_, id, value, ..]) => _ = self.constants.insert(*id, *value),
            (Op::Variable, [pointer, id, class, ..]) => {
                self.variables.extend(StorageClass::from_u32(*class).map(|class| (*id, *pointer, class)));
            }
            (_, [id, rest @ ..]) if op.is_type() => _ = self.types.insert(*id, (op, rest)),
            _ => {}
        }
    }

    fn name(&self, id: u32, member: Option<u32>) -> String {
        self.names.get(&(id, member)).cloned().unwrap_or_default()
    }

    fn decoration(&self, id: u32, member: Option<u32>, which: Decoration) -> Option<u32> {
        self.decorations.get(&((id, member), which as u32)).copied()
    }

    /// The element type and length of an array type.
    fn array(&self, ty: u32) -> Verdict<Option<(u32, u32)>> {
        Ok(match self.types[&ty] {
            (Op::TypeArray, &[element, length]) => Some((
                element,
                *self.constants.get(&length).ok_or("cannot feed an array of computed length")?,
            )),
            (Op::TypeRuntimeArray, &[element]) => Some((element, RUNTIME_LENGTH)),
            _ => None,
        })
    }

    fn shape(&self, ty: u32) -> Verdict<Shape> {
        let scalar = |kind, bits: u32| Shape { bytes: bits as usize / 8, ..Shape::new(kind, 1, 1) };
        Ok(match self.types[&ty] {
            (Op::TypeFloat, &[bits, ..]) => scalar(Kind::Float, bits),
            (Op::TypeInt, &[bits, 0]) => scalar(Kind::Uint, bits),
            (Op::TypeInt, &[bits, _]) => scalar(Kind::Int, bits),
            (Op::TypePointer, _) => scalar(Kind::Uint, 64),
            (Op::TypeVector, &[scalar, rows]) => Shape { rows: rows as usize, ..self.shape(scalar)? },
            (Op::TypeMatrix, &[column, columns]) => {
                Shape { columns: columns as usize, ..self.shape(column)? }
            }
            (op, _) => return Err(format!("cannot feed an Op{op:?}")),
        })
    }

    fn resource(&self, id: u32, ty: u32, class: StorageClass) -> Verdict<Resource> {
        let array = self.array(ty)?;
        let ty = array.map_or(ty, |(element, _)| element);
        let (name, kind) = match self.types[&ty] {
            (Op::TypeStruct, _) => (self.name(ty, None), self.block(ty, class)?),
            (Op::TypeSampler, _) => (self.name(id, None), ResourceKind::Sampler),
            (Op::TypeSampledImage, &[image]) => {
                (self.name(id, None), ResourceKind::SampledTexture(self.texture(image)?))
            }
            (Op::TypeImage, &[.., 2, _]) => (self.name(id, None), ResourceKind::Image(self.texture(ty)?)),
            _ => (self.name(id, None), ResourceKind::Texture(self.texture(ty)?)),
        };
        let number = |which| self.decoration(id, None, which).unwrap_or(0);
        let (set, binding) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
        Ok(Resource { name, set, binding, length: array.map(|(_, length)| length), kind })
    }

    fn texture(&self, image: u32) -> Verdict<Texture> {
        let (Op::TypeImage, &[scalar, dim, depth, arrayed, 0, _, format]) = self.types[&image] else {
            return Err("cannot feed a resource of this type".into());
        };
        let shape = match (Dim::from_u32(dim), arrayed) {
            (Some(Dim::Dim2D), 0) => TextureShape::Flat,
            (Some(Dim::Dim2D), _) => TextureShape::Array,
            (Some(Dim::Dim3D), _) => TextureShape::Volume,
            (Some(Dim::DimCube), 0) => TextureShape::Cube,
            _ => return Err("cannot feed a texture of these dimensions".into()),
        };
        let texture = Texture::new(shape, self.shape(scalar)?.kind, depth == 1);
        use ImageFormat::{R32f, R32i, R32ui, Rgba32f, Rgba32i, Rgba32ui, Unknown};
        match ImageFormat::from_u32(format) {
            Some(Unknown | Rgba32f | Rgba32i | Rgba32ui) => Ok(texture),
            Some(R32f | R32i | R32ui) => Ok(Texture { channels: 1, ..texture }),
            _ => Err("cannot feed an image of this format".into()),
        }
    }

    fn block(&self, ty: u32, class: StorageClass) -> Verdict<ResourceKind> {
        let mut fields = Vec::new();
        let whole = Field {
            name: String::new(),
            shape: Shape::new(Kind::Uint, 0, 0),
            offset: 0,
            matrix_stride: 0,
            row_major: false,
        };
        self.flatten(ty, whole, &mut fields)?;
        Ok(match class {
            StorageClass::PushConstant => ResourceKind::PushConstants(fields),
            StorageClass::Uniform if self.decoration(ty, None, Decoration::Block).is_some() => {
                ResourceKind::Uniforms(fields)
            }
            _ => ResourceKind::Storage(fields),
        })
    }

    /// Adds the fields of a value of type `ty`, whose name and layout are those of `place`.
    fn flatten(&self, ty: u32, place: Field, fields: &mut Vec<Field>) -> Verdict {
        if let Some((element, length)) = self.array(ty)? {
            let stride =
                self.decoration(ty, None, Decoration::ArrayStride).ok_or("an array has no stride")?;
            return (0..length).try_for_each(|index| {
                let (name, offset) =
                    (format!("{}[{index}]", place.name), place.offset + (index * stride) as usize);
                self.flatten(element, Field { name, offset, ..place }, fields)
            });
        }
        let (Op::TypeStruct, members) = self.types[&ty] else {
            let shape = self.shape(ty)?;
            fields.push(Field { shape, row_major: place.row_major && shape.columns > 1, ..place });
            return Ok(());
        };
        members.iter().zip(0..).try_for_each(|(&member_type, index)| {
            let decoration = |which| self.decoration(ty, Some(index), which);
            let separator = if place.name.is_empty() { "" } else { "." };
            let member = Field {
                name: format!("{}{separator}{}", place.name, self.name(ty, Some(index))),
                offset: place.offset
                    + decoration(Decoration::Offset).ok_or("a member has no offset")? as usize,
                matrix_stride: decoration(Decoration::MatrixStride).unwrap_or(0) as usize,
                row_major: decoration(Decoration::RowMajor).is_some(),
                ..place
            };
            self.flatten(member_type, member, fields)
        })
    }
}

fn stage_of(model: ExecutionModel) -> Option<Stage> {
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessControl,
        ExecutionModel::TessellationEvaluation => Stage::TessEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        _ => return None,
    })
}
