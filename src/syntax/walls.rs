//! Cages from the walls between cells, for the formats that store those.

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

/// The length of the one run, `y`, that does not end in a wall.
const ENDLESS_RUN: usize = 25;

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

/// So many open lines and then a wall, so many times over.
pub struct Run {
    open: usize,
    times: usize,
}

impl Run {
    fn period(&self) -> usize {
        self.open + usize::from(self.open != ENDLESS_RUN)
    }
}

/// The cages that the walls of a game ID enclose.
pub fn regions_within<'a>(
    size: Size<'a>,
    runs: &At<'a, Vec<Run>>,
) -> Result<Vec<Vec<Cell>>, Mistake<'a>> {
    let lengths = runs.value.iter().map(|run| run.period().saturating_mul(run.times));
    let length = lengths.fold(0, usize::saturating_add);
    let is_closed = runs.value.last().is_some_and(|run| run.open != ENDLESS_RUN);
    if length != inner_lines(size) + 1 || !is_closed {
        let message = format!("these walls do not fit a {0}×{0} grid", size.get());
        return Err(Mistake::new(runs.place, message));
    }
    let single_runs = runs.value.iter().flat_map(|run| std::iter::repeat_n(run, run.times));
    let lines = single_runs.flat_map(|run| (0..run.period()).map(|step| step < run.open));
    Ok(regions(size, lines.positions(|is_open| is_open)))
}

/// Walls as Keen and Solo write them.
pub fn runs(input: &str) -> Parsed<'_, At<'_, Vec<Run>>> {
    located(many0(run)).parse(input)
}

fn run(input: &str) -> Parsed<'_, Run> {
    let letter = satisfy(|c| c.is_ascii_lowercase()).map(|c| usize::from(c as u8 - b'a') + 1);
    let open = alt((char('_').map(|_| 0), letter));
    (open, opt(index))
        .map(|(open, times)| Run { open, times: times.unwrap_or(1).max(1) })
        .parse(input)
}
