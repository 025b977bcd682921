//! Finds the reasons for which a check follows from the model, and the model from the checks.

mod deduce;
mod garbage;
mod multipliers;
mod premises;
mod require;
mod scope;

use rustc_hash::FxHashMap;

pub use self::multipliers::is_multiplier;
use self::scope::Scope;
pub use self::scope::{SmallScopes, bits};
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::knowledge::{Knowledge, Reason, Statement};
use crate::verify::kernel::rules::PackingId;

pub struct Reasoner {
    /// The checks that were required, and for each register those that read it.
    checks: Vec<(Function, Scope)>,
    checks_on: Vec<Vec<usize>>,
    /// The checks that count a packing's parities. Their diagrams over the search bits would be vast.
    counts: FxHashMap<Function, PackingId>,
    packings_on: Vec<Vec<PackingId>>,
    /// Whether any rule reads several registers.
    has_wide_rules: bool,
    scopes: SmallScopes,
}

impl Reasoner {
    pub fn new(knowledge: &Knowledge) -> Self {
        let mut packings_on = vec![vec![]; knowledge.space.registers.len()];
        for (id, packing) in (0..).map(PackingId).zip(&knowledge.rules.packings) {
            packing.registers.iter().for_each(|register| packings_on[register.index()].push(id));
        }
        let checks_on = vec![vec![]; packings_on.len()];
        let has_wide_rules = knowledge.rules.rules.iter().any(|rule| rule.registers.len() > 1);
        Self {
            checks: vec![],
            checks_on,
            counts: FxHashMap::default(),
            packings_on,
            has_wide_rules,
            scopes: SmallScopes::default(),
        }
    }

    pub fn check_count(&self) -> usize {
        self.checks.len()
    }

    fn record(&mut self, check: Function, scope: Scope) {
        scope.iter().for_each(|id| self.checks_on[id.index()].push(self.checks.len()));
        self.checks.push((check, scope));
    }
}

/// Attempts a step by a diagram, from each list of premises in turn.
fn any_of(
    marking: &mut Marking,
    premises: Vec<Vec<Statement>>,
    attempt: impl Fn(&mut Marking, &Reason) -> Attempt<bool>,
) -> Attempt<bool> {
    let mut outcomes = premises.into_iter().map(|it| attempt(marking, &Reason::Diagram(it)));
    outcomes.find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))
}
