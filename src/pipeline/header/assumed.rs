//! A header for a puzzle that the file does not name.

use super::Header;
use crate::circuit::{Circuit, Instruction};
use crate::layout::{Field, Layout, Start, bits_for};
use crate::puzzle::Puzzle;
use crate::verify::Part;
use crate::{Result, Source};

impl Header {
    /// The same bits, held against another puzzle, if that has the same cells or pieces.
    pub fn transferred_to(self, puzzle: &Puzzle) -> Option<Self> {
        if self.puzzle == *puzzle {
            return Some(self);
        }
        let fits = self.puzzle.model().variables() == puzzle.model().variables();
        // The probability was claimed of the header's own puzzle.
        fits.then(|| Self { puzzle: puzzle.clone(), success_probability: None, ..self })
    }

    /// For a file without a header. Only the textbook layout, a binary number for each cell, can be
    /// known without one.
    pub fn assumed(file: &Source, circuit: &Circuit, puzzle: &Puzzle) -> Result<Self> {
        let model = puzzle.model();
        let binary =
            |variable| Field::Binary { variable, width: bits_for(model.variable(variable).size) };
        let layout = Layout { fields: model.variable_ids().map(binary).collect() };
        let is_measurement = |step: &&Instruction| matches!(step, Instruction::Measure(..));
        let (part, search_qubits) = match circuit.body.iter().filter(is_measurement).count() {
            0 => (Part::Oracle, circuit.quantum_registers.first().map_or(0, |first| first.size)),
            measured => (Part::Search, measured),
        };
        if search_qubits != layout.width() || !matches!(puzzle, Puzzle::KenKen(_)) {
            let advice = "without them only the `cells` encoding of a KenKen can be proved, and \
                          this file's search qubits do not fit that";
            return Err(Self::missing(file, advice));
        }
        let puzzle = puzzle.clone();
        Ok(Self {
            part,
            start: Start::Even,
            iterations: None,
            success_probability: None,
            puzzle,
            layout,
        })
    }
}
