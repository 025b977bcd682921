//! A Sudoku as most files hold it: the grid alone, perhaps under a title.

use itertools::Itertools;
use nom::Offset;

use super::clues::usual_boxes;
use super::notation::{EMPTY_HELP, Notation, is_empty, is_rule};
use super::{rows, sheet, variant};
use crate::puzzle::kenken::{KenKen, MAX_SIZE};
use crate::syntax::grid::{Size, stated_sides};
use crate::syntax::mistake::{Mistake, Reading, best};
use crate::syntax::token::{
    At, MAX_TITLE_LINES, characters, is_blank, is_punctuation, lines_and_rulers, onward,
};

/// The grid, if the text looks like one, even with mistakes.
pub fn read(text: &str) -> Option<Reading<'_, KenKen>> {
    let lines = lines_and_rulers(text).collect_vec();
    let as_sheet = sheet::read(text, None).map(|givens| {
        givens.and_then(|(size, digits)| Ok(KenKen::sudoku(usual_boxes(size)?, digits, vec![])))
    });
    let as_rows = Notation::ALL.into_iter().filter_map(|it| read_in(it, text, &lines));
    let reading = best(as_sheet.into_iter().chain(as_rows))?;
    let other_rules = lines.iter().find_map(|line| variant::stated_in(line));
    Some(other_rules.map_or(reading, |mistake| Err(mistake.into())))
}

fn read_in<'a>(notation: Notation, text: &str, lines: &[&'a str]) -> Option<Reading<'a, KenKen>> {
    // Captions such as `Grid 02` or `Solution:` stand between grids, as well as above them.
    let is_text = |line: &&str| is_caption(notation, line) || variant::is_clue(line);
    let lines = lines.iter().map(|line| cells_in(notation, line));
    let (captions, drawn): (Vec<_>, Vec<_>) = lines.partition(|it| !is_rule(it) && is_text(it));
    let body = drawn.iter().positions(|line| !is_rule(line)).collect_vec();
    let reading = |title: usize| {
        let rows = body[title..].iter().map(|&at| drawn[at]).collect_vec();
        let grid = Shape::find(notation, &rows)?;
        if body[..title].iter().any(|&at| grid.could_have(drawn[at])) {
            return None;
        }
        let mut below = captions.iter().filter(|it| text.offset(it) > text.offset(rows[0]));
        let start = body[..title].last().map_or(0, |at| at + 1);
        Some(grid.read(&drawn[start..]).and_then(|puzzle| {
            below.try_for_each(|line| variant::check_footnote(line))?;
            Ok(puzzle)
        }))
    };
    // A title can have digits, as a date does. It is known by the whole grid below it.
    (0..body.len().min(MAX_TITLE_LINES + 1)).filter_map(reading).find_or_first(Result::is_ok)
}

/// The size that most of the rows suggest.
struct Shape<'a> {
    notation: Notation,
    size: usize,
    first_row: &'a str,
}

impl<'a> Shape<'a> {
    fn find(notation: Notation, lines: &[&'a str]) -> Option<Self> {
        let strays = |line| characters(line).filter(|it| !notation.is_row(it)).count();
        let plain = lines.iter().filter(|line| strays(line) <= line.len() / 32);
        let sized = plain.filter_map(|it| Some((suggested_size(notation, it, lines.len())?, it)));
        let by_size = sized.into_group_map();
        let (size, rows) = by_size.into_iter().max_by_key(|(size, rows)| (rows.len(), *size))?;
        let cells = rows.iter().flat_map(|row| notation.cells(row, size)).collect_vec();
        let is_grid = 2 * rows.len() > lines.len()
            && cells.iter().any(|cell| is_empty(cell))
            && notation.is_needed_for(&cells);
        is_grid.then_some(Self { notation, size, first_row: lines[0] })
    }

    /// Whether the line could be one more row, or a grid with a mistake.
    fn could_have(&self, line: &str) -> bool {
        let Self { notation, size, first_row } = *self;
        let count = notation.cells(line, size).iter().filter(|it| notation.is_row(it)).count();
        let length = notation.cells(first_row, size).len().min(size.pow(2));
        notation.is_row(line) && count == length || length > size && 2 * count > length
    }

    fn read(&self, lines: &[&'a str]) -> Reading<'a, KenKen> {
        let size = Size::new(At { place: self.first_row, value: self.size })?;
        Ok(KenKen::sudoku(usual_boxes(size)?, rows::read_in(self.notation, size, lines)?, vec![]))
    }
}

/// The line without a name before a list, as in `grid = [[5, 3, 0`, and without the number, the rating
/// or the name that a collection puts beside 81 cells.
fn cells_in(notation: Notation, line: &str) -> &str {
    let is_grid = |word: &&str| {
        word.len() == 81 && notation.cells(word, 1).len() == 81 && notation.is_row(word)
    };
    let mut grids = line.split(|c| is_blank(c) || is_punctuation(c)).filter(is_grid);
    if let Some(first) = grids.next() {
        let (rest, last) = (onward(line, first), grids.next_back().unwrap_or(first));
        return &rest[..rest.len() - onward(line, last).len() + last.len()];
    }
    let list = line.find(['[', '{']).map(|at| &line[at..]);
    list.filter(|list| Notation::PLAIN.is_row(list)).unwrap_or(line)
}

/// Whether the line has a word, or is too short for a row. A row with a stray letter is neither.
fn is_caption(notation: Notation, line: &str) -> bool {
    let cells = notation.cells(line, 1);
    let is_long_row = match notation.has_letters {
        true => notation.is_row(line) && cells.len() >= 10,
        false => cells.iter().filter(|cell| notation.is_row(cell)).count() >= 16,
    };
    variant::has_word(line) && !is_long_row || cells.len() < 3 || stated_sides(line).is_some()
}

/// The size of the grid of which this is a row, or the whole.
fn suggested_size(notation: Notation, line: &str, line_count: usize) -> Option<usize> {
    let [unspaced, spaced] = [1, MAX_SIZE].map(|size| notation.cells(line, size).len());
    let has_enough_rows = |size: usize| 2 * line_count > size;
    let root = spaced.isqrt();
    match unspaced {
        _ if (10..=MAX_SIZE).contains(&spaced) && has_enough_rows(spaced) => Some(spaced),
        _ if (10..=MAX_SIZE).contains(&root) && root * root == spaced => Some(root),
        _ if notation.has_letters => None,
        4 | 6 | 8 | 9 => Some(unspaced).filter(|&size| has_enough_rows(size)),
        16 | 32 => Some(4),
        36 => Some(6),
        72..=90 | 162 => Some(9),
        _ => None,
    }
}

/// The mistake in a grid that is drawn with spaces for its empty cells.
pub fn blank_cells<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let plain = Notation::PLAIN;
    let rows = lines.iter().filter(|line| plain.is_row(line) && !is_rule(line)).collect_vec();
    let is_sparse = |row: &&&str| {
        let cells = plain.cells(row, 1);
        cells.iter().all_unique() && !cells.iter().any(|cell| is_empty(cell))
    };
    let has_gap = |row: &&&str| row.contains("  ") || row.contains("| |");
    let is_grid = rows.len() >= 4;
    let is_alone = lines.iter().filter(|line| !plain.is_row(line)).count() <= MAX_TITLE_LINES;
    let row = rows.iter().copied().find(has_gap)?;
    (is_grid && is_alone && rows.iter().all(is_sparse)).then(|| {
        Mistake::new(row, "this Sudoku has blanks for its empty cells, so they cannot be counted")
            .help(EMPTY_HELP)
    })
}
