//! The constraints that neither options nor resources take care of. Each drops options that cannot
//! keep it, and is exact once its groups have one option each.

mod clause;
mod column;
mod table;
mod totals;

pub use column::Column;
pub use totals::Spans;

use self::clause::ClauseRule;
use self::table::TableRule;
use self::totals::TotalsRule;
use super::position::Dead;
use crate::model::{Constraint, Model, VariableId};

pub enum Rule {
    Totals(TotalsRule),
    Clause(ClauseRule),
    Table(TableRule),
}

impl Rule {
    /// `None` if there is nothing to check.
    pub fn new(
        model: &Model,
        constraint: &Constraint,
        column: impl Fn(VariableId) -> Column,
    ) -> Option<Self> {
        match constraint {
            Constraint::Arithmetic(rule) => {
                let size = model.variable(rule.variables[0]).size;
                Some(Self::Totals(TotalsRule::from_arithmetic(rule, size, column)))
            }
            Constraint::Sum(sum) => Some(Self::Totals(TotalsRule::from_sum(sum, column))),
            Constraint::Clause(comparisons) => {
                ClauseRule::new(model, comparisons, column).map(Self::Clause)
            }
            Constraint::Table { variables, rows } => {
                Some(Self::Table(TableRule::new(model, variables, rows, column)))
            }
            Constraint::AllDifferent(_)
            | Constraint::Packing(_)
            | Constraint::Fixed(..)
            | Constraint::OneOf(..) => {
                unreachable!("groups leave none of these to check")
            }
        }
    }

    /// The groups that it is about.
    pub fn groups(&self) -> Vec<usize> {
        match self {
            Self::Totals(rule) => rule.groups().collect(),
            Self::Clause(rule) => rule.groups(),
            Self::Table(rule) => rule.groups(),
        }
    }

    /// The steps that [`narrow`](Self::narrow) takes, when the groups have these many options.
    pub fn cost(&self, sizes: &[u32]) -> u64 {
        match self {
            Self::Totals(rule) => rule.cost(sizes),
            Self::Clause(rule) => rule.cost(sizes),
            Self::Table(rule) => rule.cost(),
        }
    }

    /// Drops options, and tells `narrowed` of each group that lost any.
    pub fn narrow(
        &self,
        live: &mut [u64],
        spans: &mut Spans,
        narrowed: impl FnMut(usize),
    ) -> Result<(), Dead> {
        match self {
            Self::Totals(rule) => rule.narrow(live, spans, narrowed),
            Self::Clause(rule) => rule.narrow(live, narrowed),
            Self::Table(rule) => rule.narrow(live, narrowed),
        }
    }
}
