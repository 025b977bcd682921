//! KenKen. Each format is a small grammar that yields `draft` cages, and one set of checks turns
//! those into a puzzle. Killer Sudokus come in the same formats.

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

pub use cells::GridContext;
pub use draft::{Draft, Drafts, cages, check_cells};
pub use heading::{from_header, without_title};
pub use keen::{is_keen_id, opens as opens_keen};

use nom::Offset;

use self::clue_grid::ClueGrid;
use super::grid::Size;
use super::literal::{self, Datum};
use super::mistake::{Mistake, Reading};
use super::options::Letters;
use super::token::{MAX_TITLE_LINES, onward, words};

/// What stands below the size line.
pub enum Body<'a> {
    Cages(Drafts<'a>),
    /// JSON or Python, which may hold a puzzle of another kind.
    Literal(GridContext<'a>, Datum<'a>),
}

pub fn read<'a>(mut grid_context: GridContext<'a>, lines: &[&'a str]) -> Reading<'a, Body<'a>> {
    let (size, body) = heading::split_size(lines)?;
    grid_context.size = grid_context.size.or(size);
    let text = grid_context.text;
    match body.first() {
        Some(first) if keen::opens(text, first) => keen::read(body),
        Some(first) if matrices::opens(body) => matrices::read(onward(text, first)),
        Some(first) if literal::opens(body) => {
            return Ok(Body::Literal(grid_context, literal::read(onward(text, first))?));
        }
        _ => read_lines(grid_context, &heading::without_remarks(body)),
    }
    .map(Body::Cages)
}

pub fn read_literal<'a>(
    grid_context: GridContext<'a>,
    root: &Datum<'a>,
) -> Reading<'a, Drafts<'a>> {
    match root.member(&["data"])?.and_then(|data| data.scalar("").ok()) {
        Some(data) => matrices::read(data),
        None => cage_list::read(grid_context, root),
    }
}

/// Whether the lines have the look of cages, and not of a Sudoku's rows.
pub fn has_cages(lines: &[&str]) -> bool {
    // These operators also mark a Sudoku's empty cells.
    let is_cell =
        |it: &str| ["-", "–", "-1", "x", "X", "*", "?"].contains(&it) || is_only_numbers(it);
    let is_row = |line: &str| line.split(label_grid::is_gap).all(is_cell);
    let is_cages = |line: &&&str| !is_row(line) && line.split('|').any(cage_lines::is_cage);
    let is_clue_grid = |title: usize| {
        let grid = ClueGrid::find(&heading::without_remarks(&lines[title..]));
        grid.is_some_and(|grid| grid.has_cage_clues())
    };
    2 * lines.iter().filter(is_cages).count() >= lines.len()
        || (0..lines.len().min(MAX_TITLE_LINES + 1)).any(is_clue_grid)
}

/// The lines vote on their format, so that a mistake in one of them is reported as that.
fn read_lines<'a>(mut grid_context: GridContext<'a>, lines: &[&'a str]) -> Reading<'a, Drafts<'a>> {
    if let Some(grid) = ClueGrid::find(lines) {
        return grid.read(grid_context.size);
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
        return label_grid::read(grid_context.size, lines);
    }
    if lines.len() > 1
        && !grid_context.are_sums
        && lines.iter().all(|line| is_only_numbers(line))
        && lines.iter().any(|line| words(line).count() > 3)
    {
        return Err(no_operators(lines[0]).into());
    }
    if let (None, Some(first)) = (grid_context.size, lines.first()) {
        if cages == 0 {
            return Err(unknown_format(first).into());
        }
        let neknek = heading::neknek_size(&grid_context.text[..grid_context.text.offset(first)]);
        if let Some(size) = neknek.filter(|size| cage_lines::suits_size(lines, size.value)) {
            grid_context.size = Some(Size::new(size)?);
            grid_context.letters.get_or_insert(Letters::Rows);
        }
    }
    cage_lines::read(grid_context, lines)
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
         label grids, JSON, Python lists, game IDs, Sudoku grids, DIMACS, LP and FlatZinc are read too",
    )
}
