//! The only code that can make a [`Proof`].
//!
//! It applies the rules that `docs/internals/prover.md` lists, each named where it is implemented.
//! Whatever has to be guessed comes from outside, as a [`Cut`] or through [`Hints`], and is checked
//! here. So a bad guess can only fail.

mod case;
mod cut;
pub mod formula;
pub mod logic;
pub mod lower;
pub mod marker;
mod marks;
mod mirror;
pub mod preparation;
mod promises;
pub mod rewrite;
pub mod rules;
pub mod solutions;
pub mod space;
mod tree;
pub mod trial;

use itertools::Itertools;
use num_traits::{ToPrimitive, Zero};

pub use self::cut::{Cut, Parts, all_gates, unitaries};
use self::logic::Marking;
use self::logic::listing::Listing;
use self::marker::Marker;
use self::rules::{RuleId, Rules};
use self::space::CandidateSpace;
use super::failure::{Attempt, Condition, Counterexample, Failure, Flaw, ProofMethod};
use crate::Watch;
use crate::analysis::Window;
use crate::analysis::ops::{Op, Turn};
use crate::circuit::{Angle, Circuit, Gate, Qubit, Register, mirror, qubit_name};
use crate::grover::{Schedule, Share};
use crate::model::{Model, VariableId};

/// The most by which all rounding together may move the final state.
pub const MAX_ERROR: f64 = 1e-6;

const MAY_BE_EMPTY: &str = "a branch of its preparation may be empty";
const TOO_ROUNDED: &str = "so many iterations could amplify the rounding of its gates";

/// What a circuit is held against.
pub struct Claim<'a> {
    pub space: CandidateSpace<'a>,
    /// The qubit of each search bit. They are distinct.
    pub search: Vec<Qubit>,
    /// The circuit's, by which a flaw names a qubit.
    pub registers: &'a [Register],
    /// Whether the preparation must give all candidates one amplitude, or may be any tree.
    pub is_uniform: bool,
    /// Whether a success probability is claimed too, so that a tree's solutions are worth a long list.
    pub has_probability: bool,
    /// A smaller deviation is counted as rounding, and not as a flaw.
    pub tolerance: f64,
    pub watch: &'a dyn Watch,
}

/// The guesses that a proof needs on its way.
pub trait Hints {
    /// Steps that rewrite the ops with fewer branches.
    fn windows(&self, ops: &[Op], width: usize) -> Vec<Window>;
    /// The places of the ops, in an order in which their flips read the same from both ends.
    fn mirrored_order(&self, ops: &[Op], width: usize) -> Vec<usize>;
    /// Sets of variables that the model keeps apart pair by pair, and the oracle may by counting.
    fn cliques(&self, model: &Model) -> Vec<Vec<VariableId>>;
    /// Takes the marking through its steps.
    fn argue(&self, marking: &mut Marking) -> Attempt<()>;
    /// The methods to try on the tree that the ops prepare, in order.
    fn tree_methods(&self, ops: &[Op], width: usize, model: &Model) -> Vec<ProofMethod>;
    /// Takes the marking of a tree through its steps.
    fn argue_by_clauses(&self, marking: &mut Marking) -> Attempt<()>;
    /// Multiples of inequalities, whose sum may shorten the count of the solutions.
    fn multipliers(&self, _: &Rules) -> Vec<(RuleId, u32)> {
        vec![]
    }
    /// Lists the claim's solutions, and shows that there are no others.
    fn list(&self, listing: &mut Listing, claim: &Claim) -> Attempt<()>;
}

/// A claim that was shown to be true.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof(Facts);

#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    pub method: ProofMethod,
    /// The iterations and the phase that the gates have, or `None` for a lone oracle.
    pub schedule: Option<Schedule>,
    /// How many solutions there are, if the proof counted them.
    pub solutions: Option<u64>,
    /// The solutions' share of a tree, if the proof listed them.
    pub share: Option<Share>,
    /// Whether both solutions and other candidates were seen among the prepared states.
    pub has_both_kinds: bool,
    /// Bounds on rounding: in that share's root, as a part of it, and in the final state otherwise.
    pub relative_error: f64,
    pub error: f64,
}

impl Proof {
    pub fn facts(&self) -> &Facts {
        &self.0
    }

    fn new(facts: Facts) -> Attempt<Self> {
        // A coin whose odds may be 0 has no bound on its relative error.
        Failure::unless(facts.relative_error <= MAX_ERROR, MAY_BE_EMPTY)?;
        Failure::unless(facts.error <= MAX_ERROR, TOO_ROUNDED).map(|()| Self(facts))
    }
}

impl Facts {
    fn exact(method: ProofMethod, schedule: Option<Schedule>) -> Self {
        Self {
            method,
            schedule,
            solutions: None,
            share: None,
            has_both_kinds: false,
            relative_error: 0.0,
            error: 0.0,
        }
    }
}

/// Rule *Oracle*: the circuit flips the sign of exactly the solutions, or else flips `output` for
/// exactly those. Between Hadamards on the output, that is a sign flip where the output is 1 too.
pub fn prove_oracle(
    claim: &mut Claim,
    circuit: &Circuit,
    output: Option<Qubit>,
    hints: &dyn Hints,
) -> Attempt<Proof> {
    claim.check(circuit)?;
    let is_free = |it: Qubit| it.index() < circuit.qubit_count() && !claim.search.contains(&it);
    Failure::unless(output.is_none_or(is_free), "there is no such output")?;
    let inputs = claim.search.iter().copied().chain(output).collect_vec();
    let mut gates = cut::all_gates(circuit, &inputs, claim.watch)?;
    if let Some(output) = output {
        gates = [&[Gate::H(output)], &gates[..], &[Gate::H(output)]].concat();
    }
    let rules = Rules::new(&claim.space);
    solutions::check_candidates(&claim.space, &rules, claim.watch)?;
    if let Some(output) = output {
        claim.space.push(1, vec![], vec![None, Some(vec![])]);
        claim.search.push(output);
    }
    let oracle = Marker::new(gates, circuit.qubit_count(), hints, claim.watch)?;
    // A search would call it about this often.
    let calls = (claim.space.width() as f64 / 2.0).exp2();
    Failure::unless(repeated(oracle.error, calls) <= MAX_ERROR, TOO_ROUNDED)?;
    let marks = oracle.prove(claim, hints)?;
    let error = marks.error + agreement(marks.phase, Some(Turn::HALF), claim, Condition::Oracle)?;
    Proof::new(Facts { error: repeated(error, calls), ..Facts::exact(marks.method, None) })
}

/// Rule *Search*: let P prepare a state that has every solution. If each iteration applies a phase
/// to exactly the solutions, undoes P, applies the same phase to exactly the zero state and does P
/// again, then the circuit is amplitude amplification, and its success follows by formula.
pub fn prove_search(
    claim: &Claim,
    circuit: &Circuit,
    cut: &Cut,
    hints: &dyn Hints,
) -> Attempt<Proof> {
    let (parts, width, watch) = (cut.check(circuit, claim)?, circuit.qubit_count(), claim.watch);
    let prepared = lower::tidy(parts.preparation.clone());
    let between = |outer: &[Gate], inner: &[Gate]| {
        let gates = outer.iter().chain(inner).cloned().chain(mirror(outer));
        Marker::new(gates.collect(), width, hints, watch)
    };
    let mut facts = Facts::exact(ProofMethod::Symbolic, None);
    let iterates = !parts.iterations.is_zero();
    let calls = 2.0 * parts.iterations.to_f64().unwrap_or(f64::MAX) + 1.0;

    let (marks, turned) = if claim.is_uniform {
        solutions::check_candidates(&claim.space, &Rules::new(&claim.space), watch)?;
        let uniform = preparation::check_uniform(&prepared, claim, width)?;
        (facts.relative_error, facts.error) =
            (uniform.relative_error, repeated(uniform.leak, calls));
        // Ancillas that the preparation sets up, such as one for kickback, are 0 outside it.
        let oracle =
            iterates.then(|| between(&uniform.on_ancillas, &parts.oracle)?.prove(claim, hints));
        let marks = oracle.transpose()?;
        facts.has_both_kinds = marks.as_ref().is_some_and(|it| it.phase.is_some());
        (marks, claim.search.clone())
    } else {
        let oracle = iterates.then(|| between(&[], &parts.oracle)).transpose()?;
        let tree = tree::prove(&prepared, oracle.as_ref(), claim, width, hints)?;
        (facts.solutions, facts.share) =
            tree.solutions.map(|(count, weight)| (count, Share::of_float(weight))).unzip();
        (facts.relative_error, facts.has_both_kinds) = (tree.relative_error, tree.has_both_kinds);
        (Some(tree.marks), tree.turned)
    };

    let mut phase = None;
    if let Some(marks) = &marks {
        facts.method = marks.method;
    }
    if let Some(marks) = marks.filter(|_| iterates) {
        let reflects =
            between(&prepared, &parts.diffuser)?.prove_zero_test(&turned, claim, hints)?;
        let mismatch = agreement(reflects.phase, marks.phase, claim, Condition::Diffuser)?;
        facts.error += repeated(marks.error + reflects.error + mismatch, calls);
        phase = marks.phase.or(reflects.phase);
    }
    let phase = phase.map_or(Angle::PI, Turn::angle);
    Proof::new(Facts { schedule: Some(Schedule { iterations: parts.iterations, phase }), ..facts })
}

/// An error that is made so many times. An exact step stays exact however often it is taken.
fn repeated(error: f64, times: f64) -> f64 {
    if error == 0.0 { 0.0 } else { error * times }
}

/// By how much two phases differ. One that marks everything or nothing is `None`, and fits any.
fn agreement(
    found: Option<Turn>,
    due: Option<Turn>,
    claim: &Claim,
    part: Condition,
) -> Attempt<f64> {
    let Some((found, due)) = found.zip(due) else { return Ok(0.0) };
    let difference = (found - due).angle().radians().abs();
    if difference > claim.tolerance {
        let [found, due] = [found, due].map(|turn| turn.angle().radians());
        let message = format!("the {part} applies the phase {found:?}, where {due:?} is due");
        return Err(Failure::Refuted(Flaw::new(part, message)));
    }
    Ok(difference)
}

impl Claim<'_> {
    /// Fails unless there is a qubit of the circuit for each search bit.
    pub fn check(&self, circuit: &Circuit) -> Attempt<()> {
        let exist = self.search.iter().all(|qubit| qubit.index() < circuit.qubit_count());
        let fits = self.search.len() == self.space.width() && self.search.iter().all_unique();
        Failure::unless(exist && fits, "the search qubits do not fit the layout")
    }

    /// Qubits as the file names them.
    pub fn names(&self, qubits: &[Qubit]) -> String {
        qubits.iter().filter_map(|&qubit| qubit_name(self.registers, qubit)).join(", ")
    }

    pub fn counterexample(&self, bits: &[bool]) -> Counterexample {
        Counterexample { bits: Some(bits.to_vec()), values: self.space.values(bits) }
    }
}
