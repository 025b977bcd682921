//! A circuit that has been seen to have the shape of a search.

use super::amplified::Amplified;
use super::candidates::Candidates;
use super::failure::Failure;
use super::scan::{self, Oracle};
use super::schedule::{Schedule, Surveyed};
use super::tree::Leaves;
use crate::analysis::ops::Turn;
use crate::sim::readout::Readout;
use crate::sim::{Job, limits};
use crate::{Error, Result};

/// Past these, what is put down to rounding in the gates could add up to something that shows.
const MAX_CANDIDATE_BITS: i32 = 40;
pub const MAX_ITERATION_BITS: i32 = 26;

pub struct FoldedSearch {
    pub space: StartingState,
    pub schedule: Schedule,
}

/// The prepared state, and the oracles that must all mark the same part of it.
pub enum StartingState {
    Product(Candidates, Vec<Oracle>),
    Tree(Leaves),
}

impl FoldedSearch {
    pub fn check_limits(&self) -> Result<()> {
        let too_many = |bits, what| {
            Err(Error::limit(format!(
                "the search has more than 2^{bits} {what}, too many to simulate"
            )))
        };
        match &self.space {
            StartingState::Product(candidates, _)
                if candidates.count() > 2_f64.powi(MAX_CANDIDATE_BITS) =>
            {
                too_many(MAX_CANDIDATE_BITS, "candidates")
            }
            _ if self.schedule.iterations() > 1 << MAX_ITERATION_BITS => {
                too_many(MAX_ITERATION_BITS, "iterations")
            }
            StartingState::Product(..) => limits::check_time(self.seconds()),
            StartingState::Tree(leaves) => leaves.check_size(),
        }
    }

    /// Roughly the seconds that one core takes.
    pub fn seconds(&self) -> f64 {
        match &self.space {
            StartingState::Product(_, oracles) => oracles.iter().map(Oracle::seconds).sum(),
            StartingState::Tree(leaves) => leaves.seconds(),
        }
    }

    pub fn run(&self, job: &Job, readout: &mut Readout) -> Result<(), Failure> {
        let mut surveyed = self.survey(job)?;
        surveyed.amplify(&self.schedule);
        Ok(readout.record(&readout.whole_run(), &*surveyed)?)
    }

    /// Runs the oracles on every candidate or leaf.
    pub fn survey<'a>(&'a self, job: &'a Job) -> Result<Box<dyn Surveyed + 'a>, Failure> {
        Ok(match &self.space {
            StartingState::Tree(leaves) => Box::new(leaves.survey(job)?),
            StartingState::Product(candidates, oracles) => {
                let ((marked, turns), measured) =
                    (marks(oracles, job)?, &job.measurements.measured);
                Box::new(Amplified::new(candidates, &marked, turns, measured, job.memory)?)
            }
        })
    }
}

/// The candidates that are marked, and by how much each oracle turns them.
fn marks(oracles: &[Oracle], job: &Job) -> Result<(Vec<u64>, Vec<Turn>), Failure> {
    let (mut marked, mut turns) = (Vec::new(), Vec::new());
    for oracle in oracles {
        let marks = scan::scan(oracle, job)?;
        turns.push(marks.turn);
        if marked.is_empty() {
            marked = marks.candidates;
        } else if !marks.candidates.is_empty() && marks.candidates != marked {
            return Err(Failure::Unfit("its iterations mark different candidates"));
        }
    }
    Ok((marked, turns))
}
