//! Gate counts and depths.

use num_bigint::BigUint;
use qcage::circuit::resources::{self, Cost};
use qcage::circuit::{Angle, Gate, Qubit};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::writing::repeated;
use super::*;

#[test]
fn gates_cost_what_their_spellings_do() {
    for (statements, expected) in [
        ("ccx q[0],q[1],q[2];", [6, 7, 0, 11]),
        ("rccx q[0],q[1],q[2];", [3, 4, 0, 9]),
        ("cz q[0],q[1];", [1, 0, 0, 3]),
        ("cu1(pi/2) q[0],q[1];", [2, 3, 0, 5]),
        ("s q; ry(0.3) q[0]; measure q -> c;", [0, 0, 1, 3]),
    ] {
        let Cost { cx, t, rotations, depth, .. } = resources::of_circuit(&read(statements));
        assert_eq!(
            [cx, t, rotations, depth],
            expected.map(|n: u8| BigUint::from(n)),
            "{statements}"
        );
    }
}

#[test]
fn a_vast_repeat_is_counted_exactly() {
    let times = BigUint::from(10_u8).pow(30);
    let gates = [Gate::H(Qubit(1)), Gate::Cx(Qubit(1), Qubit(2)), Gate::X(Qubit(0))];
    let cost = resources::of_circuit(&repeated(&gates, times.clone()));
    // The linked pair takes two layers a round, and then a measurement and a gate.
    assert_eq!((cost.cx, cost.depth), (times.clone(), times * 2_u8 + 2_u8));
}

#[test]
fn rotations_share_a_layer_only_if_as_much_comes_before_them() {
    for (before, layers) in [
        ("h q[0]; s q[0];", 1_u8),
        ("t q[0];", 2),
        ("t q[0]; cx q[0],q[1];", 1),
        ("t q[0]; t q[1];", 1),
        ("t q[0]; ccx q[0],q[1],q[2];", 1),
    ] {
        let circuit = read(&format!("{before} ry(0.3) q[0]; ry(0.3) q[1];"));
        assert_eq!(resources::of_circuit(&circuit).rotation_depth, layers.into(), "{before}");
    }
}

#[test]
fn a_repeat_has_the_rotation_depth_of_its_rounds_in_a_row() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let mut qubits = [0, 1, 2].map(Qubit);
        let mut gates = vec![Gate::Cx(qubits[0], qubits[1]), Gate::Cx(qubits[1], qubits[2])];
        for _ in 0..random.random_range(0..10) {
            qubits.shuffle(&mut random);
            let [a, b, c] = qubits;
            gates.push(match random.random_range(0..6) {
                0 => Gate::Rccx(a, b, c),
                1 => Gate::Cx(a, b),
                2 => Gate::Phase(Angle::pi(1, 4), a),
                _ => Gate::Ry(Angle::Radians(0.3), a),
            });
        }
        gates.shuffle(&mut random);
        let times = random.random_range(0..40_usize);
        let in_a_row: Vec<_> = std::iter::repeat_n(&gates, times).flatten().cloned().collect();
        let [folded, unrolled] = [repeated(&gates, times), repeated(&in_a_row, 1_u8)]
            .map(|circuit| resources::of_circuit(&circuit).rotation_depth);
        assert_eq!(folded, unrolled, "{times} times {gates:?}");
    }
}
