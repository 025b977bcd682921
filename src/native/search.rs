//! Depth-first search, in rounds of a fixed amount of work.
//!
//! Work is counted in steps, never in seconds. A search that outlasts its first round is dealt out
//! to workers, which run in parallel and meet only between rounds. So what each worker does, and what
//! the search returns, depends neither on the number of threads nor on their timing.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::limits::{Limits, MAX_BYTES, Solutions};
use crate::model::Value;
use crate::{Result, Watch};

/// The most workers, and so the most threads, that one search uses.
const MAX_WORKERS: usize = 16;

/// The most memory for the stacks of all workers together.
const STACK_BYTES: usize = 256 << 20;

/// The steps of one worker in one round: about a millisecond.
const ROUND: u64 = 1 << 20;

/// The rules of a model, with whatever one worker learns while it searches.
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

/// A position has no solution.
pub(super) struct Dead;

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

/// A search that can be paused.
pub(super) struct DepthFirst<E: Explorer> {
    workers: Vec<Worker<E>>,
    most_workers: usize,
    node_bytes: usize,
    limits: Limits,
    pub solutions: Solutions,
}

impl<E: Explorer> DepthFirst<E> {
    /// It keeps and counts solutions as `limits` say.
    pub(super) fn new(simd: impl Simd, explorer: E, limits: Limits) -> Self {
        let node_bytes = explorer.node_bytes();
        let stack_bytes = (node_bytes * explorer.stack_height()).max(1);
        let most_workers = (STACK_BYTES / stack_bytes).clamp(1, MAX_WORKERS);
        let mut first = Worker::new(explorer);
        simd.vectorize(
            #[inline(always)]
            || first.start(),
        );
        let solutions = Solutions::default();
        Self { workers: vec![first], most_workers, node_bytes, limits, solutions }
    }

    /// Goes on until it has all that was asked for, or has taken about `steps`, or has spent
    /// `patience` of them in rounds that found nothing.
    pub(super) fn run(
        &mut self,
        simd: impl Simd,
        steps: u64,
        patience: u64,
        watch: &dyn Watch,
    ) -> Result<()> {
        let (limit, mut fruitless) = (self.solutions.steps.saturating_add(steps), 0);
        while !self.solutions.satisfy(&self.limits)
            && self.solutions.steps < limit
            && fruitless < patience
            && !self.is_full()
        {
            watch.checkpoint()?;
            if self.solutions.steps > 0 {
                let left: f64 = self.workers.iter().map(Worker::share_left).sum();
                watch.progress((1.0 - left).max(0.0));
                share_work(&mut self.workers, self.most_workers);
            }
            let Solutions { count, steps, .. } = self.solutions;
            self.run_round(simd);
            if self.solutions.count == count {
                fruitless += self.solutions.steps - steps;
            }
        }
        Ok(())
    }

    fn run_round(&mut self, simd: impl Simd) {
        let (total, most) = (&mut self.solutions, self.limits.most());
        let keep = self.limits.keep.min(usize::try_from(most).unwrap_or(usize::MAX));
        let quota = Quota { keep: keep - total.found.len(), count: most - total.count };
        let explore = |worker: &mut Worker<E>| {
            simd.vectorize(
                #[inline(always)]
                || worker.explore(quota),
            )
        };
        match &mut self.workers[..] {
            [only] => total.add(explore(only)),
            many => {
                let parts: Vec<_> = many.par_iter_mut().with_max_len(1).map(explore).collect();
                parts.into_iter().for_each(|part| total.add(part));
            }
        }
        total.found.truncate(keep);
        total.complete = total.count <= most && self.workers.iter().all(|it| it.stack.is_empty());
        total.count = total.count.min(most);
    }

    /// That of each worker.
    pub(super) fn explorers(&mut self) -> impl Iterator<Item = &mut E> {
        self.workers.iter_mut().map(|worker| &mut worker.explorer)
    }

    /// Whether it has no room for more positions.
    pub(super) fn is_full(&self) -> bool {
        self.workers.iter().map(|it| it.stack.len()).sum::<usize>() * self.node_bytes > MAX_BYTES
    }
}

impl Solutions {
    fn add(&mut self, mut part: Self) {
        self.found.append(&mut part.found);
        self.count += part.count;
        self.steps += part.steps;
    }
}

/// Gives each idle worker the shallowest node that another can spare. The number of workers doubles at
/// most, so that a search which is nearly over does not pay for many.
fn share_work<E: Explorer>(workers: &mut Vec<Worker<E>>, most_workers: usize) {
    for idle in 0..most_workers.min(2 * workers.len()) {
        let is_new = idle == workers.len();
        if !is_new && !workers[idle].stack.is_empty() {
            continue;
        }
        let busy = workers.iter_mut().filter(|worker| worker.stack.len() > 1);
        let Some(donor) = busy.min_by_key(|worker| worker.stack[0].depth) else { return };
        let task = donor.stack.remove(0);
        donor.explorer.lose_nodes();
        if is_new {
            let worker = Worker::new(donor.explorer.clone());
            workers.push(worker);
        }
        workers[idle].stack.push(task);
    }
}

/// How many more solutions are wanted.
#[derive(Clone, Copy)]
struct Quota {
    keep: usize,
    count: u64,
}

/// A part of the search.
struct Worker<E: Explorer> {
    explorer: E,
    stack: Vec<Task<E::State>>,
}

impl<E: Explorer> Worker<E> {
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
