//! Declarations such as `layout(triangles) in;`, which describe the stage or set defaults for what follows.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Constness, Layout, LayoutEntry, LayoutKey, Packing, StmtKind};
use shaderlens_base::{Extension::*, Requirement, Span, Stage};
use shaderlens_types::{Flags, Storage};

use super::layout::{Target, rivals};
use super::{Checker, Specifiers, feature};
use crate::word::StorageWord;

/// What earlier declarations have set for later ones.
#[derive(Default)]
pub struct Defaults {
    uniform_blocks: Layout,
    storage_blocks: Layout,
    pub xfb_buffer: Option<u32>,
    pub stream: Option<u32>,
    /// The stride of each transform feedback buffer that has been given one.
    pub xfb_strides: FxHashMap<u32, u32>,
    /// For each binding, the offset of the next atomic counter.
    pub counter_offsets: FxHashMap<u32, u32>,
    /// The redeclaration of the `gl_PerVertex` that has no instance name.
    pub per_vertex_output: Option<Span>,
    /// The push constant block.
    pub push_constants: Option<Span>,
    /// The first use of `gl_WorkGroupSize`.
    workgroup_size_use: Option<Span>,
}

const WORKGROUP_KEYS: std::ops::RangeInclusive<LayoutKey> = LayoutKey::LocalSizeX..=LayoutKey::LocalSizeZId;

impl Checker<'_> {
    /// Qualifiers with nothing after them.
    pub fn defaults(&mut self, specifiers: &Specifiers) -> StmtKind {
        use StorageWord::{Buffer, In, Out, Uniform};
        if specifiers.layout_value(LayoutKey::PrimitiveCulling).is_some() {
            self.require(
                Requirement::new(0, 0, &[RayFlagsPrimitiveCulling]),
                "`primitive_culling`",
                specifiers.span,
            );
            return StmtKind::Defaults(
                Storage::Global,
                self.ast.layouts.add([LayoutEntry { key: LayoutKey::PrimitiveCulling, value: 0 }]),
            );
        }
        if !self.at_top_level()
            || specifiers.precision.is_some()
            || !matches!(specifiers.storage, Some(In | Out | Uniform | Buffer))
        {
            self.error(specifiers.span, "these qualifiers declare nothing");
            return StmtKind::Error;
        }
        self.allow_keywords(
            specifiers,
            Flags::empty(),
            &[In, Out, Uniform, Buffer],
            "a declaration without a variable",
        );
        let storage = self.global_storage(specifiers);
        let layout = self.layout(specifiers, storage, Target::Defaults);
        for index in 0..layout.len() {
            let entry = self.ast[layout][index];
            match (storage, entry.key) {
                (Storage::Uniform, _) => {
                    self.defaults.uniform_blocks = self.overridden(self.defaults.uniform_blocks, entry)
                }
                (Storage::Buffer, _) => {
                    self.defaults.storage_blocks = self.overridden(self.defaults.storage_blocks, entry)
                }
                (_, LayoutKey::XfbBuffer) => self.defaults.xfb_buffer = Some(entry.value),
                (_, LayoutKey::Stream) => self.defaults.stream = Some(entry.value),
                (_, LayoutKey::XfbStride) => {}
                (Storage::Input, _) => {
                    self.ast.input_layout = self.merged(self.ast.input_layout, entry, specifiers.span)
                }
                _ => self.ast.output_layout = self.merged(self.ast.output_layout, entry, specifiers.span),
            }
        }
        self.note_xfb_stride(layout, specifiers.span);
        self.size_waiting_arrays();
        StmtKind::Defaults(storage, layout)
    }

    fn overridden(&mut self, layout: Layout, entry: LayoutEntry) -> Layout {
        let kept: Vec<_> = self.ast[layout]
            .iter()
            .copied()
            .filter(|earlier| !rivals(entry.key).contains(&earlier.key))
            .collect();
        self.ast.layouts.add(kept.into_iter().chain([entry]))
    }

    /// The stage's `layout` with `entry`, which must not contradict it.
    fn merged(&mut self, layout: Layout, entry: LayoutEntry, span: Span) -> Layout {
        match self.ast[layout].iter().find(|earlier| rivals(entry.key).contains(&earlier.key)) {
            Some(&earlier) if earlier != entry => {
                self.error(span, format!("`{entry}` contradicts the earlier `{earlier}`"));
                layout
            }
            Some(_) => layout,
            None => {
                if let Some(used) =
                    self.defaults.workgroup_size_use.filter(|_| WORKGROUP_KEYS.contains(&entry.key))
                {
                    self.error(used, "`gl_WorkGroupSize` is used before the size is declared")
                        .note_at(span, "it is declared here");
                    self.defaults.workgroup_size_use = None;
                }
                self.overridden(layout, entry)
            }
        }
    }

    /// What `key` needs in `layout(key) in;` or `layout(key) out;`, if this stage has it.
    pub(super) fn stage_layout_needs(&self, key: LayoutKey, storage: Storage) -> Option<Requirement> {
        use LayoutKey::*;
        let needs = Requirement::new;
        let always = needs(100, 110, &[]);
        Some(match (self.language.stage, storage == Storage::Input, key) {
            (Stage::Vertex, true, NumViews) => needs(0, 0, &[MultiviewOvr]),
            (Stage::TessControl, false, Vertices) => always,
            (Stage::TessEvaluation, true, Triangles | Quads | Isolines) => always,
            (Stage::TessEvaluation, true, _) if (EqualSpacing..=PointMode).contains(&key) => always,
            (Stage::Geometry, true, Points | Lines | LinesAdjacency | Triangles | TrianglesAdjacency) => {
                always
            }
            (Stage::Geometry, true, Invocations) => needs(310, 400, &[GpuShader5]),
            (Stage::Geometry, false, Points | LineStrip | TriangleStrip | MaxVertices) => always,
            (Stage::Geometry, false, Stream) => needs(0, 400, &[GpuShader5]),
            (Stage::Fragment, true, EarlyFragmentTests) => needs(310, 420, &[ImageLoadStore]),
            (Stage::Fragment, false, _)
                if (BlendSupportMultiply..=BlendSupportAllEquations).contains(&key) =>
            {
                needs(320, 0, &[BlendEquationAdvanced])
            }
            (Stage::Compute, true, LocalSizeX | LocalSizeY | LocalSizeZ) => always,
            (Stage::Compute, true, LocalSizeXId | LocalSizeYId | LocalSizeZId) => self.vulkan_only()?,
            (Stage::Fragment | Stage::Compute, ..) => return None,
            (_, false, XfbBuffer | XfbStride) => feature::ENHANCED_LAYOUTS,
            _ => return None,
        })
    }

    /// The packing and the matrix order of a block with `layout`, after the defaults for its `storage`.
    pub(super) fn block_rules(&self, layout: Layout, storage: Storage) -> (Packing, bool) {
        let is_push_constant = self.ast.layout_has(layout, LayoutKey::PushConstant);
        let defaults = if storage == Storage::Buffer {
            self.defaults.storage_blocks
        } else {
            self.defaults.uniform_blocks
        };
        let keys = |layout: Layout| self.ast[layout].iter().map(|entry| entry.key);
        let find = |like, defaults| keys(layout).chain(keys(defaults)).find(|key| rivals(like).contains(key));
        let packing = match find(LayoutKey::Std140, if is_push_constant { Layout::EMPTY } else { defaults }) {
            Some(LayoutKey::Std140) => Packing::Std140,
            Some(LayoutKey::Std430) => Packing::Std430,
            Some(LayoutKey::Scalar) => Packing::Scalar,
            _ if storage == Storage::Buffer || is_push_constant => Packing::Std430,
            _ => Packing::Std140,
        };
        (packing, find(LayoutKey::RowMajor, defaults) == Some(LayoutKey::RowMajor))
    }

    /// Gives an output the current stream, and the current transform feedback buffer if it is `captured`.
    pub(super) fn inherit_output_defaults(&mut self, layout: &mut Layout, is_captured: bool, span: Span) {
        self.inherit_layout(layout, LayoutKey::Stream, self.defaults.stream.filter(|&stream| stream != 0));
        self.inherit_layout(
            layout,
            LayoutKey::XfbBuffer,
            is_captured.then(|| self.defaults.xfb_buffer.unwrap_or(0)),
        );
        self.note_xfb_stride(*layout, span);
    }

    fn note_xfb_stride(&mut self, layout: Layout, span: Span) {
        if let Some(stride) = self.ast.layout_value(layout, LayoutKey::XfbStride) {
            let buffer =
                self.ast.layout_value(layout, LayoutKey::XfbBuffer).or(self.defaults.xfb_buffer).unwrap_or(0);
            if let Some(earlier) =
                self.defaults.xfb_strides.insert(buffer, stride).filter(|&earlier| earlier != stride)
            {
                self.error(
                    span,
                    format!("`xfb_stride = {stride}` contradicts the earlier {earlier} for buffer {buffer}"),
                );
            }
        }
    }

    pub(super) fn input_primitive_vertices(&self) -> Option<u32> {
        self.ast[self.ast.input_layout].iter().find_map(|entry| match entry.key {
            LayoutKey::Points => Some(1),
            LayoutKey::Lines => Some(2),
            LayoutKey::Triangles => Some(3),
            LayoutKey::LinesAdjacency => Some(4),
            LayoutKey::TrianglesAdjacency => Some(6),
            _ => None,
        })
    }

    pub(super) fn output_patch_vertices(&self) -> Option<u32> {
        self.ast.layout_value(self.ast.output_layout, LayoutKey::Vertices)
    }

    /// The value of `gl_WorkGroupSize`, which is first used at `span`.
    pub(super) fn workgroup_size(&mut self, span: Span) -> ([u32; 3], Constness) {
        use LayoutKey::*;
        self.defaults.workgroup_size_use = Some(span);
        let value = |key| self.ast.layout_value(self.ast.input_layout, key);
        let is_specialized =
            [LocalSizeXId, LocalSizeYId, LocalSizeZId].into_iter().any(|key| value(key).is_some());
        let size = [LocalSizeX, LocalSizeY, LocalSizeZ].map(|key| value(key).unwrap_or(1));
        (size, if is_specialized { Constness::Specialization } else { Constness::Constant })
    }

    /// Checks that the version, with the extensions that the shader enabled, has this stage.
    pub(super) fn check_stage_exists(&mut self) {
        let needs = match self.language.stage {
            Stage::Vertex | Stage::Fragment => return,
            Stage::TessControl | Stage::TessEvaluation => Requirement::new(320, 400, &[TessellationShader]),
            Stage::Geometry => Requirement::new(320, 150, &[GeometryShader]),
            Stage::Compute => Requirement::new(310, 430, &[ComputeShader]),
        };
        if !self.ast.language.meets(needs) {
            let what = format!("a {} shader", self.language.stage.description());
            self.unavailable(&[needs], &what, self.version_span.unwrap_or(self.first_token));
        }
    }
}
