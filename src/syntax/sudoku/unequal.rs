//! Game IDs from Unequal, the Futoshiki of Simon Tatham's puzzle collection.

use nom::Parser;
use nom::bytes::complete::take_while;
use nom::character::complete::{alpha0, char, digit1};
use nom::error::context;

use super::notation;
use crate::puzzle::kenken::{Cell, GivenDigits, Inequality, KenKen};
use crate::syntax::game::{GameId, copy_again};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{At, Parsed, blanks, characters, index, located, whole};

pub const GAME: &str = "Unequal";

/// Whether the text is meant as an ID, even a damaged one.
pub fn is_id(text: &str) -> bool {
    (parameters, char(':'), entry, char(','), entry, char(',')).parse(text).is_ok()
}

/// The description has an entry for each cell, with commas between.
pub fn read(id: GameId<'_>) -> Reading<'_, KenKen> {
    let (size, letters) = whole(parameters, id.parameters).map_err(Mistake::from)?;
    if letters.starts_with('a') {
        let message = "this is an Adjacent puzzle, which qcage does not read";
        return Err(Mistake::new(id.parameters, message)
            .help("choose Unequal in the Type menu")
            .into());
    }
    let size = Size::new(size)?;
    let (area, count) = (size.get().pow(2), id.description.split(',').count());
    if count != area {
        let message = format!("needed {area} cells here, found {count}");
        return Err(Mistake::new(id.description, message).help(copy_again(GAME)).into());
    }
    let (mut digits, mut inequalities) = (GivenDigits::new(), vec![]);
    for (at, text) in id.description.split(',').enumerate() {
        let (number, directions) =
            whole(entry, text).map_err(|error| Mistake::from(error).help(copy_again(GAME)))?;
        let greater = size.cell(at);
        digits.extend(notation::digit(number, size.get())?.map(|digit| (greater, digit)));
        for direction in characters(directions) {
            let off_the_grid =
                || Mistake::new(direction, "this sign points off the grid").help(copy_again(GAME));
            let less = neighbour(greater, direction, size.get()).ok_or_else(off_the_grid)?;
            inequalities.push(Inequality { less, greater });
        }
    }
    Ok(KenKen::futoshiki(size.get(), digits, inequalities))
}

fn neighbour(Cell { row, column }: Cell, direction: &str, size: usize) -> Option<Cell> {
    let (row, column) = match direction {
        "U" => (row.checked_sub(1)?, column),
        "L" => (row, column.checked_sub(1)?),
        "D" => (row + 1, column),
        _ => (row, column + 1),
    };
    (row < size && column < size).then_some(Cell { row, column })
}

/// The size, then letters for the mode and the difficulty.
fn parameters(input: &str) -> Parsed<'_, (At<'_, usize>, &str)> {
    (context("the size of the grid", located(index)), alpha0).parse(input)
}

/// The cell's digit or 0, then the directions of the neighbours that are less than it.
fn entry(input: &str) -> Parsed<'_, (&str, &str)> {
    (blanks, context("a digit", digit1), take_while(|c| "URDL".contains(c)))
        .map(|(_, number, directions)| (number, directions))
        .parse(input)
}
