//! A board with its puzzle, which is drawn only when somebody looks.

use std::sync::Arc;

use pyo3::prelude::*;

use super::_core::json;
use crate::{Board, Puzzle, render};

#[pyclass(frozen, module = "qcage._core")]
pub struct Picture {
    puzzle: Arc<Puzzle>,
    board: Board,
}

impl Picture {
    pub fn new(puzzle: &Arc<Puzzle>, board: Board) -> Self {
        Self { puzzle: Arc::clone(puzzle), board }
    }
}

#[pymethods]
impl Picture {
    fn json(&self) -> String {
        json(&self.board)
    }

    fn text(&self) -> String {
        anstream::adapter::strip_str(&render::board(&self.puzzle, Some(&self.board))).to_string()
    }

    fn svg(&self) -> String {
        render::svg::puzzle(&self.puzzle, Some(&self.board))
    }
}
