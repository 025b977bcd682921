//! A term of a sum, over a variable's literals.

use super::domain::Domain;

/// What a variable adds to a sum.
pub(super) struct Term<'a> {
    pub domain: &'a Domain,
    /// One for each value. The least is 0.
    pub weights: Vec<i64>,
}

impl Term<'_> {
    pub fn most(&self) -> i64 {
        self.weights.iter().copied().max().unwrap_or(0)
    }

    /// What the term falls short of its most by.
    pub fn complement(&self) -> Self {
        let most = self.most();
        Self { domain: self.domain, weights: self.weights.iter().map(|it| most - it).collect() }
    }
}
