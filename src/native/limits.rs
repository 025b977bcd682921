//! What a search is asked for, and what it returns.

use crate::model::Value;

/// A search stops, incomplete, rather than take more than this for its tables, positions or clauses.
pub(super) const MAX_BYTES: usize = 1 << 29;

/// When to stop, and how much to bring back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// How many solutions to return. The rest are only counted.
    pub keep: usize,
    /// Stop at this many solutions.
    pub stop_after: Option<u64>,
    /// Stop after about this much work. A step is roughly a nanosecond of one core, but a search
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

/// A solution that was the best so far when it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incumbent {
    pub values: Vec<Value>,
    /// What the objective's formula comes to.
    pub objective: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Optimum {
    pub best: Option<Incumbent>,
    /// Whether the search ran to its end, so that no solution is better than `best`, or there is none.
    pub complete: bool,
    /// The work done, in the units of [`Limits::steps`].
    pub steps: u64,
}

impl Limits {
    pub(super) fn steps_left(&self, spent: u64) -> u64 {
        self.steps.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    /// The most solutions to count.
    pub(super) fn most(&self) -> u64 {
        self.stop_after.unwrap_or(u64::MAX)
    }
}

impl Solutions {
    /// Whether they are all that was asked for.
    pub(super) fn satisfy(&self, limits: &Limits) -> bool {
        self.complete || self.count >= limits.most()
    }
}
