//! How many coins a solution's path can be expected to toss, for a given order.
//!
//! The forecast looks at no board. It knows, of each resource, which share of its possible claims
//! comes before a visit, and takes that as the chance that the resource is gone. Suppose that an
//! option is the right one. A bit is then a coin if some option in the other half survives.

use itertools::Itertools;
use smallvec::SmallVec;

use super::branching::{Branching, RegisterVisit, Subtrie};
use super::priors::Priors;
use super::space::{ClaimRule, TreeSpace};
use crate::model::{GroupId, ResourceId};
use crate::synth::space::{GroupRule, heaviest};

/// A group with more options is judged on this many.
const SAMPLES: usize = 12;

/// A rival that is less likely than this to survive is not looked into.
const NEGLIGIBLE: f64 = 1e-3;

/// Sums that grow as visits are made. Resource `r` has its claims' share at `2r` and their number
/// at `2r + 1`, and the rules' sums follow.
#[derive(Clone)]
pub struct RunningShares(Vec<f64>);

pub struct CoinForecast {
    groups: Vec<GroupForecast>,
    slots: usize,
}

/// All that the forecast knows of one group.
#[derive(Default)]
struct GroupForecast {
    width: usize,
    /// Options that stand for the right one, each with its chance.
    samples: Vec<(usize, f64)>,
    /// By height and prefix, the places in `resources` that a branch claims and its parent does not.
    fresh: Vec<Vec<SmallVec<[u32; 4]>>>,
    resources: Vec<ResourceView>,
    /// For each bit, or for a group without bits, what deciding it adds to the shares.
    advances: Vec<Vec<(usize, f64)>>,
    tests: Vec<Filter>,
    equations: Vec<Equation>,
}

/// A resource, as one group sees it. Each pair is a share of claims and their number.
struct ResourceView {
    slot: usize,
    is_needed: bool,
    others: [f64; 2],
    /// For each height, the group's own claims from that height up.
    own: Vec<[f64; 2]>,
}

/// A rule that takes effect once its `others` are decided.
struct Filter {
    slot: usize,
    others: f64,
    passes: Vec<f64>,
}

/// An equation, which rules out more as the span of the undecided `others` shrinks.
struct Equation {
    slot: usize,
    others: f64,
    weights: Vec<f64>,
}

impl CoinForecast {
    pub fn new(tree: &TreeSpace, Priors { priors, passes }: &Priors) -> Self {
        let forecast =
            |(group, prior): (_, &Vec<f64>)| GroupForecast::new(group, prior, &tree.claim_rules);
        let mut groups = tree.branchings.iter().zip(priors).map(forecast).collect_vec();
        let mut totals = vec![0.0; 2 * tree.claim_rules.len()];
        let advances = groups.iter().flat_map(|forecast| forecast.advances.iter().flatten());
        advances.for_each(|&(slot, amount)| totals[slot] += amount);
        for resource in groups.iter_mut().flat_map(|forecast| &mut forecast.resources) {
            resource.others = [0, 1].map(|at| totals[resource.slot + at] - resource.own[0][at]);
        }

        let mut forecast = Self { groups, slots: totals.len() };
        for (rule, passes) in tree.rules.iter().zip(passes) {
            forecast.add(rule, passes);
        }
        // Nothing is known of a formula but its groups.
        for sum in tree.sums.iter().filter(|sum| sum.tries_options && !sum.is_bound) {
            let even = |id: GroupId| (id, vec![0.5; tree[id].option_count()]);
            forecast.add_filter(&sum.groups().into_iter().map(even).collect_vec());
        }
        forecast
    }

    fn add(&mut self, rule: &GroupRule, passes: &[(GroupId, Vec<f64>)]) {
        if let GroupRule::Alternatives(alternatives) = rule
            && let [sums] = &alternatives[..]
            && sums.iter().all(|sum| sum.least == sum.most && !sum.is_negated)
        {
            for sum in sums.iter().filter(|sum| !sum.terms.is_empty()) {
                let (slot, span) = (self.new_slot(), sum.span(|_| true));
                for (group, weights) in &sum.terms {
                    let (forecast, own) = (&mut self.groups[group.index()], heaviest(weights));
                    let weights = weights.iter().map(|&weight| weight as f64).collect();
                    forecast.advances[0].push((slot, own as f64));
                    forecast.equations.push(Equation {
                        slot,
                        others: (span - own) as f64,
                        weights,
                    });
                }
            }
            return;
        }
        self.add_filter(passes);
    }

    fn add_filter(&mut self, passes: &[(GroupId, Vec<f64>)]) {
        let (slot, others) = (self.new_slot(), passes.len() as f64 - 1.0);
        for (group, passes) in passes {
            let forecast = &mut self.groups[group.index()];
            forecast.advances[0].push((slot, 1.0));
            forecast.tests.push(Filter { slot, others, passes: passes.clone() });
        }
    }

    fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    pub fn start(&self) -> RunningShares {
        RunningShares(vec![0.0; self.slots])
    }

    fn advances(&self, visit: &RegisterVisit) -> impl Iterator<Item = &(usize, f64)> {
        let bits = visit.bits.start..visit.bits.end.max(1);
        self.groups[visit.group.index()].advances[bits].iter().flatten()
    }

    pub fn advance(&self, shares: &mut RunningShares, visit: &RegisterVisit) {
        self.advances(visit).for_each(|&(slot, amount)| shares.0[slot] += amount);
    }

    /// Whether the visit touches any slot that has moved.
    pub fn depends_on(&self, visit: &RegisterVisit, shares: &RunningShares) -> bool {
        let whole = RegisterVisit { bits: 0..visit.bits.end, ..*visit };
        self.advances(&whole).any(|&(slot, _)| shares.0[slot] > 0.0)
    }

    pub fn total_coins(&self, order: &[RegisterVisit]) -> f64 {
        let mut shares = self.start();
        let coins = |visit| {
            let coins = self.coins(visit, &shares);
            self.advance(&mut shares, visit);
            coins
        };
        order.iter().map(coins).sum()
    }

    /// The coins of one visit, after the visits that `shares` has seen.
    pub fn coins(&self, visit: &RegisterVisit, shares: &RunningShares) -> f64 {
        if visit.bits.is_empty() {
            return 0.0;
        }
        let forecast = &self.groups[visit.group.index()];
        let mut estimate = SurvivalEstimate::new(forecast, visit.bits.end, shares);
        forecast
            .samples
            .iter()
            .map(|&(option, chance)| chance * estimate.coins(option, visit))
            .sum()
    }
}

impl GroupForecast {
    fn new(group: &Branching, prior: &[f64], claim_rules: &[ClaimRule]) -> Self {
        let (width, ids) = (group.width(), group.resources());
        let resource = |resource: &ResourceId| ResourceView {
            slot: 2 * resource.index(),
            is_needed: claim_rules[resource.index()] != ClaimRule::Optional,
            others: [0.0; 2],
            own: vec![[0.0; 2]; width.max(1) + 1],
        };
        let mut resources = ids.iter().map(resource).collect_vec();
        let (mut fresh, mut advances) = (vec![], vec![]);
        // The top bit also reveals what every option claims.
        for height in 0..width.max(1) {
            let mut shares = vec![None; ids.len()];
            let claims = |branch: Subtrie| {
                let chance: f64 = prior[group.options(branch)].iter().sum();
                let place = |resource| {
                    let place = ids.binary_search(&resource).expect("it is the group's");
                    *shares[place].get_or_insert(0.0) += chance;
                    place as u32
                };
                group.new_claims(branch, height + 1).map(place).collect()
            };
            fresh.push(group.branches(height).map(claims).collect());
            let mut advance = vec![];
            for (resource, share) in resources.iter_mut().zip(shares) {
                let Some(share) = share else { continue };
                advance.extend([(resource.slot, share), (resource.slot + 1, 1.0)]);
                resource.own[..=height]
                    .iter_mut()
                    .for_each(|own| *own = [own[0] + share, own[1] + 1.0]);
            }
            advances.push(advance);
        }
        Self { width, samples: samples(prior), fresh, resources, advances, ..Self::default() }
    }
}

/// Options at even steps through the running sum of their chances.
fn samples(prior: &[f64]) -> Vec<(usize, f64)> {
    if prior.len() <= SAMPLES {
        return prior.iter().copied().enumerate().collect();
    }
    let mut sum = 0.0;
    let steps = |sum: f64| (sum * SAMPLES as f64).round();
    let hits = prior.iter().map(|chance| {
        sum += chance;
        (steps(sum) - steps(sum - chance)) / SAMPLES as f64
    });
    hits.enumerate().filter(|&(_, hits)| hits > 0.0).collect()
}

/// The right option against its rivals, at one place in the order.
struct SurvivalEstimate<'a> {
    forecast: &'a GroupForecast,
    /// For each resource, the chance that no other group has claimed it, and whether none can later.
    availability: SmallVec<[(f64, bool); 64]>,
    /// For each resource, whether the right option claims it.
    is_own: SmallVec<[bool; 64]>,
    /// For each option, the chance that it passes the tests that are due. Empty if none is.
    passes: SmallVec<[f64; 16]>,
    /// Each equation that has begun, with one more than the span of its undecided groups.
    slacks: SmallVec<[(&'a [f64], f64); 4]>,
    right: usize,
}

impl<'a> SurvivalEstimate<'a> {
    fn new(forecast: &'a GroupForecast, top: usize, RunningShares(shares): &RunningShares) -> Self {
        let availability = |ResourceView { slot, is_needed, others, own }: &ResourceView| {
            let [share, count] = [0, 1].map(|at| shares[slot + at] - own[top][at]);
            let whole = others[0].max(if *is_needed { NEGLIGIBLE * NEGLIGIBLE } else { 1.0 });
            ((1.0 - share / whole).max(0.0), *is_needed && count == others[1])
        };
        let mut passes = SmallVec::new();
        for test in forecast.tests.iter().filter(|test| shares[test.slot] == test.others) {
            passes.resize(test.passes.len(), 1.0);
            passes.iter_mut().zip(&test.passes).for_each(|(all, one)| *all *= one);
        }
        let begun =
            forecast.equations.iter().filter(|it| shares[it.slot] > 0.0 || it.others == 0.0);
        let slacks =
            begun.map(|of| (&of.weights[..], (of.others - shares[of.slot]).max(0.0) + 1.0));
        Self {
            forecast,
            availability: forecast.resources.iter().map(availability).collect(),
            is_own: SmallVec::from_elem(false, forecast.resources.len()),
            passes,
            slacks: slacks.collect(),
            right: 0,
        }
    }

    fn coins(&mut self, right: usize, visit: &RegisterVisit) -> f64 {
        let (mut coins, mut due) = (0.0, 0);
        self.right = right;
        self.is_own.fill(false);
        for height in 0..visit.bits.end.min(self.forecast.width) {
            let branch = Subtrie::around(right, height);
            for &resource in &self.forecast.fresh[height][branch.prefix] {
                self.is_own[resource as usize] = true;
                due += usize::from(self.availability[resource as usize].1);
            }
            if height >= visit.bits.start {
                coins += self.survives(branch.sibling(), due);
            }
        }
        coins
    }

    /// The chance that the branch has an open option. That must make `due` more of the right
    /// option's claims, since no later group can.
    fn survives(&self, branch: Subtrie, mut due: usize) -> f64 {
        let Some(fresh) = self.forecast.fresh[branch.height].get(branch.prefix) else { return 0.0 };
        let mut chance = 1.0;
        for &resource in fresh {
            let (free, is_last) = self.availability[resource as usize];
            match self.is_own[resource as usize] {
                true => due -= usize::from(is_last),
                false => chance *= if is_last { 0.0 } else { free },
            }
        }
        if chance < NEGLIGIBLE || (branch.height == 0 && due > 0) {
            return 0.0;
        }
        if branch.height > 0 {
            let [low, high] = [false, true].map(|bit| self.survives(branch.half(bit), due));
            return chance * (low + high - low * high);
        }
        let fits = |&(weights, slack): &(&[f64], f64)| {
            (1.0 - (weights[branch.prefix] - weights[self.right]).abs() / slack).max(0.0)
        };
        let passes = self.passes.get(branch.prefix).unwrap_or(&1.0);
        chance * passes * self.slacks.iter().map(fits).product::<f64>()
    }
}
