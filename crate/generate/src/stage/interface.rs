//! What lies outside a stage's functions: its declarations, and values for its inputs within their final ranges.

use std::fmt::Write;

use shaderlens_base::Stage;
use shaderlens_interpret::Mesh;
use shaderlens_types::{Precision, Type};

use crate::code::{Expr, braced};
use crate::generator::Generator;
use crate::range::Range;
use crate::scope::Storage;
use crate::shape::{Demand, Shape};
use crate::{Budget, Language, Program, Shader};

/// What a fragment shader asks of its vertex shader.
pub struct Varying {
    pub name: String,
    pub ty: Type,
    /// What it must be in at each vertex.
    pub range: Range,
    pub precision: Precision,
    pub is_flat: bool,
}

impl Generator {
    fn outer(&self, is_wanted: fn(Storage) -> bool) -> Vec<usize> {
        (0..self.variables.len()).filter(|&variable| is_wanted(self.variables[variable].storage)).collect()
    }

    /// The inputs of a finished fragment shader.
    pub fn varyings(&self) -> Vec<Varying> {
        let varying = |variable: usize| {
            let own = &self.variables[variable];
            let (is_flat, range) = (own.storage == Storage::Input, self.cells[own.cells.start].range?);
            let range = if is_flat { range } else { self.before_interpolation(range, own.precision)? };
            Some(Varying {
                name: own.name.clone(),
                ty: own.shape.as_basic()?,
                range,
                precision: own.precision,
                is_flat,
            })
        };
        self.outer(|storage| matches!(storage, Storage::Input | Storage::Varying))
            .into_iter()
            .filter_map(varying)
            .collect()
    }

    /// Adds the stage, which ends with `main`, before the other stages of `program`.
    pub fn finish(mut self, main: &str, varyings: &[Varying], program: &mut Program) {
        let version = match self.rules.language {
            Language::Es100 => "100",
            Language::Es300 => "300 es",
            Language::Es310 => "310 es",
            Language::Desktop450 | Language::Vulkan => "450",
        };
        let mut text = format!("#version {version}\nprecision highp float;\nprecision highp int;\n");
        for (position, members) in self.structs.iter().enumerate() {
            let member = |(position, shape): (usize, &Shape)| {
                shape.declare(Precision::High, &format!("m{position}")) + ";"
            };
            writeln!(
                text,
                "struct S{position} {{ {} }};",
                Vec::from_iter(members.iter().enumerate().map(member)).join(" ")
            )
            .ok();
        }
        self.declare_uniforms(&mut text, program);
        if self.stage == Stage::Vertex {
            self.declare_attributes(&mut text, program);
        }
        self.declare_varyings(&mut text, varyings);
        text += &self.declarations;
        for variable in self.outer(|storage| matches!(storage, Storage::Constant | Storage::Global)) {
            let qualifier = if self.variables[variable].storage == Storage::Constant { "const " } else { "" };
            writeln!(
                text,
                "{qualifier}{} = {};",
                self.declared(variable),
                self.constant(&self.demand_of(variable))
            )
            .ok();
        }
        text.extend(self.functions.iter().flat_map(|function| ["\n", &function.text]).chain(["\n", main]));
        program.shaders.insert(0, Shader { stage: self.stage, text });
        program.textures.append(&mut self.textures);
    }

    fn declared(&self, variable: usize) -> String {
        let variable = &self.variables[variable];
        variable.shape.declare(variable.precision, &variable.name)
    }

    fn location(&self, location: usize) -> String {
        if self.rules.language >= Language::Es310 {
            format!("layout(location = {location}) ")
        } else {
            String::new()
        }
    }

    fn declare_uniforms(&mut self, text: &mut String, program: &mut Program) {
        let is_vulkan = self.rules.language == Language::Vulkan;
        let (mut block, mut buffer) = (String::new(), String::new());
        for variable in self.outer(|storage| storage == Storage::Uniform) {
            let (lines, qualifier) = match self.variables[variable].shape.length {
                Some(_) if self.stage == Stage::Compute => (&mut buffer, ""),
                _ if is_vulkan => (&mut block, ""),
                _ => (&mut *text, "uniform "),
            };
            writeln!(lines, "{qualifier}{};", self.declared(variable)).ok();
            self.choose_values(self.variables[variable].name.clone(), &self.demand_of(variable), program);
        }
        // Binding 0 is for results. Each stage has its own after that.
        let (name, first) = if self.stage == Stage::Vertex {
            ("VertexValues", 3 + Budget::MOST.samplers)
        } else {
            ("Values", 2)
        };
        if !buffer.is_empty() {
            writeln!(text, "layout(std430, binding = 1) readonly buffer Data {};", braced(&buffer)).ok();
        }
        if !block.is_empty() {
            writeln!(text, "layout(std140, set = 0, binding = {first}) uniform {name} {};", braced(&block))
                .ok();
        }
        for (binding, texture) in (first + 1..).zip(&self.textures) {
            let layout =
                if is_vulkan { format!("layout(set = 0, binding = {binding}) ") } else { String::new() };
            writeln!(
                text,
                "{layout}uniform highp sampler{} {};",
                if texture.is_cube { "Cube" } else { "2D" },
                texture.name
            )
            .ok();
        }
    }

    fn declare_attributes(&mut self, text: &mut String, program: &mut Program) {
        let (qualifier, places) =
            (if self.rules.is_modern() { "in" } else { "attribute" }, Mesh::grid().positions);
        writeln!(text, "{}{qualifier} vec4 position;", self.location(0)).ok();
        program
            .values
            .push(("position".into(), places.iter().flat_map(|&[x, y, z]| [x, y, z, 1.0]).collect()));
        for (location, variable) in (1..).zip(self.outer(|storage| storage == Storage::Input)) {
            writeln!(text, "{}{qualifier} {};", self.location(location), self.declared(variable)).ok();
            let (demand, mut numbers) = (self.demand_of(variable), Vec::new());
            for (vertex, place) in places.iter().enumerate() {
                // Triangles agree where they meet, so it does not matter which of them a pixel on an edge is in.
                let size = self.scalars_in(demand.shape) as usize;
                match places[..vertex].iter().position(|other| other == place) {
                    Some(twin) => numbers.extend_from_within(twin * size..(twin + 1) * size),
                    None => numbers.extend(self.numbers(&demand)),
                }
            }
            program.values.push((self.variables[variable].name.clone(), numbers));
        }
    }

    fn declare_varyings(&self, text: &mut String, varyings: &[Varying]) {
        let qualifier = match self.stage {
            _ if !self.rules.is_modern() => "varying",
            Stage::Vertex => "out",
            _ => "in",
        };
        for (location, varying) in varyings.iter().enumerate() {
            let declared = Shape::basic(varying.ty).declare(varying.precision, &varying.name);
            writeln!(
                text,
                "{}{}{qualifier} {declared};",
                self.location(location),
                if varying.is_flat { "flat " } else { "" }
            )
            .ok();
        }
    }

    /// The components of a scalar, a vector or a matrix.
    fn numbers(&mut self, demand: &Demand) -> Vec<f64> {
        (0..self.scalars_in(demand.shape))
            .map(|_| self.number_in(demand.ranges[0].unwrap_or(Range::BOOL)))
            .collect()
    }

    fn constant(&mut self, demand: &Demand) -> Expr {
        match demand.shape.as_basic() {
            Some(ty) => Expr::constant(ty, &self.numbers(demand)),
            None => {
                Expr::call(demand.shape.name(), self.parts(demand).iter().map(|part| self.constant(part)))
            }
        }
    }

    fn choose_values(&mut self, name: String, demand: &Demand, program: &mut Program) {
        if demand.shape.as_basic().is_some() {
            return program.values.push((name, self.numbers(demand)));
        }
        for (position, part) in self.parts(demand).iter().enumerate() {
            let name = if demand.shape.length.is_some() {
                format!("{name}[{position}]")
            } else {
                format!("{name}.m{position}")
            };
            self.choose_values(name, part, program);
        }
    }
}
