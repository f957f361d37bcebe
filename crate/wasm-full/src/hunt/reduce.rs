//! Reduces the program in the editor, or its recipe if it has one, for as long as a built-in test holds.

use js_sys::Function;
use serde::{Deserialize, Serialize};
use shaderlens_driver::{self as driver, Request, Role, stage_of_name};
use shaderlens_hunt::Answer;
use shaderlens_interpret::Inputs;
use shaderlens_mutate::{Recipe, shrink};
use shaderlens_reduce::{Reducer, Reference, Settings, Stop, Test};
use shaderlens_share::{File, Link, Options, Preview, Program};
use shaderlens_wasm::{from_js, to_js};
use wasm_bindgen::prelude::*;

use super::gpu;
use crate::compiled::{Compiled, request_of};
use crate::runner::deadline;
use crate::scene::Setup;
use crate::texture::Pictures;

/// The picture on which undefined behaviour is looked for.
const SIZE: [u32; 2] = [24, 16];

/// What a reduction keeps.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Goal {
    pub(super) test: TestKind,
    /// The name of the pass, or the text that is looked for.
    pub(super) text: String,
    /// Whether names and comments go too.
    pub(super) strips_names: bool,
}

/// A pass changes the result, a message or the output holds a text, or the GPU disagrees with the interpreter.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TestKind {
    Pass,
    Error,
    Output,
    Gpu,
}

/// How far a reduction is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ReductionSlice {
    /// The smallest program for which the test held, or else the original.
    #[cfg_attr(test, ts(type = r#"import("./compiler").Program"#))]
    pub(super) best: Program,
    /// Whether the test has held for the original.
    pub(super) has_held: bool,
    tests: u32,
    /// What is being tried, as a phrase.
    activity: &'static str,
    /// Why it has ended, as a phrase.
    pub(super) stop: Option<String>,
    /// At the end, the names that were to be stripped and could not be.
    private_words: Vec<String>,
}

/// What the GPU does with a link.
type Draw<'a> = dyn FnMut(&Link) -> Answer + 'a;

enum Oracle {
    BuiltIn(Test),
    /// What the interpreter makes of the link's preview.
    Gpu(Box<Inputs>),
}

struct Judge {
    original: Link,
    oracle: Oracle,
}

enum Search {
    Source(Box<Reducer>),
    /// Shrinking cannot pause, so each slice starts it again and replays the verdicts so far.
    Recipe {
        request: Box<Request>,
        whole: Recipe,
        verdicts: Vec<bool>,
    },
}

/// A reduction in progress.
#[wasm_bindgen]
pub struct Reduction {
    judge: Judge,
    search: Search,
    strips_names: bool,
    has_held: bool,
}

#[wasm_bindgen]
impl Reduction {
    /// Starts on a link's program and inputs. Throws an `Error` in plain words if the test cannot be made.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Link")] link: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Goal")] goal: JsValue,
    ) -> Result<Self, JsValue> {
        let link: Link = from_js(link)?;
        let request = request_of(&link.program)?;
        Ok(Self::start(link, request, from_js(goal)?).map_err(|message| JsError::new(&message))?)
    }

    /// Goes on for about `milliseconds`.
    #[wasm_bindgen(unchecked_return_type = "ReductionSlice")]
    pub fn advance(
        &mut self,
        milliseconds: f64,
        #[wasm_bindgen(unchecked_param_type = "Draw")] draw: &Function,
    ) -> Result<JsValue, JsValue> {
        let mut failure = None;
        let slice = self.slice(&deadline(milliseconds), &mut |link| {
            gpu::ask(draw, link).map_err(|error| failure = Some(error)).unwrap_or(Answer::Accepted)
        });
        failure.map_or_else(|| Ok(to_js(&slice)?), Err)
    }
}

impl Reduction {
    pub(super) fn start(original: Link, request: Request, goal: Goal) -> Result<Self, String> {
        let oracle = match goal.test {
            TestKind::Pass => Oracle::BuiltIn(Test::PassChanges(goal.text)),
            TestKind::Error => Oracle::BuiltIn(Test::Error(goal.text)),
            TestKind::Output => Oracle::BuiltIn(Test::Output(goal.text)),
            TestKind::Gpu => {
                let compiled = Compiled::new(request.clone()).map_err(|error| error.0)?;
                let setup = Setup::new(&compiled, &original.preview, &mut Pictures::default());
                Oracle::Gpu(Box::new(setup.map_err(|error| error.refusal)?.inputs))
            }
        };
        let search = if let Some(recipe) = &original.program.options.recipe {
            let whole = Recipe::from_json(recipe).map_err(|error| error.0)?;
            Search::Recipe { request: Box::new(request), whole, verdicts: Vec::new() }
        } else {
            let inputs =
                matches!(goal.test, TestKind::Pass | TestKind::Gpu).then(|| small_inputs(&original.preview));
            let settings = Settings { inputs, strips_names: goal.strips_names, ..Settings::default() };
            Search::Source(Box::new(Reducer::new(request, settings)))
        };
        Ok(Self {
            judge: Judge { original, oracle },
            search,
            strips_names: goal.strips_names,
            has_held: false,
        })
    }

    /// Works until `is_late`, but always does something.
    pub(super) fn slice(&mut self, is_late: &dyn Fn() -> bool, draw: &mut Draw<'_>) -> ReductionSlice {
        let Self { judge, search, strips_names, has_held } = self;
        let mut test = |request: &Request| {
            let holds = judge.holds(request, draw);
            *has_held |= holds;
            holds
        };
        let slice = match search {
            Search::Source(reducer) => reduce_source(reducer, *strips_names, judge, &mut test, is_late),
            Search::Recipe { request, whole, verdicts } => {
                shrink_recipe(request, whole, verdicts, judge, &mut test, is_late)
            }
        };
        ReductionSlice { has_held: *has_held, ..slice }
    }
}

/// A preview's values on a small picture.
fn small_inputs(preview: &Preview) -> Inputs {
    let values = preview.values.iter().map(|value| (value.name.clone(), value.numbers.clone())).collect();
    Inputs { size: SIZE, time: preview.time, values, ..Inputs::default() }
}

fn reduce_source(
    reducer: &mut Reducer,
    strips_names: bool,
    judge: &Judge,
    test: &mut dyn FnMut(&Request) -> bool,
    is_late: &dyn Fn() -> bool,
) -> ReductionSlice {
    loop {
        if let Some(holds) = reducer.candidate().map(|candidate| test(&candidate.request)) {
            reducer.tell(holds);
        }
        if reducer.stop().is_some() || is_late() {
            break;
        }
    }
    let lists_names = strips_names && reducer.stop().is_some();
    ReductionSlice {
        best: judge.program(&reducer.best().request),
        has_held: false,
        tests: reducer.tests(),
        activity: reducer.activity(),
        stop: reducer.stop().map(|stop| stop.to_string()),
        private_words: if lists_names { reducer.private_words() } else { Vec::new() },
    }
}

/// The first of `verdicts` is on the whole recipe.
fn shrink_recipe(
    request: &mut Request,
    whole: &Recipe,
    verdicts: &mut Vec<bool>,
    judge: &Judge,
    test: &mut dyn FnMut(&Request) -> bool,
    is_late: &dyn Fn() -> bool,
) -> ReductionSlice {
    let (known, mut asked, mut is_paused) = (verdicts.len(), 0, false);
    let mut verdict = |recipe: &Recipe| {
        is_paused = asked > known && is_late();
        if asked >= known && !is_paused {
            request.options.recipe = Some(recipe.to_json().into());
            verdicts.push(test(request));
        }
        asked += 1;
        verdicts.get(asked - 1).copied()
    };
    let holds = verdict(whole) == Some(true);
    let best = if holds { shrink(whole, &mut verdict) } else { whole.clone() };
    request.options.recipe = Some(best.to_json().into());
    let stop = if holds { Stop::Minimal } else { Stop::DoesNotHold };
    ReductionSlice {
        best: judge.program(request),
        has_held: false,
        tests: verdicts.len() as u32,
        activity: "dropping mutations",
        stop: (!is_paused).then(|| stop.to_string()),
        private_words: Vec::new(),
    }
}

impl Judge {
    fn holds(&self, request: &Request, draw: &mut Draw<'_>) -> bool {
        let inputs = match &self.oracle {
            Oracle::BuiltIn(test) => {
                let preview = &self.original.preview;
                return test
                    .holds_on(request, (!preview.values.is_empty()).then(|| small_inputs(preview)).as_ref());
            }
            Oracle::Gpu(inputs) => inputs,
        };
        let mut link = Link { program: self.program(request), ..self.original.clone() };
        // Mutations are only in the output. Otherwise the source is drawn, so that no pass of ours has a say.
        let options = &mut link.program.options;
        options.to.take_if(|_| options.recipe.is_none());
        let Some(reference) = Reference::new(request, inputs) else { return false };
        matches!(draw(&link), Answer::Drawn(picture) if reference.disagreement(&picture).is_some())
    }

    /// `request` as the page holds it. A file is given a role only where its name does not say it.
    fn program(&self, request: &Request) -> Program {
        let file = |file: &driver::File| {
            let role = match file.role {
                Some(Role::Include) => Some("include"),
                Some(Role::Shader(Some(stage))) if stage_of_name(&file.name) != Some(stage) => {
                    Some(stage.name())
                }
                _ => None,
            };
            File { name: file.name.clone(), text: file.text.to_string(), role: role.map(Into::into) }
        };
        let recipe = request.options.recipe.as_deref().map(Into::into);
        let options = Options { recipe, ..self.original.program.options.clone() };
        Program { files: request.files.iter().map(file).collect(), options }
    }
}
