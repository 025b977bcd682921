//! A plain simulator: a map from basis states to amplitudes, and one gate at a time.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use num_bigint::BigUint;
use num_complex::Complex64;
use qcage::circuit::{Circuit, Gate, Instruction, Qubit, Unitary};

pub type Distribution = BTreeMap<String, f64>;
pub type State = BTreeMap<u128, Complex64>;

/// The classical bits after some measurements, and the part of the state that goes with them.
type Branch = (u128, State);

pub fn distribution(circuit: &Circuit) -> Distribution {
    let start = (0, State::from([(0, Complex64::ONE)]));
    let mut distribution = Distribution::new();
    for (bits, state) in run(circuit, &circuit.body, vec![start]) {
        let weight: f64 = state.values().map(Complex64::norm_sqr).sum();
        *distribution.entry(key(circuit, bits)).or_default() += weight;
    }
    distribution
}

fn key(circuit: &Circuit, mut bits: u128) -> String {
    let mut words = Vec::new();
    for register in &circuit.classical_registers {
        words.insert(0, format!("{:01$b}", bits % (1 << register.size), register.size));
        bits >>= register.size;
    }
    words.join(" ")
}

fn run(circuit: &Circuit, instructions: &[Instruction], mut branches: Vec<Branch>) -> Vec<Branch> {
    for instruction in instructions {
        branches =
            branches.into_iter().flat_map(|branch| step(circuit, instruction, branch)).collect();
        branches.retain(|(_, state)| !state.is_empty());
    }
    branches
}

fn step(circuit: &Circuit, instruction: &Instruction, (bits, state): Branch) -> Vec<Branch> {
    let split = |state: State, qubit: &Qubit| -> (State, State) {
        state.into_iter().partition(|(basis, _)| basis >> qubit.0 & 1 == 0)
    };
    match instruction {
        Instruction::Apply(unitary) => vec![(bits, apply(circuit, unitary, &|qubit| qubit, state))],
        Instruction::Measure(qubit, bit) => {
            let (zero, one) = split(state, qubit);
            vec![(bits & !(1 << bit.0), zero), (bits | 1 << bit.0, one)]
        }
        Instruction::Reset(qubit) => {
            let (zero, one) = split(state, qubit);
            vec![(bits, zero), (bits, apply_gate(&Gate::X(*qubit), one))]
        }
        Instruction::If(conditional) => {
            let (before, from) = circuit.classical_registers.split_at(conditional.register.index());
            let start: usize = before.iter().map(|register| register.size).sum();
            let register = (bits >> start) % (1 << from[0].size);
            let read = conditional.bit.map_or(register, |bit| register >> bit & 1);
            let holds = BigUint::from(read) == conditional.value;
            run(
                circuit,
                if holds { &conditional.body } else { &conditional.otherwise },
                vec![(bits, state)],
            )
        }
    }
}

fn apply(
    circuit: &Circuit,
    unitary: &Unitary,
    place: &dyn Fn(Qubit) -> Qubit,
    mut state: State,
) -> State {
    match unitary {
        Unitary::Gate(gate) => apply_gate(&gate.map_qubits(place), state),
        Unitary::Call(call) => {
            for _ in 0..u32::try_from(&call.times).unwrap() {
                for inner in &circuit.block(call.block).body {
                    state = apply(circuit, inner, &|own| place(call.qubits[own.index()]), state);
                }
            }
            state
        }
    }
}

fn apply_gate(gate: &Gate, state: State) -> State {
    let (theta, phi, lambda) = match *gate {
        Gate::Rccx(a, b, target) => {
            let spelling = Gate::relative_toffoli_spelling(a, b, target);
            return spelling.iter().fold(state, |state, gate| apply_gate(gate, state));
        }
        Gate::And(a, b, target) => {
            let spelling = Gate::and_spelling(a, b, target);
            return spelling.iter().fold(state, |state, gate| apply_gate(gate, state));
        }
        Gate::Erase(..) => panic!("the reference takes an erasure as its instructions"),
        Gate::X(_) | Gate::Cx(..) | Gate::Ccx(..) => (PI, 0.0, PI),
        Gate::Y(_) => (PI, FRAC_PI_2, FRAC_PI_2),
        Gate::Z(_) | Gate::Cz(..) => (0.0, 0.0, PI),
        Gate::H(_) => (FRAC_PI_2, 0.0, PI),
        Gate::Phase(angle, _) | Gate::Rz(angle, _) | Gate::CPhase(angle, ..) => {
            (0.0, 0.0, angle.radians())
        }
        Gate::Rx(angle, _) => (angle.radians(), -FRAC_PI_2, FRAC_PI_2),
        Gate::Ry(angle, _) => (angle.radians(), 0.0, 0.0),
        Gate::U(ref angles, _) => (angles[0].radians(), angles[1].radians(), angles[2].radians()),
    };
    let (sin, cos) = (theta / 2.0).sin_cos();
    let columns = [
        [Complex64::from(cos), sin * Complex64::cis(phi)],
        [-sin * Complex64::cis(lambda), cos * Complex64::cis(phi + lambda)],
    ];
    let mut controls = gate.qubits();
    let target = 1 << controls.pop().unwrap().0;
    let mut next = State::new();
    for (basis, amplitude) in state {
        if controls.iter().any(|control| basis >> control.0 & 1 == 0) {
            next.insert(basis, amplitude);
            continue;
        }
        let column = columns[usize::from(basis & target != 0)];
        for (image, entry) in [basis & !target, basis | target].into_iter().zip(column) {
            if entry.norm_sqr() > 1e-30 {
                *next.entry(image).or_default() += entry * amplitude;
            }
        }
    }
    next.retain(|_, amplitude| amplitude.norm_sqr() > 1e-28);
    next
}
