//! The language of a module, and the layout qualifiers of its stage.

use shaderlens_ast::{Ast, LayoutEntry, LayoutKey, StmtKind};
use shaderlens_base::{
    Diagnostics, Dialect, ExtensionSet, Interner, Language, Profile, Span, Stage, Version,
};
use shaderlens_ir::{Id, Module, Operand, Section, Value};
use shaderlens_types::Storage;
use spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Op};

use super::Decorations;
use crate::lifter::Lifter;

pub(super) const LOCAL_SIZES: [(LayoutKey, LayoutKey); 3] = [
    (LayoutKey::LocalSizeX, LayoutKey::LocalSizeXId),
    (LayoutKey::LocalSizeY, LayoutKey::LocalSizeYId),
    (LayoutKey::LocalSizeZ, LayoutKey::LocalSizeZId),
];

/// A tree with nothing in it, in the language that `module` is lifted to.
pub(crate) fn empty_shader(module: &Module, diagnostics: &mut Diagnostics) -> Option<Ast> {
    let mut entries = module.section(Section::EntryPoints);
    let (Some(entry), None) = (entries.next(), entries.next()) else {
        diagnostics.error(Span::NONE, "GLSL can be made only from a module with exactly one entry point");
        return None;
    };
    let stage = match module.operands(entry).first() {
        Some(Operand::ExecutionModel(ExecutionModel::Vertex)) => Stage::Vertex,
        Some(Operand::ExecutionModel(ExecutionModel::TessellationControl)) => Stage::TessControl,
        Some(Operand::ExecutionModel(ExecutionModel::TessellationEvaluation)) => Stage::TessEvaluation,
        Some(Operand::ExecutionModel(ExecutionModel::Geometry)) => Stage::Geometry,
        Some(Operand::ExecutionModel(ExecutionModel::Fragment)) => Stage::Fragment,
        Some(Operand::ExecutionModel(ExecutionModel::GLCompute)) => Stage::Compute,
        _ => {
            diagnostics.error(
                module[entry].span,
                "GLSL can be made only for the five drawing stages and for compute",
            );
            return None;
        }
    };
    let number = if module.has_capability(Capability::RayQueryKHR) { 460 } else { 450 };
    let version = Version { number, profile: Profile::Core };
    let language = Language { version, stage, dialect: Dialect::Vulkan, extensions: ExtensionSet::default() };
    Some(Ast::new(language, module[entry].span, Interner::with_capacity(64)))
}

/// The qualifier for `mode` in `stage`, and whether it is one of the inputs.
fn qualifier(mode: ExecutionMode, stage: Stage) -> Option<(LayoutKey, bool)> {
    use ExecutionMode as Mode;
    use LayoutKey as Key;
    Some(match (mode, stage) {
        (Mode::OutputVertices, Stage::TessControl) => (Key::Vertices, false),
        (Mode::Triangles, Stage::TessEvaluation | Stage::Geometry) => (Key::Triangles, true),
        (Mode::Quads, Stage::TessEvaluation) => (Key::Quads, true),
        (Mode::Isolines, Stage::TessEvaluation) => (Key::Isolines, true),
        (Mode::SpacingEqual, Stage::TessEvaluation) => (Key::EqualSpacing, true),
        (Mode::SpacingFractionalEven, Stage::TessEvaluation) => (Key::FractionalEvenSpacing, true),
        (Mode::SpacingFractionalOdd, Stage::TessEvaluation) => (Key::FractionalOddSpacing, true),
        (Mode::VertexOrderCw, Stage::TessEvaluation) => (Key::Cw, true),
        (Mode::VertexOrderCcw, Stage::TessEvaluation) => (Key::Ccw, true),
        (Mode::PointMode, Stage::TessEvaluation) => (Key::PointMode, true),
        (Mode::InputPoints, _) => (Key::Points, true),
        (Mode::InputLines, _) => (Key::Lines, true),
        (Mode::InputLinesAdjacency, _) => (Key::LinesAdjacency, true),
        (Mode::InputTrianglesAdjacency, _) => (Key::TrianglesAdjacency, true),
        (Mode::Invocations, _) => (Key::Invocations, true),
        (Mode::OutputPoints, _) => (Key::Points, false),
        (Mode::OutputLineStrip, _) => (Key::LineStrip, false),
        (Mode::OutputTriangleStrip, _) => (Key::TriangleStrip, false),
        (Mode::OutputVertices, Stage::Geometry) => (Key::MaxVertices, false),
        (Mode::EarlyFragmentTests, _) => (Key::EarlyFragmentTests, true),
        _ => return None,
    })
}

/// Whether `mode` needs no qualifier of the stage: GLSL implies it, it goes with a built-in variable, it is only a
/// hint, or it is one that either stage of tessellation may have, and GLSL wants in the other.
fn is_implied(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(mode, OriginUpperLeft | PixelCenterInteger | Xfb | StencilRefReplacingEXT | LocalSizeHint)
        || matches!(
            mode,
            DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | LocalSize | LocalSizeId
        )
        || matches!(
            mode,
            OutputVertices | Triangles | Quads | Isolines | PointMode | VertexOrderCw | VertexOrderCcw
        )
        || matches!(mode, SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd)
}

impl Lifter<'_> {
    /// The operands that follow `mode`, if the entry point has it.
    pub(super) fn mode(&self, mode: ExecutionMode) -> Option<&[Operand]> {
        let mut modes =
            self.module.section(Section::ExecutionModes).filter_map(|id| self.module.operands(id).get(1..));
        modes.find_map(|operands| operands.strip_prefix(&[mode.into()]))
    }

    pub(super) fn stage_layouts(&mut self) -> Option<()> {
        let (module, stage) = (self.module, self.ast.language.stage);
        let (mut input, mut output) = (Vec::new(), Vec::new());
        for id in module.section(Section::ExecutionModes) {
            self.visit(id);
            let [_, Operand::ExecutionMode(mode), values @ ..] = module.operands(id) else { return None };
            match qualifier(*mode, stage) {
                Some((key, is_input)) => {
                    let entry = LayoutEntry {
                        key,
                        value: values.first().and_then(|value| value.word()).unwrap_or(0),
                    };
                    if (key, entry.value) != (LayoutKey::Invocations, 1) {
                        (if is_input { &mut input } else { &mut output }).push(entry);
                    }
                }
                None if is_implied(*mode) => {}
                None => return self.refuse(format!("the execution mode `{mode:?}`")),
            }
        }
        if stage == Stage::Compute {
            self.local_size(&mut input)?;
        }
        (self.ast.input_layout, self.ast.output_layout) =
            (self.ast.layouts.add(input), self.ast.layouts.add(output));
        for (storage, layout) in
            [(Storage::Input, self.ast.input_layout), (Storage::Output, self.ast.output_layout)]
        {
            if !layout.is_empty() {
                let item = self.build().stmt(StmtKind::Defaults(storage, layout));
                self.ast.items.push(item);
            }
        }
        Some(())
    }

    /// A constant that is marked as the size overrides the execution mode.
    fn local_size(&mut self, input: &mut Vec<LayoutEntry>) -> Option<()> {
        let module = self.module;
        let is_size = |&id: &Id| {
            matches!(module[id].op, Op::ConstantComposite | Op::SpecConstantComposite)
                && Decorations::of(module, id).builtin == Some(BuiltIn::WorkgroupSize)
        };
        let marked = module.section(Section::Globals).find(is_size).map(|id| module.operands(id));
        let extents =
            marked.or(self.mode(ExecutionMode::LocalSizeId)).or(self.mode(ExecutionMode::LocalSize));
        for (extent, (key, id_key)) in extents.unwrap_or_default().to_vec().into_iter().zip(LOCAL_SIZES) {
            let (value, id) = match extent {
                Operand::Id(id) => match self.default_of(id) {
                    Some(Value::Uint(value)) => {
                        (value as u32, Decorations::of(module, id).value(LayoutKey::ConstantId))
                    }
                    Some(Value::Int(value)) => {
                        (value as u32, Decorations::of(module, id).value(LayoutKey::ConstantId))
                    }
                    _ => {
                        return self
                            .refuse("a workgroup size that is computed from specialisation constants");
                    }
                },
                literal => (literal.word()?, None),
            };
            input.extend((value != 1 || key == LayoutKey::LocalSizeX).then_some(LayoutEntry { key, value }));
            input.extend(id.map(|value| LayoutEntry { key: id_key, value }));
        }
        Some(())
    }
}
