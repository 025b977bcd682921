//! A circuit as flat lists of steps, so that a path through it can be paused and resumed.
//!
//! A long circuit is cut into sections, and each is planned only when a path reaches it. So the
//! memory that planning takes does not grow with the file.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::batch::{Batch, BatchBuilder};
use super::loops::Loop;
use crate::Result;
use crate::analysis::Piece;
use crate::circuit::{Conditional, Instruction, Unitary};
use crate::sim::Job;
use crate::sim::limits;

/// The most gates in a section, unless one call has more.
const MAX_SECTION: f64 = (1 << 19) as f64;

/// The most measurements and resets in one batch.
pub const MAX_RECORDS: usize = 1 << 10;

/// The fewest gates in a round of a loop that was written out flat. Nothing is lifted across the
/// seam between two rounds, so a shorter one takes several copies.
const MIN_LOOP_BODY: f64 = 512.0;

/// The least time that a gate takes, on any state.
pub const SECONDS_PER_GATE: f64 = 2e-8;

/// Some of the job's instructions, to be run so many times in a row.
pub struct Section {
    instructions: Range<usize>,
    times: u64,
    /// How many gates that applies.
    pub gates: f64,
}

pub enum PlanStep {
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
    /// Ends the first branch of an `if`, and skips the `length` steps of the other.
    Skip {
        length: usize,
    },
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<PlanStep>,
    /// How many tasks a path does, if every condition holds.
    pub tasks: f64,
    pub bytes: usize,
}

/// Cuts a job into sections, of which one may be a loop. Fails if the circuit is plainly out of reach.
pub fn sections(job: &Job) -> Result<Vec<Section>> {
    let size = |range: Range<usize>| size(&job.instructions[range], job);
    let all = job.instructions.len();
    let found = Loop::find(&job.instructions).and_then(|Loop { body, times }| {
        let copies = (MIN_LOOP_BODY / size(body.clone()).0).ceil().max(1.0) as usize;
        let start = body.start + times % copies * body.len();
        let body = start..start + copies * body.len();
        (times / copies > 1).then_some(Loop { body, times: times / copies })
    });
    let straight = |range: Range<usize>| {
        let (mut parts, mut start, mut held) = (Vec::new(), range.start, 0.0);
        for end in range.start + 1..=range.end {
            held += size(end - 1..end).1;
            if held >= MAX_SECTION || end == range.end {
                parts.push((start..end, 1));
                (start, held) = (end, 0.0);
            }
        }
        parts
    };
    let parts = match found {
        None => straight(0..all),
        Some(found) => {
            let (head, tail) = (straight(0..found.body.start), straight(found.end()..all));
            [head, vec![(found.body, found.times as u64)], tail].concat()
        }
    };
    let (mut sections, mut most_held) = (Vec::new(), 0.0_f64);
    for (instructions, times) in parts {
        let (applied, held) = size(instructions.clone());
        sections.push(Section { instructions, times, gates: applied * times as f64 });
        most_held = most_held.max(held);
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
        Instruction::If(conditional) => size(&conditional.governed().collect_vec(), job),
        Instruction::Apply(_) | Instruction::Measure(..) | Instruction::Reset(_) => (1.0, 1.0),
    };
    instructions.iter().map(size).fold((0.0, 0.0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
}

struct Planner<'a> {
    job: &'a Job<'a>,
    plan: Plan,
    builder: BatchBuilder,
    /// How often a path runs the steps that are being added.
    rounds: f64,
}

impl Plan {
    pub fn of(section: &Section, job: &Job) -> Result<Self> {
        let mut planner =
            Planner { job, plan: Self::default(), builder: BatchBuilder::default(), rounds: 1.0 };
        let instructions = &job.instructions[section.instructions.clone()];
        planner.repeat(section.times, |planner| planner.add_instructions(instructions))?;
        Ok(planner.plan)
    }
}

impl Planner<'_> {
    fn end_batch(&mut self) -> Result<()> {
        if !self.builder.ops.is_empty() {
            self.job.watch.checkpoint()?;
            let batch = std::mem::take(&mut self.builder).finish(self.job.width);
            self.plan.tasks += self.rounds * batch.tasks.len() as f64;
            self.plan.bytes += batch.bytes();
            self.plan.steps.push(PlanStep::Batch(batch));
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
        self.plan
            .steps
            .extend((length > 0 && times > 1).then_some(PlanStep::Repeat { length, times }));
        Ok(())
    }

    fn add_instructions(&mut self, instructions: &[&Instruction]) -> Result<()> {
        let both_apply =
            |a: &&Instruction, b: &&Instruction| a.as_unitary().and(b.as_unitary()).is_some();
        for run in instructions.chunk_by(both_apply) {
            if self.builder.records.len() == MAX_RECORDS {
                self.end_batch()?;
            }
            match *run[0] {
                Instruction::Apply(_) => {
                    let unitaries = run.iter().filter_map(|instruction| instruction.as_unitary());
                    self.add_pieces(self.job.expander.pieces(unitaries))?;
                }
                Instruction::Measure(qubit, bit) => {
                    self.builder.record(qubit, Some(bit), self.job.width)
                }
                Instruction::Reset(qubit) => self.builder.record(qubit, None, self.job.width),
                Instruction::If(ref conditional) => self.add_conditional(conditional)?,
            }
        }
        Ok(())
    }

    fn add_conditional(&mut self, conditional: &Conditional) -> Result<()> {
        let mut add = |instructions: &[Instruction]| -> Result<usize> {
            self.add_instructions(&instructions.iter().collect_vec())?;
            self.end_batch()?;
            Ok(self.plan.steps.len())
        };
        let (start, mut middle) = (add(&[])?, add(&conditional.body)?);
        let length = add(&conditional.otherwise)? - middle;
        if length > 0 {
            self.plan.steps.insert(middle, PlanStep::Skip { length });
            middle += 1;
        }
        let register = self.job.measurements.registers[conditional.register.index()].clone();
        let (bits, value) = (conditional.bits(register), conditional.value.clone());
        self.plan.steps.insert(start, PlanStep::If { bits, value, length: middle - start });
        Ok(())
    }

    fn add_pieces(&mut self, pieces: Vec<Piece>) -> Result<()> {
        for piece in pieces {
            match piece {
                Piece::Ops(ops) if self.builder.ops.is_empty() => self.builder.ops = ops,
                Piece::Ops(ops) => self.builder.ops.extend(ops),
                Piece::Repeat(body, times) => {
                    self.repeat(times, |planner| planner.add_pieces(body))?
                }
            }
        }
        Ok(())
    }
}
