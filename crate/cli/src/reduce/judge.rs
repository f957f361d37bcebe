//! The test that the flags ask for, and giving it candidates.

use std::thread;
use std::time::{Duration, Instant};

use shaderlens_base::closest_name;
use shaderlens_driver::{Format, Host, PASSES, Request, compile, compile_with};
use shaderlens_interpret::Inputs;
use shaderlens_reduce::{Candidate, Test};

use super::Reduce;
use crate::command::{End, UserCommand};
use crate::failure::Failure;
use crate::{report, terminal};

/// Without `--timeout`, a command may take so many times as long as at first, and at least so long.
const SLOWDOWN: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

/// The lines of a command's messages that are shown when it does not hold at the start.
const SHOWN_LINES: usize = 20;

pub enum Judge {
    Command(UserCommand),
    /// With a link's values, if it has any.
    BuiltIn(Test, Option<Box<Inputs>>),
}

/// The verdict on one candidate.
pub struct Verdict {
    pub holds: bool,
    /// How a command ended, and its messages.
    ran: Option<(End, String)>,
}

impl Judge {
    /// Also gives `request` the options that the test needs.
    pub fn new(arguments: &Reduce, request: &mut Request, inputs: &Inputs) -> Result<Self, Failure> {
        if let Some(text) = &arguments.test {
            return UserCommand::new(text, arguments.timeout.unwrap_or(Duration::MAX)).map(Self::Command);
        }
        let has_format = request.options.format.is_some();
        if arguments.output_contains.is_some() && !has_format {
            return Err(Failure::Call("`--output-contains` needs `--to FORMAT`".into()));
        } else if arguments.target.chooses_passes() && arguments.pass_changes.is_none() {
            request.options.format.get_or_insert(Format::Spirv);
        }
        let given = Some(inputs).filter(|inputs| !inputs.values.is_empty());
        let test = match (&arguments.pass_changes, &arguments.error) {
            (Some(pass), _) => pass_test(pass, request, given)?,
            (_, Some(text)) => Test::Error(text.clone()),
            _ => Test::Output(arguments.output_contains.clone().unwrap_or_default()),
        };
        compile(request)?;
        Ok(Self::BuiltIn(test, given.cloned().map(Box::new)))
    }

    /// The verdicts on `candidates`, which are tested at once.
    pub fn test(&mut self, candidates: &[&Candidate]) -> Result<Vec<Verdict>, Failure> {
        let (start, this) = (Instant::now(), &*self);
        let Some((first, others)) = candidates.split_first() else { return Ok(Vec::new()) };
        let verdicts = thread::scope(|scope| {
            let spawn = |candidate| {
                thread::Builder::new()
                    .stack_size(crate::STACK_BYTES)
                    .spawn_scoped(scope, move || this.one(candidate))
            };
            // The candidates after a thread that the system refuses are offered again.
            let threads: Vec<_> = others.iter().map_while(|&candidate| spawn(candidate).ok()).collect();
            let first = this.one(first);
            let joined = threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [first].into_iter().chain(joined).collect()
        });
        if let Self::Command(UserCommand { timeout: timeout @ Duration::MAX, .. }) = self {
            *timeout = LEAST_TIMEOUT.max(start.elapsed() * SLOWDOWN);
        }
        verdicts
    }

    fn one(&self, candidate: &Candidate) -> Result<Verdict, Failure> {
        Ok(match self {
            Self::BuiltIn(test, given) => {
                Verdict { holds: test.holds_on(&candidate.request, given.as_deref()), ran: None }
            }
            Self::Command(command) => {
                let ran = command.run(&candidate.shaders(), &candidate.included())?;
                Verdict { holds: ran.end == End::Status(0), ran: Some((ran.end, ran.output)) }
            }
        })
    }

    /// Says why the test does not hold for the original, on which it gave `verdict`.
    pub fn refusal(&self, original: &Request, verdict: Option<Verdict>) -> Failure {
        let reason = match (self, verdict.and_then(|verdict| verdict.ran)) {
            (_, Some((end, output))) => {
                for line in output.lines().take(SHOWN_LINES) {
                    terminal::say(&format!("  {}\n", report::shortened(line)));
                }
                format!("the command {end}, and must exit with 0")
            }
            (Self::BuiltIn(Test::PassChanges(pass), _), _) => format!("`{pass}` changes no result"),
            (Self::BuiltIn(Test::Error(text), _), _) => format!("no message holds `{text}`"),
            _ => "the output does not hold that text".to_owned(),
        };
        if let (Self::BuiltIn(..), Ok(compilation)) = (self, compile(original)) {
            report::diagnostics(&compilation.diagnostics, &compilation.sources);
        }
        does_not_hold(&reason)
    }
}

fn does_not_hold(reason: &str) -> Failure {
    Failure::Input(format!("{}: {reason}", shaderlens_reduce::Stop::DoesNotHold))
}

/// The test of the pass `name`, which is added to the request's unless it runs there.
fn pass_test(name: &str, request: &mut Request, given: Option<&Inputs>) -> Result<Test, Failure> {
    if name == "any" {
        request.options.format.get_or_insert(Format::Spirv);
        crate::compile::report_diagnostics(&compile(request)?)?;
        let test = Test::for_first_wrong_pass(request, given)
            .ok_or_else(|| does_not_hold("no pass changes a result"))?;
        if let Test::PassChanges(pass) = &test {
            terminal::say(&format!("`{pass}` is the first pass that changes a result\n"));
        }
        return Ok(test);
    }
    let pass = PASSES.iter().find(|pass| pass.name == name).ok_or_else(|| {
        let advice = match closest_name(name, &mut PASSES.iter().map(|pass| pass.name)) {
            Some(close) => format!("did you mean `{close}`?"),
            None => "`shaderlens passes` lists them".to_owned(),
        };
        Failure::Call(format!("there is no pass `{name}`; {advice}"))
    })?;
    request.options.format = request.options.format.or(pass.targets.formats().next());
    let traced = compile_with(request, Host::untimed())?;
    let runs = traced.shaders.iter().flat_map(|shader| &shader.steps).any(|step| step.kind.name() == name);
    if !runs && request.options.pipeline.is_none() {
        request.options.passes.push(name.into());
    }
    Ok(Test::PassChanges(name.into()))
}
