//! Statements and blocks, from the last to the first. Only what later code reads is ever written.

mod assign;
mod branch;
mod repeat;
mod results;

use crate::Feature::{self, Branches, Builtins, Discard, Exits, Functions, Loops, Switches, Workgroups};
use crate::code::{Expr, braced};
use crate::generator::Generator;
use crate::scope::{Storage, all_parts};

/// A way to make a statement's lines. If it gives none, it has changed no demand.
type Rule = fn(&mut Generator) -> Option<String>;

/// Each rule with the feature that it needs, its weight, and whether it holds other statements.
const RULES: &[(Rule, Option<Feature>, u32, bool)] = &[
    (Generator::assignment_statement, None, 30, false),
    (Generator::update_statement, None, 16, false),
    (Generator::whole_assignment, None, 3, false),
    (Generator::call_statement, Some(Functions), 7, false),
    (Generator::split_statement, Some(Builtins), 2, false),
    (Generator::exchange, Some(Workgroups), 5, false),
    (Generator::atomic_statement, Some(Workgroups), 3, false),
    (Generator::if_statement, Some(Branches), 12, true),
    (Generator::switch_statement, Some(Switches), 3, true),
    (Generator::loop_statement, Some(Loops), 8, true),
    (Generator::leave_loop, Some(Exits), 12, false),
    (Generator::early_return, Some(Exits), 3, true),
    (Generator::discard, Some(Discard), 1, false),
    (Generator::bare_block, None, 1, true),
];

/// The rules that are tried for one statement.
const ATTEMPTS: u32 = 12;

/// The lines of a block, whose first statements are yet to come.
#[derive(Default)]
pub struct Lines(Vec<String>);

impl Lines {
    pub fn prepend(&mut self, lines: String) {
        self.0.push(lines);
    }

    pub fn into_text(self) -> String {
        self.0.into_iter().rev().collect()
    }
}

impl Generator {
    /// Puts `count` statements before `lines`, or fewer if the budget ends, with declarations among them.
    pub fn add_statements(&mut self, lines: &mut Lines, count: u32, may_declare: bool) {
        for done in 0..count {
            if self.statements_left == 0 && done > 0 {
                break;
            }
            self.statements_left = self.statements_left.saturating_sub(1);
            self.frame.work += self.frame.repeats;
            lines.prepend(self.statement().unwrap_or_default());
            let own = self.visible(Storage::Local).into_iter();
            for variable in
                Vec::from_iter(own.filter(|&it| may_declare && self.variables[it].depth == self.frame.depth))
            {
                let percent = if !self.is_live(variable) {
                    60
                } else if self.has_room() {
                    6
                } else {
                    25
                };
                if self.random.chance(percent) {
                    lines.prepend(self.declaration(variable));
                }
            }
        }
    }

    fn statement(&mut self) -> Option<String> {
        let (rules, may_nest) =
            (self.rules, self.frame.depth < self.budget.nesting && self.statements_left > 0);
        let weight = |position: usize| {
            let (_, feature, weight, is_compound) = RULES[position];
            if feature.is_none_or(|feature| rules.has(feature)) && (may_nest || !is_compound) {
                weight
            } else {
                0
            }
        };
        let lines = (0..ATTEMPTS).find_map(|_| RULES[self.random.weighted(RULES.len(), &weight)?].0(self));
        self.frame.preferred = None;
        lines
    }

    /// The depth for a statement's expression.
    pub fn any_depth(&mut self) -> u32 {
        self.random
            .between(self.budget.depth.saturating_sub(2).max(1).min(self.budget.depth), self.budget.depth)
    }

    /// A block inside the present one, which `fill` fills. What it leaves undeclared belongs to the outer block.
    fn nested(&mut self, fill: impl FnOnce(&mut Self, &mut Lines)) -> String {
        let mut lines = Lines::default();
        self.frame.depth += 1;
        fill(self, &mut lines);
        self.frame.depth -= 1;
        for &cell in &self.frame.cells {
            let depth = &mut self.variables[self.cells[cell].variable].depth;
            *depth = self.frame.depth.min(*depth);
        }
        lines.into_text()
    }

    /// A block of up to `most` statements.
    fn block(&mut self, most: u32) -> String {
        let count = self.random.between(1, most);
        self.nested(|this, lines| this.add_statements(lines, count, true))
    }

    fn bare_block(&mut self) -> Option<String> {
        Some(braced(&self.block(3)) + "\n")
    }

    /// Declares `variable`, with a first value if later code may read one.
    pub fn declaration(&mut self, variable: usize) -> String {
        self.hide(variable);
        let demand = self.demand_of(variable);
        let declared = demand.shape.declare(demand.precision, &self.variables[variable].name);
        if !self.is_live(variable) {
            return declared + ";\n";
        }
        let depth = self.any_depth().min(2);
        let value = self.value(&demand, depth);
        self.frame.preferred = None;
        format!("{declared} = {value};\n")
    }

    /// Gives a value to each of `outputs` that is still live.
    pub fn write_outputs(&mut self, outputs: &[usize], lines: &mut Lines) {
        for &variable in outputs {
            let cell = self.variables[variable].cells.start;
            if let Some(range) = self.cells[cell].range.filter(|_| self.cells[cell].live != 0) {
                let depth = self.any_depth().min(2);
                lines.prepend(Expr::statement(self.assign(self.whole(cell), range, true, depth)));
            }
        }
    }

    /// Makes the outputs live, as they are where the function returns.
    fn require_outputs(&mut self) {
        for variable in self.visible(Storage::Output) {
            let cell = &mut self.cells[self.variables[variable].cells.start];
            cell.live = all_parts(cell.leaf.ty);
        }
    }
}
