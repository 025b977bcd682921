//! Clauses in few ANDs, for a circuit in which nothing else costs T gates.
//!
//! Each clause is a cube of literals that must not all be 1. With their literals in some order, the
//! cubes form a trie. A node of it splits on a variable x, and checks `x ? A : B` with one AND, where
//! A and B say that no cube on that side is 1. Counting those that join the checks, m clauses then take
//! m − 1 ANDs, and one more for each node that has cubes on one side only. If all that is left there is
//! one pair of literals, every such node on the same two variables shares that AND.
//!
//! So annealing looks for the orders that leave the fewest nodes with one side.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::BuildHasher;

use itertools::Itertools;
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::ConstraintId;
use crate::synth::network::{Network, NodeId, Signal};
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject};
use crate::synth::space::Parity;
use crate::{Result, Watch};

/// Every cube is reordered so often, unless that would move more than so many literals in all.
const SWEEPS: usize = 1000;
const EFFORT: usize = 1 << 23;

/// In ANDs, at the first sweep and at the last.
const TEMPERATURES: [f64; 2] = [0.3, 0.1];

/// A check has about so many literals on a side at most, which keeps it shallow and easy to prove.
const MOST_LITERALS: usize = 12;

/// A clause, and those of its literals that the trie has yet to read.
type Cube<'a> = (ConstraintId, &'a [Signal]);

/// The ANDs that the nodes with one side take. Paths and pairs are known by their hashes, and a
/// collision could only cost an AND.
#[derive(Default)]
struct Surplus {
    nodes: FxHashMap<u64, TrieNode>,
    /// How many nodes need each AND.
    users: FxHashMap<u64, u32>,
}

#[derive(Clone, Copy, Default)]
struct TrieNode {
    cubes: [i32; 2],
    /// The XOR of the pairs of variables in the cubes that have just two literals left.
    pairs: u64,
}

/// Each literal of a cube is a function of another register.
pub fn checks(
    network: &mut Network,
    cubes: &[(ConstraintId, Vec<Parity>)],
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let mut literals = cubes.iter().map(|(_, cube)| network.parities(cube.clone())).collect_vec();
    anneal(&mut literals, watch)?;
    let cubes = cubes.iter().zip(&literals).map(|((id, _), literals)| (*id, &literals[..]));
    let mut checks = vec![];
    for (variable, sides) in split(cubes) {
        // Any number of checks take the same ANDs, as long as each has both sides.
        let sides = sides.map(children);
        let fewer = sides[0].len().min(sides[1].len());
        let [one, zero] = sides.each_ref().map(|side| literal_count(side.iter().flatten()));
        let most = sides[0].len().max(sides[1].len());
        let count = one.max(zero).div_ceil(MOST_LITERALS).clamp(fewer, most);
        for sides in
            std::iter::zip(deal(&sides[0], count), deal(&sides[1], count)).map(<[_; 2]>::from)
        {
            let constraints = sides.iter().flatten().map(|(id, _)| *id).sorted().collect();
            let subject = Subject { constraints, ..Subject::default() };
            checks.push(Check::new(select(network, variable, sides), Stage::Constraints, subject));
        }
    }
    Ok(checks)
}

/// The cubes by their next variable. Those of one variable are parted only if a check has no room.
fn children(mut cubes: Vec<Cube>) -> Vec<Vec<Cube>> {
    cubes.sort_by_key(|(_, rest)| rest[0].node());
    let singles = cubes.into_iter().map(|cube| vec![cube]);
    let together = singles.coalesce(|a, b| {
        let is_same = a[0].1[0].node() == b[0].1[0].node();
        let fits = literal_count(a.iter().chain(&b)) <= MOST_LITERALS;
        if is_same && fits { Ok([a, b].concat()) } else { Err((a, b)) }
    });
    together.collect()
}

/// Shares the children out among so many checks, each to the one with the fewest literals.
fn deal<'a>(children: &[Vec<Cube<'a>>], count: usize) -> Vec<Vec<Cube<'a>>> {
    let mut checks = vec![vec![]; count];
    let mut sizes: BinaryHeap<_> = (0..count).map(|at| Reverse((0, at))).collect();
    for child in children.iter().sorted_by_key(|child| Reverse(literal_count(*child))) {
        let Reverse((size, at)) = sizes.pop().expect("there is a check");
        checks[at].extend(child);
        sizes.push(Reverse((size + literal_count(child), at)));
    }
    checks
}

fn literal_count<'a>(cubes: impl IntoIterator<Item = &'a Cube<'a>>) -> usize {
    cubes.into_iter().map(|(_, rest)| rest.len()).sum()
}

/// For each first variable, the rests of the cubes that have it as 1, and of those that have it as 0.
fn split<'a>(cubes: impl IntoIterator<Item = Cube<'a>>) -> BTreeMap<NodeId, [Vec<Cube<'a>>; 2]> {
    let mut nodes = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (id, literals) in cubes {
        let sides = nodes.entry(literals[0].node()).or_default();
        sides[usize::from(literals[0].is_negated())].push((id, &literals[1..]));
    }
    nodes
}

/// Whether no cube is 1 on the side that the variable takes.
fn select(network: &mut Network, variable: NodeId, sides: [Vec<Cube>; 2]) -> Signal {
    let [one, zero] = sides.map(|cubes| {
        if cubes.iter().any(|(_, rest)| rest.is_empty()) {
            return Signal::FALSE;
        }
        let nodes = split(cubes).into_iter().map(|(next, sides)| select(network, next, sides));
        let nodes = nodes.collect_vec();
        network.all(nodes)
    });
    network.mux(variable.into(), one, zero)
}

fn anneal(cubes: &mut [Vec<Signal>], watch: &dyn Watch) -> Result<()> {
    let mut surplus = Surplus::default();
    cubes.iter().for_each(|cube| surplus.count(cube, 1));
    let sweeps = SWEEPS.min(EFFORT / cubes.iter().map(Vec::len).sum::<usize>().max(1));
    let (random, [hot, cold]) = (&mut ChaCha8Rng::seed_from_u64(0), TEMPERATURES);
    for sweep in 0..sweeps {
        watch.checkpoint()?;
        let temperature = hot + (cold - hot) * (sweep + 1) as f64 / sweeps as f64;
        for cube in cubes.iter_mut() {
            let (before, places) = (surplus.ands(), index::sample(random, cube.len(), 2));
            let mut swap = |surplus: &mut Surplus| {
                surplus.count(cube, -1);
                cube.swap(places.index(0), places.index(1));
                surplus.count(cube, 1);
            };
            swap(&mut surplus);
            let gain = before as f64 - surplus.ands() as f64;
            if gain < 0.0 && !random.random_bool(libm::exp(gain / temperature)) {
                swap(&mut surplus);
            }
        }
    }
    Ok(())
}

impl Surplus {
    fn ands(&self) -> usize {
        self.users.len()
    }

    /// Adds a cube to the trie, or with a `change` of −1 takes it out.
    fn count(&mut self, cube: &[Signal], change: i32) {
        let mut path = 0;
        for (place, (literal, next)) in cube.iter().tuple_windows().enumerate() {
            let key = FxBuildHasher.hash_one((path, literal.node()));
            let node = self.nodes.entry(key).or_default();
            let before = node.and(key);
            node.cubes[usize::from(literal.is_negated())] += change;
            if place + 2 == cube.len() {
                let pair = [literal.min(next).node(), literal.max(next).node()];
                node.pairs ^= FxBuildHasher.hash_one(pair);
            }
            let after = node.and(key);
            if node.cubes == [0, 0] {
                self.nodes.remove(&key);
            }
            after.inspect(|&and| *self.users.entry(and).or_default() += 1);
            before.inspect(|&and| self.release(and));
            path = FxBuildHasher.hash_one((path, literal));
        }
    }

    fn release(&mut self, and: u64) {
        let users = self.users.get_mut(&and).expect("a node has used it");
        *users -= 1;
        if *users == 0 {
            self.users.remove(&and);
        }
    }
}

impl TrieNode {
    /// The AND that it takes for want of a second side.
    fn and(self, key: u64) -> Option<u64> {
        match self.cubes {
            [0, 0] | [(1..), (1..)] => None,
            [0, 1] | [1, 0] if self.pairs != 0 => Some(self.pairs),
            _ => Some(key),
        }
    }
}
