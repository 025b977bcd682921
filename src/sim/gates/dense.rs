//! The dense layout: a slot for every value of the *live* qubits, while the others are fixed.

use num_complex::Complex64;
use rayon::prelude::*;

use super::kernel::{Action, Kernel};
use super::sparse::Sparse;
use super::state::Machine;
use super::{diagonal, sweep};
use crate::Result;
use crate::analysis::ops::{NEGLIGIBLE, Op, Turn};
use crate::circuit::Qubit;
use crate::sim::bits::{self, Bits};
use crate::sim::limits::Memory;
use crate::sim::sliced::Stretch;

/// The fewest slots that are worth handing to a thread.
pub const BATCH: usize = 1 << 14;

/// Which basis state each slot stands for.
#[derive(Clone)]
pub struct Layout {
    /// The qubit that each bit of a slot's index is the value of.
    pub live: Vec<Qubit>,
    /// The values of the other qubits.
    pub fixed: Bits,
}

impl Layout {
    pub fn bit_of(&self, qubit: Qubit) -> Option<usize> {
        self.live.iter().position(|&live| live == qubit)
    }

    pub fn state(&self, slot: usize) -> Bits {
        let mut state = self.fixed.clone();
        for (bit, qubit) in self.live.iter().enumerate() {
            state.set(qubit.index(), slot >> bit & 1 == 1);
        }
        state
    }

    /// The slot with the same values of the live qubits.
    pub fn slot(&self, state: &[u64]) -> usize {
        let value = |qubit: &Qubit| usize::from(bits::get(state, qubit.index()));
        self.live.iter().rev().fold(0, |slot, qubit| slot << 1 | value(qubit))
    }

    /// The bits of a slot's index that the op needs set, unless a fixed qubit disables it.
    fn controls(&self, op: &Op) -> Option<usize> {
        op.controls().iter().map(|control| control.qubit()).try_fold(0, |mask, qubit| {
            match self.bit_of(qubit) {
                Some(bit) => Some(mask | 1 << bit),
                None => self.fixed.get(qubit.index()).then_some(mask),
            }
        })
    }
}

pub struct Dense {
    pub layout: Layout,
    /// The real parts, and then the imaginary parts if any gate has made some. A search by plain
    /// Grover iterations never does, which halves its memory and its work.
    pub parts: Vec<Vec<f64>>,
}

impl Dense {
    pub const SLOT_BYTES: usize = size_of::<Complex64>();

    pub fn basis(state: Bits) -> Self {
        Self { layout: Layout { live: Vec::new(), fixed: state }, parts: vec![vec![1.0]] }
    }

    /// The `live` qubits include all that vary.
    pub fn from_sparse(sparse: &Sparse, live: Vec<Qubit>, memory: Memory) -> Result<Self> {
        let layout = Layout { live, fixed: Bits(sparse.state(0).into()) };
        let mut dense = Self { layout, parts: Vec::new() };
        dense.add_part(memory)?;
        for (state, amplitude) in sparse.entries() {
            let slot = dense.layout.slot(state);
            dense.parts[0][slot] = amplitude.re;
            if amplitude.im != 0.0 {
                dense.make_complex(memory)?;
                dense.parts[1][slot] = amplitude.im;
            }
        }
        Ok(dense)
    }

    pub fn to_sparse(&self, memory: Memory) -> Result<Sparse> {
        let (words, count) = (self.layout.fixed.0.len(), self.occupied().count());
        let mut sparse = Sparse::with_capacity(words, count, memory.less(self.bytes()))?;
        for slot in self.occupied() {
            sparse.push(&self.layout.state(slot).0, self.amplitude(slot));
        }
        Ok(sparse)
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        memory.check(self.bytes() as f64)?;
        let parts = self.parts.iter().map(|part| memory.copy(part)).collect::<Result<_>>()?;
        Ok(Self { layout: self.layout.clone(), parts })
    }

    pub fn len(&self) -> usize {
        1 << self.layout.live.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.parts.len() * size_of::<f64>()
    }

    fn amplitude(&self, slot: usize) -> Complex64 {
        Complex64::new(self.parts[0][slot], self.parts.get(1).map_or(0.0, |part| part[slot]))
    }

    fn occupied(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&slot| self.amplitude(slot).norm_sqr() > NEGLIGIBLE)
    }

    pub fn holds_at_least(&self, count: usize) -> bool {
        self.occupied().take(count).count() == count
    }

    fn add_part(&mut self, memory: Memory) -> Result<()> {
        let mut part = memory.less(self.bytes()).vec(self.len())?;
        pad(&mut part, self.len());
        self.parts.push(part);
        Ok(())
    }

    fn make_complex(&mut self, memory: Memory) -> Result<()> {
        if self.parts.len() == 1 { self.add_part(memory) } else { Ok(()) }
    }

    /// The fixed qubit that the op would make vary.
    pub fn lacks_room_for(&self, op: &Op) -> Option<Qubit> {
        let target = op.target().filter(|&target| self.layout.bit_of(target).is_none())?;
        (self.layout.controls(op)? != 0 || op.is_branch()).then_some(target)
    }

    pub fn has_room_for(&self, ops: &[Op]) -> bool {
        let is_live = |qubit| self.layout.bit_of(qubit).is_some();
        ops.iter().all(|op| op.target().is_none_or(is_live) || !op.qubits().any(is_live))
    }

    /// Doubles the state, with a fixed qubit as the highest bit.
    pub fn make_live(&mut self, qubit: Qubit, memory: Memory) -> Result<()> {
        memory.check(2.0 * self.bytes() as f64)?;
        let half = self.len();
        for part in &mut self.parts {
            memory.reserve(part, 2 * half)?;
            pad(part, 2 * half);
            if self.layout.fixed.get(qubit.index()) {
                let (lower, upper) = part.split_at_mut(half);
                lower.swap_with_slice(upper);
            }
        }
        self.layout.live.push(qubit);
        Ok(())
    }

    /// Applies the ops up to the first that there is no room for, and returns how many that is.
    pub fn apply_some(&mut self, ops: &[Op], machine: Machine) -> Result<usize> {
        let (mut kernels, mut done) = (Vec::new(), 0);
        while let Some(op) = ops.get(done).filter(|op| self.lacks_room_for(op).is_none()) {
            done += 1;
            let Some(controls) = self.layout.controls(op) else { continue };
            match (op, op.target().map(|target| self.layout.bit_of(target).ok_or(target))) {
                (_, Some(Ok(bit))) => {
                    kernels.push(Kernel {
                        controls,
                        action: Action::Mix(bit, op.matrix_on(self.layout.live[bit])),
                    });
                }
                (_, Some(Err(fixed))) => self.layout.fixed.flip(fixed.index()),
                (Op::Phase { turn, .. }, None) if controls != 0 => {
                    kernels.push(Kernel { controls, action: Action::Scale(turn.factor()) });
                }
                (_, None) => {}
            }
        }
        if !kernels.iter().all(Kernel::is_real) {
            self.make_complex(machine.memory)?;
        }
        sweep::apply(kernels, &mut self.parts, machine)?;
        Ok(done)
    }

    /// Applies the phases of a stretch, and says whether it also moves any amplitude.
    pub fn turn_phases(&mut self, stretch: &Stretch, machine: Machine) -> Result<bool> {
        if stretch.dials.iter().any(|&(_, turn)| turn != Turn::HALF) {
            self.make_complex(machine.memory)?;
        }
        diagonal::apply(stretch, &self.layout, &mut self.parts, machine)
    }

    pub fn weights(&self, qubit: Qubit) -> [f64; 2] {
        let mut weights = [0.0; 2];
        let Some(bit) = self.layout.bit_of(qubit) else {
            weights[usize::from(self.layout.fixed.get(qubit.index()))] = 1.0;
            return weights;
        };
        for (run, values) in self.parts.iter().flat_map(|part| part.chunks(1 << bit).enumerate()) {
            weights[run % 2] += values.iter().map(|value| value * value).sum::<f64>();
        }
        weights
    }

    pub fn collapse(&mut self, qubit: Qubit, value: bool, scale: f64) {
        let Some(bit) = self.layout.bit_of(qubit) else { return };
        for part in &mut self.parts {
            halve(part, bit, |pair| pair[usize::from(value)] * scale);
        }
        self.layout.live.remove(bit);
        self.layout.fixed.set(qubit.index(), value);
    }
}

/// Removes a bit from the index, merging each pair of entries that differ in it.
pub fn halve(values: &mut Vec<f64>, bit: usize, merge: impl Fn([f64; 2]) -> f64) {
    let (half, below) = (values.len() / 2, (1 << bit) - 1);
    for slot in 0..half {
        let old = (slot & !below) << 1 | slot & below;
        values[slot] = merge([values[old], values[old | 1 << bit]]);
    }
    values.truncate(half);
    values.shrink_to_fit();
}

/// Appends zeros on all threads, since touching fresh pages is most of the cost.
fn pad(part: &mut Vec<f64>, length: usize) {
    part.par_extend(rayon::iter::repeat_n(0.0, length - part.len()).with_min_len(BATCH));
}
