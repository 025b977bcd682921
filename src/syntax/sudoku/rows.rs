//! Given digits, as rows or on one line, with any rules drawn between their boxes.

use itertools::Itertools;

use crate::puzzle::kenken::GivenDigits;
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::token::{characters, is_blank, is_punctuation};

const EMPTY: [char; 6] = ['.', '0', '_', '*', '·', '?'];
const EMPTY_HELP: &str = "write `.` or `0` for each empty cell";

/// Up to this size a cell is one character, and needs no space around it.
const MAX_UNSPACED: usize = 9;

fn is_separator(c: char) -> bool {
    is_blank(c) || is_punctuation(c) || "+-–—=!/".contains(c) || ('─'..='╿').contains(&c)
}

/// Whether the line is only drawing, such as `---+---+---`, `.-----.-----.` or a bracket.
pub fn is_rule(line: &str) -> bool {
    let is_corner = |c| line.contains("--") && (c == '.' || c == '*');
    line.chars().all(|c| is_separator(c) || is_corner(c))
}

/// Whether the line has nothing but cells and what stands between them.
pub fn is_row(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_digit() || EMPTY.contains(&c) || is_separator(c))
}

pub fn has_empty_cell(line: &str) -> bool {
    line.contains(EMPTY)
}

/// The cells of a line, in a grid of this size.
pub fn cells(line: &str, size: usize) -> Vec<&str> {
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    if size <= MAX_UNSPACED { words.flat_map(characters).collect() } else { words.collect() }
}

/// Reads one grid, which its answer may follow. Without any lines, the grid is empty.
pub fn read<'a>(size: Size<'a>, lines: &[&'a str]) -> Reading<'a, GivenDigits> {
    let (n, area) = (size.get(), size.get().pow(2));
    let rows = lines.iter().map(|line| cells(line, n)).collect_vec();
    let mut mistakes = vec![];
    let is_one_line = rows.first().is_some_and(|row| 2 * row.len() > area.max(2 * n));
    for (line, row) in lines.iter().zip(&rows) {
        let is_whole = if is_one_line { row.len().is_multiple_of(area) } else { row.len() == n };
        if !is_whole && is_row(line) {
            let (needed, what) = if is_one_line { (area, "grid") } else { (n, "row") };
            let message = format!("needed {needed} cells in this {what}, found {}", row.len());
            mistakes.push(Mistake::new(line, message).help(EMPTY_HELP));
        }
    }
    let cells = rows.concat();
    let digits = cells.iter().filter_map(|cell| recover(digit(cell, n), &mut mistakes));
    let digits = digits.collect_vec();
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
    Ok(givens
        .iter()
        .enumerate()
        .filter_map(|(at, digit)| Some((size.cell(at), (*digit)?)))
        .collect())
}

/// `None` for an empty cell.
pub fn digit(cell: &str, size: usize) -> Result<Option<u32>, Mistake<'_>> {
    match cell.parse::<u32>() {
        _ if cell.chars().all(|c| EMPTY.contains(&c)) => Ok(None),
        Ok(digit) if digit as usize <= size => Ok(Some(digit)),
        _ => Err(Mistake::needed(&format!("a digit from 1 to {size}"), cell).help(EMPTY_HELP)),
    }
}
