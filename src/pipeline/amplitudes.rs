//! The signed amplitudes of a small search, stage by stage, from its gates.

use itertools::Itertools;
use num_complex::Complex64;
use rustc_hash::FxHashMap;

use super::decode::{Decoder, key};
use super::{Compiled, Outcome};
use crate::circuit::{Angle, Gate, Qubit};
use crate::sim::stepper::{BasisState, Stepper};
use crate::{Result, Watch};

/// Iterations of plain Grover, whose oracle flips signs, so that every amplitude stays real.
pub struct Amplitudes {
    /// What the preparation can measure, in the order of the bits as numbers.
    pub candidates: Vec<Outcome>,
    /// An amplitude for each candidate.
    pub prepared: Vec<f64>,
    /// The same after each iteration's oracle, and after its diffuser.
    pub iterations: Vec<[Vec<f64>; 2]>,
}

impl Amplitudes {
    pub fn of(compiled: &Compiled, iterations: usize, watch: &dyn Watch) -> Result<Self> {
        let search = compiled.search();
        let preparation = search.preparation.iter().map(|(gate, _)| gate.clone()).collect_vec();
        let oracle = search.oracle.gates(Angle::PI).map(|(gate, _)| gate).collect_vec();
        let diffuser = search.diffuser(Angle::PI);
        let mut state = Stepper::zero(search.width);
        let mut after = |gates: &[Gate]| -> Result<FxHashMap<BasisState, Complex64>> {
            state.apply(gates, watch)?;
            Ok(state.amplitudes().iter().cloned().collect())
        };

        let bits = |state: &BasisState| {
            key(&(0..search.layout.width()).map(|bit| state.get(Qubit::new(bit))).collect_vec())
        };
        let mut start = after(&preparation)?.into_iter().collect_vec();
        start.sort_by_cached_key(|(state, _)| bits(state));
        let decoder = Decoder::new(&compiled.header.puzzle, &search.layout);
        let candidates = start.iter().map(|(state, _)| decoder.outcome(bits(state))).collect_vec();
        let prepared = start.iter().map(|(_, amplitude)| amplitude.norm()).collect_vec();

        // Each candidate is taken with the phase that it was prepared with.
        let mut read = |gates: &[Gate]| -> Result<Vec<Complex64>> {
            let now = after(gates)?;
            let relative = |(state, first): &(BasisState, Complex64)| {
                now.get(state).map_or(Complex64::ZERO, |it| it * first.conj() / first.norm())
            };
            Ok(start.iter().map(relative).collect())
        };
        let mut shown: Vec<[Vec<f64>; 2]> = vec![];
        for _ in 0..iterations {
            let before = shown.last().map_or(&prepared, |[_, diffused]| diffused);
            let signs = candidates.iter().map(|it| if it.valid { -1.0 } else { 1.0 });
            let flipped = before.iter().zip(signs).map(|(it, sign)| it * sign).collect_vec();
            let marked = nearest_to(&flipped, read(&oracle)?);
            let diffused = nearest_to(&reflected(&marked, &prepared), read(&diffuser)?);
            shown.push([marked, diffused]);
        }
        Ok(Self { candidates, prepared, iterations: shown })
    }
}

/// Gates leave the global phase open. This takes the one in which the state is nearest to the
/// textbook's, where the oracle leaves what is no solution alone and the diffuser keeps the mean.
fn nearest_to(textbook: &[f64], state: Vec<Complex64>) -> Vec<f64> {
    let overlap: Complex64 = state.iter().zip(textbook).map(|(a, b)| a * b).sum();
    let turn = Complex64::cis(-overlap.arg());
    state.into_iter().map(|amplitude| (amplitude * turn).re).collect()
}

fn reflected(state: &[f64], mirror: &[f64]) -> Vec<f64> {
    let overlap: f64 = state.iter().zip(mirror).map(|(a, b)| a * b).sum();
    state.iter().zip(mirror).map(|(own, along)| 2.0 * overlap * along - own).collect()
}
