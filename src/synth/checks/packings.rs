//! Resources that may stay unclaimed.

use std::ops::Range;

use itertools::Itertools;

use super::sums::tally;
use crate::model::{ConstraintId, Demand, Resources};
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject};
use crate::synth::space::{Occurrences, Parity, Space};

/// Something that the groups compete for.
struct Resource {
    name: String,
    demand: Demand,
    /// A parity for each group that can claim it.
    claims: Vec<Parity>,
}

pub fn of_packing(
    space: &Space,
    network: &mut Network,
    Resources { constraint, range }: &Resources,
) -> Vec<Check> {
    let resources = space.claims(range).into_iter().enumerate().map(|(at, claims)| {
        let demand = space.groups.demands()[range.start + at];
        Resource { name: format!("place {}", at + 1), demand, claims }
    });
    checks(network, *constraint, &resources.collect_vec(), total_claims(space, range))
}

/// The checks that `count` variables take different numbers.
pub fn of_all_different(
    network: &mut Network,
    id: ConstraintId,
    occurrences: &Occurrences,
    count: usize,
) -> Vec<Check> {
    let resources = occurrences.numbers.iter().enumerate().map(|(at, number)| {
        let tables = occurrences.groups.iter();
        let claims = tables.map(|(group, tables)| Parity::of(*group, tables[at].clone()));
        let claims = claims.filter(|claim| claim.as_constant() != Some(false)).collect();
        Resource { name: format!("the {number}"), demand: Demand::AtMostOnce, claims }
    });
    checks(network, id, &resources.collect_vec(), Some(count))
}

/// `total` is the number of claims, if the options make no difference to that.
fn checks(
    network: &mut Network,
    id: ConstraintId,
    resources: &[Resource],
    total: Option<usize>,
) -> Vec<Check> {
    let (needed, spare): (Vec<_>, Vec<_>) =
        resources.iter().partition(|resource| resource.demand == Demand::ExactlyOnce);
    let is_odd = |resource: &Resource| Parity::sum(&resource.claims);
    let is_taken = |it: &&Resource| (network.parity(is_odd(it)), format!("{} is taken", it.name));
    let mut checks = needed.iter().map(is_taken).collect_vec();

    match total.filter(|_| resources.iter().any(|resource| resource.claims.len() > 2)) {
        // Two claims on one resource cancel, and leave too few resources with an odd number.
        Some(total) => {
            let terms = spare.iter().map(|resource| (is_odd(resource), 1)).collect();
            let rest = total.checked_sub(needed.len());
            let passes = rest.map_or(Signal::FALSE, |rest| tally(network, terms, rest as u128));
            checks.push((passes, "nothing is taken twice".into()));
        }
        None => checks.extend(resources.iter().map(|it| {
            (at_most_one(network, &it.claims), format!("{} is taken once at most", it.name))
        })),
    }
    checks.retain(|(passes, _)| *passes != Signal::TRUE);
    let named = |(passes, detail)| Check::new(passes, Stage::Packing, Subject::new(id, detail));
    checks.into_iter().map(named).collect()
}

/// Until two claims clash, their XOR says whether there has been one.
fn at_most_one(network: &mut Network, claims: &[Parity]) -> Signal {
    let (mut seen, mut no_clashes) = (Signal::FALSE, vec![]);
    for claim in network.parities(claims.iter().cloned()) {
        let clash = network.and(seen, claim);
        no_clashes.push(!network.pin(clash));
        let either = network.xor(seen, claim);
        seen = network.pin(either);
    }
    network.all(no_clashes)
}

/// How many claims the groups make on `resources`, if their options make no difference to that.
fn total_claims(space: &Space, resources: &Range<usize>) -> Option<usize> {
    let count = |id, option| {
        space.groups.option_claims(id, option).filter(|id| resources.contains(&id.index())).count()
    };
    let counts = |id| (0..space.group(id).option_count()).map(move |option| count(id, option));
    space.group_ids().map(|id| counts(id).all_equal_value().ok()).sum()
}
