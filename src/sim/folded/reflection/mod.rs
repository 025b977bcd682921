//! Shows that the core of a diffuser changes the phase of one basis state alone.
//!
//! That must hold for every value of the reflected qubits, which can be far more than the candidates.
//! A wide AND that computes onto clean or conditionally clean ancillas is shown by `cases`, at any
//! width. One that borrows dirty ancillas needs their values to cancel, and so takes `diagrams`.

mod cases;
mod diagrams;

use crate::analysis::ops::{Op, Turn};
use crate::analysis::sliced::Stretch;
use crate::sim::Job;
use crate::sim::bits::Bits;

/// The phase of `origin` relative to all the states that differ from it in the `reflected` qubits.
/// None of the ops may branch.
pub fn phase(core: &[Op], origin: &Bits, reflected: &Bits, job: &Job) -> Option<Turn> {
    cases::phase(core, origin, reflected, job)
        .or_else(|| diagrams::phase(&Stretch::compile(core), origin, reflected, job.watch))
}
