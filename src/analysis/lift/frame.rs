//! The one-qubit gate that is still to be applied to a qubit, after the ops that have been emitted.

use arrayvec::ArrayVec;
use smallvec::{SmallVec, smallvec};

use crate::analysis::ops::{Control, Controls, Matrix, ROUNDING, Turn};

/// With its own qubit, a frame then spans five.
pub const MAX_CONTROLS: usize = 4;

pub type Matrices = SmallVec<[Matrix; 4]>;

/// A matrix for each value of a few controls. Most frames are *plain*: they have no controls.
///
/// The controls' own frames are plain, and are applied after this one.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub controls: ArrayVec<Control, MAX_CONTROLS>,
    /// Bit `i` of an index says whether control `i` holds.
    pub matrices: Matrices,
}

impl Frame {
    pub fn plain(matrix: Matrix) -> Self {
        Self { controls: ArrayVec::new(), matrices: smallvec![matrix] }
    }

    pub fn as_plain(&self) -> Option<&Matrix> {
        self.controls.is_empty().then(|| &self.matrices[0])
    }

    /// Whether the frames are the same, up to rounding and a global phase.
    pub(super) fn is_near(&self, other: &Self) -> bool {
        let quotients = self.matrices.iter().zip(&other.matrices).map(|(a, b)| a.adjoint() * *b);
        let phase = (self.matrices[0].adjoint() * other.matrices[0]).0[0][0];
        let is_phase = |Matrix([[a, b], [_, d]])| {
            [a - phase, b, d - phase].iter().all(|entry| entry.norm_sqr() <= ROUNDING * ROUNDING)
        };
        self.controls == other.controls && quotients.into_iter().all(is_phase)
    }

    pub(super) fn rotate(&mut self, rotation: Matrix) {
        self.matrices.iter_mut().for_each(|matrix| *matrix = rotation * *matrix);
    }

    pub(super) fn place_of(&self, control: Control) -> Option<usize> {
        self.controls.iter().position(|known| known.qubit() == control.qubit())
    }

    pub(super) fn has_room_for(&self, controls: &[Control]) -> bool {
        let new = controls.iter().filter(|&&control| self.place_of(control).is_none());
        new.count() <= self.controls.remaining_capacity()
    }

    /// Ends with a phase on |1⟩ where the controls hold. There is room for them.
    pub(super) fn absorb(&mut self, controls: &[Control], turn: Turn) {
        let (mut mask, mut wanted) = (0, 0);
        for &control in controls {
            let place = self.place_of(control).unwrap_or_else(|| {
                self.controls.push(control);
                (0..self.matrices.len()).for_each(|case| self.matrices.push(self.matrices[case]));
                self.controls.len() - 1
            });
            mask |= 1 << place;
            wanted |= usize::from(self.controls[place] == control) << place;
        }
        let factor = turn.factor();
        for case in (0..self.matrices.len()).filter(|case| case & mask == wanted) {
            self.matrices[case].0[1].iter_mut().for_each(|entry| *entry *= factor);
        }
    }

    /// Drops a control that only chooses flips and phases. Returns what those are where it holds,
    /// for each value of the other controls. They come before the rest of the frame.
    pub(super) fn emit_controlled_part(&mut self, place: usize) -> Option<Matrices> {
        let bit = 1 << place;
        let cases = (0..self.matrices.len()).filter(|case| case & bit == 0);
        let mut quotients = Matrices::new();
        for case in cases.clone() {
            let quotient = self.matrices[case].adjoint() * self.matrices[case | bit];
            quotient.flips()?;
            quotients.push(quotient);
        }
        for (new, old) in cases.enumerate() {
            self.matrices[new] = self.matrices[old];
        }
        self.matrices.truncate(quotients.len());
        self.controls.remove(place);
        Some(quotients)
    }

    /// Holds exactly where the matrix at this index applies.
    pub fn condition(&self, case: usize) -> Controls {
        let polarised = |(place, &control): (usize, &Control)| {
            if case >> place & 1 == 1 { control } else { !control }
        };
        self.controls.iter().enumerate().map(polarised).collect()
    }
}
