//! What a pass is given besides the tree.

use std::fmt;

use shaderlens_base::{Diagnostics, Remark, Span};

use crate::Target;

/// The target, and where a pass's messages go.
pub struct Context<'a> {
    /// What the compile is for.
    pub target: Target,
    /// Takes errors. After one the trees are fit for nothing, so the driver stops.
    pub diagnostics: &'a mut Diagnostics,
    /// Takes a remark for each change, when someone is tracing.
    pub remarks: Option<&'a mut Vec<Remark>>,
}

impl Context<'_> {
    /// Whether remarks are kept.
    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.remarks.is_some()
    }

    /// Records a change. Use [`remark!`], which does not evaluate its arguments unless they will be read.
    #[cold]
    pub(crate) fn add_remark(&mut self, span: Span, message: fmt::Arguments<'_>) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(Remark { span, message: message.to_string() });
        }
    }
}

/// `remark!(context, span, "format", arguments...)` records a change, at the cost of one test unless tracing.
macro_rules! remark {
    ($context:expr, $span:expr, $($message:tt)*) => {
        if $context.is_tracing() {
            $context.add_remark($span, format_args!($($message)*));
        }
    };
}

pub(crate) use remark;
