//! One cage to a line: a clue and its cells, in either order.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::eof;
use nom::multi::many_till;
use nom::sequence::{preceded, terminated};

use super::cells::{self, GridContext, Reference, reference};
use super::draft::{Draft, Drafts};
use super::size_line::is_header;
use crate::puzzle::kenken::Operation;
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, recover};
use crate::syntax::token::{
    At, Parsed, SyntaxError, clue, filler, keyword, operation, to_index, whole,
};

type Line<'a> = Draft<'a, Reference>;

pub fn read<'a>(mut grid_context: GridContext<'a>, lines: &[&'a str]) -> Reading<'a, Drafts<'a>> {
    let rule = if cells_come_first(lines) { cells_first } else { clue_first };
    let mut mistakes = Vec::new();
    let mut read_line =
        |line| recover(whole(alt((free, rule)), line).map_err(explain), &mut mistakes);
    let mut drafts: Vec<_> = lines.iter().copied().filter_map(&mut read_line).collect();
    if grid_context.size.is_none()
        && let Some(size) = size_and_count(&drafts)
    {
        grid_context.size = Some(Size::new(size)?);
        drafts.remove(0);
    }
    cells::resolve(grid_context, drafts, mistakes)
}

/// Whether the line is a cage and could not be part of a label grid.
pub fn is_cage(line: &str) -> bool {
    let is_unmistakable = |Draft { clue, cells }: Line| {
        let has_operator = clue.is_none_or(|clue| clue.value.operation != Operation::Given);
        match cells.first().map(|cell| cell.value) {
            None => false,
            Some(Reference::Named(..)) => true,
            Some(Reference::Lettered(..)) if cells.len() == 1 => {
                !line.starts_with(char::is_alphabetic)
            }
            Some(_) => has_operator && cells.len() > 1,
        }
    };
    [free, clue_first, cells_first]
        .into_iter()
        .any(|rule| whole(rule, line).is_ok_and(is_unmistakable))
}

/// Whether the highest number in cells such as `B3` is `size`.
pub fn suits_size(lines: &[&str], size: usize) -> bool {
    let drafts = lines.iter().filter_map(|line| whole(clue_first, line).ok());
    let numbers = drafts.flat_map(|draft| draft.cells).filter_map(|cell| match cell.value {
        Reference::Lettered(_, number) => Some(number),
        _ => None,
    });
    numbers.max() == Some(size)
}

/// A line such as `2 9` reads both ways, so the file's other lines decide.
fn cells_come_first(lines: &[&str]) -> bool {
    let fitting = |rule: fn(&str) -> Parsed<'_, Line<'_>>| {
        lines.iter().filter(|line| whole(rule, line).is_ok()).count()
    };
    let opens_with_cells = lines.iter().all(|line| line.starts_with(['[', '(']));
    fitting(cells_first) + usize::from(opens_with_cells) > fitting(clue_first)
}

/// A first line `6 15` is a given only where cells are single numbers.
fn size_and_count<'a>(drafts: &[Line<'a>]) -> Option<At<'a, usize>> {
    let (first, rest) = drafts.split_first()?;
    let clue = first.clue.filter(|clue| clue.value.operation == Operation::Given)?;
    let is_two_numbers = matches!(first.cells[..], [At { value: Reference::Number(_), .. }]);
    let is_unnumbered =
        rest.first()?.cells.first()?.value.number().is_none() || cells::numbers_are_pairs(rest);
    (is_two_numbers && is_unnumbered).then(|| clue.with(to_index(clue.value.target)))
}

fn free(input: &str) -> Parsed<'_, Line<'_>> {
    preceded(keyword("free"), cells_to_end).map(|cells| Draft { clue: None, cells }).parse(input)
}

fn clue_first(input: &str) -> Parsed<'_, Line<'_>> {
    (filler, clue(filler), cells_to_end)
        .map(|(_, clue, cells)| Draft { clue: Some(clue), cells })
        .parse(input)
}

fn cells_first(input: &str) -> Parsed<'_, Line<'_>> {
    let last_clue = terminated(clue(filler), (filler, eof));
    preceded(filler, many_till(terminated(reference, filler), last_clue))
        .map(|(cells, clue)| Draft { clue: Some(clue), cells })
        .parse(input)
}

fn cells_to_end(input: &str) -> Parsed<'_, Vec<At<'_, Reference>>> {
    preceded(filler, many_till(terminated(reference, filler), eof))
        .map(|(cells, _)| cells)
        .parse(input)
}

fn explain(error: SyntaxError<'_>) -> Mistake<'_> {
    let help = if is_header(error.rest) {
        "a file holds one puzzle, with its header above the cages"
    } else if error.rest.starts_with(char::is_alphanumeric) || operation(error.rest).is_ok() {
        "a line holds one clue and its cells, such as `3+ r1c1 r1c2`"
    } else {
        "the operators are + - * / and, if hidden, ?"
    };
    let error = SyntaxError { needed: error.needed.or(Some("a clue such as `12+`")), ..error };
    Mistake::from(error).help(help)
}
