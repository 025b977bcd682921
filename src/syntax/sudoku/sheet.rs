//! A Sudoku as a spreadsheet saves it, with nothing at all in its empty cells.

use itertools::Itertools;

use super::rows;
use crate::puzzle::kenken::{BoxShape, Cell, GivenDigits, KenKen, MAX_SIZE};
use crate::syntax::grid::names_a_cell;
use crate::syntax::token::{MAX_TITLE_LINES, is_blank, is_line_end, is_quote};

/// The puzzle, if the text is n lines of n fields that are digits or nothing, under any title.
pub fn read_sheet(text: &str) -> Option<KenKen> {
    [',', ';', '\t'].into_iter().find_map(|separator| {
        let is_filled = |line: &&str| line.contains(|c| c == separator || !is_blank(c));
        let lines = text.split(is_line_end).filter(is_filled).collect_vec();
        let is_title = |line: &&&str| line.contains(char::is_alphabetic) && !names_a_cell(line);
        let rows = &lines[lines.iter().take(MAX_TITLE_LINES).take_while(is_title).count()..];
        let trimmed = |field| str::trim_matches(field, |c| is_blank(c) || is_quote(c));
        let fields = rows.iter().map(|line| line.split(separator).map(trimmed).collect_vec());
        let rows = without_numbering(fields.collect());
        let size = rows.len();
        let boxes = BoxShape::usual(size).filter(|_| (4..=MAX_SIZE).contains(&size))?;
        let mut digits = GivenDigits::new();
        for (row, fields) in rows.into_iter().enumerate() {
            let fields = Some(fields).filter(|it| it.len() == size)?;
            for (column, field) in fields.into_iter().enumerate() {
                // A column with a gap in it has often been through floating point.
                let digit = rows::digit(field.strip_suffix(".0").unwrap_or(field), size).ok()?;
                digits.extend(digit.map(|digit| (Cell { row, column }, digit)));
            }
        }
        (1..size * size).contains(&digits.len()).then(|| KenKen::sudoku(boxes, digits, vec![]))
    })
}

/// Drops a first row and column that only count up, as pandas writes them. No Sudoku has those, since
/// its first box would hold a digit twice.
fn without_numbering(mut rows: Vec<Vec<&str>>) -> Vec<Vec<&str>> {
    let counts_from = |first: usize| {
        let is_numbered = |(at, number): (usize, usize)| {
            [rows[0].get(at), rows[at].first()].iter().all(|it| *it == Some(&&*number.to_string()))
        };
        (1..rows.len()).zip(first..).all(is_numbered)
    };
    if rows.len() > 1 && (counts_from(0) || counts_from(1)) {
        rows.remove(0);
        rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    rows
}
