//! A formula as a sum of computed terms between bounds, which gates can add up one at a time.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Space;
use super::formulas::admitted;
use crate::model::{ConstraintId, GroupId, NodeId, Operation, Relation};

#[derive(Clone)]
pub struct ComputedSum {
    pub terms: Vec<ComputedTerm>,
    /// The totals that it admits or, if it is negated, those that it does not.
    pub range: RangeInclusive<i128>,
    pub is_negated: bool,
    /// Whether it is the objective's bound. The terms are then losses: the lower, the better.
    pub is_bound: bool,
    /// Whether a tree may try each option of a register before its coins. That also narrows its
    /// ranges by the claims of other constraints.
    pub tries_options: bool,
}

#[derive(Clone)]
pub struct ComputedTerm {
    pub node: NodeId,
    pub times: i64,
    /// Those that it depends on, in order. There is one at least.
    pub groups: Vec<GroupId>,
}

impl ComputedSum {
    /// The sums that all hold just if the constraint does, if it is among the space's formulas.
    pub fn of(space: &Space, id: ConstraintId) -> Option<Vec<Self>> {
        let (formulas, is_bound) = (&space.formulas, space.model.bound() == Some(id));
        let (mut open, mut sums) = (vec![formulas.truth(id)?], vec![]);
        while let Some(truth) = open.pop() {
            match &formulas[truth].operation {
                Operation::All(operands) if !is_bound => open.extend(operands.iter().rev()),
                _ => sums.push(Self::new(space, truth, is_bound)),
            }
        }
        Some(sums)
    }

    /// As [`of`](Self::of), for a check that stands alone.
    pub fn untried(space: &Space, id: ConstraintId) -> impl Iterator<Item = Self> {
        Self::of(space, id).into_iter().flatten().map(|sum| Self { tries_options: false, ..sum })
    }

    fn new(space: &Space, truth: NodeId, is_bound: bool) -> Self {
        let formulas = &space.formulas;
        let (operand, relation, bound) = match formulas[truth].operation {
            Operation::Compare { operand, relation, bound } => (operand, relation, bound),
            _ => (truth, Relation::GreaterOrEqual, 1),
        };
        let (terms, constant) = match &formulas[operand].operation {
            Operation::Sum { terms, constant } => (terms.clone(), *constant),
            _ => (vec![(operand, 1)], 0),
        };
        let (mut range, is_negated) = admitted(relation, bound - constant);
        let is_floor = matches!(relation, Relation::Greater | Relation::GreaterOrEqual);
        if is_floor {
            range = -range.end()..=-range.start();
        }
        let term = |(node, times): (NodeId, i64)| {
            let groups =
                formulas.variables(node).map(|id| space.home(id)).sorted().dedup().collect();
            ComputedTerm { node, times: if is_floor { -times } else { times }, groups }
        };
        let terms = terms.into_iter().map(term).collect();
        let mut sum = Self { terms, range, is_negated, is_bound, tries_options: false };

        // With one factor taken as a constant, the compiler would see which options divide the other
        // side of an equation. And with two registers, it would list the objective's values.
        let multiplies = |id: NodeId| match formulas[id].operation {
            Operation::Product(a, b) | Operation::Quotient(a, b) | Operation::Remainder(a, b) => {
                [a, b].iter().all(|&it| formulas[it].interval.as_point().is_none())
            }
            _ => false,
        };
        sum.tries_options = match is_bound {
            true => sum.groups().len() > 2,
            false => !formulas.under([truth]).into_iter().any(multiplies),
        };
        sum
    }

    /// Those that it depends on, in order.
    pub fn groups(&self) -> Vec<GroupId> {
        self.terms.iter().flat_map(|term| &term.groups).copied().sorted().dedup().collect()
    }
}
