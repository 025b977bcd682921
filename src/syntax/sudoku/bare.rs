//! A Sudoku as most files hold it: the grid alone, perhaps under a title.

use itertools::Itertools;

use super::clues::usual_boxes;
use super::rows;
use crate::puzzle::kenken::{BoxShape, KenKen};
use crate::syntax::grid::{Size, names_a_cell};
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{At, characters};

/// The rows, and the size that most of them suggest.
pub struct BareGrid<'a> {
    size: usize,
    lines: Vec<&'a str>,
    /// A line that speaks of rules which a plain Sudoku lacks.
    other_rule: Option<&'a str>,
}

impl<'a> BareGrid<'a> {
    /// The grid, if the lines look like one, even with mistakes.
    pub fn find(lines: &[&'a str]) -> Option<Self> {
        // Captions such as `Grid 02` or `Solution:` stand between grids, as well as above them.
        let is_aside = |line: &&str| rows::is_rule(line) || is_caption(line) || is_other_rule(line);
        let other_rule = lines.iter().copied().find(|line| is_other_rule(line));
        let lines = lines.iter().copied().filter(|line| !is_aside(line)).collect_vec();
        let strays = |line| characters(line).filter(|it| !rows::is_row(it)).count();
        let mut plain = lines.iter().filter(|line| strays(line) <= line.len() / 32);
        let size = plain.clone().filter_map(|line| suggested_size(line, lines.len())).counts();
        let (size, votes) = size.into_iter().max_by_key(|&(size, votes)| (votes, size))?;
        (2 * votes > lines.len() && plain.any(|line| rows::has_empty_cell(line))).then_some(Self {
            size,
            lines,
            other_rule,
        })
    }

    pub fn read(&self) -> Reading<'a, KenKen> {
        if let Some(line) = self.other_rule {
            let help = format!(
                "start with `futoshiki {0}` and write inequalities as `r1c1 < r1c2`, \
                 or with `sudoku {0}` for Killer cages",
                self.size
            );
            let message =
                "without a header this grid is a plain Sudoku, which this line does not fit";
            return Err(Mistake::new(line, message).help(help).into());
        }
        let size = Size::new(At { place: self.lines[0], value: self.size })?;
        Ok(KenKen::sudoku(usual_boxes(size)?, rows::read(size, &self.lines)?, vec![]))
    }
}

/// Whether the line is a clue, the signs between two rows, or the title of a Futoshiki.
fn is_other_rule(line: &str) -> bool {
    let cells = rows::cells(line, 1);
    let are_signs = !cells.is_empty() && cells.iter().all(|cell| "<>^vV∧∨".contains(cell));
    are_signs || names_a_cell(line) || line.to_lowercase().contains("futoshiki")
}

/// Whether the line has a word, or is too short for a row. A row with a stray letter is neither.
fn is_caption(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    let has_word = words.any(|word| word.chars().nth(2).is_some() && !word.chars().all_equal());
    let cells = rows::cells(line, 1);
    has_word && cells.iter().filter(|cell| rows::is_row(cell)).count() < 16 || cells.len() < 3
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
