//! One way for a rule to hold, as an automaton that reads its variables in any order.

use itertools::Itertools;

use super::formula::Range;
use crate::model::{Operator, Relation, Value, VariableId};

pub(super) enum Case {
    /// Each place has this value.
    Row(Vec<Value>),
    /// The terms, whose places start at `first`, add up to something in `relation` to `bound`.
    Sum { first: usize, terms: Vec<Term>, relation: Relation, bound: i128 },
    /// The operator takes `cells` digits from 1 to `size` to the target.
    Cage { operator: Operator, target: i128, cells: i128, size: i128 },
}

/// A weight for each value of a variable.
pub struct Term {
    pub variable: VariableId,
    pub weights: Vec<i128>,
    pub range: Range,
}

impl Term {
    pub(super) fn of(
        variable: VariableId,
        weights: impl IntoIterator<Item = impl Into<i128>>,
    ) -> Self {
        let weights = weights.into_iter().map_into().collect_vec();
        let range = [weights.iter().min(), weights.iter().max()].map(|it| *it.unwrap_or(&0));
        Self { variable, weights, range }
    }
}

impl Case {
    pub(super) fn sum(
        first: usize,
        terms: impl Iterator<Item = Term>,
        relation: Relation,
        bound: i128,
    ) -> Self {
        Self::Sum { first, terms: terms.collect(), relation, bound }
    }

    /// A sum remembers the least and the most that it can come to. A product remembers what the
    /// unread digits must multiply to, and how many they are. A difference and a quotient remember
    /// the sum or the product so far, and the largest digit.
    pub(super) fn start(&self) -> [i128; 2] {
        match *self {
            Self::Sum { ref terms, .. } => {
                [0, 1].map(|end| terms.iter().map(|it| it.range[end]).sum())
            }
            Self::Cage { operator: Operator::Multiply, target, cells, .. } => [target, cells],
            Self::Cage { operator, .. } => [(operator == Operator::Divide).into(), 0],
            Self::Row(_) => [0, 0],
        }
    }

    /// Takes in the value at a place, and returns whether the case can still hold.
    pub(super) fn read(&self, [first, second]: &mut [i128; 2], place: usize, value: Value) -> bool {
        let digit = i128::from(value.0) + 1;
        match *self {
            Self::Row(ref row) => row[place] == value,
            Self::Sum { first: offset, ref terms, .. } => {
                if let Some(Term { weights, range: [least, most], .. }) =
                    terms.get(place.wrapping_sub(offset))
                {
                    *first += weights[value.index()] - least;
                    *second += weights[value.index()] - most;
                }
                self.holds([*first, *second])
            }
            Self::Cage { operator: Operator::Multiply, size, .. } => {
                let divides = *first % digit == 0;
                (*first, *second) = (*first / digit, *second - 1);
                divides && *first <= size.saturating_pow(*second as u32)
            }
            Self::Cage { operator: Operator::Divide, target, size, .. } => {
                (*first, *second) = (*first * digit, digit.max(*second));
                target > 0 && *first * target <= size * size
            }
            Self::Cage { target, size, .. } => {
                (*first, *second) = (*first + digit, digit.max(*second));
                *first + target <= 2 * size
            }
        }
    }

    /// For a sum that is partly read, whether it can hold.
    pub(super) fn holds(&self, [first, second]: [i128; 2]) -> bool {
        match *self {
            Self::Row(_) => true,
            Self::Sum { relation, bound, .. } => match relation {
                Relation::Equal => (first..=second).contains(&bound),
                Relation::NotEqual => [first, second] != [bound, bound],
                Relation::Less => first < bound,
                Relation::LessOrEqual => first <= bound,
                Relation::Greater => second > bound,
                Relation::GreaterOrEqual => second >= bound,
            },
            Self::Cage { operator: Operator::Multiply, .. } => first == 1,
            Self::Cage { operator: Operator::Divide, target, .. } => {
                first * target == second * second
            }
            Self::Cage { target, .. } => first + target == 2 * second,
        }
    }
}
