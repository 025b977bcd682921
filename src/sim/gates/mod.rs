//! The `gates` method: every gate is applied to every non-zero amplitude.
//!
//! - `plan` cuts the circuit into loops and `batch`es, and `spelling` picks each batch's ops.
//! - `execution` takes each `trajectory` through the plan once. A measurement may fork it.
//! - `queue` picks the next op by what it would do to the state, and `apply` applies it.
//! - The `state` is a product of `factor`s, whose `amplitudes` are `dense` or `sparse`.
//! - At the end of a trajectory, the factors' `marginal`s make up its `outcomes`.

mod advice;
mod amplitudes;
mod apply;
mod batch;
mod context;
mod dense;
mod execution;
mod factor;
mod loops;
mod marginal;
mod outcomes;
mod plan;
mod queue;
mod sparse;
mod spelling;
mod state;
mod trajectory;

pub use self::advice::aer_method;
use self::context::Meter;
use super::Job;
use super::limits;
use super::readout::Readout;
use crate::Result;

pub fn run<'j>(job: &'j Job) -> Result<Readout<'j>> {
    execution::run(job, &Meter::for_run())
}

/// Runs the circuit, if it comes to its end within so many seconds' work.
pub fn attempt<'j>(job: &'j Job, seconds: f64) -> Option<Readout<'j>> {
    execution::run(job, &Meter::for_trial(seconds)).ok()
}

/// Roughly the seconds that one core takes, if the circuit is within the limits. It runs the first
/// few milliseconds' worth, and takes the rest to go at the same pace.
pub fn forecast(job: &Job) -> Option<f64> {
    let meter = Meter::for_trial(0.02);
    let seconds = match execution::run(job, &meter) {
        Ok(_) => meter.spent(),
        Err(_) if meter.has_ended() => meter.projection(),
        Err(_) => return None,
    };
    limits::check_time(seconds).ok().map(|()| seconds)
}
