//! A file against its puzzle: the proof of its gates, and the check of what its header claims.

use std::path::Path;
use std::time::Duration;

use clap::Args;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::census::{COUNTING_TIME, Census, OPTIONAL_COUNTING_TIME};
use super::decode::key;
use super::header::Header;
use crate::circuit::Circuit;
use crate::grover::Share;
use crate::message::{message, option};
use crate::puzzle::{Board, Puzzle};
use crate::verify::{self as prover, Condition, Facts, Flaw, Question, Verdict};
use crate::{Result, Source, Watch, qasm};

/// How long a proof may take when it is what was asked for.
pub(super) const PROOF_TIME: Duration = Duration::from_secs(30);

/// A header rounds its probability to nine digits.
const CLAIM_TOLERANCE: f64 = 1e-8;

/// What a file cannot say of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
pub struct VerifyOptions {
    /// The quantum register of the search qubits. By default they are those measured, or the first.
    #[arg(long, value_name = "REGISTER")]
    pub search: Option<String>,
}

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
        /// `symbolic` or `exhaustive`, or `simulated` if only its outcomes were shown to be right.
        method: String,
        /// As many as the gates really make. `None` for an oracle alone.
        iterations: Option<BigUint>,
        /// `None` if the native solver could not count them in time.
        solution_count: Option<u64>,
        /// On a machine without noise. `None` without iterations or a count, or if so many
        /// iterations could amplify the rounding of the angles.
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
    verify_with(file, folder, puzzle, &VerifyOptions::default(), watch)
}

/// [`verify`], for a file that needs more said about it.
pub fn verify_with(
    file: &Source,
    folder: Option<&Path>,
    puzzle: Option<&Puzzle>,
    options: &VerifyOptions,
    watch: &dyn Watch,
) -> Result<Verification> {
    let (found, register) = (Header::find(file)?, options.search.as_deref());
    let (circuit, has_header) = (qasm::read(file, folder, watch)?, found.is_some());
    let header = match (found, puzzle) {
        (Some(header), None) => header,
        (Some(header), Some(puzzle)) => match header.transferred_to(puzzle) {
            Some(header) => header,
            None => {
                let reason = "the file's layout is for a puzzle of another kind or size".into();
                return Ok(Verification { puzzle: puzzle.clone(), finding: false_claim(reason) });
            }
        },
        (None, Some(puzzle)) => Header::assumed(file, &circuit, puzzle, register)?,
        (None, None) => {
            return Err(Header::missing(file, message!("name it with ", option("puzzle"))));
        }
    };
    let time =
        if header.success_probability.is_some() { COUNTING_TIME } else { OPTIONAL_COUNTING_TIME };
    let count = || Ok(Census::take(&header.puzzle, 0, time, watch)?.count());
    let examination = Examination { header: &header, has_header, register, time: PROOF_TIME };
    let finding = examination.run(&circuit, count, watch)?;
    Ok(Verification { puzzle: header.puzzle, finding })
}

/// How a circuit is to be held against a header.
pub(super) struct Examination<'a> {
    header: &'a Header,
    /// Whether the header is the file's own, and not assumed.
    has_header: bool,
    register: Option<&'a str>,
    time: Duration,
}

impl<'a> Examination<'a> {
    pub fn new(header: &'a Header, time: Duration) -> Self {
        Self { header, has_header: true, register: None, time }
    }

    /// `count` is asked for the number of solutions only if a proved search needs it.
    pub fn run(
        &self,
        circuit: &Circuit,
        count: impl FnOnce() -> Result<Option<u64>>,
        watch: &dyn Watch,
    ) -> Result<Finding> {
        let Header { puzzle, layout, part, start, iterations, .. } = self.header;
        let question = Question {
            model: &puzzle.model(),
            layout,
            part: self.has_header.then_some(*part),
            start: *start,
            iterations: iterations.as_ref(),
            search_register: self.register,
            time: self.time,
        };
        Ok(match prover::verify(circuit, &question, watch)? {
            Verdict::Proved(proof) => {
                let facts = proof.facts();
                let count = if facts.solutions.is_some() { facts.solutions } else { count()? };
                check_claims(self.header, facts, count)
            }
            Verdict::Undecided(reason) => Finding::Undecided { reason },
            Verdict::Wrong(Flaw { condition, message, counterexample }) => {
                let (bits, values) = counterexample.map_or((None, None), |it| (it.bits, it.values));
                Finding::Wrong {
                    condition: condition.to_string(),
                    reason: message,
                    counterexample: values.map(|values| puzzle.board(&values)),
                    // An oracle's output qubit comes after the search bits.
                    bits: bits.map(|bits| key(&bits[..layout.width()])),
                }
            }
        })
    }
}

fn check_claims(header: &Header, facts: &Facts, solution_count: Option<u64>) -> Finding {
    let uniform = |count: u64| Share { part: count.into(), whole: header.layout.search_space() };
    let share = facts.share.clone().or(solution_count.map(uniform));
    let success = facts.schedule.as_ref().zip(share).and_then(|(schedule, share)| {
        schedule.success_within(&share, facts.relative_error, facts.error)
    });
    let iterations = facts.schedule.as_ref().map(|schedule| schedule.iterations.clone());

    if let Some((claimed, real)) = header.iterations.as_ref().zip(iterations.as_ref())
        && claimed != real
    {
        return false_claim(format!(
            "it claims `iterations: {claimed}`, but the gates make {real}"
        ));
    }
    match (header.success_probability, success) {
        (Some(claimed), Some(real))
            if (claimed - real.probability).abs()
                > CLAIM_TOLERANCE * real.probability + real.uncertainty =>
        {
            let real = real.probability;
            false_claim(format!(
                "it claims a success probability of {claimed:?}, but the gates give {real:?}"
            ))
        }
        (Some(_), None) => {
            let cause = match solution_count {
                Some(_) => "the rounding of their angles leaves too much open",
                None => "the solutions could not be counted in time",
            };
            let reason = format!(
                "the gates are right, but {cause} to check the header's `success probability` line; \
                 delete it to prove the gates alone"
            );
            Finding::Undecided { reason }
        }
        _ => {
            let (method, success_probability) =
                (facts.method.to_string(), success.map(|it| it.probability));
            Finding::Proved { method, iterations, solution_count, success_probability }
        }
    }
}

fn false_claim(reason: String) -> Finding {
    Finding::Wrong {
        condition: Condition::Header.to_string(),
        reason,
        counterexample: None,
        bits: None,
    }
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
