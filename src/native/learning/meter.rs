//! Counts the SAT solver's work in steps, and stops it when they run out.
//!
//! BatSat shows its assignment only to a theory, and asks only its callbacks whether to stop. So it
//! is given one of each, and they share a meter.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, Theory, TheoryArg};

use crate::Watch;

/// The steps for assigning a literal, for a conflict, and for each literal learnt from it. They are
/// fitted to the solver's times on formulas and colourings.
const ASSIGNMENT_STEPS: u64 = 80;
const CONFLICT_STEPS: u64 = 1000;
const LEARNT_LITERAL_STEPS: u64 = 250;

/// The steps between two looks at the watch.
const WATCH_INTERVAL: u64 = 1 << 20;

pub(super) struct Meter<'a> {
    pub watch: &'a dyn Watch,
    steps: Cell<u64>,
    limit: Cell<u64>,
    next_look: Cell<u64>,
}

impl<'a> Meter<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        Self { watch, steps: Cell::new(0), limit: Cell::new(0), next_look: Cell::new(0) }
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub fn spend(&self, steps: u64) {
        self.steps.update(|spent| spent + steps);
    }

    /// Allows this many steps from now on.
    pub fn allow(&self, steps: u64) {
        self.limit.set(self.steps().saturating_add(steps));
    }

    /// Whether the steps have run out or the watch has interrupted.
    pub fn must_stop(&self) -> bool {
        if self.steps() >= self.next_look.get() {
            if self.watch.interrupted() {
                return true;
            }
            self.next_look.set(self.steps() + WATCH_INTERVAL);
        }
        self.steps() >= self.limit.get()
    }
}

pub(super) struct ConflictCounter<'a>(pub Rc<Meter<'a>>);

impl Callbacks for ConflictCounter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.0.spend(CONFLICT_STEPS + LEARNT_LITERAL_STEPS * clause.len() as u64);
    }

    fn stop(&self) -> bool {
        self.0.must_stop()
    }
}

/// A theory that accepts everything.
pub(super) struct AssignmentCounter<'a> {
    meter: Rc<Meter<'a>>,
    /// How many of the assigned literals are paid for, now and at the start of each decision level.
    counted: usize,
    level_starts: Vec<usize>,
}

impl<'a> AssignmentCounter<'a> {
    pub fn new(meter: Rc<Meter<'a>>) -> Self {
        Self { meter, counted: 0, level_starts: vec![] }
    }
}

impl Theory for AssignmentCounter<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let assigned = solver.model().len();
        self.meter.spend(ASSIGNMENT_STEPS * (assigned - self.counted) as u64);
        self.counted = assigned;
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.level_starts.push(self.counted);
    }

    fn pop_levels(&mut self, count: usize) {
        let level = self.level_starts.len() - count;
        self.counted = self.level_starts[level];
        self.level_starts.truncate(level);
    }

    fn n_levels(&self) -> usize {
        self.level_starts.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("it propagates nothing")
    }
}
