//! The functions that take or make a puzzle.

use std::sync::Arc;

use anstream::adapter::strip_str;
use clap::Args;
use pyo3::prelude::*;

use super::background::in_background;
use super::exceptions::as_keyword;
use super::keywords::{self, Keywords};
use super::pictures::{BoardPicture, json};
use crate::options::name_of;
use crate::request::{
    CompileRequest, ConvertRequest, DrawRequest, EstimateRequest, ExplainRequest, GenerateRequest,
    SolveRequest, comparison_table, in_words,
};
use crate::{Puzzle, ReadOptions, Result, Source, Watch, syntax};

/// The options of a function that takes a puzzle. [`read`] has used those for reading it.
#[derive(Args)]
pub struct OnPuzzle<T: Args> {
    #[command(flatten)]
    options: T,
    #[command(flatten)]
    reading: ReadOptions,
}

/// Does some work on a puzzle that [`read`] gave, with the options `T`.
fn on_puzzle<T: Args + Send + 'static, Done: Send + 'static>(
    puzzle: String,
    keywords: &Keywords,
    work: impl FnOnce(Puzzle, T, &dyn Watch) -> Result<Done> + Send + 'static,
) -> PyResult<Done> {
    let OnPuzzle { options, .. } = keywords::parse(keywords)?;
    in_background(keywords.py(), move |watch| work(parse(puzzle)?, options, watch))
}

pub fn parse(puzzle: String) -> Result<Puzzle> {
    syntax::parse_written(&Source::new("the puzzle", puzzle))
}

/// A puzzle in any format, rewritten in qcage's language.
#[pyfunction]
pub fn read(py: Python, name: String, data: &[u8], options: Keywords) -> PyResult<String> {
    let (source, options) = (Source::from_bytes(name, data), keywords::pick(&options)?);
    in_background(py, move |_| Ok(syntax::write(&crate::parse(&source, &options)?)))
}

#[pyfunction]
pub fn convert(puzzle: String, options: Keywords) -> PyResult<String> {
    on_puzzle(puzzle, &options, |puzzle, request: ConvertRequest, _| Ok(request.text(&puzzle)))
}

/// The seed, and the puzzles.
#[pyfunction]
pub fn generate(kind: Vec<String>, options: Keywords) -> PyResult<(u64, Vec<String>)> {
    let request: GenerateRequest = keywords::parse_after(kind, &options)?;
    in_background(options.py(), move |watch| request.texts(watch))
}

/// The OpenQASM, its estimate, and its verification unless that is skipped.
#[pyfunction]
pub fn compile(puzzle: String, options: Keywords) -> PyResult<(String, String, Option<String>)> {
    on_puzzle(puzzle, &options, |puzzle, request: CompileRequest, watch| {
        let compiled = crate::compile(&puzzle, &request.circuit, watch)?;
        let (file, verification) = request.write(&compiled, watch)?;
        Ok((file.text, json(&compiled.estimate()), verification.as_ref().map(json)))
    })
}

#[pyfunction]
pub fn estimate(puzzle: String, options: Keywords) -> PyResult<String> {
    on_puzzle(puzzle, &options, |puzzle, request: EstimateRequest, watch| {
        Ok(json(&request.estimate(&puzzle, watch)?))
    })
}

/// An encoding, and why it gave no circuit.
type Reason = (String, String);

/// The rows, their table, and the reason for each encoding that has none.
#[pyfunction]
pub fn compare(puzzle: String, options: Keywords) -> PyResult<(String, String, Vec<Reason>)> {
    on_puzzle(puzzle, &options, |puzzle, request: EstimateRequest, watch| {
        let comparison = request.comparison(&puzzle, watch)?;
        let left_out = comparison.left_out.iter();
        let left_out = left_out.map(|(of, error)| (name_of(of), error.spelt(as_keyword)));
        Ok((json(&comparison.rows), comparison_table(&comparison), left_out.collect()))
    })
}

/// The report, its text, and any board.
#[pyfunction]
pub fn explain(
    puzzle: String,
    options: Keywords,
) -> PyResult<(String, String, Option<BoardPicture>)> {
    on_puzzle(puzzle, &options, |puzzle, request: ExplainRequest, watch| {
        let explanation = request.explain(&puzzle, watch)?;
        let (report, text) = (json(&explanation), strip_str(&in_words(&explanation)).to_string());
        Ok((
            report,
            text,
            explanation.trial.map(|it| BoardPicture::new(&Arc::new(puzzle), it.board)),
        ))
    })
}

#[pyfunction]
pub fn draw(puzzle: String, options: Keywords) -> PyResult<String> {
    on_puzzle(puzzle, &options, |puzzle, request: DrawRequest, watch| request.svg(&puzzle, watch))
}

/// The report, its solutions, and any hint.
#[pyfunction]
pub fn solve(
    puzzle: String,
    options: Keywords,
) -> PyResult<(String, Vec<BoardPicture>, Option<String>)> {
    on_puzzle(puzzle, &options, |puzzle, request: SolveRequest, watch| {
        let (mut solved, hint) = request.solve(&puzzle, watch, &mut |_, _| ())?;
        let puzzle = Arc::new(puzzle);
        let boards = solved.solutions.drain(..).map(|board| BoardPicture::new(&puzzle, board));
        let boards = boards.collect();
        Ok((json(&solved), boards, hint))
    })
}
