//! Given digits, as rows or on one line, with any rules drawn between their boxes.

use itertools::Itertools;

use super::notation::{self, EMPTY_HELP, MAX_UNSPACED, Notation, is_rule};
use crate::puzzle::kenken::GivenDigits;
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, best, unless_any};
use crate::syntax::token::words;

/// Reads one grid in whichever notation fits it. Without any lines, the grid is empty.
pub fn read<'a>(size: Size<'a>, lines: &[&'a str]) -> Reading<'a, GivenDigits> {
    let is_possible = |notation: &Notation| {
        let rows = lines.iter().filter(|line| !is_rule(line));
        let cells = rows.flat_map(|line| notation.cells(line, size.get())).collect_vec();
        notation.is_needed_for(&cells) && (!notation.has_letters || size.get() > MAX_UNSPACED)
    };
    let notations = Notation::ALL.into_iter().filter(is_possible);
    best(notations.map(|it| read_in(it, size, lines))).expect("the plain notation is possible")
}

/// Reads one grid, which its answer may follow.
pub fn read_in<'a>(
    notation: Notation,
    size: Size<'a>,
    lines: &[&'a str],
) -> Reading<'a, GivenDigits> {
    let (n, area) = (size.get(), size.get().pow(2));
    let lines = without_rules(notation, n, lines);
    let rows = lines.iter().map(|line| notation.cells(line, n)).collect_vec();
    let mut mistakes = vec![];
    let is_one_line = rows.first().is_some_and(|row| 2 * row.len() > area.max(2 * n));
    for (line, row) in lines.iter().zip(&rows) {
        let is_whole = if is_one_line { row.len().is_multiple_of(area) } else { row.len() == n };
        if !is_whole && notation.is_row(line) {
            let (needed, what) = if is_one_line { (area, "grid") } else { (n, "row") };
            let message = format!("needed {needed} cells in this {what}, found {}", row.len());
            mistakes.push(Mistake::new(line, message).help(EMPTY_HELP));
        }
    }
    let cells = rows.concat();
    let digits = notation::digits(&cells, n).or_else(|it| it.set_aside(&mut mistakes))?;
    let digits = unless_any(mistakes, digits)?;
    if !digits.len().is_multiple_of(area) {
        let message = format!("needed {n} rows, found {}", lines.len());
        let place = lines.get(n).or(lines.last()).expect("the cells are on some line");
        return Err(Mistake::new(place, message).help(EMPTY_HELP).into());
    }
    let (givens, rest) = digits.split_at(area.min(digits.len()));
    let agrees = |(given, answer): (&Option<u32>, &Option<u32>)| {
        answer.is_some() && given.or(*answer) == *answer
    };
    if rest.len() > area || !givens.iter().zip(rest).all(agrees) {
        // Grids without an empty cell are the answers.
        let count = digits.chunks(area).filter(|grid| grid.contains(&None)).count().max(2);
        let message = format!("this file holds {count} grids, and qcage reads one at a time");
        return Err(Mistake::new(cells[area], message)
            .help("put each in a file of its own")
            .into());
    }
    Ok(given_digits(size, givens))
}

pub fn given_digits(size: Size<'_>, digits: &[Option<u32>]) -> GivenDigits {
    digits.iter().enumerate().filter_map(|(at, digit)| Some((size.cell(at), (*digit)?))).collect()
}

/// A line of dashes is an empty row if it is laid out as the rows are, and the grid is short of rows.
fn without_rules<'a>(notation: Notation, size: usize, lines: &[&'a str]) -> Vec<&'a str> {
    let rows = lines.iter().copied().filter(|line| !is_rule(line)).collect_vec();
    if !notation.has_dashes || rows.len().is_multiple_of(size) {
        return rows;
    }
    let layout = |line| (notation.cells(line, size).len(), words(line).count(), line.contains('+'));
    let usual = (size, layout(rows[0]).1, layout(rows[0]).2);
    lines.iter().copied().filter(|line| !is_rule(line) || layout(line) == usual).collect()
}
