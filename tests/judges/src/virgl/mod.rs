//! Draws TGSI text on virglrenderer, in this process, through the command stream of a virtual GPU.
//!
//! virglrenderer reports many faults only in its log, and returns success. So whatever it logs fails the draw.

mod commands;
mod feed;
mod renderer;

use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};

pub use self::feed::draw;
use self::renderer::Renderer;
use crate::{Kind, Picture, Scene, Texture, Verdict};

/// A vertex shader that takes its first attribute as the position.
pub const PASS_POSITIONS: &str = "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND\n";

/// One stage, with what it reads.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// Its TGSI.
    pub text: String,
    /// The contents of each constant buffer, by its index.
    pub constants: Vec<Vec<u32>>,
    /// Its textures.
    pub textures: Vec<Image>,
}

impl Stage {
    /// A stage that reads nothing.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// A texture, which is sampled as [`Texture`] says.
#[derive(Clone, Debug)]
pub struct Image {
    /// The sampler that it is bound to.
    pub unit: u32,
    /// Its type.
    pub texture: Texture,
    /// For each level, its size and its scalars.
    pub levels: Vec<([u32; 3], Vec<u32>)>,
}

/// Everything that one draw takes.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The target and the mesh.
    pub scene: Scene,
    /// The vertex and the fragment shader.
    pub stages: [Stage; 2],
    /// For each attribute by its index, four scalars for each vertex.
    pub attributes: Vec<(Kind, Vec<u32>)>,
}

impl Draw {
    /// A draw of `fragment` on the scene's mesh.
    pub fn of_fragment(fragment: Stage, scene: &Scene) -> Self {
        let positions = scene.attribute("position", crate::Shape::new(Kind::Float, 1, 4)).concat();
        Self {
            scene: scene.clone(),
            stages: [Stage::new(PASS_POSITIONS), fragment],
            attributes: vec![(Kind::Float, positions)],
        }
    }

    /// What the fragment shader writes to its first colour.
    pub fn run(self) -> Verdict<Picture> {
        // The library's state is global, and its GL context belongs to one thread.
        static JOBS: LazyLock<Sender<(Draw, Sender<Verdict<Picture>>)>> = LazyLock::new(|| {
            let (jobs, queue) = mpsc::channel::<(Draw, Sender<_>)>();
            std::thread::spawn(move || {
                let mut renderer = Renderer::start();
                queue.iter().for_each(|(draw, answer)| _ = answer.send(renderer.draw(&draw)));
            });
            jobs
        });
        let (answer, result) = mpsc::channel();
        JOBS.send((self, answer)).ok();
        result.recv().expect("virglrenderer runs (`cargo xtask judges` installs it)")
    }
}
