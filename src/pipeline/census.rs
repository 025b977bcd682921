//! What the native solver can say of a puzzle within a time limit.

use std::time::Duration;

use crate::model::Value;
use crate::native::{self, Limits, Solutions};
use crate::puzzle::Puzzle;
use crate::{Error, Result, Watch, advice};

/// How long a count may take when it is only a step towards something else.
pub(super) const COUNTING_TIME: Duration = Duration::from_secs(5);

/// How long to go on for when the work could be done without the count.
pub(super) const GLANCE_TIME: Duration = Duration::from_secs(1);

/// A puzzle's solutions, as far as they were counted.
pub(super) struct Census {
    /// The first few.
    pub found: Vec<Vec<Value>>,
    /// How many were seen, which is all of them if `is_complete`.
    pub seen: u64,
    pub is_complete: bool,
}

impl Census {
    pub fn take(puzzle: &Puzzle, keep: usize, time: Duration, watch: &dyn Watch) -> Result<Self> {
        Self::within(puzzle, Limits { keep, time: Some(time), ..Limits::default() }, watch)
    }

    fn within(puzzle: &Puzzle, limits: Limits, watch: &dyn Watch) -> Result<Self> {
        let Solutions { found, count, complete, .. } =
            native::solve(&puzzle.model(), &limits, watch)?;
        Ok(Self { found, seen: count, is_complete: complete })
    }

    /// Fails, naming the clues that conflict, if there is known to be no solution.
    pub fn require_hope(self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        if self.count() == Some(0) {
            let conflict = advice::conflict(puzzle, watch)?;
            return Err(Error::NoSolution(format!("no solution: {conflict}")));
        }
        Ok(self)
    }

    pub fn count(&self) -> Option<u64> {
        self.is_complete.then_some(self.seen)
    }
}
