//! Shows that a check holds on the solutions.

use super::multipliers::tabulate_multipliers;
use super::scope::{FEW_BITS, bits, covering, is_within, scope};
use super::{Reasoner, any_of};
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::knowledge::{Knowledge, Reason, Statement};
use crate::verify::kernel::logic::{Marking, Need};
use crate::verify::kernel::rules::RuleId;

impl Reasoner {
    /// Requires the need, whose wire holds `check`, for the first reason that works.
    pub fn require(&mut self, marking: &mut Marking, need: Need, check: Function) -> Attempt<bool> {
        if marking.knowledge().is_known(Statement::Holds(check)) {
            return Ok(true);
        }
        if let Some(operands) = marking.knowledge().functions.operands(check)
            && !self.is_local(marking.knowledge(), check)
            && self.require_both(marking, need, operands)?
        {
            return marking.deduce(Statement::Holds(check), &Reason::Product);
        }
        let scope = scope(&marking.knowledge().functions, check);
        let is_parity = marking.knowledge().functions.is_parity(check);
        let mut is_required = is_parity && marking.require(need, check, &Reason::Parity)?;
        if check == Function::FALSE {
            return Ok(is_required || self.require_false(marking, need)?);
        }
        for &packing in &self.packings_on[scope[0].index()] {
            let members = &marking.knowledge().rules.packings[packing.index()].registers;
            let is_count = !is_required && !is_parity && is_within(&scope, members);
            if is_count && marking.knowledge().slack(packing).1.is_some_and(|slack| slack > 0) {
                is_required = marking.require(need, check, &Reason::Counting(packing, vec![]))?;
                self.counts.extend(is_required.then_some((check, packing)));
            }
        }
        // A wider check is likely to be garbage, whose diagram would be vast.
        let knowledge = marking.knowledge();
        let is_likely = self.is_local(knowledge, check)
            || bits(knowledge, &scope) <= FEW_BITS
            || self.resources_around(knowledge, &scope).next().is_some();
        if !is_required && is_likely {
            let earlier = self.checks_near(&scope, |own| is_within(own, &scope));
            tabulate_multipliers(marking, check, &earlier, 0)?;
            let attempt =
                |marking: &mut Marking, reason: &Reason| marking.require(need, check, reason);
            let singles = self.single_constraints(marking.knowledge(), &scope);
            is_required =
                any_of(marking, singles, attempt)? || self.widen(marking, &scope, attempt)?;
        }
        if is_required {
            let rule = covering(marking.knowledge(), &scope)
                .into_iter()
                .min_by_key(|&id| marking.knowledge().rules.rule(id).registers.len());
            self.record(check, scope);
            return rule.map_or(Ok(()), |id| self.refute_checks(marking, id)).map(|()| true);
        }
        // Where a clue cannot be met, the needs contradict each other, and follow from that alone.
        for rule in (0..marking.knowledge().rules.rules.len()).map(RuleId::new).map(Statement::Rule)
        {
            if marking.is_impossible(rule)? {
                return marking.require(need, check, &Reason::Diagram(vec![rule]));
            }
        }
        Ok(false)
    }

    /// Once the checks of a rule that cannot be met contradict each other, the proof is at its end.
    /// It must not go on, since the scratch that they leave is garbage.
    fn refute_checks(&self, marking: &mut Marking, id: RuleId) -> Attempt<()> {
        let rule = marking.knowledge().rules.rule(id);
        if !rule.is_arithmetic() && marking.is_impossible(Statement::Rule(id)) == Ok(true) {
            let checks = self.checks_near(&rule.registers, |own| is_within(own, &rule.registers));
            let premises = checks.into_iter().map(Statement::Holds).collect();
            marking.deduce(Statement::Holds(Function::FALSE), &Reason::Diagram(premises))?;
        }
        Ok(())
    }

    /// The last resort, since it has the kernel solve the problem.
    pub fn require_by_solutions(
        &mut self,
        marking: &mut Marking,
        need: Need,
        check: Function,
    ) -> Attempt<bool> {
        let is_required = marking.require(need, check, &Reason::Solutions)?;
        if is_required {
            self.record(check, scope(&marking.knowledge().functions, check));
        }
        Ok(is_required)
    }

    fn require_both(
        &mut self,
        marking: &mut Marking,
        need: Need,
        [a, b]: [Function; 2],
    ) -> Attempt<bool> {
        Ok(self.require(marking, need, a)? && self.require(marking, need, b)?)
    }

    /// A check that never passes is right only if there is no solution. One rule may show that alone.
    fn require_false(&self, marking: &mut Marking, need: Need) -> Attempt<bool> {
        let knowledge = marking.knowledge();
        let valid = knowledge.space.register_ids().map(|id| vec![Statement::Valid(id)]);
        let rules = (0..knowledge.rules.rules.len()).map(RuleId::new);
        let premises =
            valid.chain(rules.map(|id| self.rule_and_its_lines(knowledge, id))).collect();
        let attempt =
            |marking: &mut Marking, reason: &Reason| marking.require(need, Function::FALSE, reason);
        Ok(any_of(marking, premises, attempt)? || attempt(marking, &Reason::Solutions)?)
    }

    /// Whether the function reads one register, or those of one rule.
    pub fn is_local(&self, knowledge: &Knowledge, f: Function) -> bool {
        let scope = scope(&knowledge.functions, f);
        scope.len() == 1 || !covering(knowledge, &scope).is_empty()
    }
}
