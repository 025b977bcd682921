//! How the bits of one visit are decided, and what that proves of the option taken.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::branching::{Branching, RegisterVisit, Subtrie};
use super::logic::{Formula, Formulas};
use super::openness::Openness;
use super::read_off::read_off;
use super::registers::{SearchWires, UpperBits};

/// For one bit, whether each half of the branch at hand lacks an open option. The bit is a coin if
/// neither does.
pub struct Fork {
    pub bit: usize,
    pub is_closed: [Formula; 2],
    /// Whether a state in which both are closed has to be rejected here.
    pub is_checked: bool,
}

pub struct Steering {
    /// Has to hold before any bit is decided.
    pub entry: Formula,
    /// From the top bit down.
    pub forks: Vec<Fork>,
    /// The formulas, without their negations, that may be wrong for the option taken even though
    /// no check here failed. `None` stands for all.
    unchecked: Option<FxHashSet<Formula>>,
}

/// What a visit has to make sure of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    /// The option taken is open.
    Check,
    /// An open option is taken if there is one. Parities catch the rest.
    Steer,
}

impl Steering {
    pub fn new(
        visit: &RegisterVisit,
        group: &Branching,
        mut openness: Openness,
        duty: Duty,
        registers: &mut SearchWires,
        logic: &mut Formulas,
    ) -> Self {
        let mut decision = Self { entry: Formula::TRUE, forks: vec![], unchecked: None };
        if duty == Duty::Check {
            let entry = |branch| match openness.needs(branch).map(<[_]>::to_vec) {
                Some(needs) => logic.all(needs),
                None => Formula::FALSE,
            };
            let entries = group.branches(visit.bits.end).map(entry).collect_vec();
            decision.entry = registers.prefix(visit.group, visit.bits.end).select(logic, &entries);
            decision.unchecked = Some(FxHashSet::default());
        }
        for bit in visit.bits.clone().rev() {
            let branches = group.branches(bit + 1).collect_vec();
            let is_forced = branches.iter().all(|&branch| openness.is_forced(branch));
            // The first fork that needs both its halves' formulas gets the check for one AND.
            let is_checked = match duty {
                Duty::Check => bit + 1 == visit.bits.end,
                Duty::Steer => !is_forced && decision.unchecked.is_none(),
            };
            if is_checked && duty == Duty::Steer {
                // A fork tests only what tells its halves apart.
                let shared = branches.iter().filter_map(|&branch| openness.needs(branch)).flatten();
                decision.unchecked = Some(shared.map(|need| need.positive()).collect());
            }
            let prefix = registers.prefix(visit.group, bit + 1);
            let mut level = Tier { group, openness: &mut openness, prefix, logic, bit };
            let read =
                (is_forced && !is_checked).then(|| level.read_off(&branches, &decision)).flatten();
            let is_closed = match read {
                Some(is_high) => [is_high, !is_high],
                None => level.select(&branches, is_checked, is_forced),
            };
            decision.forks.push(Fork { bit, is_closed, is_checked });
        }
        decision
    }

    /// Whether the option taken is sure to have got its way on this formula.
    pub fn settles(&self, formula: Formula) -> bool {
        self.unchecked.as_ref().is_some_and(|unchecked| !unchecked.contains(&formula.positive()))
    }
}

fn has_two_halves(group: &Branching, branch: Subtrie) -> bool {
    !group.options(branch.half(true)).is_empty()
}

/// The branches that one bit splits.
struct Tier<'a, 'b> {
    group: &'a Branching,
    openness: &'a mut Openness<'b>,
    prefix: UpperBits,
    logic: &'a mut Formulas,
    bit: usize,
}

impl Tier<'_, '_> {
    fn read_off(&mut self, branches: &[Subtrie], so_far: &Steering) -> Option<Formula> {
        let upper = self.prefix.wires.iter().map(|&wire| self.logic.read(wire)).collect_vec();
        let options = branches.iter().flat_map(|&branch| self.openness.cubes(branch)).collect_vec();
        // After a check, the bit must not hang on anything that the check left out.
        let is_sure = so_far.unchecked.is_some();
        let may_read = |formula| !is_sure || so_far.settles(formula);
        let is_high = read_off(self.logic, &options, self.bit, &upper, may_read)?;
        // Where no option is open, the bit must still not lead past the last one.
        let last = branches[branches.len() - 1];
        if is_sure || has_two_halves(self.group, last) {
            return Some(is_high);
        }
        let mut formulas = vec![is_high; branches.len()];
        formulas[last.prefix] = Formula::FALSE;
        Some(self.prefix.select(self.logic, &formulas))
    }

    fn select(&mut self, branches: &[Subtrie], is_checked: bool, is_forced: bool) -> [Formula; 2] {
        let closed = |&branch: &Subtrie| {
            if !is_checked && !has_two_halves(self.group, branch) {
                return (Formula::FALSE, Formula::TRUE);
            }
            let [low, high] = self.openness.halves(self.logic, branch);
            if is_checked || !self.openness.is_forced(branch) {
                return (!low, !high);
            }
            let options = self.openness.cubes(branch).collect_vec();
            let is_high = read_off(self.logic, &options, self.bit, &[], |_| true).unwrap_or(high);
            (is_high, !is_high)
        };
        let (low, high): (Vec<_>, Vec<_>) = branches.iter().map(closed).unzip();
        let low = self.prefix.select(self.logic, &low);
        [low, if is_forced && !is_checked { !low } else { self.prefix.select(self.logic, &high) }]
    }
}
