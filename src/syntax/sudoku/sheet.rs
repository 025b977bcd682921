//! A Sudoku as a spreadsheet saves it, with nothing at all in its empty cells.

use itertools::Itertools;

use super::{notation, rows};
use crate::puzzle::kenken::{BoxShape, GivenDigits, MAX_SIZE};
use crate::syntax::grid::{Size, names_a_cell};
use crate::syntax::mistake::{Mistake, Reading, best};
use crate::syntax::token::{At, FENCE, MAX_TITLE_LINES, is_blank, is_line_end, is_quote};

type Givens<'a> = Reading<'a, (Size<'a>, GivenDigits)>;

/// The givens, if the text below any title is a table of numbers with gaps, even with mistakes.
pub fn read(text: &str, stated: Option<usize>) -> Option<Givens<'_>> {
    best([',', ';', '\t'].into_iter().filter_map(|separator| {
        let is_filled = |line: &&str| line.contains(|c| c == separator || !is_blank(c));
        let is_remark = |line: &str| line.starts_with('#') || line.starts_with(FENCE);
        let lines = text.split(is_line_end).filter(|it| is_filled(it) && !is_remark(it));
        let lines = lines.collect_vec();
        let trimmed = |field| str::trim_matches(field, |c| is_blank(c) || is_quote(c));
        let fields = |line| str::split(line, separator).map(trimmed).collect_vec();
        let is_title = |line| {
            let numbers = fields(line).into_iter().filter(|field| is_number(field)).count();
            str::contains(line, char::is_alphabetic) && !names_a_cell(line) && numbers < 2
        };
        let top = lines.iter().take(MAX_TITLE_LINES);
        let top = top.take_while(|line| is_title(line) || is_gap(&fields(line)));
        let lines = &lines[top.positions(|line| is_title(line)).last().map_or(0, |at| at + 1)..];
        let rows = without_numbering(lines.iter().copied().map(fields).collect());
        read_table(lines.first()?, &rows, stated)
    }))
}

fn is_number(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit()) && field.parse::<f64>().is_ok()
}

fn is_gap(fields: &[&str]) -> bool {
    fields.iter().all(|field| field.is_empty())
}

fn read_table<'a>(
    place: &'a str,
    rows: &[Vec<&'a str>],
    stated: Option<usize>,
) -> Option<Givens<'a>> {
    let width = rows.iter().map(Vec::len).all_equal_value().ok()?;
    let (gaps, filled): (Vec<&str>, Vec<&str>) =
        rows.iter().flatten().partition(|it| notation::is_empty(it));
    let numbers = filled.iter().filter(|field| is_number(field)).count();
    if gaps.is_empty() || 2 * numbers <= filled.len() {
        return None;
    }
    let empty_rows = rows.iter().map(|row| is_gap(row)).collect_vec();
    let empty_columns =
        (0..width).map(|at| rows.iter().all(|row| row[at].is_empty())).collect_vec();
    let square = |size: usize| {
        let (top, left) = (margin(&empty_rows, size)?, margin(&empty_columns, size)?);
        let fields = rows[top..top + size].iter().flat_map(|row| &row[left..left + size]);
        // A column with a gap in it has often been through floating point.
        let cells = fields.map(|field| field.strip_suffix(".0").unwrap_or(field)).collect_vec();
        let size = Size::new(At { place, value: size }).ok()?;
        Some(notation::digits(&cells, size.get()).map(|it| (size, rows::given_digits(size, &it))))
    };
    let misshapen = || {
        let message = format!("this table has {} rows of {width} cells", rows.len());
        let mistake = Mistake::new(place, message)
            .help("a Sudoku is a square such as 9 rows of 9, with nothing but a title around it");
        (width >= 4 && rows.len() > 1 && gaps.len() > 2 * rows.len()).then(|| Err(mistake.into()))
    };
    best(sizes(rows.len().min(width), stated).into_iter().filter_map(square)).or_else(misshapen)
}

/// The sizes that a grid in a table could have, from the likeliest.
fn sizes(largest: usize, stated: Option<usize>) -> Vec<usize> {
    match (stated, largest) {
        (Some(size), _) => vec![size],
        (None, 10) => vec![9, 10],
        _ => {
            (4..=largest.min(MAX_SIZE)).rev().filter(|&it| BoxShape::usual(it).is_some()).collect()
        }
    }
}

/// How many empty lines stand before the `size` lines of the grid, if that is beyond doubt.
fn margin(is_empty: &[bool], size: usize) -> Option<usize> {
    let spare = is_empty.len().checked_sub(size)?;
    let fits =
        |&start: &usize| is_empty[..start].iter().chain(&is_empty[start + size..]).all(|&it| it);
    (0..=spare).filter(fits).exactly_one().ok()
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
