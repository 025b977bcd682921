//! A problem's constraints, in the form in which they were written.

use itertools::Itertools;

use super::decimal::Decimal;
use super::expression::{Expression, Form, Function, NameId};
use crate::model::{Comparison, MAX_COEFFICIENT, Relation, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Distinct(Vec<NameId>),
    /// This truth value is 1. [`Statement::holds`] makes one.
    Holds(Expression),
    /// At least one of the names has its number. A formula in CNF has millions of those, which as
    /// expressions would take ten times the memory.
    Literals(Vec<(NameId, i64)>),
    /// A row with a number out of range is never taken.
    Table {
        variables: Vec<NameId>,
        rows: Vec<Vec<i64>>,
    },
}

impl Statement {
    pub fn holds(truth: Expression) -> Self {
        let literal = |it: &Expression| match it.as_comparison()? {
            (name, Relation::Equal, &Expression(Form::Number(number))) => {
                Some((name.as_name()?, number.whole()?))
            }
            _ => None,
        };
        let literals: Option<_> = truth.links(Function::Any).iter().map(literal).collect();
        literals.map_or(Self::Holds(truth), Self::Literals)
    }

    /// Visits each place where it has a name.
    pub fn for_each_mention(&self, mut visit: impl FnMut(NameId)) {
        match self {
            Self::Distinct(variables) | Self::Table { variables, .. } => {
                variables.iter().copied().for_each(visit);
            }
            Self::Holds(truth) => truth.for_each_mention(&mut visit),
            Self::Literals(literals) => literals.iter().for_each(|&(id, _)| visit(id)),
        }
    }

    /// Checks it as it was written, without the model.
    pub fn is_met_by(&self, numbers: &[Decimal]) -> bool {
        let number = |id: &NameId| numbers[id.index()];
        match self {
            Self::Distinct(variables) => variables.iter().map(number).all_unique(),
            Self::Holds(truth) => truth.evaluate(numbers) == Some(Decimal::ONE),
            Self::Literals(literals) => {
                literals.iter().any(|(id, wanted)| number(id) == (*wanted).into())
            }
            Self::Table { variables, rows } => {
                let taken = || variables.iter().map(number);
                rows.iter().any(|row| row.iter().map(|&it| Decimal::from(it)).eq(taken()))
            }
        }
    }
}

impl Expression {
    /// Its comparisons, if it is linear ones joined by `or`, in names that have a `variable`.
    pub(super) fn as_clause(
        &self,
        variable: impl Fn(NameId) -> Option<VariableId>,
    ) -> Option<Vec<Comparison>> {
        let comparison = |it: &Self| {
            let (left, relation, right) = it.as_comparison()?;
            let (mut terms, mut bound) = (vec![], 0);
            for (side, sign) in [(left, 1), (right, -1)] {
                for (factor, other) in side.links(Function::Sum).iter().map(Self::as_term) {
                    let factor = factor.whole()?.checked_mul(sign)?;
                    match other {
                        None => bound -= i128::from(factor),
                        Some(_) if factor.abs() > MAX_COEFFICIENT => return None,
                        Some(name) => terms.push((variable(name.as_name()?)?, factor)),
                    }
                }
            }
            // Whatever does not fit in 64 bits becomes a number that the model refuses.
            Some(Comparison { terms, relation, bound: bound.try_into().unwrap_or(i64::MAX) })
        };
        self.links(Function::Any).iter().map(comparison).collect()
    }
}
