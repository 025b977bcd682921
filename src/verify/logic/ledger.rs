//! Matches the checks of a circuit with the rules of a model, in both directions.
//!
//! A check is [admitted](Ledger::admit) if the rules imply it, so that no solution goes unmarked.
//! In the end the admitted checks must [imply](Ledger::unenforced) each rule, so that nothing else
//! is marked.

use itertools::Itertools;

use super::algebra::{Algebra, Function};
use super::bdd::Bdd;
use super::counter::Counter;
use super::rules::{Kind, RuleId, Rules};
use super::span::Span;
use super::wires::Wires;
use crate::model::Constraint;
use crate::verify::marking::graph::Literal;
use crate::verify::space::RegisterId;

pub struct Ledger {
    rules: Rules,
    counters: Vec<Counter>,
    checks: Vec<Admitted>,
    /// For each register, the checks that depend on it.
    checks_by_register: Vec<Vec<usize>>,
    /// The admitted checks that are parities, as functions that must be 0.
    faults: Vec<Function>,
    /// Parities that are 0 on every solution: the contests' faults, and those above.
    expected: Option<Span>,
}

struct Admitted {
    diagram: Bdd,
    support: Vec<RegisterId>,
    reason: Reason,
}

/// Why a check holds on every solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// By this clue, and the small rules within it.
    Clue(RuleId),
    /// By lines, packings or rules on one register.
    Other,
}

impl Ledger {
    pub fn new(algebra: &mut Algebra) -> Self {
        let rules = Rules::new(algebra);
        let contests = rules.contests.iter().enumerate();
        let counters =
            contests.filter_map(|(index, contest)| Counter::new(algebra, index, contest)).collect();
        let checks_by_register = vec![vec![]; algebra.space.registers.len()];
        Self { rules, counters, checks: vec![], checks_by_register, faults: vec![], expected: None }
    }

    /// Enters the check that `literal` is 1, if every solution passes it.
    pub fn admit(&mut self, wires: &mut Wires, literal: Literal) -> bool {
        let mut is_counted = false;
        for counter in &mut self.counters {
            is_counted |= counter.admit(wires, &self.rules.contests[counter.contest], literal);
        }
        let function = match wires.definition(literal) {
            Some(function) => function,
            None if is_counted || !self.has_wide_clues(&wires.algebra) => return is_counted,
            None => match wires.compose(literal, |algebra, f| Some(algebra.whole(f))) {
                Some(diagram) => wires.algebra.function(diagram),
                None => return false,
            },
        };

        let algebra = &mut wires.algebra;
        let diagram = algebra.whole(&function);
        let support = algebra.support(diagram);
        let fault = function ^ true;
        let reason = self.reason(algebra, diagram, &support, &fault);
        let Some(reason) = reason.or(is_counted.then_some(Reason::Other)) else { return false };
        if let [id] = support[..] {
            algebra.narrow(id, diagram);
            return true;
        }
        if fault.as_parity().is_some() {
            self.expected.take_if(|span| span.epoch != algebra.epoch);
            self.expected.iter_mut().for_each(|span| span.insert(algebra, &fault));
            self.faults.push(fault);
        }
        support.iter().for_each(|id| self.checks_by_register[id.index()].push(self.checks.len()));
        self.checks.push(Admitted { diagram, support, reason });
        true
    }

    /// Whether a check too wide for [`Wires::definition`] can belong to a clue.
    fn has_wide_clues(&self, algebra: &Algebra) -> bool {
        algebra
            .space
            .model
            .constraints
            .iter()
            .any(|constraint| matches!(constraint, Constraint::Sum(_)))
    }

    /// Tries the cheap reasons first.
    fn reason(
        &mut self,
        algebra: &mut Algebra,
        check: Bdd,
        support: &[RegisterId],
        fault: &Function,
    ) -> Option<Reason> {
        let (singles, clues) = (self.rules.singles(support), self.rules.covering(support));
        let mut gap = self.exclude(algebra, !check, &singles);
        if support.len() <= 2 && fault.as_parity().is_none() || support.len() == 1 {
            gap = self.exclude(algebra, gap, &self.rules.pairs(algebra, support));
        }
        if gap == Bdd::FALSE {
            return Some(Reason::Other);
        }
        let gaps =
            clues.into_iter().map(|clue| (clue, self.exclude(algebra, gap, &[clue]))).collect_vec();
        if let Some(&(clue, _)) = gaps.iter().find(|&&(_, gap)| gap == Bdd::FALSE) {
            return Some(Reason::Clue(clue));
        }
        if fault.as_parity().is_some() && self.is_expected(algebra, support, fault) {
            return Some(Reason::Other);
        }
        if support.len() == 2
            && self.exclude(algebra, gap, &self.rules.pairs(algebra, support)) == Bdd::FALSE
        {
            return Some(Reason::Other);
        }
        gaps.into_iter().find_map(|(clue, gap)| {
            (self.exclude(algebra, gap, &self.pairs_within(algebra, clue)) == Bdd::FALSE)
                .then_some(Reason::Clue(clue))
        })
    }

    /// Whether the parities of the contests make `fault` 0.
    fn is_expected(
        &mut self,
        algebra: &mut Algebra,
        support: &[RegisterId],
        fault: &Function,
    ) -> bool {
        self.expected.take_if(|span| span.epoch != algebra.epoch);
        let span = self.expected.get_or_insert_with(|| {
            let faults = self.rules.contests.iter().flat_map(|contest| contest.faults());
            span_of(algebra, faults.chain(self.faults.iter().cloned()))
        });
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

    /// The pairs that a check of this clue may take for granted. For a sum that would be the whole
    /// puzzle, so it gets none.
    fn pairs_within(&self, algebra: &Algebra, clue: RuleId) -> Vec<RuleId> {
        let rule = self.rules.rule(clue);
        let constraints = &algebra.space.model.constraints;
        match rule.kind {
            Kind::Clue(index) if matches!(constraints[index], Constraint::Arithmetic(_)) => {
                self.rules.pairs(algebra, &rule.registers)
            }
            _ => vec![],
        }
    }

    /// What is left of `cases` where all the rules hold.
    fn exclude(&mut self, algebra: &mut Algebra, mut cases: Bdd, rules: &[RuleId]) -> Bdd {
        for &rule in rules {
            if cases != Bdd::FALSE {
                let holds = self.rules.diagram(algebra, rule);
                cases = algebra.bdds.and(cases, holds);
            }
        }
        cases
    }

    /// The model's constraints that the admitted checks are not shown to imply, or `None` if they
    /// let through a code that stands for no values.
    pub fn unenforced(&mut self, algebra: &mut Algebra) -> Option<Vec<usize>> {
        let valid = self.rules.of_kind(|kind| kind == Kind::Valid);
        if !valid.into_iter().all(|rule| self.violations(algebra, rule) == Bdd::FALSE) {
            return None;
        }
        let checked = span_of(algebra, self.faults.iter().cloned());
        let contests = 0..self.rules.contests.len();
        let open = contests
            .filter(|&index| !self.enforces_contest(algebra, &checked, index))
            .collect_vec();
        let mut unenforced =
            open.iter().map(|&index| self.rules.contests[index].constraint).collect_vec();

        for clue in self.rules.of_kind(|kind| matches!(kind, Kind::Clue(_))) {
            let mut pairs = self.pairs_within(algebra, clue);
            pairs.retain(|&pair| {
                !open.iter().any(|&index| self.rules.rule(pair).kind == Kind::Apart(index))
            });
            let violations = self.violations(algebra, clue);
            if self.exclude(algebra, violations, &pairs) != Bdd::FALSE
                && let Kind::Clue(index) = self.rules.rule(clue).kind
            {
                unenforced.push(index);
            }
        }
        Some(unenforced)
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
        let apart = self.rules.of_kind(|kind| kind == Kind::Apart(index));
        (is_tight || has_parities)
            && apart.into_iter().all(|rule| self.violations(algebra, rule) == Bdd::FALSE)
    }

    /// Where the rule is broken, and the checks on its registers pass.
    fn violations(&mut self, algebra: &mut Algebra, id: RuleId) -> Bdd {
        let mut violations = !self.rules.diagram(algebra, id);
        let scope = &self.rules.rule(id).registers;
        let touching = scope.iter().flat_map(|id| &self.checks_by_register[id.index()]).unique();
        let checks = touching.map(|&index| &self.checks[index]);
        let checks = checks.filter(|check| {
            check.support.iter().all(|id| scope.contains(id) || !algebra.is_open(*id))
        });
        for check in checks.sorted_by_key(|check| check.reason != Reason::Clue(id)) {
            if violations != Bdd::FALSE {
                let passes = algebra.restrict(check.diagram);
                violations = algebra.bdds.and(violations, passes);
            }
        }
        violations
    }
}

fn span_of(algebra: &Algebra, functions: impl Iterator<Item = Function>) -> Span {
    let mut span = Span::new(algebra);
    functions.for_each(|function| span.insert(algebra, &function));
    span
}
