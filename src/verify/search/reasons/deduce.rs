//! Shows that the constraints follow from the checks.

use itertools::Itertools;

use super::scope::{Scope, is_within, open};
use super::{Reasoner, any_of};
use crate::model::ResourceId;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::knowledge::{Reason, Statement};
use crate::verify::kernel::rules::{PackingId, RuleId};
use crate::verify::kernel::space::RegisterId;

impl Reasoner {
    /// Deduces all that it can of the model, from the checks.
    pub fn deduce_model(&mut self, marking: &mut Marking) -> Attempt<()> {
        let (space, rules) = (marking.knowledge().space, marking.knowledge().rules);
        // Each round has the earlier ones' constraints for premises.
        let mut left = usize::MAX;
        loop {
            let mut missed = 0;
            for id in space.register_ids() {
                missed += usize::from(!self.deduce_valid(marking, id)?);
            }
            for id in (0..rules.packings.len()).map(PackingId::new) {
                missed += usize::from(!self.deduce_packing(marking, id)?);
            }
            for (id, rule) in (0..).map(RuleId).zip(&rules.rules) {
                let goal = Statement::Rule(id);
                missed += usize::from(!self.deduce_from_checks(marking, goal, &rule.registers)?);
            }
            if missed == 0 || std::mem::replace(&mut left, missed) == missed {
                return Ok(());
            }
        }
    }

    /// A check of one bit may have been dropped as an XOR of other parities.
    fn deduce_valid(&mut self, marking: &mut Marking, id: RegisterId) -> Attempt<bool> {
        if marking.knowledge().is_known(Statement::Valid(id)) {
            return Ok(true);
        }
        for bit in 0..marking.knowledge().space.register(id).bits.len() {
            let is_set = marking.table(id, |code| code >> bit & 1 == 1);
            for f in [is_set, !is_set] {
                marking.deduce(Statement::Holds(f), &Reason::Parity)?;
            }
        }
        self.deduce_from_checks(marking, Statement::Valid(id), &[id])
    }

    pub(super) fn deduce_by_counting(
        &mut self,
        marking: &mut Marking,
        id: PackingId,
    ) -> Attempt<bool> {
        let (goal, members) =
            (Statement::Packing(id), &marking.knowledge().rules.packings[id.index()].registers);
        if marking.knowledge().is_known(goal) {
            return Ok(true);
        }
        for &member in members {
            self.deduce_valid(marking, member)?;
        }
        let counts = self.counts.iter().filter(|(_, packing)| **packing == id);
        let counts = counts.map(|(&check, _)| check).sorted().collect();
        let slack = marking.knowledge().slack(id).1;
        Ok(slack.is_some() && marking.deduce(goal, &Reason::Counting(id, counts))?)
    }

    fn deduce_packing(&mut self, marking: &mut Marking, id: PackingId) -> Attempt<bool> {
        if self.deduce_by_counting(marking, id)? {
            return Ok(true);
        }
        let packing = &marking.knowledge().rules.packings[id.index()];
        for [&a, &b] in packing.registers.iter().array_combinations() {
            let checks = self.checks_near(&[a], |own| *own == [a, b]);
            let premises = checks.into_iter().map(Statement::Holds).collect();
            if !marking.deduce(Statement::Apart(id, a, b), &Reason::Diagram(premises))? {
                break;
            }
        }
        if marking.deduce(Statement::Packing(id), &Reason::Cases)? {
            return Ok(true);
        }
        let is_pairwise = |own: &Scope| own.len() <= 2 || !is_within(own, &packing.registers);
        let mut checks = packing.registers.iter().flat_map(|id| &self.checks_on[id.index()]);
        if checks.all(|&check| is_pairwise(&self.checks[check].1)) || packing.registers.len() <= 4 {
            for [&a, &b] in packing.registers.iter().array_combinations() {
                self.deduce_from_checks(marking, Statement::Apart(id, a, b), &[a, b])?;
            }
            if marking.deduce(Statement::Packing(id), &Reason::Cases)? {
                return Ok(true);
            }
        }
        for resource in packing.resources.clone().map(ResourceId::new) {
            let claimants = marking.knowledge().claimants(resource).to_vec();
            if !self.deduce_from_checks(marking, Statement::Once(resource), &claimants)? {
                for [&a, &b] in claimants.iter().array_combinations() {
                    if !self.deduce_from_checks(marking, Statement::Apart(id, a, b), &[a, b])? {
                        return Ok(false);
                    }
                }
            }
        }
        marking.deduce(Statement::Packing(id), &Reason::Cases)
    }

    fn deduce_from_checks(
        &self,
        marking: &mut Marking,
        goal: Statement,
        scope: &[RegisterId],
    ) -> Attempt<bool> {
        let knowledge = marking.knowledge();
        if knowledge.is_known(goal) || knowledge.is_vacuous() {
            return Ok(true);
        }
        let checks =
            self.checks_near(&open(knowledge, scope), |own| own.len() > 1 && is_within(own, scope));
        let premises = checks.into_iter().map(Statement::Holds).collect();
        Ok(any_of(marking, vec![premises], |marking, reason| marking.deduce(goal, reason))?
            || self.widen(marking, scope, |marking, reason| marking.deduce(goal, reason))?)
    }
}
