//! Python's keyword arguments as the library's options.

use itertools::Itertools;
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::{
    Backend, CompileOptions, Encoding, Error, Letters, Level, Method, Result, SimulateOptions,
    Simulator, Toffoli,
};

/// The fields of `qcage.options.Circuit`.
#[derive(FromPyObject)]
pub struct Circuit<'py> {
    encoding: String,
    level: u64,
    toffoli: Option<String>,
    max_qubits: Option<usize>,
    iterations: Option<Bound<'py, PyInt>>,
    solutions: Option<Bound<'py, PyInt>>,
    oracle_only: bool,
}

/// The fields of `qcage.options.Sampling`.
#[derive(FromPyObject)]
pub struct Sampling {
    shots: u64,
    seed: Option<u64>,
}

impl Circuit<'_> {
    pub fn options(self) -> PyResult<CompileOptions> {
        let encodings = [("choices", Encoding::Choices), ("cells", Encoding::Cells)];
        let levels = [("0", Level::Textbook), ("1", Level::Optimised)];
        let toffolis = [("relative", Toffoli::Relative), ("exact", Toffoli::Exact)];
        Ok(CompileOptions {
            encoding: one_of("encoding", &self.encoding, encodings)?,
            level: one_of("level", &self.level.to_string(), levels)?,
            toffoli: self.toffoli.map(|name| one_of("toffoli", &name, toffolis)).transpose()?,
            max_qubits: self.max_qubits,
            iterations: self.iterations.map(whole_number).transpose()?,
            solutions: self.solutions.map(whole_number).transpose()?,
            oracle_only: self.oracle_only,
        })
    }
}

impl Sampling {
    pub fn options(self) -> SimulateOptions {
        let seed = self.seed.unwrap_or_else(rand::random);
        SimulateOptions { shots: self.shots, seed, ..SimulateOptions::default() }
    }
}

pub fn letters(name: &str) -> Result<Letters> {
    one_of("letters", name, [("rows", Letters::Rows), ("columns", Letters::Columns)])
}

pub fn simulator(name: &str) -> Result<Simulator> {
    one_of("method", name, [("gates", Simulator::Gates), ("folded", Simulator::Folded)])
}

pub fn method(name: &str) -> Result<Method> {
    let methods = [("gates", Method::Gates), ("folded", Method::Folded), ("proof", Method::Proof)];
    one_of("method", name, methods)
}

pub fn backend(name: &str) -> Result<Backend> {
    one_of("backend", name, [("quantum", Backend::Quantum), ("native", Backend::Native)])
}

fn one_of<T: Copy, const N: usize>(option: &str, name: &str, known: [(&str, T); N]) -> Result<T> {
    known.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| {
        let names = known.iter().map(|(known, _)| known).join(" or ");
        Error::Usage(format!("`{option}` must be {names}, not {}", name.escape_debug()))
    })
}

fn whole_number(number: Bound<PyInt>) -> PyResult<BigUint> {
    let length = number.call_method0("bit_length")?.extract::<usize>()?.div_ceil(8);
    let bytes: Vec<u8> = number.call_method1("to_bytes", (length, "little"))?.extract()?;
    Ok(BigUint::from_bytes_le(&bytes))
}
