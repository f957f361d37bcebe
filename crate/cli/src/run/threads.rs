//! Spreads a run over the cores.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use shaderlens_run::{Error, Job, Outcome};

/// How many shares of a picture each thread takes on average. Rows differ in cost, so one each would be uneven.
const SHARES: u32 = 8;

/// The same outcome as one thread gives, as the shares are joined in order.
pub fn run_on_threads(job: &Job, threads: Option<u32>) -> Result<Outcome, Error> {
    let cores = || thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let (parts, next) = (job.parts(), AtomicU32::new(0));
    let threads = threads.unwrap_or_else(cores).min(parts);
    if threads <= 1 {
        return job.run();
    }
    let size = parts.div_ceil(threads * SHARES);
    let work = || {
        let mut done = Vec::new();
        while let Some(first) = Some(next.fetch_add(size, Ordering::Relaxed)).filter(|&first| first < parts) {
            let outcome = job.run_parts(first..parts.min(first + size));
            if outcome.is_err() {
                next.store(parts, Ordering::Relaxed);
            }
            done.push((first, outcome));
        }
        done
    };
    let mut shares = thread::scope(|scope| {
        // Whatever threads the system refuses, this one is left to do the work.
        let others: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let mut shares = work();
        for other in others {
            shares.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        shares
    });
    shares.sort_by_key(|(first, _)| *first);
    let mut outcomes = shares.into_iter().map(|(_, outcome)| outcome);
    let mut whole = outcomes.next().transpose()?.unwrap_or_default();
    outcomes.try_for_each(|share| share.map(|share| whole.append(share)))?;
    Ok(whole)
}
