//! Ranges of decimals that may lack an end.

use itertools::Itertools;

use crate::model::Interval;
use crate::puzzle::problem::{Decimal, MAX_CONSTANT, is_searchable};

/// An end that cannot be worked out exactly is left open, so a result is never too narrow.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Range {
    pub lowest: Option<Decimal>,
    pub highest: Option<Decimal>,
}

impl Range {
    pub const FREE: Self = Self { lowest: None, highest: None };
    pub const ZERO: Self = Self::point(Decimal::ZERO);
    pub const BINARY: Self = Self { lowest: Some(Decimal::ZERO), highest: Some(Decimal::ONE) };
    pub const NONNEGATIVE: Self = Self { lowest: Some(Decimal::ZERO), highest: None };

    pub const fn point(number: Decimal) -> Self {
        Self { lowest: Some(number), highest: Some(number) }
    }

    pub fn as_point(self) -> Option<Decimal> {
        self.lowest.filter(|_| self.lowest == self.highest)
    }

    pub fn is_empty(self) -> bool {
        self.lowest.zip(self.highest).is_some_and(|(lowest, highest)| lowest > highest)
    }

    /// The same range, if a `var` may have it.
    pub fn as_interval(self) -> Option<Interval> {
        let end = |end: Option<Decimal>| {
            end?.whole().filter(|it| it.unsigned_abs() <= MAX_CONSTANT as u64)
        };
        Some(Interval { lowest: end(self.lowest)?, highest: end(self.highest)? })
    }

    pub fn is_searchable(self) -> bool {
        self.as_interval().is_some_and(is_searchable)
    }

    pub fn intersection(self, other: Self) -> Self {
        let highest = self.highest.into_iter().chain(other.highest).min();
        Self { lowest: self.lowest.max(other.lowest), highest }
    }

    pub fn hull(self, other: Self) -> Self {
        let highest = self.highest.zip(other.highest).map(|(a, b)| a.max(b));
        Self { lowest: self.lowest.min(other.lowest), highest }
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Option<Decimal>, b| a?.plus(b?);
        Self { lowest: sum(self.lowest, other.lowest), highest: sum(self.highest, other.highest) }
    }

    pub fn negated(self) -> Self {
        Self { lowest: self.highest.map(|it| -it), highest: self.lowest.map(|it| -it) }
    }

    pub fn times(self, factor: Decimal) -> Self {
        self.signed_as(factor).map(|end| end.times(factor.abs()))
    }

    pub fn over(self, divisor: Decimal) -> Self {
        self.signed_as(divisor).map(|end| end.over(divisor.abs()))
    }

    /// The integers whose multiples by `divisor` are in the range.
    pub fn whole_over(self, divisor: Decimal) -> Self {
        let floor = |end: Decimal| end.div_floor(divisor.abs()).to_string().parse::<Decimal>().ok();
        let Self { lowest, highest } = self.signed_as(divisor);
        Self {
            lowest: lowest.and_then(|end| Some(-floor(-end)?)),
            highest: highest.and_then(floor),
        }
    }

    pub fn product(self, other: Self) -> Self {
        let corners = [self.lowest, self.highest]
            .into_iter()
            .cartesian_product([other.lowest, other.highest]);
        let corners = corners.map(|(a, b)| a?.times(b?)).collect_vec();
        let is_nonnegative = self.lowest.min(other.lowest) >= Some(Decimal::ZERO);
        match corners.iter().copied().minmax().into_option() {
            Some((lowest @ Some(_), highest)) => Self { lowest, highest },
            _ => Self { lowest: corners[0].filter(|_| is_nonnegative), highest: None },
        }
    }

    fn signed_as(self, number: Decimal) -> Self {
        if number < Decimal::ZERO { self.negated() } else { self }
    }

    fn map(self, change: impl Fn(Decimal) -> Option<Decimal>) -> Self {
        Self { lowest: self.lowest.and_then(&change), highest: self.highest.and_then(&change) }
    }
}
