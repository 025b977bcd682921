//! What the native solver can say of a puzzle's solutions, for a given amount of work.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::message::{message, option};
use crate::model::{Component, Model, Value};
use crate::native::{self, Limits, Solutions};
use crate::puzzle::Puzzle;
use crate::start_probability::Listing;
use crate::{Error, Result, Watch, advice};

/// About a second of one core, in the native solver's [steps](Limits::steps).
const SECOND: u64 = 1_000_000_000;

/// The most cells and pieces in a list of solutions, which keeps it under about 200 MB.
pub(super) const MAX_LISTED_VALUES: usize = 1 << 23;

/// The steps that a count may take. They do not depend on the machine, so neither does its result.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// To find a solution, and whether there is a second.
    pub finding: u64,
    /// To count the rest.
    counting: u64,
    /// The room for keeping them.
    listed_values: usize,
}

impl Budget {
    /// For the start probability of a search.
    pub const SCHEDULE: Self =
        Self { finding: 3 * SECOND, counting: 2 * SECOND / 5, listed_values: MAX_LISTED_VALUES };

    /// For when a solution is what was asked for. It counts the same ones as [`Self::SCHEDULE`].
    pub const ANSWER: Self = Self { finding: 60 * SECOND, ..Self::SCHEDULE };

    /// For the optimum that a search takes as its bound.
    pub const BOUND: Self = Self { finding: 10 * SECOND, ..Self::SCHEDULE };

    /// For a figure that a report could do without.
    pub const REMARK: Self = Self { finding: SECOND, counting: SECOND, listed_values: 0 };

    /// To check the claim of a file, which any release may have counted for on many cores.
    pub const CLAIM: Self = Self { finding: 20 * SECOND, counting: 20 * SECOND, listed_values: 0 };
}

/// A puzzle's solutions, as far as they were counted. Its components are counted one by one, and
/// their counts multiply.
pub(super) struct SolutionCount {
    /// The first solutions of each component.
    pub listings: Vec<Listing>,
    tallies: Vec<Tally>,
}

/// How many solutions of a component were seen, and whether those are all.
#[derive(Clone, Copy, Default)]
struct Tally {
    seen: u64,
    is_complete: bool,
}

impl SolutionCount {
    pub fn take(model: &Model, budget: Budget, watch: &dyn Watch) -> Result<Self> {
        let Budget { mut finding, mut counting, listed_values: mut room } = budget;
        let mut components = model.components();
        // A large one may use up the steps.
        components.sort_by_key(|component| component.variables.len());

        let mut results = vec![Solutions::default(); components.len()];
        for (component, result) in components.iter().zip(&mut results) {
            let limits = Limits { keep: 2, stop_after: Some(2), ..Limits::default() };
            *result = solve(component, limits, &mut finding, watch)?;
            if result.count == 0 {
                counting = 0;
                break;
            }
        }
        for (component, result) in components.iter().zip(&mut results) {
            if result.count > 1 && !result.complete {
                // A list also has a header, and its place in the heap.
                let values_each = component.variables.len() + 12;
                let limits = Limits { keep: (room / values_each).max(2), ..Limits::default() };
                let all = solve(component, limits, &mut counting, watch)?;
                room = room.saturating_sub(all.found.len() * values_each);
                if all.count >= result.count {
                    *result = all;
                }
            }
        }

        let split = |(Component { variables, .. }, result): (_, Solutions)| {
            let tally = Tally { seen: result.count, is_complete: result.complete };
            (Listing { variables, solutions: result.found }, tally)
        };
        let (listings, tallies) = components.into_iter().zip(results).map(split).unzip();
        Ok(Self { listings, tallies })
    }

    /// The same, but it fails if there is known to be no solution.
    pub fn of_solvable(puzzle: &Puzzle, budget: Budget, watch: &dyn Watch) -> Result<Self> {
        let count = Self::take(&puzzle.model(), budget, watch)?;
        if count.exact() == Some(BigUint::ZERO) {
            Err(unsolvable(puzzle, watch))
        } else {
            Ok(count)
        }
    }

    /// There are at least so many.
    pub fn seen(&self) -> BigUint {
        self.tallies.iter().map(|tally| tally.seen).product()
    }

    pub fn exact(&self) -> Option<BigUint> {
        let is_empty = |tally: &Tally| tally.is_complete && tally.seen == 0;
        let is_complete = self.tallies.iter().all(|tally| tally.is_complete);
        (is_complete || self.tallies.iter().any(is_empty)).then(|| self.seen())
    }

    /// Whether the listings have every solution.
    pub fn is_listed(&self) -> bool {
        let mut components = self.tallies.iter().zip(&self.listings);
        components.all(|(tally, it)| tally.is_complete && tally.seen == it.solutions.len() as u64)
    }

    /// The solutions of the whole model that the listings make up.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<Value>> {
        let variable_count = self.listings.iter().map(|listing| listing.variables.len()).sum();
        let join = move |parts: Vec<&Vec<Value>>| {
            let mut values = vec![Value(0); variable_count];
            for (listing, part) in self.listings.iter().zip(parts) {
                listing.variables.iter().zip(part).for_each(|(id, &it)| values[id.index()] = it);
            }
            values
        };
        self.listings.iter().map(|listing| &listing.solutions).multi_cartesian_product().map(join)
    }
}

/// Takes the work that it does from `steps`.
fn solve(
    Component { model, .. }: &Component,
    limits: Limits,
    steps: &mut u64,
    watch: &dyn Watch,
) -> Result<Solutions> {
    if let ([free], []) = (model.variables(), model.constraints()) {
        let found = free.values().map(|value| vec![value]).collect();
        return Ok(Solutions { found, count: free.size as u64, complete: true, steps: 0 });
    }
    if *steps == 0 {
        return Ok(Solutions::default());
    }
    let solutions = native::solve(model, &Limits { steps: Some(*steps), ..limits }, watch)?;
    *steps = steps.saturating_sub(solutions.steps);
    Ok(solutions)
}

/// The first `count` solutions or all that there are, of which there is at least one.
fn first_solutions(puzzle: &Puzzle, count: usize, watch: &dyn Watch) -> Result<Solutions> {
    let (stop_after, steps) = (Some(count as u64), Some(Budget::ANSWER.finding));
    let limits = Limits { keep: count, stop_after, steps };
    match native::solve(&puzzle.model(), &limits, watch)? {
        Solutions { count: 0, complete: true, .. } => Err(unsolvable(puzzle, watch)),
        Solutions { count: 0, .. } => Err(none_found()),
        solutions => Ok(solutions),
    }
}

/// The native solver's steps up to a first solution, if it finds one with the work of a schedule.
pub(super) fn steps_to_first(model: &Model, watch: &dyn Watch) -> Result<Option<u64>> {
    let limits = Limits { keep: 0, stop_after: Some(1), steps: Some(Budget::SCHEDULE.finding) };
    let Solutions { count, steps, .. } = native::solve(model, &limits, watch)?;
    Ok((count > 0).then_some(steps))
}

/// Up to `most` solutions, as far as a figure that a report could do without is worth the work.
pub(super) fn quick_list(model: &Model, most: usize, watch: &dyn Watch) -> Result<Solutions> {
    let steps = Some(Budget::REMARK.finding);
    native::solve(model, &Limits { keep: most, stop_after: Some(most as u64), steps }, watch)
}

pub(super) fn any(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Vec<Value>> {
    Ok(first_solutions(puzzle, 1, watch)?.found.swap_remove(0))
}

pub(super) fn all(puzzle: &Puzzle, watch: &dyn Watch) -> Result<Vec<Vec<Value>>> {
    let most = MAX_LISTED_VALUES / puzzle.model().variables().len();
    let Solutions { found, complete, .. } = first_solutions(puzzle, most + 1, watch)?;
    let cause = if found.len() > most {
        format!("the puzzle has over {most} solutions, which is too many to list")
    } else if !complete {
        "listing the solutions did not finish in about a minute's work".into()
    } else {
        return Ok(found);
    };
    Err(Error::limit(message!("{cause}; add clues, or leave out ", option("all"))))
}

/// It names the clues that conflict.
pub(super) fn unsolvable(puzzle: &Puzzle, watch: &dyn Watch) -> Error {
    match advice::conflict(puzzle, watch) {
        Ok(conflict) => Error::NoSolution(format!("no solution: {conflict}")),
        Err(error) => error,
    }
}

/// For a search that had [`Budget::ANSWER`].
pub(super) fn none_found() -> Error {
    Error::limit(
        "the native solver found no solution in about a minute's work, and did not rule one out",
    )
}
