//! The constraints that neither options nor resources take care of. Each drops options that cannot
//! keep it, and is exact once its groups have one option each.

mod alternatives;
mod column;
mod rows;

pub use column::Column;

use self::alternatives::AlternativesRule;
use self::rows::RowsRule;
use crate::model::{self, Model, VariableId};
use crate::native::search::Dead;

pub enum Rule {
    Alternatives(AlternativesRule),
    Rows(RowsRule),
}

impl Rule {
    /// `None` if there is nothing to check.
    pub fn new(
        model: &Model,
        rule: &model::Rule,
        column: impl Fn(VariableId) -> Column,
    ) -> Option<Self> {
        match rule {
            model::Rule::Alternatives(list) => {
                AlternativesRule::new(model, list, column).map(Self::Alternatives)
            }
            model::Rule::Formula(_) => unreachable!("a formula has no size"),
            model::Rule::Rows(rows) => Some(Self::Rows(RowsRule::new(model, rows, column))),
        }
    }

    /// About the memory that [`new`](Self::new) takes, given the `options` of each variable's group.
    /// `None` for a formula, whose nodes have too many values to list.
    pub fn bytes(rule: &model::Rule, options: impl Fn(VariableId) -> usize) -> Option<usize> {
        match rule {
            model::Rule::Alternatives(list) => {
                let terms = list.iter().flatten().flat_map(|sum| &sum.terms);
                Some(terms.map(|term| 8 * options(term.variable)).sum())
            }
            model::Rule::Formula(_) => None,
            model::Rule::Rows(rows) => {
                Some(rows.variables.iter().map(|&id| 4 * (options(id) + rows.iter().len())).sum())
            }
        }
    }

    /// The groups that it is about.
    pub fn groups(&self) -> Vec<usize> {
        match self {
            Self::Alternatives(rule) => rule.groups(),
            Self::Rows(rule) => rule.groups(),
        }
    }

    /// The steps that [`narrow`](Self::narrow) takes, when the groups have these many options.
    pub fn cost(&self, sizes: &[u32]) -> u64 {
        match self {
            Self::Alternatives(rule) => rule.cost(sizes),
            Self::Rows(rule) => rule.cost(),
        }
    }

    /// Drops options, and tells `narrowed` of each group that lost any.
    pub fn narrow(&self, live: &mut [u64], narrowed: impl FnMut(usize)) -> Result<(), Dead> {
        match self {
            Self::Alternatives(rule) => rule.narrow(live, narrowed),
            Self::Rows(rule) => rule.narrow(live, narrowed),
        }
    }
}
