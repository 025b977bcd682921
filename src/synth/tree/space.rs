//! A model as the tree sees it: registers, the resources that they compete for, and other rules.

use std::ops::Index;

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::branching::Branching;
use super::requirement::Requirement;
use crate::layout::{Field, Layout};
use crate::model::{
    Constraint, Demand, GroupId, Groups, MAX_OPTIONS, Model, ResourceId, Value, VariableId,
};
use crate::synth::order::cheap_order;
use crate::synth::truth_table::TruthTable;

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

pub struct TreeSpace {
    pub groups: Vec<Branching>,
    /// One for each resource. No option lists one whose quota cannot be missed.
    pub quotas: Vec<ClaimRule>,
    pub requirements: Vec<Requirement>,
    /// Whether some group has no option, or a needed resource no claimant. An empty group is given
    /// one option, and the oracle must reject that.
    pub is_void: bool,
}

type OptionList = Vec<(Vec<Value>, Vec<ResourceId>)>;

impl TreeSpace {
    pub fn new(model: &Model) -> Self {
        let view = Groups::listing(model, |of| listing_limit(of, MAX_LISTED), |_| true);
        let allowed = Allowed::new(model);
        let mut options = view.ids().map(|id| allowed.options(&view, id)).collect_vec();
        let mut is_void = false;
        for (id, options) in view.ids().zip(&mut options).filter(|(_, of)| of.is_empty()) {
            is_void = true;
            options.push((vec![Value(0); view[id].variables().len()], vec![]));
        }

        let quotas = quotas(&view);
        let contested = contested(&options, &quotas);
        is_void |= contested.contains(&None);
        for (_, claims) in options.iter_mut().flatten() {
            claims.retain(|resource| contested[resource.index()] == Some(true));
        }
        let branching = |(id, options)| Branching::new(view[id].variables().to_vec(), options);
        let mut groups = view.ids().zip(options).map(branching).collect_vec();

        // A requirement reads a variable's bits, which are cheapest in their natural order.
        let left = view.left().iter().map(|&id| model.constraint(id)).collect_vec();
        let mut is_read = vec![false; groups.len()];
        for variable in left.iter().flat_map(|constraint| constraint.variables()) {
            is_read[view.home(variable).0.index()] = true;
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for (group, _) in groups.iter_mut().zip(is_read).filter(|(_, is_read)| !is_read) {
            *group = clustered(group, &view, &mut random);
        }
        let requirement = |constraint| Requirement::of(constraint, model, &view, &groups);
        let requirements = left.into_iter().map(requirement).collect();
        Self { groups, quotas, requirements, is_void }
    }

    pub fn group_ids(&self) -> impl ExactSizeIterator<Item = GroupId> + Clone + use<> {
        (0..self.groups.len()).map(GroupId::new)
    }

    /// The options, and the places that groups have in requirements.
    pub fn size(&self) -> usize {
        let places = self.requirements.iter().map(|requirement| requirement.groups().len());
        self.groups.iter().map(Branching::option_count).chain(places).sum()
    }

    pub fn layout(&self) -> Layout {
        let field = |group: &Branching| Field::Table {
            variables: group.variables.clone(),
            rows: group.rows.clone(),
        };
        Layout { fields: self.groups.iter().map(field).collect() }
    }
}

impl Index<GroupId> for TreeSpace {
    type Output = Branching;

    fn index(&self, id: GroupId) -> &Branching {
        &self.groups[id.index()]
    }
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
            for (row, _) in unfiltered.options(&whole, id) {
                for (variable, value) in whole[id].variables().iter().zip(row) {
                    values[variable.index()][value.index()] = true;
                }
            }
        }
        Self { values, ..unfiltered }
    }

    fn options(&self, view: &Groups, id: GroupId) -> OptionList {
        let is_allowed = |(variable, value): (&VariableId, &Value)| {
            let is_free = |resource: ResourceId| {
                self.holders[resource.index()].as_ref().is_none_or(|by| by.contains(variable))
            };
            self.values[variable.index()][value.index()]
                && view.claims(*variable, *value).all(is_free)
        };
        let group = &view[id];
        (0..group.option_count())
            .filter(|&option| group.variables().iter().zip(group.option(option)).all(is_allowed))
            .map(|option| (group.option(option).to_vec(), view.option_claims(id, option).collect()))
            .collect()
    }
}

fn quotas(view: &Groups) -> Vec<ClaimRule> {
    let quota = |demand: &Demand| match demand {
        Demand::ExactlyOnce => ClaimRule::Once,
        Demand::AtMostOnce => ClaimRule::Optional,
    };
    let mut quotas = view.demands().iter().map(quota).collect_vec();
    view.permutations().iter().for_each(|line| quotas[line.range.clone()].fill(ClaimRule::Odd));
    quotas
}

/// For each resource, whether the options taken can miss its quota, or `None` if they all do. Of
/// resources that the same options claim, only the first counts.
fn contested(groups: &[OptionList], quotas: &[ClaimRule]) -> Vec<Option<bool>> {
    let mut claimants = vec![vec![]; quotas.len()];
    for (group, options) in groups.iter().enumerate() {
        for (option, (_, claims)) in options.iter().enumerate() {
            claims.iter().for_each(|resource| claimants[resource.index()].push((group, option)));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let judge = |(claimants, &quota): (Vec<(usize, usize)>, _)| {
        let is_optional = quota == ClaimRule::Optional;
        let Some(&(first, _)) = claimants.first() else { return is_optional.then_some(false) };
        let is_alone = claimants.iter().all(|&(group, _)| group == first);
        let is_met = is_alone && (is_optional || claimants.len() == groups[first].len());
        Some(!is_met && seen.insert((claimants, quota as u8)))
    };
    claimants.into_iter().zip(quotas).map(judge).collect()
}

/// Numbers the options so that neighbours claim alike. A resource counts for each of the group's
/// variables that can claim it, so a pair in a row splits by its digits first, and then by their
/// order: the row can then settle the one, and the columns the other.
fn clustered(group: &Branching, view: &Groups, random: &mut ChaCha8Rng) -> Branching {
    let claimed = |row: &Vec<Value>| {
        let values = group.variables.iter().copied().zip(row.clone());
        values.flat_map(|(id, value)| view.claims(id, value).map(move |resource| (resource, id)))
    };
    let claimants = group.rows.iter().flat_map(claimed).sorted_unstable().dedup();
    let function = |(resource, _)| {
        let claims = |option| group.claims(option).binary_search(&resource).is_ok();
        TruthTable::from_fn(group.option_count(), claims)
    };
    let functions = claimants.map(function).collect_vec();
    group.reordered(&cheap_order(group.option_count(), &functions.iter().collect_vec(), random))
}
