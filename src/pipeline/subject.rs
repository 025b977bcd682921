//! What a circuit is to search for, and what is known of it beforehand.

use std::borrow::Cow;

use super::CompileOptions;
use super::bound::{Bound, bounded};
use super::solution_count::{Budget, SolutionCount};
use crate::message::{message, option};
use crate::model::{Model, Value};
use crate::puzzle::Puzzle;
use crate::qasm::MAX_QUBITS;
use crate::synth::{self, Encoding};
use crate::{Error, Result, Watch, syntax};

pub(super) struct Subject<'a> {
    /// With its bound, if it has an objective.
    pub puzzle: Cow<'a, Puzzle>,
    /// `None` also for the bounds of a climb, which sets its own.
    pub bound: Option<Bound>,
    /// What a tree's coins lean toward.
    pub near: Option<Vec<Value>>,
    pub count: Option<SolutionCount>,
}

impl<'a> Subject<'a> {
    /// With the solutions that set the schedule, unless the options do.
    pub fn new(puzzle: &'a Puzzle, options: &CompileOptions, watch: &dyn Watch) -> Result<Self> {
        refuse_too_many_variables(&puzzle.model())?;
        let needs_solutions = options.needs_solutions()?;
        let subject = Self::bounded(puzzle, options, Budget::BOUND, watch)?;
        let count = || SolutionCount::of_solvable(&subject.puzzle, Budget::SCHEDULE, watch);
        Ok(Self { count: needs_solutions.then(count).transpose()?, ..subject })
    }

    /// Uncounted. The budget is for the optimum, where the options give no bound.
    pub fn bounded(
        puzzle: &'a Puzzle,
        options: &CompileOptions,
        budget: Budget,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let near = options.near.as_ref().map(|it| syntax::parse_board(it, puzzle)).transpose()?;
        let bound = Bound::of(puzzle, options.bound, budget, watch)?;
        Ok(Self { puzzle: bounded(puzzle, bound.map(|it| it.value))?, bound, near, count: None })
    }

    pub fn lowering(&self, options: &CompileOptions) -> synth::Options<'_> {
        let lowering = options.lowering();
        let near = self.near.as_deref().filter(|_| lowering.encoding == Encoding::Tree);
        synth::Options { near, ..lowering }
    }
}

/// Nearly every variable takes a qubit, and it would take long to find the few that do not.
pub(super) fn refuse_too_many_variables(model: &Model) -> Result<()> {
    let count = model.variables().iter().filter(|variable| variable.size > 1).count();
    if count <= MAX_QUBITS {
        return Ok(());
    }
    Err(Error::limit(message!(
        "the problem has {count} variables, and a circuit may have only {MAX_QUBITS} qubits; \
         solve with ",
        option("backend").is("native")
    )))
}
