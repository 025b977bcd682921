//! Label grids whose clues stand where a printed puzzle has them, in a cell of their cage.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alphanumeric1, char, one_of};
use nom::combinator::opt;
use nom::sequence::preceded;

use super::draft::{Draft, Drafts};
use super::label_grid::{is_gap, labels};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::Operation;
use crate::syntax::grid::{Size, stated_sides};
use crate::syntax::mistake::{Mistake, Reading, recover};
use crate::syntax::token::{At, Clue, clue, no_gap, whole};

pub struct ClueGrid<'a> {
    size: At<'a, usize>,
    /// The label of each cell, and its clue if it has one.
    cells: Vec<(&'a str, Option<At<'a, Clue>>)>,
    may_hide_operators: bool,
}

impl<'a> ClueGrid<'a> {
    /// The grid, if the lines are one.
    pub fn find(lines: &[&'a str]) -> Option<Self> {
        Self::inline(lines).or_else(|| Self::overlaid(lines))
    }

    /// Rows such as `a.3+, a, b.2`.
    fn inline(lines: &[&'a str]) -> Option<Self> {
        let cell =
            |entry| whole((alphanumeric1, opt(preceded(char('.'), clue(no_gap)))), entry).ok();
        let cells = square(lines, |line| entries(line).map(cell).collect())?;
        let size = At { place: lines.first()?, value: lines.len() };
        let has_clues = cells.iter().any(|(_, clue)| clue.is_some());
        has_clues.then_some(Self { size, cells, may_hide_operators: false })
    }

    /// As on janko.at: a square of clues and a square of labels, perhaps under `4 4`.
    fn overlaid(lines: &[&'a str]) -> Option<Self> {
        let (heading, squares) = lines.split_at(lines.len() % 2);
        let (upper, lower) = squares.split_at(squares.len() / 2);
        if !heading.iter().all(|line| stated_sides(line) == Some(upper.len())) {
            return None;
        }
        [(upper, lower), (lower, upper)].into_iter().find_map(|(clue_rows, label_rows)| {
            let size = At { place: label_rows.first()?, value: label_rows.len() };
            let labels = square(label_rows, |line| Some(labels(line)))?;
            let cells = labels.into_iter().zip(clue_square(clue_rows)?).collect();
            Some(Self { size, cells, may_hide_operators: true })
        })
    }

    /// Whether some clue could not be a Sudoku's given digit. The smallest grids do not count, since a
    /// Sudoku's last row, such as `4.21`, can look like one.
    pub fn has_cage_clues(&self) -> bool {
        let (size, mut clues) = (self.size.value, self.cells.iter().filter_map(|cell| cell.1));
        size > 2 && clues.any(|it| !is_digit(it.value, size))
    }

    pub fn read(&self, declared: Option<Size<'a>>) -> Reading<'a, Drafts<'a>> {
        let size = declared.map_or_else(|| Size::new(self.size), Ok)?;
        if size.get() != self.size.value {
            let message =
                format!("the size is {}, but there are {} rows", size.get(), self.size.value);
            return Err(Mistake::new(size.place(), message).into());
        }
        let mut mistakes = Vec::new();
        let labels = self.cells.iter().map(|&(label, _)| label).unique();
        let drafts = labels.filter_map(|label| recover(self.cage(label, size), &mut mistakes));
        let cages = drafts.collect();
        Ok(Drafts { size, cages, mistakes, may_hide_operators: self.may_hide_operators })
    }

    fn cage(&self, label: &'a str, size: Size<'a>) -> Result<Draft<'a>, Mistake<'a>> {
        let members = || self.cells.iter().enumerate().filter(|(_, cell)| cell.0 == label);
        let clue = match members().filter_map(|(_, cell)| cell.1).collect_vec()[..] {
            [clue] => clue,
            [] => {
                return Err(Mistake::new(label, format!("the cage {} has no clue", quoted(label))));
            }
            [first, second, ..] => {
                let message = format!("the cage {} has two clues", quoted(label));
                return Err(
                    Mistake::new(second.place, message).related(first.place, "the other one")
                );
            }
        };
        let cells = members().map(|(at, &(place, _))| At { place, value: size.cell(at) });
        Ok(Draft { clue: Some(clue), cells: cells.collect() })
    }
}

fn is_digit(clue: Clue, size: usize) -> bool {
    clue.operation == Operation::Given && clue.target <= size as u64
}

/// The clue in each cell. A cell without one has a mark, or in a square of sums a 0.
fn clue_square<'a>(rows: &[&'a str]) -> Option<Vec<Option<At<'a, Clue>>>> {
    let cell = |entry| whole(alt((clue(no_gap).map(Some), one_of(".-–—_").map(|_| None))), entry);
    let clues = square(rows, |line| entries(line).map(|it| cell(it).ok()).collect())?;
    if clues.iter().any(Option::is_none) {
        return Some(clues);
    }
    // Labels may be numbers too, but only one cage's is 0.
    let (size, is_zero) = (rows.len(), |clue: &At<'a, Clue>| clue.place == "0");
    let are_sums = size >= 4
        && 3 * clues.iter().flatten().filter(|clue| is_zero(clue)).count() > clues.len()
        && clues.iter().flatten().any(|clue| !is_digit(clue.value, size));
    are_sums.then(|| clues.into_iter().map(|clue| clue.filter(|it| !is_zero(it))).collect())
}

fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_gap).filter(|entry| !entry.is_empty())
}

/// The entries of n rows of n, in reading order.
fn square<'a, T>(lines: &[&'a str], row: impl Fn(&'a str) -> Option<Vec<T>>) -> Option<Vec<T>> {
    let rows = lines.iter().map(|line| row(line).filter(|row| row.len() == lines.len()));
    rows.collect::<Option<Vec<_>>>().map(|rows| rows.into_iter().flatten().collect())
}
