//! A program made ready to run on its inputs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use shaderlens_base::Span;
use shaderlens_ir::Module;
use spirv::ExecutionModel::{Fragment, GLCompute, Vertex};

use crate::code::Program;
use crate::decode::decode;
use crate::machine::World;
use crate::resources::{Region, Resources};
use crate::stage::{self, TILE, Targets, Vertices};
use crate::{Error, Inputs, Leaf, Mesh, Outcome, Output, Role, Settings, Texture, word};

/// A program made ready to run on its inputs. Threads can share it.
pub struct Job {
    compute: Option<Program>,
    vertex: Option<Program>,
    fragment: Option<(Program, Targets)>,
    mesh: Mesh,
    attributes: Vertices,
    resources: Resources,
    inputs: Inputs,
    settings: Settings,
}

impl Job {
    /// Prepares a vertex, fragment or compute shader, or a vertex and then a fragment shader. The modules must be
    /// valid, but may hold OpenGL's resources as lowering leaves them. Inputs that they lack are passed over.
    pub fn new(modules: &[&Module], inputs: &Inputs, settings: &Settings) -> Result<Self, Error> {
        let mut resources = Resources::default();
        let programs = modules.iter().map(|module| decode(module, inputs, settings, &mut resources));
        let mut programs = programs.collect::<Result<Vec<_>, _>>()?;
        let models: Vec<_> = programs.iter().map(|program| program.model).collect();
        if !matches!(*models, [_] | [Vertex, Fragment]) {
            return Err(Error::unsupported("these stages together", Span::NONE));
        }
        let mesh = inputs.mesh.clone().unwrap_or_else(|| stage::default_mesh(&programs[0]));
        let attributes = stage::attributes(&programs[0], &mesh, inputs)?;
        for (_, Output { name, ty, .. }) in attributes.values.iter().filter(|value| value.0.builtin.is_none())
        {
            let (name, role) = (name.clone(), Role::Attribute);
            resources.list(Leaf { name, block: None, ty: *ty, role, values: Vec::new() });
        }
        let [fragment, vertex, compute] =
            [Fragment, Vertex, GLCompute].map(|model| programs.pop_if(|last| last.model == model));
        compute.iter().try_for_each(stage::check_workgroup)?;
        let targets = fragment.as_ref().map(|program| Targets::new(program, inputs.size)).transpose()?;
        let inputs = Inputs { values: BTreeMap::new(), textures: BTreeMap::new(), mesh: None, ..*inputs };
        let (fragment, settings) = (fragment.zip(targets), *settings);
        Ok(Self { compute, vertex, fragment, mesh, attributes, resources, inputs, settings })
    }

    /// All that the program takes: its resources in the order of their declarations, and then its attributes.
    pub fn interface(&self) -> &[Leaf] {
        &self.resources.leaves
    }

    /// The vertices that are drawn.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The numbers of an attribute, vertex by vertex.
    pub fn attribute(&self, leaf: &Leaf) -> Vec<f64> {
        let own = self.attributes.values.iter().filter(|(_, attribute)| attribute.name == leaf.name).take(1);
        own.flat_map(|(_, attribute)| attribute.values()).map(word::number).collect()
    }

    /// The texture of a sampler, or what a storage image starts with.
    pub fn texture(&self, leaf: &Leaf) -> Option<Arc<Texture>> {
        self.resources
            .textures
            .iter()
            .find(|(name, _)| *name == leaf.name)
            .map(|(_, texture)| texture.clone())
    }

    /// The number of parts that can run independently: bands of a picture, or else 1.
    pub fn parts(&self) -> u32 {
        let is_independent = self.resources.regions.is_empty() && self.settings.watch.is_none();
        if self.fragment.is_some() && is_independent { self.inputs.size[1].div_ceil(TILE).max(1) } else { 1 }
    }

    /// Runs some of the parts. [`Outcome::append`] joins the outcomes of neighbouring ranges.
    pub fn run_parts(&self, parts: Range<u32>) -> Result<Outcome, Error> {
        let (inputs, mut world) = (&self.inputs, World::new(&self.resources, &self.settings));
        self.compute.iter().try_for_each(|program| stage::dispatch(program, inputs, &mut world))?;
        let shaded = self
            .vertex
            .as_ref()
            .map(|program| self.attributes.shade(program, inputs, &mut world))
            .transpose()?;
        if let Some((program, targets)) = &self.fragment {
            let row = |part: u32| if part < self.parts() { part * TILE } else { inputs.size[1] };
            let vertices = shaded.as_ref().unwrap_or(&self.attributes);
            stage::draw((program, targets), vertices, inputs, row(parts.start)..row(parts.end), &mut world)?;
        }
        world.outcome.vertices =
            shaded.into_iter().flat_map(|shaded| shaded.values).map(|value| value.1).collect();
        let buffer = |Region { name, block, ty, words }: &Region| Output {
            name: name.clone(),
            block: block.clone(),
            ty: *ty,
            words: world.memory[words.clone()].to_vec(),
            undefined: world
                .origins
                .get(words.clone())
                .unwrap_or_default()
                .iter()
                .map(Option::is_some)
                .collect(),
        };
        let buffers = self.resources.regions.iter().map(buffer).collect();
        Ok(Outcome { buffers, ..world.outcome })
    }

    /// Runs the whole program.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.run_parts(0..self.parts())
    }
}
