//! Decides from its gates whether a circuit is a right search, or a right oracle, for a model.
//!
//! Only the [`kernel`] can prove one. The [`search`] guesses what the kernel needs to be told, and
//! [`witnesses`] are sought where no proof is found. `docs/proof.md` has the argument.

mod deadline;
pub mod gap;
pub mod kernel;
mod readout;
pub mod search;
mod witnesses;

use std::time::Duration;

use num_bigint::BigUint;

use self::gap::{Attempt, Gap};
pub use self::gap::{Condition, Counterexample, Flaw, Method};
use self::kernel::space::Space;
use self::kernel::{Claim, Hints, Outcomes};
pub use self::kernel::{Facts, Proof};
use self::readout::Readout;
use self::search::{Guesses, cuts, schedules};
use crate::circuit::{Circuit, Qubit};
use crate::layout::{Layout, Start};
use crate::model::Model;
use crate::{Result, Watch};

/// What rounding explains in gates that qcage wrote, and in gates that another tool has rewritten.
const OWN_TOLERANCE: f64 = 1e-13;
const FOREIGN_TOLERANCE: f64 = 1e-8;

/// The most candidates whose outcomes are listed, and the memory for simulating them.
const MAX_SIMULATED: u32 = 1 << 21;
const SIMULATION_MEMORY: usize = 512 << 20;

/// How the reason for an undecided verdict starts, if more time might decide it.
pub const OUT_OF_TIME: &str = "the proof did not finish in";

/// What a circuit is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A preparation, and iterations of an oracle and a diffuser.
    Search,
    /// One call that marks the solutions, right on every basis state of the search qubits.
    Oracle,
}

/// What is known of a circuit besides its gates.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub model: &'a Model,
    pub layout: &'a Layout,
    /// With none, the file has no header, and the gates tell.
    pub part: Option<Part>,
    pub start: Start,
    /// What the file claims, which helps to tell one ideal search from another.
    pub iterations: Option<&'a BigUint>,
    /// The name of the quantum register that holds the search bits.
    pub search_register: Option<&'a str>,
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved(Proof),
    Wrong(Flaw),
    /// Neither a proof nor a flaw was found, for this reason.
    Undecided(String),
}

pub fn verify(circuit: &Circuit, question: &Question, watch: &dyn Watch) -> Result<Verdict> {
    verify_with_hints(circuit, question, &Guesses, watch)
}

/// Fails if it is interrupted, or if the named register is not there or does not fit.
pub fn verify_with_hints(
    circuit: &Circuit,
    question: &Question,
    hints: &dyn Hints,
    watch: &dyn Watch,
) -> Result<Verdict> {
    let (width, has_header) = (question.layout.width(), question.part.is_some());
    let readout = match Readout::of(circuit, width, question.search_register)? {
        Ok(readout) if has_header && !readout.bits.is_sorted() => {
            let message = "the search qubits are not measured in the layout's order";
            return Ok(Verdict::Wrong(Flaw::new(Condition::Measurement, message)));
        }
        Ok(readout) => readout,
        Err(flaw) => return Ok(Verdict::Wrong(flaw)),
    };
    let decide = |watch: &dyn Watch| {
        let inquiry = Inquiry { circuit, question, hints, watch };
        inquiry.decide(&readout).or_else(|gap| {
            let routed = Readout::of_first_bits(circuit, width);
            let routed = routed.filter(|it| *it != readout && question.search_register.is_none());
            routed.and_then(|readout| inquiry.decide(&readout).ok()).ok_or(gap)
        })
    };
    let (outcome, is_late) = deadline::within(question.time, watch, decide);
    watch.checkpoint()?;
    Ok(match outcome {
        Ok(proof) => Verdict::Proved(proof),
        Err(Gap::Broken(flaw)) => Verdict::Wrong(flaw),
        Err(Gap::Stuck(reason)) if !is_late => Verdict::Undecided(reason),
        Err(Gap::Stuck(_) | Gap::Stopped) => {
            Verdict::Undecided(format!("{OUT_OF_TIME} {} s", question.time.as_secs()))
        }
    })
}

struct Inquiry<'a> {
    circuit: &'a Circuit,
    question: &'a Question<'a>,
    hints: &'a dyn Hints,
    watch: &'a dyn Watch,
}

impl Inquiry<'_> {
    fn claim(&self, search: &[Qubit], is_declared: bool) -> Attempt<Claim<'_>> {
        let space = Space::new(self.question.model, self.question.layout);
        let message = "the layout does not place each variable once, or lists an option twice";
        Ok(Claim {
            space: space.ok_or_else(|| Gap::broken(Condition::Candidates, message))?,
            search: search.to_vec(),
            is_uniform: self.question.start == Start::Even,
            tolerance: if is_declared { OWN_TOLERANCE } else { FOREIGN_TOLERANCE },
            watch: self.watch,
        })
    }

    fn decide(&self, readout: &Readout) -> Attempt<Proof> {
        let is_search = match self.question.part {
            Some(part) => part == Part::Search,
            None => {
                readout.is_measured
                    || witnesses::leaves_zero(self.circuit, &readout.qubits, self.watch)
            }
        };
        if is_search {
            self.search(readout)
        } else if readout.is_measured {
            Err(Gap::broken(Condition::Measurement, "a lone oracle must not measure"))
        } else {
            self.oracle(&readout.qubits)
        }
    }

    fn oracle(&self, search: &[Qubit]) -> Attempt<Proof> {
        let is_declared = self.question.part.is_some() && cuts::is_declared_oracle(self.circuit);
        let mut claim = self.claim(search, is_declared)?;
        claim.space = claim.space.with_every_code();
        // A compiled oracle applies a phase, so an ancilla that it flips is a flaw.
        let output = if is_declared { None } else { witnesses::output(self.circuit, &claim)? };
        let outcome = kernel::prove_oracle(&mut claim, self.circuit, output, self.hints);
        if let Err(Gap::Stuck(_)) = outcome {
            witnesses::against_oracle(self.circuit, output, &claim, self.hints)?;
        }
        outcome
    }

    fn search(&self, readout: &Readout) -> Attempt<Proof> {
        let named = cuts::declared(self.circuit);
        let declared = named.filter(|_| self.question.part.is_some());
        let claim = &self.claim(&readout.qubits, declared.is_some())?;
        let mut reason = None;
        if let Some(cut) = declared {
            match self.declared_search(claim, cut) {
                Err(Gap::Stuck(why)) => reason = Some(why),
                outcome => return outcome,
            }
        }
        let mut miscounted = None;
        let guessed = cuts::guessed(self.circuit, claim, self.question.iterations.is_some());
        for cut in named
            .into_iter()
            .chain(guessed.unwrap_or_default())
            .filter(|&cut| Some(cut) != declared)
        {
            // A part that goes wrong may only show that the guess was bad. So may a lack of the
            // iterations that are claimed, since an iteration that does nothing passes for none.
            match kernel::prove_search(claim, self.circuit, &cut, self.hints) {
                Ok(proof)
                    if cut.oracle + cut.diffuser > 0 || self.has_claimed_iterations(&proof) =>
                {
                    return Ok(proof);
                }
                Ok(proof) => miscounted = miscounted.or(Some(proof)),
                Err(Gap::Stopped) => return Err(Gap::Stopped),
                Err(Gap::Stuck(_) | Gap::Broken(_)) => {}
            }
        }
        let outcome = self.by_outcomes(claim, readout).or_else(|gap| miscounted.ok_or(gap));
        outcome.map_err(|gap| match gap {
            Gap::Stuck(why) => {
                let reason = reason
                    .as_deref()
                    .unwrap_or("no parts of a right search were found in its gates");
                Gap::stuck(format!("{reason}, and {why}"))
            }
            other => other,
        })
    }

    fn has_claimed_iterations(&self, proof: &Proof) -> bool {
        let made = proof.facts().schedule.as_ref().map(|schedule| &schedule.iterations);
        self.question.iterations.is_none_or(|claimed| made == Some(claimed))
    }

    fn declared_search(&self, claim: &Claim, cut: kernel::Cut) -> Attempt<Proof> {
        let outcome = match kernel::prove_search(claim, self.circuit, &cut, self.hints) {
            Err(Gap::Stuck(why)) => {
                witnesses::against_search(self.circuit, &cut, claim, self.hints)
                    .and(Err(Gap::Stuck(why)))
            }
            outcome => outcome,
        };
        let first: Vec<_> = (0..claim.search.len()).map(Qubit::new).collect();
        if matches!(outcome, Err(Gap::Broken(_)))
            && claim.search != first
            && kernel::prove_search(&self.claim(&first, true)?, self.circuit, &cut, self.hints)
                .is_ok()
        {
            let message =
                "the gates are right, but the search qubits are not measured in the layout's order";
            return Err(Gap::broken(Condition::Measurement, message));
        }
        outcome
    }

    fn by_outcomes(&self, claim: &Claim, readout: &Readout) -> Attempt<Proof> {
        let is_small = !claim.is_uniform || claim.space.size() <= MAX_SIMULATED.into();
        Gap::unless(is_small, "it has too many candidates to be simulated")?;
        let outcomes = Outcomes::of(claim, self.circuit, &readout.bits, SIMULATION_MEMORY)?;
        schedules::prove(&outcomes, claim, self.question.iterations).ok_or_else(|| {
            let finding =
                format!("it measures a solution with probability {:.9}", outcomes.success());
            if schedules::rules_out_a_search(&outcomes, claim) {
                Gap::broken(Condition::Outcomes, format!("{finding}, which no ideal search does"))
            } else {
                Gap::stuck(format!("{finding}, which fits no known schedule"))
            }
        })
    }
}

/// Why the circuit's qubits and measurements do not fit the layout, if they do not.
pub fn misfit(
    circuit: &Circuit,
    layout: &Layout,
    register: Option<&str>,
) -> Result<Option<String>> {
    Ok(Readout::of(circuit, layout.width(), register)?.err().map(|flaw| flaw.message))
}
