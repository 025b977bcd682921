//! A small state that can be looked at between gates, to show how a circuit works.

use fearless_simd::Level;
use itertools::Itertools;
use num_complex::Complex64;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::analysis::ops::{Control, Matrix, NEGLIGIBLE, Op};
use crate::analysis::sliced::{LANES, Plane, Stretch, Tile};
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

    pub fn apply(&mut self, gates: &[Gate], watch: &dyn Watch) -> Result<()> {
        let mut ops = vec![];
        gates.iter().for_each(|gate| Op::lower(gate, &mut ops));
        for run in ops.chunk_by(|a, b| !a.is_branch() && !b.is_branch()) {
            watch.checkpoint()?;
            match run {
                [Op::Branch { controls, matrix, target }] => self.branch(controls, matrix, *target),
                _ => self.run(&Stretch::compile(run)),
            }
            if self.0.len() > MAX_STATES {
                return Err(Error::limit(format!(
                    "the state has over {MAX_STATES} amplitudes, which is too many to show; take a \
                     smaller puzzle"
                )));
            }
        }
        Ok(())
    }

    /// Keeps the part of the state in which `qubit` has `value`, as a measurement would, and gives
    /// the probability of that. If it is 0, nothing is left.
    pub fn select(&mut self, qubit: Qubit, value: bool) -> f64 {
        self.0.retain(|(state, _)| state.get(qubit) == value);
        // `sum` would give −0 for no amplitudes.
        let probability = self.0.iter().fold(0.0, |sum, (_, amplitude)| sum + amplitude.norm_sqr());
        self.0.iter_mut().for_each(|(_, amplitude)| *amplitude /= probability.sqrt());
        probability
    }

    fn run(&mut self, stretch: &Stretch) {
        let mut tile = Tile::new(stretch, Level::new());
        for entries in self.0.chunks_mut(LANES) {
            let plane_of = |&wire: &Qubit| {
                let mut plane = Plane::ZEROS;
                entries.iter().positions(|it| it.0.get(wire)).for_each(|lane| plane.set(lane));
                plane
            };
            let planes = stretch.wires.iter().map(plane_of).collect_vec();
            tile.run(|place| &planes[place]);
            for (lane, (state, amplitude)) in entries.iter_mut().enumerate() {
                *amplitude *= tile.phase(lane).factor();
                stretch.negated.iter().for_each(|&wire| state.flip(wire));
                for &(wire, plane) in &stretch.changed {
                    if state.get(wire) != tile[plane].get(lane) {
                        state.flip(wire);
                    }
                }
            }
        }
    }

    fn branch(&mut self, controls: &[Control], matrix: &Matrix, target: Qubit) {
        let mut pairs = FxHashMap::<BasisState, [Complex64; 2]>::default();
        for (mut state, amplitude) in self.0.extract_if(.., |it| it.0.meets(controls)) {
            let value = state.get(target);
            if value {
                state.flip(target);
            }
            pairs.entry(state).or_default()[usize::from(value)] = amplitude;
        }
        for (zero, pair) in pairs {
            let mut one = zero.clone();
            one.flip(target);
            let turned = [zero, one].into_iter().zip(matrix.apply(pair));
            self.0.extend(turned.filter(|(_, it)| it.norm_sqr() > NEGLIGIBLE));
        }
    }
}
