//! The functions that take a circuit.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::background::in_background;
use super::exceptions::as_keyword;
use super::keywords::{self, Keywords};
use super::pictures::{BoardPicture, HistogramPicture, json};
use super::puzzles;
use crate::request::outcomes::reversal_advice;
use crate::request::{SimulateRequest, VerifyRequest};
use crate::{DecodeOptions, Finding, Outcome, Source};

/// The fields of `qcage.files.File`.
#[derive(FromPyObject)]
pub struct File {
    name: String,
    data: PyBackedBytes,
    /// Where its `include` lines look.
    folder: Option<PathBuf>,
}

impl File {
    fn source(&self) -> Source {
        Source::from_bytes(&self.name, &self.data)
    }
}

#[pyfunction]
pub fn simulate(py: Python, circuit: File, options: Keywords) -> PyResult<String> {
    let options = keywords::parse::<SimulateRequest>(&options)?.options();
    in_background(py, move |watch| {
        Ok(json(&crate::simulate(&circuit.source(), circuit.folder.as_deref(), &options, watch)?))
    })
}

/// The verdict, and any counterexample.
#[pyfunction]
pub fn verify(
    circuit: File,
    puzzle: Option<String>,
    options: Keywords,
) -> PyResult<(String, Option<BoardPicture>)> {
    let request: VerifyRequest = keywords::parse(&options)?;
    in_background(options.py(), move |watch| {
        let (puzzle, folder) = (puzzle.map(puzzles::parse).transpose()?, circuit.folder.as_deref());
        let verification = crate::verify_with(
            &circuit.source(),
            folder,
            puzzle.as_ref(),
            &request.options,
            watch,
        )?;
        let (report, puzzle) = (json(&verification), Arc::new(verification.puzzle));
        let Finding::Wrong { counterexample, .. } = verification.finding else {
            return Ok((report, None));
        };
        Ok((report, counterexample.map(|board| BoardPicture::new(&puzzle, board))))
    })
}

#[derive(IntoPyObject)]
pub enum Frequency {
    Count(u64),
    Probability(f64),
}

/// The bits, board, frequency and validity of an outcome, and its objective in JSON.
type Fields = (String, Option<BoardPicture>, Frequency, bool, String);

/// The outcomes, their histogram, and any warning.
#[pyfunction]
pub fn decode(
    circuit: File,
    counts: File,
    options: Keywords,
) -> PyResult<(Vec<Fields>, HistogramPicture, Option<String>)> {
    let (py, options) = (options.py(), keywords::parse::<DecodeOptions>(&options)?);
    in_background(py, move |_| {
        let decoded = crate::decode_file(&circuit.source(), &counts.source(), options)?;
        let warning = reversal_advice(&decoded, options.reversed).map(|it| it.spelt(as_keyword));
        let histogram = HistogramPicture::of_outcomes(&decoded.outcomes);
        let puzzle = Arc::new(decoded.puzzle);
        let fields = |Outcome { bits, board, count, probability, valid, objective }| {
            let frequency = probability.map_or(Frequency::Count(count), Frequency::Probability);
            (
                bits,
                board.map(|board| BoardPicture::new(&puzzle, board)),
                frequency,
                valid,
                json(&objective),
            )
        };
        Ok((decoded.outcomes.into_iter().map(fields).collect(), histogram, warning))
    })
}
