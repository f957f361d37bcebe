//! Where a module's variables lie among TGSI's registers.
//!
//! A uniform block keeps its own layout, in a constant buffer of its own. In everything else each scalar, vector and
//! column starts a register. What the code does not use gets no place.

use shaderlens_base::Span;
use shaderlens_ir::{Id, Module, Operand, Section};
use shaderlens_opt::{Inspect, Query, Table, pointee, root};
use spirv::{BuiltIn, Decoration, Dim, ExecutionModel, Op, StorageClass};

use crate::builder::{Channel, Fault, Interpolation, Semantic, Stage, TextureTarget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Input,
    Output,
    /// The uniforms outside blocks, which are constant buffer 0, and the samplers.
    Loose,
    Block,
    Temporary,
}

/// The room that a type takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Four to a register.
    pub words: u32,
    /// Samplers, or blocks.
    pub units: u32,
}

/// A variable, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub variable: Id,
    pub space: Space,
    pub ty: Id,
    /// Words from the start of the buffer, the array or the first slot.
    pub offset: u32,
    /// Its first sampler, or the constant buffer of its block.
    pub unit: u32,
    /// Words between the components of a vector.
    pub step: u32,
    /// Words between the columns of a matrix, or between its rows.
    pub matrix_stride: u32,
    pub is_row_major: bool,
    pub is_placed: bool,
    pub builtin: Option<BuiltIn>,
    pub interpolation: Interpolation,
    pub is_invariant: bool,
    /// A qualifier that TGSI has no word for.
    pub lacking: Option<&'static str>,
}

pub struct Interface<'a> {
    module: &'a Module,
    pub stage: Stage,
    pub function: Id,
    /// The inputs, outputs and uniforms that the code uses, in the order of their declarations.
    pub variables: Vec<Location>,
    extents: Table<Extent>,
    /// The words that each type takes in a block.
    block_sizes: Table<u32>,
    /// For a texture without a sampler of its own, the one that it is used with, and whether that compares.
    pub partners: Table<Option<(Id, bool)>>,
}

impl<'a> Interface<'a> {
    pub fn new(module: &'a Module) -> Result<Self, Fault> {
        let entry = module.first(Section::EntryPoints.id());
        let (stage, function) = match entry.map(|entry| module.operands(entry)) {
            Some(&[Operand::ExecutionModel(ExecutionModel::Vertex), Operand::Id(main), ..]) => {
                (Stage::Vertex, main)
            }
            Some(&[Operand::ExecutionModel(ExecutionModel::Fragment), Operand::Id(main), ..]) => {
                (Stage::Fragment, main)
            }
            _ => {
                let span = entry.map_or(Span::NONE, |entry| module[entry].span);
                return Err(Fault::new(span, "TGSI output is for vertex and fragment shaders only"));
            }
        };
        let (extents, block_sizes, partners) = Default::default();
        let mut interface =
            Self { module, stage, function, variables: Vec::new(), extents, block_sizes, partners };
        let mut is_used = Table::default();
        for id in module.descendants(function) {
            module.operand_ids(id).for_each(|used| _ = is_used.set(used, true));
            interface.note_partner(id)?;
        }
        let (mut loose, mut buffers) = (Extent::default(), 1_u32);
        for id in module.section(Section::Globals) {
            if module[id].op.is_type() {
                interface.measure(id);
            } else if let Some(mut location) = interface.locate(id).filter(|_| is_used.get(id)) {
                let extent = interface.extent(location.ty);
                match location.space {
                    Space::Loose => {
                        (location.offset, location.unit, loose) =
                            (loose.words, loose.units, loose.plus(extent, 1))
                    }
                    Space::Block => {
                        (location.unit, buffers) = (buffers, buffers.saturating_add(extent.units))
                    }
                    Space::Input | Space::Output => {}
                    Space::Temporary => continue,
                }
                interface.variables.push(location);
            }
        }
        Ok(interface)
    }

    fn note_partner(&mut self, user: Id) -> Result<(), Fault> {
        use Op::*;
        let module = self.module;
        let Some(pair) = module.argument(user, 0).filter(|&pair| module[pair].op == SampledImage) else {
            return Ok(());
        };
        let variable = |position| Some(root(module, module.argument(module.argument(pair, position)?, 0)?));
        let Some((texture, sampler)) = variable(0).zip(variable(1)).filter(|_| module[user].op != Image)
        else {
            return Ok(());
        };
        let compares = matches!(module[user].op, ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod)
            || matches!(module[user].op, ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod);
        match self.partners.set(texture, Some((sampler, compares))) {
            Some(earlier) if earlier != (sampler, compares) => Err(Fault::new(
                module[user].span,
                "in TGSI a texture has one sampler, but this one is used with two",
            )),
            _ => Ok(()),
        }
    }

    /// Whether `ty` is the struct of a block.
    pub fn is_block(&self, ty: Id) -> bool {
        self.module.decoration(ty, None, Decoration::Block).is_some()
    }

    /// Measures a type whose parts have been measured.
    fn measure(&mut self, ty: Id) {
        let module = self.module;
        let count = module.part_count(ty).unwrap_or(0);
        let (extent, size) = match module[ty].op {
            Op::TypeSampler => Default::default(),
            Op::TypeImage | Op::TypeSampledImage => (Extent { words: 0, units: 1 }, 0),
            Op::TypeMatrix | Op::TypeArray => {
                let stride = self.module.setting(ty, None, Decoration::ArrayStride).unwrap_or(0) / 4;
                (
                    Extent::default().plus(self.extent(module.part_type(ty, 0).unwrap_or(ty)), count),
                    stride.saturating_mul(count),
                )
            }
            Op::TypeStruct => {
                let sum = module
                    .operand_ids(ty)
                    .fold(Extent::default(), |sum, member| sum.plus(self.extent(member), 1));
                let units = if self.is_block(ty) { 1 } else { sum.units };
                (
                    Extent { units, ..sum },
                    (0..count).filter_map(|member| self.end_of(ty, member)).max().unwrap_or(0),
                )
            }
            _ => (Extent { words: 4, units: 0 }, count.max(1)),
        };
        self.extents.set(ty, extent);
        self.block_sizes.set(ty, size);
    }

    /// The word after a member of a struct that is laid out.
    fn end_of(&self, ty: Id, member: u32) -> Option<u32> {
        let (module, own) = (self.module, self.module.part_type(ty, member)?);
        let offset = self.module.setting(ty, Some(member), Decoration::Offset)? / 4;
        let size = if module[own].op == Op::TypeMatrix {
            let by_rows =
                module.decoration(ty, Some(member), Decoration::RowMajor).and(module.part_type(own, 0));
            let stride = self.module.setting(ty, Some(member), Decoration::MatrixStride)? / 4;
            stride.saturating_mul(module.part_count(by_rows.unwrap_or(own))?)
        } else {
            self.block_sizes.get(own)
        };
        Some(offset.saturating_add(size))
    }

    pub fn extent(&self, ty: Id) -> Extent {
        self.extents.get(ty)
    }

    /// The registers of the constant buffer that `location` is in, as far as its variable goes.
    pub fn buffer_length(&self, variable: &Location) -> u32 {
        if variable.space == Space::Loose {
            return variable.offset.saturating_add(self.extent(variable.ty).words) / 4;
        }
        self.block_sizes.get(self.element_type(variable.ty)).div_ceil(4)
    }

    /// `ty` without its array dimensions.
    pub fn element_type(&self, mut ty: Id) -> Id {
        while let (Op::TypeArray, Some(element)) = (self.module[ty].op, self.module.part_type(ty, 0)) {
            ty = element;
        }
        ty
    }

    /// The start of `variable`, as if it were the only one, unless it is of a kind that TGSI lacks.
    pub fn locate(&self, variable: Id) -> Option<Location> {
        let ty = pointee(self.module, variable).filter(|_| self.module[variable].op == Op::Variable)?;
        let Operand::StorageClass(class) = *self.module.operands(variable).first()? else { return None };
        let space = match class {
            StorageClass::Input => Space::Input,
            StorageClass::Output => Space::Output,
            StorageClass::UniformConstant => Space::Loose,
            StorageClass::Uniform | StorageClass::PushConstant if self.is_block(self.element_type(ty)) => {
                Space::Block
            }
            StorageClass::Function | StorageClass::Private => Space::Temporary,
            _ => return None,
        };
        let mut location = Location {
            variable,
            space,
            ty,
            offset: 0,
            unit: 0,
            step: 1,
            matrix_stride: 4,
            is_row_major: false,
            is_placed: false,
            builtin: None,
            interpolation: Interpolation::Perspective,
            is_invariant: false,
            lacking: None,
        };
        self.qualify(&mut location, variable, None);
        Some(location)
    }

    /// Applies the decorations of a variable, or of a member of a struct.
    fn qualify(&self, location: &mut Location, id: Id, member: Option<u32>) {
        use Interpolation::*;
        let has = |decoration| self.module.has(id, member, decoration);
        let number = |decoration| self.module.setting(id, member, decoration);
        if location.space == Space::Block && member.is_some() {
            location.offset = location.offset.saturating_add(number(Decoration::Offset).unwrap_or(0) / 4);
            location.matrix_stride = number(Decoration::MatrixStride).unwrap_or(16) / 4;
            location.is_row_major = has(Decoration::RowMajor);
        }
        if !matches!(location.space, Space::Input | Space::Output) {
            return;
        }
        if let Some(slot) = number(Decoration::Location) {
            location.offset =
                slot.saturating_mul(4).saturating_add(number(Decoration::Component).unwrap_or(0));
            location.is_placed = true;
        }
        location.builtin = number(Decoration::BuiltIn).and_then(BuiltIn::from_u32).or(location.builtin);
        location.is_invariant |= has(Decoration::Invariant);
        let is_linear =
            has(Decoration::NoPerspective) || matches!(location.interpolation, Linear | LinearCentroid);
        let is_centroid = has(Decoration::Centroid)
            || matches!(location.interpolation, PerspectiveCentroid | LinearCentroid);
        location.interpolation = match (is_linear, is_centroid) {
            _ if has(Decoration::Flat) || location.interpolation == Flat => Flat,
            (false, false) => Perspective,
            (false, true) => PerspectiveCentroid,
            (true, false) => Linear,
            (true, true) => LinearCentroid,
        };
        let lacking = [
            (has(Decoration::Sample), "interpolation by `sample`"),
            (has(Decoration::PerVertexKHR), "inputs that are given per vertex"),
            (number(Decoration::Index) > Some(0), "a second source for blending"),
        ];
        location.lacking = location.lacking.or(lacking.iter().find(|each| each.0).map(|each| each.1));
    }

    /// From one part of a vector, matrix or array to the next.
    pub fn stride(&self, whole: &Location) -> Extent {
        let words = match self.module[whole.ty].op {
            Op::TypeVector => whole.step,
            Op::TypeMatrix if whole.is_row_major => 1,
            Op::TypeMatrix => whole.matrix_stride,
            _ => {
                let element = self.extent(self.module.part_type(whole.ty, 0).unwrap_or(whole.ty));
                let laid_out =
                    || self.module.setting(whole.ty, None, Decoration::ArrayStride).unwrap_or(0) / 4;
                return if whole.space == Space::Block {
                    Extent { words: laid_out(), ..element }
                } else {
                    element
                };
            }
        };
        Extent { words, units: 0 }
    }

    /// Part `index` of `whole`.
    pub fn part(&self, whole: &Location, index: u32) -> Location {
        let module = self.module;
        let mut part = Location { ty: module.part_type(whole.ty, index).unwrap_or(whole.ty), ..*whole };
        let start = Extent { words: whole.offset, units: whole.unit };
        let is_struct = module[whole.ty].op == Op::TypeStruct;
        Extent { words: part.offset, units: part.unit } = match whole.space {
            _ if !is_struct => start.plus(self.stride(whole), index),
            Space::Block => start,
            _ => module
                .operand_ids(whole.ty)
                .take(index as usize)
                .fold(start, |sum, ty| sum.plus(self.extent(ty), 1)),
        };
        if is_struct {
            self.qualify(&mut part, whole.ty, Some(index));
        } else if module[whole.ty].op == Op::TypeMatrix && whole.is_row_major {
            part.step = whole.matrix_stride;
        }
        part
    }

    /// What an input or output is to the other stages. An attribute is a generic one.
    pub fn semantic(&self, location: &Location) -> Option<Semantic> {
        let is_color = (self.stage, location.space) == (Stage::Fragment, Space::Output);
        let is_old_color =
            || matches!(self.module.name(location.variable), Some("gl_FragColor" | "gl_FragData"));
        Some(match location.builtin {
            None if is_color && (location.is_placed || is_old_color()) => {
                Semantic::Color(location.offset / 4)
            }
            None if location.is_placed => Semantic::Generic(location.offset / 4),
            Some(BuiltIn::Position | BuiltIn::FragCoord | BuiltIn::FragDepth) => Semantic::Position,
            Some(BuiltIn::PointSize) => Semantic::PointSize,
            Some(BuiltIn::FrontFacing) => Semantic::Face,
            Some(BuiltIn::PointCoord) => Semantic::PointCoord,
            Some(BuiltIn::VertexIndex | BuiltIn::VertexId) => Semantic::VertexId,
            Some(BuiltIn::InstanceIndex | BuiltIn::InstanceId) => Semantic::InstanceId,
            _ => return None,
        })
    }

    /// The kind of texture at `location`, if it is one that TGSI has.
    pub fn texture(&self, location: &Location) -> Option<(TextureTarget, Channel)> {
        use Operand::Literal;
        let module = self.module;
        let is_combined = module[location.ty].op == Op::TypeSampledImage;
        let image = if is_combined { module.argument(location.ty, 0)? } else { location.ty };
        let [
            Operand::Id(scalar),
            Operand::Dim(dim),
            Literal(depth),
            Literal(arrayed),
            Literal(0),
            Literal(1),
            ..,
        ] = *module.operands(image)
        else {
            return None;
        };
        let compares =
            self.partners.get(location.variable).map_or(is_combined && depth == 1, |partner| partner.1);
        let target = match (dim, arrayed != 0, compares) {
            (Dim::Dim2D, false, false) => TextureTarget::Flat,
            (Dim::Dim2D, false, true) => TextureTarget::ShadowFlat,
            (Dim::Dim2D, true, false) => TextureTarget::Array,
            (Dim::Dim2D, true, true) => TextureTarget::ShadowArray,
            (Dim::DimCube, false, false) => TextureTarget::Cube,
            (Dim::DimCube, false, true) => TextureTarget::ShadowCube,
            (Dim::Dim3D, false, false) => TextureTarget::Volume,
            _ => return None,
        };
        let channel = match *module.operands(scalar) {
            [Literal(32)] => Channel::Float,
            [Literal(32), Literal(0)] => Channel::Uint,
            [Literal(32), _] => Channel::Int,
            _ => return None,
        };
        Some((target, channel))
    }
}

impl Extent {
    /// This and `count` times `other`.
    fn plus(self, other: Self, count: u32) -> Self {
        let sum = |own: u32, theirs: u32| own.saturating_add(theirs.saturating_mul(count));
        Self { words: sum(self.words, other.words), units: sum(self.units, other.units) }
    }
}

impl Location {
    /// The component of its register at which it starts.
    pub fn component(&self) -> u32 {
        if self.builtin == Some(BuiltIn::FragDepth) { 2 } else { self.offset % 4 }
    }
}
