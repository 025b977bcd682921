//! A clause: once only one of its comparisons can hold, that one is enforced.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use num_integer::Integer;
use smallvec::SmallVec;

use super::column::Column;
use crate::bits::{ones_in, retain, word_where};
use crate::model::{Comparison, Model, Relation, Value, VariableId};
use crate::native::propagator::position::Dead;

/// Past every total of a model, and safe to subtract one from.
const UNBOUNDED: i64 = 1 << 62;

pub struct ClauseRule {
    literals: Vec<Literal>,
    sums: Vec<Linear>,
}

/// All the comparisons that are about one group alone, as the set of its options that keep any.
struct Literal {
    group: usize,
    first_word: usize,
    options: SmallVec<[u64; 1]>,
}

/// A comparison over several groups: the sum of their weights is in a range, or outside it.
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

impl ClauseRule {
    /// `None` if a comparison holds whatever the variables are.
    pub fn new(
        model: &Model,
        comparisons: &[Comparison],
        column: impl Fn(VariableId) -> Column,
    ) -> Option<Self> {
        let (mut literals, mut sums) = (Vec::<Literal>::new(), vec![]);
        for comparison in comparisons {
            let sum = Linear::new(model, comparison, &column);
            match &sum.terms[..] {
                [] if sum.accepts(0) => return None,
                [] => {}
                [only] => literals.push(Literal::new(only, |weight| sum.accepts(weight))),
                _ => sums.push(sum),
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
        Some(Self { literals, sums })
    }

    pub fn groups(&self) -> Vec<usize> {
        let terms = self.sums.iter().flat_map(|sum| &sum.terms).map(|term| term.group);
        self.literals.iter().map(|literal| literal.group).chain(terms).unique().collect()
    }

    /// Each literal's first word in a set of options and its options there, if it has only literals.
    pub fn literals(&self) -> Option<impl Iterator<Item = (usize, u64)>> {
        let literals =
            self.literals.iter().filter_map(|it| Some((it.first_word, *it.options.first()?)));
        self.sums.is_empty().then_some(literals)
    }

    pub fn cost(&self, sizes: &[u32]) -> u64 {
        let terms = self.sums.iter().flat_map(|sum| &sum.terms);
        8 + 2 * self.literals.len() as u64
            + terms.map(|term| 4 + 2 * u64::from(sizes[term.group])).sum::<u64>()
    }

    pub fn narrow(&self, live: &mut [u64], mut narrowed: impl FnMut(usize)) -> Result<(), Dead> {
        let mut literals = self.literals.iter().filter(|literal| literal.is_possible(live));
        let (literal, None) = (literals.next(), literals.next()) else { return Ok(()) };
        let mut sums = self.sums.iter().filter_map(|sum| Some((sum, sum.reach(live)?)));
        match (literal, sums.next()) {
            (None, None) => return Err(Dead),
            (Some(literal), None) => literal.enforce(live, narrowed),
            (None, Some((sum, reach))) if sums.next().is_none() => {
                sum.enforce(live, reach, &mut narrowed)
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
    fn new(model: &Model, comparison: &Comparison, column: impl Fn(VariableId) -> Column) -> Self {
        let weights = comparison.terms.iter().map(|&(id, coefficient)| {
            let Column { group, words, keys } = column(id);
            let weight = |&key| coefficient * model.variable(id).number(Value(key));
            Weights { group, words, by_option: keys.iter().map(weight).collect() }
        });
        let terms = weights.sorted_by_key(|term| term.group).coalesce(|mut all, more| {
            if all.group != more.group {
                return Err((all, more));
            }
            all.by_option.iter_mut().zip(more.by_option).for_each(|(all, more)| *all += more);
            Ok(all)
        });
        let bound = comparison.bound;
        let (low, high) = match comparison.relation {
            Relation::Equal | Relation::NotEqual => (bound, bound),
            Relation::Less => (-UNBOUNDED, bound - 1),
            Relation::LessOrEqual => (-UNBOUNDED, bound),
            Relation::Greater => (bound + 1, UNBOUNDED),
            Relation::GreaterOrEqual => (bound, UNBOUNDED),
        };
        // Bounds alone would try everything to find that even numbers have no odd sum.
        let step = comparison.terms.iter().fold(0, |step, (_, by)| by.gcd(&step)).max(1);
        let range = Integer::next_multiple_of(&low, &step)..=high.prev_multiple_of(&step);
        Self {
            terms: terms.collect(),
            range,
            is_negated: comparison.relation == Relation::NotEqual,
        }
    }

    fn accepts(&self, total: i64) -> bool {
        self.range.contains(&total) != self.is_negated
    }

    /// The least and the most that the sum can be, unless that shows that the comparison fails.
    fn reach(&self, live: &[u64]) -> Option<(i64, i64)> {
        let (mut least, mut most) = (0, 0);
        for term in &self.terms {
            let (low, high) = term.span(live)?;
            (least, most) = (least + low, most + high);
        }
        self.allows(least, most).then_some((least, most))
    }

    /// Whether some total from `least` to `most` keeps the comparison.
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
