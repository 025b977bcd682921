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

use super::Check;
use crate::model::ConstraintId;
use crate::synth::signal::{Part, Signal};
use crate::synth::xag::Xag;
use crate::synth::{Stage, Subject};

/// Forks are sought among this many literals of a cube, and this many partners for each pair.
const SEARCHED_LITERALS: usize = 5;
const SEARCHED_PARTNERS: usize = 8;

/// Twice the number of a function, plus 1 for its negation.
type CubeLiteral = usize;

/// Cubes, as places in the list, and the literals that all of them have.
struct Branch {
    cubes: Vec<usize>,
    stems: Vec<CubeLiteral>,
}

/// Each literal of a cube is a function of another register.
pub fn checks(cubes: &[(ConstraintId, Vec<Signal>)]) -> Vec<Check> {
    let parts = cubes.iter().flat_map(|(_, cube)| cube).map(|literal| &literal.parts[0]);
    let parts: Vec<&Part> = parts.unique().collect();
    let numbers: FxHashMap<_, _> = parts.iter().copied().zip(0..).collect();
    let number = |literal: &Signal| 2 * numbers[&literal.parts[0]] + usize::from(literal.constant);
    let literals = cubes.iter().map(|(_, cube)| cube.iter().map(number).collect()).collect_vec();

    let check = |block: Vec<usize>| {
        let violation = formula(block.iter().map(|&cube| Vec::clone(&literals[cube])).collect());
        let violation = violation.map(&mut |literal: CubeLiteral| Signal {
            constant: literal % 2 == 1,
            parts: vec![parts[literal / 2].clone()],
        });
        let constraints = block.iter().map(|&cube| cubes[cube].0).sorted().collect();
        let subject = Subject { constraints, ..Subject::default() };
        Check::unless(violation).about(Stage::Constraints, subject)
    };
    blocks(branches(&literals)).into_iter().map(check).collect()
}

/// As many forks as a greedy matching finds, and then the single cubes.
fn branches(cubes: &[Vec<CubeLiteral>]) -> Vec<Branch> {
    let pairs = |cube: &[CubeLiteral]| {
        let literals = cube.iter().copied().take(SEARCHED_LITERALS);
        literals.array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]).collect_vec()
    };
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for (at, cube) in cubes.iter().enumerate() {
        pairs(cube).into_iter().for_each(|pair| holders.entry(pair).or_default().push(at));
    }
    // Each holder of a pair starts from another place among its partners, so that all are reached.
    let partners = |(at, cube): (usize, &Vec<_>)| {
        let of_pair = |(stem, other): (_, CubeLiteral)| {
            let rank = holders[&(stem, other)].partition_point(|&holder| holder < at);
            let all = holders.get(&(stem, other ^ 1)).map_or(&[][..], Vec::as_slice);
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
        let of_stem = |&stem: &CubeLiteral| {
            let rank = holders[&stem].partition_point(|&holder| holder < at);
            let all = holders.get(&(stem ^ 1)).map_or(&[][..], Vec::as_slice);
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
fn formula(mut cubes: Vec<Vec<CubeLiteral>>) -> Xag<CubeLiteral> {
    let mut common = cubes[0].clone();
    common.retain(|literal| cubes[1..].iter().all(|cube| cube.contains(literal)));
    if cubes.len() == 1 {
        return Xag::all(common);
    }
    cubes.iter_mut().for_each(|cube| cube.retain(|literal| !common.contains(literal)));
    let is_in_all = |&literal: &CubeLiteral| {
        cubes.iter().all(|cube| cube.iter().any(|&other| other / 2 == literal / 2))
    };
    let selector = cubes[0].iter().copied().find(is_in_all).expect("the cubes exclude each other");
    let [one, zero] = [selector, selector ^ 1].map(|literal| {
        let side = cubes.iter().filter(|cube| cube.contains(&literal));
        formula(
            side.map(|cube| cube.iter().copied().filter(|&it| it != literal).collect()).collect(),
        )
    });
    // A side that is one literal costs a Toffoli either way, and needs no scratch wire.
    let is_small = |side: &Xag<_>| matches!(side, Xag::And(factors) if factors.len() < 2);
    let both = if is_small(&one) && is_small(&zero) {
        let guarded = |literal, side| Xag::And(vec![Xag::Leaf(literal), side]);
        Xag::Xor(vec![guarded(selector, one), guarded(selector ^ 1, zero)])
    } else {
        Xag::Mux(Box::new([Xag::Leaf(selector), one, zero]))
    };
    if common.is_empty() {
        both
    } else {
        Xag::And(common.into_iter().map(Xag::Leaf).chain([both]).collect())
    }
}
