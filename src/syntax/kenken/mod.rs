//! KenKen. Each format is a small grammar that yields `draft` cages, and one set of checks turns
//! those into a puzzle.

mod cage_lines;
mod cage_list;
mod cells;
mod clue_grid;
mod draft;
mod heading;
mod keen;
mod label_grid;
mod matrices;
mod size_line;

pub use cage_lines::is_cage;
pub use draft::{Draft, check_cages};
pub use heading::without_title;
pub use keen::{is_keen_id, opens as opens_keen};
pub use size_line::is_header;

use nom::Offset;

use self::cells::Surroundings;
use self::clue_grid::ClueGrid;
use super::grid::Size;
use super::literal::{self, Datum};
use super::mistake::{Mistake, Reading};
use super::options::Letters;
use super::token::{onward, words};
use crate::puzzle::kenken::KenKen;

/// What stands below the size line.
pub enum Body<'a> {
    Cages(KenKen),
    /// JSON or Python, which may hold a puzzle of another kind.
    Literal(Surroundings<'a>, Datum<'a>),
}

pub fn read<'a>(
    text: &'a str,
    lines: &[&'a str],
    letters: Option<Letters>,
) -> Reading<'a, Body<'a>> {
    let (size, body) = heading::split_size(lines)?;
    let frame = Surroundings { text, size, letters };
    match body.first() {
        Some(first) if keen::opens(text, first) => keen::read(body),
        Some(first) if matrices::opens(body) => matrices::read(onward(text, first)),
        Some(first) if literal::opens(body) => {
            return Ok(Body::Literal(frame, literal::read(onward(text, first))?));
        }
        _ => read_lines(frame, &heading::without_remarks(body)),
    }
    .map(Body::Cages)
}

pub fn read_literal<'a>(frame: Surroundings<'a>, root: &Datum<'a>) -> Reading<'a, KenKen> {
    match root.member(&["data"])?.and_then(|data| data.scalar("").ok()) {
        Some(data) => matrices::read(data),
        None => cage_list::read(frame, root),
    }
}

/// The lines vote on their format, so that a mistake in one of them is reported as that.
fn read_lines<'a>(mut frame: Surroundings<'a>, lines: &[&'a str]) -> Reading<'a, KenKen> {
    if let Some(grid) = ClueGrid::find(lines) {
        return grid.read(frame.size);
    }
    let cages = lines.iter().filter(|line| cage_lines::is_cage(line)).count();
    if let [line] = lines
        && cages == 0
        && line.split(['|', ';']).filter(|part| cage_lines::is_cage(part)).count() > 1
    {
        let mistake = Mistake::new(line, "this line holds several cages");
        return Err(mistake.help("put the size, and then each cage, on a line of its own").into());
    }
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
         or start with `sudoku 9`, `futoshiki 5`, `problem` or `iq-digits`; \
         label grids, JSON, Python lists, game IDs, Sudoku grids and DIMACS are read too",
    )
}
