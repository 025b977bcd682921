//! Lists the fillings of one arithmetic rule, looking at nothing but its clue and its shape.

use super::{Arithmetic, MAX_OPTIONS, Operator, Value};

/// A search that takes more steps counts as having too many fillings. Steps, not seconds, so that
/// the same model always gives the same groups.
const MAX_STEPS: usize = 1 << 20;

/// The fillings in lexicographic order, or `None` if there are too many to list.
///
/// Every variable has `size` values, and `rivals[i]` are the earlier positions that must differ
/// from position `i`.
pub(super) fn list(
    rule: &Arithmetic,
    size: usize,
    rivals: &[Vec<usize>],
) -> Option<Vec<Vec<Value>>> {
    let mut search =
        Search { rule, size: size as u128, rivals, prefix: vec![], found: vec![], steps: 0 };
    search.extend(0, 1)?;
    Some(search.found)
}

struct Search<'a> {
    rule: &'a Arithmetic,
    size: u128,
    rivals: &'a [Vec<usize>],
    prefix: Vec<Value>,
    found: Vec<Vec<Value>>,
    steps: usize,
}

impl Search<'_> {
    fn extend(&mut self, sum: u128, product: u128) -> Option<()> {
        let Some(rivals) = self.rivals.get(self.prefix.len()) else {
            if self.rule.holds(&self.prefix) {
                self.found.push(self.prefix.clone());
            }
            return (self.found.len() <= MAX_OPTIONS).then_some(());
        };
        for value in (0..self.size as u32).map(Value) {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return None;
            }
            let digit = u128::from(value.digit());
            let (sum, product) = (sum + digit, product.saturating_mul(digit));
            if self.may_complete(sum, product) && rivals.iter().all(|&i| self.prefix[i] != value) {
                self.prefix.push(value);
                self.extend(sum, product)?;
                self.prefix.pop();
            }
        }
        Some(())
    }

    /// A quick necessary test on the digits so far, which include the one being tried.
    fn may_complete(&self, sum: u128, product: u128) -> bool {
        let open = (self.rivals.len() - self.prefix.len() - 1) as u32;
        let (target, size) = (u128::from(self.rule.target), self.size);
        self.rule.operators.iter().any(|operator| match operator {
            Operator::Add => (sum + open as u128..=sum + open as u128 * size).contains(&target),
            Operator::Subtract => sum + open as u128 + target <= 2 * size,
            Operator::Multiply => {
                target % product == 0 && target / product <= size.saturating_pow(open)
            }
            Operator::Divide => target > 0 && product.saturating_mul(target) <= size * size,
        })
    }
}
