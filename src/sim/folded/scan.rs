//! Runs the oracle on every candidate, a tile at a time, and notes those that it marks.

use std::ops::Range;

use rand::SeedableRng;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rayon::prelude::*;

use super::candidates::{Candidates, Factor};
use super::failure::Failure;
use crate::analysis::ops::Turn;
use crate::analysis::sliced::{LANES, Plane, Stretch, Tile};
use crate::sim::Job;
use crate::sim::bits::Bits;
use crate::sim::sampling::Random;

/// The tiles that a thread takes at a time.
const BATCH: u64 = 32;

/// The batches between one report of progress and the next.
const ROUND: u64 = 512;

/// The most phases that the lanes of a tile may pass through while its dials are added up.
const MAX_PHASES: usize = 64;

/// An oracle, and the values that its wires have for each candidate.
pub struct Oracle {
    pub stretch: Stretch,
    pub inputs: Candidates,
}

impl Oracle {
    /// Roughly the seconds that one core takes to scan it.
    pub fn seconds(&self) -> f64 {
        self.inputs.count() * self.stretch.seconds_per_state()
    }
}

/// The candidates whose phase is not the commonest one.
#[derive(Default)]
pub struct Marks {
    pub candidates: Vec<u64>,
    /// Their phase, relative to the others.
    pub turn: Turn,
}

impl Marks {
    fn add(
        &mut self,
        turn: Turn,
        candidates: impl IntoIterator<Item = u64>,
    ) -> Result<(), Failure> {
        agree(&mut self.turn, turn)?;
        self.candidates.extend(candidates);
        Ok(())
    }
}

/// Notes the phase of some more marked candidates, which must be that of the others. Zero is none.
pub fn agree(known: &mut Turn, turn: Turn) -> Result<(), Failure> {
    if *known == Turn::ZERO {
        *known = turn;
    }
    if turn == Turn::ZERO || known.is_near(turn) { Ok(()) } else { Err(Failure::MANY_PHASES) }
}

pub fn scan(
    Oracle { inputs: candidates, stretch: oracle }: &Oracle,
    job: &Job,
) -> Result<Marks, Failure> {
    const BYTES_PER_MARK: usize = 128;
    let unmarked = commonest_phase(candidates, oracle, job)?;
    let scan = Scan { candidates, oracle, pattern: Pattern::new(candidates, oracle), unmarked };
    let tiles = candidates.count() as u64 / scan.pattern.candidates * scan.pattern.tiles;
    let batches = tiles.div_ceil(BATCH);

    let mut marks = Marks::default();
    for first in (0..batches).step_by(ROUND as usize) {
        job.watch.progress(first as f64 / batches as f64);
        let scan_batch = |tile: &mut Tile, batch: u64| {
            job.watch.checkpoint()?;
            scan.tiles(tile, batch * BATCH..tiles.min((batch + 1) * BATCH))
        };
        let round = (first..batches.min(first + ROUND)).into_par_iter();
        let found: Vec<_> =
            round.map_init(|| Tile::new(oracle, job.options.simd), scan_batch).collect();
        for more in found {
            let Marks { candidates, turn } = more?;
            marks.add(turn, candidates)?;
        }
        if marks.candidates.len() > job.memory.room_for(BYTES_PER_MARK) {
            return Err(Failure::MANY_MARKS);
        }
    }
    Ok(marks)
}

/// The planes of the lowest digits of a candidate's number, which every run of candidates repeats.
struct Pattern {
    /// How many candidates a run has.
    candidates: u64,
    /// How many tiles hold them. The lanes left over start the run again.
    tiles: u64,
    /// For each of the oracle's wires, its plane in each tile, unless a run keeps it constant.
    planes: Vec<Option<Vec<Plane>>>,
}

impl Pattern {
    /// Long enough that few lanes are left over, and short enough to stay in the cache.
    const LENGTHS: Range<u64> = 16 * LANES as u64..1 << 20;

    fn new(all: &Candidates, oracle: &Stretch) -> Self {
        let mut strides = Vec::new();
        let mut candidates = 1;
        for factor in &all.factors {
            if candidates >= Self::LENGTHS.start || candidates * factor.radix() > Self::LENGTHS.end
            {
                break;
            }
            strides.push(candidates);
            candidates *= factor.radix();
        }
        let tiles = candidates.div_ceil(LANES as u64);
        let mut planes = vec![None; oracle.wires.len()];
        for (factor, stride) in all.factors.iter().zip(strides) {
            for (bit, qubit) in factor.qubits.iter().enumerate() {
                let Ok(place) = oracle.wires.binary_search(qubit) else { continue };
                let run =
                    |value: &usize| std::iter::repeat_n(value >> bit & 1 == 1, stride as usize);
                let mut lanes = factor.values.iter().cycle().flat_map(run);
                planes[place] = Some(
                    (0..tiles).map(|_| Plane::from_fn(|_| lanes.next() == Some(true))).collect(),
                );
            }
        }
        Self { candidates, tiles, planes }
    }
}

struct Scan<'a> {
    candidates: &'a Candidates,
    oracle: &'a Stretch,
    pattern: Pattern,
    unmarked: Turn,
}

impl Scan<'_> {
    fn tiles(&self, tile: &mut Tile, numbers: Range<u64>) -> Result<Marks, Failure> {
        let Pattern { candidates: run_length, tiles, ref planes } = self.pattern;
        let mut marks = Marks::default();
        for run in numbers.start / tiles..numbers.end.div_ceil(tiles) {
            let first = self.candidates.state(run * run_length);
            for part in
                numbers.start.saturating_sub(run * tiles)..tiles.min(numbers.end - run * tiles)
            {
                let input = |place: usize| match &planes[place] {
                    Some(planes) => &planes[part as usize],
                    None => Plane::splat(first.get(self.oracle.wires[place].index())),
                };
                let start = part * LANES as u64;
                for (phase, lanes) in phases(self.oracle, tile, input)? {
                    if !phase.is_near(self.unmarked) {
                        let lanes = lanes.lanes_below((run_length - start) as usize);
                        let candidates = lanes.map(|lane| run * run_length + start + lane as u64);
                        marks.add(phase - self.unmarked, candidates)?;
                    }
                }
            }
        }
        Ok(marks)
    }
}

/// The commonest phase in a tile of random candidates. It only decides which class is listed, so a
/// wrong guess would cost time and change no result.
fn commonest_phase(candidates: &Candidates, oracle: &Stretch, job: &Job) -> Result<Turn, Failure> {
    let mut random = Random::seed_from_u64(0);
    let mut states = vec![candidates.fixed.clone(); 64];
    for factor @ Factor { weights, .. } in &candidates.factors {
        let digits = WeightedIndex::new(weights).expect("a factor's weights are positive");
        states.iter_mut().for_each(|state| factor.write(digits.sample(&mut random), state));
    }
    let word =
        |place| states.iter().fold(0, |word, state: &Bits| word << 1 | u64::from(state.get(place)));
    let inputs: Vec<_> = oracle.wires.iter().map(|wire| Plane([word(wire.index()); _])).collect();
    let phases = phases(oracle, &mut Tile::new(oracle, job.options.simd), |place| &inputs[place])?;
    let commonest = phases.into_iter().max_by_key(|(_, lanes)| lanes.0[0].count_ones());
    Ok(commonest.map_or(Turn::ZERO, |(phase, _)| phase))
}

/// Runs the oracle on a tile. Returns each phase that occurs, and the lanes that have it.
pub fn phases<'p>(
    oracle: &Stretch,
    tile: &mut Tile,
    input: impl Fn(usize) -> &'p Plane,
) -> Result<Vec<(Turn, Plane)>, Failure> {
    tile.run(&input);
    let is_clean = oracle.changed.iter().all(|&(_, plane)| tile[plane] == *input(plane.index()));
    if !is_clean || !oracle.negated.is_empty() {
        return Err(Failure::DIRTY_ORACLE);
    }
    let mut classes = vec![(Turn::ZERO, Plane::ONES)];
    for &(plane, turn) in oracle.dials.iter().filter(|&&(plane, _)| !tile[plane].is_zero()) {
        for (phase, lanes) in std::mem::take(&mut classes) {
            let turned = lanes.zip(&tile[plane], |lanes, dial| lanes & dial);
            for (phase, part) in [(phase, lanes.zip(&turned, |a, b| a ^ b)), (phase + turn, turned)]
            {
                match classes.iter_mut().find(|(known, _)| known.is_near(phase)) {
                    Some((_, lanes)) => *lanes = lanes.zip(&part, |a, b| a | b),
                    None if !part.is_zero() => classes.push((phase, part)),
                    None => {}
                }
            }
        }
        if classes.len() > MAX_PHASES {
            return Err(Failure::MANY_PHASES);
        }
    }
    Ok(classes)
}
