//! A puzzle as a list of the things that it tells the player.

use std::fmt;

use itertools::Itertools;

use super::digits::{Clue, Digits, Edges, Piece};
use super::kenken::{Cage, KenKen};
use super::{Board, Puzzle};

/// One thing that a puzzle states, beyond the rules of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Cage(Cage),
    Piece(Piece, Edges),
    Clue(Clue),
}

impl Given {
    /// Whether a filled board of the same puzzle agrees with it.
    pub fn is_met_by(&self, board: &Board) -> bool {
        match (self, board) {
            (Self::Cage(cage), Board::KenKen(grid)) => cage.is_met_by(grid),
            (Self::Piece(piece, edges), Board::Digits(board)) => board.edges_of(*piece) == *edges,
            (Self::Clue(clue), Board::Digits(board)) => clue.is_met_by(board),
            _ => false,
        }
    }
}

impl Puzzle {
    /// The cages, or the placed pieces and then the clues.
    pub fn givens(&self) -> Vec<Given> {
        match self {
            Self::KenKen(puzzle) => puzzle.cages().iter().cloned().map(Given::Cage).collect(),
            Self::Digits(puzzle) => {
                let pieces =
                    puzzle.placed().pieces().map(|(piece, edges)| Given::Piece(piece, edges));
                pieces.chain(puzzle.clues().iter().cloned().map(Given::Clue)).collect()
            }
        }
    }

    /// The same puzzle with only some of its givens.
    pub fn with_only<'a>(&self, givens: impl IntoIterator<Item = &'a Given>) -> Self {
        match self {
            Self::KenKen(puzzle) => {
                let cages = givens.into_iter().filter_map(|given| match given {
                    Given::Cage(cage) => Some(cage.clone()),
                    _ => None,
                });
                Self::KenKen(KenKen::new(puzzle.size(), cages.collect()))
            }
            Self::Digits(_) => Self::Digits(givens.into_iter().collect()),
        }
    }
}

impl<'a> FromIterator<&'a Given> for Digits {
    fn from_iter<I: IntoIterator<Item = &'a Given>>(givens: I) -> Self {
        let (mut pieces, mut clues) = (vec![], vec![]);
        for given in givens {
            match given {
                Given::Piece(piece, edges) => pieces.push((*piece, *edges)),
                Given::Clue(clue) => clues.push(clue.clone()),
                Given::Cage(_) => {}
            }
        }
        Self::new(pieces.into_iter().collect(), clues)
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cage(cage) => {
                write!(f, "the cage `{} {}`", cage.clue(), cage.cells.iter().join(" "))
            }
            Self::Piece(piece, _) => write!(f, "piece {piece}"),
            Self::Clue(clue) => write!(f, "the clue `{clue}`"),
        }
    }
}
