//! Looks for inputs on which a part goes wrong, and runs its gates on them. No proof depends on this.

mod diffuser;
mod misreadings;
mod probes;
mod textbook;
mod trajectories;

use itertools::Itertools;

pub use self::textbook::first_mistake;
pub use self::trajectories::against_measurements;
use super::failure::{Attempt, Failure, Flaw};
use super::kernel::marker::Marker;
use super::kernel::trial::{Trial, basis_state, evolve};
use super::kernel::{self, Claim, Cut, Hints, lower, preparation};
use crate::Watch;
use crate::circuit::{Circuit, Gate, Qubit, mirror};

/// Fails with the flaw, if it finds one in a lone oracle. The claim includes any `output`.
pub fn against_oracle(
    circuit: &Circuit,
    output: Option<Qubit>,
    claim: &Claim,
    hints: &dyn Hints,
) -> Attempt<()> {
    only_flaws(|| {
        let inputs = claim.search.iter().copied().chain(output).collect_vec();
        let (turn, gates) =
            (output.map(Gate::H), kernel::all_gates(circuit, &inputs, claim.watch)?);
        let gates = itertools::chain!(turn.clone(), gates, turn).collect();
        diagnose(&Marker::new(gates, circuit.qubit_count(), hints, claim.watch)?, claim)
    })
}

/// Fails with the flaw, if it finds one in the oracle or the diffuser.
pub fn against_search(
    circuit: &Circuit,
    cut: &Cut,
    claim: &Claim,
    hints: &dyn Hints,
) -> Attempt<()> {
    only_flaws(|| {
        let (parts, width) = (cut.check(circuit, claim)?, circuit.qubit_count());
        Failure::unless(
            !parts.diffuser.is_empty() || !parts.oracle.is_empty(),
            "there is no iteration",
        )?;
        let prepared = lower::tidy(parts.preparation);
        let core = itertools::chain!(prepared.iter().cloned(), parts.diffuser, mirror(&prepared))
            .collect();
        only_flaws(|| diffuser::try_out(&Marker::plain(core, width), &prepared, claim))?;
        // A tree's oracle reads what the preparation leaves behind, and has been run on every leaf.
        let clusters = preparation::clusters(&prepared, claim, width);
        let is_plain = claim.is_uniform
            && clusters.iter().flat_map(|it| &it.qubits).all(|it| claim.search.contains(it));
        Failure::unless(is_plain, "the oracle does not start from clean ancillas")?;
        let oracle = Marker::new(parts.oracle, width, hints, claim.watch)?;
        // A compiled oracle for an objective may be right for another bound.
        match claim.space.model.bound() {
            Some(_) => diagnose(&oracle, claim),
            None => try_oracle(&oracle, claim),
        }
    })
}

/// A search for a flaw that cannot go on has just found none.
fn only_flaws(search: impl FnOnce() -> Attempt<()>) -> Attempt<()> {
    match search() {
        Err(Failure::Undecided(_)) => Ok(()),
        outcome => outcome,
    }
}

/// Tries an oracle, and has any flaw say how it misreads the puzzle.
fn diagnose(oracle: &Marker, claim: &Claim) -> Attempt<()> {
    try_oracle(oracle, claim).map_err(|failure| match failure {
        Failure::Refuted(flaw) => {
            Failure::Refuted(Flaw { misreading: misreadings::find(oracle, claim), ..flaw })
        }
        other => other,
    })
}

fn try_oracle(oracle: &Marker, claim: &Claim) -> Attempt<()> {
    let mut trial = Trial::new(oracle, claim);
    let most = (probes::WORK / Trial::cost(oracle, &claim.space)).max(64) as usize;
    let solutions = probes::solutions(claim, None)?;
    trial.run(
        probes::random(&claim.space).take(48).chain(solutions.iter().take(16).cloned()),
        true,
    )?;
    trial.run(solutions.iter().take(most).cloned(), true)?;
    trial.run(probes::beside_bound(claim)?.into_iter(), true)?;
    trial.run(
        solutions.iter().take(4).flat_map(|it| probes::neighbours(&claim.space, it)).take(most),
        true,
    )?;
    trial.run(probes::random(&claim.space).take(most.min(1 << 14)), true)?;
    for dropped in probes::omissions(&claim.space) {
        trial.run(probes::solutions(claim, Some(&dropped))?.into_iter().take(most), true)?;
    }
    Ok(())
}

/// The qubits that are 1 in each basis state that the gates make of one.
fn image(circuit: &Circuit, ones: Vec<Qubit>, watch: &dyn Watch) -> Attempt<Vec<Vec<Qubit>>> {
    let (ops, _) = lower::lower(&lower::tidy(kernel::all_gates(circuit, &ones, watch)?));
    let (state, _) = evolve(basis_state(ones, circuit.qubit_count()), &ops, watch)?;
    let likely = state.into_iter().filter(|(_, amplitude)| amplitude.norm() > 1e-6);
    Ok(likely.map(|(bits, _)| bits.ones().map(Qubit::new).collect()).collect())
}

/// Whether the circuit makes a superposition on the search qubits of the zero state, or moves it by
/// way of one. A search does, and an oracle does not.
pub fn leaves_zero(circuit: &Circuit, search: &[Qubit], watch: &dyn Watch) -> bool {
    let branches = || {
        kernel::all_gates(circuit, &[], watch)
            .map(|gates| lower::lower(&lower::tidy(gates)).0.iter().any(|op| op.is_branch()))
    };
    let moves = || {
        image(circuit, vec![], watch)
            .map(|states| states.iter().flatten().any(|it| search.contains(it)))
    };
    branches().unwrap_or(true) && moves().unwrap_or(true)
}

/// The one ancilla that an oracle flips on a solution, if there is one.
pub fn output(circuit: &Circuit, claim: &Claim) -> Attempt<Option<Qubit>> {
    let Some(solution) = probes::solutions(claim, None)?.pop() else { return Ok(None) };
    let ones = claim.search.iter().zip(solution).filter(|it| it.1).map(|it| *it.0).collect();
    let ones = image(circuit, ones, claim.watch).unwrap_or_default().into_iter().flatten();
    Ok(ones.filter(|qubit| !claim.search.contains(qubit)).exactly_one().ok())
}
