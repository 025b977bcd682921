//! The passes shorten a circuit and keep its matrix, global phase included.

use proptest::prelude::*;
use qcage::circuit::passes::simplify;
use qcage::circuit::{Angle, Gate, Qubit};

use super::oracles::seeded;
use super::run::{basis_state, evolve};

const WIDTH: usize = 3;

fn simplified(gates: &[Gate]) -> Vec<Gate> {
    let tagged = gates.iter().map(|gate| (gate.clone(), ())).collect();
    simplify(WIDTH, tagged).into_iter().map(|(gate, ())| gate).collect()
}

fn any_gate() -> impl Strategy<Value = Gate> {
    let angle = prop_oneof![
        (-8..=8i64).prop_map(|quarters| Angle::pi(quarters, 2)),
        prop::sample::select(vec![Angle::Radians(0.3), Angle::Radians(-0.3), Angle::pi(1, 3)]),
    ];
    (0..13usize, Just([0, 1, 2].map(Qubit)).prop_shuffle(), angle).prop_map(
        |(kind, [a, b, c], angle)| {
            use Gate::*;
            let gates = [
                X(a),
                Y(a),
                Z(a),
                H(a),
                Phase(angle, a),
                Rx(angle, a),
                Ry(angle, a),
                Rz(angle, a),
                Cx(a, b),
                Cz(a, b),
                CPhase(angle, a, b),
                Ccx(a, b, c),
                Rccx(a, b, c),
            ];
            gates[kind].clone()
        },
    )
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_matrix_stays_the_same(gates in prop::collection::vec(any_gate(), 0..40)) {
        let shorter = simplified(&gates);
        prop_assert!(shorter.len() <= gates.len());
        for column in 0..1 << WIDTH {
            let (mut before, mut after) = (basis_state(WIDTH, column), basis_state(WIDTH, column));
            evolve(&mut before, &gates);
            evolve(&mut after, &shorter);
            prop_assert!(before.iter().zip(after).all(|(a, b)| (a - b).norm() < 1e-12));
        }
    }
}

#[test]
fn gates_cancel_across_those_they_commute_with() {
    use Gate::*;
    let [a, b, c] = [0, 1, 2].map(Qubit);
    assert_eq!(simplified(&[Cx(a, b), Z(a), Cx(c, b), X(b), Cx(a, b)]), [Z(a), Cx(c, b), X(b)]);
    assert_eq!(simplified(&[H(c), Ccx(a, b, c), Cz(a, b), Ccx(b, a, c), H(c)]), [Cz(a, b)]);
    let blocked = [Cx(a, b), Z(b), Cx(a, b)];
    assert_eq!(simplified(&blocked), blocked);
}

#[test]
fn rotations_merge_only_where_that_is_exact() {
    use Gate::*;
    let [a, b] = [0, 1].map(Qubit);
    let t = Phase(Angle::pi(1, 4), a);
    assert_eq!(
        simplified(&[t.clone(), Cx(a, b), t.clone()]),
        [Phase(Angle::pi(1, 2), a), Cx(a, b)]
    );
    assert_eq!(simplified(&[Ry(Angle::PI, a), Ry(Angle::PI, a)]), [Ry(Angle::pi(2, 1), a)]);
    let rounded = [t, Phase(Angle::Radians(0.3), a)];
    assert_eq!(simplified(&rounded), rounded);
}
