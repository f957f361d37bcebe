//! Statements. Top-level declarations are statements too.

use shaderlens_base::{List, Span, Symbol, id, named_enum};
use shaderlens_types::{Flags, Precision, Storage, StructId, Type};

use crate::{ExprId, FunctionId, Layout, VariableId};

id! {
    /// A [`Stmt`].
    pub struct StmtId;
}

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Its source, with the closing `;` or `}`.
    pub span: Span,
}

/// The kinds of statement.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Text that the parser skipped after an error.
    Error,
    /// `;`
    Empty,
    /// An expression, evaluated for its effects.
    Expr(ExprId),
    /// Variables that share their qualifiers and their type apart from array sizes. The list is empty for a lone
    /// struct or `buffer_reference` block. A redeclared built-in, or an array declared again with its size,
    /// stands here as the same variable.
    Declare {
        /// The struct or block that is defined here.
        defines: Option<StructId>,
        /// The variables.
        variables: List<VariableId>,
    },
    /// `{ ... }`
    Block(List<StmtId>),
    /// `if`, with all its `else if` arms in one flat list.
    If {
        /// One or more arms; the first whose condition holds runs.
        arms: List<Arm>,
        /// The last `else`.
        otherwise: Option<StmtId>,
    },
    /// `switch`
    Switch {
        /// An integer scalar of the labels' type.
        selector: ExprId,
        /// Labels and statements, as written. A label is never inside another statement.
        body: List<StmtId>,
        /// The attribute before the statement.
        hint: Option<ControlHint>,
    },
    /// `case value:`, or `default:`.
    Label(Option<ExprId>),
    /// A loop of any kind.
    Loop(Loop),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return;` or `return value;`
    Return(Option<ExprId>),
    /// `discard;`
    Discard,
    /// `demote;`
    Demote,
    /// `terminateInvocation;`
    TerminateInvocation,
    /// A function with its body. A struct defined in its return type has a `Declare` of its own before this.
    Function(FunctionId),
    /// A function without its body.
    Prototype(FunctionId),
    /// `precision highp float;`
    Precision(Precision, Type),
    /// `invariant a, b;` or `precise a;`. The variables carry these flags as well. With no flags, it is
    /// `layout(constant_id = 1) gl_MaxClipDistances;`, and the one variable has that layout.
    Requalify(Flags, List<VariableId>),
    /// `layout(...) in;` and its like. The blocks and the stage that it affects carry the result as well.
    Defaults(Storage, Layout),
    /// `layout(buffer_reference) buffer Name;`, ahead of that block's definition.
    ForwardReference(StructId),
    /// A directive that outlives preprocessing. One written inside a function stands before that function.
    Directive(Directive),
}

/// One `if (condition) body` of a chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arm {
    /// A `bool`.
    pub condition: ExprId,
    /// What runs when it holds.
    pub body: StmtId,
    /// The attribute before the `if`.
    pub hint: Option<ControlHint>,
}

named_enum! {
    /// The keyword that a [`Loop`] was written with.
    pub enum LoopKind {
        For = "for",
        While = "while",
        DoWhile = "do",
    }
}

/// A loop. Only `for` can have `init` and `step`, or lack a condition.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// The keyword.
    pub kind: LoopKind,
    /// A declaration or expression statement that runs first.
    pub init: Option<StmtId>,
    /// The test.
    pub condition: Option<Condition>,
    /// What is evaluated after each trip.
    pub step: Option<ExprId>,
    /// The body.
    pub body: StmtId,
    /// The attribute before the statement.
    pub hint: Option<ControlHint>,
}

/// A loop's test.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// A `bool` expression.
    Expr(ExprId),
    /// `bool name = value`, which is initialised again for each trip.
    Declare(VariableId),
}

named_enum! {
    /// An attribute of `GL_EXT_control_flow_attributes`.
    pub enum ControlHint {
        Flatten = "flatten",
        DontFlatten = "dont_flatten",
        Unroll = "unroll",
        DontUnroll = "dont_unroll",
    }
}

/// A directive that the compiler after us needs to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// `#extension name : behavior`
    Extension {
        /// The name as written.
        name: Symbol,
        /// `require`, `enable`, `warn` or `disable`.
        behavior: Symbol,
    },
    /// `#pragma`, with the rest of its line.
    Pragma(Symbol),
}
