//! Chooses among the entry points of a SPIR-V or WGSL file.

use shaderlens_base::{Span, Stage};
use shaderlens_read::EntryPoint;

use crate::compile::Driver;

impl Driver<'_> {
    /// The positions of the entry points that become stages of the program, or `None` after an error at `place`.
    ///
    /// Several are taken only when the request names them or asks for a pipeline, unless `may_keep_all`.
    pub(crate) fn choose_entries(
        &mut self,
        entries: &[EntryPoint],
        stage: Option<Stage>,
        may_keep_all: bool,
        place: Span,
    ) -> Option<Vec<usize>> {
        let options = &self.request.options;
        let has = |name: &&String| entries.iter().any(|entry| entry.name == **name);
        let is_alone = self.task.shaders.len() == 1;
        let is_named = options.entries.iter().any(|name| has(&name));
        let mut chosen: Vec<_> = (0..entries.len())
            .filter(|&index| !is_named || options.entries.contains(&entries[index].name))
            .filter(|&index| stage.is_none() || entries[index].stage == stage)
            .collect();
        if options.picks_entries && !is_named && !may_keep_all {
            chosen = pipeline(entries, &chosen);
        }
        let shares_stage = |(position, &index): (usize, &usize)| {
            chosen[..position].iter().any(|&other| entries[other].stage == entries[index].stage)
        };
        let is_in_doubt = match () {
            () if may_keep_all && chosen.len() == entries.len() => false,
            () if is_named || options.picks_entries => chosen.iter().enumerate().any(shares_stage),
            () => chosen.len() > 1,
        };
        let is_one_name = chosen.windows(2).all(|pair| entries[pair[0]].name == entries[pair[1]].name);
        let message = match (options.entries.iter().find(|name| is_alone && !has(name)), stage) {
            (Some(name), _) => format!("there is no entry point `{name}`"),
            _ if entries.is_empty() && may_keep_all => return Some(chosen),
            _ if entries.is_empty() => "there is no entry point".to_owned(),
            (_, Some(stage)) if chosen.is_empty() => {
                format!("no entry point that is chosen is a {} shader", stage.description())
            }
            _ if is_in_doubt && is_one_name => {
                "several entry points have one name; choose with `--stage`".into()
            }
            _ if is_in_doubt && is_named => "two of the chosen entry points are of one stage".into(),
            _ if is_in_doubt => "there are several entry points; choose one with `--entry NAME`".into(),
            _ => return Some(chosen),
        };
        let error = self.diagnostics.error(place, message);
        if !entries.is_empty() {
            error.note(format!(
                "this file has {}",
                entries.iter().map(describe).collect::<Vec<_>>().join(", ")
            ));
        }
        None
    }
}

/// Of `candidates`, the first of each stage that draws, or else the first.
fn pipeline(entries: &[EntryPoint], candidates: &[usize]) -> Vec<usize> {
    let first =
        |&stage: &Stage| candidates.iter().copied().find(|&index| entries[index].stage == Some(stage));
    let drawing: Vec<_> =
        Stage::ALL.iter().filter(|&&stage| stage != Stage::Compute).filter_map(first).collect();
    if drawing.is_empty() { candidates.iter().copied().take(1).collect() } else { drawing }
}

fn describe(entry: &EntryPoint) -> String {
    match entry.stage {
        Some(stage) => format!("`{}` ({})", entry.name, stage.description()),
        None => format!("`{}`", entry.name),
    }
}
