//! Lists the fillings of one arithmetic rule, looking at nothing but its clue and its shape.

use std::ops::RangeInclusive;

use super::{Arithmetic, Operator, Value};

/// A search that takes more steps than this for each filling allowed counts as having too many.
/// Steps, not seconds, so that the same model always gives the same groups.
const STEPS_PER_FILLING: usize = 256;

/// The fillings in lexicographic order, or `None` if there are more than `limit`.
///
/// Every variable has `size` values, and `rivals[i]` are the earlier positions that must differ
/// from position `i`.
pub(super) fn list(
    rule: &Arithmetic,
    size: usize,
    rivals: &[Vec<usize>],
    limit: usize,
) -> Option<Vec<Vec<Value>>> {
    let steps_left = limit * STEPS_PER_FILLING;
    let size = size as u64;
    let mut search =
        Search { rule, size, rivals, limit, steps_left, prefix: vec![], found: vec![] };
    search.extend(0, Some(1))?;
    Some(search.found)
}

struct Search<'a> {
    rule: &'a Arithmetic,
    size: u64,
    rivals: &'a [Vec<usize>],
    limit: usize,
    steps_left: usize,
    prefix: Vec<Value>,
    found: Vec<Vec<Value>>,
}

impl Search<'_> {
    /// The prefix has this sum and, unless it has outgrown every target, this product.
    fn extend(&mut self, sum: u64, product: Option<u64>) -> Option<()> {
        let Some(rivals) = self.rivals.get(self.prefix.len()) else {
            if self.rule.holds(&self.prefix) {
                self.found.push(self.prefix.clone());
            }
            return (self.found.len() <= self.limit).then_some(());
        };
        self.steps_left = self.steps_left.checked_sub(self.size as usize + rivals.len())?;
        for digit in self.digits_worth_trying(sum) {
            let value = Value(digit as u32 - 1);
            let (sum, product) = (sum + digit, product.and_then(|of| of.checked_mul(digit)));
            if rivals.iter().all(|&i| self.prefix[i] != value) && self.may_complete(sum, product) {
                self.prefix.push(value);
                self.extend(sum, product)?;
                self.prefix.pop();
            }
        }
        Some(())
    }

    /// The positions after the one being tried.
    fn open(&self) -> u64 {
        (self.rivals.len() - self.prefix.len() - 1) as u64
    }

    fn digits_worth_trying(&self, sum: u64) -> RangeInclusive<u64> {
        if self.rule.operators != [Operator::Add] {
            return 1..=self.size;
        }
        let rest = |each: u64| self.rule.target.saturating_sub(sum + self.open() * each);
        rest(self.size).max(1)..=rest(1).min(self.size)
    }

    /// A quick necessary test on the digits so far, which include the one being tried.
    fn may_complete(&self, sum: u64, product: Option<u64>) -> bool {
        let (target, size, open) = (self.rule.target, self.size, self.open());
        self.rule.operators.iter().any(|operator| match operator {
            Operator::Add => (sum + open..=sum + open * size).contains(&target),
            Operator::Subtract => target.saturating_add(sum + open) <= 2 * size,
            Operator::Multiply => product.is_some_and(|product| {
                target % product == 0 && target / product <= size.saturating_pow(open as u32)
            }),
            Operator::Divide => product
                .is_some_and(|product| (1..=size * size).contains(&product.saturating_mul(target))),
        })
    }
}
