//! Cages from the walls between cells, for the formats that store those.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::draft::Size;
use crate::puzzle::kenken::Cell;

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
