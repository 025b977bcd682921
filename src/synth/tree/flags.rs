//! A wire for each resource, which holds the parity of its claims so far.
//!
//! Where qubits are short, a flag gives its wire up between visits, and is looked up again from the
//! registers when it is next read.

use std::cmp::Reverse;

use itertools::Itertools;

use super::branching::{RegisterVisit, Subtrie};
use super::space::{ClaimRule, TreeSpace};
use crate::model::{GroupId, ResourceId};
use crate::synth::lookup::{Terms, TruthTable};
use crate::synth::network::{Network, Signal};
use crate::synth::script::{Script, Step, Wire};
use crate::synth::space::{Parity, Span};

#[derive(Clone, Default)]
struct Flag {
    /// Holds the XOR of the `history`, if there is a wire.
    wire: Option<Wire>,
    /// For each past visit that could claim it, its place in the order and the branches that do.
    history: Vec<(usize, TruthTable)>,
    /// The places of the visits that are still to reveal a claim, last first.
    future: Vec<usize>,
    /// Whether its count in the end is even.
    parity: Parity,
}

pub struct Flags<'a> {
    tree: &'a TreeSpace<'a>,
    order: &'a [RegisterVisit],
    flags: Vec<Flag>,
    /// The XORs of the parities that have been checked.
    checked: Span,
}

impl<'a> Flags<'a> {
    pub fn new(tree: &'a TreeSpace<'a>, order: &'a [RegisterVisit]) -> Self {
        let mut flags =
            vec![Flag { parity: !Parity::default(), ..Flag::default() }; tree.claim_rules.len()];
        for (place, visit) in order.iter().enumerate().rev() {
            for resource in tree[visit.group].revealed_by(&visit.bits) {
                flags[resource.index()].future.push(place);
            }
        }
        for id in tree.group_ids() {
            for resource in tree[id].resources() {
                let own = Parity::of(id, tree[id].claiming(resource));
                flags[resource.index()].parity = &flags[resource.index()].parity ^ &own;
            }
        }
        Self { tree, order, flags, checked: Span::default() }
    }

    /// Whether the resource must be claimed, and no later group can do that.
    fn is_last_chance(&self, resource: ResourceId, group: GroupId) -> bool {
        let is_own = |&place: &usize| self.order[place].group == group;
        self.tree.claim_rules[resource.index()] != ClaimRule::Optional
            && self.flags[resource.index()].future.iter().all(is_own)
    }

    /// Whether a visit to the group needs a wire to tell if the resource is claimed. At a last
    /// chance it does even if nothing came before: to rule options out is for the gates.
    fn is_read(&self, resource: ResourceId, group: GroupId) -> bool {
        !self.flags[resource.index()].history.is_empty() || self.is_last_chance(resource, group)
    }

    /// The resources that a visit could take into account, with the most telling first, and how
    /// many of them it has to.
    pub fn readable(&self, visit: &RegisterVisit) -> (Vec<ResourceId>, usize) {
        let is_optional = |&resource: &ResourceId| {
            self.tree.claim_rules[resource.index()] == ClaimRule::Odd
                && self.is_read(resource, visit.group)
        };
        let resources = self.tree[visit.group].revealed_by(&(0..visit.bits.end));
        let (mut optional, needed): (Vec<_>, Vec<_>) = resources.into_iter().partition(is_optional);
        optional.sort_by_key(|&resource| {
            let Flag { history, future, .. } = &self.flags[resource.index()];
            Reverse((self.is_last_chance(resource, visit.group), 64 * history.len() / future.len()))
        });
        let count = needed.len();
        ([needed, optional].concat(), count)
    }

    /// Those of the resources whose flags the visit would have to put on wires.
    pub fn spilled(&self, visit: &RegisterVisit, resources: &[ResourceId]) -> Vec<ResourceId> {
        let is_spilled = |&resource: &ResourceId| {
            self.flags[resource.index()].wire.is_none() && self.is_read(resource, visit.group)
        };
        resources.iter().copied().filter(is_spilled).collect()
    }

    /// Puts spilled flags back on wires.
    pub fn load(&mut self, script: &mut Script, resources: &[ResourceId]) {
        self.write(script, resources, |_| true);
        for resource in resources {
            self.flags[resource.index()].wire.get_or_insert_with(|| script.take());
        }
    }

    /// Takes back a [`Flags::load`] whose steps are being discarded.
    pub fn forget(&mut self, resources: &[ResourceId]) {
        resources.iter().for_each(|resource| self.flags[resource.index()].wire = None);
    }

    /// The flag, which is not spilled.
    pub fn is_claimed(&self, network: &mut Network, resource: ResourceId) -> Signal {
        self.flags[resource.index()].wire.map_or(Signal::FALSE, |wire| network.read(wire))
    }

    /// For each option, what it needs of the flags that are `read`. What it has yet to claim must be
    /// free, and what it has the last chance to claim and does not must be claimed already.
    pub fn needs(
        &self,
        network: &mut Network,
        visit: &RegisterVisit,
        read: &[ResourceId],
    ) -> Vec<Vec<Signal>> {
        let group = &self.tree[visit.group];
        let flag = |&resource: &ResourceId| {
            (
                resource,
                self.is_claimed(network, resource),
                self.is_last_chance(resource, visit.group),
            )
        };
        let flags = read.iter().sorted_unstable().map(flag).collect_vec();
        let needs = |option| {
            let own = group.new_claims(Subtrie::around(option, 0), visit.bits.end).collect_vec();
            let need = |&(resource, is_claimed, is_due): &(ResourceId, Signal, bool)| {
                let is_own = own.binary_search(&resource).is_ok();
                (is_own || is_due).then_some(is_claimed.is(!is_own))
            };
            flags.iter().filter_map(need).collect()
        };
        (0..group.option_count()).map(needs).collect()
    }

    /// Adds the claims that the visit at `place` has revealed, and returns the resources that are
    /// then complete. At most `kept` other flags stay on their wires.
    pub fn record(&mut self, script: &mut Script, place: usize, kept: usize) -> Vec<ResourceId> {
        let visit = &self.order[place];
        let group = &self.tree[visit.group];
        let mut revealed = group.revealed_by(&visit.bits);
        revealed.iter().for_each(|resource| _ = self.flags[resource.index()].future.pop());
        let is_complete = |flags: &[Flag], of: &ResourceId| flags[of.index()].future.is_empty();
        revealed.retain(|resource| {
            !is_complete(&self.flags, resource)
                || self.tree.claim_rules[resource.index()] != ClaimRule::Optional
        });
        let complete =
            revealed.iter().copied().filter(|of| is_complete(&self.flags, of)).collect_vec();
        let is_new = |of: &ResourceId| {
            self.flags[of.index()].history.is_empty() && self.flags[of.index()].wire.is_none()
        };
        let mut new = revealed.iter().copied().filter(is_new).collect_vec();
        new.retain(|resource| !complete.contains(resource));
        if kept < self.flags.len() {
            self.make_room(script, &mut new, &complete, kept);
        }

        let branches = group.branches(visit.bits.start);
        let mut tables = vec![TruthTable::zeros(branches.len()); revealed.len()];
        for branch in branches {
            let claims = group.new_claims(branch, visit.bits.end);
            for at in claims.filter_map(|resource| revealed.binary_search(&resource).ok()) {
                tables[at].flip(branch.prefix);
            }
        }
        for (resource, table) in revealed.iter().zip(tables) {
            self.flags[resource.index()].history.push((place, table));
        }
        revealed.retain(|of| self.flags[of.index()].wire.is_some() || new.contains(of));
        self.write(script, &revealed, |of| of == place);
        complete
    }

    /// Spills the flags whose next claim is furthest off, or keeps them from being `new` on a wire.
    fn make_room(
        &mut self,
        script: &mut Script,
        new: &mut Vec<ResourceId>,
        complete: &[ResourceId],
        kept: usize,
    ) {
        let is_wired =
            |of: &ResourceId| self.flags[of.index()].wire.is_some() && !complete.contains(of);
        let wired = (0..self.flags.len()).map(ResourceId::new).filter(is_wired);
        let wait =
            |of: &ResourceId| self.flags[of.index()].future.last().copied().unwrap_or(usize::MAX);
        let mut evicted = wired.chain(new.clone()).sorted_by_key(wait).skip(kept).collect_vec();
        new.retain(|resource| !evicted.contains(resource));
        evicted.retain(|resource| self.flags[resource.index()].wire.is_some());
        self.write(script, &evicted, |_| true);
        let wires = evicted.iter().filter_map(|resource| self.flags[resource.index()].wire.take());
        wires.for_each(|wire| script.push(Step::Release(wire)));
    }

    /// Requires complete flags to be set, `batch` at a time, unless they are known to be: because
    /// the visit that completed them was `sure` of that, or as an XOR of other checks.
    pub fn check(
        &mut self,
        script: &mut Script,
        complete: &[ResourceId],
        sure: &[ResourceId],
        batch: usize,
    ) {
        let mut doubtful = vec![];
        for &resource in complete.iter().sorted_by_key(|resource| !sure.contains(resource)) {
            let flag = &mut self.flags[resource.index()];
            let is_parity = self.tree.claim_rules[resource.index()] == ClaimRule::Odd;
            let is_implied = is_parity && !self.checked.insert(flag.parity.clone());
            if !is_implied && !sure.contains(&resource) {
                match flag.wire.take() {
                    Some(wire) => script.require(wire),
                    None => doubtful.push(resource),
                }
            }
        }
        for resources in doubtful.chunks(batch) {
            self.load(script, resources);
            let wires = resources.iter().filter_map(|of| self.flags[of.index()].wire.take());
            wires.for_each(|wire| script.require(wire));
        }
        let wires = complete.iter().filter_map(|of| self.flags[of.index()].wire.take());
        wires.for_each(|wire| script.release_implied(wire));
    }

    /// XORs the claims of the past visits that `counts` onto the flags, with one lookup a visit.
    fn write(
        &mut self,
        script: &mut Script,
        resources: &[ResourceId],
        counts: impl Fn(usize) -> bool,
    ) {
        let entries = resources.iter().flat_map(|&resource| {
            let history =
                self.flags[resource.index()].history.iter().filter(|(place, _)| counts(*place));
            history.map(move |(place, table)| (*place, (resource, table.clone())))
        });
        for (place, entries) in
            entries.into_group_map().into_iter().sorted_by_key(|(place, _)| *place)
        {
            let RegisterVisit { group, bits } = &self.order[place];
            let upper = self.tree.space.upper_bits(*group, bits.start);
            let function = |(resource, table): &(ResourceId, _)| {
                (Terms::new(&upper.trie, table), self.flags[resource.index()].wire)
            };
            let wires = script.look_up(
                &upper.trie,
                &upper.wires,
                &entries.iter().map(function).collect_vec(),
            );
            for ((resource, _), wire) in entries.into_iter().zip(wires) {
                self.flags[resource.index()].wire = Some(wire);
            }
        }
    }
}
