//! The state machine for one seed: its trials, and the reduction of what they find.

use shaderlens_driver::{File, Format, GlslVersion, Request};
use shaderlens_generate::{Shader, generate};
use shaderlens_reduce::{Reducer, Settings, Stop};
use shaderlens_share::{Options, Program};

use crate::case::Case;
use crate::trial::{self, Pending, Trouble, guarded};
use crate::variant::{shrunk, try_recipe, variant};
use crate::{Answer, Campaign, Fault, Finding, Opponent, Programs, Question, Symptom};

/// The tests that one reduction may take.
const MOST_TESTS: u32 = 5000;

/// What one slice of a hunt gave.
#[derive(Debug)]
pub enum Progress {
    /// Nothing yet.
    Working,
    /// The opponent has to [answer](Hunt::answer) this.
    Ask(Question),
    /// Something is wrong. Going on reduces it, which a caller that knows its like can do without.
    Found(Box<Finding>),
    /// The hunt is over.
    Done(Conclusion),
}

/// How a hunt ended.
#[derive(Clone, Debug)]
pub enum Conclusion {
    /// All agreed.
    Agreed,
    /// Nothing could be compared, for this reason.
    Skipped(String),
    /// Something is wrong.
    Found(Box<Finding>),
}

enum State {
    Trying,
    Reducing(Box<Reducer>),
    Over(Conclusion),
}

/// The hunt for one seed. It can be dropped at any time, and the same answers always give the same end.
pub struct Hunt {
    seed: u64,
    programs: Programs,
    opponent: Opponent,
    case: Case,
    /// The mutations for a second trial, unless that has begun.
    mutations: usize,
    /// The program on trial, or the smallest that shows the fault.
    request: Request,
    fault: Option<Fault>,
    state: State,
    asked: Option<(Pending, Question)>,
    /// What the opponent's answer has shown.
    answered: Option<Result<(), Trouble>>,
}

impl Hunt {
    /// Generates the program of `seed`. The campaign should have passed its [check](Campaign::check).
    pub fn new(campaign: &Campaign, seed: u64) -> Self {
        let (programs, options) = (campaign.programs_of(seed), campaign.compile_options());
        let program = generate(seed, &programs.options());
        let (mut request, state) =
            match (Program { files: Vec::new(), options: options.clone() }).to_request() {
                Ok(request) => (request, State::Trying),
                Err(error) => (Request::default(), State::Over(Conclusion::Skipped(error.0))),
            };
        let file = |shader: &Shader| File::shader(shader.file_name(), shader.text.as_str(), shader.stage);
        request.files = program.shaders.iter().map(file).collect();
        let case = Case { inputs: program.inputs(), program, options };
        let (opponent, fault, asked, answered) = (campaign.opponent, None, None, None);
        Self {
            seed,
            programs,
            opponent,
            case,
            mutations: campaign.mutations,
            request,
            fault,
            state,
            asked,
            answered,
        }
    }

    /// Does one slice, which is at most the trial of one program. It asks the same until it is answered.
    pub fn advance(&mut self) -> Progress {
        if let State::Over(conclusion) = &self.state {
            return Progress::Done(conclusion.clone());
        }
        if let Some((_, question)) = &self.asked {
            return Progress::Ask(question.clone());
        }
        let Some(verdict) = self.answered.take().or_else(|| self.begin()) else { return Progress::Working };
        match (&mut self.state, verdict) {
            (State::Reducing(reducer), verdict) => {
                let known = self.fault.as_ref().map(|fault| (fault.is_ours, fault.signature()));
                let fault = verdict.err().and_then(Trouble::into_fault);
                let like = fault.filter(|fault| Some((fault.is_ours, fault.signature())) == known);
                if reducer.tell(like.is_some()) {
                    (self.request, self.fault) = (reducer.best().request.clone(), like);
                }
            }
            (_, Ok(())) if self.mutations > 0 => return self.mutate(),
            (_, Ok(())) => self.state = State::Over(Conclusion::Agreed),
            (_, Err(Trouble::Skip(reason))) => self.state = State::Over(Conclusion::Skipped(reason)),
            (_, Err(Trouble::Fault(fault))) => return self.start_reduction(fault),
        }
        Progress::Working
    }

    /// Gives what the opponent did about the last question.
    pub fn answer(&mut self, answer: Answer) {
        if let Some((pending, question)) = self.asked.take() {
            self.answered = Some(guarded(|| pending.finish(&self.case, &question, answer)));
        }
    }

    /// Ends the hunt now, unless it is over, and gives what it has found, if anything.
    pub fn halt(&mut self, reason: Stop) -> Option<Box<Finding>> {
        if let State::Over(conclusion) = &self.state {
            return if let Conclusion::Found(finding) = conclusion { Some(finding.clone()) } else { None };
        }
        let finding = self.fault.clone().map(|fault| self.finding(fault, Some(reason)));
        let unfinished = || Conclusion::Skipped(reason.to_string());
        self.state = State::Over(finding.clone().map_or_else(unfinished, Conclusion::Found));
        finding
    }

    /// Goes on to the end, with an opponent that answers at once.
    pub fn run(mut self, opponent: &mut dyn FnMut(&Question) -> Answer) -> Conclusion {
        loop {
            match self.advance() {
                Progress::Ask(question) => self.answer(opponent(&question)),
                Progress::Done(conclusion) => return conclusion,
                Progress::Working | Progress::Found(_) => {}
            }
        }
    }

    /// The finding for a seed whose hunt never came back from a slice, as only the caller can know: it hung, or it
    /// crashed where panics do not unwind. This compiles nothing.
    pub fn lost(&self, symptom: Symptom, message: String) -> Box<Finding> {
        self.finding(Fault { symptom, is_ours: true, pass: None, message }, None)
    }

    /// Starts the next trial, and gives its verdict unless the opponent has a say or there is no trial yet.
    fn begin(&mut self) -> Option<Result<(), Trouble>> {
        let candidate = match &mut self.state {
            State::Reducing(reducer) => {
                // The reducer compiles its candidates too.
                let next = guarded(|| Ok(reducer.candidate().map(|candidate| candidate.request.clone())));
                if let Some(stop) = reducer.stop().or(next.is_err().then_some(Stop::Interrupted)) {
                    self.halt(stop);
                }
                Some(next.ok()??)
            }
            _ => None,
        };
        match guarded(|| trial::begin(&self.case, candidate.as_ref().unwrap_or(&self.request), self.opponent))
        {
            Ok(Some(asked)) => {
                self.asked = Some(asked);
                None
            }
            verdict => Some(verdict.map(drop)),
        }
    }

    /// Puts the program's variant on trial, unless the mutations are at fault themselves.
    fn mutate(&mut self) -> Progress {
        let (steps, case, files) = (std::mem::take(&mut self.mutations), &self.case, &self.request.files);
        let refused = || Trouble::Skip("the program cannot be mutated".into());
        let (files, recipe) = match guarded(|| variant(case, files, self.seed, steps).ok_or_else(refused)) {
            Ok(made) => made,
            Err(Trouble::Fault(fault)) => return self.conclude(fault, None),
            Err(Trouble::Skip(reason)) => {
                self.state = State::Over(Conclusion::Skipped(reason));
                return Progress::Working;
            }
        };
        if let Err(Trouble::Fault(first)) = try_recipe(case, &self.request.files, &recipe) {
            let recipe = shrunk(case, &self.request.files, &recipe).unwrap_or(recipe);
            let fault = try_recipe(case, &self.request.files, &recipe).err().and_then(Trouble::into_fault);
            self.case.options =
                Options { to: Some(Format::Spirv.name().into()), recipe: Some(recipe), ..Options::default() };
            return self.conclude(fault.unwrap_or(first), Some(Stop::Minimal));
        }
        self.request.files = files;
        // An opponent that takes the source gets the variant as GLSL.
        if self.request.options.format.is_none() {
            (self.request.options.format, self.case.options.to) =
                (Some(Format::Glsl), Some(Format::Glsl.name().into()));
        }
        if self.opponent == Opponent::Gpu && self.request.options.glsl_version.is_none() {
            self.request.options.glsl_version = Some(GlslVersion::Es300);
            self.case.options.glsl_version = Some(GlslVersion::Es300.name().into());
        }
        Progress::Working
    }

    /// Ends with a fault that the reducer cannot take further.
    fn conclude(&mut self, fault: Fault, stop: Option<Stop>) -> Progress {
        let finding = self.finding(fault, stop);
        self.state = State::Over(Conclusion::Found(finding.clone()));
        Progress::Found(finding)
    }

    fn start_reduction(&mut self, fault: Fault) -> Progress {
        let finding = self.finding(fault.clone(), None);
        let inputs = (fault.symptom == Symptom::WrongResult).then(|| self.case.inputs.clone());
        let settings = Settings { inputs, budget: Some(MOST_TESTS), ..Settings::default() };
        self.state = match guarded(|| Ok(Reducer::new(self.request.clone(), settings))) {
            Ok(reducer) => State::Reducing(Box::new(reducer)),
            Err(_) => State::Over(Conclusion::Found(finding.clone())),
        };
        self.fault = Some(fault);
        Progress::Found(finding)
    }

    fn finding(&self, fault: Fault, stop: Option<Stop>) -> Box<Finding> {
        let mut link = self.case.link(&self.request);
        link.view.step.clone_from(&fault.pass);
        // A third of a short shader is the printer's empty lines. Another compiler's message, and a recipe, go by the
        // very text.
        if stop.is_some() && fault.is_ours && link.program.options.recipe.is_none() {
            for file in &mut link.program.files {
                file.text = file.text.replace("\n\n", "\n");
            }
        }
        Box::new(Finding { seed: self.seed, programs: self.programs, fault, link, stop })
    }
}
