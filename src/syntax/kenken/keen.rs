//! Game IDs and save files from Keen, in Simon Tatham's puzzle collection.

use nom::Parser;
use nom::character::complete::{alpha1, anychar, char};
use nom::combinator::{eof, opt};
use nom::error::context;
use nom::multi::many_till;
use nom::sequence::terminated;

use super::draft::{Draft, Drafts};
use crate::diagnostic::quoted;
use crate::model::Operator;
use crate::puzzle::kenken::Operation;
use crate::syntax::game::{GameId, copy_again, is_save_file, is_seed};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{
    At, Clue, Parsed, blanks, index, is_blank, located, number, onward, whole, words,
};
use crate::syntax::walls;

pub const GAME: &str = "Keen";

/// Whether the text is meant as a game ID, even a damaged one, or as a random seed.
pub fn is_keen_id(text: &str) -> bool {
    let Ok((rest, _)) = parameters(text.trim_matches(is_blank)) else { return false };
    let is_description = |it: &str| {
        it.starts_with(|c| matches!(c, '_' | 'a'..='z'))
            && it.contains(['_', ','])
            && !it.contains(':')
    };
    rest.strip_prefix(':').is_some_and(is_description) || is_seed(rest) && words(rest).count() == 1
}

pub fn opens(text: &str, line: &str) -> bool {
    is_save_file(line) || is_keen_id(line) || is_keen_id(onward(text, line))
}

pub fn read<'a>(lines: &[&'a str]) -> Reading<'a, Drafts<'a>> {
    let id = GameId::read(lines, GAME)?;
    if let Some(game) = id.game.filter(|game| !game.eq_ignore_ascii_case(GAME)) {
        let message =
            format!("this is a saved game of {}, not of Keen, Solo or Unequal", quoted(game));
        return Err(Mistake::new(game, message).into());
    }
    let size = Size::new(whole(parameters, id.parameters).map_err(Mistake::from)?)?;
    let comma = (context("walls (`_`, `a` to `y`) or a comma", char(',')), blanks);
    let clues = located(many_till(located(clue), eof).map(|(clues, _)| clues));
    let (runs, _, clues) = whole((walls::runs, comma, clues), id.description)
        .map_err(|error| Mistake::from(error).help(copy_again(GAME)))?;

    let regions =
        walls::regions_within(size, &runs, walls::KEEN).map_err(|it| it.help(copy_again(GAME)))?;
    if regions.len() != clues.value.len() {
        let (cages, found) = (regions.len(), clues.value.len());
        let message = format!("needed a clue for each of {cages} cages, found {found}");
        return Err(Mistake::new(clues.place, message).help(copy_again(GAME)).into());
    }
    let drafts = regions.iter().zip(clues.value).map(|(cells, clue)| Draft {
        clue: Some(clue),
        cells: cells.iter().map(|&cell| clue.with(cell)).collect(),
    });
    Ok(Drafts::new(size, drafts.collect(), vec![]))
}

/// The size, then letters for the difficulty, which do not change the puzzle.
fn parameters(input: &str) -> Parsed<'_, At<'_, usize>> {
    terminated(context("the size of the grid", located(index)), opt(alpha1)).parse(input)
}

fn clue(input: &str) -> Parsed<'_, Clue> {
    let operator = anychar.map_opt(|letter| match letter {
        'a' => Some(Operator::Add),
        's' => Some(Operator::Subtract),
        'm' => Some(Operator::Multiply),
        'd' => Some(Operator::Divide),
        _ => None,
    });
    (context("a clue (`a`, `s`, `m` or `d`)", operator), context("a target", number))
        .map(|(operator, target)| Clue { target, operation: Operation::Shown(operator) })
        .parse(input)
}
