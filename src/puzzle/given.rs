//! A puzzle as a list of the things that it tells the player.

use std::fmt;

use itertools::Itertools;

use super::digits::{Clue, Digits, Edges, Piece};
use super::kenken::{Cage, Cell, GivenDigits, Inequality, KenKen};
use super::problem::Statement;
use super::{Board, Puzzle};
use crate::diagnostic::shortened;

/// A table can be a line of any length.
const MAX_QUOTED: usize = 200;

/// One thing that a puzzle states, beyond the rules of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Cage(Cage),
    /// A cage whose digits differ.
    KillerCage(Cage),
    Digit(Cell, u32),
    Inequality(Inequality),
    Piece(Piece, Edges),
    Clue(Clue),
    /// With its text.
    Statement(Statement, String),
}

impl Given {
    /// The cells of a grid that it is about.
    pub fn cells(&self) -> Vec<Cell> {
        match self {
            Self::Cage(cage) | Self::KillerCage(cage) => cage.cells.clone(),
            Self::Digit(cell, _) => vec![*cell],
            Self::Inequality(sign) => vec![sign.less, sign.greater],
            Self::Piece(..) | Self::Clue(_) | Self::Statement(..) => vec![],
        }
    }

    /// Whether a filled board of the same puzzle agrees with it.
    pub fn is_met_by(&self, board: &Board) -> bool {
        match (self, board) {
            (Self::Cage(cage), Board::KenKen(grid)) => cage.is_met_by(grid),
            (Self::KillerCage(cage), Board::KenKen(grid)) => {
                cage.is_met_by(grid) && cage.cells.iter().map(|&cell| grid[cell]).all_unique()
            }
            (Self::Digit(cell, digit), Board::KenKen(grid)) => grid[*cell] == *digit,
            (Self::Inequality(sign), Board::KenKen(grid)) => sign.is_met_by(grid),
            (Self::Piece(piece, edges), Board::Digits(board)) => board.edges_of(*piece) == *edges,
            (Self::Clue(clue), Board::Digits(board)) => clue.is_met_by(board),
            (Self::Statement(statement, _), Board::Problem(values)) => {
                statement.is_met_by(values.numbers())
            }
            _ => false,
        }
    }
}

impl Puzzle {
    /// A grid's cages, digits and inequalities; the placed pieces and the clues; or a problem's
    /// [demands](super::problem::Problem::demands).
    pub fn givens(&self) -> Vec<Given> {
        match self {
            Self::KenKen(puzzle) => {
                let cage = if puzzle.boxes().is_some() { Given::KillerCage } else { Given::Cage };
                let digits =
                    puzzle.digits().iter().map(|(&cell, &digit)| Given::Digit(cell, digit));
                let signs = puzzle.inequalities().iter().copied().map(Given::Inequality);
                puzzle.cages().iter().cloned().map(cage).chain(digits).chain(signs).collect()
            }
            Self::Digits(puzzle) => {
                let pieces =
                    puzzle.placed().pieces().map(|(piece, edges)| Given::Piece(piece, edges));
                pieces.chain(puzzle.clues().iter().cloned().map(Given::Clue)).collect()
            }
            Self::Problem(problem) => problem
                .demands()
                .into_iter()
                .map(|(statement, text)| Given::Statement(statement, text))
                .collect(),
        }
    }

    /// The same puzzle with only some of its givens.
    pub fn with_only<'a>(&self, givens: impl IntoIterator<Item = &'a Given>) -> Self {
        let Sorted { cages, digits, signs, pieces, clues, statements } = Sorted::from(givens);
        match self {
            Self::KenKen(puzzle) => {
                Self::KenKen(KenKen::under(puzzle.rules(), puzzle.size(), cages, digits, signs))
            }
            Self::Digits(_) => Self::Digits(Digits::new(pieces.into_iter().collect(), clues)),
            Self::Problem(problem) => Self::Problem(problem.with_statements(statements)),
        }
    }
}

/// Givens, by their kind.
#[derive(Default)]
struct Sorted {
    cages: Vec<Cage>,
    digits: GivenDigits,
    signs: Vec<Inequality>,
    pieces: Vec<(Piece, Edges)>,
    clues: Vec<Clue>,
    statements: Vec<Statement>,
}

impl Sorted {
    fn from<'a>(givens: impl IntoIterator<Item = &'a Given>) -> Self {
        let mut sorted = Self::default();
        for given in givens {
            match given {
                Given::Cage(cage) | Given::KillerCage(cage) => sorted.cages.push(cage.clone()),
                Given::Digit(cell, digit) => sorted.digits.extend([(*cell, *digit)]),
                Given::Inequality(sign) => sorted.signs.push(*sign),
                Given::Piece(piece, edges) => sorted.pieces.push((*piece, *edges)),
                Given::Clue(clue) => sorted.clues.push(clue.clone()),
                Given::Statement(statement, _) => sorted.statements.push(statement.clone()),
            }
        }
        sorted
    }
}

impl<'a> FromIterator<&'a Given> for Digits {
    fn from_iter<I: IntoIterator<Item = &'a Given>>(givens: I) -> Self {
        let Sorted { pieces, clues, .. } = Sorted::from(givens);
        Self::new(pieces.into_iter().collect(), clues)
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cage(cage) | Self::KillerCage(cage) => {
                write!(f, "the cage `{} {}`", cage.clue(), cage.cells.iter().join(" "))
            }
            Self::Digit(cell, digit) => write!(f, "the {digit} in {cell}"),
            Self::Inequality(sign) => write!(f, "`{sign}`"),
            Self::Piece(piece, _) => write!(f, "piece {piece}"),
            Self::Clue(clue) => write!(f, "the clue `{clue}`"),
            Self::Statement(_, text) => write!(f, "`{}`", shortened(text, MAX_QUOTED)),
        }
    }
}
