//! A square's sum, and the markings on its border.

use std::fmt;

use itertools::Itertools;

use super::board::Board;
use super::geometry::{Edges, Side, Square};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clue {
    pub square: Square,
    /// The total of the pieces that cover a side of the square, each counted once.
    pub sum: u32,
    /// For each piece around the square, the sides that it covers. With none, only the sum holds.
    pub markings: Vec<Vec<Side>>,
}

impl Clue {
    /// The clue, with markings, that a board gives a square.
    pub fn read_from(board: &Board, square: Square) -> Self {
        let around = || board.pieces().filter(|(_, edges)| edges.meets(square.border()));
        let covered = |edges: Edges| {
            Side::ALL.into_iter().filter(|&side| edges.contains(square.side(side))).collect_vec()
        };
        let markings = around().map(|(_, edges)| covered(edges)).sorted().collect();
        Self { square, sum: around().map(|(piece, _)| piece.0).sum(), markings }
    }

    /// A side that the markings name more than once.
    pub fn repeated_side(&self) -> Option<Side> {
        self.markings.iter().flatten().copied().duplicates().next()
    }

    /// A side that one of the two clues marks as covered, and the other as empty.
    pub fn disputed_side(&self, other: &Self) -> Option<Side> {
        let disputed = (self.covered() & other.bare()) | (self.bare() & other.covered());
        Side::ALL.into_iter().find(|&side| disputed.contains(self.square.side(side)))
    }

    /// The edges of each marking.
    pub fn marked_edges(&self) -> impl Iterator<Item = Edges> {
        self.markings.iter().map(|sides| self.square.sides(sides))
    }

    /// The edges that the markings say are covered.
    pub(super) fn covered(&self) -> Edges {
        self.marked_edges().collect()
    }

    /// The edges that the markings say are empty.
    fn bare(&self) -> Edges {
        if self.markings.is_empty() { Edges::NONE } else { self.square.border() - self.covered() }
    }

    /// The markings must be in order.
    pub(crate) fn is_met_by(&self, board: &Board) -> bool {
        let seen = Self::read_from(board, self.square);
        seen.sum == self.sum && (self.markings.is_empty() || seen.markings == self.markings)
    }
}

/// The clue as the language writes it, such as `sum 14 r1c5 NE S W`.
impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sum {} {}", self.sum, self.square)?;
        self.markings.iter().try_for_each(|sides| {
            write!(f, " {}", sides.iter().map(|side| side.letter()).format(""))
        })
    }
}
