//! Trigonometry to any number of binary places.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use crate::circuit::Angle;

/// Arithmetic on integers that stand for themselves divided by 2^`places`. A series loses about a
/// unit in the last place for each term, so ask for some places more than are needed.
pub(super) struct Fixed {
    places: u64,
    pub one: BigInt,
    pub pi: BigInt,
}

impl Fixed {
    /// Needs at least 64 places.
    pub fn new(places: u64) -> Self {
        let mut fixed = Self { places, one: BigInt::one() << places, pi: BigInt::zero() };
        fixed.pi = 6 * fixed.asin_series(&(&fixed.one / 2));
        fixed
    }

    pub fn product(&self, a: &BigInt, b: &BigInt) -> BigInt {
        (a * b) >> self.places
    }

    pub fn square(&self, x: &BigInt) -> BigInt {
        self.product(x, x)
    }

    pub fn root_of_ratio(&self, numerator: &BigUint, denominator: &BigUint) -> BigInt {
        ((numerator << (2 * self.places)) / denominator).sqrt().into()
    }

    /// The arcsine of a number from 0 to 1.
    pub fn asin(&self, x: &BigInt) -> BigInt {
        // The series crawls near 1, where the complementary angle's is quick.
        let cosine = (&self.one * &self.one - x * x).sqrt();
        if *x <= cosine { self.asin_series(x) } else { &self.pi / 2 - self.asin_series(&cosine) }
    }

    fn asin_series(&self, x: &BigInt) -> BigInt {
        let square = self.square(x);
        let (mut sum, mut term, mut power) = (BigInt::zero(), x.clone(), 1u64);
        while term.is_positive() {
            sum += &term / power;
            term = self.product(&term, &square) * power / (power + 1);
            power += 2;
        }
        sum
    }

    /// The magnitude of the sine of any angle, in radians.
    pub fn abs_sin(&self, angle: &BigInt) -> BigInt {
        let angle = angle.abs() % &self.pi;
        let square = self.square(&angle);
        let (mut sum, mut term, mut power) = (BigInt::zero(), angle, 1u64);
        while !term.is_zero() {
            sum += &term;
            term = -self.product(&term, &square) / ((power + 1) * (power + 2));
            power += 2;
        }
        sum.clamp(BigInt::zero(), self.one.clone())
    }

    /// The magnitude of the sine of half of `angle`.
    pub fn abs_sin_of_half(&self, angle: Angle) -> BigInt {
        match angle {
            Angle::Pi(ratio) if ratio.is_integer() => &self.one * (ratio.numer() & 1),
            Angle::Pi(ratio) => self.abs_sin(&(&self.pi * ratio.numer() / ratio.denom() / 2)),
            Angle::Radians(radians) => {
                let scaled = (radians / 2.0).sin().abs() * 64f64.exp2();
                BigInt::from_f64(scaled).unwrap_or_default() << (self.places - 64)
            }
        }
    }
}

/// The quotient of two numbers of any size.
pub(super) fn quotient(numerator: &BigInt, denominator: &BigInt) -> f64 {
    let split = |x: &BigInt| {
        let exponent = x.bits().saturating_sub(64);
        ((x >> exponent).to_f64().unwrap_or_default(), exponent as f64)
    };
    let ((a, a_exponent), (b, b_exponent)) = (split(numerator), split(denominator));
    a / b * (a_exponent - b_exponent).exp2()
}
