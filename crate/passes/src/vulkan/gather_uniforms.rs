//! Makes the loose uniforms of a program the members of one std140 block.
//!
//! Every stage that has a loose uniform declares the whole block, so one buffer serves them all. The old variables
//! stay in the arena, where reflection finds their initialisers.

use rustc_hash::FxHashMap;
use shaderlens_ast::{
    Array, ArraySize, Ast, Expr, ExprKind, Field, Qualifiers, StmtId, StmtKind, VariableId,
};
use shaderlens_base::{Arena, List, Span, limits};
use shaderlens_types::{Storage, StructId, Type};

use crate::Context;
use crate::context::remark;
use crate::support::items::{define_struct, globals, new_block, undeclare};

const BLOCK_NAME: &str = "DefaultUniforms";

/// A member of the block, as one of the stages declares it.
#[derive(Clone, Copy)]
struct Member {
    shader: usize,
    variable: VariableId,
}

/// For each variable of one shader, its position in the block.
type Positions = Arena<VariableId, Option<u32>>;

pub(crate) fn gather_uniforms(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    if !shaders.iter().any(|ast| globals(ast).any(|variable| is_loose(ast, variable))) {
        return false;
    }
    let (members, positions) = list_members(shaders);
    if let Some(&Member { shader, variable }) = members.get(limits::STRUCT_MEMBERS) {
        let message = format!("the program has more than {} uniforms outside blocks", limits::STRUCT_MEMBERS);
        context.diagnostics.error(shaders[shader][variable].span, message);
        return false;
    }
    for &Member { shader, variable } in &members {
        rename_contested(shaders, shader, shaders[shader][variable].ty);
    }
    let name = free_name(shaders, BLOCK_NAME);
    for (shader, positions) in positions.iter().enumerate() {
        let is_gathered = |_: &Ast, variable| positions[variable].is_some();
        let Some(place) = undeclare(&mut shaders[shader], &is_gathered) else { continue };
        let mut importer = Importer { structs: FxHashMap::default(), definitions: Vec::new() };
        let (fields, span) = importer.fields(shaders, shader, &members, positions, context);
        let ast = &mut shaders[shader];
        let mut items = Vec::new();
        if fields.iter().any(|field| matches!(ast.innermost(field.ty), Type::Struct(_))) {
            take_struct_definitions(ast, place, &mut items);
        }
        items.extend(importer.definitions);
        let (block, declaration) = new_block(ast, &name, Storage::Uniform, &fields, span);
        items.push(declaration);
        ast.items.splice(place..place, items);
        redirect_uses(ast, block, &fields, positions);
    }
    true
}

fn is_loose(ast: &Ast, variable: VariableId) -> bool {
    ast[variable].qualifiers.storage == Storage::Uniform
        && ast[variable].builtin.is_none()
        && ast.block_of(variable).is_none()
        && !ast.facts(ast[variable].ty).has_opaque
}

/// The members in the order of their first declarations, and where each shader's variables go.
fn list_members(shaders: &[Ast]) -> (Vec<Member>, Vec<Positions>) {
    let (mut members, mut by_name) = (Vec::<Member>::new(), FxHashMap::default());
    let mut all_positions = Vec::new();
    for (shader, ast) in shaders.iter().enumerate() {
        let mut positions = Positions::filled(None, ast.variables.len());
        for variable in globals(ast).filter(|&variable| is_loose(ast, variable)) {
            let next = positions[variable].unwrap_or(members.len() as u32);
            let position = if shaders.len() > 1 {
                *by_name.entry(ast.variable_name(variable)).or_insert(next)
            } else {
                next
            };
            positions[variable] = Some(position);
            let scalars = |member: &Member| {
                shaders[member.shader].facts(shaders[member.shader][member.variable].ty).scalars
            };
            let member = Member { shader, variable };
            match members.get_mut(position as usize) {
                None => members.push(member),
                // An array that is sized by use can be longer in a later stage.
                Some(known) if scalars(known) < scalars(&member) => *known = member,
                Some(_) => {}
            }
        }
        all_positions.push(positions);
    }
    (members, all_positions)
}

/// `stem`, with zeros after it until no stage has that name.
fn free_name(shaders: &[Ast], stem: &str) -> String {
    let mut name = stem.to_owned();
    while shaders.iter().any(|ast| ast.names.get(&name).is_some()) {
        name.push('0');
    }
    name
}

/// The global struct of `ast` that is the same as `id` of `source`.
fn twin(ast: &Ast, source: &Ast, id: StructId) -> Option<StructId> {
    let name = ast.names.get(&source[source[id].name?])?;
    let own = ast.items.iter().find_map(|&item| match ast[item].kind {
        StmtKind::Declare { defines, .. } => {
            defines.filter(|&own| ast[own].name == Some(name) && ast[own].block.is_none())
        }
        _ => None,
    })?;
    let is_same = |(own, other): (&Field, &Field)| {
        let types = match (ast.innermost(own.ty), source.innermost(other.ty)) {
            (Type::Struct(own), Type::Struct(other)) => twin(ast, source, other) == Some(own),
            (own, other) => own == other,
        };
        let sizes = ast
            .dimensions(own.ty)
            .map(ArraySize::count)
            .eq(source.dimensions(other.ty).map(ArraySize::count));
        types
            && sizes
            && ast[own.name] == source[other.name]
            && own.qualifiers.precision == other.qualifiers.precision
    };
    let (fields, others) = (ast.fields_of(own), source.fields_of(id));
    (fields.len() == others.len() && fields.iter().zip(others).all(is_same)).then_some(own)
}

/// Renames the structs in a member's type whose names mean something else in another stage. The block has to be
/// spelt the same in all of them.
fn rename_contested(shaders: &mut [Ast], shader: usize, ty: Type) {
    let (source, Type::Struct(id)) = (&shaders[shader], shaders[shader].innermost(ty)) else { return };
    let Some(name) = source[id].name.filter(|_| shaders.len() > 1).map(|name| source[name].to_owned()) else {
        return;
    };
    let twins = Vec::from_iter(
        shaders
            .iter()
            .enumerate()
            .map(|(other, ast)| if other == shader { Some(id) } else { twin(ast, source, id) }),
    );
    let members = Vec::from_iter(source.fields_of(id).iter().map(|field| field.ty));
    if shaders.iter().zip(&twins).any(|(ast, twin)| twin.is_none() && ast.names.get(&name).is_some()) {
        let name = free_name(shaders, &name);
        for (ast, twin) in shaders.iter_mut().zip(twins) {
            if let Some(twin) = twin {
                ast[twin].name = Some(ast.names.intern(&name));
            }
        }
    }
    members.into_iter().for_each(|ty| rename_contested(shaders, shader, ty));
}

/// Brings types from other stages into one shader.
struct Importer {
    structs: FxHashMap<(usize, StructId), StructId>,
    definitions: Vec<StmtId>,
}

impl Importer {
    /// The block's members for `shader`, and the range of the first that it declares itself.
    fn fields(
        &mut self,
        shaders: &mut [Ast],
        shader: usize,
        members: &[Member],
        positions: &Positions,
        context: &mut Context<'_>,
    ) -> (Vec<Field>, Span) {
        let mut own = vec![None; members.len()];
        for (variable, position) in positions.iter() {
            position.iter().for_each(|&position| own[position as usize] = Some(variable));
        }
        let mut fields = Vec::with_capacity(members.len());
        for (member, own) in members.iter().zip(&own) {
            let source = &shaders[member.shader];
            let length = source.dimensions(source[member.variable].ty).next();
            if let Some(variable) = *own {
                let ast = &mut shaders[shader];
                let Some(mut field) = field_for(ast, variable) else { continue };
                if let (Type::Array(id), Some(length), true) = (field.ty, length, member.shader != shader) {
                    field.ty = ast.arrays.intern(ast[id].element, fixed(length));
                }
                remark!(context, field.span, "`{}` is now a member of the block", &ast[field.name]);
                fields.push(field);
            } else if let Ok([ast, source]) = shaders.get_disjoint_mut([shader, member.shader]) {
                fields.extend(
                    field_for(source, member.variable)
                        .map(|field| self.field(ast, source, member.shader, field)),
                );
            }
        }
        (fields, own.iter().flatten().next().map_or(Span::NONE, |&first| shaders[shader][first].span))
    }

    fn field(&mut self, ast: &mut Ast, source: &Ast, origin: usize, field: Field) -> Field {
        let (name, ty) = (ast.names.intern(&source[field.name]), self.ty(ast, source, origin, field.ty));
        let qualifiers = ast.qualifiers_for(field.qualifiers.storage, ty, field.qualifiers.precision);
        Field { name, ty, qualifiers, span: Span::NONE, ..field }
    }

    fn ty(&mut self, ast: &mut Ast, source: &Ast, origin: usize, ty: Type) -> Type {
        match ty {
            Type::Array(id) => {
                let Array { element, size } = source[id];
                let element = self.ty(ast, source, origin, element);
                ast.arrays.intern(element, fixed(size))
            }
            Type::Struct(id) if let Some(own) = twin(ast, source, id) => Type::Struct(own),
            Type::Struct(id) => Type::Struct(self.structs.get(&(origin, id)).copied().unwrap_or_else(|| {
                let fields: Vec<_> = source
                    .fields_of(id)
                    .iter()
                    .map(|&field| self.field(ast, source, origin, field))
                    .collect();
                let name = source[id].name.map(|name| ast.names.intern(&source[name]));
                let copy = ast.add_struct(name, &fields, None, Span::NONE);
                self.definitions.push(define_struct(ast, copy, Span::NONE));
                self.structs.insert((origin, id), copy);
                copy
            })),
            // Only its size matters to a stage that never reads it.
            Type::Reference(_) => Type::Vector(shaderlens_types::Scalar::Uint, 2),
            _ => ty,
        }
    }
}

fn fixed(size: ArraySize) -> ArraySize {
    ArraySize::Fixed(size.count().unwrap_or(1))
}

fn field_for(ast: &Ast, variable: VariableId) -> Option<Field> {
    let shaderlens_ast::Variable { name, ty, qualifiers, span, .. } = ast[variable];
    let qualifiers = Qualifiers { layout: List::EMPTY, ..qualifiers };
    Some(Field { name: name?, ty, qualifiers, row_major: false, builtin: None, span })
}

/// Moves the definitions of structs from the items after `place` to `definitions`.
fn take_struct_definitions(ast: &mut Ast, place: usize, definitions: &mut Vec<StmtId>) {
    for item in ast.items.split_off(place) {
        match ast[item].kind {
            StmtKind::Declare { defines: Some(id), variables } if ast[id].block.is_none() => {
                if variables.is_empty() {
                    definitions.push(item);
                    continue;
                }
                definitions.push(define_struct(ast, id, ast[item].span));
                ast[item].kind = StmtKind::Declare { defines: None, variables };
            }
            _ => {}
        }
        ast.items.push(item);
    }
}

fn redirect_uses(ast: &mut Ast, block: VariableId, fields: &[Field], positions: &Positions) {
    let ty = ast[block].ty;
    // Through the arena, which is quicker than a walk.
    for expr in ast.exprs.ids() {
        if let ExprKind::Variable(variable) = ast[expr].kind
            && let Some(&Some(position)) = positions.get(variable)
        {
            let base = ast.exprs.push(Expr::new(ExprKind::Variable(block), ty, ast[expr].span));
            (ast[expr].kind, ast[expr].ty) = (ExprKind::Member(base, position), fields[position as usize].ty);
        }
    }
}
