//! Real gates that keep to the lanes of one vector, multiplied into a single matrix.

use fearless_simd::prelude::*;

use super::buffer::VECTOR;
use super::kernel::{Kernel, Line};

/// By its columns.
pub struct LaneMatrix(Box<[Line; VECTOR]>);

impl LaneMatrix {
    pub fn admits(kernel: &Kernel, lanes: usize) -> bool {
        kernel.is_real && kernel.target != 0 && (kernel.target | kernel.controls.mask) < lanes
    }

    /// The product of the first kernels, if at least two make one, and how many those are.
    pub fn starting(kernels: &[Kernel], lanes: usize) -> Option<(Self, usize)> {
        let gates = kernels.iter().take_while(|kernel| Self::admits(kernel, lanes)).count();
        if gates < 2 {
            return None;
        }
        let unit = |column| std::array::from_fn(|row| f64::from(u8::from(row == column)));
        let mut columns: [Line; VECTOR] = std::array::from_fn(unit);
        for &Kernel { controls, target, matrix, .. } in &kernels[..gates] {
            let [[a, b], [c, d]] = matrix.0.map(|row| row.map(|entry| entry.re));
            for zero in (0..lanes).filter(|&lane| lane & target == 0 && controls.matches(lane)) {
                for column in &mut columns[..lanes] {
                    let (x, y) = (column[zero], column[zero + target]);
                    (column[zero], column[zero + target]) = (a * x + b * y, c * x + d * y);
                }
            }
        }
        Some((Self(Box::new(columns)), gates))
    }

    /// Applies the gates to the real or the imaginary parts.
    #[inline(always)]
    pub fn apply<S: Simd, const LANES: usize>(&self, simd: S, part: &mut [[f64; LANES]]) {
        let mut columns = [S::f64s::splat(simd, 0.0); LANES];
        for (column, entries) in columns.iter_mut().zip(self.0.iter()) {
            *column = S::f64s::from_slice(simd, &entries[..LANES]);
        }
        for vector in part {
            let mut sum = columns[0] * vector[0];
            for lane in 1..LANES {
                sum = columns[lane].mul_add(S::f64s::splat(simd, vector[lane]), sum);
            }
            sum.store_slice(vector);
        }
    }
}
