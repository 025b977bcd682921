//! An order for a tree that looks ahead: a greedy one, improved by annealing on the forecast.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::chances::Chances;
use super::clauses::Clauses;
use super::forecast::{self, Depth, credence};
use crate::model::GroupId;
use crate::{Result, Watch};

/// What a clause counts for each of its undecided groups, by how many those are.
const URGENCY: [u32; 7] = [0, 32, 20, 8, 4, 2, 1];

/// Moves for each group, unless that is over `MOST_WORK`.
const SWEEPS: usize = 25;

/// The most literals that all moves together may pass over.
const MOST_WORK: usize = 1 << 22;

/// Orders are compared at this many rounds at most, since more rank them alike and take longer.
const COMPARED_ROUNDS: usize = 2;

/// The noise at the first move, in coins.
const HOT: f64 = 0.03;

/// A near move goes this many places at most.
const NEAR: usize = 6;

/// Each next group is the one in the most clauses that are nearly decided.
pub fn greedy(clauses: &Clauses) -> Vec<GroupId> {
    let urgency = |undecided: usize| URGENCY[undecided.min(URGENCY.len() - 1)];
    let mut undecided = clauses.iter().map(<[_]>::len).collect_vec();
    let own = |group| clauses.literals_of(group).iter().flat_map(|&id| &clauses[id].clauses);
    let score = |group| own(group).map(|clause| urgency(undecided[clause.index()])).sum();
    let mut scores: Vec<u32> = clauses.group_ids().map(score).collect();
    let mut waiting: BTreeSet<_> = clauses.group_ids().map(|id| (Reverse(scores[id.index()]), id)).collect();
    let mut order = vec![];
    while let Some((_, next)) = waiting.pop_first() {
        order.push(next);
        for &clause in own(next) {
            let count = &mut undecided[clause.index()];
            *count -= 1;
            let gain = urgency(*count).saturating_sub(urgency(*count + 1));
            for group in clauses[clause].iter().map(|&id| clauses[id].group).filter(|_| gain > 0) {
                if waiting.remove(&(Reverse(scores[group.index()]), group)) {
                    scores[group.index()] += gain;
                    waiting.insert((Reverse(scores[group.index()]), group));
                }
            }
        }
    }
    order
}

/// A move carries a group to another place, or swaps two. One of the places is early, where the coins are.
pub fn anneal(
    start: &Chances,
    order: &mut [GroupId],
    depth: Depth,
    random: &mut ChaCha8Rng,
    watch: &dyn Watch,
) -> Result<()> {
    let depth = Depth { most_rounds: depth.most_rounds.min(COMPARED_ROUNDS), ..depth };
    let count = order.len();
    let moves = (SWEEPS * count).min(MOST_WORK / start.clauses.size().max(1));
    let mut costs = step_costs(start, order, 0..count, depth);
    for done in (0..moves).take_while(|_| count > 1) {
        watch.checkpoint()?;
        // Ranges of `u32` give the same numbers on every platform.
        let mut below = |end: usize| random.random_range(0..end.max(1) as u32) as usize;
        let early = below(count * 2 / 5);
        let other = if below(2) == 0 { below(count * 7 / 10) } else { early + 1 + below(NEAR) };
        let places = early.min(other)..(early.max(other) + 1).min(count);
        let before = order[places.clone()].to_vec();
        match below(3) {
            0 => order.swap(places.start, places.end - 1),
            1 => order[places.clone()].rotate_left(1),
            _ => order[places.clone()].rotate_right(1),
        }
        // A step depends on which groups come before it, and not on their order.
        let changed = step_costs(start, order, places.clone(), depth);
        let loss = changed.iter().sum::<f64>() - costs[places.clone()].iter().sum::<f64>();
        let noise = HOT * (1.0 - done as f64 / moves as f64);
        if loss < -noise * libm::log(random.random_range(f64::MIN_POSITIVE..1.0)) {
            costs[places].copy_from_slice(&changed);
        } else {
            order[places].copy_from_slice(&before);
        }
    }
    Ok(())
}

fn step_costs(start: &Chances, order: &[GroupId], places: Range<usize>, depth: Depth) -> Vec<f64> {
    let mut chances = start.clone();
    order[..places.start].iter().for_each(|&group| chances.decide(group, drop));
    let cost = |place: usize| {
        let step = forecast::step(&chances, order[place], depth);
        chances.decide(order[place], drop);
        credence(place, order.len()) * step.cost(depth)
    };
    places.map(cost).collect()
}
