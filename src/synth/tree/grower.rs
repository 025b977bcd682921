//! The visits in order, as one script: decide a register's bits, check them, record their claims.

use itertools::Itertools;

use super::alive::Alive;
use super::branching::RegisterVisit;
use super::decision::{Duty, Steering};
use super::flags::{Flags, Workbench};
use super::logic::{Formula, Formulas};
use super::openness::{Openness, cube};
use super::prospects::{Past, Prospects, Proviso};
use super::registers::SearchWires;
use super::space::{ClaimRule, TreeSpace};
use super::toss::Toss;
use crate::model::ResourceId;
use crate::synth::conjunction::Conjunction;
use crate::synth::script::Script;
use crate::synth::{Level, Options, Stage};
use crate::{Result, Watch};

/// How to save qubits, at the cost of gates and coins.
#[derive(Clone, Copy)]
pub struct Thrift {
    /// A visit leaves flags unread until it needs no more scratch wires than this. Parities then
    /// catch the clashes that it overlooks.
    pub scratch: usize,
    /// So many flags stay on their wires between visits.
    pub flags: usize,
}

impl Thrift {
    pub const NONE: Self = Self { scratch: usize::MAX, flags: usize::MAX };
}

/// The preparation and the oracle's checks, with the wires that mark a solution.
pub fn grow(
    space: &TreeSpace,
    order: &[RegisterVisit],
    options: &Options,
    thrift: Thrift,
    watch: &dyn Watch,
) -> Result<Conjunction> {
    let registers = SearchWires::new(space);
    let mut grower = Grower {
        space,
        options,
        thrift,
        script: Script::new(registers.width(), Stage::Openness),
        registers,
        flags: Flags::new(space, order),
        past: Past::new(space),
        alive: Alive::new(options.level == Level::Optimised || thrift.flags < usize::MAX),
    };
    if space.is_void {
        grower.alive.require_formula(&mut grower.script, &mut Formulas::new(), Formula::FALSE);
    }
    let mut requirements = vec![vec![]; space.groups.len()];
    for (id, requirement) in space.requirements.iter().enumerate() {
        // One that no choice can change is judged at the first visit.
        let mut groups = requirement.groups();
        groups.extend(order.first().map(|visit| visit.group).filter(|_| groups.is_empty()));
        groups.into_iter().for_each(|group| requirements[group.index()].push(id));
    }
    for (place, visit) in order.iter().enumerate() {
        watch.checkpoint()?;
        let sure = grower.decide(visit, &requirements[visit.group.index()]);
        grower.record(place, &sure);
        if visit.bits.start == 0 {
            grower.past.decide(visit.group);
        }
    }
    let Grower { mut script, alive, .. } = grower;
    let roots = alive.finish(&mut script);
    Ok(Conjunction { script, roots })
}

struct Grower<'a> {
    space: &'a TreeSpace,
    options: &'a Options,
    thrift: Thrift,
    script: Script,
    registers: SearchWires,
    flags: Flags<'a>,
    past: Past,
    alive: Alive,
}

impl Grower<'_> {
    /// Writes the visit's bits, and returns the resources whose quotas the choice is sure to keep.
    fn decide(&mut self, visit: &RegisterVisit, requirements: &[usize]) -> Vec<ResourceId> {
        let (mut read, needed) = self.flags.readable(visit);
        loop {
            let logic = &mut Formulas::new();
            let prospects = self.prospects(logic, visit, requirements);
            let (start, spilled) = (self.script.steps.len(), self.flags.spilled(visit, &read));
            let Self { script, registers, alive, flags, .. } = self;
            script.label = Stage::Claims.into();
            flags.load(&mut Workbench { script, registers, alive }, &spilled);

            let (decision, tosses) = self.plan(logic, visit, &read, prospects);
            if spilled.len() + logic.footprint() > self.thrift.scratch && read.len() > needed {
                self.script.steps.truncate(start);
                self.flags.forget(&spilled);
                read.truncate(needed + (read.len() - needed) * 7 / 8);
                continue;
            }
            self.script.label = Stage::Openness.into();
            self.alive.require_formula(&mut self.script, logic, decision.entry);
            tosses.iter().for_each(|toss| toss.write(&mut self.script, logic, &mut self.alive));
            logic.uncompute(&mut self.script, 0);
            read.retain(|&resource| decision.settles(self.flags.is_claimed(logic, resource)));
            return read;
        }
    }

    /// For each option, what the requirements need.
    fn prospects(
        &mut self,
        logic: &mut Formulas,
        visit: &RegisterVisit,
        ids: &[usize],
    ) -> Vec<Vec<Formula>> {
        let Self { space, past, registers, script, .. } = self;
        let mut prospects = Prospects { space, group: visit.group, past, registers, logic, script };
        let mut conditions = vec![Proviso::default(); space[visit.group].option_count()];
        for &id in ids {
            conditions.iter_mut().zip(prospects.of(id)).for_each(|(all, one)| all.and(one));
        }
        conditions.into_iter().map(|condition| prospects.formulas(condition)).collect()
    }

    fn plan(
        &mut self,
        logic: &mut Formulas,
        visit: &RegisterVisit,
        read: &[ResourceId],
        prospects: Vec<Vec<Formula>>,
    ) -> (Steering, Vec<Toss>) {
        let group = &self.space[visit.group];
        let is_parity =
            |resource: &ResourceId| self.space.quotas[resource.index()] == ClaimRule::Odd;
        let may_steer = self.options.level == Level::Optimised
            && prospects.iter().flatten().all(|&need| need == Formula::TRUE)
            && group.revealed_by(&visit.bits).iter().all(is_parity);
        let duty = if may_steer { Duty::Steer } else { Duty::Check };
        let needs = self.flags.needs(logic, visit, read).into_iter().zip(prospects);
        let cubes = needs.map(|(flags, prospects)| cube([flags, prospects].concat()));
        let openness = Openness::new(group, cubes.collect());
        let decision = Steering::new(visit, group, openness, duty, &mut self.registers, logic);

        logic.expect(decision.entry);
        let mut may_be_dead = self.alive.is_in_doubt() || decision.entry != Formula::TRUE;
        let tosses = decision.forks.iter().map(|fork| {
            let bit = self.registers.wire(visit.group, fork.bit);
            Toss::new(logic, fork, bit, self.options.toffoli(), &mut may_be_dead)
        });
        let tosses = tosses.collect_vec();
        (decision, tosses)
    }

    fn record(&mut self, place: usize, sure: &[ResourceId]) {
        let Self { script, registers, alive, flags, thrift, .. } = self;
        script.label = Stage::Claims.into();
        let bench = &mut Workbench { script, registers, alive };
        let complete = flags.record(bench, place, thrift.flags);
        flags.check(bench, &complete, sure, (thrift.scratch / 2).max(LEAST_BATCH));
    }
}

/// Each batch of checks takes a qubit for good, so smaller ones would save nothing.
const LEAST_BATCH: usize = 4;
