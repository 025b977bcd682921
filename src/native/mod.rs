//! Classical search over a model.
//!
//! The depth-first [`search`] starts in microseconds, and lists solutions quickly. Its positions
//! keep a bit for each option still possible: in one vector if the model is small enough
//! ([`bitboard`]), and otherwise in the general [`propagator`]. But it repeats its mistakes, which
//! the [`learning`] solver does not. A [`local_search`] satisfies large formulas that defeat both.
//! Branch and bound keeps intervals instead ([`bounds`]), and so takes formulas of any width. The
//! [`portfolio`] shares the work among them, and the [`optimiser`] does so for an objective.

mod bitboard;
mod bounds;
mod cost;
mod learning;
mod limits;
mod local_search;
mod neighbourhood;
mod optimiser;
mod portfolio;
mod propagator;
mod queue;
mod search;
#[cfg(test)]
mod tests;

pub use learning::{CoreFinder, Finding};
pub use limits::{Incumbent, Limits, Optimum, Solutions};

use fearless_simd::{Level, Simd, dispatch};

use self::search::DepthFirst;
use crate::model::Model;
use crate::{Result, Watch};

/// Finds and counts the solutions of a model. The result is the same on every machine and for any
/// number of threads.
pub fn solve(model: &Model, limits: &Limits, watch: &dyn Watch) -> Result<Solutions> {
    let mut solutions = dispatch!(Level::new(), simd => solve_with(simd, model, *limits, watch))?;
    solutions.found.sort_unstable();
    Ok(solutions)
}

/// Looks for the solution with the best objective, and tells `improved` of each that is better than
/// all before it. [`Limits::stop_after`] counts those. Without an objective, any solution is the
/// best. The result is the same on every machine and for any number of threads.
pub fn optimise(
    model: &Model,
    limits: &Limits,
    watch: &dyn Watch,
    mut improved: impl FnMut(&Incumbent),
) -> Result<Optimum> {
    if let Some(objective) = model.objective() {
        return dispatch!(Level::new(), simd => {
            optimiser::optimise(simd, model, objective, *limits, watch, &mut improved)
        });
    }
    let Solutions { mut found, complete, steps, .. } =
        solve(model, &Limits { keep: 1, stop_after: Some(1), ..*limits }, watch)?;
    let best = found.pop().map(|values| Incumbent { values, objective: 0 });
    best.iter().for_each(improved);
    Ok(Optimum { complete: complete || best.is_some(), best, steps })
}

#[inline(always)]
fn solve_with<S: Simd>(
    simd: S,
    model: &Model,
    limits: Limits,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let Some(masks) = bitboard::Masks::new(simd, model) else {
        return portfolio::solve(simd, model, limits, watch);
    };
    let mut search = DepthFirst::new(simd, bitboard::Bitboard::new(simd, &masks), limits);
    search.run(simd, limits.steps_left(0), u64::MAX, watch)?;
    Ok(search.solutions)
}
