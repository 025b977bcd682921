//! The lifter keeps every unitary, and finds the logic in a Toffoli however it is spelt.

use itertools::Itertools;
use qcage::Unwatched;
use qcage::analysis::ops::{Control, Turn};
use qcage::analysis::{Lifter, lift, simplify, windows};
use qcage::verify::kernel::rewrite::{distance, rewrite};

use super::*;

fn exact_toffoli(a: Qubit, b: Qubit, c: Qubit) -> Vec<Gate> {
    let (t, tdg) = (|q| Gate::Phase(Angle::pi(1, 4), q), |q| Gate::Phase(Angle::pi(-1, 4), q));
    let (h, cx) = (Gate::H, Gate::Cx);
    let target = [h(c), cx(b, c), tdg(c), cx(a, c), t(c), cx(b, c), tdg(c), cx(a, c), t(c), h(c)];
    target.into_iter().chain([t(b), cx(a, b), t(a), tdg(b), cx(a, b)]).collect()
}

fn logic(width: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    let [a, b, c] = three_of(width, random);
    match random.random_range(0..8) {
        0 => vec![Gate::X(a)],
        1 => vec![Gate::Phase(angle(random), a)],
        2 | 3 => vec![Gate::Cx(a, b)],
        4 => vec![Gate::Cz(a, b)],
        5 => exact_toffoli(a, b, c),
        _ => Gate::relative_toffoli_spelling(a, b, c).into(),
    }
}

fn anything(width: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    let ([a, b, c], turn) = (three_of(width, random), angle(random));
    match random.random_range(0..10) {
        0 => vec![Gate::H(a)],
        1 => vec![Gate::U(Box::new([turn, angle(random), angle(random)]), a)],
        2 => vec![Gate::Ry(turn, b), Gate::Cx(a, b), Gate::Ry(-turn, b)],
        3 => vec![Gate::Ry(turn, b), Gate::Cx(a, b), Gate::Ry(-turn, b), Gate::Cx(a, b)],
        4 => vec![Gate::CPhase(turn, a, b)],
        5 => vec![Gate::Ccx(a, b, c)],
        6 => vec![Gate::Rccx(a, b, c)],
        _ => logic(width, random),
    }
}

/// The same unitary as a transpiler might leave it: in CZ gates, with Pauli gates pushed through
/// them, pairs cancelled, and the one-qubit gates between them merged.
fn respell(gates: &[Gate], width: usize, random: &mut ChaCha8Rng) -> Vec<Op> {
    let gates =
        qcage::circuit::passes::simplify(width, gates.iter().map(|it| (it.clone(), ())).collect());
    let (mut pending, mut ops) = (vec![Matrix::IDENTITY; width], Vec::new());
    for op in lower(gates.iter().map(|(gate, ())| gate)) {
        let qubits = op.qubits().collect_vec();
        let [a, b] = [qubits[0], qubits[qubits.len() - 1]].map(Qubit::index);
        if a == b {
            pending[a] = op.matrix_on(qubits[0]) * pending[a];
            continue;
        }
        let axis = if op.target().is_some() { Matrix::H } else { Matrix::IDENTITY };
        let pushed = [[Matrix::IDENTITY; 2], [Matrix::X, Matrix::phase(Turn::HALF)]];
        let [flip, sign] = pushed[usize::from(random.random_bool(0.3))];
        Op::lower_matrix(flip * pending[a], qubits[0], &mut ops);
        Op::lower_matrix(axis * pending[b], qubits[1], &mut ops);
        ops.push(Op::phase(&qubits, Turn::HALF));
        (pending[a], pending[b]) = (flip, axis * sign);
    }
    (0..width).for_each(|qubit| Op::lower_matrix(pending[qubit], Qubit::new(qubit), &mut ops));
    ops
}

#[track_caller]
fn assert_same(ops: &[Op], lifted: &[Op], width: usize) {
    let error = distance(ops, lifted, &(0..width).map(Qubit::new).collect_vec()).unwrap();
    assert!(
        error < 1e-12,
        "{error}\n{}\nis not\n{}",
        lifted.iter().join("\n"),
        ops.iter().join("\n")
    );
}

#[test]
fn any_circuit_keeps_its_matrix_and_every_window_holds() {
    for seed in 0..300 {
        let (random, width) = (&mut ChaCha8Rng::seed_from_u64(seed), 3 + seed as usize % 3);
        let ops = lower(&(0..25).flat_map(|_| anything(width, random)).collect_vec());
        let simplified = simplify(ops.clone(), width);
        assert_same(&ops, &simplified, width);
        assert_same(&ops, &simplify(simplified, width), width);
        let steps = windows(&ops, width);
        assert!(rewrite(&ops, steps.clone(), width, &Unwatched).unwrap().1 < 1e-10, "seed {seed}");
        assert_eq!(steps.into_iter().flat_map(|step| step.ops).collect_vec(), lift(ops, width));
    }
}

#[test]
fn a_corrupted_window_does_not_replay() {
    let ops = lower(&exact_toffoli(Qubit(0), Qubit(1), Qubit(2)));
    let mut steps = windows(&ops, 3);
    steps.iter_mut().find(|step| !step.ops.is_empty()).unwrap().ops.pop();
    assert!(rewrite(&ops, steps, 3, &Unwatched).is_err());
}

#[test]
fn logic_comes_out_as_flips_and_phases() {
    for seed in 0..300 {
        let (random, width) = (&mut ChaCha8Rng::seed_from_u64(seed), 4 + seed as usize % 5);
        let gates = (0..30).flat_map(|_| logic(width, random)).collect_vec();
        for ops in [lower(&gates), respell(&gates, width, random)] {
            let lifted = lift(ops.clone(), width);
            assert!(!lifted.iter().any(Op::is_branch), "seed {seed}: {}", lifted.iter().join("\n"));
            if width == 4 {
                assert_same(&ops, &lifted, width);
            }
        }
    }
}

#[test]
fn a_controlled_rotation_is_one_branch() {
    let ([a, b, c], turn) = ([0, 1, 2].map(Qubit), Angle::Radians(0.3));
    let around = |middle: &[Gate]| [&[Gate::Ry(turn, c)], middle, &[Gate::Ry(-turn, c)]].concat();
    let twice = |flip: Vec<Gate>| [around(&flip), flip].concat();
    let spellings = [
        (around(&[Gate::Cx(a, c)]), vec![Control::on(a)]),
        (around(&[Gate::X(a), Gate::Cz(c, a), Gate::X(a)]), vec![!Control::on(a)]),
        (twice(vec![Gate::Cx(a, c)]), vec![Control::on(a)]),
        (around(&[Gate::Ccx(a, b, c)]), vec![Control::on(a), Control::on(b)]),
        (twice(vec![Gate::Ccx(a, b, c)]), vec![Control::on(a), Control::on(b)]),
        (around(&exact_toffoli(a, b, c)), vec![Control::on(a), Control::on(b)]),
    ];
    for (gates, controls) in spellings {
        let lifted = simplify(lower(&gates), 3);
        assert_same(&lower(&gates), &lifted, 3);
        let branches = lifted.iter().filter(|op| op.is_branch());
        let found = branches.map(|op| op.controls().iter().copied().sorted().collect_vec());
        assert_eq!(found.collect_vec(), [controls], "{}", lifted.iter().join("\n"));
    }
}

#[test]
fn a_toffoli_is_found_across_a_fence_on_another_qubit() {
    let ops = lower(&Gate::relative_toffoli_spelling(Qubit(0), Qubit(1), Qubit(2)));
    let mut lifter = Lifter::new(4);
    lifter.push(&Op::flip(&[], Qubit(3)));
    ops[..4].iter().for_each(|op| lifter.push(op));
    lifter.fence(Qubit(3));
    ops[4..].iter().for_each(|op| lifter.push(op));
    let lifted = lifter.finish();
    assert_eq!((&lifted.ops[0], &lifted.fences[..]), (&Op::flip(&[], Qubit(3)), &[1][..]));
    assert!(!lifted.ops.iter().any(Op::is_branch));
}

#[test]
fn a_long_circuit_is_lifted_in_batches() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let ops = lower(&(0..25_000).flat_map(|_| logic(4, random)).collect_vec());
    let lifted = lift(ops.clone(), 4);
    assert!(lifted.iter().filter(|op| op.is_branch()).count() < 100);
    assert!(distance(&ops, &lifted, &[0, 1, 2, 3].map(Qubit)).unwrap() < 1e-10);
}
