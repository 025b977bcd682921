//! The edges, squares and vertices of the board.
//!
//! Positions are points `(y, x)` of the board's drawing, counted from the top left: both are even
//! at a vertex, both are odd in a square, and one is odd on an edge.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use itertools::iproduct;

use crate::index::index_type;

/// Rows of squares.
pub const ROWS: usize = 4;
/// Columns of squares.
pub const COLUMNS: usize = 5;
/// Rows of points in the drawing.
pub const HEIGHT: usize = 2 * ROWS + 1;
/// Columns of points in the drawing.
pub const WIDTH: usize = 2 * COLUMNS + 1;
pub const EDGES: usize = HEIGHT * WIDTH / 2;

index_type! {
    /// An edge, numbered in reading order of the drawing.
    Edge
}

impl Edge {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..EDGES).map(Self::new)
    }

    /// The edge at a point of the drawing, if there is one.
    pub fn at(y: usize, x: usize) -> Option<Self> {
        (y < HEIGHT && x < WIDTH && (y + x) % 2 == 1).then(|| Self::new((y * WIDTH + x) / 2))
    }

    /// Its point `(y, x)` in the drawing.
    pub fn position(self) -> (usize, usize) {
        let point = 2 * self.index() + 1;
        (point / WIDTH, point % WIDTH)
    }

    pub fn is_horizontal(self) -> bool {
        self.position().0.is_multiple_of(2)
    }
}

/// A set of edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edges(u64);

impl Edges {
    pub const NONE: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn contains(self, edge: Edge) -> bool {
        self.meets(edge.into())
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    /// In reading order.
    pub fn iter(mut self) -> impl Iterator<Item = Edge> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| Edge(self.0.trailing_zeros()))?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl From<Edge> for Edges {
    fn from(edge: Edge) -> Self {
        Self(1 << edge.0)
    }
}

impl<T: Into<Edges>> FromIterator<T> for Edges {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::NONE, |all, part| all | part.into())
    }
}

impl BitOr for Edges {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Edges {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Edges {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    North,
    East,
    South,
    West,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn letter(self) -> char {
        match self {
            Self::North => 'N',
            Self::East => 'E',
            Self::South => 'S',
            Self::West => 'W',
        }
    }

    /// The edge on this side of a square or of an inner vertex.
    fn edge_beside(self, y: usize, x: usize) -> Edge {
        let edge = match self {
            Self::North => Edge::at(y - 1, x),
            Self::East => Edge::at(y, x + 1),
            Self::South => Edge::at(y + 1, x),
            Self::West => Edge::at(y, x - 1),
        };
        edge.expect("squares and inner vertices have an edge on every side")
    }
}

/// Counted from 0 at the top left. Its methods need it to be on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub row: usize,
    pub column: usize,
}

impl Square {
    /// In reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        iproduct!(0..ROWS, 0..COLUMNS).map(|(row, column)| Self { row, column })
    }

    pub fn side(self, side: Side) -> Edge {
        side.edge_beside(2 * self.row + 1, 2 * self.column + 1)
    }

    pub fn sides(self, sides: &[Side]) -> Edges {
        sides.iter().map(|&side| self.side(side)).collect()
    }

    pub fn border(self) -> Edges {
        self.sides(&Side::ALL)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}

/// For each inner vertex in reading order, the two straight ways through it.
pub(super) fn straight_ways() -> impl Iterator<Item = [Edges; 2]> {
    iproduct!(1..ROWS, 1..COLUMNS).map(|(row, column)| {
        [[Side::West, Side::East], [Side::North, Side::South]]
            .map(|way| way.iter().map(|side| side.edge_beside(2 * row, 2 * column)).collect())
    })
}
