//! The probabilities of one factor, summed over its qubits that are not measured.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::amplitudes::Amplitudes;
use super::context::{Context, TASK};
use super::dense::{Buffer, Dense};
use super::sparse::{Sparse, mask_of};
use crate::Result;
use crate::analysis::ops::NEGLIGIBLE;
use crate::bits::ones;
use crate::circuit::Qubit;
use crate::sim::bits::Bits;
use crate::sim::limits;

pub struct Marginal {
    /// A weight for each *place*.
    weights: Buffer,
    length: usize,
    states: States,
}

/// The values of the measured qubits at each place.
enum States {
    /// The bits of a place are these qubits.
    Slots(Vec<Qubit>),
    /// A place is an entry. The index gives the place of each basis state, if exact odds are asked.
    Entries(Sparse, FxHashMap<Vec<u32>, usize>),
}

impl Marginal {
    /// Unless it `is_exact`, a basis state may have several places.
    pub fn of(
        amplitudes: Amplitudes,
        is_measured: impl Fn(Qubit) -> bool,
        is_exact: bool,
        context: Context,
    ) -> Result<Self> {
        context.charge(3.0, amplitudes.len())?;
        match amplitudes {
            Amplitudes::Dense(dense) => Ok(Self::of_dense(dense, is_measured)),
            Amplitudes::Sparse(sparse) => Self::of_sparse(sparse, is_measured, is_exact, context),
        }
    }

    fn of_dense(mut dense: Dense, is_measured: impl Fn(Qubit) -> bool) -> Self {
        let im = dense.parts.drain(1..).next();
        dense.parts[0].par_chunks_mut(TASK).enumerate().for_each(|(number, values)| {
            values.iter_mut().for_each(|re| *re *= *re);
            let im = im.as_ref().map_or(&[][..], |im| &im[number * TASK..]);
            values.iter_mut().zip(im).for_each(|(sum, im)| *sum += im * im);
        });
        for bit in (0..dense.qubits.len()).rev() {
            if !is_measured(dense.qubits[bit]) {
                dense.remove(bit, |[zero, one]| zero + one);
            }
        }
        let (length, weights) = (dense.len(), dense.parts.remove(0));
        Self { weights, length, states: States::Slots(dense.qubits) }
    }

    fn of_sparse(
        mut sparse: Sparse,
        is_measured: impl Fn(Qubit) -> bool,
        is_exact: bool,
        context: Context,
    ) -> Result<Self> {
        let (length, memory) = (sparse.len(), context.memory.less(sparse.bytes()));
        let mut weights = Buffer::zeros(length, memory)?;
        for (weight, amplitude) in weights.iter_mut().zip(&sparse.amplitudes) {
            *weight = amplitude.norm_sqr();
        }
        for column in &mut sparse.columns {
            let measured = column.qubits(column.own).filter(|&qubit| is_measured(qubit));
            column.own = measured.map(mask_of).sum();
        }
        sparse.columns.retain(|column| column.own != 0);

        let mut index = FxHashMap::default();
        for entry in 0..if is_exact { length } else { 0 } {
            if entry % TASK == 0 {
                context.charge(100.0, TASK.min(length))?;
                context.watch.checkpoint()?;
                memory.check((index.len() * (96 + sparse.entry_bytes())) as f64)?;
                index.try_reserve(TASK.min(length)).map_err(|_| limits::denied())?;
            }
            let key = sparse.columns.iter().map(|column| column.values[entry] & column.own);
            let first = *index.entry(key.collect()).or_insert(entry);
            let weight = std::mem::take(&mut weights[entry]);
            weights[first] += weight;
        }
        Ok(Self { weights, length, states: States::Entries(sparse, index) })
    }

    pub fn weights(&self) -> &[f64] {
        &self.weights[..self.length]
    }

    pub fn bytes(&self) -> usize {
        match &self.states {
            States::Slots(_) => self.weights.bytes(),
            States::Entries(sparse, _) => self.weights.bytes() + sparse.bytes(),
        }
    }

    /// Flips each qubit that is 1 at this place.
    pub fn flip(&self, place: usize, state: &mut Bits) {
        match &self.states {
            States::Slots(qubits) => {
                ones(place as u64).for_each(|bit| state.flip(qubits[bit].index()))
            }
            States::Entries(sparse, _) => {
                for column in &sparse.columns {
                    let bits = u64::from(column.values[place] & column.own);
                    state.0[column.number as usize / 2] ^= bits << (column.number % 2 * 32);
                }
            }
        }
    }

    /// The place with the values that this factor's qubits have in `state`.
    pub fn place(&self, state: &Bits) -> Option<usize> {
        match &self.states {
            States::Slots(qubits) => {
                let value = |qubit: &Qubit| usize::from(state.get(qubit.index()));
                Some(qubits.iter().rev().fold(0, |slot, qubit| slot << 1 | value(qubit)))
            }
            States::Entries(sparse, index) => {
                let key = sparse.columns.iter().map(|column| {
                    let set = column.qubits(column.own).filter(|qubit| state.get(qubit.index()));
                    set.map(mask_of).sum()
                });
                index.get(&key.collect::<Vec<u32>>()).copied()
            }
        }
    }

    /// Up to `count` of the possible places, the likeliest first.
    pub fn likeliest(&self, count: usize) -> Vec<usize> {
        let weights = self.weights();
        let possible = weights.iter().positions(|&weight| weight > NEGLIGIBLE);
        let count = count.min(possible.clone().count());
        possible
            .k_largest_by(count, |&a, &b| weights[a].total_cmp(&weights[b]).then(b.cmp(&a)))
            .collect()
    }
}
