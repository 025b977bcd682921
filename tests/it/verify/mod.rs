//! The prover: it proves what the compiler writes, however it is spelt, and nothing that is wrong.

#[path = "../../../benches/verify/cases.rs"]
mod cases;
mod foreign;
mod hints;
mod mutants;
mod mutation;
mod respelling;
mod styles;
mod trees;

use std::time::Duration;

use qcage::Unwatched;
use qcage::circuit::Circuit;
use qcage::layout::Start;
use qcage::model::Model;
use qcage::puzzle::Puzzle;
use qcage::qasm::{self, Style};
use qcage::synth::{Encoding, Goal, Options, Synthesis};
use qcage::verify::{Part, Question, Verdict, verify};

use crate::synth::compile;

/// A compiled puzzle, against which circuits are held.
struct Subject {
    model: Model,
    synthesis: Synthesis,
    start: Start,
}

impl Subject {
    fn new(puzzle: &Puzzle, options: &Options, goal: &Goal) -> Self {
        let start = if options.encoding == Encoding::Tree { Start::Tree } else { Start::Even };
        Self { model: puzzle.model(), synthesis: compile(puzzle, options, goal), start }
    }

    fn question(&self) -> Question<'_> {
        let Synthesis { layout, schedule, .. } = &self.synthesis;
        Question {
            model: &self.model,
            layout,
            part: Some(if schedule.is_some() { Part::Search } else { Part::Oracle }),
            start: self.start,
            iterations: schedule.as_ref().map(|schedule| &schedule.iterations),
            search_register: None,
            time: Duration::from_secs(600),
        }
    }

    fn verdict(&self, circuit: &Circuit) -> Verdict {
        verify(circuit, &self.question(), &Unwatched).unwrap()
    }
}

/// The circuit as the prover meets it: written as OpenQASM, and read back.
fn through_text(circuit: &Circuit, style: Style) -> Circuit {
    let text = qasm::write(circuit, &[], style).unwrap();
    qasm::read(&qcage::Source::new("circuit", text), None, &Unwatched).unwrap()
}
