//! Gives a binding to each block, sampler and image that has none, the same in every stage.
//!
//! GL numbers textures, images, uniform blocks and storage blocks separately, and Vulkan all together. Where two
//! kinds of a GL shader's resources have one number, the first keeps it and the other is treated as having none.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, LayoutKey, VariableId};
use shaderlens_base::Dialect;
use shaderlens_types::{Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::items::globals;

#[derive(Clone, Copy)]
struct Resource {
    shader: usize,
    variable: VariableId,
    set: u32,
    /// The binding that is written, and then the one that is chosen.
    binding: Option<u32>,
}

/// What two resources must have in common to share a descriptor: storage, type unless a block, and length.
type Kind = (Storage, Option<Type>, Option<u32>);

pub(crate) fn assign_bindings(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let is_settled = |ast: &Ast| {
        ast.language.dialect == Dialect::Vulkan
            && resources(ast, 0).all(|resource| resource.binding.is_some())
    };
    if shaders.iter().all(is_settled) {
        return false;
    }
    let mut all: Vec<_> =
        shaders.iter().enumerate().flat_map(|(shader, ast)| resources(ast, shader)).collect();
    choose(shaders, &mut all);
    let mut changed = false;
    for Resource { shader, variable, set, binding } in all {
        let ast = &mut shaders[shader];
        let mut layout = ast[variable].qualifiers.layout;
        let (written, Some(chosen)) = (ast.layout_value(layout, LayoutKey::Binding), binding) else {
            continue;
        };
        if written == binding {
            continue;
        }
        let (name, span) = (interface_name(ast, variable).0, ast[variable].span);
        remark!(context, span, "`{name}` gets binding {chosen}");
        if let Some(written) = written {
            let message = format!(
                "`{name}` moves from binding {written} to {chosen}, since another kind of resource has {written}"
            );
            context
                .diagnostics
                .warning(span, message)
                .note("OpenGL numbers each kind separately, but Vulkan does not");
        }
        if set != 0 {
            layout = ast.layout_with(layout, LayoutKey::Set, Some(set));
        }
        ast[variable].qualifiers.layout = ast.layout_with(layout, LayoutKey::Binding, binding);
        changed = true;
    }
    changed
}

fn resources(ast: &Ast, shader: usize) -> impl Iterator<Item = Resource> {
    globals(ast).filter_map(move |variable| {
        let shaderlens_ast::Qualifiers { storage, layout, .. } = ast[variable].qualifiers;
        let is_resource = matches!(storage, Storage::Uniform | Storage::Buffer)
            && (ast.block_of(variable).is_some() || ast.innermost(ast[variable].ty).is_opaque())
            && !ast.layout_has(layout, LayoutKey::PushConstant);
        let value = |key| ast.layout_value(layout, key);
        is_resource.then(|| Resource {
            shader,
            variable,
            set: value(LayoutKey::Set).unwrap_or(0),
            binding: value(LayoutKey::Binding),
        })
    })
}

fn kind_of(ast: &Ast, variable: VariableId) -> Kind {
    let ty = ast[variable].ty;
    let handle = Some(ast.innermost(ty)).filter(|element| element.is_opaque());
    (ast[variable].qualifiers.storage, handle, ast.dimensions(ty).find_map(|size| size.count()))
}

fn choose(shaders: &[Ast], all: &mut [Resource]) {
    let name_of = |resource: &Resource| {
        let ast = &shaders[resource.shader];
        (interface_name(ast, resource.variable), ast[resource.variable].qualifiers.storage)
    };
    let mut owners = FxHashMap::<(u32, u32), Kind>::default();
    let mut by_name = FxHashMap::with_capacity_and_hasher(all.len(), Default::default());
    for resource in all.iter_mut() {
        let Some(binding) = resource.binding else { continue };
        let ast = &shaders[resource.shader];
        let kind = kind_of(ast, resource.variable);
        if *owners.entry((resource.set, binding)).or_insert(kind) == kind
            || ast.language.dialect == Dialect::Vulkan
        {
            by_name.entry(name_of(resource)).or_insert((resource.set, binding));
        } else {
            resource.binding = None;
        }
    }
    let mut next_in_set = FxHashMap::default();
    for resource in all.iter_mut().filter(|resource| resource.binding.is_none()) {
        let set = resource.set;
        let (set, binding) = *by_name.entry(name_of(resource)).or_insert_with(|| {
            let next = next_in_set.entry(set).or_insert(0);
            let binding = (*next..).find(|&binding| !owners.contains_key(&(set, binding))).unwrap_or(*next);
            *next = binding + 1;
            (set, binding)
        });
        (resource.set, resource.binding) = (set, Some(binding));
    }
}

/// The name by which other stages know `variable`, and whether that is a block's name.
fn interface_name(ast: &Ast, variable: VariableId) -> (&str, bool) {
    match ast.innermost(ast[variable].ty) {
        Type::Struct(id) if ast[id].block.is_some() => (ast[id].name.map_or("", |name| &ast[name]), true),
        _ => (ast.variable_name(variable), false),
    }
}
