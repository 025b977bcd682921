//! The arithmetic of amplitude amplification.
//!
//! Let a share p of the candidates be solutions, and let the oracle and the diffuser both apply the
//! phase φ. With sin β = √p · sin(φ/2), the search fails after K iterations with probability
//! (1 − p) · cos²((2K + 1)β) / cos²β. Plain Grover is φ = π. Long's phase matching lowers φ until
//! (2K + 1)β is a right angle, so that the search cannot fail.
//!
//! K can have thousands of bits, so the angles are computed in fixed point.

mod fixed;
mod part;
mod rounding;

use std::f64::consts::{FRAC_PI_4, PI};

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::circuit::Angle;
use fixed::{Fixed, quotient};
pub use part::Part;
pub use rounding::Success;

/// The least success probability of [`Schedule::best`], if there is a solution.
pub const TARGET_PROBABILITY: f64 = 0.999;

/// A matched phase is a multiple of π over this. Rounding to it costs under 10⁻⁹ of probability.
const PHASE_DENOMINATOR: i64 = 1 << 16;

/// A search that needs matched phases has at most 25 iterations, so this allows it several peaks.
const MOST_ROTATION_FREE: u32 = 128;

/// Binary places beyond those that the size of the problem uses up.
const GUARD_PLACES: u64 = 128;

/// The chance that the starting state measures a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    pub part: BigUint,
    pub whole: BigUint,
}

impl Share {
    pub fn probability(&self) -> f64 {
        quotient(&self.part.clone().into(), &self.whole.clone().into())
    }
}

/// How often to iterate, and by which phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub iterations: BigUint,
    /// The oracle multiplies the solutions by e^{i·phase}, and the diffuser the prepared state.
    pub phase: Angle,
}

impl Schedule {
    pub fn plain(iterations: impl Into<BigUint>) -> Self {
        Self { iterations: iterations.into(), phase: Angle::PI }
    }

    /// Plain Grover up to its first peak if that reaches [`TARGET_PROBABILITY`], and otherwise the
    /// shortest search with matched phases. With nothing or everything to find, it is empty.
    pub fn best(space: &BigUint, solutions: &BigUint) -> Self {
        if solutions.is_zero() || solutions >= space {
            return Self::plain(0u32);
        }
        let plain = Self::first_peak(space, solutions);
        if plain.success_probability(space, solutions) >= TARGET_PROBABILITY {
            return plain;
        }
        // The peak is at least 1 − p, so p is over a thousandth here, and an f64 is enough.
        let (fixed, theta) = start_angle(space, solutions);
        Self::phase_matched(quotient(&theta, &fixed.one))
    }

    /// Plain Grover up to its first peak. Some of the candidates are solutions, and some are not.
    pub fn first_peak(space: &BigUint, solutions: &BigUint) -> Self {
        let (fixed, theta) = start_angle(space, solutions);
        Self::plain((&fixed.pi / (&theta * 4u32)).into_parts().1)
    }

    /// Searches that reach [`TARGET_PROBABILITY`] with a multiple of π/4, which needs no rotation but
    /// a T gate: the shortest for each such phase, unless that runs long past the first peak.
    pub fn without_rotations(share: &Share) -> impl Iterator<Item = Self> {
        let probability = share.probability();
        (1..=4).rev().filter_map(move |eighths| {
            let phase = Angle::pi(eighths, 4);
            let beta = libm::asin(probability.sqrt() * libm::sin(phase.radians() / 2.0));
            let is_enough = |&iterations: &u32| {
                let left = libm::cos(f64::from(2 * iterations + 1) * beta) / libm::cos(beta);
                (1.0 - probability) * left * left <= 1.0 - TARGET_PROBABILITY
            };
            Some(Self { iterations: (0..MOST_ROTATION_FREE).find(is_enough)?.into(), phase })
        })
    }

    /// Long's exact search, where sin²θ is the share of solutions.
    fn phase_matched(theta: f64) -> Self {
        let iterations = (FRAC_PI_4 / theta - 0.5).ceil();
        let beta = PI / (4.0 * iterations + 2.0);
        let phase = 2.0 * (beta.sin() / theta.sin()).min(1.0).asin();
        let steps = (phase / PI * PHASE_DENOMINATOR as f64).round() as i64;
        Self { iterations: (iterations as u32).into(), phase: Angle::pi(steps, PHASE_DENOMINATOR) }
    }

    /// The probability that an ideal machine measures one of `solutions` among `space` candidates.
    pub fn success_probability(&self, space: &BigUint, solutions: &BigUint) -> f64 {
        if solutions.is_zero() {
            return 0.0;
        }
        if solutions >= space {
            return 1.0;
        }
        let fixed = Fixed::new(places_for(space, solutions) + self.iterations.bits());
        let sin_theta = fixed.root_of_ratio(solutions, space);
        let sin_beta = fixed.product(&sin_theta, &fixed.abs_sin_of_half(self.phase));
        let angle = fixed.asin(&sin_beta) * BigInt::from(&self.iterations * 2u32 + 1u32);
        let cos_squared = |sine: &BigInt| &fixed.one - fixed.square(sine);
        let failure = fixed.product(&cos_squared(&sin_theta), &cos_squared(&fixed.abs_sin(&angle)));
        let whole = cos_squared(&sin_beta);
        quotient(&(&whole - failure), &whole).clamp(0.0, 1.0)
    }

    /// The least success for a share anywhere in an interval, within which the search has its first
    /// peak.
    pub fn least_success(&self, interval: [f64; 2]) -> f64 {
        let ends = interval.map(Share::of_float);
        let [low, high] = ends.map(|it| self.success_probability(&it.whole, &it.part));
        low.min(high)
    }
}

/// The θ for which sin²θ is the share of solutions, and the arithmetic that it is in.
fn start_angle(space: &BigUint, solutions: &BigUint) -> (Fixed, BigInt) {
    let fixed = Fixed::new(places_for(space, solutions));
    let theta = fixed.asin(&fixed.root_of_ratio(solutions, space));
    (fixed, theta)
}

/// Enough binary places for the solutions' share, and for that of the rest.
fn places_for(space: &BigUint, solutions: &BigUint) -> u64 {
    let fewer = solutions.bits().min((space - solutions).bits());
    space.bits() - fewer + GUARD_PLACES
}

#[cfg(test)]
mod tests {
    use num_complex::Complex64;

    use super::*;

    fn best(space: u32, solutions: u32) -> Schedule {
        Schedule::best(&space.into(), &solutions.into())
    }

    /// Applies the two reflections one by one, to the amplitudes of the solutions and the rest.
    fn iterate(iterations: u32, phase: Angle, share: f64) -> f64 {
        let turn = Complex64::cis(phase.radians());
        let start = [share.sqrt(), (1.0 - share).sqrt()];
        let [mut good, mut bad] = start.map(Complex64::from);
        for _ in 0..iterations {
            good *= turn;
            let change = (turn - 1.0) * (good * start[0] + bad * start[1]);
            (good, bad) = (good + change * start[0], bad + change * start[1]);
        }
        good.norm_sqr()
    }

    #[test]
    fn the_formula_agrees_with_iterating() {
        let exact = [(1, 1), (0, 1), (-3, 1), (2, 1), (2, 3), (-17, 5)];
        let phases = exact.map(|(n, d)| Angle::pi(n, d)).into_iter().chain([Angle::Radians(2.5)]);
        for (phase, solutions, iterations) in itertools::iproduct!(phases, 0..=16u32, 0..12u32) {
            let schedule = Schedule { iterations: iterations.into(), phase };
            let found = schedule.success_probability(&16u32.into(), &solutions.into());
            let expected = iterate(iterations, phase, f64::from(solutions) / 16.0);
            assert!((found - expected).abs() < 1e-12, "{schedule:?}, {solutions}: {found}");
        }
    }

    #[test]
    fn the_best_schedule_reaches_the_target_and_no_phase_does_so_sooner() {
        let small = (1..70).flat_map(|space| (1..=space).map(move |solutions| (space, solutions)));
        for (space, solutions) in small.chain((70..1200).map(|space| (space, 1))) {
            let Schedule { iterations, phase } = best(space, solutions);
            let iterations = u32::try_from(iterations).unwrap();
            let share = f64::from(solutions) / f64::from(space);
            let reached = iterate(iterations, phase, share);
            assert!(reached >= TARGET_PROBABILITY, "{solutions} of {space}: {reached}");
            if phase != Angle::PI {
                assert!(reached > 1.0 - 1e-9, "{solutions} of {space}: {reached}");
                let mut sooner = (1..=64).map(|n| iterate(iterations - 1, Angle::pi(n, 64), share));
                assert!(sooner.all(|probability| probability < TARGET_PROBABILITY));
            }
        }
    }

    #[test]
    fn schedules_without_rotations_reach_the_target() {
        let mut count = 0;
        for (space, solutions) in itertools::iproduct!(4..200_u32, 1..4_u32) {
            let share = Share { part: solutions.into(), whole: space.into() };
            for Schedule { iterations, phase } in Schedule::without_rotations(&share) {
                let reached = iterate(iterations.try_into().unwrap(), phase, share.probability());
                assert!(reached > TARGET_PROBABILITY - 1e-12 && phase.eighths().is_some());
                count += 1;
            }
        }
        assert!(count > 1000, "{count}");
    }

    #[test]
    fn well_known_schedules() {
        assert_eq!(best(4, 1), Schedule::plain(1u32));
        assert_eq!(best(36_864, 1), Schedule::plain(150u32));
        assert_eq!(best(2, 1), Schedule { iterations: 1u32.into(), phase: Angle::pi(1, 2) });
        for (space, solutions) in [(1, 1), (8, 8), (8, 0), (0, 0)] {
            assert_eq!(best(space, solutions), Schedule::plain(0u32));
        }
    }

    #[test]
    fn counts_are_exact_in_spaces_beyond_any_float() {
        let (space, one) = (BigUint::from(1u32) << 5120, BigUint::from(1u32));
        let schedule = Schedule::best(&space, &one);
        // The count is π/4 · 2^2560, so its leading bits are those of π.
        assert_eq!(format!("{:x}", &schedule.iterations >> 2464), "c90fdaa22168c234c4c6628b");
        assert!(schedule.success_probability(&space, &one) > 1.0 - 1e-15);
        let half_way = Schedule::plain(schedule.iterations / 2u32);
        assert!((half_way.success_probability(&space, &one) - 0.5).abs() < 1e-15);
    }

    #[test]
    fn long_runs_and_small_probabilities_lose_no_precision() {
        // With one solution in four, the state comes back after every third iteration.
        let cycles = BigUint::from(10u32).pow(200) * 3u32;
        for (extra, expected) in [(0u32, 0.25), (1, 1.0), (2, 0.25)] {
            let schedule = Schedule::plain(&cycles + extra);
            let found = schedule.success_probability(&4u32.into(), &1u32.into());
            assert!((found - expected).abs() < 1e-15);
        }
        let space = BigUint::from(10u32).pow(100);
        let found = Schedule::plain(1u32).success_probability(&space, &1u32.into());
        assert!((found / 9e-100 - 1.0).abs() < 1e-12);
    }
}
