//! How a transpiled circuit will do, under the noise that a calibration describes.
//!
//! The model is that of Qiskit Aer. Every gate is done as late as it can be. A qubit relaxes and
//! dephases from its first gate to its measurement, and what that leaves of a gate's reported error
//! is depolarising. It knows nothing of crosstalk, leakage or drift.

mod timeline;
mod trajectories;

use num_complex::Complex64;
use serde::Deserialize;

use self::timeline::Timeline;
use super::calibration::{Decay, GateCalibration, Readout};
use crate::{Result, Watch};

/// A circuit in a processor's own gates, on the qubits that it uses.
#[derive(Clone, Debug, Deserialize)]
pub struct Transpiled {
    pub decay: Vec<Decay>,
    /// Each gate's matrix by rows, as real and imaginary parts. Its first qubit is the lowest bit.
    pub matrices: Vec<Vec<[f64; 2]>>,
    pub gates: Vec<TranspiledGate>,
    /// The qubit of each classical bit. All are measured at the end.
    pub measured: Vec<(usize, Readout)>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TranspiledGate {
    /// A place in [`Transpiled::matrices`].
    pub matrix: usize,
    pub qubits: Vec<usize>,
    pub calibration: GateCalibration,
}

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The seconds until the measurements start.
    pub duration: f64,
    /// The chance that a shot meets no fault.
    pub fidelity: f64,
    /// The share of shots that are solutions, unless the circuit is too large to simulate.
    pub simulated: Option<f64>,
}

/// `is_solution` is asked about outcomes, as numbers, only if there are few enough to simulate.
pub fn forecast(
    circuit: &Transpiled,
    is_solution: impl Fn(usize) -> bool,
    watch: &dyn Watch,
) -> Result<Forecast> {
    let timeline = Timeline::of(circuit);
    let read_right = circuit.measured.iter().map(|(_, readout)| 1.0 - readout.error());
    let fidelity = timeline.fidelity() * read_right.product::<f64>();
    let simulated = match trajectories::batches(&timeline) {
        Some(batches) => {
            Some(trajectories::mean(&timeline, &scores(circuit, is_solution), batches, watch)?)
        }
        None => None,
    };
    Ok(Forecast { duration: timeline.duration, fidelity, simulated })
}

/// For each basis state, the chance that it is read as a solution.
fn scores(circuit: &Transpiled, is_solution: impl Fn(usize) -> bool) -> Vec<f32> {
    let outcomes = 0..1_usize << circuit.measured.len();
    let mut scores: Vec<f64> = outcomes.map(|outcome| is_solution(outcome).into()).collect();
    for (bit, (_, Readout([up, down]))) in circuit.measured.iter().enumerate() {
        for pair in scores.chunks_mut(2 << bit) {
            let (zeros, ones) = pair.split_at_mut(1 << bit);
            for (zero, one) in zeros.iter_mut().zip(ones) {
                (*zero, *one) = (*zero + up * (*one - *zero), *one + down * (*zero - *one));
            }
        }
    }
    let outcome = |state: usize| {
        circuit.measured.iter().rfold(0, |outcome, (qubit, _)| outcome << 1 | state >> qubit & 1)
    };
    (0..1 << circuit.width()).map(|state| scores[outcome(state)] as f32).collect()
}

impl Transpiled {
    /// A lone qubit gets an idle partner, since gates are simulated in pairs.
    fn width(&self) -> usize {
        self.decay.len().max(2)
    }

    fn entry(&self, gate: &TranspiledGate, row: usize, column: usize) -> Complex64 {
        let [re, im] = self.matrices[gate.matrix][(row << gate.qubits.len()) + column];
        Complex64::new(re, im)
    }
}
