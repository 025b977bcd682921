//! What rounded angles do to the success of a search.
//!
//! A preparation whose angles are `f64`s gives the solutions a slightly wrong share. Every iteration
//! turns the state by that share's root, so enough of them make any error large.

use num_bigint::BigUint;
use num_traits::Float;

use super::{Schedule, Share};
use crate::circuit::{Angle, Gate};

/// What one rounded angle can change an amplitude by, as a part of it.
const ANGLE_ROUNDING: f64 = 1e-14;

/// A probability is stated only if it is this certain, both outright and as a part of itself.
const MAX_UNCERTAINTY: f64 = 1e-5;

/// A probability, and the most that it can be off by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Success {
    pub probability: f64,
    pub uncertainty: f64,
}

impl Share {
    /// Exactly this probability, or 1 if rounding has taken it past that.
    pub fn of_float(probability: f64) -> Self {
        let (mantissa, exponent, _) = probability.min(1.0).integer_decode();
        Self { part: mantissa.into(), whole: BigUint::from(1_u8) << -exponent }
    }
}

impl Schedule {
    /// The success of a search whose `preparation` gives this share but for the rounding of its
    /// angles. It is `None` if the iterations could make that matter.
    pub fn success_as_written<'a>(
        &self,
        share: &Share,
        preparation: impl Iterator<Item = &'a Gate>,
    ) -> Option<f64> {
        let rounded = preparation.filter(|gate| matches!(gate, Gate::Ry(Angle::Radians(_), _)));
        let relative_error = rounded.count() as f64 * ANGLE_ROUNDING;
        self.success_within(share, relative_error, 0.0).map(|success| success.probability)
    }

    /// The success from a share whose root is known to a `relative_error`, where the final state is
    /// off by at most `error` besides. It is `None` if those leave too much open.
    pub fn success_within(
        &self,
        share: &Share,
        relative_error: f64,
        error: f64,
    ) -> Option<Success> {
        let probability = self.success_probability(&share.whole, &share.part);
        let mut drift = error;
        if relative_error > 0.0 && share.part != BigUint::ZERO && share.part < share.whole {
            // The angle of the start is off by its tangent times the relative error.
            let calls = &self.iterations * 2_u8 + 1_u8;
            let tangents =
                Share { part: &calls * &calls * &share.part, whole: &share.whole - &share.part };
            let near_one = Share { part: calls, whole: 1_u8.into() }.probability()
                * (2.0 * relative_error).sqrt();
            drift += (relative_error * tangents.probability().sqrt()).min(near_one);
        }
        let uncertainty = drift * (2.0 * probability.sqrt() + drift);
        let is_certain = uncertainty <= MAX_UNCERTAINTY * probability
            || probability == 0.0 && drift <= MAX_UNCERTAINTY;
        is_certain.then_some(Success { probability, uncertainty })
    }
}
