//! Picks the premises from which a check follows, or a constraint.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::bits::ones_in;
use crate::model::ResourceId;
use crate::verify::gap::{Gap, Outcome};
use crate::verify::kernel::logic::function::{Form, Function, Functions};
use crate::verify::kernel::logic::knowledge::{Knowledge, Reason, Statement};
use crate::verify::kernel::logic::{Flip, Marking, Need};
use crate::verify::kernel::rules::{PackingId, RuleId};
use crate::verify::kernel::space::RegisterId;

/// Up to this many registers, and this many bits in them, diagrams are cheap in any case.
const FEW_REGISTERS: usize = 12;
const VERY_FEW_BITS: f64 = 16.0;

/// A scope is widened in at most so many ways, and to at most so many bits.
const MAX_WIDENINGS: usize = 32;
const FEW_BITS: f64 = 40.0;

/// Registers, in order.
type Scope = Vec<RegisterId>;

pub struct Reasoner {
    /// The checks that were required, and for each register those that read it.
    checks: Vec<(Function, Scope)>,
    checks_on: Vec<Vec<usize>>,
    /// The checks that count a packing's parities. Their diagrams over the search bits would be vast.
    counts: FxHashMap<Function, PackingId>,
    packings_on: Vec<Vec<PackingId>>,
    /// Whether any rule reads several registers.
    has_wide_rules: bool,
    /// The scopes of functions, or `None` for more than a few registers.
    scopes: FxHashMap<Function, Option<Scope>>,
}

impl Reasoner {
    pub fn new(knowledge: &Knowledge) -> Self {
        let mut packings_on = vec![vec![]; knowledge.space.registers.len()];
        for (id, packing) in (0..).map(PackingId).zip(&knowledge.rules.packings) {
            packing.registers.iter().for_each(|register| packings_on[register.index()].push(id));
        }
        let checks_on = vec![vec![]; packings_on.len()];
        let has_wide_rules = knowledge.rules.rules.iter().any(|rule| rule.registers.len() > 1);
        Self {
            checks: vec![],
            checks_on,
            counts: FxHashMap::default(),
            packings_on,
            has_wide_rules,
            scopes: FxHashMap::default(),
        }
    }

    /// Requires the need, whose wire holds `check`, for the first reason that works.
    pub fn require(&mut self, marking: &mut Marking, need: Need, check: Function) -> Outcome<bool> {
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
            self.record(check, scope);
            return Ok(true);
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

    /// A check that never passes is right only if there is no solution. One rule may show that alone.
    fn require_false(&self, marking: &mut Marking, need: Need) -> Outcome<bool> {
        let knowledge = marking.knowledge();
        let valid = knowledge.space.register_ids().map(|id| vec![Statement::Valid(id)]);
        let rules = (0..knowledge.rules.rules.len()).map(RuleId::new);
        let premises =
            valid.chain(rules.map(|id| self.rule_and_its_lines(knowledge, id))).collect();
        let attempt =
            |marking: &mut Marking, reason: &Reason| marking.require(need, Function::FALSE, reason);
        Ok(any_of(marking, premises, attempt)? || attempt(marking, &Reason::Solutions)?)
    }

    /// A table for a rule presumes that its cells differ along their lines.
    fn rule_and_its_lines(&self, knowledge: &Knowledge, id: RuleId) -> Vec<Statement> {
        let registers = &knowledge.rules.rule(id).registers;
        let pairs = if registers.len() <= 6 { self.pairs_within(registers) } else { vec![] };
        let valid = registers.iter().copied().map(Statement::Valid);
        valid.chain([Statement::Rule(id)]).chain(pairs).collect()
    }

    fn require_both(
        &mut self,
        marking: &mut Marking,
        need: Need,
        [a, b]: [Function; 2],
    ) -> Outcome<bool> {
        Ok(self.require(marking, need, a)? && self.require(marking, need, b)?)
    }

    /// The last resort, since it has the kernel solve the problem.
    pub fn require_by_solutions(
        &mut self,
        marking: &mut Marking,
        need: Need,
        check: Function,
    ) -> Outcome<bool> {
        let is_required = marking.require(need, check, &Reason::Solutions)?;
        if is_required {
            self.record(check, scope(&marking.knowledge().functions, check));
        }
        Ok(is_required)
    }

    fn record(&mut self, check: Function, scope: Scope) {
        scope.iter().for_each(|id| self.checks_on[id.index()].push(self.checks.len()));
        self.checks.push((check, scope));
    }

    /// Whether the function reads one register, or those of one rule.
    pub fn is_local(&self, knowledge: &Knowledge, f: Function) -> bool {
        let scope = scope(&knowledge.functions, f);
        scope.len() == 1 || !covering(knowledge, &scope).is_empty()
    }

    /// Whether the function reads several registers within one rule, and cheap to decide.
    pub fn is_small_and_local(&mut self, knowledge: &Knowledge, f: Function) -> bool {
        self.has_wide_rules
            && matches!(knowledge.functions.form(f), Form::Sum(..) | Form::Product(..))
            && self.small_scope(&knowledge.functions, f).is_some_and(|it| {
                bits(knowledge, &it) <= VERY_FEW_BITS && !covering(knowledge, &it).is_empty()
            })
    }

    /// Whether the flip puts its target to work for another rule than the one that it comes from.
    pub fn may_be_garbage(&mut self, marking: &Marking, flip: &Flip) -> bool {
        let (knowledge, wires) = (marking.knowledge(), marking.wires());
        if !self.is_small_and_local(knowledge, wires[flip.target.index()]) {
            return false;
        }
        let qubits = flip.controls.iter().map(|control| control.qubit()).chain([flip.target]);
        let scopes: Option<Vec<_>> =
            qubits.map(|it| self.small_scope(&knowledge.functions, wires[it.index()])).collect();
        scopes.is_none_or(|all| {
            covering(knowledge, &all.into_iter().kmerge().dedup().collect_vec()).is_empty()
        })
    }

    /// Tries to show that a function is constant, by the checks of its rule and the lines through that.
    pub fn deduce_constant(&mut self, marking: &mut Marking, f: Function) -> Outcome<bool> {
        let knowledge = marking.knowledge();
        if knowledge.functions.is_parity(f) {
            return deduce_either(marking, f, &Reason::Parity);
        }
        let rules = covering(knowledge, &scope(&knowledge.functions, f));
        let scope = rules.first().map_or(vec![], |&id| knowledge.rules.rule(id).registers.clone());
        let pairs = if scope.len() <= FEW_REGISTERS { self.pairs_within(&scope) } else { vec![] };
        for &pair in &pairs {
            if let Statement::Apart(packing, ..) = pair {
                self.deduce_by_counting(marking, packing)?;
            }
        }
        let checks = self.checks_near(&scope, |own| own.len() > 1 && is_within(own, &scope));
        let premises = pairs.into_iter().chain(checks.into_iter().map(Statement::Holds));
        deduce_either(marking, f, &Reason::Diagram(premises.collect()))
    }

    /// Deduces all that it can of the model, from the checks.
    pub fn deduce_model(&mut self, marking: &mut Marking) -> Outcome<()> {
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
    fn deduce_valid(&mut self, marking: &mut Marking, id: RegisterId) -> Outcome<bool> {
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

    fn deduce_by_counting(&mut self, marking: &mut Marking, id: PackingId) -> Outcome<bool> {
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

    fn deduce_packing(&mut self, marking: &mut Marking, id: PackingId) -> Outcome<bool> {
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
    ) -> Outcome<bool> {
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

    /// Attempts a step from all that concerns the scope and one check or rule that overlaps it, for
    /// each of those in turn, and then for as many as fit together.
    fn widen(
        &self,
        marking: &mut Marking,
        scope: &[RegisterId],
        attempt: impl Fn(&mut Marking, &Reason) -> Outcome<bool>,
    ) -> Outcome<bool> {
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
        let mut scopes = wider.take(MAX_WIDENINGS).collect_vec();
        scopes.push(scopes.iter().fold(scope, |all, next| {
            Some(union(&all, next))
                .filter(|it| bits(knowledge, it) <= FEW_BITS / 2.0)
                .unwrap_or(all)
        }));
        let premises = scopes.iter().unique().map(|it| self.all_within(knowledge, it)).collect();
        any_of(marking, premises, attempt)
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
    fn checks_near(
        &self,
        registers: &[RegisterId],
        test: impl Fn(&Scope) -> bool,
    ) -> Vec<Function> {
        let near = registers.iter().flat_map(|id| &self.checks_on[id.index()]);
        let near = near.filter(|&&check| test(&self.checks[check].1)).sorted().dedup();
        near.map(|&check| self.checks[check].0).filter(|it| !self.counts.contains_key(it)).collect()
    }

    fn pairs_within(&self, scope: &[RegisterId]) -> Vec<Statement> {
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

    /// The premises for each constraint that a check on this scope may stand for, or be a part of.
    fn single_constraints(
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
        itertools::chain!([own], rules.take(MAX_WIDENINGS), resources.take(MAX_WIDENINGS)).collect()
    }

    /// The resources that every register of the scope can claim.
    fn resources_around(
        &self,
        knowledge: &Knowledge,
        scope: &[RegisterId],
    ) -> impl Iterator<Item = ResourceId> {
        let packings = self.packings_on[scope[0].index()].iter();
        let resources =
            packings.flat_map(|id| knowledge.rules.packings[id.index()].resources.clone());
        resources.map(ResourceId::new).filter(|&it| is_within(scope, knowledge.claimants(it)))
    }

    fn small_scope(&mut self, functions: &Functions, f: Function) -> Option<Scope> {
        for g in functions.cone(&[f], |g| functions.is_parity(g) || self.scopes.contains_key(&g)) {
            let scope = match functions.form(g) {
                _ if self.scopes.contains_key(&g) => continue,
                Form::Sum(a, b) | Form::Product(a, b) if !functions.is_parity(g) => {
                    let both =
                        self.scopes[&a.plain()].as_ref().zip(self.scopes[&b.plain()].as_ref());
                    both.map(|(a, b)| a.iter().merge(b).dedup().copied().collect_vec())
                }
                _ => Some(functions.registers(g)),
            };
            self.scopes.insert(g, scope.filter(|scope| scope.len() <= FEW_REGISTERS));
        }
        self.scopes[&f.plain()].clone()
    }
}

/// Attempts a step by a diagram, from each list of premises in turn.
fn any_of(
    marking: &mut Marking,
    premises: Vec<Vec<Statement>>,
    attempt: impl Fn(&mut Marking, &Reason) -> Outcome<bool>,
) -> Outcome<bool> {
    let mut outcomes = premises.into_iter().map(|it| attempt(marking, &Reason::Diagram(it)));
    outcomes.find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))
}

fn deduce_either(marking: &mut Marking, f: Function, reason: &Reason) -> Outcome<bool> {
    Ok(marking.deduce(Statement::Holds(!f), reason)?
        || marking.deduce(Statement::Holds(f), reason)?)
}

/// An adder has a few ANDs for each register, and a multiplier has dozens.
pub fn is_multiplier(functions: &Functions, f: Function) -> bool {
    let cone = functions.cone(&[f], |g| functions.is_parity(g));
    let products = cone.iter().filter(|&&g| matches!(functions.form(g), Form::Product(..))).count();
    let registers = scope(functions, f).len();
    registers >= 4 && products >= 16 * registers
}

/// Has the diagrams of a check's multipliers made the way that suits them. One may be an operand of an
/// OR of a few cases.
fn tabulate_multipliers(
    marking: &mut Marking,
    f: Function,
    earlier: &[Function],
    depth: usize,
) -> Outcome<()> {
    let functions = &marking.knowledge().functions;
    if !is_multiplier(functions, f) {
        return Ok(());
    }
    let factors = functions.prime_factors(f.plain());
    if (2..=4).contains(&factors.len()) && depth < 2 && factors.iter().all(|it| it.is_negated()) {
        return factors
            .into_iter()
            .try_for_each(|it| tabulate_multipliers(marking, it, earlier, depth + 1));
    }
    match marking.tabulate(f, earlier) {
        Err(Gap::Stuck(_)) => Ok(()),
        result => result,
    }
}

fn scope(functions: &Functions, f: Function) -> Scope {
    let parities = functions
        .cone(&[f], |g| functions.is_parity(g))
        .into_iter()
        .filter(|&g| functions.is_parity(g));
    parities.flat_map(|g| functions.registers(g)).sorted().dedup().collect()
}

/// The registers that are not known to have one code.
fn open(knowledge: &Knowledge, scope: &[RegisterId]) -> Scope {
    scope.iter().copied().filter(|&id| ones_in(knowledge.live(id)).nth(1).is_some()).collect()
}

/// The logarithm of the number of candidates on these registers.
fn bits(knowledge: &Knowledge, scope: &[RegisterId]) -> f64 {
    scope.iter().map(|&id| (ones_in(knowledge.live(id)).count() as f64).log2()).sum()
}

fn union(a: &[RegisterId], b: &[RegisterId]) -> Scope {
    a.iter().merge(b).dedup().copied().collect()
}

fn is_within(scope: &[RegisterId], wider: &[RegisterId]) -> bool {
    scope.iter().all(|id| wider.binary_search(id).is_ok())
}

/// The rules on several registers that read all of the scope.
fn covering(knowledge: &Knowledge, scope: &[RegisterId]) -> Vec<RuleId> {
    let readers = scope.first().into_iter().flat_map(|id| &knowledge.rules.readers[id.index()]);
    let covers = |&id: &RuleId| {
        let registers = &knowledge.rules.rule(id).registers;
        registers.len() > 1 && is_within(scope, registers)
    };
    readers.copied().filter(covers).collect()
}
