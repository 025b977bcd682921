//! A small state that is advanced gate by gate, and can be looked at in between.
//!
//! It is for showing how a circuit works, and makes no attempt at speed.

use num_complex::Complex64;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::analysis::ops::{Control, NEGLIGIBLE, Op};
use crate::circuit::{Gate, Qubit};
use crate::{Error, Result, Watch};

/// The most basis states at a time.
pub const MAX_STATES: usize = 1 << 18;

/// A value for each qubit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BasisState(SmallVec<[u64; 2]>);

impl BasisState {
    pub fn get(&self, qubit: Qubit) -> bool {
        self.0[qubit.index() / 64] >> (qubit.index() % 64) & 1 == 1
    }

    fn flip(&mut self, qubit: Qubit) {
        self.0[qubit.index() / 64] ^= 1 << (qubit.index() % 64);
    }

    fn meets(&self, controls: &[Control]) -> bool {
        controls.iter().all(|control| self.get(control.qubit()) == control.value())
    }
}

/// The non-zero amplitudes, up to a global phase.
#[derive(Clone, Debug)]
pub struct Stepper(Vec<(BasisState, Complex64)>);

impl Stepper {
    pub fn zero(width: usize) -> Self {
        Self(vec![(BasisState(smallvec![0; width.div_ceil(64)]), Complex64::ONE)])
    }

    pub fn amplitudes(&self) -> &[(BasisState, Complex64)] {
        &self.0
    }

    pub fn apply(&mut self, gate: &Gate, watch: &dyn Watch) -> Result<()> {
        watch.checkpoint()?;
        let mut ops = vec![];
        Op::lower(gate, &mut ops);
        ops.iter().for_each(|op| self.apply_op(op));
        if self.0.len() > MAX_STATES {
            return Err(Error::limit(format!(
                "the state has over {MAX_STATES} amplitudes, which is too many to show; take a \
                 smaller puzzle"
            )));
        }
        Ok(())
    }

    /// Keeps the part of the state in which `qubit` has `value`, as a measurement would, and gives
    /// the probability of that. If it is 0, nothing is left.
    pub fn select(&mut self, qubit: Qubit, value: bool) -> f64 {
        self.0.retain(|(state, _)| state.get(qubit) == value);
        let probability: f64 = self.0.iter().map(|(_, amplitude)| amplitude.norm_sqr()).sum();
        self.0.iter_mut().for_each(|(_, amplitude)| *amplitude /= probability.sqrt());
        probability
    }

    fn apply_op(&mut self, op: &Op) {
        let is_met = |(state, _): &&mut (BasisState, _)| state.meets(op.controls());
        match op {
            Op::Flip { target, .. } => {
                self.0.iter_mut().filter(is_met).for_each(|(state, _)| state.flip(*target));
            }
            Op::Phase { turn, .. } => {
                let factor = turn.factor();
                self.0.iter_mut().filter(is_met).for_each(|(_, amplitude)| *amplitude *= factor);
            }
            Op::Branch { controls, matrix, target } => {
                let mut pairs = FxHashMap::<BasisState, [Complex64; 2]>::default();
                for (mut state, amplitude) in self.0.extract_if(.., |it| it.0.meets(controls)) {
                    let value = state.get(*target);
                    if value {
                        state.flip(*target);
                    }
                    pairs.entry(state).or_default()[usize::from(value)] = amplitude;
                }
                for (zero, pair) in pairs {
                    let mut one = zero.clone();
                    one.flip(*target);
                    let turned = [zero, one].into_iter().zip(matrix.apply(pair));
                    self.0.extend(turned.filter(|(_, it)| it.norm_sqr() > NEGLIGIBLE));
                }
            }
        }
    }
}
