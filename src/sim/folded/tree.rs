//! A search whose candidates are the leaves of a tree: entangled, with garbage, and too many to hold.
//!
//! One pass over the leaves finds the marked ones. The few shots that fall on the others are drawn
//! by going down the tree again.

use std::hash::BuildHasher;

use itertools::Itertools;
use rand::SeedableRng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::failure::Failure;
use super::scan;
use super::schedule::{Amplification, Schedule, Surveyed};
use crate::analysis::leaves::{Batch, Interference, Tree};
use crate::analysis::ops::{NEGLIGIBLE, Turn};
use crate::analysis::sliced::Plane;
use crate::analysis::sliced::{Stretch, Tile};
use crate::bits::ones_in;
use crate::sim::bits::Bits;
use crate::sim::readout::{Distribution, Visit};
use crate::sim::sampling::{self, Random, Urn};
use crate::sim::{Job, limits};
use crate::{Error, Result};

/// Roughly what an outcome takes in a list or a table, besides its bits.
const BYTES_PER_OUTCOME: usize = 128;

/// The most outcomes that one pass adds up while the likeliest are looked for.
const MAX_TOTALS: usize = 1 << 21;

pub struct Leaves {
    tree: Tree,
    oracle: Stretch,
    /// Roughly how many there are.
    count: f64,
    /// The most that a pass over them may take one core.
    max_seconds: f64,
}

/// The outcomes of the search.
pub struct Reweighted<'a> {
    leaves: &'a Leaves,
    job: &'a Job<'a>,
    /// The phase that the oracle gives the unmarked leaves.
    unmarked: Turn,
    found: Findings,
    /// The states of the measured qubits that are asked about.
    probes: Vec<Bits>,
    amplification: Amplification,
}

/// What a pass has seen of some leaves.
#[derive(Default)]
struct Findings {
    count: usize,
    weight: f64,
    /// The outcome and the weight of each marked leaf.
    marked: Vec<Bits>,
    marked_weights: Vec<f64>,
    /// Their phase, relative to the others.
    turn: Turn,
    /// For each probe, the weights of the unmarked and the marked leaves that give it.
    probed: Vec<[f64; 2]>,
}

impl Leaves {
    pub fn new(tree: Tree, oracle: Stretch, job: &Job) -> Result<Self, Interference> {
        let max_seconds = job.options.max_work.map_or(limits::MAX_SECONDS, |it| it.as_secs_f64());
        let enough = max_seconds / tree.seconds_per_leaf();
        let count = tree.estimate_leaves(enough, job.options.simd);
        tree.check_paths()?;
        Ok(Self { tree, oracle, count, max_seconds })
    }

    /// Roughly the seconds that one core takes.
    pub fn seconds(&self) -> f64 {
        self.count * self.seconds_per_leaf()
    }

    fn seconds_per_leaf(&self) -> f64 {
        self.tree.seconds_per_leaf() + self.oracle.seconds_per_state()
    }

    pub fn check_size(&self) -> Result<()> {
        self.check_count(self.count)
    }

    fn check_count(&self, count: f64) -> Result<()> {
        let most = self.max_seconds / self.seconds_per_leaf();
        if count <= most {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the prepared state has more than {most:.0e} basis states, too many to simulate"
        )))
    }

    pub fn survey<'a>(&'a self, job: &'a Job) -> Result<Reweighted<'a>, Failure> {
        let keys = job.options.probes.iter().filter_map(|key| job.measurements.parse_key(key));
        let probes = keys.map(|bits| job.measurements.state_behind(&bits)).collect_vec();
        let found = Findings { probed: vec![[0.0; 2]; probes.len()], ..Findings::default() };
        let unmarked = self.commonest_phase(job)?;
        let mut search = Reweighted {
            leaves: self,
            job,
            unmarked,
            found,
            probes,
            amplification: Amplification::default(),
        };
        search.found = search.survey()?;
        Ok(search)
    }

    /// The measured qubits of a random leaf. This visits no other, so it takes on trust that no two
    /// paths meet.
    pub fn draw(&self, job: &Job, random: &mut Random) -> Result<Bits> {
        let mut state = Bits::zeros(job.width);
        self.tree.sample(1, job.options.simd, random, |batch, shots| {
            if let Some(lane) = shots.iter().position(|&shots| shots > 0) {
                state = outcome(batch, lane, job);
            }
            job.watch.checkpoint()
        })?;
        Ok(state)
    }

    /// Each phase that the oracle gives some of the leaves, and their lanes.
    fn phases(&self, batch: &Batch, job: &Job) -> Result<Vec<(Turn, Plane)>, Failure> {
        let input = |place: usize| &batch.planes[self.oracle.wires[place].index()];
        scan::phases(&self.oracle, &mut Tile::new(&self.oracle, job.options.simd), input)
    }

    /// The phase of most of some random leaves. It only decides which class is listed.
    fn commonest_phase(&self, job: &Job) -> Result<Turn, Failure> {
        let mut votes = FxHashMap::<Turn, u64>::default();
        self.tree.sample(32, job.options.simd, &mut Random::seed_from_u64(0), |batch, shots| {
            for (phase, lanes) in self.phases(batch, job)? {
                *votes.entry(phase).or_default() +=
                    lanes.lanes_below(shots.len()).map(|lane| shots[lane]).sum::<u64>();
            }
            Ok::<_, Failure>(())
        })?;
        Ok(votes
            .into_iter()
            .max_by_key(|&(phase, votes)| (votes, phase))
            .map_or(Turn::ZERO, |it| it.0))
    }
}

impl Reweighted<'_> {
    fn survey(&self) -> Result<Findings, Failure> {
        let room = self.job.memory.room_for(BYTES_PER_OUTCOME + self.job.width / 8);
        let mut all = Findings { probed: self.found.probed.clone(), ..Findings::default() };
        let gather = |found: Result<Findings, Failure>| {
            let found = found?;
            scan::agree(&mut all.turn, found.turn)?;
            (all.count, all.weight) = (all.count + found.count, all.weight + found.weight);
            all.marked.extend(found.marked);
            all.marked_weights.extend(found.marked_weights);
            let parts = found.probed.as_flattened();
            all.probed
                .as_flattened_mut()
                .iter_mut()
                .zip(parts)
                .for_each(|(sum, part)| *sum += part);
            self.job.watch.progress(all.weight);
            self.job.watch.checkpoint()?;
            self.leaves.check_count(all.count as f64)?;
            if all.marked.len() > room { Err(Failure::MANY_MARKS) } else { Ok(()) }
        };
        self.leaves.tree.stream(self.job.options.simd, |batch| self.look_at(batch), gather)?;
        Ok(all)
    }

    fn look_at(&self, batch: &Batch) -> Result<Findings, Failure> {
        let (turn, marked) = self.marks(batch)?;
        let probe = |state: &Bits| {
            let (mut lanes, mut weights) = (batch.used(), [0.0; 2]);
            for qubit in measured(self.job) {
                lanes = lanes & (batch.planes[qubit] ^ *Plane::splat(!state.get(qubit)));
                if lanes.is_zero() {
                    break;
                }
            }
            lanes
                .lanes()
                .for_each(|lane| weights[usize::from(marked.get(lane))] += batch.weights[lane]);
            weights
        };
        Ok(Findings {
            count: batch.weights.len(),
            weight: batch.weights.iter().sum(),
            marked: marked.lanes().map(|lane| outcome(batch, lane, self.job)).collect(),
            marked_weights: marked.lanes().map(|lane| batch.weights[lane]).collect(),
            turn,
            probed: self.probes.iter().map(probe).collect(),
        })
    }

    /// The phase of the marked leaves, relative to the others, and their lanes.
    fn marks(&self, batch: &Batch) -> Result<(Turn, Plane), Failure> {
        let (mut turn, mut marked) = (Turn::ZERO, Plane::ZEROS);
        for (phase, lanes) in self.leaves.phases(batch, self.job)? {
            if !phase.is_near(self.unmarked) && !(lanes & batch.used()).is_zero() {
                scan::agree(&mut turn, phase - self.unmarked)?;
                marked = marked | (lanes & batch.used());
            }
        }
        Ok((turn, marked))
    }

    /// The marked lanes of leaves that the survey has found nothing wrong with.
    fn marked_lanes(&self, batch: &Batch) -> Plane {
        self.marks(batch).map_or(Plane::ZEROS, |(_, lanes)| lanes)
    }

    /// The probability of each outcome whose hash leaves this remainder.
    fn totals(&self, passes: u64, pass: u64) -> Result<FxHashMap<Bits, f64>, Failure> {
        let mut totals = FxHashMap::default();
        let list = |batch: &mut Batch| {
            let marked = self.marked_lanes(batch);
            let leaf = |(lane, weight): (usize, &f64)| {
                (
                    outcome(batch, lane, self.job),
                    weight * self.amplification.gains[usize::from(marked.get(lane))],
                )
            };
            let is_due =
                |(state, _): &(Bits, f64)| (FxBuildHasher.hash_one(state) >> 32) % passes == pass;
            batch.weights.iter().enumerate().map(leaf).filter(is_due).collect_vec()
        };
        self.leaves.tree.stream(self.job.options.simd, list, |leaves| {
            leaves
                .into_iter()
                .for_each(|(state, weight)| *totals.entry(state).or_default() += weight);
            self.job.watch.checkpoint().map_err(Failure::Error)
        })?;
        Ok(totals)
    }
}

fn measured(job: &Job) -> impl Iterator<Item = usize> {
    ones_in(&job.measurements.measured.0)
}

fn outcome(batch: &Batch, lane: usize, job: &Job) -> Bits {
    let mut state = Bits::zeros(job.width);
    measured(job).for_each(|qubit| state.set(qubit, batch.planes[qubit].get(lane)));
    state
}

impl Surveyed for Reweighted<'_> {
    fn amplify(&mut self, schedule: &Schedule) {
        let Findings { marked_weights, turn, .. } = &self.found;
        self.amplification = schedule.amplification(marked_weights.iter().sum(), &[*turn]);
    }
}

impl Distribution for Reweighted<'_> {
    fn sample(&self, shots: u64, random: &mut Random, visit: &mut Visit<u64>) -> Result<()> {
        let odds = self.amplification.odds;
        let mut unmarked = sampling::share(shots, odds[0], odds[1], random);
        Urn::new(&self.found.marked_weights).draw(
            shots - unmarked,
            random,
            &mut |place, shots, _| visit(&self.found.marked[place], shots),
        )?;
        // The rest are drawn as prepared, and drawn again if they fall on a marked leaf.
        while unmarked > 0 {
            self.leaves.tree.sample(unmarked, self.job.options.simd, random, |batch, shots| {
                let lanes = !self.marked_lanes(batch);
                for lane in lanes.lanes_below(shots.len()).filter(|&lane| shots[lane] > 0) {
                    unmarked -= shots[lane];
                    visit(&outcome(batch, lane, self.job), shots[lane])?;
                }
                self.job.watch.checkpoint()
            })?;
        }
        Ok(())
    }

    /// Several leaves may give one outcome, so all are added up, a share of the outcomes in each pass.
    fn likeliest(&self, count: usize, visit: &mut Visit<f64>) -> Result<()> {
        let room = self.job.memory.room_for(BYTES_PER_OUTCOME + self.job.width / 8);
        let passes = self.found.count.div_ceil(room.clamp(1, MAX_TOTALS)) as u64;
        limits::check_time(
            passes as f64 * self.found.count as f64 * self.leaves.seconds_per_leaf(),
        )?;
        let mut best = Vec::new();
        for pass in 0..passes {
            match self.totals(passes, pass) {
                Ok(totals) => best.extend(totals.into_iter().filter(|&(_, it)| it > NEGLIGIBLE)),
                Err(Failure::Error(error)) => return Err(error),
                Err(Failure::Unfit(reason)) => unreachable!("the survey would have said: {reason}"),
            }
            let by_rank =
                |a: &(Bits, f64), b: &(Bits, f64)| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0));
            best = best.into_iter().k_smallest_relaxed_by(count, by_rank).collect();
        }
        best.iter().try_for_each(|(state, probability)| visit(state, *probability))
    }

    fn probability(&self, state: &Bits) -> f64 {
        let probe = self.probes.iter().position(|probe| probe == state);
        let [unmarked, marked] = self.found.probed[probe.expect("only the probes are asked about")];
        unmarked * self.amplification.gains[0] + marked * self.amplification.gains[1]
    }
}
