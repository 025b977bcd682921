//! Which format a text is in.
//!
//! A KenKen may have any title and comes in the loosest formats, so it is the reading of last
//! resort. It is also preferred to any format that is only guessed from the look of the lines.

use itertools::Itertools;

use super::game::{GameId, is_save_file};
use super::kenken::{self, Body};
use super::literal::{self, Datum, Literal};
use super::mistake::{Mistake, Reading};
use super::options::ReadOptions;
use super::problem::dimacs::Dimacs;
use super::sudoku::{solo, unequal};
use super::token::{self, MAX_TITLE_LINES, is_blank, is_line_end, onward, without_link};
use super::{digits, problem, sudoku};
use crate::message::{message, option};
use crate::model::Operator;
use crate::puzzle::Puzzle;
use crate::puzzle::kenken::KenKen;

/// Whether a command's argument is itself a puzzle: a game ID, or a Sudoku on one line.
pub fn is_inline_puzzle(text: &str) -> bool {
    let text = without_link(text.trim());
    let is_grid =
        [16, 81].contains(&text.len()) && text.chars().all(|c| c == '.' || c.is_ascii_digit());
    is_grid || kenken::is_keen_id(text) || solo::is_id(text) || unequal::is_id(text)
}

pub fn read<'a>(text: &'a str, options: &ReadOptions) -> Reading<'a, Puzzle> {
    if let Some(at) = text.find('\0') {
        let mistake = Mistake::new(&text[at..=at], "this is not a text file");
        return Err(mistake.help("save the puzzle as plain text, in UTF-8").into());
    }
    let lines = token::lines(text).collect_vec();
    let dimacs = Dimacs::find(&lines);
    if options.colors.is_some() && !dimacs.as_ref().is_some_and(Dimacs::is_graph) {
        let mistake =
            Mistake::new(lines.first().unwrap_or(&&text[..0]), "this is not a DIMACS graph");
        return Err(mistake.help(message!("leave out ", option("colors"))).into());
    }
    let as_kenken = || read_loosely(text, &lines, options);
    match read_by_header(&lines) {
        Some(Ok(puzzle)) => Ok(puzzle),
        // The header may be the title of a KenKen, or of a grid of another size.
        Some(Err(refusal)) => (as_kenken().ok().filter(|it| !could_be_killer(it, &lines)))
            .or_else(|| numbered_sudoku(text, &lines))
            .ok_or(refusal),
        None => as_kenken().or_else(|refusal| match dimacs {
            Some(dimacs) => dimacs.read(options.colors).map(Puzzle::Problem),
            None => read_by_look(text, &lines)
                .unwrap_or_else(|| Err(stray_comments(text).map_or(refusal, Into::into))),
        }),
    }
}

fn read_by_header<'a>(lines: &[&'a str]) -> Option<Reading<'a, Puzzle>> {
    let as_problem = |lines| problem::language::read(lines).map(Puzzle::Problem);
    let as_grid = |lines| sudoku::language::read(lines).map(Puzzle::KenKen);
    let problem = problem::language::from_header(lines).map(as_problem);
    problem.or_else(|| sudoku::language::from_header(lines).map(as_grid))
}

/// A whole grid under a title such as `Sudoku 12`.
fn numbered_sudoku(text: &str, lines: &[&str]) -> Option<Puzzle> {
    let stated = sudoku::language::stated_size(lines)?;
    let puzzle = read_by_look(text, lines)?.ok()?;
    matches!(&puzzle, Puzzle::KenKen(grid) if grid.size() != stated).then_some(puzzle)
}

/// A Killer with a mistake must not pass for a KenKen with a title.
fn could_be_killer(puzzle: &Puzzle, lines: &[&str]) -> bool {
    let Puzzle::KenKen(puzzle) = puzzle else { return false };
    sudoku::language::from_header(lines).is_some()
        && !lines.iter().any(|line| kenken::is_header(line))
        && puzzle.cages().iter().all(|cage| cage.operators() == [Operator::Add])
}

fn read_by_look<'a>(text: &'a str, lines: &[&'a str]) -> Option<Reading<'a, Puzzle>> {
    if let Some(mistake) = problem::language::missing_header(lines) {
        return Some(Err(mistake.into()));
    }
    let starts = 0..lines.len().min(MAX_TITLE_LINES + 1);
    let game = starts.into_iter().find_map(|at| read_game(text, &lines[at..]));
    let is_cages = |line: &&&str| line.split('|').any(kenken::is_cage);
    let has_cages = || 2 * lines.iter().filter(is_cages).count() >= lines.len();
    let is_digits = || lines.iter().any(|line| digits::is_landmark(line));
    let grid = || if has_cages() || is_digits() { None } else { sudoku::read_bare(lines) };
    Some(game.or_else(|| sudoku::read_sheet(text).map(Ok)).or_else(grid)?.map(Puzzle::KenKen))
}

/// The mistake in a file that parts its fields with `#`, which leaves little of it to read.
fn stray_comments(text: &str) -> Option<Mistake<'_>> {
    let between_numbers = |line: &'_ str| {
        let (code, comment) = line.split_once('#')?;
        (code.ends_with(|c| !is_blank(c)) && comment.starts_with(|c: char| c.is_ascii_digit()))
            .then_some(code.len())
    };
    let marks =
        text.split(is_line_end).filter_map(|line| between_numbers(line).map(|at| &line[at..=at]));
    let [first, _] = marks.into_iter().next_array()?;
    let mistake = Mistake::new(first, "`#` starts a comment, so the rest of each line is not read");
    Some(mistake.help("write each cage as a target, an operator and its cells, such as `3+ 0 1`"))
}

/// Solo or Unequal, if the lines open with one of them.
fn read_game<'a>(text: &'a str, lines: &[&'a str]) -> Option<Reading<'a, KenKen>> {
    let saved = is_save_file(lines[0]).then(|| GameId::read(lines, "").ok()?.game).flatten();
    let is_saved = |game: &str| saved.is_some_and(|name| name.eq_ignore_ascii_case(game));
    let id = |game| GameId::read(lines, game).map_err(Into::into);
    if is_saved(solo::GAME) || solo::is_id(lines[0]) || solo::is_id(onward(text, lines[0])) {
        Some(id(solo::GAME).and_then(solo::read))
    } else if is_saved(unequal::GAME) || unequal::is_id(lines[0]) {
        Some(id(unequal::GAME).and_then(unequal::read))
    } else {
        None
    }
}

fn read_loosely<'a>(
    text: &'a str,
    lines: &[&'a str],
    options: &ReadOptions,
) -> Reading<'a, Puzzle> {
    let is_digits = |line: &str| digits::is_landmark(line) || digits::is_sum(line);
    let lines = kenken::without_title(lines, |lines| {
        is_digits(lines[0]) || kenken::opens_keen(text, lines[0]) || literal::opens(lines)
    });
    let Some(&first) = lines.first() else {
        let mistake = Mistake::new(&text[..0], "there is no puzzle here");
        let help = "a puzzle starts with a line such as `kenken 4`, `sudoku 9` or `problem`";
        return Err(mistake.help(help).into());
    };
    if digits::is_sum(first) || lines.iter().any(|line| digits::is_landmark(line)) {
        return digits::read(lines).map(Puzzle::Digits);
    }
    let (frame, root) = match kenken::read(text, lines, options.letters)? {
        Body::Cages(puzzle) => return Ok(Puzzle::KenKen(puzzle)),
        Body::Literal(frame, root) => (frame, root),
    };
    let read_object = |root: &Datum<'a>| match json_kind(root).as_str() {
        "sudoku" => sudoku::json::read_sudoku(root).map(Puzzle::KenKen),
        "futoshiki" => sudoku::json::read_futoshiki(root).map(Puzzle::KenKen),
        "problem" => problem::language::read_json(root).map(Puzzle::Problem),
        _ if digits::is_json(root) => digits::read_json(root).map(Puzzle::Digits),
        _ => kenken::read_literal(frame, root).map(Puzzle::KenKen),
    };
    // A puzzle may be wrapped up with its answer.
    read_object(&root).or_else(|refusal| match root.member(&["puzzle"]) {
        Ok(Some(inner)) if !matches!(inner.value, Literal::Scalar(_)) => read_object(inner),
        _ => Err(refusal),
    })
}

/// A Killer's `box` shows its kind even without `kind`, or it would pass for a KenKen. So do the
/// lists that only one kind has.
fn json_kind(root: &Datum<'_>) -> String {
    let member = |key| root.member(&[key]).ok().flatten();
    match member("kind").and_then(|kind| kind.scalar("").ok()) {
        _ if member("box").is_some_and(|sides| sides.pair().is_ok()) => "sudoku".into(),
        Some(stated) => stated.to_ascii_lowercase(),
        None if member("inequalities").is_some() => "futoshiki".into(),
        None if member("variables").and(member("constraints")).is_some() => "problem".into(),
        None => String::new(),
    }
}
