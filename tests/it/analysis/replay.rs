//! Checks the lifter's windows against all that they promise.

use itertools::Itertools;
use num_complex::Complex64;

use super::{Frame, Matrix, Op, Qubit, Window, column};

/// The largest error in an entry of any window's matrix, or the promise that is broken.
pub fn replay(ops: &[Op], windows: &[Window], width: usize) -> Result<f64, String> {
    let mut frames = vec![Frame::plain(Matrix::IDENTITY); width];
    let (mut next_places, mut error) = (vec![0; width], 0.0_f64);
    for window in windows {
        let broken = |what| Err(format!("{what}: {window:?}"));
        let qubits = window.frames.iter().map(|(qubit, _)| *qubit).collect_vec();
        let mut before = as_ops(&qubits, &frames);
        for &place in &window.places {
            for qubit in ops[place].qubits() {
                if std::mem::replace(&mut next_places[qubit.index()], place + 1) > place {
                    return broken("out of order");
                }
            }
            before.push(ops[place].clone());
        }
        window.frames.iter().for_each(|(qubit, frame)| frames[qubit.index()] = frame.clone());
        let after = [window.ops.clone(), as_ops(&qubits, &frames)].concat();

        let is_inside = |qubit| qubits.contains(&qubit);
        if qubits.len() > 5 || !before.iter().chain(&after).flat_map(Op::qubits).all(is_inside) {
            return broken("too wide");
        }
        for (reader, frame) in frames.iter().enumerate() {
            for read in frame.controls.iter().map(|control| control.qubit()) {
                let is_changed = window.ops.iter().any(|op| op.target() == Some(read));
                let is_plain = frames[read.index()].as_plain().is_some();
                if !is_plain || is_changed && !is_inside(Qubit::new(reader)) {
                    return broken("a frame's control is disturbed");
                }
            }
        }
        error = error.max(distance(&before, &after, &qubits));
    }
    let is_identity = |frame: &Frame| frame == &Frame::plain(Matrix::IDENTITY);
    let places = windows.iter().map(|window| window.places.len()).sum::<usize>();
    (places == ops.len() && frames.iter().all(is_identity))
        .then_some(error)
        .ok_or("unfinished".into())
}

fn as_ops(qubits: &[Qubit], frames: &[Frame]) -> Vec<Op> {
    let cases = |&qubit: &Qubit| {
        let frame = &frames[qubit.index()];
        let cases = frame.matrices.iter().enumerate();
        cases.map(move |(case, &matrix)| Op::branch(&frame.condition(case), matrix, qubit))
    };
    qubits.iter().flat_map(cases).sorted_by_key(|op| op.controls().is_empty()).collect()
}

/// The largest difference between entries of two unitaries, once their global phases agree.
pub fn distance(a: &[Op], b: &[Op], qubits: &[Qubit]) -> f64 {
    let own = |qubit| Qubit::new(qubits.iter().position(|&known| known == qubit).unwrap());
    let [a, b] = [a, b].map(|ops| {
        let ops = ops.iter().map(|op| op.map_qubits(own)).collect_vec();
        (0..1 << qubits.len()).flat_map(|state| column(&ops, qubits.len(), state)).collect_vec()
    });
    let overlap: Complex64 = a.iter().zip(&b).map(|(a, b)| a * b.conj()).sum();
    let phase = Complex64::cis(overlap.arg());
    a.iter().zip(&b).map(|(a, b)| (a - b * phase).norm()).max_by(f64::total_cmp).unwrap()
}
