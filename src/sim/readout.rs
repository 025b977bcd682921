//! From final states to counts and probabilities, keyed as Qiskit keys them.

use std::cmp::Ordering;
use std::ops::AddAssign;

use itertools::Itertools;
use rand::SeedableRng;
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::limits::{self, Memory};
use super::measurements::Measurements;
use super::sampling::Random;
use super::{Method, Options, Outcome};
use crate::Result;

/// The odds of each value of the measured qubits. Other qubits are 0 in every state.
pub trait Distribution {
    /// Tells `visit` of each state that is drawn, and how often. It may hear of a state twice.
    fn sample(&self, shots: u64, random: &mut Random, visit: &mut Visit<u64>) -> Result<()>;

    /// Tells `visit` once of each possible state, or at least of the `count` likeliest.
    fn likeliest(&self, count: usize, visit: &mut Visit<f64>) -> Result<()>;

    fn probability(&self, state: &Bits) -> f64;
}

pub type Visit<'a, T> = dyn FnMut(&Bits, T) -> Result<()> + 'a;

/// The part of a run that measurements in mid-circuit have sent one way.
#[derive(Clone)]
pub struct Path {
    pub bits: Bits,
    pub shots: u64,
    pub probability: f64,
}

pub struct Readout<'a> {
    options: &'a Options,
    measurements: &'a Measurements,
    pub random: Random,
    counts: Totals<u64>,
    probabilities: Totals<f64>,
    /// The bits of each probe that is a key of this circuit, and its probability so far.
    probes: Vec<(Option<Bits>, f64)>,
}

impl<'a> Readout<'a> {
    pub fn new(measurements: &'a Measurements, options: &'a Options) -> Self {
        let memory = Memory::new(options.max_memory);
        // An outcome is held as bits in a table, and then as text in a list.
        let room = memory.room_for(128 + 2 * measurements.width());
        Self {
            options,
            measurements,
            random: Random::seed_from_u64(options.seed),
            counts: Totals { totals: FxHashMap::default(), room, memory },
            probabilities: Totals { totals: FxHashMap::default(), room, memory },
            probes: options.probes.iter().map(|key| (measurements.parse_key(key), 0.0)).collect(),
        }
    }

    pub fn whole_run(&self) -> Path {
        let bits = Bits::zeros(self.measurements.width());
        Path { bits, shots: self.options.shots, probability: 1.0 }
    }

    /// Adds the outcomes at the end of a path.
    pub fn record(&mut self, path: &Path, distribution: &dyn Distribution) -> Result<()> {
        let outcome = |state: &Bits| self.measurements.outcome(state, &path.bits);
        let count = &mut |state: &Bits, shots| self.counts.add(outcome(state), shots);
        distribution.sample(path.shots, &mut self.random, count)?;

        if let Some(top) = self.options.top {
            // Where paths share outcomes, the likeliest in all may be the likeliest on none.
            let wanted = if path.probability == 1.0 { top } else { usize::MAX };
            let totals = &mut self.probabilities;
            distribution.likeliest(wanted.min(totals.room) + 1, &mut |state, probability| {
                totals.add(outcome(state), probability * path.probability)
            })?;
        }
        for (bits, total) in &mut self.probes {
            let Some(bits) = bits else { continue };
            let state = self.measurements.state_behind(bits);
            if outcome(&state) == *bits {
                *total += distribution.probability(&state) * path.probability;
            }
        }
        Ok(())
    }

    pub fn finish(self, method: Method) -> Outcome {
        let top = self.options.top.unwrap_or(0);
        let is_complete = self.probabilities.totals.len() <= top;
        let probabilities = self.probabilities.ranked(top, self.measurements, f64::total_cmp);
        let listed: f64 = probabilities.iter().map(|(_, probability)| probability).sum();
        Outcome {
            method,
            counts: self.counts.ranked(usize::MAX, self.measurements, u64::cmp),
            probabilities: probabilities.into_iter().map(|(key, p)| (key, p.min(1.0))).collect(),
            remainder: if is_complete { 0.0 } else { (1.0 - listed).max(0.0) },
            probed: self.probes.into_iter().map(|(_, total)| total.min(1.0)).collect(),
            measured_all: self.measurements.is_implied,
        }
    }
}

struct Totals<T> {
    totals: FxHashMap<Bits, T>,
    room: usize,
    memory: Memory,
}

impl<T: AddAssign + Default> Totals<T> {
    fn add(&mut self, outcome: Bits, amount: T) -> Result<()> {
        self.totals.try_reserve(1).map_err(|_| limits::denied())?;
        *self.totals.entry(outcome).or_default() += amount;
        if self.totals.len() > self.room { Err(self.memory.exhausted()) } else { Ok(()) }
    }

    /// The largest totals, with ties in the order of their keys.
    fn ranked(
        self,
        count: usize,
        measurements: &Measurements,
        compare: impl Fn(&T, &T) -> Ordering,
    ) -> Vec<(String, T)> {
        let by_key = |a: &Bits, b: &Bits| a.0.iter().rev().cmp(b.0.iter().rev());
        let totals = self.totals.into_iter();
        let ranked =
            totals.sorted_unstable_by(|a, b| compare(&b.1, &a.1).then_with(|| by_key(&a.0, &b.0)));
        ranked.take(count).map(|(bits, total)| (measurements.key(&bits), total)).collect()
    }
}
