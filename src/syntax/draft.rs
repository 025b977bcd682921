//! Cages as they were written down, and the checks that make a KenKen of them.

use itertools::Itertools;

use super::mistake::{Mistake, Reading, Refusal, unless_any};
use super::token::{At, Clue};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::{Cage, Cell, KenKen, MAX_SIZE, Operation};

/// How many cells a message lists before it only counts them.
const CELLS_LISTED: usize = 8;

/// A cage whose cells are in some notation `C`. Without a clue, its cells are free.
pub struct Draft<'a, C = Cell> {
    pub clue: Option<At<'a, Clue>>,
    pub cells: Vec<At<'a, C>>,
}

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

    pub fn cell(self, index: usize) -> Cell {
        Cell { row: index / self.get(), column: index % self.get() }
    }
}

/// Checks that the drafts tile the grid, and reports that along with the reader's own `mistakes`.
pub fn assemble<'a>(
    size: Size<'a>,
    drafts: &[Draft<'a>],
    mut mistakes: Vec<Mistake<'a>>,
) -> Reading<'a, KenKen> {
    let mut mentions = vec![None; size.get().pow(2)];
    for cell in drafts.iter().flat_map(|draft| &draft.cells) {
        mistakes.extend(claim(size, cell, &mut mentions).err());
    }
    // After another mistake, a gap is most likely its echo.
    if mistakes.is_empty() {
        mistakes.extend(gaps(size, &mentions));
    }
    mistakes.extend(drafts.iter().filter_map(clue_mistake));
    let drafts = unless_any(mistakes, drafts)?;
    let cages = drafts.iter().filter_map(|draft| {
        let Clue { target, operation } = draft.clue?.value;
        Some(Cage { target, operation, cells: draft.cells.iter().map(|at| at.value).collect() })
    });
    Ok(KenKen::new(size.get(), cages.collect()))
}

fn claim<'a>(
    size: Size<'a>,
    &At { place, value: cell }: &At<'a, Cell>,
    mentions: &mut [Option<&'a str>],
) -> Result<(), Mistake<'a>> {
    let n = size.get();
    if cell.row >= n || cell.column >= n {
        let message = format!("the cell {} is outside the {n}×{n} grid", quoted(place));
        return Err(Mistake::new(place, message));
    }
    let mention = &mut mentions[cell.row * n + cell.column];
    if let Some(first) = *mention {
        return Err(Mistake::new(place, format!("{cell} is listed twice"))
            .related(first, "first listed here")
            .help("each cell belongs to exactly one cage"));
    }
    *mention = Some(place);
    Ok(())
}

fn gaps<'a>(size: Size<'a>, mentions: &[Option<&str>]) -> Option<Mistake<'a>> {
    let missing = mentions.iter().positions(Option::is_none).map(|at| size.cell(at)).collect_vec();
    let listed = missing.iter().take(CELLS_LISTED).join(", ");
    let message = match missing.len() {
        0 => return None,
        1 => format!("{listed} is in no cage"),
        2..=CELLS_LISTED => format!("{listed} are in no cage"),
        count => format!("{listed} and {} more cells are in no cage", count - CELLS_LISTED),
    };
    let help = "put each cell in a cage, or list it as `free` to give it no clue";
    Some(Mistake::new(size.place(), message).help(help))
}

fn clue_mistake<'a>(draft: &Draft<'a>) -> Option<Mistake<'a>> {
    let At { place, value: Clue { target, operation } } = draft.clue?;
    match draft.cells.len() {
        0 => Some(Mistake::new(place, "this cage has no cells")),
        _ if target == u64::MAX => {
            Some(Mistake::new(place, "this target is too large").help("a target is below 2^64 − 1"))
        }
        count @ 2.. if operation == Operation::Given => Some(
            Mistake::new(place, format!("a cage of {count} cells needs an operator"))
                .help(format!("add one of + - * /, or write `{target}?` if the puzzle hides it")),
        ),
        _ => None,
    }
}
