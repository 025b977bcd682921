//! Follows the adders of a wide sum, whose wires have vast diagrams and defeat a SAT solver.
//!
//! The circuit's [`adders`] are followed back from their last carry. That gives [`totals`]: wires that
//! spell a sum of small terms. Where those terms are a multiple of some in a rule's comparison, the two
//! equations give [`lemmas`], which tie the wires to the comparison. A SAT solver does the rest, and
//! never sees the adders.

mod adders;
mod comparisons;
mod lemmas;
mod terms;
mod totals;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::comparisons::Comparison;
use self::totals::Totals;
use super::solver::Solver;
use crate::verify::failure::Attempt;
use crate::verify::kernel::logic::function::Function;
use crate::verify::kernel::logic::knowledge::{Ground, Reason, Statement};
use crate::verify::kernel::logic::{Marking, Need};
use crate::verify::kernel::rules::RuleId;
use crate::verify::kernel::space::RegisterId;

/// The conflicts that it may take to show a check from the lemmas, or a rule.
const CONFLICTS: usize = 1 << 12;

/// After so many totals that fit no comparison, the adders are taken to be of another kind.
const MAX_MISFITS: usize = 512;

pub struct Sums<'a> {
    comparisons: Vec<Comparison>,
    totals: Totals,
    /// The order in which a tree decides the registers. Other circuits have none.
    order: Option<Vec<RegisterId>>,
    /// The wires' values that lemmas speak of.
    explained: FxHashSet<Function>,
    misfits: usize,
    solver: Option<Solver<'a>>,
    checks: Vec<Function>,
}

impl<'a> Sums<'a> {
    /// It must come before any rule is given to a solver.
    pub fn new(marking: &mut Marking<'a>, order: Option<Vec<RegisterId>>) -> Attempt<Self> {
        let mut totals = Totals::new(order.is_some());
        let comparisons = comparisons::wide(marking, &mut totals.terms)?;
        for (comparison, order) in comparisons.iter().cartesian_product(&order) {
            lemmas::for_first_registers(marking, comparison, order)?;
        }
        let explained = FxHashSet::default();
        Ok(Self { comparisons, totals, order, explained, misfits: 0, solver: None, checks: vec![] })
    }

    /// Takes note of a value that a wire has had.
    pub fn observe(&mut self, marking: &Marking, value: Function) {
        if !self.comparisons.is_empty() {
            self.totals.adders.observe(&marking.knowledge().functions, value);
        }
    }

    /// Adds the lemmas for the totals that have been computed since the last call.
    pub fn explain(&mut self, marking: &mut Marking) -> Attempt<()> {
        for top in self.totals.adders.new_tops(marking) {
            if self.misfits > MAX_MISFITS || !self.totals.is_new(marking, top) {
                continue;
            }
            let mut fits = false;
            if let Some(total) = self.totals.under(marking, top)? {
                for comparison in &mut self.comparisons {
                    let order = self.order.as_deref().unwrap_or(&[]);
                    fits |= lemmas::for_total(marking, comparison, &total, order)?;
                }
                if fits {
                    self.explained.extend(total.outputs.iter().map(|it| it.plain()));
                    self.totals.adopt(&total);
                }
            }
            self.misfits += usize::from(!fits);
        }
        Ok(())
    }

    /// Requires the need if its check reads a total, and follows from the lemmas.
    pub fn require(
        &mut self,
        marking: &mut Marking<'a>,
        need: Need,
        check: Function,
    ) -> Attempt<bool> {
        if self.comparisons.is_empty() {
            return Ok(false);
        }
        self.explain(marking)?;
        let functions = &marking.knowledge().functions;
        let is_total = |f: Function| self.explained.contains(&f) && !functions.is_parity(f);
        if !functions.cone(&[check], is_total).into_iter().any(is_total) {
            return Ok(false);
        }
        if self.solver.is_none() {
            for rule in self.rules() {
                marking.assume(Ground::Solutions, Statement::Rule(rule))?;
            }
        }
        let solver = self.solver.get_or_insert_with(|| Solver::new(marking.knowledge().watch));
        let is_required =
            solver.show(marking, Ground::Solutions, Statement::Holds(check), None, CONFLICTS)?
                && marking.require(need, check, &Reason::Propagation)?;
        self.checks.extend(is_required.then_some(check));
        Ok(is_required)
    }

    /// Deduces the rules that follow from the checks that it required.
    pub fn deduce(&self, marking: &mut Marking) -> Attempt<()> {
        if self.checks.is_empty() {
            return Ok(());
        }
        let valid = marking.knowledge().space.register_ids().map(Statement::Valid);
        for premise in valid.chain(self.checks.iter().map(|&check| Statement::Holds(check))) {
            if marking.knowledge().is_known(premise) {
                marking.assume(Ground::Known, premise)?;
            }
        }
        let mut solver = Solver::new(marking.knowledge().watch);
        for goal in self.rules().map(Statement::Rule) {
            if solver.show(marking, Ground::Known, goal, None, CONFLICTS)? {
                marking.deduce(goal, &Reason::Propagation)?;
            }
        }
        Ok(())
    }

    fn rules(&self) -> impl Iterator<Item = RuleId> {
        self.comparisons.iter().map(|comparison| comparison.rule).dedup()
    }
}
