//! What is written reads back the same, and keeps to what every reader takes.

use insta::assert_snapshot;
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qcage::Error;
use qcage::circuit::{Angle, Block, Gate, Instruction, Qubit, Unitary, resources};
use qcage::qasm::Style;

use super::*;

fn angles() -> impl Strategy<Value = Angle> {
    use prop::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL};
    let ratio = |(numerator, denominator)| Angle::pi(numerator, denominator);
    prop_oneof![
        (-9..9_i64, 1..9_i64).prop_map(ratio),
        (-i64::MAX..=i64::MAX, 1..=i64::MAX).prop_map(ratio),
        (POSITIVE | NEGATIVE | NORMAL | SUBNORMAL).prop_map(Angle::Radians),
    ]
}

/// A phase by a named angle is left out, since it reads back as the angle's remainder.
fn gates() -> impl Strategy<Value = Gate> {
    let qubits = Just([0, 1, 2].map(Qubit)).prop_shuffle();
    let gate = |([a, b, c], [x, y, z], kind): ([Qubit; 3], [Angle; 3], prop::sample::Index)| {
        use Gate::*;
        let phase = if x.eighths().is_some() { Z(a) } else { Phase(x, a) };
        let turns =
            [phase, Rx(x, a), Ry(x, a), Rz(x, a), U(Box::new([x, y, z]), a), CPhase(x, a, b)];
        let fixed = [X(a), Y(a), H(a), Cx(a, b), Cz(a, b), Ccx(a, b, c), Rccx(a, b, c)];
        kind.get(&[&turns[..], &fixed].concat()).clone()
    };
    (qubits, [angles(), angles(), angles()], any::<prop::sample::Index>()).prop_map(gate)
}

/// The gates as a block that is repeated, and then a measurement, a reset and a condition.
pub fn repeated(gates: &[Gate], times: impl Into<BigUint>) -> Circuit {
    let mut circuit = read("measure q[1] -> c[2]; reset q[0]; if(c==4) x q[1];");
    let body = gates.iter().cloned().map(Unitary::Gate).collect();
    let block = circuit.define(Block { name: "g_step".into(), width: 3, body });
    let call = Unitary::call(block, [2, 0, 1].map(Qubit).into(), times);
    circuit.body.insert(0, Instruction::Apply(call));
    circuit
}

fn round_trip(circuit: &Circuit, style: Style) -> Circuit {
    read_whole(&qasm::write(circuit, &[], style).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn blocks_read_back_exactly(gates in prop::collection::vec(gates(), 0..20), digits in 0..40_u32) {
        // Between these, a repeat is up to a megabyte of plain calls.
        let times = BigUint::from(7_u8).pow(if digits < 10 { digits % 3 } else { digits });
        let circuit = repeated(&gates, times);
        let again = round_trip(&circuit, Style::Blocks);
        prop_assert_eq!((again.blocks, again.body), (circuit.blocks, circuit.body));
    }

    #[test]
    fn a_repeat_costs_what_its_flat_file_does(gates in prop::collection::vec(gates(), 0..8), times in 0..40_u8) {
        let circuit = repeated(&gates, times);
        let flat = round_trip(&circuit, Style::Flat);
        prop_assert!(flat.blocks.is_empty());
        // A flat file spells its relative Toffolis out, so it does not say which gates were one.
        let [flat, whole] = [&flat, &circuit].map(resources::of_circuit).map(|mut cost| {
            (cost.toffoli, cost.toffoli_depth) = Default::default();
            cost
        });
        prop_assert_eq!(flat, whole);
    }
}

#[test]
fn names_numbers_and_comments_are_made_portable() {
    let circuit = read_whole(
        "include \"qelib1.inc\"; qreg In[1]; qreg x[2]; qreg none[0]; creg keys[1];
         gate mcx a,b,c { rccx a,b,c; p(1e-5) a; rx(3) b; ry(1e22) c; p(-pi/4) c; }
         mcx In[0],x[0],x[1]; swap x[0],x[1]; measure In -> keys;",
    );
    let header = ["plain".into(), "two\nlines\rx q; é".into()];
    assert_snapshot!(qasm::write(&circuit.unwrap(), &header, Style::Blocks).unwrap());
}

#[test]
fn a_file_that_could_not_be_read_back_is_refused() {
    let endless = |digits| repeated(&[Gate::X(Qubit(0))], BigUint::from(10_u8).pow(digits));
    assert!(matches!(qasm::write(&endless(9), &[], Style::Flat), Err(Error::Limit(_))));
    assert!(matches!(qasm::write(&endless(5000), &[], Style::Blocks), Err(Error::Limit(_))));
    let self_testing = read("if(c==0) measure q -> c;");
    assert!(matches!(qasm::write(&self_testing, &[], Style::Blocks), Err(Error::Usage(_))));
}
