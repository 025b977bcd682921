//! A state vector that changes layout to suit how full it is.

use itertools::Itertools;

use super::context::Context;
use super::dense::{Dense, Movement};
use super::sparse::{Sparse, mask_of};
use crate::Result;
use crate::analysis::ops::{Control, Op};
use crate::circuit::Qubit;
use crate::sim::limits::Memory;

/// A state becomes dense when it fills one slot in this many...
const DENSE_FROM: f64 = 16.0;

/// ...and sparse again below one in this many, so that it does not go back and forth.
const SPARSE_BELOW: usize = 64;

/// Up to this many slots, the dense layout is the faster however empty it is.
const ALWAYS_DENSE: usize = 1 << 7;

/// Up to this many flips and phases are applied to a dense state one by one, since moving its
/// amplitudes on bit planes would cost more.
pub const SHORT_LOGIC: usize = 64;

/// Up to this many slots, bit planes do not repay compiling for them.
const FEW_SLOTS: usize = 1 << 9;

pub enum Amplitudes {
    Dense(Dense),
    Sparse(Sparse),
}

impl Amplitudes {
    /// How many are held.
    pub fn len(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.len(),
            Self::Sparse(sparse) => sparse.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.bytes(),
            Self::Sparse(sparse) => sparse.bytes(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.qubits.len(),
            Self::Sparse(sparse) => sparse.width(),
        }
    }

    pub fn qubits(&self) -> Vec<Qubit> {
        match self {
            Self::Dense(dense) => dense.qubits.clone(),
            Self::Sparse(sparse) => sparse.qubits().collect(),
        }
    }

    pub fn has(&self, qubit: Qubit) -> bool {
        match self {
            Self::Dense(dense) => dense.bit_of(qubit).is_some(),
            Self::Sparse(sparse) => sparse.column_of(qubit).is_some(),
        }
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        match self {
            Self::Dense(dense) => dense.try_clone(memory).map(Self::Dense),
            Self::Sparse(sparse) => sparse.try_clone(memory).map(Self::Sparse),
        }
    }

    /// The state of several that share no qubit. One that is too large is refused before any work.
    pub fn product(mut factors: Vec<Self>, context: Context) -> Result<Self> {
        let occupancy = |factor: &Self| match factor {
            Self::Dense(dense) => dense.occupancy() as f64,
            Self::Sparse(sparse) => sparse.len() as f64,
        };
        let count: f64 = factors.iter().map(occupancy).product();
        let is_dense = suits_dense(factors.iter().map(Self::width).sum(), count, context.memory);
        context.memory.check(count * if is_dense { 8.0 } else { 24.0 })?;
        // Joining the smallest first leaves only the last product large.
        loop {
            factors.sort_by_key(|factor| std::cmp::Reverse(factor.len()));
            let mut small = factors.pop().expect("a product has a factor");
            let Some(mut large) = factors.pop() else { return Ok(small) };
            let context = context.less(factors.iter().map(Self::bytes).sum());
            factors.push(match is_dense {
                true => {
                    Self::Dense(large.densify(context)?.times(small.densify(context)?, context)?)
                }
                false => {
                    Self::Sparse(large.sparsify(context)?.times(small.sparsify(context)?, context)?)
                }
            });
        }
    }

    fn densify(&mut self, context: Context) -> Result<&mut Dense> {
        if let Self::Sparse(sparse) = self {
            *self = Self::Dense(to_dense(sparse, context.less(sparse.bytes()))?);
        }
        let Self::Dense(dense) = self else { unreachable!("it has been made dense") };
        Ok(dense)
    }

    fn sparsify(&mut self, context: Context) -> Result<&mut Sparse> {
        if let Self::Dense(dense) = self {
            *self = Self::Sparse(to_sparse(dense, context.less(dense.bytes()))?);
        }
        let Self::Sparse(sparse) = self else { unreachable!("it has been made sparse") };
        Ok(sparse)
    }

    /// Takes the dense layout if the state is full enough for branches to be faster there.
    pub fn choose_layout(&mut self, context: Context) -> Result<()> {
        if let Self::Sparse(sparse) = self
            && suits_dense(sparse.width(), sparse.len() as f64, context.memory.less(sparse.bytes()))
        {
            self.densify(context)?;
        }
        Ok(())
    }

    /// Applies ops. Those up to the last branch keep to the qubits of a dense state. The flips and
    /// phases after it also use other qubits, if `has_ancillas`.
    pub fn apply(&mut self, ops: &[Op], has_ancillas: bool, context: Context) -> Result<()> {
        let dense = match self {
            Self::Sparse(sparse) => return sparse.apply_logic(ops, context),
            Self::Dense(dense) => dense,
        };
        let (layer, logic) =
            ops.split_at(ops.iter().rposition(Op::is_branch).map_or(0, |at| at + 1));
        let is_small = dense.len() <= FEW_SLOTS;
        if !has_ancillas && (is_small || logic.len() <= SHORT_LOGIC) {
            dense.apply(ops, context)?;
        } else {
            dense.apply(layer, context)?;
            if is_small {
                return self.sparsify(context)?.apply_logic(logic, context);
            }
            let movement = dense.turn_phases(logic, context)?;
            if movement != Movement::None {
                let flips = logic.iter().filter(|op| op.target().is_some()).cloned().collect_vec();
                match own_flips(&flips, dense).filter(|_| movement == Movement::Within) {
                    Some(own) => dense.apply(&own, context)?,
                    None => return self.sparsify(context)?.apply_logic(&flips, context),
                }
            }
        }
        if !is_small && dense.occupancy() * SPARSE_BELOW < dense.len() {
            self.sparsify(context)?;
        }
        Ok(())
    }

    /// The probabilities that one of the state's qubits is 0 and 1.
    pub fn weights(&self, qubit: Qubit) -> [f64; 2] {
        match self {
            Self::Dense(dense) => dense.bit_of(qubit).map_or([1.0, 0.0], |bit| dense.weights(bit)),
            Self::Sparse(sparse) => sparse.weights(qubit),
        }
    }

    /// Keeps the part with this outcome, whose probability is `weight`.
    pub fn collapse(&mut self, outcome: Control, weight: f64) {
        let (value, scale) = (usize::from(outcome.value()), weight.sqrt().recip());
        match self {
            Self::Dense(dense) => {
                let bit = dense.bit_of(outcome.qubit());
                bit.into_iter().for_each(|bit| dense.remove(bit, |pair| pair[value] * scale));
            }
            Self::Sparse(sparse) => sparse.collapse(outcome, scale),
        }
    }
}

/// The flips of the state's own qubits, if they are few and read no other qubit.
fn own_flips(flips: &[Op], dense: &Dense) -> Option<Vec<Op>> {
    let is_own = |qubit| dense.bit_of(qubit).is_some();
    let own = flips.iter().filter(|flip| flip.target().is_some_and(is_own)).cloned().collect_vec();
    (own.len() <= SHORT_LOGIC && own.iter().flat_map(Op::qubits).all(is_own)).then_some(own)
}

fn suits_dense(width: usize, count: f64, memory: Memory) -> bool {
    let slots = 2_f64.powi(width as i32);
    let fits = slots <= 2.0 * count || memory.check(slots * 16.0).is_ok();
    slots <= ALWAYS_DENSE as f64 || slots <= count * DENSE_FROM && fits
}

fn to_dense(sparse: &Sparse, context: Context) -> Result<Dense> {
    context.charge(8.0, sparse.len())?;
    let is_real = (0..sparse.len()).all(|entry| sparse.amplitude(entry).im == 0.0);
    let mut slots = context.memory.filled(0_usize, sparse.len())?;
    let memory = context.memory.less(size_of_val(&*slots));
    let mut dense = Dense::zeros(sparse.qubits().collect(), is_real, memory)?;
    let mut bit = 0;
    for column in &sparse.columns {
        // Neighbouring qubits move together.
        let mut left = column.own;
        while left != 0 {
            let (from, run) =
                (left.trailing_zeros(), left & !left.wrapping_add(left & left.wrapping_neg()));
            for (slot, value) in slots.iter_mut().zip(&column.values) {
                *slot |= (((value & run) >> from) as usize) << bit;
            }
            (left, bit) = (left ^ run, bit + run.count_ones());
        }
    }
    slots
        .into_iter()
        .enumerate()
        .for_each(|(entry, slot)| dense.set(slot, sparse.amplitude(entry)));
    Ok(dense)
}

fn to_sparse(dense: &Dense, context: Context) -> Result<Sparse> {
    context.charge(4.0, dense.len())?;
    let occupied = || (0..dense.len()).filter(|&slot| dense.is_occupied(slot));
    let count = occupied().count();
    context.memory.check_entries(count as f64, 32)?;
    let mut slots = context.memory.vec(count)?;
    slots.extend(occupied());
    let memory = context.memory.less(size_of_val(&*slots));
    let mut amplitudes = memory.vec(count)?;
    amplitudes.extend(slots.iter().map(|&slot| dense.amplitude(slot)));
    let mut sparse = Sparse::blank(amplitudes, memory)?;
    let mut bit = 0;
    // Neighbouring qubits move together.
    for run in dense.qubits.chunk_by(|&a, &b| b.0 == a.0 + 1 && mask_of(b) != 1) {
        let mut place = 0;
        for &qubit in run {
            place = sparse.open(qubit, memory)?;
        }
        let (mask, to) = ((1 << run.len()) - 1, mask_of(run[0]).trailing_zeros());
        for (value, slot) in sparse.columns[place].values.iter_mut().zip(&slots) {
            *value |= ((slot >> bit & mask) as u32) << to;
        }
        bit += run.len();
    }
    Ok(sparse)
}
