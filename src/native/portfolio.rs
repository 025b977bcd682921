//! The depth-first search, the learning solver and the local search, taking turns.
//!
//! A model's shape seldom tells which will be faster, so one rule decides. The work that the
//! depth-first search does without finding a solution is matched by work for the learning solver,
//! and the first to finish gives the answer. So a short search, or a count that keeps finding
//! solutions, never pays for clauses. For a formula's verdict, the local search gets half as much.
//! Branch and bound joins, as a second depth-first search, where the model [suits](bounds::suits) it.

use fearless_simd::Simd;

use super::bounds::{self, BranchAndBound};
use super::learning::Lister;
use super::limits::{Limits, Solutions};
use super::local_search::LocalSearch;
use super::propagator::{Propagator, Tables};
use super::search::DepthFirst;
use crate::model::{Constraint, Model};
use crate::{Result, Watch};

/// The steps of the learning solver's first turn. Turns grow, since it restarts at each.
pub(super) const FIRST_TURN: u64 = 1 << 24;

/// The depth-first search's turns are as long, except in an exact cover, where they are this many
/// times longer. On hard grids the learning solver seldom finishes first.
const EXACT_COVER_SHARE: u64 = 8;

/// The depth-first search copies its position at each choice, so its time and memory grow with the
/// square of the variables. Past this, a model goes to the learning solver alone, if that can hold it.
const MAX_STACK_BYTES: usize = 1 << 25;

pub(super) fn solve(
    simd: impl Simd,
    model: &Model,
    limits: Limits,
    watch: &dyn Watch,
) -> Result<Solutions> {
    let strengthened = with_cliques(model);
    let model = strengthened.as_ref().unwrap_or(model);
    let new_lister = |steps| Lister::new(model, limits, steps, watch);
    let is_deep = stack_bytes(model) > MAX_STACK_BYTES;
    let lister = is_deep.then(|| new_lister(limits.steps_left(0))).flatten();
    let tables = lister.is_none().then(|| Tables::new(model, || watch.interrupted())).flatten();
    let search = tables.as_ref().map(|it| DepthFirst::new(simd, Propagator::new(it), limits));
    let mut portfolio = Portfolio { limits, search, bounds: None, lister, local_search: None };

    let is_exact_cover = tables.as_ref().is_some_and(Tables::is_exact_cover);
    let share = if is_exact_cover { EXACT_COVER_SHARE } else { 1 };
    let mut turn = FIRST_TURN;
    portfolio.search_turn(simd, turn.saturating_mul(share), watch)?;
    if portfolio.lister.is_none() && !portfolio.is_done() && bounds::suits(model) {
        let explorer = BranchAndBound::new(model, None, portfolio.steps_left());
        portfolio.bounds = Some(DepthFirst::new(simd, explorer, limits));
        portfolio.bounds_turn(simd, turn, watch)?;
    }
    if !is_deep && !portfolio.is_done() {
        portfolio.lister = new_lister(portfolio.steps_left());
    }
    if !portfolio.is_done() {
        portfolio.local_search = LocalSearch::new(model, limits);
    }
    while !portfolio.is_done() && portfolio.has_room() {
        portfolio.learning_turn(turn)?;
        portfolio.local_turn(turn / 2, watch)?;
        turn = turn.saturating_add(turn / 2);
        portfolio.search_turn(simd, turn.saturating_mul(share), watch)?;
        portfolio.bounds_turn(simd, turn, watch)?;
    }
    watch.checkpoint()?;
    Ok(portfolio.into_solutions())
}

/// About the memory of a position for each variable.
fn stack_bytes(model: &Model) -> usize {
    let position = model.variables().iter().map(|variable| 4 + 8 * variable.size.div_ceil(64));
    position.sum::<usize>().saturating_mul(model.variables().len())
}

/// The model with an all-different for each clique, if it has any. Pair by pair, it takes n! steps to
/// see that n + 1 pigeons do not fit n holes.
fn with_cliques(model: &Model) -> Option<Model> {
    let cliques = Some(model.tight_cliques()).filter(|it| !it.is_empty())?;
    let implied = cliques.into_iter().map(Constraint::AllDifferent);
    model.with_constraints(model.constraints().iter().cloned().chain(implied).collect()).ok()
}

/// A solver is missing if the model does not suit it.
struct Portfolio<'a> {
    limits: Limits,
    search: Option<DepthFirst<Propagator<'a>>>,
    bounds: Option<DepthFirst<BranchAndBound<'a>>>,
    lister: Option<Lister<'a>>,
    local_search: Option<LocalSearch<'a>>,
}

impl Portfolio<'_> {
    fn search_turn(&mut self, simd: impl Simd, turn: u64, watch: &dyn Watch) -> Result<()> {
        let steps = if self.is_done() { 0 } else { self.steps_left() };
        self.search.as_mut().map_or(Ok(()), |search| search.run(simd, steps, turn, watch))
    }

    fn bounds_turn(&mut self, simd: impl Simd, turn: u64, watch: &dyn Watch) -> Result<()> {
        let steps = if self.is_done() { 0 } else { self.steps_left() };
        self.bounds.as_mut().map_or(Ok(()), |search| search.run(simd, steps, turn, watch))
    }

    fn learning_turn(&mut self, turn: u64) -> Result<()> {
        let steps = turn.min(self.steps_left());
        self.lister.as_mut().map_or(Ok(()), |lister| lister.run(steps))
    }

    fn local_turn(&mut self, turn: u64, watch: &dyn Watch) -> Result<()> {
        let steps = if self.is_done() { 0 } else { turn.min(self.steps_left()) };
        self.local_search.as_mut().map_or(Ok(()), |search| search.run(steps, watch))
    }

    fn results(&self) -> impl Iterator<Item = &Solutions> {
        let results = [
            self.search.as_ref().map(|it| &it.solutions),
            self.bounds.as_ref().map(|it| &it.solutions),
            self.lister.as_ref().map(|it| &it.solutions),
            self.local_search.as_ref().map(|it| &it.solutions),
        ];
        results.into_iter().flatten()
    }

    fn steps(&self) -> u64 {
        self.results().map(|it| it.steps).sum()
    }

    fn steps_left(&self) -> u64 {
        self.limits.steps_left(self.steps())
    }

    fn is_done(&self) -> bool {
        self.steps_left() == 0 || self.results().any(|it| it.satisfy(&self.limits))
    }

    fn has_room(&self) -> bool {
        self.search.iter().any(|it| !it.is_full())
            || self.bounds.iter().any(|it| !it.is_full())
            || self.lister.iter().any(|it| !it.is_full())
    }

    /// The solutions of the solver that got furthest, with the steps of all.
    fn into_solutions(self) -> Solutions {
        let steps = self.steps();
        let results = [
            self.search.map(|it| it.solutions),
            self.bounds.map(|it| it.solutions),
            self.lister.map(|it| it.solutions),
            self.local_search.map(|it| it.solutions),
        ];
        let best = results.into_iter().flatten().max_by_key(|it| (it.complete, it.count));
        Solutions { steps, ..best.unwrap_or_default() }
    }
}
