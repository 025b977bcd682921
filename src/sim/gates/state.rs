//! A state vector that changes layout to suit how full it is.

use fearless_simd::Level;

use super::dense::Dense;
use super::marginal::Marginal;
use super::sparse::Sparse;
use crate::analysis::ops::Op;
use crate::circuit::Qubit;
use crate::sim::bits::Bits;
use crate::sim::limits::Memory;
use crate::sim::sliced::Stretch;
use crate::{Result, Watch};

/// An amplitude costs about this many times more in the sparse layout than in the dense one.
const SPARSE_COST: usize = 32;

/// Up to this many slots, the dense layout is the faster however empty it is.
const ALWAYS_DENSE: usize = 1 << 8;

/// Up to this many ops are applied one by one sooner than move amplitudes through a stretch.
const SHORT_STRETCH: usize = 128;

/// What an operation on a state may use.
#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub memory: Memory,
    pub simd: Level,
    pub watch: &'a dyn Watch,
}

pub enum State {
    Dense(Dense),
    Sparse(Sparse),
}

impl State {
    pub fn new(width: usize) -> Self {
        Self::Dense(Dense::basis(Bits::zeros(width)))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.bytes(),
            Self::Sparse(sparse) => sparse.bytes(),
        }
    }

    /// The size of a dense state on which gates cost as much.
    pub fn dense_equivalent(&self) -> f64 {
        match self {
            Self::Dense(dense) => dense.len() as f64,
            Self::Sparse(sparse) => (sparse.len() * SPARSE_COST) as f64,
        }
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        let memory = memory.less(self.bytes());
        match self {
            Self::Dense(dense) => dense.try_clone(memory).map(Self::Dense),
            Self::Sparse(sparse) => sparse.try_clone(memory).map(Self::Sparse),
        }
    }

    pub fn apply_layer(&mut self, mut ops: &[Op], machine: Machine) -> Result<()> {
        while let Some(first) = ops.first() {
            machine.watch.checkpoint()?;
            self.make_way_for(first, machine)?;
            let done = match self {
                Self::Dense(dense) => dense.apply_some(ops, machine)?,
                Self::Sparse(sparse) => sparse.apply_some(ops, machine)?,
            };
            ops = &ops[done..];
        }
        Ok(())
    }

    /// Picks the layout for an op that may make the state larger. The two thresholds lie apart, so
    /// that a state near one does not go back and forth.
    fn make_way_for(&mut self, op: &Op, machine: Machine) -> Result<()> {
        if let Self::Sparse(sparse) = self
            && op.is_branch()
        {
            let live = sparse.varying_qubits();
            let slots = 2_f64.powi(live.len() as i32);
            let is_full = slots <= (sparse.len() * SPARSE_COST).max(ALWAYS_DENSE) as f64;
            let memory = machine.memory.less(sparse.bytes());
            if is_full && memory.check(2.0 * slots * Dense::SLOT_BYTES as f64).is_ok() {
                *self = Self::Dense(Dense::from_sparse(sparse, live, memory)?);
            }
        }
        if let Self::Dense(dense) = self
            && let Some(qubit) = dense.lacks_room_for(op)
        {
            let fits = machine.memory.check(2.0 * dense.bytes() as f64).is_ok();
            let worthwhile = if fits { dense.len() / (2 * SPARSE_COST) } else { dense.len() / 8 };
            if dense.len() <= ALWAYS_DENSE || dense.holds_at_least(worthwhile) {
                dense.make_live(qubit, machine.memory)?;
            } else {
                *self = Self::Sparse(dense.to_sparse(machine.memory)?);
            }
        }
        Ok(())
    }

    pub fn apply_stretch(&mut self, ops: &[Op], stretch: &Stretch, machine: Machine) -> Result<()> {
        let dense = match self {
            Self::Dense(dense) => dense,
            Self::Sparse(sparse) => return sparse.apply_stretch(stretch, machine),
        };
        let may_move = !stretch.changed.is_empty();
        if dense.len() == 1 || (may_move && ops.len() <= SHORT_STRETCH && dense.has_room_for(ops)) {
            return self.apply_layer(ops, machine);
        }
        if dense.turn_phases(stretch, machine)? {
            let mut sparse = dense.to_sparse(machine.memory)?;
            sparse.permute(stretch, machine)?;
            *self = Self::Sparse(sparse);
            return Ok(());
        }
        let negations: Vec<_> = stretch.negated.iter().map(|&qubit| Op::flip(&[], qubit)).collect();
        self.apply_layer(&negations, machine)
    }

    /// The probabilities that the qubit is 0 and 1.
    pub fn weights(&self, qubit: Qubit) -> [f64; 2] {
        match self {
            Self::Dense(dense) => dense.weights(qubit),
            Self::Sparse(sparse) => sparse.weights(qubit),
        }
    }

    /// Keeps the part where the qubit has this value, whose probability is `weight`.
    pub fn collapse(&mut self, qubit: Qubit, value: bool, weight: f64) {
        let scale = weight.sqrt().recip();
        match self {
            Self::Dense(dense) => dense.collapse(qubit, value, scale),
            Self::Sparse(sparse) => sparse.collapse(qubit, value, scale),
        }
    }

    /// Sets a qubit that has just collapsed to 0.
    pub fn clear(&mut self, qubit: Qubit) {
        match self {
            Self::Dense(dense) => dense.layout.fixed.set(qubit.index(), false),
            Self::Sparse(sparse) => sparse.clear(qubit),
        }
    }

    pub fn into_marginal(self, measured: &Bits, machine: Machine) -> Result<Marginal> {
        match self {
            Self::Dense(dense) => Ok(Marginal::of_dense(dense, measured)),
            Self::Sparse(sparse) => Marginal::of_sparse(sparse, measured, machine.memory),
        }
    }
}
