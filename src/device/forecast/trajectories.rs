//! Simulates many shots with random faults, eight at a time in the lanes of a vector.
//!
//! Each shot gives its exact chance of a solution, and the shot without a fault is simulated apart
//! from those with one. So a few hundred say as much as tens of thousands of measured ones.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use num_complex::{Complex32, Complex64};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::timeline::{Block, FaultKind, FaultLocation, Square, Timeline};
use crate::{Result, Watch};

const LANES: usize = 8;

/// The most work, in amplitudes times blocks times batches. It takes about half a second.
const WORK: usize = 1 << 26;

/// A wide circuit may take this much more, for the fewest batches.
const WIDE_WORK_FACTOR: usize = 16;
const BATCHES: std::ops::RangeInclusive<usize> = 6..=256;

/// One amplitude of each shot, as real and imaginary parts.
type Amplitudes = [[f32; LANES]; 2];

/// How many batches there is time for, if it is enough.
pub fn batches(timeline: &Timeline) -> Option<usize> {
    let amplitudes = 1_usize.checked_shl(timeline.width as u32)?;
    let batch = timeline.blocks.as_ref()?.len().checked_mul(amplitudes)?;
    let batches = (WORK / batch).clamp(*BATCHES.start(), *BATCHES.end());
    (batch <= WIDE_WORK_FACTOR * WORK / batches).then_some(batches)
}

/// The mean score of the basis state that a shot ends in.
pub fn mean(timeline: &Timeline, scores: &[f32], batches: usize, watch: &dyn Watch) -> Result<f64> {
    let (flawless, faulty_shots) = (timeline.fidelity(), batches * LANES - 1);
    let batch = |batch: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(batch as u64);
        let mut faults = vec![];
        for lane in usize::from(batch == 0)..LANES {
            // The first faults are spread evenly over the circuit, which steadies the mean.
            let rank =
                ((batch * LANES + lane - 1) as f64 + random.random::<f64>()) / faulty_shots as f64;
            draw(
                &timeline.locations,
                1.0 - rank * (1.0 - flawless),
                lane,
                &mut random,
                &mut faults,
            );
        }
        faults.sort_by_key(|fault| fault.block);
        run(timeline, &faults, scores, watch)
    };
    let shots = (0..batches).into_par_iter().map(batch).collect::<Result<Vec<_>>>()?;
    let weights =
        std::iter::once(flawless).chain(std::iter::repeat((1.0 - flawless) / faulty_shots as f64));
    let (mut score, mut norm) = (0.0, 0.0);
    for (weight, shot) in weights.zip(shots.as_flattened()) {
        score += weight * shot.score;
        norm += weight * shot.norm;
    }
    Ok(if norm > 0.0 { score / norm } else { 0.0 })
}

/// A fault in one shot, as a matrix to apply before a block.
struct DrawnFault {
    block: usize,
    lane: usize,
    qubit: usize,
    matrix: Square<2>,
}

#[derive(Clone, Copy, Default)]
struct ShotScore {
    score: f64,
    norm: f64,
}

/// A fault occurs where the chance of none since the last one falls below a random `threshold`.
fn draw(
    locations: &[FaultLocation],
    mut threshold: f64,
    lane: usize,
    random: &mut ChaCha8Rng,
    faults: &mut Vec<DrawnFault>,
) {
    let mut fault_free = 1.0;
    for location in locations {
        fault_free *= 1.0 - location.probability;
        if fault_free >= threshold {
            continue;
        }
        (fault_free, threshold) = (1.0, random.random());
        let paulis = random.random_range(1..1_u32 << (2 * location.frames.len()));
        for (at, &(qubit, frame)) in location.frames.iter().enumerate() {
            let entries = match location.kind {
                FaultKind::Depolarising => PAULIS[(paulis >> (2 * at) & 3) as usize],
                FaultKind::PhaseFlip => PAULIS[3],
                FaultKind::Relaxation => {
                    // The block will also damp the 0 that is left, as if there had been no fall.
                    [[0.0, (2.0 * (1.0 - location.probability)).sqrt()], [0.0, 0.0]]
                }
            };
            let operator = Square::from_fn(|row, column| Complex64::from(entries[row][column]));
            let matrix = frame.inverse() * operator * frame;
            faults.push(DrawnFault { block: location.block, lane, qubit, matrix });
        }
    }
}

/// I, X, iY and Z.
const PAULIS: [[[f64; 2]; 2]; 4] = [
    [[1.0, 0.0], [0.0, 1.0]],
    [[0.0, 1.0], [1.0, 0.0]],
    [[0.0, 1.0], [-1.0, 0.0]],
    [[1.0, 0.0], [0.0, -1.0]],
];

fn run(
    timeline: &Timeline,
    faults: &[DrawnFault],
    scores: &[f32],
    watch: &dyn Watch,
) -> Result<[ShotScore; LANES]> {
    let mut state: Vec<Amplitudes> = vec![[[0.0; LANES]; 2]; 1 << timeline.width];
    state[0][0] = [1.0; LANES];
    let (level, mut faults) = (Level::new(), faults.iter().peekable());
    for (at, block) in timeline.blocks.iter().flatten().enumerate() {
        watch.checkpoint()?;
        while let Some(fault) = faults.next_if(|fault| fault.block == at) {
            fault.apply(&mut state);
        }
        dispatch!(level, simd => apply(simd, block, &mut state));
    }
    let mut shots = [ShotScore::default(); LANES];
    for ([re, im], &score) in state.iter().zip(scores) {
        for (lane, shot) in shots.iter_mut().enumerate() {
            let probability = f64::from(re[lane] * re[lane] + im[lane] * im[lane]);
            shot.norm += probability;
            shot.score += probability * f64::from(score);
        }
    }
    Ok(shots)
}

impl DrawnFault {
    fn apply(&self, state: &mut [Amplitudes]) {
        let (lane, half) = (self.lane, 1 << self.qubit);
        let rows =
            self.matrix.0.map(|row| row.map(|it| Complex32::new(it.re as f32, it.im as f32)));
        for pair in state.chunks_mut(2 * half) {
            let (zeros, ones) = pair.split_at_mut(half);
            for (zero, one) in zeros.iter_mut().zip(ones) {
                let [a, b] = [&zero, &one].map(|it| Complex32::new(it[0][lane], it[1][lane]));
                for (amplitudes, [left, right]) in [zero, one].into_iter().zip(rows) {
                    Complex32 { re: amplitudes[0][lane], im: amplitudes[1][lane] } =
                        left * a + right * b;
                }
            }
        }
    }
}

#[inline(always)]
fn apply<S: Simd>(simd: S, block: &Block, state: &mut [Amplitudes]) {
    let [low, high] = block.qubits.map(|qubit| 1 << qubit);
    let (offsets, zero) = ([0, low, high, low | high], f32x8::splat(simd, 0.0));
    let mut rows = [[(zero, zero); 4]; 4];
    for (entry, it) in rows.as_flattened_mut().iter_mut().zip(block.matrix.0.as_flattened()) {
        *entry = (f32x8::splat(simd, it.re as f32), f32x8::splat(simd, it.im as f32));
    }
    let mut base = 0;
    while base < state.len() {
        let mut column = [(zero, zero); 4];
        for at in 0..4 {
            let [re, im] = state[base | offsets[at]];
            column[at] = (f32x8::load_array(simd, re), f32x8::load_array(simd, im));
        }
        for row in 0..4 {
            let (mut re, mut im) = (zero, zero);
            for at in 0..4 {
                let (entry, amplitude) = (rows[row][at], column[at]);
                re = entry.0.mul_sub(amplitude.0, entry.1.mul_sub(amplitude.1, re));
                im = entry.0.mul_add(amplitude.1, entry.1.mul_add(amplitude.0, im));
            }
            state[base | offsets[row]] = [re.into(), im.into()];
        }
        base = ((base | offsets[3]) + 1) & !offsets[3];
    }
}
