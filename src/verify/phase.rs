//! Sums of angles without rounding, and the rule for when rounding may decide.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::{Add, Neg, Sub};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{Float, ToPrimitive, Zero};

use crate::circuit::Angle;

/// Every `f64` is a whole multiple of 2 to the minus this.
const PLACES: i32 = 1075;

/// Numbers this close count as equal, where they may. A few hundred gates round by a tenth of it.
pub const TOLERANCE: f64 = 1e-13;

/// An angle modulo 2π. Since π is irrational, two are equal only if both their parts are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phase {
    /// A multiple of π, at least 0 and below 2.
    half_turns: Ratio<BigInt>,
    /// The sum of the `f64` literals, in fixed point.
    radians: BigInt,
}

/// Whether an error as small as the [`TOLERANCE`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// It does, since the iterations multiply it.
    Exact,
    Rounded,
}

impl Phase {
    fn new(half_turns: Ratio<BigInt>, radians: BigInt) -> Self {
        let (numerator, denominator) = half_turns.into_raw();
        let numerator = numerator.mod_floor(&(&denominator * 2));
        Self { half_turns: Ratio::new_raw(numerator, denominator), radians }
    }

    pub fn pi(numerator: i64, denominator: i64) -> Self {
        Angle::pi(numerator, denominator).into()
    }

    pub fn is_zero(&self) -> bool {
        self.half_turns.is_zero() && self.radians.is_zero()
    }

    /// From 0 to 2π.
    fn rounded(&self) -> f64 {
        let float = |number: BigInt| number.to_f64().unwrap_or(f64::NAN) / 2f64.powi(128);
        let half_turns = float((self.half_turns.numer() << 128) / self.half_turns.denom());
        half_turns * PI + float(&self.radians >> (PLACES - 128))
    }

    /// From −π to π.
    fn signed(&self) -> f64 {
        let radians = self.rounded();
        radians - TAU * (radians / TAU).round()
    }

    /// The same angle, if an [`Angle`] can hold it, and otherwise the nearest.
    pub fn angle(&self) -> Angle {
        match (self.half_turns.numer().to_i64(), self.half_turns.denom().to_i64()) {
            (Some(numerator), Some(denominator)) if self.radians.is_zero() => {
                Angle::pi(numerator, denominator)
            }
            _ => Angle::Radians(self.rounded().rem_euclid(TAU)),
        }
    }
}

impl Precision {
    pub fn of(candidates: &BigUint, iterations: &BigUint) -> Self {
        if candidates.bits() <= 40 && iterations.bits() <= 20 { Self::Rounded } else { Self::Exact }
    }

    pub fn same(self, a: &Phase, b: &Phase) -> bool {
        a == b || self == Self::Rounded && (a - b).signed().abs() < TOLERANCE
    }
}

impl From<Angle> for Phase {
    fn from(angle: Angle) -> Self {
        match angle {
            Angle::Pi(ratio) => {
                let (numerator, denominator) = ratio.into_raw();
                Self::new(Ratio::new(numerator.into(), denominator.into()), BigInt::ZERO)
            }
            Angle::Radians(radians) => {
                let (mantissa, exponent, sign) = radians.integer_decode();
                let radians = (BigInt::from(mantissa) * sign) << (i32::from(exponent) + PLACES);
                Self::new(Ratio::zero(), radians)
            }
        }
    }
}

impl Add for &Phase {
    type Output = Phase;

    fn add(self, other: Self) -> Phase {
        Phase::new(&self.half_turns + &other.half_turns, &self.radians + &other.radians)
    }
}

impl Neg for &Phase {
    type Output = Phase;

    fn neg(self) -> Phase {
        Phase::new(-&self.half_turns, -&self.radians)
    }
}

impl Sub for &Phase {
    type Output = Phase;

    fn sub(self, other: Self) -> Phase {
        self + &-other
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.angle() {
            Angle::Pi(ratio) if ratio.is_zero() => f.write_str("0"),
            Angle::Pi(ratio) if ratio.is_integer() => f.write_str("pi"),
            Angle::Pi(ratio) if *ratio.numer() == 1 => write!(f, "pi/{}", ratio.denom()),
            Angle::Pi(ratio) => write!(f, "{}*pi/{}", ratio.numer(), ratio.denom()),
            Angle::Radians(_) => write!(f, "{:?}", self.signed()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn radians(value: f64) -> Phase {
        Angle::Radians(value).into()
    }

    #[test]
    fn sums_lose_nothing() {
        assert!((&Phase::pi(5, 4) + &Phase::pi(3, 4)).is_zero());
        assert!((&(&radians(0.15) + &radians(0.15)) - &radians(0.3)).is_zero());
        assert_eq!(&(&radians(1e300) + &radians(5e-324)) - &radians(1e300), radians(5e-324));
        assert_eq!((&Phase::pi(-1, 4) + &Phase::default()).angle(), Angle::pi(7, 4));
    }

    #[test]
    fn only_a_short_search_forgives_rounding() {
        let (pi, near, far) = (Phase::pi(1, 1), radians(-PI), radians(PI + 1e-12));
        let power = |exponent: u32| BigUint::from(1u32) << exponent;
        assert!(Precision::of(&power(39), &power(19)).same(&pi, &near));
        assert!(!Precision::of(&power(39), &power(19)).same(&pi, &far));
        assert!(!Precision::of(&power(40), &power(0)).same(&pi, &near));
        assert!(!Precision::of(&power(2), &power(50)).same(&pi, &near));
    }
}
