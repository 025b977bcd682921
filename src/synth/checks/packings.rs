//! Resources that may stay unclaimed, and weighted sums.

use std::ops::Range;

use itertools::Itertools;

use super::{Check, Predicate};
use crate::model::{ConstraintId, Demand, Resources, WeightedSum};
use crate::synth::signal::Signal;
use crate::synth::space::{Occurrences, Space};
use crate::synth::{Stage, Subject};

/// Something that the groups compete for.
struct Resource {
    name: String,
    demand: Demand,
    /// A signal for each group that can claim it.
    claims: Vec<Signal>,
}

pub fn of_packing(space: &Space, Resources { constraint, range }: &Resources) -> Vec<Check> {
    let resources = space.claims(range).into_iter().enumerate().map(|(at, claims)| {
        let demand = space.groups.demands()[range.start + at];
        Resource { name: format!("place {}", at + 1), demand, claims }
    });
    checks(*constraint, &resources.collect_vec(), total_claims(space, range))
}

/// The checks that `count` variables take different numbers.
pub fn of_all_different(id: ConstraintId, occurrences: &Occurrences, count: usize) -> Vec<Check> {
    let resources = occurrences.numbers.iter().enumerate().map(|(at, number)| {
        let tables = occurrences.groups.iter();
        let claims = tables.map(|(group, tables)| Signal::of(*group, tables[at].clone()));
        let claims = claims.filter(|claim| claim.as_constant() != Some(false)).collect();
        Resource { name: format!("the {number}"), demand: Demand::AtMostOnce, claims }
    });
    checks(id, &resources.collect_vec(), Some(count))
}

pub fn of_sum(space: &Space, id: ConstraintId, sum: &WeightedSum) -> Option<Check> {
    let terms = sum.terms.iter().flat_map(|(variable, weights)| {
        weights.iter().filter(|&&weight| weight > 0).sorted().dedup().map(|&weight| {
            (space.signal(*variable, |value| weights[value.index()] == weight), weight.into())
        })
    });
    Some(Check::tally(terms.collect(), sum.target.into())?.about(Stage::Sums, Subject::new(id, "")))
}

/// `total` is the number of claims, if the options make no difference to that.
fn checks(id: ConstraintId, resources: &[Resource], total: Option<usize>) -> Vec<Check> {
    let named = |check: Check, detail| check.about(Stage::Packing, Subject::new(id, detail));
    let (needed, spare): (Vec<_>, Vec<_>) =
        resources.iter().partition(|resource| resource.demand == Demand::ExactlyOnce);
    let is_odd = |resource: &Resource| Signal::sum(&resource.claims);
    let is_taken =
        |it: &&Resource| named(Check::parity(is_odd(it)), format!("{} is taken", it.name));
    let mut checks = needed.iter().map(is_taken).collect_vec();

    match total.filter(|_| resources.iter().any(|resource| resource.claims.len() > 2)) {
        // Two claims on one resource cancel, and leave too few resources with an odd number.
        Some(total) => {
            let terms = spare.iter().map(|resource| (is_odd(resource), 1)).collect();
            let tally = match total.checked_sub(needed.len()) {
                Some(rest) => Check::tally(terms, rest as u128),
                None => Some(Check::never()),
            };
            checks.extend(tally.map(|check| named(check, "nothing is taken twice".into())));
        }
        None => checks.extend(resources.iter().filter(|it| it.claims.len() > 1).map(|it| {
            let check = Check::new(it.claims.clone(), Predicate::AtMostOne);
            named(check, format!("{} is taken once at most", it.name))
        })),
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
