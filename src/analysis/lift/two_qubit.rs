//! Reads a product of couplings on two qubits as CX gates and then one controlled gate.
//!
//! That is what is left where a transpiler has resynthesised the end of one Toffoli together with
//! the start of the next. It may also be an [`Exchange`].
//!
//! Side `i` of the pair is bit `i` of an index.

use num_complex::Complex64;

use crate::analysis::ops::{Matrix, Op, ROUNDING, Turn};
use crate::circuit::Qubit;

/// A unitary on two qubits, by its columns.
#[derive(Clone, Copy)]
pub struct TwoQubitGate([[Complex64; 4]; 4]);

/// CX gates, then one of two matrices on the side that is not the `control`, then one on that.
pub struct Decomposition {
    /// The target of each CX.
    pub flips: &'static [usize],
    pub control: usize,
    pub cases: [Matrix; 2],
    pub last: Matrix,
}

/// A gate that mixes two basis states of equal parity and leaves the other two alone, such as a
/// Givens rotation or an XY interaction, and then a matrix on each side.
pub struct Exchange {
    /// Whether the states that it mixes are |01⟩ and |10⟩.
    pub is_odd: bool,
    /// Indexed by the value of side 0.
    pub mixing: Matrix,
    pub last: [Matrix; 2],
}

impl TwoQubitGate {
    pub fn identity() -> Self {
        Self(std::array::from_fn(|column| {
            std::array::from_fn(|row| f64::from(u8::from(row == column)).into())
        }))
    }

    /// Ends with the matrix on one side that the other side's value chooses.
    pub fn apply(&mut self, side: usize, cases: [Matrix; 2]) {
        for column in &mut self.0 {
            for (value, matrix) in cases.iter().enumerate() {
                let (low, high) = (value << (1 - side), value << (1 - side) | 1 << side);
                [column[low], column[high]] = matrix.apply([column[low], column[high]]);
            }
        }
    }

    pub fn turn(&mut self, turn: Turn) {
        let phase = Op::phase(&[Qubit(0), Qubit(1)], turn);
        self.0.iter_mut().for_each(|column| phase.apply(column));
    }

    pub fn decompose(&self) -> Option<Decomposition> {
        // Each parity of the inputs, brought to each side.
        const WAYS: [(usize, &[usize]); 6] =
            [(0, &[]), (1, &[]), (0, &[0]), (1, &[1]), (0, &[1, 0]), (1, &[0, 1])];
        WAYS.into_iter().find_map(|(control, flips)| {
            let mut columns = self.0;
            flips.iter().for_each(|&target| columns.swap(1 << (1 - target), 3));
            let (cases, last) = Self(columns).as_controlled_by(control)?;
            Some(Decomposition { flips, control, cases, last })
        })
    }

    pub fn as_exchange(&self) -> Option<Exchange> {
        [true, false].into_iter().find_map(|is_odd| {
            let (kept, mixed) = if is_odd { ([0, 3], [2, 1]) } else { ([2, 1], [0, 3]) };
            let mut last = [0, 1].map(|side| self.basis_of(side, kept[0]));
            if !is_odd {
                last[1] = last[1] * Matrix::X;
            }
            let mut rest = *self;
            (0..2).for_each(|side| rest.apply(side, [last[side].adjoint(); 2]));
            let stays = |state: usize| {
                let mut others = (0..4).filter(|&row| row != state);
                others.all(|row| rest.0[state][row].norm_sqr() <= ROUNDING * ROUNDING)
            };
            if !kept.into_iter().all(stays) {
                return None;
            }
            // The kept states differ on side 0, so their phases can go into its matrix.
            let [zero, one] = kept.map(|state| rest.0[state][state] / rest.0[state][state].norm());
            let phases = Matrix([[zero, Complex64::ZERO], [Complex64::ZERO, one]]);
            let block = Matrix(mixed.map(|row| mixed.map(|column| rest.0[column][row])));
            let (mixing, last) = (phases.adjoint() * block, [last[0] * phases, last[1]]);
            mixing.flips().is_none().then_some(Exchange { is_odd, mixing, last })
        })
    }

    /// A basis whose first state is that of one side in a column, if the column is a product.
    fn basis_of(&self, side: usize, column: usize) -> Matrix {
        let entry = |own: usize, other: usize| self.0[column][own << side | other << (1 - side)];
        let halves = [0, 1].map(|other| [0, 1].map(|own| entry(own, other)));
        let weight = |half: &[Complex64; 2]| half[0].norm_sqr() + half[1].norm_sqr();
        Matrix::with_column(halves[usize::from(weight(&halves[1]) > 0.5)])
    }

    fn as_controlled_by(mut self, control: usize) -> Option<([Matrix; 2], Matrix)> {
        let place = |own: usize, other: usize| own << control | other << (1 - control);
        let last = self.basis_of(control, 0);
        self.apply(control, [last.adjoint(); 2]);
        let block = |from: usize, to: usize| {
            let row = |row| [0, 1].map(|column| self.0[place(from, column)][place(to, row)]);
            Matrix([0, 1].map(row))
        };
        let is_zero = |matrix: Matrix| {
            matrix.0.as_flattened().iter().all(|entry| entry.norm_sqr() <= ROUNDING * ROUNDING)
        };
        is_zero(block(0, 1)).then(|| ([block(0, 0), block(1, 1)], last))
    }
}
