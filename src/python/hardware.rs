//! Routing and forecasts, for `qcage.plan`. Calibrations and transpiled circuits cross as JSON.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use super::background::in_background;
use super::keywords::{self, Keywords};
use crate::pipeline::hardware::{self, Routed};
use crate::{CompileOptions, Puzzle, ReadOptions, Source};

/// A puzzle's search on a device, for any number of iterations.
#[pyclass(frozen, module = "qcage._core")]
pub struct Routing(Arc<(Puzzle, Routed)>);

#[pymethods]
impl Routing {
    #[getter]
    fn variant(&self) -> u32 {
        self.0.1.variant
    }

    /// The OpenQASM with the schedule that these options give, and the qubits that it is for.
    fn qasm(&self, py: Python, options: Keywords) -> PyResult<(String, Vec<u32>)> {
        let (options, routing): (CompileOptions, _) = (keywords::pick(&options)?, self.0.clone());
        in_background(py, move |watch| {
            let (puzzle, routed) = &*routing;
            let (qasm, qubits) = routed.qasm(&crate::compile(puzzle, &options, watch)?)?;
            Ok((qasm.text, qubits.into_iter().map(|qubit| qubit.0).collect()))
        })
    }
}

#[pyfunction]
pub fn route(
    py: Python,
    puzzle: String,
    options: Keywords,
    device: &str,
) -> PyResult<Option<Routing>> {
    let (options, device) = (keywords::pick(&options)?, from_json(device)?);
    in_background(py, move |watch| {
        let puzzle = crate::parse(&Source::new("the puzzle", puzzle), &ReadOptions::default())?;
        let routed = hardware::route(&puzzle, &options, &device, watch)?;
        Ok(routed.map(|routed| Routing(Arc::new((puzzle, routed)))))
    })
}

/// The duration, the fidelity, and the simulated share of solutions.
#[pyfunction]
pub fn forecast(py: Python, header: String, circuit: &str) -> PyResult<(f64, f64, Option<f64>)> {
    let circuit = from_json(circuit)?;
    in_background(py, move |watch| {
        let forecast = hardware::forecast(&Source::new("the circuit", header), &circuit, watch)?;
        Ok((forecast.duration, forecast.fidelity, forecast.simulated))
    })
}

fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| PyValueError::new_err(error.to_string()))
}
