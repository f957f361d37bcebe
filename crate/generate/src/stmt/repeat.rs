//! Loops. A counter that nothing else writes bounds each, and a variable that one writes keeps its range throughout.

use shaderlens_types::{Precision, Scalar, Type};

use super::assign::Update;
use crate::Feature;
use crate::code::{Expr, braced, scalar_of};
use crate::generator::Generator;
use crate::place::Place;
use crate::range::Range;
use crate::scope::Storage;

/// A loop's counter.
struct Counter {
    name: String,
    scalar: Scalar,
    /// The most passes.
    passes: u32,
}

/// A variable to which each pass adds something.
struct Total {
    place: Place,
    /// What it stays in.
    range: Range,
    update: Update,
}

impl Generator {
    pub(super) fn loop_statement(&mut self) -> Option<String> {
        let most = (self.frame.most_repeats / self.frame.repeats).min(6);
        let passes = (most >= 2).then(|| self.random.between(2, most))?;
        let scalar = if self.random.chance(70) { Scalar::Int } else { self.any_scalar() };
        let counter = Counter { name: self.name("i"), scalar, passes };
        let (total, after) = (self.plan_total(passes), self.liveness());
        self.frame.locked.extend(total.iter().map(|total| self.cells[total.place.cell].variable));
        self.frame.repeats *= passes;
        self.frame.loops += 1;
        self.frame.breakables += 1;
        let body = self.loop_body(&counter, total.as_ref());
        let mut lines = self.loop_around(&counter, &body);
        // The body may be left at any point, or not run at all.
        self.merge_liveness(&after);
        self.frame.breakables -= 1;
        self.frame.loops -= 1;
        self.frame.repeats /= passes;
        if self.frame.loops == 0 {
            self.thaw();
        }
        if let Some(total) = total {
            self.frame.locked.pop();
            lines.insert_str(0, &self.start_total(&total));
        }
        Some(lines)
    }

    /// Lets the code before the outermost loop ask more of the variables that it writes.
    fn thaw(&mut self) {
        for &cell in &self.frame.cells {
            let variable = self.cells[cell].variable;
            self.cells[cell].is_frozen &= self.variables[variable].keeps_range;
        }
    }

    fn plan_total(&mut self, passes: u32) -> Option<Total> {
        let suits = |this: &Self, cell: usize| {
            let is_settled = this.owner(cell).keeps_range;
            !is_settled
                && scalar_of(this.cells[cell].leaf.ty) != Scalar::Bool
                && !this.cells[cell].leaf.is_in_array()
        };
        let cell = self.random.chance(70).then(|| self.live_cell(&suits))??;
        let (place, range) = (self.live_part(cell), self.cells[cell].range?);
        let plan = |this: &mut Self| this.plan_sum(scalar_of(place.ty), range, passes);
        let update = self.at_precision(self.owner(cell).precision, plan)?;
        // Nothing in the loop may ask for less than the whole range.
        self.cells[cell].is_frozen = true;
        Some(Total { place, range, update })
    }

    /// Asks that a total start where it has room to grow. In an outer loop it has to be set anew each time.
    fn start_total(&mut self, total: &Total) -> String {
        let whole = self.whole(total.place.cell);
        if self.frame.loops > 0 {
            return self.assign(whole, total.update.before, true, 1).statement();
        }
        self.require(total.place, total.update.before);
        String::new()
    }

    fn loop_body(&mut self, counter: &Counter, total: Option<&Total>) -> String {
        let (ty, range) = (Type::Scalar(counter.scalar), Range::whole(0.0, counter.passes.into()));
        let cell = self.add_live(counter.name.clone(), ty, range, Precision::High, Storage::Counter);
        let count = self.random.between(1, 3);
        let body = self.nested(|this, lines| {
            if let Some(total) = total {
                let (update, depth) = (Update { before: total.range, ..total.update }, this.any_depth());
                this.frame.preferred = Some(cell);
                lines.prepend(this.apply_update(total.place, update, depth).statement());
                this.frame.preferred = None;
            }
            this.add_statements(lines, count, true);
        });
        self.hide(self.cells[cell].variable);
        body
    }

    /// WebGL 1 has only `for` loops with constant bounds.
    fn loop_around(&mut self, counter: &Counter, body: &str) -> String {
        let Counter { name, scalar, passes } = counter;
        let (ty, number) = (Type::Scalar(*scalar), |number: u32| Expr::number(*scalar, number.into()));
        let (zero, one, most) = (number(0), number(1), number(*passes));
        let form = self.random.below(if self.rules.is_modern() { 8 } else { 4 });
        if form == 0 {
            return format!("for ({ty} {name} = {most}; {name} > {zero}; {name}--) {}\n", braced(body));
        }
        let bound = match self.rules.is_modern() && self.random.chance(50) {
            true => self.root(ty, Range::whole(1.0, (*passes).into()), Precision::High, 1),
            false => most,
        };
        let variable = || Expr::atom(name.clone());
        let start = format!("{ty} {name} = {zero}");
        match form {
            4 => {
                let test = variable().binary("<", bound).binary("&&", self.condition(1));
                format!("{start};\nwhile ({test}) {}\n", braced(&format!("{name} += {one};\n{body}")))
            }
            5 | 6 => format!(
                "{start};\ndo {} while ({});\n",
                braced(body),
                variable().prefixed("++").binary("<", bound)
            ),
            7 if self.rules.has(Feature::Exits) => {
                let test = format!(
                    "if ({}) {}\n",
                    variable().suffixed("++").binary(">=", bound),
                    braced("break;\n")
                );
                format!("{start};\nwhile (true) {}\n", braced(&(test + body)))
            }
            _ => format!("for ({start}; {}; {name}++) {}\n", variable().binary("<", bound), braced(body)),
        }
    }
}
