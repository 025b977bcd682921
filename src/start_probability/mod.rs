//! The chance that a search's preparation alone measures a solution, which sets its iterations.
//!
//! This is where work on solutions starts, and the gates are fixed by then. [`Paths`] follows the
//! finished preparation coin by coin, either to [`weigh`] solutions that it is given or to
//! [`sample`] at random.

mod paths;
mod sample;
mod weigh;

use serde::Serialize;

pub use self::paths::Paths;
pub use self::sample::Sample;
pub use self::weigh::Listing;
use crate::grover::{Schedule, Share};

/// The arithmetic of a schedule takes seconds once the share is below 2 to minus this.
const MAX_SHARE_BITS: u64 = 1 << 15;

/// What a start probability rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// All the solutions. It is exact.
    Counted,
    /// Random runs of the preparation. It has an interval.
    Sampled,
    /// The solutions that were found. The true one is no lower, and needs no more iterations.
    Bound,
    /// A figure that the options gave, which may be false.
    Assumed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StartProbability {
    /// It is zero for a bound that rests on no solution.
    pub share: Share,
    pub basis: Basis,
    /// If it was sampled: the least and the most that it is, with 99.9% confidence.
    pub interval: Option<[f64; 2]>,
}

impl StartProbability {
    pub fn new(share: Share, basis: Basis) -> Self {
        Self { share, basis, interval: None }
    }

    /// `None` if it is too small for a float, or zero.
    pub fn probability(&self) -> Option<f64> {
        Some(self.share.probability()).filter(|&probability| probability > 0.0)
    }

    /// The best one for this share, unless that is zero or too small to work with.
    pub fn schedule(&self) -> Option<Schedule> {
        let Share { part, whole } = &self.share;
        let is_usable = part.bits() > 0 && whole.bits() <= part.bits() + MAX_SHARE_BITS;
        is_usable.then(|| Schedule::best(whole, part))
    }
}

impl From<Sample> for StartProbability {
    fn from(Sample { probability, interval }: Sample) -> Self {
        Self { interval: Some(interval), ..Self::new(Share::of_float(probability), Basis::Sampled) }
    }
}
