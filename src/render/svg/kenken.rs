//! A KenKen as a newspaper prints it.

use itertools::iproduct;
use svg::Node;

use super::canvas::{self, ACCENT, FAINT, INK, MARGIN, Point, strokes, text, text_width};
use crate::puzzle::kenken::{Cell, Grid, KenKen};
use crate::render::cages::Plan;

const CELL: usize = 72;
const WALL: usize = 4;
const PADDING: usize = 6;
const CLUE_SIZE: usize = 15;
const DIGIT_SIZE: usize = 34;

pub fn draw(puzzle: &KenKen, grid: Option<&Grid>) -> String {
    let (size, plan) = (puzzle.size(), Plan::of(puzzle));
    let side = size * CELL + 2 * MARGIN;
    let mut page = canvas::page(&format!("A {size}×{size} KenKen"), (side, side));

    let rules = |at| [[corner(at, 0), corner(at, size)], [corner(0, at), corner(size, at)]];
    page.append(strokes((0..=size).flat_map(rules), FAINT, 1));
    let walls = iproduct!(0..=size, 0..=size).flat_map(|(row, column)| {
        let across = plan.has_wall_above(row, column).then(|| corner(row, column + 1));
        let down = plan.has_wall_before(row, column).then(|| corner(row + 1, column));
        across.into_iter().chain(down).map(move |end| [corner(row, column), end])
    });
    page.append(strokes(walls, INK, WALL).set("stroke-linecap", "square"));

    for Cell { row, column } in puzzle.cells() {
        let (x, y) = corner(row, column);
        let caption = plan.caption(row, column);
        if !caption.is_empty() {
            let fits = |&size: &usize| text_width(caption, size) <= CELL - 2 * PADDING;
            let size = (1..=CLUE_SIZE).rfind(fits).unwrap_or(1);
            let clue = text((x + PADDING, y + PADDING + CLUE_SIZE / 2), size, caption);
            page.append(clue.set("text-anchor", "start").set("font-weight", "bold"));
        }
        if let Some(grid) = grid {
            let centre = (x + CELL / 2, y + CELL / 2 + PADDING);
            let digit = text(centre, DIGIT_SIZE, &grid.rows[row][column].to_string());
            page.append(digit.set("fill", ACCENT));
        }
    }
    canvas::finish(&page)
}

fn corner(row: usize, column: usize) -> Point {
    (MARGIN + column * CELL, MARGIN + row * CELL)
}
