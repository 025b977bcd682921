//! The order of the visits, by simulated annealing on the forecast.
//!
//! A move takes one group out of the order, and puts it back wherever it does best, give or take
//! some noise. The group may come back in parts: a pair in a row can pick its digits when the row
//! is nearly full, and put them in order much later, when its columns are.

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::branching::RegisterVisit;
use super::forecast::{CoinForecast, RunningShares};
use super::space::TreeSpace;
use crate::model::GroupId;
use crate::synth::Level;
use crate::{Result, Watch};

/// Moves for each group, unless that is over `MOST_WORK`.
const SWEEPS: usize = 60;

/// The most options that all moves together may pass over.
const MOST_WORK: usize = 1 << 21;

/// The noise, in coins, at the first move and at the last.
const HOT: f64 = 0.25;
const COLD: f64 = 0.02;

/// A second visit to every group would cost as many gates as this many coins do.
const REVISITS_IN_COINS: f64 = 2.0;

/// A register is visited in at most one more part than this.
const MOST_CUTS: usize = 2;

/// Every bit of every register, in the order in which they are decided.
pub fn order(
    tree: &TreeSpace,
    forecast: &CoinForecast,
    level: Level,
    random: &mut ChaCha8Rng,
    watch: &dyn Watch,
) -> Result<Vec<RegisterVisit>> {
    let may_split = level == Level::Optimised;
    let whole = |group| RegisterVisit { group, bits: 0..tree[group].width() };
    // A group without a choice can only help the others.
    let (fixed, free): (Vec<_>, Vec<_>) =
        tree.group_ids().partition(|&group| tree[group].width() == 0);
    let mut start = forecast.start();
    fixed.iter().for_each(|&group| forecast.advance(&mut start, &whole(group)));

    let options: usize = tree.branchings.iter().map(|group| group.option_count()).sum();
    let mut is_read = vec![false; tree.branchings.len()];
    for group in tree.scopes().flatten() {
        is_read[group.index()] = true;
    }
    let parts = |group: GroupId| parts(tree, group, may_split && !is_read[group.index()]);
    let mut annealer = Annealer {
        tree,
        forecast,
        start,
        parts: tree.group_ids().map(parts).collect(),
        revisit: REVISITS_IN_COINS / options as f64,
        order: free.iter().copied().map(whole).collect(),
        random,
    };
    let moves = (SWEEPS * free.len()).min(MOST_WORK / tree.size().max(1));
    for (done, &group) in free.iter().cycle().take(moves).enumerate() {
        watch.checkpoint()?;
        let noise = HOT * libm::pow(COLD / HOT, done as f64 / moves as f64);
        annealer.replace(group, if done + 2 * free.len() < moves { noise } else { 0.0 });
    }
    Ok(fixed.into_iter().map(whole).chain(annealer.order).collect())
}

/// The register's bits, top first, cut wherever the upper ones alone reveal a claim.
fn parts(tree: &TreeSpace, group: GroupId, may_split: bool) -> Vec<RegisterVisit> {
    let branching = &tree[group];
    let reveals = |height: &usize| {
        let has_choice = |branch: &_| branching.options(*branch).len() > 1;
        let mut branches = branching.branches(*height).filter(has_choice);
        may_split && branches.any(|at| branching.new_claims(at, height + 1).next().is_some())
    };
    let cuts = (1..branching.width()).filter(reveals).take(MOST_CUTS);
    let edges = std::iter::once(0).chain(cuts).chain([branching.width()]).collect_vec();
    edges.windows(2).rev().map(|pair| RegisterVisit { group, bits: pair[0]..pair[1] }).collect()
}

struct Annealer<'a> {
    tree: &'a TreeSpace<'a>,
    forecast: &'a CoinForecast,
    start: RunningShares,
    parts: Vec<Vec<RegisterVisit>>,
    /// What a further visit costs for each option, in coins.
    revisit: f64,
    order: Vec<RegisterVisit>,
    random: &'a mut ChaCha8Rng,
}

/// The best way so far to place the first few parts of a group.
#[derive(Clone)]
struct Insertion {
    coins: f64,
    /// For each part, how many other visits come before it.
    gaps: smallvec::SmallVec<[usize; MOST_CUTS + 1]>,
}

impl Annealer<'_> {
    /// One pass over the other visits, which keeps the best placement of each number of parts.
    fn replace(&mut self, group: GroupId, noise: f64) {
        let (forecast, parts) = (self.forecast, &self.parts[group.index()]);
        let others = merged(self.order.drain(..).filter(|visit| visit.group != group));
        let revisit = self.revisit * self.tree[group].option_count() as f64;
        let mut reach = forecast.start();
        let mut shares = vec![self.start.clone()];
        for part in parts {
            forecast.advance(&mut reach, part);
            shares.push(shares[shares.len() - 1].clone());
            forecast.advance(shares.last_mut().expect("one was pushed"), part);
        }
        let placement = |coins| Insertion { coins, gaps: Default::default() };
        let mut best = vec![placement(f64::INFINITY); shares.len()];
        best[0].coins = 0.0;

        let mut own = vec![];
        for gap in 0..=others.len() {
            if own.is_empty() {
                own.extend(parts.iter().zip(&shares).map(|(part, at)| forecast.coins(part, at)));
            }
            let bonus = noise * gumbel(self.random);
            for to in (1..shares.len()).rev() {
                for from in 0..to {
                    let extra = if from == 0 { -bonus } else { revisit };
                    let coins = best[from].coins + own[from..to].iter().sum::<f64>() + extra;
                    if coins < best[to].coins {
                        best[to] = Insertion { coins, gaps: best[from].gaps.clone() };
                        best[to].gaps.resize(to, gap);
                    }
                }
            }
            let Some(other) = others.get(gap) else { break };
            if forecast.depends_on(other, &reach) {
                own.clear();
                for (placement, shares) in best.iter_mut().zip(&shares) {
                    placement.coins += forecast.coins(other, shares);
                }
            }
            shares.iter_mut().for_each(|shares| forecast.advance(shares, other));
        }

        let mut order = others;
        for (part, &gap) in parts.iter().zip(&best[parts.len()].gaps).rev() {
            order.insert(gap, part.clone());
        }
        self.order = merged(order.into_iter());
    }
}

/// Joins visits to one group that follow each other.
fn merged(visits: impl Iterator<Item = RegisterVisit>) -> Vec<RegisterVisit> {
    let join = |upper: RegisterVisit, lower: RegisterVisit| match upper.group == lower.group {
        true => Ok(RegisterVisit { bits: lower.bits.start..upper.bits.end, ..upper }),
        false => Err((upper, lower)),
    };
    visits.coalesce(join).collect()
}

/// Noise under which the best of several scores is a sample from their Boltzmann distribution.
fn gumbel(random: &mut ChaCha8Rng) -> f64 {
    -libm::log(-libm::log(random.random_range(f64::MIN_POSITIVE..1.0)))
}
