//! Removes the qualifiers that the target lacks and can do without, and adds those that it demands.

use shaderlens_ast::{Ast, Directive, ExprKind, LayoutKey, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, Dialect, Language, Span, Stage};
use shaderlens_builtins::Function;
use shaderlens_interface::variable_locations;
use shaderlens_link::{Varying, match_varyings};
use shaderlens_types::{Flags, Scalar, Storage, StructId, Type};

use super::language::{is_es100, target_of};
use super::layout::{self, block_id};
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::items::{globals, insert_first, retain_variables};

pub(crate) fn adapt_qualifiers(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for later in 1..shaders.len() {
        let [producer, consumer] = &mut shaders[later - 1..=later] else { continue };
        let Some(to) = target_of(consumer, context) else { continue };
        for varying in match_varyings(producer, consumer) {
            if agree_on_flags(producer, consumer, varying, &to)
                | agree_on_name(producer, consumer, varying, &to)
            {
                let (span, name) = (consumer[varying.input].span, consumer.variable_name(varying.input));
                remark!(context, span, "both stages now declare `{name}` alike");
                remark!(context, producer[varying.output].span, "both stages now declare `{name}` alike");
                changed = true;
            }
        }
    }
    for ast in shaders {
        let Some(to) = target_of(ast, context) else { continue };
        for variable in globals(ast).collect::<Vec<_>>() {
            changed |= adapt_layout(ast, context, variable, &to) | adapt_flags(ast, context, variable, &to);
        }
        changed |= locate_outputs(ast, context, &to) | adapt_items(ast, context, &to);
        changed |= to.version.is_es() && restrict_images(ast, context);
        changed |=
            to.stage == Stage::Compute && to.dialect == Dialect::Gl && state_workgroup_size(ast, context);
        changed |= to.dialect == Dialect::Vulkan && layout::remove_from_defaults(ast, DRIVER_PACKINGS);
    }
    changed
}

const DRIVER_PACKINGS: &[LayoutKey] = &[LayoutKey::Shared, LayoutKey::Packed];

/// ES 1.00 and 3.00 have neither bindings nor locations between stages.
fn matches_by_name(to: &Language) -> bool {
    !to.version.at_least(310, 330)
}

/// Later versions let the input alone decide the interpolation, and the output alone the invariance.
fn agree_on_flags(producer: &mut Ast, consumer: &mut Ast, varying: Varying, to: &Language) -> bool {
    let (output, input) =
        (&mut producer[varying.output].qualifiers.flags, &mut consumer[varying.input].qualifiers.flags);
    let before = (*output, *input);
    if !to.version.at_least(0, 440) {
        let shared = Flags::INTERPOLATION | Flags::CENTROID;
        *output = (*output - shared) | (*input & shared);
    }
    if !to.version.at_least(300, 420) {
        *input |= *output & Flags::INVARIANT;
    }
    before != (*output, *input)
}

fn agree_on_name(producer: &mut Ast, consumer: &mut Ast, varying: Varying, to: &Language) -> bool {
    if !matches_by_name(to) {
        return false;
    }
    if let Some((output, input)) = block_id(producer, varying.output).zip(block_id(consumer, varying.input)) {
        let (fields, before) = (consumer[input].fields, consumer[input].name);
        consumer[input].name = producer[output].name.map(|name| consumer.names.intern(&producer[name]));
        let mut changed = consumer[input].name != before;
        for (index, field) in producer.fields_of(output).iter().enumerate().take(fields.len()) {
            let name = consumer.names.intern(&producer[field.name]);
            changed |= std::mem::replace(&mut consumer[fields][index].name, name) != name;
        }
        return changed;
    }
    let mut name = producer.variable_name(varying.output).to_owned();
    if name == consumer.variable_name(varying.input) {
        return false;
    }
    if consumer.names.get(&name).is_some() {
        while consumer.names.get(&name).or(producer.names.get(&name)).is_some() {
            name.push('0');
        }
    }
    producer[varying.output].name = Some(producer.names.intern(&name));
    consumer[varying.input].name = Some(consumer.names.intern(&name));
    true
}

fn adapt_layout(ast: &mut Ast, context: &mut Context<'_>, variable: VariableId, to: &Language) -> bool {
    let (span, qualifiers) = (ast[variable].span, ast[variable].qualifiers);
    let (keys, is_for_api): (&[_], _) = match (qualifiers.storage, to.stage) {
        _ if to.dialect == Dialect::Vulkan => (DRIVER_PACKINGS, false),
        _ if !matches_by_name(to) => return false,
        (Storage::Uniform, _) => (&[LayoutKey::Location, LayoutKey::Binding], true),
        (Storage::Input, Stage::Vertex) if is_es100(to) => (&[LayoutKey::Location], true),
        (Storage::Output, Stage::Vertex) | (Storage::Input, Stage::Fragment) => {
            (&[LayoutKey::Location], false)
        }
        _ => return false,
    };
    if !layout::remove(ast, variable, keys) {
        return false;
    }
    let name = ast.variable_name(variable);
    remark!(context, span, "removed layout qualifiers from `{name}`");
    let dissolves = is_es100(to) && ast.block_of(variable).is_some();
    for entry in
        ast[qualifiers.layout].iter().filter(|entry| is_for_api && !dissolves && keys.contains(&entry.key))
    {
        let message =
            format!("`#version {}` cannot give `{name}` its `{entry}`, so the application must", to.version);
        context.diagnostics.warning(span, message);
    }
    true
}

/// The flags that `variable` cannot have in the target, and that make no difference.
fn needless_flags(ast: &Ast, variable: VariableId, to: &Language) -> Flags {
    match ast[variable].qualifiers.storage {
        _ if is_es100(to) => Flags::SMOOTH,
        Storage::Input if to.version.at_least(300, 420) || ast[variable].builtin.is_some() => {
            Flags::INVARIANT
        }
        _ => Flags::empty(),
    }
}

fn adapt_flags(ast: &mut Ast, context: &mut Context<'_>, variable: VariableId, to: &Language) -> bool {
    let (ty, before) = (ast[variable].ty, ast[variable].qualifiers.flags);
    let must_be_flat = to.version.is_es()
        && (to.stage, ast[variable].qualifiers.storage) == (Stage::Vertex, Storage::Output)
        && ast.block_of(variable).is_none()
        && !before.intersects(Flags::INTERPOLATION)
        && ast.facts(ty).has_scalar(Scalar::is_integer);
    let mut flags = before - needless_flags(ast, variable, to);
    flags.set(Flags::FLAT, must_be_flat || before.contains(Flags::FLAT));
    ast[variable].qualifiers.flags = flags;
    for keyword in (before ^ flags).keywords() {
        let verb = if must_be_flat { "now" } else { "no longer" };
        remark!(context, ast[variable].span, "`{}` {verb} says `{keyword}`", ast.variable_name(variable));
    }
    flags != before
}

/// In ES, each of several fragment outputs needs a location.
fn locate_outputs(ast: &mut Ast, context: &mut Context<'_>, to: &Language) -> bool {
    let is_output =
        |&id: &VariableId| ast[id].qualifiers.storage == Storage::Output && ast[id].builtin.is_none();
    let outputs: Vec<_> = globals(ast).filter(is_output).collect();
    if !to.version.is_es() || to.stage != Stage::Fragment || outputs.len() < 2 {
        return false;
    }
    let location =
        |ast: &Ast, id: VariableId| ast.layout_value(ast[id].qualifiers.layout, LayoutKey::Location);
    let end = |&id: &VariableId| Some(location(ast, id)?.saturating_add(variable_locations(ast, id)));
    let mut next = outputs.iter().filter_map(end).max().unwrap_or(0);
    let unlocated: Vec<_> = outputs.into_iter().filter(|&output| location(ast, output).is_none()).collect();
    for &output in &unlocated {
        remark!(context, ast[output].span, "`{}` now has location {next}", ast.variable_name(output));
        layout::set(ast, output, LayoutKey::Location, Some(next));
        next = next.saturating_add(variable_locations(ast, output));
    }
    !unlocated.is_empty()
}

/// In ES, an image with more than one component must be `readonly` or `writeonly`. Says which, where its use does.
fn restrict_images(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let either = Flags::READONLY | Flags::WRITEONLY;
    let mut possible = Arena::filled(either, ast.variables.len());
    find_exprs(ast, &mut |call| {
        let allows = match ast[call].kind {
            ExprKind::Builtin { function: Function::ImageLoad, .. } => Flags::READONLY,
            ExprKind::Builtin { function: Function::ImageStore, .. } => Flags::WRITEONLY,
            ExprKind::Call(..) => Flags::empty(),
            _ => return false,
        };
        ast.for_each_operand(call, |operand| {
            ast.root_variable(operand).into_iter().for_each(|root| possible[root] &= allows)
        });
        false
    });
    let mut changed = false;
    for image in globals(ast).collect::<Vec<_>>() {
        let qualifiers = ast[image].qualifiers;
        if ast.layout_format(qualifiers.layout).is_some_and(|format| !format.name().starts_with("r32"))
            && !qualifiers.flags.intersects(either)
            && let Some((flag, keyword)) = possible[image].iter().zip(possible[image].keywords()).next()
        {
            remark!(context, ast[image].span, "`{}` now says `{keyword}`", ast.variable_name(image));
            ast[image].qualifiers.flags |= flag;
            changed = true;
        }
    }
    changed
}

/// OpenGL wants the workgroup's size in one declaration, where Vulkan's compilers take it in any number.
fn state_workgroup_size(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_size = |&&item: &&StmtId| matches!(ast[item].kind, StmtKind::Defaults(Storage::Input, _));
    if ast.items.iter().filter(is_size).count() == 1 {
        return false;
    }
    remark!(context, Span::NONE, "the workgroup's size now has one declaration");
    layout::remove_from_defaults(ast, &[LayoutKey::LocalSizeX, LayoutKey::LocalSizeY, LayoutKey::LocalSizeZ]);
    if ast.input_layout.is_empty() {
        ast.input_layout = ast.layout_with(ast.input_layout, LayoutKey::LocalSizeX, Some(1));
    }
    let size = StmtKind::Defaults(Storage::Input, ast.input_layout);
    let size = ast.build(Span::NONE).stmt(size);
    insert_first(ast, &[size]);
    true
}

/// Adapts the declarations that only qualify something.
fn adapt_items(ast: &mut Ast, context: &mut Context<'_>, to: &Language) -> bool {
    let mut changed = false;
    for item in std::mem::take(&mut ast.items) {
        let (span, before) = (ast[item].span, ast.items.len());
        let is_edited = match ast[item].kind {
            StmtKind::Requalify(flags, variables) if !flags.is_empty() => {
                let keep = &mut |ast: &Ast, variable| !needless_flags(ast, variable, to).contains(flags);
                let kept = retain_variables(ast, variables, keep);
                ast[item].kind = StmtKind::Requalify(flags, kept);
                ast.items.extend((!kept.is_empty()).then_some(item));
                kept.len() < variables.len()
            }
            StmtKind::Directive(Directive::Pragma(text))
                if to.stage == Stage::Fragment && !is_es100(to) && ast[text].contains("invariant") =>
            {
                true
            }
            StmtKind::Declare { defines, variables }
                if !to.version.at_least(0, 410) && only_restates_builtins(ast, defines, &ast[variables]) =>
            {
                keep_invariance_of_builtins(ast, span);
                true
            }
            _ => {
                ast.items.push(item);
                false
            }
        };
        if is_edited {
            let verb = if ast.items.len() > before { "rewrote" } else { "removed" };
            remark!(context, span, "{verb} a declaration that the target does not take");
            changed = true;
        }
    }
    changed
}

/// Whether a declaration is of `gl_PerVertex`, or of built-ins to which it gives neither a layout nor a size.
fn only_restates_builtins(ast: &Ast, defines: Option<StructId>, variables: &[VariableId]) -> bool {
    let is_restated = |&id: &VariableId| {
        ast[id].builtin.is_some()
            && ast[id].qualifiers.layout.is_empty()
            && !matches!(ast[id].ty, Type::Array(_))
    };
    match defines {
        Some(id) => ast[id].name.is_some_and(|name| &ast[name] == "gl_PerVertex"),
        None => !variables.is_empty() && variables.iter().all(is_restated),
    }
}

/// Adds `invariant gl_Position;` and its like for the built-ins that were declared at `span`.
fn keep_invariance_of_builtins(ast: &mut Ast, span: Span) {
    let is_invariant = |&id: &VariableId| {
        let variable = &ast[id];
        variable.builtin.is_some()
            && span.contains(variable.span)
            && variable.qualifiers.flags.contains(Flags::INVARIANT)
    };
    let invariant: Vec<_> = ast.variables.ids().filter(is_invariant).collect();
    if !invariant.is_empty() {
        let kind = StmtKind::Requalify(Flags::INVARIANT, ast.variable_lists.add(invariant));
        let item = ast.build(span).stmt(kind);
        ast.items.push(item);
    }
}
