//! Variables and their values.

use crate::index::index_type;

index_type! {
    /// A place in a model's variables.
    VariableId
}

index_type! {
    /// A place in a variable's range, counted from 0.
    Value
}

/// An integer from `lowest` to `lowest + size - 1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub lowest: i64,
    pub size: usize,
}

impl Variable {
    /// The integer that a value stands for.
    pub fn number(&self, value: Value) -> i64 {
        self.lowest + i64::from(value.0)
    }

    /// The value that stands for an integer, if that is in range.
    pub fn value(&self, number: i64) -> Option<Value> {
        (self.lowest..=self.highest())
            .contains(&number)
            .then(|| Value((number - self.lowest) as u32))
    }

    pub fn highest(&self) -> i64 {
        self.lowest + self.size as i64 - 1
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + Clone + use<> {
        (0..self.size).map(Value::new)
    }
}
