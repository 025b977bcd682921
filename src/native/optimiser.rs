//! Branch and bound and the learning solver, taking turns to improve one solution.
//!
//! The first suits knapsacks, covers and cuts, and the second schedules. Each starts its turn from
//! the best solution of either, and the first to show that there is no better one ends the search.
//! Each round of turns begins with a shorter one for the [neighbourhoods](super::neighbourhood).

use fearless_simd::Simd;

use super::bounds::BranchAndBound;
use super::cost::{self, MAX_COST};
use super::learning::Descent;
use super::limits::{Incumbent, Limits, Optimum};
use super::neighbourhood::Neighbourhoods;
use super::portfolio::FIRST_TURN;
use super::search::DepthFirst;
use crate::model::{Model, Objective, Value};
use crate::{Result, Watch};

const EVERY_SOLUTION: Limits = Limits { keep: usize::MAX, stop_after: None, steps: None };

/// The steps for setting up the search of a neighbourhood.
const NEIGHBOURHOOD_STEPS: u64 = 1 << 15;

pub(super) fn optimise(
    simd: impl Simd,
    model: &Model,
    objective: &Objective,
    limits: Limits,
    watch: &dyn Watch,
    improved: &mut dyn FnMut(&Incumbent),
) -> Result<Optimum> {
    let explorer = BranchAndBound::new(model, Some(objective), limits.steps_left(0));
    let search = DepthFirst::new(simd, explorer, EVERY_SOLUTION);
    let record =
        Record { model, objective, improved, best: None, ceiling: MAX_COST, wanted: limits.most() };
    let neighbourhoods = Neighbourhoods::new();
    let mut optimiser =
        Optimiser { limits, search, descent: None, neighbourhoods, local_steps: 0, record };

    let mut turn = FIRST_TURN;
    optimiser.search_turn(simd, turn, watch)?;
    if !optimiser.is_done() {
        optimiser.descent = Descent::new(model, objective, optimiser.steps_left(), watch);
    }
    while !optimiser.is_done() && optimiser.has_room() {
        watch.checkpoint()?;
        optimiser.local_turn(simd, turn / 2, watch)?;
        optimiser.learning_turn(turn)?;
        turn = turn.saturating_add(turn / 2);
        optimiser.search_turn(simd, turn, watch)?;
    }
    watch.checkpoint()?;
    let (complete, steps) = (optimiser.is_complete(), optimiser.steps());
    Ok(Optimum { best: optimiser.record.best, complete, steps })
}

struct Optimiser<'a> {
    limits: Limits,
    search: DepthFirst<BranchAndBound<'a>>,
    /// It is missing if the model does not suit it.
    descent: Option<Descent<'a>>,
    neighbourhoods: Neighbourhoods,
    local_steps: u64,
    record: Record<'a>,
}

/// The best solution so far.
struct Record<'a> {
    model: &'a Model,
    objective: &'a Objective,
    improved: &'a mut dyn FnMut(&Incumbent),
    best: Option<Incumbent>,
    /// The highest cost that would be better.
    ceiling: i64,
    /// How many more improvements are wanted.
    wanted: u64,
}

impl Optimiser<'_> {
    fn search_turn(&mut self, simd: impl Simd, turn: u64, watch: &dyn Watch) -> Result<()> {
        let end = self.search.solutions.steps.saturating_add(turn);
        while !self.is_done() && self.search.solutions.steps < end && !self.search.is_full() {
            self.search.explorers().for_each(|it| it.ceiling = it.ceiling.min(self.record.ceiling));
            // One round, so that the workers soon hear of each other's solutions.
            self.search.run(simd, 1, u64::MAX, watch)?;
            for values in std::mem::take(&mut self.search.solutions.found) {
                self.search.solutions.complete &= self.record.offer(values);
            }
        }
        Ok(())
    }

    fn local_turn(&mut self, simd: impl Simd, turn: u64, watch: &dyn Watch) -> Result<()> {
        let end = self.local_steps.saturating_add(turn);
        while !self.is_done()
            && self.local_steps < end
            && let Some(best) = &self.record.best
            && let Some(explorer) = self.search.explorers().next()
        {
            let explorer =
                explorer.keeping(self.neighbourhoods.choose(&best.values), self.record.ceiling);
            let mut search = DepthFirst::new(simd, explorer, EVERY_SOLUTION);
            search.run(simd, 1, u64::MAX, watch)?;
            self.neighbourhoods.adapt(search.solutions.complete);
            self.local_steps += NEIGHBOURHOOD_STEPS + search.solutions.steps;
            search.solutions.found.into_iter().for_each(|values| _ = self.record.offer(values));
        }
        Ok(())
    }

    fn learning_turn(&mut self, turn: u64) -> Result<()> {
        let steps = turn.min(self.steps_left());
        let Some(descent) = &mut self.descent else { return Ok(()) };
        descent.allow(steps);
        while self.record.wanted > 0
            && let Some(values) = descent.find(self.record.ceiling)?
        {
            self.record.offer(values);
        }
        Ok(())
    }

    fn steps(&self) -> u64 {
        self.search.solutions.steps
            + self.local_steps
            + self.descent.as_ref().map_or(0, Descent::steps)
    }

    fn steps_left(&self) -> u64 {
        self.limits.steps_left(self.steps())
    }

    fn is_complete(&self) -> bool {
        self.search.solutions.complete
            || self.descent.iter().any(|it| it.floor > self.record.ceiling)
    }

    fn is_done(&self) -> bool {
        self.is_complete() || self.steps_left() == 0 || self.record.wanted == 0
    }

    fn has_room(&self) -> bool {
        !self.search.is_full() || self.descent.iter().any(|it| !it.is_full())
    }
}

impl Record<'_> {
    /// Whether the record is now at least as good as this solution.
    fn offer(&mut self, values: Vec<Value>) -> bool {
        let cost = cost::of(self.model, self.objective, &values);
        if cost <= self.ceiling && self.wanted > 0 {
            let objective = cost * cost::sign(self.objective);
            (self.improved)(self.best.insert(Incumbent { values, objective }));
            (self.ceiling, self.wanted) = (cost - 1, self.wanted - 1);
        }
        cost > self.ceiling
    }
}
