//! `qcage._core`, the native half of the Python package. It keeps no state: puzzles and circuits
//! cross as text, and reports as the JSON of the command line. `python/qcage` makes objects of them.

mod background;
mod circuits;
mod exceptions;
mod hardware;
mod keywords;
mod pictures;
mod puzzles;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use std::collections::HashMap;
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::circuits::{decode, simulate, verify};
    #[pymodule_export]
    use super::hardware::{Routing, forecast, route};
    use super::keywords::describe;
    #[pymodule_export]
    use super::pictures::{BoardPicture, HistogramPicture, check_picture_name};
    use super::puzzles::OnPuzzle;
    #[pymodule_export]
    use super::puzzles::{
        compare, compile, convert, draw, estimate, explain, generate, read, solve,
    };
    use crate::request::{
        CompileRequest, ConvertRequest, DrawRequest, EstimateRequest, ExplainRequest,
        GenerateRequest, SimulateRequest, SolveRequest, VerifyRequest,
    };
    use crate::{DecodeOptions, qasm, syntax};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_PUZZLE_BYTES: usize = syntax::MAX_BYTES;
    #[pymodule_export]
    const MAX_QASM_BYTES: usize = qasm::MAX_BYTES;

    /// The keywords of each function, with their help.
    #[pyfunction]
    fn options() -> HashMap<&'static str, Vec<(String, String)>> {
        HashMap::from([
            ("compile", describe::<OnPuzzle<CompileRequest>>()),
            ("convert", describe::<OnPuzzle<ConvertRequest>>()),
            ("decode", describe::<DecodeOptions>()),
            ("draw", describe::<OnPuzzle<DrawRequest>>()),
            ("estimate", describe::<OnPuzzle<EstimateRequest>>()),
            ("explain", describe::<OnPuzzle<ExplainRequest>>()),
            ("generate", describe::<GenerateRequest>()),
            ("simulate", describe::<SimulateRequest>()),
            ("solve", describe::<OnPuzzle<SolveRequest>>()),
            ("verify", describe::<VerifyRequest>()),
        ])
    }

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> PyResult<u8> {
        let python: Option<OsString> = py.import("sys")?.getattr("executable")?.extract()?;
        // MiniZinc follows the link of the first word, which leads out of a virtual environment.
        let env = cfg!(unix).then(|| OsString::from("/usr/bin/env"));
        let launcher =
            python.map(|it| env.into_iter().chain([it, "-m".into(), "qcage".into()]).collect());
        Ok(py.detach(|| crate::cli::run_from(launcher, words)))
    }
}
