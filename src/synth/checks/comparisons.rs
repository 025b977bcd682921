//! A linear comparison, as a function of one register, as equal bits, or on adders.

use itertools::Itertools;
use num_integer::Integer;

use super::{Check, Predicate};
use crate::layout::bits_for;
use crate::model::{Comparison, GroupId, Relation, VariableId};
use crate::synth::signal::Signal;
use crate::synth::space::Space;
use crate::synth::truth_table::TruthTable;

/// A comparison, with its terms gathered by register.
pub struct Linear<'a> {
    space: &'a Space<'a>,
    comparison: Comparison,
    /// What each option adds, for the registers on which that depends.
    parts: Vec<(GroupId, Vec<i64>)>,
    /// The comparison's bound, less what the other registers add.
    bound: i64,
}

/// What the adders are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Summands {
    /// The bits of each variable, each with a weight.
    Bits,
    /// The bits of what each register adds, which are looked up.
    Products,
}

/// How [`Linear::equal_bits`] numbers the values that the two sides are compared by.
#[derive(Clone, Copy)]
pub enum Keys {
    Union,
    Left,
    Right,
    Common,
}

impl Keys {
    pub const ALL: [Self; 4] = [Self::Union, Self::Left, Self::Right, Self::Common];
}

impl<'a> Linear<'a> {
    pub fn new(space: &'a Space, comparison: &Comparison) -> Self {
        let by_group = comparison.terms.iter().sorted_by_key(|(id, _)| space.home(*id));
        let (mut parts, mut bound) = (vec![], comparison.bound);
        for (group, terms) in &by_group.chunk_by(|(id, _)| space.home(*id)) {
            let mut sums = vec![0; space.register(group).options()];
            for &(id, coefficient) in terms {
                sums.iter_mut()
                    .zip(space.numbers(id))
                    .for_each(|(sum, it)| *sum += coefficient * it);
            }
            match sums.iter().all_equal_value() {
                Ok(constant) => bound -= constant,
                Err(_) => parts.push((group, sums)),
            }
        }
        Self { space, comparison: comparison.clone(), parts, bound }
    }

    /// That two variables stand for different numbers.
    pub fn differ(space: &'a Space, [a, b]: [VariableId; 2]) -> Self {
        let terms = vec![(a, 1), (b, -1)];
        Self::new(space, &Comparison { terms, relation: Relation::NotEqual, bound: 0 })
    }

    pub fn relation(&self) -> Relation {
        self.comparison.relation
    }

    /// The two variables, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        self.comparison.as_edge().filter(|_| self.parts.len() == 2)
    }

    /// Whether it holds, if that depends on one register at most.
    pub fn as_signal(&self) -> Option<Signal> {
        let holds = |sum| self.relation().holds(sum, self.bound);
        match &self.parts[..] {
            [] => Some(Signal { constant: holds(0), parts: vec![] }),
            [(group, sums)] => Some(looked_up(*group, sums, holds)),
            _ => None,
        }
    }

    /// For two registers, signals that are all 1 exactly if the sum equals the bound. Each side is
    /// turned into its place among some keys, and the places are compared bit by bit.
    pub fn equal_bits(&self, keys: Keys) -> Option<Vec<Signal>> {
        let [(a, left), (b, right)] = &self.parts[..] else { return None };
        let sides = [(*a, left.clone()), (*b, right.iter().map(|sum| self.bound - sum).collect())];
        let [left, right] =
            sides.each_ref().map(|(_, values)| values.iter().copied().sorted().dedup());
        let keys: Vec<_> = match keys {
            Keys::Union => left.merge(right).dedup().collect(),
            Keys::Left => left.collect(),
            Keys::Right => right.collect(),
            Keys::Common => left.merge(right).duplicates().collect(),
        };
        let (first, width) = (keys.first().copied().unwrap_or(0), bits_for(keys.len()));
        let is_key = |value| keys.binary_search(&value).is_ok();
        let mut signals = vec![Signal { constant: true, parts: vec![] }; width];
        let mut spare = (keys.len() < 1 << width).then_some(keys.len());
        for (group, values) in &sides {
            // The other values of one side can share a spare place. Any others are ruled out by a
            // signal, and take whatever place keeps the bits simple.
            let spare = spare.take_if(|_| !values.iter().copied().all(is_key));
            signals.extend(spare.is_none().then(|| looked_up(*group, values, is_key)));
            let place = |value: i64| match keys.binary_search(&value) {
                Ok(place) => place,
                Err(_) => spare.unwrap_or((value - first) as usize),
            };
            for (bit, signal) in signals[..width].iter_mut().enumerate() {
                *signal =
                    &*signal ^ &looked_up(*group, values, |value| place(value) >> bit & 1 == 1);
            }
        }
        signals.retain(|signal| signal.as_constant() != Some(true));
        Some(self.lighten(signals))
    }

    /// Where two signals must both be 1, either can give way to their XNOR, if that is cheaper.
    fn lighten(&self, mut signals: Vec<Signal>) -> Vec<Signal> {
        if let [a, b] = &mut signals[..] {
            let third = !(&*a ^ &*b);
            let price = |signal: &Signal| self.space.price(signal);
            let dearer = if price(a) > price(b) { a } else { b };
            if price(&third) < price(dearer) {
                *dearer = third;
            }
        }
        signals
    }

    /// The ways to check it on adders. An order can be tested on the sum or on its complement.
    pub fn by_adders(&self, summands: Summands) -> Vec<Check> {
        let (terms, bound) = self.summands(summands);
        let negated = || terms.iter().map(|(signal, weight)| (signal.clone(), -weight)).collect();
        match self.relation() {
            Relation::Equal => vec![equals(terms, bound)],
            Relation::NotEqual => vec![equals(terms, bound).negated()],
            Relation::GreaterOrEqual => at_least(terms, bound),
            Relation::Greater => at_least(terms, bound + 1),
            Relation::LessOrEqual => at_least(negated(), -bound),
            Relation::Less => at_least(negated(), 1 - bound),
        }
    }

    /// Signals with weights, and the bound for their sum.
    fn summands(&self, summands: Summands) -> (Vec<(Signal, i128)>, i128) {
        let mut terms = vec![];
        if summands == Summands::Bits {
            let mut bound = i128::from(self.comparison.bound);
            for &(id, coefficient) in &self.comparison.terms {
                bound -= i128::from(coefficient * self.space.model.variable(id).lowest);
                terms.extend(
                    self.space.bits(id).zip((0..).map(|bit| i128::from(coefficient) << bit)),
                );
            }
            return (terms, bound);
        }
        let mut bound = i128::from(self.bound);
        for (group, sums) in &self.parts {
            let (&least, &most) = sums.iter().minmax().into_option().expect("there are options");
            bound -= i128::from(least);
            let bit =
                |bit| (looked_up(*group, sums, |sum| (sum - least) >> bit & 1 == 1), 1_i128 << bit);
            terms.extend((0..=(most - least).ilog2()).map(bit));
        }
        (terms, bound)
    }
}

fn looked_up(group: GroupId, values: &[i64], test: impl Fn(i64) -> bool) -> Signal {
    Signal::of(group, TruthTable::from_fn(values.len(), |option| test(values[option])))
}

/// The same sum with positive weights on signals that vary, and with no common divisor. Also the
/// bound, which is still to be divided, and the divisor.
fn positive(terms: Vec<(Signal, i128)>, mut bound: i128) -> (Vec<(Signal, u128)>, i128, i128) {
    let mut varying = vec![];
    for (signal, weight) in terms {
        let signal = if weight < 0 { !signal } else { signal };
        bound -= weight.min(0);
        match signal.as_constant() {
            Some(value) => bound -= i128::from(value) * weight.abs(),
            None => varying.push((signal, weight.unsigned_abs())),
        }
    }
    let divisor = varying.iter().fold(0, |divisor, (_, weight)| weight.gcd(&divisor)).max(1);
    varying.iter_mut().for_each(|(_, weight)| *weight /= divisor);
    (varying, bound, divisor as i128)
}

fn always() -> Check {
    Check::new(vec![], Predicate::All)
}

fn equals(terms: Vec<(Signal, i128)>, bound: i128) -> Check {
    let (terms, bound, divisor) = positive(terms, bound);
    if bound < 0 || bound % divisor != 0 {
        return Check::never();
    }
    Check::tally(terms, (bound / divisor) as u128).unwrap_or_else(always)
}

fn at_least(terms: Vec<(Signal, i128)>, bound: i128) -> Vec<Check> {
    let (terms, bound, divisor) = positive(terms, bound);
    let (signals, weights): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
    let (bound, most) = (Integer::div_ceil(&bound.max(0), &divisor) as u128, weights.iter().sum());
    let reaches = |signals, bound: u128| {
        let weights = weights.iter().map(|&weight| weight.min(bound)).collect();
        Check::new(signals, Predicate::AtLeast { weights, bound })
    };
    match bound {
        0 => vec![always()],
        _ if bound > most => vec![Check::never()],
        _ => {
            let complement = signals.iter().cloned().map(|signal| !signal).collect();
            vec![reaches(signals, bound), reaches(complement, most + 1 - bound).negated()]
        }
    }
}
