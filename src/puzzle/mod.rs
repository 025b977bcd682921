//! The puzzles: their rules, their boards, and the model that each builds.

pub mod digits;
mod given;
pub mod kenken;
pub mod problem;

pub use given::Given;

use serde::Serialize;

use crate::model::{Model, Value};

/// A puzzle of any kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Puzzle {
    /// A KenKen, or its grid under the rules of Sudoku or Futoshiki.
    KenKen(kenken::KenKen),
    Digits(digits::Digits),
    Problem(problem::Problem),
}

/// A filled board, which may or may not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Board {
    KenKen(kenken::Grid),
    Digits(digits::Board),
    Problem(problem::Assignment),
}

impl Puzzle {
    pub fn model(&self) -> Model {
        match self {
            Self::KenKen(puzzle) => puzzle.model(),
            Self::Digits(puzzle) => puzzle.model(),
            Self::Problem(problem) => problem.model().clone(),
        }
    }

    /// What each constraint of the model is called, such as `row 1`. The names are kept out of the
    /// model, since making them takes longer than many a search.
    pub fn constraint_names(&self) -> Vec<String> {
        match self {
            Self::KenKen(puzzle) => puzzle.constraint_names(),
            Self::Digits(puzzle) => puzzle.constraint_names(),
            Self::Problem(problem) => problem.constraint_names(),
        }
    }

    /// The board that a value for each of the model's variables stands for.
    pub fn board(&self, values: &[Value]) -> Board {
        match self {
            Self::KenKen(puzzle) => Board::KenKen(puzzle.grid(values)),
            Self::Digits(_) => Board::Digits(digits::Board::from_values(values)),
            Self::Problem(problem) => Board::Problem(problem.assignment(values)),
        }
    }

    /// Checks the board by the rules alone, without the model.
    pub fn is_solved_by(&self, board: &Board) -> bool {
        match (self, board) {
            (Self::KenKen(puzzle), Board::KenKen(grid)) => puzzle.is_solved_by(grid),
            (Self::Digits(puzzle), Board::Digits(board)) => puzzle.is_solved_by(board),
            (Self::Problem(problem), Board::Problem(values)) => problem.is_solved_by(values),
            _ => false,
        }
    }
}
