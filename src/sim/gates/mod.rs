//! The `gates` method: every gate is applied to every non-zero amplitude.
//!
//! A measurement in mid-circuit splits the shots between its two results, and each share goes on
//! with its own copy of the state.

mod dense;
mod diagonal;
mod kernel;
mod marginal;
mod plan;
mod schedule;
mod sparse;
mod state;
mod sweep;

use std::ops::Range;

use num_bigint::BigUint;

use self::plan::{Plan, Step};
use self::state::{Machine, State};
use super::bits::Bits;
use super::limits;
use super::readout::{Path, Readout};
use super::{Job, sampling};
use crate::analysis::ops::NEGLIGIBLE;
use crate::circuit::Qubit;
use crate::message::{message, option};
use crate::{Error, Result};

/// The most paths that are followed only for their exact probabilities.
const MAX_UNSAMPLED_PATHS: usize = 1 << 18;

pub struct Simulation<'a> {
    job: &'a Job<'a>,
    plan: Plan,
}

impl<'a> Simulation<'a> {
    /// Fails if the circuit is plainly out of reach.
    pub fn prepare(job: &'a Job<'a>) -> Result<Self> {
        let simulation = Self { job, plan: Plan::new(job)? };
        job.memory.check(simulation.plan.opening_size * size_of::<f64>() as f64)?;
        // A measurement can shrink the state, so then only running tells the cost.
        let collapses = |step: &Step| matches!(step, Step::Measure(..) | Step::Reset(_));
        let shrinks = simulation.plan.steps.iter().any(collapses);
        limits::check_time(if shrinks {
            simulation.plan.seconds(1.0)
        } else {
            simulation.seconds()
        })?;
        Ok(simulation)
    }

    /// Roughly the seconds that one core takes. A diffuser fills the gaps in a prepared state, which
    /// is taken to double it.
    pub fn seconds(&self) -> f64 {
        self.plan.seconds(2.0 * self.plan.opening_size)
    }

    pub fn run(&self, readout: &mut Readout) -> Result<()> {
        let start = Walker {
            state: State::new(self.job.width),
            path: readout.whole_run(),
            next: 0,
            share: 1.0,
        };
        let mut walk = Walk {
            job: self.job,
            plan: &self.plan,
            readout,
            waiting: vec![start],
            waiting_bytes: 0,
            unsampled_paths: 0,
            seconds: 0.0,
            progress: 0.0,
            path_seconds: self.seconds(),
        };
        while let Some(walker) = walk.waiting.pop() {
            walk.waiting_bytes = walk.waiting_bytes.saturating_sub(walker.state.bytes());
            walk.follow(walker)?;
        }
        Ok(())
    }
}

/// One path through the plan, and how far it has come.
struct Walker {
    state: State,
    path: Path,
    next: usize,
    /// Its part of the progress bar.
    share: f64,
}

/// A loop that is being run.
struct Loop {
    end: usize,
    rounds_left: u64,
    /// The work that was done when this round began.
    seconds: f64,
}

struct Walk<'a, 'r> {
    job: &'a Job<'a>,
    plan: &'a Plan,
    readout: &'a mut Readout<'r>,
    waiting: Vec<Walker>,
    waiting_bytes: usize,
    unsampled_paths: usize,
    /// The work so far, by estimate, so that a refusal does not depend on the machine.
    seconds: f64,
    progress: f64,
    path_seconds: f64,
}

impl<'a> Walk<'a, '_> {
    fn machine(&self) -> Machine<'a> {
        let Job { memory, options, watch, .. } = *self.job;
        Machine { memory: memory.less(self.waiting_bytes), simd: options.simd, watch }
    }

    fn follow(&mut self, mut walker: Walker) -> Result<()> {
        let mut loops = Vec::new();
        while let Some(step) = self.plan.steps.get(walker.next) {
            self.account_for(step, &walker)?;
            walker.next += 1;
            match *step {
                Step::Layer(ref ops) => walker.state.apply_layer(ops, self.machine())?,
                Step::Stretch(ref ops, ref stretch) => {
                    walker.state.apply_stretch(ops, stretch, self.machine())?;
                }
                Step::Repeat { length, times } => {
                    if self.repeats(&mut loops, walker.next, times)? {
                        walker.next -= length + 1;
                    }
                }
                Step::Measure(qubit, bit) => {
                    self.measure(&mut walker, qubit, |walker, value| {
                        walker.path.bits.set(bit.index(), value);
                    })?
                }
                Step::Reset(qubit) => {
                    self.measure(&mut walker, qubit, |walker, _| walker.state.clear(qubit))?;
                }
                Step::If { ref bits, ref value, length } => {
                    if !holds(&walker.path.bits, bits.clone(), value) {
                        walker.next += length;
                    }
                }
            }
        }
        let marginal =
            walker.state.into_marginal(&self.job.measurements.measured, self.machine())?;
        self.readout.record(&walker.path, &marginal)
    }

    fn account_for(&mut self, step: &Step, walker: &Walker) -> Result<()> {
        self.job.watch.checkpoint()?;
        self.job.watch.progress(self.progress.min(1.0));
        self.progress +=
            walker.share * step.seconds(2.0 * self.plan.opening_size) / self.path_seconds;
        self.seconds += step.seconds(walker.state.dense_equivalent());
        limits::check_time(self.seconds)
    }

    /// Counts a round of the loop that ends before step `end`, and says whether another follows.
    fn repeats(&self, loops: &mut Vec<Loop>, end: usize, times: u64) -> Result<bool> {
        let rounds_left = match loops.pop_if(|innermost| innermost.end == end) {
            Some(Loop { rounds_left, seconds, .. }) => {
                limits::check_time((self.seconds - seconds) * rounds_left as f64)?;
                rounds_left - 1
            }
            None => times - 1,
        };
        loops.extend((rounds_left > 0).then_some(Loop { end, rounds_left, seconds: self.seconds }));
        Ok(rounds_left > 0)
    }

    /// Sends the walker one way, and leaves a copy to go the other if anything does. `conclude`
    /// gives each its result.
    fn measure(
        &mut self,
        walker: &mut Walker,
        qubit: Qubit,
        conclude: impl Fn(&mut Walker, bool),
    ) -> Result<()> {
        let weights = walker.state.weights(qubit).map(|w| if w > NEGLIGIBLE { w } else { 0.0 });
        let odds = weights.map(|weight| weight / (weights[0] + weights[1]));
        let zeros = sampling::share(walker.path.shots, odds[0], odds[1], &mut self.readout.random);
        let shots = [zeros, walker.path.shots - zeros];
        let go = |walker: &mut Walker, value: bool| {
            let way = usize::from(value);
            walker.state.collapse(qubit, value, weights[way]);
            walker.share *= match self.job.options.is_exact() {
                true => odds[way],
                false => shots[way] as f64 / walker.path.shots.max(1) as f64,
            };
            walker.path.shots = shots[way];
            walker.path.probability *= odds[way];
            conclude(walker, value);
        };
        let is_taken =
            |way: usize| shots[way] > 0 || (self.job.options.is_exact() && odds[way] > 0.0);
        if !(is_taken(0) && is_taken(1)) {
            go(walker, if is_taken(0) || is_taken(1) { is_taken(1) } else { odds[1] > odds[0] });
            return Ok(());
        }
        self.unsampled_paths += usize::from(shots.contains(&0));
        if self.unsampled_paths > MAX_UNSAMPLED_PATHS {
            return Err(Error::limit(message!(
                "measurements in mid-circuit split the run more than {MAX_UNSAMPLED_PATHS} \
             ways; use ",
                option("shots"),
                " in place of ",
                option("probabilities")
            )));
        }
        // Going on with the smaller share keeps the number of waiting states logarithmic.
        let smaller = (shots[1], odds[1]) < (shots[0], odds[0]);
        let state = walker.state.try_clone(self.machine().memory)?;
        let mut other = Walker { state, path: walker.path.clone(), ..*walker };
        go(&mut other, !smaller);
        go(walker, smaller);
        self.waiting_bytes += other.state.bytes();
        self.waiting.push(other);
        Ok(())
    }
}

fn holds(bits: &Bits, register: Range<usize>, value: &BigUint) -> bool {
    value.bits() <= register.len() as u64
        && register.zip(0..).all(|(place, digit)| bits.get(place) == value.bit(digit))
}
