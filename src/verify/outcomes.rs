//! Judges a whole circuit by what it measures in the simulator.
//!
//! That can refute a search, but never prove one: a circuit that only writes the answer has the same
//! outcomes as one that finds it.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::failure::{Attempt, Condition, Failure, Flaw};
use super::kernel::rules::Rules;
use super::kernel::{Claim, solutions};
use crate::circuit::{Bit, Circuit};
use crate::grover::{Schedule, Share};
use crate::{Error, sim};

/// The most candidates whose outcomes are listed, and the memory for simulating them.
const MAX_CANDIDATES: u32 = 1 << 21;
const MAX_MEMORY: usize = 512 << 20;

/// No simulation gets through more iterations.
const MAX_ITERATIONS: u32 = 1 << 16;

/// The most numbers of solutions that a search is supposed to have been scheduled for.
const MAX_GUESSED_SOLUTIONS: u64 = 1 << 12;

/// A tree's least likely solution is at most so many coins deep.
const MAX_COINS: usize = 48;

/// What a circuit measures, where some ideal search measures the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcomes {
    pub success: f64,
    pub solutions: u64,
}

/// The probability of each string of search bits that is ever measured.
type Distribution = Vec<(Vec<bool>, f64)>;

/// What a circuit was seen to measure.
pub(super) struct Simulation {
    outcomes: Outcomes,
    solved: Distribution,
    others: Distribution,
}

impl Simulation {
    /// Search bit i is read from the classical bit `bits[i]`.
    pub fn run(claim: &Claim, circuit: &Circuit, bits: &[Bit]) -> Attempt<Self> {
        let (space, rules) = (&claim.space, Rules::new(&claim.space));
        let is_small = !claim.is_uniform || space.size() <= MAX_CANDIDATES.into();
        Failure::unless(is_small, "it has too many candidates to be simulated")?;
        let mut chances: FxHashMap<Vec<bool>, f64> = FxHashMap::default();
        let distribution = match sim::distribution(circuit, bits, MAX_MEMORY, claim.watch) {
            // The simulator's advice names options that `verify` does not have.
            Err(Error::Limit(_)) => Err(Failure::undecided("it is too large to be simulated")),
            other => other.map_err(Failure::from),
        };
        for (outcome, chance) in distribution? {
            *chances.entry(outcome).or_default() += chance;
        }
        let (solved, others): (Distribution, Distribution) =
            chances.into_iter().partition(|(bits, _)| space.is_solution(bits));
        let outcomes = Outcomes {
            success: solved.iter().fold(0.0, |sum, (_, chance)| sum + chance),
            solutions: solutions::count(
                space,
                &rules,
                solved.len() as u64 + (1 << 20),
                claim.watch,
            )?,
        };
        Ok(Self { outcomes, solved, others })
    }

    /// Fails unless an ideal search has these outcomes, with the `claimed` iterations if there is a
    /// claim.
    pub fn check(self, claim: &Claim, claimed: Option<&BigUint>) -> Attempt<Outcomes> {
        let (Self { outcomes, solved, others }, space) = (self, &claim.space);
        if claim.is_uniform {
            solutions::check_candidates(space, &Rules::new(space), claim.watch)?;
            outcomes.check_two_levels(claim, &solved, &others)?;
            let start = Share { part: outcomes.solutions.into(), whole: space.size() };
            outcomes.check_success(&start, claimed)?;
        } else {
            outcomes.check_tree(&solved, claimed)?;
        }
        Ok(outcomes)
    }
}

impl Outcomes {
    /// The most by which the probabilities of all outcomes together may be off.
    pub const TOLERANCE: f64 = 1e-9;

    /// From a uniform start, all solutions are equally likely, and so are all other candidates.
    fn check_two_levels(
        &self,
        claim: &Claim,
        solved: &Distribution,
        others: &Distribution,
    ) -> Attempt<()> {
        let (size, solutions) =
            (claim.space.size().to_f64().unwrap_or(f64::MAX), self.solutions as f64);
        let (mut deviation, mut worst) = (0.0, (0.0, None));
        for (class, count, total) in
            [(solved, solutions, self.success), (others, size - solutions, 1.0 - self.success)]
        {
            // What the outcomes that were seen leave of the total belongs to candidates that were not.
            let mut unseen = total;
            for outcome @ (bits, chance) in class {
                let due = if claim.space.rows(bits).is_some() { total / count } else { 0.0 };
                (deviation, unseen) = (deviation + (chance - due).abs(), unseen - due);
                if ((chance - due).abs(), Some((outcome, due))) > worst {
                    worst = ((chance - due).abs(), Some((outcome, due)));
                }
            }
            deviation += unseen.abs();
        }
        let Some(((bits, chance), due)) = worst.1.filter(|_| deviation > Self::TOLERANCE) else {
            return Ok(());
        };
        Failure::unless(
            deviation > 100.0 * Self::TOLERANCE,
            "its outcomes are close to a search's, but too far for rounding",
        )?;
        let rule = match (claim.space.rows(bits), claim.space.is_solution(bits)) {
            (None, _) => "a search measures nothing but candidates",
            (Some(_), true) => "a search makes all solutions equally likely",
            (Some(_), false) => "a search makes all wrong boards equally likely",
        };
        let message = format!("{rule}, but this outcome has probability {chance:.9}, not {due:.9}");
        let counterexample = Some(claim.counterexample(bits));
        Err(Failure::Refuted(Flaw { counterexample, ..Flaw::new(Condition::Outcomes, message) }))
    }

    /// Looks for a schedule that takes the `start` to this success. Only a claim makes one count
    /// that gains nothing, since a broken search often does nothing too.
    fn check_success(&self, start: &Share, claimed: Option<&BigUint>) -> Attempt<()> {
        let (guess, success) = (start.probability(), self.success);
        let is_near = |&count: &u32| {
            let plain = (f64::from(2 * count + 1) * guess.sqrt().asin()).sin().powi(2);
            (plain - success).abs() < 1e-7
        };
        let gains_nothing = 0.0 < guess && guess < 1.0 && (success / guess - 1.0).abs() < 1e-7;
        let best = |solutions: u64| Schedule::best(&start.whole, &solutions.into());
        if let Some(claimed) = claimed {
            let most = start.whole.to_u64().unwrap_or(0).min(MAX_GUESSED_SOLUTIONS);
            let matched = [self.solutions].into_iter().chain(1..=most).map(best);
            let mut schedules = [Schedule::plain(claimed.clone())].into_iter().chain(matched);
            if schedules.any(|it| it.iterations == *claimed && self.fits(&it, start)) {
                return Ok(());
            }
        }
        let plain = (u32::from(claimed.is_none())..MAX_ITERATIONS).filter(is_near).take(4);
        let mut schedules = plain.map(Schedule::plain).chain([best(self.solutions)]);
        let finding = format!("it measures a solution with probability {success:.9}");
        match (schedules.find(|it| self.fits(it, start)), claimed) {
            (Some(Schedule { iterations, .. }), Some(claimed)) => Err(Failure::refuted(
                Condition::Header,
                format!("it claims `iterations: {claimed}`, but has the outcomes of {iterations}"),
            )),
            (Some(_), None) if !gains_nothing => Ok(()),
            // With another phase than π a right search can have any success, but only by chance
            // that of a guess.
            _ if gains_nothing && !(1..1 << 10).any(|count| is_near(&count)) => Err(
                Failure::refuted(Condition::Outcomes, format!("{finding}, just as a guess does")),
            ),
            _ => Err(Failure::undecided(format!("{finding}, which fits no known schedule"))),
        }
    }

    /// A tree's weights are unknown, so this covers the solutions' total alone. Each weight is a
    /// power of 1/2, and amplifying keeps their ratios.
    fn check_tree(&self, solved: &Distribution, claimed: Option<&BigUint>) -> Attempt<()> {
        Failure::unless(solved.len() as u64 == self.solutions, "some solution is never measured")?;
        let faintest = solved.iter().map(|(_, chance)| *chance).fold(1.0, f64::min);
        let units = BigUint::from((self.success / faintest).round() as u64);
        let starts = (0..=MAX_COINS)
            .map(|coins| Share { part: units.clone(), whole: BigUint::from(1_u8) << coins });
        let fits = starts.filter(|start| start.part <= start.whole).any(|start| {
            let best = Schedule::best(&start.whole, &start.part);
            let mut schedules = claimed.cloned().map(Schedule::plain).into_iter().chain([best]);
            schedules.any(|it| Some(&it.iterations) == claimed && self.fits(&it, &start))
        });
        let success = self.success;
        Failure::unless(
            fits,
            &format!(
                "it measures a solution with probability {success:.9}, which fits no known schedule"
            ),
        )
    }

    fn fits(&self, schedule: &Schedule, start: &Share) -> bool {
        let ideal = schedule.success_probability(&start.whole, &start.part);
        (ideal - self.success).abs() <= Self::TOLERANCE
    }
}
