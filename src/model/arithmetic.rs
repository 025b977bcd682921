//! An arithmetic clue over the digits of some variables.

use super::variable::{Value, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    /// The largest digit minus the rest.
    Subtract,
    Multiply,
    /// The largest digit, divided exactly by the rest.
    Divide,
}

/// At least one of `operators` takes the variables' digits to `target`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    pub operators: Vec<Operator>,
    pub target: u64,
    pub variables: Vec<VariableId>,
}

impl Arithmetic {
    /// The number that a value stands for, since each of its variables ranges from 1.
    pub fn digit(value: Value) -> u32 {
        value.0 + 1
    }

    /// Whether the rule holds when its variables take `values`, in order.
    pub fn holds(&self, values: &[Value]) -> bool {
        let digits = || values.iter().map(|&value| u128::from(Self::digit(value)));
        let target = u128::from(self.target);
        let largest = digits().max().unwrap_or(0);
        // A saturated product is far above anything that it is compared with.
        let product = || digits().fold(1, u128::saturating_mul);
        self.operators.iter().any(|operator| match operator {
            Operator::Add => digits().sum::<u128>() == target,
            Operator::Subtract => digits().sum::<u128>() + target == 2 * largest,
            Operator::Multiply => product() == target,
            Operator::Divide => product().saturating_mul(target) == largest * largest,
        })
    }
}

impl Operator {
    pub fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
        }
    }
}
