//! Alternatives of bounded sums: once only one can hold, its sums are enforced by their bounds.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use smallvec::SmallVec;

use super::column::Column;
use crate::bits::{ones_in, retain, word_where};
use crate::model::{BoundedSum, Model, Value, VariableId};
use crate::native::search::Dead;

pub struct AlternativesRule {
    literals: Vec<Literal>,
    /// The other alternatives.
    conjunctions: Vec<Conjunction>,
}

/// Sums that must all hold. There is one at least.
type Conjunction = SmallVec<[Linear; 1]>;

/// All the alternatives that are one sum over one group, as the set of its options that keep any.
struct Literal {
    group: usize,
    first_word: usize,
    options: SmallVec<[u64; 1]>,
}

/// The sum of some groups' weights is in a range, or outside it.
struct Linear {
    terms: Vec<Weights>,
    range: RangeInclusive<i64>,
    is_negated: bool,
}

/// What each option of a group adds to a sum.
struct Weights {
    group: usize,
    words: Range<usize>,
    by_option: Vec<i64>,
}

impl AlternativesRule {
    /// `None` if an alternative holds whatever the variables are.
    pub fn new(
        model: &Model,
        alternatives: &[Vec<BoundedSum>],
        column: impl Fn(VariableId) -> Column,
    ) -> Option<Self> {
        let (mut literals, mut conjunctions) = (Vec::<Literal>::new(), vec![]);
        for sums in alternatives {
            if sums.iter().any(|sum| sum.terms.is_empty() && !sum.admits(0)) {
                continue;
            }
            let sums = sums.iter().filter(|sum| !sum.terms.is_empty());
            let sums: Conjunction = sums.map(|sum| Linear::new(model, sum, &column)).collect();
            match &sums[..] {
                [] => return None,
                [sum] if let [only] = &sum.terms[..] => {
                    literals.push(Literal::new(only, |weight| sum.allows(weight, weight)));
                }
                _ => conjunctions.push(sums),
            }
        }
        literals.sort_by_key(|literal| literal.group);
        literals.dedup_by(|later, earlier| {
            let is_same = later.group == earlier.group;
            if is_same {
                earlier.options.iter_mut().zip(&later.options).for_each(|(all, more)| *all |= more);
            }
            is_same
        });
        Some(Self { literals, conjunctions })
    }

    pub fn groups(&self) -> Vec<usize> {
        let terms =
            self.conjunctions.iter().flatten().flat_map(|sum| &sum.terms).map(|term| term.group);
        self.literals.iter().map(|literal| literal.group).chain(terms).unique().collect()
    }

    pub fn cost(&self, sizes: &[u32]) -> u64 {
        let terms = self.conjunctions.iter().flatten().flat_map(|sum| &sum.terms);
        8 + 2 * self.literals.len() as u64
            + terms.map(|term| 4 + 2 * u64::from(sizes[term.group])).sum::<u64>()
    }

    pub fn narrow(&self, live: &mut [u64], mut narrowed: impl FnMut(usize)) -> Result<(), Dead> {
        let mut literals = self.literals.iter().filter(|literal| literal.is_possible(live));
        let (literal, None) = (literals.next(), literals.next()) else { return Ok(()) };
        let mut conjunctions = self.conjunctions.iter().filter_map(|sums| {
            let (first, rest) = sums.split_first()?;
            let reach = first.reach(live)?;
            rest.iter().all(|sum| sum.reach(live).is_some()).then_some((first, reach, rest))
        });
        match (literal, conjunctions.next()) {
            (None, None) => return Err(Dead),
            (Some(literal), None) => literal.enforce(live, narrowed),
            (None, Some((first, reach, rest))) if conjunctions.next().is_none() => {
                first.enforce(live, reach, &mut narrowed);
                for sum in rest {
                    sum.enforce(live, sum.reach(live).ok_or(Dead)?, &mut narrowed);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Literal {
    fn new(weights: &Weights, accepts: impl Fn(i64) -> bool) -> Self {
        let words = weights.by_option.chunks(64).map(|weights| word_where(weights, &accepts));
        Self { group: weights.group, first_word: weights.words.start, options: words.collect() }
    }

    fn is_possible(&self, live: &[u64]) -> bool {
        self.options.iter().zip(&live[self.first_word..]).any(|(own, live)| own & live != 0)
    }

    fn enforce(&self, live: &mut [u64], mut narrowed: impl FnMut(usize)) {
        for (own, live) in self.options.iter().zip(&mut live[self.first_word..]) {
            if *live & !own != 0 {
                *live &= own;
                narrowed(self.group);
            }
        }
    }
}

impl Linear {
    fn new(model: &Model, sum: &BoundedSum, column: impl Fn(VariableId) -> Column) -> Self {
        let weights = sum.terms.iter().map(|term| {
            let Column { group, words, keys } = column(term.variable);
            let weight = |&key| term.weigh(model, Value(key));
            Weights { group, words, by_option: keys.iter().map(weight).collect() }
        });
        let terms = weights.sorted_by_key(|term| term.group).coalesce(|mut all, more| {
            if all.group != more.group {
                return Err((all, more));
            }
            all.by_option.iter_mut().zip(more.by_option).for_each(|(all, more)| *all += more);
            Ok(all)
        });
        Self { terms: terms.collect(), range: sum.least..=sum.most, is_negated: sum.is_negated }
    }

    /// The least and the most that the sum can be, unless that shows that it is out of bounds.
    fn reach(&self, live: &[u64]) -> Option<(i64, i64)> {
        let (mut least, mut most) = (0, 0);
        for term in &self.terms {
            let (low, high) = term.span(live)?;
            (least, most) = (least + low, most + high);
        }
        self.allows(least, most).then_some((least, most))
    }

    /// Whether some total from `least` to `most` keeps the bounds.
    fn allows(&self, least: i64, most: i64) -> bool {
        let (&start, &end) = (self.range.start(), self.range.end());
        if self.is_negated {
            least < start || end < most
        } else {
            least.max(start) <= most.min(end)
        }
    }

    fn enforce(
        &self,
        live: &mut [u64],
        (least, most): (i64, i64),
        narrowed: &mut impl FnMut(usize),
    ) {
        for term in &self.terms {
            let Some((low, high)) = term.span(live) else { return };
            let (least, most) = (least - low, most - high);
            // While the other terms can vary, they can keep the sum off any one number.
            if self.is_negated && least < most {
                continue;
            }
            let keep = |option: usize| {
                self.allows(least + term.by_option[option], most + term.by_option[option])
            };
            if retain(&mut live[term.words.clone()], keep) {
                narrowed(term.group);
            }
        }
    }
}

impl Weights {
    /// The least and the most of the live options, if there are any.
    fn span(&self, live: &[u64]) -> Option<(i64, i64)> {
        let weights = ones_in(&live[self.words.clone()]).map(|option| self.by_option[option]);
        let (low, high) =
            weights.fold((i64::MAX, i64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        (low <= high).then_some((low, high))
    }
}
