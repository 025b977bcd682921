//! Applies many gates in one pass over a dense state.
//!
//! A pass picks some bits of the index. The slots that differ only in those are a block, which
//! stays in the cache while it takes every gate whose target is among the bits.

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::buffer::{Buffer, VECTOR};
use super::cube::Cube;
use super::kernel::{Kernel, Line};
use crate::Result;
use crate::bits::ones;
use crate::sim::gates::machine::Machine;

/// A block of this many real numbers fills half of a small level 2 cache.
const BLOCK: usize = 1 << 15;

/// A part of a block that fits in the level 1 cache.
const INNER: usize = 1 << 12;

/// Every pass has the lowest bits, so that it copies whole runs of cache lines.
const RUN: usize = 1 << 6;

/// A pass takes no more kernels than this, so that an interruption is heard.
const MAX_KERNELS: usize = 256;

pub fn apply(mut kernels: Vec<Kernel>, parts: &mut [Buffer], machine: Machine) -> Result<()> {
    let (length, block) = (parts[0].len(), BLOCK / parts.len());
    let per_slot = 0.05 * (parts.len() * parts.len()) as f64;
    machine.charge(per_slot * kernels.len() as f64, length + 256)?;
    // Two blocks would not repay sharing them out.
    if length <= 2 * block {
        let kernels = in_stages(kernels, length, parts.len());
        let (re, im) = parts.split_at_mut(1);
        run_block(machine.simd, &kernels, 0, &mut re[0], im.first_mut().map_or(&mut [], |im| im));
        return Ok(());
    }
    while !kernels.is_empty() {
        machine.charge(0.5, length * parts.len())?;
        Pass::take(&mut kernels, length, parts.len()).run(parts, machine)?;
    }
    Ok(())
}

/// Takes each kernel that is `wanted`, if it commutes with those that are left before it.
fn take_early(
    kernels: &mut Vec<Kernel>,
    mut wanted: impl FnMut(&Kernel) -> bool,
) -> impl Iterator<Item = Kernel> {
    let (mut left_targets, mut left_controls) = (0, 0);
    kernels.extract_if(.., move |kernel| {
        let Kernel { target, controls, .. } = *kernel;
        let commutes = target & left_controls == 0 && (target | controls.mask) & left_targets == 0;
        let is_taken = commutes && wanted(kernel);
        if !is_taken {
            left_targets |= target;
            left_controls |= controls.mask;
        }
        is_taken
    })
}

/// Orders a block's kernels so that those which keep to an [`INNER`] part come together, with
/// those that can share a [`Cube`] at the start and the end.
fn in_stages(mut kernels: Vec<Kernel>, length: usize, part_count: usize) -> Vec<Kernel> {
    let inner = INNER / part_count;
    if length <= inner {
        return kernels;
    }
    let mut staged = Vec::with_capacity(kernels.len());
    while !kernels.is_empty() {
        for targets in [0..inner, inner..usize::MAX] {
            let mut stage =
                take_early(&mut kernels, |kernel| targets.contains(&kernel.target)).collect();
            staged.extend(take_early(&mut stage, Cube::admits));
            let last = staged.len();
            stage.reverse();
            staged.extend(take_early(&mut stage, Cube::admits));
            staged.extend(stage);
            staged[last..].reverse();
        }
    }
    staged
}

struct Pass {
    /// The bits of the index that vary within a block.
    bits: usize,
    /// The kernels as a block sees them: the bits of its number come after those of its slots.
    kernels: Vec<Kernel>,
}

impl Pass {
    fn take(kernels: &mut Vec<Kernel>, length: usize, part_count: usize) -> Self {
        let (mut bits, block) = (RUN - 1, BLOCK / part_count);
        let fits = |&Kernel { target, .. }: &Kernel| {
            let fits = (bits | target).count_ones() <= block.ilog2();
            bits |= if fits { target } else { 0 };
            fits
        };
        let mut taken: Vec<_> = take_early(kernels, fits).take(MAX_KERNELS).collect();
        while bits.count_ones() < block.ilog2() {
            bits |= bits + 1;
        }
        let moved = |mask| extract(mask, bits) + extract(mask, (length - 1) & !bits) * block;
        for kernel in &mut taken {
            (kernel.controls, kernel.target) = (kernel.controls.map(moved), moved(kernel.target));
        }
        Self { bits, kernels: in_stages(taken, block, part_count) }
    }

    fn run(&self, parts: &mut [Buffer], machine: Machine) -> Result<()> {
        let Machine { memory, simd, watch, .. } = machine;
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
        let sweep = |copy: &mut Option<Buffer>, (number, mut runs): (usize, Vec<&mut [f64]>)| {
            let first = number * block_length;
            if run_length == block_length {
                let im = runs.drain(1..).next().unwrap_or_default();
                run_block(simd, &self.kernels, first, runs[0], im);
                return watch.checkpoint();
            }
            // Runs that lie a power of two apart would push each other out of the cache.
            let block = match copy {
                Some(block) => block,
                None => copy.insert(Buffer::zeros(BLOCK, memory)?),
            };
            for (copy, run) in block.chunks_exact_mut(run_length).zip(&runs) {
                copy.copy_from_slice(run);
            }
            let (re, im) = block.split_at_mut(block_length);
            run_block(simd, &self.kernels, first, re, im);
            for (copy, run) in block.chunks_exact(run_length).zip(&mut runs) {
                run.copy_from_slice(copy);
            }
            watch.checkpoint()
        };
        blocks.into_par_iter().enumerate().try_for_each_init(|| None, sweep)
    }
}

/// `first` is the index of the block's first slot.
fn run_block(level: Level, kernels: &[Kernel], first: usize, re: &mut [f64], im: &mut [f64]) {
    let (re, im) = (re.as_chunks_mut().0, im.as_chunks_mut().0);
    dispatch!(level, simd => run_kernels(simd, kernels, first / VECTOR, re, im));
}

#[inline(always)]
fn run_kernels<S: Simd>(
    simd: S,
    kernels: &[Kernel],
    first: usize,
    re: &mut [Line],
    im: &mut [Line],
) {
    let inner = if im.is_empty() { INNER } else { INNER / 2 };
    for kernels in kernels.chunk_by(|a, b| (a.target < inner) == (b.target < inner)) {
        let step = if kernels[0].target < inner { re.len().min(inner / VECTOR) } else { re.len() };
        for start in (0..re.len()).step_by(step) {
            let im = im.get_mut(start..start + step).unwrap_or_default();
            let (re, mut kernels) = (&mut re[start..start + step], kernels);
            while let [kernel, rest @ ..] = kernels {
                if let Some((cube, rest)) = Cube::starting(kernels) {
                    cube.apply(simd, re);
                    cube.apply(simd, im);
                    kernels = rest;
                } else {
                    kernel.apply(simd, first + start, re, im);
                    kernels = rest;
                }
            }
        }
    }
}

/// Packs together the bits of `value` that `mask` selects.
fn extract(value: usize, mask: usize) -> usize {
    ones(mask as u64).enumerate().fold(0, |packed, (to, from)| packed | (value >> from & 1) << to)
}
