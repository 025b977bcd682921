//! A circuit against a header: the prover's verdict, and then the header's claims.

use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::finding::{BestIterations, Finding, false_claim, undecided};
use crate::circuit::Circuit;
use crate::grover::{Share, Success};
use crate::layout::Start;
use crate::model::ConstraintId;
use crate::pipeline::decode::key;
use crate::pipeline::header::Header;
use crate::puzzle::Puzzle;
use crate::verify::{self as prover, Facts, Flaw, Misreading, Outcomes, Question, Verdict};
use crate::{Result, Watch};

/// A header rounds its probability to nine digits.
const CLAIM_TOLERANCE: f64 = 1e-8;

/// How a circuit is to be held against a header.
pub struct Examination<'a> {
    pub(super) header: &'a Header,
    /// Whether the header is the file's own, and not assumed.
    pub(super) has_header: bool,
    /// Whether a proof must include an oracle that tells solutions from other candidates. Anyone can
    /// write a header under which the answer alone is a tree.
    pub(super) needs_oracle: bool,
    pub(super) register: Option<&'a str>,
    pub(super) time: Duration,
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
    let list = |ids: &[ConstraintId]| {
        let named = ids.iter().take(MAX_NAMED).map(|id| &names[id.index()]).join("`, `");
        format!("`{named}`{}", if ids.len() > MAX_NAMED { " and more" } else { "" })
    };
    match misreading {
        Misreading::Omits(ids) => format!("it does not check {}", list(ids)),
        Misreading::Loosens(ids) => format!("it lets through some boards that break {}", list(ids)),
        Misreading::IgnoresRange(id) => {
            format!(
                "it lets through values of {} that are out of range",
                puzzle.model().variable(*id).name
            )
        }
        Misreading::MarksTooFew { marked, solutions } => {
            format!("it is too strict, and marks only {marked} of the {solutions} solutions")
        }
        Misreading::MarksNothing => "it marks nothing at all, as when its conditions cannot all \
                                     hold, or its output qubit is not in |−⟩"
            .into(),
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
