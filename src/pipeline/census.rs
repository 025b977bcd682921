//! What the native solver can say of a puzzle within a time limit.

use std::time::Duration;

use crate::message::{message, option};
use crate::model::Value;
use crate::native::{self, Limits, Solutions};
use crate::puzzle::{Board, Puzzle};
use crate::{Error, Result, Watch, advice};

/// How long a count may take when it is only a step towards something else.
pub(super) const COUNTING_TIME: Duration = Duration::from_secs(5);

/// How long to go on for when the work could be done without the count.
pub(super) const OPTIONAL_COUNTING_TIME: Duration = Duration::from_secs(1);

/// How long to search when the solutions are what was asked for.
pub(super) const SEARCH_TIME: Duration = Duration::from_secs(60);

/// The most cells and pieces in a list of all solutions, which keeps it under about 200 MB.
const MAX_LISTED_VALUES: usize = 1 << 23;

/// How many of a puzzle's solutions there is room to list.
pub(super) fn listable(puzzle: &Puzzle) -> usize {
    MAX_LISTED_VALUES / puzzle.model().variables().len()
}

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

    pub fn find_one(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        Self::find(puzzle, 1, watch)
    }

    fn find(puzzle: &Puzzle, count: u64, watch: &dyn Watch) -> Result<Self> {
        let (stop_after, time) = (Some(count), Some(SEARCH_TIME));
        Self::within(puzzle, Limits { keep: 1, stop_after, time, ..Limits::default() }, watch)
    }

    /// Searches long for a solution and a rival to it, but counts any others only briefly.
    pub fn settle_uniqueness(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        let first = Self::find(puzzle, 2, watch)?;
        if first.seen < 2 {
            return Ok(first);
        }
        let Self { seen, is_complete, .. } = Self::take(puzzle, 0, COUNTING_TIME, watch)?;
        Ok(Self { seen: seen.max(first.seen), is_complete, ..first })
    }

    pub fn list_all(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        let keep = listable(puzzle);
        let (stop_after, time) = (Some(keep as u64 + 1), Some(SEARCH_TIME));
        let limits = Limits { keep, stop_after, time, ..Limits::default() };
        let census = Self::within(puzzle, limits, watch)?;
        let cause = if census.seen > keep as u64 {
            format!("the puzzle has over {keep} solutions, which is too many to list")
        } else if !census.is_complete {
            format!("listing the solutions did not finish in {} s", SEARCH_TIME.as_secs())
        } else {
            return Ok(census);
        };
        Err(Error::limit(message!("{cause}; add clues, or leave out ", option("all"))))
    }

    fn within(puzzle: &Puzzle, limits: Limits, watch: &dyn Watch) -> Result<Self> {
        let Solutions { found, count, complete, .. } =
            native::solve(&puzzle.model(), &limits, watch)?;
        Ok(Self { found, seen: count, is_complete: complete })
    }

    /// Fails, naming the clues that conflict, if there is known to be no solution.
    pub fn refuse_if_unsolvable(self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Self> {
        if self.count() == Some(0) {
            let conflict = advice::conflict(puzzle, watch)?;
            return Err(Error::NoSolution(format!("no solution: {conflict}")));
        }
        Ok(self)
    }

    pub fn count(&self) -> Option<u64> {
        self.is_complete.then_some(self.seen)
    }

    /// Whether every solution is in `found`.
    pub fn has_all(&self) -> bool {
        self.count() == Some(self.found.len() as u64)
    }

    pub fn boards(&self, puzzle: &Puzzle) -> Vec<Board> {
        self.found.iter().map(|values| puzzle.board(values)).collect()
    }
}
