//! Exact decimal numbers. Nothing here rounds: what does not fit is `None`.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use num_bigint::BigInt;
use num_integer::Integer;
use serde::{Serialize, Serializer};

/// The most digits of a number in a problem, and the most of them after the point.
pub const MAX_DIGITS: u32 = 18;

/// The largest size of a number in a problem.
pub const MAX_CONSTANT: i64 = 10_i64.pow(MAX_DIGITS);

/// The product of two numbers of a problem has no more.
const MAX_PLACES: u32 = 2 * MAX_DIGITS;

/// In JSON it is a number: exact if it is whole or has up to 15 digits, and otherwise the nearest
/// double.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Its digits, without the point. They end with 0 only if there are no places.
    units: i128,
    places: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("needed a number such as 12 or -0.25, of at most {MAX_PLACES} digits")]
pub struct NotDecimal;

impl Decimal {
    pub const ZERO: Self = Self { units: 0, places: 0 };
    pub const ONE: Self = Self { units: 1, places: 0 };

    fn new(mut units: i128, mut places: u32) -> Option<Self> {
        while places > 0 && units % 10 == 0 {
            (units, places) = (units / 10, places - 1);
        }
        (places <= MAX_PLACES && units != i128::MIN).then_some(Self { units, places })
    }

    /// How many digits follow the point.
    pub fn places(self) -> u32 {
        self.places
    }

    pub fn is_whole(self) -> bool {
        self.places == 0
    }

    /// The integer that it is, if it is one of 64 bits.
    pub fn whole(self) -> Option<i64> {
        self.units.try_into().ok().filter(|_| self.is_whole())
    }

    /// Whether a problem may have it.
    pub fn is_in_limits(self) -> bool {
        self.places <= MAX_DIGITS && self.units.abs() <= MAX_CONSTANT.into()
    }

    pub fn to_f64(self) -> f64 {
        self.to_string().parse().expect("a decimal is written as a float is")
    }

    pub fn abs(self) -> Self {
        Self { units: self.units.abs(), ..self }
    }

    /// The numerator and the denominator, in lowest terms.
    pub fn ratio(self) -> (i128, i128) {
        let denominator = 10_i128.pow(self.places);
        let common = self.units.gcd(&denominator);
        (self.units / common, denominator / common)
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let [a, b] = self.aligned(other)?;
        Self::new(a.checked_add(b)?, self.places.max(other.places))
    }

    pub fn times(self, other: Self) -> Option<Self> {
        Self::new(self.units.checked_mul(other.units)?, self.places + other.places)
    }

    /// The exact quotient, if its decimals end.
    pub fn over(self, divisor: Self) -> Option<Self> {
        let [a, b] = self.aligned(divisor).filter(|&[_, b]| b != 0)?;
        let common = a.gcd(&b);
        let (a, b) = (a / common, b / common);
        let places = (0..=MAX_PLACES).find(|&places| 10_i128.pow(places) % b == 0)?;
        Self::new(a.checked_mul(10_i128.pow(places) / b)?, places)
    }

    /// The quotient, rounded toward zero, and what it leaves.
    pub fn div_rem(self, divisor: Self) -> Option<(Self, Self)> {
        let [a, b] = self.aligned(divisor)?;
        let places = self.places.max(divisor.places);
        Some((Self::new(a.checked_div(b)?, 0)?, Self::new(a % b, places)?))
    }

    /// The largest integer that is at most this divided by `divisor`, which is not 0.
    pub fn div_floor(self, divisor: Self) -> BigInt {
        let [a, b] = self.widened(divisor);
        a.div_floor(&b)
    }

    /// Both in the units of the one with more places.
    fn aligned(self, other: Self) -> Option<[i128; 2]> {
        let places = self.places.max(other.places);
        let units = |it: Self| it.units.checked_mul(10_i128.pow(places - it.places));
        Some([units(self)?, units(other)?])
    }

    /// Both in one unit, however large they then are.
    fn widened(self, other: Self) -> [BigInt; 2] {
        [(self, other), (other, self)].map(|(a, b)| BigInt::from(a.units) * 10_i128.pow(b.places))
    }
}

impl From<i64> for Decimal {
    fn from(number: i64) -> Self {
        Self { units: number.into(), places: 0 }
    }
}

impl Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self { units: -self.units, ..self }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.places == other.places {
            return self.units.cmp(&other.units);
        }
        let [a, b] = self.widened(*other);
        a.cmp(&b)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Also `+3`, `.5`, `2.` and `1.5e-3`.
impl FromStr for Decimal {
    type Err = NotDecimal;

    fn from_str(text: &str) -> Result<Self, NotDecimal> {
        let read = || {
            let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let digits = [whole.strip_prefix(['+', '-']).unwrap_or(whole), fraction].concat();
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            let (significant, exponent) =
                (digits.trim_end_matches('0'), exponent.parse::<i32>().ok()?);
            if significant.is_empty() {
                return Some(Self::ZERO);
            }
            let zeros = (digits.len() - significant.len()) as i64;
            let shift = i64::from(exponent) + zeros - fraction.len() as i64;
            let power = 10_i128.checked_pow(shift.max(0).try_into().ok()?)?;
            let units = significant.parse::<i128>().ok()?.checked_mul(power)?;
            let size = Self::new(units, (-shift).max(0).try_into().ok()?)?;
            Some(if whole.starts_with('-') { -size } else { size })
        };
        read().ok_or(NotDecimal)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole() {
            return self.units.fmt(f);
        }
        let (whole, fraction) = self.units.abs().div_rem(&10_i128.pow(self.places));
        let places = self.places as usize;
        f.pad_integral(self.units > 0, "", &format!("{whole}.{fraction:0places$}"))
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.serialize_f64(self.to_f64()),
        }
    }
}
