//! Phases in fixed point, so that they add without rounding and wrap by themselves.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::fmt;
use std::ops::{Add, AddAssign, Neg, Sub};

use num_complex::Complex64;

use crate::circuit::Angle;

/// A phase, in units of 2⁻⁶⁴ of a full turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(u64);

impl Turn {
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(1 << 63);

    const FULL: f64 = (1_u128 << 64) as f64;
    /// About 4 × 10⁻¹⁴ radians: more than rounding leaves in a short product of matrices.
    const NOISE: u64 = 1 << 17;

    pub fn eighths(eighths: u8) -> Self {
        Self(u64::from(eighths) << 61)
    }

    pub fn of_angle(angle: Angle) -> Self {
        match angle {
            Angle::Pi(ratio) => {
                Self(((i128::from(*ratio.numer()) << 63) / i128::from(*ratio.denom())) as u64)
            }
            Angle::Radians(radians) => Self::of_factor(Complex64::cis(radians)),
        }
    }

    /// The argument of a complex number.
    pub fn of_factor(factor: Complex64) -> Self {
        Self::near_eighths(factor)
            .unwrap_or_else(|| Self((factor.arg() / TAU * Self::FULL) as i128 as u64).snapped())
    }

    /// The argument, if only rounding keeps it from a whole number of eighths.
    pub fn near_eighths(Complex64 { re, im }: Complex64) -> Option<Self> {
        let noise = Self(Self::NOISE).radians() * (re.abs() + im.abs());
        let eighths = match (re > 0.0, im > 0.0) {
            (right, _) if im.abs() <= noise => [4, 0][usize::from(right)],
            (_, upper) if re.abs() <= noise => [6, 2][usize::from(upper)],
            _ if (re.abs() - im.abs()).abs() > noise => return None,
            (right, upper) => [[5, 3], [7, 1]][usize::from(right)][usize::from(upper)],
        };
        Some(Self::eighths(eighths))
    }

    /// The nearest multiple of 2⁻²⁴ of a full turn, if only rounding can explain the difference.
    pub fn snapped(self) -> Self {
        let nearest = Self(self.0.wrapping_add(1 << 39) >> 40 << 40);
        if self.is_near(nearest) { nearest } else { self }
    }

    pub fn is_near(self, other: Self) -> bool {
        ((self - other).0 as i64).unsigned_abs() <= Self::NOISE
    }

    /// The same phase, from −π to π. It is exact but for the last two bits.
    pub fn angle(self) -> Angle {
        if self == Self::HALF { Angle::PI } else { Angle::pi(self.0 as i64 >> 2, 1 << 61) }
    }

    pub fn as_eighths(self) -> Option<u8> {
        (self.0 << 3 == 0).then_some((self.0 >> 61) as u8)
    }

    /// The angle, from −π to π.
    pub fn radians(self) -> f64 {
        self.0 as i64 as f64 / Self::FULL * TAU
    }

    /// e^iθ, which is exact at each quarter turn.
    pub fn factor(self) -> Complex64 {
        const R: f64 = FRAC_1_SQRT_2;
        const COSINES: [f64; 8] = [1.0, R, 0.0, -R, -1.0, -R, 0.0, R];
        match self.as_eighths().map(usize::from) {
            Some(eighths) => Complex64::new(COSINES[eighths], COSINES[(eighths + 6) % 8]),
            None => Complex64::cis(self.radians()),
        }
    }
}

impl Add for Turn {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl AddAssign for Turn {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Turn {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Sub for Turn {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.4}π", 2.0 * self.radians() / TAU)
    }
}
