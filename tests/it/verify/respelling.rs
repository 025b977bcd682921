//! Right circuits that are written in other ways, without a change to what they do.

use std::time::Duration;

use itertools::{Itertools, iproduct};
use qcage::Unwatched;
use qcage::circuit::{Angle, Circuit, Gate, Instruction, Qubit, Unitary};
use qcage::qasm::Style;
use qcage::synth::{Encoding, Goal, Level, Options};
use qcage::verify::{Question, Verdict, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::mutation::{any_gate, edited};
use super::{ENCODINGS, Subject, small_problem, through_text};
use crate::synth::{example, options};

type Respelling = fn(Vec<Gate>, usize, &mut ChaCha8Rng) -> Vec<Gate>;

const RESPELLINGS: [Respelling; 5] =
    [spell_out, rename, pad_with_idle_gates, pad_with_pairs, commute];

fn spell_out(gates: Vec<Gate>, _: usize, _: &mut ChaCha8Rng) -> Vec<Gate> {
    let spelling = |gate| match gate {
        Gate::Rccx(a, b, target) => Gate::relative_toffoli_spelling(a, b, target).into(),
        other => vec![other],
    };
    gates.into_iter().flat_map(spelling).collect()
}

/// Other gates with the same matrix, up to a global phase.
fn rename(gates: Vec<Gate>, _: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    use Gate::*;
    let u = |angles: [(i64, i64); 3], q| U(Box::new(angles.map(|(n, d)| Angle::pi(n, d))), q);
    let synonym = |gate: Gate| match gate {
        _ if random.random() => vec![gate],
        X(q) => vec![u([(1, 1), (0, 1), (1, 1)], q)],
        H(q) => vec![u([(1, 2), (0, 1), (1, 1)], q)],
        Z(q) => vec![Rz(Angle::PI, q)],
        Phase(angle, q) => vec![Rz(Angle::Radians(angle.radians()), q)],
        Ry(angle, q) => vec![U(Box::new([angle, Angle::ZERO, Angle::ZERO]), q)],
        Cx(a, b) => vec![H(b), Cz(b, a), H(b)],
        Cz(a, b) => vec![CPhase(Angle::PI, b, a)],
        Ccx(a, b, target) => vec![Ccx(b, a, target)],
        Rccx(a, b, target) => Gate::relative_toffoli_spelling(a, b, target).into(),
        other => vec![other],
    };
    gates.into_iter().flat_map(synonym).collect()
}

fn pad_with_idle_gates(mut gates: Vec<Gate>, width: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    for turns in [0, 0, 2, -4] {
        let idle = Gate::Rx(Angle::pi(turns, 1), Qubit::new(random.random_range(0..width)));
        gates.insert(random.random_range(0..=gates.len()), idle);
    }
    gates
}

fn pad_with_pairs(mut gates: Vec<Gate>, width: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    for _ in 0..4 {
        let gate = if width < 3 { Gate::H(Qubit(0)) } else { any_gate(width, true, random) };
        let at = random.random_range(0..=gates.len());
        gates.splice(at..at, [gate.inverse(), gate]);
    }
    gates
}

/// Swaps neighbours that share no qubit, or only as controls.
fn commute(mut gates: Vec<Gate>, _: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    let changes = |a: &Gate, b: &Gate| b.qubits().contains(a.qubits().last().unwrap());
    for _ in 0..4 * gates.len().saturating_sub(1) {
        let at = random.random_range(1..gates.len());
        if !changes(&gates[at - 1], &gates[at]) && !changes(&gates[at], &gates[at - 1]) {
            gates.swap(at - 1, at);
        }
    }
    gates
}

/// Inlines every call, respells the whole, and maybe lets SWAPs move the qubits as a router would.
fn flattened(circuit: &Circuit, routes: bool, random: &mut ChaCha8Rng) -> Circuit {
    let (mut flat, width) = (through_text(circuit, Style::Flat), circuit.qubit_count());
    let is_gate = |it: &mut Instruction| matches!(it, Instruction::Apply(_));
    let gates = flat.body.extract_if(.., is_gate).map(|instruction| match instruction {
        Instruction::Apply(Unitary::Gate(gate)) => gate,
        other => panic!("a flat file has {other:?}"),
    });
    let gates = respell(gates.collect(), width, random);

    let (mut homes, mut routed) = ((0..width).map(Qubit::new).collect_vec(), vec![]);
    for gate in &gates {
        if routes && width > 1 && random.random_range(0..gates.len()) < 8 {
            let (a, b) = (random.random_range(0..width), random.random_range(1..width));
            let (p, q) = (homes[a], homes[(a + b) % width]);
            routed.extend([Gate::Cx(p, q), Gate::Cx(q, p), Gate::Cx(p, q)]);
            homes.swap(a, (a + b) % width);
        }
        routed.push(gate.map_qubits(|qubit| homes[qubit.index()]));
    }
    for instruction in &mut flat.body {
        let Instruction::Measure(qubit, _) = instruction else {
            panic!("only measurements are left")
        };
        *qubit = homes[qubit.index()];
    }
    flat.body.splice(0..0, routed.into_iter().map(|gate| Instruction::Apply(Unitary::Gate(gate))));
    flat
}

fn respell(gates: Vec<Gate>, width: usize, random: &mut ChaCha8Rng) -> Vec<Gate> {
    RESPELLINGS.iter().fold(gates, |gates, respell| {
        if random.random() { respell(gates, width, random) } else { gates }
    })
}

/// The verdict on one respelling, and whether that was routed.
fn verdict(subject: &Subject, seed: u64, time: Duration) -> (Verdict, bool) {
    let (random, circuit) = (&mut ChaCha8Rng::seed_from_u64(seed), &subject.synthesis.circuit);
    let routes = seed % 3 == 2 && subject.synthesis.schedule.is_some();
    let respelt = if seed.is_multiple_of(3) {
        let parts = circuit.blocks.iter().filter(|block| block.name != "g_iteration");
        parts.fold(circuit.clone(), |circuit, block| {
            edited(&circuit, &block.name, |gates, width| {
                *gates = respell(gates.clone(), width, random)
            })
        })
    } else {
        flattened(circuit, routes, random)
    };
    let question = Question { time, ..subject.question() };
    (verify(&through_text(&respelt, Style::Blocks), &question, &Unwatched).unwrap(), routes)
}

fn subjects(name: &str, options: Options) -> [Subject; 2] {
    [Goal::Iterations(2_u8.into()), Goal::ORACLE]
        .map(|goal| Subject::new(&example(name), &options, &goal))
}

#[test]
fn respelt_circuits_up_to_the_4x4_are_proved_or_consistent() {
    let scheduled =
        Subject::new(&example("3x3"), &Options::default(), &Goal::Solutions(1_u8.into()));
    let small = [
        subjects("2x2", options(Encoding::Cells, Level::Textbook)),
        subjects("3x3-small", Options::default()),
        subjects("3x3", options(Encoding::Choices, Level::Textbook)),
        subjects("4x4", Options::default()),
    ];
    for (place, subject) in small.iter().flatten().chain([&scheduled]).enumerate() {
        (0..18).into_par_iter().for_each(|seed| {
            match verdict(subject, seed, subject.question().time) {
                (Verdict::Proved(proof), _) => assert_eq!(
                    proof.facts().schedule.as_ref().map(|it| &it.iterations),
                    subject.question().iterations
                ),
                (Verdict::Consistent(_) | Verdict::Undecided(_), true) => {}
                // Respelt one by one, the iterations of a flat file differ.
                (Verdict::Consistent(_), _)
                    if !seed.is_multiple_of(3) && subject.synthesis.schedule.is_some() => {}
                (verdict, _) => panic!("subject {place}, seed {seed}: {verdict:?}"),
            }
        });
    }
}

#[test]
fn no_respelling_of_a_right_search_is_wrong_in_any_encoding() {
    let cases = iproduct!(0..40, ENCODINGS).collect_vec();
    let proved = cases.into_par_iter().map(|(number, encoding)| {
        let random = &mut ChaCha8Rng::seed_from_u64(number);
        let (puzzle, iterations) = (small_problem(random), random.random_range(0..=3_u8));
        let options = Options { encoding, ..Options::default() };
        let subject = Subject::new(&puzzle, &options, &Goal::Iterations(iterations.into()));
        let is_proved = |&seed: &u64| match verdict(&subject, seed, subject.question().time).0 {
            Verdict::Wrong(flaw) => panic!("{number}, {encoding:?}, seed {seed}: {flaw:?}"),
            // Any other count would make the header wrong.
            Verdict::Proved(proof) => {
                let made = &proof.facts().schedule.as_ref().unwrap().iterations;
                assert_eq!(*made, iterations.into(), "{number}, {encoding:?}, seed {seed}");
                true
            }
            _ => false,
        };
        (12 * number..12 * (number + 1)).filter(is_proved).count()
    });
    let proved: usize = proved.sum();
    assert!(proved >= 400, "{proved} of 1,440");
}

#[test]
fn larger_respelt_circuits_are_never_wrong() {
    let large = [
        subjects("4x4", options(Encoding::Cells, Level::Optimised)),
        subjects("6x6", Options::default()),
    ];
    for (place, subject) in large.iter().flatten().enumerate() {
        (0..9).into_par_iter().for_each(|seed| {
            let (verdict, _) = verdict(subject, seed, Duration::from_millis(500));
            assert!(
                !matches!(verdict, Verdict::Wrong(_)),
                "subject {place}, seed {seed}: {verdict:?}"
            );
        });
    }
}
