//! The bound that turns a problem with an objective into a search.

use std::borrow::Cow;

use serde::Serialize;

use super::solution_count::{self, Budget};
use crate::message::{message, option};
use crate::model::Sense;
use crate::native::{self, Incumbent, Limits};
use crate::puzzle::problem::Decimal;
use crate::puzzle::{Board, Puzzle};
use crate::{Error, Result, Watch};

/// A search marks the solutions whose objective is at least as good as this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bound {
    /// Whether less or more is better.
    pub sense: Sense,
    /// In the problem's own units.
    pub value: Decimal,
    /// Where it came from.
    pub basis: BoundBasis,
}

/// Where a bound came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BoundBasis {
    /// The options.
    Given,
    /// The native solver, which showed that no solution is better.
    Optimum,
    /// The best solution that the native solver found before its work ran out.
    Found,
}

/// The best solution that the native solver found.
pub(super) struct Optimum {
    pub board: Board,
    pub objective: Decimal,
    pub is_proved: bool,
}

impl Optimum {
    /// `improved` is shown each solution that is better than those before it.
    pub fn find(
        puzzle: &Puzzle,
        budget: Budget,
        watch: &dyn Watch,
        mut improved: impl FnMut(&Board),
    ) -> Result<Option<Self>> {
        let limits = Limits { steps: Some(budget.finding), ..Limits::default() };
        let show = |found: &Incumbent| improved(&puzzle.board(&found.values));
        match native::optimise(&puzzle.model(), &limits, watch, show)? {
            native::Optimum { best: None, complete: true, .. } => {
                Err(solution_count::unsolvable(puzzle, watch))
            }
            native::Optimum { best, complete, .. } => {
                Ok(best.map(|Incumbent { values, .. }| {
                    let board = puzzle.board(&values);
                    let objective =
                        puzzle.objective_of(&board).expect("a solution has an objective");
                    Self { board, objective, is_proved: complete }
                }))
            }
        }
    }
}

impl Bound {
    /// The one that was given, or else the optimum. `None` for a puzzle without an objective.
    pub(super) fn of(
        puzzle: &Puzzle,
        given: Option<Decimal>,
        budget: Budget,
        watch: &dyn Watch,
    ) -> Result<Option<Self>> {
        let Some(sense) = puzzle.sense() else {
            let refusal =
                message!(option("bound"), " needs a problem with `minimize` or `maximize`");
            return given.map_or(Ok(None), |_| Err(Error::usage(refusal)));
        };
        if let Some(value) = given.or(puzzle.bound()) {
            return Ok(Some(Self { sense, value, basis: BoundBasis::Given }));
        }
        let optimum = Optimum::find(puzzle, budget, watch, |_| ())?.ok_or_else(|| {
            Error::limit(message!(
                "the native solver found no solution in the work that it has, so nothing sets the \
                 bound; give ",
                option("bound")
            ))
        })?;
        let basis = if optimum.is_proved { BoundBasis::Optimum } else { BoundBasis::Found };
        Ok(Some(Self { sense, value: optimum.objective, basis }))
    }
}

/// The puzzle whose solutions are those that reach the bound, if there is one.
pub(super) fn bounded(puzzle: &Puzzle, bound: Option<Decimal>) -> Result<Cow<'_, Puzzle>> {
    let Some(value) = bound else { return Ok(Cow::Borrowed(puzzle)) };
    let refusal = |fault| Error::usage(format!("{value} cannot be the bound: {fault}"));
    puzzle.with_bound(value).map(Cow::Owned).map_err(refusal)
}
