//! Python's keyword arguments as the library's options.

use itertools::Itertools;
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::names::{self, Names};
use crate::{CompileOptions, Error, Result, SimulateOptions};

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
        Ok(CompileOptions {
            encoding: one_of("encoding", &self.encoding, names::ENCODINGS)?,
            level: one_of("level", &self.level.to_string(), names::LEVELS)?,
            toffoli: named("toffoli", self.toffoli.as_deref(), names::TOFFOLIS)?,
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

/// The value of an option that may be `None`.
pub fn named<T: Copy, const N: usize>(
    option: &str,
    name: Option<&str>,
    known: Names<T, N>,
) -> Result<Option<T>> {
    name.map(|name| one_of(option, name, known)).transpose()
}

fn one_of<T: Copy, const N: usize>(option: &str, name: &str, known: Names<T, N>) -> Result<T> {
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
