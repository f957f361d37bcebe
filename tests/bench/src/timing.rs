//! Times are in seconds, and each is the best of several runs, since noise only ever adds.

use std::time::Instant;

/// How long `work` takes, with dropping its result.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    drop(std::hint::black_box(work()));
    start.elapsed().as_secs_f64()
}

/// The best time of `work` in `runs` runs.
pub fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..runs).map(|_| time(&mut work)).fold(f64::INFINITY, f64::min)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (sum / count).exp()
}

/// The geometric mean of each column.
pub fn geometric_means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| geometric_mean(rows.iter().map(|row| row[column])))
}

/// The worst of rows that start with our time and a peer's.
pub fn lowest_ratio<const N: usize>(rows: &[[f64; N]]) -> f64 {
    rows.iter().map(|row| row[1] / row[0]).fold(f64::INFINITY, f64::min)
}
