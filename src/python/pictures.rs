//! Boards and outcomes, which are drawn only when somebody looks.

use std::path::PathBuf;
use std::sync::Arc;

use anstream::adapter::strip_str;
use pyo3::prelude::*;
use serde::Serialize;

use crate::render::{self, Histogram, svg};
use crate::request::{outcomes, refuse_other_formats};
use crate::{Board, Outcome, Puzzle};

#[pyclass(frozen, module = "qcage._core")]
pub struct BoardPicture {
    puzzle: Arc<Puzzle>,
    board: Board,
}

impl BoardPicture {
    pub fn new(puzzle: &Arc<Puzzle>, board: Board) -> Self {
        Self { puzzle: Arc::clone(puzzle), board }
    }
}

#[pymethods]
impl BoardPicture {
    fn json(&self) -> String {
        json(&self.board)
    }

    fn text(&self) -> String {
        strip_str(&render::board(&self.puzzle, Some(&self.board))).to_string()
    }

    fn svg(&self) -> String {
        svg::puzzle(&self.puzzle, Some(&self.board))
    }
}

#[pyclass(frozen, module = "qcage._core")]
pub struct HistogramPicture {
    histogram: Histogram,
    /// What follows it in text.
    caption: String,
}

impl HistogramPicture {
    pub fn of_outcomes(decoded: &[Outcome]) -> Self {
        Self { histogram: outcomes::histogram(decoded), caption: outcomes::tally(decoded) }
    }
}

#[pymethods]
impl HistogramPicture {
    /// Of bit strings, each with its count or its probability.
    #[new]
    fn of_bits(figures: Vec<(String, f64)>, are_counts: bool) -> Self {
        Self { histogram: Histogram::of_bits(&figures, are_counts), caption: String::new() }
    }

    fn text(&self) -> String {
        format!("{}{}", strip_str(&self.histogram.to_string()), self.caption)
    }

    fn svg(&self) -> String {
        svg::histogram(&self.histogram)
    }
}

#[pyfunction]
pub fn check_picture_name(path: PathBuf) -> PyResult<()> {
    Ok(refuse_other_formats(&path)?)
}

pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("every key is a string")
}
