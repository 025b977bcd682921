//! An order that suits the objective: first the registers with most at stake, for what they use up.
//!
//! In a knapsack that is the items by value for weight. In a cut it is the vertex with the heaviest
//! edges to those before it, so that losses show early. It reads the model alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::branching::RegisterVisit;
use super::space::TreeSpace;
use crate::model::GroupId;
use crate::synth::space::{ComputedSum, GroupRule, heaviest};

/// What a group is taken to use up besides its share of the sums, so that the stake of one in no sum
/// still counts.
const LEAST_BURDEN: f64 = 1e-6;

/// The same visits in that order. Ties stay as they are.
pub fn order(
    tree: &TreeSpace,
    bound: &ComputedSum,
    visits: &[RegisterVisit],
) -> Vec<RegisterVisit> {
    let count = tree.branchings.len();
    let (burdens, mut stakes) = (burdens(tree), vec![0.0; count]);
    let mut terms_of = vec![vec![]; count];
    let mut undecided = bound.terms.iter().map(|term| term.groups.len()).collect_vec();
    // A term counts for more as fewer of its groups are left.
    let stake = |place: usize, undecided: usize| {
        let (term, left) = (&bound.terms[place], undecided as f64);
        let interval = tree.space.formulas[term.node].interval;
        (interval.highest - interval.lowest) as f64 * term.times.abs() as f64 / (left * left)
    };
    for (place, term) in bound.terms.iter().enumerate() {
        for group in &term.groups {
            terms_of[group.index()].push(place);
            stakes[group.index()] += stake(place, undecided[place]);
        }
    }

    let mut turns = vec![0; count];
    visits.iter().enumerate().for_each(|(turn, visit)| turns[visit.group.index()] = turn);
    // The bits of a float that is not negative sort as it does.
    let entry = |id: GroupId, stakes: &[f64]| {
        let score = stakes[id.index()] / burdens[id.index()];
        (tree[id].width() == 0, score.to_bits(), Reverse(turns[id.index()]), id)
    };
    let mut queue: BinaryHeap<_> = tree.group_ids().map(|id| entry(id, &stakes)).collect();
    let mut ranks = vec![None; count];
    for rank in 0.. {
        let Some((.., next)) = queue.pop() else { break };
        if ranks[next.index()].is_some() {
            continue;
        }
        ranks[next.index()] = Some(rank);
        for &place in &terms_of[next.index()] {
            undecided[place] -= 1;
            for &other in bound.terms[place].groups.iter().filter(|id| ranks[id.index()].is_none())
            {
                let left = undecided[place];
                stakes[other.index()] += stake(place, left) - stake(place, left + 1);
                queue.push(entry(other, &stakes));
            }
        }
    }
    visits.iter().cloned().sorted_by_key(|visit| ranks[visit.group.index()]).collect()
}

/// For each group, its shares of what the bounded sums can weigh.
fn burdens(tree: &TreeSpace) -> Vec<f64> {
    let mut burdens = vec![LEAST_BURDEN; tree.branchings.len()];
    for rule in &tree.rules {
        let GroupRule::Alternatives(alternatives) = rule else { continue };
        for sum in alternatives.iter().flatten() {
            let span = sum.span(|_| true) as f64;
            for (group, weights) in &sum.terms {
                burdens[group.index()] += heaviest(weights) as f64 / span;
            }
        }
    }
    burdens
}
