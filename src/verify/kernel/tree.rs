//! A preparation that grows a backtracking tree, and the oracle on its leaves.

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use num_complex::Complex64;
use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::function::has;
use super::lower::{MATRIX_ERROR, lower};
use super::marker::{Marker, MarkerFacts};
use super::mirror::{mirror, without_nots};
use super::rules::Rules;
use super::trial::Trial;
use super::{Attempt, Claim, Failure, MAX_ERROR, MAY_BE_EMPTY, solutions};
use crate::analysis::leaves::{self, Batch, Evaluator, Interference};
use crate::analysis::ops::{Op, Turn};
use crate::analysis::sliced::Plane;
use crate::circuit::{Gate, Qubit};
use crate::grover::Share;

/// The most search bits of all solutions together.
const MAX_SOLUTION_BITS: usize = 1 << 25;

pub(super) struct WeighedTree {
    pub marks: MarkerFacts,
    pub solutions: u64,
    pub share: Share,
    pub relative_error: f64,
    pub turned: Vec<Qubit>,
}

/// Rule *Tree*: no two paths through the preparation meet, so its state is its leaves. The oracle runs
/// on each. It must give the solutions one phase and the others another, and the leaves must include
/// every solution. Undoing the preparation then leaves only the `turned` qubits other than 0.
pub(super) fn weigh(
    gates: &[Gate],
    oracle: Option<&Marker>,
    claim: &Claim,
    width: usize,
) -> Attempt<WeighedTree> {
    let (ops, rounding) = lower(gates);
    let (tree, idle) = (
        leaves::Tree::<Flips>::with_evaluator(&ops, width),
        Marker { ops: vec![], width, error: 0.0 },
    );
    let marker = oracle.unwrap_or(&idle);
    let mirror = without_nots(&marker.ops, width).and_then(|ops| mirror(&ops, claim.watch)).ok();
    let (reader, mut trial) = (Trial::new(marker, claim), Trial::new(marker, claim));
    let flips = mirror
        .iter()
        .flat_map(|it| &it.flips)
        .map(|it| Op::Flip { controls: it.controls.clone(), target: it.target });
    let flips = Flips(flips.collect());

    let limit = MAX_SOLUTION_BITS / claim.space.width();
    let solutions =
        solutions::all(&claim.space, &Rules::new(&claim.space), [limit, usize::MAX], claim.watch)?;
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
    let entries = ops
        .iter()
        .filter(|op| op.is_branch())
        .filter_map(|op| Some(op.matrix_on(op.target()?).0[0]));
    let least_entry = entries.flatten().map(Complex64::norm).fold(1.0, f64::min);
    Failure::unless(rounding <= MAX_ERROR * least_entry, MAY_BE_EMPTY)?;
    judgement?;
    Failure::unless(seen.len() == solutions.len(), "some solution is no leaf of the preparation")?;
    let (marks, solutions) = (trial.marks(), solutions.len() as u64);

    let relative_error = (rounding + MATRIX_ERROR * trial.solutions() as f64) / least_entry;
    let error = marks.error + mirror.map_or(0.0, |it| it.error);
    let turned = tree.unsettled().into_iter().positions(|it| it).map(Qubit::new).collect();
    Ok(WeighedTree {
        marks: MarkerFacts { error, ..marks },
        solutions,
        share: Share::of_float(weight),
        relative_error,
        turned,
    })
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

/// The kernel's own evaluator, so that a bug in the simulator's cannot fool it.
struct Flips(Vec<Op>);

impl Evaluator for Flips {
    fn compile(ops: &[Op], _: usize) -> Self {
        Self(ops.iter().filter(|op| op.target().is_some()).cloned().collect())
    }

    fn apply(&self, planes: &mut Vec<Plane>, simd: Level) {
        dispatch!(simd, _ => for op in &self.0 {
            if let Op::Flip { controls, target } = op {
                planes[target.index()] = Plane::holding(controls, planes) ^ planes[target.index()];
            }
        });
    }
}

impl From<Interference> for Failure {
    fn from(_: Interference) -> Self {
        Self::undecided("paths through the preparation meet")
    }
}
