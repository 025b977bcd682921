//! How the bits of one visit are decided, and what that proves of the option taken.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::branching::{Branching, RegisterVisit, Subtrie};
use super::openness::Openness;
use super::read_off::read_off;
use super::space::TreeSpace;
use crate::synth::network::{Network, Signal};
use crate::synth::space::CodeRegister;

/// For one bit, whether each half of the branch at hand lacks an open option. The bit is a coin if
/// neither does.
pub struct Fork {
    pub bit: usize,
    pub is_closed: [Signal; 2],
    /// Whether a state in which both are closed has to be rejected here.
    pub is_checked: bool,
}

pub struct Decision {
    /// Has to hold before any bit is decided.
    pub entry: Signal,
    /// From the top bit down.
    pub forks: Vec<Fork>,
    /// The signals, without their negations, that may be wrong for the option taken even though
    /// no check here failed. `None` stands for all.
    unchecked: Option<FxHashSet<Signal>>,
}

/// What a visit has to make sure of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckMode {
    /// The option taken is open.
    Immediate,
    /// An open option is taken if there is one. Parities catch the rest.
    Deferred,
    /// Some option is always open, so there is nothing to check.
    Unneeded,
}

impl Decision {
    pub fn new(
        tree: &TreeSpace,
        visit: &RegisterVisit,
        mut openness: Openness,
        mode: CheckMode,
        network: &mut Network,
    ) -> Self {
        let group = &tree[visit.group];
        let mut decision = Self { entry: Signal::TRUE, forks: vec![], unchecked: None };
        if mode == CheckMode::Immediate {
            let entry = |branch| match openness.needs(branch).map(<[_]>::to_vec) {
                Some(needs) => network.all(needs),
                None => Signal::FALSE,
            };
            let entries = group.branches(visit.bits.end).map(entry).collect_vec();
            decision.entry =
                network.select(&tree.space.upper_bits(visit.group, visit.bits.end), &entries);
        }
        if mode != CheckMode::Deferred {
            decision.unchecked = Some(FxHashSet::default());
        }
        for bit in visit.bits.clone().rev() {
            let branches = group.branches(bit + 1).collect_vec();
            let is_forced = branches.iter().all(|&branch| openness.is_forced(branch));
            // The first fork that needs both its halves' signals gets the check for one AND.
            let is_checked = match mode {
                CheckMode::Immediate => bit + 1 == visit.bits.end,
                CheckMode::Deferred => !is_forced && decision.unchecked.is_none(),
                CheckMode::Unneeded => false,
            };
            if is_checked && mode == CheckMode::Deferred {
                // A fork tests only what tells its halves apart.
                let shared = branches.iter().filter_map(|&branch| openness.needs(branch)).flatten();
                decision.unchecked = Some(shared.map(|need| need.positive()).collect());
            }
            let upper = tree.space.upper_bits(visit.group, bit + 1);
            let mut split = Split { group, openness: &mut openness, upper, network, bit };
            let read =
                (is_forced && !is_checked).then(|| split.read_off(&branches, &decision)).flatten();
            let is_closed = match read {
                Some(is_high) => [is_high, !is_high],
                None => split.select(&branches, is_checked, is_forced),
            };
            decision.forks.push(Fork { bit, is_closed, is_checked });
        }
        decision
    }

    /// Whether the option taken is sure to have got its way on this signal.
    pub fn settles(&self, signal: Signal) -> bool {
        self.unchecked.as_ref().is_some_and(|unchecked| !unchecked.contains(&signal.positive()))
    }
}

fn has_two_halves(group: &Branching, branch: Subtrie) -> bool {
    !group.options(branch.half(true)).is_empty()
}

/// The branches that one bit splits.
struct Split<'a, 'b> {
    group: &'a Branching,
    openness: &'a mut Openness<'b>,
    upper: CodeRegister,
    network: &'a mut Network,
    bit: usize,
}

impl Split<'_, '_> {
    fn read_off(&mut self, branches: &[Subtrie], so_far: &Decision) -> Option<Signal> {
        let upper = self.upper.wires.iter().map(|&wire| self.network.read(wire)).collect_vec();
        let options = branches.iter().flat_map(|&branch| self.openness.cubes(branch)).collect_vec();
        // After a check, the bit must not hang on anything that the check left out.
        let is_sure = so_far.unchecked.is_some();
        let may_read = |signal| !is_sure || so_far.settles(signal);
        let is_high = read_off(self.network, &options, self.bit, &upper, may_read)?;
        // Where no option is open, the bit must still not lead past the last one.
        let last = branches[branches.len() - 1];
        if is_sure || has_two_halves(self.group, last) {
            return Some(is_high);
        }
        let mut signals = vec![is_high; branches.len()];
        signals[last.prefix] = Signal::FALSE;
        Some(self.network.select(&self.upper, &signals))
    }

    fn select(&mut self, branches: &[Subtrie], is_checked: bool, is_forced: bool) -> [Signal; 2] {
        let closed = |&branch: &Subtrie| {
            if !is_checked && !has_two_halves(self.group, branch) {
                return (Signal::FALSE, Signal::TRUE);
            }
            let [low, high] = self.openness.halves(self.network, branch);
            if is_checked || !self.openness.is_forced(branch) {
                return (!low, !high);
            }
            let options = self.openness.cubes(branch).collect_vec();
            let is_high = read_off(self.network, &options, self.bit, &[], |_| true).unwrap_or(high);
            (is_high, !is_high)
        };
        let (low, high): (Vec<_>, Vec<_>) = branches.iter().map(closed).unzip();
        let low = self.network.select(&self.upper, &low);
        [low, if is_forced && !is_checked { !low } else { self.network.select(&self.upper, &high) }]
    }
}
