//! Delta debugging on a recipe's records.

use crate::Recipe;

/// A subsequence of `recipe` for which `test` still holds, and from which no single record can be dropped.
///
/// `test` is taken to hold for `recipe` itself. It answers `None` to stop early, with the best recipe so far.
pub fn shrink(recipe: &Recipe, test: &mut dyn FnMut(&Recipe) -> Option<bool>) -> Recipe {
    let mut best = recipe.clone();
    let mut chunk = best.records.len();
    while chunk > 0 {
        let before = best.records.len();
        // From the end, since a record depends only on earlier ones.
        let mut end = before;
        while end > 0 {
            let start = end.saturating_sub(chunk);
            let dropped = Vec::from_iter(best.records.drain(start..end));
            let holds = test(&best);
            if holds != Some(true) {
                best.records.splice(start..start, dropped);
            }
            if holds.is_none() {
                return best;
            }
            end = start;
        }
        let is_another_round_due = chunk == 1 && best.records.len() < before;
        chunk = if is_another_round_due { 1 } else { chunk / 2 }.min(best.records.len());
    }
    best
}
