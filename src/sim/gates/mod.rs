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

use itertools::Itertools;

pub use self::advice::aer_method;
use self::batch::Spelling;
use self::machine::Meter;
use self::walk::Course;
use super::Job;
use super::limits::{self, Memory};
use super::readout::Readout;
use crate::Result;

/// A state that outgrows this is worth another plan.
const SMALL_BYTES: usize = 8 << 20;

/// Even a full state of this many qubits is soon done with.
const NARROW: usize = 25;

pub fn run<'j>(job: &'j Job) -> Result<Readout<'j>> {
    let sections = plan::sections(job)?;
    for (spelling, bytes) in ways(job) {
        let course = Course { sections: &sections, spelling, memory: Memory::new(bytes) };
        match walk::run(job, course, &Meter::for_run()) {
            Err(error) if course.memory.has_caused(&error) => {}
            result => return result,
        }
    }
    Err(job.memory.exhausted())
}

/// How to run the gates, and in how much memory. Each way is tried if the one before outgrows that.
///
/// Lifting and reordering keep most states small. But they can also leave many qubits in another basis
/// at once, as between Givens rotations, and the state is then far larger than its author's.
fn ways(job: &Job) -> Vec<(Spelling, usize)> {
    use Spelling::{Leaner, Lifted, Written};
    let all = job.options.max_memory;
    let small = all.min(SMALL_BYTES);
    if job.width <= NARROW {
        return vec![(Lifted, small), (Leaner, all)];
    }
    let each = |bytes| [(Leaner, bytes), (Lifted, bytes / 4), (Written, bytes / 4)];
    let larger = [all.min(16 * SMALL_BYTES), all].into_iter().dedup().flat_map(each);
    [(Lifted, small), (Written, small)].into_iter().chain(larger).collect()
}

/// Runs the circuit, if it comes to its end within so many seconds' work.
pub fn attempt<'j>(job: &'j Job, seconds: f64) -> Option<Readout<'j>> {
    trial(job, &Meter::for_trial(seconds)).ok()
}

/// Roughly the seconds that one core takes, if the circuit is within the limits. It runs the first
/// few milliseconds' worth, and takes the rest to go at the same pace.
pub fn forecast(job: &Job) -> Option<f64> {
    let meter = Meter::for_trial(0.02);
    let seconds = match trial(job, &meter) {
        Ok(_) => meter.spent(),
        Err(_) if meter.has_ended() => meter.projection(),
        Err(_) => return None,
    };
    limits::check_time(seconds).ok().map(|()| seconds)
}

fn trial<'j>(job: &'j Job, meter: &Meter) -> Result<Readout<'j>> {
    let sections = &plan::sections(job)?;
    walk::run(job, Course { sections, spelling: Spelling::Leaner, memory: job.memory }, meter)
}
