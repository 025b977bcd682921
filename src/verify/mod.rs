//! Decides from its gates whether a circuit is a right search, or a right oracle, for a model.
//!
//! Only the [`kernel`] can prove one. The [`search`] guesses what the kernel needs to be told, and
//! [`witnesses`] are sought where no proof is found. A circuit that cannot be cut into parts is judged
//! by its [`outcomes`]. `docs/internals/prover.md` has the argument.

mod deadline;
mod erasures;
pub mod failure;
pub mod kernel;
mod outcomes;
mod readout;
pub mod search;
mod witnesses;

use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;

use self::failure::{Attempt, Failure};
pub use self::failure::{Condition, Counterexample, Flaw, Misreading, ProofMethod};
use self::kernel::space::CandidateSpace;
use self::kernel::{Claim, Hints};
pub use self::kernel::{Facts, Proof};
pub use self::outcomes::Outcomes;
use self::outcomes::Simulation;
use self::readout::{MIDWAY, Readout, only_measures_midway};
use self::search::{Guesses, cuts};
use crate::analysis::ops::Op;
use crate::circuit::{Circuit, Gate, Instruction, Qubit, Unitary};
use crate::grover::Part;
use crate::layout::{Layout, Start};
use crate::model::Model;
use crate::{Result, Watch};

/// What rounding explains in gates that qcage wrote, and in gates that another tool has rewritten.
const OWN_TOLERANCE: f64 = 1e-13;
const FOREIGN_TOLERANCE: f64 = 1e-8;

/// What is known of a circuit besides its gates.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub model: &'a Model,
    pub layout: &'a Layout,
    /// With none, the file has no header, and the gates tell.
    pub part: Option<Part>,
    /// Whether the last qubit controls the part.
    pub is_controlled: bool,
    pub start: Start,
    /// What the file claims, which helps to tell one ideal search from another.
    pub iterations: Option<&'a BigUint>,
    /// Whether it claims a success probability too.
    pub has_probability: bool,
    /// The name of the quantum register that holds the search bits.
    pub search_register: Option<&'a str>,
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved(Proof),
    /// No oracle was found to check, but an ideal search has these outcomes too.
    Consistent(Outcomes),
    Wrong(Flaw),
    /// Neither a proof nor a flaw was found, for this reason.
    Undecided(String),
    OutOfTime,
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
    if let Some(Part::Preparation | Part::Diffuser | Part::Iteration) = question.part {
        let reason =
            "a preparation, a diffuser or an iteration is proved only within a whole search";
        return Ok(Verdict::Undecided(reason.into()));
    }
    let (width, has_header) = (question.layout.width(), question.part.is_some());
    let measures_midway = only_measures_midway(circuit);
    let readout = match Readout::of(circuit, width, question.search_register)? {
        _ if question.part == Some(Part::Oracle)
            && measures_midway
            && question.search_register.is_none() =>
        {
            Readout::unmeasured(width)
        }
        Ok(readout) if has_header && !readout.bits.is_sorted() => {
            let message = "the search qubits are not measured in the layout's order";
            return Ok(Verdict::Wrong(Flaw::new(Condition::Measurement, message)));
        }
        Ok(readout) => readout,
        Err(_) if measures_midway => return Ok(Verdict::Undecided(MIDWAY.into())),
        Err(flaw) => return Ok(Verdict::Wrong(flaw)),
    };
    let decide = |watch: &dyn Watch| {
        let verifier = Verifier { circuit, question, hints, watch };
        verifier.decide(&readout).or_else(|failure| {
            let routed = Readout::of_first_bits(circuit, width);
            let routed = routed.filter(|it| *it != readout && question.search_register.is_none());
            routed.and_then(|readout| verifier.decide(&readout).ok()).ok_or(failure)
        })
    };
    let (outcome, is_late) = deadline::within(question.time, watch, decide);
    watch.checkpoint()?;
    Ok(match outcome {
        Ok(verdict) => verdict,
        Err(Failure::Refuted(flaw)) => Verdict::Wrong(flaw),
        Err(Failure::Undecided(reason)) if !is_late => Verdict::Undecided(reason),
        Err(Failure::Undecided(_) | Failure::Interrupted) => Verdict::OutOfTime,
    })
}

struct Verifier<'a> {
    circuit: &'a Circuit,
    question: &'a Question<'a>,
    hints: &'a dyn Hints,
    watch: &'a dyn Watch,
}

impl Verifier<'_> {
    fn claim(&self, search: &[Qubit], is_declared: bool) -> Attempt<Claim<'_>> {
        let space = CandidateSpace::new(self.question.model, self.question.layout);
        let message = "the layout does not place each variable once, or lists an option twice";
        Ok(Claim {
            space: space.ok_or_else(|| Failure::refuted(Condition::Candidates, message))?,
            search: search.to_vec(),
            registers: &self.circuit.quantum_registers,
            is_uniform: self.question.start == Start::Even,
            has_probability: self.question.has_probability,
            tolerance: if is_declared { OWN_TOLERANCE } else { FOREIGN_TOLERANCE },
            watch: self.watch,
        })
    }

    /// A circuit that is neither proved nor consistent is a failure.
    fn decide(&self, readout: &Readout) -> Attempt<Verdict> {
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
            Failure::unless(!only_measures_midway(self.circuit), MIDWAY)?;
            Err(Failure::refuted(Condition::Measurement, "a lone oracle must not measure"))
        } else {
            let proof = match self.question.is_controlled {
                true => self.controlled_oracle(&readout.qubits),
                false => self.oracle(&readout.qubits),
            };
            if let Err(Failure::Undecided(_)) = proof {
                self.try_measurements(&readout.qubits)?;
            }
            proof.map(Verdict::Proved)
        }
    }

    /// The other witnesses need an oracle that is as good as unitary. Without a header, it is not known
    /// whether this one should apply a phase or flip an output.
    fn try_measurements(&self, search: &[Qubit]) -> Attempt<()> {
        let mut claim = self.claim(search, false)?;
        claim.check(self.circuit)?;
        claim.space = claim.space.with_every_code();
        let control = self.question.is_controlled.then(|| self.control(search)).transpose()?;
        let inputs = search.iter().copied().chain(control).collect_vec();
        if self.question.part.is_none()
            || kernel::all_gates(self.circuit, &inputs, self.watch).is_ok()
        {
            return Ok(());
        }
        witnesses::against_measurements(self.circuit, control, &claim)
    }

    fn control(&self, search: &[Qubit]) -> Attempt<Qubit> {
        let last = self.circuit.qubit_count().checked_sub(1).map(Qubit::new);
        let control = last.filter(|it| !search.contains(it));
        control.ok_or_else(|| Failure::undecided("its last qubit is no control"))
    }

    fn oracle(&self, search: &[Qubit]) -> Attempt<Proof> {
        let is_declared = self.question.part.is_some() && cuts::is_declared_oracle(self.circuit);
        let mut claim = self.claim(search, is_declared)?;
        claim.space = claim.space.with_every_code();
        // A compiled oracle applies a phase, so an ancilla that it flips is a flaw.
        let output = if is_declared { None } else { witnesses::output(self.circuit, &claim)? };
        self.prove_oracle(self.circuit, output, claim)
    }

    /// Between Hadamards on its control, it is an oracle with that qubit as its output.
    fn controlled_oracle(&self, search: &[Qubit]) -> Attempt<Proof> {
        let mut claim = self.claim(search, cuts::is_declared_oracle(self.circuit))?;
        claim.space = claim.space.with_every_code();
        let control = self.control(search)?;
        let hadamard = [Instruction::Apply(Unitary::Gate(Gate::H(control)))];
        let body = [&hadamard[..], &self.circuit.body, &hadamard].concat();
        self.prove_oracle(&Circuit { body, ..self.circuit.clone() }, Some(control), claim)
    }

    fn prove_oracle(
        &self,
        circuit: &Circuit,
        output: Option<Qubit>,
        mut claim: Claim,
    ) -> Attempt<Proof> {
        let outcome = kernel::prove_oracle(&mut claim, circuit, output, self.hints);
        if self.wants_witness(&outcome) {
            witnesses::against_oracle(circuit, output, &claim, self.hints)?;
        }
        outcome
    }

    fn search(&self, readout: &Readout) -> Attempt<Verdict> {
        let named = cuts::declared(self.circuit);
        let declared = named.filter(|_| self.question.part.is_some());
        let claim = &self.claim(&readout.qubits, declared.is_some())?;
        let mut reason = None;
        if let Some(cut) = declared {
            match self.declared_search(claim, cut) {
                Err(Failure::Undecided(why)) => reason = Some(why),
                outcome => return outcome.map(Verdict::Proved),
            }
        }
        let mut miscounted = None;
        let proposed = cuts::proposed(self.circuit, claim, self.question.iterations);
        for cut in named
            .into_iter()
            .chain(proposed.unwrap_or_default())
            .filter(|&cut| Some(cut) != declared)
        {
            // A part that goes wrong may only show that the guess was bad.
            match kernel::prove_search(claim, self.circuit, &cut, self.hints) {
                Ok(proof)
                    if !self.has_claimed_iterations(&proof)
                        && self.may_hide_iterations(&proof).unwrap_or(true) =>
                {
                    miscounted = miscounted.or(Some(proof));
                }
                Ok(proof) => return Ok(Verdict::Proved(proof)),
                Err(Failure::Interrupted) => return Err(Failure::Interrupted),
                Err(Failure::Undecided(_) | Failure::Refuted(_)) => {}
            }
        }
        let claimed = self.question.iterations;
        let outcomes = Simulation::run(claim, self.circuit, &readout.bits).and_then(|simulated| {
            simulated.check(claim, claimed).or_else(|failure| {
                // Once the whole is seen to be no ideal search, a broken part says why.
                witnesses::first_mistake(self.circuit, claim, self.hints).and(Err(failure))
            })
        });
        match (outcomes, miscounted) {
            (Ok(outcomes), _) => Ok(Verdict::Consistent(outcomes)),
            (Err(Failure::Undecided(_) | Failure::Refuted(_)), Some(proof)) => {
                Ok(Verdict::Proved(proof))
            }
            (Err(Failure::Undecided(why)), None) => {
                let reason = match (reason, erasures::check(self.circuit, self.watch)) {
                    (Some(reason), _) | (None, Err(Failure::Undecided(reason))) => reason,
                    (None, _) => "no parts of a right search were found in its gates".into(),
                };
                Err(Failure::undecided(format!("{reason}, and {why}")))
            }
            (Err(failure), _) => Err(failure),
        }
    }

    /// Whether the circuit may make more iterations than the proof found. With nothing to amplify,
    /// several pass for one, or for a part of the preparation. But none is without a phase or a qubit
    /// that is rotated twice.
    fn may_hide_iterations(&self, proof: &Proof) -> Attempt<bool> {
        if proof.facts().has_both_kinds {
            return Ok(false);
        }
        let (ops, _) = kernel::lower::lower(&kernel::all_gates(self.circuit, &[], self.watch)?);
        Ok(ops.iter().any(|op| matches!(op, Op::Phase { .. }))
            || !ops.iter().filter(|op| op.is_branch()).map(Op::target).all_unique())
    }

    /// Whether the search for a flaw may say more than the kernel has. It can name a wrong bound,
    /// and the mistake in an oracle that someone else wrote.
    fn wants_witness(&self, outcome: &Attempt<Proof>) -> bool {
        match outcome {
            Err(Failure::Undecided(_)) => true,
            Err(Failure::Refuted(flaw)) => {
                flaw.condition == Condition::Oracle
                    && (self.question.model.bound().is_some() || self.question.part.is_none())
            }
            Ok(_) | Err(Failure::Interrupted) => false,
        }
    }

    fn has_claimed_iterations(&self, proof: &Proof) -> bool {
        let made = proof.facts().schedule.as_ref().map(|schedule| &schedule.iterations);
        self.question.iterations.is_none_or(|claimed| made == Some(claimed))
    }

    fn declared_search(&self, claim: &Claim, cut: kernel::Cut) -> Attempt<Proof> {
        let mut outcome = kernel::prove_search(claim, self.circuit, &cut, self.hints);
        if self.wants_witness(&outcome) {
            outcome = witnesses::against_search(self.circuit, &cut, claim, self.hints).and(outcome);
        }
        let first: Vec<_> = (0..claim.search.len()).map(Qubit::new).collect();
        if matches!(outcome, Err(Failure::Refuted(_)))
            && claim.search != first
            && kernel::prove_search(&self.claim(&first, true)?, self.circuit, &cut, self.hints)
                .is_ok()
        {
            let message =
                "the gates are right, but the search qubits are not measured in the layout's order";
            return Err(Failure::refuted(Condition::Measurement, message));
        }
        outcome
    }
}

/// Why the circuit's qubits and measurements do not fit the layout, if they do not.
pub fn misfit(
    circuit: &Circuit,
    layout: &Layout,
    register: Option<&str>,
) -> Result<Option<String>> {
    let flaw = Readout::of(circuit, layout.width(), register)?.err();
    Ok(flaw.filter(|_| !only_measures_midway(circuit)).map(|flaw| flaw.message))
}
