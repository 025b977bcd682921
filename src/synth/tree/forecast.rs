//! How many coins a solution's path can be expected to toss, for a given order.
//!
//! The forecast looks at no board. It knows, of each resource, which share of its possible claims
//! comes before a visit, and takes that as the chance that the resource is gone. Suppose that an
//! option is the right one. A bit is then a coin if some option in the other half survives.

use itertools::Itertools;
use smallvec::SmallVec;

use super::branching::{Branching, RegisterVisit, Subtrie};
use super::odds::{self, Odds};
use super::requirement::{Requirement, heaviest};
use super::space::{ClaimRule, TreeSpace};
use crate::model::{GroupId, ResourceId};
use crate::{Result, Watch};

/// A group with more options is judged on this many.
const SAMPLES: usize = 12;

/// A rival that is less likely than this to survive is not looked into.
const NEGLIGIBLE: f64 = 1e-3;

/// Sums that grow as visits are made. Resource `r` has its claims' share at `2r` and their number
/// at `2r + 1`, and the requirements' sums follow.
#[derive(Clone)]
pub struct Meters(Vec<f64>);

pub struct CoinForecast {
    outlooks: Vec<GroupForecast>,
    meters: usize,
}

/// All that the forecast knows of one group.
#[derive(Default)]
struct GroupForecast {
    width: usize,
    /// Options that stand for the right one, each with its chance.
    samples: Vec<(usize, f64)>,
    /// By height and prefix, the places in `contests` that a branch claims and its parent does not.
    fresh: Vec<Vec<SmallVec<[u32; 4]>>>,
    contests: Vec<ResourceView>,
    /// For each bit, or for a group without bits, what deciding it adds to the meters.
    advances: Vec<Vec<(usize, f64)>>,
    tests: Vec<Filter>,
    balances: Vec<Balance>,
}

/// A resource, as one group sees it. Each pair is a share of claims and their number.
struct ResourceView {
    meter: usize,
    is_needed: bool,
    others: [f64; 2],
    /// For each height, the group's own claims from that height up.
    own: Vec<[f64; 2]>,
}

/// A requirement that takes effect once its `others` are decided.
struct Filter {
    meter: usize,
    others: f64,
    passes: Vec<f64>,
}

/// An equation, which rules out more as the span of the undecided `others` shrinks.
struct Balance {
    meter: usize,
    others: f64,
    weights: Vec<f64>,
}

impl CoinForecast {
    pub fn new(space: &TreeSpace, watch: &dyn Watch) -> Result<Self> {
        let Odds { priors, passes } = odds::of(space, watch)?;
        let outlook =
            |(group, prior): (_, &Vec<f64>)| GroupForecast::new(group, prior, &space.quotas);
        let mut outlooks = space.groups.iter().zip(&priors).map(outlook).collect_vec();
        let mut totals = vec![0.0; 2 * space.quotas.len()];
        let advances = outlooks.iter().flat_map(|outlook| outlook.advances.iter().flatten());
        advances.for_each(|&(meter, amount)| totals[meter] += amount);
        for contest in outlooks.iter_mut().flat_map(|outlook| &mut outlook.contests) {
            contest.others = [0, 1].map(|at| totals[contest.meter + at] - contest.own[0][at]);
        }

        let mut forecast = Self { outlooks, meters: totals.len() };
        for (requirement, passes) in space.requirements.iter().zip(passes) {
            forecast.add(requirement, passes);
        }
        Ok(forecast)
    }

    fn add(&mut self, requirement: &Requirement, passes: Vec<(GroupId, Vec<f64>)>) {
        if let Requirement::Alternatives(alternatives) = requirement
            && let [bounds] = &alternatives[..]
            && bounds.iter().all(|bound| bound.least == bound.most && !bound.is_negated)
        {
            for bound in bounds.iter().filter(|bound| !bound.terms.is_empty()) {
                let (meter, span) = (self.new_meter(), bound.span(|_| true));
                for (group, weights) in &bound.terms {
                    let (outlook, own) = (&mut self.outlooks[group.index()], heaviest(weights));
                    let weights = weights.iter().map(|&weight| weight as f64).collect();
                    outlook.advances[0].push((meter, own as f64));
                    outlook.balances.push(Balance { meter, others: (span - own) as f64, weights });
                }
            }
            return;
        }
        let (meter, others) = (self.new_meter(), passes.len() as f64 - 1.0);
        for (group, passes) in passes {
            let outlook = &mut self.outlooks[group.index()];
            outlook.advances[0].push((meter, 1.0));
            outlook.tests.push(Filter { meter, others, passes });
        }
    }

    fn new_meter(&mut self) -> usize {
        self.meters += 1;
        self.meters - 1
    }

    pub fn start(&self) -> Meters {
        Meters(vec![0.0; self.meters])
    }

    fn advances(&self, visit: &RegisterVisit) -> impl Iterator<Item = &(usize, f64)> {
        let bits = visit.bits.start..visit.bits.end.max(1);
        self.outlooks[visit.group.index()].advances[bits].iter().flatten()
    }

    pub fn advance(&self, meters: &mut Meters, visit: &RegisterVisit) {
        self.advances(visit).for_each(|&(meter, amount)| meters.0[meter] += amount);
    }

    /// Whether the visit touches any meter that has moved.
    pub fn depends_on(&self, visit: &RegisterVisit, meters: &Meters) -> bool {
        let whole = RegisterVisit { bits: 0..visit.bits.end, ..*visit };
        self.advances(&whole).any(|&(meter, _)| meters.0[meter] > 0.0)
    }

    pub fn total_coins(&self, order: &[RegisterVisit]) -> f64 {
        let mut meters = self.start();
        let coins = |visit| {
            let coins = self.coins(visit, &meters);
            self.advance(&mut meters, visit);
            coins
        };
        order.iter().map(coins).sum()
    }

    /// The coins of one visit, after the visits that `meters` has seen.
    pub fn coins(&self, visit: &RegisterVisit, meters: &Meters) -> f64 {
        if visit.bits.is_empty() {
            return 0.0;
        }
        let outlook = &self.outlooks[visit.group.index()];
        let mut duel = Duel::new(outlook, visit.bits.end, meters);
        outlook.samples.iter().map(|&(option, chance)| chance * duel.coins(option, visit)).sum()
    }
}

impl GroupForecast {
    fn new(group: &Branching, prior: &[f64], quotas: &[ClaimRule]) -> Self {
        let (width, resources) = (group.width(), group.resources());
        let contest = |resource: &ResourceId| ResourceView {
            meter: 2 * resource.index(),
            is_needed: quotas[resource.index()] != ClaimRule::Optional,
            others: [0.0; 2],
            own: vec![[0.0; 2]; width.max(1) + 1],
        };
        let mut contests = resources.iter().map(contest).collect_vec();
        let (mut fresh, mut advances) = (vec![], vec![]);
        // The top bit also reveals what every option claims.
        for height in 0..width.max(1) {
            let mut shares = vec![None; resources.len()];
            let claims = |branch: Subtrie| {
                let chance: f64 = prior[group.options(branch)].iter().sum();
                let place = |resource| {
                    let place = resources.binary_search(&resource).expect("it is the group's");
                    *shares[place].get_or_insert(0.0) += chance;
                    place as u32
                };
                group.new_claims(branch, height + 1).map(place).collect()
            };
            fresh.push(group.branches(height).map(claims).collect());
            let mut advance = vec![];
            for (contest, share) in contests.iter_mut().zip(shares) {
                let Some(share) = share else { continue };
                advance.extend([(contest.meter, share), (contest.meter + 1, 1.0)]);
                contest.own[..=height]
                    .iter_mut()
                    .for_each(|own| *own = [own[0] + share, own[1] + 1.0]);
            }
            advances.push(advance);
        }
        Self { width, samples: samples(prior), fresh, contests, advances, ..Self::default() }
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
struct Duel<'a> {
    outlook: &'a GroupForecast,
    /// For each contest, the chance that no other group has claimed it, and whether none can later.
    standings: SmallVec<[(f64, bool); 64]>,
    /// For each contest, whether the right option claims it.
    is_own: SmallVec<[bool; 64]>,
    /// For each option, the chance that it passes the tests that are due. Empty if none is.
    passes: SmallVec<[f64; 16]>,
    /// Each equation that has begun, with one more than the span of its undecided groups.
    slacks: SmallVec<[(&'a [f64], f64); 4]>,
    right: usize,
}

impl<'a> Duel<'a> {
    fn new(outlook: &'a GroupForecast, top: usize, Meters(meters): &Meters) -> Self {
        let standing = |ResourceView { meter, is_needed, others, own }: &ResourceView| {
            let [share, count] = [0, 1].map(|at| meters[meter + at] - own[top][at]);
            let whole = others[0].max(if *is_needed { NEGLIGIBLE * NEGLIGIBLE } else { 1.0 });
            ((1.0 - share / whole).max(0.0), *is_needed && count == others[1])
        };
        let mut passes = SmallVec::new();
        for test in outlook.tests.iter().filter(|test| meters[test.meter] == test.others) {
            passes.resize(test.passes.len(), 1.0);
            passes.iter_mut().zip(&test.passes).for_each(|(all, one)| *all *= one);
        }
        let begun = outlook.balances.iter().filter(|balance| meters[balance.meter] > 0.0);
        let slacks =
            begun.map(|of| (&of.weights[..], (of.others - meters[of.meter]).max(0.0) + 1.0));
        Self {
            outlook,
            standings: outlook.contests.iter().map(standing).collect(),
            is_own: SmallVec::from_elem(false, outlook.contests.len()),
            passes,
            slacks: slacks.collect(),
            right: 0,
        }
    }

    fn coins(&mut self, right: usize, visit: &RegisterVisit) -> f64 {
        let (mut coins, mut owed) = (0.0, 0);
        self.right = right;
        self.is_own.fill(false);
        for height in 0..visit.bits.end.min(self.outlook.width) {
            let branch = Subtrie::around(right, height);
            for &contest in &self.outlook.fresh[height][branch.prefix] {
                self.is_own[contest as usize] = true;
                owed += usize::from(self.standings[contest as usize].1);
            }
            if height >= visit.bits.start {
                coins += self.survives(branch.sibling(), owed);
            }
        }
        coins
    }

    /// The chance that the branch has an open option. That must make `owed` more of the right
    /// option's claims, since no later group can.
    fn survives(&self, branch: Subtrie, mut owed: usize) -> f64 {
        let Some(fresh) = self.outlook.fresh[branch.height].get(branch.prefix) else { return 0.0 };
        let mut chance = 1.0;
        for &contest in fresh {
            let (free, is_last) = self.standings[contest as usize];
            match self.is_own[contest as usize] {
                true => owed -= usize::from(is_last),
                false => chance *= if is_last { 0.0 } else { free },
            }
        }
        if chance < NEGLIGIBLE || (branch.height == 0 && owed > 0) {
            return 0.0;
        }
        if branch.height > 0 {
            let [low, high] = [false, true].map(|bit| self.survives(branch.half(bit), owed));
            return chance * (low + high - low * high);
        }
        let fits = |&(weights, slack): &(&[f64], f64)| {
            (1.0 - (weights[branch.prefix] - weights[self.right]).abs() / slack).max(0.0)
        };
        let passes = self.passes.get(branch.prefix).unwrap_or(&1.0);
        chance * passes * self.slacks.iter().map(fits).product::<f64>()
    }
}
