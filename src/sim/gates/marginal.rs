//! The probabilities of a final state, summed over the qubits that are not measured.

use itertools::Itertools;
use rayon::prelude::*;

use super::dense::{self, BATCH, Dense, Layout};
use super::sparse::Sparse;
use crate::Result;
use crate::analysis::ops::NEGLIGIBLE;
use crate::sim::bits::{self, Bits};
use crate::sim::limits::Memory;
use crate::sim::readout::{Distribution, Visit};
use crate::sim::sampling::{Random, Urn};

pub struct Marginal {
    weights: Vec<f64>,
    states: States,
}

/// The basis state that goes with each weight.
enum States {
    Slots(Layout),
    /// States of so many words each, in order.
    Listed {
        words: usize,
        states: Vec<u64>,
    },
}

impl Marginal {
    pub fn of_dense(Dense { mut layout, mut parts }: Dense, measured: &Bits) -> Self {
        let mut weights = parts.remove(0);
        weights.par_iter_mut().with_min_len(BATCH).for_each(|re| *re *= *re);
        if let Some(im) = parts.pop() {
            weights
                .par_iter_mut()
                .zip(im)
                .with_min_len(BATCH)
                .for_each(|(sum, im)| *sum += im * im);
        }
        for bit in (0..layout.live.len()).rev() {
            if !measured.get(layout.live[bit].index()) {
                dense::halve(&mut weights, bit, |[zero, one]| zero + one);
                layout.live.remove(bit);
            }
        }
        layout.fixed.keep_only(measured);
        Self { weights, states: States::Slots(layout) }
    }

    pub fn of_sparse(mut sparse: Sparse, measured: &Bits, memory: Memory) -> Result<Self> {
        let words = sparse.words;
        sparse.states.chunks_exact_mut(words).for_each(|state| bits::keep_only(state, measured));
        memory.check(2.0 * sparse.bytes() as f64)?;
        let mut order: Vec<usize> = memory.vec(sparse.len())?;
        order.extend(0..sparse.len());
        order.par_sort_unstable_by_key(|&entry| (sparse.state(entry), entry));

        let (mut weights, mut states) =
            (memory.vec(order.len())?, memory.vec(order.len() * words)?);
        for alike in order.chunk_by(|&a, &b| sparse.state(a) == sparse.state(b)) {
            weights.push(alike.iter().map(|&entry| sparse.amplitudes[entry].norm_sqr()).sum());
            states.extend_from_slice(sparse.state(alike[0]));
        }
        Ok(Self { weights, states: States::Listed { words, states } })
    }

    fn state(&self, place: usize) -> Bits {
        match &self.states {
            States::Slots(layout) => layout.state(place),
            States::Listed { words, states } => Bits(states[place * words..][..*words].into()),
        }
    }

    /// The only place where the state can be.
    fn place(&self, state: &Bits) -> usize {
        if let States::Slots(layout) = &self.states {
            return layout.slot(&state.0);
        }
        let (mut low, mut high) = (0, self.weights.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.state(middle) <= *state { low = middle } else { high = middle }
        }
        low
    }
}

impl Distribution for Marginal {
    fn sample(&self, shots: u64, random: &mut Random, visit: &mut Visit<u64>) -> Result<()> {
        Urn::new(&self.weights)
            .draw(shots, random, &mut |place, shots, _| visit(&self.state(place), shots))
    }

    fn likeliest(&self, count: usize, visit: &mut Visit<f64>) -> Result<()> {
        let possible = self.weights.iter().enumerate().filter(|&(_, &weight)| weight > NEGLIGIBLE);
        possible
            .k_largest_by(count.min(self.weights.len()), |a, b| a.1.total_cmp(b.1))
            .try_for_each(|(place, &weight)| visit(&self.state(place), weight))
    }

    fn probability(&self, state: &Bits) -> f64 {
        let place = self.place(state);
        if self.state(place) == *state { self.weights[place] } else { 0.0 }
    }
}
