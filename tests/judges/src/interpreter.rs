//! Gives our interpreter the values that a [`Scene`] gives the drivers.

use std::sync::Arc;

use shaderlens_interpret::{Filter, Inputs, Job, Leaf, Level, Mesh, Role, Settings, Texture, Wrap};
use shaderlens_ir::Module;
use shaderlens_types::{Dim, Image, Scalar, Type};

use crate::interface::RUNTIME_LENGTH;
use crate::{Kind, Primitive, Scene, Shape, TextureShape};

impl Scene {
    /// The interpreter's inputs for the program of `modules`. One that it cannot run gets no values.
    pub fn inputs_for(&self, modules: &[&Module]) -> Inputs {
        let mesh = Mesh { positions: self.vertices.clone(), is_points: self.primitive == Primitive::Points };
        let size = [self.width, self.height];
        let mut inputs =
            Inputs { size, mesh: Some(mesh), runtime_length: RUNTIME_LENGTH, ..Inputs::default() };
        if let Ok(job) = Job::new(modules, &inputs, &Settings::default()) {
            // The drivers supply OpenGL's own state.
            let leaves = job.interface().iter().filter(|leaf| !leaf.name.starts_with("gl_"));
            leaves.for_each(|leaf| feed(self, leaf, &mut inputs));
        }
        inputs
    }
}

fn feed(scene: &Scene, leaf: &Leaf, inputs: &mut Inputs) {
    let name = leaf.name.clone();
    match (leaf.ty, leaf.role) {
        (Type::Image(image), _) => {
            _ = inputs.textures.insert(name, Arc::new(texture(scene, &leaf.name, image)))
        }
        (ty, Role::Attribute) => _ = inputs.values.insert(name, attribute(scene, &leaf.name, shape(ty))),
        (ty, _) => _ = inputs.values.insert(name, scene.uniform(leaf.member(), shape(ty))),
    }
}

fn kind(scalar: Scalar) -> Kind {
    match scalar {
        _ if scalar.is_float() => Kind::Float,
        _ if scalar.is_signed() => Kind::Int,
        _ => Kind::Uint,
    }
}

fn shape(ty: Type) -> Shape {
    let columns = if let Type::Matrix(_, columns, _) = ty { columns.into() } else { 1 };
    Shape::new(kind(ty.scalar().expect("a numeric type")), columns, ty.components() / columns)
}

fn attribute(scene: &Scene, name: &str, shape: Shape) -> Vec<f64> {
    let columns = scene.attribute(name, shape);
    let of_vertex =
        |vertex: usize| columns.iter().flat_map(move |column| &column[vertex * 4..][..shape.rows]);
    let number = |&bits: &u32| match shape.kind {
        Kind::Float => f64::from(f32::from_bits(bits)),
        Kind::Int => f64::from(bits as i32),
        Kind::Uint => f64::from(bits),
    };
    (0..scene.vertices.len()).flat_map(of_vertex).map(number).collect()
}

fn texture(scene: &Scene, name: &str, image: Image) -> Texture {
    let shape = match image.dim {
        Dim::Cube => TextureShape::Cube,
        Dim::D3 => TextureShape::Volume,
        _ if image.arrayed => TextureShape::Array,
        _ => TextureShape::Flat,
    };
    let theirs = crate::Texture::new(shape, kind(image.scalar), image.shadow);
    let level = |level| {
        let scalars = scene.texels(name, theirs, level);
        let texels = scalars
            .chunks(theirs.channels)
            .map(|texel| [0, 1, 2, 3].map(|channel| texel[channel % texel.len()]));
        Level { size: theirs.size(level), texels: texels.collect() }
    };
    Texture {
        levels: (0..crate::Texture::LEVELS).map(level).collect(),
        filter: Filter::Linear,
        wrap: Wrap::Repeat,
    }
}
