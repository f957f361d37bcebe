//! Gives a location to each input and output that has none.
//!
//! Locations go in the order of declaration, around those that are written. Between two stages, variables that
//! the linker matches get one location, and outputs that nobody reads come last.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, LayoutKey, VariableId};
use shaderlens_base::{Dialect, Stage};
use shaderlens_interface::{Slots, component_count, location_count, slots};
use shaderlens_link::match_varyings;
use shaderlens_types::Storage;

use crate::Context;
use crate::context::remark;
use crate::support::items::globals;

pub(crate) fn assign_locations(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    shaders.iter().for_each(|ast| check_attributes(ast, context));
    let mut changed = false;
    for boundary in 0..=shaders.len() {
        let inputs = (boundary < shaders.len()).then_some((boundary, Storage::Input));
        let outputs = boundary.checked_sub(1).map(|shader| (shader, Storage::Output));
        for (shader, variable, location) in choose(shaders, [inputs, outputs]) {
            let ast = &mut shaders[shader];
            let layout =
                ast.layout_with(ast[variable].qualifiers.layout, LayoutKey::Location, Some(location));
            ast[variable].qualifiers.layout = layout;
            remark!(
                context,
                ast[variable].span,
                "`{}` gets location {location}",
                ast.variable_name(variable)
            );
            changed = true;
        }
    }
    changed
}

/// Written locations that suit desktop GL may overlap in Vulkan: attributes cannot share one there, and a `dvec3`
/// or `dvec4` takes two.
fn check_attributes(ast: &Ast, context: &mut Context<'_>) {
    let language = ast.language;
    if language.stage != Stage::Vertex || language.version.is_es() || language.dialect == Dialect::Vulkan {
        return;
    }
    let mut attributes: Vec<_> = variables(ast, Storage::Input)
        .filter_map(|id| Some((id, ast.layout_value(ast[id].qualifiers.layout, LayoutKey::Location)?)))
        .collect();
    shaderlens_base::sort_by_key(&mut attributes, |&(_, location)| location.into());
    // For each component, the last attribute that took it, and the location after that one's.
    let mut owners: [Option<(VariableId, u32)>; 4] = [None; 4];
    for (id, location) in attributes {
        let first = ast.layout_value(ast[id].qualifiers.layout, LayoutKey::Component).unwrap_or(0);
        let owners = &mut owners[first as usize..(first + component_count(ast, ast[id].ty)).min(4) as usize];
        if let Some(&(other, _)) = owners.iter().flatten().find(|&&(_, end)| location < end) {
            let message = format!(
                "in Vulkan `{}` takes location {location} too, and attributes cannot share one",
                ast.variable_name(other)
            );
            context.diagnostics.error(ast[id].span, message).note_at(ast[other].span, "it is declared here");
        }
        owners.fill(Some((id, location.saturating_add(location_count(ast, ast[id].ty)))));
    }
}

/// The user's variables on one side of a boundary.
fn variables(ast: &Ast, storage: Storage) -> impl Iterator<Item = VariableId> {
    globals(ast).filter(move |&id| ast[id].qualifiers.storage == storage && ast[id].builtin.is_none())
}

fn has_location(ast: &Ast, variable: VariableId) -> bool {
    ast.layout_has(ast[variable].qualifiers.layout, LayoutKey::Location) || !slots(ast, variable).is_empty()
}

/// The shader, variable and location of everything that lacks one on the `sides` of a boundary.
fn choose(shaders: &[Ast], sides: [Option<(usize, Storage)>; 2]) -> Vec<(usize, VariableId, u32)> {
    let all = || {
        let side =
            |(shader, storage)| variables(&shaders[shader], storage).map(move |variable| (shader, variable));
        sides.into_iter().flatten().flat_map(side)
    };
    let mut chosen: Vec<_> = all()
        .filter(|&(shader, variable)| !has_location(&shaders[shader], variable))
        .map(|(shader, variable)| (shader, variable, 0))
        .collect();
    if chosen.is_empty() {
        return chosen;
    }
    let mut feeders = FxHashMap::default();
    if let [Some((consumer, _)), Some((producer, _))] = sides {
        let varyings = match_varyings(&shaders[producer], &shaders[consumer]).into_iter();
        feeders.extend(varyings.map(|varying| ((consumer, varying.input), (producer, varying.output))));
    }
    // Both ends of a varying go by the output.
    let key = |end| feeders.get(&end).copied().unwrap_or(end);
    let (mut locations, mut written) = (FxHashMap::default(), Vec::new());
    for (shader, variable) in all() {
        let runs = slots(&shaders[shader], variable);
        locations.extend(runs.first().map(|run| (key((shader, variable)), run.first)));
        let ast = &shaders[shader];
        let count = |run: &Slots| match ast.language.stage {
            Stage::Vertex if run.member.is_none() => location_count(ast, ast[variable].ty),
            _ => run.count,
        };
        written.extend(runs.iter().map(|run| run.first..run.first.saturating_add(count(run))));
    }
    shaderlens_base::sort_by_key(&mut written, |run| u64::from(!run.start));
    let mut free = Free { next: 0, written };
    for (shader, variable, location) in &mut chosen {
        let ast = &shaders[*shader];
        *location = *locations
            .entry(key((*shader, *variable)))
            .or_insert_with(|| free.take(location_count(ast, ast.type_per_vertex(*variable))));
    }
    chosen
}

struct Free {
    next: u32,
    /// The written runs that may still be in the way, the lowest last.
    written: Vec<Range<u32>>,
}

impl Free {
    fn take(&mut self, count: u32) -> u32 {
        while let Some(run) = self.written.pop_if(|run| run.start < self.next.saturating_add(count)) {
            self.next = self.next.max(run.end);
        }
        let first = self.next;
        self.next = first.saturating_add(count);
        first
    }
}
