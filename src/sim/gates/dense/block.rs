//! Applies many gates to a block of amplitudes, with as few loops over it as can be found.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::buffer::VECTOR;
use super::cube::{self, Cube};
use super::kernel::{Kernel, take_early};
use super::lanes::LaneMatrix;

/// A chunk of this many slots stays in the level 1 cache.
const CHUNK: usize = 1 << 11;

/// Some gates, arranged for blocks of one length.
pub struct BlockCode {
    stages: Vec<Stage>,
    level: Level,
}

/// Gates that all run on one chunk of so many slots before the next.
struct Stage {
    slots: usize,
    kernels: Vec<Kernel>,
    /// The runs of kernels that share a loop, in order.
    fused: Vec<(Range<usize>, Fused)>,
}

enum Fused {
    Cube(Cube),
    Lanes(LaneMatrix),
}

impl BlockCode {
    pub fn new(mut kernels: Vec<Kernel>, length: usize, part_count: usize, level: Level) -> Self {
        let lanes = dispatch!(level, simd => lane_count(simd));
        let stage = |slots, kernels: Vec<_>| Stage { slots, fused: fuse(&kernels, lanes), kernels };
        // Reordering takes longer than it saves on a block that fits in that cache.
        if length * part_count <= 2 * CHUNK {
            return Self { stages: vec![stage(length, kernels)], level };
        }
        let mut stages = Vec::new();
        while !kernels.is_empty() {
            for (slots, targets) in [(CHUNK, 0..CHUNK), (length, CHUNK..length)] {
                let taken = take_early(&mut kernels, |kernel| targets.contains(&kernel.target));
                stages.push(stage(slots, grouped(taken.collect(), lanes)));
            }
        }
        Self { stages, level }
    }

    /// `first` is the index of the block's first slot, and `im` is empty if the state is real.
    pub fn run(&self, first: usize, re: &mut [f64], im: &mut [f64]) {
        for stage @ Stage { slots, .. } in &self.stages {
            for start in (0..re.len()).step_by(*slots) {
                let im = im.get_mut(start..start + slots).unwrap_or_default();
                let re = &mut re[start..start + slots];
                dispatch!(self.level, simd => run_natively(simd, stage, first + start, re, im));
            }
        }
    }
}

/// Brings together the kernels that can share a loop, at the start and at the end.
fn grouped(mut rest: Vec<Kernel>, lanes: usize) -> Vec<Kernel> {
    let mut early: Vec<_> = take_early(&mut rest, |it| LaneMatrix::admits(it, lanes)).collect();
    let edges: Vec<_> = take_early(&mut rest, |it| Cube::admits(it, lanes)).collect();
    // Those that fill no cube here may fill one at the end.
    let (cubes, spare) = edges.as_chunks::<{ cube::MAX_GATES }>();
    early.extend(cubes.as_flattened());
    rest.reverse();
    rest.extend(spare.iter().rev());
    let mut late: Vec<_> = take_early(&mut rest, |it| LaneMatrix::admits(it, lanes)).collect();
    late.extend(take_early(&mut rest, |it| Cube::admits(it, lanes)));
    early.extend(late.into_iter().chain(rest).rev());
    early
}

fn fuse(kernels: &[Kernel], lanes: usize) -> Vec<(Range<usize>, Fused)> {
    let (mut fused, mut start) = (Vec::new(), 0);
    while start < kernels.len() {
        if let Some((cube, gates)) = Cube::starting(&kernels[start..], lanes) {
            fused.push((start..start + gates, Fused::Cube(cube)));
            start += gates;
        } else if let Some((matrix, gates)) = LaneMatrix::starting(&kernels[start..], lanes) {
            fused.push((start..start + gates, Fused::Lanes(matrix)));
            start += gates;
        } else {
            start += 1;
        }
    }
    fused
}

/// The numbers in one of the processor's own vectors.
#[inline(always)]
fn lane_count<S: Simd>(_: S) -> usize {
    S::f64s::LEN
}

#[inline(always)]
fn run_natively<S: Simd>(simd: S, stage: &Stage, first: usize, re: &mut [f64], im: &mut [f64]) {
    match S::f64s::LEN {
        2 => run_stage::<S, 2>(simd, stage, first, re, im),
        4 => run_stage::<S, 4>(simd, stage, first, re, im),
        _ => run_stage::<S, VECTOR>(simd, stage, first, re, im),
    }
}

#[inline(always)]
fn run_stage<S: Simd, const LANES: usize>(
    simd: S,
    stage: &Stage,
    first: usize,
    re: &mut [f64],
    im: &mut [f64],
) {
    let (mut fused, mut next) = (stage.fused.iter().peekable(), 0);
    while let Some(kernel) = stage.kernels.get(next) {
        let Some((gates, code)) = fused.next_if(|(gates, _)| gates.start == next) else {
            kernel.apply(simd, first / VECTOR, re.as_chunks_mut().0, im.as_chunks_mut().0);
            next += 1;
            continue;
        };
        for part in [&mut *re, im] {
            match code {
                Fused::Cube(cube) => cube.apply::<S, LANES>(simd, part.as_chunks_mut().0),
                Fused::Lanes(matrix) => matrix.apply::<S, LANES>(simd, part.as_chunks_mut().0),
            }
        }
        next = gates.end;
    }
}
