//! Proves a circuit against a model and a layout, from its gates alone.
//!
//! The [`outline`] cuts the circuit into parts. The [`candidates`], the [`preparation`] and each
//! [`diffuser`] are then proved a few qubits at a time. An oracle has to be proved whole: its
//! [`marking`] becomes a Boolean condition, which [`logic`] compares with the model's rules.
//! `docs/proof.md` has the argument.

mod candidates;
mod cluster;
mod diffuser;
mod logic;
mod marking;
mod op;
mod outline;
mod phase;
mod preparation;
mod space;
mod sparse;
mod tally;
mod verdict;

pub use verdict::{Condition, Counterexample, Flaw, Method, Proof, Verdict};

use num_bigint::BigUint;

use self::marking::{Defect, Outcome};
use self::op::Op;
use self::phase::{Phase, Precision};
use self::space::Space;
use crate::circuit::{Angle, Circuit};
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::model::{Model, Value};
use crate::{Error, Result, Watch};

/// What a circuit is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A preparation, iterations of an oracle and a diffuser, and measurements.
    Search,
    /// One sign flip on the solutions, right on every basis state of the search qubits.
    Oracle,
}

/// Decides whether the circuit is a right search, or oracle, for the model.
///
/// `witnesses` are some of the model's solutions. They help to find a flaw, and no proof rests on
/// them. The only error is [`Error::Interrupted`].
pub fn verify(
    circuit: &Circuit,
    model: &Model,
    layout: &Layout,
    part: Part,
    witnesses: &[Vec<Value>],
    watch: &dyn Watch,
) -> Result<Verdict> {
    use crate::model::Constraint::{Clause, Table};
    if model.constraints().iter().any(|rule| matches!(rule, Clause(_) | Table { .. })) {
        return Ok(Verdict::Undecided("there is no rule for clauses and tables".into()));
    }
    match prove(circuit, model, layout, part, witnesses, watch) {
        Ok(proof) => Ok(Verdict::Proved(proof)),
        Err(Stop::Wrong(flaw)) => Ok(Verdict::Wrong(flaw)),
        Err(Stop::Undecided(reason)) => Ok(Verdict::Undecided(reason)),
        Err(Stop::Interrupted) => Err(Error::Interrupted),
    }
}

/// Why a proof did not reach its end.
enum Stop {
    Wrong(Flaw),
    Undecided(String),
    Interrupted,
}

type Check<T> = Result<T, Stop>;

/// What every step of a proof works with.
#[derive(Clone, Copy)]
struct Context<'a> {
    space: &'a Space<'a>,
    precision: Precision,
    witnesses: &'a [Vec<Value>],
    watch: &'a dyn Watch,
}

impl Stop {
    fn wrong(condition: Condition, message: impl Into<String>) -> Self {
        Self::Wrong(Flaw { condition, message: message.into(), counterexample: None })
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            other => Self::Undecided(other.to_string()),
        }
    }
}

/// Holds on to the first undecided step, since a later one may still find a flaw.
#[derive(Default)]
struct Doubts(Option<String>);

impl Doubts {
    fn note<T>(&mut self, step: Check<T>) -> Check<Option<T>> {
        match step {
            Err(Stop::Undecided(reason)) => {
                self.0.get_or_insert(reason);
                Ok(None)
            }
            step => step.map(Some),
        }
    }

    fn settle(self, proof: Proof) -> Check<Proof> {
        self.0.map_or(Ok(proof), |reason| Err(Stop::Undecided(reason)))
    }
}

fn prove(
    circuit: &Circuit,
    model: &Model,
    layout: &Layout,
    part: Part,
    witnesses: &[Vec<Value>],
    watch: &dyn Watch,
) -> Check<Proof> {
    candidates::check_layout(circuit, model, layout)?;
    let space = &Space::new(model, layout, part);
    let context = |iterations: &BigUint| Context {
        space,
        precision: Precision::of(&space.size(), iterations),
        witnesses,
        watch,
    };
    let mut doubts = Doubts::default();
    doubts.note(candidates::check_complete(space, witnesses, watch))?;
    let proof = match part {
        Part::Oracle => prove_sign_flip(&outline::oracle(circuit)?, &context(&BigUint::ZERO))?,
        Part::Search => {
            let outline = outline::search(circuit, space)?;
            let iterations = outline.rounds.iter().map(|(times, _)| times).sum();
            doubts.note(preparation::check(&outline.preparation, space, watch))?;
            let (method, phase) = prove_rounds(&outline, &context(&iterations), &mut doubts)?;
            Proof { method, schedule: Some(Schedule { iterations, phase }) }
        }
    };
    doubts.settle(proof)
}

fn prove_sign_flip(ops: &[Op], context: &Context) -> Check<Proof> {
    let (method, phase) = prove_oracle(ops, context)?;
    match phase.filter(|phase| !context.precision.same(phase, &Phase::pi(1, 1))) {
        None => Ok(Proof { method, schedule: None }),
        Some(phase) => {
            let message = format!("the oracle applies the phase {phase}, which is no sign flip");
            Err(Stop::wrong(Condition::Oracle, message))
        }
    }
}

/// The method, and the phase that all oracles and diffusers share.
fn prove_rounds(
    outline: &outline::Outline,
    context: &Context,
    doubts: &mut Doubts,
) -> Check<(Method, Angle)> {
    let (mut method, mut shared) = (Method::Symbolic, None::<Phase>);
    for (_, iteration) in &outline.rounds {
        let (own_method, marks) = doubts.note(prove_oracle(&iteration.oracle, context))?.unzip();
        let reflects = doubts.note(diffuser::prove(&iteration.diffuser, context))?;
        method = own_method.map_or(method, |own| own.max(method));
        let phases = [(Condition::Oracle, marks), (Condition::Diffuser, reflects)];
        for (condition, phase) in phases {
            let Some(phase) = phase.flatten() else { continue };
            let first = shared.get_or_insert_with(|| phase.clone());
            if !context.precision.same(first, &phase) {
                let message = format!(
                    "the {condition} applies the phase {phase}, which is {} more than the one \
                     before it",
                    &phase - first,
                );
                return Err(Stop::wrong(condition, message));
            }
        }
    }
    let is_plain = |phase: &Phase| context.precision.same(phase, &Phase::pi(1, 1));
    Ok((method, shared.filter(|phase| !is_plain(phase)).map_or(Angle::PI, |phase| phase.angle())))
}

/// The method, and the phase unless all candidates or none are marked.
fn prove_oracle(ops: &[Op], context: &Context) -> Check<(Method, Option<Phase>)> {
    let space = context.space;
    let (defect, candidate) = match marking::prove(ops, context)? {
        Outcome::Proved { method, phase } => return Ok((method, phase)),
        Outcome::Undecided(reason) => {
            return Err(Stop::Undecided(format!("in the oracle, {reason}")));
        }
        Outcome::Refuted(defect, candidate) => (defect, candidate),
    };
    let deed = match defect {
        Defect::Changes(qubit) if space.owner(qubit).is_some() => {
            format!("changes {}", space.qubit_name(qubit))
        }
        Defect::Changes(qubit) => format!("does not return {} to 0", space.qubit_name(qubit)),
        Defect::Branches => "turns a candidate into a superposition".into(),
        Defect::Misses => "does not mark a solution".into(),
        Defect::Marks(phase) => {
            format!("applies the phase {phase} to a candidate that is no solution")
        }
        Defect::Uneven(phase) => format!("gives two solutions phases that differ by {phase}"),
    };
    Err(Stop::Wrong(Flaw {
        condition: Condition::Oracle,
        message: format!("the oracle {deed}"),
        counterexample: Some(space.counterexample(&candidate)),
    }))
}
