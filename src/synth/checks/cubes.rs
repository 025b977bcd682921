//! Clauses that share Toffolis, and a flag.
//!
//! A clause is broken on a cube: an AND of literals. Two cubes with opposite literals are never both
//! 1, so their XOR says whether either is, and one requirement serves both. The XOR also factors.
//! With x the shared variable, it is x ? A : B, which reads x in one Toffoli and not two.
//!
//! So the cubes are packed into few blocks. A *fork* is two that share a literal and hold opposite
//! ones. A block sets a fork or a single cube that has x against one that has ¬x.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::ConstraintId;
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject};
use crate::synth::space::Parity;

/// Forks are sought among this many literals of a cube, and this many partners for each pair.
const SEARCHED_LITERALS: usize = 5;
const SEARCHED_PARTNERS: usize = 8;

/// Cubes, as places in the list, and the literals that all of them have.
struct Branch {
    cubes: Vec<usize>,
    stems: Vec<Signal>,
}

/// Each literal of a cube is a function of another register.
pub fn checks(network: &mut Network, cubes: &[(ConstraintId, Vec<Parity>)]) -> Vec<Check> {
    let literals = cubes.iter().map(|(_, cube)| network.parities(cube.clone())).collect_vec();
    let check = |block: Vec<usize>| {
        let violation =
            odd_cubes(network, block.iter().map(|&cube| literals[cube].clone()).collect());
        let constraints = block.iter().map(|&cube| cubes[cube].0).sorted().collect();
        Check::new(!violation, Stage::Constraints, Subject { constraints, ..Subject::default() })
    };
    blocks(branches(&literals)).into_iter().map(check).collect()
}

/// As many forks as a greedy matching finds, and then the single cubes.
fn branches(cubes: &[Vec<Signal>]) -> Vec<Branch> {
    let pairs = |cube: &[Signal]| {
        let literals = cube.iter().copied().take(SEARCHED_LITERALS);
        literals.array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]).collect_vec()
    };
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for (at, cube) in cubes.iter().enumerate() {
        pairs(cube).into_iter().for_each(|pair| holders.entry(pair).or_default().push(at));
    }
    // Each holder of a pair starts from another place among its partners, so that all are reached.
    let partners = |(at, cube): (usize, &Vec<_>)| {
        let of_pair = |(stem, other): (_, Signal)| {
            let rank = holders[&(stem, other)].partition_point(|&holder| holder < at);
            let all = holders.get(&(stem, !other)).map_or(&[][..], Vec::as_slice);
            let (before, from) = all.split_at(rank % all.len().max(1));
            from.iter().chain(before).copied().take(SEARCHED_PARTNERS)
        };
        pairs(cube).into_iter().flat_map(of_pair).collect_vec()
    };
    let branch = |members: Vec<usize>| {
        let mut stems = cubes[members[0]].clone();
        stems.retain(|literal| members[1..].iter().all(|&at| cubes[at].contains(literal)));
        Branch { cubes: members, stems }
    };
    let matched = matching(&cubes.iter().enumerate().map(partners).collect_vec());
    matched.into_iter().map(branch).collect()
}

/// Pairs up branches that have opposite stems.
fn blocks(branches: Vec<Branch>) -> Vec<Vec<usize>> {
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for (at, branch) in branches.iter().enumerate() {
        branch.stems.iter().for_each(|&stem| holders.entry(stem).or_default().push(at));
    }
    let partners = |(at, branch): (usize, &Branch)| {
        let of_stem = |&stem: &Signal| {
            let rank = holders[&stem].partition_point(|&holder| holder < at);
            let all = holders.get(&!stem).map_or(&[][..], Vec::as_slice);
            let (before, from) = all.split_at(rank % all.len().max(1));
            from.iter().chain(before).copied().take(SEARCHED_PARTNERS)
        };
        branch.stems.iter().flat_map(of_stem).collect_vec()
    };
    let matched = matching(&branches.iter().enumerate().map(partners).collect_vec());
    let cubes =
        |members: Vec<usize>| members.iter().flat_map(|&at| branches[at].cubes.clone()).collect();
    matched.into_iter().map(cubes).collect()
}

/// Every item, alone or with one of its partners. Those with the fewest partners choose first.
fn matching(partners: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut is_taken, mut matched) = (vec![false; partners.len()], vec![]);
    for item in (0..partners.len()).sorted_by_key(|&item| partners[item].len()) {
        if !std::mem::replace(&mut is_taken[item], true) {
            let free = partners[item].iter().copied().filter(|&other| !is_taken[other]);
            let partner = free.min_by_key(|&other| partners[other].len());
            partner.inspect(|&other| is_taken[other] = true);
            matched.push([item].into_iter().chain(partner).collect());
        }
    }
    matched
}

/// The XOR of cubes, of which any two or more have a function in common that tells some apart.
fn odd_cubes(network: &mut Network, mut cubes: Vec<Vec<Signal>>) -> Signal {
    let mut common = cubes[0].clone();
    common.retain(|literal| cubes[1..].iter().all(|cube| cube.contains(literal)));
    if cubes.len() == 1 {
        return network.all(common);
    }
    cubes.iter_mut().for_each(|cube| cube.retain(|literal| !common.contains(literal)));
    let is_in_all = |literal: &Signal| {
        cubes.iter().all(|cube| cube.iter().any(|other| other.node() == literal.node()))
    };
    let selector = cubes[0].iter().copied().find(is_in_all).expect("the cubes exclude each other");
    let [one, zero] = [selector, !selector].map(|literal| {
        let side = cubes.iter().filter(|cube| cube.contains(&literal));
        let rests = side.map(|cube| cube.iter().copied().filter(|&it| it != literal).collect());
        odd_cubes(network, rests.collect())
    });
    common.push(network.mux(selector, one, zero));
    network.all(common)
}
