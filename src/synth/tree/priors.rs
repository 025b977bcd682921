//! Rough chances of each option, from the groups beside it as they stand. They steer the order and
//! nothing else, and are never fed back into one another.

use itertools::Itertools;

use super::space::{ClaimRule, TreeSpace};
use crate::model::{GroupId, ResourceId};
use crate::synth::space::{GroupRule, GroupSum};
use crate::{Result, Watch};

/// No chance is taken to be nearer than this to 0 or 1.
const DOUBT: f64 = 0.02;

pub struct Priors {
    /// For each group and option, the chance that it is the right one.
    pub priors: Vec<Vec<f64>>,
    /// For each rule, group and option, the chance that the rule then holds.
    pub passes: Vec<Vec<(GroupId, Vec<f64>)>>,
}

pub fn of(tree: &TreeSpace, watch: &dyn Watch) -> Result<Priors> {
    let passes = tree.rules.iter().map(|of| passes(of, tree, watch));
    let passes: Vec<_> = passes.try_collect()?;
    let mut priors = by_resources(tree);
    for (group, passes) in passes.iter().flatten() {
        let best = passes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let prior = &mut priors[group.index()];
        prior.iter_mut().zip(passes).for_each(|(own, pass)| *own *= (pass / best).max(DOUBT));
        normalise(prior);
    }
    Ok(Priors { priors, passes })
}

fn normalise(chances: &mut [f64]) {
    let sum: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
}

/// A claim is as likely as the other groups are to leave the resource alone.
fn by_resources(tree: &TreeSpace) -> Vec<Vec<f64>> {
    let own_odds = |id: GroupId| {
        let count = tree[id].option_count();
        let claims = (0..count).flat_map(|option| tree[id].claims(option)).sorted_unstable();
        let odds = claims.dedup_with_count().map(|(claimants, &resource)| {
            let share = (claimants as f64 / count as f64).min(1.0 - DOUBT);
            (resource, share / (1.0 - share))
        });
        odds.collect_vec()
    };
    let own = tree.group_ids().map(own_odds).collect_vec();
    let unclaimed = |rule: &ClaimRule| if *rule == ClaimRule::Optional { 1.0 } else { DOUBT };
    let mut all = tree.claim_rules.iter().map(unclaimed).collect_vec();
    own.iter().flatten().for_each(|(resource, odds)| all[resource.index()] += odds);

    let prior = |(id, own): (GroupId, &Vec<_>)| {
        let log_chance = |option| {
            let rivalry = |resource| {
                let place = own.partition_point(|(of, _)| of < resource);
                let (resource, odds): (ResourceId, f64) = own[place];
                libm::log(all[resource.index()] - odds)
            };
            -tree[id].claims(option).iter().map(rivalry).sum::<f64>()
        };
        let logs = (0..tree[id].option_count()).map(log_chance).collect_vec();
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let mut prior = logs.iter().map(|log| libm::exp(log - best)).collect_vec();
        normalise(&mut prior);
        prior
    };
    tree.group_ids().zip(&own).map(prior).collect()
}

fn passes(
    rule: &GroupRule,
    tree: &TreeSpace,
    watch: &dyn Watch,
) -> Result<Vec<(GroupId, Vec<f64>)>> {
    let groups = rule.groups();
    let of_group = |&id: &GroupId| {
        watch.checkpoint()?;
        let passes = match rule {
            GroupRule::Alternatives(alternatives) => {
                let mut fails = vec![1.0; tree[id].option_count()];
                for sums in alternatives {
                    let chances = sums.iter().map(|of| chance(of, id)).collect_vec();
                    for (option, fails) in fails.iter_mut().enumerate() {
                        *fails *= 1.0 - chances.iter().map(|of| of(option)).product::<f64>();
                    }
                }
                fails.into_iter().map(|fails| 1.0 - fails).collect()
            }
            GroupRule::Rows { columns, rows } => {
                let own = columns.iter().positions(|(group, _)| *group == id).collect_vec();
                let counts =
                    rows.iter().counts_by(|row| own.iter().map(|&at| row[at]).collect_vec());
                let others = groups.iter().filter(|&&other| other != id);
                let room: f64 = others.map(|&other| tree[other].option_count() as f64).product();
                let pass = |row: &[_]| {
                    let key = own.iter().map(|&at| row[columns[at].1]).collect_vec();
                    (counts.get(&key).map_or(0.0, |&count| count as f64) / room).min(1.0)
                };
                tree.space.group(id).options().map(pass).collect()
            }
        };
        Ok((id, passes))
    };
    groups.iter().map(of_group).collect()
}

/// The chance that a sum holds, for each option of one group. The other groups' sum is taken to
/// be spread evenly.
fn chance(sum: &GroupSum, group: GroupId) -> impl Fn(usize) -> f64 {
    let (own, span) = (sum.weights(group), sum.span(|other| other != group));
    move |option| {
        let weight = own.map_or(0, |weights| weights[option]);
        let (least, most) = ((sum.least - weight).max(0), (sum.most - weight).min(span));
        let inside = (most - least + 1).max(0) as f64 / (span + 1) as f64;
        if sum.is_negated { 1.0 - inside } else { inside }
    }
}
