//! The kinds of constraint, and what each means.

use itertools::Itertools;

use super::arithmetic::Arithmetic;
use super::claims::Claims;
use super::comparison::Comparison;
use super::formula::Formula;
use super::variable::{Value, Variable, VariableId};
use crate::index::index_type;

index_type! {
    /// A place in a model's constraints.
    ConstraintId
}

/// Constraints overlap freely. In a model, only a clause names a variable twice, and then in
/// different comparisons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// No two of the variables stand for the same number. Their ranges may differ.
    AllDifferent(Vec<VariableId>),
    /// A cage's clue. Its variables, one at least, all range from 1 to the same number, at most 64.
    Arithmetic(Arithmetic),
    Fixed(VariableId, Value),
    /// The variable takes one of these values, which a model has in order.
    OneOf(VariableId, Vec<Value>),
    Packing(Packing),
    Sum(WeightedSum),
    /// At least one of the comparisons holds. So an empty clause never does.
    Clause(Vec<Comparison>),
    /// The variables, one at least, take one of the rows, which a model has in order.
    Table {
        variables: Vec<VariableId>,
        rows: Vec<Vec<Value>>,
    },
    /// This truth value is 1. [`Constraint::requiring`] makes one only where no clause will do.
    Formula(Formula),
}

/// Values claim resources, and no resource may be claimed twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    /// One for each resource.
    pub demands: Vec<Demand>,
    /// One for each variable that takes part.
    pub claims: Vec<(VariableId, Claims)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    ExactlyOnce,
    AtMostOnce,
}

/// The weights of the values taken add up to the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightedSum {
    pub target: u32,
    /// For each variable that takes part, the weight of each of its values.
    pub terms: Vec<(VariableId, Vec<u32>)>,
}

impl Constraint {
    /// That a truth value is 1.
    pub fn requiring(truth: Formula) -> Self {
        truth.as_clause().map_or(Self::Formula(truth), Self::Clause)
    }

    /// Each variable that it names, once, in the order in which they first appear.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::AllDifferent(variables)
            | Self::Arithmetic(Arithmetic { variables, .. })
            | Self::Table { variables, .. } => variables.clone(),
            Self::Fixed(variable, _) | Self::OneOf(variable, _) => vec![*variable],
            Self::Packing(packing) => packing.claims.iter().map(|(id, _)| *id).collect(),
            Self::Sum(sum) => sum.terms.iter().map(|(id, _)| *id).collect(),
            Self::Clause(comparisons) => {
                comparisons.iter().flat_map(|of| &of.terms).map(|(id, _)| *id).unique().collect()
            }
            Self::Formula(formula) => formula.variables(),
        }
    }

    /// Whether it holds, given its model's variables and a value in range for each.
    pub fn holds(&self, variables: &[Variable], values: &[Value]) -> bool {
        let value = |id: &VariableId| values[id.index()];
        match self {
            Self::AllDifferent(ids) => {
                ids.iter().map(|id| variables[id.index()].number(value(id))).all_unique()
            }
            Self::Arithmetic(rule) => rule.holds(&rule.variables.iter().map(value).collect_vec()),
            Self::Fixed(id, given) => value(id) == *given,
            Self::OneOf(id, allowed) => allowed.binary_search(&value(id)).is_ok(),
            Self::Packing(Packing { demands, claims }) => {
                let mut counts = vec![0; demands.len()];
                for (id, claims) in claims {
                    for resource in &claims[value(id).index()] {
                        counts[resource.index()] += 1;
                    }
                }
                demands.iter().zip(counts).all(|(demand, count)| match demand {
                    Demand::ExactlyOnce => count == 1,
                    Demand::AtMostOnce => count <= 1,
                })
            }
            Self::Sum(WeightedSum { target, terms }) => {
                let weights = terms.iter().map(|(id, weights)| weights[value(id).index()]);
                weights.map(u64::from).sum::<u64>() == u64::from(*target)
            }
            Self::Clause(comparisons) => comparisons.iter().any(|of| of.holds(variables, values)),
            Self::Table { variables: ids, rows } => {
                rows.binary_search_by(|row| row.iter().copied().cmp(ids.iter().map(value))).is_ok()
            }
            Self::Formula(formula) => formula.evaluate(variables, values) == 1,
        }
    }
}
