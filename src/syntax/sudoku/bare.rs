//! A Sudoku as most files hold it: the grid alone, perhaps under a title.

use itertools::Itertools;

use super::clues::usual_boxes;
use super::rows;
use crate::puzzle::kenken::{BoxShape, KenKen};
use crate::syntax::grid::{Size, names_a_cell};
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{
    At, MAX_TITLE_LINES, characters, is_blank, is_punctuation, onward, words,
};

/// Titles that name a puzzle with other rules.
const VARIANTS: [&str; 7] =
    ["futoshiki", "killer", "jigsaw", "diagonal", "latin square", "sudoku x", "x-sudoku"];

/// The rows, and the size that most of them suggest.
struct BareGrid<'a> {
    size: usize,
    lines: Vec<&'a str>,
}

/// The grid, if the lines look like one, even with mistakes.
pub fn read<'a>(lines: &[&'a str]) -> Option<Reading<'a, KenKen>> {
    // Captions such as `Grid 02` or `Solution:` stand between grids, as well as above them.
    let is_aside = |line: &&str| rows::is_rule(line) || is_caption(line) || is_other_rule(line);
    let body = lines.iter().map(|line| cells_in(line)).filter(|it| !is_aside(it)).collect_vec();
    let reading = |title: usize| {
        let grid = BareGrid::find(&body[title..])?;
        body[..title].iter().all(|line| !grid.could_have(line)).then(|| grid.read())
    };
    // A title can have digits, as a date does. It is known by the whole grid below it.
    let readings = (0..body.len().min(MAX_TITLE_LINES + 1)).filter_map(reading);
    let puzzle = readings.find_or_first(Result::is_ok)?;
    Some(match lines.iter().find(|line| is_other_rule(line)) {
        Some(line) => {
            let message = "without a header a grid is a plain Sudoku, which this line does not fit";
            let help = "start with a line such as `futoshiki 5` or `sudoku 9`, and write each \
                        inequality or cage on a line; other rules need a `problem`";
            Err(Mistake::new(line, message).help(help).into())
        }
        None => puzzle,
    })
}

impl<'a> BareGrid<'a> {
    fn find(lines: &[&'a str]) -> Option<Self> {
        let strays = |line| characters(line).filter(|it| !rows::is_row(it)).count();
        let mut plain = lines.iter().filter(|line| strays(line) <= line.len() / 32);
        let size = plain.clone().filter_map(|line| suggested_size(line, lines.len())).counts();
        let (size, votes) = size.into_iter().max_by_key(|&(size, votes)| (votes, size))?;
        (2 * votes > lines.len() && plain.any(|line| rows::has_empty_cell(line)))
            .then(|| Self { size, lines: lines.to_vec() })
    }

    /// Whether the line could be one more row, or a grid with a mistake.
    fn could_have(&self, line: &str) -> bool {
        let cells = rows::cells(line, self.size);
        let count = cells.iter().filter(|cell| rows::is_row(cell)).count();
        let length = rows::cells(self.lines[0], self.size).len().min(self.size.pow(2));
        rows::is_row(line) && count == length || length > self.size && 2 * count > length
    }

    fn read(&self) -> Reading<'a, KenKen> {
        let size = Size::new(At { place: self.lines[0], value: self.size })?;
        Ok(KenKen::sudoku(usual_boxes(size)?, rows::read(size, &self.lines)?, vec![]))
    }
}

/// The line without a name before a list, as in `grid = [[5, 3, 0`, and without the number, the rating
/// or the name that a collection puts beside 81 cells.
fn cells_in(line: &str) -> &str {
    let is_grid =
        |word: &&str| word.len() == 81 && rows::cells(word, 1).len() == 81 && rows::is_row(word);
    let mut grids = line.split(|c| is_blank(c) || is_punctuation(c)).filter(is_grid);
    if let Some(first) = grids.next() {
        let (rest, last) = (onward(line, first), grids.next_back().unwrap_or(first));
        return &rest[..rest.len() - onward(line, last).len() + last.len()];
    }
    let list = line.find(['[', '{']).map(|at| &line[at..]);
    list.filter(|list| rows::is_row(list)).unwrap_or(line)
}

/// Whether the line is a clue, the signs between two rows, or the title of another kind of puzzle.
fn is_other_rule(line: &str) -> bool {
    let (cells, title) = (rows::cells(line, 1), line.to_lowercase());
    let are_signs = !cells.is_empty() && cells.iter().all(|cell| "<>^vV∧∨".contains(cell));
    let is_clue = names_a_cell(line) && words(line).next().is_some_and(|it| !has_word(it));
    are_signs || is_clue || words(line).count() <= 4 && VARIANTS.iter().any(|it| title.contains(it))
}

/// Whether the line has a word, or is too short for a row. A row with a stray letter is neither.
fn is_caption(line: &str) -> bool {
    let cells = rows::cells(line, 1);
    has_word(line) && cells.iter().filter(|cell| rows::is_row(cell)).count() < 16 || cells.len() < 3
}

fn has_word(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.chars().nth(2).is_some() && !word.chars().all_equal())
}

/// The size of the grid of which this is a row, or the whole.
fn suggested_size(line: &str, line_count: usize) -> Option<usize> {
    let (unspaced, words) = (rows::cells(line, 1).len(), rows::cells(line, usize::MAX).len());
    let has_enough_rows =
        |size: usize| BoxShape::usual(size).is_some() && size > 1 && 2 * line_count > size;
    match unspaced {
        _ if (10..=32).contains(&words) && line_count.abs_diff(words) < 2 => Some(words),
        4..=9 => Some(unspaced).filter(|&size| has_enough_rows(size)),
        16 | 32 => Some(4),
        36 => Some(6),
        72..=90 | 162 => Some(9),
        _ => None,
    }
}
