//! The digits of a [`BitSum`], and comparisons of it, by column compression.
//!
//! Each signal goes into the columns of its weight, and full adders reduce each column to one digit.
//! That takes about one AND for each entry. All sums are modulo the least power of two that tells
//! their possible values apart, so a negative weight is only a negated signal.

use itertools::Itertools;

use super::arithmetic::{Top, width_of};
use super::bit_sum::BitSum;
use super::{Network, Number, Signal};
use crate::synth::Level;

/// Integer arithmetic on a network. The textbook's adds one number at a time, on ripple-carry adders.
pub struct Calculator<'a> {
    pub network: &'a mut Network,
    pub level: Level,
}

impl Calculator<'_> {
    /// `(value - origin) / unit`, which is whole and not negative.
    pub fn binary(&mut self, value: &BitSum, origin: i128, unit: i128) -> Number {
        let max = ((value.highest() - origin) / unit) as u128;
        Number::new(self.digits(value, origin, unit, width_of(max)), max)
    }

    /// The same value, with one signal for each digit.
    pub fn compact(&mut self, value: &BitSum) -> BitSum {
        if value.is_binary() {
            return value.clone();
        }
        let (origin, unit) = (value.lowest(), value.unit());
        BitSum::of(&self.binary(value, origin, unit), origin, unit)
    }

    pub fn is_at_least(&mut self, value: &BitSum, bound: i128) -> Signal {
        let (bound, unit) = (value.first_from(bound), value.unit());
        if bound <= value.lowest() || bound > value.highest() {
            return Signal::constant(bound <= value.lowest());
        }
        if self.level == Level::Textbook || value.is_binary() {
            let origin = if value.is_binary() { value.literals().1 } else { value.lowest() };
            let number = self.binary(value, origin, unit);
            return self.network.is_at_least(&number, ((bound - origin) / unit) as u128);
        }
        !*self.twos_complement(value, bound, unit).last().expect("it has a sign")
    }

    pub fn is_within(&mut self, value: &BitSum, least: i128, most: i128) -> Signal {
        let least = value.first_from(least.max(value.lowest()));
        let beyond = value.first_from(most.min(value.highest()) + 1);
        if least >= beyond {
            return Signal::FALSE;
        } else if least + value.unit() == beyond {
            return self.equals(value, least);
        }
        let is_two_sided = least > value.lowest() && beyond <= value.highest();
        let value = &if is_two_sided { self.compact(value) } else { value.clone() };
        let [reaches, passes] = [least, beyond].map(|bound| self.is_at_least(value, bound));
        self.network.and(reaches, !passes)
    }

    /// The digits of `(value - origin) / unit`, of which the last is its sign.
    pub(super) fn twos_complement(
        &mut self,
        value: &BitSum,
        origin: i128,
        unit: i128,
    ) -> Vec<Signal> {
        let reach = ((value.highest() - origin) / unit).max((origin - value.lowest()) / unit - 1);
        self.digits(value, origin, unit, width_of(reach as u128) + 1)
    }

    /// The lowest digits of `(value - origin) / unit`.
    pub(super) fn digits(
        &mut self,
        value: &BitSum,
        origin: i128,
        unit: i128,
        width: usize,
    ) -> Vec<Signal> {
        let (mut columns, constant) = self.columns(value, origin, unit, width);
        // Where the constant comes last, it takes no AND of its own.
        for (place, column) in columns.iter_mut().enumerate() {
            column.extend((constant >> place & 1 == 1).then_some(Signal::TRUE));
        }
        if self.level == Level::Textbook {
            return self.add_rows(&columns);
        }
        let (mut digits, mut carries) = (vec![], vec![]);
        for (place, column) in columns.into_iter().enumerate() {
            let mut column = [std::mem::take(&mut carries), column].concat();
            column.retain(|&bit| bit != Signal::FALSE);
            let has_constant = column.last() == Some(&Signal::TRUE);
            let first_sum = column.len().saturating_sub(1 + usize::from(has_constant));
            column[first_sum..].rotate_left(usize::from(has_constant));
            let top = if place + 1 == width { Top::Wraps } else { Top::Carries };
            digits.push(self.network.add_column(column, top, &mut carries));
        }
        digits
    }

    /// `target` is one of the values that the sum's bounds and unit allow.
    ///
    /// Each column's digit is known if the equation holds, and the last carry out of it follows more
    /// simply from that. So two numbers are compared by XORs alone.
    fn equals(&mut self, value: &BitSum, target: i128) -> Signal {
        let unit = value.unit();
        if self.level == Level::Textbook {
            let number = self.binary(value, value.lowest(), unit);
            return self.network.all(number.equals(((target - value.lowest()) / unit) as u128));
        }
        let reach = (value.highest() - target).max(target - value.lowest()) / unit;
        let width = width_of(reach as u128);
        let (columns, constant) = self.columns(value, target, unit, width);
        let (network, mut agreements, mut carries) = (&mut *self.network, vec![], vec![]);
        for (place, column) in columns.into_iter().enumerate() {
            let mut column = [std::mem::take(&mut carries), column].concat();
            column.retain(|&bit| bit != Signal::FALSE);
            let digit = -constant >> place & 1 == 1;
            // The operands of the column's last adder, besides the sum so far.
            let last = match column.len() {
                0 | 1 => vec![],
                count => column.split_off(count - 1 - count % 2),
            };
            let top = if place + 1 == width { Top::Wraps } else { Top::Carries };
            let sum = network.add_column(column, top, &mut carries);
            let carry = match last[..] {
                [a, b] if digit => network.and(a, b),
                [a, b] => network.or(a, b),
                [a] if !digit => a,
                _ => Signal::FALSE,
            };
            carries.push(network.pin(carry));
            let total = last.into_iter().fold(sum, |sum, bit| network.xor(sum, bit));
            agreements.push(total.is(digit));
        }
        network.all(agreements)
    }

    /// The signals in each of the lowest columns of `(value - origin) / unit`, and a constant to add.
    fn columns(
        &self,
        value: &BitSum,
        origin: i128,
        unit: i128,
        width: usize,
    ) -> (Vec<Vec<Signal>>, i128) {
        let (literals, offset) = value.literals();
        let (mut columns, mut constant) = (vec![vec![]; width], (offset - origin) / unit);
        // A negative digit brings a constant to add, which pays only where there are adders anyway.
        let is_signed = self.level == Level::Optimised && literals.len() > 2;
        for (signal, weight) in literals {
            let [plus, minus] =
                if is_signed { signed_digits(weight / unit) } else { [weight / unit, 0] };
            constant -= minus;
            for (place, column) in columns.iter_mut().enumerate() {
                column.extend((plus >> place & 1 == 1).then_some(signal));
                column.extend((minus >> place & 1 == 1).then_some(!signal));
            }
        }
        (columns, constant)
    }

    fn add_rows(&mut self, columns: &[Vec<Signal>]) -> Vec<Signal> {
        let (width, height) = (columns.len(), columns.iter().map(Vec::len).max().unwrap_or(0));
        let row = |at| columns.iter().map(|it| *it.get(at).unwrap_or(&Signal::FALSE)).collect_vec();
        let add = |total, row| {
            let terms = [total, row].map(|bits| Number::new(bits, (1 << width) - 1));
            self.network.add_columns(&terms, width, Top::Wraps).0
        };
        (0..height.max(1)).map(row).reduce(add).expect("there is a row")
    }
}

/// A positive weight as a difference with the fewest ones, such as 7 = 8 - 1.
fn signed_digits(weight: i128) -> [i128; 2] {
    let changes = (3 * weight) ^ weight;
    match changes.count_ones() < weight.count_ones() {
        true => [((3 * weight) & changes) >> 1, (weight & changes) >> 1],
        false => [weight, 0],
    }
}
