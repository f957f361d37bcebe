//! Layout qualifiers, kept as the short lists that the user wrote.

use std::fmt;

use shaderlens_base::{List, named_enum};
use shaderlens_types::ImageFormat;

use crate::Ast;

named_enum! {
    /// A name inside `layout(...)`. Those up to `num_views` take a value.
    pub enum LayoutKey {
        Location = "location",
        Component = "component",
        Index = "index",
        Binding = "binding",
        Set = "set",
        Offset = "offset",
        Align = "align",
        ConstantId = "constant_id",
        InputAttachmentIndex = "input_attachment_index",
        XfbBuffer = "xfb_buffer",
        XfbOffset = "xfb_offset",
        XfbStride = "xfb_stride",
        Stream = "stream",
        BufferReferenceAlign = "buffer_reference_align",
        LocalSizeX = "local_size_x",
        LocalSizeY = "local_size_y",
        LocalSizeZ = "local_size_z",
        LocalSizeXId = "local_size_x_id",
        LocalSizeYId = "local_size_y_id",
        LocalSizeZId = "local_size_z_id",
        Vertices = "vertices",
        MaxVertices = "max_vertices",
        Invocations = "invocations",
        NumViews = "num_views",
        Shared = "shared",
        Packed = "packed",
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
        RowMajor = "row_major",
        ColumnMajor = "column_major",
        PushConstant = "push_constant",
        BufferReference = "buffer_reference",
        Points = "points",
        Lines = "lines",
        LinesAdjacency = "lines_adjacency",
        Triangles = "triangles",
        TrianglesAdjacency = "triangles_adjacency",
        LineStrip = "line_strip",
        TriangleStrip = "triangle_strip",
        Quads = "quads",
        Isolines = "isolines",
        EqualSpacing = "equal_spacing",
        FractionalEvenSpacing = "fractional_even_spacing",
        FractionalOddSpacing = "fractional_odd_spacing",
        Cw = "cw",
        Ccw = "ccw",
        PointMode = "point_mode",
        OriginUpperLeft = "origin_upper_left",
        PixelCenterInteger = "pixel_center_integer",
        EarlyFragmentTests = "early_fragment_tests",
        DepthAny = "depth_any",
        DepthGreater = "depth_greater",
        DepthLess = "depth_less",
        DepthUnchanged = "depth_unchanged",
        PrimitiveCulling = "primitive_culling",
        BlendSupportMultiply = "blend_support_multiply",
        BlendSupportScreen = "blend_support_screen",
        BlendSupportOverlay = "blend_support_overlay",
        BlendSupportDarken = "blend_support_darken",
        BlendSupportLighten = "blend_support_lighten",
        BlendSupportColordodge = "blend_support_colordodge",
        BlendSupportColorburn = "blend_support_colorburn",
        BlendSupportHardlight = "blend_support_hardlight",
        BlendSupportSoftlight = "blend_support_softlight",
        BlendSupportDifference = "blend_support_difference",
        BlendSupportExclusion = "blend_support_exclusion",
        BlendSupportHslHue = "blend_support_hsl_hue",
        BlendSupportHslSaturation = "blend_support_hsl_saturation",
        BlendSupportHslColor = "blend_support_hsl_color",
        BlendSupportHslLuminosity = "blend_support_hsl_luminosity",
        BlendSupportAllEquations = "blend_support_all_equations",
        /// : stands for the name of any [`ImageFormat`], whose position in `ALL` is the entry's value.
        Format = "image format",
    }
}

impl LayoutKey {
    /// Whether the name is followed by `= value`.
    pub fn takes_value(self) -> bool {
        self <= Self::NumViews
    }
}

/// One name inside `layout(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutEntry {
    /// The name.
    pub key: LayoutKey,
    /// Its value, or 0 if it takes none.
    pub value: u32,
}

impl fmt::Display for LayoutEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key {
            LayoutKey::Format => ImageFormat::ALL[self.value as usize].fmt(f),
            key if key.takes_value() => write!(f, "{key} = {}", self.value),
            key => key.fmt(f),
        }
    }
}

/// The layout qualifiers of one declaration. Of those that override each other, only the last is kept.
pub type Layout = List<LayoutEntry>;

named_enum! {
    /// The rules that place a block's members. `shared` and `packed` leave the choice to us: uniform
    /// blocks then get `std140`, and storage blocks `std430`.
    pub enum Packing {
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
    }
}

impl Ast {
    /// The value that `layout` gives for `key`.
    pub fn layout_value(&self, layout: Layout, key: LayoutKey) -> Option<u32> {
        self[layout].iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// Whether `layout` names `key`.
    pub fn layout_has(&self, layout: Layout, key: LayoutKey) -> bool {
        self.layout_value(layout, key).is_some()
    }

    /// The image format that `layout` names.
    pub fn layout_format(&self, layout: Layout) -> Option<ImageFormat> {
        self.layout_value(layout, LayoutKey::Format).map(|index| ImageFormat::ALL[index as usize])
    }

    /// A copy of `layout` in which `key` has `value`, or is gone if that is `None`.
    pub fn layout_with(&mut self, layout: Layout, key: LayoutKey, value: Option<u32>) -> Layout {
        let mut entries: smallvec::SmallVec<[LayoutEntry; 8]> =
            self[layout].iter().copied().filter(|entry| entry.key != key).collect();
        entries.extend(value.map(|value| LayoutEntry { key, value }));
        self.layouts.add(entries)
    }
}
