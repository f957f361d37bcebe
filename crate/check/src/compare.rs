//! Compares the results of two runs, and judges whether rounding explains those that differ.

use shaderlens_eval::to_f64;
use shaderlens_types::{Type, Value};

use crate::Count;
use crate::pairing::pair;
use crate::results::{Column, Results};

/// Units in the last place that are forgiven without a second look.
const NEAR: f64 = 4.0;

/// How far beyond the values that jittered runs gave a result may lie, in multiples of their spread. A few runs
/// do not find the extremes.
const SLACK: f64 = 2.0;

/// A difference above this, in absolute and in relative terms, could hide a fault even where rounding explains it.
const GROSS: f64 = 1.0 / 512.0;

/// A result that differs.
pub(crate) struct Suspect {
    /// Its column in the earlier run, and in the later one if that has it.
    pub column: (usize, Option<usize>),
    /// Its position in the column.
    pub index: usize,
    gaps: Vec<Gap>,
}

/// A component that differs.
struct Gap {
    component: usize,
    before: f64,
    /// NaN if it is undefined.
    after: f64,
    /// The least and the greatest value that it took in the earlier shader.
    range: [f64; 2],
    /// Whether rounding can make it undefined in the earlier shader.
    is_void: bool,
}

/// Counts the results of `before`, and lists those that are not the same in `after`.
pub(crate) fn compare(before: &Results, after: &Results) -> (Count, Vec<Suspect>) {
    let [old, new] =
        [before, after].map(|results| results.columns.iter().map(Column::entry).collect::<Vec<_>>());
    let (mut count, mut suspects) = (Count::default(), Vec::new());
    for (position, (column, partner)) in before.columns.iter().zip(pair(&old, &new)).enumerate() {
        for (index, &is_written) in column.is_written.iter().enumerate() {
            let old = column.result(index).unwrap_or_default();
            let new = partner.and_then(|partner| after.columns[partner].result(index));
            if !old.iter().copied().any(is_defined) {
                count.undefined += usize::from(is_written);
            } else if is_written || new.is_some() {
                let (gaps, is_rounded) = gaps(column.ty, old, new.unwrap_or_default());
                count.compared += usize::from(is_written);
                if gaps.is_empty() {
                    count.rounded += usize::from(is_rounded && is_written);
                } else {
                    count.compared += usize::from(!is_written);
                    suspects.push(Suspect { column: (position, partner), index, gaps });
                }
            }
        }
    }
    (count, suspects)
}

/// Vulkan lets a compiler assume that there is no NaN, so one is as good as undefined.
fn is_defined(component: Option<Value>) -> bool {
    component.is_some_and(|value| !to_f64(value).is_nan())
}

/// The components that differ, and whether others do in their last bits.
fn gaps(ty: Type, before: &[Option<Value>], after: &[Option<Value>]) -> (Vec<Gap>, bool) {
    let (epsilon, smallest) = match ty.scalar().filter(|scalar| scalar.is_float()).map(|scalar| scalar.bits())
    {
        Some(16) => (1.0 / 1024.0, 1.0 / 16384.0),
        Some(32) => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        Some(_) => (f64::EPSILON, f64::MIN_POSITIVE),
        None => (0.0, 0.0),
    };
    let (mut gaps, mut is_rounded) = (Vec::new(), false);
    for (component, &old) in before.iter().enumerate().filter(|&(_, &old)| is_defined(old)) {
        let new = after.get(component).copied().flatten();
        let [before, after] = [old, new].map(|value| value.map_or(f64::NAN, to_f64));
        // Two integers of 64 bits can be the same `f64`.
        let [old, new] = [old, new].map(|value| value.and_then(Value::as_integer));
        if old.zip(new).map_or(before == after, |(old, new)| old == new) {
            continue;
        }
        if before.is_finite() && (before - after).abs() < NEAR * epsilon * before.abs() + smallest {
            is_rounded = true;
        } else {
            gaps.push(Gap { component, before, after, range: [before; 2], is_void: false });
        }
    }
    (gaps, is_rounded)
}

impl Suspect {
    /// Takes in what the earlier shader gave with other rounding.
    pub fn widen(&mut self, jittered: &Results) {
        let result = jittered.columns.get(self.column.0).and_then(|column| column.result(self.index));
        for gap in &mut self.gaps {
            match result.and_then(|result| result[gap.component]).map(to_f64) {
                Some(value) if value.is_finite() => {
                    gap.range = [gap.range[0].min(value), gap.range[1].max(value)]
                }
                value => gap.is_void |= value != Some(gap.before),
            }
        }
    }

    /// Whether the earlier shader was seen to come as near as rounding would bring it. A lost output never is.
    pub fn is_explained(&self) -> bool {
        let is_within = |gap: &Gap| {
            let [low, high] = gap.range;
            let slack = SLACK * (high - low);
            gap.is_void || slack > 0.0 && (low - slack..=high + slack).contains(&gap.after)
        };
        self.column.1.is_some() && self.gaps.iter().all(is_within)
    }

    pub fn is_gross(&self) -> bool {
        let is_small = |gap: &Gap| (gap.before - gap.after).abs() < GROSS * gap.before.abs().max(1.0);
        !self.gaps.iter().all(is_small)
    }
}
