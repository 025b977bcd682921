//! The ways to know what a circuit measures, and the choice between the two simulators.

use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;

use crate::circuit::Circuit;
use crate::{Error, Result, Watch, sim};

/// Each simulator is taken if it is forecast to need no more than this from one core.
const GATES_WORK: Duration = Duration::from_secs(1);
pub(super) const FOLDED_WORK: Duration = Duration::from_secs(6);

/// The forecast of `gates` is far too low for a state that goes on growing, and such a state fills
/// gigabytes in a second. A run that is really quick fits in this.
const GATES_MEMORY: usize = 512 << 20;

/// A simulation is given up at so many times its forecast, and a little more.
const OVERRUN: u32 = 3;
const GRACE: Duration = Duration::from_millis(250);

/// How to know what a circuit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Simulate every gate on every non-zero amplitude.
    Gates,
    /// Simulate the oracle once on every candidate or leaf, and all iterations in the plane they span.
    Folded,
    /// Prove that the circuit finds exactly the solutions, and take them from the native solver.
    /// This is no simulation.
    Proof,
}

impl Method {
    pub(super) fn simulator(self) -> Option<sim::Method> {
        match self {
            Self::Gates => Some(sim::Method::Gates),
            Self::Folded => Some(sim::Method::Folded),
            Self::Proof => None,
        }
    }
}

impl From<sim::Method> for Method {
    fn from(method: sim::Method) -> Self {
        match method {
            sim::Method::Gates => Self::Gates,
            sim::Method::Folded => Self::Folded,
        }
    }
}

/// A method that did not give the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Which one.
    pub method: Method,
    /// A clause that says why not.
    pub reason: String,
}

/// What a method gave, or `None` once `skipped` has why it was out of reach.
pub(super) fn unless_skipped<T>(
    method: Method,
    result: Result<T>,
    skipped: &mut Vec<Skipped>,
) -> Result<Option<T>> {
    match result {
        Err(Error::Limit(cause)) => {
            skipped.push(Skipped { method, reason: cause.to_string() });
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Runs `gates` if that is quick, and `folded` if it is not or if it fails. Both the choice and the
/// limits count work, so they are the same on every machine.
pub(super) fn simulate(
    circuit: &Circuit,
    options: &sim::Options,
    skipped: &mut Vec<Skipped>,
    watch: &dyn Watch,
) -> Result<Option<sim::Outcome>> {
    // A search of no iterations is folded only when that is asked for.
    let folding = sim::Options { method: Some(sim::Method::Folded), ..options.clone() };
    let forecast = sim::forecast(circuit, &folding);
    let simulators = [
        (sim::Method::Gates, forecast.gates, GATES_WORK, GATES_MEMORY),
        (sim::Method::Folded, forecast.folded, FOLDED_WORK, usize::MAX),
    ];
    for (method, forecast, allowed, memory) in simulators {
        let result = match forecast {
            Some(work) if work <= allowed => {
                let (method, max_work) = (Some(method), Some(with_overrun(work)));
                let max_memory = memory.min(options.max_memory);
                let options = sim::Options { method, max_work, max_memory, ..options.clone() };
                run(circuit, &options, watch)
            }
            Some(work) => Err(too_slow(work)),
            None => Err(Error::limit("the circuit is beyond the simulator's limits")),
        };
        if let Some(outcome) = unless_skipped(method.into(), result, skipped)? {
            return Ok(Some(outcome));
        }
    }
    Ok(None)
}

/// The work at which a simulation with this forecast is given up.
pub(super) fn with_overrun(forecast: Duration) -> Duration {
    OVERRUN * forecast + GRACE
}

pub(super) fn too_slow(forecast: Duration) -> Error {
    Error::limit(format!("it is forecast to take one core {:.0} s", forecast.as_secs_f64().ceil()))
}

/// The circuit is the compiler's, so one that does not suit the method is no mistake of the user's.
pub(super) fn run(
    circuit: &Circuit,
    options: &sim::Options,
    watch: &dyn Watch,
) -> Result<sim::Outcome> {
    sim::run(circuit, options, watch).map_err(|error| match error {
        Error::Usage(cause) => Error::Limit(cause),
        other => other,
    })
}
