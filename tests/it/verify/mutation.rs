//! Single changes to the gates of a compiled circuit.

use qcage::circuit::{Angle, Circuit, Gate, Qubit, Unitary};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::synth::run::block;

/// The circuit with the gates of one block changed. `change` also gets the block's width.
pub fn edited(
    circuit: &Circuit,
    name: &str,
    change: impl FnOnce(&mut Vec<Gate>, usize),
) -> Circuit {
    let (mut gates, mut circuit) = (block(circuit, name), circuit.clone());
    let block = circuit.blocks.iter_mut().find(|block| block.name == name).unwrap();
    change(&mut gates, block.width);
    block.body = gates.into_iter().map(Unitary::Gate).collect();
    circuit
}

/// Deletes, inserts, retargets or swaps a gate, or changes an angle. Only with `may_branch` can
/// a new gate make a superposition.
pub fn mutate(gates: &mut Vec<Gate>, width: usize, may_branch: bool, random: &mut ChaCha8Rng) {
    let at = random.random_range(0..gates.len());
    match random.random_range(0..5) {
        0 => _ = gates.remove(at),
        1 => gates.insert(at, any_gate(width, may_branch, random)),
        2 => {
            let (own, new) = (gates[at].qubits(), Qubit::new(random.random_range(0..width)));
            let old = *own.choose(random).unwrap();
            gates[at] = gates[at].map_qubits(|it| match it {
                _ if it == old => new,
                _ if it == new => old,
                _ => it,
            });
        }
        3 if at > 0 => gates.swap(at - 1, at),
        _ => {
            let by = *[1e-3, 0.5, std::f64::consts::PI].choose(random).unwrap();
            turn(&mut gates[at..], by);
        }
    }
}

/// Inserts a gate in the computing half, and its inverse at the same place in the mirror image.
/// Half the time that gate is the one before it, so that both go.
pub fn mutate_both_halves(gates: &mut Vec<Gate>, width: usize, random: &mut ChaCha8Rng) {
    let at = random.random_range(1..gates.len() / 2);
    let gate =
        if random.random() { gates[at - 1].inverse() } else { any_gate(width, false, random) };
    gates.insert(gates.len() - at, gate.inverse());
    gates.insert(at, gate);
}

/// Adds to the first angle among `gates`, and says whether there is one.
pub fn turn(gates: &mut [Gate], by: f64) -> bool {
    let angle = gates.iter_mut().find_map(|gate| match gate {
        Gate::Phase(angle, _) | Gate::CPhase(angle, ..) | Gate::Ry(angle, _) => Some(angle),
        _ => None,
    });
    angle.map(|angle| *angle = Angle::Radians(angle.radians() + by)).is_some()
}

pub fn any_gate(width: usize, may_branch: bool, random: &mut ChaCha8Rng) -> Gate {
    let qubits = index::sample(random, width, 3);
    let [a, b, c] = [0, 1, 2].map(|place| Qubit::new(qubits.index(place)));
    let gates = [
        Gate::X(a),
        Gate::Z(a),
        Gate::Phase(Angle::pi(1, 4), a),
        Gate::Cx(a, b),
        Gate::Cz(a, b),
        Gate::Ccx(a, b, c),
        Gate::Rccx(a, b, c),
        Gate::H(a),
        Gate::Ry(Angle::pi(1, 3), a),
    ];
    gates[..if may_branch { 9 } else { 7 }].choose(random).unwrap().clone()
}
