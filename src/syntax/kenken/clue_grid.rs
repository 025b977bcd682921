//! Label grids whose clues stand where a printed puzzle has them, in a cell of their cage.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alphanumeric1, char, one_of};
use nom::combinator::opt;
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::draft::{Draft, assemble};
use super::label_grid::{is_gap, labels};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::{KenKen, Operation};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, recover};
use crate::syntax::token::{At, Clue, blanks, clue, index, no_gap, whole};

pub struct ClueGrid<'a> {
    size: At<'a, usize>,
    /// The label of each cell, and its clue if it has one.
    cells: Vec<(&'a str, Option<At<'a, Clue>>)>,
    /// What a clue means if it has no operator.
    unmarked: Operation,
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
        has_clues.then_some(Self { size, cells, unmarked: Operation::Given })
    }

    /// As on janko.at: a square of clues and dots above a square of labels, perhaps under `4 4`.
    fn overlaid(lines: &[&'a str]) -> Option<Self> {
        let (heading, squares) = lines.split_at(lines.len() % 2);
        let (clue_rows, label_rows) = squares.split_at(squares.len() / 2);
        let size = At { place: label_rows.first()?, value: label_rows.len() };
        let states_size = |line| {
            let sides = whole(many1(terminated(index, blanks)), line);
            sides.is_ok_and(|sides| sides == [size.value; 2])
        };
        let cell = |entry| whole(alt((clue(no_gap).map(Some), one_of(".-").map(|_| None))), entry);
        let clues = square(clue_rows, |line| entries(line).map(|it| cell(it).ok()).collect())?;
        let labels = square(label_rows, |line| Some(labels(line)))?;
        let is_fit = heading.iter().copied().all(states_size) && clues.iter().any(Option::is_none);
        let cells = labels.into_iter().zip(clues).collect();
        is_fit.then_some(Self { size, cells, unmarked: Operation::Hidden })
    }

    pub fn read(&self, declared: Option<Size<'a>>) -> Reading<'a, KenKen> {
        let size = declared.map_or_else(|| Size::new(self.size), Ok)?;
        if size.get() != self.size.value {
            let message =
                format!("the size is {}, but there are {} rows", size.get(), self.size.value);
            return Err(Mistake::new(size.place(), message).into());
        }
        let mut mistakes = Vec::new();
        let labels = self.cells.iter().map(|&(label, _)| label).unique();
        let drafts = labels.filter_map(|label| recover(self.cage(label, size), &mut mistakes));
        assemble(size, &drafts.collect_vec(), mistakes)
    }

    fn cage(&self, label: &'a str, size: Size<'a>) -> Result<Draft<'a>, Mistake<'a>> {
        let members = || self.cells.iter().enumerate().filter(|(_, cell)| cell.0 == label);
        let mut clue = match members().filter_map(|(_, cell)| cell.1).collect_vec()[..] {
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
        if clue.value.operation == Operation::Given {
            clue.value.operation = self.unmarked;
        }
        let cells = members().map(|(at, &(place, _))| At { place, value: size.cell(at) });
        Ok(Draft { clue: Some(clue), cells: cells.collect() })
    }
}

fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_gap).filter(|entry| !entry.is_empty())
}

/// The entries of n rows of n, in reading order.
fn square<'a, T>(lines: &[&'a str], row: impl Fn(&'a str) -> Option<Vec<T>>) -> Option<Vec<T>> {
    let rows = lines.iter().map(|line| row(line).filter(|row| row.len() == lines.len()));
    rows.collect::<Option<Vec<_>>>().map(|rows| rows.into_iter().flatten().collect())
}
