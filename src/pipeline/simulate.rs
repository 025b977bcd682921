//! An OpenQASM file to its outcomes.

use std::path::Path;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Counts, Method};
use crate::{Result, Source, Watch, qasm, sim};

/// What a circuit measured. Outcomes are keyed as Qiskit keys them, and the likeliest comes first.
/// It serialises as the JSON of `qcage simulate`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulated {
    /// [`Method::Gates`] or [`Method::Folded`], whichever really ran.
    pub method: Method,
    /// The width of the circuit.
    pub qubits: usize,
    /// `None` if the options asked for no shots.
    pub counts: Option<Counts>,
    /// Exact, for as many outcomes as the options asked for.
    pub probabilities: Option<Vec<(String, f64)>>,
    /// The probability of all the outcomes that are not among those.
    pub remainder: f64,
    /// The file measures nothing, so every qubit was measured at its end.
    pub measured_all: bool,
}

/// Runs an OpenQASM 2 or 3 program. Any files that it includes are looked for in `folder`.
///
/// # Errors
/// [`Error::Limit`](crate::Error::Limit) if it cannot fit in memory or end in minutes.
pub fn simulate(
    file: &Source,
    folder: Option<&Path>,
    options: &sim::Options,
    watch: &dyn Watch,
) -> Result<Simulated> {
    let circuit = qasm::read(file, folder, watch)?;
    let run = sim::run(&circuit, options, watch)?;
    Ok(Simulated {
        method: run.method.into(),
        qubits: circuit.qubit_count(),
        counts: (options.shots > 0).then_some(Counts(run.counts)),
        probabilities: options.top.map(|_| run.probabilities),
        remainder: run.remainder,
        measured_all: run.measured_all,
    })
}

impl Serialize for Simulated {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("method", &self.method)?;
        map.serialize_entry("qubits", &self.qubits)?;
        if let Some(Counts(counts)) = &self.counts {
            map.serialize_entry("counts", &InOrder(counts))?;
        }
        if let Some(probabilities) = &self.probabilities {
            map.serialize_entry("probabilities", &InOrder(probabilities))?;
            map.serialize_entry("remainder", &self.remainder)?;
        }
        map.end()
    }
}

/// Pairs as a JSON object that keeps their order.
struct InOrder<'a, T>(&'a [(String, T)]);

impl<T: Serialize> Serialize for InOrder<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
