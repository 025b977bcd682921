//! The dense layout: a slot for every value of some qubits.

mod block;
mod buffer;
mod cube;
mod diagonal;
mod eigenbasis;
mod kernel;
mod lanes;
mod sweep;

use num_complex::Complex64;
use rayon::prelude::*;

pub use self::buffer::Buffer;
pub use self::diagonal::Movement;
use self::kernel::Kernel;
use super::context::{Context, TASK};
use crate::Result;
use crate::analysis::ops::{NEGLIGIBLE, Op, ROUNDING, Turn};
use crate::circuit::Qubit;
use crate::sim::limits::Memory;

/// The amplitudes of one qubit's 0 and 1.
pub type Pair = [Complex64; 2];

pub struct Dense {
    /// The qubit that each bit of a slot's index is the value of. Every other qubit is 0.
    pub qubits: Vec<Qubit>,
    /// The real parts, and then the imaginary parts if any gate has made some. A search by plain
    /// Grover iterations never does, which halves its memory and its work.
    pub parts: Vec<Buffer>,
}

impl Dense {
    pub fn zeros(qubits: Vec<Qubit>, is_real: bool, memory: Memory) -> Result<Self> {
        let part_count = if is_real { 1 } else { 2 };
        memory.check(2_f64.powi(qubits.len() as i32) * (part_count * size_of::<f64>()) as f64)?;
        let parts = (0..part_count).map(|_| Buffer::zeros(1 << qubits.len(), memory));
        Ok(Self { parts: parts.collect::<Result<_>>()?, qubits })
    }

    pub fn single(qubit: Qubit, pair: Pair, memory: Memory) -> Result<Self> {
        let pivot = if pair[0].norm_sqr() > pair[1].norm_sqr() { pair[0] } else { pair[1] };
        let pair = pair.map(|amplitude| amplitude * pivot.conj() / pivot.norm_sqr().sqrt());
        let is_real = pair.iter().all(|amplitude| amplitude.im.abs() < ROUNDING);
        let mut dense = Self::zeros(vec![qubit], is_real, memory)?;
        (0..2).for_each(|slot| dense.set(slot, pair[slot]));
        Ok(dense)
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        memory.check(self.bytes() as f64)?;
        let parts = self.parts.iter().map(|part| Buffer::copy(part, memory));
        Ok(Self { qubits: self.qubits.clone(), parts: parts.collect::<Result<_>>()? })
    }

    pub fn len(&self) -> usize {
        1 << self.qubits.len()
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Buffer::bytes).sum()
    }

    pub fn is_real(&self) -> bool {
        self.parts.len() == 1
    }

    pub fn bit_of(&self, qubit: Qubit) -> Option<usize> {
        self.qubits.iter().position(|&own| own == qubit)
    }

    #[inline]
    pub fn amplitude(&self, slot: usize) -> Complex64 {
        Complex64::new(self.parts[0][slot], self.parts.get(1).map_or(0.0, |part| part[slot]))
    }

    /// A real state keeps only the real part.
    #[inline]
    pub fn set(&mut self, slot: usize, amplitude: Complex64) {
        self.parts[0][slot] = amplitude.re;
        if let Some(part) = self.parts.get_mut(1) {
            part[slot] = amplitude.im;
        }
    }

    #[inline]
    pub fn is_occupied(&self, slot: usize) -> bool {
        self.amplitude(slot).norm_sqr() > NEGLIGIBLE
    }

    /// How many slots are occupied: exactly if there are few, and otherwise by a sample.
    pub fn occupancy(&self) -> usize {
        const SAMPLE: usize = 256;
        // An odd step visits no slot twice, and this one spreads over all the bits.
        let slots = (0..self.len().min(SAMPLE)).map(|i| i.wrapping_mul(0x9e37_79b9) % self.len());
        (slots.filter(|&slot| self.is_occupied(slot)).count() * (self.len() / SAMPLE).max(1)).max(1)
    }

    fn make_complex(&mut self, memory: Memory) -> Result<()> {
        if self.is_real() {
            self.parts.push(Buffer::zeros(self.len(), memory.less(self.bytes()))?);
        }
        Ok(())
    }

    /// The state of both, with the qubits of `self` in the low bits.
    pub fn times(&self, high: &Self, context: Context) -> Result<Self> {
        context.charge(3.0, self.len() * high.len())?;
        let qubits = [&self.qubits[..], &high.qubits].concat();
        let memory = context.memory.less(self.bytes() + high.bytes());
        let mut product = Self::zeros(qubits, self.is_real() && high.is_real(), memory)?;
        let (length, run) = (product.len(), self.len().min(TASK));
        for (number, part) in product.parts.iter_mut().enumerate() {
            let runs = part[..length].par_chunks_mut(run).with_min_len(TASK / run).enumerate();
            runs.for_each(|(place, values)| {
                let Complex64 { re, im } = high.amplitude(place * run / self.len());
                for (low, scale) in self.parts.iter().zip([[re, -im], [im, re]][number]) {
                    let low = &low[place * run % self.len()..];
                    values.iter_mut().zip(low).for_each(|(value, low)| *value += scale * low);
                }
            });
        }
        Ok(product)
    }

    /// Applies ops that keep to the state's own qubits.
    pub fn apply(&mut self, ops: &[Op], context: Context) -> Result<()> {
        let rewritten =
            (self.len() >= TASK).then(|| eigenbasis::rotations_as_phases(ops)).flatten();
        let ops = rewritten.as_deref().unwrap_or(ops);
        let bit_of = |qubit| self.bit_of(qubit).expect("the ops keep to the state's qubits");
        let kernels: Vec<_> = ops.iter().map(|op| Kernel::of(op, bit_of)).collect();
        if !kernels.iter().all(|kernel| kernel.is_real) {
            self.make_complex(context.memory)?;
        }
        sweep::apply(kernels, &mut self.parts, context)
    }

    /// Applies the phases among flips and phases, and says how far the flips move any amplitude.
    /// They may use other qubits, as ancillas.
    pub fn turn_phases(&mut self, ops: &[Op], context: Context) -> Result<Movement> {
        let stretch = context.stretches.compile(ops);
        context.charge(0.2 + 1e9 * stretch.seconds_per_state(), self.len())?;
        if stretch.dials.iter().any(|&(_, turn)| turn != Turn::HALF) {
            self.make_complex(context.memory)?;
        }
        diagonal::apply(&stretch, &self.qubits, &mut self.parts, context)
    }

    /// The probabilities that the qubit at this bit is 0 and 1.
    pub fn weights(&self, bit: usize) -> [f64; 2] {
        let mut weights = [0.0; 2];
        for (run, values) in self.parts.iter().flat_map(|part| part.chunks(1 << bit).enumerate()) {
            weights[run % 2] += values.iter().map(|value| value * value).sum::<f64>();
        }
        weights
    }

    /// Removes a qubit, merging each pair of slots that differ in it.
    pub fn remove(&mut self, bit: usize, merge: impl Fn(Pair) -> Complex64) {
        let half = self.len() / 2;
        for slot in 0..half {
            self.set(slot, merge(self.pair(bit, slot)));
        }
        self.parts.iter_mut().for_each(|part| part.truncate(half));
        self.qubits.remove(bit);
    }

    /// The pair of slots that differ in this bit, and whose other bits spell `rest`.
    #[inline]
    fn pair(&self, bit: usize, rest: usize) -> Pair {
        let below = (1 << bit) - 1;
        let zero = (rest & !below) << 1 | rest & below;
        [self.amplitude(zero), self.amplitude(zero | 1 << bit)]
    }

    /// Removes the qubit at this bit and returns its state, if it is not entangled.
    pub fn split_off(&mut self, bit: usize) -> Option<Pair> {
        let weight = |[zero, one]: &Pair| zero.norm_sqr() + one.norm_sqr();
        let mut pairs = (0..self.len() / 2).map(|rest| self.pair(bit, rest));
        let pivot = pairs.clone().find(|pair| weight(pair) * self.len() as f64 >= 1.0)?;
        let own = pivot.map(|amplitude| amplitude / weight(&pivot).sqrt());
        if pairs.any(|[zero, one]| (own[0] * one - own[1] * zero).norm_sqr() > NEGLIGIBLE) {
            return None;
        }
        self.remove(bit, |[zero, one]| own[0].conj() * zero + own[1].conj() * one);
        Some(own)
    }
}
