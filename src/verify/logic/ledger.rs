//! Matches the checks of a circuit with the rules of a model, in both directions.
//!
//! A check is [admitted](Ledger::admit) if the rules imply it, so that no solution goes unmarked.
//! In the end the admitted checks must [imply](Ledger::unenforced) each rule, so that nothing else
//! is marked.

use itertools::Itertools;

use super::algebra::{Algebra, Function};
use super::bdd::Bdd;
use super::contest::Contest;
use super::counter::Counter;
use super::rules::{Kind, RuleId, Rules};
use super::span::Span;
use super::wires::Wires;
use crate::model::{Constraint, Model};
use crate::verify::marking::graph::Literal;
use crate::verify::space::RegisterId;

pub struct Ledger {
    rules: Rules,
    counters: Vec<Counter>,
    /// Whether a check gets a diagram however far it reaches, as that of a sum must. Any other
    /// wide check would exhaust the budget, so this waits until they have all been admitted.
    composes: bool,
    /// Those on several registers. One on a single register narrows its domain instead.
    checks: Vec<Check>,
    checks_by_register: Vec<Vec<usize>>,
    /// Parities that are 0 on every solution: the contests' faults, and so many of the lemmas'.
    expected: Option<(Span, usize)>,
}

struct Check {
    diagram: Bdd,
    support: Vec<RegisterId>,
    reason: Reason,
}

/// Why a check holds on every solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// By this clue, and the small rules within it.
    Clue(RuleId),
    /// By contests, or by rules on one register.
    Other,
}

impl Ledger {
    pub fn new(algebra: &mut Algebra) -> Self {
        let (space, rules) = (algebra.space, Rules::new(algebra));
        let contests = rules.contests.iter().enumerate();
        Self {
            counters: contests.filter_map(|(index, of)| Counter::new(algebra, index, of)).collect(),
            composes: false,
            checks: vec![],
            checks_by_register: vec![vec![]; space.registers.len()],
            expected: None,
            rules,
        }
    }

    /// Enters the check that `literal` is 1, if every solution passes it.
    pub fn admit(&mut self, wires: &mut Wires, literal: Literal) -> bool {
        let mut is_counted = false;
        for counter in &mut self.counters {
            is_counted |= counter.admit(wires, &self.rules.contests[counter.contest], literal);
        }
        let mut function = wires.definition(literal);
        if function.is_none() && !is_counted && self.composes {
            let diagram = wires.compose(literal, |algebra, f| Some(algebra.whole(f)));
            function = diagram.map(|diagram| wires.algebra.function(diagram));
        }
        let Some(function) = function else { return is_counted };

        let diagram = wires.algebra.whole(&function);
        let (support, fault) = (wires.algebra.support(diagram), function ^ true);
        let reason = self.reason(wires, diagram, &support, &fault);
        let Some(reason) = reason.or(is_counted.then_some(Reason::Other)) else { return false };
        if let [id] = support[..] {
            wires.algebra.narrow(id, diagram);
            return true;
        }
        wires.lemmas.add_fault(fault);
        if reason != Reason::Other {
            wires.lemmas.add_cage_check(&mut wires.algebra, diagram, &support);
        }
        support.iter().for_each(|id| self.checks_by_register[id.index()].push(self.checks.len()));
        self.checks.push(Check { diagram, support, reason });
        true
    }

    /// Tries the cheap reasons first.
    fn reason(
        &mut self,
        wires: &mut Wires,
        check: Bdd,
        support: &[RegisterId],
        fault: &Function,
    ) -> Option<Reason> {
        let (algebra, rules) = (&mut wires.algebra, &mut self.rules);
        let failures = rules.exclude(algebra, !check, &rules.singles(support));
        if failures == Bdd::FALSE {
            return Some(Reason::Other);
        }
        let clues = rules.covering(support).into_iter();
        let by_clue =
            clues.map(|clue| (clue, rules.exclude(algebra, failures, &[clue]))).collect_vec();
        if let Some(&(clue, _)) = by_clue.iter().find(|&&(_, left)| left == Bdd::FALSE) {
            return Some(Reason::Clue(clue));
        }
        if fault.as_parity().is_some() && self.is_expected(wires, support, fault) {
            return Some(Reason::Other);
        }

        let (algebra, rules) = (&mut wires.algebra, &mut self.rules);
        if support.len() <= 2
            && rules.exclude(algebra, failures, &rules.pairs(algebra, support)) == Bdd::FALSE
        {
            return Some(Reason::Other);
        }
        let is_implied = |&(clue, left): &(RuleId, Bdd)| {
            let left = rules.exclude(algebra, left, &rules.pairs_within(algebra, clue));
            wires.lemmas.where_unshortened(algebra, left, &rules.rule(clue).registers) == Bdd::FALSE
        };
        by_clue.into_iter().find(is_implied).map(|(clue, _)| Reason::Clue(clue))
    }

    /// Whether the parities of the contests make `fault` 0.
    fn is_expected(&mut self, wires: &mut Wires, support: &[RegisterId], fault: &Function) -> bool {
        let (algebra, lemmas) = (&mut wires.algebra, wires.lemmas.faults());
        self.expected.take_if(|(span, _)| span.epoch != algebra.epoch);
        let (span, entered) = self.expected.get_or_insert_with(|| {
            (Span::of(algebra, self.rules.contests.iter().flat_map(Contest::faults)), 0)
        });
        let new = &lemmas[std::mem::replace(entered, lemmas.len())..];
        new.iter().for_each(|lemma| span.insert(algebra, lemma));
        if span.forces_zero(algebra, fault) {
            return true;
        }
        // A parity on one register may have been split into conjuncts that are none themselves.
        let &[id] = support else { return false };
        let (ruled_out, fault) = (span.rules_out(algebra, id), algebra.whole(fault));
        algebra
            .codes(id)
            .iter()
            .all(|code| !algebra.holds(fault, id, *code) || ruled_out.contains(code))
    }

    /// The model's constraints that the admitted checks are not shown to imply, or `None` if they
    /// let through a code that stands for no values.
    pub fn unenforced(&mut self, wires: &mut Wires) -> Option<Vec<usize>> {
        if !self.enforces_all(&mut wires.algebra, Kind::Valid) {
            return None;
        }
        let (open, algebra) = (self.open_contests(wires), &mut wires.algebra);
        let mut unenforced =
            open.iter().map(|&index| self.rules.contests[index].constraint).collect_vec();

        for (index, clue) in self.rules.clues() {
            let pairs = self.enforced_pairs(algebra, clue, &open);
            let violations = self.violations(algebra, clue);
            if self.rules.exclude(algebra, violations, &pairs) != Bdd::FALSE {
                unenforced.push(index);
            }
        }
        Some(unenforced)
    }

    /// Goes on to the checks of sums, and says whether there are any left to try.
    pub fn turn_to_sums(&mut self, model: &Model) -> bool {
        let has_sums = model.constraints().iter().any(|rule| matches!(rule, Constraint::Sum(_)));
        has_sums && !std::mem::replace(&mut self.composes, true)
    }

    /// Adds what the checks imply about each cage to the lemmas, and says whether any of it is new.
    /// A table leaves its scratch wires clean only where the lines keep its cells apart.
    pub fn deduce(&mut self, wires: &mut Wires) -> bool {
        let mut is_news = false;
        if self.enforces_all(&mut wires.algebra, Kind::Valid) {
            let (open, algebra) = (self.open_contests(wires), &mut wires.algebra);
            for (_, clue) in self.rules.clues() {
                let pairs = self.enforced_pairs(algebra, clue, &open);
                let apart = self.rules.exclude(algebra, Bdd::TRUE, &pairs);
                let registers = &self.rules.rule(clue).registers;
                is_news |= wires.lemmas.add_cage_check(algebra, apart, registers);
            }
        }
        wires.lemmas.propagate(&mut wires.algebra) || is_news
    }

    /// The contests that the checks are not shown to imply, given that every code is valid.
    fn open_contests(&mut self, Wires { algebra, lemmas, .. }: &mut Wires) -> Vec<usize> {
        let checked = Span::of(algebra, lemmas.faults().iter().cloned());
        let contests = 0..self.rules.contests.len();
        contests.filter(|&index| !self.enforces_contest(algebra, &checked, index)).collect()
    }

    fn enforced_pairs(&self, algebra: &Algebra, clue: RuleId, open: &[usize]) -> Vec<RuleId> {
        let is_open =
            |pair| matches!(self.rules.rule(pair).kind, Kind::Apart(of) if open.contains(&of));
        let mut pairs = self.rules.pairs_within(algebra, clue);
        pairs.retain(|&pair| !is_open(pair));
        pairs
    }

    fn enforces_contest(&mut self, algebra: &mut Algebra, checked: &Span, index: usize) -> bool {
        let contest = &self.rules.contests[index];
        let has_parities = contest.faults().all(|fault| checked.forces_zero(algebra, &fault));
        let is_tight = contest.slack == Some(0);
        let counter = self.counters.iter_mut().find(|counter| counter.contest == index);
        if is_tight && has_parities
            || counter.is_some_and(|counter| counter.is_enforced(algebra, contest))
        {
            return true;
        }
        // Without a clash, as many claims as resources leave none unclaimed.
        (is_tight || has_parities) && self.enforces_all(algebra, Kind::Apart(index))
    }

    fn enforces_all(&mut self, algebra: &mut Algebra, kind: Kind) -> bool {
        self.rules
            .of_kind(kind)
            .into_iter()
            .all(|rule| self.violations(algebra, rule) == Bdd::FALSE)
    }

    /// Where the rule is broken, and the checks on its registers pass.
    fn violations(&mut self, algebra: &mut Algebra, id: RuleId) -> Bdd {
        let mut violations = !self.rules.diagram(algebra, id);
        let scope = &self.rules.rule(id).registers;
        let is_inside = |id: &RegisterId| scope.contains(id) || !algebra.is_open(*id);
        let touching = scope.iter().flat_map(|id| &self.checks_by_register[id.index()]).unique();
        let checks = touching.map(|&index| &self.checks[index]);
        // A cage's check can keep two of its cells apart, and so make their own check idle.
        let is_around = |check: &Check| {
            let Reason::Clue(clue) = check.reason else { return false };
            let cage = &self.rules.rule(clue).registers;
            scope.iter().all(|id| cage.contains(id) || !algebra.is_open(*id))
        };
        let checks = checks.filter(|check| check.support.iter().all(is_inside) || is_around(check));
        let cheapest_first =
            |check: &&Check| (check.reason != Reason::Clue(id), check.support.len());
        for check in checks.sorted_by_key(cheapest_first) {
            if violations != Bdd::FALSE {
                let passes = algebra.restrict(check.diagram);
                violations = algebra.bdds.and(violations, passes);
            }
        }
        violations
    }
}
