//! Outside judges for the compiler's output, and the corpora to run them on. No judge uses the compiler, so
//! any crate's tests can depend on them.
//!
//! A judge returns `Err` for what it refuses, and panics when it is not installed: `cargo xtask judges` installs
//! them all. `docs/testing.md` has the suites that use them.

pub mod corpus;
pub mod foreign;
#[cfg(feature = "drivers")]
pub mod gl;
pub mod glslang;
pub mod interface;
#[cfg(feature = "drivers")]
mod interpreter;
mod picture;
mod scene;
pub mod spirv_opt;
pub mod spirv_tools;
mod suite;
pub mod tools;
mod value;
#[cfg(feature = "drivers")]
pub mod virgl;
#[cfg(feature = "drivers")]
pub mod vulkan;
#[cfg(feature = "drivers")]
pub mod webgpu;

pub use picture::Picture;
pub use scene::{Fill, Primitive, Scene, Texture, TextureShape};
pub use shaderlens_base::Stage;
pub use suite::Suite;
pub use value::{Field, Kind, Shape};

/// What a judge makes of its input. The first line of a refusal says what kind of fault it is.
pub type Verdict<T = ()> = Result<T, String>;

/// One stage's GLSL.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The stage.
    pub stage: Stage,
    /// The source.
    pub text: String,
}

impl Shader {
    /// The shader of `stage` whose source is `text`.
    pub fn new(stage: Stage, text: impl Into<String>) -> Self {
        Self { stage, text: text.into() }
    }
}
