//! A header for a puzzle that the file does not name.

use super::Header;
use crate::circuit::Circuit;
use crate::grover::Part;
use crate::layout::{Field, Layout, Start, bits_for};
use crate::puzzle::Puzzle;
use crate::{Result, Source, verify};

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
    /// known without one. Whether the file is a search or an oracle is left to its gates.
    pub fn assumed(
        file: &Source,
        circuit: &Circuit,
        puzzle: &Puzzle,
        register: Option<&str>,
    ) -> Result<Self> {
        let model = puzzle.model();
        let binary =
            |variable| Field::Binary { variable, width: bits_for(model.variable(variable).size) };
        let layout = Layout { fields: model.variable_ids().map(binary).collect() };
        let misfit = match puzzle {
            Puzzle::Digits(_) => Some("IQ Digits has no such encoding".into()),
            _ => verify::misfit(circuit, &layout, register)?,
        };
        if let Some(misfit) = misfit {
            let advice =
                format!("without them only the `cells` encoding can be proved, but {misfit}");
            return Err(Self::missing(file, advice));
        }
        let part = Part::Search;
        let puzzle = puzzle.clone();
        Ok(Self {
            part,
            is_controlled: false,
            start: Start::Even,
            iterations: None,
            success_probability: None,
            puzzle,
            layout,
        })
    }
}
