//! The ten pieces, and the ways in which each can lie on the board.

use std::fmt;
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::geometry::{Edge, Edges, HEIGHT, WIDTH};
use crate::index::index_type;

pub const PIECES: usize = 10;

/// Each piece in the letters of a seven-segment display.
const SEGMENTS: [&str; PIECES] =
    ["abfg", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];

/// Where the segments `a` to `g` are, from the top left vertex of the display.
const SEGMENT_POINTS: [Point; 7] = [(0, 1), (1, 2), (3, 2), (4, 1), (3, 0), (1, 0), (2, 1)];

/// A point `(y, x)` of a drawing without bounds.
type Point = (isize, isize);

index_type! {
    /// A piece, known by its digit.
    Piece
}

impl Piece {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..PIECES).map(Self::new)
    }

    pub fn symbol(self) -> char {
        char::from(b'0' + self.0 as u8)
    }

    /// How many edges it covers.
    pub fn size(self) -> usize {
        SEGMENTS[self.index()].len()
    }

    /// Every way to lay the piece, in order of its last edge, then of the one before, and so on.
    /// Compiled files name placements by their places in this list, so the order must not change.
    pub fn placements(self) -> &'static [Edges] {
        static ALL: LazyLock<Vec<Vec<Edges>>> =
            LazyLock::new(|| Piece::all().map(|piece| lay(piece.points().collect())).collect());
        &ALL[self.index()]
    }

    /// Whether the piece would cover `edges` if it could be turned over.
    pub(super) fn mirror_fits(self, edges: Edges) -> bool {
        lay(self.points().map(|(y, x)| (y, -x)).collect()).contains(&edges)
    }

    fn points(self) -> impl Iterator<Item = Point> {
        SEGMENTS[self.index()].bytes().map(|letter| SEGMENT_POINTS[usize::from(letter - b'a')])
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The distinct sets of edges that a shape covers when it is turned and moved.
fn lay(shape: Vec<Point>) -> Vec<Edges> {
    let turn = |shape: &Vec<Point>| Some(shape.iter().map(|&(y, x)| (x, -y)).collect());
    let turns = std::iter::successors(Some(shape), turn).take(4).collect_vec();
    // The display's top left vertex is no part of a 1, and may lie just off the board.
    let origins = |extent: usize| (-2..extent as isize + 2).step_by(2);
    let placements = iproduct!(&turns, origins(HEIGHT), origins(WIDTH)).filter_map(|place| {
        let (shape, top, left) = place;
        let edge =
            |&(y, x): &Point| Edge::at((top + y).try_into().ok()?, (left + x).try_into().ok()?);
        shape.iter().map(edge).collect::<Option<Edges>>()
    });
    placements.sorted_unstable().dedup().collect()
}
