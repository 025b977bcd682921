//! Checks that flips and phases are what some other gates spell, a few qubits at a time.

use itertools::Itertools;
use num_complex::Complex64;

use super::lower::MATRIX_ERROR;
use super::{Attempt, Failure};
use crate::Watch;
use crate::analysis::ops::{Matrix, Op, column};
use crate::analysis::{Frame, Window};
use crate::circuit::Qubit;

const MAX_QUBITS: usize = 6;

/// The most by which a matrix in a window may miss being unitary, and the window being right.
const MAX_DEVIATION: f64 = 1e-10;

/// Rule *Rewrite*: the ops that were read so far equal those that were written, followed by a
/// [`Frame`] on each qubit. Each window keeps that true, as its matrices show, and the frames end as
/// the identity. Returns the windows' ops, and how far they are from the given ones.
pub fn rewrite(
    ops: &[Op],
    windows: Vec<Window>,
    width: usize,
    watch: &dyn Watch,
) -> Attempt<(Vec<Op>, f64)> {
    let check = |holds| Failure::unless(holds, "a rewriting of the gates changes what they do");
    let mut frames = vec![Frame::plain(Matrix::IDENTITY); width];
    // For each qubit, the first place that it may still read, and how many frames it controls.
    let (mut next_places, mut readers) = (vec![0; width], vec![0_usize; width]);
    let (mut written, mut read, mut error) = (vec![], 0, 0.0);
    for window in windows {
        watch.checkpoint()?;
        let qubits = window.frames.iter().map(|(qubit, _)| *qubit).collect_vec();
        check(qubits.len() <= MAX_QUBITS && qubits.iter().all_unique())?;
        check(qubits.iter().all(|qubit| qubit.index() < width))?;
        check(window.frames.iter().all(|(_, it)| it.matrices.len() == 1 << it.controls.len()))?;

        let mut before = as_ops(&qubits, &frames);
        for &place in &window.places {
            check(place < ops.len() && ops[place].qubits().next().is_some())?;
            for qubit in ops[place].qubits() {
                check(std::mem::replace(&mut next_places[qubit.index()], place + 1) <= place)?;
            }
            before.push(ops[place].clone());
        }
        let old_controls = controls(&qubits, &frames);
        window.frames.into_iter().for_each(|(qubit, frame)| frames[qubit.index()] = frame);
        let after = [window.ops.clone(), as_ops(&qubits, &frames)].concat();
        let deviation = distance(&before, &after, &qubits).filter(|&it| it <= MAX_DEVIATION);
        check(deviation.is_some())?;

        // The new ops pass the frames of other qubits, whose controls they must leave alone.
        old_controls.iter().for_each(|qubit| readers[qubit.index()] -= 1);
        check(window.ops.iter().filter_map(Op::target).all(|it| readers[it.index()] == 0))?;
        controls(&qubits, &frames).iter().for_each(|qubit| readers[qubit.index()] += 1);
        let is_plain = |it: &Qubit| frames[it.index()].controls.is_empty();
        check(qubits.iter().all(|it| readers[it.index()] == 0 || is_plain(it)))?;

        error += deviation.unwrap_or_default() + MATRIX_ERROR * (before.len() + after.len()) as f64;
        read += window.places.len();
        written.extend(window.ops);
    }
    check(read == ops.len() && frames.iter().all(|it| *it == Frame::plain(Matrix::IDENTITY)))?;
    Ok((written, error))
}

fn controls(qubits: &[Qubit], frames: &[Frame]) -> Vec<Qubit> {
    qubits.iter().flat_map(|it| &frames[it.index()].controls).map(|it| it.qubit()).collect()
}

/// Frames with controls come first. None of those controls another, so they commute.
fn as_ops(qubits: &[Qubit], frames: &[Frame]) -> Vec<Op> {
    let cases = |&qubit: &Qubit| {
        let frame = &frames[qubit.index()];
        let cases = frame.matrices.iter().enumerate();
        cases.map(move |(case, &matrix)| Op::branch(&frame.condition(case), matrix, qubit))
    };
    qubits.iter().flat_map(cases).sorted_by_key(|op| op.controls().is_empty()).collect()
}

/// A bound on how far apart two lists of ops can take a state, up to a global phase. There is none
/// unless all are unitaries on the `qubits`.
pub fn distance(a: &[Op], b: &[Op], qubits: &[Qubit]) -> Option<f64> {
    let own = |qubit| qubits.iter().position(|&known| known == qubit).map(Qubit::new);
    let is_unitary = |op: &Op| {
        let Op::Branch { matrix, .. } = op else { return true };
        let square = (matrix.adjoint() * **matrix).0.into_iter().flatten();
        square.zip([1.0, 0.0, 0.0, 1.0]).all(|(entry, due)| (entry - due).norm() <= MAX_DEVIATION)
    };
    let is_inside = |op: &Op| {
        op.qubits().all(|it| own(it).is_some() && op.qubits().filter(|&q| q == it).count() == 1)
    };
    a.iter().chain(b).all(|op| is_inside(op) && is_unitary(op)).then_some(())?;

    let [a, b] = [a, b].map(|ops| {
        let ops = ops.iter().map(|op| op.map_qubits(|it| own(it).unwrap_or(it))).collect_vec();
        (0..1 << qubits.len()).flat_map(|state| column(&ops, qubits.len(), state)).collect_vec()
    });
    let overlap: Complex64 = a.iter().zip(&b).map(|(a, b)| a * b.conj()).sum();
    let phase = Complex64::cis(overlap.arg());
    Some(a.iter().zip(&b).map(|(a, b)| (a - b * phase).norm_sqr()).sum::<f64>().sqrt())
}
