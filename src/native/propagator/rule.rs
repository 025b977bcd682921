//! Rules that are too large to list, and sums, as bounds on weighted totals.
//!
//! A sum is one total. A product is one total for each prime: that of its exponents. A difference
//! or a quotient is a choice of the largest digit, after which it is a sum or a product too.

use std::ops::{Range, RangeInclusive};

use super::revise::Dead;
use crate::bits::{ones_in, retain};
use crate::model::{
    Arithmetic, Comparison, Constraint, Model, Operator, Relation, Value, VariableId, WeightedSum,
};

/// Holds if all the totals of any one case are in range.
pub(super) struct Rule {
    terms: Vec<Term>,
    cases: Vec<Vec<Total>>,
}

/// One variable of a rule.
pub(super) struct Term {
    pub group: usize,
    /// The group's words in a set of options.
    pub words: Range<usize>,
    /// For each option, its place in the lists of weights. To begin with, the variable's value.
    pub keys: Vec<u32>,
}

struct Total {
    weights: Vec<i64>,
    range: RangeInclusive<i64>,
}

/// Room to work in: for each total and each term, the least and the most that the term may weigh.
pub(super) type Spans = Vec<(i64, i64)>;

impl Rule {
    pub(super) fn from_sum(sum: &WeightedSum, term: impl Fn(VariableId) -> Term) -> Self {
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

    /// A case for each comparison, or two if it is `!=`.
    pub(super) fn from_clause(
        model: &Model,
        comparisons: &[Comparison],
        term: impl Fn(VariableId) -> Term,
    ) -> Self {
        let variables = Constraint::Clause(comparisons.to_vec()).variables();
        let cases = comparisons.iter().flat_map(|Comparison { terms, relation, bound }| {
            let coefficient = |id| terms.iter().find(|term| term.0 == id).map_or(0, |term| term.1);
            let (bound, far) = (*bound, 1 << 62);
            let ranges = match relation {
                Relation::Equal => vec![bound..=bound],
                Relation::NotEqual => vec![-far..=bound - 1, bound + 1..=far],
                Relation::Less => vec![-far..=bound - 1],
                Relation::LessOrEqual => vec![-far..=bound],
                Relation::Greater => vec![bound + 1..=far],
                Relation::GreaterOrEqual => vec![bound..=far],
            };
            let weights = weigh(model, &variables, |at, value| {
                coefficient(variables[at]) * model.variable(variables[at]).number(value)
            });
            ranges.into_iter().map(move |range| vec![Total { weights: weights.clone(), range }])
        });
        Self { cases: cases.collect(), terms: keyed_terms(model, &variables, term) }
    }

    /// A case for each row, in which no variable differs from it.
    pub(super) fn from_table(
        model: &Model,
        variables: &[VariableId],
        rows: &[Vec<Value>],
        term: impl Fn(VariableId) -> Term,
    ) -> Self {
        let case = |row: &Vec<Value>| {
            vec![Total {
                weights: weigh(model, variables, |at, value| (value != row[at]).into()),
                range: 0..=0,
            }]
        };
        Self { cases: rows.iter().map(case).collect(), terms: keyed_terms(model, variables, term) }
    }

    /// Each of the rule's variables has `size` values.
    pub(super) fn from_arithmetic(
        rule: &Arithmetic,
        size: usize,
        term: impl Fn(VariableId) -> Term,
    ) -> Self {
        let (digits, target) = (Digits(size as u64), rule.target);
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

    pub(super) fn groups(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.group)
    }

    /// The steps that [`narrow`](Self::narrow) takes, when the groups have these many options.
    pub(super) fn cost(&self, sizes: &[u32]) -> u64 {
        let options: u64 = self.groups().map(|group| u64::from(sizes[group]) + 2).sum();
        4 * options * self.cases.iter().map(|case| case.len() as u64).sum::<u64>()
    }

    /// Drops the options that no case allows, and tells `narrowed` of each group that lost any.
    pub(super) fn narrow(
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
            let (low, high) = weights.fold((i64::MAX, i64::MIN), |(low, high), weight| {
                (low.min(weight), high.max(weight))
            });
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

/// A weight for each value of each variable, end to end.
fn weigh(
    model: &Model,
    variables: &[VariableId],
    weight: impl Fn(usize, Value) -> i64,
) -> Vec<i64> {
    let values = |(at, &id)| model.variable(id).values().map(move |value| (at, value));
    variables.iter().enumerate().flat_map(values).map(|(at, value)| weight(at, value)).collect()
}

/// Terms whose keys are places in the lists that [`weigh`] makes.
fn keyed_terms(
    model: &Model,
    variables: &[VariableId],
    term: impl Fn(VariableId) -> Term,
) -> Vec<Term> {
    let mut first = 0;
    let keyed = |&id: &VariableId| {
        let mut term = term(id);
        term.keys.iter_mut().for_each(|key| *key += first);
        first += model.variable(id).size as u32;
        term
    };
    variables.iter().map(keyed).collect()
}

impl Total {
    fn weight(&self, term: &Term, option: usize) -> i64 {
        self.weights[term.keys[option] as usize]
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
