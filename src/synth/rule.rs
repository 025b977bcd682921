//! An arithmetic rule, as the lecture notes check it. A value is its digit minus 1.

use super::arithmetic::Number;
use super::script::{Script, Wire};
use crate::model::{Arithmetic, Operator};

impl Script {
    /// Wires that all hold 1 if the rule holds. The values, which are in range, are consumed.
    pub fn rule(&mut self, rule: &Arithmetic, values: &[Number]) -> Vec<Wire> {
        let target = u128::from(rule.target);
        let apply = |script: &mut Self, operator| match operator {
            Operator::Add => script.is_sum(values, target),
            Operator::Subtract => script.is_difference(values, target),
            Operator::Multiply => script.is_product(values, target),
            Operator::Divide => script.is_quotient(values, target),
        };
        match rule.operators[..] {
            [only] => apply(self, only),
            _ => self.any(&rule.operators, |script, &operator| apply(script, operator)),
        }
    }

    /// A wire that says whether `holds` gives all ones for some case.
    fn any<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        holds: impl Fn(&mut Self, T) -> Vec<Wire>,
    ) -> Vec<Wire> {
        let none = self.flag(|script| {
            let fails = |case| {
                let flag = script.flag(|script| holds(script, case));
                script.not(flag)
            };
            cases.into_iter().map(fails).collect()
        });
        vec![self.not(none)]
    }

    fn is_sum(&mut self, values: &[Number], target: u128) -> Vec<Wire> {
        let Some(target) = target.checked_sub(values.len() as u128) else {
            return vec![self.constant(false)];
        };
        let sum = self.sum(values);
        self.equals(sum, target)
    }

    /// Only the largest digit can exceed the sum of the rest, so each is tried as the minuend.
    fn is_difference(&mut self, values: &[Number], target: u128) -> Vec<Wire> {
        // In values, each subtrahend after the first takes one more away.
        let target = target + values.len().saturating_sub(2) as u128;
        if target > values[0].max() {
            return vec![self.constant(false)];
        }
        // Two digits can both be the minuend only if they are alone and equal.
        let minuends = if target == 0 { 1 } else { values.len() };
        let flag = self.take();
        for place in 0..minuends {
            self.flip_if(flag, |script| {
                let rest = script.sum(&[&values[..place], &values[place + 1..]].concat());
                let difference = script.difference(values[place].clone(), rest);
                script.equals(difference, target)
            });
        }
        vec![flag]
    }

    fn is_product(&mut self, values: &[Number], target: u128) -> Vec<Wire> {
        let digits: Vec<_> = values.iter().map(|value| self.digit(value)).collect();
        let (product, mut conditions) = self.product_up_to(digits, target);
        conditions.extend(self.equals(product, target));
        conditions
    }

    /// With d as the dividend, d / (Π / d) = target is checked as target · Π = d². For a pair,
    /// one d cancels.
    fn is_quotient(&mut self, values: &[Number], target: u128) -> Vec<Wire> {
        let largest = values[0].max() + 1;
        if !(1..=largest).contains(&target) {
            return vec![self.constant(false)];
        }
        let digits: Vec<_> = values.iter().map(|value| self.digit(value)).collect();
        if let [a, b] = &digits[..] {
            return self.any([(a, b), (b, a)], |script, (dividend, divisor)| {
                let target = script.number(target);
                let product = script.product(divisor.clone(), target);
                script.equal(product, dividend.clone())
            });
        }
        let mut factors = vec![self.number(target)];
        factors.extend(digits.iter().cloned());
        let (product, mut conditions) = self.product_up_to(factors, largest * largest);
        conditions.extend(self.any(&digits, |script, dividend| {
            let twin = script.duplicate(dividend);
            let square = script.product(dividend.clone(), twin);
            script.equal(product.clone(), square)
        }));
        conditions
    }

    fn digit(&mut self, value: &Number) -> Number {
        self.plus(value.clone(), 1)
    }

    /// The product, and wires that all hold 1 if no partial product was wider than `limit`.
    fn product_up_to(&mut self, factors: Vec<Number>, limit: u128) -> (Number, Vec<Wire>) {
        let mut fits = vec![];
        let product = factors.into_iter().reduce(|so_far, factor| {
            let product = self.product(so_far, factor);
            let (product, no_overflow) = self.truncate(product, limit);
            fits.extend(no_overflow);
            product
        });
        (product.expect("a rule has a variable"), fits)
    }
}
