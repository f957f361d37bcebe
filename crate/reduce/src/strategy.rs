//! The strategies, in the order that they are tried: the largest steps first.

use std::ops::Range;

use shaderlens_driver::SourceLanguage;

use crate::candidate::is_include;
use crate::module::{self, code, debug, flow, globals, words};
use crate::study::{Size, Study};
use crate::text::{self, directive, names, structure};
use crate::tree::{self, expression, function, statement, types, variable};
use crate::{Candidate, Settings};

/// A part of the search, which runs until none of its strategies finds anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Valid,
    /// Candidates need not be valid.
    Invalid,
    Names,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Valid, Self::Invalid, Self::Names];

    pub fn is_wanted(self, settings: &Settings) -> bool {
        match self {
            Self::Valid => true,
            Self::Invalid => settings.allows_invalid,
            Self::Names => settings.strips_names,
        }
    }

    pub fn strategies(self) -> &'static [Strategy] {
        if self == Self::Names { NAMES } else { STRATEGIES }
    }
}

/// What a strategy's candidates bring. None can be had for ever, which is why the search ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gain {
    Smaller,
    /// The program is printed from its tree or module, which opens the strategies on those.
    Printed,
    /// Fewer of the user's names are left.
    Anonymous,
}

impl Gain {
    pub fn allows(self, new: Size, old: Size) -> bool {
        match self {
            Self::Smaller => new < old,
            // Macros can multiply a text, which is then better reduced as it is.
            Self::Printed => new.weight <= 4 * old.weight + 4000,
            Self::Anonymous => true,
        }
    }
}

/// What becomes of that whose last use an edit takes away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unused {
    Removed,
    /// Instructions in blocks are kept, and declarations are removed.
    Computed,
    Kept,
}

/// Makes some of the edits. There is no candidate if they lead nowhere.
type Make = dyn Fn(&Study, Range<usize>) -> Option<Candidate>;

/// The edits that a strategy sees in one program.
pub(crate) struct Edits {
    pub count: usize,
    pub make: Box<Make>,
}

impl Edits {
    /// `make` is given a chunk of `edits`.
    pub fn new<T: 'static>(
        edits: Vec<T>,
        make: impl Fn(&Study, &[T]) -> Option<Candidate> + 'static,
    ) -> Self {
        Self { count: edits.len(), make: Box::new(move |study, chunk| make(study, &edits[chunk])) }
    }

    fn none() -> Self {
        Self { count: 0, make: Box::new(|_, _| None) }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Print,
    Stages,
    Tidying,
    Tree(tree::List, Unused),
    Module(module::List, Unused),
    /// On the tokens of GLSL, or of a language like it.
    Tokens(text::List),
    Lines,
    Words,
    Names,
}

pub(crate) struct Strategy {
    pub activity: &'static str,
    kind: Kind,
    /// Whether its edits go together. Otherwise some are alternatives, and each is tried alone.
    pub is_chunked: bool,
    /// Whether it waits for a round in which those before it find nothing, since it would stand in their way.
    pub is_last_resort: bool,
    pub gain: Gain,
}

const fn chunked(activity: &'static str, kind: Kind) -> Strategy {
    Strategy { activity, kind, is_chunked: true, is_last_resort: false, gain: Gain::Smaller }
}

const fn singly(activity: &'static str, kind: Kind) -> Strategy {
    Strategy { is_chunked: false, ..chunked(activity, kind) }
}

const fn last_resort(strategy: Strategy) -> Strategy {
    Strategy { is_last_resort: true, ..strategy }
}

const fn tree(list: tree::List) -> Kind {
    Kind::Tree(list, Unused::Removed)
}

const fn module(list: module::List) -> Kind {
    Kind::Module(list, Unused::Computed)
}

/// For edits that pay best together with the code that they leave unused.
const fn live(list: module::List) -> Kind {
    Kind::Module(list, Unused::Removed)
}

const STRATEGIES: &[Strategy] = &[
    Strategy { gain: Gain::Printed, ..singly("printing the program", Kind::Print) },
    singly("removing stages", Kind::Stages),
    chunked("removing what is unused", tree(tree::release_unused)),
    singly("emptying stages", tree(statement::empty_main)),
    chunked("removing statements", tree(statement::remove_outer)),
    singly("unwrapping branches and loops", tree(statement::unwrap)),
    chunked("removing statements", tree(statement::remove_inner)),
    singly("showing earlier values", tree(statement::expose)),
    chunked("replacing expressions by their values", tree(expression::observe_whole)),
    chunked("replacing expressions by constants", tree(expression::replace_whole)),
    chunked("shortening chains of operators", tree(expression::shorten_chains)),
    singly("simplifying expressions", tree(expression::simplify)),
    chunked("removing parameters", tree(function::remove_parameters)),
    singly("inlining calls", tree(function::inline_calls)),
    singly("joining assignments", tree(variable::join_assignments)),
    chunked("inlining variables", tree(variable::inline)),
    chunked("removing members", tree(types::remove_members)),
    chunked("removing directives and defaults", tree(statement::remove_settings)),
    chunked("removing qualifiers", tree(variable::remove_qualifiers)),
    singly("removing results", tree(function::remove_results)),
    singly("shrinking types", tree(types::narrow_variables)),
    singly("shrinking types", tree(types::narrow_everywhere)),
    last_resort(singly("merging variables", tree(variable::merge))),
    // The test may be about a declaration, and not about its last use.
    last_resort(singly("removing last uses", Kind::Tree(statement::remove_any, Unused::Kept))),
    last_resort(singly("removing last uses", Kind::Tree(expression::simplify, Unused::Kept))),
    chunked("removing debug information", module(debug::remove_information)),
    singly("removing entry points", module(globals::remove_entry_points)),
    chunked("removing what is unused", module(globals::release_unused)),
    // Without its variables and calls, a module has far fewer instructions to try.
    singly("optimising", live(code::optimize)),
    chunked("removing branches and loops", module(flow::skip_constructs)),
    chunked("removing instructions", live(code::remove)),
    singly("replacing values by others", live(code::hoist)),
    singly("removing what is unused", Kind::Tidying),
    singly("unwrapping branches and loops", module(flow::unwrap)),
    chunked("joining blocks", module(flow::join_blocks)),
    chunked("removing names and decorations", module(debug::remove_annotations)),
    singly("removing images", module(code::undefine_handles)),
    chunked("removing parameters", module(globals::remove_parameters)),
    chunked("removing members", module(globals::remove_members)),
    chunked("removing initialisers", module(globals::remove_initializers)),
    chunked("removing capabilities", module(globals::remove_capabilities)),
    last_resort(chunked("replacing values by constants", live(code::replace_by_one))),
    // The test may be about a value, and not about its use.
    last_resort(chunked("removing uses", module(code::remove))),
    last_resort(chunked("simplifying constants", module(code::simplify_operands))),
    last_resort(singly("emptying loops", module(flow::empty_loops))),
    last_resort(singly("emptying branches", module(flow::empty_selections))),
    last_resort(chunked("removing last uses", Kind::Module(code::remove, Unused::Kept))),
    chunked("removing instructions", Kind::Words),
    chunked("removing comments", Kind::Tokens(structure::remove_comments)),
    singly("inlining included files", Kind::Tokens(directive::inline_includes)),
    chunked("deciding conditionals", Kind::Tokens(directive::decide_conditionals)),
    chunked("removing what is unused", Kind::Tokens(structure::remove_unmentioned)),
    chunked("removing statements", Kind::Tokens(structure::remove_statements)),
    chunked("removing what is unused", Kind::Tokens(structure::remove_unmentioned)),
    chunked("removing declarations", Kind::Tokens(structure::remove_declarations)),
    chunked("removing directives", Kind::Tokens(directive::remove)),
    singly("choosing branches of conditionals", Kind::Tokens(directive::choose_branches)),
    chunked("removing lines", Kind::Lines),
    singly("expanding macros", Kind::Tokens(directive::expand_macros)),
    singly("simplifying brackets", Kind::Tokens(structure::simplify_groups)),
    last_resort(singly("removing tokens", Kind::Tokens(structure::remove_tokens))),
    chunked("removing white space", Kind::Tokens(structure::tidy)),
];

const NAMES: &[Strategy] = &[
    Strategy { gain: Gain::Anonymous, ..chunked("replacing names", Kind::Names) },
    Strategy { gain: Gain::Anonymous, ..singly("replacing names", module(debug::rename_entry_point)) },
];

impl Strategy {
    /// Whether a chunk that fails is halved at once. That takes fewer tests where the edits are many and small.
    pub fn narrows(&self) -> bool {
        self.is_chunked && matches!(self.kind, Kind::Module(..))
    }

    pub fn list(&self, best: &Study, settings: &Settings, phase: Phase) -> Edits {
        let is_printed = best.is_printed && phase != Phase::Invalid;
        let has_tokens = best.language != SourceLanguage::Spirv;
        match self.kind {
            Kind::Print if phase == Phase::Valid && !is_printed => {
                Edits::new(vec![module::FIRST_TIDYING, &[]], |study, lists| {
                    tree::print(study).or_else(|| module::print(study, lists[0]))
                })
            }
            Kind::Tidying if is_printed => {
                Edits::new(vec![module::LATER_TIDYING], |study, lists| module::print(study, lists[0]))
            }
            Kind::Stages if settings.drops_stages => stages(best),
            Kind::Tree(list, unused) if is_printed => tree::edits(best, settings, list, unused),
            Kind::Module(list, unused) if is_printed => module::edits(best, list, unused),
            Kind::Tokens(list) if !is_printed && has_tokens => text::edits(best, list),
            Kind::Lines if !is_printed => text::edits(best, structure::remove_lines),
            Kind::Words if !is_printed => words::edits(best),
            Kind::Names if has_tokens => names::edits(best),
            _ => Edits::none(),
        }
    }
}

fn stages(best: &Study) -> Edits {
    let files = best.candidate.request.files.iter().enumerate();
    let shaders: Vec<_> = files.filter(|(_, file)| !is_include(file)).map(|(index, _)| index).collect();
    if shaders.len() < 2 {
        return Edits::none();
    }
    Edits::new(shaders, |study, dropped| {
        let mut files = study.candidate.request.files.clone();
        files.remove(dropped[0]);
        Some(study.candidate.with_files(directive::without_orphans(files)))
    })
}
