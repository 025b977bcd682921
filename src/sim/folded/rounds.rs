//! Single shots of one search, each after its own number of iterations.
//!
//! The oracle marks the same candidates however often it is called, so one survey serves all the
//! rounds. A round without iterations needs none: it only draws from the prepared state.

use std::time::Duration;

use rand::SeedableRng;

use super::amplified::Amplified;
use super::failure::Failure;
use super::recognise::recognise;
use super::schedule::{Move, Schedule, Surveyed};
use super::search::{FoldedSearch, MAX_ITERATION_BITS, StartingState};
use crate::sim::Job;
use crate::sim::bits::Bits;
use crate::sim::readout::Distribution;
use crate::sim::sampling::Random;
use crate::{Error, Result};

/// Each shot is keyed as Qiskit keys it.
pub struct Rounds<'a> {
    job: &'a Job<'a>,
    search: &'a FoldedSearch,
    iteration: &'a [Move],
    surveyed: Option<Box<dyn Surveyed + 'a>>,
    random: Random,
}

pub fn take_rounds<T>(job: &Job, take: impl FnOnce(Rounds) -> Result<T>) -> Result<Option<T>> {
    let search = &match recognise(job) {
        Err(Failure::Unfit(_)) => return Ok(None),
        search => search.map_err(out_of_reach)?,
    };
    let [(iteration, Rounds::ITERATIONS)] = &search.schedule.0[..] else { return Ok(None) };
    let random = Random::seed_from_u64(job.options.seed);
    take(Rounds { job, search, iteration, surveyed: None, random }).map(Some)
}

impl Rounds<'_> {
    /// The fewest that show which gates repeat.
    pub const ITERATIONS: u64 = 2;

    /// Roughly what the survey takes one core, if it is within the limits.
    pub fn work(&self) -> Result<Duration> {
        self.search.check_limits().map(|()| Duration::from_secs_f64(self.search.seconds()))
    }

    pub fn shot(&mut self, iterations: u64) -> Result<String> {
        if iterations > 1 << MAX_ITERATION_BITS {
            return Err(Error::limit(format!(
                "a round has over 2^{MAX_ITERATION_BITS} iterations"
            )));
        }
        let Self { job, search, iteration, surveyed, random } = self;
        if iterations > 0 && surveyed.is_none() {
            search.check_limits()?;
            *surveyed = Some(search.survey(job).map_err(out_of_reach)?);
        }
        let state = match (surveyed, &search.space) {
            (Some(surveyed), _) => {
                surveyed.amplify(&Schedule(vec![(iteration.to_vec(), iterations)]));
                draw(&**surveyed, random)?
            }
            (None, StartingState::Tree(leaves)) => leaves.draw(job, random)?,
            (None, StartingState::Product(candidates, _)) => {
                search.check_limits()?;
                let measured = &job.measurements.measured;
                let mut prepared = Amplified::new(candidates, &[], vec![], measured, job.memory)?;
                prepared.amplify(&Schedule::default());
                draw(&prepared, random)?
            }
        };
        let measurements = &job.measurements;
        Ok(measurements.key(&measurements.outcome(&state, &Bits::zeros(measurements.width()))))
    }
}

fn draw(distribution: &dyn Distribution, random: &mut Random) -> Result<Bits> {
    let mut drawn = vec![];
    distribution.sample(1, random, &mut |state, shots| {
        drawn.extend((shots > 0).then(|| state.clone()));
        Ok(())
    })?;
    Ok(drawn.swap_remove(0))
}

fn out_of_reach(failure: Failure) -> Error {
    match failure {
        Failure::Error(error) => error,
        Failure::Unfit(reason) => Error::limit(format!("the circuit cannot be folded: {reason}")),
    }
}
