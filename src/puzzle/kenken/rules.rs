//! What sets Sudoku and Futoshiki apart from KenKen.

use std::fmt;

use super::cell::{Cell, Grid};

/// What holds in a grid besides its rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Cages, in which a digit may repeat.
    KenKen,
    /// Boxes and given digits. A cage is a Killer's: a sum of digits that differ.
    Sudoku(BoxShape),
    /// Given digits and inequalities.
    Futoshiki,
}

impl Rules {
    pub fn name(self) -> &'static str {
        match self {
            Self::KenKen => "KenKen",
            Self::Sudoku(_) => "Sudoku",
            Self::Futoshiki => "Futoshiki",
        }
    }
}

/// The sides of a Sudoku's box. Their product is the size of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxShape {
    pub rows: usize,
    pub columns: usize,
}

impl BoxShape {
    /// The squarest shape that is no taller than it is wide. A prime size has none but a whole row.
    pub fn usual(size: usize) -> Option<Self> {
        let rows = (1..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows))?;
        (rows > 1 || size == 1).then_some(Self { rows, columns: size / rows })
    }

    pub fn size(self) -> usize {
        self.rows * self.columns
    }

    /// The number of the cell's box, in reading order.
    pub fn box_of(self, cell: Cell) -> usize {
        cell.row / self.rows * self.rows + cell.column / self.columns
    }

    /// The cells of the box with this number.
    pub(super) fn cells(self, number: usize) -> impl Iterator<Item = Cell> {
        (0..self.size()).map(move |at| Cell {
            row: number / self.rows * self.rows + at / self.columns,
            column: number % self.rows * self.columns + at % self.columns,
        })
    }
}

/// A Futoshiki's sign between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inequality {
    pub less: Cell,
    pub greater: Cell,
}

impl Inequality {
    pub fn is_met_by(self, grid: &Grid) -> bool {
        grid[self.less] < grid[self.greater]
    }
}

impl fmt::Display for Inequality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} < {}", self.less, self.greater)
    }
}
