//! The values of expressions, which stay exact for as long as they can.
//!
//! An expression's value is the exact one wherever that is known. Other tools compute in floating
//! point, so each number also carries their result, and a bound on how far off that can be.

use std::f64::consts::PI;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul};

use itertools::iproduct;
use num_rational::Rational64;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, One, ToPrimitive, Zero, checked_pow};

use crate::circuit::Angle;

/// The most by which floating point may miss an angle, in radians, for all tools to read it alike.
const MAX_ANGLE_ERROR: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// What floating-point arithmetic makes of the expression.
    rounded: f64,
    /// The most that this is off by. A number that is written out is the `f64` nearest to it.
    error: f64,
    exact: Option<Exact>,
}

/// An angle whose value depends on how its expression is rounded, such as `10^16+1-10^16`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnstableAngle {
    /// What floating-point arithmetic makes of it.
    pub rounded: f64,
    /// The most that this is off by.
    pub error: f64,
}

/// `ratio · π^pi_power`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Exact {
    ratio: Rational64,
    pi_power: i8,
}

impl Number {
    pub const PI: Self = Self {
        rounded: PI,
        error: 0.0,
        exact: Some(Exact { ratio: Rational64::new_raw(1, 1), pi_power: 1 }),
    };

    /// The value of a [number token](super::token::number).
    pub fn literal(text: &str) -> Self {
        let exact = decimal_ratio(text).map(|ratio| Exact { ratio, pi_power: 0 });
        Self::new(text.parse().unwrap_or(f64::NAN), 0.0, exact)
    }

    pub fn integer(value: i64) -> Self {
        Self::new(value as f64, 0.0, Some(Exact { ratio: value.into(), pi_power: 0 }))
    }

    pub fn of_angle(angle: Angle) -> Self {
        let exact = match angle {
            Angle::Pi(ratio) => Some(Exact { ratio, pi_power: 1 }),
            Angle::Radians(_) => None,
        };
        Self::new(angle.radians(), 0.0, exact)
    }

    pub fn as_integer(self) -> Option<i64> {
        let exact = self.exact.filter(|it| it.pi_power == 0 && it.ratio.is_integer())?;
        Some(exact.ratio.to_integer())
    }

    fn new(rounded: f64, error: f64, exact: Option<Exact>) -> Self {
        let exact = match exact {
            Some(Exact { ratio, .. }) if ratio.is_zero() => Some(Exact { ratio, pi_power: 0 }),
            // Every ratio that is kept can be negated.
            _ => exact.filter(|exact| *exact.ratio.numer() != i64::MIN),
        };
        Self { rounded, error, exact }
    }

    pub fn is_finite(self) -> bool {
        self.rounded.is_finite()
    }

    pub fn angle(self) -> Angle {
        match self.exact {
            Some(Exact { ratio, pi_power }) if pi_power == 1 || ratio.is_zero() => Angle::Pi(ratio),
            Some(Exact { ratio, pi_power }) => Angle::Radians(
                ratio.to_f64().map_or(self.rounded, |ratio| ratio * PI.powi(pi_power.into())),
            ),
            _ => Angle::Radians(self.rounded),
        }
    }

    pub fn instability(self) -> Option<UnstableAngle> {
        let Self { rounded, error, .. } = self;
        (error > MAX_ANGLE_ERROR).then_some(UnstableAngle { rounded, error })
    }

    /// The ends of an interval that holds the true value. Only an integer has not been rounded.
    fn bounds(self) -> [f64; 2] {
        let is_integer = self.exact.is_some_and(|Exact { ratio, pi_power }| {
            pi_power == 0
                && ratio.is_integer()
                && i128::from(*ratio.numer()) == self.rounded as i128
        });
        // A value that has underflowed is off by more than any share of itself.
        let rounding = f64::EPSILON * self.rounded.abs() + f64::MIN_POSITIVE;
        let radius = if is_integer { 0.0 } else { self.error + rounding };
        [self.rounded - radius, self.rounded + radius]
    }

    pub fn map(self, function: fn(f64) -> f64) -> Self {
        let rounded = function(self.rounded);
        Self::new(rounded, error(rounded, self.bounds().map(function)), None)
    }

    pub fn negated(self) -> Self {
        let exact = self.exact.map(|exact| Exact { ratio: -exact.ratio, ..exact });
        Self::new(-self.rounded, self.error, exact)
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, f64::add, |a, b| match (a, b) {
            (zero, sum) | (sum, zero) if zero.ratio.is_zero() => Some(sum),
            _ if a.pi_power != b.pi_power => None,
            _ => Some(Exact { ratio: a.ratio.checked_add(&b.ratio)?, ..a }),
        })
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, f64::mul, |a, b| {
            let pi_power = a.pi_power.checked_add(b.pi_power)?;
            Some(Exact { ratio: a.ratio.checked_mul(&b.ratio)?, pi_power })
        })
    }

    pub fn over(self, other: Self) -> Self {
        self.combine(other, f64::div, |a, b| {
            let pi_power = a.pi_power.checked_sub(b.pi_power)?;
            Some(Exact { ratio: a.ratio.checked_div(&b.ratio)?, pi_power })
        })
    }

    pub fn power(self, other: Self) -> Self {
        self.combine(other, f64::powf, |base, exponent| {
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
        roughly: fn(f64, f64) -> f64,
        exactly: fn(Exact, Exact) -> Option<Exact>,
    ) -> Self {
        let rounded = roughly(self.rounded, other.rounded);
        let corners = iproduct!(self.bounds(), other.bounds()).map(|(a, b)| roughly(a, b));
        let exact = self.exact.zip(other.exact).and_then(|(a, b)| exactly(a, b));
        Self::new(rounded, error(rounded, corners), exact)
    }
}

/// How far off a result can be, from the `extremes` that the bounds of its operands give.
fn error(result: f64, extremes: impl IntoIterator<Item = f64>) -> f64 {
    let distance =
        |extreme: f64| if extreme.is_nan() { f64::MAX } else { (extreme - result).abs() };
    extremes.into_iter().map(distance).fold(0.0, f64::max) + f64::EPSILON * result.abs()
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
        let identity = |it: &Self| (it.rounded.to_bits(), it.error.to_bits(), it.exact);
        identity(self) == identity(other)
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let exact = self.exact.map(|exact| exact.ratio.into_raw());
        (self.rounded.to_bits(), exact).hash(state);
    }
}
