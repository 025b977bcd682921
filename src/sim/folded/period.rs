//! Finds where the iterations of a search begin and how many there are, however they are written.

use std::hash::BuildHasher;

use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use super::Failure;
use crate::analysis::ops::Op;
use crate::analysis::repeated_ending;
use crate::circuit::Unitary;
use crate::sim::Job;

/// A circuit's ops, less some copies of the part that it ends by repeating.
pub struct Abridged {
    pub ops: Vec<Op>,
    /// The number of ops in that part.
    unit: usize,
    copies_left_out: u64,
}

/// One way to read a circuit: `preparation`, and then `iteration` so many times.
pub struct Reading<'a> {
    pub preparation: &'a [Op],
    pub iteration: &'a [Op],
    pub times: u64,
}

impl Abridged {
    pub fn new(unitaries: &[&Unitary], job: &Job) -> Result<Self, Failure> {
        let once;
        let (head, unit, times) = match unitaries {
            [head @ .., Unitary::Call(call)] if call.times.bits() > 1 => {
                once = Unitary::call(call.block, call.qubits.clone(), 1_u8);
                (head, &[&once][..], call.times.to_u64().unwrap_or(u64::MAX))
            }
            _ => {
                let (period, times) = repeated_ending(unitaries).unwrap_or_default();
                let (head, tail) = unitaries.split_at(unitaries.len() - period * times);
                (head, &tail[..period], times as u64)
            }
        };
        let kept = [head, unit, unit].concat();
        if job.check_expansion(job.expander.size(kept).applied).is_err() {
            return Err(Failure::Unfit("its gates are too many to compare"));
        }
        let unit = job.expander.unroll(unit.iter().copied());
        let mut ops = job.expander.unroll(head.iter().copied());
        ops.extend(unit.iter().chain(&unit).cloned());
        Ok(Self { ops, unit: unit.len(), copies_left_out: times.saturating_sub(2) })
    }

    pub fn is_whole(&self) -> bool {
        self.copies_left_out == 0
    }

    /// The readings worth trying: the longest repetition, and then single iterations.
    pub fn readings(&self) -> impl Iterator<Item = Reading<'_>> {
        let repeated = repeated_ending(&self.ops).and_then(|(period, times)| {
            let left_out = self.copies_left_out.saturating_mul((self.unit / period) as u64);
            let (preparation, rest) = self.ops.split_at(self.ops.len() - period * times);
            let times = left_out.saturating_add(times as u64);
            let reading = Reading { preparation, iteration: &rest[..period], times };
            (self.is_whole() || self.unit.is_multiple_of(period)).then_some(reading)
        });
        let single = self.mirrored_ends().into_iter().rev().map(|length| {
            let (preparation, iteration) = self.ops.split_at(length);
            Reading { preparation, iteration, times: 1 }
        });
        repeated.into_iter().chain(single.filter(|_| self.is_whole()))
    }

    /// The lengths for which the start and the end have the same outlines, as a preparation has.
    fn mirrored_ends(&self) -> Vec<usize> {
        let mut difference = 0_u64;
        let ends = self.ops.iter().zip(self.ops.iter().rev()).take(self.ops.len() / 3);
        let mut balances = |(first, last)| {
            difference = difference.wrapping_add(outline(first)).wrapping_sub(outline(last));
            difference == 0
        };
        ends.zip(1..).filter(|&(pair, _)| balances(pair)).map(|(_, length)| length).collect()
    }
}

/// A hash of an op's kind and qubits, which its inverse shares. Sums of them suggest where to look;
/// nothing is concluded from them.
pub fn outline(op: &Op) -> u64 {
    let hash = FxBuildHasher.hash_one((op.is_branch(), op.target(), op.controls()));
    // This hash is nearly linear, so sums of different ones would often agree.
    (hash ^ hash >> 29).wrapping_mul(hash | 1)
}
