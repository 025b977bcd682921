//! What the oracle checks, as tests on signals.
//!
//! Each check is a constraint of the model, or an XOR of one line's constraints. One is left out
//! only if it is an XOR of checks that are kept.

mod clues;
mod lines;
mod packings;
mod predicate;

use itertools::Itertools;

pub use predicate::Predicate;

use super::signal::{Signal, Span};
use super::space::Space;
use super::{Level, Stage};
use crate::model::Arithmetic;
use crate::{Result, Watch};

#[derive(Clone)]
pub struct Check {
    pub stage: Stage,
    pub signals: Vec<Signal>,
    pub predicate: Predicate,
}

impl Check {
    /// The check that a signal is 1.
    fn parity(stage: Stage, signal: Signal) -> Self {
        Self { stage, signals: vec![signal], predicate: Predicate::One }
    }

    fn never(stage: Stage) -> Self {
        Self::parity(stage, Signal::default())
    }

    /// The check that the weights of the signals that are 1 add up to `target`, unless they always
    /// do.
    fn tally(stage: Stage, terms: Vec<(Signal, u64)>, target: u64) -> Option<Self> {
        let (constant, terms): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|(signal, _)| signal.as_constant().is_some());
        let given = constant.iter().filter(|(signal, _)| signal.constant).map(|(_, weight)| weight);
        let (signals, weights): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        let most: u64 = weights.iter().sum();
        let Some(target) = target.checked_sub(given.sum()).filter(|&target| target <= most) else {
            return Some(Self::never(stage));
        };
        // The adders are as wide as the target, so count the zeros if those are fewer.
        let (signals, target) = match most - target {
            rest if rest < target => (signals.into_iter().map(|signal| !signal).collect(), rest),
            _ => (signals, target),
        };
        (!weights.is_empty()).then_some(Self {
            stage,
            signals,
            predicate: Predicate::Tally { weights, target },
        })
    }
}

/// The checks that lines, packings and sums make on the groups' options.
pub fn of_claims(space: &Space, level: Level, watch: &dyn Watch) -> Result<Vec<Check>> {
    if space.is_void {
        return Ok(vec![Check::never(Stage::Cages)]);
    }
    let claims = space.claims();
    let mut checks = lines::checks(space, &claims, level, watch)?;
    checks.extend(packings::checks(space, &claims));
    Ok(checks)
}

/// The ways to check a rule that is not listed as options.
pub fn of_rule(space: &Space, rule: &Arithmetic, level: Level) -> Vec<Vec<Check>> {
    match level {
        Level::Textbook => vec![clues::by_arithmetic(space, rule)],
        Level::Optimised => clues::all_ways(space, rule),
    }
}

/// Drops each parity check that is an XOR of cheaper ones.
pub fn independent(space: &Space, checks: Vec<Check>, watch: &dyn Watch) -> Result<Vec<Check>> {
    let parities =
        checks.iter().enumerate().filter(|(_, check)| matches!(check.predicate, Predicate::One));
    let mut is_kept = vec![true; checks.len()];
    let mut span = Span::default();
    for (index, check) in parities.sorted_by_cached_key(|(_, check)| space.price(&check.signals[0]))
    {
        watch.checkpoint()?;
        is_kept[index] = span.insert(&!check.signals[0].clone());
    }
    Ok(checks
        .into_iter()
        .zip(is_kept)
        .filter_map(|(check, is_kept)| is_kept.then_some(check))
        .collect())
}
