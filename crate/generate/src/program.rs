//! A generated program with its inputs, which the interpreter takes as they are.

use std::sync::Arc;

use shaderlens_base::Stage;
use shaderlens_interpret::{self as interpret, Inputs};
use shaderlens_types::{Dim, Image, ImageKind};

/// A program, and inputs on which it has no undefined behaviour.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The stages, in pipeline order.
    pub shaders: Vec<Shader>,
    /// The numbers of each uniform, attribute and member of a buffer, under the name that OpenGL gives it, column by
    /// column. An attribute has those of each vertex of the interpreter's own mesh, whose places are in `position`.
    pub values: Vec<(String, Vec<f64>)>,
    /// The textures.
    pub textures: Vec<Texture>,
    /// How far from its true value a floating-point result may be on a correct GPU. Integers are exact.
    pub tolerance: f64,
}

/// One stage of a [`Program`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// The stage.
    pub stage: Stage,
    /// Its GLSL.
    pub text: String,
}

/// A square texture that is filtered linearly, and repeats. Only its first level is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// The name of its sampler.
    pub name: String,
    /// Whether it is a cube, with the same picture on each face.
    pub is_cube: bool,
    /// Red, green, blue and alpha for each texel, from the row with the lowest `t`.
    pub rgba: Vec<u8>,
}

impl Shader {
    /// The name of its file.
    pub fn file_name(&self) -> String {
        format!("generated.{}", self.stage)
    }
}

impl Texture {
    /// The texels along a side.
    pub const SIDE: u32 = 4;

    fn to_interpreter(&self) -> interpret::Texture {
        let image = Image::new(ImageKind::Combined, if self.is_cube { Dim::Cube } else { Dim::D2 });
        interpret::Texture::from_rgba8(image, [Self::SIDE; 2], &self.rgba)
    }
}

impl Program {
    /// The size of picture that is enough to test a program. It is as well defined at any size up to 1,024.
    pub const SIZE: [u32; 2] = [8, 8];

    /// The interpreter's inputs, for a picture of [`SIZE`](Self::SIZE) or one workgroup.
    pub fn inputs(&self) -> Inputs {
        let texture = |texture: &Texture| (texture.name.clone(), Arc::new(texture.to_interpreter()));
        Inputs {
            size: Self::SIZE,
            values: self.values.iter().cloned().collect(),
            textures: self.textures.iter().map(texture).collect(),
            ..Inputs::default()
        }
    }
}
