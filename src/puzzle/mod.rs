//! The puzzles: their rules, their boards, and the model that each builds.

pub mod digits;
mod given;
pub mod kenken;
pub mod problem;

pub use given::Given;

use serde::Serialize;

use self::problem::{Assignment, Cause, Decimal, Fault, Problem};
use crate::model::{Model, Sense, Value};

/// A puzzle of any kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Puzzle {
    /// A KenKen, or its grid under the rules of Sudoku or Futoshiki.
    KenKen(kenken::KenKen),
    Digits(digits::Digits),
    Problem(Problem),
}

/// A filled board, which may or may not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Board {
    KenKen(kenken::Grid),
    Digits(digits::Board),
    Problem(Assignment),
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

/// Only a [`Problem`] has an objective, and these are its methods.
impl Puzzle {
    pub fn as_problem(&self) -> Option<&Problem> {
        if let Self::Problem(problem) = self { Some(problem) } else { None }
    }

    pub fn is_extended(&self) -> bool {
        self.as_problem().is_some_and(Problem::is_extended)
    }

    pub fn sense(&self) -> Option<Sense> {
        self.as_problem()?.sense()
    }

    pub fn objective_of(&self, board: &Board) -> Option<Decimal> {
        self.as_problem()?.objective_of(board.as_assignment()?)
    }

    pub fn objective_units_of(&self, board: &Board) -> Option<i64> {
        self.as_problem()?.objective_units_of(board.as_assignment()?)
    }

    pub fn objective_from_units(&self, units: i64) -> Option<Decimal> {
        self.sense().and(self.as_problem()).map(|problem| problem.objective_from_units(units))
    }

    pub fn bound(&self) -> Option<Decimal> {
        self.as_problem()?.bound()
    }

    pub fn with_bound(&self, value: Decimal) -> Result<Self, Fault> {
        self.as_problem().ok_or(Cause::NoObjective)?.with_bound(value).map(Self::Problem)
    }

    pub fn without_bound(&self) -> Self {
        self.as_problem().map_or_else(|| self.clone(), |it| Self::Problem(it.without_bound()))
    }
}

impl Board {
    pub fn as_assignment(&self) -> Option<&Assignment> {
        if let Self::Problem(assignment) = self { Some(assignment) } else { None }
    }
}
