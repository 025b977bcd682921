//! Cells, and grids of digits.

use std::fmt;
use std::ops::Index;

use serde::Serialize;

use crate::model::Variable;

/// Counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// A digit for each cell, row by row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Grid {
    pub rows: Vec<Vec<u32>>,
}

impl Cell {
    /// Whether the cells share a side.
    pub fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column) == 1
    }

    pub(super) fn variable(self, size: usize) -> Variable {
        Variable { name: self.to_string(), lowest: 1, size }
    }
}

impl Index<Cell> for Grid {
    type Output = u32;

    fn index(&self, cell: Cell) -> &u32 {
        &self.rows[cell.row][cell.column]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}
