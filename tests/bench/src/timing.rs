//! Times are in seconds, and each is the best of several runs, since noise only ever adds.

use std::time::Instant;

/// How long `work` takes, with dropping its result.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    drop(std::hint::black_box(work()));
    start.elapsed().as_secs_f64()
}

/// The best time of `work` in `runs` runs.
pub fn best_of<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    (0..runs).map(|_| time(&work)).fold(f64::INFINITY, f64::min)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (sum / count).exp()
}
