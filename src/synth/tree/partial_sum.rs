//! The gates of a [`ComputedSum`], as its registers are decided one by one.
//!
//! The terms whose last register is the same one form an *addend*. Those that are decided are in a
//! running total, and the rest count by their ranges. Before a register's coins, gates compute its
//! addend for each option in turn, and close the options that put the bounds out of reach.

use itertools::Itertools;
use num_integer::Integer;

use super::branching::RegisterVisit;
use super::computed::ComputedSum;
use super::space::TreeSpace;
use crate::index::index_type;
use crate::model::{GroupId, NodeId};
use crate::synth::Level;
use crate::synth::network::{BitSum, Calculator, Leaves, Lowering, Network, Signal};
use crate::synth::schedule::RunningTotal;
use crate::synth::script::{Script, Stage};
use crate::synth::space::Space;

/// A register with more options is tossed blindly, since each would take adders of its own.
const MOST_TRIED: usize = 64;

index_type! {
    /// A place in a tree's sums.
    SumId
}

struct Addend {
    group: GroupId,
    terms: Vec<(NodeId, i64)>,
    is_tried: bool,
    lowest: i128,
    highest: i128,
}

pub struct PartialSum<'a> {
    space: &'a Space<'a>,
    sum: &'a ComputedSum,
    level: Level,
    /// In the order of their groups' visits.
    addends: Vec<Addend>,
    /// How far the first `added` addends are above their lowest, in units.
    total: RunningTotal,
    added: usize,
    unit: i128,
}

impl<'a> PartialSum<'a> {
    /// One for each of the tree's sums, and for each group those that have an addend there.
    pub fn all(
        tree: &'a TreeSpace,
        order: &[RegisterVisit],
        level: Level,
    ) -> (Vec<Self>, Vec<Vec<SumId>>) {
        let mut turns = vec![0; tree.branchings.len()];
        order.iter().enumerate().for_each(|(turn, visit)| turns[visit.group.index()] = turn);
        let partial = |sum| Self::new(&tree.space, sum, (&turns, order[0].group), level);
        let (sums, mut by_group) =
            (tree.sums.iter().map(partial).collect_vec(), vec![vec![]; turns.len()]);
        for (place, sum) in sums.iter().enumerate() {
            sum.groups().for_each(|group| by_group[group.index()].push(SumId::new(place)));
        }
        (sums, by_group)
    }

    /// `turns` has each group's place in the order. A sum without terms goes to the `first`.
    fn new(
        space: &'a Space,
        sum: &'a ComputedSum,
        (turns, first): (&[usize], GroupId),
        level: Level,
    ) -> Self {
        let (addends, total) = (vec![], RunningTotal::default());
        let mut partial = Self { space, sum, level, addends, total, added: 0, unit: 0 };
        let last = |groups: &[GroupId]| groups.iter().copied().max_by_key(|id| turns[id.index()]);
        let terms =
            sum.terms.iter().map(|it| (last(&it.groups).unwrap_or(first), (it.node, it.times)));
        let mut terms = terms.into_group_map().into_iter().collect_vec();
        terms.extend(terms.is_empty().then_some((first, vec![])));
        for (group, terms) in terms.into_iter().sorted_by_key(|(id, _)| turns[id.index()]) {
            partial.push(group, terms);
        }
        partial.unit = partial.unit.max(1);
        partial
    }

    /// Terms that share a register cannot all have their way, so its options narrow their range.
    fn push(&mut self, group: GroupId, terms: Vec<(NodeId, i64)>) {
        let (network, count) = (&mut Network::new(), self.space.option_count(group));
        let is_tried = self.sum.tries_options && count <= MOST_TRIED;
        let mut value = self.lower(network, &terms, None);
        if is_tried {
            let cases = (0..count).map(|option| self.lower(network, &terms, Some((group, option))));
            let ends = cases.flat_map(|case| [case.lowest(), case.highest()]).minmax();
            let (lowest, highest) = ends.into_option().expect("a group has an option");
            value = value.within(lowest, highest);
        }
        if value.as_constant().is_none() {
            self.unit = self.unit.gcd(&value.unit());
        }
        let (lowest, highest) = (value.lowest(), value.highest());
        self.addends.push(Addend { group, terms, is_tried, lowest, highest });
    }

    pub fn is_bound(&self) -> bool {
        self.sum.is_bound
    }

    fn groups(&self) -> impl Iterator<Item = GroupId> {
        self.addends.iter().map(|addend| addend.group)
    }

    /// For each option of one of its groups, whether the sum can still hold.
    pub fn needs(
        &mut self,
        script: &mut Script,
        network: &mut Network,
        group: GroupId,
    ) -> Vec<Signal> {
        let place = self.groups().position(|own| own == group).expect("it is one of its groups");
        let options = 0..self.space.option_count(group);
        if !self.addends[place].is_tried {
            return options.map(|_| Signal::TRUE).collect();
        }
        let earlier = self.total_before(script, network, place);
        let Addend { terms, lowest, .. } = &self.addends[place];
        // The bound is required at the end anyway, so one option that loses nothing needs no test.
        let mut may_skip = self.sum.is_bound;
        let need = |option| {
            let own = self.lower(network, terms, Some((group, option)));
            match own.highest() == *lowest && std::mem::take(&mut may_skip) {
                true => Signal::TRUE,
                false => self.can_hold(network, &BitSum::sum([(&earlier, 1), (&own, 1)], 0), place),
            }
        };
        options.map(need).collect()
    }

    /// What is left to require once the group is decided.
    pub fn check(&mut self, script: &mut Script, network: &mut Network, group: GroupId) -> Signal {
        let last = self.addends.len() - 1;
        let addend = &self.addends[last];
        let total = match addend.group == group && (self.sum.is_bound || !addend.is_tried) {
            false => return Signal::TRUE,
            true if last == 0 => self.lower(network, &addend.terms, None),
            true => self.total_before(script, network, last + 1),
        };
        self.can_hold(network, &total, last)
    }

    /// Whether the addends after a `place` can bring the total so far within the bounds.
    fn can_hold(&self, network: &mut Network, so_far: &BitSum, place: usize) -> Signal {
        let later = &self.addends[place + 1..];
        let lowest: i128 = later.iter().map(|addend| addend.lowest).sum();
        let highest: i128 = later.iter().map(|addend| addend.highest).sum();
        let (least, most) = self.sum.range.clone().into_inner();
        let mut calculator = Calculator { network, level: self.level };
        match self.sum.is_negated {
            false => calculator.is_within(so_far, least - highest, most - lowest),
            true => !calculator.is_within(so_far, least - lowest, most - highest),
        }
    }

    /// Brings the running total up to date.
    fn total_before(&mut self, script: &mut Script, network: &mut Network, place: usize) -> BitSum {
        for addend in &self.addends[self.added..place] {
            let mut network = Network::new();
            let value = self.lower(&mut network, &addend.terms, None);
            let value = value.within(addend.lowest, addend.highest);
            let mut calculator = Calculator { network: &mut network, level: self.level };
            let number = calculator.binary(&value, addend.lowest, self.unit);
            script.in_stage(Stage::Sums, |it| self.total.add(it, network, &number, u128::MAX));
        }
        self.added = place;
        let origin = self.addends[..place].iter().map(|addend| addend.lowest).sum();
        BitSum::of(&self.total.read(network), origin, self.unit)
    }

    fn lower(
        &self,
        network: &mut Network,
        terms: &[(NodeId, i64)],
        assumed: Option<(GroupId, usize)>,
    ) -> BitSum {
        let calculator = Calculator { network, level: self.level };
        Lowering::new(self.space, calculator, Leaves::Wires).assuming(assumed).sum(terms)
    }
}
