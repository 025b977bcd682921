//! Ripple-carry adders, comparators and multipliers.

use itertools::Itertools;

use super::{Network, Signal};

/// An unsigned number, least significant bit first.
#[derive(Clone, Debug)]
pub struct Number {
    bits: Vec<Signal>,
    /// No value that matters is greater, which spares the carries that cannot happen.
    max: u128,
}

/// Whether the last column of a sum computes its carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Top {
    Wraps,
    Carries,
}

pub(super) fn width_of(value: u128) -> usize {
    (u128::BITS - value.leading_zeros()) as usize
}

impl Number {
    pub fn new(bits: Vec<Signal>, max: u128) -> Self {
        Self { bits, max }
    }

    pub fn from_fn(max: u128, bit: impl FnMut(usize) -> Signal) -> Self {
        Self { bits: (0..width_of(max)).map(bit).collect(), max }
    }

    pub fn constant(value: u128) -> Self {
        Self::weighted(Signal::TRUE, value)
    }

    /// `weight` if the signal is 1, and otherwise 0.
    pub fn weighted(signal: Signal, weight: u128) -> Self {
        Self::from_fn(weight, |place| if weight >> place & 1 == 1 { signal } else { Signal::FALSE })
    }

    pub fn max(&self) -> u128 {
        self.max
    }

    pub fn bit(&self, place: usize) -> Signal {
        self.bits.get(place).copied().unwrap_or(Signal::FALSE)
    }

    pub fn bits(&self) -> impl Iterator<Item = Signal> {
        (0..width_of(self.max)).map(|place| self.bit(place))
    }

    /// Signals that are all 1 if the number is `value`.
    pub fn equals(&self, value: u128) -> Vec<Signal> {
        let places = 0..self.bits.len().max(width_of(value));
        places.map(|place| self.bit(place).is(value >> place & 1 == 1)).collect()
    }

    /// The number cut to the width of `limit`, and signals that are all 1 if that lost nothing.
    pub fn truncated(mut self, limit: u128) -> (Self, Vec<Signal>) {
        let width = width_of(limit).min(self.bits.len());
        let fits = self.bits.drain(width..).map(|bit| !bit).collect();
        (Self { max: self.max.min((1 << width) - 1), ..self }, fits)
    }
}

impl Network {
    pub fn sum(&mut self, terms: &[Number]) -> Number {
        let max = terms.iter().map(|term| term.max).sum();
        Number { bits: self.add_columns(terms, width_of(max), Top::Wraps).0, max }
    }

    /// Whether the terms add up to `target`. A carry past the target's width is not added on: it
    /// only has to be 0.
    pub fn sum_equals(&mut self, terms: Vec<Number>, target: u128) -> Signal {
        let (terms, fits): (Vec<_>, Vec<_>) =
            terms.into_iter().map(|it| it.truncated(target)).unzip();
        let (max, width) = (terms.iter().map(|term| term.max).sum(), width_of(target));
        let top = if width_of(max) > width { Top::Carries } else { Top::Wraps };
        let (bits, overflow) = self.add_columns(&terms, width, top);
        let no_overflow = overflow.into_iter().map(|carry| !carry);
        self.all(
            fits.concat().into_iter().chain(no_overflow).chain(Number { bits, max }.equals(target)),
        )
    }

    /// From the lowest bit up, each must be set too where the bound has a 1, and is enough where it
    /// has a 0.
    pub fn is_at_least(&mut self, number: &Number, bound: u128) -> Signal {
        if bound > number.max {
            return Signal::FALSE;
        }
        (0..width_of(number.max)).fold(Signal::TRUE, |below, place| match bound >> place & 1 {
            1 => self.and(below, number.bit(place)),
            _ => self.or(below, number.bit(place)),
        })
    }

    /// Signals that are all 1 just if the number is from `least` to `most`.
    pub fn is_within(&mut self, number: &Number, least: u128, most: u128) -> Vec<Signal> {
        match least == most.min(number.max) {
            true => number.equals(least),
            false => vec![self.is_at_least(number, least), !self.is_at_least(number, most + 1)],
        }
    }

    /// Signals that are all 1 if the numbers are equal: the XOR of each pair of bits, inverted.
    pub fn equal(&mut self, a: &Number, b: &Number) -> Vec<Signal> {
        let places = 0..a.bits.len().max(b.bits.len());
        places.map(|place| !self.xor(a.bit(place), b.bit(place))).collect()
    }

    /// `minuend - subtrahend` in two's complement, one bit wider than the wider of the two. Also
    /// that last bit, which says whether it is negative.
    pub fn difference(&mut self, minuend: Number, subtrahend: &Number) -> (Number, Signal) {
        let width = width_of(minuend.max.max(subtrahend.max)) + 1;
        let max = (1 << width) - 1;
        let inverted = Number::from_fn(max, |place| !subtrahend.bit(place));
        let terms = [minuend, inverted, Number::constant(1)];
        let (bits, _) = self.add_columns(&terms, width, Top::Wraps);
        let sign = bits[width - 1];
        (Number { bits, max }, sign)
    }

    /// Shift and add: for each bit of `b`, a shifted copy of `a` if that bit is set.
    pub fn product(&mut self, a: &Number, b: &Number) -> Number {
        let mut total = Number::constant(0);
        for (shift, &gate) in b.bits.iter().enumerate().filter(|(_, it)| **it != Signal::FALSE) {
            let gated = a.bits.iter().map(|&bit| self.and(bit, gate));
            let bits = std::iter::repeat_n(Signal::FALSE, shift).chain(gated).collect();
            let terms = [total, Number { bits, max: a.max << shift }];
            let max = (a.max * b.max).min(terms[0].max + terms[1].max);
            total = Number { bits: self.add_columns(&terms, width_of(max), Top::Wraps).0, max };
        }
        total
    }

    /// s ⊕ (a ⊕ s)(b ⊕ s), which takes one AND.
    pub fn majority(&mut self, a: Signal, b: Signal, s: Signal) -> Signal {
        match [a, b, s].into_iter().sorted().collect_array().expect("there are three") {
            [Signal::FALSE, x, y] => self.and(x, y),
            [Signal::TRUE, x, y] => self.or(x, y),
            _ => {
                let [a, b] = [a, b].map(|bit| self.xor(bit, s));
                let both = self.and(a, b);
                self.xor(s, both)
            }
        }
    }

    /// Adds up each column, whose carries ripple into the next. Returns the sums and the last
    /// carries.
    pub(super) fn add_columns(
        &mut self,
        terms: &[Number],
        width: usize,
        top: Top,
    ) -> (Vec<Signal>, Vec<Signal>) {
        let mut carries = vec![];
        let add_column = |place| {
            let mut column = std::mem::take(&mut carries);
            column.extend(terms.iter().map(|term| term.bit(place)));
            column.retain(|&bit| bit != Signal::FALSE);
            self.add_column(
                column,
                if place + 1 == width { top } else { Top::Carries },
                &mut carries,
            )
        };
        ((0..width).map(add_column).collect(), carries)
    }

    /// Adds the column's bits, two at a time, to its last. Returns the digit.
    pub(super) fn add_column(
        &mut self,
        mut column: Vec<Signal>,
        top: Top,
        carries: &mut Vec<Signal>,
    ) -> Signal {
        if top == Top::Wraps {
            let sum = self.odd(column);
            return self.pin(sum);
        }
        let mut sum = column.pop().unwrap_or(Signal::FALSE);
        for bits in column.chunks(2) {
            let (a, b) = (bits[0], bits.get(1).copied().unwrap_or(Signal::FALSE));
            carries.push(self.full_adder(a, b, &mut sum));
        }
        sum
    }

    /// Adds `a` and `b` to `sum`, and returns the carry.
    fn full_adder(&mut self, a: Signal, b: Signal, sum: &mut Signal) -> Signal {
        let carry = self.majority(a, b, *sum);
        self.pin(carry);
        // The carry has a ⊕ s and b ⊕ s on wires, unless one of the three is a constant.
        let is_full = ![a, b, *sum].into_iter().any(Signal::is_constant);
        let [a, b] = if is_full { [a, b].map(|bit| self.xor(bit, *sum)) } else { [a, b] };
        let total = self.odd([*sum, a, b]);
        *sum = self.pin(total);
        carry
    }
}
