//! IQ Digits: ten pieces, shaped like the digits of a display, on the edges of a grid.

mod board;
mod clue;
mod geometry;
mod piece;

pub use board::{Board, Fault};
pub use clue::Clue;
pub use geometry::{COLUMNS, EDGES, Edge, Edges, HEIGHT, ROWS, Side, Square, WIDTH};
pub use piece::{PIECES, Piece};

use std::sync::LazyLock;

use itertools::Itertools;

use crate::model::{
    Claims, Constraint, Demand, Model, Packing, ResourceId, Value, Variable, VariableId,
    WeightedSum,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Digits {
    placed: Board,
    clues: Vec<Clue>,
}

impl Digits {
    /// Puts the clues in a standard form, so that a puzzle gives the same circuit however it was
    /// written down. Each placed piece must have its shape, and each clue must be on the board and
    /// name no side twice.
    pub fn new(placed: Board, mut clues: Vec<Clue>) -> Self {
        for clue in &mut clues {
            clue.markings.iter_mut().for_each(|sides| sides.sort());
            clue.markings.sort();
        }
        clues.sort();
        clues.dedup();
        Self { placed, clues }
    }

    pub fn placed(&self) -> &Board {
        &self.placed
    }

    /// In reading order of their squares.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// A variable for each piece, whose values are its [placements](Piece::placements).
    pub fn model(&self) -> Model {
        let placed = self.placed.pieces().map(|(piece, edges)| {
            let place = piece.placements().binary_search(&edges);
            Constraint::Fixed(variable(piece), Value::new(place.expect("shapes were checked")))
        });
        let packings = [self.edge_packing(), VERTEX_PACKING.clone()].map(Constraint::Packing);
        let sums = self.clues.iter().map(|clue| Constraint::Sum(weighted_sum(clue)));
        let constraints = placed.chain(self.markings()).chain(packings).chain(sums);
        Model::new(VARIABLES.clone(), constraints.collect()).expect("the clues are on the board")
    }

    /// What each constraint of the model is called.
    pub fn constraint_names(&self) -> Vec<String> {
        let placed = self.placed.pieces().map(|(piece, _)| format!("piece {piece}"));
        let marked = (0..self.markings().len()).map(|piece| format!("markings for piece {piece}"));
        let packings = ["edges", "crossings"].map(String::from);
        let sums = self.clues.iter().map(|clue| format!("sum {} at {}", clue.sum, clue.square));
        placed.chain(marked).chain(packings).chain(sums).collect()
    }

    /// The rules as a player would check them, without the model.
    pub fn is_solved_by(&self, board: &Board) -> bool {
        board.pieces().count() == PIECES
            && board.faults().is_empty()
            && self.placed.pieces().all(|(piece, edges)| board.edges_of(piece) == edges)
            && self.clues.iter().all(|clue| clue.is_met_by(board))
    }

    /// A piece keeps away from a marked square, or covers exactly the sides of one marking.
    fn markings(&self) -> Vec<Constraint> {
        let marked = self.clues.iter().filter(|clue| !clue.markings.is_empty());
        let marked = marked
            .map(|clue| (clue.square.border(), clue.marked_edges().collect_vec()))
            .collect_vec();
        let fits = |&edges: &Edges| {
            marked.iter().all(|(border, markings)| {
                !edges.meets(*border) || markings.contains(&(edges & *border))
            })
        };
        let one_of = |piece: Piece| {
            let mut values = Vec::with_capacity(piece.placements().len());
            values.extend(piece.placements().iter().positions(fits).map(Value::new));
            Constraint::OneOf(variable(piece), values)
        };
        if marked.is_empty() { vec![] } else { Piece::all().map(one_of).collect() }
    }

    /// No edge is shared, and every marked side is covered.
    fn edge_packing(&self) -> Packing {
        let covered: Edges = self.clues.iter().map(Clue::covered).collect();
        let demand =
            |edge| if covered.contains(edge) { Demand::ExactlyOnce } else { Demand::AtMostOnce };
        Packing { demands: Edge::all().map(demand).collect(), claims: EDGE_PACKING.claims.clone() }
    }
}

static VARIABLES: LazyLock<Vec<Variable>> = LazyLock::new(|| {
    let variable = |piece: Piece| Variable {
        name: format!("piece{piece}"),
        lowest: 1,
        size: piece.placements().len(),
    };
    Piece::all().map(variable).collect()
});

static EDGE_PACKING: LazyLock<Packing> =
    LazyLock::new(|| packing(EDGES, |edges| edges.iter().map(|edge| ResourceId(edge.0)).collect()));

/// One piece at most passes straight through each inner vertex. A piece with a third edge there
/// leaves no way across, so it need not take part.
static VERTEX_PACKING: LazyLock<Packing> = LazyLock::new(|| {
    let vertices = geometry::straight_ways().collect_vec();
    packing(vertices.len(), |&edges| {
        let passes = |ways: &[Edges; 2]| ways.contains(&(edges & (ways[0] | ways[1])));
        vertices.iter().positions(passes).map(ResourceId::new).collect()
    })
});

/// A packing in which each placement claims `claimed(placement)`, and no resource is needed.
fn packing(resources: usize, claimed: impl Fn(&Edges) -> Vec<ResourceId>) -> Packing {
    let claims = |piece: Piece| {
        let table: Claims = piece.placements().iter().map(&claimed).collect();
        table.iter().any(|claims| !claims.is_empty()).then_some((variable(piece), table))
    };
    Packing {
        demands: vec![Demand::AtMostOnce; resources],
        claims: Piece::all().filter_map(claims).collect(),
    }
}

fn variable(piece: Piece) -> VariableId {
    VariableId(piece.0)
}

fn weighted_sum(clue: &Clue) -> WeightedSum {
    let border = clue.square.border();
    let term = |piece: Piece| {
        let weight = |edges: &Edges| if edges.meets(border) { piece.0 } else { 0 };
        (variable(piece), piece.placements().iter().map(weight).collect())
    };
    WeightedSum {
        target: clue.sum,
        terms: Piece::all().filter(|piece| piece.0 > 0).map(term).collect(),
    }
}
