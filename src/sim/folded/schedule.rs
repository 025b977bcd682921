//! The iterations of a search, in the plane of its unmarked and its marked candidates.

use num_complex::Complex64;

use crate::analysis::ops::{Matrix, Turn};
use crate::sim::readout::Distribution;

#[derive(Clone, Copy)]
pub enum Move {
    /// Calls the oracle with this number.
    Mark(usize),
    /// Turns the phase of the prepared state alone.
    Reflect(Turn),
}

/// Runs of moves, and how often each is repeated.
#[derive(Default)]
pub struct Schedule(pub Vec<(Vec<Move>, u64)>);

/// What the iterations do to the unmarked and to the marked candidates.
#[derive(Clone, Copy, Default)]
pub struct Amplification {
    /// The final probability of each class.
    pub odds: [f64; 2],
    /// What the weights in each class have been multiplied by.
    pub gains: [f64; 2],
}

/// A search whose marked candidates are known, so that any schedule costs next to nothing.
pub trait Surveyed: Distribution + Send {
    /// Makes it the distribution at the end of this schedule.
    fn amplify(&mut self, schedule: &Schedule);
}

impl Schedule {
    pub fn iterations(&self) -> u64 {
        let reflections = |(moves, times): &(Vec<Move>, u64)| {
            let once = moves.iter().filter(|it| matches!(it, Move::Reflect(_))).count();
            times.saturating_mul(once as u64)
        };
        self.0.iter().map(reflections).fold(0, u64::saturating_add)
    }

    /// The marked candidates start with this weight, and each oracle turns them by its entry in
    /// `marks`.
    pub fn amplification(&self, weight: f64, marks: &[Turn]) -> Amplification {
        let mut state = [1.0 - weight, weight].map(|weight| Complex64::from(weight.sqrt()));
        let to_prepared = Matrix([[state[1], state[0]], [-state[0], state[1]]]);
        let matrix = |step: &Move| match *step {
            Move::Mark(oracle) => Matrix::phase(marks[oracle]),
            Move::Reflect(turn) => to_prepared * Matrix::phase(turn) * to_prepared.adjoint(),
        };
        for (moves, times) in &self.0 {
            let mut power = moves.iter().fold(Matrix::IDENTITY, |all, step| matrix(step) * all);
            for bit in 0..u64::BITS - times.leading_zeros() {
                if times >> bit & 1 == 1 {
                    state = power.apply(state);
                }
                power = power * power;
            }
        }
        let odds = state.map(|amplitude| amplitude.norm_sqr());
        let odds = odds.map(|part| part / (odds[0] + odds[1]));
        let gains = [odds[0] / (1.0 - weight), if weight > 0.0 { odds[1] / weight } else { 0.0 }];
        Amplification { odds, gains }
    }
}
