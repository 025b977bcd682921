//! What is known of a processor. Times are in seconds.

use serde::Deserialize;

use crate::index::index_type;

index_type! {
    /// A qubit of the processor, by its number there.
    PhysicalQubit
}

/// A processor's qubits, and the couplers that work.
#[derive(Clone, Debug, Deserialize)]
pub struct Device {
    pub qubits: Vec<QubitCalibration>,
    pub couplers: Vec<Coupler>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct QubitCalibration {
    /// A quarter turn, such as `sx`. Any one-qubit gate takes at most two.
    pub pulse: GateCalibration,
    pub decay: Decay,
    pub readout: Readout,
}

/// Two qubits that share a gate which is a CZ, up to one-qubit gates.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Coupler {
    qubits: [u32; 2],
    pub gate: GateCalibration,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct GateCalibration {
    /// One minus the average gate fidelity, as processors report it.
    pub error: f64,
    pub duration: f64,
}

/// The rates 1/T1 and 1/T2.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Decay {
    pub relaxation: f64,
    pub decoherence: f64,
}

/// The chances that a 0 is read as 1, and a 1 as 0.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Readout(pub [f64; 2]);

impl Coupler {
    pub fn new(qubits: [PhysicalQubit; 2], gate: GateCalibration) -> Self {
        Self { qubits: qubits.map(|qubit| qubit.0), gate }
    }

    pub fn qubits(&self) -> [PhysicalQubit; 2] {
        self.qubits.map(PhysicalQubit)
    }
}

impl GateCalibration {
    /// The chance of a fault in a gate on so many qubits. It is more than the reported error, which
    /// is an average over states that some faults leave alone.
    pub fn fault_probability(self, qubits: usize) -> f64 {
        (self.error * (1.0 + 0.5_f64.powi(qubits as i32))).min(1.0)
    }
}

impl Decay {
    /// The rate at which the phase is lost without any loss of energy.
    pub fn dephasing(self) -> f64 {
        (self.decoherence - self.relaxation / 2.0).max(0.0)
    }

    /// Faults a second, on a qubit in an unknown state.
    pub fn fault_rate(self) -> f64 {
        f64::midpoint(self.relaxation, self.dephasing())
    }
}

impl Readout {
    pub fn error(self) -> f64 {
        f64::midpoint(self.0[0], self.0[1])
    }
}
