//! Classical search over a model.
//!
//! There is one depth-first [`search`], over positions that keep a bit for each option still
//! possible. A model small enough is held in one vector ([`bitboard`]); any other gets the
//! general [`propagator`].

mod bitboard;
mod propagator;
mod search;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use fearless_simd::{Level, Simd, dispatch};

use crate::model::{Model, Value};
use crate::{Result, Watch};

/// When to stop, and how much to bring back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// How many solutions to return. The rest are only counted.
    pub keep: usize,
    /// Stop at this many solutions.
    pub stop_after: Option<u64>,
    pub time: Option<Duration>,
    /// Stop after about this much work. A step is roughly a nanosecond, but unlike `time` this
    /// stops at the same point on every machine.
    pub steps: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solutions {
    /// The first solutions to be found, in lexicographic order. Each has a value for each variable.
    pub found: Vec<Vec<Value>>,
    pub count: u64,
    /// Whether the search ran to its end, so that there are no more than `count`.
    pub complete: bool,
    /// The work done, in the units of [`Limits::steps`].
    pub steps: u64,
}

/// Finds and counts the solutions of a model. Unless time runs out, the result is the same on every
/// machine and for any number of threads.
pub fn solve(model: &Model, limits: &Limits, watch: &dyn Watch) -> Result<Solutions> {
    dispatch!(Level::new(), simd => solve_with(simd, model, limits, watch))
}

#[inline(always)]
fn solve_with<S: Simd>(
    simd: S,
    model: &Model,
    limits: &Limits,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let deadline = Deadline::after(limits.time);
    if let Some(tables) = bitboard::Tables::new(simd, model) {
        return search::run(simd, bitboard::Bitboard::new(simd, &tables), limits, deadline, watch);
    }
    let tables = propagator::Tables::new(model, || deadline.has_passed() || watch.interrupted());
    search::run(simd, propagator::Propagator::new(&tables), limits, deadline, watch)
}

#[derive(Clone, Copy)]
struct Deadline(Option<Instant>);

impl Deadline {
    fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
