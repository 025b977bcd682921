//! Numbers a group's options so that neighbours feed the same signals.
//!
//! A lookup spends one CX for each signal that differs between the two halves of a trie node, so
//! the best order is a tree of least parsimony. This finds a good one: it pairs near options
//! bottom up, and then swaps subtrees while that does no harm.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::truth_table::TruthTable;

/// Fifty times as many save about 1% of a circuit.
const SWAPS_PER_OPTION: usize = 40;

/// The values that the signals may take at a node at no extra cost, a bit for each signal.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FitchSet {
    zero: u128,
    one: u128,
}

impl FitchSet {
    const FREE: Self = Self { zero: u128::MAX, one: u128::MAX };

    /// The parent's state, and the number of signals on which the children disagree.
    fn join(self, other: Self) -> (Self, u32) {
        let (zero, one) = (self.zero & other.zero, self.one & other.one);
        let conflicts = !(zero | one);
        (Self { zero: zero | conflicts, one: one | conflicts }, conflicts.count_ones())
    }
}

/// The options, in the order in which `functions` of them are cheap to look up.
pub fn cheap_order(
    options: usize,
    functions: &[&TruthTable],
    random: &mut ChaCha8Rng,
) -> Vec<usize> {
    // Past 128 functions, several share a bit, and the price is an estimate.
    let mut rows = vec![0; options];
    for (index, function) in functions.iter().enumerate() {
        function.ones().for_each(|option| rows[option] ^= 1 << (index % 128));
    }
    let leaves: Vec<_> = rows.into_iter().map(|one: u128| FitchSet { zero: !one, one }).collect();
    let starts = [(0..options).collect(), pair_up(&leaves)];
    let trees = starts.into_iter().map(|order| ParsimonyTree::new(&leaves, order));
    let mut tree = trees.min_by_key(|tree| tree.cost).expect("there are two");

    for _ in 0..SWAPS_PER_OPTION * options {
        let level = random.random::<u32>().trailing_zeros() / 2;
        let blocks = (options >> level) as u32;
        if blocks > 1 {
            let [a, b] = [(); 2].map(|()| random.random_range(0..blocks) as usize);
            if a != b && tree.cost_of_swap(level, a, b) <= 0 {
                tree.swap(level, a, b);
            }
        }
    }
    tree.order
}

/// Joins each subtree with the nearest one left, level by level. The last may be short, so it
/// stays last.
fn pair_up(leaves: &[FitchSet]) -> Vec<usize> {
    let mut level: Vec<_> =
        leaves.iter().enumerate().map(|(id, &state)| (state, vec![id])).collect();
    while level.len() > 1 {
        let last = level.pop().expect("there are two");
        let mut next = vec![];
        while level.len() > 1 {
            let (state, options) = level.pop().expect("there are two");
            let nearest = (0..level.len()).min_by_key(|&other| state.join(level[other].0).1);
            let (other_state, others) = level.swap_remove(nearest.expect("one is left"));
            next.push((state.join(other_state).0, [options, others].concat()));
        }
        next.push(match level.pop() {
            Some((state, options)) => (state.join(last.0).0, [options, last.1].concat()),
            None => last,
        });
        level = next;
    }
    level.swap_remove(0).1
}

/// A full binary tree in heap order, whose first leaves are the options.
struct ParsimonyTree {
    order: Vec<usize>,
    nodes: Vec<(FitchSet, u32)>,
    cost: u32,
}

impl ParsimonyTree {
    fn new(leaves: &[FitchSet], order: Vec<usize>) -> Self {
        let first_leaf = order.len().next_power_of_two();
        let mut nodes = vec![(FitchSet::FREE, 0); 2 * first_leaf];
        for (node, &option) in nodes[first_leaf..].iter_mut().zip(&order) {
            node.0 = leaves[option];
        }
        let mut tree = Self { order, nodes, cost: 0 };
        (1..first_leaf).rev().for_each(|node| tree.update(node));
        tree
    }

    fn update(&mut self, node: usize) {
        let joined = self.nodes[2 * node].0.join(self.nodes[2 * node + 1].0);
        self.cost = self.cost + joined.1 - self.nodes[node].1;
        self.nodes[node] = joined;
    }

    /// How much [`swap`](Self::swap) would add to the cost. Most swaps are turned down, so this
    /// changes nothing, and climbs no further than the states differ.
    fn cost_of_swap(&self, level: u32, a: usize, b: usize) -> i32 {
        let first = self.nodes.len() >> (level + 1);
        let (mut a, mut b) = (first + a, first + b);
        let (mut at_a, mut at_b) = (self.nodes[b].0, self.nodes[a].0);
        let mut change = 0;
        let mut climb = |node: &mut usize, state: &mut FitchSet, sibling: FitchSet| {
            let conflicts;
            (*state, conflicts) = state.join(sibling);
            *node /= 2;
            change += conflicts as i32 - self.nodes[*node].1 as i32;
        };
        while a ^ b > 1 {
            let siblings = [a, b].map(|node| self.nodes[node ^ 1].0);
            climb(&mut a, &mut at_a, siblings[0]);
            climb(&mut b, &mut at_b, siblings[1]);
        }
        climb(&mut a, &mut at_a, at_b);
        while a > 1 && at_a != self.nodes[a].0 {
            let sibling = self.nodes[a ^ 1].0;
            climb(&mut a, &mut at_a, sibling);
        }
        change
    }

    /// Swaps two blocks of 2^`level` options.
    fn swap(&mut self, level: u32, a: usize, b: usize) {
        (0..1 << level).for_each(|at| self.order.swap((a << level) + at, (b << level) + at));
        let first = self.nodes.len() >> (level + 1);
        let (mut a, mut b) = (first + a, first + b);
        for depth in 0..=level {
            (0..1 << depth).for_each(|at| self.nodes.swap((a << depth) + at, (b << depth) + at));
        }
        while a > 1 {
            (a, b) = (a / 2, b / 2);
            self.update(a);
            if a != b {
                self.update(b);
            }
        }
    }
}
