//! A KenKen in box-drawing characters. Each cell is two lines: its clue, then its digit.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::styled;
use crate::puzzle::kenken::{Grid, KenKen};
use crate::render::cages::Plan;

const MIN_CELL_WIDTH: usize = 5;
const CLUE: Style = AnsiColor::Cyan.on_default();
const DIGIT: Style = Style::new().bold();

/// By the walls that meet: up is 1, down 2, left 4 and right 8.
const JUNCTIONS: [char; 16] =
    ['·', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];

pub fn draw(puzzle: &KenKen, grid: Option<&Grid>) -> String {
    let (size, plan) = (puzzle.size(), Plan::of(puzzle));
    let column_width = |column| {
        let captions = (0..size).map(|row| plan.caption(row, column).chars().count());
        captions.fold(MIN_CELL_WIDTH, usize::max)
    };
    let widths = (0..size).map(column_width).collect_vec();
    let mut text = String::new();
    for row in 0..size {
        text += &rule(&plan, &widths, row);
        text += &cells(&plan, &widths, row, |column, width| {
            styled(CLUE, format!("{:width$}", plan.caption(row, column)))
        });
        text += &cells(&plan, &widths, row, |column, width| match grid {
            Some(grid) => styled(DIGIT, format!("{:^width$}", grid.rows[row][column])),
            None => " ".repeat(width),
        });
    }
    text + &rule(&plan, &widths, size)
}

/// The line above a row.
fn rule(plan: &Plan, widths: &[usize], row: usize) -> String {
    let stretches = widths.iter().enumerate().map(|(column, &width)| {
        let stretch = if plan.has_wall_above(row, column) { "─" } else { " " }.repeat(width);
        format!("{}{stretch}", junction(plan, row, column))
    });
    format!("{}{}\n", stretches.format(""), junction(plan, row, widths.len()))
}

fn cells(
    plan: &Plan,
    widths: &[usize],
    row: usize,
    content: impl Fn(usize, usize) -> String,
) -> String {
    let cells = widths.iter().enumerate().map(|(column, &width)| {
        let wall = if plan.has_wall_before(row, column) { '│' } else { ' ' };
        format!("{wall}{}", content(column, width))
    });
    format!("{}│\n", cells.format(""))
}

/// The top left corner of a cell.
fn junction(plan: &Plan, row: usize, column: usize) -> char {
    let walls = [
        row > 0 && plan.has_wall_before(row - 1, column),
        plan.has_wall_before(row, column),
        column > 0 && plan.has_wall_above(row, column - 1),
        plan.has_wall_above(row, column),
    ];
    JUNCTIONS[walls.iter().positions(|&wall| wall).map(|bit| 1 << bit).sum::<usize>()]
}
