//! Resources that may stay unclaimed, and weighted sums.

use std::ops::Range;

use itertools::Itertools;

use super::{Check, Predicate};
use crate::model::{Demand, WeightedSum};
use crate::synth::Stage;
use crate::synth::signal::Signal;
use crate::synth::space::Space;

pub fn checks(space: &Space, claims: &[Vec<Signal>]) -> Vec<Check> {
    let packings = space.groups.packings().iter().flat_map(|of| packing(space, claims, &of.range));
    packings.chain(space.sums.iter().filter_map(|sum| weighted_sum(space, sum))).collect()
}

fn packing(space: &Space, claims: &[Vec<Signal>], resources: &Range<usize>) -> Vec<Check> {
    let (needed, spare): (Vec<_>, Vec<_>) =
        resources.clone().partition(|&id| space.groups.demands()[id] == Demand::ExactlyOnce);
    let is_odd = |&id: &usize| Signal::sum(&claims[id]);
    let mut checks =
        needed.iter().map(|id| Check::parity(Stage::Packing, is_odd(id))).collect_vec();

    let claims = &claims[resources.clone()];
    match total_claims(space, resources).filter(|_| claims.iter().any(|rivals| rivals.len() > 2)) {
        // Two claims on one resource cancel, and leave too few resources with an odd number.
        Some(total) => checks.extend(match total.checked_sub(needed.len()) {
            Some(rest) => {
                let terms = spare.iter().map(|id| (is_odd(id), 1)).collect();
                Check::tally(Stage::Packing, terms, rest as u64)
            }
            None => Some(Check::never(Stage::Packing)),
        }),
        None => {
            checks.extend(claims.iter().filter(|rivals| rivals.len() > 1).map(|rivals| Check {
                stage: Stage::Packing,
                signals: rivals.clone(),
                predicate: Predicate::AtMostOne,
            }))
        }
    }
    checks
}

/// How many claims the groups make on `resources`, if their options make no difference to that.
fn total_claims(space: &Space, resources: &Range<usize>) -> Option<usize> {
    let count = |id, option| {
        space.groups.option_claims(id, option).filter(|id| resources.contains(&id.index())).count()
    };
    let counts = |id| (0..space.group(id).option_count()).map(move |option| count(id, option));
    space.group_ids().map(|id| counts(id).all_equal_value().ok()).sum()
}

fn weighted_sum(space: &Space, sum: &WeightedSum) -> Option<Check> {
    let terms = sum.terms.iter().flat_map(|(variable, weights)| {
        weights.iter().filter(|&&weight| weight > 0).sorted().dedup().map(|&weight| {
            (space.signal(*variable, |value| weights[value.index()] == weight), u64::from(weight))
        })
    });
    Check::tally(Stage::Sums, terms.collect(), u64::from(sum.target))
}
