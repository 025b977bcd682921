//! The prover: it proves what the compiler writes, however it is spelt, and nothing that is wrong.

mod arithmetic;
#[path = "../../../benches/verify/cases.rs"]
mod cases;
mod erasures;
mod foreign;
mod forgeries;
mod hints;
mod large_trees;
mod marking;
mod measured;
mod mutants;
mod mutation;
mod respelling;
mod styles;
mod trees;

use std::time::Duration;

use qcage::Unwatched;
use qcage::circuit::Circuit;
use qcage::grover::Part;
use qcage::layout::Start;
use qcage::model::Model;
use qcage::puzzle::Puzzle;
use qcage::qasm::{self, Style};
use qcage::synth::{Encoding, Goal, Options, Synthesis};
use qcage::verify::{Question, Verdict, verify};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::synth::compile;

const ENCODINGS: [Encoding; 3] = [Encoding::Cells, Encoding::Choices, Encoding::Tree];

/// Few enough variables for any file of it to be simulated.
fn small_problem(random: &mut ChaCha8Rng) -> Puzzle {
    let names = &["a", "b", "c"][..random.random_range(2..=3)];
    let mut text =
        format!("problem\nvar {} in 0..{}\n", names.join(" "), random.random_range(1..4));
    for _ in 0..random.random_range(1..=3) {
        let pair = index::sample(random, names.len(), 2);
        let (left, right, total) =
            (names[pair.index(0)], names[pair.index(1)], random.random_range(1..4));
        let constraints = [
            format!("{left} != {right}\n"),
            format!("{left} < {right}\n"),
            format!("{left} + {right} == {total}\n"),
        ];
        text += constraints.choose(random).unwrap();
    }
    cases::read(&text)
}

/// A compiled puzzle, against which circuits are held.
struct Subject {
    model: Model,
    synthesis: Synthesis,
    start: Start,
}

impl Subject {
    fn new(puzzle: &Puzzle, options: &Options, goal: &Goal) -> Self {
        let start = Self::start(options);
        Self { model: puzzle.model(), synthesis: compile(puzzle, options, goal), start }
    }

    fn start(options: &Options) -> Start {
        if options.encoding == Encoding::Tree { Start::Tree } else { Start::Even }
    }

    fn question(&self) -> Question<'_> {
        let Synthesis { layout, schedule, .. } = &self.synthesis;
        Question {
            model: &self.model,
            layout,
            part: Some(if schedule.is_some() { Part::Search } else { Part::Oracle }),
            is_controlled: false,
            start: self.start,
            iterations: schedule.as_ref().map(|schedule| &schedule.iterations),
            has_probability: false,
            search_register: None,
            time: Duration::from_secs(600),
        }
    }

    fn verdict(&self, circuit: &Circuit) -> Verdict {
        self.verdict_against(&self.model, circuit)
    }

    fn verdict_against(&self, model: &Model, circuit: &Circuit) -> Verdict {
        verify(circuit, &Question { model, ..self.question() }, &Unwatched).unwrap()
    }
}

/// The circuit as the prover meets it: written as OpenQASM, and read back.
fn through_text(circuit: &Circuit, style: Style) -> Circuit {
    let text = qasm::write(circuit, &[], style).unwrap();
    qasm::read(&qcage::Source::new("circuit", text), None, &Unwatched).unwrap()
}
