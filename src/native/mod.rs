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
use crate::model::Model;
use crate::{Result, Watch};

/// Finds and counts the solutions of a model. Unless time runs out, the result is the same on every
/// machine and for any number of threads.
pub fn solve(model: &Model, limits: &Limits, watch: &dyn Watch) -> Result<Solutions> {
    dispatch!(Level::new(), simd => solve_with(simd, model, limits, watch))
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
