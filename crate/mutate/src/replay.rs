//! Applying a recipe, one record at a time.

use std::slice;

use shaderlens_base::{Remark, Span};
use shaderlens_ir::{Id, Module};

use crate::variant::Variant;
use crate::{Error, Kind, Recipe, Record};

/// What became of one record.
#[derive(Clone, Debug)]
pub struct Step {
    /// The kind of mutation.
    pub kind: &'static Kind,
    /// Whether its precondition held. If not, the module is as it was.
    pub is_applied: bool,
    /// What it did, and where in the source.
    pub remark: Remark,
}

/// A module on its way through a recipe. Each [`next`](Iterator::next) takes one record.
pub struct Replay<'a> {
    variant: Variant,
    records: slice::Iter<'a, Record>,
    skipped: usize,
}

impl<'a> Replay<'a> {
    /// Starts from `module`, which must be the one that the recipe was made for: the same compile again, or
    /// [`Recipe::base`]. Its instructions keep their ids, names and source ranges.
    pub fn new(recipe: &'a Recipe, module: Module) -> Result<Self, Error> {
        if !recipe.is_for(&module) {
            return Err(Error("the recipe was made for another module".into()));
        }
        Ok(Self {
            variant: Variant::new(module, &recipe.uniforms),
            records: recipe.records.iter(),
            skipped: 0,
        })
    }

    /// The module after the records so far.
    pub fn module(&self) -> &Module {
        &self.variant
    }

    /// Takes the records that are left. Returns the module, and how many of all the records were skipped.
    pub fn finish(mut self) -> (Module, usize) {
        while self.advance().is_some() {}
        (self.variant.into_module(), self.skipped)
    }

    fn advance(&mut self) -> Option<(&'static Kind, Option<Id>)> {
        let record = self.records.next()?;
        let subject = self.variant.apply(&record.mutation, record.fresh.clone());
        self.skipped += usize::from(subject.is_none());
        Some((record.kind(), subject))
    }
}

impl Iterator for Replay<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let (kind, subject) = self.advance()?;
        let remark = match subject {
            Some(id) => {
                let name = match self.variant.name(id) {
                    Some(name) if !name.is_empty() => format!("`{name}`"),
                    _ => format!("`{}`", self.variant.op_name(id)),
                };
                Remark { span: self.variant.span_near(id), message: kind.remark.replace("{}", &name) }
            }
            None => {
                Remark { span: Span::NONE, message: "skipped, since its precondition does not hold".into() }
            }
        };
        Some(Step { kind, is_applied: subject.is_some(), remark })
    }
}
