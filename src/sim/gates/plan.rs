//! A circuit as flat lists of steps, so that a path through it can be paused and resumed.
//!
//! A long circuit is cut into sections, and each is planned only when a path reaches it. So the
//! memory that planning takes does not grow with the file.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::batch::{Batch, Draft, Spelling};
use crate::Result;
use crate::analysis::{Piece, repeated_ending};
use crate::circuit::{Instruction, Unitary};
use crate::sim::limits;
use crate::sim::{Job, as_unitary};

/// The most gates in a section, unless one call has more.
const MAX_SECTION: f64 = (1 << 19) as f64;

/// The most measurements and resets in one batch.
pub const MAX_WITNESSES: usize = 1 << 10;

/// The fewest gates in a round of a loop that was written out flat. Nothing is lifted across the
/// seam between two rounds, so a shorter one takes several copies.
const MIN_ROUND: f64 = 512.0;

/// The least time that a gate takes, on any state.
pub const SECONDS_PER_GATE: f64 = 2e-8;

/// Some of the job's instructions, to be run so many times in a row.
pub struct Section {
    instructions: Range<usize>,
    times: u64,
    /// How many gates that applies.
    pub gates: f64,
}

pub enum Step {
    Batch(Batch),
    /// Ends a loop over the `length` steps before it.
    Repeat {
        length: usize,
        times: u64,
    },
    /// Skips the next `length` steps unless the bits hold the value.
    If {
        bits: Range<usize>,
        value: BigUint,
        length: usize,
    },
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// How many tasks a path does, if every condition holds.
    pub tasks: f64,
    pub bytes: usize,
}

/// Cuts a job into sections. A long ending that repeats becomes a loop, and is planned once.
/// Fails if the circuit is plainly out of reach.
pub fn sections(job: &Job) -> Result<Vec<Section>> {
    let all = job.instructions.len();
    let (period, times) = repeated_ending(&job.instructions).unwrap_or_default();
    let copies =
        (MIN_ROUND / size(&job.instructions[all - period..], job).0).ceil().max(1.0) as usize;
    let (period, times) =
        if times / copies > 1 { (period * copies, times / copies) } else { (0, 0) };
    let head = all - period * times;

    let (mut sections, mut start, mut held) = (Vec::new(), 0, 0.0);
    let mut add = |instructions: Range<usize>, times: u64| {
        let (applied, held) = size(&job.instructions[instructions.clone()], job);
        sections.push(Section { instructions, times, gates: applied * times as f64 });
        held
    };
    let mut most_held = 0.0_f64;
    for end in 1..=head {
        held += size(&job.instructions[end - 1..end], job).1;
        if held >= MAX_SECTION || end == head {
            most_held = most_held.max(add(start..end, 1));
            (start, held) = (end, 0.0);
        }
    }
    if times > 0 {
        most_held = most_held.max(add(head..head + period, times as u64));
    }
    limits::check_time(
        sections.iter().map(|section| section.gates).sum::<f64>() * SECONDS_PER_GATE,
    )?;
    job.check_expansion(most_held)?;
    Ok(sections)
}

/// How many gates are applied, and how many are held while they are planned.
fn size(instructions: &[&Instruction], job: &Job) -> (f64, f64) {
    let size = |instruction: &&Instruction| match instruction {
        Instruction::Apply(unitary @ Unitary::Call(_)) => {
            let size = job.expander.size([unitary]);
            (size.applied, size.held)
        }
        Instruction::If(conditional) => size(&conditional.body.iter().collect_vec(), job),
        Instruction::Apply(_) | Instruction::Measure(..) | Instruction::Reset(_) => (1.0, 1.0),
    };
    instructions.iter().map(size).fold((0.0, 0.0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
}

struct Planner<'a> {
    job: &'a Job<'a>,
    spelling: Spelling,
    plan: Plan,
    draft: Draft,
    /// How often a path runs the steps that are being added.
    rounds: f64,
}

impl Plan {
    pub fn of(section: &Section, spelling: Spelling, job: &Job) -> Result<Self> {
        let mut planner =
            Planner { job, spelling, plan: Self::default(), draft: Draft::default(), rounds: 1.0 };
        let instructions = &job.instructions[section.instructions.clone()];
        planner.repeat(section.times, |planner| planner.add_instructions(instructions))?;
        Ok(planner.plan)
    }
}

impl Planner<'_> {
    fn end_batch(&mut self) -> Result<()> {
        if !self.draft.ops.is_empty() {
            self.job.watch.checkpoint()?;
            let batch = std::mem::take(&mut self.draft).finish(self.spelling, self.job.width);
            self.plan.tasks += self.rounds * batch.tasks.len() as f64;
            self.plan.bytes += batch.bytes();
            self.plan.steps.push(Step::Batch(batch));
        }
        Ok(())
    }

    fn repeat(&mut self, times: u64, add: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.end_batch()?;
        let (start, rounds) = (self.plan.steps.len(), self.rounds);
        self.rounds *= times as f64;
        add(self)?;
        self.end_batch()?;
        self.rounds = rounds;
        let length = self.plan.steps.len() - start;
        self.plan.steps.extend((length > 0 && times > 1).then_some(Step::Repeat { length, times }));
        Ok(())
    }

    fn add_instructions(&mut self, instructions: &[&Instruction]) -> Result<()> {
        let both_apply = |a: &&_, b: &&_| as_unitary(a).and(as_unitary(b)).is_some();
        for run in instructions.chunk_by(both_apply) {
            if self.draft.witnesses.len() == MAX_WITNESSES {
                self.end_batch()?;
            }
            match *run[0] {
                Instruction::Apply(_) => {
                    let unitaries = run.iter().filter_map(|instruction| as_unitary(instruction));
                    self.add_pieces(self.job.expander.pieces(unitaries))?;
                }
                Instruction::Measure(qubit, bit) => {
                    self.draft.witness(qubit, Some(bit), self.job.width)
                }
                Instruction::Reset(qubit) => self.draft.witness(qubit, None, self.job.width),
                Instruction::If(ref conditional) => {
                    self.end_batch()?;
                    let start = self.plan.steps.len();
                    self.add_instructions(&conditional.body.iter().collect_vec())?;
                    self.end_batch()?;
                    let bits =
                        self.job.measurements.registers[conditional.register.index()].clone();
                    let (value, length) =
                        (conditional.value.clone(), self.plan.steps.len() - start);
                    self.plan.steps.insert(start, Step::If { bits, value, length });
                }
            }
        }
        Ok(())
    }

    fn add_pieces(&mut self, pieces: Vec<Piece>) -> Result<()> {
        for piece in pieces {
            match piece {
                Piece::Ops(ops) if self.draft.ops.is_empty() => self.draft.ops = ops,
                Piece::Ops(ops) => self.draft.ops.extend(ops),
                Piece::Repeat(body, times) => {
                    self.repeat(times, |planner| planner.add_pieces(body))?
                }
            }
        }
        Ok(())
    }
}
