//! Cages from the walls between cells, for the formats that store those.

use std::iter::repeat_n;

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, satisfy};
use nom::combinator::opt;
use nom::multi::many0;
use petgraph::unionfind::UnionFind;

use super::grid::Size;
use super::mistake::Mistake;
use super::token::{At, Parsed, index, located};
use crate::puzzle::kenken::Cell;

/// The run that does not end in a wall: the number of its letter, and its open lines.
#[derive(Clone, Copy)]
pub struct OpenRun {
    letter: usize,
    lines: usize,
}

/// Keen reads `y` as 25 open lines.
pub const KEEN: &[OpenRun] = &[OpenRun { letter: 25, lines: 25 }];

/// Solo writes `z` for 25 open lines, and reads it as 26. Only one of them can fit a grid.
pub const SOLO: &[OpenRun] =
    &[OpenRun { letter: 26, lines: 25 }, OpenRun { letter: 26, lines: 26 }];

/// How many lines lie between neighbouring cells.
pub fn inner_lines(size: Size<'_>) -> usize {
    2 * size.get() * (size.get() - 1)
}

/// The cells of each cage, in reading order. The inner lines are numbered along each row in turn,
/// then down each column.
pub fn regions(size: Size<'_>, open_lines: impl Iterator<Item = usize>) -> Vec<Vec<Cell>> {
    let n = size.get();
    let mut joined = UnionFind::new(n * n);
    for line in open_lines {
        let (lane, step) = (line / (n - 1), line % (n - 1));
        let (cell, stride) = if lane < n { (lane * n + step, 1) } else { (step * n + lane - n, n) };
        joined.union(cell, cell + stride);
    }
    let cells = (0..n * n).map(|index| (joined.find(index), size.cell(index)));
    cells.into_group_map().into_values().sorted().collect()
}

/// A letter's number, which is so many open lines and then a wall, so many times over.
pub struct Run {
    letter: usize,
    times: usize,
}

impl Run {
    /// The open lines and the walls of one time.
    fn lines(&self, open: OpenRun) -> (usize, usize) {
        if self.letter == open.letter { (open.lines, 0) } else { (self.letter, 1) }
    }
}

/// The cages that the walls of a game ID enclose.
pub fn regions_within<'a>(
    size: Size<'a>,
    runs: &At<'a, Vec<Run>>,
    meanings: &[OpenRun],
) -> Result<Vec<Vec<Cell>>, Mistake<'a>> {
    let fits = |&open: &OpenRun| {
        let lengths = runs.value.iter().map(|run| {
            let (lines, walls) = run.lines(open);
            (lines + walls).saturating_mul(run.times)
        });
        lengths.fold(0, usize::saturating_add) == inner_lines(size) + 1
            && runs.value.last().is_some_and(|run| run.letter != open.letter)
    };
    let Some(open) = meanings.iter().copied().find(fits) else {
        let message = format!("these walls do not fit a {0}×{0} grid", size.get());
        return Err(Mistake::new(runs.place, message));
    };
    let single_runs = runs.value.iter().flat_map(|run| repeat_n(run.lines(open), run.times));
    let lines =
        single_runs.flat_map(|(lines, walls)| repeat_n(true, lines).chain(repeat_n(false, walls)));
    Ok(regions(size, lines.positions(|is_open| is_open)))
}

/// Walls as Keen and Solo write them.
pub fn runs(input: &str) -> Parsed<'_, At<'_, Vec<Run>>> {
    located(many0(run)).parse(input)
}

fn run(input: &str) -> Parsed<'_, Run> {
    let letter = satisfy(|c| c.is_ascii_lowercase()).map(|c| usize::from(c as u8 - b'a') + 1);
    let letter = alt((char('_').map(|_| 0), letter));
    (letter, opt(index))
        .map(|(letter, times)| Run { letter, times: times.unwrap_or(1).max(1) })
        .parse(input)
}
