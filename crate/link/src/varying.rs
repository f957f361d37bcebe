//! Matches one stage's outputs to the next stage's inputs, and checks that each pair agrees.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, LayoutKey, Qualifiers, StmtKind, VariableId};
use shaderlens_base::{Diagnostics, Dialect, Severity, Span, closest_name};
use shaderlens_builtins::Variable as Builtin;
use shaderlens_interface::{Slots, slots};
use shaderlens_types::{Flags, Storage, StructId, Type};

use crate::compare::{Comparison, Outcome, Rules, same, same_layout};
use crate::declared::{Declared, Uses};

/// An output of one stage, and the input of the next stage that receives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Varying {
    /// The variable in the earlier shader.
    pub output: VariableId,
    /// The variable in the later shader.
    pub input: VariableId,
}

/// Pairs the user's inputs of `consumer` with outputs of `producer`, in the order of the inputs: by location where
/// both have one, and otherwise by name. In a program that links, an input that is left out is never read.
pub fn match_varyings(producer: &Ast, consumer: &Ast) -> Vec<Varying> {
    let outputs = Outputs::of(producer);
    let inputs = Declared::all(consumer, &[Storage::Input]).into_iter();
    inputs.filter_map(|input| Some(Varying { output: outputs.feeding(input)?.id, input: input.id })).collect()
}

/// A variable or a block's member that has a location.
#[derive(Clone, Copy)]
struct Located<'a> {
    variable: Declared<'a>,
    slots: Slots,
}

impl<'a> Located<'a> {
    fn all(variable: Declared<'a>) -> impl Iterator<Item = Self> {
        slots(variable.ast, variable.id).into_iter().map(move |slots| Self { variable, slots })
    }

    fn declaration(self) -> (Type, Qualifiers) {
        match (self.variable.block(), self.slots.member) {
            (Some(block), Some(member)) => {
                let field = self.variable.ast.fields_of(block)[member as usize];
                let flags = field.qualifiers.flags | self.variable.qualifiers().flags;
                (field.ty, Qualifiers { flags, ..field.qualifiers })
            }
            _ => (self.variable.ast.type_per_vertex(self.variable.id), self.variable.qualifiers()),
        }
    }

    /// The first location and component.
    fn start(self) -> (u32, u32) {
        let component = self.variable.ast.layout_value(self.declaration().1.layout, LayoutKey::Component);
        (self.slots.first, component.unwrap_or(0))
    }
}

fn location(variable: Declared<'_>) -> Option<u32> {
    Located::all(variable).next().map(|part| part.slots.first)
}

struct Outputs<'a> {
    all: Vec<Declared<'a>>,
    /// Blocks have names of their own, so the key says whether it is one.
    by_name: FxHashMap<(&'a str, bool), Declared<'a>>,
    by_start: FxHashMap<(u32, u32), Located<'a>>,
}

impl<'a> Outputs<'a> {
    fn of(producer: &'a Ast) -> Self {
        let all = Declared::all(producer, &[Storage::Output]);
        let by_name = all.iter().map(|&output| ((output.name(), output.block().is_some()), output)).collect();
        let by_start =
            all.iter().flat_map(|&output| Located::all(output)).map(|part| (part.start(), part)).collect();
        Self { all, by_name, by_start }
    }

    fn named_like(&self, input: Declared<'a>) -> Option<Declared<'a>> {
        self.by_name.get(&(input.name(), input.block().is_some())).copied()
    }

    fn feeding(&self, input: Declared<'a>) -> Option<Declared<'a>> {
        let Some(part) = Located::all(input).next() else { return self.named_like(input) };
        let at_location = self.by_start.get(&part.start()).map(|output| output.variable);
        at_location.or_else(|| self.named_like(input).filter(|&output| location(output).is_none()))
    }
}

pub(crate) fn check(producer: &Ast, consumer: &Ast, dialect: Dialect, diagnostics: &mut Diagnostics) {
    let mut boundary =
        Boundary { producer, outputs: Outputs::of(producer), uses: Uses::new(consumer), diagnostics };
    for input in Declared::all(consumer, &[Storage::Input]) {
        match boundary.outputs.feeding(input) {
            None => boundary.unfed(input),
            Some(output) if dialect == Dialect::Gl => boundary.check_in_gl([output, input]),
            Some(output) => boundary.check_in_vulkan([output, input]),
        }
    }
    if !producer.language.version.at_least(100, 130) {
        check_written(producer, consumer, diagnostics);
    }
    if dialect == Dialect::Gl {
        check_per_vertex_blocks(producer, consumer, diagnostics);
        check_builtin_invariance(producer, consumer, diagnostics);
    }
}

/// Before 1.30, the desktop's vertex shader must write each varying that is read, and not just declare it.
fn check_written(producer: &Ast, consumer: &Ast, diagnostics: &mut Diagnostics) {
    let (mut written, mut read) = (Uses::new(producer), Uses::new(consumer));
    for Varying { output, input } in match_varyings(producer, consumer) {
        if let (None, Some(mention)) = (written.first(output), read.first(input)) {
            let name = consumer.variable_name(input);
            diagnostics
                .error(mention, format!("`{name}` is read here, but the vertex shader never writes it"))
                .note_at(producer[output].span, "it only declares it, here");
        }
    }
}

struct Boundary<'a, 'd> {
    producer: &'a Ast,
    outputs: Outputs<'a>,
    uses: Uses<'a>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a> Boundary<'a, '_> {
    /// An input without an output is an error only if it is used.
    fn unfed(&mut self, input: Declared<'a>) {
        let Some(mention) = self.uses.first(input.id).filter(|_| !self.diagnostics.is_full()) else { return };
        let (name, producer) = (input.name(), self.producer.language.stage.description());
        let wanted = match Located::all(input)
            .map(Located::start)
            .find(|start| !self.outputs.by_start.contains_key(start))
        {
            Some((location, 0)) => format!("at location {location}"),
            Some((location, component)) => format!("at location {location}, component {component}"),
            None => "of that name".to_owned(),
        };
        let message = format!(
            "the {} shader reads `{name}`, but the {producer} shader has no output {wanted}",
            input.stage()
        );
        let error = self.diagnostics.error(input.span(), message);
        error.note_at(mention, "it is read here");
        let similar = closest_name(name, &mut self.outputs.all.iter().map(|output| output.name()));
        if let Some(output) = self.outputs.named_like(input) {
            error.note_at(output.span(), "the output of that name has another location");
        } else if let Some(output) = self.outputs.all.iter().find(|output| Some(output.name()) == similar) {
            error.note_at(output.span(), format!("there is an output `{}`", output.name()));
        }
    }

    fn check_in_gl(&mut self, pair: [Declared<'a>; 2]) {
        let version = pair[1].ast.language.version;
        let mut flags = Flags::PATCH;
        flags.set(Flags::FLAT | Flags::NOPERSPECTIVE, !version.at_least(0, 440));
        flags.set(Flags::INVARIANT, !version.at_least(300, 420) && !self.producer.invariant_all);
        let struct_names = version.is_es() && version.number == 300;
        let rules = Rules { struct_names, member_names: true, flags, ..Rules::default() };
        if !self.report(Severity::Error, pair, compare_variables(pair, rules)) {
            return;
        }
        // Desktop drivers let the rest pass, although their specifications do not.
        let severity = if version.is_es() { Severity::Error } else { Severity::Warning };
        self.report(severity, pair, same_layout(LayoutKey::Location, pair.map(location)));
        if !version.at_least(100, 430) {
            let rules = Rules { flags: Flags::CENTROID | Flags::SAMPLE, ..Rules::default() };
            self.report(Severity::Warning, pair, compare_variables(pair, rules));
        }
    }

    /// Only locations and types count, so a block may feed loose variables, and a vector a shorter one.
    fn check_in_vulkan(&mut self, pair @ [_, input]: [Declared<'a>; 2]) {
        let rules = Rules { flags: Flags::PATCH, ..Rules::default() };
        if pair.iter().any(|&variable| location(variable).is_none()) {
            self.report(Severity::Error, pair, compare_variables(pair, rules));
            return;
        }
        for part in Located::all(input) {
            let Some(&output) = self.outputs.by_start.get(&part.start()) else { return self.unfed(input) };
            let [(mut sent, sent_as), (received, received_as)] = [output, part].map(Located::declaration);
            if matches!(sent, Type::Vector(..))
                && matches!(received, Type::Scalar(_) | Type::Vector(..))
                && sent.scalar() == received.scalar()
                && sent.components() > received.components()
            {
                sent = received;
            }
            let mut comparison = Comparison::new([self.producer, input.ast], rules);
            let outcome = comparison.declarations([sent, received], [sent_as, received_as]);
            self.report(Severity::Error, [output.variable, input], outcome);
        }
    }

    /// Reports the difference if there is one, and returns whether the two agree.
    fn report(&mut self, severity: Severity, pair: [Declared<'_>; 2], outcome: Outcome) -> bool {
        outcome.map_err(|difference| difference.report(severity, "the input", pair, self.diagnostics)).is_ok()
    }
}

fn compare_variables(pair: [Declared<'_>; 2], rules: Rules) -> Outcome {
    let qualifiers = pair.map(Declared::qualifiers);
    let negation = |holds: bool| if holds { "" } else { "not " };
    same(pair.map(|variable| variable.block().is_some()), |is_block| {
        format!("is {}a block", negation(is_block))
    })?;
    // This comes first because it decides whether a dimension counts vertices.
    same(qualifiers.map(|own| own.flags.contains(Flags::PATCH)), |is_patch| {
        format!("is {}`patch`", negation(is_patch))
    })?;
    Comparison::new(pair.map(|variable| variable.ast), rules)
        .declarations(pair.map(|Declared { ast, id }| ast.type_per_vertex(id)), qualifiers)
}

fn redeclared_per_vertex(ast: &Ast, storage: Storage) -> Option<StructId> {
    ast.items.iter().find_map(|&item| {
        let StmtKind::Declare { defines: Some(id), .. } = ast[item].kind else { return None };
        (ast[id].block?.qualifiers.storage == storage && &ast[ast[id].name?] == "gl_PerVertex").then_some(id)
    })
}

fn check_per_vertex_blocks(producer: &Ast, consumer: &Ast, diagnostics: &mut Diagnostics) {
    let Some(output) = redeclared_per_vertex(producer, Storage::Output) else { return };
    let Some(input) = redeclared_per_vertex(consumer, Storage::Input) else { return };
    let (sent, received) = (producer.fields_of(output), consumer.fields_of(input));
    if sent.len() != received.len()
        || !received.iter().all(|field| sent.iter().any(|other| other.builtin == field.builtin))
    {
        let [first, second] = [producer, consumer].map(|shader| shader.language.stage.description());
        let message =
            format!("the {first} and {second} shaders redeclare `gl_PerVertex` with different members");
        diagnostics.error(consumer[input].span, message).note_at(producer[output].span, "the other is here");
    }
}

/// In ES 1.00 a fragment shader's built-in can be invariant only if the one that it comes from is.
fn check_builtin_invariance(producer: &Ast, consumer: &Ast, diagnostics: &mut Diagnostics) {
    if consumer.language.version.number != 100 || producer.invariant_all {
        return;
    }
    let invariant = |ast: &Ast, builtin| -> Option<Span> {
        let variable = ast.variables.as_slice().iter().find(|variable| variable.builtin == Some(builtin))?;
        variable.qualifiers.flags.contains(Flags::INVARIANT).then_some(variable.span)
    };
    for (output, input) in
        [(Builtin::Position, Builtin::FragCoord), (Builtin::PointSize, Builtin::PointCoord)]
    {
        if let Some(span) = invariant(consumer, input).filter(|_| invariant(producer, output).is_none()) {
            let message = format!(
                "`{}` can be `invariant` only if the vertex shader's `{}` is",
                input.name(),
                output.name()
            );
            diagnostics.error(span, message);
        }
    }
}
