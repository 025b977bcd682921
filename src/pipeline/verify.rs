//! A file against its puzzle: the proof of its gates, and the check of what its header claims.

use std::path::Path;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::census::{COUNTING_TIME, Census, OPTIONAL_COUNTING_TIME};
use super::decode::key;
use super::header::Header;
use crate::circuit::Circuit;
use crate::grover::Schedule;
use crate::message::{message, option};
use crate::puzzle::{Board, Puzzle};
use crate::verify::{self as prover, Flaw, Proof, Verdict};
use crate::{Result, Source, Watch, qasm};

/// How many solutions the prover is given, to try as counterexamples.
const WITNESSES: usize = 16;

/// A header rounds its probability to nine digits.
const CLAIM_TOLERANCE: f64 = 1e-8;

/// What [`verify`] concluded. It serialises as the JSON of `qcage verify`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verification {
    /// The puzzle that the file was held against.
    pub puzzle: Puzzle,
    /// The conclusion.
    pub finding: Finding,
}

/// The three ways in which a verification ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The file is a correct search for the puzzle, or a correct oracle.
    #[non_exhaustive]
    Proved {
        /// How the oracle was proved: `symbolic` or `exhaustive`.
        method: String,
        /// As many as the gates really make. `None` for an oracle alone.
        iterations: Option<BigUint>,
        /// `None` if the native solver could not count them in time.
        solution_count: Option<u64>,
        /// On a machine without noise. `None` without iterations or a count.
        success_probability: Option<f64>,
    },
    /// The file is shown to be wrong.
    #[non_exhaustive]
    Wrong {
        /// `candidates`, `preparation`, `oracle`, `diffuser`, `measurement` or `header`.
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
    },
}

/// Proves from its gates that a file is a correct search for `puzzle`, or else for the puzzle in
/// its header. Any files that it includes are looked for in `folder`.
pub fn verify(
    file: &Source,
    folder: Option<&Path>,
    puzzle: Option<&Puzzle>,
    watch: &dyn Watch,
) -> Result<Verification> {
    let header = Header::find(file)?;
    let circuit = qasm::read(file, folder, watch)?;
    let header = match (header, puzzle) {
        (Some(header), None) => header,
        (Some(header), Some(puzzle)) => match header.transferred_to(puzzle) {
            Some(header) => header,
            None => {
                let reason = "the file's layout is for a puzzle of another kind or size".into();
                return Ok(Verification { puzzle: puzzle.clone(), finding: false_claim(reason) });
            }
        },
        (None, Some(puzzle)) => Header::assumed(file, &circuit, puzzle)?,
        (None, None) => {
            return Err(Header::missing(file, message!("name it with ", option("puzzle"))));
        }
    };
    let time =
        if header.success_probability.is_some() { COUNTING_TIME } else { OPTIONAL_COUNTING_TIME };
    let census = Census::take(&header.puzzle, WITNESSES, time, watch)?;
    let finding = examine(&circuit, &header, &census, watch)?;
    Ok(Verification { puzzle: header.puzzle, finding })
}

pub(super) fn examine(
    circuit: &Circuit,
    header: &Header,
    census: &Census,
    watch: &dyn Watch,
) -> Result<Finding> {
    let Header { puzzle, layout, part, .. } = header;
    let witnesses = &census.found[..census.found.len().min(WITNESSES)];
    Ok(match prover::verify(circuit, &puzzle.model(), layout, *part, witnesses, watch)? {
        Verdict::Proved(proof) => check_claims(header, proof, census.count()),
        Verdict::Undecided(reason) => Finding::Undecided { reason },
        Verdict::Wrong(Flaw { condition, message, counterexample }) => {
            let (bits, values) = counterexample.map_or((None, None), |it| (it.bits, it.values));
            Finding::Wrong {
                condition: condition.to_string(),
                reason: message,
                counterexample: values.map(|values| puzzle.board(&values)),
                bits: bits.map(|bits| key(&bits)),
            }
        }
    })
}

fn check_claims(header: &Header, proof: Proof, solution_count: Option<u64>) -> Finding {
    let space = header.layout.search_space();
    let success =
        |(schedule, count): (&Schedule, u64)| schedule.success_probability(&space, &count.into());
    let success_probability = proof.schedule.as_ref().zip(solution_count).map(success);
    // With nothing to find or nothing to choose, an iteration does nothing and cannot be counted.
    let is_idle = solution_count == Some(0) || space == BigUint::from(1_u8);
    let iterations = proof.schedule.map(|schedule| schedule.iterations);

    if let Some((claimed, real)) = header.iterations.as_ref().zip(iterations.as_ref())
        && claimed != real
        && !is_idle
    {
        return false_claim(format!(
            "it claims `iterations: {claimed}`, but the gates make {real}"
        ));
    }
    match (header.success_probability, success_probability) {
        (Some(claimed), Some(real)) if (claimed - real).abs() > CLAIM_TOLERANCE * real => {
            false_claim(format!(
                "it claims a success probability of {claimed:?}, but the gates give {real:?}"
            ))
        }
        (Some(_), None) => Finding::Undecided {
            reason: "the gates are right, but the solutions could not be counted in time to check \
                     the header's `success probability` line; delete it to prove the gates alone"
                .into(),
        },
        _ => {
            let method = proof.method.to_string();
            Finding::Proved { method, iterations, solution_count, success_probability }
        }
    }
}

fn false_claim(reason: String) -> Finding {
    Finding::Wrong { condition: "header".into(), reason, counterexample: None, bits: None }
}

impl Verification {
    /// Whether the file was proved. An undecided one was not.
    pub fn is_proved(&self) -> bool {
        matches!(self.finding, Finding::Proved { .. })
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut report = match &self.finding {
            Finding::Proved { method, iterations, solution_count, success_probability } => json!({
                "verdict": "proved",
                "method": method,
                "counterexample": null,
                "iterations": iterations.as_ref().map(BigUint::to_string),
                "solution_count": solution_count,
                "success_probability": success_probability,
            }),
            Finding::Wrong { condition, reason, counterexample, bits } => json!({
                "verdict": "wrong",
                "method": null,
                "counterexample": counterexample,
                "bits": bits,
                "condition": condition,
                "reason": reason,
            }),
            Finding::Undecided { reason } => json!({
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
