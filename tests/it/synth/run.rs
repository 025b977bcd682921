//! Two plain ways to run gates: on basis states, and on a dense vector.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use num_complex::Complex64 as C;
use qcage::circuit::{Circuit, Gate, Qubit, Unitary};
use qcage::puzzle::Puzzle;
use qcage::synth::Synthesis;

pub fn block(circuit: &Circuit, name: &str) -> Vec<Gate> {
    let block = circuit.blocks.iter().find(|block| block.name == name).unwrap();
    let gate = |unitary: &Unitary| match unitary {
        Unitary::Gate(gate) => gate.clone(),
        Unitary::Call(_) => panic!("{name} calls a block"),
    };
    block.body.iter().map(gate).collect()
}

pub fn bits(code: usize, width: usize) -> Vec<bool> {
    (0..width).map(|bit| code >> bit & 1 == 1).collect()
}

/// The phase that `gates` give each input. They must return it, with every other qubit at 0.
pub fn phases(gates: &[Gate], width: usize, inputs: &[Vec<bool>]) -> Vec<C> {
    phases_if_clean(gates, width, inputs).expect("a qubit did not come back")
}

pub fn phases_if_clean(gates: &[Gate], width: usize, inputs: &[Vec<bool>]) -> Option<Vec<C>> {
    let batch = |inputs: &[Vec<bool>]| {
        let plane = |qubit| {
            inputs
                .iter()
                .rfold(0, |plane, bits| plane << 1 | u64::from(bits.get(qubit) == Some(&true)))
        };
        let start: Vec<u64> = (0..width).map(plane).collect();
        let (mut planes, mut angles) = (start.clone(), [0.0; 64]);
        let (mut quarter, mut half) = (0, 0);
        let mut turn = |lanes: u64, angle: f64| {
            (0..64).filter(|lane| lanes >> lane & 1 == 1).for_each(|lane| angles[lane] += angle);
        };
        for gate in gates {
            let at = |qubit: Qubit| planes[qubit.index()];
            match *gate {
                Gate::X(t) => planes[t.index()] ^= u64::MAX,
                Gate::Cx(a, t) => planes[t.index()] ^= at(a),
                Gate::Ccx(a, b, t) => planes[t.index()] ^= at(a) & at(b),
                // Z on the target where a is 1, and then iX where b is 1 too.
                Gate::Rccx(a, b, t) => {
                    let both = at(a) & at(b);
                    half ^= (at(a) & at(t)) ^ (quarter & both);
                    quarter ^= both;
                    planes[t.index()] ^= both;
                }
                Gate::And(a, b, t) => {
                    assert_eq!(at(t), 0, "an AND needs a clean qubit");
                    planes[t.index()] = at(a) & at(b);
                }
                Gate::Erase(a, b, t) => {
                    assert_eq!(at(t), at(a) & at(b), "an erased qubit must hold the AND");
                    planes[t.index()] = 0;
                }
                Gate::Z(a) => half ^= at(a),
                Gate::Cz(a, b) => half ^= at(a) & at(b),
                Gate::Phase(angle, a) => turn(at(a), angle.radians()),
                Gate::CPhase(angle, a, b) => turn(at(a) & at(b), angle.radians()),
                _ => panic!("{gate:?} leaves the basis states"),
            }
        }
        turn(quarter, FRAC_PI_2);
        turn(half, 2.0 * FRAC_PI_2);
        let lanes = u64::MAX >> (64 - inputs.len());
        let is_clean = planes.iter().zip(start).all(|(end, start)| (end ^ start) & lanes == 0);
        is_clean.then(|| angles.map(C::cis)[..inputs.len()].to_vec())
    };
    Some(inputs.chunks(64).map(batch).collect::<Option<Vec<_>>>()?.concat())
}

/// Checks the oracle against the puzzle's plain checker, and returns how many inputs it marks.
pub fn check_oracle(puzzle: &Puzzle, synthesis: &Synthesis, inputs: &[Vec<bool>]) -> usize {
    let Synthesis { circuit, layout, schedule, .. } = synthesis;
    let marked = schedule.as_ref().map_or(-C::ONE, |schedule| C::cis(schedule.phase.radians()));
    let model = puzzle.model();
    let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), inputs);
    let is_marked = |(bits, phase): &(&Vec<bool>, C)| {
        let board = layout.decode(&model, bits).map(|values| puzzle.board(&values));
        let solves = board.as_ref().is_some_and(|board| puzzle.is_solved_by(board));
        let expected = if solves { marked } else { C::ONE };
        assert!((phase - expected).norm() < 1e-9, "{board:?} gets {phase} in {puzzle:?}");
        solves
    };
    inputs.iter().zip(phases).filter(is_marked).count()
}

pub fn evolve(state: &mut [C], gates: &[Gate]) {
    let (o, l, i) = (C::ZERO, C::ONE, C::I);
    for gate in gates {
        let half = |angle: qcage::circuit::Angle| (angle.radians() / 2.0).sin_cos();
        let matrix = match *gate {
            Gate::X(_) | Gate::Cx(..) | Gate::Ccx(..) | Gate::Erase(..) => [o, l, l, o],
            Gate::And(a, b, target) => {
                evolve(state, &Gate::and_spelling(a, b, target));
                continue;
            }
            Gate::Y(_) => [o, -i, i, o],
            Gate::Z(_) | Gate::Cz(..) => [l, o, o, -l],
            Gate::H(_) => [l, l, l, -l].map(|entry| entry * FRAC_1_SQRT_2),
            Gate::Phase(angle, _) | Gate::CPhase(angle, ..) => [l, o, o, C::cis(angle.radians())],
            Gate::Rx(angle, _) => {
                let (sin, cos) = half(angle);
                [l * cos, -i * sin, -i * sin, l * cos]
            }
            Gate::Ry(angle, _) => {
                let (sin, cos) = half(angle);
                [l * cos, -l * sin, l * sin, l * cos]
            }
            Gate::Rz(angle, _) => {
                [C::cis(-angle.radians() / 2.0), o, o, C::cis(angle.radians() / 2.0)]
            }
            Gate::Rccx(a, b, target) => {
                evolve(state, &Gate::relative_toffoli_spelling(a, b, target));
                continue;
            }
            Gate::U(..) => panic!("the compiler writes no u3"),
        };
        let mut qubits = gate.qubits();
        let target = 1 << qubits.pop().unwrap().index();
        let controls: usize = qubits.iter().map(|qubit| 1 << qubit.index()).sum();
        for low in (0..state.len()).filter(|index| index & (controls | target) == controls) {
            let (zero, one) = (state[low], state[low | target]);
            state[low] = matrix[0] * zero + matrix[1] * one;
            state[low | target] = matrix[2] * zero + matrix[3] * one;
        }
    }
}

pub fn basis_state(width: usize, index: usize) -> Vec<C> {
    (0..1 << width).map(|at| if at == index { C::ONE } else { C::ZERO }).collect()
}

#[test]
fn both_runners_agree_on_the_relative_toffoli() {
    let rccx = Gate::Rccx(Qubit(0), Qubit(1), Qubit(2));
    let gates = [rccx, Gate::Ccx(Qubit(0), Qubit(1), Qubit(2))];
    let inputs: Vec<_> = (0..8).map(|code| bits(code, 3)).collect();
    for (code, phase) in phases(&gates, 3, &inputs).into_iter().enumerate() {
        let mut state = basis_state(3, code);
        evolve(&mut state, &gates);
        assert!((state[code] - phase).norm() < 1e-12, "on {code:03b}");
    }
}
