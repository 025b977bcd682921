//! Decides whether some of a puzzle's givens can all hold.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::budget::Budget;
use crate::Result;
use crate::model::{ConstraintId, Model, Value};
use crate::native::{self, CoreFinder, Finding, Limits, Solutions};
use crate::puzzle::{Given, Puzzle};

/// The steps for holding one given against a board.
const CHECK_STEPS: u64 = 64;

/// The steps for building a model and the solver's tables, for each value of each variable.
const SETUP_STEPS: u64 = 128;

pub(super) type Subset = FixedBitSet;

pub(super) enum Verdict {
    /// The subset holds, on a board that meets all of these statements.
    Holds(Vec<usize>),
    /// This part of the subset conflicts.
    Conflicts(Subset),
    Undecided,
}

pub(super) struct Judge<'a> {
    puzzle: &'a Puzzle,
    givens: &'a [Given],
    budget: &'a Budget<'a>,
    /// A problem's givens are its model's constraints, so one solver can decide every subset. In
    /// other puzzles each subset has a model of its own.
    core_finder: Option<CoreFinder<'a>>,
}

impl<'a> Judge<'a> {
    pub fn new(puzzle: &'a Puzzle, givens: &'a [Given], budget: &'a Budget) -> Self {
        let core_finder = match puzzle {
            Puzzle::Problem(problem) => {
                CoreFinder::new(problem.model(), budget.left(), budget.watch)
            }
            Puzzle::KenKen(_) | Puzzle::Digits(_) => None,
        };
        budget.spend(core_finder.as_ref().map_or(0, CoreFinder::steps));
        Self { puzzle, givens, budget, core_finder }
    }

    /// Whether a verdict can name a part of the subset that is enough for a conflict.
    pub fn finds_cores(&self) -> bool {
        self.core_finder.is_some()
    }

    /// Takes at most about `steps`.
    pub fn decide(&mut self, subset: &Subset, steps: u64) -> Result<Verdict> {
        let Some(finder) = &mut self.core_finder else {
            let part = self.puzzle.with_only(subset.ones().map(|at| &self.givens[at]));
            let solutions = first_solution(&part.model(), steps, self.budget)?;
            return Ok(match solutions.found.first() {
                Some(values) => self.holds_on(&part, values),
                None if solutions.complete => Verdict::Conflicts(subset.clone()),
                None => Verdict::Undecided,
            });
        };
        let (constraints, before) =
            (subset.ones().map(ConstraintId::new).collect_vec(), finder.steps());
        let finding = finder.decide(&constraints, steps.min(self.budget.left()))?;
        self.budget.spend(finder.steps() - before);
        Ok(match finding {
            Finding::Solution(values) => self.holds_on(self.puzzle, &values),
            Finding::Core(core) => {
                let mut subset = Subset::with_capacity(self.givens.len());
                subset.extend(core.iter().map(|id| id.index()));
                Verdict::Conflicts(subset)
            }
            Finding::OutOfSteps => Verdict::Undecided,
        })
    }

    fn holds_on(&self, puzzle: &Puzzle, values: &[Value]) -> Verdict {
        self.budget.spend(CHECK_STEPS * self.givens.len() as u64);
        let board = puzzle.board(values);
        Verdict::Holds(self.givens.iter().positions(|given| given.is_met_by(&board)).collect())
    }
}

pub(super) fn first_solution(model: &Model, steps: u64, budget: &Budget) -> Result<Solutions> {
    let steps = Some(steps.min(budget.left()));
    let limits = Limits { keep: 1, stop_after: Some(1), steps };
    let solutions = native::solve(model, &limits, budget.watch)?;
    let values: usize = model.variables().iter().map(|variable| variable.size).sum();
    budget.spend(solutions.steps + SETUP_STEPS * values as u64);
    Ok(solutions)
}
