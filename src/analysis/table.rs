//! Flips and phases from a table of what a few qubits' basis states become.
//!
//! In every table, the i-th of the listed qubits is bit i of the index.

use super::ops::{Matrix, Op, Qubits, Turn, column, only_state};
use crate::circuit::Qubit;

/// Appends ops that apply to `target` the matrix that the controls select. None of them branches.
pub fn lower_selected(matrices: &[Matrix], controls: &[Qubit], target: Qubit, ops: &mut Vec<Op>) {
    let mut flips: Vec<_> = matrices.iter().map(|matrix| matrix.flips() == Some(true)).collect();
    let turns_from = |value: usize| {
        let entry =
            move |(matrix, &flips): (&Matrix, _)| matrix.0[value ^ usize::from(flips)][value];
        matrices.iter().zip(&flips).map(entry).map(Turn::of_factor)
    };
    let qubits: Qubits = controls.iter().copied().chain([target]).collect();
    lower_phases(turns_from(0).chain(turns_from(1)).collect(), &qubits, ops);
    to_monomials(&mut flips, |whole, part| whole ^ part);
    let terms = (0..flips.len()).filter(|&subset| flips[subset]);
    ops.extend(terms.map(|subset| Op::flip(&select(controls, subset), target)));
}

/// The same unitary without branches, if the ops take each basis state to a single one.
pub fn without_branches(ops: &[Op], width: usize) -> Option<Vec<Op>> {
    let image = |state| {
        let amplitudes = column(ops, width, state);
        only_state(&amplitudes).map(|image| (image, Turn::of_factor(amplitudes[image])))
    };
    let (images, turns) = (0..1 << width).map(image).collect::<Option<_>>()?;
    let qubits: Qubits = (0..width).map(Qubit::new).collect();
    let mut plain = Vec::new();
    lower_phases(turns, &qubits, &mut plain);
    lower_permutation(images, &qubits, &mut plain);
    Some(plain)
}

fn lower_phases(mut turns: Vec<Turn>, qubits: &[Qubit], ops: &mut Vec<Op>) {
    to_monomials(&mut turns, |whole, part| whole - part);
    for (subset, turn) in turns.into_iter().map(Turn::snapped).enumerate().skip(1) {
        if turn != Turn::ZERO {
            ops.push(Op::phase(&select(qubits, subset), turn));
        }
    }
}

/// Sorts the images into place from the smallest up, with flips that leave the smaller ones alone,
/// and appends those flips in reverse (Miller, Maslov and Dueck's transformation-based synthesis).
fn lower_permutation(mut images: Vec<usize>, qubits: &[Qubit], ops: &mut Vec<Op>) {
    let start = ops.len();
    for state in 0..images.len() {
        while images[state] != state {
            let image = images[state];
            let (controls, wrong) =
                if state & !image != 0 { (image, state & !image) } else { (state, image & !state) };
            let bit = wrong.trailing_zeros() as usize;
            let selected = images.iter_mut().filter(|image| **image & controls == controls);
            selected.for_each(|image| *image ^= 1 << bit);
            ops.push(Op::flip(&select(qubits, controls), qubits[bit]));
        }
    }
    ops[start..].reverse();
}

/// The Möbius transform: from a function's values to the coefficient of each product of its inputs.
fn to_monomials<T: Copy>(table: &mut [T], subtract: impl Fn(T, T) -> T) {
    for bit in (0..table.len().ilog2()).map(|place| 1 << place) {
        for subset in (0..table.len()).filter(|subset| subset & bit != 0) {
            table[subset] = subtract(table[subset], table[subset ^ bit]);
        }
    }
}

fn select(qubits: &[Qubit], subset: usize) -> Qubits {
    (0..qubits.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| qubits[bit]).collect()
}
