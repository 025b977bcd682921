//! A circuit as blocks on two qubits, with the faults that can occur between them.

use std::array::from_fn;

use num_complex::Complex64;

use super::{Transpiled, TranspiledGate};

/// Indexed by row, then column.
#[derive(Clone, Copy, Debug)]
pub struct Square<const N: usize>(pub [[Complex64; N]; N]);

pub struct Timeline {
    pub width: usize,
    /// `None` if some gate has more than two qubits.
    pub blocks: Option<Vec<Block>>,
    /// In order of their blocks.
    pub locations: Vec<FaultLocation>,
    pub duration: f64,
}

/// A two-qubit gate, with the one-qubit gates before it.
pub struct Block {
    pub qubits: [usize; 2],
    pub matrix: Square<4>,
}

/// A place where a fault may occur.
pub struct FaultLocation {
    pub probability: f64,
    pub kind: FaultKind,
    /// It occurs before this block, or before any later one that is the next on its qubits.
    pub block: usize,
    /// Each of its qubits, with the gates that the qubit has had since its last block.
    pub frames: Vec<(usize, Square<2>)>,
}

#[derive(Clone, Copy)]
pub enum FaultKind {
    /// Any product of Paulis but the identity.
    Depolarising,
    PhaseFlip,
    /// A fall from 1 to 0. It is drawn with half the chance that a 1 has, whatever the state, and
    /// the state's norm makes up for that.
    Relaxation,
}

struct Builder<'a> {
    circuit: &'a Transpiled,
    blocks: Vec<Block>,
    locations: Vec<FaultLocation>,
    frames: Vec<Square<2>>,
    /// The time up to which each qubit's decay is entered, once it has left |0⟩.
    decayed_until: Vec<Option<f64>>,
}

impl Timeline {
    pub fn of(circuit: &Transpiled) -> Self {
        let width = circuit.width();
        // As late as possible: times count back from the measurements, at 0.
        let mut next_start = vec![0_f64; width];
        let mut ends = vec![0.0; circuit.gates.len()];
        for (gate, end) in circuit.gates.iter().zip(&mut ends).rev() {
            *end = gate.qubits.iter().map(|&qubit| next_start[qubit]).fold(0.0, f64::min);
            let start = *end - gate.calibration.duration;
            gate.qubits.iter().for_each(|&qubit| next_start[qubit] = start);
        }

        let mut builder = Builder {
            circuit,
            blocks: vec![],
            locations: vec![],
            frames: vec![Square::identity(); width],
            decayed_until: vec![None; width],
        };
        circuit.gates.iter().zip(ends).for_each(|(gate, end)| builder.add(gate, end));
        for &(qubit, _) in &circuit.measured {
            builder.decay(qubit, 0.0);
        }
        (0..width).for_each(|it| builder.end_block([it, (it + 1) % width], Square::identity()));

        let Builder { blocks, locations, .. } = builder;
        let blocks = circuit.gates.iter().all(|gate| gate.qubits.len() <= 2).then_some(blocks);
        Self { width, blocks, locations, duration: -next_start.into_iter().fold(0.0, f64::min) }
    }

    /// The chance that no fault occurs.
    pub fn fidelity(&self) -> f64 {
        self.locations.iter().map(|location| 1.0 - location.probability).product()
    }
}

impl Builder<'_> {
    fn add(&mut self, gate: &TranspiledGate, end: f64) {
        let (circuit, duration) = (self.circuit, gate.calibration.duration);
        for &qubit in &gate.qubits {
            self.decayed_until[qubit].get_or_insert(end - duration);
            self.decay(qubit, end - duration);
        }
        match gate.qubits[..] {
            [qubit] => {
                let matrix = Square::from_fn(|row, column| circuit.entry(gate, row, column));
                self.frames[qubit] = matrix * self.frames[qubit];
            }
            [a, b] => {
                self.end_block([a, b], Square::from_fn(|row, at| circuit.entry(gate, row, at)))
            }
            _ => {}
        }
        // The reported error includes the decay during the gate, which is entered later.
        let rates = gate.qubits.iter().map(|&qubit| circuit.decay[qubit].fault_rate());
        let faults = gate.calibration.fault_probability(gate.qubits.len());
        self.add_location(
            faults - duration * rates.sum::<f64>(),
            FaultKind::Depolarising,
            &gate.qubits,
        );
    }

    fn decay(&mut self, qubit: usize, until: f64) {
        let Some(since) = self.decayed_until[qubit].as_mut() else { return };
        let (time, decay) = (until - std::mem::replace(since, until), self.circuit.decay[qubit]);
        let half_chance = |rate: f64| -(-rate * time).exp_m1() / 2.0;
        self.add_location(half_chance(decay.dephasing()), FaultKind::PhaseFlip, &[qubit]);
        let fall = half_chance(decay.relaxation);
        self.add_location(fall, FaultKind::Relaxation, &[qubit]);
        // Without a fall, a 1 becomes less likely. The floor keeps the frame invertible.
        let stays = [1.0, (1.0 - 2.0 * fall).max(1e-3)].map(|it| (it / (1.0 - fall)).sqrt());
        let damping = Square::from_fn(|row, at| if row == at { stays[row] } else { 0.0 }.into());
        self.frames[qubit] = damping * self.frames[qubit];
    }

    fn add_location(&mut self, probability: f64, kind: FaultKind, qubits: &[usize]) {
        if probability > 0.0 {
            let frames = qubits.iter().map(|&qubit| (qubit, self.frames[qubit])).collect();
            self.locations.push(FaultLocation {
                probability,
                kind,
                block: self.blocks.len(),
                frames,
            });
        }
    }

    fn end_block(&mut self, qubits: [usize; 2], gate: Square<4>) {
        let [low, high] =
            qubits.map(|it| std::mem::replace(&mut self.frames[it], Square::identity()));
        let both = Square::from_fn(|row, at| low.0[row & 1][at & 1] * high.0[row >> 1][at >> 1]);
        self.blocks.push(Block { qubits, matrix: gate * both });
    }
}

impl<const N: usize> Square<N> {
    pub fn from_fn(entry: impl Fn(usize, usize) -> Complex64) -> Self {
        Self(from_fn(|row| from_fn(|column| entry(row, column))))
    }

    fn identity() -> Self {
        Self::from_fn(|row, column| f64::from(row == column).into())
    }
}

impl Square<2> {
    pub fn inverse(self) -> Self {
        let [[a, b], [c, d]] = self.0;
        Self([[d, -b], [-c, a]].map(|row| row.map(|entry| entry / (a * d - b * c))))
    }
}

impl<const N: usize> std::ops::Mul for Square<N> {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self::from_fn(|row, column| (0..N).map(|at| self.0[row][at] * first.0[at][column]).sum())
    }
}
