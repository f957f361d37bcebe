//! `reduce --recipe`: drops records from a recipe for as long as the test holds for its variant.

use std::path::PathBuf;
use std::time::Instant;

use shaderlens_driver::{File, Format, Request, compile};
use shaderlens_interpret::Inputs;
use shaderlens_mutate::{Recipe, shrink};
use shaderlens_reduce::{Candidate, Stop};

use super::Reduce;
use super::judge::{Judge, Verdict};
use crate::compile::report_diagnostics;
use crate::destination::Destination;
use crate::failure::Failure;
use crate::{interrupt, stages, terminal};

pub fn shrink_recipe(
    arguments: &Reduce,
    mut request: Request,
    inputs: &Inputs,
    read: Vec<PathBuf>,
) -> Result<(), Failure> {
    if arguments.strip {
        return Err(Failure::Call(
            "a recipe holds the whole shader with its names, so `--strip` cannot hide them".into(),
        ));
    }
    let text = request.options.recipe.clone().unwrap_or_default();
    let recipe = Recipe::from_json(&text).map_err(|error| Failure::Input(error.0))?;
    let judge = Judge::new(arguments, &mut request, inputs)?;
    request.options.format.get_or_insert(Format::Spirv);
    if matches!(judge, Judge::Command(_)) {
        report_diagnostics(&compile(&request)?)?;
    }
    let mut shrinker =
        Shrinker { arguments, request, judge, read, start: Instant::now(), tests: 0, stop: None };
    interrupt::watch();
    let verdict = shrinker.verdict(&recipe)?;
    if !verdict.as_ref().is_some_and(|verdict| verdict.holds) {
        interrupt::pass_on();
        return Err(shrinker.judge.refusal(&shrinker.request, verdict));
    }
    shrinker.save(&recipe, false)?;
    let mut failure = None;
    let best = shrink(&recipe, &mut |candidate| {
        shrinker.test(candidate).map_err(|error| failure = Some(error)).ok()?
    });
    failure.map_or(Ok(()), Err)?;
    shrinker.save(&best, true)?;
    let (tests, time) = (shrinker.tests, shrinker.start.elapsed().as_secs_f64());
    let stop = shrinker.stop.map_or("no record can be dropped".to_owned(), |stop| stop.to_string());
    let (before, after) = (recipe.records.len(), best.records.len());
    terminal::say(&format!(
        "reduced {before} records to {after} with {tests} tests in {time:.1} s; stopped because {stop}\n"
    ));
    interrupt::pass_on();
    Ok(())
}

struct Shrinker<'a> {
    arguments: &'a Reduce,
    request: Request,
    judge: Judge,
    /// The files that must never be replaced.
    read: Vec<PathBuf>,
    start: Instant,
    tests: u32,
    /// Why it stopped early.
    stop: Option<Stop>,
}

impl Shrinker<'_> {
    /// Whether the test holds for `recipe`, which is then saved; or `None` to stop.
    fn test(&mut self, recipe: &Recipe) -> Result<Option<bool>, Failure> {
        let Reduce { max_tests, max_time, .. } = *self.arguments;
        if max_tests.is_some_and(|most| self.tests >= most.get())
            || max_time.is_some_and(|most| self.start.elapsed() >= most)
        {
            self.stop = Some(Stop::Budget);
            return Ok(None);
        }
        let holds = self.verdict(recipe)?.is_some_and(|verdict| verdict.holds);
        // A command that was cut short has given no verdict.
        if interrupt::is_requested() {
            self.stop = Some(Stop::Interrupted);
            return Ok(None);
        }
        if holds {
            self.save(recipe, false)?;
        }
        Ok(Some(holds))
    }

    /// A built-in test compiles with the recipe itself. A command gets the output, and no verdict if there is none.
    fn verdict(&mut self, recipe: &Recipe) -> Result<Option<Verdict>, Failure> {
        self.tests += 1;
        let mut request = self.request.clone();
        request.options.recipe = Some(recipe.to_json().into());
        if let (Judge::Command(_), Some(format)) = (&self.judge, request.options.format) {
            let compilation = compile(&request)?;
            if compilation.has_errors() {
                return Ok(None);
            }
            let file = |shader| {
                File::spirv(stages::file_name(&request, shader, format), shader.output().unwrap_or_default())
            };
            request.files = compilation.shaders.iter().map(file).collect();
        }
        Ok(self.judge.test(&[&Candidate::from(request)])?.pop())
    }

    /// A stream can be written only once, so it gets only the last.
    fn save(&self, recipe: &Recipe, is_last: bool) -> Result<(), Failure> {
        match Destination::of_one(self.arguments.output.as_deref()) {
            Destination::Stream(_) if !is_last => Ok(()),
            destination => destination.write(recipe.to_json().into_bytes(), &self.read),
        }
    }
}
