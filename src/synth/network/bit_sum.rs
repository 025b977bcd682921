//! An integer as a weighted sum of signals, which costs nothing until its digits are needed.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::{Number, Signal};

/// Sums of these are formed without gates, so that a whole expression takes one adder tree.
#[derive(Clone, Debug)]
pub struct BitSum {
    /// No signal is negated or constant, and no weight is 0.
    weights: BTreeMap<Signal, i128>,
    constant: i128,
    /// Bounds on the values that matter. They differ from the constant by multiples of the unit.
    lowest: i128,
    highest: i128,
}

impl BitSum {
    pub fn new(terms: impl IntoIterator<Item = (Signal, i128)>, mut constant: i128) -> Self {
        let mut weights = BTreeMap::new();
        for (signal, weight) in terms {
            constant += if signal.is_negated() { weight } else { 0 };
            *weights.entry(signal.positive()).or_default() +=
                if signal.is_negated() { -weight } else { weight };
        }
        weights.retain(|signal, weight| !signal.is_constant() && *weight != 0);
        let end = |part: fn(i128, i128) -> i128| {
            constant + weights.values().map(|&weight| part(weight, 0)).sum::<i128>()
        };
        Self { lowest: end(i128::min), highest: end(i128::max), weights, constant }
    }

    pub fn constant(number: i128) -> Self {
        Self::new([], number)
    }

    /// Multiples of some sums, and a constant.
    pub fn sum<'a>(terms: impl IntoIterator<Item = (&'a Self, i128)>, mut constant: i128) -> Self {
        let (mut lowest, mut highest, mut weights) = (constant, constant, vec![]);
        for (term, times) in terms {
            let ends = [term.lowest * times, term.highest * times];
            lowest += ends[0].min(ends[1]);
            highest += ends[0].max(ends[1]);
            constant += term.constant * times;
            weights.extend(term.weights.iter().map(|(&signal, weight)| (signal, weight * times)));
        }
        Self::new(weights, constant).within(lowest, highest)
    }

    /// `origin + unit * number`.
    pub fn of(number: &Number, origin: i128, unit: i128) -> Self {
        let terms = number.bits().zip(0..).map(|(bit, place)| (bit, unit << place));
        Self::new(terms, origin).within(origin, origin + unit * number.max() as i128)
    }

    /// The same sum, which is known to keep within these bounds too.
    pub fn within(self, lowest: i128, highest: i128) -> Self {
        let lowest = self.first_from(lowest.max(self.lowest));
        let highest = self.first_from(highest.min(self.highest) + 1) - self.unit();
        if lowest < highest { Self { lowest, highest, ..self } } else { Self::constant(lowest) }
    }

    pub fn lowest(&self) -> i128 {
        self.lowest
    }

    pub fn highest(&self) -> i128 {
        self.highest
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.weights.is_empty().then_some(self.constant)
    }

    /// Any two of its values differ by a multiple of this.
    pub fn unit(&self) -> i128 {
        self.weights.values().fold(0, |unit, weight| weight.gcd(&unit)).max(1)
    }

    /// The first number from `bound` on that differs from its values by a multiple of the unit.
    pub(super) fn first_from(&self, bound: i128) -> i128 {
        bound + (self.constant - bound).rem_euclid(self.unit())
    }

    /// The same sum with positive weights, on signals that may be negated, and what it adds besides.
    pub fn literals(&self) -> (Vec<(Signal, i128)>, i128) {
        let literals = self.weights.iter().map(|(it, &weight)| (it.is(weight > 0), weight.abs()));
        let negative: i128 = self.weights.values().map(|&weight| weight.min(0)).sum();
        (literals.collect(), self.constant + negative)
    }

    /// Whether its signals are the digits of a number already.
    pub(super) fn is_binary(&self) -> bool {
        let (unit, reach) = (self.unit(), 2 * (self.highest - self.lowest));
        let sizes = || self.weights.values().map(|weight| weight.abs());
        sizes().all(|size| size <= reach && (size / unit).count_ones() == 1) && sizes().all_unique()
    }
}

impl From<Signal> for BitSum {
    fn from(truth: Signal) -> Self {
        Self::new([(truth, 1)], 0)
    }
}
