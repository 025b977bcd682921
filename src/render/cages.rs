//! Where the walls, clues and signs of a grid go, in any picture.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::puzzle::kenken::{Cell, Inequality, KenKen};

/// A division of the grid. Walls stand between its parts, and around it.
pub struct Partition {
    size: usize,
    /// For each cell, a number that it shares with the cells that no wall divides it from.
    numbers: Vec<usize>,
}

impl Partition {
    /// A Sudoku's boxes. Any other grid is one box.
    pub fn boxes(puzzle: &KenKen) -> Self {
        let number = |cell| puzzle.boxes().map_or(0, |shape| shape.box_of(cell));
        Self { size: puzzle.size(), numbers: puzzle.cells().map(number).collect() }
    }

    /// The connected parts of the cages. A cell in none is a part of its own.
    pub fn cages(puzzle: &KenKen) -> Self {
        let size = puzzle.size();
        let mut parts = UnionFind::new(size * size);
        for cage in puzzle.cages() {
            for [a, b] in cage.cells.iter().array_combinations().filter(|[a, b]| a.touches(**b)) {
                parts.union(a.row * size + a.column, b.row * size + b.column);
            }
        }
        Self { size, numbers: parts.into_labeling() }
    }

    /// The cell may be off the grid, as it is for the bottom wall.
    pub fn has_wall_above(&self, row: usize, column: usize) -> bool {
        self.part(row, column) != row.checked_sub(1).and_then(|above| self.part(above, column))
    }

    /// The cell may be off the grid, as it is for the right wall.
    pub fn has_wall_before(&self, row: usize, column: usize) -> bool {
        self.part(row, column) != column.checked_sub(1).and_then(|before| self.part(row, before))
    }

    /// `None` off the grid.
    pub fn part(&self, row: usize, column: usize) -> Option<usize> {
        (row < self.size && column < self.size).then(|| self.numbers[row * self.size + column])
    }
}

/// What is written in the corners of cells. A cage in several parts has its clue in the first, and
/// the others name that cell.
pub fn captions(puzzle: &KenKen, cages: &Partition) -> BTreeMap<Cell, String> {
    let mut captions = BTreeMap::new();
    for cage in puzzle.cages() {
        let first = cage.cells[0];
        let clue =
            if puzzle.boxes().is_some() { cage.target.to_string() } else { cage.printed_clue() };
        for &corner in cage.cells.iter().unique_by(|cell| cages.part(cell.row, cell.column)) {
            captions
                .insert(corner, if corner == first { clue.clone() } else { format!("({first})") });
        }
    }
    captions
}

/// A Futoshiki's inequalities.
#[derive(Default)]
pub struct Signs {
    /// How a cell compares with its neighbour to the right or below.
    pub between: BTreeMap<(Cell, Cell), Ordering>,
    /// Those that have no place in the grid, and are listed under it.
    pub others: Vec<Inequality>,
}

impl Signs {
    pub fn of(puzzle: &KenKen) -> Self {
        let mut signs = Self::default();
        for &sign @ Inequality { less, greater } in puzzle.inequalities() {
            let pair = (less.min(greater), less.max(greater));
            if less.touches(greater) && !signs.between.contains_key(&pair) {
                signs.between.insert(pair, less.cmp(&greater));
            } else {
                signs.others.push(sign);
            }
        }
        signs
    }
}
