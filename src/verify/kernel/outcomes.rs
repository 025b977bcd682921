//! Judges a whole circuit by what it measures. Only here does the kernel trust the simulator.

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use super::{Attempt, Claim, Condition, Facts, Flaw, Gap, Method, Proof, solutions};
use crate::circuit::{Bit, Circuit};
use crate::grover::{Schedule, Share};
use crate::sim;

/// The most by which the probabilities of all outcomes together may be off.
const TOLERANCE: f64 = 1e-9;

/// A distribution with the shape of a search's: it has every solution and, from a uniform start, one
/// probability for each solution, one for each other candidate, and nothing else.
pub struct Outcomes {
    success: f64,
    solutions: u64,
    /// The solutions' share of the candidates, if the start is uniform.
    share: Option<Share>,
    /// How far it is from that shape.
    deviation: f64,
    /// The probability of the least likely solution.
    faintest: f64,
}

impl Outcomes {
    /// Search bit i is read from the classical bit `bits[i]`.
    pub fn of(claim: &Claim, circuit: &Circuit, bits: &[Bit], max_memory: usize) -> Attempt<Self> {
        Gap::unless(bits.len() == claim.space.width(), "the search qubits do not fit the layout")?;
        let mut chances: FxHashMap<Vec<bool>, f64> = FxHashMap::default();
        for (outcome, chance) in sim::distribution(circuit, bits, max_memory, claim.watch)? {
            *chances.entry(outcome).or_default() += chance;
        }
        let (solved, others): (Vec<_>, Vec<_>) =
            chances.iter().partition(|(bits, _)| claim.space.is_solution(bits));
        let solutions = solutions::count(
            &claim.space,
            &Rules::new(&claim.space),
            solved.len() as u64 + (1 << 20),
            claim.watch,
        )?;
        let success = solved.iter().map(|it| it.1).sum::<f64>();
        let faintest = solved.iter().map(|it| *it.1).fold(1.0, f64::min);
        if !claim.is_uniform {
            Gap::unless(solved.len() as u64 == solutions, "some solution is never measured")?;
            return Ok(Self { success, solutions, share: None, deviation: 0.0, faintest });
        }

        solutions::check_candidates(&claim.space, &Rules::new(&claim.space), claim.watch)?;
        let size = claim.space.size().to_f64().unwrap_or(f64::MAX);
        let (mut deviation, mut worst) = (0.0, (0.0, None));
        for (class, count, total) in
            [(solved, solutions as f64, success), (others, size - solutions as f64, 1.0 - success)]
        {
            // What the outcomes that were seen leave of the total belongs to candidates that were not.
            let mut unseen = total;
            for (bits, &chance) in class {
                let due = if claim.space.rows(bits).is_some() { total / count } else { 0.0 };
                (deviation, unseen) = (deviation + (chance - due).abs(), unseen - due);
                if ((chance - due).abs(), Some(bits)) > worst {
                    worst = ((chance - due).abs(), Some(bits));
                }
            }
            deviation += unseen.abs();
        }
        if deviation > TOLERANCE {
            Gap::unless(
                deviation > 100.0 * TOLERANCE,
                "its outcomes are close to a search's, but too far for rounding",
            )?;
            let message = format!(
                "its outcomes are no search's: that gives all solutions one probability, all other \
                 candidates another, and nothing else any, and these are off by {deviation:.2e} in all"
            );
            let counterexample = worst.1.map(|bits| claim.counterexample(bits));
            return Err(Gap::Broken(Flaw {
                counterexample,
                ..Flaw::new(Condition::Outcomes, message)
            }));
        }
        Ok(Self {
            success,
            solutions,
            share: Some(Share { part: solutions.into(), whole: claim.space.size() }),
            deviation,
            faintest,
        })
    }

    pub fn success(&self) -> f64 {
        self.success
    }

    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    pub fn faintest(&self) -> f64 {
        self.faintest
    }

    /// Rule *Outcomes*: the distribution is that of an ideal search on this schedule. For a tree, whose
    /// `share` is a guess, that covers the solutions' total alone.
    pub fn prove(&self, schedule: Schedule, share: Share) -> Option<Proof> {
        let Share { part, whole } = self.share.as_ref().unwrap_or(&share);
        (part <= whole).then_some(())?;
        let ideal = schedule.success_probability(whole, part);
        let facts = Facts {
            solutions: Some(self.solutions),
            share: self.share.is_none().then_some(share),
            error: TOLERANCE,
            ..Facts::exact(Method::Simulated, Some(schedule))
        };
        (self.deviation + (ideal - self.success).abs() <= TOLERANCE).then_some(Proof(facts))
    }
}
