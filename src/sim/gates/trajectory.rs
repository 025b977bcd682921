//! One path through a circuit, and the ways in which it forks.
//!
//! A fork divides the shots, and each share goes on with its own copy of the state.

use super::amplitudes::Amplitudes;
use super::batch::Batch;
use super::context::Context;
use super::queue::TaskQueue;
use super::state::State;
use crate::Result;
use crate::analysis::ops::{Control, NEGLIGIBLE};
use crate::circuit::{Bit, Qubit};
use crate::sim::readout::Path;
use crate::sim::sampling::{self, Random, Urn};

/// The fewest amplitudes that repay a path of their own.
const MIN_PART: usize = 256;

/// A state is divided early only if there are at most this many other qubits still to work on,
/// since every path repeats that work.
const MAX_OTHER_QUBITS: usize = 4;

pub struct Trajectory {
    pub state: State,
    pub path: Path,
    pub cursor: Cursor,
    /// Its part of the progress bar.
    pub share: f64,
}

/// How far a path has come.
#[derive(Clone, Default)]
pub struct Cursor {
    pub section: usize,
    pub step: usize,
    /// What is left of that step, if it has been begun.
    pub queue: Option<TaskQueue>,
    /// For each loop that has been entered, the step that ends it and the rounds that are left.
    loops: Vec<(usize, u64)>,
    /// The share of the circuit's gates that lies behind.
    pub position: f64,
}

impl Cursor {
    /// Counts a round of the loop that ends at this step, and says whether another follows.
    pub fn repeats(&mut self, times: u64) -> bool {
        let entered = self.loops.pop_if(|(end, _)| *end == self.step);
        let rounds_left = entered.map_or(times, |(_, rounds_left)| rounds_left) - 1;
        self.loops.extend((rounds_left > 0).then_some((self.step, rounds_left)));
        rounds_left > 0
    }
}

impl Trajectory {
    pub fn bytes(&self) -> usize {
        self.state.bytes() + self.cursor.queue.as_ref().map_or(0, TaskQueue::bytes)
    }

    fn try_clone(&self, context: Context) -> Result<Self> {
        let (state, path) = (self.state.try_clone(context)?, self.path.clone());
        Ok(Self { state, path, cursor: self.cursor.clone(), share: self.share })
    }

    /// Measures a record. Goes one way, and returns a copy that goes the other if any shot does,
    /// or if the run `is_exact` and that way is possible.
    pub fn read(
        &mut self,
        (record, bit): (Qubit, Option<Bit>),
        is_exact: bool,
        random: &mut Random,
        context: Context,
    ) -> Result<Option<Self>> {
        let weights = self.state.weights(record, context)?;
        let weights = weights.map(|weight| if weight > NEGLIGIBLE { weight } else { 0.0 });
        let odds = weights.map(|weight| weight / (weights[0] + weights[1]));
        let zeros = sampling::share(self.path.shots, odds[0], odds[1], random);
        let shots = [zeros, self.path.shots - zeros];
        let go = |trajectory: &mut Self, value: bool| {
            let way = usize::from(value);
            trajectory.share *= match is_exact {
                true => odds[way],
                false => shots[way] as f64 / trajectory.path.shots.max(1) as f64,
            };
            trajectory.path.shots = shots[way];
            trajectory.path.probability *= odds[way];
            bit.into_iter().for_each(|bit| trajectory.path.bits.set(bit.index(), value));
            trajectory.state.collapse(Control::new(record, value), weights[way], context)
        };
        match [0, 1].map(|way| shots[way] > 0 || (is_exact && odds[way] > 0.0)) {
            [false, false] => go(self, odds[1] > odds[0]).map(|()| None),
            [true, true] => {
                // Going on with the smaller share keeps the number of waiting states logarithmic.
                let smaller = (shots[1], odds[1]) < (shots[0], odds[0]);
                let mut other = self.try_clone(context)?;
                go(&mut other, !smaller)?;
                go(self, smaller).map(|()| Some(other))
            }
            [_, is_one] => go(self, is_one).map(|()| None),
        }
    }

    /// Divides the shots among parts of the sparse factor that holds `qubit`, if that saves work.
    /// Goes on with one part, and returns the trajectories of the others.
    ///
    /// In a circuit's last batch, entries that differ in a qubit with no task left never meet
    /// again, just as if it had been measured. The parts are smaller and often dense, and one that
    /// gets no shot is dropped. So a Fourier transform after a function is run for each of the
    /// function's values apart.
    pub fn divide(
        &mut self,
        qubit: Qubit,
        batch: &Batch,
        random: &mut Random,
        context: Context,
    ) -> Result<Vec<Self>> {
        let (Some(id), Some(queue)) = (self.state.factor_of(qubit), &self.cursor.queue) else {
            return Ok(Vec::new());
        };
        let Some(Amplitudes::Sparse(sparse)) = self.state.factor(id).formed() else {
            return Ok(Vec::new());
        };
        let finished = |qubit| batch.last_on(qubit).is_none_or(|task| queue.is_done(task));
        let others = batch.qubits().filter(|&it| self.state.factor_of(it) != Some(id));
        let count = sparse.len() / (MIN_PART + self.bytes().saturating_sub(sparse.bytes()) / 64);
        let fits = context.memory.less(self.bytes()).check(2.0 * sparse.bytes() as f64).is_ok();
        if count < 2 || !fits || others.filter(|&qubit| !finished(qubit)).count() > MAX_OTHER_QUBITS
        {
            return Ok(Vec::new());
        }
        let parts = sparse.parts(finished, count, context)?;
        if parts.len() < 2 {
            return Ok(Vec::new());
        }
        let (weights, mut drawn) =
            (Vec::from_iter(parts.iter().map(|it| sparse.weight(it))), vec![]);
        Urn::new(&weights).draw(self.path.shots, random, &mut |part, shots, _| {
            drawn.push((sparse.restricted_to(&parts[part]), shots));
            Ok(())
        })?;
        let mut trajectories = Vec::new();
        let (all_shots, whole_share) = (self.path.shots as f64, self.share);
        while let Some((part, shots)) = drawn.pop() {
            self.state.work_on(id, context, |factor, _| {
                factor.replace(Amplitudes::Sparse(part));
                Ok(())
            })?;
            (self.path.shots, self.share) = (shots, whole_share * shots as f64 / all_shots);
            if !drawn.is_empty() {
                trajectories.push(self.try_clone(context)?);
            }
        }
        Ok(trajectories)
    }
}
