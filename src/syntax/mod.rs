//! Text to puzzle, or to counts, with the place of every mistake.
//!
//! The content decides the format. Each KenKen format is a small grammar over the shared `token`s
//! that yields `draft` cages, and one set of checks turns those into a puzzle.

mod cage_lines;
mod cage_list;
mod cells;
mod clue_grid;
mod counts;
mod digits;
mod draft;
mod heading;
mod keen;
mod label_grid;
mod literal;
mod matrices;
mod mistake;
mod token;
mod walls;
mod write;

pub use counts::{Frequencies, parse_counts};
pub use keen::is_keen_id;
pub use write::{DIGITS_HEADER, drawing_symbol, to_json, write};

use itertools::Itertools;
use nom::Offset;

use crate::puzzle::Puzzle;
use crate::puzzle::kenken::KenKen;
use crate::{Error, Result, Source};
use cells::Frame;
use clue_grid::ClueGrid;
use draft::Size;
use mistake::{Mistake, Reading};
use token::{onward, words};

/// The size of the largest puzzle file.
pub const MAX_BYTES: usize = 1 << 20;

/// What a file cannot say for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct ReadOptions {
    /// What the letter names in a cell such as B3.
    #[arg(long)]
    pub letters: Option<Letters>,
}

/// What the letter names in a cell such as `B3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Letters {
    Rows,
    Columns,
}

/// Reads a puzzle in any of the formats of `docs/language.md`.
pub fn parse(source: &Source, options: &ReadOptions) -> Result<Puzzle> {
    if source.text.len() > MAX_BYTES {
        let limit = format!("a puzzle file may be at most {} MiB", MAX_BYTES >> 20);
        return Err(Error::limit(limit + "; check that this is the right file"));
    }
    let frame = Frame { text: &source.text, size: None, letters: options.letters };
    read(frame).map_err(|refusal| refusal.into_error(source))
}

fn read(mut frame: Frame<'_>) -> Reading<'_, Puzzle> {
    let text = frame.text;
    if let Some(at) = text.find('\0') {
        let mistake = Mistake::new(&text[at..=at], "this is not a text file");
        return Err(mistake.help("save the puzzle as plain text, in UTF-8").into());
    }
    let is_digits = |line: &str| digits::is_landmark(line) || digits::is_sum(line);
    let lines = token::lines(text).collect_vec();
    let lines = heading::without_title(&lines, |lines| {
        is_digits(lines[0]) || keen::opens(text, lines[0]) || literal::opens(lines)
    });
    let Some(&first) = lines.first() else {
        let mistake = Mistake::new(&text[..0], "there is no puzzle here");
        return Err(mistake
            .help("a puzzle starts with a line such as `kenken 4` or `iq-digits`")
            .into());
    };
    if digits::is_sum(first) || lines.iter().any(|line| digits::is_landmark(line)) {
        return digits::read(lines).map(Puzzle::Digits);
    }
    let body;
    (frame.size, body) = heading::split_size(lines)?;
    match body.first() {
        Some(first) if keen::opens(text, first) => keen::read(body),
        Some(first) if matrices::opens(body) => matrices::read(onward(text, first)),
        Some(first) if literal::opens(body) => return read_literal(frame, onward(text, first)),
        _ => read_lines(frame, &heading::without_remarks(body)),
    }
    .map(Puzzle::KenKen)
}

fn read_literal<'a>(frame: Frame<'a>, text: &'a str) -> Reading<'a, Puzzle> {
    let root = literal::read(text)?;
    if digits::is_json(&root) {
        return digits::read_json(&root).map(Puzzle::Digits);
    }
    match root.member(&["data"])?.and_then(|data| data.scalar("").ok()) {
        Some(data) => matrices::read(data),
        None => cage_list::read(frame, &root),
    }
    .map(Puzzle::KenKen)
}

/// The lines vote on their format, so that a mistake in one of them is reported as that.
fn read_lines<'a>(mut frame: Frame<'a>, lines: &[&'a str]) -> Reading<'a, KenKen> {
    if let Some(grid) = ClueGrid::find(lines) {
        return grid.read(frame.size);
    }
    let cages = lines.iter().filter(|line| cage_lines::is_cage(line)).count();
    let clues = lines.iter().filter(|line| label_grid::is_clues(line)).count();
    if clues > cages || cages == 0 && label_grid::has_square(lines) {
        return label_grid::read(frame.size, lines);
    }
    if lines.len() > 1
        && lines.iter().all(|line| is_only_numbers(line))
        && lines.iter().any(|line| words(line).count() > 3)
    {
        return Err(no_operators(lines[0]).into());
    }
    if let (None, Some(first)) = (frame.size, lines.first()) {
        if cages == 0 {
            return Err(unknown_format(first).into());
        }
        let neknek = heading::neknek_size(&frame.text[..frame.text.offset(first)]);
        if let Some(size) = neknek.filter(|size| cage_lines::suits_size(lines, size.value)) {
            frame.size = Some(Size::new(size)?);
            frame.letters.get_or_insert(Letters::Rows);
        }
    }
    cage_lines::read(frame, lines)
}

fn is_only_numbers(line: &str) -> bool {
    words(line).all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn no_operators(line: &str) -> Mistake<'_> {
    Mistake::new(line, "these lines are all numbers, so their cells and clues cannot be told apart")
        .help("write each cage as a target, an operator and its cells, such as `3+ 0 1`")
}

fn unknown_format(line: &str) -> Mistake<'_> {
    Mistake::new(line, "this is not a puzzle in a format that qcage reads").help(
        "write `kenken 4`, then one cage to a line, such as `3+ r1c1 r1c2`; \
         label grids, JSON, Python lists, Keen IDs and `iq-digits` boards are read too",
    )
}
