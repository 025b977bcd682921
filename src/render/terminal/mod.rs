//! Pictures in text. They hold ANSI styles, and lose nothing but colour when those are stripped.

pub(super) mod digits;
mod kenken;
pub(super) mod problem;

use std::fmt::Display;

use anstyle::Style;

use crate::puzzle::{Board, Puzzle};

/// The puzzle as it is set, or filled in with a board of its own kind.
pub fn board(puzzle: &Puzzle, filled: Option<&Board>) -> String {
    match (puzzle, filled) {
        (Puzzle::KenKen(puzzle), Some(Board::KenKen(grid))) => kenken::draw(puzzle, Some(grid)),
        (Puzzle::KenKen(puzzle), _) => kenken::draw(puzzle, None),
        (Puzzle::Digits(puzzle), Some(Board::Digits(board))) => digits::draw(puzzle, board),
        (Puzzle::Digits(puzzle), _) => digits::draw(puzzle, puzzle.placed()),
        (Puzzle::Problem(it), Some(Board::Problem(values))) => problem::draw(it, Some(values)),
        (Puzzle::Problem(it), _) => problem::draw(it, None),
    }
}

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
