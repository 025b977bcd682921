//! Pieces on the board, and what can be wrong with them.

use std::fmt;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::geometry::{Edge, Edges, HEIGHT, WIDTH, straight_ways};
use super::piece::{PIECES, Piece};
use crate::model::Value;

/// The edges that each piece covers: none, for a piece that is off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pieces: [Edges; PIECES],
}

/// A way in which the pieces on a board break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Mirrored(Piece),
    Misshapen(Piece),
    /// The piece is there twice; the edges are those of the later copy.
    Twice(Piece, Edges),
    /// The edges are those that both pieces cover.
    Overlap(Piece, Piece, Edges),
    /// The edges are the four around the vertex.
    Crossing(Piece, Piece, Edges),
}

impl Board {
    /// The board for a placement of each piece, as the model numbers them.
    pub fn from_values(values: &[Value]) -> Self {
        let pieces = Piece::all().zip(values);
        pieces.map(|(piece, value)| (piece, piece.placements()[value.index()])).collect()
    }

    pub fn edges_of(&self, piece: Piece) -> Edges {
        self.pieces[piece.index()]
    }

    /// Adds `edges` to those that the piece covers.
    pub fn cover(&mut self, piece: Piece, edges: impl Into<Edges>) {
        self.pieces[piece.index()] = self.edges_of(piece) | edges.into();
    }

    /// The pieces that are on the board, from 0 up.
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Edges)> + use<> {
        Piece::all().zip(self.pieces).filter(|(_, edges)| !edges.is_empty())
    }

    /// The piece on an edge: the lowest, where pieces overlap.
    pub fn piece_on(&self, edge: Edge) -> Option<Piece> {
        Piece::all().find(|&piece| self.edges_of(piece).contains(edge))
    }

    /// Everything that is wrong with the pieces that are there.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = self.pieces().filter_map(shape_fault).collect_vec();
        for [(a, of_a), (b, of_b)] in self.pieces().array_combinations() {
            if of_a.meets(of_b) {
                faults.push(Fault::Overlap(a, b, of_a & of_b));
            }
            for [across, down] in straight_ways() {
                let pass = |one, other| of_a.includes(one) && of_b.includes(other);
                if pass(across, down) || pass(down, across) {
                    faults.push(Fault::Crossing(a, b, across | down));
                }
            }
        }
        faults
    }

    /// The rows of horizontal edges from `top` 0, or of vertical edges from `top` 1.
    fn rows(&self, top: usize) -> Vec<String> {
        let symbol = |edge| self.piece_on(edge).map_or('.', Piece::symbol);
        let row = |y| (0..WIDTH).filter_map(|x| Edge::at(y, x)).map(symbol).collect();
        (top..HEIGHT).step_by(2).map(row).collect()
    }
}

fn shape_fault((piece, edges): (Piece, Edges)) -> Option<Fault> {
    if piece.placements().contains(&edges) {
        return None;
    }
    let copies = piece.placements().iter().filter(|&&copy| edges.includes(copy));
    Some(match copies.array_combinations().find(|[a, b]| !a.meets(**b)) {
        Some([_, &later]) => Fault::Twice(piece, later),
        None if piece.mirror_fits(edges) => Fault::Mirrored(piece),
        None => Fault::Misshapen(piece),
    })
}

impl FromIterator<(Piece, Edges)> for Board {
    fn from_iter<I: IntoIterator<Item = (Piece, Edges)>>(pieces: I) -> Self {
        let mut board = Self::default();
        pieces.into_iter().for_each(|(piece, edges)| board.cover(piece, edges));
        board
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Board", 2)?;
        object.serialize_field("h", &self.rows(0))?;
        object.serialize_field("v", &self.rows(1))?;
        object.end()
    }
}

impl Fault {
    /// The edges of `board` that a message should point at.
    pub fn edges(self, board: &Board) -> Edges {
        match self {
            Self::Mirrored(piece) | Self::Misshapen(piece) => board.edges_of(piece),
            Self::Twice(_, edges) | Self::Overlap(.., edges) | Self::Crossing(.., edges) => edges,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mirrored(piece) => write!(f, "piece {piece} is mirrored"),
            Self::Misshapen(piece) => {
                write!(f, "these edges do not have the shape of piece {piece}")
            }
            Self::Twice(piece, _) => write!(f, "piece {piece} is on the board twice"),
            Self::Overlap(a, b, _) => write!(f, "pieces {a} and {b} overlap"),
            Self::Crossing(a, b, _) => write!(f, "pieces {a} and {b} cross"),
        }
    }
}
