//! The prover: it proves what the compiler writes, and nothing that is wrong.

mod mutants;
mod mutation;
mod styles;

use qcage::Unwatched;
use qcage::circuit::Circuit;
use qcage::model::{Model, Value};
use qcage::puzzle::Puzzle;
use qcage::qasm::{self, Style};
use qcage::synth::{Goal, Options, Synthesis};
use qcage::verify::{Part, Verdict, verify};

use crate::synth::compile;
use crate::synth::oracles::solutions;

/// A compiled puzzle, against which circuits are held.
struct Subject {
    model: Model,
    synthesis: Synthesis,
    witnesses: Vec<Vec<Value>>,
}

impl Subject {
    fn new(puzzle: &Puzzle, options: &Options, goal: &Goal) -> Self {
        let synthesis = compile(puzzle, options, goal);
        Self { model: puzzle.model(), synthesis, witnesses: solutions(puzzle, 16) }
    }

    fn verdict(&self, circuit: &Circuit) -> Verdict {
        let Synthesis { layout, schedule, .. } = &self.synthesis;
        let part = if schedule.is_some() { Part::Search } else { Part::Oracle };
        verify(circuit, &self.model, layout, part, &self.witnesses, &Unwatched).unwrap()
    }
}

/// The circuit as the prover meets it: written as OpenQASM, and read back.
fn through_text(circuit: &Circuit, style: Style) -> Circuit {
    let text = qasm::write(circuit, &[], style).unwrap();
    qasm::read(&qcage::Source::new("circuit", text), None, &Unwatched).unwrap()
}
