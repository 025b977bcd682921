//! An arithmetic rule as a small automaton that reads one digit at a time.

use crate::model::{Operator, Value};

#[derive(Clone, Copy)]
pub struct Tally {
    pub operator: Operator,
    pub target: u64,
    /// No digit is greater.
    pub size: usize,
}

/// All that matters about the digits so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Total {
    /// Their sum or their product.
    combined: u128,
    /// Left at 0 by the operators that ignore it, so that there are fewer states.
    largest: u128,
}

impl Tally {
    pub fn start(self) -> Total {
        let multiplies = matches!(self.operator, Operator::Multiply | Operator::Divide);
        Total { combined: multiplies.into(), largest: 0 }
    }

    /// The total with one more digit, or `None` if no further digits can meet the rule.
    pub fn step(self, total: Total, value: Value) -> Option<Total> {
        let (digit, target, size) = ((value.0 + 1).into(), self.target.into(), self.size as u128);
        let (sum, product) = (total.combined + digit, total.combined.checked_mul(digit));
        let largest = total.largest.max(digit);
        let (combined, largest) = match self.operator {
            Operator::Add => (Some(sum).filter(|&sum| sum <= target)?, 0),
            Operator::Subtract => (Some(sum).filter(|sum| sum + target <= 2 * size)?, largest),
            Operator::Multiply => (product.filter(|&own| target > 0 && target % own == 0)?, 0),
            Operator::Divide => (product.filter(|&own| own <= size * size)?, largest),
        };
        Some(Total { combined, largest })
    }

    pub fn accepts(self, Total { combined, largest }: Total) -> bool {
        let target = u128::from(self.target);
        match self.operator {
            Operator::Add | Operator::Multiply => combined == target,
            Operator::Subtract => largest.checked_sub(combined - largest) == Some(target),
            Operator::Divide => {
                largest > 0 && (combined / largest).checked_mul(target) == Some(largest)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::model::Arithmetic;

    #[test]
    fn the_automaton_agrees_with_the_model() {
        let operators = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];
        for (operator, target, cells) in iproduct!(operators, 0..=37, 1..=4) {
            let rule = Arithmetic { operators: vec![operator], target, variables: vec![] };
            let tally = Tally { operator, target, size: 6 };
            for values in (0..cells).map(|_| (0..6).map(Value)).multi_cartesian_product() {
                let total = values.iter().try_fold(tally.start(), |total, &v| tally.step(total, v));
                let accepts = total.is_some_and(|total| tally.accepts(total));
                assert_eq!(accepts, rule.holds(&values), "{rule:?} on {values:?}");
            }
        }
    }
}
