//! Depth-first search, in rounds of a fixed amount of work.
//!
//! Work is counted in steps, never in seconds. A search that outlasts its first round is dealt out
//! to lanes, which run in parallel and meet only between rounds. So what each lane does, and what
//! the search returns, depends neither on the number of threads nor on their timing.

use rayon::prelude::*;

use super::{Deadline, Limits, Solutions};
use crate::model::Value;
use crate::{Result, Watch};

/// The most lanes, and so the most threads, that one search uses.
const LANES: usize = 16;

/// The steps of one lane in one round: a millisecond or two.
const ROUND: u64 = 1 << 20;

/// The rules of a model, with whatever one lane learns while it searches.
pub(super) trait Explorer: Clone + Send {
    /// A position, with the moves from it that have not been tried.
    type Node: Send;

    fn root(&mut self) -> Outcome<Self::Node>;

    /// Tries the next of the node's moves.
    fn advance(&mut self, node: &mut Self::Node) -> Outcome<Self::Node>;

    /// The steps taken since the last call. A step is about a nanosecond.
    fn take_steps(&mut self) -> u64;

    /// The solution at a solved node.
    fn values(&self, node: &Self::Node) -> Vec<Value>;

    /// Hears that no move from a node led to a solution.
    fn remember_dead(&mut self, _node: &Self::Node) {}
}

/// Where a move leads.
pub(super) enum Outcome<Node> {
    Dead,
    Solved(Node),
    /// The node, and how many moves it has.
    Open(Node, u32),
}

pub(super) fn run<E: Explorer>(
    explorer: E,
    limits: &Limits,
    deadline: Deadline,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let most = limits.stop_after.unwrap_or(u64::MAX);
    let keep = limits.keep.min(usize::try_from(most).unwrap_or(usize::MAX));
    let mut lanes = vec![Lane::new(explorer)];
    let mut total = Solutions::default();
    watch.checkpoint()?;
    lanes[0].start(keep);
    loop {
        let quota = Quota { keep: keep - total.found.len(), count: most - total.count };
        match &mut lanes[..] {
            [only] => only.explore(quota),
            many => many.par_iter_mut().with_max_len(1).for_each(|lane| lane.explore(quota)),
        }
        for lane in &mut lanes {
            total.count += std::mem::take(&mut lane.count);
            total.steps += std::mem::take(&mut lane.steps);
            total.found.append(&mut lane.found);
        }
        total.found.truncate(keep);
        total.complete = total.count <= most && lanes.iter().all(|lane| lane.stack.is_empty());
        let is_spent = limits.steps.is_some_and(|steps| total.steps >= steps);
        if total.complete || total.count >= most || is_spent || deadline.has_passed() {
            total.count = total.count.min(most);
            total.found.sort_unstable();
            return Ok(total);
        }
        watch.checkpoint()?;
        watch.progress((1.0 - lanes.iter().map(Lane::share_left).sum::<f64>()).max(0.0));
        share_work(&mut lanes);
    }
}

/// Gives each idle lane the largest piece of work that another can spare. The number of lanes
/// doubles at most, so that a search which is nearly over does not pay for many.
fn share_work<E: Explorer>(lanes: &mut Vec<Lane<E>>) {
    for thief in 0..LANES.min(2 * lanes.len()) {
        let is_new = thief == lanes.len();
        if !is_new && !lanes[thief].stack.is_empty() {
            continue;
        }
        let victims = lanes.iter_mut().filter(|lane| lane.stack.len() > 1);
        let largest = |lane: &Lane<E>| lane.stack[0].share_left();
        let Some(victim) = victims.max_by(|a, b| largest(a).total_cmp(&largest(b))) else { return };
        let frame = Frame { is_barren: false, ..victim.stack.remove(0) };
        victim.drop_spent_frames();
        if is_new {
            let lane = Lane::new(victim.explorer.clone());
            lanes.push(lane);
        }
        lanes[thief].stack.push(frame);
    }
}

/// How many more solutions are wanted.
#[derive(Clone, Copy)]
struct Quota {
    keep: usize,
    count: u64,
}

/// A part of the search, and its solutions in this round.
struct Lane<E: Explorer> {
    explorer: E,
    stack: Vec<Frame<E::Node>>,
    found: Vec<Vec<Value>>,
    count: u64,
    steps: u64,
}

struct Frame<Node> {
    node: Node,
    moves_left: u32,
    /// The fraction of the whole search that each move is taken to be.
    share: f64,
    /// Whether every move so far was explored in this lane, and gave nothing.
    is_barren: bool,
}

impl<Node> Frame<Node> {
    fn share_left(&self) -> f64 {
        self.share * f64::from(self.moves_left)
    }
}

impl<E: Explorer> Lane<E> {
    fn new(explorer: E) -> Self {
        Self { explorer, stack: Vec::with_capacity(16), found: vec![], count: 0, steps: 0 }
    }

    fn start(&mut self, keep: usize) {
        let root = self.explorer.root();
        self.enter(root, 1.0, keep);
    }

    fn explore(&mut self, quota: Quota) {
        while self.steps < ROUND && self.count < quota.count {
            let Some(frame) = self.stack.last_mut() else { return };
            if frame.moves_left == 0 {
                self.leave();
                continue;
            }
            frame.moves_left -= 1;
            let (outcome, share) = (self.explorer.advance(&mut frame.node), frame.share);
            self.enter(outcome, share, quota.keep);
            self.steps += self.explorer.take_steps();
        }
        self.drop_spent_frames();
    }

    #[inline(always)]
    fn enter(&mut self, outcome: Outcome<E::Node>, share: f64, keep: usize) {
        match outcome {
            Outcome::Dead => {}
            Outcome::Solved(node) => {
                self.count += 1;
                if self.found.len() < keep {
                    self.found.push(self.explorer.values(&node));
                }
                let frames = self.stack.iter_mut().rev().take_while(|frame| frame.is_barren);
                frames.for_each(|frame| frame.is_barren = false);
            }
            Outcome::Open(node, moves) => {
                let share = share / f64::from(moves);
                self.stack.push(Frame { node, moves_left: moves, share, is_barren: true });
            }
        }
    }

    fn leave(&mut self) {
        if let Some(Frame { node, is_barren: true, .. }) = self.stack.last() {
            self.explorer.remember_dead(node);
        }
        self.stack.pop();
    }

    /// Drops the frames without moves from the bottom of the stack.
    fn drop_spent_frames(&mut self) {
        let spent = self.stack.iter().take_while(|frame| frame.moves_left == 0).count();
        self.stack.drain(..spent);
    }

    fn share_left(&self) -> f64 {
        self.stack.iter().map(Frame::share_left).sum()
    }
}
