//! Cages as they were written down, and the checks that make a KenKen of them.

use itertools::Itertools;

use crate::puzzle::kenken::{Cage, Cell, KenKen, Operation};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, unless_any};
use crate::syntax::token::{At, Clue};

/// How many cells a message lists before it only counts them.
const CELLS_LISTED: usize = 8;

/// A cage whose cells are in some notation `C`. Without a clue, its cells are free.
pub struct Draft<'a, C = Cell> {
    pub clue: Option<At<'a, Clue>>,
    pub cells: Vec<At<'a, C>>,
}

/// All the cages of a file, which could be a KenKen's or a Killer's, and the reader's mistakes.
pub struct Drafts<'a> {
    pub size: Size<'a>,
    pub cages: Vec<Draft<'a>>,
    pub mistakes: Vec<Mistake<'a>>,
    /// Whether the layout lets a KenKen hide an operator by leaving it out.
    pub may_hide_operators: bool,
}

impl<'a> Drafts<'a> {
    pub fn new(size: Size<'a>, cages: Vec<Draft<'a>>, mistakes: Vec<Mistake<'a>>) -> Self {
        Self { size, cages, mistakes, may_hide_operators: false }
    }

    /// Whether the cages were read without a mistake, and cover the grid once.
    pub fn is_sound(&self) -> bool {
        let mut overlaps = vec![];
        let mentions = mentions(self.size, &self.cages, &mut overlaps);
        self.mistakes.is_empty() && overlaps.is_empty() && mentions.iter().all(Option::is_some)
    }

    /// Adds the mistakes of cages that do not cover the grid once.
    pub fn covering(mut self) -> Self {
        let mentions = mentions(self.size, &self.cages, &mut self.mistakes);
        // After another mistake, a gap is most likely its echo.
        if self.mistakes.is_empty() {
            self.mistakes.extend(gaps(self.size, &mentions));
        }
        self
    }

    pub fn into_kenken(self) -> Reading<'a, KenKen> {
        let Self { size, cages: mut drafts, mut mistakes, may_hide_operators } = self.covering();
        for clue in drafts.iter_mut().filter_map(|draft| draft.clue.as_mut()) {
            if may_hide_operators && clue.value.operation == Operation::Given {
                clue.value.operation = Operation::Hidden;
            }
        }
        let cages = cages(&drafts, &mut mistakes);
        Ok(KenKen::new(size.get(), unless_any(mistakes, cages)?))
    }
}

/// Adds the mistakes of cages that overlap or leave the grid. They need not cover it.
pub fn check_cells<'a>(size: Size<'a>, drafts: &[Draft<'a>], mistakes: &mut Vec<Mistake<'a>>) {
    mentions(size, drafts, mistakes);
}

/// The cages, whose clues are valid if this adds no mistakes.
pub fn cages<'a>(drafts: &[Draft<'a>], mistakes: &mut Vec<Mistake<'a>>) -> Vec<Cage> {
    mistakes.extend(drafts.iter().filter_map(clue_mistake));
    let cages = drafts.iter().filter_map(|draft| {
        let Clue { target, operation } = draft.clue?.value;
        Some(Cage { target, operation, cells: draft.cells.iter().map(|at| at.value).collect() })
    });
    cages.collect()
}

/// Where each cell of the grid is listed.
fn mentions<'a>(
    size: Size<'a>,
    drafts: &[Draft<'a>],
    mistakes: &mut Vec<Mistake<'a>>,
) -> Vec<Option<&'a str>> {
    let mut mentions = vec![None; size.get().pow(2)];
    for &cell in drafts.iter().flat_map(|draft| &draft.cells) {
        mistakes.extend(claim(size, cell, &mut mentions).err());
    }
    mentions
}

fn claim<'a>(
    size: Size<'a>,
    at: At<'a, Cell>,
    mentions: &mut [Option<&'a str>],
) -> Result<(), Mistake<'a>> {
    let (n, place, cell) = (size.get(), at.place, size.inside(at)?);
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
