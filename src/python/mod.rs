//! `qcage._core`, the native half of the Python package. It keeps no state: puzzles and circuits
//! cross as text, and reports as the JSON of the command line. `python/qcage` makes objects of them.

mod background;
mod keywords;
mod picture;

use pyo3::prelude::*;

use crate::Error;

mod exceptions {
    pyo3::import_exception!(qcage.errors, InputError);
    pyo3::import_exception!(qcage.errors, LimitError);
    pyo3::import_exception!(qcage.errors, NoSolutionError);
    pyo3::import_exception!(qcage.errors, OptionError);
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.spelt(keywords::spell);
        match error {
            Error::NoSolution(_) => exceptions::NoSolutionError::new_err(message),
            Error::Source(_) | Error::Usage(_) => exceptions::InputError::new_err(message),
            Error::Limit(_) | Error::TooFewQubits { .. } => {
                exceptions::LimitError::new_err(message)
            }
            Error::Interrupted => pyo3::exceptions::PyKeyboardInterrupt::new_err(()),
        }
    }
}

#[pymodule]
mod _core {
    use std::collections::HashMap;
    use std::ffi::OsString;
    use std::sync::Arc;

    use clap::Args;
    use pyo3::prelude::*;
    use serde::Serialize;

    use super::background::in_background;
    use super::keywords::{self, Keywords};
    #[pymodule_export]
    use super::picture::Picture;
    use crate::request::{CompileRequest, SimulateRequest};
    use crate::{Counts, Finding, Puzzle, ReadOptions, SolveOptions, Source, syntax};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_PUZZLE_BYTES: usize = syntax::MAX_BYTES;

    /// The options of a function that takes a puzzle. [`read`] has used those for reading it.
    #[derive(Args)]
    struct OnPuzzle<T: Args> {
        #[command(flatten)]
        options: T,
        #[command(flatten)]
        reading: ReadOptions,
    }

    fn on_puzzle<T: Args>(keywords: &Keywords) -> PyResult<T> {
        Ok(keywords::parse::<OnPuzzle<T>>(keywords)?.options)
    }

    /// The keywords of each function, with their help.
    #[pyfunction]
    fn options() -> HashMap<&'static str, Vec<(String, String)>> {
        HashMap::from([
            ("compile", keywords::describe::<OnPuzzle<CompileRequest>>()),
            ("simulate", keywords::describe::<SimulateRequest>()),
            ("solve", keywords::describe::<OnPuzzle<SolveOptions>>()),
        ])
    }

    /// A puzzle in any format, rewritten in qcage's language.
    #[pyfunction]
    fn read(py: Python, name: String, data: &[u8], options: Keywords) -> PyResult<String> {
        let (source, options) = (Source::from_bytes(name, data), keywords::pick(&options)?);
        in_background(py, move |_| Ok(syntax::write(&crate::parse(&source, &options)?)))
    }

    /// The OpenQASM, and its estimate.
    #[pyfunction]
    fn compile(py: Python, puzzle: String, options: Keywords) -> PyResult<(String, String)> {
        let request: CompileRequest = on_puzzle(&options)?;
        in_background(py, move |watch| {
            let compiled = crate::compile(&parse(puzzle)?, &request.circuit, watch)?;
            Ok((compiled.qasm(request.style())?.text, json(&compiled.estimate())))
        })
    }

    #[pyfunction]
    fn simulate(py: Python, qasm: String, options: Keywords) -> PyResult<String> {
        let options = keywords::parse::<SimulateRequest>(&options)?.options();
        in_background(py, move |watch| {
            Ok(json(&crate::simulate(&file(qasm), None, &options, watch)?))
        })
    }

    /// The verdict, and any counterexample.
    #[pyfunction]
    fn verify(py: Python, qasm: String) -> PyResult<(String, Option<Picture>)> {
        in_background(py, move |watch| {
            let verification = crate::verify(&file(qasm), None, None, watch)?;
            let (report, puzzle) = (json(&verification), Arc::new(verification.puzzle));
            let Finding::Wrong { counterexample, .. } = verification.finding else {
                return Ok((report, None));
            };
            Ok((report, counterexample.map(|board| Picture::new(&puzzle, board))))
        })
    }

    /// The bits, board, count and validity of an outcome.
    type Outcome = (String, Option<Picture>, u64, bool);

    #[pyfunction]
    fn decode(py: Python, qasm: String, counts: Vec<(String, u64)>) -> PyResult<Vec<Outcome>> {
        in_background(py, move |_| {
            let decoded = crate::decode(&file(qasm), &Counts::from_iter(counts))?;
            let puzzle = Arc::new(decoded.puzzle);
            let outcome = |crate::Outcome { bits, board, count, valid }| {
                (bits, board.map(|board| Picture::new(&puzzle, board)), count, valid)
            };
            Ok(decoded.outcomes.into_iter().map(outcome).collect())
        })
    }

    /// The report, and its solutions.
    #[pyfunction]
    fn solve(py: Python, puzzle: String, options: Keywords) -> PyResult<(String, Vec<Picture>)> {
        let options: SolveOptions = on_puzzle(&options)?;
        in_background(py, move |watch| {
            let puzzle = Arc::new(parse(puzzle)?);
            let mut solved = crate::solve(&puzzle, &options, watch)?;
            let boards = solved.solutions.drain(..).map(|board| Picture::new(&puzzle, board));
            let boards = boards.collect();
            Ok((json(&solved), boards))
        })
    }

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::run(words))
    }

    fn parse(puzzle: String) -> crate::Result<Puzzle> {
        crate::parse(&Source::new("the puzzle", puzzle), &ReadOptions::default())
    }

    fn file(qasm: String) -> Source {
        Source::new("the circuit", qasm)
    }

    pub(super) fn json(report: &impl Serialize) -> String {
        serde_json::to_string(report).expect("every key is a string")
    }
}
