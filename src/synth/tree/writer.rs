//! The visits in order, as one script: decide a register's bits, check them, record their claims.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::branching::RegisterVisit;
use super::decision::{CheckMode, Decision};
use super::feasibility::{Decided, Feasibility};
use super::flags::Flags;
use super::lean;
use super::lookahead::{Lookahead, LookaheadGates};
use super::openness::{Needs, Openness, cube};
use super::space::{ClaimRule, RuleId, SumId, TreeSpace};
use super::toss::{Toss, require};
use crate::model::{GroupId, ResourceId};
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::{
    AncillaBudget, PartialSum, Scripts, SignalWriter, UndoPoint, WriteOptions, least_width,
    zero_test,
};
use crate::synth::script::{Odds, Script, Stage, Step};
use crate::synth::{Level, Options};
use crate::{Result, Watch};

/// Any device has this many qubits.
const FREE_WIDTH: usize = 32;

/// A tree that looks ahead may take so many qubits for each search qubit. Scratch that is left as it
/// is halves the look-ahead's gates.
const LOOKAHEAD_WIDTH_FACTOR: usize = 64;

/// Each batch of checks is looked up anew, so smaller ones would cost much and save little.
const LEAST_BATCH: usize = 4;

/// Past the free width, the scratch of computed sums may be one in so many of the other wires. Beyond
/// that, each option's conditions go onto a flag, which doubles their gates.
const SCRATCH_SHARE: usize = 4;

/// The preparation and the oracle's checks, in one script.
///
/// A budget's `kept` is the flags that stay on their wires between visits. A visit leaves flags
/// unread until it needs no more than `scratch` wires. That costs coins, and parities then catch the
/// clashes that it overlooks. Likewise it stops trying options on a computed sum.
pub struct TreeScripts<'a> {
    pub tree: &'a TreeSpace<'a>,
    pub order: &'a [RegisterVisit],
    pub lookahead: Option<&'a Lookahead>,
    pub options: &'a Options<'a>,
    pub watch: &'a dyn Watch,
}

impl<'a> TreeScripts<'a> {
    /// One for each of the tree's sums, and for each group those that have an addend there.
    fn partial_sums(&self, budget: AncillaBudget) -> (Vec<PartialSum<'a>>, Vec<Vec<SumId>>) {
        let Self { tree, order, options, .. } = *self;
        let mut turns = vec![0; tree.branchings.len()];
        order.iter().enumerate().for_each(|(turn, visit)| turns[visit.group.index()] = turn);
        let turn = |id: GroupId| turns[id.index()];
        let partial = |sum| PartialSum::new(&tree.space, sum, turn, options.level, budget.scratch);
        let (sums, mut by_group) =
            (tree.sums.iter().map(partial).collect_vec(), vec![vec![]; turns.len()]);
        for (place, sum) in sums.iter().enumerate() {
            sum.groups().for_each(|group| by_group[group.index()].push(SumId::new(place)));
        }
        (sums, by_group)
    }
}

impl Scripts for TreeScripts<'_> {
    fn free_width(&self) -> usize {
        FREE_WIDTH
            .max(self.lookahead.map_or(0, |_| LOOKAHEAD_WIDTH_FACTOR * self.tree.space.width()))
    }

    fn widest(&self) -> Result<(Script, AncillaBudget)> {
        let script = self.within(AncillaBudget::UNLIMITED)?;
        let width = least_width(self, &script);
        let ceiling =
            AncillaBudget { scratch: width, kept: width.min(self.tree.claim_rules.len()) };
        // A small tree reads each flag once or twice, so it can do without keeping any.
        if self.options.level == Level::Optimised && width <= 2 * FREE_WIDTH {
            let lean = self.within(AncillaBudget { kept: 0, ..AncillaBudget::UNLIMITED })?;
            if least_width(self, &lean) < width && 5 * lean.cost() <= 6 * script.cost() {
                return Ok((lean, ceiling));
            }
        }
        Ok((script, ceiling))
    }

    fn within(&self, budget: AncillaBudget) -> Result<Script> {
        let Self { tree, order, lookahead, options, watch } = *self;
        let mut script = Script::new(tree.space.width(), Stage::Openness);
        if tree.is_void {
            let never = script.take();
            script.require(never);
        }
        let (flags, decided) = (Flags::new(tree, order), Decided::new(tree));
        let mut rules = tree.rules_by_group(order.first().map(|visit| visit.group));
        for rules in &mut rules {
            rules.retain(|&rule| !lookahead.is_some_and(|it| it.checks(rule)));
        }
        let lookahead = lookahead.map(|it| LookaheadGates::new(it, &tree.space));
        let odds = lean::odds(&tree.space, options.near);
        let (sums, sums_by_group) = self.partial_sums(budget);
        let mut writer =
            Writer { tree, options, odds, budget, script, flags, decided, sums, lookahead };
        for (place, visit) in order.iter().enumerate() {
            writer.script.checkpoint(watch)?;
            let sums = &sums_by_group[visit.group.index()];
            let sure = writer.decide(visit, &rules[visit.group.index()], sums)?;
            writer.record(place, visit, &sure);
            sums.iter().for_each(|&sum| writer.check(sum, visit));
        }
        Ok(writer.script)
    }

    /// Undoing the preparation clears whatever is a function of the coins, so only they are tested.
    fn reflection(&self, tree: &Script) -> Script {
        let coins = tree.steps.iter().filter(|(step, _)| matches!(step, Step::Coin(..)));
        zero_test(tree.inputs, coins.filter_map(|(step, _)| step.target()))
    }
}

struct Writer<'a> {
    tree: &'a TreeSpace<'a>,
    options: &'a Options<'a>,
    /// For each search wire.
    odds: Vec<Odds>,
    budget: AncillaBudget,
    script: Script,
    flags: Flags<'a>,
    decided: Decided<'a>,
    sums: Vec<PartialSum<'a>>,
    lookahead: Option<LookaheadGates<'a>>,
}

impl Writer<'_> {
    /// Writes the visit's bits, and returns the resources whose claim rules the choice is sure to keep.
    fn decide(
        &mut self,
        visit: &RegisterVisit,
        rules: &[RuleId],
        sums: &[SumId],
    ) -> Result<Vec<ResourceId>> {
        let (mut read, needed) = self.flags.readable(visit);
        let mut has_flags = false;
        loop {
            let network = &mut Network::new();
            let Self { tree, decided, script, flags, .. } = self;
            let mut needs =
                Feasibility { tree, group: visit.group, decided, network, script }.of(rules);
            if let Some(lookahead) = &self.lookahead {
                needs
                    .iter_mut()
                    .zip(lookahead.needs(network, visit.group)?)
                    .for_each(|(all, own)| all.extend(own));
            }
            let mut affordable = vec![Signal::TRUE; needs.len()];
            for sum in sums {
                let sum = &mut self.sums[sum.index()];
                let own = sum.needs(script, network, visit.group);
                match sum.is_bound() {
                    true => affordable = own,
                    false => needs.iter_mut().zip(own).for_each(|(all, own)| all.push(own)),
                }
            }
            let mut on_flags = vec![];
            if has_flags {
                needs.iter_mut().for_each(|own| *own = vec![network.all(std::mem::take(own))]);
                on_flags = put_on_flags(network, needs.iter_mut().flatten().chain(&mut affordable));
            }
            let (start, spilled) = (script.steps.len(), flags.spilled(visit, &read));
            script.in_stage(Stage::Claims, |script| flags.load(script, &spilled));

            let (decision, tosses) = self.plan(network, visit, &read, needs, affordable);
            let mut writer = SignalWriter::new(network, WriteOptions::at(self.options.level));
            writer.expect(decision.entry);
            tosses.iter().for_each(|toss| toss.announce(&mut writer));
            let scratch = || spilled.len() + writer.footprint();
            let takes_flags = !has_flags && !self.sums.is_empty() && !self.has_room_for(scratch());
            if takes_flags || read.len() > needed && scratch() > self.budget.scratch {
                self.script.steps.truncate(start);
                self.flags.forget(&spilled);
                has_flags |= takes_flags;
                if !takes_flags {
                    read.truncate(needed + (read.len() - needed) * 7 / 8);
                }
                continue;
            }
            on_flags.into_iter().for_each(|flag| writer.compute_early(&mut self.script, flag));
            require(&mut self.script, &mut writer, decision.entry);
            tosses.iter().for_each(|toss| toss.write(&mut self.script, &mut writer));
            writer.uncompute(&mut self.script, UndoPoint::default());
            read.retain(|&resource| decision.settles(self.flags.is_claimed(network, resource)));
            return Ok(read);
        }
    }

    /// Whether a visit may take so much scratch without putting its conditions on flags.
    fn has_room_for(&self, scratch: usize) -> bool {
        let fits =
            |in_use: usize| in_use + scratch <= FREE_WIDTH || scratch <= in_use / SCRATCH_SHARE;
        let Script { inputs, .. } = self.script;
        // Counting the other wires takes a pass over the script.
        scratch <= self.budget.scratch
            && (scratch <= inputs / SCRATCH_SHARE || fits(inputs + self.script.garbage()))
    }

    /// `needs` has what the rules ask of each option, and `affordable` what the bound does.
    fn plan(
        &self,
        network: &mut Network,
        visit: &RegisterVisit,
        read: &[ResourceId],
        needs: Vec<Vec<Signal>>,
        affordable: Vec<Signal>,
    ) -> (Decision, Vec<Toss>) {
        let group = &self.tree[visit.group];
        let is_parity = |resource: &ResourceId| self.tree.claim_rule(*resource) == ClaimRule::Odd;
        let may_defer = self.options.level == Level::Optimised
            && needs.iter().flatten().chain(&affordable).all(|&need| need == Signal::TRUE)
            && group.revealed_by(&visit.bits).iter().all(is_parity);
        let needs = self.flags.needs(network, visit, read).into_iter().zip(needs);
        let cubes = needs.map(|(of_flags, of_rules)| cube([of_flags, of_rules].concat()));
        let mut cubes = cubes.collect_vec();
        let mode = match add_bound(network, &mut cubes, &affordable) {
            _ if may_defer => CheckMode::Deferred,
            true => CheckMode::Unneeded,
            false => CheckMode::Immediate,
        };
        let decision = Decision::new(self.tree, visit, Openness::new(group, cubes), mode, network);

        let mut may_be_dead = self.script.has_requirement() || decision.entry != Signal::TRUE;
        let wires = self.tree.space.wires(visit.group).collect_vec();
        let tosses = decision.forks.iter().map(|fork| {
            let bit = wires[fork.bit];
            Toss::new(
                network,
                fork,
                (bit, self.odds[bit.index()]),
                self.options.toffoli(),
                &mut may_be_dead,
            )
        });
        let tosses = tosses.collect_vec();
        (decision, tosses)
    }

    /// Requires what is left of a sum once the visit's register is decided.
    fn check(&mut self, sum: SumId, visit: &RegisterVisit) {
        let (script, mut network) = (&mut self.script, Network::new());
        let holds = self.sums[sum.index()].check(script, &mut network, visit.group);
        let mut writer = SignalWriter::new(&network, WriteOptions::at(self.options.level));
        writer.expect(holds);
        script.in_stage(Stage::Constraints, |script| {
            require(script, &mut writer, holds);
            writer.uncompute(script, UndoPoint::default());
        });
    }

    fn record(&mut self, place: usize, visit: &RegisterVisit, sure: &[ResourceId]) {
        let Self { options, budget, script, flags, decided, lookahead, .. } = self;
        script.in_stage(Stage::Claims, |script| {
            let complete = flags.record(script, place, budget.kept);
            flags.check(script, &complete, sure, (budget.scratch / 2).max(LEAST_BATCH));
        });
        if visit.bits.start == 0 {
            decided.add(visit.group);
            lookahead.iter_mut().for_each(|it| it.record(script, visit.group, options.level));
        }
    }
}

/// Each signal gets a wire, and they use the same scratch in turn.
fn put_on_flags<'a>(
    network: &mut Network,
    signals: impl Iterator<Item = &'a mut Signal>,
) -> Vec<Signal> {
    let mut flags = FxHashMap::default();
    for signal in signals {
        let inner = signal.positive();
        *signal = flags.entry(inner).or_insert_with(|| network.flag(inner)).is(inner == *signal);
    }
    flags.into_values().sorted().collect()
}

/// Closes the options that the bound cannot afford, and says whether it then left one sure to be open.
///
/// An option that no rule can close is taken where nothing else is open. Such a branch has lost more
/// than the bound allows, so it tosses no more coins and fails at the end. That takes no check here,
/// and so no wire to remember one by.
fn add_bound(network: &mut Network, cubes: &mut [Needs], affordable: &[Signal]) -> bool {
    if affordable.iter().all(|&it| it == Signal::TRUE) {
        return false;
    }
    let free = cubes.iter().positions(|needs| needs.as_ref().is_some_and(Vec::is_empty));
    let fallback = free.min_by_key(|&option| affordable[option] != Signal::TRUE);
    for (needs, &own) in cubes.iter_mut().zip(affordable) {
        *needs = needs.take().and_then(|rest| cube([rest, vec![own]].concat()));
    }
    let Some(fallback) = fallback else { return false };
    cubes[fallback] = None;
    let others = cubes.iter().flatten().map(|needs| network.all(needs.clone())).collect_vec();
    let has_other = network.any(others);
    cubes[fallback] = cube(vec![network.or(affordable[fallback], !has_other)]);
    true
}
