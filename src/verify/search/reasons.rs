//! Picks the premises from which a check follows, or a constraint.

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

/// Up to this many registers, and this many candidates on them, diagrams are cheap in any case.
const FEW_REGISTERS: usize = 12;
const FEW_CANDIDATES: f64 = 65_536.0;

/// Registers, in order.
type Scope = Vec<RegisterId>;

pub struct Reasoner {
    /// The checks that were required, and for each register those that read it.
    checks: Vec<(Function, Scope)>,
    checks_on: Vec<Vec<usize>>,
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
            packings_on,
            has_wide_rules,
            scopes: FxHashMap::default(),
        }
    }

    /// Requires the need, whose wire holds `check`, for the first reason that works.
    pub fn require(&mut self, marking: &mut Marking, need: Need, check: Function) -> Outcome<bool> {
        let scope = scope(&marking.knowledge().functions, check);
        let is_parity = marking.knowledge().functions.is_parity(check);
        let mut is_required = is_parity && marking.require(need, &Reason::Parity)?;
        if check == Function::FALSE {
            return Ok(is_required || require_false(marking, need)?);
        }
        for &packing in &self.packings_on[scope[0].index()] {
            let members = &marking.knowledge().rules.packings[packing.index()].registers;
            let is_count = !is_required && !is_parity && is_within(&scope, members);
            if is_count && marking.knowledge().slack(packing).1.is_some_and(|slack| slack > 0) {
                is_required = marking.require(need, &Reason::Counting(packing, vec![]))?;
            }
        }
        if !is_required {
            let earlier = self.checks_near(&scope, |own| is_within(own, &scope));
            tabulate_multipliers(marking, check, &earlier, 0)?;
            let premises = self.model_around(marking.knowledge(), &scope);
            is_required = marking.require(need, &Reason::Diagram(premises))?;
        }
        if is_required {
            scope.iter().for_each(|id| self.checks_on[id.index()].push(self.checks.len()));
            self.checks.push((check, scope));
        }
        Ok(is_required)
    }

    /// Whether the function reads one register, or those of one rule.
    pub fn is_local(&self, knowledge: &Knowledge, f: Function) -> bool {
        let scope = scope(&knowledge.functions, f);
        scope.len() == 1 || !covering(knowledge, &scope).is_empty()
    }

    /// Whether the function reads several registers within one rule, and cheap to decide.
    pub fn is_small_and_local(&mut self, knowledge: &Knowledge, f: Function) -> bool {
        let candidates = |scope: &Scope| {
            scope.iter().map(|&id| ones_in(knowledge.live(id)).count() as f64).product::<f64>()
        };
        self.has_wide_rules
            && matches!(knowledge.functions.form(f), Form::Sum(..) | Form::Product(..))
            && self.small_scope(&knowledge.functions, f).is_some_and(|it| {
                candidates(&it) <= FEW_CANDIDATES && !covering(knowledge, &it).is_empty()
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
        // The second round has the first one's constraints for premises.
        for _ in 0..2 {
            for id in space.register_ids() {
                self.deduce_valid(marking, id)?;
            }
            for id in (0..rules.packings.len()).map(PackingId::new) {
                self.deduce_packing(marking, id)?;
            }
            for (id, rule) in (0..).map(RuleId).zip(&rules.rules) {
                self.deduce_from_checks(marking, Statement::Rule(id), &rule.registers)?;
            }
            if marking.knowledge().unknown().is_none() {
                break;
            }
        }
        Ok(())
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
        let functions = &marking.knowledge().functions;
        let mut counts = self.checks_near(members, |own| is_within(own, members));
        counts.retain(|&f| !functions.is_parity(f));
        let slack = marking.knowledge().slack(id).1;
        if slack == Some(0) {
            counts.clear();
        }
        Ok(slack.is_some() && marking.deduce(goal, &Reason::Counting(id, counts))?)
    }

    fn deduce_packing(&mut self, marking: &mut Marking, id: PackingId) -> Outcome<bool> {
        if self.deduce_by_counting(marking, id)? {
            return Ok(true);
        }
        let packing = &marking.knowledge().rules.packings[id.index()];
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

    /// The premises are the checks within the scope, then those around it, then any that are near.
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
        let open = scope
            .iter()
            .copied()
            .filter(|&id| ones_in(knowledge.live(id)).count() > 1)
            .collect_vec();
        let mut premises = self.checks_near(&open, |own| own.len() > 1 && is_within(own, scope));
        let holds = |checks: Vec<Function>| checks.into_iter().map(Statement::Holds);
        if marking.deduce(goal, &Reason::Diagram(holds(premises.clone()).collect()))? {
            return Ok(true);
        }
        let is_few = |own: &Scope| own.len() <= FEW_REGISTERS;
        premises.extend(self.checks_near(&open, |own| is_few(own) && is_within(&open, own)));
        let pairs = if scope.len() <= FEW_REGISTERS { self.pairs_within(scope) } else { vec![] };
        let near = holds(self.checks_near(&open, |own| (2..=4).contains(&own.len()))).take(32);
        let premises = holds(premises).take(64).chain(pairs).chain(near).unique().collect();
        marking.deduce(goal, &Reason::Diagram(premises))
    }

    /// The checks that read some of the registers, if their own scopes pass the test.
    fn checks_near(
        &self,
        registers: &[RegisterId],
        test: impl Fn(&Scope) -> bool,
    ) -> Vec<Function> {
        let near = registers.iter().flat_map(|id| &self.checks_on[id.index()]);
        let near = near.filter(|&&check| test(&self.checks[check].1)).sorted().dedup();
        near.map(|&check| self.checks[check].0).collect()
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

    /// The statements of the model that a check on this scope is likely to stand for, cheapest first.
    fn model_around(&self, knowledge: &Knowledge, scope: &[RegisterId]) -> Vec<Statement> {
        let rules = knowledge.rules;
        let is_given = |id: &RegisterId| {
            [knowledge.valid(*id), knowledge.live(*id)]
                .iter()
                .any(|codes| ones_in(codes).count() == 1)
        };
        let valid = |registers: &[RegisterId]| {
            registers.iter().copied().map(Statement::Valid).collect_vec()
        };
        let mut premises = valid(scope);
        let touching = scope.iter().flat_map(|id| &rules.readers[id.index()]).copied().unique();
        let is_inside = |&id: &RuleId| {
            rules.rule(id).registers.iter().all(|it| scope.contains(it) || is_given(it))
        };
        let covering = covering(knowledge, scope);
        for id in touching.filter(is_inside).chain(covering.iter().copied().take(16)).unique() {
            premises.push(Statement::Rule(id));
            premises.extend(valid(&rules.rule(id).registers));
        }

        if let [only] = *scope {
            for &packing in &self.packings_on[only.index()] {
                for &given in
                    rules.packings[packing.index()].registers.iter().filter(|it| is_given(it))
                {
                    premises.push(Statement::Valid(given));
                    premises.extend(
                        (given != only)
                            .then(|| Statement::Apart(packing, only.min(given), only.max(given))),
                    );
                }
            }
        }
        let widest =
            covering.iter().map(|&id| &rules.rule(id).registers[..]).find(|it| it.len() <= 6);
        let around = widest.unwrap_or(scope);
        if around.len() <= 6 {
            premises.extend(self.pairs_within(around));
        } else {
            let packings =
                self.packings_on[scope[0].index()].iter().map(|id| &rules.packings[id.index()]);
            let resources = packings
                .filter(|it| is_within(scope, &it.registers))
                .flat_map(|it| it.resources.clone());
            premises.extend(resources.map(ResourceId::new).map(Statement::Once));
        }
        premises.into_iter().unique().collect()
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

fn deduce_either(marking: &mut Marking, f: Function, reason: &Reason) -> Outcome<bool> {
    Ok(marking.deduce(Statement::Holds(!f), reason)?
        || marking.deduce(Statement::Holds(f), reason)?)
}

/// A check that never passes is right only if there is no solution. One rule may show that alone.
fn require_false(marking: &mut Marking, need: Need) -> Outcome<bool> {
    let (space, rules) = (marking.knowledge().space, marking.knowledge().rules);
    let valid = space.register_ids().map(Statement::Valid);
    for premise in valid.chain((0..rules.rules.len()).map(RuleId::new).map(Statement::Rule)) {
        if marking.require(need, &Reason::Diagram(vec![premise]))? {
            return Ok(true);
        }
    }
    marking.require(need, &Reason::NoSolution)
}

/// Has the diagrams of a check's multipliers made the way that suits them. An adder has a few ANDs
/// for each register, and a multiplier has dozens. One may be an operand of an OR of a few cases.
fn tabulate_multipliers(
    marking: &mut Marking,
    f: Function,
    earlier: &[Function],
    depth: usize,
) -> Outcome<()> {
    let functions = &marking.knowledge().functions;
    let cone = functions.cone(&[f], |g| functions.is_parity(g));
    let products = cone.iter().filter(|&&g| matches!(functions.form(g), Form::Product(..))).count();
    let registers = scope(functions, f).len();
    if registers < 4 || products < 16 * registers {
        return Ok(());
    }
    let factors = functions.factors(f.plain());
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
