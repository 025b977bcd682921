//! Applies many gates in one pass over a dense state.
//!
//! A pass picks some bits of the index. The slots that differ only in those are a block, which is
//! copied into the cache, takes every gate whose target is among the bits, and is copied back.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x4};
use rayon::prelude::*;

use super::kernel::{Kernel, VECTOR};
use super::state::Machine;
use crate::Result;
use crate::sim::bits::ones;

/// A block of complex amplitudes fills half of a small level 2 cache.
const BLOCK_BITS: u32 = 14;

/// A part of a block that fits in the level 1 cache.
const INNER_BITS: u32 = 11;

/// Every pass has the lowest bits, so that it copies whole runs of cache lines.
const RUN_BITS: u32 = 5;

pub fn apply(mut kernels: Vec<Kernel>, parts: &mut [Vec<f64>], machine: Machine) -> Result<()> {
    let length = parts[0].len();
    if length < VECTOR {
        parts.iter_mut().for_each(|part| part.resize(VECTOR, 0.0));
    }
    while !kernels.is_empty() {
        machine.watch.checkpoint()?;
        Pass::take(&mut kernels, parts[0].len()).run(parts, machine);
    }
    parts.iter_mut().for_each(|part| part.truncate(length));
    Ok(())
}

struct Pass {
    /// The bits of the index that vary within a block.
    bits: usize,
    /// Each kernel as a block sees it, and the controls that it needs in the number of the block.
    kernels: Vec<(Kernel, usize)>,
}

impl Pass {
    /// Takes each kernel that fits and commutes with those left before it.
    fn take(kernels: &mut Vec<Kernel>, length: usize) -> Self {
        let all = length - 1;
        let mut bits = all & ((1 << RUN_BITS) - 1);
        let (mut left_targets, mut left_controls) = (0, 0);
        let fits = |kernel: &mut Kernel| {
            let target = kernel.target_mask();
            let commutes =
                target & left_controls == 0 && (target | kernel.controls) & left_targets == 0;
            let fits = commutes && (bits | target).count_ones() <= BLOCK_BITS;
            if fits {
                bits |= target;
            } else {
                left_targets |= target;
                left_controls |= kernel.controls;
            }
            fits
        };
        let taken: Vec<_> = kernels.extract_if(.., fits).collect();
        while bits != all && bits.count_ones() < BLOCK_BITS {
            bits |= bits + 1;
        }
        let place = |kernel: Kernel| {
            (kernel.map_masks(|mask| extract(mask, bits)), extract(kernel.controls, all & !bits))
        };
        Self { bits, kernels: taken.into_iter().map(place).collect() }
    }

    fn run(&self, parts: &mut [Vec<f64>], machine: Machine) {
        let (length, block_length) = (parts[0].len(), 1 << self.bits.count_ones());
        let (run_length, outside) = (1 << self.bits.trailing_ones(), (length - 1) & !self.bits);
        let runs_in_block = parts.len() * block_length / run_length;
        let mut blocks: Vec<Vec<&mut [f64]>> =
            (0..length / block_length).map(|_| Vec::with_capacity(runs_in_block)).collect();
        for part in parts {
            for (start, run) in (0..).step_by(run_length).zip(part.chunks_exact_mut(run_length)) {
                blocks[extract(start, outside)].push(run);
            }
        }
        blocks.into_par_iter().enumerate().for_each(|(number, mut runs)| {
            dispatch!(machine.simd, simd => self.run_block(simd, number, &mut runs));
        });
    }

    #[inline(always)]
    fn run_block<S: Simd>(&self, simd: S, number: usize, runs: &mut [&mut [f64]]) {
        let run_vectors = runs[0].len() / VECTOR;
        let mut block = Vec::with_capacity(runs.len() * run_vectors);
        for run in runs.iter() {
            block.extend(run.as_chunks().0.iter().map(|&values| f64x4::load_array(simd, values)));
        }
        let (re, im) = block.split_at_mut((1 << self.bits.count_ones()) / VECTOR);

        let is_inner = |kernel: &Kernel| kernel.target_mask() < 1 << INNER_BITS;
        for kernels in self.kernels.chunk_by(|a, b| is_inner(&a.0) == is_inner(&b.0)) {
            let inner = re.len().min((1 << INNER_BITS) / VECTOR);
            let step = if is_inner(&kernels[0].0) { inner } else { re.len() };
            for start in (0..re.len()).step_by(step) {
                let im = im.get_mut(start..start + step).unwrap_or_default();
                for (kernel, controls) in kernels {
                    if number & controls == *controls {
                        kernel.apply(simd, start, &mut re[start..start + step], im);
                    }
                }
            }
        }

        for (run, vectors) in runs.iter_mut().zip(block.chunks_exact(run_vectors)) {
            for (values, vector) in run.as_chunks_mut().0.iter_mut().zip(vectors) {
                *values = vector.to_array();
            }
        }
    }
}

/// Packs together the bits of `value` that `mask` selects.
fn extract(value: usize, mask: usize) -> usize {
    ones(mask as u64).enumerate().fold(0, |packed, (to, from)| packed | (value >> from & 1) << to)
}
