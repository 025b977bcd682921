//! One cell, piece or variable of a solution.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use crate::model::{Groups, VariableId};
use crate::puzzle::digits::{Edges, Piece, Side, Square};
use crate::puzzle::kenken::{Cell, Operation};
use crate::puzzle::{Board, Puzzle};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    Cell { cell: Cell, digit: u32 },
    Piece { piece: Piece, edges: Edges },
    Variable { name: String, number: i64 },
}

/// The cell, piece or variable of `solution` that has the fewest possibilities, and so is where a player
/// would look next. There is none if the puzzle already shows them all.
pub fn hint(puzzle: &Puzzle, solution: &Board) -> Option<Hint> {
    let groups = Groups::new(&puzzle.model());
    let mut easiest_first = by_possibilities(&groups).filter(|&id| groups.given(id).is_none());
    match (puzzle, solution) {
        (Puzzle::KenKen(puzzle), Board::KenKen(grid)) => {
            let cells = puzzle.cells().collect_vec();
            let shown = puzzle.cages().iter().filter(|cage| cage.operation == Operation::Given);
            let shown = shown.map(|cage| cage.cells[0]).collect_vec();
            let cell =
                easiest_first.map(|id| cells[id.index()]).find(|cell| !shown.contains(cell))?;
            Some(Hint::Cell { cell, digit: grid.rows[cell.row][cell.column] })
        }
        (Puzzle::Digits(puzzle), Board::Digits(board)) => {
            let piece =
                Piece(easiest_first.find(|id| puzzle.placed().edges_of(Piece(id.0)).is_empty())?.0);
            Some(Hint::Piece { piece, edges: board.edges_of(piece) })
        }
        (Puzzle::Problem(problem), Board::Problem(board)) => {
            let id = easiest_first.next()?;
            let variable = problem.model().variable(id);
            let number = variable.number(problem.values(board)?[id.index()]);
            Some(Hint::Variable { name: variable.name.clone(), number })
        }
        _ => None,
    }
}

/// The variables, in order of how many values their own groups allow them.
fn by_possibilities(groups: &Groups) -> impl Iterator<Item = VariableId> + use<> {
    let mut counted = vec![];
    for group in groups.iter() {
        for (at, &variable) in group.variables().iter().enumerate() {
            let values = group.options().map(|option| option[at]);
            counted.push((values.unique().count(), variable));
        }
    }
    counted.into_iter().sorted().map(|(_, variable)| variable)
}

/// The edges as sides of a few squares, such as `r1c2 NEW, r2c2 E`.
fn as_sides(mut edges: Edges) -> String {
    let mut parts = vec![];
    while let Some(square) = Square::all()
        .filter(|square| square.border().meets(edges))
        .min_by_key(|square| Reverse((square.border() & edges).len()))
    {
        let sides = Side::ALL.into_iter().filter(|&side| edges.contains(square.side(side)));
        parts.push(format!("{square} {}", sides.map(Side::letter).join("")));
        edges = edges - square.border();
    }
    parts.into_iter().sorted().join(", ")
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell { cell, digit } => write!(f, "{cell} is {digit}"),
            Self::Piece { piece, edges } => write!(f, "piece {piece} covers {}", as_sides(*edges)),
            Self::Variable { name, number } => write!(f, "{name} is {number}"),
        }
    }
}
