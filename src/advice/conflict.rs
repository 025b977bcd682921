//! Why a puzzle has no solution.

use std::fmt;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::smallest::{self, FULL_EFFORT, Subset, Verdict};
use crate::native::{self, Limits};
use crate::puzzle::kenken::KenKen;
use crate::puzzle::{Given, Puzzle};
use crate::{Result, Watch};

/// How long a player waits for a smaller conflict.
const PATIENCE: Duration = Duration::from_secs(3);

/// The most givens that a message lists: a screenful.
const MOST_SHOWN: usize = 40;

/// Givens that cannot all hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// In the puzzle's order.
    pub givens: Vec<Given>,
    /// Whether it was proved that no fewer givens conflict.
    pub is_smallest: bool,
}

/// A smallest conflict in a puzzle that is known to have no solution, or the smallest that could be
/// found in a few seconds.
pub fn conflict(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Conflict> {
    if let Puzzle::KenKen(puzzle) = puzzle
        && let Some(conflict) = impossible_cage(puzzle, watch)?
    {
        return Ok(conflict);
    }
    let givens = puzzle.givens();
    let deadline = Instant::now() + PATIENCE;
    let judge = |subset: &Subset, steps| {
        let part = puzzle.with_only(subset.ones().map(|at| &givens[at]));
        judge(&part, &givens, &first_solution(deadline, steps), watch)
    };
    let must_stop = || Instant::now() >= deadline || watch.interrupted();
    let found = smallest::search(givens.len(), suspects(puzzle, &givens), judge, must_stop)?;
    watch.checkpoint()?;
    let givens = found.subset.ones().map(|at| givens[at].clone()).collect();
    Ok(Conflict { givens, is_smallest: found.is_smallest })
}

/// A cage that no digits satisfy, whatever the other cages are.
pub fn impossible_cage(puzzle: &KenKen, watch: &dyn Watch) -> Result<Option<Conflict>> {
    let deadline = Instant::now() + PATIENCE;
    // The cages are the first givens.
    for (cage, given) in puzzle.cages().iter().zip(Puzzle::KenKen(puzzle.clone()).givens()) {
        let limits = first_solution(deadline, FULL_EFFORT);
        let fillings = native::solve(&cage.model(puzzle.size()), &limits, watch)?;
        if fillings.complete && fillings.count == 0 {
            return Ok(Some(Conflict { givens: vec![given], is_smallest: true }));
        }
    }
    Ok(None)
}

/// The givens along each line, then along each pair of neighbouring lines. A wrong clue most often
/// shows there.
fn suspects(puzzle: &Puzzle, givens: &[Given]) -> Vec<Subset> {
    let Puzzle::KenKen(puzzle) = puzzle else { return vec![] };
    let mut lines = [(); 2].map(|()| vec![Subset::with_capacity(givens.len()); puzzle.size()]);
    for (at, given) in givens.iter().enumerate() {
        for cell in given.cells() {
            lines[0][cell.row].insert(at);
            lines[1][cell.column].insert(at);
        }
    }
    let pairs = lines.iter().flat_map(|lines| lines.iter().tuple_windows().map(|(a, b)| a | b));
    lines.iter().flatten().cloned().chain(pairs).collect()
}

fn judge(part: &Puzzle, givens: &[Given], limits: &Limits, watch: &dyn Watch) -> Result<Verdict> {
    let solutions = native::solve(&part.model(), limits, watch)?;
    Ok(match solutions.found.first() {
        Some(values) => {
            let board = part.board(values);
            Verdict::Holds(givens.iter().positions(|given| given.is_met_by(&board)).collect())
        }
        None if solutions.complete => Verdict::Conflicts,
        None => Verdict::Undecided,
    })
}

fn first_solution(deadline: Instant, steps: u64) -> Limits {
    let time = Some(deadline.saturating_duration_since(Instant::now()));
    Limits { keep: 1, stop_after: Some(1), time, steps: Some(steps) }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.givens[..] {
            [] => write!(f, "the rules alone cannot be met"),
            [
                given @ (Given::Cage(_)
                | Given::KillerCage(_)
                | Given::Digit(..)
                | Given::Inequality(_)),
            ] => write!(f, "no digits satisfy {given}"),
            [statement @ Given::Statement(..)] => write!(f, "no values satisfy {statement}"),
            [piece @ Given::Piece(..)] => write!(f, "{piece} cannot be where it is; take it back"),
            [clue @ Given::Clue(_)] => write!(f, "no way of placing the pieces meets {clue}"),
            givens => {
                let is_piece = |given| matches!(given, &Given::Piece(..));
                let verb = if givens.iter().all(is_piece) { "take back" } else { "change" };
                write!(f, "these {} conflict, so {verb} at least one of them", givens.len())?;
                if !self.is_smallest {
                    write!(f, " (the search for a smaller conflict was cut short)")?;
                }
                write!(f, ":")?;
                givens.iter().take(MOST_SHOWN).try_for_each(|given| write!(f, "\n  {given}"))?;
                match givens.len().saturating_sub(MOST_SHOWN) {
                    0 => Ok(()),
                    more => write!(f, "\n  and {more} more"),
                }
            }
        }
    }
}
