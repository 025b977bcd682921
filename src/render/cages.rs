//! Where the walls and clues of a KenKen go, in any picture.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::puzzle::kenken::{Cage, Cell, KenKen};

pub struct Plan {
    size: usize,
    /// For each cell, a number that it shares with the cells that no wall parts it from.
    rooms: Vec<usize>,
    captions: Vec<String>,
}

impl Plan {
    /// A cage in several parts has its clue in the first, and the others name that cell.
    pub fn of(puzzle: &KenKen) -> Self {
        let size = puzzle.size();
        let index = |cell: &Cell| cell.row * size + cell.column;
        let mut rooms = UnionFind::new(size * size);
        let mut captions = vec![String::new(); size * size];
        for cage in puzzle.cages() {
            for [a, b] in cage.cells.iter().array_combinations() {
                if a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1 {
                    rooms.union(index(a), index(b));
                }
            }
            for corner in cage.cells.iter().unique_by(|cell| rooms.find(index(cell))) {
                let first = &cage.cells[0];
                captions[index(corner)] =
                    if corner == first { typeset_clue(cage) } else { format!("({first})") };
            }
        }
        Self { size, rooms: rooms.into_labeling(), captions }
    }

    /// What is written in the corner of a cell, if anything.
    pub fn caption(&self, row: usize, column: usize) -> &str {
        &self.captions[row * self.size + column]
    }

    /// The cell may be off the grid, as it is for the bottom wall.
    pub fn has_wall_above(&self, row: usize, column: usize) -> bool {
        self.room(row, column) != row.checked_sub(1).and_then(|above| self.room(above, column))
    }

    /// The cell may be off the grid, as it is for the right wall.
    pub fn has_wall_before(&self, row: usize, column: usize) -> bool {
        self.room(row, column) != column.checked_sub(1).and_then(|before| self.room(row, before))
    }

    fn room(&self, row: usize, column: usize) -> Option<usize> {
        (row < self.size && column < self.size).then(|| self.rooms[row * self.size + column])
    }
}

fn typeset_clue(cage: &Cage) -> String {
    cage.clue().replace('-', "−").replace('*', "×").replace('/', "÷")
}
