//! Built-in variables.
//!
//! Each is an `OpVariable` of its own, the members of `gl_PerVertex` included: `gl_in[i].gl_Position` indexes an
//! array of positions. So a module declares only the built-ins that it uses, and only their capabilities.

use shaderlens_ast::{ArraySize, ExprId, ExprKind, VariableId};
use shaderlens_base::{Extension, Stage};
use shaderlens_builtins::Variable;
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_types::{Flags, Scalar, Storage, Type};
use smallvec::SmallVec;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use crate::lowerer::is_relaxed;
use crate::types::Form;
use crate::{Lowerer, Place, Target};

const UVEC4: Type = Type::Vector(Scalar::Uint, 4);

/// The built-in variables so far. SPIR-V allows each only once, however many names GLSL has for it.
pub(super) type Builtins = SmallVec<[(Variable, StorageClass, Id); 4]>;

/// The built-in of SPIR-V for a canonical variable, and the capability that it needs in `stage`.
fn translate(variable: Variable, stage: Stage) -> Option<(BuiltIn, Option<Capability>)> {
    use Capability as C;
    use Variable as V;
    let plain = |builtin| Some((builtin, None));
    let with = |builtin, capability| Some((builtin, Some(capability)));
    match (variable, stage) {
        (V::Position, _) => plain(BuiltIn::Position),
        (V::PointSize, Stage::Vertex) => plain(BuiltIn::PointSize),
        (V::PointSize, Stage::Geometry) => with(BuiltIn::PointSize, C::GeometryPointSize),
        (V::PointSize, _) => with(BuiltIn::PointSize, C::TessellationPointSize),
        (V::ClipDistance, _) => with(BuiltIn::ClipDistance, C::ClipDistance),
        (V::CullDistance, _) => with(BuiltIn::CullDistance, C::CullDistance),
        (V::VertexIndex, _) => plain(BuiltIn::VertexIndex),
        (V::InstanceIndex, _) => plain(BuiltIn::InstanceIndex),
        (V::DrawID, _) => with(BuiltIn::DrawIndex, C::DrawParameters),
        (V::BaseVertex, _) => with(BuiltIn::BaseVertex, C::DrawParameters),
        (V::BaseInstance, _) => with(BuiltIn::BaseInstance, C::DrawParameters),
        (V::Layer, Stage::Geometry | Stage::Fragment) => with(BuiltIn::Layer, C::Geometry),
        (V::Layer, _) => with(BuiltIn::Layer, C::ShaderViewportIndexLayerEXT),
        (V::ViewportIndex, Stage::Geometry | Stage::Fragment) => {
            with(BuiltIn::ViewportIndex, C::MultiViewport)
        }
        (V::ViewportIndex, _) => with(BuiltIn::ViewportIndex, C::ShaderViewportIndexLayerEXT),
        (V::PrimitiveID, Stage::Fragment) => with(BuiltIn::PrimitiveId, C::Geometry),
        (V::PrimitiveID | V::PrimitiveIDIn, _) => plain(BuiltIn::PrimitiveId),
        (V::PatchVerticesIn, _) => plain(BuiltIn::PatchVertices),
        (V::InvocationID, _) => plain(BuiltIn::InvocationId),
        (V::TessLevelOuter, _) => plain(BuiltIn::TessLevelOuter),
        (V::TessLevelInner, _) => plain(BuiltIn::TessLevelInner),
        (V::TessCoord, _) => plain(BuiltIn::TessCoord),
        (V::FragCoord, _) => plain(BuiltIn::FragCoord),
        (V::FragDepth, _) => plain(BuiltIn::FragDepth),
        (V::FrontFacing, _) => plain(BuiltIn::FrontFacing),
        (V::PointCoord, _) => plain(BuiltIn::PointCoord),
        (V::HelperInvocation, _) => plain(BuiltIn::HelperInvocation),
        (V::SampleID, _) => with(BuiltIn::SampleId, C::SampleRateShading),
        (V::SamplePosition, _) => with(BuiltIn::SamplePosition, C::SampleRateShading),
        (V::SampleMask | V::SampleMaskIn, _) => plain(BuiltIn::SampleMask),
        (V::FragStencilRefARB, _) => with(BuiltIn::FragStencilRefEXT, C::StencilExportEXT),
        (V::BaryCoordEXT, _) => with(BuiltIn::BaryCoordKHR, C::FragmentBarycentricKHR),
        (V::BaryCoordNoPerspEXT, _) => with(BuiltIn::BaryCoordNoPerspKHR, C::FragmentBarycentricKHR),
        (V::NumWorkGroups, _) => plain(BuiltIn::NumWorkgroups),
        (V::WorkGroupID, _) => plain(BuiltIn::WorkgroupId),
        (V::LocalInvocationID, _) => plain(BuiltIn::LocalInvocationId),
        (V::GlobalInvocationID, _) => plain(BuiltIn::GlobalInvocationId),
        (V::LocalInvocationIndex, _) => plain(BuiltIn::LocalInvocationIndex),
        (V::ViewIndex, _) => with(BuiltIn::ViewIndex, C::MultiView),
        (V::DeviceIndex, _) => with(BuiltIn::DeviceIndex, C::DeviceGroup),
        (V::ShadingRateEXT, _) => with(BuiltIn::ShadingRateKHR, C::FragmentShadingRateKHR),
        (V::PrimitiveShadingRateEXT, _) => with(BuiltIn::PrimitiveShadingRateKHR, C::FragmentShadingRateKHR),
        (V::NumSubgroups, _) => with(BuiltIn::NumSubgroups, C::GroupNonUniform),
        (V::SubgroupID, _) => with(BuiltIn::SubgroupId, C::GroupNonUniform),
        (V::SubgroupSize, _) => with(BuiltIn::SubgroupSize, C::GroupNonUniform),
        (V::SubgroupInvocationID, _) => with(BuiltIn::SubgroupLocalInvocationId, C::GroupNonUniform),
        (V::SubgroupEqMask, _) => with(BuiltIn::SubgroupEqMask, C::GroupNonUniformBallot),
        (V::SubgroupGeMask, _) => with(BuiltIn::SubgroupGeMask, C::GroupNonUniformBallot),
        (V::SubgroupGtMask, _) => with(BuiltIn::SubgroupGtMask, C::GroupNonUniformBallot),
        (V::SubgroupLeMask, _) => with(BuiltIn::SubgroupLeMask, C::GroupNonUniformBallot),
        (V::SubgroupLtMask, _) => with(BuiltIn::SubgroupLtMask, C::GroupNonUniformBallot),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// The `OpVariable` of `builtin`. One that SPIR-V lacks is an ordinary variable with the built-in's name.
    pub(super) fn builtin_variable(
        &mut self,
        builtin: Variable,
        ty: Type,
        class: StorageClass,
        flags: Flags,
    ) -> Id {
        self.find_builtin(builtin, class).unwrap_or_else(|| {
            let pointee = self.ty(ty);
            self.add_builtin(builtin, (pointee, ty), class, flags)
        })
    }

    fn find_builtin(&self, builtin: Variable, class: StorageClass) -> Option<Id> {
        let key = (identity(builtin), class);
        self.variables.builtins.iter().find(|known| (known.0, known.1) == key).map(|known| known.2)
    }

    /// Adds a variable of the SPIR-V type `pointee`, which is `ty` or an array of it.
    fn add_builtin(
        &mut self,
        builtin: Variable,
        (pointee, ty): (Id, Type),
        class: StorageClass,
        flags: Flags,
    ) -> Id {
        let pointer = self.module.pointer_type(class, pointee);
        let id = self.module.add(Section::Globals, Op::Variable, Some(pointer), &[class.into()]);
        self.module[id].span = self.site.span;
        self.name(id, builtin.name());
        self.variables.globals.push((id, class));
        self.variables.builtins.push((identity(builtin), class, id));
        let Some((builtin, capability)) = translate(identity(builtin), self.stage()) else { return id };
        self.module.decorate(id, None, Decoration::BuiltIn, Some(builtin.into()));
        capability.into_iter().for_each(|capability| self.require(capability));
        let storage = if class == StorageClass::Input { Storage::Input } else { Storage::Output };
        self.decorate_interpolation(id, None, ty, storage, flags);
        match builtin {
            BuiltIn::FragDepth => self.execution_mode(ExecutionMode::DepthReplacing, &[]),
            BuiltIn::FragStencilRefEXT => self.execution_mode(ExecutionMode::StencilRefReplacingEXT, &[]),
            // It changes when the invocation is demoted, which SPIR-V 1.6 has in its core.
            BuiltIn::HelperInvocation if self.target >= Target::Vulkan13 => {
                self.module.decorate(id, None, Decoration::Volatile, None);
            }
            _ => {}
        }
        id
    }

    fn load_builtin(&mut self, builtin: Variable, ty: Type) -> Id {
        let id = self.builtin_variable(builtin, ty, StorageClass::Input, Flags::empty());
        self.load(&Place::memory(id, StorageClass::Input, ty, Form::Plain))
    }

    /// The value of a built-in that is worked out from others.
    pub(super) fn computed_builtin(&mut self, variable: VariableId, builtin: Variable) -> Option<Place> {
        let ast = self.ast;
        let language = &ast.language;
        // Only where a draw call can name its first instance can GL's count differ from Vulkan's.
        let has_base_instance = || {
            language.version.at_least(0, 460)
                || language.enables(Extension::DrawParameters)
                || language.enables(Extension::BaseVertexBaseInstance)
        };
        let value = match builtin.canonical() {
            Variable::WorkGroupSize => self.workgroup_size(),
            Variable::InstanceID if has_base_instance() => {
                let both = [Variable::InstanceIndex, Variable::BaseInstance]
                    .map(|one| self.load_builtin(one, Type::INT));
                self.op(Op::ISub, Type::INT, &both)
            }
            Variable::ViewIDOVR => {
                let index = self.load_builtin(Variable::ViewIndex, Type::INT);
                self.convert(index, Type::INT, Scalar::Uint)
            }
            Variable::SubGroupEqMaskARB => self.mask_as_number(Variable::SubgroupEqMask),
            Variable::SubGroupGeMaskARB => self.mask_as_number(Variable::SubgroupGeMask),
            Variable::SubGroupGtMaskARB => self.mask_as_number(Variable::SubgroupGtMask),
            Variable::SubGroupLeMaskARB => self.mask_as_number(Variable::SubgroupLeMask),
            Variable::SubGroupLtMaskARB => self.mask_as_number(Variable::SubgroupLtMask),
            _ => return None,
        };
        Some(Place::value(value, ast[variable].ty))
    }

    /// The value of `ftransform()`.
    pub(crate) fn fixed_transform(&mut self) -> Id {
        let (ty, class) = (Type::Matrix(Scalar::Float, 4, 4), StorageClass::UniformConstant);
        let matrix = self.builtin_variable(Variable::ModelViewProjectionMatrix, ty, class, Flags::empty());
        let matrix = self.load(&Place::memory(matrix, class, ty, Form::Plain));
        let vertex = self.load_builtin(Variable::Vertex, Type::VEC4);
        self.op(Op::MatrixTimesVector, Type::VEC4, &[matrix, vertex])
    }

    fn mask_as_number(&mut self, mask: Variable) -> Id {
        let mask = self.load_builtin(mask, UVEC4);
        let low = self.shuffle(mask, UVEC4, &[0, 1]);
        self.op(Op::Bitcast, Type::Scalar(Scalar::Uint64), &[low])
    }

    /// The place of a member of `vertex`, if that is an element of `gl_in` or `gl_out`.
    pub(crate) fn per_vertex_place(&mut self, vertex: ExprId, member: u32) -> Option<Place> {
        let ast = self.ast;
        let (ExprKind::Index(vertices, index), Type::Struct(block)) = (ast[vertex].kind, ast[vertex].ty)
        else {
            return None;
        };
        let field = ast.fields_of(block)[member as usize];
        let builtin = field.builtin?;
        let all = ast[ast.root_variable(vertices)?];
        let class =
            if all.qualifiers.storage == Storage::Input { StorageClass::Input } else { StorageClass::Output };
        let id = self.find_builtin(builtin, class).unwrap_or_else(|| {
            let count = ast.dimensions(all.ty).next().and_then(ArraySize::count).unwrap_or(1);
            let operands = [self.ty(field.ty).into(), Operand::Id(self.uint(count))];
            let array = self.module.intern(Op::TypeArray, None, &operands);
            let id = self.add_builtin(
                builtin,
                (array, field.ty),
                class,
                field.qualifiers.flags | all.qualifiers.flags,
            );
            self.mark_relaxed(id, is_relaxed(field.qualifiers.precision));
            let block = if class == StorageClass::Input { "gl_in" } else { "gl_out" };
            self.name(id, &[block, builtin.name()].join("."));
            id
        });
        let mut place = Place::memory(id, class, all.ty, Form::Plain).qualified(&field.qualifiers);
        self.index(&mut place, index);
        Some(place.retyped(field.ty))
    }
}

/// The one variable that stands for all with the same meaning in Vulkan.
fn identity(builtin: Variable) -> Variable {
    match builtin.canonical() {
        Variable::VertexID => Variable::VertexIndex,
        Variable::InstanceID => Variable::InstanceIndex,
        other => other,
    }
}
