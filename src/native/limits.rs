//! What a search is asked for, and what it returns.

use std::time::{Duration, Instant};

use crate::model::Value;

/// A search stops, incomplete, rather than take more than this for its tables or for its positions.
pub(super) const MAX_BYTES: usize = 1 << 29;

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

#[derive(Clone, Copy)]
pub(super) struct Deadline(pub Option<Instant>);

impl Deadline {
    pub(super) fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub(super) fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
