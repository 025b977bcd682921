//! Verdicts on changed circuits, against what plain simulation says that they do.

use itertools::{Itertools, iproduct};
use num_complex::Complex64 as C;
use qcage::circuit::{Angle, Circuit, Gate, Instruction, Qubit};
use qcage::model::Constraint;
use qcage::puzzle::Puzzle;
use qcage::qasm::Style;
use qcage::synth::{Encoding, Goal, Level, Options};
use qcage::verify::{Condition, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::mutation::{any_gate, edited, mutate, mutate_both_halves, turn};
use super::{Subject, through_text};
use crate::synth::oracles::{all_inputs, join, solutions};
use crate::synth::run::{basis_state, bits, block, evolve, phases_if_clean};
use crate::synth::{example, options};

const PARTS: [&str; 3] = ["g_prepare", "g_oracle", "g_diffuser"];

fn search(name: &str, options: Options) -> Subject {
    Subject::new(&example(name), &options, &Goal::Solutions(1u32.into()))
}

fn agree_up_to_a_phase(a: &[C], b: &[C]) -> bool {
    let overlap: C = a.iter().zip(b).map(|(a, b)| a.conj() * b).sum();
    a.iter().zip(b).all(|(a, b)| (a * C::cis(overlap.arg()) - b).norm() < 1e-9)
}

/// What a part makes of the zero state, or of all candidates at once with unrelated amplitudes.
fn action(subject: &Subject, circuit: &Circuit, part: &str) -> Vec<C> {
    let (mut state, mut random) =
        (basis_state(circuit.qubit_count(), 0), ChaCha8Rng::seed_from_u64(0));
    if part != "g_prepare" {
        for input in all_inputs(&subject.synthesis) {
            let index = input.iter().rfold(0, |index, &bit| index << 1 | usize::from(bit));
            state[index] = C::new(random.random(), random.random());
        }
    }
    evolve(&mut state, &block(circuit, part));
    state
}

#[test]
fn on_small_puzzles_every_verdict_agrees_with_exhaustive_simulation() {
    let cases = [
        ("2x2", options(Encoding::Cells, Level::Optimised), 600),
        ("2x2", options(Encoding::Cells, Level::Textbook), 45),
        ("3x3-small", Options::default(), 600),
        ("3x3", Options::default(), 900),
    ];
    for (name, options, count) in cases {
        let subject = search(name, options);
        let original = &subject.synthesis.circuit;
        let actions = PARTS.map(|part| action(&subject, original, part));
        let is_harmless = |&seed: &usize| {
            let (part, mut random) = (PARTS[seed % 3], ChaCha8Rng::seed_from_u64(seed as u64));
            let mutant =
                edited(original, part, |gates, width| mutate(gates, width, true, &mut random));
            let is_harmless =
                agree_up_to_a_phase(&actions[seed % 3], &action(&subject, &mutant, part));
            let verdict = subject.verdict(&through_text(&mutant, Style::Blocks));
            assert_agrees(is_harmless, &verdict, &format!("{name}, {part}, seed {seed}"));
            is_harmless
        };
        let harmless = (0..count).into_par_iter().filter(is_harmless).count();
        assert!(0 < harmless && harmless < count / 2, "{harmless} of {count} on {name}");
    }
}

/// A single change leaves garbage, which gives it away. With its mirror image it leaves a clean
/// oracle for another condition, and only the comparison with the rules can tell.
#[test]
fn a_change_with_its_mirror_image_is_proved_only_if_it_is_harmless() {
    let tight = |max_qubits, options| Options { max_qubits: Some(max_qubits), ..options };
    let cases = [
        ("3x3", options(Encoding::Cells, Level::Optimised)),
        ("4x4", Options::default()),
        ("4x4", tight(21, Options::default())),
        ("iq-digits-001", Options::default()),
    ];
    for (name, options) in cases {
        let subject = search(name, options);
        let (original, inputs) = (&subject.synthesis.circuit, all_inputs(&subject.synthesis));
        let right = behaviour(original, &inputs).unwrap();
        let is_harmless = |&seed: &u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let mutant = edited(original, "g_oracle", |gates, width| {
                mutate_both_halves(gates, width, &mut random);
            });
            let is_harmless =
                behaviour(&mutant, &inputs).is_some_and(|it| agree_up_to_a_phase(&right, &it));
            assert_agrees(is_harmless, &subject.verdict(&mutant), &format!("{name}, seed {seed}"));
            is_harmless
        };
        let harmless = (0..150).into_par_iter().filter(is_harmless).count();
        assert!(0 < harmless && harmless < 120, "{harmless} on {name}");
    }
}

#[track_caller]
fn assert_agrees(is_harmless: bool, verdict: &Verdict, case: &str) {
    assert!(
        matches!((is_harmless, verdict), (true, Verdict::Proved(_)) | (false, Verdict::Wrong(_))),
        "{case}: harmless is {is_harmless}, and the verdict {verdict:?}"
    );
}

/// The oracle's phase on each input, unless it leaves garbage.
fn behaviour(circuit: &Circuit, inputs: &[Vec<bool>]) -> Option<Vec<C>> {
    phases_if_clean(&block(circuit, "g_oracle"), circuit.qubit_count(), inputs)
}

/// The solution, all its one-cage neighbours, and 10,000 random candidates.
fn probes(subject: &Subject, puzzle: &Puzzle) -> Vec<Vec<bool>> {
    let (layout, mut random) = (&subject.synthesis.layout, ChaCha8Rng::seed_from_u64(0));
    let solution = layout.encode(&solutions(puzzle, 1)[0]).unwrap();
    let mut probes = vec![];
    for (field, range) in layout.placed_fields() {
        probes.extend((0..field.candidates()).map(|code| {
            let mut neighbour = solution.clone();
            neighbour[range.clone()].copy_from_slice(&bits(code, field.width()));
            neighbour
        }));
    }
    probes.extend((0..10_000).map(|_| {
        let codes = layout.fields.iter().map(|field| random.random_range(0..field.candidates()));
        join(layout, &codes.collect_vec())
    }));
    probes
}

#[test]
fn on_the_9x9_no_harmful_oracle_is_proved_and_nearly_all_are_refuted() {
    let subject = search("9x9", Options::default());
    let (original, probes) = (&subject.synthesis.circuit, probes(&subject, &example("9x9")));
    let right = behaviour(original, &probes).unwrap();
    let verdict_if_harmful = |seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mutant =
            edited(original, "g_oracle", |gates, width| mutate(gates, width, false, &mut random));
        let is_harmless =
            behaviour(&mutant, &probes).is_some_and(|it| agree_up_to_a_phase(&right, &it));
        (!is_harmless).then(|| subject.verdict(&mutant))
    };
    assert_refuted(&(0..200).into_par_iter().filter_map(verdict_if_harmful).collect::<Vec<_>>());
}

#[test]
fn on_the_9x9_a_gate_less_in_the_preparation_or_the_diffuser_is_refuted() {
    let subject = search("9x9", Options::default());
    let verdict = |seed: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        subject.verdict(&edited(&subject.synthesis.circuit, PARTS[seed % 2 * 2], |gates, _| {
            gates.remove(random.random_range(0..gates.len()));
        }))
    };
    assert_refuted(&(0..100).into_par_iter().map(verdict).collect::<Vec<_>>());
}

#[track_caller]
fn assert_refuted(verdicts: &[Verdict]) {
    let left = verdicts.iter().filter(|it| !matches!(it, Verdict::Wrong(_))).collect_vec();
    println!("{} of {} are refuted", verdicts.len() - left.len(), verdicts.len());
    assert!(left.iter().all(|it| matches!(it, Verdict::Undecided(_))), "{left:?}");
    assert!(verdicts.len() >= 100 && left.len() * 20 <= verdicts.len(), "{left:?}");
}

#[test]
fn a_phase_that_is_off_by_a_trillionth_is_wrong() {
    for (name, part) in ["3x3", "9x9"].into_iter().cartesian_product(&PARTS[1..]) {
        let subject = search(name, Options::default());
        let circuit = &subject.synthesis.circuit;
        let stray = Gate::Phase(Angle::Radians(1e-12), Qubit(0));
        let turned = edited(circuit, part, |gates, _| {
            let middle = gates.len() / 2;
            assert!(turn(&mut gates[middle - 8..], 1e-12));
        });
        for mutant in [turned, edited(circuit, part, |gates, _| gates.push(stray))] {
            let verdict = subject.verdict(&through_text(&mutant, Style::Blocks));
            assert!(matches!(verdict, Verdict::Wrong(_)), "{name}, {part}: {verdict:?}");
        }
    }
}

/// An `f64` this large is a whole number, and far from any multiple of 2π.
#[test]
fn a_huge_angle_is_wrong() {
    for (name, part, angle) in iproduct!(["3x3", "9x9"], PARTS, [1e17, -3e22, 1e300]) {
        let subject = search(name, Options::default());
        let stray = Gate::Phase(Angle::Radians(angle), Qubit(0));
        let mutant = edited(&subject.synthesis.circuit, part, |gates, _| gates.push(stray));
        let verdict = subject.verdict(&through_text(&mutant, Style::Blocks));
        assert!(matches!(verdict, Verdict::Wrong(_)), "{name}, {part}, {angle}: {verdict:?}");
    }
}

/// Too small to tell from rounding, it does no harm in 8 iterations, and all harm in 10¹⁵.
#[test]
fn a_tiny_angle_is_proved_only_in_a_short_search() {
    let strays = |angle| {
        [Gate::Phase(angle, Qubit(0)), Gate::Ry(angle, Qubit(0)), Gate::Rx(angle, Qubit(1))]
    };
    let angles = [Angle::Radians(1e-15), Angle::Radians(-1e-40), Angle::pi(1, 1 << 62)];
    let (short, long) = (search("3x3", Options::default()), search("9x9", Options::default()));
    for (part, stray) in iproduct!(&PARTS[1..], angles.into_iter().flat_map(strays)) {
        let verdict = |subject: &Subject| {
            subject.verdict(&edited(&subject.synthesis.circuit, part, |gates, _| {
                gates.push(stray.clone())
            }))
        };
        assert!(matches!(verdict(&short), Verdict::Proved(_)), "{part}, {stray:?}");
        assert!(!matches!(verdict(&long), Verdict::Proved(_)), "{part}, {stray:?}");
    }
}

#[test]
fn a_cancelling_pair_of_gates_is_still_proved() {
    let subject = search("9x9", Options::default());
    (0..60).into_par_iter().for_each(|seed: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        let padded = edited(&subject.synthesis.circuit, PARTS[seed % 3], |gates, width| {
            let (at, gate) =
                (random.random_range(0..=gates.len()), any_gate(width, true, &mut random));
            gates.splice(at..at, [gate.inverse(), gate]);
        });
        let verdict = subject.verdict(&padded);
        assert!(matches!(verdict, Verdict::Proved(_)), "seed {seed}: {verdict:?}");
    });
}

#[test]
fn a_changed_clue_is_refuted() {
    for (name, encoding) in
        ["4x4", "9x9"].into_iter().cartesian_product([Encoding::Choices, Encoding::Cells])
    {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut subject = search(name, options(encoding, Level::Optimised));
        let (model, circuit) = (subject.model.clone(), subject.synthesis.circuit.clone());
        let cages =
            model.constraints().iter().positions(|it| matches!(it, Constraint::Arithmetic(_)));
        for &cage in cages.collect_vec().sample(&mut random, 4) {
            let mut constraints = model.constraints().to_vec();
            let Constraint::Arithmetic(rule) = &mut constraints[cage] else { panic!() };
            rule.target += 1;
            subject.model = model.with_constraints(constraints).unwrap();
            let verdict = subject.verdict(&circuit);
            assert!(
                matches!(verdict, Verdict::Wrong(_)),
                "{name}, {encoding:?}, cage {cage}: {verdict:?}"
            );
        }
    }
}

#[test]
fn swapped_measurements_are_wrong() {
    let subject = search("3x3", Options::default());
    let mut circuit = subject.synthesis.circuit.clone();
    let [.., Instruction::Measure(a, _), Instruction::Measure(b, _)] = &mut circuit.body[..] else {
        panic!("a search ends with its measurements")
    };
    std::mem::swap(a, b);
    let verdict = subject.verdict(&circuit);
    assert!(matches!(verdict, Verdict::Wrong(flaw) if flaw.condition == Condition::Measurement));
}
