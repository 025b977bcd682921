//! What an explanation calls the constraints.

use itertools::Itertools;

use crate::model::{Constraint, ConstraintId, Model};
use crate::puzzle::Puzzle;
use crate::synth::Subject;

/// A list has so many numbers of clauses, or names of other constraints, and counts the rest.
const MAX_NUMBERS: usize = 16;
const MAX_NAMES: usize = 3;

pub struct RuleNames {
    /// One for each constraint of the model.
    pub names: Vec<String>,
    /// A formula's clauses go by their numbers, from 1 and in the order of its file.
    is_formula: bool,
}

impl RuleNames {
    pub fn of(puzzle: &Puzzle, model: &Model) -> Self {
        let is_clause = |constraint: &Constraint| matches!(constraint, Constraint::Clause(parts) if parts.iter().all(|it| it.terms.len() < 2));
        let is_formula = model.variables().iter().all(|variable| variable.size == 2)
            && model.constraints().iter().all(is_clause);
        Self { names: puzzle.constraint_names(), is_formula }
    }

    /// A check of one clause has room for its text too.
    pub fn of_check(&self, subject: &Subject) -> String {
        let name = subject.name(&self.names);
        if !self.is_formula || subject.constraints.is_empty() {
            return name;
        }
        let rest = if subject.constraints.len() == 1 { name } else { subject.detail.clone() };
        [self.list(&subject.constraints), rest].iter().filter(|it| !it.is_empty()).join(": ")
    }

    /// Such as `clauses 3, 7` or `row 1; column 2`.
    pub fn list(&self, ids: &[ConstraintId]) -> String {
        let mut places = ids.iter().map(|id| id.index()).sorted().dedup().collect_vec().into_iter();
        let listed = if self.is_formula {
            let noun = if places.len() == 1 { "clause" } else { "clauses" };
            format!("{noun} {}", places.by_ref().take(MAX_NUMBERS).map(|it| it + 1).join(", "))
        } else {
            places.by_ref().take(MAX_NAMES).map(|place| &self.names[place]).join("; ")
        };
        match places.len() {
            0 => listed,
            rest => format!("{listed} and {rest} more"),
        }
    }
}
