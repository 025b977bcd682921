//! Cages that are too large to list, and sums, as bounds on weighted totals.
//!
//! A sum is one total. A product is one total for each prime: that of its exponents. A difference
//! or a quotient is a choice of the largest digit, after which it is a sum or a product too.

use std::ops::RangeInclusive;

use super::column::Column;
use crate::bits::{ones_in, retain};
use crate::model::{Arithmetic, Operator, VariableId, WeightedSum};
use crate::native::propagator::position::Dead;

/// Holds if all the totals of any one case are in range.
pub struct TotalsRule {
    /// Their keys are places in the lists of weights.
    terms: Vec<Column>,
    cases: Vec<Vec<Total>>,
}

struct Total {
    weights: Vec<i64>,
    range: RangeInclusive<i64>,
}

/// Room to work in: for each total and each term, the least and the most that the term may weigh.
pub type Spans = Vec<(i64, i64)>;

impl TotalsRule {
    pub fn from_sum(sum: &WeightedSum, term: impl Fn(VariableId) -> Column) -> Self {
        let (mut terms, mut weights) = (vec![], vec![]);
        for (variable, own) in &sum.terms {
            let mut term = term(*variable);
            term.keys.iter_mut().for_each(|key| *key += weights.len() as u32);
            terms.push(term);
            weights.extend(own.iter().map(|&weight| i64::from(weight)));
        }
        let target = i64::from(sum.target);
        Self { terms, cases: vec![vec![Total { weights, range: target..=target }]] }
    }

    /// Each of the rule's variables has `size` values.
    pub fn from_arithmetic(
        rule: &Arithmetic,
        size: usize,
        term: impl Fn(VariableId) -> Column,
    ) -> Self {
        let (digits, target) = (DigitRange(size as u64), rule.target);
        let cases = rule.operators.iter().flat_map(|operator| match operator {
            Operator::Add => Vec::from_iter(digits.with_sum(target)),
            Operator::Multiply => Vec::from_iter(digits.with_product(target)),
            Operator::Subtract => {
                digits.by_largest(|largest| digits.with_sum((2 * largest).checked_sub(target)?))
            }
            Operator::Divide => digits.by_largest(|largest| {
                let square = largest * largest;
                digits.with_product(square.is_multiple_of(target).then(|| square / target)?)
            }),
        });
        Self { terms: rule.variables.iter().copied().map(term).collect(), cases: cases.collect() }
    }

    pub fn groups(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.group)
    }

    /// The steps that [`narrow`](Self::narrow) takes, when the groups have these many options.
    pub fn cost(&self, sizes: &[u32]) -> u64 {
        let options: u64 = self.groups().map(|group| u64::from(sizes[group]) + 2).sum();
        4 * options * self.cases.iter().map(|case| case.len() as u64).sum::<u64>()
    }

    /// Drops the options that no case allows, and tells `narrowed` of each group that lost any.
    pub fn narrow(
        &self,
        live: &mut [u64],
        spans: &mut Spans,
        mut narrowed: impl FnMut(usize),
    ) -> Result<(), Dead> {
        spans.clear();
        let mut possible = vec![];
        for case in &self.cases {
            let first = spans.len();
            if case.iter().all(|total| self.bound(total, live, spans).is_some()) {
                possible.push((case, first));
            }
        }
        if possible.is_empty() {
            return Err(Dead);
        }
        for (at, term) in self.terms.iter().enumerate() {
            let suits = |option: usize, case: &[Total], first: usize| {
                let spans = spans[first..].iter().skip(at).step_by(self.terms.len());
                case.iter()
                    .zip(spans)
                    .all(|(total, &(low, high))| (low..=high).contains(&total.weight(term, option)))
            };
            let keep = |option| possible.iter().any(|&(case, first)| suits(option, case, first));
            if retain(&mut live[term.words.clone()], keep) {
                narrowed(term.group);
            }
        }
        Ok(())
    }

    /// Adds a span for each term: what the others leave it. Fails if the total is out of reach.
    fn bound(&self, total: &Total, live: &[u64], spans: &mut Spans) -> Option<()> {
        let first = spans.len();
        let (mut least, mut most) = (0, 0);
        for term in &self.terms {
            let weights =
                ones_in(&live[term.words.clone()]).map(|option| total.weight(term, option));
            let (low, high) = weights
                .fold((i64::MAX, 0), |(low, high), weight| (low.min(weight), high.max(weight)));
            (least, most) = (least + low, most + high);
            spans.push((low, high));
        }
        let (&start, &end) = (total.range.start(), total.range.end());
        for (low, high) in &mut spans[first..] {
            (*low, *high) = (start - (most - *high), end - (least - *low));
        }
        (least <= end && start <= most).then_some(())
    }
}

impl Total {
    fn weight(&self, term: &Column, option: usize) -> i64 {
        self.weights[term.keys[option] as usize]
    }
}

/// The digits from 1 to this one.
#[derive(Clone, Copy)]
struct DigitRange(u64);

impl DigitRange {
    fn total(self, weight: impl Fn(u64) -> u64, range: RangeInclusive<i64>) -> Total {
        Total { weights: (1..=self.0).map(|digit| weight(digit) as i64).collect(), range }
    }

    fn with_sum(self, sum: u64) -> Option<Vec<Total>> {
        let sum = i64::from(u32::try_from(sum).ok()?);
        Some(vec![self.total(|digit| digit, sum..=sum)])
    }

    fn with_product(self, product: u64) -> Option<Vec<Total>> {
        let mut rest = std::num::NonZero::new(product)?.get();
        let primes = (2..=self.0).filter(|&number| (2..number).all(|by| number % by != 0));
        let totals = primes.map(|prime| {
            let wanted = exponent(prime, rest);
            rest /= prime.pow(wanted);
            self.total(|digit| exponent(prime, digit).into(), wanted.into()..=wanted.into())
        });
        let totals = totals.collect();
        (rest == 1).then_some(totals)
    }

    /// A case for each digit that can be the largest, with the `rest` of its totals.
    fn by_largest(self, rest: impl Fn(u64) -> Option<Vec<Total>>) -> Vec<Vec<Total>> {
        let case = |largest| {
            let mut totals = rest(largest)?;
            totals.push(self.total(|digit| (digit > largest).into(), 0..=0));
            totals.push(self.total(|digit| (digit == largest).into(), 1..=i64::from(u32::MAX)));
            Some(totals)
        };
        (1..=self.0).filter_map(case).collect()
    }
}

/// How many times `prime` divides `number`, which is not 0.
fn exponent(prime: u64, number: u64) -> u32 {
    if number.is_multiple_of(prime) { 1 + exponent(prime, number / prime) } else { 0 }
}
