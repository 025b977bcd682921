//! Products, division, sizes, extremes and lookups of signed integers.

use itertools::{Itertools, iproduct};

use super::bit_sum::BitSum;
use super::columns::Calculator;
use super::register::ComputedCode;
use super::{Number, Signal};
use crate::layout::bits_for;
use crate::synth::Level;
use crate::synth::lookup::Trie;

impl Calculator<'_> {
    /// The ANDs of each pair of digits, which join whatever sum the product is part of. A square so
    /// takes half of them. The textbook shifts and adds.
    pub fn product(&mut self, a: &BitSum, b: &BitSum) -> BitSum {
        if let Some((times, other)) = a.as_constant().zip(Some(b)).or(b.as_constant().zip(Some(a)))
        {
            return BitSum::sum([(other, times)], 0);
        }
        let product = match self.level {
            Level::Optimised => {
                let [left, right] = [a, b].map(|it| self.factor(it));
                let pairs = iproduct!(left, right);
                BitSum::new(pairs.map(|((a, v), (b, w))| (self.network.and(a, b), v * w)), 0)
            }
            Level::Textbook => {
                let [left, right] = [a, b].map(|it| self.binary(it, it.lowest(), 1));
                let both = self.network.product(&left, &right);
                let [both, left, right] = [both, left, right].map(|it| BitSum::of(&it, 0, 1));
                let terms = [(&both, 1), (&left, b.lowest()), (&right, a.lowest())];
                BitSum::sum(terms, a.lowest() * b.lowest())
            }
        };
        let corners = iproduct!([a.lowest(), a.highest()], [b.lowest(), b.highest()]);
        let ends = corners.map(|(a, b)| a * b).minmax().into_option();
        let (lowest, highest) = ends.expect("there are four");
        product.within(lowest, highest)
    }

    /// Its digits and their weights. A constant is one more digit, unless it is a sign bit's weight.
    fn factor(&mut self, value: &BitSum) -> Vec<(Signal, i128)> {
        let (mut digits, offset) = self.compact(value).literals();
        match digits.iter_mut().find(|(_, weight)| *weight == -offset) {
            Some(sign) => *sign = (!sign.0, offset),
            None => digits.push((Signal::TRUE, offset)),
        }
        digits
    }

    /// The quotient, rounded toward zero, and the remainder. A divisor of 0 leaves all the dividend.
    pub fn divide(&mut self, dividend: &BitSum, divisor: &BitSum) -> [BitSum; 2] {
        let is_zero = self.is_within(divisor, 0, 0);
        if is_zero == Signal::TRUE {
            return [BitSum::constant(0), dividend.clone()];
        }
        let [(a, a_sign), (b, b_sign)] = [dividend, divisor].map(|it| self.size_and_sign(it));
        let least = b.lowest().max(1) as u128;
        let [a, b] = [a, b].map(|size| self.binary(&size, 0, 1));
        let [quotient, remainder] = self.long_division(&a, &b, least);
        let signs_differ = self.network.xor(a_sign, b_sign);
        let [quotient, remainder] =
            [(quotient, signs_differ), (remainder, a_sign)].map(|(size, sign)| {
                let signed = self.negated_if(&size, sign);
                self.product(&signed, &(!is_zero).into())
            });
        let left = self.product(dividend, &is_zero.into());
        [quotient, BitSum::sum([(&remainder, 1), (&left, 1)], 0)]
    }

    /// Restoring division, by a divisor that is no less than `least`.
    fn long_division(&mut self, dividend: &Number, divisor: &Number, least: u128) -> [Number; 2] {
        let (mut quotient, mut rest) = (vec![], Number::constant(0));
        for (place, bit) in dividend.bits().enumerate().collect_vec().into_iter().rev() {
            let max = (2 * rest.max() + 1).min(dividend.max() >> place);
            rest = Number::from_fn(max, |at| at.checked_sub(1).map_or(bit, |at| rest.bit(at)));
            if max < least {
                quotient.push(Signal::FALSE);
                continue;
            }
            let (reduced, is_less) = self.network.difference(rest.clone(), divisor);
            rest = self.either(is_less, [&rest, &reduced], max.min(divisor.max() - 1));
            quotient.push(!is_less);
        }
        quotient.reverse();
        [Number::from_fn(dividend.max() / least, |place| quotient[place]), rest]
    }

    /// Its absolute value, and a signal that is 1 where it is negative and 0 where it is positive.
    pub fn size_and_sign(&mut self, value: &BitSum) -> (BitSum, Signal) {
        if value.lowest() >= 0 {
            return (value.clone(), Signal::FALSE);
        } else if value.highest() <= 0 {
            return (BitSum::sum([(value, -1)], 0), Signal::TRUE);
        }
        let mut digits = self.twos_complement(value, 0, 1);
        let sign = digits.pop().expect("it has a sign");
        let inverted =
            digits.into_iter().zip(0..).map(|(it, at)| (self.network.xor(it, sign), 1 << at));
        let size = BitSum::new(inverted.chain([(sign, 1)]), 0);
        (size.within(0, value.highest().max(-value.lowest())), sign)
    }

    /// -n is the inverted digits of n, less the number of all ones.
    fn negated_if(&mut self, number: &Number, sign: Signal) -> BitSum {
        let digits = number.bits().zip(0..).map(|(it, at)| (self.network.xor(it, sign), 1 << at));
        let digits = digits.collect_vec();
        let all_ones = (1 << digits.len()) - 1;
        let max = number.max() as i128;
        BitSum::new(digits.into_iter().chain([(sign, -all_ones)]), 0).within(-max, max)
    }

    /// The lesser and the greater.
    pub fn sorted(&mut self, a: &BitSum, b: &BitSum) -> [BitSum; 2] {
        if a.highest() <= b.lowest() {
            return [a.clone(), b.clone()];
        } else if b.highest() <= a.lowest() {
            return [b.clone(), a.clone()];
        }
        let origin = a.lowest().min(b.lowest());
        let [a, b] = [a, b].map(|it| self.binary(it, origin, 1));
        let [left, right] = [&a, &b].map(|it| BitSum::of(it, 0, 1));
        let is_ordered = self.is_at_least(&BitSum::sum([(&right, 1), (&left, -1)], 0), 0);
        let lesser = self.either(is_ordered, [&a, &b], a.max().min(b.max()));
        let greater = self.either(is_ordered, [&b, &a], a.max().max(b.max()));
        [lesser, greater].map(|it| BitSum::of(&it, origin, 1))
    }

    /// The first number where the selector is 1, and otherwise the second. That is `max` at most.
    fn either(&mut self, selector: Signal, [one, zero]: [&Number; 2], max: u128) -> Number {
        Number::from_fn(max, |place| self.network.mux(selector, one.bit(place), zero.bit(place)))
    }

    /// The entry at the index, or 0 outside the list. Its digits share one decoder.
    pub fn look_up(&mut self, index: &BitSum, entries: &[BitSum]) -> BitSum {
        let (first, last) = (index.lowest().max(0), index.highest().min(entries.len() as i128 - 1));
        let is_inside = self.is_within(index, first, last);
        if is_inside == Signal::FALSE {
            return BitSum::constant(0);
        }
        let entries = &entries[first as usize..=last as usize];
        let width = bits_for(entries.len());
        let bits = self.digits(index, first, 1, width);
        let code = ComputedCode { bits, trie: Trie::below(width, entries.len()) };

        let origin = entries.iter().map(BitSum::lowest).min().expect("one is in reach");
        let entries = entries.iter().map(|entry| self.binary(entry, origin, 1)).collect_vec();
        let max = entries.iter().map(Number::max).fold(0, u128::max);
        let entry = Number::from_fn(max, |place| {
            self.network.select(&code, &entries.iter().map(|it| it.bit(place)).collect_vec())
        });
        self.product(&BitSum::of(&entry, origin, 1), &is_inside.into())
    }
}
