//! A term of a sum, over a variable's literals.

use super::domain::Domain;
use super::sat::Sat;

/// What a variable adds to a sum.
pub(super) struct Term<'a> {
    pub domain: &'a Domain,
    /// One for each value. The least is 0.
    pub weights: Vec<i64>,
}

impl<'a> Term<'a> {
    /// The term with these weights, lowered until the least is 0, and by how much.
    pub fn lowered(sat: &Sat, domain: &'a Domain, mut weights: Vec<i64>) -> (Self, i64) {
        sat.meter.spend(16 * weights.len() as u64);
        let least = weights.iter().copied().min().unwrap_or(0);
        weights.iter_mut().for_each(|weight| *weight -= least);
        (Self { domain, weights }, least)
    }

    pub fn most(&self) -> i64 {
        self.weights.iter().copied().max().unwrap_or(0)
    }

    /// What the term falls short of its most by.
    pub fn complement(&self) -> Self {
        let most = self.most();
        Self { domain: self.domain, weights: self.weights.iter().map(|it| most - it).collect() }
    }
}
