//! Which format a text is in.
//!
//! A header decides, and of several the one nearest to the puzzle. Without one the readers are
//! tried in turn, and each refuses what another could read differently. If none reads the text, the
//! message comes from the format that it most resembles.

use itertools::Itertools;

use super::game::{GameId, is_save_file};
use super::kenken::{self, Body, Drafts, GridContext};
use super::literal::{self, Datum, Literal};
use super::mistake::{Mistake, Reading, Refusal};
use super::options::ReadOptions;
use super::problem::dimacs::{self, Dimacs};
use super::sudoku::{killer, solo, unequal};
use super::token::{self, MAX_TITLE_LINES, is_blank, is_line_end, onward, without_link};
use super::{digits, flatzinc, foreign, lp, problem, sudoku};
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::puzzle::kenken::KenKen;

/// The size of the largest file that is no general problem. Several readers may be tried on it.
pub const MAX_GRID_BYTES: usize = 1 << 20;

/// Whether a command's argument is itself a puzzle: a game ID, or a Sudoku on one line.
pub fn is_inline_puzzle(text: &str) -> bool {
    let text = without_link(text.trim());
    let is_grid =
        [16, 81].contains(&text.len()) && text.chars().all(|c| c == '.' || c.is_ascii_digit());
    is_grid || kenken::is_keen_id(text) || solo::is_id(text) || unequal::is_id(text)
}

#[derive(Clone, Copy)]
enum Header {
    Problem,
    /// Also a Killer's and a Futoshiki's.
    Sudoku,
    /// Also that of IQ Digits.
    KenKen,
}

impl Header {
    /// The last header, and the lines from it on. Those above it are titles.
    fn find<'l, 'a>(lines: &'l [&'a str]) -> Option<(Self, &'l [&'a str])> {
        let headers = [
            (Self::Problem, problem::language::from_header(lines)),
            (Self::Sudoku, sudoku::language::from_header(lines)),
            (Self::KenKen, kenken::from_header(lines)),
        ];
        let found = headers.into_iter().filter_map(|(header, lines)| Some((header, lines?)));
        found.min_by_key(|(_, lines)| lines.len())
    }
}

pub fn read<'a>(text: &'a str, options: &ReadOptions) -> Reading<'a, Puzzle> {
    if let Some(at) = text.find('\0') {
        let mistake = Mistake::new(&text[at..=at], "this is not a text file");
        return Err(mistake.help("save the puzzle as plain text, in UTF-8").into());
    }
    if let Some(dimacs) = Dimacs::find(text) {
        return dimacs.read(options.colors).map(Puzzle::Problem);
    }
    let lines = token::lines(text).collect_vec();
    if let Some(reading) = lp::read(text, &lines).filter(|_| options.colors.is_none()) {
        return reading.map(Puzzle::Problem);
    }
    if let Some(mistake) = dimacs::missing_header(&lines) {
        return Err(mistake.into());
    }
    if options.colors.is_some() {
        let mistake =
            Mistake::new(lines.first().unwrap_or(&&text[..0]), "this is not a DIMACS graph");
        let help = message!(
            "a graph has a line such as `p edge 3 2`, and edges such as `e 1 2`; for any other \
             puzzle, leave out ",
            option("colors")
        );
        return Err(mistake.help(help).into());
    }
    match Header::find(&lines) {
        Some((Header::Problem, lines)) => {
            problem::language::read(onward(text, lines[0])).map(Puzzle::Problem)
        }
        None if flatzinc::is_flatzinc(text) => Ok(Puzzle::Problem(flatzinc::read(text)?.problem)),
        _ if text.len() > MAX_GRID_BYTES => read_large_json(text, &lines),
        Some((Header::Sudoku, below)) => sudoku::language::read(text, below, options.letters)
            .or_else(|refusal| numbered_sudoku(text, &lines, below[0]).ok_or(refusal))
            .map(Puzzle::KenKen),
        Some((Header::KenKen, lines)) => {
            read_cages(text, lines, options, &|drafts, _| drafts.into_kenken())
        }
        None => read_by_look(text, &lines, options),
    }
}

fn read_large_json<'a>(text: &'a str, lines: &[&'a str]) -> Reading<'a, Puzzle> {
    let object = lines.first().filter(|line| line.starts_with('{'));
    match object.map(|first| literal::read(onward(text, first))).transpose()? {
        Some(root) if matches!(JsonKind::of(&root), JsonKind::Problem) => {
            problem::json::read(&root).map(Puzzle::Problem)
        }
        _ => Err(Refusal::Limit(format!(
            "a puzzle file may be at most {} MiB, unless it is DIMACS or a `problem`; check that \
             this is the right file",
            MAX_GRID_BYTES >> 20
        ))),
    }
}

/// A whole grid or a game ID under a title such as `Sudoku 12`.
fn numbered_sudoku(text: &str, lines: &[&str], title: &str) -> Option<KenKen> {
    let number = sudoku::language::plain_size(title)?;
    let grid = || sudoku::read_bare(text)?.ok().filter(|grid| grid.size() != number);
    read_game(text, lines).and_then(Result::ok).filter(|it| it.boxes().is_some()).or_else(grid)
}

fn read_by_look<'a>(
    text: &'a str,
    lines: &[&'a str],
    options: &ReadOptions,
) -> Reading<'a, Puzzle> {
    if let Some(mistake) = foreign::named(lines).or_else(|| sudoku::jigsaw(lines)) {
        return Err(mistake.into());
    }
    let as_either = |drafts, titles: &[&'a str]| {
        killer::or_kenken(drafts, &[&opening_comments(text), titles].concat())
    };
    let as_cages = match read_cages(text, lines, options, &as_either) {
        understood @ (Ok(_) | Err(Refusal::Ambiguous(_))) => return understood,
        Err(refusal) => refusal,
    };
    let is_digits = lines.iter().any(|line| digits::is_header_or_corners(line));
    let could_be_grid = !is_digits && !kenken::has_cages(lines);
    let grid = || could_be_grid.then(|| sudoku::read_bare(text)).flatten();
    let as_grid = match read_game(text, lines).or_else(grid) {
        Some(Ok(puzzle)) => return Ok(Puzzle::KenKen(puzzle)),
        reading => reading.and_then(Result::err),
    };
    let likeness = problem::language::mistaken_header(lines)
        .or_else(|| sudoku::language::mistaken_header(lines).filter(|_| as_grid.is_none()))
        .or_else(|| foreign::kakuro(lines))
        .or_else(|| sudoku::blank_cells(lines).filter(|_| could_be_grid));
    let comments = || stray_comments(text).map(Refusal::from);
    Err(likeness.map(Refusal::from).or(as_grid).or_else(comments).unwrap_or(as_cages))
}

/// The comments above everything else, where many files have their title.
fn opening_comments(text: &str) -> Vec<&str> {
    let lines = text.split(is_line_end).map(|line| line.trim_matches(is_blank));
    lines.filter(|line| !line.is_empty()).take_while(|line| line.starts_with('#')).collect()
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

/// Solo or Unequal, if one of them stands below any title.
fn read_game<'a>(text: &'a str, lines: &[&'a str]) -> Option<Reading<'a, KenKen>> {
    (0..lines.len().min(MAX_TITLE_LINES + 1)).map(|at| &lines[at..]).find_map(|lines| {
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
    })
}

/// Makes a puzzle of cages, given the titles above them.
type Finish<'f, 'a> = &'f dyn Fn(Drafts<'a>, &[&'a str]) -> Reading<'a, KenKen>;

/// Reads cages in any layout, IQ Digits, or JSON of any kind.
fn read_cages<'a>(
    text: &'a str,
    lines: &[&'a str],
    options: &ReadOptions,
    finish: Finish<'_, 'a>,
) -> Reading<'a, Puzzle> {
    let is_digits = |line: &str| digits::is_header_or_corners(line) || digits::is_sum(line);
    let body = kenken::without_title(lines, |lines| {
        is_digits(lines[0]) || kenken::opens_keen(text, lines[0]) || literal::opens(lines)
    });
    let titles = &lines[..lines.len() - body.len()];
    let Some(&first) = body.first() else {
        let mistake = Mistake::new(&text[..0], "there is no puzzle here");
        let help = "a puzzle starts with a line such as `kenken 4`, `sudoku 9` or `problem`";
        return Err(mistake.help(help).into());
    };
    if digits::is_sum(first) || body.iter().any(|line| digits::is_header_or_corners(line)) {
        return digits::read(body).map(Puzzle::Digits);
    }
    let grid_context = GridContext { text, size: None, letters: options.letters, are_sums: false };
    let (grid_context, root) = match kenken::read(grid_context, body)? {
        Body::Cages(drafts) => return finish(drafts, titles).map(Puzzle::KenKen),
        Body::Literal(grid_context, root) => (grid_context, root),
    };
    let read_object = |node: &Datum<'a>| match JsonKind::of(node) {
        JsonKind::Sudoku | JsonKind::Futoshiki | JsonKind::Problem
            if kenken::from_header(lines).is_some() =>
        {
            let mistake =
                Mistake::new(lines[0], "the JSON below this header is another kind of puzzle");
            Err(mistake.help("leave the header out, since the JSON says what it is").into())
        }
        JsonKind::Sudoku => sudoku::json::read_sudoku(node).map(Puzzle::KenKen),
        JsonKind::Futoshiki => sudoku::json::read_futoshiki(node).map(Puzzle::KenKen),
        JsonKind::Problem => problem::json::read(node).map(Puzzle::Problem),
        JsonKind::Digits => digits::read_json(node).map(Puzzle::Digits),
        JsonKind::KenKen => {
            kenken::read_literal(grid_context, node)?.into_kenken().map(Puzzle::KenKen)
        }
        JsonKind::Unknown(kind) => {
            Err(Mistake::needed("`kenken`, `sudoku`, `futoshiki` or `problem` as the kind", kind)
                .help("other rules can be written as a `problem`")
                .into())
        }
        JsonKind::Unstated => {
            let titles = [titles, &json_titles(&root), &json_titles(node)].concat();
            let puzzle = finish(kenken::read_literal(grid_context, node)?, &titles)?;
            if puzzle.boxes().is_some() {
                killer::check_no_givens(node)?;
            }
            Ok(Puzzle::KenKen(puzzle))
        }
    };
    // A puzzle may be wrapped up with its answer.
    read_object(&root).or_else(|refusal| match root.member(&["puzzle"]) {
        Ok(Some(inner)) if !matches!(inner.value, Literal::Scalar(_)) => read_object(inner),
        _ => Err(refusal),
    })
}

enum JsonKind<'a> {
    Sudoku,
    Futoshiki,
    Problem,
    Digits,
    KenKen,
    /// A `kind` that qcage does not know, on something other than plain cages.
    Unknown(&'a str),
    Unstated,
}

impl<'a> JsonKind<'a> {
    /// A Killer's `box` shows its kind even without `kind`. So do the lists that only one kind has.
    fn of(root: &Datum<'a>) -> Self {
        let member = |key| root.member(&[key]).ok().flatten();
        let stated = member("kind").and_then(|kind| kind.scalar("").ok());
        let has_boxes = member("box").is_some_and(|sides| sides.pair().is_ok());
        let has = |key| member(key).is_some();
        let is_more_than_cages =
            has_boxes || ["givens", "inequalities", "variables"].into_iter().any(has);
        match stated.map(str::to_ascii_lowercase).as_deref() {
            Some("kenken") => Self::KenKen,
            Some("sudoku") => Self::Sudoku,
            Some("futoshiki") => Self::Futoshiki,
            Some("problem") => Self::Problem,
            Some("killer" | "killer sudoku") if has_boxes || has("givens") => Self::Sudoku,
            None if has_boxes => Self::Sudoku,
            None if has("inequalities") => Self::Futoshiki,
            None if has("variables") && has("constraints") => Self::Problem,
            _ if digits::is_json(root) => Self::Digits,
            _ => stated.filter(|_| is_more_than_cages).map_or(Self::Unstated, Self::Unknown),
        }
    }
}

/// What other programs' JSON calls its puzzle.
fn json_titles<'a>(root: &Datum<'a>) -> Vec<&'a str> {
    let title = |key| root.member(&[key]).ok()??.scalar("").ok();
    ["name", "title", "variant", "type", "kind"].into_iter().filter_map(title).collect()
}
