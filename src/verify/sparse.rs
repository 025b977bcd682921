//! A plain simulator, for the few gates and qubits at a time that exact reasoning does not cover.

use std::f64::consts::FRAC_1_SQRT_2;

use num_bigint::BigUint;
use num_complex::Complex64;
use rustc_hash::FxHashMap;

use super::op::{Action, Op};
use super::phase::TOLERANCE;
use crate::circuit::Qubit;

/// The most amplitudes in a state.
pub const MAX_AMPLITUDES: usize = 1 << 16;

/// An amplitude this small is what rounding leaves of zero.
const NEGLIGIBLE: f64 = TOLERANCE / 100.0;

/// Basis states with their amplitudes. Qubit i is bit i of a basis state.
#[derive(Clone, Debug)]
pub struct State(Vec<(BigUint, Complex64)>);

impl State {
    pub fn basis(state: BigUint) -> Self {
        Self::uniform(vec![state])
    }

    pub fn uniform(states: Vec<BigUint>) -> Self {
        let amplitude = Complex64::from((states.len() as f64).sqrt().recip());
        Self(states.into_iter().map(|state| (state, amplitude)).collect())
    }

    /// The state after `ops`, unless it outgrows [`MAX_AMPLITUDES`].
    pub fn after<'a>(mut self, ops: impl IntoIterator<Item = &'a Op>) -> Option<Self> {
        let fits = ops.into_iter().all(|op| {
            self.apply(op);
            self.0.len() <= MAX_AMPLITUDES
        });
        fits.then_some(self)
    }

    fn apply(&mut self, op: &Op) {
        let target = u64::from(op.target.0);
        let is_set = |state: &BigUint, qubit: &Qubit| state.bit(qubit.0.into());
        let is_on = |state: &BigUint| op.controls.iter().all(|control| is_set(state, control));
        match op.action {
            Action::H => self
                .mix(target, [[1.0, 1.0], [1.0, -1.0]].map(|row| row.map(|x| x * FRAC_1_SQRT_2))),
            Action::Ry(angle) => {
                let (sin, cos) = (angle.radians() / 2.0).sin_cos();
                self.mix(target, [[cos, -sin], [sin, cos]]);
            }
            Action::Phase(angle) => {
                let factor = Complex64::cis(angle.radians());
                let turned =
                    self.0.iter_mut().filter(|(state, _)| is_on(state) && state.bit(target));
                turned.for_each(|(_, amplitude)| *amplitude *= factor);
            }
            Action::Flip | Action::RelativeFlip => {
                for (state, amplitude) in &mut self.0 {
                    let (flips, old) = (is_on(state), state.bit(target));
                    if op.action == Action::RelativeFlip && is_set(state, &op.controls[0]) {
                        *amplitude *= Complex64::I.powu(u32::from(flips) + 2 * u32::from(old));
                    }
                    state.set_bit(target, old ^ flips);
                }
            }
        }
    }

    fn mix(&mut self, target: u64, matrix: [[f64; 2]; 2]) {
        let mut pairs: FxHashMap<BigUint, [Complex64; 2]> = FxHashMap::default();
        for (mut state, amplitude) in self.0.drain(..) {
            let side = usize::from(state.bit(target));
            state.set_bit(target, false);
            pairs.entry(state).or_default()[side] = amplitude;
        }
        for (low, pair) in pairs {
            let mut high = low.clone();
            high.set_bit(target, true);
            let mixed = matrix.map(|row| pair[0] * row[0] + pair[1] * row[1]);
            let entries = [low, high].into_iter().zip(mixed);
            self.0
                .extend(entries.filter(|(_, amplitude)| amplitude.norm_sqr() > NEGLIGIBLE.powi(2)));
        }
    }

    /// The basis state with the most weight.
    pub fn likeliest(&self) -> BigUint {
        let heaviest = self.0.iter().max_by(|a, b| a.1.norm_sqr().total_cmp(&b.1.norm_sqr()));
        heaviest.map(|(state, _)| state.clone()).unwrap_or_default()
    }

    /// ⟨self|other⟩.
    pub fn overlap(&self, other: &Self) -> Complex64 {
        let own: FxHashMap<_, _> = self.0.iter().map(|(state, of)| (state, of.conj())).collect();
        other.0.iter().filter_map(|(state, amplitude)| Some(own.get(state)? * amplitude)).sum()
    }

    /// Whether this state is the sum of these multiples of others, within the tolerance.
    pub fn is_sum_of(&self, terms: &[(Complex64, &Self)]) -> bool {
        let mut rest: FxHashMap<_, _> = self.0.iter().map(|(state, of)| (state, *of)).collect();
        for (factor, term) in terms {
            for (state, amplitude) in &term.0 {
                *rest.entry(state).or_default() -= factor * amplitude;
            }
        }
        rest.values().map(Complex64::norm_sqr).sum::<f64>().sqrt() < TOLERANCE
    }

    /// The factor that takes `other` to this state, if they differ by no more than a phase.
    pub fn factor_from(&self, other: &Self) -> Option<Complex64> {
        let factor = Complex64::cis(other.overlap(self).arg());
        self.is_sum_of(&[(factor, other)]).then_some(factor)
    }
}

/// The basis state whose qubits, from the first, hold `bits`.
pub fn basis_state(bits: impl Iterator<Item = bool>) -> BigUint {
    let mut state = BigUint::ZERO;
    (0..).zip(bits).for_each(|(qubit, bit)| state.set_bit(qubit, bit));
    state
}
