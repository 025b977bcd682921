//! Finds the iterations of a search, and their parts, from the outlines of its gates.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::expand::{Expander, Step};
use crate::analysis::repetition::repeated_ending;
use crate::circuit::{Gate, Unitary};

/// How many ways to cut a circuit are offered.
const MAX_CUTS: usize = 16;

/// A circuit as `head`, and then `body` so many times.
pub struct Loop<'a> {
    pub head: &'a [&'a Unitary],
    pub body: Vec<Unitary>,
    pub times: u64,
}

/// A circuit's steps, less some copies of the part that it ends by repeating.
pub struct Abridged {
    pub steps: Vec<Step>,
    /// The number of steps in that part.
    unit: usize,
    copies_left_out: u64,
}

/// A circuit as `preparation`, and then the other four parts so many times.
#[derive(Clone, Copy, Default)]
pub struct Cut<'a> {
    pub preparation: &'a [Step],
    pub oracle: &'a [Step],
    pub unprepare: &'a [Step],
    pub core: &'a [Step],
    pub prepare: &'a [Step],
    pub iterations: u64,
}

impl<'a> Loop<'a> {
    pub fn of(unitaries: &'a [&'a Unitary]) -> Self {
        if let [head @ .., Unitary::Call(call)] = unitaries
            && call.times.bits() > 1
        {
            let body = vec![Unitary::call(call.block, call.qubits.clone(), 1_u8)];
            return Self { head, body, times: call.times.to_u64().unwrap_or(u64::MAX) };
        }
        let (period, times) = repeated_ending(unitaries).unwrap_or_default();
        let (head, tail) = unitaries.split_at(unitaries.len() - period * times);
        Self { head, body: tail[..period].iter().copied().cloned().collect(), times: times as u64 }
    }

    /// The head, and the body twice.
    pub fn opening(&self) -> impl Iterator<Item = &Unitary> {
        self.head.iter().copied().chain(&self.body).chain(&self.body)
    }
}

impl Abridged {
    /// The caller has checked the size of the [opening](Loop::opening).
    pub fn new(circuit: &Loop, expander: &Expander) -> Self {
        let unit = expander.steps(&circuit.body);
        let mut steps = expander.steps(circuit.head.iter().copied());
        steps.extend(unit.iter().chain(&unit).cloned());
        Self { steps, unit: unit.len(), copies_left_out: circuit.times.saturating_sub(2) }
    }

    pub fn is_whole(&self) -> bool {
        self.copies_left_out == 0
    }

    /// The cuts worth trying: those of the longest repetition, and then single iterations.
    pub fn cuts(&self) -> Vec<Cut<'_>> {
        // The oracle and the core may be alike, so that an iteration is two periods.
        let ending = repeated_ending(&self.steps).into_iter();
        let periods = ending.flat_map(|(period, times)| [(period, times), (2 * period, times / 2)]);
        let repeated = periods.filter_map(|(period, times)| {
            let left_out = self.copies_left_out.saturating_mul((self.unit / period) as u64);
            let (preparation, rest) = self.steps.split_at(self.steps.len() - period * times);
            let reading = (preparation, &rest[..period], left_out.saturating_add(times as u64));
            (self.is_whole() || self.unit.is_multiple_of(period)).then_some(reading)
        });
        let singles = if self.is_whole() { self.mirrored_ends() } else { Vec::new() };
        let singles = singles.into_iter().rev().map(|length| {
            let (preparation, iteration) = self.steps.split_at(length);
            (preparation, iteration, 1)
        });
        let readings = repeated.chain(singles).take(MAX_CUTS);
        let cuts =
            readings.flat_map(|(preparation, rest, times)| Cut::all(preparation, rest, times));
        cuts.take(MAX_CUTS * MAX_CUTS).collect()
    }

    /// The lengths for which the start and the end have the same outlines, as a preparation has.
    fn mirrored_ends(&self) -> Vec<usize> {
        let mut difference = 0_u64;
        let ends = self.steps.iter().zip(self.steps.iter().rev()).take(self.steps.len() / 3);
        let mut balances = |(first, last)| {
            difference = difference.wrapping_add(outline(first)).wrapping_sub(outline(last));
            difference == 0
        };
        ends.zip(1..).filter(|&(pair, _)| balances(pair)).map(|(_, length)| length).collect()
    }
}

impl<'a> Cut<'a> {
    /// The cuts in which the outlines of `unprepare` and `prepare` are among the preparation's.
    fn all(
        preparation: &'a [Step],
        iteration: &'a [Step],
        iterations: u64,
    ) -> impl Iterator<Item = Self> {
        let mut unmatched = FxHashMap::<u64, usize>::default();
        preparation.iter().for_each(|step| *unmatched.entry(outline(step)).or_default() += 1);
        let is_matched = |step: &&Step| {
            let left = unmatched.entry(outline(step)).or_default();
            left.checked_sub(1).map(|fewer| *left = fewer).is_some()
        };
        let length = iteration.iter().rev().take_while(is_matched).count();
        let (rest, prepare) = iteration.split_at(iteration.len() - length);
        windows_like(prepare, rest).into_iter().map(move |window| Self {
            preparation,
            oracle: &rest[..window.start],
            core: &rest[window.end..],
            unprepare: &rest[window],
            prepare,
            iterations,
        })
    }

    /// Whether `unprepare` undoes `prepare` step by step. This is no guess.
    pub fn is_mirrored(&self, expander: &Expander) -> bool {
        self.unprepare.len() == self.prepare.len()
            && expander.undo_each_other(self.unprepare.iter().rev().zip(self.prepare))
    }
}

/// The runs of `steps` that have the outlines of `pattern`, in any order.
fn windows_like(pattern: &[Step], steps: &[Step]) -> Vec<Range<usize>> {
    if pattern.is_empty() {
        return Vec::new();
    }
    let wanted = pattern.iter().map(outline).fold(0, u64::wrapping_add);
    let mut sums = vec![0_u64];
    for (place, step) in steps.iter().enumerate() {
        sums.push(sums[place].wrapping_add(outline(step)));
    }
    let matches = |window: &[u64]| window[pattern.len()].wrapping_sub(window[0]) == wanted;
    let starts = sums.windows(pattern.len() + 1).positions(matches);
    starts.map(|start| start..start + pattern.len()).collect()
}

/// A hash of a step's qubits and of whether it may branch, which its inverse shares. Sums of them
/// suggest where to look; nothing is concluded from them.
fn outline(step: &Step) -> u64 {
    let hash = match step {
        Step::Gate(gate) => {
            let branches = matches!(gate, Gate::H(_) | Gate::Rx(..) | Gate::Ry(..) | Gate::U(..));
            FxBuildHasher.hash_one((branches, &gate.qubits()[..]))
        }
        Step::Block(_, qubits) => FxBuildHasher.hash_one((false, &qubits[..])),
    };
    // This hash is nearly linear, so sums of different ones would often agree.
    (hash ^ hash >> 29).wrapping_mul(hash | 1)
}
