//! The normal form: every constraint as resources, rows, alternatives of bounded sums, or a formula.
//!
//! The encodings and the native solver read constraints only through this, so a new kind of
//! constraint needs no code in them. The proof kernel has a reading of its own.

mod cage;
mod sum;

use std::borrow::Cow;
use std::slice::{self, ChunksExact};

use itertools::Itertools;

pub use sum::{BoundedSum, Term, Weight};

use super::{Constraint, ConstraintId, Formula, Model, Packing, Value, VariableId};

#[derive(Clone, Debug)]
pub enum NormalForm<'a> {
    /// Values claim resources, and none is claimed twice.
    Resources(Claimants<'a>),
    Rule(Rule<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Claimants<'a> {
    /// Each number is a resource, and each of these variables claims the one that it stands for.
    Numbers(&'a [VariableId]),
    Listed(&'a Packing),
}

/// A constraint that resources do not express.
#[derive(Clone, Debug)]
pub enum Rule<'a> {
    Rows(Rows<'a>),
    /// All the sums of some alternative hold. So an empty list never does.
    Alternatives(Vec<Vec<BoundedSum<'a>>>),
    /// This truth value is 1.
    Formula(&'a Formula),
}

/// The variables, one at least, take one of some distinct rows of values.
#[derive(Clone, Debug)]
pub struct Rows<'a> {
    pub variables: &'a [VariableId],
    /// The rows, in order and end to end.
    values: Cow<'a, [Value]>,
}

impl Rows<'_> {
    pub fn iter(&self) -> ChunksExact<'_, Value> {
        self.values.chunks_exact(self.variables.len())
    }
}

impl<'a> NormalForm<'a> {
    pub fn into_rule(self) -> Option<Rule<'a>> {
        match self {
            Self::Resources(_) => None,
            Self::Rule(rule) => Some(rule),
        }
    }
}

impl Model {
    pub fn normal_form(&self, id: ConstraintId) -> NormalForm<'_> {
        let rows = |variables, values| NormalForm::Rule(Rule::Rows(Rows { variables, values }));
        let alternatives = |list| NormalForm::Rule(Rule::Alternatives(list));
        match self.constraint(id) {
            Constraint::AllDifferent(ids) => NormalForm::Resources(Claimants::Numbers(ids)),
            Constraint::Packing(packing) => NormalForm::Resources(Claimants::Listed(packing)),
            Constraint::Fixed(id, value) => {
                rows(slice::from_ref(id), slice::from_ref(value).into())
            }
            Constraint::OneOf(id, values) => rows(slice::from_ref(id), values.into()),
            Constraint::Table { variables, rows: listed } => {
                rows(variables, listed.concat().into())
            }
            Constraint::Clause(comparisons) => alternatives(
                comparisons.iter().map(|it| vec![BoundedSum::comparing(self, it)]).collect(),
            ),
            Constraint::Formula(formula) => NormalForm::Rule(Rule::Formula(formula)),
            Constraint::Arithmetic(clue) => alternatives(cage::alternatives(self, clue)),
            Constraint::Sum(sum) => {
                let terms = sum.terms.iter();
                let terms =
                    terms.map(|(id, it)| Term { variable: *id, weight: Weight::Listed(it) });
                alternatives(vec![vec![BoundedSum::equation(
                    terms.collect_vec(),
                    sum.target.into(),
                )]])
            }
        }
    }
}
