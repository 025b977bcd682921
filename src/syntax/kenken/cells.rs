//! The ways to name a cell, and how a file as a whole shows which one it uses.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::satisfy;
use nom::combinator::not;
use nom::error::context;
use nom::sequence::terminated;

use super::draft::{Draft, Drafts};
use crate::diagnostic::quoted;
use crate::message::{message, option};
use crate::puzzle::kenken::Cell;
use crate::syntax::grid::{Size, named};
use crate::syntax::mistake::{Mistake, Reading, Refusal, recover};
use crate::syntax::options::Letters;
use crate::syntax::token::{At, Parsed, index, located, onward};

#[derive(Clone, Copy)]
pub enum Reference {
    /// `r2c3`
    Named(usize, usize),
    /// `B3`, with the letter counted from 1.
    Lettered(usize, usize),
    /// A row and a column, from 0 or from 1.
    Pair(usize, usize),
    /// Counted row by row, from 0 or from 1; or, until the whole file is seen, half of a pair.
    Number(usize),
}

/// What a file says about its grid apart from the cages.
#[derive(Clone, Copy)]
pub struct GridContext<'a> {
    pub text: &'a str,
    pub size: Option<Size<'a>>,
    pub letters: Option<Letters>,
    /// Whether a header says that every clue is a sum, so that none needs an operator.
    pub are_sums: bool,
}

pub fn reference(input: &str) -> Parsed<'_, At<'_, Reference>> {
    let named = named.map(|(row, column)| Reference::Named(row, column));
    let letter = satisfy(|c| c.is_ascii_alphabetic());
    let lettered = (letter, index).map(|(letter, number)| {
        Reference::Lettered(usize::from(letter.to_ascii_lowercase() as u8 - b'a') + 1, number)
    });
    let any = alt((named, lettered, index.map(Reference::Number)));
    let unbroken = terminated(any, not(satisfy(char::is_alphanumeric)));
    context("a cell such as `r1c2`", located(unbroken)).parse(input)
}

/// Works out the numbering and the size, then builds the puzzle.
pub fn resolve<'a>(
    grid_context: GridContext<'a>,
    mut drafts: Vec<Draft<'a, Reference>>,
    mut mistakes: Vec<Mistake<'a>>,
) -> Reading<'a, Drafts<'a>> {
    if numbers_are_pairs(&drafts) {
        for draft in &mut drafts {
            let pairs = draft.cells.chunks(2).map(|halves| pair(grid_context.text, halves));
            draft.cells = pairs.filter_map(|pair| recover(pair, &mut mistakes)).collect();
        }
    }
    let references = drafts.iter().flat_map(|draft| &draft.cells).copied().collect_vec();
    let numbering = match Numbering::of(grid_context, &references) {
        Ok(numbering) => numbering,
        // The size cannot be judged from the lines that happened to be readable.
        Err(_) if !mistakes.is_empty() => return Err(Refusal::Mistakes(mistakes)),
        Err(refusal) => return Err(refusal),
    };
    let mut locate = |draft: &Draft<'a, Reference>| {
        let cells = draft.cells.iter().filter_map(|&at| recover(numbering.cell(at), &mut mistakes));
        let cells = cells.collect_vec();
        (!cells.is_empty() || draft.cells.is_empty()).then_some(Draft { clue: draft.clue, cells })
    };
    let drafts = drafts.iter().filter_map(&mut locate).collect_vec();
    Ok(Drafts::new(numbering.size, drafts, mistakes))
}

/// Numbered cells are all different, while the 2n² coordinates of a grid take only n values.
/// Punctuation cannot tell them apart: `1,2` is one cell in some files and two in others.
pub fn numbers_are_pairs(drafts: &[Draft<'_, Reference>]) -> bool {
    let references = drafts.iter().flat_map(|draft| &draft.cells);
    let numbers = references.clone().filter_map(|at| at.value.number()).collect_vec();
    let distinct = numbers.iter().unique().count();
    numbers.len() == references.count()
        && 2 * distinct <= numbers.len()
        && distinct.saturating_pow(2) <= 2 * numbers.len()
}

fn pair<'a>(text: &'a str, halves: &[At<'a, Reference>]) -> Result<At<'a, Reference>, Mistake<'a>> {
    let numbers = halves.iter().filter_map(|half| half.value.number());
    let Some((row, column)) = numbers.collect_tuple() else {
        return Err(Mistake::new(halves[0].place, "this row has no column")
            .help("the cells of this file are pairs, such as `1,2`"));
    };
    let (start, last) = (onward(text, halves[0].place), halves[1].place);
    let place = &start[..start.len() - onward(text, last).len() + last.len()];
    Ok(At { place, value: Reference::Pair(row, column) })
}

impl Reference {
    pub fn number(self) -> Option<usize> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    fn extremes(self) -> (usize, usize) {
        match self {
            Self::Named(a, b) | Self::Lettered(a, b) | Self::Pair(a, b) => (a.min(b), a.max(b)),
            Self::Number(number) => (number, number),
        }
    }

    fn kind(self) -> ReferenceKind {
        match self {
            Self::Named(..) => ReferenceKind::Named,
            Self::Lettered(..) => ReferenceKind::Lettered,
            Self::Pair(..) => ReferenceKind::Pair,
            Self::Number(_) => ReferenceKind::Number,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ReferenceKind {
    Named,
    Lettered,
    Pair,
    Number,
}

impl ReferenceKind {
    fn description(self) -> &'static str {
        match self {
            Self::Named => "`r1c2`",
            Self::Lettered => "`A2`",
            Self::Pair => "pairs",
            Self::Number => "numbers",
        }
    }
}

struct Numbering<'a> {
    kind: ReferenceKind,
    size: Size<'a>,
    /// The number of the first row, column or cell.
    base: usize,
    letters_are_columns: bool,
}

impl<'a> Numbering<'a> {
    /// Follows the majority, so that a slip is blamed rather than everything around it.
    fn of(grid_context: GridContext<'a>, references: &[At<'a, Reference>]) -> Reading<'a, Self> {
        let counts = references.iter().counts_by(|at| at.value.kind());
        let Some(first) = references.iter().rev().max_by_key(|at| counts[&at.value.kind()]) else {
            let place = grid_context.size.map_or(&grid_context.text[..0], Size::place);
            return Err(Mistake::new(place, "this puzzle has no cages")
                .help("write one cage to a line, such as `3+ r1c1 r1c2`")
                .into());
        };
        let kind = first.value.kind();
        let alike = references.iter().map(|at| at.value).filter(|other| other.kind() == kind);
        let (lowest, highest) = alike
            .map(Reference::extremes)
            .fold((usize::MAX, 0), |(low, high), (a, b)| (low.min(a), high.max(b)));
        let (base, reach) = match first.value {
            Reference::Named(..) => (1, highest),
            Reference::Lettered(..) | Reference::Pair(..) => {
                (lowest.min(1), highest.saturating_add(1) - lowest.min(1))
            }
            Reference::Number(_) => {
                let base = usize::from(lowest > 0 && exact_root(highest + 1).is_none());
                (base, (highest - base).isqrt() + 1)
            }
        };
        let count = references.len();
        let implied = exact_root(count).unwrap_or(reach.min(count.isqrt() + 2));
        let size = match (grid_context.size, first.value) {
            (Some(size), _) => size,
            (None, Reference::Named(..)) => {
                return Err(Mistake::new(first.place, "the size of the grid is missing")
                    .help(format!("start the file with the line `kenken {implied}`"))
                    .into());
            }
            (None, _) => Size::new(first.with(implied))?,
        };
        if matches!(first.value, Reference::Lettered(..)) && grid_context.letters.is_none() {
            return Err(ambiguous_letters(first.place).into());
        }
        Ok(Self {
            kind,
            size,
            base,
            letters_are_columns: grid_context.letters == Some(Letters::Columns),
        })
    }

    fn cell(&self, at: At<'a, Reference>) -> Result<At<'a, Cell>, Mistake<'a>> {
        if at.value.kind() != self.kind {
            let message = format!("{} is not written like the other cells", quoted(at.place));
            let help = format!("this file writes its cells as {}", self.kind.description());
            return Err(Mistake::new(at.place, message).help(help));
        }
        let counted = |number: usize| {
            let message = format!("the cell {} is outside the grid", quoted(at.place));
            let mistake = Mistake::new(at.place, message);
            mistake.help(format!("rows and columns count from 1, not {number}"))
        };
        let from_zero =
            |number: usize| number.checked_sub(self.base).ok_or_else(|| counted(number));
        let (row, column) = match at.value {
            Reference::Number(number) => return Ok(at.with(self.size.cell(from_zero(number)?))),
            Reference::Named(row, column) | Reference::Pair(row, column) => {
                (from_zero(row)?, from_zero(column)?)
            }
            Reference::Lettered(column, row) if self.letters_are_columns => {
                (from_zero(row)?, column - 1)
            }
            Reference::Lettered(row, column) => (row - 1, from_zero(column)?),
        };
        Ok(at.with(Cell { row, column }))
    }
}

fn ambiguous_letters(place: &str) -> Mistake<'_> {
    Mistake::new(place, format!("the letter in {} could be a row or a column", quoted(place))).help(
        message!(
            "pass ",
            option("letters").is("columns"),
            " if B1 is to the right of A1, or ",
            option("letters").is("rows"),
            " if it is below"
        ),
    )
}

pub fn exact_root(square: usize) -> Option<usize> {
    Some(square.isqrt()).filter(|root| root * root == square)
}
