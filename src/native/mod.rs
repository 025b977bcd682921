//! Classical search over a model.
//!
//! There is one depth-first [`search`], over positions that keep a bit for each option still
//! possible. A model small enough is held in one vector ([`bitboard`]); any other gets the
//! general [`propagator`].

mod bitboard;
mod limits;
mod propagator;
mod search;
#[cfg(test)]
mod tests;

pub use limits::{Limits, Solutions};

use fearless_simd::{Level, Simd, dispatch};

use self::limits::Deadline;
use crate::model::{Constraint, Model};
use crate::{Result, Watch};

/// Finds and counts the solutions of a model. Unless time runs out, the result is the same on every
/// machine and for any number of threads.
pub fn solve(model: &Model, limits: &Limits, watch: &dyn Watch) -> Result<Solutions> {
    let counting = with_cliques(model);
    let model = counting.as_ref().unwrap_or(model);
    dispatch!(Level::new(), simd => solve_with(simd, model, limits, watch))
}

/// The model with an all-different for each clique, if it has any. Pair by pair, it takes n! steps to
/// see that n + 1 pigeons do not fit n holes.
fn with_cliques(model: &Model) -> Option<Model> {
    let cliques = Some(model.tight_cliques()).filter(|it| !it.is_empty())?;
    let implied = cliques.into_iter().map(Constraint::AllDifferent);
    model.with_constraints(model.constraints().iter().cloned().chain(implied).collect()).ok()
}

#[inline(always)]
fn solve_with<S: Simd>(
    simd: S,
    model: &Model,
    limits: &Limits,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let deadline = Deadline::after(limits.time);
    if let Some(tables) = bitboard::Masks::new(simd, model) {
        return search::run(simd, bitboard::Bitboard::new(simd, &tables), limits, deadline, watch);
    }
    let tables = propagator::Tables::new(model, || deadline.has_passed() || watch.interrupted());
    let Some(tables) = tables else { return Ok(Solutions::default()) };
    search::run(simd, propagator::Propagator::new(&tables), limits, deadline, watch)
}
