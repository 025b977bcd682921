//! Rules that are too large to list, and sums, as bounds on weighted totals.
//!
//! A sum is one total. A product is one total for each prime: that of its exponents. A difference
//! or a quotient is a choice of the largest digit, after which it is a sum or a product too.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::tables::Tables;
use crate::model::{Arithmetic, Choices, GroupSum, Operator};
use crate::native::bits::{ones_in, retain};

/// Holds if all the totals of any one case are in range.
pub(super) struct Rule {
    terms: Vec<Term>,
    cases: Vec<Vec<Total>>,
}

struct Term {
    group: usize,
    /// For each option, its place in the lists of weights.
    keys: Vec<u32>,
}

struct Total {
    weights: Vec<i64>,
    range: RangeInclusive<i64>,
}

impl Rule {
    pub(super) fn all(choices: &Choices) -> Vec<Self> {
        let groups = choices.groups.iter().enumerate();
        let group_of = groups
            .map(|(id, group)| (group.variables[0], id))
            .collect::<rustc_hash::FxHashMap<_, _>>();
        let arithmetic = choices.arithmetic.iter().map(|rule| {
            let term = |variable| {
                let group = group_of[variable];
                let options = choices.groups[group].options.iter();
                Term { group, keys: options.map(|option| option.values[0].0).collect() }
            };
            Self::from_arithmetic(rule, rule.variables.iter().map(term).collect())
        });
        arithmetic.chain(choices.sums.iter().map(Self::from_sum)).collect()
    }

    fn from_sum(sum: &GroupSum) -> Self {
        let weights =
            sum.terms.iter().flat_map(|(_, weights)| weights).sorted().dedup().collect_vec();
        let key = |weight| weights.partition_point(|&other| other < weight) as u32;
        let terms = sum.terms.iter().map(|(group, weights)| Term {
            group: group.index(),
            keys: weights.iter().map(key).collect(),
        });
        let (terms, target) = (terms.collect(), i64::from(sum.target));
        let weights = weights.into_iter().map(|&weight| weight.into()).collect();
        Self { terms, cases: vec![vec![Total { weights, range: target..=target }]] }
    }

    fn from_arithmetic(rule: &Arithmetic, terms: Vec<Term>) -> Self {
        let size =
            terms.iter().flat_map(|term| &term.keys).max().map_or(0, |&key| u64::from(key) + 1);
        let (digits, target) = (Digits(size), rule.target);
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
        Self { terms, cases: cases.collect() }
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.group)
    }

    /// Drops the options that no case allows, and tells `narrowed` of each group that lost any.
    /// Fails if no case can hold.
    pub(super) fn narrow(
        &self,
        tables: &Tables,
        live: &mut [u64],
        steps: &mut u64,
        mut narrowed: impl FnMut(usize),
    ) -> Option<()> {
        let words = |term: &Term| tables.groups[term.group].words.clone();
        let mut cases = vec![];
        for case in &self.cases {
            let mut allowed = vec![];
            for total in case {
                let mut spans = vec![];
                for term in &self.terms {
                    let weights = ones_in(&live[words(term)]).map(|option| {
                        *steps += 4;
                        total.weights[term.keys[option] as usize]
                    });
                    spans.push(weights.minmax().into_option()?);
                }
                let (least, most) = spans.iter().fold((0, 0), |(a, b), (c, d)| (a + c, b + d));
                if least > *total.range.end() || most < *total.range.start() {
                    break;
                }
                for (low, high) in &mut spans {
                    (*low, *high) =
                        (total.range.start() - (most - *high), total.range.end() - (least - *low));
                }
                allowed.push((total, spans));
            }
            if allowed.len() == case.len() {
                cases.push(allowed);
            }
        }
        if cases.is_empty() {
            return None;
        }
        for (at, term) in self.terms.iter().enumerate() {
            let keep = |option: usize| {
                cases.iter().any(|case| {
                    case.iter().all(|(total, spans)| {
                        (spans[at].0..=spans[at].1)
                            .contains(&total.weights[term.keys[option] as usize])
                    })
                })
            };
            if retain(&mut live[words(term)], keep) {
                narrowed(term.group)
            }
        }
        Some(())
    }
}

/// The digits from 1 to this one.
#[derive(Clone, Copy)]
struct Digits(u64);

impl Digits {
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
