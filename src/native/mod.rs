//! Classical search over a model.
//!
//! The depth-first [`search`] starts in microseconds, and lists solutions quickly. Its positions
//! keep a bit for each option still possible: in one vector if the model is small enough
//! ([`bitboard`]), and otherwise in the general [`propagator`]. But it repeats its mistakes, which
//! the [`learning`] solver does not. A [`local_search`] satisfies large formulas that defeat both.
//! The [`portfolio`] shares the work among them.

mod bitboard;
mod learning;
mod limits;
mod local_search;
mod portfolio;
mod propagator;
mod search;
#[cfg(test)]
mod tests;

pub use learning::{CoreFinder, Finding};
pub use limits::{Limits, Solutions};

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
