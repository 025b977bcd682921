//! Proves a tree by running the oracle on each of its leaves.

use fearless_simd::Level;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flips, Preparation, TreeFacts, find_solutions};
use crate::analysis::leaves::{Batch, Evaluator, Interference};
use crate::analysis::ops::{Op, Turn};
use crate::analysis::sliced::Plane;
use crate::verify::kernel::logic::function::has;
use crate::verify::kernel::marker::{Marker, MarkerFacts};
use crate::verify::kernel::mirror::{mirror, without_nots};
use crate::verify::kernel::trial::Trial;
use crate::verify::kernel::{Attempt, Claim, Failure, Hints};

/// Without an oracle, it only shows that every solution is a leaf.
pub(super) fn visit(
    preparation: &Preparation,
    oracle: Option<&Marker>,
    claim: &Claim,
    hints: &dyn Hints,
) -> Attempt<TreeFacts> {
    let (tree, width) = (&preparation.tree, preparation.width);
    let idle = Marker { ops: vec![], width, error: 0.0 };
    let marker = oracle.unwrap_or(&idle);
    let mirror = without_nots(&marker.ops, width).and_then(|ops| mirror(&ops, claim.watch)).ok();
    let (reader, mut trial) = (Trial::new(marker, claim), Trial::new(marker, claim));
    let flips = mirror
        .iter()
        .flat_map(|it| &it.flips)
        .map(|it| Op::Flip { controls: it.controls.clone(), target: it.target });
    let flips = Flips(flips.collect());

    let solutions = find_solutions(claim, usize::MAX, hints)?;
    let solutions = solutions.iter().map(|codes| claim.space.bits(codes)).sorted().collect_vec();

    // Of the leaves with one phase, it judges each solution and one other.
    let visit = |batch: &mut Batch| -> Attempt<Vec<(Vec<bool>, Turn, f64)>> {
        let searched = claim.search.iter().map(|qubit| batch.planes[qubit.index()]).collect_vec();
        let bits = |lane: usize| searched.iter().map(|plane| plane.get(lane)).collect_vec();
        let solved = (0..batch.weights.len().div_ceil(64)).map(|word| {
            lanes_among(&solutions, &searched.iter().map(|plane| plane.0[word]).collect_vec())
        });
        let solved = solved.collect_vec();
        let is_solution = |lane: &usize| has(&solved, *lane);
        let mut classes = FxHashMap::<Turn, Vec<usize>>::default();
        match mirror.as_ref().map(|it| &it.readings[0]) {
            _ if oracle.is_none() => {
                let turn = |lane: &usize| if is_solution(lane) { Turn::HALF } else { Turn::ZERO };
                classes.extend((0..batch.weights.len()).into_group_map_by(turn));
            }
            Some((roots, phase)) => {
                flips.apply(&mut batch.planes, Level::new());
                let marked = Plane::holding(roots, &batch.planes);
                let (marked, plain) = (0..batch.weights.len()).partition(|&lane| marked.get(lane));
                classes.extend([(Turn::ZERO, plain), (phase.unwrap_or_default(), marked)]);
            }
            None => {
                for (word, lanes) in batch.weights.chunks(64).enumerate() {
                    let planes = batch.planes.iter().map(|plane| plane.0[word]).collect_vec();
                    let turns =
                        reader.on_planes(&planes, lanes.len())?.into_iter().zip(64 * word..);
                    turns.for_each(|(turn, lane)| classes.entry(turn).or_default().push(lane));
                }
            }
        }
        let judged = classes.into_iter().flat_map(|(turn, lanes)| {
            let other = lanes.iter().copied().find(|lane| !is_solution(lane));
            other
                .into_iter()
                .chain(lanes.into_iter().filter(is_solution))
                .map(move |lane| (turn, lane))
        });
        Ok(judged.map(|(turn, lane)| (bits(lane), turn, batch.weights[lane])).collect())
    };
    let (mut weight, mut seen, mut judgement) = (0.0, FxHashSet::default(), Ok(()));
    let mut judge = |judged: Attempt<Vec<(Vec<bool>, Turn, f64)>>| -> Attempt<()> {
        for (bits, turn, own) in judged? {
            if trial.judge(&bits, turn)? {
                weight += own;
                seen.insert(bits);
            }
        }
        Ok(())
    };
    // A path is a state that the gates prepare only if no other meets it and no coin on it is empty.
    // So a flaw on one counts only once all have been run.
    tree.stream(Level::new(), visit, |judged| {
        if judgement.is_ok() {
            judgement = judge(judged);
        }
        Ok::<_, Failure>(claim.watch.checkpoint()?)
    })?;
    preparation.check_coins()?;
    judgement?;
    Failure::unless(seen.len() == solutions.len(), "some solution is no leaf of the preparation")?;
    let marks = trial.marks();
    let (error, has_both_kinds) =
        (marks.error + mirror.map_or(0.0, |it| it.error), marks.phase.is_some());
    let solutions = Some((solutions.len() as u64, weight));
    Ok(preparation.facts(MarkerFacts { error, ..marks }, has_both_kinds, solutions))
}

/// The lanes in which the planes spell one of the sorted `strings`.
fn lanes_among(strings: &[Vec<bool>], planes: &[u64]) -> u64 {
    let (mut found, mut open) = (0, vec![(strings, 0, u64::MAX)]);
    while let Some((strings, bit, lanes)) = open.pop() {
        match planes.get(bit) {
            _ if strings.is_empty() || lanes == 0 => {}
            None => found |= lanes,
            Some(plane) => {
                let (zeros, ones) = strings.split_at(strings.partition_point(|it| !it[bit]));
                open.extend([(zeros, bit + 1, lanes & !plane), (ones, bit + 1, lanes & plane)]);
            }
        }
    }
    found
}

impl From<Interference> for Failure {
    fn from(_: Interference) -> Self {
        Self::undecided("paths through the preparation meet")
    }
}
