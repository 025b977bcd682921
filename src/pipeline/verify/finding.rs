//! What a verification concluded, and its JSON.

use std::f64::consts::FRAC_PI_4;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::grover::{Schedule, Share};
use crate::puzzle::{Board, Puzzle};
use crate::verify::Condition;

/// What [`verify`](crate::verify()) concluded. It serialises as the JSON of `qcage verify`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verification {
    /// The puzzle that the file was held against.
    pub puzzle: Puzzle,
    /// The conclusion.
    pub finding: Finding,
}

/// The ways in which a verification ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The file is a correct search for the puzzle, or a correct oracle.
    #[non_exhaustive]
    Proved {
        /// `symbolic` or `exhaustive`.
        method: String,
        /// As many as the gates really make. `None` for an oracle alone.
        iterations: Option<BigUint>,
        /// `None` if they could not be counted quickly, and past 64 bits.
        solution_count: Option<u64>,
        /// On a machine without noise. `None` without iterations or a count, or if so many
        /// iterations could amplify the rounding of the angles.
        success_probability: Option<f64>,
        /// What plain Grover would do at best, if the file does clearly worse.
        best: Option<BestIterations>,
    },
    /// The file measures what an ideal search would, but no oracle was checked. It may only write
    /// the answer.
    #[non_exhaustive]
    Consistent {
        /// A clause that says why no oracle was checked.
        reason: String,
        /// `None` if the native solver could not count them in time.
        solution_count: Option<u64>,
        /// On a machine without noise. `None` without a count.
        success_probability: Option<f64>,
    },
    /// The file is shown to be wrong.
    #[non_exhaustive]
    Wrong {
        /// `candidates`, `preparation`, `oracle`, `diffuser`, `measurement`, `header` or `outcomes`.
        condition: String,
        /// A clause that says what goes wrong.
        reason: String,
        /// A board on which it does.
        counterexample: Option<Board>,
        /// The search bits on which it does, with bit 0 on the right.
        bits: Option<String>,
    },
    /// Neither a proof nor a flaw was found.
    #[non_exhaustive]
    Undecided {
        /// A clause that says why.
        reason: String,
        /// Whether more time might decide it.
        is_out_of_time: bool,
    },
}

/// The first peak of a plain search's success.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BestIterations {
    /// How many reach it.
    pub iterations: u64,
    /// On a machine without noise.
    pub success_probability: f64,
}

impl BestIterations {
    /// From a smaller share, an `f64` no longer gives the number exactly.
    const LEAST_SHARE: f64 = 1e-20;
    /// A smaller gain in probability is not worth a remark.
    const LEAST_GAIN: f64 = 0.01;

    pub(super) fn if_better(start: &Share, success: f64) -> Option<Self> {
        let share = Some(start.probability()).filter(|&it| it >= Self::LEAST_SHARE)?;
        let iterations = (FRAC_PI_4 / share.sqrt().asin()) as u64;
        let success_probability =
            Schedule::plain(iterations).success_probability(&start.whole, &start.part);
        (success_probability >= success + Self::LEAST_GAIN)
            .then_some(Self { iterations, success_probability })
    }
}

pub(super) fn undecided(reason: String) -> Finding {
    Finding::Undecided { reason, is_out_of_time: false }
}

pub(super) fn false_claim(reason: String) -> Finding {
    Finding::Wrong {
        condition: Condition::Header.to_string(),
        reason,
        counterexample: None,
        bits: None,
    }
}

impl Verification {
    /// Whether the file was proved. A consistent or an undecided one was not.
    pub fn is_proved(&self) -> bool {
        matches!(self.finding, Finding::Proved { .. })
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut report = match &self.finding {
            Finding::Proved { method, iterations, solution_count, success_probability, best } => {
                json!({
                    "verdict": "proved",
                    "best_iterations": best.map(|it| it.iterations),
                    "best_success_probability": best.map(|it| it.success_probability),
                    "method": method,
                    "counterexample": null,
                    "iterations": iterations.as_ref().map(BigUint::to_string),
                    "solution_count": solution_count,
                    "success_probability": success_probability,
                })
            }
            Finding::Consistent { reason, solution_count, success_probability } => json!({
                "verdict": "consistent",
                "method": null,
                "counterexample": null,
                "iterations": null,
                "solution_count": solution_count,
                "success_probability": success_probability,
                "reason": reason,
            }),
            Finding::Wrong { condition, reason, counterexample, bits } => json!({
                "verdict": "wrong",
                "method": null,
                "counterexample": counterexample,
                "bits": bits,
                "condition": condition,
                "reason": reason,
            }),
            Finding::Undecided { reason, .. } => json!({
                "verdict": "undecided",
                "method": null,
                "counterexample": null,
                "reason": reason,
            }),
        };
        report["ok"] = self.is_proved().into();
        report.serialize(serializer)
    }
}
