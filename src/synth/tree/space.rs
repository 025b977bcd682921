//! A model as the tree sees it: registers, the resources that they compete for, and other rules.

use std::ops::Index;

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::branching::Branching;
use crate::index::index_type;
use crate::model::{
    Constraint, Demand, GroupId, Groups, MAX_OPTIONS, Model, ResourceId, Value, VariableId,
};
use crate::synth::lookup::{TruthTable, cheap_order};
use crate::synth::space::{ComputedSum, GroupRule, Space};
use crate::synth::{Encoding, Level};

index_type! {
    /// A place in a tree's sums.
    SumId
}

index_type! {
    /// A place in a tree's rules.
    RuleId
}

/// A cage with more fillings is decided digit by digit. That takes adders and sees clashes later,
/// but it is linear in the cells, and each cell can wait for its own lines.
const MAX_LISTED: usize = 128;

/// How often a resource may be claimed, and what shows that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimRule {
    /// Once, in a permutation, where an odd count of each resource is proof enough.
    Odd,
    /// Once, and each claim has to find it free.
    Once,
    /// As `Once`, or never.
    Optional,
}

pub struct TreeSpace<'a> {
    pub space: Space<'a>,
    pub branchings: Vec<Branching>,
    /// One for each resource. No option lists one whose rule cannot be broken.
    pub claim_rules: Vec<ClaimRule>,
    pub rules: Vec<GroupRule>,
    /// The formulas and the objective's bound, which are not among the rules.
    pub sums: Vec<ComputedSum>,
    /// Whether some group has no option, or a needed resource no claimant. The oracle must then
    /// reject every state.
    pub is_void: bool,
}

/// For each option of a group, what it claims.
type OptionClaims = Vec<Vec<ResourceId>>;

impl<'a> TreeSpace<'a> {
    pub fn new(model: &'a Model, level: Level) -> Self {
        let mut groups = Groups::listing(model, |of| listing_limit(of, MAX_LISTED), |_| true);
        let allowed = Allowed::new(model);
        let mut claims = vec![];
        for id in groups.ids() {
            let options = allowed.options(&groups, id);
            let own = options.iter().map(|&option| groups.option_claims(id, option).collect());
            claims.push(own.pad_using(1, |_| vec![]).collect_vec());
            groups[id].reorder(&options);
        }
        let claim_rules = claim_rules(&groups);
        let contested = contested(&claims, &claim_rules);
        for own in claims.iter_mut().flatten() {
            own.retain(|resource| contested[resource.index()] == Some(true));
        }

        let mut is_read = vec![false; claims.len()];
        for variable in groups.left().iter().flat_map(|&id| model.constraint(id).variables()) {
            is_read[groups.home(variable).0.index()] = true;
        }
        let (mut random, mut rules) = (ChaCha8Rng::seed_from_u64(0), vec![]);
        for (id, claims) in groups.ids().zip(&mut claims) {
            // A rule reads a variable's bits, which are cheapest in their natural order.
            if is_read[id.index()] {
                rules.extend(leave_to_gates(model, &mut groups, id, claims));
            } else if groups[id].option_count() > 0 {
                let order = clustered(&groups, id, claims, &mut random);
                *claims = order.iter().map(|&old| claims[old].clone()).collect();
                groups[id].reorder(&order);
            }
        }

        let space = Space::new(model, Encoding::Tree, level, groups);
        let mut sums = vec![];
        for &id in space.groups.left() {
            let rule = model.normal_form(id).into_rule();
            let rule = rule.and_then(|rule| GroupRule::new(&rule, model, &space.groups));
            let is_computed = rule.is_none() || model.bound() == Some(id);
            match is_computed.then(|| ComputedSum::of(&space, id)).flatten() {
                Some(own) => sums.extend(own),
                None => rules.extend(rule),
            }
        }
        let is_void = space.is_void || contested.contains(&None);
        let branchings = claims.into_iter().map(Branching::new).collect();
        Self { space, branchings, claim_rules, rules, sums, is_void }
    }

    pub fn group_ids(&self) -> impl ExactSizeIterator<Item = GroupId> + Clone + use<> {
        self.space.group_ids()
    }

    pub fn claim_rule(&self, resource: ResourceId) -> ClaimRule {
        self.claim_rules[resource.index()]
    }

    /// Whether some option claims a resource that is contested.
    pub fn has_claims(&self) -> bool {
        self.branchings.iter().any(|group| !group.resources().is_empty())
    }

    /// For each group, the rules that depend on it. One that depends on none goes to the `first`.
    pub fn rules_by_group(&self, first: Option<GroupId>) -> Vec<Vec<RuleId>> {
        let mut rules = vec![vec![]; self.branchings.len()];
        for (id, rule) in self.rules.iter().enumerate() {
            let mut groups = rule.groups();
            groups.extend(first.filter(|_| groups.is_empty()));
            groups.into_iter().for_each(|group| rules[group.index()].push(RuleId::new(id)));
        }
        rules
    }

    /// For each rule and each sum, the groups that it depends on.
    pub fn scopes(&self) -> impl Iterator<Item = Vec<GroupId>> {
        self.rules.iter().map(GroupRule::groups).chain(self.sums.iter().map(ComputedSum::groups))
    }

    /// The options, and the places that groups have in rules.
    pub fn size(&self) -> usize {
        let places = self.scopes().map(|groups| groups.len());
        self.branchings.iter().map(Branching::option_count).chain(places).sum()
    }
}

impl Index<GroupId> for TreeSpace<'_> {
    type Output = Branching;

    fn index(&self, id: GroupId) -> &Branching {
        &self.branchings[id.index()]
    }
}

/// A group that has one option left, and was not given, would be a constant in the rules that read
/// it: a second step of deduction by the compiler. So it gets a second option, and with that a wire.
/// Returns the rule by which gates then close that option.
fn leave_to_gates(
    model: &Model,
    groups: &mut Groups,
    id: GroupId,
    claims: &mut OptionClaims,
) -> Option<GroupRule> {
    let mut other = groups[id].options().exactly_one().ok()?.to_vec();
    let place = groups[id].variables().iter().position(|&it| groups.given(it).is_none())?;
    let (forced, size) = (other[place], model.variable(groups[id].variables()[place]).size);
    other[place] = Value::new((forced.index() + 1) % size);
    groups[id].push(&other);
    claims.push(claims[0].clone());
    Some(GroupRule::Rows { columns: vec![(id, place)], rows: vec![vec![forced]] })
}

/// A clause rules out too little to be worth a register of its own.
fn listing_limit(constraint: &Constraint, most: usize) -> usize {
    if matches!(constraint, Constraint::Clause(_)) { 0 } else { most }
}

/// What is known of the values from one group at a time.
struct Allowed {
    /// For each variable and value, whether an option of the variable's group has it and claims
    /// nothing that another group always claims.
    values: Vec<Vec<bool>>,
    /// For each resource, the variables of a group whose every option claims it.
    holders: Vec<Option<Vec<VariableId>>>,
}

impl Allowed {
    fn new(model: &Model) -> Self {
        let whole = Groups::listing(model, |of| listing_limit(of, MAX_OPTIONS), |_| true);
        let mut holders = vec![None; whole.demands().len()];
        // Givens have removed options already, and to go on from there would be a second step.
        if model.variable_ids().all(|id| whole.given(id).is_none()) {
            for id in whole.ids() {
                let count = whole[id].option_count();
                let claims = (0..count).flat_map(|option| whole.option_claims(id, option));
                for (resource, _) in claims.counts().into_iter().filter(|&(_, n)| n == count) {
                    holders[resource.index()] = Some(whole[id].variables().to_vec());
                }
            }
        }
        let values = model.variables().iter().map(|of| vec![true; of.size]).collect();
        let unfiltered = Self { values, holders };
        let mut values = model.variables().iter().map(|of| vec![false; of.size]).collect_vec();
        for id in whole.ids() {
            for option in unfiltered.options(&whole, id) {
                for (variable, value) in whole[id].variables().iter().zip(whole[id].option(option))
                {
                    values[variable.index()][value.index()] = true;
                }
            }
        }
        Self { values, ..unfiltered }
    }

    /// The numbers of the group's options that are allowed.
    fn options(&self, groups: &Groups, id: GroupId) -> Vec<usize> {
        let is_allowed = |(variable, value): (&VariableId, &Value)| {
            let is_free = |resource: ResourceId| {
                self.holders[resource.index()].as_ref().is_none_or(|by| by.contains(variable))
            };
            self.values[variable.index()][value.index()]
                && groups.claims(*variable, *value).all(is_free)
        };
        let group = &groups[id];
        (0..group.option_count())
            .filter(|&option| group.variables().iter().zip(group.option(option)).all(is_allowed))
            .collect()
    }
}

fn claim_rules(groups: &Groups) -> Vec<ClaimRule> {
    let rule = |demand: &Demand| match demand {
        Demand::ExactlyOnce => ClaimRule::Once,
        Demand::AtMostOnce => ClaimRule::Optional,
    };
    let mut rules = groups.demands().iter().map(rule).collect_vec();
    groups.permutations().iter().for_each(|line| rules[line.range.clone()].fill(ClaimRule::Odd));
    rules
}

/// For each resource, whether the options taken can break its rule, or `None` if they all do. Of
/// resources that the same options claim, only the first counts.
fn contested(groups: &[OptionClaims], rules: &[ClaimRule]) -> Vec<Option<bool>> {
    let mut claimants = vec![vec![]; rules.len()];
    for (group, options) in groups.iter().enumerate() {
        for (option, claims) in options.iter().enumerate() {
            claims.iter().for_each(|resource| claimants[resource.index()].push((group, option)));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let judge = |(claimants, &rule): (Vec<(usize, usize)>, _)| {
        let is_optional = rule == ClaimRule::Optional;
        let Some(&(first, _)) = claimants.first() else { return is_optional.then_some(false) };
        let is_alone = claimants.iter().all(|&(group, _)| group == first);
        let is_met = is_alone && (is_optional || claimants.len() == groups[first].len());
        Some(!is_met && seen.insert((claimants, rule as u8)))
    };
    claimants.into_iter().zip(rules).map(judge).collect()
}

/// Numbers the options so that neighbours claim alike. A resource counts for each of the group's
/// variables that can claim it, so a pair in a row splits by its digits first, and then by their
/// order: the row can then settle the one, and the columns the other.
fn clustered(
    groups: &Groups,
    id: GroupId,
    claims: &OptionClaims,
    random: &mut ChaCha8Rng,
) -> Vec<usize> {
    let claimed = |row: &[Value]| {
        let values = groups[id].variables().iter().copied().zip(row.to_vec());
        values.flat_map(|(id, value)| groups.claims(id, value).map(move |resource| (resource, id)))
    };
    let claimants = groups[id].options().flat_map(claimed).sorted_unstable().dedup();
    let function = |(resource, _)| {
        TruthTable::from_fn(claims.len(), |option| claims[option].contains(&resource))
    };
    let functions = claimants.map(function).collect_vec();
    cheap_order(claims.len(), &functions.iter().collect_vec(), random)
}
