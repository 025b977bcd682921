//! The start probability from random runs of the preparation.
//!
//! Plain runs see nothing much rarer than one in a million. But a tree's dead branches toss no
//! coins, so the last coin that a run tosses tells how far it lived. A *trial* therefore keeps the
//! runs that got furthest, copies their starts into all the lanes, and runs again, until many reach
//! a solution. The product of the shares that it kept is an unbiased estimate. This is adaptive
//! multilevel splitting (Bréhier, Gazeau, Goudenège, Lelièvre and Rousset, arXiv 1505.02674). Where
//! every run tosses the last coin, as in an even start, a trial is one plane of plain runs. Nor
//! does it gain much on a tree whose coins nearly all come before its first dead ends.
//!
//! The interval comes from the spread of independent trials.

use itertools::Itertools;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Paths;
use crate::analysis::sliced::{LANES, Plane};
use crate::grover::{Schedule, Share, TARGET_PROBABILITY};
use crate::{Result, Watch};

/// A sample is of use only if its schedule succeeds this often, all over its interval.
const LEAST_SUCCESS: f64 = 0.99;

/// The most runs that a level keeps. A quarter gives about the least variance for the work.
const MAX_SURVIVORS: usize = LANES / 4;

/// The spread of fewer trials says too little.
const MIN_TRIALS: u64 = 64;

/// The half-width of the interval, in standard errors: Student's t for 99.9% and `MIN_TRIALS`.
const STANDARD_ERRORS: f64 = 3.46;

/// An odds' binary places. They are few, so that no platform's rounding of a sine shows.
const ODDS_PLACES: u32 = 24;

/// An estimate of a start probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub probability: f64,
    /// The least and the most that it is, with 99.9% confidence.
    pub interval: [f64; 2],
}

impl Paths<'_> {
    /// A sample that is precise enough to schedule the search, if one can be had for `budget`
    /// operations on planes. It depends on the seed, and not on the machine or its threads.
    pub fn sample(&self, budget: u64, seed: u64, watch: &dyn Watch) -> Result<Option<Sample>> {
        let max_runs = budget / self.work();
        let (mut estimates, mut runs, mut more) = (vec![], 0, MIN_TRIALS);
        loop {
            let done = estimates.len() as u64;
            let trial = |number| {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                random.set_stream(number);
                self.trial(max_runs / MIN_TRIALS, &mut random, watch)
            };
            let trials = (done..done + more).into_par_iter().map(trial);
            let trials: Option<Vec<_>> = trials.collect();
            watch.checkpoint()?;
            let Some(trials) = trials else { return Ok(None) };
            runs += trials.iter().map(|trial| trial.runs).sum::<u64>();
            estimates.extend(trials.iter().map(|trial| trial.estimate));

            let (sample, done) = (Sample::of(&estimates), estimates.len() as u64);
            let success = sample.map_or(0.0, |sample| sample.least_success());
            let affordable = max_runs.saturating_sub(runs) * done / runs;
            if success >= TARGET_PROBABILITY || affordable < MIN_TRIALS {
                return Ok(sample.filter(|_| success >= LEAST_SUCCESS));
            }
            // The shortfall goes with the variance, so it falls as the trials grow. Twice the hoped
            // for fall allows for the noise in a shortfall that is still large.
            let is_hopeless = (1.0 - success) * done as f64
                > 2.0 * (1.0 - LEAST_SUCCESS) * (done + affordable) as f64;
            if is_hopeless {
                return Ok(None);
            }
            more = done.min(affordable);
        }
    }

    /// `None` if it takes over `max_runs` runs of a plane, or is interrupted.
    fn trial(&self, max_runs: u64, random: &mut impl Rng, watch: &dyn Watch) -> Option<Trial> {
        // For each coin before the current level, the lanes in which it flips its target.
        let mut starts: Vec<Plane> = vec![];
        let mut share = 1.0;
        for runs in (1..=max_runs).take_while(|_| !watch.interrupted()) {
            let (mut tossed, mut flipped) = (vec![], vec![]);
            let end = self.follow(|toss, _| {
                let flips = starts.get(tossed.len()).copied();
                let flips = flips.unwrap_or_else(|| random_plane(toss.odds, random)) & toss.lanes;
                tossed.push(toss.lanes);
                flipped.push(flips);
                flips
            });
            let marked = self.marked(end);
            let (level, survivors) = furthest(&tossed, marked);
            share *= count(&survivors) as f64 / LANES as f64;
            if survivors == marked {
                return Some(Trial { estimate: share, runs });
            }
            starts = resampled(&flipped[..level], &survivors, random);
        }
        None
    }
}

struct Trial {
    estimate: f64,
    runs: u64,
}

/// A level, and the runs that are marked or toss a coin from that one on. It is the lowest level
/// that leaves at most `MAX_SURVIVORS`, or else leaves only the marked runs.
fn furthest(tossed: &[Plane], marked: Plane) -> (usize, Plane) {
    let mut survivors = marked;
    for (coin, &lanes) in tossed.iter().enumerate().rev() {
        if count(&(survivors | lanes)) > MAX_SURVIVORS {
            return (coin + 1, survivors);
        }
        survivors = survivors | lanes;
    }
    (tossed.len(), marked)
}

/// The planes with the survivors' lanes spread over all. Each gets the same number on average.
fn resampled(planes: &[Plane], survivors: &Plane, random: &mut impl Rng) -> Vec<Plane> {
    let lanes = survivors.lanes().collect_vec();
    let offset = random.random_range(0..lanes.len() as u32) as usize;
    let boundary = |rank: usize| (rank * LANES + offset) / lanes.len();
    let mut copies = vec![0..0; LANES];
    for (rank, &lane) in lanes.iter().enumerate() {
        copies[lane] = boundary(rank)..boundary(rank + 1);
    }
    let spread = |plane: &Plane| {
        let mut spread = Plane::ZEROS;
        for lane in (*plane & *survivors).lanes() {
            copies[lane].clone().for_each(|copy| spread.set(copy));
        }
        spread
    };
    planes.iter().map(spread).collect()
}

/// Each lane is set with this probability. It compares a random number with the odds, from the last
/// binary place that is set.
fn random_plane(odds: f64, random: &mut impl Rng) -> Plane {
    let digits = ((odds * f64::from(1 << ODDS_PLACES)).round() as u32).min((1 << ODDS_PLACES) - 1);
    (digits.trailing_zeros()..ODDS_PLACES).fold(Plane::ZEROS, |is_below, place| {
        let mut fair = Plane::ZEROS;
        random.fill(&mut fair.0);
        if digits >> place & 1 == 1 { is_below | fair } else { is_below & fair }
    })
}

fn count(plane: &Plane) -> usize {
    plane.0.iter().map(|word| word.count_ones() as usize).sum()
}

impl Sample {
    /// From the estimates of independent trials, unless none of them met a solution.
    fn of(estimates: &[f64]) -> Option<Self> {
        let trials = estimates.len() as f64;
        let mean = Some(estimates.iter().sum::<f64>() / trials).filter(|mean| mean.is_normal())?;
        let deviations = estimates.iter().map(|estimate| estimate / mean - 1.0);
        let variance = deviations.map(|it| it * it).sum::<f64>() / (trials - 1.0);
        // Runs that all succeed have no spread, and yet allow for a few failures in so many.
        let unseen = STANDARD_ERRORS * STANDARD_ERRORS / (trials * LANES as f64);
        let margin = STANDARD_ERRORS * (variance / trials).sqrt() + unseen;
        let interval = [1.0 - margin, 1.0 + margin].map(|it| (it * mean).clamp(0.0, 1.0));
        Some(Self { probability: mean, interval })
    }

    /// The least that the search for this probability succeeds with, anywhere in the interval.
    fn least_success(&self) -> f64 {
        let Share { part, whole } = Share::of_float(self.probability);
        Schedule::best(&whole, &part).least_success(self.interval)
    }
}
