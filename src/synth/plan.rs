//! Chooses the checks, their forms and the order of options, each by what it costs.

use itertools::Itertools;

use super::checks::{self, Check};
use super::order::cheap_order;
use super::script::Script;
use super::space::Space;
use super::sweep::sweep;
use super::{Encoding, Level, Stage};

/// The checks that together accept exactly the solutions. This may renumber options.
pub fn checks(space: &mut Space, level: Level) -> Vec<Check> {
    if level == Level::Optimised && space.encoding == Encoding::Choices {
        // The best order depends on the checks, and the best checks on the order.
        for level in [Level::Textbook, Level::Optimised] {
            let checks = checks::independent(space, checks::of_claims(space, level));
            reorder(space, &checks);
        }
    }
    let mut checks = checks::of_claims(space, level);
    for rule in &space.choices.arithmetic {
        let ways = checks::of_rule(space, rule, level);
        checks.extend(ways.into_iter().min_by_key(|way| cost(space, way)).expect("there is a way"));
    }
    match level {
        Level::Textbook => checks,
        Level::Optimised => checks::independent(space, checks),
    }
}

fn reorder(space: &mut Space, checks: &[Check]) {
    let parts = checks.iter().flat_map(|check| &check.signals).flat_map(|signal| &signal.parts);
    let mut functions = parts.map(|(group, table)| (*group, table)).into_group_map();
    // Adders read a variable's bits, which are free only in the natural order.
    for rule in &space.choices.arithmetic {
        for &variable in &rule.variables {
            functions.remove(&space.home(variable));
        }
    }
    for (group, functions) in functions {
        space.reorder(group, &cheap_order(space.register(group).options(), &functions));
    }
}

fn cost(space: &Space, checks: &[Check]) -> usize {
    let mut script = Script::new(space.width(), Stage::Cages);
    sweep(&mut script, space, &checks.iter().collect_vec(), usize::MAX, Script::require);
    script.cost()
}
