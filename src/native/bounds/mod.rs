//! Branch and bound, for formulas, objectives and long inequalities.
//!
//! The model becomes one [`graph`] of operations, and a position is an interval for each node.
//! Nodes [`narrow`] each other, and the search [`branch`]es by halving a variable's interval.
//!
//! Intervals alone bound a long sum poorly, since they let every term be at its best at once. So one
//! sum, the *cost*, is also bounded by a [`linear`] and a [`quadratic`] relaxation. It is the
//! objective or, where solutions are only listed, the longest inequality.

mod branch;
mod graph;
mod linear;
mod narrow;
mod quadratic;
mod simplex;

pub(super) use branch::BranchAndBound;

use crate::model::{Comparison, Constraint, Model, Relation};

/// An inequality with fewer terms gains little from a relaxation.
const LONG: usize = 8;

/// Whether branch and bound may list the model's solutions where the propagator does not.
pub(super) fn suits(model: &Model) -> bool {
    model.constraints().iter().any(|constraint| match constraint {
        Constraint::Formula(_) => true,
        Constraint::Clause(comparisons) => matches!(
            &comparisons[..],
            [Comparison { terms, relation, .. }]
                if terms.len() >= LONG && !matches!(relation, Relation::Equal | Relation::NotEqual)
        ),
        _ => false,
    })
}
