//! The entry point and its execution modes.

use shaderlens_ast::{Layout, LayoutKey};
use shaderlens_base::Stage;
use shaderlens_builtins::Variable;
use shaderlens_ir::{Id, Operand, Section, Value};
use shaderlens_types::{Scalar, Type};
use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op,
    SourceLanguage, StorageClass,
};

use crate::lowerer::{Operands, with_ids};
use crate::{Lowerer, Target};

type Modes = [(LayoutKey, ExecutionMode)];

const DOMAINS: &Modes = &[
    (LayoutKey::Triangles, ExecutionMode::Triangles),
    (LayoutKey::Quads, ExecutionMode::Quads),
    (LayoutKey::Isolines, ExecutionMode::Isolines),
];

const SPACINGS: &Modes = &[
    (LayoutKey::FractionalEvenSpacing, ExecutionMode::SpacingFractionalEven),
    (LayoutKey::FractionalOddSpacing, ExecutionMode::SpacingFractionalOdd),
];

const INPUT_PRIMITIVES: &Modes = &[
    (LayoutKey::Points, ExecutionMode::InputPoints),
    (LayoutKey::Lines, ExecutionMode::InputLines),
    (LayoutKey::LinesAdjacency, ExecutionMode::InputLinesAdjacency),
    (LayoutKey::Triangles, ExecutionMode::Triangles),
    (LayoutKey::TrianglesAdjacency, ExecutionMode::InputTrianglesAdjacency),
];

const OUTPUT_PRIMITIVES: &Modes = &[
    (LayoutKey::Points, ExecutionMode::OutputPoints),
    (LayoutKey::LineStrip, ExecutionMode::OutputLineStrip),
    (LayoutKey::TriangleStrip, ExecutionMode::OutputTriangleStrip),
];

const DEPTHS: &Modes = &[
    (LayoutKey::DepthGreater, ExecutionMode::DepthGreater),
    (LayoutKey::DepthLess, ExecutionMode::DepthLess),
    (LayoutKey::DepthUnchanged, ExecutionMode::DepthUnchanged),
];

const LOCAL_SIZES: [(LayoutKey, LayoutKey); 3] = [
    (LayoutKey::LocalSizeX, LayoutKey::LocalSizeXId),
    (LayoutKey::LocalSizeY, LayoutKey::LocalSizeYId),
    (LayoutKey::LocalSizeZ, LayoutKey::LocalSizeZId),
];

impl Lowerer<'_> {
    pub(crate) fn entry_point(&mut self, main: Id) {
        let model = self.stage_modes();
        self.transform_feedback();
        let name = Operand::Text(self.module.add_text("main"));
        let mut operands = Operands::from_slice(&[model.into(), main.into(), name]);
        for &(variable, class) in &self.variables.globals {
            if self.target >= Target::Vulkan12 || matches!(class, StorageClass::Input | StorageClass::Output)
            {
                operands.push(variable.into());
            }
        }
        let main_span = self.module[main].span;
        let entry = self.module.add(Section::EntryPoints, Op::EntryPoint, None, &operands);
        self.module[entry].span = main_span;

        let has_references = self.module.has_capability(Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_references { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        self.module.add(
            Section::MemoryModel,
            Op::MemoryModel,
            None,
            &[addressing.into(), MemoryModel::GLSL450.into()],
        );
        let version = self.ast.language.version;
        let language = if version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        self.module.add(
            Section::Debug,
            Op::Source,
            None,
            &[language.into(), Operand::Literal(version.number.into())],
        );
    }

    /// Gives the entry point `mode`, unless it has it.
    pub(crate) fn execution_mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        let mut operands = Operands::from_slice(&[mode.into()]);
        operands.extend(literals.iter().copied().map(Operand::Literal));
        self.add_mode(Op::ExecutionMode, operands);
    }

    fn add_mode(&mut self, op: Op, mut operands: Operands) {
        let Some(main) = self.module.first(Section::Functions.id()) else { return };
        operands.insert(0, main.into());
        if !self
            .module
            .section(Section::ExecutionModes)
            .any(|known| *self.module.operands(known) == *operands)
        {
            self.module.add(Section::ExecutionModes, op, None, &operands);
        }
    }

    /// Adds the first of `modes` that `layout` asks for, or else `default`. Returns whether there was one.
    fn mode_from(&mut self, layout: Layout, modes: &Modes, default: Option<ExecutionMode>) -> bool {
        let asked = modes.iter().find(|(key, _)| self.ast.layout_has(layout, *key)).map(|&(_, mode)| mode);
        asked.or(default).inspect(|&mode| self.execution_mode(mode, &[])).is_some()
    }

    fn stage_modes(&mut self) -> ExecutionModel {
        let ast = self.ast;
        let (input, output) = (ast.input_layout, ast.output_layout);
        if ast.layout_has(input, LayoutKey::PrimitiveCulling)
            || ast.layout_has(output, LayoutKey::PrimitiveCulling)
        {
            self.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        match self.stage() {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessControl => {
                self.require(Capability::Tessellation);
                if let Some(vertices) = ast.layout_value(output, LayoutKey::Vertices) {
                    self.execution_mode(ExecutionMode::OutputVertices, &[vertices]);
                }
                ExecutionModel::TessellationControl
            }
            Stage::TessEvaluation => {
                self.require(Capability::Tessellation);
                self.mode_from(input, DOMAINS, None);
                self.mode_from(input, SPACINGS, Some(ExecutionMode::SpacingEqual));
                let clockwise = [(LayoutKey::Cw, ExecutionMode::VertexOrderCw)];
                self.mode_from(input, &clockwise, Some(ExecutionMode::VertexOrderCcw));
                self.mode_from(input, &[(LayoutKey::PointMode, ExecutionMode::PointMode)], None);
                ExecutionModel::TessellationEvaluation
            }
            Stage::Geometry => {
                self.geometry_modes();
                ExecutionModel::Geometry
            }
            Stage::Fragment => {
                self.fragment_modes();
                ExecutionModel::Fragment
            }
            Stage::Compute => {
                self.compute_modes();
                ExecutionModel::GLCompute
            }
        }
    }

    fn geometry_modes(&mut self) {
        let ast = self.ast;
        self.require(Capability::Geometry);
        if !(self.mode_from(ast.input_layout, INPUT_PRIMITIVES, None)
            && self.mode_from(ast.output_layout, OUTPUT_PRIMITIVES, None))
        {
            let span = ast.main.map_or(ast.span, |main| ast[main].span);
            self.unsupported(span, "a geometry shader must declare its input and output primitives");
        }
        // Vulkan wants room for a vertex even when none is emitted.
        let count = |layout, key| ast.layout_value(layout, key).unwrap_or(1).max(1);
        self.execution_mode(ExecutionMode::Invocations, &[count(ast.input_layout, LayoutKey::Invocations)]);
        self.execution_mode(
            ExecutionMode::OutputVertices,
            &[count(ast.output_layout, LayoutKey::MaxVertices)],
        );
    }

    fn fragment_modes(&mut self) {
        let ast = self.ast;
        self.execution_mode(ExecutionMode::OriginUpperLeft, &[]);
        self.mode_from(
            ast.input_layout,
            &[(LayoutKey::EarlyFragmentTests, ExecutionMode::EarlyFragmentTests)],
            None,
        );
        if let Some(position) = self.variables.declaration_of(ast, Variable::FragCoord) {
            let integer = [(LayoutKey::PixelCenterInteger, ExecutionMode::PixelCenterInteger)];
            self.mode_from(ast[position].qualifiers.layout, &integer, None);
        }
        if let Some(depth) = self.variables.declaration_of(ast, Variable::FragDepth) {
            self.mode_from(ast[depth].qualifiers.layout, DEPTHS, None);
        }
    }

    fn compute_modes(&mut self) {
        let (ast, layout) = (self.ast, self.ast.input_layout);
        if LOCAL_SIZES.iter().any(|&(_, id)| ast.layout_has(layout, id)) {
            let size = self.workgroup_size();
            if self.target >= Target::Vulkan13 {
                let sizes: Vec<Id> = self.module.operand_ids(size).collect();
                return self
                    .add_mode(Op::ExecutionModeId, with_ids(&[ExecutionMode::LocalSizeId.into()], &sizes));
            }
            self.module.decorate(size, None, Decoration::BuiltIn, Some(BuiltIn::WorkgroupSize.into()));
        }
        let sizes = LOCAL_SIZES.map(|(size, _)| ast.layout_value(layout, size).unwrap_or(1));
        self.execution_mode(ExecutionMode::LocalSize, &sizes);
    }

    /// The value of `gl_WorkGroupSize`.
    pub(crate) fn workgroup_size(&mut self) -> Id {
        if let Some(known) = self.constants.workgroup_size {
            return known;
        }
        let (ast, layout) = (self.ast, self.ast.input_layout);
        let sizes = LOCAL_SIZES.map(|(size, id)| {
            let size = ast.layout_value(layout, size).unwrap_or(1);
            match ast.layout_value(layout, id) {
                Some(constant_id) => self.spec_constant(Type::UINT, Value::Uint(size.into()), constant_id),
                None => self.uint(size),
            }
        });
        let size = self.construct(Type::Vector(Scalar::Uint, 3), &sizes);
        *self.constants.workgroup_size.insert(size)
    }
}
