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
        // Formatting the names would take a tenth of the time that it takes to solve a grid.
        let mut name = String::with_capacity(6);
        for (letter, number) in [('r', self.row + 1), ('c', self.column + 1)] {
            let digit = |digit: usize| char::from(b'0' + digit as u8);
            name.push(letter);
            name.extend((number >= 10).then(|| digit(number / 10)));
            name.push(digit(number % 10));
        }
        Variable { name, lowest: 1, size }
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
