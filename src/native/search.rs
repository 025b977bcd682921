//! Depth-first search, in rounds of a fixed amount of work.
//!
//! Work is counted in steps, never in seconds. A search that outlasts its first round is dealt out
//! to lanes, which run in parallel and meet only between rounds. So what each lane does, and what
//! the search returns, depends neither on the number of threads nor on their timing.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::limits::{Deadline, Limits, MAX_BYTES, Solutions};
use crate::model::Value;
use crate::{Result, Watch};

/// The most lanes, and so the most threads, that one search uses.
const LANES: usize = 16;

/// The most memory for the stacks of all lanes together.
const STACK_BYTES: usize = 256 << 20;

/// The steps of one lane in one round: about a millisecond.
const ROUND: u64 = 1 << 20;

/// The rules of a model, with whatever one lane learns while it searches.
pub(super) trait Explorer: Clone + Send {
    /// A position, which stands for the solutions that can be reached from it.
    type State: Send;

    fn root(&mut self, children: &mut Children<Self::State>);

    /// Divides the node's solutions among its children, or returns it if it is solved.
    fn expand(
        &mut self,
        node: Self::State,
        children: &mut Children<Self::State>,
    ) -> Option<Self::State>;

    /// The solution at a solved node.
    fn values(&self, node: &Self::State) -> Vec<Value>;

    /// The steps taken since the last call.
    fn take_steps(&mut self) -> u64;

    /// About how much memory one node takes.
    fn node_bytes(&self) -> usize;

    /// About how many nodes a stack can hold.
    fn stack_height(&self) -> usize;

    /// Hears that some of the nodes that it made will not come back to it.
    fn lose_nodes(&mut self) {}
}

/// A node that is waiting to be expanded.
struct Task<State> {
    node: State,
    depth: u32,
}

/// Where the children of a node go. The last is expanded first.
pub(super) struct Children<'a, State> {
    stack: &'a mut Vec<Task<State>>,
    pub depth: u32,
}

impl<State> Children<'_, State> {
    #[inline(always)]
    pub(super) fn push(&mut self, node: State) {
        self.stack.push(Task { node, depth: self.depth });
    }
}

pub(super) fn run<E: Explorer>(
    simd: impl Simd,
    explorer: E,
    limits: &Limits,
    deadline: Deadline,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let most = limits.stop_after.unwrap_or(u64::MAX);
    let keep = limits.keep.min(usize::try_from(most).unwrap_or(usize::MAX));
    let node_bytes = explorer.node_bytes();
    let most_lanes = (STACK_BYTES / (node_bytes * explorer.stack_height()).max(1)).clamp(1, LANES);
    let mut lanes = vec![Lane::new(explorer)];
    let mut total = Solutions::default();
    simd.vectorize(
        #[inline(always)]
        || lanes[0].start(),
    );
    loop {
        watch.checkpoint()?;
        let quota = Quota { keep: keep - total.found.len(), count: most - total.count };
        let explore = |lane: &mut Lane<E>| {
            simd.vectorize(
                #[inline(always)]
                || lane.explore(quota),
            )
        };
        match &mut lanes[..] {
            [only] => total.add(explore(only)),
            many => {
                let parts: Vec<_> = many.par_iter_mut().with_max_len(1).map(explore).collect();
                parts.into_iter().for_each(|part| total.add(part));
            }
        }
        total.found.truncate(keep);
        total.complete = total.count <= most && lanes.iter().all(|lane| lane.stack.is_empty());
        let is_spent = limits.steps.is_some_and(|steps| total.steps >= steps)
            || lanes.iter().map(|lane| lane.stack.len()).sum::<usize>() * node_bytes > MAX_BYTES;
        if total.complete || total.count >= most || is_spent || deadline.has_passed() {
            total.count = total.count.min(most);
            total.found.sort_unstable();
            return Ok(total);
        }
        watch.progress((1.0 - lanes.iter().map(Lane::share_left).sum::<f64>()).max(0.0));
        share_work(&mut lanes, most_lanes);
    }
}

impl Solutions {
    fn add(&mut self, mut part: Self) {
        self.found.append(&mut part.found);
        self.count += part.count;
        self.steps += part.steps;
    }
}

/// Gives each idle lane the shallowest node that another can spare. The number of lanes doubles at
/// most, so that a search which is nearly over does not pay for many.
fn share_work<E: Explorer>(lanes: &mut Vec<Lane<E>>, most_lanes: usize) {
    for thief in 0..most_lanes.min(2 * lanes.len()) {
        let is_new = thief == lanes.len();
        if !is_new && !lanes[thief].stack.is_empty() {
            continue;
        }
        let victims = lanes.iter_mut().filter(|lane| lane.stack.len() > 1);
        let Some(victim) = victims.min_by_key(|lane| lane.stack[0].depth) else { return };
        let task = victim.stack.remove(0);
        victim.explorer.lose_nodes();
        if is_new {
            let lane = Lane::new(victim.explorer.clone());
            lanes.push(lane);
        }
        lanes[thief].stack.push(task);
    }
}

/// How many more solutions are wanted.
#[derive(Clone, Copy)]
struct Quota {
    keep: usize,
    count: u64,
}

/// A part of the search.
struct Lane<E: Explorer> {
    explorer: E,
    stack: Vec<Task<E::State>>,
}

impl<E: Explorer> Lane<E> {
    fn new(explorer: E) -> Self {
        Self { explorer, stack: Vec::with_capacity(32) }
    }

    #[inline(always)]
    fn start(&mut self) {
        self.explorer.root(&mut Children { stack: &mut self.stack, depth: 0 });
    }

    /// Searches for one round.
    #[inline(always)]
    fn explore(&mut self, quota: Quota) -> Solutions {
        let mut round = Solutions::default();
        while round.steps < ROUND
            && round.count < quota.count
            && let Some(Task { node, depth }) = self.stack.pop()
        {
            let mut children = Children { stack: &mut self.stack, depth: depth + 1 };
            if let Some(solved) = self.explorer.expand(node, &mut children) {
                round.count += 1;
                if round.found.len() < quota.keep {
                    round.found.push(self.explorer.values(&solved));
                }
            }
            round.steps += self.explorer.take_steps();
        }
        round
    }

    /// The fraction of the whole search that is left here, if every node has two children.
    fn share_left(&self) -> f64 {
        self.stack.iter().map(|task| (-f64::from(task.depth)).exp2()).sum()
    }
}
