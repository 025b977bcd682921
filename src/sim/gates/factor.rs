//! Qubits that may be entangled, and the ops that wait to be applied to them.
//!
//! Ops wait so that a layer of branches shares its passes over the amplitudes, and so that an
//! oracle has cleared its ancillas before anything needs room for them.

use super::amplitudes::{Amplitudes, SHORT_LOGIC};
use super::context::Context;
use super::dense::{Dense, Pair};
use crate::Result;
use crate::analysis::ops::{Control, Op};
use crate::circuit::Qubit;
use crate::sim::limits::Memory;

/// Up to this many amplitudes, a factor is searched for qubits that are no longer entangled.
const MAX_SEARCHED: usize = 1 << 12;

/// The most ops that wait, when they have branches among them and when they have none.
const MAX_LAYER: usize = 1 << 10;
const MAX_LOGIC: usize = 1 << 18;

#[derive(Default)]
pub struct Factor {
    /// The state is their product, which is not formed until an op is applied.
    parts: Vec<Amplitudes>,
    /// How many amplitudes that product has.
    size: f64,
    /// Qubits that are 0 in the parts, and that a waiting flip may change.
    ancillas: Vec<Qubit>,
    waiting: Vec<Op>,
    /// How many of those come after the last branch.
    logic: usize,
}

impl Factor {
    pub fn single(qubit: Qubit, pair: Pair, memory: Memory) -> Result<Self> {
        let parts = vec![Amplitudes::Dense(Dense::single(qubit, pair, memory)?)];
        Ok(Self { parts, size: 2.0, ..Self::default() })
    }

    pub fn try_clone(&self, memory: Memory) -> Result<Self> {
        let parts = self.parts.iter().map(|part| part.try_clone(memory)).collect::<Result<_>>()?;
        Ok(Self { parts, ancillas: self.ancillas.clone(), waiting: self.waiting.clone(), ..*self })
    }

    pub fn size(&self) -> f64 {
        self.size
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Amplitudes::bytes).sum()
    }

    pub fn width(&self) -> usize {
        self.parts.iter().map(Amplitudes::width).sum::<usize>() + self.ancillas.len()
    }

    pub fn qubits(&self) -> impl Iterator<Item = Qubit> {
        self.parts.iter().flat_map(Amplitudes::qubits).chain(self.ancillas.iter().copied())
    }

    /// The amplitudes, once their product has been formed. Ops may be waiting for them.
    pub fn formed(&self) -> Option<&Amplitudes> {
        self.parts.first().filter(|_| self.parts.len() == 1)
    }

    /// The amplitudes of a factor that has been [flushed](Self::flush).
    pub fn into_amplitudes(mut self) -> Option<Amplitudes> {
        self.parts.pop()
    }

    pub fn has_ancillas(&self) -> bool {
        !self.ancillas.is_empty()
    }

    /// Whether the waiting ops can be applied without much more memory.
    pub fn is_cheap_to_flush(&self) -> bool {
        self.ancillas.is_empty() && (self.formed().is_some() || self.size <= MAX_SEARCHED as f64)
    }

    /// Whether a branch can come next without any other work.
    pub fn is_ready_to_branch(&self) -> bool {
        let is_dense = matches!(self.formed(), Some(Amplitudes::Dense(_)));
        is_dense && self.ancillas.is_empty() && self.logic <= SHORT_LOGIC
    }

    pub fn has_too_many_waiting(&self) -> bool {
        self.logic > MAX_LOGIC || self.logic == 0 && self.waiting.len() > MAX_LAYER
    }

    /// Takes in another factor. Any ops that wait in either are flips and phases.
    pub fn absorb(&mut self, mut other: Self) {
        self.parts.append(&mut other.parts);
        self.ancillas.append(&mut other.ancillas);
        self.waiting.append(&mut other.waiting);
        (self.size, self.logic) = (self.size * other.size, self.logic + other.logic);
    }

    pub fn add_ancilla(&mut self, ancilla: Qubit) {
        self.ancillas.push(ancilla);
    }

    #[inline]
    pub fn push_logic(&mut self, op: Op) {
        self.waiting.push(op);
        self.logic += 1;
    }

    /// Applies a branch to a sparse state at once. For a dense state it waits.
    pub fn branch(&mut self, op: Op, context: Context) -> Result<()> {
        if self.formed().is_none() {
            self.form(context)?;
        }
        match (&mut self.parts[..], &op) {
            ([Amplitudes::Sparse(sparse)], Op::Branch { controls, matrix, target }) => {
                // These were left waiting by a dense part.
                if self.logic > 0 {
                    sparse.apply_logic(&std::mem::take(&mut self.waiting), context)?;
                }
                sparse.branch(controls, matrix, *target, context)
            }
            _ => {
                self.waiting.push(op);
                self.logic = 0;
                Ok(())
            }
        }
    }

    fn form(&mut self, context: Context) -> Result<()> {
        self.parts = vec![Amplitudes::product(std::mem::take(&mut self.parts), context)?];
        self.size = self.parts[0].len() as f64;
        Ok(())
    }

    /// Applies the waiting ops up to the last branch, which is cheaper before the factor grows.
    pub fn apply_layer(&mut self, context: Context) -> Result<()> {
        let layer = self.waiting.len() - self.logic;
        if let ([Amplitudes::Dense(dense)], 1..) = (&mut self.parts[..], layer) {
            dense.apply(&self.waiting[..layer], context)?;
            self.waiting.drain(..layer);
        }
        Ok(())
    }

    /// Applies every waiting op. Reports each qubit that is then certain and leaves, with its value.
    pub fn flush(&mut self, context: Context, mut leaves: impl FnMut(Control)) -> Result<()> {
        if self.formed().is_none() {
            self.form(context)?;
        }
        let amplitudes = &mut self.parts[0];
        if !self.waiting.is_empty() {
            amplitudes.apply(&self.waiting, !self.ancillas.is_empty(), context)?;
            self.waiting.clear();
        }
        let unchanged = self.ancillas.drain(..).filter(|&ancilla| !amplitudes.has(ancilla));
        unchanged.for_each(|ancilla| leaves(Control::new(ancilla, false)));
        if let Amplitudes::Sparse(sparse) = amplitudes {
            sparse.release(context.simd, leaves);
        }
        (self.size, self.logic) = (amplitudes.len() as f64, 0);
        Ok(())
    }

    /// Gives a flushed factor the layout that suits branches.
    pub fn choose_layout(&mut self, context: Context) -> Result<()> {
        self.parts[0].choose_layout(context)?;
        self.size = self.parts[0].len() as f64;
        Ok(())
    }

    /// Removes from a flushed factor the qubits that are not entangled, if it is small.
    pub fn split(&mut self) -> Vec<(Qubit, Pair)> {
        let mut separate = Vec::new();
        if let [Amplitudes::Dense(dense)] = &mut self.parts[..]
            && dense.len() <= MAX_SEARCHED
        {
            for bit in (0..dense.qubits.len()).rev() {
                let qubit = dense.qubits[bit];
                separate.extend(dense.split_off(bit).map(|pair| (qubit, pair)));
            }
            self.size = dense.len() as f64;
        }
        separate
    }

    /// Gives a flushed factor other amplitudes, on the same qubits.
    pub fn replace(&mut self, amplitudes: Amplitudes) {
        (self.size, self.parts) = (amplitudes.len() as f64, vec![amplitudes]);
    }

    /// Keeps the part of a flushed factor that has this outcome, whose probability is `weight`.
    pub fn collapse(&mut self, outcome: Control, weight: f64) {
        self.parts[0].collapse(outcome, weight);
    }
}
