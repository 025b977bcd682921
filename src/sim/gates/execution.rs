//! Follows the paths through a circuit, one at a time.

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigUint;

use super::batch::Batch;
use super::context::{Context, Meter, StretchCache};
use super::outcomes::Outcomes;
use super::plan::{self, MAX_RECORDS, Plan, PlanStep, SECONDS_PER_GATE, Section};
use super::queue::{Pause, TaskQueue};
use super::state::State;
use super::trajectory::{Cursor, Trajectory};
use crate::circuit::Instruction;
use crate::message::{message, option};
use crate::sim::Job;
use crate::sim::bits::Bits;
use crate::sim::readout::Readout;
use crate::{Error, Result};

/// The most paths that are followed only for their exact probabilities.
const MAX_UNSAMPLED_PATHS: usize = 1 << 18;

/// The tasks between two reports of progress.
const STRIDE: usize = 64;

pub struct Execution<'a, 'r> {
    job: &'a Job<'a>,
    sections: &'a [Section],
    gates: f64,
    /// The plans that waiting trajectories will need.
    plans: Vec<Option<Rc<Plan>>>,
    meter: &'a Meter,
    stretches: &'a StretchCache,
    readout: &'a mut Readout<'r>,
    waiting: Vec<Trajectory>,
    /// What the waiting trajectories and their plans hold.
    held: usize,
    unsampled_paths: usize,
    progress: f64,
}

pub fn run<'j>(job: &'j Job, meter: &Meter) -> Result<Readout<'j>> {
    let (sections, mut readout) = (&plan::sections(job)?, job.readout());
    let records = job.instructions.iter().copied().map(records);
    let state = State::new(job.width + records.sum::<usize>().min(MAX_RECORDS));
    let first =
        Trajectory { state, path: readout.whole_run(), cursor: Cursor::default(), share: 1.0 };
    let mut execution = Execution {
        job,
        sections,
        gates: sections.iter().map(|section| section.gates).sum(),
        plans: vec![None; sections.len()],
        meter,
        stretches: &StretchCache::default(),
        readout: &mut readout,
        waiting: Vec::new(),
        held: 0,
        unsampled_paths: 0,
        progress: 0.0,
    };
    execution.follow(first)?;
    while let Some(trajectory) = execution.waiting.pop() {
        execution.held -= trajectory.bytes();
        meter.change_path();
        execution.follow(trajectory)?;
    }
    Ok(readout)
}

impl<'a> Execution<'a, '_> {
    fn context(&self) -> Context<'a> {
        let (Job { options, watch, .. }, Self { meter, stretches, .. }) = (self.job, self);
        Context {
            memory: self.job.memory.less(self.held),
            simd: options.simd,
            watch: *watch,
            meter,
            stretches,
        }
    }

    fn follow(&mut self, mut trajectory: Trajectory) -> Result<()> {
        while let Some(section) = self.sections.get(trajectory.cursor.section) {
            let kept = &self.plans[trajectory.cursor.section];
            let plan = || Plan::of(section, self.job).map(Rc::new);
            let plan = kept.clone().map_or_else(plan, Ok)?;
            self.run_section(&plan, section.gates / self.gates / plan.tasks, &mut trajectory)?;
            let kept = &mut self.plans[trajectory.cursor.section];
            if kept.is_none() && !self.waiting.is_empty() {
                self.held += plan.bytes;
                *kept = Some(plan);
            }
            (trajectory.cursor.section, trajectory.cursor.step) =
                (trajectory.cursor.section + 1, 0);
        }
        let Job { measurements, options, .. } = self.job;
        self.meter.advance_to(1.0);
        let outcomes = Outcomes::of(
            trajectory.state,
            &measurements.measured,
            options.is_exact(),
            self.context(),
        )?;
        self.readout.record(&trajectory.path, &outcomes)
    }

    /// Takes the trajectory to the end of a section. Each task moves its position on by `task_share`.
    fn run_section(
        &mut self,
        plan: &Plan,
        task_share: f64,
        trajectory: &mut Trajectory,
    ) -> Result<()> {
        while let Some(step) = plan.steps.get(trajectory.cursor.step) {
            match *step {
                PlanStep::Batch(ref batch) => {
                    let Cursor { section, step, .. } = trajectory.cursor;
                    let is_last =
                        (section + 1, step + 1) == (self.sections.len(), plan.steps.len());
                    self.run_batch(batch, task_share, is_last, trajectory)?;
                }
                PlanStep::Repeat { length, times } => {
                    if trajectory.cursor.repeats(times) {
                        trajectory.cursor.step -= length;
                        continue;
                    }
                }
                PlanStep::If { ref bits, ref value, length } => {
                    if !holds(&trajectory.path.bits, bits.clone(), value) {
                        trajectory.cursor.step += length;
                    }
                }
                PlanStep::Skip { length } => trajectory.cursor.step += length,
            }
            trajectory.cursor.step += 1;
        }
        Ok(())
    }

    fn run_batch(
        &mut self,
        batch: &Batch,
        task_share: f64,
        is_last: bool,
        trajectory: &mut Trajectory,
    ) -> Result<()> {
        loop {
            let Trajectory { state, cursor, share, .. } = trajectory;
            let queue = cursor.queue.get_or_insert_with(|| TaskQueue::new(batch));
            self.job.watch.checkpoint()?;
            self.job.watch.progress(self.progress.min(1.0));
            let (before, count) = (queue.done, STRIDE.min(batch.tasks.len() - queue.done));
            if count == 0 {
                cursor.queue = None;
                return Ok(());
            }
            self.meter.advance_to(cursor.position + task_share * count as f64);
            let pause = queue.advance(count, batch, state, self.context())?;
            let done = (queue.done - before) as f64;
            cursor.position += task_share * done;
            self.progress += *share * task_share * done;
            self.meter.charge(2.0 * SECONDS_PER_GATE * done)?;
            let (context, is_exact) = (self.context(), self.job.options.is_exact());
            let random = &mut self.readout.random;
            let others = match pause {
                Pause::Done => continue,
                Pause::Read(record, bit) => {
                    Vec::from_iter(trajectory.read((record, bit), is_exact, random, context)?)
                }
                Pause::Grown(qubit) if is_last && !is_exact && trajectory.path.shots > 0 => {
                    trajectory.divide(qubit, batch, random, context)?
                }
                Pause::Grown(_) => continue,
            };
            for other in others {
                self.unsampled_paths +=
                    usize::from(trajectory.path.shots.min(other.path.shots) == 0);
                self.held += other.bytes();
                self.waiting.push(other);
            }
            if self.unsampled_paths > MAX_UNSAMPLED_PATHS {
                return Err(too_many_paths());
            }
        }
    }
}

fn too_many_paths() -> Error {
    Error::limit(message!(
        "measurements in mid-circuit split the run more than {MAX_UNSAMPLED_PATHS} ways; use ",
        option("shots"),
        " in place of ",
        option("probabilities")
    ))
}

/// How many measurements and resets an instruction has.
fn records(instruction: &Instruction) -> usize {
    match instruction {
        Instruction::Apply(_) => 0,
        Instruction::Measure(..) | Instruction::Reset(_) => 1,
        Instruction::If(conditional) => conditional.governed().map(records).sum(),
    }
}

fn holds(bits: &Bits, register: Range<usize>, value: &BigUint) -> bool {
    value.bits() <= register.len() as u64
        && register.zip(0..).all(|(place, digit)| bits.get(place) == value.bit(digit))
}
