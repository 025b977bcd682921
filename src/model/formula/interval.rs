//! Interval arithmetic: the numbers that an operation can come to, from those of its operands.

use std::fmt;

use itertools::{Itertools, iproduct};

use super::operation::{NodeId, Operation};
use crate::model::{Relation, Variable, VariableId};

/// The integers from `lowest` to `highest`, of which there is one at least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub lowest: i64,
    pub highest: i64,
}

impl Interval {
    pub fn of(variable: &Variable) -> Self {
        Self { lowest: variable.lowest, highest: variable.highest() }
    }

    pub fn point(number: i64) -> Self {
        Self { lowest: number, highest: number }
    }

    pub fn as_point(self) -> Option<i64> {
        (self.lowest == self.highest).then_some(self.lowest)
    }

    pub fn contains(self, number: i64) -> bool {
        (self.lowest..=self.highest).contains(&number)
    }

    pub fn is_truth_value(self) -> bool {
        self.lowest >= 0 && self.highest <= 1
    }

    /// The largest size of a number in it.
    pub fn magnitude(self) -> u64 {
        self.lowest.unsigned_abs().max(self.highest.unsigned_abs())
    }

    fn ends(self) -> [i64; 2] {
        [self.lowest, self.highest]
    }

    /// The smallest interval round some numbers.
    fn spanning(numbers: impl IntoIterator<Item = i64>) -> Self {
        let ends = numbers.into_iter().minmax().into_option();
        let (lowest, highest) = ends.expect("every operation comes to some number");
        Self { lowest, highest }
    }

    /// The truth values of a comparison with `bound`.
    fn compared(self, relation: Relation, bound: i64) -> Self {
        let nearest = bound.clamp(self.lowest, self.highest);
        let numbers = [self.lowest, nearest, self.highest];
        Self::spanning(numbers.map(|number| relation.holds(number, bound).into()))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.lowest, self.highest)
    }
}

impl Operation {
    /// An interval that holds its result, if each operand is in its own. It is a point where they
    /// all are. An end that would overflow stays at the end of `i64`.
    pub fn interval(
        &self,
        variable: impl FnOnce(VariableId) -> Interval,
        operand: impl Fn(NodeId) -> Interval,
    ) -> Interval {
        let by_ends = |combine: &dyn Fn(usize) -> i64| Interval::spanning([0, 1].map(combine));
        let end = |id: NodeId, end: usize| operand(id).ends()[end];
        let size = |id| {
            let Interval { lowest, highest } = operand(id);
            Interval::spanning([lowest, 0.clamp(lowest, highest), highest].map(i64::abs))
        };
        match *self {
            Self::Variable(id) => variable(id),
            Self::Sum { ref terms, constant } => by_ends(&|at| {
                terms.iter().fold(constant, |total, &(id, times)| {
                    total.saturating_add(times.saturating_mul(end(id, at ^ usize::from(times < 0))))
                })
            }),
            Self::Product(a, b) if a == b => by_ends(&|at| size(a).ends()[at].saturating_pow(2)),
            Self::Product(a, b) => Interval::spanning(
                iproduct!(operand(a).ends(), operand(b).ends()).map(|(a, b)| a.saturating_mul(b)),
            ),
            Self::Quotient(a, b) => {
                let Interval { lowest, highest } = operand(b);
                let divisors = [lowest, -1, 0, 1, highest].map(|it| it.clamp(lowest, highest));
                let pairs = iproduct!(operand(a).ends(), divisors);
                Interval::spanning(pairs.map(|(a, b)| a.checked_div(b).unwrap_or(0)))
            }
            Self::Remainder(a, b) => match (operand(a).as_point(), operand(b).as_point()) {
                (Some(a), Some(b)) => Interval::point(a.checked_rem(b).unwrap_or(a)),
                _ => {
                    let most = if size(b).lowest == 0 { i64::MAX } else { size(b).highest - 1 };
                    Interval::spanning([end(a, 0), 0, end(a, 1)].map(|it| it.clamp(-most, most)))
                }
            },
            Self::Abs(a) => size(a),
            Self::Min(a, b) => by_ends(&|at| end(a, at).min(end(b, at))),
            Self::Max(a, b) => by_ends(&|at| end(a, at).max(end(b, at))),
            Self::Compare { operand: id, relation, bound } => operand(id).compared(relation, bound),
            Self::All(ref ids) => by_ends(&|at| ids.iter().all(|&id| end(id, at) == 1).into()),
            Self::Any(ref ids) => by_ends(&|at| ids.iter().any(|&id| end(id, at) == 1).into()),
            Self::Lookup { index, ref entries } => {
                let index = operand(index);
                let may_miss = index.lowest < 0 || index.highest >= entries.len() as i64;
                let reached = entries.iter().zip(0..).filter(|&(_, at)| index.contains(at));
                let ends = reached.flat_map(|(&id, _)| operand(id).ends());
                Interval::spanning(ends.chain(may_miss.then_some(0)))
            }
        }
    }
}
