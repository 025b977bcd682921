//! The three operations that every gate is lowered to.
//!
//! Flips and phases take each basis state to a single one, so they are cheap at any width. Only a
//! branch makes amplitudes meet. A global phase is dropped wherever it arises.

mod control;
mod matrix;
mod turn;

use std::fmt;

use itertools::Itertools;
use num_complex::Complex64;
use smallvec::SmallVec;

pub use self::control::{Control, Controls};
pub use self::matrix::Matrix;
pub use self::turn::Turn;
use crate::circuit::{Angle, Gate, Qubit};

/// The largest entry of a small matrix that is put down to rounding.
pub const ROUNDING: f64 = 2e-14;

/// The probability below which an amplitude has cancelled. That is an amplitude of about 2⁻⁴⁵.
pub const NEGLIGIBLE: f64 = 1e-27;

pub type Qubits = SmallVec<[Qubit; 4]>;

/// Each acts only where all its controls hold, and none of those is on its target.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Flip {
        controls: Controls,
        target: Qubit,
    },
    Phase {
        controls: Controls,
        turn: Turn,
    },
    /// Applies a matrix that is neither diagonal nor a flip. Under controls, its phase matters.
    Branch {
        controls: Controls,
        matrix: Box<Matrix>,
        target: Qubit,
    },
}

impl Op {
    /// Flips the target where all the `qubits` are 1.
    pub fn flip(qubits: &[Qubit], target: Qubit) -> Self {
        Self::Flip { controls: qubits.iter().copied().map(Control::on).collect(), target }
    }

    /// Turns the phase where all the `qubits` are 1.
    pub fn phase(qubits: &[Qubit], turn: Turn) -> Self {
        Self::Phase { controls: qubits.iter().copied().map(Control::on).collect(), turn }
    }

    pub fn branch(controls: &[Control], matrix: Matrix, target: Qubit) -> Self {
        Self::Branch { controls: controls.into(), matrix: Box::new(matrix), target }
    }

    /// Appends the ops of a gate. One that [makes a promise](Gate::makes_promise) is taken to keep it.
    pub fn lower(gate: &Gate, ops: &mut Vec<Self>) {
        let quarter = Angle::pi(1, 2);
        match *gate {
            Gate::X(q) => ops.push(Self::flip(&[], q)),
            Gate::Y(q) => ops.extend([Self::phase(&[q], Turn::HALF), Self::flip(&[], q)]),
            Gate::Z(q) => ops.push(Self::phase(&[q], Turn::HALF)),
            Gate::H(q) => ops.push(Self::branch(&[], Matrix::H, q)),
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
            Gate::Ccx(a, b, q) | Gate::And(a, b, q) | Gate::Erase(a, b, q) => {
                ops.push(Self::flip(&[a, b], q))
            }
            Gate::Rccx(a, b, q) => ops.extend([
                Self::phase(&[a, b], Turn::eighths(2)),
                Self::phase(&[a, q], Turn::HALF),
                Self::flip(&[a, b], q),
            ]),
        }
    }

    /// Appends the ops of a one-qubit gate, which are a branch only if they must be.
    pub fn lower_matrix(matrix: Matrix, target: Qubit, ops: &mut Vec<Self>) {
        let Some(flips) = matrix.flips() else {
            return ops.push(Self::branch(&[], matrix.real_if_possible(), target));
        };
        let [zero, one] = [0, 1].map(|value| matrix.0[value ^ usize::from(flips)][value]);
        let turn = Turn::of_factor(one * zero.conj());
        ops.extend((turn != Turn::ZERO).then(|| Self::phase(&[target], turn)));
        ops.extend(flips.then(|| Self::flip(&[], target)));
    }

    /// The qubit whose value the op can change.
    #[inline]
    pub fn target(&self) -> Option<Qubit> {
        match *self {
            Self::Flip { target, .. } | Self::Branch { target, .. } => Some(target),
            Self::Phase { .. } => None,
        }
    }

    #[inline]
    pub fn controls(&self) -> &[Control] {
        let (Self::Flip { controls, .. }
        | Self::Phase { controls, .. }
        | Self::Branch { controls, .. }) = self;
        controls
    }

    #[inline]
    pub fn qubits(&self) -> impl Iterator<Item = Qubit> + Clone {
        self.controls().iter().map(|control| control.qubit()).chain(self.target())
    }

    #[inline]
    pub fn is_branch(&self) -> bool {
        matches!(self, Self::Branch { .. })
    }

    /// What the op does to `qubit`, where its controls on other qubits hold. That is its target, or
    /// any one qubit of a phase.
    pub fn matrix_on(&self, qubit: Qubit) -> Matrix {
        match self {
            Self::Flip { .. } => Matrix::X,
            Self::Phase { controls, turn } if controls.contains(&Control::on(qubit)) => {
                Matrix::phase(*turn)
            }
            Self::Phase { turn, .. } => Matrix::X * Matrix::phase(*turn) * Matrix::X,
            Self::Branch { matrix, .. } => **matrix,
        }
    }

    /// Whether the ops are the same, but for rounding in a phase.
    pub fn is_near(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Phase { turn, .. }, Self::Phase { turn: other_turn, .. }) => {
                self.controls() == other.controls() && turn.is_near(*other_turn)
            }
            _ => self == other,
        }
    }

    pub fn inverse(&self) -> Self {
        match self {
            Self::Flip { .. } => self.clone(),
            Self::Phase { controls, turn } => {
                Self::Phase { controls: controls.clone(), turn: -*turn }
            }
            Self::Branch { controls, matrix, target } => {
                Self::branch(controls, matrix.adjoint(), *target)
            }
        }
    }

    pub fn map_qubits(&self, rename: impl Fn(Qubit) -> Qubit) -> Self {
        let moved = |control: &Control| Control::new(rename(control.qubit()), control.value());
        let controls = self.controls().iter().map(moved).collect();
        match self {
            Self::Flip { target, .. } => Self::Flip { controls, target: rename(*target) },
            Self::Phase { turn, .. } => Self::Phase { controls, turn: *turn },
            Self::Branch { matrix, target, .. } => {
                Self::Branch { controls, matrix: matrix.clone(), target: rename(*target) }
            }
        }
    }

    /// Applies the op to a small state vector, in whose indices qubit `q` is bit `q`.
    pub fn apply(&self, amplitudes: &mut [Complex64]) {
        let stride = self.target().map_or(0, |target| 1 << target.0);
        let (mask, wanted) = self.controls().iter().fold((stride, 0), |(mask, wanted), control| {
            let bit = control.qubit().0;
            (mask | 1 << bit, wanted | usize::from(control.value()) << bit)
        });
        let places = (0..amplitudes.len()).filter(|place| place & mask == wanted);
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

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flip { target, .. } => write!(f, "flip q{}", target.0)?,
            Self::Phase { turn, .. } => write!(f, "phase {turn}")?,
            Self::Branch { matrix, target, .. } => write!(f, "branch q{} {matrix}", target.0)?,
        }
        match self.controls() {
            [] => Ok(()),
            controls => write!(f, " if {:?}", controls.iter().format(" ")),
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
