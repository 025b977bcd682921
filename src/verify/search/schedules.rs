//! Guesses which ideal search has the outcomes that a circuit was seen to have.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::grover::{Schedule, Share};
use crate::verify::kernel::{Claim, Outcomes, Proof};

/// No simulation gets through more iterations.
const MAX_ITERATIONS: u32 = 1 << 16;

/// The most numbers of solutions that a search is supposed to have been scheduled for.
const MAX_GUESSED_SOLUTIONS: u64 = 1 << 12;

/// A tree's least likely solution is at most so many coins deep.
const MAX_COINS: usize = 48;

/// A proof for the `claimed` iterations if there is one, and otherwise for any others. Only a claim
/// makes a search that gains nothing count, since a broken one often does nothing too.
pub fn prove(outcomes: &Outcomes, claim: &Claim, claimed: Option<&BigUint>) -> Option<Proof> {
    if !claim.is_uniform {
        return prove_tree(outcomes, claimed?);
    }
    if claimed.is_none() && gains_nothing(outcomes, claim) {
        return None;
    }
    let size = claim.space.size();
    let share = Share { part: outcomes.solutions().into(), whole: size.clone() };
    let meant_for = |solutions: u64| Schedule::best(&size, &solutions.into());
    let is_near = |&count: &u32| (plain_success(&share, count) - outcomes.success()).abs() < 1e-8;
    let plain =
        (u32::from(claimed.is_none())..MAX_ITERATIONS).filter(is_near).take(4).map(Schedule::plain);
    let guesses =
        (1..=size.to_u64().unwrap_or(0).min(MAX_GUESSED_SOLUTIONS)).filter(|_| claimed.is_some());
    let misscheduled =
        guesses.map(meant_for).filter(|schedule| Some(&schedule.iterations) == claimed);
    let best = Some(meant_for(outcomes.solutions()));
    let fits_claim =
        best.clone().filter(|schedule| claimed.is_some_and(|it| *it == schedule.iterations));
    let schedules = itertools::chain!(
        fits_claim,
        claimed.cloned().map(Schedule::plain),
        misscheduled,
        plain,
        best
    );
    schedules.into_iter().find_map(|schedule| outcomes.prove(schedule, share.clone()))
}

/// Whether outcomes that fit no schedule show a broken search. With some other phase than π a right one
/// can have any success, but only by chance that of a guess.
pub fn rules_out_a_search(outcomes: &Outcomes, claim: &Claim) -> bool {
    let share = Share { part: outcomes.solutions().into(), whole: claim.space.size() };
    let is_near = |count: u32| (plain_success(&share, count) - outcomes.success()).abs() < 1e-7;
    claim.is_uniform && gains_nothing(outcomes, claim) && !(1..1 << 10).any(is_near)
}

/// Whether a guess does just as well, though it is not sure to.
fn gains_nothing(outcomes: &Outcomes, claim: &Claim) -> bool {
    let guess =
        Share { part: outcomes.solutions().into(), whole: claim.space.size() }.probability();
    0.0 < guess && guess < 1.0 && (outcomes.success() / guess - 1.0).abs() < 1e-7
}

fn plain_success(share: &Share, iterations: u32) -> f64 {
    (f64::from(2 * iterations + 1) * share.probability().sqrt().asin()).sin().powi(2)
}

/// Every solution's weight is a power of 1/2, and amplifying keeps their ratios.
fn prove_tree(outcomes: &Outcomes, iterations: &BigUint) -> Option<Proof> {
    let units = BigUint::from((outcomes.success() / outcomes.faintest()).round() as u64);
    (0..=MAX_COINS).find_map(|coins| {
        let share = Share { part: units.clone(), whole: BigUint::from(1_u8) << coins };
        let best = Some(Schedule::best(&share.whole, &share.part))
            .filter(|best| best.iterations == *iterations);
        let mut schedules = best.into_iter().chain([Schedule::plain(iterations.clone())]);
        schedules.find_map(|schedule| outcomes.prove(schedule, share.clone()))
    })
}
