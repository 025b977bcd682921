//! The values of expressions, which stay exact for as long as they can.

use std::f64::consts::PI;
use std::hash::{Hash, Hasher};

use num_rational::Rational64;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, One, Zero, checked_pow};

use crate::circuit::Angle;

#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// What floating-point arithmetic makes of the expression.
    rounded: f64,
    exact: Option<Exact>,
}

/// `ratio · π^pi_power`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Exact {
    ratio: Rational64,
    pi_power: i8,
}

impl Number {
    pub const PI: Self =
        Self { rounded: PI, exact: Some(Exact { ratio: Rational64::new_raw(1, 1), pi_power: 1 }) };

    /// The value of a [number token](super::token::number).
    pub fn literal(text: &str) -> Self {
        let exact = decimal_ratio(text).map(|ratio| Exact { ratio, pi_power: 0 });
        Self::new(text.parse().unwrap_or(f64::NAN), exact)
    }

    fn new(rounded: f64, exact: Option<Exact>) -> Self {
        match exact {
            Some(Exact { ratio, .. }) if ratio.is_zero() => {
                Self { rounded: 0.0, exact: Some(Exact { ratio, pi_power: 0 }) }
            }
            // Every ratio that is kept can be negated.
            _ => Self { rounded, exact: exact.filter(|exact| *exact.ratio.numer() != i64::MIN) },
        }
    }

    pub fn is_finite(self) -> bool {
        self.rounded.is_finite()
    }

    pub fn angle(self) -> Angle {
        match self.exact {
            Some(Exact { ratio, pi_power }) if pi_power == 1 || ratio.is_zero() => Angle::Pi(ratio),
            _ => Angle::Radians(self.rounded),
        }
    }

    pub fn map(self, function: fn(f64) -> f64) -> Self {
        Self::new(function(self.rounded), None)
    }

    pub fn negated(self) -> Self {
        Self::new(-self.rounded, self.exact.map(|exact| Exact { ratio: -exact.ratio, ..exact }))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, self.rounded + other.rounded, |a, b| match (a, b) {
            (zero, sum) | (sum, zero) if zero.ratio.is_zero() => Some(sum),
            _ if a.pi_power != b.pi_power => None,
            _ => Some(Exact { ratio: a.ratio.checked_add(&b.ratio)?, ..a }),
        })
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, self.rounded * other.rounded, |a, b| {
            let pi_power = a.pi_power.checked_add(b.pi_power)?;
            Some(Exact { ratio: a.ratio.checked_mul(&b.ratio)?, pi_power })
        })
    }

    pub fn over(self, other: Self) -> Self {
        self.combine(other, self.rounded / other.rounded, |a, b| {
            let pi_power = a.pi_power.checked_sub(b.pi_power)?;
            Some(Exact { ratio: a.ratio.checked_div(&b.ratio)?, pi_power })
        })
    }

    pub fn power(self, other: Self) -> Self {
        self.combine(other, self.rounded.powf(other.rounded), |base, exponent| {
            let is_whole = exponent.pi_power == 0 && exponent.ratio.is_integer();
            let exponent = i8::try_from(*exponent.ratio.numer()).ok().filter(|_| is_whole)?;
            let factor =
                if exponent < 0 { Rational64::one().checked_div(&base.ratio)? } else { base.ratio };
            let ratio = checked_pow(factor, exponent.unsigned_abs().into())?;
            Some(Exact { ratio, pi_power: base.pi_power.checked_mul(exponent)? })
        })
    }

    fn combine(
        self,
        other: Self,
        rounded: f64,
        exactly: fn(Exact, Exact) -> Option<Exact>,
    ) -> Self {
        Self::new(rounded, self.exact.zip(other.exact).and_then(|(a, b)| exactly(a, b)))
    }
}

fn decimal_ratio(literal: &str) -> Option<Rational64> {
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let append = |value: i64, digit: u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    let digits = whole.bytes().chain(fraction.bytes()).try_fold(0, append)?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let scale = 10_i64.checked_pow(exponent.unsigned_abs())?;
    if exponent < 0 {
        Some(Rational64::new(digits, scale))
    } else {
        digits.checked_mul(scale).map(Rational64::from_integer)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.rounded.to_bits() == other.rounded.to_bits() && self.exact == other.exact
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let exact = self.exact.map(|exact| exact.ratio.into_raw());
        (self.rounded.to_bits(), exact).hash(state);
    }
}
