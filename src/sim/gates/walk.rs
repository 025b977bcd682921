//! Follows the paths through a circuit, one at a time.

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigUint;

use super::agenda::{Agenda, Pause};
use super::batch::{Batch, Spelling};
use super::machine::{Machine, Meter, Stretches};
use super::outcomes::Outcomes;
use super::plan::{MAX_WITNESSES, Plan, SECONDS_PER_GATE, Section, Step};
use super::state::State;
use super::walker::{Place, Walker};
use crate::circuit::Instruction;
use crate::message::{message, option};
use crate::sim::Job;
use crate::sim::bits::Bits;
use crate::sim::limits::Memory;
use crate::sim::readout::Readout;
use crate::{Error, Result};

/// The most paths that are followed only for their exact probabilities.
const MAX_UNSAMPLED_PATHS: usize = 1 << 18;

/// The tasks between two reports of progress.
const STRIDE: usize = 64;

/// What to run, and the memory for its states.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub sections: &'a [Section],
    pub spelling: Spelling,
    pub memory: Memory,
}

pub struct Walk<'a, 'r> {
    job: &'a Job<'a>,
    course: Course<'a>,
    gates: f64,
    /// The plans that waiting walkers will need.
    plans: Vec<Option<Rc<Plan>>>,
    meter: &'a Meter,
    stretches: &'a Stretches,
    readout: &'a mut Readout<'r>,
    waiting: Vec<Walker>,
    /// What the waiting walkers and their plans hold.
    held: usize,
    unsampled_paths: usize,
    progress: f64,
}

pub fn run<'j>(job: &'j Job, course: Course, meter: &Meter) -> Result<Readout<'j>> {
    let (sections, mut readout) = (course.sections, job.readout());
    let needs_witness = |step: &&&Instruction| !matches!(step, Instruction::Apply(_));
    let witnesses = job.instructions.iter().filter(needs_witness).map(|step| match step {
        Instruction::If(conditional) => conditional.body.len(),
        Instruction::Apply(_) | Instruction::Measure(..) | Instruction::Reset(_) => 1,
    });
    let state = State::new(job.width + witnesses.sum::<usize>().min(MAX_WITNESSES));
    let first = Walker { state, path: readout.whole_run(), place: Place::default(), share: 1.0 };
    let mut walk = Walk {
        job,
        course,
        gates: sections.iter().map(|section| section.gates).sum(),
        plans: vec![None; sections.len()],
        meter,
        stretches: &Stretches::default(),
        readout: &mut readout,
        waiting: Vec::new(),
        held: 0,
        unsampled_paths: 0,
        progress: 0.0,
    };
    walk.follow(first)?;
    while let Some(walker) = walk.waiting.pop() {
        walk.held -= walker.bytes();
        meter.change_path();
        walk.follow(walker)?;
    }
    Ok(readout)
}

impl<'a> Walk<'a, '_> {
    fn machine(&self) -> Machine<'a> {
        let (Job { options, watch, .. }, Self { meter, stretches, .. }) = (self.job, self);
        Machine {
            memory: self.course.memory.less(self.held),
            simd: options.simd,
            watch: *watch,
            meter,
            stretches,
        }
    }

    fn follow(&mut self, mut walker: Walker) -> Result<()> {
        while let Some(section) = self.course.sections.get(walker.place.section) {
            let kept = &self.plans[walker.place.section];
            let plan = || Plan::of(section, self.course.spelling, self.job).map(Rc::new);
            let plan = kept.clone().map_or_else(plan, Ok)?;
            self.cross(&plan, section.gates / self.gates / plan.tasks, &mut walker)?;
            let kept = &mut self.plans[walker.place.section];
            if kept.is_none() && !self.waiting.is_empty() {
                self.held += plan.bytes;
                *kept = Some(plan);
            }
            (walker.place.section, walker.place.step) = (walker.place.section + 1, 0);
        }
        let Job { measurements, options, .. } = self.job;
        self.meter.advance_to(1.0);
        let outcomes =
            Outcomes::of(walker.state, &measurements.measured, options.is_exact(), self.machine())?;
        self.readout.record(&walker.path, &outcomes)
    }

    /// Takes the walker to the end of a section. Each task moves its position on by `pace`.
    fn cross(&mut self, plan: &Plan, pace: f64, walker: &mut Walker) -> Result<()> {
        while let Some(step) = plan.steps.get(walker.place.step) {
            match *step {
                Step::Batch(ref batch) => {
                    let Place { section, step, .. } = walker.place;
                    let is_last =
                        (section + 1, step + 1) == (self.course.sections.len(), plan.steps.len());
                    self.work_through(batch, pace, is_last, walker)?;
                }
                Step::Repeat { length, times } => {
                    if walker.place.repeats(times) {
                        walker.place.step -= length;
                        continue;
                    }
                }
                Step::If { ref bits, ref value, length } => {
                    if !holds(&walker.path.bits, bits.clone(), value) {
                        walker.place.step += length;
                    }
                }
            }
            walker.place.step += 1;
        }
        Ok(())
    }

    fn work_through(
        &mut self,
        batch: &Batch,
        pace: f64,
        is_last: bool,
        walker: &mut Walker,
    ) -> Result<()> {
        loop {
            let Walker { state, place, share, .. } = walker;
            let agenda = place.agenda.get_or_insert_with(|| Agenda::new(batch));
            self.job.watch.checkpoint()?;
            self.job.watch.progress(self.progress.min(1.0));
            let (before, count) = (agenda.done, STRIDE.min(batch.tasks.len() - agenda.done));
            if count == 0 {
                place.agenda = None;
                return Ok(());
            }
            self.meter.advance_to(place.position + pace * count as f64);
            let pause = agenda.advance(count, batch, state, self.machine())?;
            let done = (agenda.done - before) as f64;
            place.position += pace * done;
            self.progress += *share * pace * done;
            self.meter.charge(2.0 * SECONDS_PER_GATE * done)?;
            let (machine, is_exact) = (self.machine(), self.job.options.is_exact());
            let random = &mut self.readout.random;
            let others = match pause {
                Pause::Rest => continue,
                Pause::Read(witness, bit) => {
                    Vec::from_iter(walker.read((witness, bit), is_exact, random, machine)?)
                }
                Pause::Grown(qubit) if is_last && !is_exact && walker.path.shots > 0 => {
                    walker.divide(qubit, batch, random, machine)?
                }
                Pause::Grown(_) => continue,
            };
            for other in others {
                self.unsampled_paths += usize::from(walker.path.shots.min(other.path.shots) == 0);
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

fn holds(bits: &Bits, register: Range<usize>, value: &BigUint) -> bool {
    value.bits() <= register.len() as u64
        && register.zip(0..).all(|(place, digit)| bits.get(place) == value.bit(digit))
}
