//! Writes the GLSL of a function that stands for a built-in function or an operator, from `emulations.txt`.

use std::fmt::Write;

use shaderlens_ast::{Ast, ExprId, ExprKind};
use shaderlens_types::{BinaryOp, Type};

use super::language::operand_types;

const BODIES: &str = include_str!("emulations.txt");
const PARAMETERS: [&str; 4] = ["x", "y", "z", "w"];

/// One overload of a built-in function or an operator.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    /// The function's name, or the operator.
    pub name: &'static str,
    /// Whether the operator is followed by `=`.
    assigns: bool,
    pub operands: Vec<Type>,
    /// A bit for each `out` operand.
    writes: u16,
    result: Type,
}

impl Operation {
    pub fn of(ast: &Ast, expr: ExprId) -> Option<Self> {
        let (name, assigns, writes) = match ast[expr].kind {
            ExprKind::Builtin { function, writes, .. } => (function.canonical().name(), false, writes),
            ExprKind::Unary(op, _) => (op.name(), false, 0),
            ExprKind::Binary(op, ..) => (op.name(), false, 0),
            ExprKind::Assign(Some(op), ..) => (op.name(), true, 0),
            _ => return None,
        };
        Some(Self {
            name,
            assigns,
            operands: operand_types(ast, expr).to_vec(),
            writes,
            result: ast[expr].ty,
        })
    }

    /// A name for the function, such as `inverse_mat3`.
    pub fn stem(&self) -> String {
        let word = match BinaryOp::from_name(self.name) {
            Some(BinaryOp::Modulo) => "remainder",
            Some(BinaryOp::ShiftLeft) => "shiftLeft",
            Some(BinaryOp::ShiftRight) => "shiftRight",
            Some(BinaryOp::BitAnd) => "and",
            Some(BinaryOp::BitOr) => "or",
            Some(_) => "xor",
            None if self.name == "~" => "complement",
            None => self.name,
        };
        let assigns = if self.assigns { "Assign" } else { "" };
        format!("{word}{assigns}_{}", self.operands.first().unwrap_or(&self.result))
    }

    /// A shader whose only function does this operation, if there is a body for it.
    pub fn source(&self) -> Option<String> {
        let first = *self.operands.first().filter(|_| self.operands.len() <= PARAMETERS.len())?;
        let lanes = self.operands.iter().map(|operand| operand.components()).max()?;
        let body = match self.find_body(first)? {
            _ if self.assigns => format!("return x = x {} y;", self.name),
            (_, true) if lanes > 1 => self.for_each_lane(lanes),
            (body, _) => body.to_owned(),
        };
        let columns = if let Type::Matrix(_, columns, _) = self.result { columns } else { 1 };
        let mut text = format!(
            "#version 310 es\n#define T {first}\n#define R {}\n#define N {columns}\nR f(",
            self.result
        );
        for (position, (ty, name)) in self.operands.iter().zip(PARAMETERS).enumerate() {
            let separator = if position == 0 { "" } else { ", " };
            let direction = match position {
                0 if self.assigns => "inout",
                _ if self.writes >> position & 1 != 0 => "out",
                _ => "in",
            };
            let _ = write!(text, "{separator}{direction} {ty} {name}");
        }
        Some(format!("{text}) {{\n{body}\n}}"))
    }

    /// The body for a first operand of type `first`, and whether it is only for scalars.
    fn find_body(&self, first: Type) -> Option<(&'static str, bool)> {
        BODIES.split("\n= ").skip(1).find_map(|section| {
            let (heading, body) = section.split_once('\n')?;
            heading.split(' ').find_map(|entry| {
                let (name, form) = entry.split_once(':').unwrap_or((entry, ""));
                let fits = name == self.name && (matches!(form, "" | "each") || form == first.to_string());
                fits.then_some((body, form == "each"))
            })
        })
    }

    fn for_each_lane(&self, lanes: usize) -> String {
        let mut calls = Vec::new();
        for letter in &PARAMETERS[..lanes.min(4)] {
            let component = |(ty, name): (&Type, &str)| match ty {
                Type::Vector(..) => format!("{name}.{letter}"),
                _ => name.to_owned(),
            };
            let operands: Vec<_> = self.operands.iter().zip(PARAMETERS).map(component).collect();
            calls.push(match BinaryOp::from_name(self.name) {
                Some(_) => operands.join(self.name),
                None => format!("{}({})", self.name, operands.join(", ")),
            });
        }
        match self.result {
            Type::Void => calls.join(";") + ";",
            _ => format!("return R({});", calls.join(", ")),
        }
    }
}
