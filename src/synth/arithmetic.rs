//! Ripple-carry arithmetic on wires.
//!
//! An operation consumes its operands and leaves its carries behind, for [`Script::flag`] to undo.

use super::script::{Script, Wire};

/// An unsigned number, least significant bit first. A missing bit is 0.
#[derive(Clone, Debug)]
pub struct Number {
    bits: Vec<Option<Wire>>,
    /// No value that matters is greater, which spares the carries that cannot happen.
    max: u128,
}

/// Whether the last column of a sum computes its carries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Top {
    Wraps,
    Carries,
}

fn width_of(value: u128) -> usize {
    (u128::BITS - value.leading_zeros()) as usize
}

impl Number {
    pub fn new(bits: &[Wire], max: u128) -> Self {
        Self { bits: bits.iter().copied().map(Some).collect(), max }
    }

    pub fn max(&self) -> u128 {
        self.max
    }

    fn bit(&self, place: usize) -> Option<Wire> {
        self.bits.get(place).copied().flatten()
    }
}

impl Script {
    pub fn number(&mut self, value: u128) -> Number {
        let bit = |place| (value >> place & 1 == 1).then(|| self.constant(true));
        Number { bits: (0..width_of(value)).map(bit).collect(), max: value }
    }

    pub fn duplicate(&mut self, number: &Number) -> Number {
        let bits = number.bits.iter().map(|bit| bit.map(|bit| self.copy(bit))).collect();
        Number { bits, max: number.max }
    }

    /// `weight` if the wire holds 1, and otherwise 0.
    pub fn weighted(&mut self, wire: Wire, weight: u128) -> Number {
        let bit = |place| {
            let is_lowest = place == weight.trailing_zeros() as usize;
            (weight >> place & 1 == 1).then(|| if is_lowest { wire } else { self.copy(wire) })
        };
        Number { bits: (0..width_of(weight)).map(bit).collect(), max: weight }
    }

    pub fn sum(&mut self, terms: &[Number]) -> Number {
        let max = terms.iter().map(|term| term.max).sum();
        Number { bits: self.ripple(terms, width_of(max)), max }
    }

    pub fn plus(&mut self, number: Number, constant: u128) -> Number {
        if constant == 0 {
            return number;
        }
        let constant = self.number(constant);
        self.sum(&[number, constant])
    }

    /// A wire that says whether `number` reaches `bound`, which is above 0. From the bound's lowest
    /// 1 up, each bit must be set too where the bound has a 1, and is enough where it has a 0.
    pub fn is_at_least(&mut self, number: &Number, bound: u128) -> Wire {
        let lowest = bound.trailing_zeros() as usize;
        let mut reaches = number.bit(lowest);
        for place in lowest + 1..number.bits.len() {
            reaches = match (reaches, number.bit(place), bound >> place & 1 == 1) {
                (Some(below), Some(bit), true) => Some(self.and(below, bit)),
                (Some(below), Some(bit), false) => {
                    let [below, bit] = [below, bit].map(|wire| self.not(wire));
                    let neither = self.and(below, bit);
                    Some(self.not(neither))
                }
                (_, _, true) => None,
                (below, bit, false) => below.or(bit),
            };
        }
        let is_wide_enough = width_of(bound) <= number.bits.len();
        reaches.filter(|_| is_wide_enough).unwrap_or_else(|| self.constant(false))
    }

    /// Wires that all hold 1 if the terms add up to `target`. A carry past the target's width is
    /// not added on: it only has to be 0.
    pub fn sum_equals(&mut self, terms: Vec<Number>, target: u128) -> Vec<Wire> {
        let (terms, fits): (Vec<_>, Vec<_>) =
            terms.into_iter().map(|term| self.truncate(term, target)).unzip();
        let (max, width) = (terms.iter().map(|term| term.max).sum(), width_of(target));
        let top = if width_of(max) > width { Top::Carries } else { Top::Wraps };
        let (bits, overflow) = self.add_columns(&terms, width, top);
        let mut conditions = fits.concat();
        conditions.extend(overflow.into_iter().map(|carry| self.not(carry)));
        conditions.extend(self.equals(Number { bits, max }, target));
        conditions
    }

    /// A wire that says whether `number` is below `bound`: the sign of their difference.
    pub fn is_below(&mut self, number: Number, bound: u128) -> Wire {
        let bound = self.number(bound);
        let sign = self.difference(number, bound).bits.pop().flatten();
        sign.expect("the inverted subtrahend has a wire in every column")
    }

    /// `minuend - subtrahend` in two's complement, one bit wider than the wider of the two.
    pub fn difference(&mut self, minuend: Number, subtrahend: Number) -> Number {
        let width = width_of(minuend.max.max(subtrahend.max)) + 1;
        let max = (1 << width) - 1;
        let inverted = (0..width).map(|place| match subtrahend.bit(place) {
            Some(wire) => Some(self.not(wire)),
            None => Some(self.constant(true)),
        });
        let terms = [minuend, Number { bits: inverted.collect(), max }, self.number(1)];
        Number { bits: self.ripple(&terms, width), max }
    }

    /// Shift and add: for each bit of `b`, a shifted copy of `a` if that bit is set. This leaves
    /// its operands as they are.
    pub fn product(&mut self, a: Number, b: Number) -> Number {
        let max = a.max * b.max;
        let mut total = self.number(0);
        for (shift, gate) in b.bits.iter().enumerate() {
            let Some(gate) = *gate else { continue };
            let gated = a.bits.iter().map(|bit| bit.map(|bit| self.and(bit, gate)));
            let bits = std::iter::repeat_n(None, shift).chain(gated).collect();
            let terms = [total, Number { bits, max: a.max << shift }];
            let max = max.min(terms[0].max + terms[1].max);
            total = Number { bits: self.ripple(&terms, width_of(max)), max };
        }
        total
    }

    /// Cuts a number to the width of `limit`. Also returns wires that all hold 1 if that lost
    /// nothing.
    pub fn truncate(&mut self, mut number: Number, limit: u128) -> (Number, Vec<Wire>) {
        let width = width_of(limit).min(number.bits.len());
        let fits = number.bits.drain(width..).flatten().map(|bit| self.not(bit)).collect();
        (Number { max: number.max.min((1 << width) - 1), ..number }, fits)
    }

    /// Wires that all hold 1 if the number is `value`.
    pub fn equals(&mut self, number: Number, value: u128) -> Vec<Wire> {
        let places = 0..number.bits.len().max(width_of(value));
        let is_set = |place: usize| value >> place & 1 == 1;
        if places.clone().any(|place| is_set(place) && number.bit(place).is_none()) {
            return vec![self.constant(false)];
        }
        let matches =
            |place| number.bit(place).map(|bit| if is_set(place) { bit } else { self.not(bit) });
        places.filter_map(matches).collect()
    }

    /// Wires that all hold 1 if the numbers are equal: the XOR of each pair of bits, inverted.
    pub fn equal(&mut self, a: Number, b: Number) -> Vec<Wire> {
        let same = |place| {
            let differs = self.take();
            [a.bit(place), b.bit(place)]
                .into_iter()
                .flatten()
                .for_each(|bit| self.cx(bit, differs));
            self.not(differs)
        };
        (0..a.bits.len().max(b.bits.len())).map(same).collect()
    }

    /// The sum modulo 2^`width`.
    fn ripple(&mut self, terms: &[Number], width: usize) -> Vec<Option<Wire>> {
        self.add_columns(terms, width, Top::Wraps).0
    }

    /// Adds up each column, whose carries ripple into the next. Returns the sums and the last
    /// carries.
    fn add_columns(
        &mut self,
        terms: &[Number],
        width: usize,
        top: Top,
    ) -> (Vec<Option<Wire>>, Vec<Wire>) {
        let mut carries = vec![];
        let add_column = |place| {
            let mut column = std::mem::take(&mut carries);
            column.extend(terms.iter().filter_map(|term| term.bit(place)));
            let (&sum, rest) = column.split_last()?;
            if place + 1 == width && top == Top::Wraps {
                rest.iter().for_each(|&bit| self.cx(bit, sum));
            } else {
                carries.extend(rest.chunks(2).map(|bits| match *bits {
                    [a, b] => self.full_adder(a, b, sum),
                    _ => self.half_adder(bits[0], sum),
                }));
            }
            Some(sum)
        };
        ((0..width).map(add_column).collect(), carries)
    }

    /// Adds `a` to `sum`, and returns the carry.
    fn half_adder(&mut self, a: Wire, sum: Wire) -> Wire {
        let carry = self.and(a, sum);
        self.cx(a, sum);
        carry
    }

    /// Adds `a` and `b` to `sum`, and returns the carry: s ⊕ (a ⊕ s)(b ⊕ s), their majority.
    fn full_adder(&mut self, a: Wire, b: Wire, sum: Wire) -> Wire {
        self.cx(sum, a);
        self.cx(sum, b);
        let carry = self.and(a, b);
        self.cx(sum, carry);
        self.cx(a, sum);
        self.cx(b, sum);
        carry
    }
}
