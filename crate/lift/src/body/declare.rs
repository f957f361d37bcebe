//! Finds where each variable of a function is declared: at its first use, in the narrowest scope that has all uses.

use shaderlens_ast::{ExprId, ExprKind, VariableId};
use shaderlens_base::sort_by_key;
use shaderlens_types::Storage;
use smallvec::SmallVec;

use super::Node;
use crate::lifter::Lifter;

/// A node, under the number that a walk from the top gives it. The first is 1.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The node that holds it, or 0.
    parent: u32,
    /// The last number in its sequence, and the last inside itself.
    sequence_end: u32,
    end: u32,
    is_loop: bool,
    /// The variable that it sets, if it sets all of one and does not read that.
    sets: Option<VariableId>,
}

/// How a declaration stands to the node that it comes with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// It is a statement before the node.
    Before,
    /// The node sets the variable, and so gives its initialiser.
    Joined,
    /// The same, and only the loop that comes next uses the variable.
    JoinedForLoop,
    /// The node is a loop, and nothing else uses the variable.
    InLoop,
}

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub node: u32,
    pub variable: VariableId,
    pub form: Form,
}

struct Survey {
    places: Vec<Place>,
    variables: SmallVec<[VariableId; 16]>,
    /// The nodes of the sequences that are open.
    open: SmallVec<[u32; 32]>,
}

impl Lifter<'_> {
    /// Settles the values in `nodes`, and gives the declarations in the order of their nodes.
    pub(super) fn declarations(&mut self, nodes: &mut Vec<Node>) -> Vec<Declaration> {
        let places = Vec::with_capacity(nodes.len() * 2 + 8);
        let mut survey = Survey { places, variables: SmallVec::new(), open: SmallVec::new() };
        survey.places.push(Place::default());
        self.survey(nodes, 0, &mut survey);
        let mut declarations: Vec<_> =
            survey.variables.iter().map(|&variable| self.declaration(variable, &survey.places)).collect();
        let key = |each: &Declaration| {
            u64::from(each.node) << 1 | u64::from(matches!(each.form, Form::Joined | Form::JoinedForLoop))
        };
        sort_by_key(&mut declarations, key);
        declarations
    }

    fn settle(&mut self, nodes: &mut Vec<Node>) {
        *nodes = std::mem::take(nodes).into_iter().filter_map(|node| self.settled(node)).collect();
    }

    fn survey(&mut self, nodes: &mut Vec<Node>, parent: u32, survey: &mut Survey) {
        self.settle(nodes);
        let first = survey.open.len();
        for node in nodes {
            let number = survey.places.len() as u32;
            survey.places.push(Place { parent, is_loop: matches!(node, Node::Loop(_)), ..Place::default() });
            survey.open.push(number);
            if let Node::Loop(shape) = node {
                self.settle(&mut shape.step);
            }
            let mut sets = None;
            if let &mut Node::Assign(target, value, _) = node {
                self.mention(value.expr, number, survey);
                if let ExprKind::Variable(variable) = self.ast[target].kind {
                    sets = Some(variable).filter(|_| self.slot(variable).mentions.0 == 0);
                }
                self.mention(target, number, survey);
            } else {
                for_each_expr(node, &mut |expr| self.mention(expr, number, survey));
                for_each_body(node, &mut |body| self.survey(body, number, survey));
            }
            let end = survey.places.len() as u32 - 1;
            let place = &mut survey.places[number as usize];
            (place.end, place.sets) = (end, sets);
        }
        let end = survey.places.len() as u32 - 1;
        survey.open.drain(first..).for_each(|number| survey.places[number as usize].sequence_end = end);
    }

    fn locals_in(&self, root: ExprId) -> SmallVec<[VariableId; 8]> {
        let mut found = SmallVec::new();
        self.ast.walk_expr(root, |expr| {
            if let ExprKind::Variable(variable) = self.ast[expr].kind
                && self.ast[variable].qualifiers.storage == Storage::Local
            {
                found.push(variable);
            }
            true
        });
        found
    }

    fn mention(&mut self, root: ExprId, number: u32, survey: &mut Survey) {
        for variable in self.locals_in(root) {
            let mentions = &mut self.slot(variable).mentions;
            if mentions.0 == 0 {
                mentions.0 = number;
                survey.variables.push(variable);
            }
            mentions.1 = number;
        }
    }

    fn declaration(&mut self, variable: VariableId, places: &[Place]) -> Declaration {
        let (slot, at) = (*self.slot(variable), |number: u32| places[number as usize]);
        let outwards = |from: u32| {
            std::iter::successors(Some(from), move |&node| Some(at(node).parent).filter(|&it| it != 0))
        };
        let (first, last) = slot.mentions;
        let mut node = outwards(first).find(|&node| at(node).sequence_end >= last).unwrap_or(first);
        let is_joined = at(node).sets == Some(variable);
        if slot.is_carried && !is_joined {
            node = outwards(node).skip(1).filter(|&outer| at(outer).is_loop).last().unwrap_or(node);
        }
        let only_loop = |node: u32| at(node).is_loop && last <= at(node).end;
        let form = match is_joined {
            true if node < at(node).sequence_end && only_loop(node + 1) => Form::JoinedForLoop,
            true => Form::Joined,
            false if only_loop(node) && first == node => Form::InLoop,
            false => Form::Before,
        };
        Declaration { node, variable, form }
    }

    /// Notes that the variables in `nodes` may have their values from an earlier trip of a loop.
    pub(super) fn carry(&mut self, nodes: &mut Vec<Node>) {
        *nodes = std::mem::take(nodes).into_iter().filter_map(|node| self.pinned(node)).collect();
        for node in nodes {
            if let Node::Loop(shape) = node {
                self.carry(&mut shape.step);
            }
            for_each_expr(node, &mut |expr| {
                self.locals_in(expr).into_iter().for_each(|it| self.slot(it).is_carried = true)
            });
            for_each_body(node, &mut |body| self.carry(body));
        }
    }
}

/// Calls `visit` with the expressions of `node` that are in no statement inside it.
fn for_each_expr(node: &Node, visit: &mut dyn FnMut(ExprId)) {
    match node {
        &Node::Assign(target, value, _) => [value.expr, target].into_iter().for_each(visit),
        &Node::Evaluate(expr) | &Node::Leave(shaderlens_ast::StmtKind::Return(Some(expr)), _) => visit(expr),
        Node::If(chain) => chain.arms.iter().rev().for_each(|arm| visit(arm.condition.expr)),
        Node::Switch(switch) => visit(switch.selector),
        Node::Loop(shape) => {
            shape.condition.into_iter().for_each(&mut *visit);
            shape.step.iter().for_each(|step| for_each_expr(step, visit));
        }
        _ => {}
    }
}

fn for_each_body(node: &mut Node, visit: &mut dyn FnMut(&mut Vec<Node>)) {
    match node {
        Node::If(chain) => chain.bodies_mut().for_each(visit),
        Node::Switch(switch) => switch.cases.iter_mut().for_each(|case| visit(&mut case.body)),
        Node::Loop(shape) => visit(&mut shape.body),
        _ => {}
    }
}
