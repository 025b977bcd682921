//! The `gates` method: every gate is applied to every non-zero amplitude.
//!
//! From the outside in: `walk` sends each `walker` through a `plan` of `batch`es, whose `agenda` picks the next op for
//! `apply`. The `state` is a product of `factor`s, whose `amplitudes` are `dense` or `sparse`.
//! At the end of a path, the factors' `marginal`s make up its `outcomes`.

mod advice;
mod agenda;
mod amplitudes;
mod apply;
mod batch;
mod dense;
mod factor;
mod machine;
mod marginal;
mod outcomes;
mod plan;
mod sparse;
mod state;
mod walk;
mod walker;

pub use self::advice::aer_method;
use self::machine::Meter;
use super::Job;
use super::limits;
use super::readout::Readout;
use crate::Result;

pub fn run(job: &Job, readout: &mut Readout) -> Result<()> {
    walk::run(job, &plan::sections(job)?, &Meter::for_run(), readout)
}

/// Runs the circuit, and returns whether it came to its end within so many seconds' work.
pub fn attempt(job: &Job, seconds: f64, readout: &mut Readout) -> bool {
    let run = |sections: Vec<_>| walk::run(job, &sections, &Meter::for_trial(seconds), readout);
    plan::sections(job).and_then(run).is_ok()
}

/// Roughly the seconds that one core takes, if the circuit is within the limits. It runs the first
/// few milliseconds' worth, and takes the rest to go at the same pace.
pub fn forecast(job: &Job) -> Option<f64> {
    let (meter, mut readout) = (Meter::for_trial(0.02), job.readout());
    let seconds = match walk::run(job, &plan::sections(job).ok()?, &meter, &mut readout) {
        Ok(()) => meter.spent(),
        Err(_) if meter.has_ended() => meter.projection(),
        Err(_) => return None,
    };
    limits::check_time(seconds).ok().map(|()| seconds)
}
