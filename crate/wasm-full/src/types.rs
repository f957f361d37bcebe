//! What crosses to the page. Numbers that are only shown cross as text, spelt as GLSL spells them.

use serde::{Serialize, Serializer};
use shaderlens_share::SourceRange;

/// What one slice of the check found.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CheckSlice {
    /// The marks that are new. In the end each pass of each shader has one; `parse` and `lower` have none.
    pub marks: Vec<Mark>,
    pub is_done: bool,
}

/// What one pass did to what one shader computes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Mark {
    /// The shader's position in the pipeline.
    pub shader: u32,
    /// The position of the pass among the shader's steps.
    pub step: u32,
    /// `unchanged` is for a pass that left the shader as it was, and `meant` for one that is meant to differ.
    #[cfg_attr(test, ts(type = r#""unchanged" | "same" | "differs" | "meant" | "unchecked""#))]
    pub verdict: &'static str,
    /// The verdict in words, with how much was compared or why nothing was. Code is in backquotes.
    pub message: String,
    /// What stood in the way of a check, such as an endless loop.
    pub range: Option<SourceRange>,
    /// Always there for `differs`, and for `meant` if a difference showed.
    pub difference: Option<Difference>,
}

/// One result that a pass changed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Difference {
    /// Which result, such as "`gl_Position` of vertex 2".
    pub place: String,
    pub before: String,
    pub after: String,
    /// The inputs on which it happens.
    pub inputs: Vec<NamedValue>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

/// Why there is no result.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Refusal {
    /// The reason, with code in backquotes.
    pub refusal: String,
    pub range: Option<SourceRange>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { refusal: reason.into(), range: None }
    }
}

/// All that a draw takes. The depth test, blending and culling are off, and the picture starts as zeros.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub width: u32,
    pub height: u32,
    /// Whether a uniform follows the preview's time.
    pub uses_time: bool,
    /// Each scalar, vector and matrix among the uniforms.
    pub uniforms: Vec<SceneUniform>,
    pub textures: Vec<SceneTexture>,
    /// The inputs of the vertex shader in a `WebGlProgram`.
    pub attributes: Vec<SceneAttribute>,
    pub vertex_count: u32,
    /// Whether each vertex is a point. Otherwise each three are a triangle.
    pub is_points: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SceneUniform {
    /// As OpenGL spells it, such as `lights[2].color`. It is also the name for `Preview.values`.
    pub name: String,
    /// The uniform block that holds it.
    pub block: Option<String>,
    /// Such as `vec3`.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its numbers, column by column.
    pub values: Vec<f64>,
    /// What they would be if the preview did not set them.
    pub defaults: Vec<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneTexture {
    /// As OpenGL spells it. It is also the name for `Preview.textures` and `Runner.texture`.
    pub name: String,
    /// Such as `sampler2D`.
    #[serde(rename = "type")]
    pub ty: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneAttribute {
    pub name: String,
    /// Such as `vec3`.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its numbers, vertex by vertex.
    pub values: Vec<f64>,
}

/// A texture with the state of its sampler. A shadow sampler compares with `LEQUAL`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextureData {
    /// All mipmap levels, from the largest.
    pub levels: Vec<TextureLevel>,
    /// `linear` is `LINEAR_MIPMAP_LINEAR`, and `nearest` is `NEAREST_MIPMAP_NEAREST`.
    #[cfg_attr(test, ts(type = r#""linear" | "nearest""#))]
    pub filter: &'static str,
    #[cfg_attr(test, ts(type = r#""repeat" | "clamp""#))]
    pub wrap: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextureLevel {
    /// The width, the height, and the depth or the number of layers. A cube has six, in OpenGL's order.
    pub size: [u32; 3],
    /// Four channels of 32 bits for each texel, from `t` = 0: floats, or integers for an integer sampler. A depth is
    /// in the first.
    #[cfg_attr(test, ts(type = "Uint8Array"))]
    pub bytes: Bytes,
}

/// A program that WebGL 2 takes as it is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WebGlProgram {
    pub vertex: String,
    pub fragment: String,
    /// How it falls short of what was asked for, such as that it lacks the passes on the IR.
    pub note: Option<String>,
}

/// What the interpreter drew.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// RGBA as `readPixels` gives it: the bottom row first, and zeros where nothing was drawn.
    #[cfg_attr(test, ts(type = "Uint8Array"))]
    pub rgba: Bytes,
    /// The undefined behaviour that it met, once for each place and cause.
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Finding {
    pub message: String,
    pub range: Option<SourceRange>,
    /// What the undefined value went on to do, such as "decides a branch", and where.
    pub effect: Option<&'static str>,
    #[serde(rename = "effectRange")]
    pub effect_range: Option<SourceRange>,
    /// The first pixel at which it happened, unless it was in the vertex shader.
    pub pixel: Option<[u32; 2]>,
}

/// The values that the fragment shader took at one pixel.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Inspection {
    /// The position of the fragment shader's file in the program.
    pub file: u32,
    /// The colour as the shader wrote it, unless the pixel was discarded or not covered.
    pub colour: Option<String>,
    /// For each expression that ran in the tree of that step. Each has a `range`, and an inner one comes first.
    pub expressions: Vec<Observed>,
    /// For a step on the IR, for each instruction that ran. Each has a `line`, and they are in that order.
    pub instructions: Vec<Observed>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Observed {
    pub range: Option<SourceRange>,
    /// Its line in the step's text, from 0.
    pub line: Option<u32>,
    /// The first values that it took, in order, such as `vec2(0.5, 1.0)`.
    pub values: Vec<String>,
    /// How often it ran.
    pub count: u32,
    /// The last value, if that is not among `values`.
    pub last: Option<String>,
    /// Why one of its values was undefined.
    pub undefined: Option<String>,
}

/// Bytes that cross as one `Uint8Array`.
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

#[test]
fn the_pages_types_are_current() {
    shaderlens_wasm::Declarations::default()
        .with::<crate::chart::Chart>()
        .with::<CheckSlice>()
        .with::<Inspection>()
        .with::<Picture>()
        .with::<Refusal>()
        .with::<Scene>()
        .with::<TextureData>()
        .with::<WebGlProgram>()
        .assert_current("runner.ts", env!("CARGO_PKG_NAME"));
}
