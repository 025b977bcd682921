//! Sums of weights, held between bounds.

use num_integer::Integer;

use crate::model::{Comparison, Model, Relation, Value, VariableId};

/// The terms add up to something from `least` to `most` or, if it is negated, they do not.
///
/// No variable has two terms. Neither a bound nor any partial sum reaches 2^62 in size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundedSum<'a> {
    pub terms: Vec<Term<'a>>,
    pub least: i64,
    pub most: i64,
    pub is_negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    pub variable: VariableId,
    pub weight: Weight<'a>,
}

/// What a variable adds to a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight<'a> {
    /// So many times its number. This needs no list of its values, so its range may be wide.
    Multiple(i64),
    /// How often this prime divides its number, which is positive.
    Exponent(u64),
    /// 1 if it stands for this number, and otherwise 0.
    Indicator(i64),
    /// A weight for each of its values.
    Listed(&'a [u32]),
}

impl Term<'_> {
    pub fn weigh(&self, model: &Model, value: Value) -> i64 {
        let number = || model.variable(self.variable).number(value);
        match self.weight {
            Weight::Multiple(times) => times * number(),
            Weight::Exponent(prime) => factor(number().unsigned_abs(), prime).0,
            Weight::Indicator(wanted) => (number() == wanted).into(),
            Weight::Listed(weights) => weights[value.index()].into(),
        }
    }
}

impl<'a> BoundedSum<'a> {
    pub(super) fn equation(terms: Vec<Term<'a>>, total: i64) -> Self {
        Self { terms, least: total, most: total, is_negated: false }
    }

    /// The coefficients lose their common divisor, and an open side ends where the sum does.
    pub fn comparing(model: &Model, Comparison { terms, relation, bound }: &Comparison) -> Self {
        let unit = terms.iter().fold(0, |unit, (_, times)| times.gcd(&unit)).max(1);
        let (mut lowest, mut highest) = (0, 0);
        for &(id, times) in terms {
            let ends =
                [model.variable(id).lowest, model.variable(id).highest()].map(|it| times * it);
            (lowest, highest) = (lowest + ends[0].min(ends[1]), highest + ends[0].max(ends[1]));
        }
        let (least, most) = match relation {
            Relation::Equal | Relation::NotEqual => (*bound, *bound),
            Relation::Less => (lowest, bound - 1),
            Relation::LessOrEqual => (lowest, *bound),
            Relation::Greater => (bound + 1, highest),
            Relation::GreaterOrEqual => (*bound, highest),
        };
        let term = |&(variable, times)| Term { variable, weight: Weight::Multiple(times / unit) };
        Self {
            terms: terms.iter().map(term).collect(),
            least: Integer::div_ceil(&least, &unit),
            most: Integer::div_floor(&most, &unit),
            is_negated: *relation == Relation::NotEqual,
        }
    }

    /// That two variables stand for different numbers.
    pub fn differing([a, b]: [VariableId; 2]) -> Self {
        let term = |variable, times| Term { variable, weight: Weight::Multiple(times) };
        Self { is_negated: true, ..Self::equation(vec![term(a, 1), term(b, -1)], 0) }
    }

    /// The two variables, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        let Self { terms, least: 0, most: 0, is_negated: true } = self else { return None };
        let [a, b] = terms[..] else { return None };
        matches!((a.weight, b.weight), (Weight::Multiple(a), Weight::Multiple(b)) if a == -b)
            .then_some([a.variable, b.variable])
    }

    /// Whether it holds when its terms add up to `total`.
    pub fn admits(&self, total: i64) -> bool {
        (self.least..=self.most).contains(&total) != self.is_negated
    }
}

/// How often `prime` divides `number`, and what is left.
pub(super) fn factor(mut number: u64, prime: u64) -> (i64, u64) {
    let mut exponent = 0;
    while number > 0 && number.is_multiple_of(prime) {
        (exponent, number) = (exponent + 1, number / prime);
    }
    (exponent, number)
}
