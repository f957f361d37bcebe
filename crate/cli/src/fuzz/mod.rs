//! `fuzz`: runs a campaign on all cores, watches over it, and sums it up.

mod against;
mod arguments;
mod ledger;
mod store;
mod worker;

use std::fmt::Write;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use arguments::Fuzz;
use indicatif::{ProgressBar, ProgressStyle};
use ledger::Ledger;
use shaderlens_hunt::{Campaign, Opponent};
use store::Store;
use worker::{Shared, Watch, lock};

use crate::command::UserCommand;
use crate::failure::Failure;
use crate::{STACK_BYTES, interrupt, output, report, terminal};

/// How often the workers are looked at, the ledger is written, and progress is shown where there is no terminal.
const TICK: Duration = Duration::from_millis(100);
const SAVE: Duration = Duration::from_secs(2);
const LOG: Duration = Duration::from_secs(10);

/// A thread that hangs keeps a core busy, so after this many it is better to start anew.
const MOST_HANGS: usize = 8;

const BAR: &str = "{wide_bar} {pos}/{len} seeds, {per_sec:0}, {eta} left, {msg}";

struct Worker {
    thread: JoinHandle<Result<(), Failure>>,
    watch: Arc<Mutex<Watch>>,
}

pub fn fuzz(arguments: &Fuzz) -> Result<(), Failure> {
    let command =
        arguments.against.as_ref().map(|text| UserCommand::new(text, arguments.timeout)).transpose()?;
    let mut campaign = Campaign {
        programs: arguments.programs.programs()?,
        mutations: arguments.mutate as usize,
        opponent: if command.is_some() { Opponent::Compiler } else { Opponent::Passes },
        ..Campaign::default()
    };
    arguments.target.apply(&mut campaign.options);
    campaign.check()?;
    let (store, ledger) = Store::open(arguments, &campaign)?;
    // A folder that cannot be written should not cost an hour's findings.
    store.write(&ledger)?;
    let (total, earlier) = (arguments.seeds.end - arguments.seeds.start, ledger.done());
    if earlier > 0 {
        terminal::say(&format!("going on after {earlier} of {total} seeds\n"));
    }
    let style = ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style).with_position(earlier);
    bar.reset_eta();
    let (keep, reduce_time, ledger) = (arguments.keep, arguments.reduce_time, Mutex::new(ledger));
    let (claims, is_stopping) = Default::default();
    let shared =
        Arc::new(Shared { campaign, command, keep, reduce_time, store, bar, ledger, claims, is_stopping });

    interrupt::watch();
    // A panic is a finding, and a reduction meets it hundreds of times.
    std::panic::set_hook(Box::new(|_| {}));
    let start = Instant::now();
    let ending = supervise(&shared, arguments);
    drop(std::panic::take_hook());
    shared.bar.finish_and_clear();
    let ledger = lock(&shared.ledger);
    shared.store.write(&ledger)?;
    ending?;
    output::print(summary(&ledger, &shared.store, ledger.done() - earlier, start.elapsed()).as_bytes())?;
    if !ledger.is_finished() {
        terminal::say("the campaign is not finished; the same command goes on from here\n");
    }
    interrupt::pass_on();
    match ledger.found() {
        0 if ledger.agreed == 0 => {
            Err(Failure::Call("every program was skipped, so nothing was tested".into()))
        }
        0 => Ok(()),
        _ => Err(Failure::Shaders),
    }
}

fn spawn(shared: &Arc<Shared>) -> Result<Worker, Failure> {
    let (shared, watch, main) = (shared.clone(), Arc::<Mutex<Watch>>::default(), thread::current());
    let own = watch.clone();
    let work = move || {
        let result = shared.work(&own);
        main.unpark();
        result
    };
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(thread) => Ok(Worker { thread, watch }),
        Err(error) => Err(Failure::Call(format!("cannot start a thread: {}", report::describe(&error)))),
    }
}

/// Returns once each worker has ended or been given up on. The first failure stops them all.
fn supervise(shared: &Arc<Shared>, arguments: &Fuzz) -> Result<(), Failure> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let count = arguments.threads.map_or(cores, |count| count.get().into());
    let mut workers: Vec<_> = (0..count).map(|_| spawn(shared)).collect::<Result<_, _>>()?;
    let (mut saved, mut logged, mut hangs, mut ending) = (Instant::now(), Instant::now(), 0, Ok(()));
    while !workers.is_empty() {
        thread::park_timeout(TICK);
        for Worker { thread, .. } in workers.extract_if(.., |worker| worker.thread.is_finished()) {
            let panicked =
                |_| Err(Failure::Input("the generator panicked; the ledger's open seeds say where".into()));
            ending = ending.and(thread.join().unwrap_or_else(panicked));
        }
        for position in (0..workers.len()).rev() {
            if shared.give_up_if_stuck(&workers[position].watch, arguments.timeout)? {
                workers[position] = spawn(shared)?;
                hangs += 1;
            }
        }
        let ledger = lock(&shared.ledger);
        let found = format!("{} found in {} groups", ledger.found(), ledger.groups.len());
        if shared.bar.is_hidden() && is_due(&mut logged, LOG) {
            terminal::say(&format!(
                "{} of {} seeds, {found}\n",
                ledger.done(),
                shared.bar.length().unwrap_or(0)
            ));
        }
        shared.bar.set_position(ledger.done());
        shared.bar.set_message(found);
        if is_due(&mut saved, SAVE) {
            ending = ending.and(shared.store.write(&ledger));
        }
        shared.is_stopping.store(ending.is_err() || hangs >= MOST_HANGS, Ordering::Relaxed);
    }
    ending
}

fn is_due(last: &mut Instant, period: Duration) -> bool {
    let is_due = last.elapsed() >= period;
    if is_due {
        *last = Instant::now();
    }
    is_due
}

/// `tried` seeds took `time` in this run.
fn summary(ledger: &Ledger, store: &Store, tried: u64, time: Duration) -> String {
    /// The reasons for skipping that are shown. The ledger has more.
    const SHOWN: usize = 5;
    let (skipped, seconds) = (ledger.skipped.values().sum::<u64>(), time.as_secs_f64());
    let mut text = format!(
        "{} programs: {} agreed, {skipped} skipped, {} at fault ({seconds:.1} s, {:.0} a second)\n",
        ledger.done(),
        ledger.agreed,
        ledger.found(),
        tried as f64 / seconds
    );
    let mut reasons = Vec::from_iter(&ledger.skipped);
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for (reason, count) in reasons.into_iter().take(SHOWN) {
        writeln!(text, "{count} skipped: {reason}").ok();
    }
    for (name, group) in &ledger.groups {
        writeln!(text, "{} x {name}", group.count).ok();
        if let Some(smallest) = group.saved.iter().min_by_key(|saved| saved.lines) {
            writeln!(
                text,
                "    {} lines in {}",
                smallest.lines,
                store.folder.join(&smallest.folder).display()
            )
            .ok();
        }
    }
    text
}
