//! Up to three real gates at once, such as Hadamards, on the vectors at the corners of a cube.
//!
//! The vectors are loaded once for all the gates, and have the processor's own width, so that they
//! stay in its registers. Each row of a matrix is divided by its first entry, which leaves one
//! multiplication for each gate, and the divisors are put back at the end.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::kernel::{Kernel, subsets};

/// Dividing by a smaller entry would lose precision.
const MIN_DIVISOR: f64 = 0.25;

pub const MAX_GATES: usize = 3;

pub struct Cube {
    gates: usize,
    /// The bits of an index in which the corners differ.
    targets: usize,
    /// How many slots each corner lies from the first.
    offsets: [usize; 1 << MAX_GATES],
    /// For each gate and each of its rows, the second entry over the first.
    ratios: [[f64; 2]; MAX_GATES],
    /// For each corner, the product of the first entries.
    scales: [f64; 1 << MAX_GATES],
}

impl Cube {
    /// Whether the kernel can be an edge of a cube of vectors with so many lanes.
    pub fn admits(kernel: &Kernel, lanes: usize) -> bool {
        let is_plain = kernel.is_real && kernel.controls.mask == 0 && kernel.target >= lanes;
        is_plain && kernel.matrix.0.iter().all(|row| row[0].re.abs() >= MIN_DIVISOR)
    }

    /// The cube of the first kernels, if at least two make one, and how many those are.
    pub fn starting(kernels: &[Kernel], lanes: usize) -> Option<(Self, usize)> {
        let mut targets = 0;
        let edges = kernels.iter().take(MAX_GATES).take_while(|kernel| {
            let is_new = targets & kernel.target == 0;
            targets |= kernel.target;
            is_new && Self::admits(kernel, lanes)
        });
        let gates = Some(edges.count()).filter(|&gates| gates > 1)?;
        let mut cube =
            Self { gates, targets: 0, offsets: [0; _], ratios: [[0.0; 2]; _], scales: [1.0; _] };
        for (gate, Kernel { target, matrix, .. }) in kernels[..gates].iter().enumerate() {
            // With its 0 and 1 exchanged, the other form of a Hadamard also begins with a sum.
            let [[a, b], [c, d]] = matrix.0;
            let (rows, zero) = if c == d { ([[d, c], [b, a]], 1) } else { (matrix.0, 0) };
            cube.targets |= target;
            cube.ratios[gate] = rows.map(|[first, second]| second.re / first.re);
            for corner in 0..1 << gates {
                cube.offsets[corner] += (corner >> gate & 1 ^ zero) * target;
                cube.scales[corner] *= rows[corner >> gate & 1][0].re;
            }
        }
        Some((cube, gates))
    }

    /// Applies the gates to the real or the imaginary parts, if there are any.
    #[inline(always)]
    pub fn apply<S: Simd, const LANES: usize>(&self, simd: S, part: &mut [[f64; LANES]]) {
        let are_hadamards = self.ratios.iter().all(|&[top, _]| top == 1.0);
        match self.gates {
            2 => self.apply_as::<S, LANES, 4, false>(simd, part),
            _ if are_hadamards => self.apply_as::<S, LANES, 8, true>(simd, part),
            _ => self.apply_as::<S, LANES, 8, false>(simd, part),
        }
    }

    /// If each top row `ADDS` its two entries, the processor's adders share the work.
    #[inline(always)]
    fn apply_as<S: Simd, const LANES: usize, const CORNERS: usize, const ADDS: bool>(
        &self,
        simd: S,
        part: &mut [[f64; LANES]],
    ) {
        let Some(last) = part.len().checked_sub(1) else { return };
        let (free, ratios, scales) = (last & !(self.targets / LANES), self.ratios, self.scales);
        // Slices of one length share their index and its bounds check.
        let vectors = Cell::from_mut(part).as_slice_of_cells();
        let mut views = [&vectors[..=free]; CORNERS];
        for (view, offset) in views.iter_mut().zip(self.offsets) {
            *view = &vectors[offset / LANES..][..=free];
        }
        for first in subsets(free) {
            let mut corners = [S::f64s::splat(simd, 0.0); CORNERS];
            for (corner, view) in corners.iter_mut().zip(views) {
                *corner = S::f64s::from_slice(simd, &view[first].get());
            }
            mix::<S, 1, ADDS>(simd, &mut corners, ratios[0]);
            mix::<S, 2, ADDS>(simd, &mut corners, ratios[1]);
            mix::<S, 4, ADDS>(simd, &mut corners, ratios[2]);
            for ((&corner, view), scale) in corners.iter().zip(views).zip(scales) {
                let mut values = [0.0; LANES];
                (corner * scale).store_slice(&mut values);
                view[first].set(values);
            }
        }
    }
}

/// Mixes the corners that are `STEP` apart, if there are any.
#[inline(always)]
fn mix<S: Simd, const STEP: usize, const ADDS: bool>(
    simd: S,
    corners: &mut [S::f64s],
    [top, bottom]: [f64; 2],
) {
    for pair in 0..corners.len() / (2 * STEP) * STEP {
        let zero = pair / STEP * 2 * STEP + pair % STEP;
        let (x, y) = (corners[zero], corners[zero + STEP]);
        corners[zero] = if ADDS { x + y } else { y.mul_add(S::f64s::splat(simd, top), x) };
        corners[zero + STEP] = y.mul_add(S::f64s::splat(simd, bottom), x);
    }
}
