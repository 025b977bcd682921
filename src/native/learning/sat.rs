//! The SAT solver, with a budget of steps and of memory.

use std::rc::Rc;

use batsat::{Lit, Solver, SolverInterface, SolverOpts, lbool};
use itertools::Itertools;

use super::meter::{AssignmentCounter, ConflictCounter, Meter};
use crate::native::limits::MAX_BYTES;
use crate::{Result, Watch};

/// About what the solver stores for a variable, for a clause, and for each literal of a clause.
/// Storing a byte also counts as two steps.
const VARIABLE_BYTES: usize = 128;
const CLAUSE_BYTES: usize = 40;
const LITERAL_BYTES: usize = 4;

/// Up to this many literals, "at most one" is a clause for each pair.
const MOST_PAIRWISE: usize = 9;

pub(super) enum Outcome {
    Satisfiable,
    Unsatisfiable,
    OutOfSteps,
}

pub(super) struct Sat<'a> {
    solver: Solver<ConflictCounter<'a>>,
    assignments: AssignmentCounter<'a>,
    pub meter: Rc<Meter<'a>>,
    /// A literal that is always true.
    pub truth: Lit,
    bytes: usize,
    clause: Vec<Lit>,
}

impl<'a> Sat<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        let meter = Rc::new(Meter::new(watch));
        let mut solver = Solver::new(SolverOpts::default(), ConflictCounter(Rc::clone(&meter)));
        let truth = Lit::new(solver.new_var_default(), true);
        let assignments = AssignmentCounter::new(Rc::clone(&meter));
        let mut sat = Self { solver, assignments, meter, truth, bytes: 0, clause: vec![] };
        sat.add([truth]);
        sat
    }

    pub fn new_literal(&mut self) -> Lit {
        self.store(VARIABLE_BYTES);
        Lit::new(self.solver.new_var_default(), true)
    }

    /// A literal that the solver leaves false unless it is assumed or implied.
    pub fn new_selector(&mut self) -> Lit {
        self.store(VARIABLE_BYTES);
        Lit::new(self.solver.new_var(lbool::FALSE, true), true)
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(clause);
        self.store(CLAUSE_BYTES + LITERAL_BYTES * self.clause.len());
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// If `condition` holds, at most one of the literals does.
    pub fn at_most_one(&mut self, condition: Lit, literals: &[Lit]) {
        if literals.len() <= MOST_PAIRWISE {
            for [&a, &b] in literals.iter().array_combinations() {
                self.add([!condition, !a, !b]);
            }
            return;
        }
        let mut any_before = literals[0];
        for &literal in &literals[1..] {
            let any_so_far = self.new_literal();
            self.add([!condition, !any_before, !literal]);
            self.add([!any_before, any_so_far]);
            self.add([!literal, any_so_far]);
            any_before = any_so_far;
        }
    }

    fn store(&mut self, bytes: usize) {
        self.bytes += bytes;
        self.meter.spend(2 * bytes as u64);
    }

    /// Whether no more clauses should be added.
    pub fn is_full(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// `None` if there is no memory or no step left for writing clauses.
    pub fn check_room(&self) -> Option<()> {
        (!self.is_full() && !self.meter.must_stop()).then_some(())
    }

    /// Searches for as long as the meter allows. What it learns is kept for the next call.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Outcome> {
        // A call also passes over every variable.
        self.meter.spend(8 * u64::from(self.solver.num_vars()));
        let answer = self.solver.solve_limited_th(&mut self.assignments, assumptions);
        self.meter.watch.checkpoint()?;
        Ok(if answer == lbool::TRUE {
            Outcome::Satisfiable
        } else if answer == lbool::FALSE {
            Outcome::Unsatisfiable
        } else {
            Outcome::OutOfSteps
        })
    }

    /// After [`Outcome::Satisfiable`], whether the literal is true in the solution.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// After [`Outcome::Unsatisfiable`], whether the proof used this assumption.
    pub fn is_in_core(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }
}
