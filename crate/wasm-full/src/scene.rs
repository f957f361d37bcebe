//! Turns a preview into the interpreter's inputs, and those into a scene that WebGL can draw.

use shaderlens_base::limits;
use shaderlens_interpret::{Arithmetic, Error, Inputs, Job, Leaf, Role, Settings};
use shaderlens_ir::Module;
use shaderlens_share::Preview;

use crate::compiled::{Compiled, borrowed};
use crate::texture::Pictures;
use crate::types::{Refusal, Scene, SceneAttribute, SceneTexture, SceneUniform};
use crate::webgl;

/// The source, ready to run on a preview.
pub struct Setup {
    pub job: Job,
    pub scene: Scene,
    pub inputs: Inputs,
    pub settings: Settings,
}

impl Setup {
    pub fn new(compiled: &Compiled, preview: &Preview, pictures: &mut Pictures) -> Result<Self, Refusal> {
        let size = preview.size.unwrap_or(Inputs::default().size);
        if size.iter().any(|side| !(1..=limits::PREVIEW_SIDE).contains(side)) {
            return Err(Refusal::new(format!("a preview has 1 to {} pixels a side", limits::PREVIEW_SIDE)));
        }
        let arithmetic = if preview.mediump { Arithmetic::Mediump } else { Arithmetic::Exact };
        let settings = Settings { arithmetic, checks: true, ..Settings::default() };
        let modules = compiled.modules(0)?;
        let prepare =
            |inputs: &Inputs| Job::new(&borrowed(&modules), inputs, &settings).map_err(compiled.refusal());

        let mut inputs = Inputs { size, time: preview.time, ..Inputs::default() };
        let plain = prepare(&inputs)?;
        let other_time = if preview.time == 0.0 { 1.5 } else { 0.0 };
        let uses_time =
            prepare(&Inputs { time: other_time, ..inputs.clone() })?.interface() != plain.interface();
        for value in &preview.values {
            // A value outlives an edit that changes its input's type, and is then of no use.
            let count = value.numbers.len();
            let uniform = find(&plain, Role::Uniform, &value.name).filter(|leaf| leaf.values.len() == count);
            let attribute = find(&plain, Role::Attribute, &value.name)
                .filter(|leaf| [leaf.ty.components(), plain.attribute(leaf).len()].contains(&count));
            if let Some(leaf) = uniform.or(attribute) {
                inputs.values.insert(leaf.name.clone(), value.numbers.clone());
            }
        }
        inputs.values.extend(compiled.compilation.known_uniforms());
        inputs.textures.extend(pictures.textures(&plain, &preview.textures)?);
        let job = prepare(&inputs)?;
        let scene = Scene {
            width: size[0],
            height: size[1],
            uses_time,
            uniforms: leaves(&job, Role::Uniform).zip(leaves(&plain, Role::Uniform)).map(uniform).collect(),
            textures: leaves(&job, Role::Texture).map(texture).collect(),
            attributes: attributes(&job, modules.len() == 1),
            vertex_count: job.mesh().positions.len() as u32,
            is_points: job.mesh().is_points,
        };
        Ok(Self { job, scene, inputs, settings })
    }

    /// A job that runs another form of the program on the same values.
    pub fn job_for(&self, modules: &[&Module], settings: &Settings) -> Result<Job, Error> {
        shaderlens_check::job_like(&self.job, modules, &mut self.inputs.clone(), settings)
    }
}

/// The inputs of `job` that have `role`.
pub fn leaves(job: &Job, role: Role) -> impl Iterator<Item = &Leaf> {
    job.interface().iter().filter(move |leaf| leaf.role == role)
}

/// The input that the page knows as `name`.
pub fn find<'a>(job: &'a Job, role: Role, name: &str) -> Option<&'a Leaf> {
    leaves(job, role).find(|leaf| webgl::name(leaf) == name)
}

fn uniform((leaf, plain): (&Leaf, &Leaf)) -> SceneUniform {
    SceneUniform {
        name: webgl::name(leaf).into(),
        block: leaf.block.clone(),
        ty: leaf.ty.to_string(),
        values: leaf.values.clone(),
        defaults: plain.values.clone(),
    }
}

fn texture(leaf: &Leaf) -> SceneTexture {
    SceneTexture { name: webgl::name(leaf).into(), ty: leaf.ty.to_string() }
}

/// With `is_made_up`, they are those of the vertex shader that [`webgl`] gives a lone fragment shader.
fn attributes(job: &Job, is_made_up: bool) -> Vec<SceneAttribute> {
    let attribute = |(index, leaf): (usize, &Leaf)| SceneAttribute {
        name: if is_made_up { webgl::carrier(index) } else { webgl::name(leaf).into() },
        ty: leaf.ty.to_string(),
        values: job.attribute(leaf),
    };
    let positions = is_made_up.then(|| SceneAttribute {
        name: webgl::POSITION.into(),
        ty: "vec3".into(),
        values: job.mesh().positions.as_flattened().to_vec(),
    });
    positions.into_iter().chain(leaves(job, Role::Attribute).enumerate().map(attribute)).collect()
}
