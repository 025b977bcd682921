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
use self::batch::Spelling;
use self::machine::Meter;
use self::walk::Course;
use super::Job;
use super::limits::{self, Memory};
use super::readout::Readout;
use crate::Result;

/// A state that outgrows this may owe its size to the plan.
const SUSPECT_BYTES: usize = 32 << 20;

/// Every state of this many qubits is soon done with.
const NARROW: usize = 25;

/// Lifting and reordering can leave many qubits in another basis at once, as between Givens rotations,
/// and the state is then far larger than its author's. So a run that outgrows its memory is followed
/// by one of the gates as they are written, in a quarter of that memory.
pub fn run<'j>(job: &'j Job) -> Result<Readout<'j>> {
    let sections = plan::sections(job)?;
    let all = job.options.max_memory;
    let courses = [
        (Spelling::Lifted, SUSPECT_BYTES),
        (Spelling::Written, SUSPECT_BYTES / 4),
        (Spelling::Lifted, all),
        (Spelling::Written, all / 4),
    ];
    let courses = match job.width {
        ..=NARROW => &courses[2..3],
        _ if all <= SUSPECT_BYTES => &courses[2..],
        _ => &courses,
    };
    for &(spelling, bytes) in courses {
        let course = Course { sections: &sections, spelling, memory: Memory::new(bytes) };
        match walk::run(job, course, &Meter::for_run()) {
            Err(error) if course.memory.has_caused(&error) => {}
            result => return result,
        }
    }
    Err(job.memory.exhausted())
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
    walk::run(job, Course { sections, spelling: Spelling::Lifted, memory: job.memory }, meter)
}
