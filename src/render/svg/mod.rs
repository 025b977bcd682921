//! Pictures as SVG documents, with no scripts, style sheets or outside references.

mod amplitudes;
mod canvas;
mod circuit;
mod climb;
mod digits;
mod glyph;
mod graph;
mod histogram;
mod kenken;
mod plot;
mod problem;
mod schematic;
mod success;
mod tree;

pub use amplitudes::amplitudes;
pub use circuit::{annotated_circuit, circuit};
pub use climb::climb;
pub use histogram::histogram;
pub use schematic::{Annotations, Band};
pub use success::success;
pub(crate) use tree::tree;

use crate::puzzle::{Board, Puzzle};

/// The puzzle as it is set, or filled in with a board of its own kind.
pub fn puzzle(puzzle: &Puzzle, filled: Option<&Board>) -> String {
    match (puzzle, filled) {
        (Puzzle::KenKen(puzzle), Some(Board::KenKen(grid))) => kenken::draw(puzzle, Some(grid)),
        (Puzzle::KenKen(puzzle), _) => kenken::draw(puzzle, None),
        (Puzzle::Digits(puzzle), Some(Board::Digits(board))) => digits::draw(puzzle, board),
        (Puzzle::Digits(puzzle), _) => digits::draw(puzzle, puzzle.placed()),
        (Puzzle::Problem(it), Some(Board::Problem(values))) => problem::draw(it, Some(values)),
        (Puzzle::Problem(it), _) => problem::draw(it, None),
    }
}
