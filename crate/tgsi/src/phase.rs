//! The steps of the back end, and what an observer is shown after each.

use std::fmt;

use shaderlens_base::{Listing, Remark, Span};
use shaderlens_ir::{Id, Module};

/// A step of the back end, with all that users are told about it.
#[derive(Debug, PartialEq, Eq)]
pub struct Phase {
    /// Its name, in the style of a pass's.
    pub name: &'static str,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// Why it is needed.
    pub reason: &'static str,
}

/// The steps, in the order in which they run.
pub static PHASES: [Phase; 5] = [
    Phase {
        name: "select-instructions",
        summary: "Covers the IR's expression trees with TGSI instructions from a table of patterns, and gives each result a temporary of its own.",
        reason: "One instruction often does the work of several: `MAD` multiplies and adds, and operands swizzle and negate for free.",
    },
    Phase {
        name: "leave-ssa",
        summary: "Replaces each phi by a copy at the end of every block that leads to it.",
        reason: "No machine has an instruction that knows where control came from.",
    },
    Phase {
        name: "find-live-ranges",
        summary: "Finds where each component of each temporary holds a value that will still be read.",
        reason: "Two values can share a place just when they are never live together.",
    },
    Phase {
        name: "coalesce-copies",
        summary: "Gives both sides of a copy one place, where their live ranges allow it, and removes the copy.",
        reason: "Leaving SSA and building vectors make many copies, and few of them are needed.",
    },
    Phase {
        name: "allocate-registers",
        summary: "Fits the temporaries into as few registers as it can, packing scalars and short vectors side by side.",
        reason: "A GPU runs fewer invocations at once when each needs more registers.",
    },
];

/// The program after a [`Phase`].
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Its text, with a range of source for each line that has one.
    pub listing: Listing,
    /// The number of instructions.
    pub size: u32,
    /// What the phase did.
    pub remarks: Vec<Remark>,
    /// What can be drawn beside the text.
    pub chart: Chart,
}

/// What can be drawn beside a listing. Lines count from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chart {
    /// One entry for each line of the listing.
    pub lines: Vec<ChartLine>,
    /// The live ranges, by their first line. There are none before `find-live-ranges`.
    pub ranges: Vec<LiveRange>,
}

/// What is known of one line of a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChartLine {
    /// The pattern that chose the instruction, such as `a * b + c`. A declaration has none.
    pub pattern: Option<&'static str>,
    /// The components of temporaries that are live just after the line. Four fill a register.
    pub pressure: u32,
}

/// A run of lines over which some components of a temporary hold a value. A value that is dead for a while, as in
/// one arm of an `if`, has several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveRange {
    /// The line that writes the value, or at which it is live again.
    pub first_line: u32,
    /// The last line that needs it.
    pub last_line: u32,
    /// The `n` of `TEMP[n]` in this listing.
    pub register: u32,
    /// A bit for each component, with `x` lowest.
    pub components: u8,
    /// The name of the variable that it stands for; empty if there is none.
    pub name: String,
    /// The source that computes it.
    pub source: Span,
}

/// What the current phase has to say, if anyone listens.
pub(crate) struct Remarks<'a> {
    pub module: &'a Module,
    pub list: Option<Vec<Remark>>,
}

impl<'a> Remarks<'a> {
    /// The source of `value`.
    pub fn span(&self, value: Id) -> Span {
        self.module[value].span
    }

    /// How a remark names `value`.
    pub fn describe(&self, value: Id) -> impl fmt::Display + use<'a> {
        let module = self.module;
        fmt::from_fn(move |f| match module.name(value) {
            Some(name) if !name.is_empty() => write!(f, "`{name}`"),
            _ => f.write_str("a value"),
        })
    }
}

/// `remark!(remarks, span, "format", arguments...)` formats only for an observer.
macro_rules! remark {
    ($remarks:expr, $span:expr, $($message:tt)*) => {
        if $remarks.list.is_some() {
            let remark = shaderlens_base::Remark { span: $span, message: format!($($message)*) };
            $remarks.list.get_or_insert_default().push(remark);
        }
    };
}

pub(crate) use remark;
