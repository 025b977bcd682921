//! Gate counts and depths.

use num_bigint::BigUint;
use qcage::circuit::resources::{self, Cost};
use qcage::circuit::{Gate, Qubit};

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
