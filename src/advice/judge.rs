//! Decides whether some of a puzzle's givens can all hold.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::budget::Budget;
use crate::Result;
use crate::model::{ConstraintId, Model, Value};
use crate::native::{self, CoreFinder, Finding, Limits, Solutions};
use crate::puzzle::problem::Problem;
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
    /// A problem's givens are groups of its model's constraints, so one solver can decide every
    /// subset. In other puzzles each subset has a model of its own.
    core_finder: Option<CoreFinder<'a>>,
    /// In a problem, the given that each constraint comes from.
    owners: Vec<usize>,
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
        let owners =
            puzzle.as_problem().map(Problem::demand_of_each_constraint).unwrap_or_default();
        Self { puzzle, givens, budget, core_finder, owners }
    }

    /// Whether a verdict can name a part of the subset that is enough for a conflict.
    pub fn finds_cores(&self) -> bool {
        self.core_finder.is_some()
    }

    /// Takes at most about `steps`.
    pub fn decide(&mut self, subset: &Subset, steps: u64) -> Result<Verdict> {
        let constraints = self.owners.iter().positions(|&owner| subset.contains(owner));
        let constraints = constraints.map(ConstraintId::new).collect_vec();
        let Some(finder) = &mut self.core_finder else {
            let solutions = first_solution(&self.model(subset, &constraints), steps, self.budget)?;
            return Ok(match solutions.found.first() {
                Some(values) => self.holds_on(values),
                None if solutions.complete => Verdict::Conflicts(subset.clone()),
                None => Verdict::Undecided,
            });
        };
        let before = finder.steps();
        let finding = finder.decide(&constraints, steps.min(self.budget.left()))?;
        self.budget.spend(finder.steps() - before);
        Ok(match finding {
            Finding::Solution(values) => self.holds_on(&values),
            Finding::Core(core) => {
                let mut subset = Subset::with_capacity(self.givens.len());
                subset.extend(core.iter().map(|id| self.owners[id.index()]));
                Verdict::Conflicts(subset)
            }
            Finding::OutOfSteps => Verdict::Undecided,
        })
    }

    /// It has the variables of the whole puzzle.
    fn model(&self, subset: &Subset, constraints: &[ConstraintId]) -> Model {
        let Some(whole) = self.puzzle.as_problem().map(Problem::model) else {
            return self.puzzle.with_only(subset.ones().map(|at| &self.givens[at])).model();
        };
        let constraints = constraints.iter().map(|&id| whole.constraint(id).clone()).collect();
        whole.with_constraints(constraints).expect("a part of a model is within its limits")
    }

    fn holds_on(&self, values: &[Value]) -> Verdict {
        self.budget.spend(CHECK_STEPS * self.givens.len() as u64);
        if let Some(model) = self.puzzle.as_problem().map(Problem::model) {
            let mut broken = Subset::with_capacity(self.givens.len());
            let owned = model.constraints().iter().zip(&self.owners);
            broken.extend(
                owned.filter(|(it, _)| !it.holds(model.variables(), values)).map(|(_, &at)| at),
            );
            return Verdict::Holds(broken.zeroes().collect());
        }
        let board = self.puzzle.board(values);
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
