//! Each qubit's frame, and the steps that move a part of one into the emitted ops.
//!
//! Every step here is an identity, whichever one is taken when. A frame takes its qubit to the axis
//! of the last leg that was entered.

use num_complex::Complex64;
use smallvec::SmallVec;

use super::frame::Frame;
use super::lookahead::{Alignment, NextRead};
use super::windows::Recorder;
use crate::analysis::ops::{Control, Controls, Matrix, Op, Qubits, Turn};
use crate::analysis::table;
use crate::circuit::Qubit;

#[derive(Clone)]
pub struct Wire {
    pub frame: Frame,
    /// The qubits whose frames have this one as a control.
    readers: SmallVec<[Qubit; 2]>,
    /// The controls of its frame that are expected to meet it again.
    awaited: Qubits,
    pub next_read: Option<NextRead>,
    /// The most branches on any chain of ops that leads here.
    pub level: u32,
    /// The wire's value in 64 arbitrary states, and what that was after its last branch.
    sample: u64,
    first_sample: u64,
}

pub struct Wires {
    wires: Vec<Wire>,
    pub ops: Vec<Op>,
    pub recorder: Option<Recorder>,
}

impl Wire {
    /// Whether the flips since its last branch seem to have undone each other.
    pub fn is_restored(&self) -> bool {
        self.sample == self.first_sample
    }

    /// The value that is |1⟩ on the present axis, if that is the wire's basis.
    pub fn reading(&self) -> Option<bool> {
        Some(!self.frame.as_plain()?.flips()?)
    }

    fn resample(&mut self, seed: usize) {
        // SplitMix64's mixer.
        let mix = |word: u64, factor: u64| (word ^ word >> 30).wrapping_mul(factor);
        let word = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ self.sample;
        self.sample = mix(mix(word, 0xbf58_476d_1ce4_e5b9), 0x94d0_49bb_1331_11eb);
        self.first_sample = self.sample;
    }
}

impl std::ops::Index<Qubit> for Wires {
    type Output = Wire;

    fn index(&self, qubit: Qubit) -> &Wire {
        &self.wires[qubit.index()]
    }
}

impl Wires {
    pub fn new(width: usize, recorder: Option<Recorder>) -> Self {
        let wire = |qubit| {
            let (frame, readers) = (Frame::plain(Matrix::IDENTITY), SmallVec::new());
            let mut wire = Wire {
                frame,
                readers,
                awaited: Qubits::new(),
                next_read: None,
                level: 0,
                sample: 0,
                first_sample: 0,
            };
            wire.resample(qubit);
            wire
        };
        Self { wires: (0..width).map(wire).collect(), ops: Vec::new(), recorder }
    }

    /// Changes to the axis of the qubit's next leg.
    pub fn enter(&mut self, qubit: Qubit, entry: Matrix, next_read: Option<NextRead>) {
        let wire = &mut self.wires[qubit.index()];
        wire.frame.rotate(entry);
        wire.next_read = next_read;
        if let Some(recorder) = &mut self.recorder {
            recorder.enter(qubit, entry);
        }
    }

    /// Reads a qubit whose basis is the present axis, and clears its frame of rounding.
    pub fn control(&mut self, qubit: Qubit) -> Control {
        let wire = &mut self.wires[qubit.index()];
        let value = wire.reading().expect("a control has been settled");
        wire.frame.matrices[0] = wire.frame.matrices[0].tidied(!value);
        Control::new(qubit, value)
    }

    /// A phase on one qubit alone waits in its frame.
    pub fn emit(&mut self, op: Op) {
        match op {
            Op::Phase { ref controls, .. } if controls.len() == 1 => {
                let qubit = controls[0].qubit();
                let matrix = &mut self.wires[qubit.index()].frame.matrices[0];
                *matrix = *matrix * op.matrix_on(qubit);
            }
            _ => self.push(op),
        }
    }

    fn push(&mut self, op: Op) {
        let level = op.qubits().map(|qubit| self[qubit].level).max().unwrap_or(0);
        op.qubits().for_each(|qubit| self.wires[qubit.index()].level = level);
        match op {
            Op::Flip { ref controls, target } => {
                let holds =
                    |it: &Control| self[it.qubit()].sample ^ u64::from(it.value()).wrapping_sub(1);
                self.wires[target.index()].sample ^=
                    controls.iter().map(holds).fold(!0, |a, b| a & b);
            }
            Op::Branch { target, .. } => {
                self.wires[target.index()].level += 1;
                self.wires[target.index()].resample(self.ops.len());
            }
            Op::Phase { .. } => {}
        }
        self.ops.push(op);
    }

    /// Applies a half turn about an axis that lies across the target's basis.
    pub fn flip(&mut self, controls: Controls, target: Qubit) {
        let matrix = &mut self.wires[target.index()].frame.matrices[0];
        // The frame is a Hadamard between two phases.
        let [[corner, right], [below, _]] = matrix.0;
        let [before, after] = [right, below].map(|entry| Turn::of_factor(entry * corner.conj()));
        *matrix = Matrix::phase(after) * Matrix::H;
        if before != Turn::ZERO {
            self.push(Op::phase(&[target], before));
        }
        self.push(Op::Flip { controls, target });
    }

    /// Applies a phase on the target's axis by taking it into its frame, which has room.
    pub fn absorb(&mut self, controls: &[Control], turn: Turn, target: Qubit) {
        for &control in controls {
            if self[target].frame.place_of(control).is_none() {
                self.wires[control.qubit().index()].readers.push(target);
            }
        }
        self.wires[target.index()].frame.absorb(controls, turn);
        self.emit_controlled_part(target);
    }

    /// Emits what the controls of a frame do, for each that leaves the basis alone.
    pub fn emit_controlled_part(&mut self, target: Qubit) {
        let mut place = self[target].frame.controls.len();
        while let Some(lower) = place.checked_sub(1) {
            let frame = &mut self.wires[target.index()].frame;
            let control = frame.controls[lower];
            let Some(mut quotients) = frame.emit_controlled_part(lower) else {
                place = lower;
                continue;
            };
            let mut others = frame.controls.clone();
            // One flip then serves for two.
            if quotients.len() == 2 && quotients[0].flips() > quotients[1].flips() {
                quotients.swap(0, 1);
                others[0] = !others[0];
            }
            place = others.len();
            self.wires[control.qubit().index()].readers.retain(|reader| *reader != target);
            table::lower_selected(&quotients, &[control], &others, target, |op| self.emit(op));
        }
    }

    pub fn replace_frame(&mut self, qubit: Qubit, frame: Frame) -> Frame {
        let old = std::mem::replace(&mut self.wires[qubit.index()].frame, frame);
        for control in &old.controls {
            self.wires[control.qubit().index()].readers.retain(|reader| *reader != qubit);
        }
        for control in self[qubit].frame.controls.clone() {
            self.wires[control.qubit().index()].readers.push(qubit);
        }
        old
    }

    /// Notes which controls will meet the target again. Its frame keeps its controls while a later
    /// coupling may take one of them away.
    pub fn await_controls(&mut self, target: Qubit, news: impl Iterator<Item = (Qubit, bool)>) {
        let Wire { frame, awaited, .. } = &mut self.wires[target.index()];
        for (control, returns) in news {
            awaited.retain(|known| *known != control);
            awaited.extend(returns.then_some(control));
        }
        awaited.retain(|known| frame.place_of(Control::on(*known)).is_some());
        if awaited.is_empty() {
            self.flatten(target);
        }
    }

    /// Makes a frame plain, by controlled branches.
    pub fn flatten(&mut self, target: Qubit) {
        let Wire { frame, next_read, .. } = &self[target];
        if frame.controls.is_empty() {
            return;
        }
        let suits =
            |matrix: &&Matrix| next_read.is_some_and(|it| it.in_frame(matrix) == Alignment::Along);
        let kept = *frame.matrices.iter().find(suits).unwrap_or(&frame.matrices[0]);
        let frame = self.replace_frame(target, Frame::plain(kept));
        for (case, &matrix) in frame.matrices.iter().enumerate() {
            let (condition, rest) = (frame.condition(case), kept.adjoint() * matrix);
            match rest.flips() {
                Some(_) => {
                    table::lower_selected(&[rest], &condition, &[], target, |op| self.emit(op))
                }
                None => self.push(Op::branch(&condition, rest.tidied_real(), target)),
            }
        }
        self.record(&[target]);
    }

    /// Makes way for a change of the qubit's value. One reader may be spared.
    pub fn release(&mut self, qubit: Qubit, spared: Option<Qubit>) {
        while let Some(&reader) = self[qubit].readers.iter().find(|&&it| Some(it) != spared) {
            self.flatten(reader);
        }
    }

    /// Branches so that the qubit's frame becomes `basis`, but for flips and phases.
    pub fn rebase(&mut self, qubit: Qubit, basis: Matrix) {
        self.flatten(qubit);
        let mut branch = basis.adjoint() * self[qubit].frame.matrices[0];
        if branch.flips().is_some() {
            return;
        }
        self.release(qubit, None);
        branch = basis.adjoint() * self[qubit].frame.matrices[0];
        // The phases after a branch stay in the frame, where later ones can cancel them.
        let [top, bottom] = branch.0.map(|row| row[0] / row[0].norm_sqr().sqrt());
        let phases = Matrix([[top, Complex64::ZERO], [Complex64::ZERO, bottom]]);
        self.wires[qubit.index()].frame.matrices[0] = basis * phases;
        self.push(Op::branch(&[], (phases.adjoint() * branch).tidied_real(), qubit));
        self.record(&[qubit]);
    }

    /// Emits the whole of a qubit's frame.
    pub fn clear(&mut self, qubit: Qubit) {
        self.flatten(qubit);
        self.release(qubit, None);
        let frame = self.replace_frame(qubit, Frame::plain(Matrix::IDENTITY));
        Op::lower_matrix(frame.matrices[0], qubit, &mut self.ops);
    }

    /// Ends a window on these qubits, if windows are wanted.
    pub fn record(&mut self, qubits: &[Qubit]) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(qubits, &self.ops, |qubit| &self.wires[qubit.index()].frame);
        }
    }
}
