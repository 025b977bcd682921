//! Three real gates at once, such as Hadamards, on the eight vectors at the corners of a cube.
//!
//! The vectors are loaded once for all three. Each row of a matrix is divided by its first entry,
//! which leaves one multiplication for each gate, and the divisors are put back at the end.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::buffer::VECTOR;
use super::kernel::{Kernel, Line, subsets};

/// Dividing by a smaller entry would lose precision.
const MIN_DIVISOR: f64 = 0.25;

pub struct Cube {
    /// How far each corner lies from the first, in vectors.
    offsets: [usize; 8],
    /// For each gate and each of its rows, the second entry over the first.
    ratios: [[f64; 2]; 3],
    /// For each corner, the product of the first entries.
    scales: [f64; 8],
}

impl Cube {
    #[inline(always)]
    pub fn admits(kernel: &Kernel) -> bool {
        let is_plain = kernel.is_real && kernel.controls.mask == 0 && kernel.target >= VECTOR;
        is_plain && kernel.matrix.0.iter().all(|row| row[0].re.abs() >= MIN_DIVISOR)
    }

    /// The cube of the first three kernels, if they make one, and the kernels after it.
    #[inline(always)]
    pub fn starting(kernels: &[Kernel]) -> Option<(Self, &[Kernel])> {
        let (three, rest) = kernels.split_first_chunk::<3>()?;
        let targets = three[0].target | three[1].target | three[2].target;
        if !three.iter().all(Self::admits) || targets.count_ones() < 3 {
            return None;
        }
        let mut cube = Self { offsets: [0; 8], ratios: [[0.0; 2]; 3], scales: [1.0; 8] };
        for (gate, Kernel { target, matrix, .. }) in three.iter().enumerate() {
            cube.ratios[gate] = matrix.0.map(|[first, second]| second.re / first.re);
            for corner in 0..8 {
                cube.offsets[corner] += (corner >> gate & 1) * target / VECTOR;
                cube.scales[corner] *= matrix.0[corner >> gate & 1][0].re;
            }
        }
        Some((cube, rest))
    }

    /// Applies the gates to the real or the imaginary parts, if there are any.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, part: &mut [Line]) {
        let Some(last) = part.len().checked_sub(1) else { return };
        for first in subsets(last & !self.offsets[7]) {
            let mut corners = [f64x8::splat(simd, 0.0); 8];
            for (corner, offset) in corners.iter_mut().zip(self.offsets) {
                *corner = f64x8::load_array(simd, part[(first + offset) & last]);
            }
            mix::<S, 1>(simd, &mut corners, self.ratios[0]);
            mix::<S, 2>(simd, &mut corners, self.ratios[1]);
            mix::<S, 4>(simd, &mut corners, self.ratios[2]);
            for ((corner, offset), scale) in corners.iter().zip(self.offsets).zip(self.scales) {
                part[(first + offset) & last] = (*corner * scale).to_array();
            }
        }
    }
}

#[inline(always)]
fn mix<S: Simd, const STEP: usize>(simd: S, corners: &mut [f64x8<S>; 8], [top, bottom]: [f64; 2]) {
    for pair in 0..4 {
        let zero = pair / STEP * 2 * STEP + pair % STEP;
        let (x, y) = (corners[zero], corners[zero + STEP]);
        corners[zero] = y.mul_add(f64x8::splat(simd, top), x);
        corners[zero + STEP] = y.mul_add(f64x8::splat(simd, bottom), x);
    }
}
