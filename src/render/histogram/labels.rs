//! A board in a few short lines, to name it by in a chart.

use itertools::Itertools;

use crate::puzzle::Board;
use crate::puzzle::kenken::Grid;
use crate::render::terminal::{digits, problem};

/// A grid up to this size is written on one line.
const MAX_INLINE_SIZE: usize = 4;

pub fn label(board: Option<&Board>) -> Vec<String> {
    match board {
        None => vec!["no board".to_owned()],
        Some(Board::Problem(values)) => problem::label(values),
        Some(Board::Digits(board)) => digits::lines(board).collect(),
        Some(Board::KenKen(Grid { rows })) => {
            let width = rows.iter().flatten().max().map_or(0, |digit| digit.to_string().len());
            let line = |row: &Vec<u32>| row.iter().map(|it| format!("{it:width$}")).join(" ");
            let mut lines = rows.iter().map(line);
            if rows.len() <= MAX_INLINE_SIZE { vec![lines.join(" / ")] } else { lines.collect() }
        }
    }
}
