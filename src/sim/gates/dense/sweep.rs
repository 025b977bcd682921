//! Applies many gates in one pass over a dense state.
//!
//! A pass picks some bits of the index. The slots that differ only in those are a block, which
//! stays in the cache while it takes every gate whose target is among the bits.

use fearless_simd::Level;
use rayon::prelude::*;

use super::block::BlockCode;
use super::buffer::Buffer;
use super::kernel::{Kernel, take_early};
use crate::Result;
use crate::bits::ones;
use crate::sim::gates::context::Context;

/// A block of this many real numbers fills half of a small level 2 cache.
const BLOCK: usize = 1 << 15;

/// Up to this many gates times numbers, copying blocks takes longer than it saves.
const MAX_IN_HALVES: usize = 1 << 23;

/// Every pass has the lowest bits, so that it copies whole runs of cache lines.
const RUN: usize = 1 << 6;

/// A pass takes no more kernels than this, so that an interruption is heard.
const MAX_KERNELS: usize = 256;

pub fn apply(mut kernels: Vec<Kernel>, parts: &mut [Buffer], context: Context) -> Result<()> {
    let part_count = parts.len();
    let (length, block) = (parts[0].len(), BLOCK / parts.len());
    let per_slot = 0.05 * (parts.len() * parts.len()) as f64;
    context.charge(per_slot * kernels.len() as f64, length + 256)?;
    // Two blocks would not repay sharing them out.
    if length <= 2 * block {
        let (re, im) = re_and_im(parts);
        BlockCode::new(kernels, length, part_count, context.simd).run(0, re, im);
        return Ok(());
    } else if length <= 8 * block && kernels.len() * length * part_count <= MAX_IN_HALVES {
        apply_in_halves(kernels, parts, context.simd);
        return Ok(());
    }
    while !kernels.is_empty() {
        context.charge(0.5, length * parts.len())?;
        Pass::take(&mut kernels, length, parts.len(), context.simd).run(parts, context)?;
    }
    Ok(())
}

/// Works in place, with a thread for each half. The gates on the top bit run on the whole.
fn apply_in_halves(mut kernels: Vec<Kernel>, parts: &mut [Buffer], simd: Level) {
    let (half, part_count) = (parts[0].len() / 2, parts.len());
    let (re, im) = re_and_im(parts);
    while !kernels.is_empty() {
        let top = take_early(&mut kernels, |kernel| kernel.target == half).collect();
        BlockCode::new(top, 2 * half, part_count, simd).run(0, re, im);
        let lower: Vec<_> = take_early(&mut kernels, |kernel| kernel.target < half).collect();
        if !lower.is_empty() {
            let code = BlockCode::new(lower, half, part_count, simd);
            let (re, im) = (re.split_at_mut(half), im.split_at_mut(im.len() / 2));
            rayon::join(|| code.run(0, re.0, im.0), || code.run(half, re.1, im.1));
        }
    }
}

/// The second is empty if the state is real.
fn re_and_im(parts: &mut [Buffer]) -> (&mut [f64], &mut [f64]) {
    let (re, im) = parts.split_at_mut(1);
    (&mut re[0], im.first_mut().map_or(&mut [], |im| im))
}

struct Pass {
    /// The bits of the index that vary within a block.
    bits: usize,
    /// The kernels as a block sees them: the bits of its number come after those of its slots.
    code: BlockCode,
}

impl Pass {
    fn take(kernels: &mut Vec<Kernel>, length: usize, part_count: usize, simd: Level) -> Self {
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
        Self { bits, code: BlockCode::new(taken, block, part_count, simd) }
    }

    fn run(&self, parts: &mut [Buffer], context: Context) -> Result<()> {
        let Context { memory, watch, .. } = context;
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
                self.code.run(first, runs[0], im);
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
            self.code.run(first, re, im);
            for (copy, run) in block.chunks_exact(run_length).zip(&mut runs) {
                run.copy_from_slice(copy);
            }
            watch.checkpoint()
        };
        blocks.into_par_iter().enumerate().try_for_each_init(|| None, sweep)
    }
}

/// Packs together the bits of `value` that `mask` selects.
fn extract(value: usize, mask: usize) -> usize {
    ones(mask as u64).enumerate().fold(0, |packed, (to, from)| packed | (value >> from & 1) << to)
}
