//! The three operations that every gate is lowered to, and the passes that simplify lists of them.
//!
//! Flips and phases take each basis state to a single one, so they are cheap at any width. Only a
//! branch makes amplitudes meet. A global phase is dropped wherever it arises.

mod expand;
mod history;
mod lift;
mod matrix;
mod phases;
mod table;
mod turn;

use itertools::Itertools;
use num_complex::Complex64;
use smallvec::SmallVec;

pub use self::expand::{Expander, Piece};
pub use self::history::History;
pub use self::matrix::Matrix;
pub use self::turn::Turn;
use crate::circuit::{Angle, Gate, Qubit};

/// The largest entry of a small matrix that is put down to rounding.
pub const ROUNDING: f64 = 2e-14;

/// The probability below which an amplitude has cancelled. That is an amplitude of about 2⁻⁴⁵.
pub const NEGLIGIBLE: f64 = 1e-27;

pub type Qubits = SmallVec<[Qubit; 4]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Flips the target where all the controls are 1.
    Flip { controls: Qubits, target: Qubit },
    /// Turns the phase where all the qubits are 1.
    Phase { qubits: Qubits, turn: Turn },
    /// A one-qubit gate that is neither.
    Branch { matrix: Box<Matrix>, target: Qubit },
}

/// An equivalent list with as few branches and phases as can be found.
pub fn simplify(ops: Vec<Op>, width: usize) -> Vec<Op> {
    phases::cancel(lift::lift(ops, width), width)
}

impl Op {
    pub fn flip(controls: &[Qubit], target: Qubit) -> Self {
        Self::Flip { controls: controls.into(), target }
    }

    pub fn phase(qubits: &[Qubit], turn: Turn) -> Self {
        Self::Phase { qubits: qubits.into(), turn }
    }

    /// Appends the ops of a gate.
    pub fn lower(gate: &Gate, ops: &mut Vec<Self>) {
        let quarter = Angle::pi(1, 2);
        match *gate {
            Gate::X(q) => ops.push(Self::flip(&[], q)),
            Gate::Y(q) => ops.extend([Self::phase(&[q], Turn::HALF), Self::flip(&[], q)]),
            Gate::Z(q) => ops.push(Self::phase(&[q], Turn::HALF)),
            Gate::H(q) => Self::lower_matrix(Matrix::H, q, ops),
            Gate::Phase(angle, q) | Gate::Rz(angle, q) => {
                ops.push(Self::phase(&[q], Turn::of_angle(angle)));
            }
            Gate::Rx(angle, q) => {
                Self::lower_matrix(Matrix::euler(angle, -quarter, quarter), q, ops);
            }
            Gate::Ry(angle, q) => {
                Self::lower_matrix(Matrix::euler(angle, Angle::ZERO, Angle::ZERO), q, ops);
            }
            Gate::U(ref angles, q) => {
                Self::lower_matrix(Matrix::euler(angles[0], angles[1], angles[2]), q, ops);
            }
            Gate::Cx(a, q) => ops.push(Self::flip(&[a], q)),
            Gate::Cz(a, b) => ops.push(Self::phase(&[a, b], Turn::HALF)),
            Gate::CPhase(angle, a, b) => ops.push(Self::phase(&[a, b], Turn::of_angle(angle))),
            Gate::Ccx(a, b, q) => ops.push(Self::flip(&[a, b], q)),
            Gate::Rccx(a, b, q) => ops.extend([
                Self::phase(&[a, b], Turn::eighths(2)),
                Self::phase(&[a, q], Turn::HALF),
                Self::flip(&[a, b], q),
            ]),
        }
    }

    /// Appends the ops of a one-qubit gate, which are a branch only if they must be.
    pub fn lower_matrix(matrix: Matrix, target: Qubit, ops: &mut Vec<Self>) {
        match matrix.flips() {
            Some(_) => table::lower_selected(&[matrix], &[], target, ops),
            None => ops.push(Self::Branch { matrix: Box::new(matrix.real_if_possible()), target }),
        }
    }

    /// The qubit whose value the op can change.
    pub fn target(&self) -> Option<Qubit> {
        match *self {
            Self::Flip { target, .. } | Self::Branch { target, .. } => Some(target),
            Self::Phase { .. } => None,
        }
    }

    /// The qubits that must all be 1 for the op to act.
    pub fn controls(&self) -> &[Qubit] {
        match self {
            Self::Flip { controls: qubits, .. } | Self::Phase { qubits, .. } => qubits,
            Self::Branch { .. } => &[],
        }
    }

    pub fn qubits(&self) -> impl Iterator<Item = Qubit> + Clone {
        self.controls().iter().copied().chain(self.target())
    }

    pub fn is_branch(&self) -> bool {
        matches!(self, Self::Branch { .. })
    }

    /// What the op does to its target, or to any one qubit of a phase, where the others are all 1.
    pub fn matrix(&self) -> Matrix {
        match self {
            Self::Flip { .. } => Matrix::X,
            Self::Phase { turn, .. } => Matrix::phase(*turn),
            Self::Branch { matrix, .. } => **matrix,
        }
    }

    pub fn map_qubits(&self, rename: impl Fn(Qubit) -> Qubit) -> Self {
        let controls = self.controls().iter().map(|&qubit| rename(qubit)).collect();
        match self {
            Self::Flip { target, .. } => Self::Flip { controls, target: rename(*target) },
            Self::Phase { turn, .. } => Self::Phase { qubits: controls, turn: *turn },
            Self::Branch { matrix, target } => {
                Self::Branch { matrix: matrix.clone(), target: rename(*target) }
            }
        }
    }

    /// Applies the op to a small state vector, in whose indices qubit `q` is bit `q`.
    pub fn apply(&self, amplitudes: &mut [Complex64]) {
        let controls = self.controls().iter().fold(0, |mask, qubit| mask | 1 << qubit.0);
        let stride = self.target().map_or(0, |target| 1 << target.0);
        let places = (0..amplitudes.len()).filter(|place| place & (controls | stride) == controls);
        match self {
            Self::Flip { .. } => places.for_each(|place| amplitudes.swap(place, place + stride)),
            Self::Phase { turn, .. } => {
                let factor = turn.factor();
                places.for_each(|place| amplitudes[place] *= factor);
            }
            Self::Branch { matrix, .. } => places.for_each(|place| {
                [amplitudes[place], amplitudes[place + stride]] =
                    matrix.apply([amplitudes[place], amplitudes[place + stride]]);
            }),
        }
    }
}

/// What ops on the first `width` qubits make of one basis state.
pub fn column(ops: &[Op], width: usize, state: usize) -> Vec<Complex64> {
    let mut amplitudes = vec![Complex64::ZERO; 1 << width];
    amplitudes[state] = Complex64::ONE;
    ops.iter().for_each(|op| op.apply(&mut amplitudes));
    amplitudes
}

/// The one basis state that the amplitudes are on, up to rounding.
pub fn only_state(amplitudes: &[Complex64]) -> Option<usize> {
    amplitudes.iter().positions(|entry| entry.norm_sqr() > ROUNDING * ROUNDING).exactly_one().ok()
}
