//! Lists the fillings of one arithmetic rule, looking at nothing but its clue and its shape.

use smallvec::SmallVec;

use crate::bits::{lowest, ones, word_of};
use crate::model::{Arithmetic, Operator, Value};

/// A search that takes more steps than this for each filling allowed counts as having too many.
/// Steps, not seconds, so that the same model always gives the same groups.
const STEPS_PER_FILLING: usize = 256;

/// The earlier positions that one must differ from.
pub(super) type Rivals = SmallVec<[usize; 4]>;

/// The fillings end to end, in lexicographic order, or `None` if there are more than `limit`.
///
/// Every variable has `size` values. Position `i` takes one of the set `open[i]`, and must differ
/// from the earlier positions `rivals[i]`.
pub(super) fn list(
    rule: &Arithmetic,
    size: usize,
    open: &[u64],
    rivals: &[Rivals],
    limit: usize,
) -> Option<Vec<Value>> {
    let mut search = Filler {
        rule,
        size: size as u64,
        divisors: word_of((0..size).filter(|&value| rule.target.is_multiple_of(value as u64 + 1))),
        open,
        rivals,
        most_values: limit * rivals.len(),
        steps_left: limit * STEPS_PER_FILLING,
        filling: vec![Value(0); rivals.len()],
        found: Vec::with_capacity(16 * rivals.len()),
    };
    search.extend(Prefix { len: 0, sum: 0, product: 1, cofactor: rule.target })?;
    Some(search.found)
}

struct Filler<'a> {
    rule: &'a Arithmetic,
    size: u64,
    /// The values whose digits divide the target.
    divisors: u64,
    open: &'a [u64],
    rivals: &'a [Rivals],
    most_values: usize,
    steps_left: usize,
    filling: Vec<Value>,
    found: Vec<Value>,
}

/// The digits chosen so far.
#[derive(Clone, Copy)]
struct Prefix {
    len: usize,
    sum: u64,
    /// Saturated.
    product: u64,
    /// For a product, what the other digits must multiply to: 0 if none can.
    cofactor: u64,
}

impl Filler<'_> {
    fn extend(&mut self, prefix: Prefix) -> Option<()> {
        let rivals = &self.rivals[prefix.len];
        self.steps_left = self.steps_left.checked_sub(self.size as usize + rivals.len())?;
        let taken = word_of(rivals.iter().map(|&rival| self.filling[rival].index()));
        let (mut exact, mut likely, mut factors) = (0, 0, 0);
        for &operator in &self.rule.operators {
            let values = self.worth_trying(operator, prefix) & self.open[prefix.len] & !taken;
            likely |= values;
            match operator {
                Operator::Add => exact |= values,
                Operator::Multiply => (exact, factors) = (exact | values, values),
                Operator::Subtract | Operator::Divide => {}
            }
        }
        for value in ones(likely) {
            self.filling[prefix.len] = Value(value as u32);
            let digit = value as u64 + 1;
            if prefix.len + 1 < self.filling.len() {
                self.extend(Prefix {
                    len: prefix.len + 1,
                    sum: prefix.sum + digit,
                    product: prefix.product.saturating_mul(digit),
                    cofactor: if factors >> value & 1 == 1 { prefix.cofactor / digit } else { 0 },
                })?;
            } else if exact >> value & 1 == 1 || self.rule.holds(&self.filling) {
                self.found.extend_from_slice(&self.filling);
            }
        }
        (self.found.len() <= self.most_values).then_some(())
    }

    /// The next values that pass a quick necessary test. For the last digit of a sum or a product,
    /// the test is also sufficient.
    fn worth_trying(&self, operator: Operator, prefix: Prefix) -> u64 {
        let (target, size) = (self.rule.target, self.size);
        let open = (self.filling.len() - prefix.len - 1) as u64;
        let up_to = |digit: u64| lowest(digit.min(size) as usize);
        match operator {
            Operator::Add => {
                let rest = |each: u64| target.saturating_sub(prefix.sum + open * each);
                up_to(rest(1)) & !up_to(rest(size).saturating_sub(1))
            }
            Operator::Subtract => {
                up_to((2 * size).saturating_sub(target).saturating_sub(prefix.sum + open))
            }
            Operator::Multiply if prefix.cofactor == 0 => 0,
            Operator::Multiply if open == 0 => up_to(prefix.cofactor) ^ up_to(prefix.cofactor - 1),
            Operator::Multiply => {
                let least = prefix.cofactor.div_ceil(size.saturating_pow(open as u32));
                let divisors = ones(self.divisors & up_to(prefix.cofactor) & !up_to(least - 1));
                word_of(divisors.filter(|&value| prefix.cofactor.is_multiple_of(value as u64 + 1)))
            }
            Operator::Divide => {
                (size * size).checked_div(prefix.product.saturating_mul(target)).map_or(0, up_to)
            }
        }
    }
}
