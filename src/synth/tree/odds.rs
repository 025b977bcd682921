//! Rough chances of each option, from the groups beside it as they stand. They steer the order and
//! nothing else, and are never fed back into one another.

use itertools::Itertools;

use super::requirement::{Bound, Requirement};
use super::space::{ClaimRule, TreeSpace};
use crate::model::{GroupId, ResourceId};
use crate::{Result, Watch};

/// No chance is taken to be nearer than this to 0 or 1.
const DOUBT: f64 = 0.02;

pub struct Odds {
    /// For each group and option, the chance that it is the right one.
    pub priors: Vec<Vec<f64>>,
    /// For each requirement, group and option, the chance that the requirement then holds.
    pub passes: Vec<Vec<(GroupId, Vec<f64>)>>,
}

pub fn of(space: &TreeSpace, watch: &dyn Watch) -> Result<Odds> {
    let passes = space.requirements.iter().map(|of| passes(of, space, watch));
    let passes: Vec<_> = passes.try_collect()?;
    let mut priors = by_resources(space);
    for (group, passes) in passes.iter().flatten() {
        let best = passes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let prior = &mut priors[group.index()];
        prior.iter_mut().zip(passes).for_each(|(own, pass)| *own *= (pass / best).max(DOUBT));
        normalise(prior);
    }
    Ok(Odds { priors, passes })
}

fn normalise(chances: &mut [f64]) {
    let sum: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
}

/// A claim is as likely as the other groups are to leave the resource alone.
fn by_resources(space: &TreeSpace) -> Vec<Vec<f64>> {
    let own_odds = |id: GroupId| {
        let count = space[id].option_count();
        let claims = (0..count).flat_map(|option| space[id].claims(option)).sorted_unstable();
        let odds = claims.dedup_with_count().map(|(claimants, &resource)| {
            let share = (claimants as f64 / count as f64).min(1.0 - DOUBT);
            (resource, share / (1.0 - share))
        });
        odds.collect_vec()
    };
    let own = space.group_ids().map(own_odds).collect_vec();
    let unclaimed = |quota: &ClaimRule| if *quota == ClaimRule::Optional { 1.0 } else { DOUBT };
    let mut all = space.quotas.iter().map(unclaimed).collect_vec();
    own.iter().flatten().for_each(|(resource, odds)| all[resource.index()] += odds);

    let prior = |(id, own): (GroupId, &Vec<_>)| {
        let log_chance = |option| {
            let rivalry = |resource| {
                let place = own.partition_point(|(of, _)| of < resource);
                let (resource, odds): (ResourceId, f64) = own[place];
                libm::log(all[resource.index()] - odds)
            };
            -space[id].claims(option).iter().map(rivalry).sum::<f64>()
        };
        let logs = (0..space[id].option_count()).map(log_chance).collect_vec();
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let mut prior = logs.iter().map(|log| libm::exp(log - best)).collect_vec();
        normalise(&mut prior);
        prior
    };
    space.group_ids().zip(&own).map(prior).collect()
}

fn passes(
    requirement: &Requirement,
    space: &TreeSpace,
    watch: &dyn Watch,
) -> Result<Vec<(GroupId, Vec<f64>)>> {
    let groups = requirement.groups();
    let of_group = |&id: &GroupId| {
        watch.checkpoint()?;
        let passes = match requirement {
            Requirement::Alternatives(alternatives) => {
                let mut fails = vec![1.0; space[id].option_count()];
                for bounds in alternatives {
                    let chances = bounds.iter().map(|of| chance(of, id)).collect_vec();
                    for (option, fails) in fails.iter_mut().enumerate() {
                        *fails *= 1.0 - chances.iter().map(|of| of(option)).product::<f64>();
                    }
                }
                fails.into_iter().map(|fails| 1.0 - fails).collect()
            }
            Requirement::Rows { columns, rows } => {
                let own = columns.iter().positions(|(group, _)| *group == id).collect_vec();
                let counts =
                    rows.iter().counts_by(|row| own.iter().map(|&at| row[at]).collect_vec());
                let others = groups.iter().filter(|&&other| other != id);
                let room: f64 = others.map(|&other| space[other].option_count() as f64).product();
                let pass = |row: &Vec<_>| {
                    let key = own.iter().map(|&at| row[columns[at].1]).collect_vec();
                    (counts.get(&key).map_or(0.0, |&count| count as f64) / room).min(1.0)
                };
                space[id].rows.iter().map(pass).collect()
            }
        };
        Ok((id, passes))
    };
    groups.iter().map(of_group).collect()
}

/// The chance that a bound holds, for each option of one group. The other groups' sum is taken to
/// be spread evenly.
fn chance(bound: &Bound, group: GroupId) -> impl Fn(usize) -> f64 {
    let (own, span) = (bound.weights(group), bound.span(|other| other != group));
    move |option| {
        let weight = own.map_or(0, |weights| weights[option]);
        let (least, most) = ((bound.least - weight).max(0), (bound.most - weight).min(span));
        let inside = (most - least + 1).max(0) as f64 / (span + 1) as f64;
        if bound.is_negated { 1.0 - inside } else { inside }
    }
}
