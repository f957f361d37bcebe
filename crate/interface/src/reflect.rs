//! Collects the [`Reflection`] of a tree.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, ExprKind, LayoutKey, Qualifiers, StmtKind, VariableId};
use shaderlens_base::{Arena, Dialect, Stage};
use shaderlens_types::{Dim, Flags, ImageKind, Storage, StructId, Type, Value};

use crate::{
    Component, Declaration, Layouts, Members, Placement, Reflection, Rules, location_count, matrix_stride,
    slots, uniform_location_count, variable_locations,
};

/// Lists the interface of `ast` as it stands, so locations and bindings appear once a pass has assigned them.
pub fn reflect(ast: &Ast) -> Reflection {
    let texts = |layout| ast.layouts[layout].iter().map(ToString::to_string).collect();
    let size = |key| ast.layout_value(ast.input_layout, key).unwrap_or(1);
    let reflection = Reflection {
        stage: ast.language.stage.name(),
        version: ast.language.version.to_string(),
        builtins: builtins_used(ast),
        workgroup_size: (ast.language.stage == Stage::Compute)
            .then(|| [LayoutKey::LocalSizeX, LayoutKey::LocalSizeY, LayoutKey::LocalSizeZ].map(size)),
        input_layout: texts(ast.input_layout),
        output_layout: texts(ast.output_layout),
        ..Reflection::default()
    };
    let mut reflector = Reflector {
        ast,
        reflection,
        layouts: Layouts::default(),
        known: FxHashMap::default(),
        queue: Vec::new(),
    };
    reflector.variables();
    reflector.initializers();
    reflector.structs();
    reflector.reflection
}

/// A struct whose members are to be listed.
#[derive(Clone, Copy)]
struct Request {
    id: StructId,
    /// How it lies in a buffer, if it does.
    rules: Option<Rules>,
    /// The variable, if the struct is a block of inputs or outputs.
    instance: Option<VariableId>,
}

struct Reflector<'a> {
    ast: &'a Ast,
    reflection: Reflection,
    layouts: Layouts,
    known: FxHashMap<(StructId, Option<Rules>), u32>,
    /// In the order of [`Reflection::structs`]. A queue, because references can form chains and cycles.
    queue: Vec<Request>,
}

impl Reflector<'_> {
    fn variables(&mut self) {
        let ast = self.ast;
        let mut seen = Arena::<VariableId, bool>::filled(false, ast.variables.len());
        for &item in &ast.items {
            let StmtKind::Declare { variables, .. } = ast[item].kind else { continue };
            for &variable in &ast[variables] {
                if !std::mem::replace(&mut seen[variable], true) && ast[variable].builtin.is_none() {
                    self.variable(variable);
                }
            }
        }
    }

    fn variable(&mut self, variable: VariableId) {
        let ast = self.ast;
        let Qualifiers { storage, layout, .. } = ast[variable].qualifiers;
        match storage {
            Storage::Input | Storage::Output => self.input_or_output(variable),
            Storage::Uniform | Storage::Buffer => self.uniform_or_buffer(variable),
            _ if ast.layout_has(layout, LayoutKey::ConstantId) => {
                let constant = self.with_value(variable);
                self.reflection.specialization_constants.push(constant);
            }
            _ => {}
        }
    }

    fn input_or_output(&mut self, variable: VariableId) {
        let ast = self.ast;
        if let Type::Struct(id) = ast.innermost(ast[variable].ty)
            && ast.fields_of(id).iter().any(|field| field.builtin.is_some())
        {
            return;
        }
        let locations = Some(variable_locations(ast, variable));
        let declaration = Declaration { locations, ..self.describe_variable(variable, None) };
        match ast[variable].qualifiers.storage {
            Storage::Input => self.reflection.inputs.push(declaration),
            _ => self.reflection.outputs.push(declaration),
        }
    }

    fn uniform_or_buffer(&mut self, variable: VariableId) {
        let ast = self.ast;
        let Qualifiers { storage, layout, .. } = ast[variable].qualifiers;
        let element = ast.innermost(ast[variable].ty);
        let block = match element {
            Type::Struct(id) if ast[id].block.is_some() => Some((id, Rules::of_block(ast, id))),
            _ => None,
        };
        let mut declaration = self.describe_variable(variable, block.map(|(_, rules)| rules));
        declaration.size = block.map(|(_, rules)| bytes(self.layouts.extent(ast, element, rules).size));
        if ast.language.dialect == Dialect::Vulkan && declaration.binding.is_some() {
            declaration.set.get_or_insert(0);
        }
        let all = &mut self.reflection;
        let (list, descriptor) = match block {
            Some(_) if ast.layout_has(layout, LayoutKey::PushConstant) => (&mut all.push_constants, None),
            Some(_) if storage == Storage::Buffer => (&mut all.storage_blocks, Some("storage_buffer")),
            Some(_) => (&mut all.uniform_blocks, Some("uniform_buffer")),
            None if element.is_opaque() => (&mut all.resources, descriptor_of(element)),
            None => {
                declaration.locations = Some(uniform_location_count(ast, ast[variable].ty));
                (&mut all.uniforms, None)
            }
        };
        list.push(Declaration { descriptor, ..declaration });
    }

    /// Reads the arena and not the tree, since gathering uniforms into a block takes their declarations away.
    fn initializers(&mut self) {
        for (id, variable) in self.ast.variables.iter() {
            if variable.qualifiers.storage == Storage::Uniform && variable.init.is_some() {
                let uniform = self.with_value(id);
                self.reflection.uniform_initializers.push(uniform);
            }
        }
    }

    fn structs(&mut self) {
        while let Some(&request) = self.queue.get(self.reflection.structs.len()) {
            let members = Members {
                name: self.ast.type_name(Type::Struct(request.id)),
                packing: request.rules.map(|rules| rules.packing.name()),
                members: self.members(request),
            };
            self.reflection.structs.push(members);
        }
    }

    fn members(&mut self, Request { id, rules, instance }: Request) -> Vec<Declaration> {
        let ast = self.ast;
        let placements = rules.map_or(Vec::new(), |rules| self.layouts.members(ast, id, rules).to_vec());
        let mut members = Vec::new();
        for (index, field) in ast.fields_of(id).iter().enumerate() {
            let placement = placements.get(index);
            let rules = placement.map(|placement| placement.rules);
            let mut member = self.describe(&ast[field.name], field.ty, field.qualifiers, rules, None);
            member.locations = instance.map(|_| location_count(ast, field.ty));
            if let Some(placement) = placement {
                self.place(&mut member, field.ty, placement);
            }
            members.push(member);
        }
        for run in instance.iter().flat_map(|&variable| slots(ast, variable)) {
            if let Some(index) = run.member {
                members[index as usize].location = Some(run.first);
            }
        }
        members
    }

    fn place(&mut self, member: &mut Declaration, mut ty: Type, placement: &Placement) {
        let (ast, rules) = (self.ast, placement.rules);
        member.offset = Some(bytes(placement.offset));
        member.size = Some(bytes(placement.extent.size));
        member.matrix_stride = matrix_stride(ast, ty, rules).map(bytes);
        member.row_major = member.matrix_stride.map(|_| rules.row_major);
        while let Type::Array(id) = ty {
            member.array_strides.push(bytes(self.layouts.array_stride(ast, id, rules)));
            ty = ast[id].element;
        }
    }

    fn with_value(&mut self, variable: VariableId) -> Declaration {
        let ast = self.ast;
        let values = ast[variable].init.map_or(&[][..], |init| &ast[ast[init].value]);
        Declaration {
            value: values.iter().map(component).collect(),
            ..self.describe_variable(variable, None)
        }
    }

    fn describe_variable(&mut self, id: VariableId, rules: Option<Rules>) -> Declaration {
        let (ast, variable) = (self.ast, &self.ast[id]);
        let is_block = ast.block_of(id).is_some();
        let instance = (is_block && rules.is_none()).then_some(id);
        let mut declaration =
            self.describe(ast.variable_name(id), variable.ty, variable.qualifiers, rules, instance);
        if is_block {
            declaration.name.clone_from(&declaration.ty);
            declaration.instance = variable.name.map(|name| ast[name].to_owned());
        }
        declaration
    }

    fn describe(
        &mut self,
        name: &str,
        ty: Type,
        qualifiers: Qualifiers,
        rules: Option<Rules>,
        instance: Option<VariableId>,
    ) -> Declaration {
        let ast = self.ast;
        let element = ast.innermost(ty);
        let keywords = (qualifiers.flags - Flags::CONST).keywords();
        let precision = qualifiers.precision.map(|precision| precision.name());
        let mut declaration = Declaration {
            name: name.to_owned(),
            ty: ast.type_name(element),
            array: ast.dimensions(ty).map(|size| size.count().unwrap_or(0)).collect(),
            members: match element {
                Type::Struct(id) => Some(self.request(Request { id, rules, instance })),
                Type::Reference(id) => {
                    Some(self.request(Request { id, rules: Some(Rules::of_block(ast, id)), instance: None }))
                }
                _ => None,
            },
            qualifiers: keywords.chain(precision).map(str::to_owned).collect(),
            ..Declaration::default()
        };
        for entry in &ast[qualifiers.layout] {
            match entry.key {
                LayoutKey::Location => declaration.location = Some(entry.value),
                LayoutKey::Set => declaration.set = Some(entry.value),
                LayoutKey::Binding => declaration.binding = Some(entry.value),
                LayoutKey::Offset => declaration.offset = Some(entry.value),
                LayoutKey::ConstantId => declaration.constant_id = Some(entry.value),
                _ => declaration.qualifiers.push(entry.to_string()),
            }
        }
        declaration
    }

    /// The position that the struct has, or will have, in [`Reflection::structs`].
    fn request(&mut self, mut request: Request) -> u32 {
        if let Some(rules) = &mut request.rules {
            rules.row_major &= self.ast[request.id].facts.has_matrix;
        }
        *self.known.entry((request.id, request.rules)).or_insert_with(|| {
            self.queue.push(request);
            self.queue.len() as u32 - 1
        })
    }
}

fn builtins_used(ast: &Ast) -> Vec<&'static str> {
    let mut used = Vec::new();
    for &item in &ast.items {
        ast.walk_exprs_in(item, |expr| {
            let builtin = match ast[expr].kind {
                ExprKind::Variable(variable) if ast[variable].init.is_none() => ast[variable].builtin,
                ExprKind::Member(base, index) => match ast[base].ty {
                    Type::Struct(id) => ast.fields_of(id).get(index as usize).and_then(|field| field.builtin),
                    _ => None,
                },
                _ => None,
            };
            used.extend(builtin.map(|builtin| builtin.name()).filter(|name| !used.contains(name)));
            true
        });
    }
    used
}

fn descriptor_of(ty: Type) -> Option<&'static str> {
    Some(match ty {
        Type::Image(image) => match (image.kind, image.dim) {
            (ImageKind::Storage, Dim::Buffer) => "storage_texel_buffer",
            (_, Dim::Buffer) => "uniform_texel_buffer",
            (ImageKind::Combined, _) => "combined_image_sampler",
            (ImageKind::Texture, _) => "sampled_image",
            (ImageKind::Storage, _) => "storage_image",
            (ImageKind::Subpass, _) => "input_attachment",
        },
        Type::Sampler { .. } => "sampler",
        Type::AccelerationStructure => "acceleration_structure",
        _ => return None,
    })
}

fn component(value: &Value) -> Component {
    match *value {
        Value::Bool(value) => Component::Bool(value),
        Value::Int(value) if i32::try_from(value).is_ok() => Component::Integer(value),
        Value::Uint(value) if u32::try_from(value).is_ok() => Component::Integer(value as i64),
        Value::Float(value) if value.is_finite() => Component::Float(value),
        Value::Int(value) => Component::Text(value.to_string()),
        Value::Uint(value) => Component::Text(value.to_string()),
        Value::Float(value) => Component::Text(value.to_string()),
    }
}

fn bytes(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
