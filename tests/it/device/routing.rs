//! A routed search must measure what the compiled one does, and use only the device's couplers.

use std::collections::{BTreeMap, BTreeSet};

use qcage::circuit::{Gate, Instruction, Unitary};
use qcage::device::{
    Coupler, Decay, Device, GateCalibration, PhysicalQubit, QubitCalibration, Readout,
};
use qcage::{
    CompileOptions, Encoding, Error, Level, Puzzle, SimulateOptions, Source, Style, Unwatched,
    Watch, compile, generate, hardware, qasm,
};

use crate::syntax::read;
use crate::synth::example;

fn device(couplers: impl IntoIterator<Item = (usize, usize)>) -> Device {
    let gate = GateCalibration { error: 2e-3, duration: 70e-9 };
    let couplers: Vec<_> = couplers.into_iter().collect();
    let qubit = QubitCalibration {
        pulse: GateCalibration { error: 2e-4, duration: 30e-9 },
        decay: Decay { relaxation: 1.0 / 300e-6, decoherence: 1.0 / 200e-6 },
        readout: Readout([0.01; 2]),
    };
    let width = couplers.iter().map(|&(a, b)| a.max(b) + 1).max().unwrap();
    let coupler = |(a, b)| Coupler::new([a, b].map(PhysicalQubit::new), gate);
    Device { qubits: vec![qubit; width], couplers: couplers.into_iter().map(coupler).collect() }
}

fn line(width: usize) -> Device {
    device((1..width).map(|at| (at - 1, at)))
}

/// A line with a branch at every third qubit, like a piece of a heavy-hex lattice.
fn comb(width: usize) -> Device {
    device((1..width).map(|at| (if at % 4 == 3 { at - 2 } else { at - 1 }, at)))
}

fn ladder(width: usize) -> Device {
    device(
        (1..width)
            .flat_map(|at| [(at - at % 2, at), (at.saturating_sub(2), at)])
            .filter(|(a, b)| a != b),
    )
}

fn distribution(file: &Source) -> BTreeMap<String, f64> {
    let options = SimulateOptions { shots: 0, top: Some(usize::MAX), ..Default::default() };
    let run = qcage::simulate(file, None, &options, &Unwatched).unwrap();
    run.probabilities.unwrap().into_iter().collect()
}

/// Checks one plain iteration and the full schedule. Returns the pairs of the first one's CZ gates.
#[track_caller]
fn check(puzzle: &Puzzle, options: &CompileOptions, device: &Device) -> Vec<[PhysicalQubit; 2]> {
    let routed =
        hardware::route(puzzle, options, device, &Unwatched).unwrap().expect("it is routed");
    let [once, _] = [Some(1_u32.into()), None].map(|iterations| {
        let options = CompileOptions { variant: routed.variant, iterations, ..options.clone() };
        let compiled = compile(puzzle, &options, &Unwatched).unwrap();
        let (file, qubits) = routed.qasm(&compiled).unwrap();
        let [found, expected] = [&file, &compiled.qasm(Style::Blocks).unwrap()].map(distribution);
        for key in found.keys().chain(expected.keys()) {
            let [found, expected] = [&found, &expected].map(|all| all.get(key).unwrap_or(&0.0));
            assert!((found - expected).abs() < 1e-9, "{key}: {found}, not {expected}, {options:?}");
        }

        let body = qasm::read(&file, None, &Unwatched).unwrap().body.into_iter();
        let pairs = body.filter_map(|instruction| match instruction {
            Instruction::Apply(Unitary::Gate(Gate::Cz(a, b))) => Some([a, b]),
            Instruction::Apply(Unitary::Gate(gate)) if gate.qubits().len() == 1 => None,
            Instruction::Measure(..) => None,
            other => panic!("{other:?} is no native gate"),
        });
        let pairs: Vec<_> = pairs.map(|pair| pair.map(|it| qubits[it.index()])).collect();
        for &[a, b] in &pairs {
            assert!(device.couplers.iter().any(|it| [[a, b], [b, a]].contains(&it.qubits())));
        }
        pairs
    });
    once
}

fn encoded(encoding: Encoding) -> CompileOptions {
    CompileOptions { encoding, ..CompileOptions::default() }
}

fn width(puzzle: &Puzzle, options: &CompileOptions) -> usize {
    compile(puzzle, options, &Unwatched).unwrap().estimate().qubits
}

#[test]
fn routed_searches_measure_what_the_compiled_ones_do() {
    for (seed, shape) in (0..6).zip([line, comb, ladder].into_iter().cycle()) {
        let puzzle = Puzzle::KenKen(generate::kenken(3, seed, &Unwatched).unwrap());
        let options = encoded(Encoding::Choices);
        // Every other device has no qubit to spare.
        check(&puzzle, &options, &shape(width(&puzzle, &options).max(2) + seed as usize % 2));
    }
}

#[test]
fn so_do_other_encodings_and_the_textbook_circuit() {
    let textbook = CompileOptions { level: Level::Textbook, ..encoded(Encoding::Cells) };
    let loose = read("kenken 3\n6+ r1c1 r1c2 r1c3\n3+ r2c1 r3c1\n9+ r2c2 r2c3 r3c2 r3c3");
    for (puzzle, options) in [
        (example("2x2"), encoded(Encoding::Cells)),
        (example("2x2"), textbook),
        (example("3x3-small"), encoded(Encoding::Tree)),
        (loose, encoded(Encoding::Tree)),
        (read("kenken 1\n1 r1c1"), encoded(Encoding::Choices)),
    ] {
        check(&puzzle, &options, &comb(width(&puzzle, &options) + 1));
    }
}

/// Seven options take two rotations of one qubit, so a SWAP between them may leave no phase.
#[test]
fn a_preparation_that_interferes_keeps_its_amplitudes() {
    let puzzle = read("problem\nvar a in 1..7\nvar b in 1..2\na + b == 4");
    let options = encoded(Encoding::Choices);
    check(&puzzle, &options, &line(width(&puzzle, &options)));
}

#[test]
fn routing_on_a_line_takes_under_twice_the_gates() {
    let (puzzle, options) = (example("3x3-small"), encoded(Encoding::Choices));
    let once = CompileOptions { iterations: Some(1_u32.into()), ..options.clone() };
    let cx = compile(&puzzle, &once, &Unwatched).unwrap().estimate().total.cx;
    assert!(cx * 2_u32 > check(&puzzle, &options, &line(10)).len().into());
}

#[test]
fn short_lived_qubits_and_bad_couplers_are_avoided() {
    let mut device = line(24);
    device.qubits[4].decay.decoherence = 1.0 / 10e-6;
    device.qubits[10].readout = Readout([0.4; 2]);
    device.qubits[9].readout = Readout([0.4; 2]);
    device.couplers[14].gate.error = 0.05;
    let pairs = check(&example("2x2"), &encoded(Encoding::Cells), &device);
    let used: BTreeSet<_> = pairs.as_flattened().iter().map(|qubit| qubit.index()).collect();
    assert!(used.iter().all(|&qubit| qubit > 14), "{used:?}");
}

#[test]
fn what_cannot_be_routed_is_left_to_others() {
    let route = |name, device| {
        hardware::route(&example(name), &encoded(Encoding::Choices), &device, &Unwatched).unwrap()
    };
    assert!(route("3x3", device((0..10).map(|at| (2 * at, 2 * at + 1)))).is_none());
    assert!(route("8x8", line(200)).is_none());
}

#[test]
fn routing_can_be_interrupted() {
    struct Stopped;
    impl Watch for Stopped {
        fn interrupted(&self) -> bool {
            true
        }
    }
    let search = qcage::synth::search(&example("3x3").model(), &Default::default(), &Unwatched);
    let fitted = qcage::device::fit(&[search.unwrap()], &line(14), usize::MAX, &Stopped);
    assert!(matches!(fitted, Err(Error::Interrupted)));
}
