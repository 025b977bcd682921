//! Angles that stay exact wherever they can.
//!
//! Over 10¹⁵ iterations, a phase error of 10⁻¹² ruins a search. So a rational multiple of π is
//! never rounded, and a rounded angle never passes for one.

use std::f64::consts::PI;
use std::hash::{Hash, Hasher};
use std::ops::Neg;

use num_rational::Rational64;
use num_traits::{CheckedAdd, CheckedMul};

#[derive(Clone, Copy, Debug)]
pub enum Angle {
    /// Exactly this multiple of π. The numerator is never `i64::MIN`, so it can be negated.
    Pi(Rational64),
    /// A finite number of radians, known only as well as an `f64` can say.
    Radians(f64),
}

impl Angle {
    pub const ZERO: Self = Self::Pi(Rational64::new_raw(0, 1));
    pub const PI: Self = Self::Pi(Rational64::new_raw(1, 1));

    /// `numerator · π / denominator`.
    pub fn pi(numerator: i64, denominator: i64) -> Self {
        Self::Pi(Rational64::new(numerator, denominator))
    }

    pub fn radians(self) -> f64 {
        match self {
            Self::Pi(ratio) => PI * *ratio.numer() as f64 / *ratio.denom() as f64,
            Self::Radians(radians) => radians,
        }
    }

    /// The sum, if it can be formed without rounding.
    pub fn exact_sum(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Pi(a), Self::Pi(b)) => {
                a.checked_add(&b).filter(|sum| *sum.numer() != i64::MIN).map(Self::Pi)
            }
            _ => (self == -other).then_some(Self::ZERO),
        }
    }

    pub fn half(self) -> Self {
        let exact = match self {
            Self::Pi(ratio) => ratio.checked_mul(&Rational64::new_raw(1, 2)),
            Self::Radians(_) => None,
        };
        exact.map_or(Self::Radians(self.radians() / 2.0), Self::Pi)
    }

    /// The angle in eighths of a turn, from 0 to 7, if it is exactly a whole number of them.
    pub fn eighths(self) -> Option<u8> {
        match self {
            Self::Pi(ratio) if 4 % ratio.denom() == 0 => {
                Some((ratio.numer().rem_euclid(8) * (4 / ratio.denom()) % 8) as u8)
            }
            _ => None,
        }
    }

    fn identity(self) -> (i64, i64) {
        match self {
            Self::Pi(ratio) => (*ratio.numer(), *ratio.denom()),
            // Adding zero turns -0.0 into 0.0. No ratio has the denominator 0.
            Self::Radians(radians) => ((radians + 0.0).to_bits() as i64, 0),
        }
    }
}

/// Angles are equal when they are the same literal: `pi` differs from `3.141592653589793`.
impl PartialEq for Angle {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Angle {}

impl Hash for Angle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Pi(ratio) => Self::Pi(-ratio),
            Self::Radians(radians) => Self::Radians(-radians),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_exact_or_refused() {
        assert_eq!(Angle::pi(1, 4).exact_sum(Angle::pi(1, 12)), Some(Angle::pi(1, 3)));
        assert_eq!(Angle::Radians(0.3).exact_sum(Angle::Radians(-0.3)), Some(Angle::ZERO));
        assert_eq!(Angle::Radians(0.3).exact_sum(Angle::PI), None);
        assert_eq!(Angle::pi(i64::MAX, 1).exact_sum(Angle::PI), None);
    }

    #[test]
    fn only_exact_angles_have_eighths() {
        assert_eq!(Angle::pi(-1, 4).eighths(), Some(7));
        assert_eq!(Angle::pi(7, 2).eighths(), Some(6));
        assert_eq!(Angle::pi(1, 8).eighths(), None);
        assert_eq!(Angle::Radians(PI).eighths(), None);
    }
}
