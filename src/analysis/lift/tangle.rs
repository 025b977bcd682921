//! Reads a product of couplings on two qubits as CX gates and then one controlled gate.
//!
//! That is what is left where a transpiler has resynthesised the end of one Toffoli together with
//! the start of the next. Side `i` of the pair is bit `i` of an index.

use num_complex::Complex64;

use crate::analysis::ops::{Matrix, Op, ROUNDING, Turn};
use crate::circuit::Qubit;

/// A unitary on two qubits, by its columns.
#[derive(Clone, Copy)]
pub struct Tangle([[Complex64; 4]; 4]);

/// CX gates, then one of two matrices on the side that is not the `control`, then one on that.
pub struct Untangled {
    /// The target of each CX.
    pub flips: &'static [usize],
    pub control: usize,
    pub cases: [Matrix; 2],
    pub last: Matrix,
}

impl Tangle {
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

    pub fn untangle(&self) -> Option<Untangled> {
        // Each parity of the inputs, brought to each side.
        const WAYS: [(usize, &[usize]); 6] =
            [(0, &[]), (1, &[]), (0, &[0]), (1, &[1]), (0, &[1, 0]), (1, &[0, 1])];
        WAYS.into_iter().find_map(|(control, flips)| {
            let mut columns = self.0;
            flips.iter().for_each(|&target| columns.swap(1 << (1 - target), 3));
            let (cases, last) = Self(columns).as_controlled_by(control)?;
            Some(Untangled { flips, control, cases, last })
        })
    }

    fn as_controlled_by(mut self, control: usize) -> Option<([Matrix; 2], Matrix)> {
        let place = |own: usize, other: usize| own << control | other << (1 - control);
        let halves = [0, 1].map(|other| [0, 1].map(|own| self.0[0][place(own, other)]));
        let weight = |half: &[Complex64; 2]| half[0].norm_sqr() + half[1].norm_sqr();
        let last = Matrix::with_column(halves[usize::from(weight(&halves[1]) > 0.5)]);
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
