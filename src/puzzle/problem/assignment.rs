//! A problem's board.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::decimal::Decimal;

/// A number for each `var` and `let`. In JSON it is an object from names to numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment {
    pub(super) numbers: Vec<Decimal>,
    pub(super) names: Arc<[String]>,
}

impl Assignment {
    /// In the order of declaration. Only a `let` can have decimals.
    pub fn numbers(&self) -> &[Decimal] {
        &self.numbers
    }

    /// Each name with its number.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Decimal)> {
        self.names.iter().map(String::as_str).zip(self.numbers.iter().copied())
    }
}

impl Serialize for Assignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
