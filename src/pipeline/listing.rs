//! Lists solutions as they are found, for a caller that may stop at any of them.

use rustc_hash::FxHashSet;

use super::solution_count::{Budget, MAX_LISTED_VALUES};
use crate::native::{self, Limits};
use crate::puzzle::{Board, Puzzle};
use crate::{Error, Result, Watch};

/// Each search lists this many times as many as the last, so the repeated work is a small part.
const GROWTH: usize = 8;

/// Visits the native solver's solutions until `visit` gives false, and says whether those were all.
pub(crate) fn each_solution(
    puzzle: &Puzzle,
    watch: &dyn Watch,
    mut visit: impl FnMut(&Board) -> Result<bool>,
) -> Result<bool> {
    let (model, mut seen, mut keep) = (puzzle.model(), FxHashSet::default(), 1);
    let most = MAX_LISTED_VALUES / model.variables().len();
    loop {
        let limits =
            Limits { keep, stop_after: Some(keep as u64), steps: Some(Budget::ANSWER.finding) };
        let solutions = native::solve(&model, &limits, watch)?;
        for values in solutions.found {
            watch.checkpoint()?;
            if seen.insert(values.clone()) && !visit(&puzzle.board(&values))? {
                return Ok(false);
            }
        }
        if solutions.complete {
            return Ok(true);
        }
        if solutions.count < keep as u64 || keep == most {
            let count = seen.len();
            return Err(Error::limit(format!("the native solver gave up after {count} solutions")));
        }
        keep = most.min(GROWTH * keep);
    }
}
