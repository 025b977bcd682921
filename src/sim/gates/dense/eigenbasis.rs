//! Turns a run of controlled rotations about one axis into phases.
//!
//! The lifter writes a Fourier transform as controlled branches, which keeps a sparse state small.
//! A dense state has nothing to gain from that, and a phase costs it a quarter as much.

use rustc_hash::FxHashMap;

use crate::analysis::ops::{Control, Matrix, Op, Turn};
use crate::circuit::Qubit;

/// Fewer rotations do not repay the two changes of basis.
const MIN_RUN: usize = 4;

/// Controlled branches that are diagonal in one basis, with no other op on their target between.
struct Run {
    basis: Matrix,
    places: Vec<usize>,
}

/// The same unitary with each long run as phases, if there is such a run.
pub fn rotations_as_phases(ops: &[Op]) -> Option<Vec<Op>> {
    let runs = long_runs(ops);
    if runs.is_empty() {
        return None;
    }
    let mut run_at = vec![None; ops.len()];
    runs.iter().for_each(|run| run.places.iter().for_each(|&place| run_at[place] = Some(run)));
    let mut rewritten = Vec::new();
    for (place, (op, run)) in ops.iter().zip(run_at).enumerate() {
        let (Some(Run { basis, places }), Some(target)) = (run, op.target()) else {
            rewritten.push(op.clone());
            continue;
        };
        if places.first() == Some(&place) {
            rewritten.push(Op::branch(&[], basis.adjoint(), target));
        }
        let Matrix([[zero, _], [_, one]]) = in_basis(op.matrix_on(target), *basis);
        for (value, turn) in [(false, Turn::of_factor(zero)), (true, Turn::of_factor(one))] {
            let controls = op.controls().iter().copied().chain([Control::new(target, value)]);
            let phase = || Op::Phase { controls: controls.collect(), turn };
            rewritten.extend((turn != Turn::ZERO).then(phase));
        }
        if places.last() == Some(&place) {
            rewritten.push(Op::branch(&[], *basis, target));
        }
    }
    Some(rewritten)
}

fn long_runs(ops: &[Op]) -> Vec<Run> {
    let (mut open, mut runs) = (FxHashMap::<Qubit, Run>::default(), Vec::new());
    for (place, op) in ops.iter().enumerate() {
        runs.extend(op.controls().iter().filter_map(|control| open.remove(&control.qubit())));
        let Some(target) = op.target() else { continue };
        let matrix = op.matrix_on(target);
        // A real rotation has complex eigenvalues, which would double the size of a real state.
        let is_rotation = !op.controls().is_empty() && !matrix.is_real();
        let is_diagonal_in = |basis: Matrix| in_basis(matrix, basis).flips() == Some(false);
        if let Some(run) =
            open.get_mut(&target).filter(|run| is_rotation && is_diagonal_in(run.basis))
        {
            run.places.push(place);
            continue;
        }
        runs.extend(open.remove(&target));
        let basis = is_rotation.then(|| matrix.diagonalise().0.tidied_real());
        if let Some(basis) = basis.filter(|&basis| is_diagonal_in(basis)) {
            open.insert(target, Run { basis, places: vec![place] });
        }
    }
    runs.into_iter().chain(open.into_values()).filter(|run| run.places.len() >= MIN_RUN).collect()
}

fn in_basis(matrix: Matrix, basis: Matrix) -> Matrix {
    basis.adjoint() * matrix * basis
}
