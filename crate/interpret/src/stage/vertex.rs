//! Makes the attributes of a mesh, and runs a vertex shader on them.

use shaderlens_base::{Span, limits};
use shaderlens_types::Type;
use spirv::{BuiltIn, ExecutionModel};

use super::{builtin, collect, report};
use crate::code::{Port, Program, Qualifiers};
use crate::lanes::{self, LANES};
use crate::machine::{Batch, Place, World};
use crate::resources::miscount;
use crate::{Error, Inputs, Mesh, Output, defaults, word};

/// Values for each vertex of a mesh.
pub struct Vertices {
    pub count: usize,
    pub is_points: bool,
    pub values: Vec<(Qualifiers, Output)>,
}

/// The name under which a stage takes `port`. A fragment's colours come from the vertex shader's front colours.
fn source_name(port: &Port, is_fragment: bool) -> &str {
    match port.name.as_str() {
        "gl_Color" if is_fragment => "gl_FrontColor",
        "gl_SecondaryColor" if is_fragment => "gl_FrontSecondaryColor",
        name => name,
    }
}

fn attribute_ports(program: &Program) -> impl Iterator<Item = &Port> {
    program.inputs.iter().filter(|port| port.qualifiers.builtin.is_none())
}

/// The mesh for a program whose first stage is `program`. A vertex shader without attributes most likely makes one
/// triangle from its vertices' indices.
pub fn default_mesh(program: &Program) -> Mesh {
    let has_attributes = program.model == ExecutionModel::Vertex && attribute_ports(program).next().is_some();
    if has_attributes { Mesh::grid() } else { defaults::triangle() }
}

/// The values of the inputs of the first stage. For a fragment shader they stand in for a vertex shader's outputs.
pub fn attributes(program: &Program, mesh: &Mesh, inputs: &Inputs) -> Result<Vertices, Error> {
    let (Mesh { positions, is_points }, is_fragment) = (mesh, program.model == ExecutionModel::Fragment);
    let words: usize = program.inputs.iter().chain(&program.outputs).map(|port| port.registers.len()).sum();
    if words.saturating_mul(positions.len()) > limits::RUN_BYTES / 4 {
        return Err(Error::too_large("the vertices", Span::NONE));
    }
    let output = |name: &str, ty, numbers: &[f64]| {
        let words = word::encode_all(numbers, ty).collect();
        Output { name: name.to_owned(), block: None, ty, words, undefined: Vec::new() }
    };
    let mut values = Vec::new();
    for port in attribute_ports(program) {
        let (name, count) = (source_name(port, is_fragment), port.ty.components());
        let numbers = match inputs.values.get(name) {
            Some(given) if given.len() == count => given.repeat(positions.len()),
            Some(given) if given.len() == count * positions.len() => given.clone(),
            Some(given) => return Err(miscount(name, port.ty, given)),
            None => positions.iter().flat_map(|&at| defaults::attribute(name, port.ty, at, inputs)).collect(),
        };
        values.push((port.qualifiers, output(name, port.ty, &numbers)));
    }
    if is_fragment {
        let numbers: Vec<f64> = positions.iter().flat_map(|&[x, y, z]| [x, y, z, 1.0]).collect();
        values.push((
            Qualifiers { builtin: Some(BuiltIn::Position), ..Qualifiers::default() },
            output("", Type::VEC4, &numbers),
        ));
    }
    Ok(Vertices { count: positions.len(), is_points: *is_points, values })
}

impl Vertices {
    /// What `program`, whose attributes these are, makes of them.
    pub fn shade(&self, program: &Program, inputs: &Inputs, world: &mut World) -> Result<Self, Error> {
        let zeroed = |port: &Port| {
            (port.qualifiers, Output::zeroed(port.name.clone(), port, self.count, world.settings.checks))
        };
        let mut values: Vec<_> = program.outputs.iter().map(zeroed).collect();
        let mut batch = Batch::new(program, world.settings);
        for first in (0..self.count).step_by(LANES) {
            let lanes = lanes::first(self.count - first);
            batch.start(Place::Vertices(first as u32), lanes, 0, world.settings);
            let mut attributes = self.values.iter();
            for port in &program.inputs {
                if let Some(which) = port.qualifiers.builtin {
                    builtin::fill(&mut batch, port, which, inputs);
                } else if let Some((_, attribute)) = attributes.next() {
                    for (lane, words) in
                        attribute.words.chunks(port.registers.len()).skip(first).take(LANES).enumerate()
                    {
                        port.registers
                            .clone()
                            .zip(words)
                            .for_each(|(register, &word)| batch.registers[register].0[lane] = word);
                    }
                }
            }
            while !batch.run(world)? {}
            for (port, (_, output)) in program.outputs.iter().zip(&mut values) {
                report(&batch, port, lanes, world);
                collect(&batch, port, lanes, |lane| first + lane, output);
            }
        }
        Ok(Self { values, ..*self })
    }

    /// The values that are the built-in output `builtin`, or its elements.
    pub fn builtin(&self, builtin: BuiltIn) -> impl Iterator<Item = &Output> {
        self.values
            .iter()
            .filter(move |(qualifiers, _)| qualifiers.builtin == Some(builtin))
            .map(|(_, output)| output)
    }

    /// The value that feeds the fragment shader's input `port`: by location where both have one, or else by name.
    pub fn feeding(&self, port: &Port) -> Option<&Output> {
        let own = port.qualifiers;
        let feeds = |(other, output): &&(Qualifiers, Output)| match own.location.zip(other.location) {
            Some((location, other_location)) => {
                (location, own.component) == (other_location, other.component)
            }
            None => output.name == source_name(port, true),
        };
        self.values.iter().find(feeds).map(|(_, output)| output)
    }
}
