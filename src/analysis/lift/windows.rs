//! The steps of a lifting, in a form that can be checked without trusting the lifter.

use itertools::Itertools;

use super::frame::Frame;
use crate::analysis::ops::{Matrix, Op, Qubits};
use crate::circuit::Qubit;

/// One step, on at most five qubits unless an input op has more.
///
/// On the qubits of `frames`, the old frames and then the input ops at `places` equal `ops` and then
/// the new frames, up to rounding and a global phase. Frames with controls are applied before plain
/// ones. Every frame starts and ends as the identity.
///
/// The qubits include the controls of their old and new frames. No frame of another qubit has a
/// control that `ops` change, or whose own frame has controls.
#[derive(Clone, Debug)]
pub struct Window {
    /// In order. Taking the windows in turn keeps the order of each qubit's ops.
    pub places: Vec<usize>,
    pub ops: Vec<Op>,
    pub frames: Vec<(Qubit, Frame)>,
}

pub struct Recorder {
    pub windows: Vec<Window>,
    /// The input ops of the window that is open.
    pub places: Vec<usize>,
    /// For each qubit, from its present axis to its own basis after the ops of its last window.
    pub exits: Vec<Matrix>,
    /// For each qubit, the controls of its frame in its last window.
    controls: Vec<Qubits>,
    emitted: usize,
}

impl Recorder {
    pub fn new(width: usize) -> Self {
        Self {
            windows: Vec::new(),
            places: Vec::new(),
            exits: vec![Matrix::IDENTITY; width],
            controls: vec![Qubits::new(); width],
            emitted: 0,
        }
    }

    pub fn enter(&mut self, qubit: Qubit, entry: Matrix) {
        self.exits[qubit.index()] = self.exits[qubit.index()] * entry.adjoint();
    }

    pub fn record<'a>(&mut self, qubits: &[Qubit], ops: &[Op], frame: impl Fn(Qubit) -> &'a Frame) {
        let old_controls = qubits.iter().flat_map(|qubit| &self.controls[qubit.index()]);
        let qubits = qubits.iter().chain(old_controls).copied().sorted().dedup().collect_vec();
        let frames = qubits.into_iter().map(|qubit| {
            let mut frame = frame(qubit).clone();
            frame.rotate(self.exits[qubit.index()]);
            self.controls[qubit.index()] = frame.controls.iter().map(|it| it.qubit()).collect();
            (qubit, frame)
        });
        let frames = frames.collect();
        let places = self.places.drain(..).sorted().collect();
        self.windows.push(Window { places, ops: ops[self.emitted..].to_vec(), frames });
        self.emitted = ops.len();
    }
}
