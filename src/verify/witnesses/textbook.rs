//! Finds the first mistake in a search that is written as in a textbook, and is seen to misbehave.
//!
//! Such a search starts with a Hadamard on each search qubit, and its diffuser with a layer of them.
//! That tells its parts apart even where they are wrong, and need not repeat or undo each other.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::{diagnose, diffuser, only_flaws};
use crate::analysis::ops::{Op, column};
use crate::circuit::{Circuit, Gate, Qubit, mirror};
use crate::verify::failure::{Attempt, Condition, Failure, Flaw};
use crate::verify::kernel::marker::Marker;
use crate::verify::kernel::trial::{State, basis_state, evolve};
use crate::verify::kernel::{self, Claim, Hints, lower};

/// A smaller amplitude is put down to rounding.
const FAINT: f64 = 1e-6;

/// Hadamards that put qubits in superposition, with no gate on two qubits among them.
struct Layer {
    /// The place of the first.
    start: usize,
    qubits: Vec<Qubit>,
    /// The qubits that are in superposition already.
    superposed: Vec<Qubit>,
}

struct Search<'a> {
    /// All but the first Hadamard on each search qubit.
    gates: Vec<Gate>,
    width: usize,
    claim: &'a Claim<'a>,
    hints: &'a dyn Hints,
}

/// Fails with the flaw, if it finds one in the preparation or the first iteration.
pub fn first_mistake(circuit: &Circuit, claim: &Claim, hints: &dyn Hints) -> Attempt<()> {
    only_flaws(|| {
        let has_every_code = claim.space.size().bits() > claim.search.len() as u64;
        Failure::unless(claim.is_uniform && has_every_code, "it does not start with Hadamards")?;
        let gates =
            after_preparation(kernel::all_gates(circuit, &claim.search, claim.watch)?, claim)?;
        Search { gates, width: circuit.qubit_count(), claim, hints }.check_first_iteration()
    })
}

/// The fewest Hadamards that count as a layer. A controlled gate is spelt with one or two.
fn least_layer(claim: &Claim) -> usize {
    (claim.search.len() / 2 + 1).max(claim.search.len().min(3))
}

fn after_preparation(mut gates: Vec<Gate>, claim: &Claim) -> Attempt<Vec<Gate>> {
    let mut unprepared = vec![];
    for &qubit in &claim.search {
        match gates.iter().position(|gate| gate.qubits().contains(&qubit)) {
            Some(first) if gates[first] == Gate::H(qubit) => _ = gates.remove(first),
            Some(first) if is_rotation(&gates[first]) => {
                return Err(Failure::undecided("its Hadamards are spelt in other ways"));
            }
            _ => unprepared.push(qubit),
        }
    }
    let is_textbook = 2 * unprepared.len() < claim.search.len();
    Failure::unless(is_textbook, "it does not start with Hadamards")?;
    if unprepared.is_empty() {
        return Ok(gates);
    }
    let message =
        format!("the search does not start with a Hadamard on {}", claim.names(&unprepared));
    Err(Failure::refuted(Condition::Preparation, message))
}

impl Search<'_> {
    fn check_first_iteration(&self) -> Attempt<()> {
        let claim = self.claim;
        let mut state = basis_state([], self.width);
        for run in runs(&self.gates) {
            let layer = self.layer(run, &mut state)?;
            let Some(layer) = layer.filter(|it| it.qubits.len() >= least_layer(claim)) else {
                continue;
            };
            let (oracle, rest) = self.gates.split_at(layer.start);
            let setup = layer.superposed.iter().flat_map(|&it| kickback(oracle, it)).collect_vec();
            let on_search = layer.qubits.iter().filter(|it| claim.search.contains(it)).count();
            match self.check_oracle(oracle, &setup) {
                Ok(()) => return self.check_diffuser(oracle, rest, &setup, &layer),
                // Hadamards on ancillas may be a part of the oracle.
                Err(Failure::Refuted(_)) if on_search < least_layer(claim) => {}
                failure => return failure,
            }
        }
        Ok(())
    }

    /// Takes the state through a run, and notes which Hadamards in it meet a qubit with one value.
    fn layer(&self, run: Range<usize>, state: &mut State) -> Attempt<Option<Layer>> {
        let (mut layer, search) = (None::<Layer>, &self.claim.search);
        for place in run {
            let gate = &self.gates[place];
            if let Gate::H(qubit) = *gate
                && !is_superposed(state, qubit)
                && (search.contains(&qubit) || !makes_minus(&kickback(&self.gates, qubit)))
            {
                // Those on ancillas that come before any on a search qubit end a controlled gate.
                let is_aside =
                    |layer: &mut Layer| !layer.qubits.iter().any(|it| search.contains(it));
                layer.take_if(|layer| search.contains(&qubit) && is_aside(layer));
                let all = (0..self.width).map(Qubit::new);
                let superposed = || all.filter(|&it| is_superposed(state, it)).collect();
                let new = || Layer { start: place, qubits: vec![], superposed: superposed() };
                let qubits = &mut layer.get_or_insert_with(new).qubits;
                if !qubits.contains(&qubit) {
                    qubits.push(qubit);
                }
            }
            let (ops, _) = lower::lower(std::slice::from_ref(gate));
            (*state, _) = evolve(std::mem::take(state), &ops, self.claim.watch)?;
        }
        Ok(layer.filter(|layer| !layer.superposed.iter().any(|it| search.contains(it))))
    }

    /// The oracle's gates include the `setup` of its ancillas, which is undone after them.
    fn check_oracle(&self, gates: &[Gate], setup: &[Gate]) -> Attempt<()> {
        let gates = gates.iter().cloned().chain(mirror(setup)).collect();
        let oracle = Marker::new(gates, self.width, self.hints, self.claim.watch)?;
        diagnose(&oracle, self.claim).map_err(|failure| match failure {
            Failure::Refuted(flaw) => Failure::Refuted(Flaw {
                message: format!("in its first call, {}", flaw.message),
                ..flaw
            }),
            other => other,
        })
    }

    /// The diffuser lasts until the oracle is called again, or to the last gate that is not for
    /// kickback.
    fn check_diffuser(
        &self,
        oracle: &[Gate],
        rest: &[Gate],
        setup: &[Gate],
        layer: &Layer,
    ) -> Attempt<()> {
        let claim = self.claim;
        let mut call = oracle.to_vec();
        for gate in setup {
            if let Some(place) = call.iter().position(|own| own == gate) {
                call.remove(place);
            }
        }
        let is_aside = |gate: &&Gate| gate.qubits().iter().all(|it| layer.superposed.contains(it));
        let last = rest.len() - rest.iter().rev().take_while(is_aside).count();
        let is_layer = |run: &Range<usize>| {
            let turned = rest[run.clone()].iter().filter(|it| matches!(it, Gate::H(_)));
            turned.unique().count() >= least_layer(claim)
        };
        let mut later_layers = runs(rest).filter(is_layer).skip(1).map(|run| run.start);
        let closing = later_layers.next().unwrap_or(last);
        let next_call =
            (closing..last).find(|&at| !call.is_empty() && rest[at..].starts_with(&call));
        let end = next_call.unwrap_or(last);
        Failure::unless(later_layers.all(|start| start >= end), "its iterations differ")?;
        let gates = &rest[..end];

        let prepared =
            chain!(claim.search.iter().map(|&it| Gate::H(it)), setup.iter().cloned()).collect_vec();
        let try_between = |flips: &[Gate]| {
            let core = chain!(flips, &prepared, gates).cloned();
            let core = chain!(core, mirror(&prepared), flips.iter().cloned()).collect();
            diffuser::try_out(&Marker::plain(core, self.width), &prepared, claim)
        };
        let outcome = try_between(&[]);
        let Err(Failure::Refuted(mut flaw)) = outcome else { return outcome };
        let without = |all: &[Qubit], some: &[Qubit]| {
            all.iter().copied().filter(|it| !some.contains(it)).collect_vec()
        };
        let missing = without(&claim.search, &layer.qubits);
        let extra = without(&layer.qubits, &claim.search);
        if !missing.is_empty() {
            flaw.message = format!(
                "the diffuser starts with Hadamards on {}, and leaves out {}",
                claim.names(&layer.qubits),
                claim.names(&missing)
            );
        } else if !extra.is_empty() {
            flaw.message = format!(
                "the diffuser starts with Hadamards on {} too, and should take only the search qubits",
                claim.names(&extra)
            );
        } else if try_between(&claim.search.iter().map(|&it| Gate::X(it)).collect_vec()).is_ok() {
            flaw.message =
                "between its Hadamards, the diffuser gives its phase to all ones in place \
                            of all zeros: it lacks an X on each qubit, before and after"
                    .into();
        }
        Err(Failure::Refuted(flaw))
    }
}

/// Stretches of gates on one qubit, each with the wider gate that ends it.
fn runs(gates: &[Gate]) -> impl Iterator<Item = Range<usize>> {
    gates.split_inclusive(|gate| gate.qubits().len() > 1).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    })
}

/// The first gates on an ancilla that put it in |−⟩, or else in any superposition.
fn kickback(gates: &[Gate], qubit: Qubit) -> Vec<Gate> {
    let own = gates.iter().filter(|gate| gate.qubits().contains(&qubit));
    let mut leading = own.take_while(|gate| gate.qubits().len() == 1).cloned().collect_vec();
    let is_minus = |&length: &usize| makes_minus(&leading[..length]);
    let to_rotation = leading.iter().position(is_rotation).map_or(0, |place| place + 1);
    let length = (1..=leading.len()).find(is_minus).unwrap_or(to_rotation);
    leading.truncate(length);
    leading
}

/// Whether gates on one qubit take it from 0 to |−⟩.
fn makes_minus(gates: &[Gate]) -> bool {
    let alone = gates.iter().map(|gate| gate.map_qubits(|_| Qubit(0))).collect_vec();
    let state = column(&lower::lower(&alone).0, 1, 0);
    (state[0] + state[1]).norm() < FAINT
}

fn is_rotation(gate: &Gate) -> bool {
    lower::lower(std::slice::from_ref(gate)).0.iter().any(Op::is_branch)
}

fn is_superposed(state: &State, qubit: Qubit) -> bool {
    let likely = state.iter().filter(|(_, amplitude)| amplitude.norm() > FAINT);
    !likely.map(|(bits, _)| bits[qubit.index()]).all_equal()
}
