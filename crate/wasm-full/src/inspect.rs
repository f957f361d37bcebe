//! The values that expressions and instructions took at one pixel.

use std::borrow::Cow;

use shaderlens_base::{Arena, Diagnostics, sort_by_key};
use shaderlens_check::{refusal, spell, spell_numbers};
use shaderlens_interpret::{Invocation, Observation, Outcome, Settings};
use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Id, Module};
use shaderlens_types::Type;

use crate::compiled::{Compiled, borrowed};
use crate::scene::Setup;
use crate::types::{Inspection, Observed, Refusal};

/// The values that are shown of one expression in a loop, apart from its last.
const SHOWN: usize = 16;

pub fn pixel(
    compiled: &Compiled,
    setup: &Setup,
    pixel: [u32; 2],
    step: usize,
) -> Result<Inspection, Refusal> {
    let Some(shader) = compiled.drawing_shaders()?.last() else {
        return Err(Refusal::new("there is no shader"));
    };
    if pixel[0] >= setup.scene.width || pixel[1] >= setup.scene.height {
        return Err(Refusal::new("the pixel is outside the picture"));
    }
    let settings = Settings { watch: Some(Invocation::Pixel(pixel)), ..setup.settings };
    let watch = |modules: &[Cow<'_, Module>]| {
        setup.job_for(&borrowed(modules), &settings).and_then(|job| job.run()).map_err(compiled.refusal())
    };
    let mut modules = compiled.modules(step)?;
    let module = shader.module_at(step);
    let of_module = module.map(|module| Ok((module, watch(&modules)?))).transpose()?;

    let mut diagnostics = Diagnostics::default();
    let tree = shader
        .tree_to_run(step)
        .and_then(|tree| shaderlens_lower::lower_for_watching(&tree, &mut diagnostics));
    let tree = tree.ok_or_else(|| refusal(&diagnostics)).map_err(compiled.refusal())?;
    modules.pop();
    modules.push(Cow::Borrowed(&tree));
    let of_tree = watch(&modules)?;

    let shown = of_module.as_ref().map_or(&of_tree, |(_, outcome)| outcome);
    Ok(Inspection {
        file: shader.file as u32,
        colour: colour(shown, pixel[1] as usize * setup.scene.width as usize + pixel[0] as usize),
        expressions: expressions(compiled, &tree, &of_tree),
        instructions: of_module
            .iter()
            .flat_map(|(module, outcome)| instructions(compiled, module, outcome))
            .collect(),
    })
}

fn colour(outcome: &Outcome, index: usize) -> Option<String> {
    let colour = *outcome.colours().get(index).filter(|_| outcome.drawn[index])?;
    Some(spell_numbers(Type::VEC4, &colour.map(f64::from)))
}

/// `module` was lowered for watching.
fn expressions(compiled: &Compiled, module: &Module, outcome: &Outcome) -> Vec<Observed> {
    let mut copies = by_instruction(compiled, module, outcome);
    copies.retain(|(id, observed)| module[*id].op == Op::CopyObject && observed.range.is_some());
    // A conversion has the range of its operand, and all of a macro has one range. The outermost comes last.
    copies.reverse();
    sort_by_key(&mut copies, |&(id, _)| {
        u64::from(module[id].span.end) << 32 | u64::from(!module[id].span.start)
    });
    copies.dedup_by_key(|(id, _)| module[*id].span);
    copies.into_iter().map(|(_, observed)| observed).collect()
}

fn instructions(compiled: &Compiled, module: &Module, outcome: &Outcome) -> Vec<Observed> {
    let outline = module.outline();
    let placed = |(id, observed): (Id, Observed)| Observed { line: Some(outline.line(id)), ..observed };
    let mut all: Vec<_> = by_instruction(compiled, module, outcome).into_iter().map(placed).collect();
    sort_by_key(&mut all, |observed| observed.line.unwrap_or(0).into());
    all
}

/// The values of each instruction that ran, in the order of ids.
fn by_instruction(compiled: &Compiled, module: &Module, outcome: &Outcome) -> Vec<(Id, Observed)> {
    let mut runs = Arena::<Id, Vec<&Observation>>::filled(Vec::new(), module.bound());
    outcome.observations.iter().for_each(|seen| runs[seen.id].push(seen));
    let text = |seen: &&Observation| spell(seen.ty, seen.values.iter().copied().map(Some));
    let observed = |id: Id, runs: &[&Observation]| Observed {
        range: compiled.offsets.range(module[id].span),
        line: None,
        values: runs.iter().take(SHOWN).map(text).collect(),
        count: runs.len() as u32,
        last: runs.last().filter(|_| runs.len() > SHOWN).map(text),
        undefined: runs.iter().find_map(|seen| seen.undefined).map(|cause| cause.to_string()),
    };
    runs.ids().filter(|&id| !runs[id].is_empty()).map(|id| (id, observed(id, &runs[id]))).collect()
}
