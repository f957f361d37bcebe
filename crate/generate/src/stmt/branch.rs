//! `if`, `switch`, and the statements that leave early.

use std::fmt::Write;

use shaderlens_base::Stage;
use shaderlens_types::{Precision, Scalar, Type};

use crate::Feature;
use crate::code::{Expr, braced, indented};
use crate::expr::Want;
use crate::generator::Generator;
use crate::range::Range;
use crate::scope::Storage;

impl Generator {
    fn any_condition(&mut self) -> Expr {
        let depth = self.any_depth().min(2);
        self.frame.preferred = self.frame.source.filter(|_| self.random.chance(30));
        self.condition(depth)
    }

    pub(super) fn if_statement(&mut self) -> Option<String> {
        let after = self.liveness();
        let otherwise = match self.random.below(10) {
            0..3 => format!(" else {}\n", braced(&self.block(2))),
            3 if self.statements_left > 2 => {
                self.statements_left -= 1;
                format!(" else {}", self.conditionally(Self::if_statement)?)
            }
            _ => "\n".to_owned(),
        };
        let before_otherwise = self.liveness();
        self.restore_liveness(&after);
        let then = self.block(3);
        self.merge_liveness(&before_otherwise);
        Some(format!("if ({}) {}{otherwise}", self.any_condition(), braced(&then)))
    }

    pub(super) fn switch_statement(&mut self) -> Option<String> {
        let scalar = if self.rules.has(Feature::Unsigned) && self.random.chance(25) {
            Scalar::Uint
        } else {
            Scalar::Int
        };
        let (count, low) = (
            self.random.between(2, 4),
            if scalar == Scalar::Int { self.random.pick(&[0.0, 0.0, -2.0]) } else { 0.0 },
        );
        let range = Range::whole(low, low + f64::from(count));
        let label = |value: u32| format!("case {}:\n", Expr::number(scalar, low + f64::from(value)));
        let mut labels: Vec<_> = (0..count).map(label).collect();
        if self.random.chance(70) {
            labels[0] = "default:\n".to_owned();
        }
        self.random.shuffle(&mut labels);
        self.frame.breakables += 1;
        let (mut cases, after) = (String::new(), self.liveness());
        let mut before = after.clone();
        for label in labels {
            // Some labels share the statements of the next.
            if cases.is_empty() || self.random.chance(80) && self.statements_left > 0 {
                cases.insert_str(0, &indented(&self.case(cases.is_empty(), &after)));
                before.extend(self.liveness());
            }
            cases.insert_str(0, &label);
        }
        self.merge_liveness(&before);
        self.frame.breakables -= 1;
        let depth = self.any_depth().min(2);
        let selector = self.root(Type::Scalar(scalar), range, Precision::High, depth);
        Some(format!("switch ({selector}) {}\n", braced(&cases)))
    }

    /// `after` is what is live after the `switch`.
    fn case(&mut self, is_last: bool, after: &[(usize, u8)]) -> String {
        let breaks = self.random.chance(70);
        if breaks {
            self.restore_liveness(after);
        }
        let (is_braced, count) = (self.random.chance(25), self.random.pick(&[1, 1, 2]));
        let mut lines = self.nested(|this, lines| this.add_statements(lines, count, is_braced));
        if breaks || is_last && lines.is_empty() {
            lines += "break;\n";
        }
        if is_braced { braced(&lines) + "\n" } else { lines }
    }

    /// `break` or `continue`. What is live where they lead is taken to be live before the loop or the switch.
    pub(super) fn leave_loop(&mut self) -> Option<String> {
        (self.frame.breakables > 0).then_some(())?;
        let word = if self.frame.loops > 0 && self.random.chance(50) { "continue" } else { "break" };
        let after = self.liveness();
        let mut lines =
            if self.statements_left > 0 && self.random.chance(25) { self.block(1) } else { String::new() };
        self.merge_liveness(&after);
        writeln!(lines, "{word};").ok();
        Some(format!("if ({}) {}\n", self.any_condition(), braced(&lines)))
    }

    pub(super) fn early_return(&mut self) -> Option<String> {
        let is_main = self.frame.calls == 0;
        (!is_main || !self.needs_every_invocation && self.random.chance(40)).then_some(())?;
        let after = self.liveness();
        let lines = self.nested(|this, lines| {
            this.require_outputs();
            let value = this.frame.result.clone().map(|result| format!(" {}", this.value(&result, 1)));
            lines.prepend(format!("return{};\n", value.unwrap_or_default()));
            this.write_outputs(&this.visible(Storage::Output), lines);
        });
        self.merge_liveness(&after);
        let condition = if is_main { self.rare_condition() } else { self.any_condition() };
        Some(format!("if ({condition}) {}\n", braced(&lines)))
    }

    pub(super) fn discard(&mut self) -> Option<String> {
        (self.stage == Stage::Fragment && self.frame.calls == 0 && !self.needs_every_invocation)
            .then_some(())?;
        Some(format!("if ({}) {}\n", self.rare_condition(), braced("discard;\n")))
    }

    /// A condition that most invocations fail, so that the code after it still matters.
    fn rare_condition(&mut self) -> Expr {
        let condition = self.conditionally(Self::any_condition);
        let want = Want { ty: Type::INT, scalar: Scalar::Int, range: Range::whole(0.0, 3.0), depth: 0 };
        let quarter = self.frame.source.and_then(|source| self.read_as(source, want));
        match quarter {
            Some(quarter) => quarter.binary("==", self.literal(want.ty, want.range)).binary("&&", condition),
            None => condition,
        }
    }
}
