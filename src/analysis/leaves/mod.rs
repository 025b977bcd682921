//! Lists the basis states that ops make of |0…0⟩, when no two paths through the ops ever meet.
//!
//! Each branch is then a coin: where its controls hold, its target either stays or moves. A *leaf*
//! is one way for the coins to fall, and its weight is the product of their odds, whatever the
//! phases are. No leaf is left out, however light.
//!
//! A leaf is named by the coins at which it moves. Running the ops on it shows the later coins at
//! which it could have moved too, and so names its children. Every leaf is run once, from the start,
//! so thousands run side by side as bit planes and no state is ever copied.

mod sample;

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Level;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::ops::{Controls, Op};
use super::sliced::{LANES, Plane, Program};
use crate::circuit::Qubit;

/// The batches that the threads share between two calls of the gatherer.
const ROUND: usize = 16;

/// Two paths may meet, so that their amplitudes would have to be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interference;

/// Runs the flips between two coins. The proof kernel brings one of its own.
pub trait Evaluator: Sync {
    /// It passes over the ops that are no flips.
    fn compile(ops: &[Op], width: usize) -> Self;
    fn apply(&self, planes: &mut Vec<Plane>, simd: Level);
}

pub struct Tree<Flips = Program> {
    /// The flips before each coin, and those after the last.
    segments: Vec<Flips>,
    coins: Vec<Coin>,
    flip_count: usize,
    /// For each qubit, whether undoing the ops on a leaf can leave it other than 0.
    unsettled: Vec<bool>,
}

pub struct Coin {
    pub controls: Controls,
    pub target: Qubit,
    /// The probabilities that the target stays and that it moves.
    pub odds: [f64; 2],
    /// Whether this is its target's first coin, and so far no turned qubit has been changed after
    /// it was read. All other qubits are then functions of the turned ones, so no two paths differ
    /// in this target alone.
    is_fresh: bool,
    /// Bit `v` says that the coin has acted on a target of value `v`. Paths can meet only if they
    /// differ in the target alone, which takes both values.
    seen: AtomicU8,
}

/// A leaf that is still to be run.
#[derive(Clone)]
struct Stem {
    /// The coins at which it moves, in order.
    moves: SmallVec<[u32; 24]>,
    /// The odds and the number of the coins up to the last of those.
    weight: f64,
    coins: u32,
    /// Its parent's lane, in the batch that named it.
    parent: u32,
}

/// Leaves, one to a lane. The lanes past the last weight mean nothing.
pub struct Batch {
    /// The value of each qubit.
    pub planes: Vec<Plane>,
    /// The probability of each leaf.
    pub weights: Vec<f64>,
    /// How many coins acted on each leaf. If all are fair, its weight is exactly 2 to minus that.
    pub coins: Vec<u32>,
}

impl Evaluator for Program {
    fn compile(ops: &[Op], width: usize) -> Self {
        Self::new(ops, width)
    }

    fn apply(&self, planes: &mut Vec<Plane>, simd: Level) {
        self.apply(planes, simd);
    }
}

impl Tree {
    pub fn new(ops: &[Op], width: usize) -> Self {
        Self::with_evaluator(ops, width)
    }
}

impl<Flips: Evaluator> Tree<Flips> {
    pub fn with_evaluator(ops: &[Op], width: usize) -> Self {
        let moves = || ops.iter().filter(|op| op.target().is_some());
        let (mut is_turned, mut is_read) = (vec![false; width], vec![false; width]);
        let (mut coins, mut is_orderly) = (Vec::new(), true);
        for op in moves() {
            for qubit in op.controls().iter().map(|control| control.qubit().index()) {
                is_read[qubit] = is_turned[qubit];
            }
            let is_negation = !op.is_branch() && op.controls().is_empty();
            is_orderly &= is_negation || op.target().is_some_and(|it| !is_read[it.index()]);
            if let Op::Branch { controls, matrix, target } = op {
                let is_fresh =
                    !std::mem::replace(&mut is_turned[target.index()], true) && is_orderly;
                let odds = matrix.0[0].map(|entry| entry.norm_sqr());
                let odds = odds.map(|part| part / (odds[0] + odds[1]));
                let (controls, seen) = (controls.clone(), AtomicU8::new(0));
                coins.push(Coin { controls, target: *target, odds, is_fresh, seen });
            }
        }
        Self {
            segments: ops.split(Op::is_branch).map(|flips| Flips::compile(flips, width)).collect(),
            flip_count: moves().count() - coins.len(),
            coins,
            unsettled: unsettled(ops, width),
        }
    }

    /// For each qubit, whether undoing the ops on a leaf can leave it other than 0.
    pub fn unsettled(&self) -> Vec<bool> {
        self.unsettled.clone()
    }

    /// Follows a path in each lane, and returns a plane for each qubit. It is for `toss` to flip
    /// each coin's target, in the lanes that are to move.
    pub fn walk(&self, simd: Level, mut toss: impl FnMut(&Coin, &mut [Plane])) -> Vec<Plane> {
        let (mut planes, mut coins) = (vec![Plane::ZEROS; self.unsettled.len()], self.coins.iter());
        for flips in &self.segments {
            flips.apply(&mut planes, simd);
            if let Some(coin) = coins.next() {
                toss(coin, &mut planes);
            }
        }
        planes
    }

    /// Shows `visit` every leaf once, on the threads of the current pool, and passes its results to
    /// `gather`, which may stop the work. The batches and their order do not depend on the threads.
    ///
    /// The leaves are the prepared state only if this ends without an error.
    pub fn stream<T: Send, E: From<Interference>>(
        &self,
        simd: Level,
        visit: impl Fn(&mut Batch) -> T + Sync,
        mut gather: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        // The newest stems go first, which keeps the stack shallow.
        let mut stack = vec![Stem::root()];
        while !stack.is_empty() {
            let start = stack.len().saturating_sub(ROUND * LANES);
            let run = |stems| {
                let (mut batch, children) = self.grow(stems, simd);
                (visit(&mut batch), children)
            };
            let results: Vec<_> = stack[start..].par_chunks(LANES).map(run).collect();
            self.check_paths()?;
            stack.truncate(start);
            for (result, children) in results {
                stack.extend(children);
                gather(result)?;
            }
        }
        Ok(())
    }

    /// Fails if two of the leaves that have been run so far may have met.
    pub fn check_paths(&self) -> Result<(), Interference> {
        let has_seen_both = |coin: &Coin| coin.seen.load(Ordering::Relaxed) == 0b11;
        if self.coins.iter().any(has_seen_both) { Err(Interference) } else { Ok(()) }
    }

    /// Runs at most [`LANES`] stems to their leaves, and names their children.
    fn grow(&self, stems: &[Stem], simd: Level) -> (Batch, Vec<Stem>) {
        let mut weights: Vec<_> = stems.iter().map(|stem| stem.weight).collect();
        let mut coins: Vec<_> = stems.iter().map(|stem| stem.coins).collect();
        let mut movers = vec![Vec::new(); self.coins.len()];
        for (lane, stem) in (0_u16..).zip(stems) {
            stem.moves.iter().for_each(|&coin| movers[coin as usize].push(lane));
        }
        // The lanes that have made all their moves.
        let mut open = Plane::from_fn(|lane| stems.get(lane).is_some_and(|it| it.moves.is_empty()));
        let (mut children, mut number) = (Vec::with_capacity(stems.len()), 0);
        let planes = self.walk(simd, |coin, planes| {
            let acts = coin.acts(planes) & open;
            let values = &mut planes[coin.target.index()];
            if !coin.is_fresh {
                let [zero, one] = [!*values, *values].map(|lanes| !(lanes & acts).is_zero());
                coin.seen.fetch_or(u8::from(zero) | u8::from(one) << 1, Ordering::Relaxed);
            }
            acts.lanes().for_each(|lane| {
                coins[lane] += 1;
                let mut moves = SmallVec::from_slice(&stems[lane].moves);
                moves.push(number);
                let (weight, coins) = (weights[lane] * coin.odds[1], coins[lane]);
                children.push(Stem { moves, weight, coins, parent: lane as u32 });
                weights[lane] *= coin.odds[0];
            });
            for lane in movers[number as usize].iter().map(|&lane| usize::from(lane)) {
                values.0[lane / 64] ^= 1 << (lane % 64);
                if stems[lane].moves.last() == Some(&number) {
                    open.set(lane);
                }
            }
            number += 1;
        });
        (Batch { planes, weights, coins }, children)
    }
}

/// Going backwards, a branch unsettles its target, and a flip that reads an unsettled qubit unsettles
/// its own. Every other qubit retraces its history on that leaf, which began at 0.
fn unsettled(ops: &[Op], width: usize) -> Vec<bool> {
    let mut is_unsettled = vec![false; width];
    for op in ops.iter().rev() {
        let spreads = op.is_branch() || op.qubits().any(|qubit| is_unsettled[qubit.index()]);
        op.target().into_iter().for_each(|target| is_unsettled[target.index()] = spreads);
    }
    is_unsettled
}

impl Coin {
    /// The lanes in which it is tossed.
    pub fn acts(&self, planes: &[Plane]) -> Plane {
        Plane::holding(&self.controls, planes)
    }
}

impl Stem {
    fn root() -> Self {
        Self { moves: SmallVec::new(), weight: 1.0, coins: 0, parent: 0 }
    }
}

impl Batch {
    /// The lanes that have a leaf.
    pub fn used(&self) -> Plane {
        Plane::lowest(self.weights.len())
    }
}
