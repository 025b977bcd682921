//! The `folded` method, for a circuit that is a preparation and then equal Grover iterations.
//!
//! If the oracle gives every candidate one of two phases, and the rest of an iteration reflects
//! about the prepared state, then the state stays in the plane of the two classes of candidates.
//! One pass over the candidates finds that plane, and a 2×2 matrix does the iterations. Each of
//! these conditions is checked from the gates.

mod amplified;
mod candidates;
mod period;
mod reflection;
mod scan;
mod shape;

use num_complex::Complex64;

use self::amplified::Amplified;
use self::candidates::Candidates;
use super::readout::Readout;
use super::sliced::Stretch;
use super::{Job, limits};
use crate::analysis::ops::{Matrix, Turn};
use crate::{Error, Result};

/// Past these, what is put down to rounding in the gates could add up to something that shows.
const MAX_CANDIDATE_BITS: i32 = 40;
const MAX_ITERATION_BITS: i32 = 26;

pub enum Failure {
    /// A condition does not hold. The text says which.
    Unfit(&'static str),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub struct Search {
    candidates: Candidates,
    oracle: Stretch,
    /// The phase that the rest of an iteration gives the prepared state alone.
    reflection: Turn,
    iterations: u64,
}

pub fn run(job: &Job, readout: &mut Readout) -> Result<(), Failure> {
    let search = Search::recognise(job)?;
    search.check_limits()?;
    let marks =
        if search.iterations == 0 { scan::Marks::default() } else { scan::scan(&search, job)? };
    let weight = marks.candidates.iter().map(|&marked| search.candidates.weight(marked)).sum();
    let odds = search.amplify(weight, marks.turn);
    let measured = &job.measurements.measured;
    let distribution =
        Amplified::new(&search.candidates, &marks.candidates, odds, measured, job.memory)?;
    Ok(readout.record(&readout.whole_run(), &distribution)?)
}

impl Search {
    pub fn check_limits(&self) -> Result<()> {
        let too_many = |bits, what| {
            Err(Error::limit(format!(
                "the search has more than 2^{bits} {what}, too many to simulate"
            )))
        };
        if self.candidates.count() > 2_f64.powi(MAX_CANDIDATE_BITS) {
            return too_many(MAX_CANDIDATE_BITS, "candidates");
        }
        if self.iterations > 1 << MAX_ITERATION_BITS {
            return too_many(MAX_ITERATION_BITS, "iterations");
        }
        limits::check_time(self.seconds())
    }

    /// Roughly the seconds that one core takes.
    pub fn seconds(&self) -> f64 {
        self.candidates.count() * self.oracle.seconds_per_state()
    }

    /// The final probabilities of the unmarked and the marked candidates, if the marked start with
    /// this weight and the oracle turns them by `mark`.
    fn amplify(&self, weight: f64, mark: Turn) -> [f64; 2] {
        let [unmarked, marked] =
            [1.0 - weight, weight].map(|weight| Complex64::from(weight.sqrt()));
        let to_prepared = Matrix([[marked, unmarked], [-unmarked, marked]]);
        let diffuser = to_prepared * Matrix::phase(self.reflection) * to_prepared.adjoint();
        let mut power = diffuser * Matrix::phase(mark);
        let mut state = [unmarked, marked];
        for bit in 0..=MAX_ITERATION_BITS {
            if self.iterations >> bit & 1 == 1 {
                state = power.apply(state);
            }
            power = power * power;
        }
        let odds = state.map(|amplitude| amplitude.norm_sqr());
        odds.map(|part| part / (odds[0] + odds[1]))
    }
}
