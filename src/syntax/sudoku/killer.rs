//! Killer Sudokus in the layouts of KenKen, and how the two are told apart.

use nom::combinator::opt;

use super::clues::{SUM, killer_cages, usual_boxes};
use super::notation::is_empty;
use super::variant;
use crate::puzzle::kenken::{BoxShape, GivenDigits, KenKen, Operation};
use crate::syntax::kenken::Drafts;
use crate::syntax::literal::Datum;
use crate::syntax::mistake::{Mistake, Reading, Refusal, unless_any};
use crate::syntax::token::{filler, is_blank, is_punctuation, keyword, whole};

/// The cages must cover the grid, since most layouts show their size and numbering only by that.
pub fn read(drafts: Drafts<'_>, boxes: Option<BoxShape>) -> Reading<'_, KenKen> {
    let Drafts { size, cages, mut mistakes, .. } = drafts.covering();
    let boxes = boxes.map_or_else(|| usual_boxes(size), Ok)?;
    let cages = killer_cages(cages, &mut mistakes);
    Ok(KenKen::sudoku(boxes, GivenDigits::new(), unless_any(mistakes, cages)?))
}

/// Refuses a partly filled grid beside the cages in JSON or Python, which their reader would skip.
pub fn check_no_givens<'a>(root: &Datum<'a>) -> Result<(), Mistake<'a>> {
    for key in ["givens", "grid", "board", "puzzle"] {
        let Some(grid) = root.member(&[key])? else { continue };
        let entries = grid.place.split(|c| is_blank(c) || is_punctuation(c));
        let (empty, filled): (Vec<_>, Vec<_>) = entries
            .filter(|entry| !entry.is_empty())
            .partition(|entry| is_empty(entry) || ["null", "None"].contains(entry));
        if (1..empty.len()).contains(&filled.len()) {
            let message = "this Killer has given digits, which are read only from qcage's own JSON";
            return Err(Mistake::new(grid.opening(), message).help(
                r#"write {"kind": "sudoku", "size": 9, "givens": […], "cages": […]}, with no header"#,
            ));
        }
    }
    Ok(())
}

/// Cages without a header. They are a KenKen, unless they or their `titles` suggest a Killer.
pub fn or_kenken<'a>(drafts: Drafts<'a>, titles: &[&'a str]) -> Reading<'a, KenKen> {
    let is_killer =
        |title| whole((keyword("killer"), filler, opt(keyword("sudoku")), filler), title);
    if titles.last().is_some_and(|title| is_killer(title).is_ok()) {
        return read(drafts, None);
    }
    match doubt(&drafts, titles) {
        Some(mistake) => Err(Refusal::Ambiguous(mistake)),
        None => drafts.into_kenken(),
    }
}

fn doubt<'a>(drafts: &Drafts<'a>, titles: &[&'a str]) -> Option<Mistake<'a>> {
    let n = drafts.size.get();
    BoxShape::usual(n).filter(|_| drafts.is_sound() && drafts.cages.len() < n * n)?;
    let clues = || drafts.cages.iter().filter_map(|cage| cage.clue).map(|clue| clue.value);
    let are_sums = clues().all(|clue| [SUM, Operation::Given].contains(&clue.operation));
    let total = clues().fold(0_u64, |total, clue| total.saturating_add(clue.target));
    let are_bare_sums = clues().all(|clue| clue.operation == Operation::Given)
        && total == (n * n * (n + 1) / 2) as u64;
    let (place, reason) = match titles.iter().find(|title| variant::is_named_in(title)) {
        Some(title) if are_sums => (*title, "every cage is a sum, and the title speaks of Sudoku"),
        _ if are_bare_sums => {
            (drafts.size.place(), "no clue has an operator, and they add up to the grid's total")
        }
        _ => return None,
    };
    let message = format!("this could be a Killer Sudoku or a KenKen: {reason}");
    let help =
        format!("put the line `killer {n}` or `kenken {n}` above the puzzle, below any title");
    Some(Mistake::new(place, message).help(help))
}
