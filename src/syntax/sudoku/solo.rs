//! Game IDs from Solo, the Sudoku of Simon Tatham's puzzle collection.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alphanumeric0, char, digit1, satisfy};
use nom::combinator::opt;
use nom::error::context;
use nom::multi::many0;
use nom::sequence::preceded;

use super::{clues, notation};
use crate::puzzle::kenken::{BoxShape, Cell, GivenDigits, KenKen};
use crate::syntax::game::{GameId, copy_again, is_seed};
use crate::syntax::grid::Size;
use crate::syntax::kenken::Draft;
use crate::syntax::mistake::{Mistake, Reading, unless_any};
use crate::syntax::token::{At, Clue, Parsed, index, whole};
use crate::syntax::walls;

pub const GAME: &str = "Solo";

/// Whether the text is meant as an ID, even a damaged one, or as a random seed.
pub fn is_id(text: &str) -> bool {
    let Ok((rest, (_, columns, letters))) = parameters(text) else { return false };
    let is_one_word = || !rest.contains(char::is_whitespace);
    (columns.is_some() || letters.starts_with('j'))
        && (rest.starts_with(':') && rest.len() > 1 && is_one_word() || is_seed(rest))
}

/// The description is the givens and, for a Killer, the cages' walls and their sums.
pub fn read(id: GameId<'_>) -> Reading<'_, KenKen> {
    let (rows, columns, letters) = whole(parameters, id.parameters).map_err(Mistake::from)?;
    // After `d` comes the difficulty, which does not change the puzzle.
    let variants = letters.split('d').next().unwrap_or(letters);
    for (letter, variant) in [('j', "a jigsaw"), ('x', "an X")] {
        if variants.contains(letter) {
            let message = format!("this is {variant} Sudoku, which qcage does not read");
            let help = "write its regions as `distinct` lines of a `problem`";
            return Err(Mistake::new(id.parameters, message).help(help).into());
        }
    }
    let boxes = BoxShape { rows, columns: columns.unwrap_or(rows) };
    let size =
        Size::new(At { place: id.parameters, value: boxes.rows.saturating_mul(boxes.columns) })?;
    let parts = id.description.split(',').collect_vec();
    let needed = if variants.contains('k') { 3 } else { 1 };
    if parts.len() != needed {
        let message = format!("needed {} commas in this ID, found {}", needed - 1, parts.len() - 1);
        return Err(Mistake::new(id.description, message).help(copy_again(GAME)).into());
    }
    let mut digits = GivenDigits::new();
    for (cell, number) in numbers(size, parts[0])? {
        digits.extend(notation::digit(number, size.get())?.map(|digit| (cell, digit)));
    }
    let mut mistakes = vec![];
    let cages = match parts[..] {
        [_, walls, sums] => clues::killer_cages(cages(size, walls, sums)?, &mut mistakes),
        _ => vec![],
    };
    Ok(KenKen::sudoku(boxes, digits, unless_any(mistakes, cages)?))
}

/// Each cage has its sum in one of its cells.
fn cages<'a>(size: Size<'a>, walls: &'a str, sums: &'a str) -> Result<Vec<Draft<'a>>, Mistake<'a>> {
    let runs =
        whole(walls::runs, walls).map_err(|error| Mistake::from(error).help(copy_again(GAME)))?;
    let regions =
        walls::regions_within(size, &runs, walls::SOLO).map_err(|it| it.help(copy_again(GAME)))?;
    let numbers = numbers(size, sums)?;
    let draft = |cells: Vec<Cell>| {
        let own = numbers.iter().filter(|(cell, _)| cells.contains(cell));
        let Ok(&(_, place)) = own.exactly_one() else {
            let message = format!("needed one sum for the cage at {}", cells[0]);
            return Err(Mistake::new(sums, message).help(copy_again(GAME)));
        };
        let target = place.parse().unwrap_or(u64::MAX);
        let clue = At { place, value: Clue { target, operation: clues::SUM } };
        Ok(Draft {
            clue: Some(clue),
            cells: cells.into_iter().map(|cell| clue.with(cell)).collect(),
        })
    };
    regions.into_iter().map(draft).collect()
}

/// The numbers in a grid. `a` to `z` skip 1 to 26 cells, and `_` parts two numbers.
fn numbers<'a>(size: Size<'a>, text: &'a str) -> Result<Vec<(Cell, &'a str)>, Mistake<'a>> {
    let skip = satisfy(|c| c.is_ascii_lowercase()).map(|c| (usize::from(c as u8 - b'a') + 1, None));
    let entry = alt((skip, char('_').map(|_| (0, None)), digit1.map(|number| (1, Some(number)))));
    let entries = whole(many0(entry), text).map_err(|error| {
        Mistake::needed("a number, a letter or `_`", error.rest).help(copy_again(GAME))
    })?;
    let (mut count, mut numbers) = (0, vec![]);
    for (cells, number) in entries {
        numbers.extend(number.map(|number| (size.cell(count), number)));
        count += cells;
    }
    if count != size.get().pow(2) {
        let message = format!("needed {} cells here, found {count}", size.get().pow(2));
        return Err(Mistake::new(text, message).help(copy_again(GAME)));
    }
    Ok(numbers)
}

/// A box's rows and columns, then letters for the variant, the symmetry and the difficulty.
fn parameters(input: &str) -> Parsed<'_, (usize, Option<usize>, &str)> {
    (context("the sides of a box", index), opt(preceded(char('x'), index)), alphanumeric0)
        .parse(input)
}
