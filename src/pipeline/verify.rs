//! A file against its puzzle: the proof of its gates, and the check of what its header claims.

use std::borrow::Cow;
use std::f64::consts::FRAC_PI_4;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::bound::{self, Bound};
use super::decode::key;
use super::header::Header;
use super::solution_count::{Budget, SolutionCount};
use crate::circuit::Circuit;
use crate::grover::{Schedule, Share, Success};
use crate::layout::Start;
use crate::message::{message, option};
use crate::puzzle::problem::Decimal;
use crate::puzzle::{Board, Puzzle};
use crate::qasm::UnstableAngle;
use crate::verify::{
    self as prover, Condition, Facts, Flaw, Misreading, Outcomes, Question, Verdict,
};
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
    /// The objective that a solution must reach. By default the file's own, or else the optimum.
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    pub bound: Option<Decimal>,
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

    fn if_better(start: &Share, success: f64) -> Option<Self> {
        let share = Some(start.probability()).filter(|&it| it >= Self::LEAST_SHARE)?;
        let iterations = (FRAC_PI_4 / share.sqrt().asin()) as u64;
        let success_probability =
            Schedule::plain(iterations).success_probability(&start.whole, &start.part);
        (success_probability >= success + Self::LEAST_GAIN)
            .then_some(Self { iterations, success_probability })
    }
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
    let (circuit, unstable_angle) = qasm::read_checking_angles(file, folder, watch)?;
    let (has_header, needs_oracle) = (found.is_some(), puzzle.is_some());
    let wanted = with_bound(puzzle, found.as_ref(), options.bound, watch)?;
    let header = match (found, wanted.as_deref()) {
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
    if let Some(UnstableAngle { rounded, error }) = unstable_angle {
        let finding = undecided(format!(
            "one of its angles depends on rounding: floating point makes it {rounded:?}, which may \
             be off by {error:.1e}; write its value in place of the expression"
        ));
        return Ok(Verification { puzzle: header.puzzle, finding });
    }
    let budget = if header.success_probability.is_some() { Budget::CLAIM } else { Budget::REMARK };
    let count = || Ok(SolutionCount::take(&header.puzzle.model(), budget, watch)?.exact());
    let examination =
        Examination { header: &header, has_header, needs_oracle, register, time: PROOF_TIME };
    let finding = examination.run(&circuit, count, watch)?;
    Ok(Verification { puzzle: header.puzzle, finding })
}

/// The puzzle to hold a file against, unless that is just the one in its header.
fn with_bound<'a>(
    puzzle: Option<&'a Puzzle>,
    header: Option<&Header>,
    given: Option<Decimal>,
    watch: &dyn Watch,
) -> Result<Option<Cow<'a, Puzzle>>> {
    let own = header.map(|header| &header.puzzle);
    let Some(puzzle) = puzzle else {
        let rebound = own.zip(given).map(|(own, _)| bound::bounded(own, given));
        return Ok(rebound.transpose()?.map(|it| Cow::Owned(it.into_owned())));
    };
    let given = given.or_else(|| puzzle.sense().and(own?.bound()));
    let bound = Bound::of(puzzle, given, Budget::BOUND, watch)?;
    bound::bounded(puzzle, bound.map(|it| it.value)).map(Some)
}

/// How a circuit is to be held against a header.
pub(super) struct Examination<'a> {
    header: &'a Header,
    /// Whether the header is the file's own, and not assumed.
    has_header: bool,
    /// Whether a proof must include an oracle that tells solutions from other candidates. Anyone can
    /// write a header under which the answer alone is a tree.
    needs_oracle: bool,
    register: Option<&'a str>,
    time: Duration,
}

impl<'a> Examination<'a> {
    pub fn new(header: &'a Header, time: Duration) -> Self {
        Self { header, has_header: true, needs_oracle: false, register: None, time }
    }

    /// `count` is asked for the number of solutions only if a proved search needs it.
    pub fn run(
        &self,
        circuit: &Circuit,
        count: impl FnOnce() -> Result<Option<BigUint>>,
        watch: &dyn Watch,
    ) -> Result<Finding> {
        let Header { puzzle, layout, part, start, iterations, .. } = self.header;
        let question = Question {
            model: &puzzle.model(),
            layout,
            part: self.has_header.then_some(*part),
            is_controlled: self.header.is_controlled,
            start: *start,
            iterations: iterations.as_ref(),
            has_probability: self.header.success_probability.is_some(),
            search_register: self.register,
            time: self.time,
        };
        Ok(match prover::verify(circuit, &question, watch)? {
            Verdict::Proved(proof) => {
                let facts = proof.facts();
                // A count alone says nothing of a tree's success.
                let count = match start {
                    Start::Even => count()?,
                    Start::Tree => facts.solutions.map(BigUint::from),
                };
                self.judge_proof(facts, count)
            }
            Verdict::Consistent(Outcomes { success, solutions }) => {
                let success =
                    Success { probability: success, uncertainty: 2.0 * Outcomes::TOLERANCE };
                false_probability(self.header, success).unwrap_or(Finding::Consistent {
                    reason: "its gates could not be cut into oracles and diffusers".into(),
                    solution_count: Some(solutions),
                    success_probability: Some(success.probability.min(1.0)),
                })
            }
            Verdict::Undecided(reason) => undecided(reason),
            Verdict::OutOfTime => Finding::Undecided {
                reason: format!("the proof did not finish in {} s", self.time.as_secs()),
                is_out_of_time: true,
            },
            Verdict::Wrong(Flaw { condition, message, counterexample, misreading }) => {
                let (bits, values) = counterexample.map_or((None, None), |it| (it.bits, it.values));
                Finding::Wrong {
                    condition: condition.to_string(),
                    reason: match misreading {
                        Some(misreading) => format!("{message}: {}", describe(&misreading, puzzle)),
                        None => message,
                    },
                    counterexample: values.map(|values| puzzle.board(&values)),
                    // An oracle's output qubit comes after the search bits.
                    bits: bits.map(|bits| key(&bits[..layout.width()])),
                }
            }
        })
    }

    /// What a proof of the gates comes to, once the header's claims are held against it.
    fn judge_proof(&self, facts: &Facts, count: Option<BigUint>) -> Finding {
        let solution_count = count.as_ref().and_then(ToPrimitive::to_u64);
        let header = self.header;
        let uniform = |part| Share { part, whole: header.layout.search_space() };
        let share = match header.start {
            Start::Even => count.clone().map(uniform),
            Start::Tree => facts.share.clone(),
        };
        let success = facts.schedule.as_ref().zip(share.as_ref()).and_then(|(schedule, share)| {
            schedule.success_within(share, facts.relative_error, facts.error)
        });
        let iterations = facts.schedule.as_ref().map(|schedule| schedule.iterations.clone());

        if let Some((claimed, real)) = header.iterations.as_ref().zip(iterations.as_ref())
            && claimed != real
        {
            return false_claim(format!(
                "it claims `iterations: {claimed}`, but the gates make {real}"
            ));
        }
        if let Some(finding) = success.and_then(|success| false_probability(header, success)) {
            return finding;
        }
        if header.success_probability.is_some() && success.is_none() {
            let cause = match (share, header.start) {
                (Some(_), _) => "the rounding of their angles leaves too much open",
                (None, Start::Even) => "the solutions could not be counted in time",
                (None, Start::Tree) => "the solutions are too many or too hard to list",
            };
            return undecided(format!(
                "the gates are right, but {cause} to check the header's `success probability` line; \
                 delete it to prove the gates alone"
            ));
        }
        let success_probability = success.map(|it| it.probability);
        let may_be_all_solutions =
            header.start == Start::Tree && share.is_none() && !facts.has_both_kinds;
        let lack = iterations.as_ref().and_then(|count| lack_of_oracle(count, share.as_ref()));
        let lack = lack.or(may_be_all_solutions.then_some(
            "it was seen to prepare only solutions, so its oracle may have nothing to tell apart",
        ));
        match lack.filter(|_| self.needs_oracle) {
            Some(reason) => {
                Finding::Consistent { reason: reason.into(), solution_count, success_probability }
            }
            None => {
                let method = facts.method.to_string();
                let best = share.zip(success_probability);
                let best =
                    best.and_then(|(start, success)| BestIterations::if_better(&start, success));
                Finding::Proved { method, iterations, solution_count, success_probability, best }
            }
        }
    }
}

/// A clause about the oracle.
fn describe(misreading: &Misreading, puzzle: &Puzzle) -> String {
    const MAX_NAMED: usize = 4;
    let names = puzzle.constraint_names();
    match misreading {
        Misreading::Omits(ids) => {
            let named = ids.iter().take(MAX_NAMED).map(|id| &names[id.index()]).join("`, `");
            let rest = if ids.len() > MAX_NAMED { " and more" } else { "" };
            format!("it does not check `{named}`{rest}")
        }
        Misreading::Negates(id) => format!("it has `{}` negated", names[id.index()]),
        &Misreading::Bounds(units) => {
            let bound = puzzle.objective_from_units(units).expect("only an objective has a bound");
            format!("it has the bound {bound} on the objective")
        }
        Misreading::ReversesEachVariable => {
            "it reads each variable's bits in reverse, where the lowest should come first".into()
        }
        Misreading::ReversesAllBits => "it reads all the search qubits in reverse order".into(),
    }
}

/// Why the proof of a search says nothing of an oracle, if it does not.
fn lack_of_oracle(iterations: &BigUint, start: Option<&Share>) -> Option<&'static str> {
    if *iterations == BigUint::ZERO {
        Some("it calls no oracle")
    } else if start.is_some_and(|share| share.probability() > 1.0 - Outcomes::TOLERANCE) {
        Some("it prepares nothing but solutions, so its oracle has nothing to tell apart")
    } else {
        None
    }
}

/// The finding, if the header claims another success than the gates have.
fn false_probability(header: &Header, success: Success) -> Option<Finding> {
    let (claimed, real) = (header.success_probability?, success.probability);
    ((claimed - real).abs() > CLAIM_TOLERANCE * real + success.uncertainty).then(|| {
        false_claim(format!(
            "it claims a success probability of {claimed:?}, but the gates give {real:?}"
        ))
    })
}

fn undecided(reason: String) -> Finding {
    Finding::Undecided { reason, is_out_of_time: false }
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
