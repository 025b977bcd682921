//! Game IDs and save files from Keen, in Simon Tatham's puzzle collection.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alpha1, anychar, char, digit1, satisfy};
use nom::combinator::{eof, opt};
use nom::error::context;
use nom::multi::many_till;
use nom::sequence::terminated;

use super::draft::{Draft, Size, assemble};
use super::mistake::{Mistake, Reading};
use super::token::{At, Clue, Parsed, blanks, index, is_blank, located, number, onward, whole};
use super::walls;
use crate::diagnostic::quoted;
use crate::model::Operator;
use crate::puzzle::kenken::{KenKen, Operation};

const SAVE_FILE: &str = "SAVEFILE:";
/// The length of the one run, `y`, that does not end in a wall.
const ENDLESS_RUN: usize = 25;
const COPY_AGAIN: &str = "copy the whole ID from Keen's Game > Specific menu";

/// Whether the text is meant as a game ID, even a damaged one, or as a random seed.
pub fn is_keen_id(text: &str) -> bool {
    let Ok((rest, _)) = parameters(text.trim_matches(is_blank)) else { return false };
    let is_description = |it: &str| {
        it.starts_with(|c| matches!(c, '_' | 'a'..='z'))
            && it.contains(['_', ','])
            && !it.contains(':')
    };
    rest.strip_prefix(':').is_some_and(is_description)
        || rest.strip_prefix('#').is_some_and(|seed| whole(digit1, seed).is_ok())
}

pub fn opens(text: &str, line: &str) -> bool {
    line.starts_with(SAVE_FILE) || is_keen_id(line) || is_keen_id(onward(text, line))
}

pub fn read<'a>(lines: &[&'a str]) -> Reading<'a, KenKen> {
    if lines[0].starts_with(SAVE_FILE) {
        return read_save_file(lines);
    }
    let Some((parameters, description)) = lines[0].split_once(':') else {
        return Err(Mistake::new(lines[0], "this is a random seed, which only Keen can expand")
            .help("open it in Keen, and copy the ID from the Game > Specific menu")
            .into());
    };
    if let Some(extra) = lines.get(1) {
        return Err(Mistake::new(extra, "there is more after the game ID")
            .help("a file holds one ID, on one line")
            .into());
    }
    read_game(parameters, description)
}

/// Each line is `KEY     :length:value`.
fn read_save_file<'a>(lines: &[&'a str]) -> Reading<'a, KenKen> {
    let fields: Vec<(_, _, _)> =
        lines.iter().filter_map(|line| line.splitn(3, ':').collect_tuple()).collect();
    let field = |wanted: &str| {
        let found =
            fields.iter().find(|(key, ..)| key.trim_matches(is_blank).eq_ignore_ascii_case(wanted));
        let missing = || Mistake::new(lines[0], format!("this save file has no `{wanted}` line"));
        found.map(|&(_, _, value)| value).ok_or_else(missing)
    };
    let game = field("GAME")?;
    if !game.eq_ignore_ascii_case("Keen") {
        let message = format!("this is a saved game of {}, not of Keen", quoted(game));
        return Err(Mistake::new(game, message).into());
    }
    read_game(field("PARAMS")?, field("DESC")?)
}

fn read_game<'a>(parameter_text: &'a str, description: &'a str) -> Reading<'a, KenKen> {
    let size = Size::new(whole(parameters, parameter_text).map_err(Mistake::from)?)?;
    let runs = located(many_till(run, (char(','), blanks)).map(|(runs, _)| runs));
    let clues = located(many_till(located(clue), eof).map(|(clues, _)| clues));
    let (runs, clues) =
        whole((runs, clues), description).map_err(|stuck| Mistake::from(stuck).help(COPY_AGAIN))?;

    let regions = walls::regions(size, open_lines(size, &runs)?.into_iter());
    if regions.len() != clues.value.len() {
        let (cages, found) = (regions.len(), clues.value.len());
        let message = format!("needed a clue for each of {cages} cages, found {found}");
        return Err(Mistake::new(clues.place, message).help(COPY_AGAIN).into());
    }
    let drafts = regions.iter().zip(clues.value).map(|(cells, clue)| Draft {
        clue: Some(clue),
        cells: cells.iter().map(|&cell| clue.with(cell)).collect(),
    });
    assemble(size, &drafts.collect_vec(), Vec::new())
}

/// So many open lines and then a wall, so many times over.
struct Run {
    open: usize,
    times: usize,
}

impl Run {
    fn period(&self) -> usize {
        self.open + usize::from(self.open != ENDLESS_RUN)
    }
}

fn open_lines<'a>(size: Size<'a>, runs: &At<'a, Vec<Run>>) -> Result<Vec<usize>, Mistake<'a>> {
    let lengths = runs.value.iter().map(|run| run.period().saturating_mul(run.times));
    let length = lengths.fold(0, usize::saturating_add);
    let is_closed = runs.value.last().is_some_and(|run| run.open != ENDLESS_RUN);
    if length != walls::inner_lines(size) + 1 || !is_closed {
        let message = format!("these walls do not fit a {0}×{0} grid", size.get());
        return Err(Mistake::new(runs.place, message).help(COPY_AGAIN));
    }
    let single_runs = runs.value.iter().flat_map(|run| std::iter::repeat_n(run, run.times));
    let lines = single_runs.flat_map(|run| (0..run.period()).map(|step| step < run.open));
    Ok(lines.positions(|is_open| is_open).collect())
}

/// The size, then letters for the difficulty, which do not change the puzzle.
fn parameters(input: &str) -> Parsed<'_, At<'_, usize>> {
    terminated(context("the size of the grid", located(index)), opt(alpha1)).parse(input)
}

fn run(input: &str) -> Parsed<'_, Run> {
    let letter = satisfy(|c| c.is_ascii_lowercase()).map(|c| usize::from(c as u8 - b'a') + 1);
    let open = context("walls (`_`, `a` to `y`) or a comma", alt((char('_').map(|_| 0), letter)));
    (open, opt(index))
        .map(|(open, times)| Run { open, times: times.unwrap_or(1).max(1) })
        .parse(input)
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
