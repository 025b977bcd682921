//! Picks the statements that are worth putting into a diagram.

use std::cmp::Reverse;

use itertools::Itertools;

use super::scope::{FEW_BITS, FEW_REGISTERS, Scope, bits, covering, is_within, open, union};
use super::{Reasoner, any_of};
use crate::bits::ones_in;
use crate::model::ResourceId;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::Marking;
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::knowledge::{Knowledge, Reason, Statement};
use crate::verify::kernel::rules::RuleId;
use crate::verify::kernel::space::RegisterId;

/// The most lists of premises of one kind that are tried for a step.
const MAX_ATTEMPTS: usize = 32;

impl Reasoner {
    /// Attempts a step from all that concerns the scope and one check or rule that overlaps it, for
    /// each of those in turn, and then for as many as fit together.
    pub(super) fn widen(
        &self,
        marking: &mut Marking,
        scope: &[RegisterId],
        attempt: impl Fn(&mut Marking, &Reason) -> Attempt<bool>,
    ) -> Attempt<bool> {
        let knowledge = marking.knowledge();
        let scope =
            Some(open(knowledge, scope)).filter(|it| !it.is_empty()).unwrap_or(scope.to_vec());
        let rules = scope.iter().flat_map(|id| &knowledge.rules.readers[id.index()]);
        let rules = rules.map(|&id| &knowledge.rules.rule(id).registers);
        let checks = scope.iter().flat_map(|id| &self.checks_on[id.index()]);
        let packings = scope.iter().flat_map(|id| &self.packings_on[id.index()]);
        let packings = packings.map(|id| &knowledge.rules.packings[id.index()].registers);
        let others =
            checks.map(|&check| &self.checks[check].1).chain(rules).chain(packings).unique();
        let fit = |other: &Scope| {
            let shared = other.iter().filter(|id| scope.binary_search(id).is_ok()).count();
            (Reverse(shared), other.len())
        };
        let others = others.map(|other| open(knowledge, other)).sorted_by_cached_key(fit);
        let wider = others.map(|other| union(&scope, &other)).unique();
        let wider = wider.filter(|it| it.len() == scope.len() || bits(knowledge, it) <= FEW_BITS);
        let mut scopes = wider.take(MAX_ATTEMPTS).collect_vec();
        scopes.push(scopes.iter().fold(scope, |all, next| {
            Some(union(&all, next))
                .filter(|it| bits(knowledge, it) <= FEW_BITS / 2.0)
                .unwrap_or(all)
        }));
        let premises = scopes.iter().unique().map(|it| self.all_within(knowledge, it)).collect();
        any_of(marking, premises, attempt)
    }

    /// The premises for each constraint that a check on this scope may stand for, or be a part of.
    pub(super) fn single_constraints(
        &self,
        knowledge: &Knowledge,
        scope: &[RegisterId],
    ) -> Vec<Vec<Statement>> {
        let valid = || scope.iter().copied().map(Statement::Valid);
        let rules = covering(knowledge, scope).into_iter();
        let rules = rules.sorted_by_key(|&id| knowledge.rules.rule(id).registers.len());
        let rules = rules.map(|id| self.rule_and_its_lines(knowledge, id));
        let resources = self.resources_around(knowledge, scope);
        let resources = resources.sorted_by_key(|&it| knowledge.claimants(it).len());
        let resources = resources.map(|it| valid().chain([Statement::Once(it)]).collect());
        let own = valid()
            .chain(if scope.len() <= 2 { self.pairs_within(scope) } else { vec![] })
            .collect();
        itertools::chain!([own], rules.take(MAX_ATTEMPTS), resources.take(MAX_ATTEMPTS)).collect()
    }

    /// A table for a rule presumes that its cells differ along their lines.
    pub(super) fn rule_and_its_lines(&self, knowledge: &Knowledge, id: RuleId) -> Vec<Statement> {
        let registers = &knowledge.rules.rule(id).registers;
        let pairs = if registers.len() <= 6 { self.pairs_within(registers) } else { vec![] };
        let valid = registers.iter().copied().map(Statement::Valid);
        valid.chain([Statement::Rule(id)]).chain(pairs).collect()
    }

    /// The checks and the constraints that read these registers and settled ones only.
    fn all_within(&self, knowledge: &Knowledge, scope: &[RegisterId]) -> Vec<Statement> {
        let is_inside = |own: &Scope| is_within(&open(knowledge, own), scope);
        let rules = scope.iter().flat_map(|id| &knowledge.rules.readers[id.index()]).unique();
        let rules = rules.filter(|&&id| is_inside(&knowledge.rules.rule(id).registers));
        let valid = scope.iter().copied().map(Statement::Valid);
        let checks = self.checks_near(scope, |own| own.len() > 1 && is_inside(own));
        let checks = checks.into_iter().map(Statement::Holds);
        let pairs = if scope.len() <= FEW_REGISTERS { self.pairs_within(scope) } else { vec![] };
        let rules = rules.copied().map(Statement::Rule);
        itertools::chain!(valid, self.givens_around(knowledge, scope), checks, pairs, rules)
            .collect()
    }

    /// The checks that read some of the registers, if their own scopes pass the test.
    pub(super) fn checks_near(
        &self,
        registers: &[RegisterId],
        test: impl Fn(&Scope) -> bool,
    ) -> Vec<Function> {
        let near = registers.iter().flat_map(|id| &self.checks_on[id.index()]);
        let near = near.filter(|&&check| test(&self.checks[check].1)).sorted().dedup();
        near.map(|&check| self.checks[check].0).filter(|it| !self.counts.contains_key(it)).collect()
    }

    pub(super) fn pairs_within(&self, scope: &[RegisterId]) -> Vec<Statement> {
        let pairs = scope.iter().array_combinations().flat_map(|[&a, &b]| {
            let shared = self.packings_on[a.index()]
                .iter()
                .filter(move |it| self.packings_on[b.index()].contains(it));
            shared.map(move |&packing| Statement::Apart(packing, a, b))
        });
        pairs.collect()
    }

    /// That no register of the scope clashes with one whose code is given.
    fn givens_around(&self, knowledge: &Knowledge, scope: &[RegisterId]) -> Vec<Statement> {
        let is_given = |id: &&RegisterId| {
            [knowledge.valid(**id), knowledge.live(**id)].iter().any(|it| ones_in(it).count() == 1)
        };
        let mut premises = vec![];
        for &own in scope {
            for &packing in &self.packings_on[own.index()] {
                let members = &knowledge.rules.packings[packing.index()].registers;
                for &given in members.iter().filter(is_given).filter(|&&it| it != own) {
                    let apart = Statement::Apart(packing, own.min(given), own.max(given));
                    premises.extend([Statement::Valid(given), apart]);
                }
            }
        }
        premises
    }

    /// The resources that every register of the scope can claim.
    pub(super) fn resources_around(
        &self,
        knowledge: &Knowledge,
        scope: &[RegisterId],
    ) -> impl Iterator<Item = ResourceId> {
        let packings = self.packings_on[scope[0].index()].iter();
        let resources =
            packings.flat_map(|id| knowledge.rules.packings[id.index()].resources.clone());
        resources.map(ResourceId::new).filter(|&it| is_within(scope, knowledge.claimants(it)))
    }
}
