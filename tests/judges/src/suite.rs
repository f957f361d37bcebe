//! Runs one check over many cases, and reports the failures grouped by their message.
//!
//! Three environment variables narrow a run or widen its report:
//! - `CASE=text` keeps the cases whose name contains `text`.
//! - `SAMPLE=n` keeps at most `n` cases, spread evenly.
//! - `SHOW=n` names `n` cases in each group, rather than three.

use std::fmt::Write as _;
use std::io::Write as _;
use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use crate::Verdict;
use crate::corpus::{self, Case};

/// Cases, and which of them are known to fail.
pub struct Suite<'a> {
    cases: Vec<Case>,
    known_failures: &'a [&'a str],
}

struct Failure<'a> {
    case: &'a Case,
    message: String,
}

impl<'a> Suite<'a> {
    /// A suite of those of `cases` that the environment chooses.
    pub fn new(cases: impl IntoIterator<Item = Case>) -> Self {
        let wanted = std::env::var("CASE").unwrap_or_default();
        let cases = cases.into_iter().filter(|case| case.name.contains(&wanted)).collect();
        Self { cases, known_failures: &[] }.sample(number_setting("SAMPLE").unwrap_or(usize::MAX))
    }

    /// Whether the environment chooses among the cases, so that nothing can be asked of them as a whole.
    pub fn is_narrowed() -> bool {
        ["CASE", "SAMPLE"].iter().any(|name| std::env::var_os(name).is_some())
    }

    /// Keeps at most `count` cases, spread evenly.
    pub fn sample(mut self, count: usize) -> Self {
        let step = self.cases.len().div_ceil(count.max(1)).max(1);
        self.cases = self.cases.into_iter().step_by(step).collect();
        self
    }

    /// Names cases that must fail, so that the list cannot outlive its reasons.
    pub fn known_failures(self, names: &'a [&'a str]) -> Self {
        Self { known_failures: names, ..self }
    }

    /// Checks every case, and panics with a report if any fails. A panic in `check` fails only its case.
    #[track_caller]
    pub fn run(self, check: impl Fn(&Case) -> Verdict) {
        let may_be_empty = Self::is_narrowed() || !corpus::has_shared();
        assert!(may_be_empty || !self.cases.is_empty(), "the suite has no cases, and so cannot fail");
        let start = Instant::now();
        let mut failures = Vec::new();
        let mut known = 0;
        for case in &self.cases {
            let verdict = catch_panic(|| check(case));
            match (verdict, self.known_failures.contains(&case.name.as_str())) {
                (Ok(Ok(())), false) => {}
                (Ok(Err(_)), true) => known += 1,
                (Ok(Ok(())), true) => {
                    failures.push(Failure { case, message: "listed as failing, but passes".into() })
                }
                (Ok(Err(message)), false) | (Err(message), _) => failures.push(Failure { case, message }),
            }
        }
        self.announce(self.cases.len() - failures.len() - known, known, start);
        assert!(failures.is_empty(), "{}", report(failures, number_setting("SHOW").unwrap_or(3)));
    }

    /// Prints the count past the test runner, which hides what `eprintln!` prints in a test that passes.
    fn announce(&self, passed: usize, known: usize, start: Instant) {
        if self.cases.is_empty() {
            return;
        }
        let thread = std::thread::current();
        let known = if known == 0 { String::new() } else { format!(", {known} known to fail") };
        let (name, total, seconds) =
            (thread.name().unwrap_or("suite"), self.cases.len(), start.elapsed().as_secs_f32());
        let line = format!("{name}: {passed} of {total} cases right{known} ({seconds:.1} s)\n");
        std::io::stderr().write_all(line.as_bytes()).ok();
    }
}

fn number_setting(name: &str) -> Option<usize> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a number, not `{text}`")))
}

thread_local! {
    /// Where a panic's message goes while a case runs on this thread.
    static CAUGHT: std::cell::RefCell<Option<String>> = const { std::cell::RefCell::new(None) };
}

/// Turns a panic into its message and place. Printing thousands of backtraces would bury the report.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        // With one case chosen, its backtrace is what the reader wants.
        let is_narrowed = std::env::var_os("CASE").is_some();
        panic::set_hook(Box::new(move |panic| {
            let message = || panic.to_string().replacen('\n', " ", 1);
            let is_caught =
                CAUGHT.with_borrow_mut(|slot| slot.as_mut().map(|slot| *slot = message()).is_some());
            if !is_caught || is_narrowed {
                usual(panic);
            }
        }));
    });
    CAUGHT.set(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let message = CAUGHT.take().unwrap_or_default();
    outcome.map_err(|_| message)
}

/// A message's first line without what differs from case to case: numbers, and whatever is quoted.
fn kind_of(message: &str) -> String {
    let mut kind = String::new();
    let mut quote = None;
    for character in message.lines().next().unwrap_or_default().chars() {
        match (quote, character) {
            (Some(_), '`' | '\'') => quote = None,
            (Some(_), _) => {}
            (None, '`' | '\'') => quote = Some(character),
            (None, _) if character.is_ascii_digit() && !message.starts_with("panicked") => {}
            (None, _) => kind.push(character),
        }
    }
    kind
}

fn report(mut failures: Vec<Failure>, names_shown: usize) -> String {
    let size = |case: &Case| case.shaders.iter().map(|shader| shader.text.len()).sum::<usize>();
    failures.sort_by_cached_key(|failure| (kind_of(&failure.message), size(failure.case)));
    let mut groups: Vec<_> = failures.chunk_by(|a, b| kind_of(&a.message) == kind_of(&b.message)).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

    let mut text =
        format!("{} cases fail, in {} ways (the shortest case first)\n", failures.len(), groups.len());
    let lines_shown = if failures.len() == 1 { usize::MAX } else { 4 };
    for group in groups {
        let lines: Vec<_> = group[0].message.lines().take(lines_shown).collect();
        writeln!(text, "\n{} x {}", group.len(), lines.join("\n      ")).ok();
        for failure in group.iter().take(names_shown) {
            writeln!(text, "    CASE={}", failure.case.name).ok();
        }
    }
    if let [only] = failures.as_slice() {
        for shader in only.case.shaders.iter().filter(|shader| shader.text.len() < 4096) {
            writeln!(text, "\n--- {} source\n{}", shader.stage, shader.text).ok();
        }
    }
    text
}
