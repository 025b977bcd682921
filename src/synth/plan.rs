//! Chooses the checks, their forms and the order of options, each by what it costs.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::checks::{self, Check};
use super::order::cheap_order;
use super::script::Script;
use super::space::Space;
use super::sweep::sweep;
use super::{Encoding, Level, Stage};

/// Orders are tried again until about this many options have been placed. On a circuit small enough
/// for hardware, the best of many is several percent smaller than the first.
const EFFORT: usize = 512;

/// The checks that together accept exactly the solutions. This may renumber options.
pub fn checks(space: &mut Space, level: Level) -> Vec<Check> {
    let mut checks = match (level, space.encoding) {
        (Level::Optimised, Encoding::Choices) => reorder_and_check(space),
        _ => checks::of_claims(space, level),
    };
    for rule in &space.choices.arithmetic {
        let ways = checks::of_rule(space, rule, level);
        checks.extend(ways.into_iter().min_by_key(|way| cost(space, way)).expect("there is a way"));
    }
    // A line's check may be dropped for any other parity, so all of those have to come first.
    checks.sort_by_key(|check| check.test.presumes_lines());
    if level == Level::Optimised { checks::independent(space, checks) } else { checks }
}

/// The best order depends on the checks, and the best checks on the order, so they take turns.
fn reorder_and_check(space: &mut Space) -> Vec<Check> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut checks = checks::independent(space, checks::of_claims(space, Level::Textbook));
    let options: usize = space.group_ids().map(|id| space.register(id).options()).sum();
    let rounds = (0..2 + EFFORT / options.max(1)).map(|_| {
        reorder(space, &checks, &mut random);
        checks = checks::independent(space, checks::of_claims(space, Level::Optimised));
        (cost(space, &checks), space.choices.clone(), checks.clone())
    });
    let (_, choices, checks) = rounds.min_by_key(|(cost, ..)| *cost).expect("there are rounds");
    space.choices = choices;
    checks
}

fn reorder(space: &mut Space, checks: &[Check], random: &mut ChaCha8Rng) {
    let parts = checks.iter().flat_map(|check| &check.signals).flat_map(|signal| &signal.parts);
    let mut functions = parts.map(|(group, table)| (*group, table)).into_group_map();
    // Adders read a variable's bits, which are free only in the natural order.
    for rule in &space.choices.arithmetic {
        for &variable in &rule.variables {
            functions.remove(&space.home(variable));
        }
    }
    for (group, functions) in functions.into_iter().sorted_by_key(|(group, _)| *group) {
        space.reorder(group, &cheap_order(space.register(group).options(), &functions, random));
    }
}

fn cost(space: &Space, checks: &[Check]) -> usize {
    let mut script = Script::new(space.width(), Stage::Cages);
    sweep(&mut script, space, &checks.iter().collect_vec(), usize::MAX, Script::require);
    script.cost()
}
