//! Forecasts of circuits whose noise can be worked out on paper.

use std::f64::consts::FRAC_1_SQRT_2;

use qcage::Unwatched;
use qcage::device::forecast::{Forecast, Transpiled, TranspiledGate, forecast};
use qcage::device::{Decay, GateCalibration, Readout};

const X: usize = 0;
const H: usize = 1;
const WAIT: usize = 2;
const CX: usize = 3;

/// Each gate is a matrix, its qubits, an error and a duration. Every qubit is measured.
fn run(
    gates: &[(usize, &[usize], f64, f64)],
    qubits: &[(Decay, Readout)],
    solution: usize,
) -> Forecast {
    let h = FRAC_1_SQRT_2;
    let cx = [1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0].map(f64::from);
    let matrices: [&[f64]; 4] = [&[0.0, 1.0, 1.0, 0.0], &[h, h, h, -h], &[1.0, 0.0, 0.0, 1.0], &cx];
    let gate = |&(matrix, qubits, error, duration): &(_, &[_], _, _)| TranspiledGate {
        matrix,
        qubits: qubits.to_vec(),
        calibration: GateCalibration { error, duration },
    };
    let circuit = Transpiled {
        decay: qubits.iter().map(|qubit| qubit.0).collect(),
        matrices: matrices.map(|it| it.iter().map(|&re| [re, 0.0]).collect()).into(),
        gates: gates.iter().map(gate).collect(),
        measured: qubits.iter().map(|qubit| qubit.1).enumerate().collect(),
    };
    forecast(&circuit, |outcome| outcome == solution, &Unwatched).unwrap()
}

fn perfect() -> (Decay, Readout) {
    Default::default()
}

fn decaying(relaxation: f64, decoherence: f64) -> (Decay, Readout) {
    (Decay { relaxation, decoherence }, Readout::default())
}

#[track_caller]
fn assert_near(forecast: Forecast, expected: f64) {
    let found = forecast.simulated.unwrap();
    assert!((found - expected).abs() < 0.01, "{found}, not {expected}");
}

#[test]
fn a_reported_error_is_the_share_of_wrong_answers() {
    let flipped = run(&[(X, &[0], 0.1, 0.0)], &[perfect()], 1);
    assert_near(flipped, 0.9);
    assert!((flipped.fidelity - 0.85).abs() < 1e-12);
    assert_near(run(&[(X, &[0], 0.0, 0.0), (CX, &[0, 1], 0.2, 0.0)], &[perfect(); 2], 3), 0.8);
}

#[test]
fn readout_goes_by_the_state_that_is_read() {
    let skewed = (Decay::default(), Readout([0.05, 0.3]));
    assert_near(run(&[(X, &[1], 0.0, 0.0)], &[skewed; 2], 0b10), 0.95 * 0.7);
}

#[test]
fn a_waiting_qubit_relaxes_only_from_1() {
    let wait = (WAIT, &[0][..], 0.0, 1.0);
    assert_near(run(&[(X, &[0], 0.0, 0.0), wait], &[decaying(0.5, 0.25)], 1), (-0.5_f64).exp());
    assert_near(run(&[wait], &[decaying(0.5, 0.25)], 0), 1.0);
}

#[test]
fn a_superposition_fades_by_t2() {
    let gates = [(H, &[0][..], 0.0, 0.0), (WAIT, &[0], 0.0, 1.0), (H, &[0], 0.0, 0.0)];
    assert_near(run(&gates, &[decaying(0.2, 0.7)], 0), f64::midpoint(1.0, (-0.7_f64).exp()));
}

#[test]
fn gates_are_done_as_late_as_they_can_be() {
    let (flip, wait) = ((X, &[0][..], 0.0, 0.0), (WAIT, &[1][..], 0.0, 2.0));
    let qubits = [decaying(0.5, 0.25), perfect()];
    assert_near(run(&[flip, wait], &qubits, 0b01), 1.0);
    let held = run(&[flip, (CX, &[0, 1], 0.0, 0.0), wait], &qubits, 0b11);
    assert_near(held, (-1.0_f64).exp());
    assert_eq!(held.duration, 2.0);
}

#[test]
fn a_wide_circuit_gets_only_its_fidelity() {
    let wide = run(&[(X, &[39], 0.1, 0.0)], &[perfect(); 40], 0);
    assert_eq!(wide.simulated, None);
    assert!((wide.fidelity - 0.85).abs() < 1e-12);
}
