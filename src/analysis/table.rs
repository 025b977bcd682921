//! Flips and phases from a table of what a few qubits' basis states become.
//!
//! In every table, the i-th of the listed qubits is bit i of the index.

use smallvec::SmallVec;

use super::ops::{Control, Controls, Matrix, Op, Qubits, Turn, column, only_state};
use crate::bits;
use crate::circuit::Qubit;

/// Emits ops that, where `condition` holds, apply to `target` the matrix that the `selectors` choose.
/// None of the matrices branches.
pub fn lower_selected(
    matrices: &[Matrix],
    condition: &[Control],
    selectors: &[Control],
    target: Qubit,
    mut emit: impl FnMut(Op),
) {
    let mut flips: SmallVec<[bool; 8]> =
        matrices.iter().map(|it| it.flips() == Some(true)).collect();
    let mut turns = SmallVec::<[Turn; 16]>::new();
    for value in 0..2 {
        let entry = |(matrix, &flips): (&Matrix, _)| matrix.0[value ^ usize::from(flips)][value];
        turns.extend(matrices.iter().zip(&flips).map(entry).map(Turn::of_factor));
    }
    let inputs: Controls = selectors.iter().copied().chain([Control::on(target)]).collect();
    let under = |subset: usize| {
        let chosen = bits::ones(subset as u64).map(|bit| inputs[bit]);
        condition.iter().copied().chain(chosen).collect()
    };
    phase_terms(&mut turns)
        .for_each(|(subset, turn)| emit(Op::Phase { controls: under(subset), turn }));
    to_monomials(&mut flips, |whole, part| whole ^ part);
    let terms = (0..flips.len()).filter(|&subset| flips[subset]);
    terms.for_each(|subset| emit(Op::Flip { controls: under(subset), target }));
}

/// The same unitary without branches, if the ops take each basis state to a single one.
pub fn without_branches(ops: &[Op], width: usize) -> Option<Vec<Op>> {
    let image = |state| {
        let amplitudes = column(ops, width, state);
        only_state(&amplitudes).map(|image| (image, Turn::of_factor(amplitudes[image])))
    };
    let (images, turns) = (0..1 << width).map(image).collect::<Option<_>>()?;
    Some(lower(images, turns, &Qubits::from_iter((0..width).map(Qubit::new))))
}

/// Ops that turn each basis state by its entry, up to a global phase, and take it to its image.
pub fn lower(images: Vec<usize>, mut turns: Vec<Turn>, qubits: &[Qubit]) -> Vec<Op> {
    let terms = phase_terms(&mut turns).filter(|&(subset, _)| subset != 0);
    let mut ops = terms.map(|(subset, turn)| Op::phase(&select(qubits, subset), turn)).collect();
    lower_permutation(images, qubits, &mut ops);
    ops
}

/// The phase on each product of the inputs that has one.
fn phase_terms(turns: &mut [Turn]) -> impl Iterator<Item = (usize, Turn)> {
    to_monomials(turns, |whole, part| whole - part);
    turns.iter().map(|turn| turn.snapped()).enumerate().filter(|&(_, turn)| turn != Turn::ZERO)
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
