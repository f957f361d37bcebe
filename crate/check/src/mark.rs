//! What the check says about a pass.

use std::fmt;
use std::ops::AddAssign;

use shaderlens_interpret::Error;

/// What one pass did to what one shader computes.
#[derive(Clone, Debug)]
pub struct Mark {
    /// The shader's position among those of the compilation.
    pub shader: usize,
    /// The pass's position among the shader's steps.
    pub step: usize,
    /// What was found.
    pub verdict: Verdict,
}

/// What was found about a pass. It displays as a phrase, with code in backquotes.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It left the shader as it was, so nothing was run.
    Unchanged,
    /// Results were compared, and none differs by more than rounding explains.
    Same(Count),
    /// It changed a result.
    Differs(Difference),
    /// It is meant to change results, and here is one that it changed, if the samples met any.
    Meant(Option<Difference>),
    /// The samples show neither.
    Unchecked(Reason),
}

/// Results by what became of them. A result is one scalar, vector or matrix of a vertex, a pixel or a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Those that were compared.
    pub compared: usize,
    /// Those of them that differ, by no more than rounding can move them.
    pub rounded: usize,
    /// Those of them that differ so much that a fault could hide there.
    pub unstable: usize,
    /// Those that were not compared, since they are undefined before the pass.
    pub undefined: usize,
}

/// One result that a pass changed.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Which result, such as "`gl_Position` of vertex 2".
    pub place: String,
    /// Its value before the pass, as GLSL spells it, or a word such as "discarded".
    pub before: String,
    /// The same after the pass.
    pub after: String,
    /// The names and values of the inputs on which it happens.
    pub inputs: Vec<(String, String)>,
}

/// Why a pass is not checked.
#[derive(Clone, Debug)]
pub enum Reason {
    /// The shader cannot be lowered, or the interpreter cannot run it to its end.
    Refused(Error),
    /// Every pixel is discarded, or the shader writes nothing.
    NoResults,
    /// All that it writes is undefined.
    Undefined,
    /// Too many results are at the mercy of rounding.
    Unstable,
    /// The pass keeps inputs and outputs by their bytes or locations, and the interpreter knows them only by name.
    Reshaped,
}

impl Verdict {
    /// One word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Same(_) => "same",
            Self::Differs(_) => "differs",
            Self::Meant(_) => "meant",
            Self::Unchecked(_) => "unchecked",
        }
    }

    /// The result that was seen to change.
    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Differs(difference) | Self::Meant(Some(difference)) => Some(difference),
            _ => None,
        }
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.compared += other.compared;
        self.rounded += other.rounded;
        self.unstable += other.unstable;
        self.undefined += other.undefined;
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unchanged => f.write_str("changed nothing"),
            Self::Same(count) => write!(f, "same on the sampled inputs ({count})"),
            Self::Differs(difference) => write!(f, "differs: {difference}"),
            Self::Meant(Some(difference)) => write!(f, "meant to differ: {difference}"),
            Self::Meant(None) => f.write_str("meant to differ, though no sampled input shows it"),
            Self::Unchecked(reason) => write!(f, "not checked: {reason}"),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.compared, if self.compared == 1 { "result" } else { "results" })?;
        if self.rounded > 0 {
            write!(f, ", {} of them within rounding", self.rounded)?;
        }
        if self.undefined > 0 {
            write!(f, "; skipped {} undefined", self.undefined)?;
        }
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was {}, and is now {}", self.place, self.before, self.after)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::NoResults => {
                f.write_str("on the sampled inputs the shader writes nothing, or only discards")
            }
            Self::Undefined => {
                f.write_str("on the sampled inputs all that the shader writes is undefined or NaN")
            }
            Self::Reshaped => {
                f.write_str("it gives inputs or outputs another shape, and the check pairs them by name")
            }
            Self::Unstable => f.write_str("results differ, but rounding alone can move them as far"),
        }
    }
}
