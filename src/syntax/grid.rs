//! What the formats of square grids share: a size, and cells such as `r2c3`.

use nom::Parser;
use nom::character::complete::{one_of, satisfy};
use nom::combinator::{not, opt};
use nom::error::context;
use nom::sequence::terminated;

use super::mistake::{Mistake, Reading, Refusal};
use super::token::{At, Parsed, blanks, filler, index, located, whole};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::{Cell, MAX_SIZE};

/// A number of rows that is within the limits, and the place that states or implies it.
#[derive(Clone, Copy)]
pub struct Size<'a>(At<'a, usize>);

impl<'a> Size<'a> {
    pub fn new(size: At<'a, usize>) -> Reading<'a, Self> {
        match size.value {
            0 => Err(Mistake::new(size.place, "a grid needs at least one row").into()),
            1..=MAX_SIZE => Ok(Self(size)),
            _ => Err(Refusal::Limit(format!(
                "the grid is larger than {MAX_SIZE}×{MAX_SIZE}, which is the limit; \
                 check its size, or use a smaller puzzle"
            ))),
        }
    }

    pub fn get(self) -> usize {
        self.0.value
    }

    pub fn place(self) -> &'a str {
        self.0.place
    }

    pub fn inside(self, At { place, value: cell }: At<'a, Cell>) -> Result<Cell, Mistake<'a>> {
        let n = self.get();
        if cell.row < n && cell.column < n {
            return Ok(cell);
        }
        Err(Mistake::new(place, format!("the cell {} is outside the {n}×{n} grid", quoted(place))))
    }

    pub fn cell(self, index: usize) -> Cell {
        Cell { row: index / self.get(), column: index % self.get() }
    }
}

/// The row and column of `r2c3`, as written.
pub fn named(input: &str) -> Parsed<'_, (usize, usize)> {
    (one_of("rR"), index, one_of("cC"), index).map(|(_, row, _, column)| (row, column)).parse(input)
}

/// `r2c3` as a cell, which may be outside any grid.
pub fn named_cell(input: &str) -> Parsed<'_, At<'_, Cell>> {
    let cell = named
        .map(|(row, column)| Cell { row: row.wrapping_sub(1), column: column.wrapping_sub(1) });
    let unbroken = terminated(cell, not(satisfy(char::is_alphanumeric)));
    context("a cell such as `r1c2`", located(unbroken)).parse(input)
}

pub fn names_a_cell(line: &str) -> bool {
    line.split(|c: char| !c.is_alphanumeric()).any(|word| named(word).is_ok())
}

/// The size in a line such as `9 9` or `9x9`. Rows of digits such as `000 000` state none.
pub fn stated_sides(line: &str) -> Option<usize> {
    let (rows, _, _, columns) = whole((index, opt(by), filler, index), line).ok()?;
    (rows == columns && (1..=MAX_SIZE).contains(&rows)).then_some(rows)
}

/// The sign in `4x4`.
pub fn by(input: &str) -> Parsed<'_, char> {
    (blanks, one_of("xX×"), blanks).map(|(_, symbol, _)| symbol).parse(input)
}
