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
use crate::{Result, Watch};

/// Orders are tried again until about this many options have been placed. On a circuit small enough
/// for hardware, the best of many is several percent smaller than the first.
const EFFORT: usize = 512;

/// The checks that together accept exactly the solutions. This may renumber options.
pub fn checks(
    space: &mut Space,
    level: Level,
    variant: u32,
    watch: &dyn Watch,
) -> Result<Vec<Check>> {
    let mut checks = match (level, space.encoding) {
        (Level::Optimised, Encoding::Choices) => reorder_and_check(space, variant, watch)?,
        _ => checks::of_claims(space, level, watch)?,
    };
    for rule in &space.arithmetic {
        let ways = checks::of_rule(space, rule, level);
        let priced = ways.into_iter().map(|way| Ok((cost(space, &way, watch)?, way)));
        checks.extend(cheapest(priced)?);
    }
    // A line's check may be dropped for any other parity, so all of those have to come first.
    checks.sort_by_key(|check| check.predicate.presumes_lines());
    if level == Level::Optimised { checks::independent(space, checks, watch) } else { Ok(checks) }
}

/// The best order depends on the checks, and the best checks on the order, so they take turns.
fn reorder_and_check(space: &mut Space, variant: u32, watch: &dyn Watch) -> Result<Vec<Check>> {
    let mut random = ChaCha8Rng::seed_from_u64(variant.into());
    let mut checks =
        checks::independent(space, checks::of_claims(space, Level::Textbook, watch)?, watch)?;
    let options: usize = space.group_ids().map(|id| space.register(id).options()).sum();
    let rounds = (0..2 + EFFORT / options.max(1)).map(|_| {
        reorder(space, &checks, &mut random, watch)?;
        checks =
            checks::independent(space, checks::of_claims(space, Level::Optimised, watch)?, watch)?;
        Ok((cost(space, &checks, watch)?, (space.groups.clone(), checks.clone())))
    });
    let (groups, checks) = cheapest(rounds)?;
    space.groups = groups;
    Ok(checks)
}

fn reorder(
    space: &mut Space,
    checks: &[Check],
    random: &mut ChaCha8Rng,
    watch: &dyn Watch,
) -> Result<()> {
    let parts = checks.iter().flat_map(|check| &check.signals).flat_map(|signal| &signal.parts);
    let mut functions = parts.map(|(group, table)| (*group, table)).into_group_map();
    // Adders read a variable's bits, which are free only in the natural order.
    for rule in &space.arithmetic {
        for &variable in &rule.variables {
            functions.remove(&space.home(variable));
        }
    }
    for (group, functions) in functions.into_iter().sorted_by_key(|(group, _)| *group) {
        watch.checkpoint()?;
        space.reorder(group, &cheap_order(space.register(group).options(), &functions, random));
    }
    Ok(())
}

/// The first of least cost.
fn cheapest<T>(priced: impl Iterator<Item = Result<(usize, T)>>) -> Result<T> {
    let least = priced.process_results(|priced| priced.min_by_key(|(cost, _)| *cost))?;
    Ok(least.expect("there is a way").1)
}

fn cost(space: &Space, checks: &[Check], watch: &dyn Watch) -> Result<usize> {
    let mut script = Script::new(space.width(), Stage::Cages);
    sweep(&mut script, space, &checks.iter().collect_vec(), usize::MAX, watch, Script::require)?;
    Ok(script.cost())
}
