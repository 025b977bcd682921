//! A circuit as a flat list of steps, so that a path through it can be paused and resumed.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::schedule;
use crate::Result;
use crate::analysis::ops::Op;
use crate::analysis::{self, Piece, repeated_ending};
use crate::circuit::{Bit, Instruction, Qubit, Unitary};
use crate::sim::limits;
use crate::sim::sliced::Stretch;
use crate::sim::{Job, as_unitary, product};

/// The most ops that are simplified together, which bounds the memory that this takes.
const MAX_BATCH: usize = 1 << 20;

/// The most ops in one layer, so that progress shows.
const MAX_LAYER: usize = 1 << 10;

/// A shorter loop would lose more at its seams, where nothing is fused, than it saves in planning.
const MIN_ROLLED: usize = 1 << 8;

pub enum Step {
    Layer(Vec<Op>),
    /// Flips and phases, both as they are and compiled.
    Stretch(Vec<Op>, Box<Stretch>),
    /// Ends a loop over the `length` steps before it.
    Repeat {
        length: usize,
        times: u64,
    },
    Measure(Qubit, Bit),
    Reset(Qubit),
    /// Skips the next `length` steps unless the bits hold the value.
    If {
        bits: Range<usize>,
        value: BigUint,
        length: usize,
    },
}

impl Step {
    /// Roughly the seconds that one core takes, on a dense state of so many amplitudes.
    pub fn seconds(&self, amplitudes: f64) -> f64 {
        let (fixed, each) = match self {
            Self::Layer(ops) => (5e-8 * ops.len() as f64, 1e-9 + 3e-10 * ops.len() as f64),
            Self::Stretch(_, stretch) => {
                (2048.0 * stretch.seconds_per_state(), 2e-10 + stretch.seconds_per_state())
            }
            Self::Measure(..) | Self::Reset(_) => (1e-6, 5e-9),
            Self::Repeat { .. } | Self::If { .. } => (0.0, 0.0),
        };
        5e-8 + fixed + each * amplitudes
    }
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// For each step, how often one path runs it.
    runs: Vec<f64>,
    /// How many amplitudes the opening gates make.
    pub opening_size: f64,
}

impl Plan {
    pub fn new(job: &Job) -> Result<Self> {
        let mut unitaries = Vec::new();
        job.instructions.iter().for_each(|instruction| gather(instruction, &mut unitaries));
        let size = job.expander.size(unitaries);
        limits::check_time(size.applied * 1e-9)?;
        job.check_expansion(size.held)?;

        let mut plan = Self { steps: Vec::new(), runs: Vec::new(), opening_size: 1.0 };
        plan.add_instructions(&job.instructions, job)?;
        let layers = plan.steps.iter().map_while(|step| match step {
            Step::Layer(ops) => Some(ops),
            _ => None,
        });
        plan.opening_size = product::opening_size(layers.flatten(), job.width);
        Ok(plan)
    }

    /// Roughly the seconds that one core takes for one path, if the state keeps this size.
    pub fn seconds(&self, amplitudes: f64) -> f64 {
        self.steps.iter().zip(&self.runs).map(|(step, runs)| step.seconds(amplitudes) * runs).sum()
    }

    fn add(&mut self, step: Step) {
        self.steps.push(step);
        self.runs.push(1.0);
    }

    fn add_instructions(&mut self, instructions: &[&Instruction], job: &Job) -> Result<()> {
        let both_apply = |a: &&_, b: &&_| as_unitary(a).and(as_unitary(b)).is_some();
        for run in instructions.chunk_by(both_apply) {
            match run[0] {
                Instruction::Apply(_) => {
                    let unitaries = run.iter().filter_map(|instruction| as_unitary(instruction));
                    self.add_pieces(rolled(&unitaries.collect_vec(), job), job)?;
                }
                &Instruction::Measure(qubit, bit) => self.add(Step::Measure(qubit, bit)),
                &Instruction::Reset(qubit) => self.add(Step::Reset(qubit)),
                Instruction::If(conditional) => {
                    let start = self.steps.len();
                    self.add_instructions(&conditional.body.iter().collect_vec(), job)?;
                    let bits = job.measurements.registers[conditional.register.index()].clone();
                    let (value, length) = (conditional.value.clone(), self.steps.len() - start);
                    self.add(Step::If { bits, value, length });
                    self.steps[start..].rotate_right(1);
                    self.runs[start..].rotate_right(1);
                }
            }
        }
        Ok(())
    }

    fn add_pieces(&mut self, pieces: Vec<Piece>, job: &Job) -> Result<()> {
        for piece in pieces {
            match piece {
                Piece::Ops(ops) => {
                    for batch in &ops.into_iter().chunks(MAX_BATCH) {
                        job.watch.checkpoint()?;
                        self.add_ops(batch.collect(), job.width);
                    }
                }
                Piece::Repeat(body, times) => {
                    let start = self.steps.len();
                    self.add_pieces(body, job)?;
                    if self.steps.len() > start {
                        self.add(Step::Repeat { length: self.steps.len() - start, times });
                        self.runs[start..].iter_mut().for_each(|runs| *runs *= times as f64);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_ops(&mut self, ops: Vec<Op>, width: usize) {
        // The passes take time for each wire, which a few gates in a wide circuit would not repay.
        let groups = if ops.len() * 16 < width || ops.len() < 3 {
            vec![ops]
        } else {
            schedule::alternate(analysis::simplify(ops, width), width)
        };
        for (place, ops) in groups.into_iter().enumerate().filter(|(_, ops)| !ops.is_empty()) {
            if place % 2 == 1 {
                let stretch = Box::new(Stretch::compile(&ops));
                self.add(Step::Stretch(ops, stretch));
            } else {
                for layer in &schedule::fuse(ops).into_iter().chunks(MAX_LAYER) {
                    self.add(Step::Layer(layer.collect()));
                }
            }
        }
    }
}

/// The pieces of a run of gates. A long ending that repeats becomes a loop, and is planned once.
fn rolled(unitaries: &[&Unitary], job: &Job) -> Vec<Piece> {
    let pieces = |part: &[&Unitary]| job.expander.pieces(part.iter().copied());
    let ending = repeated_ending(unitaries).filter(|&(period, _)| period >= MIN_ROLLED);
    let Some((period, times)) = ending else { return pieces(unitaries) };
    let (head, tail) = unitaries.split_at(unitaries.len() - period * times);
    let repeat = Piece::Repeat(pieces(&tail[..period]), times as u64);
    pieces(head).into_iter().chain([repeat]).collect()
}

fn gather<'a>(instruction: &'a Instruction, unitaries: &mut Vec<&'a Unitary>) {
    match instruction {
        Instruction::If(conditional) => {
            conditional.body.iter().for_each(|guarded| gather(guarded, unitaries));
        }
        _ => unitaries.extend(as_unitary(instruction)),
    }
}
