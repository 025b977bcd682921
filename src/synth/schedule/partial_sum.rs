//! The gates of a [`ComputedSum`], register by register.
//!
//! The terms whose last register is the same one form an *addend*. Those that are decided are in a
//! running total, and the rest count by their ranges. Before a tree tosses a register's coins, gates
//! compute its addend for each option in turn, and close the options that put the bounds out of
//! reach. An oracle that is short of qubits uses the running total alone.

use itertools::Itertools;
use num_integer::Integer;

use super::total::RunningTotal;
use crate::model::{GroupId, NodeId};
use crate::synth::Level;
use crate::synth::network::{BitSum, Calculator, Leaves, Lowering, Network, Signal};
use crate::synth::script::{Script, Stage};
use crate::synth::space::{ComputedSum, Space};

/// A register with more options is tossed blindly, since each would take adders of its own.
const MOST_TRIED: usize = 64;

/// A full adder is so many nodes, and leaves one more wire in use.
const NODES_PER_WIRE: usize = 6;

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
    /// The most weighted bits that are added to the total at a time.
    batch: usize,
    /// In the order of their groups' turns.
    addends: Vec<Addend>,
    /// The first `added` addends come to `origin + unit * total`.
    added: usize,
    origin: i128,
    unit: i128,
    total: RunningTotal,
}

impl<'a> PartialSum<'a> {
    /// It takes about `scratch` wires besides its total's and their carries, if it can.
    pub fn new(
        space: &'a Space,
        sum: &'a ComputedSum,
        turn: impl Fn(GroupId) -> usize,
        level: Level,
        scratch: usize,
    ) -> Self {
        let (batch, total) = (scratch.max(1), RunningTotal::default());
        let mut partial =
            Self { space, sum, level, batch, addends: vec![], added: 0, origin: 0, unit: 0, total };
        let last = |groups: &[GroupId]| {
            groups.iter().copied().max_by_key(|&id| turn(id)).expect("a term has a group")
        };
        let terms = sum.terms.iter().map(|term| (last(&term.groups), (term.node, term.times)));
        let mut terms = terms.into_group_map().into_iter().collect_vec();
        // A sum without terms may still fail.
        terms.extend(terms.is_empty().then_some((GroupId(0), vec![])));
        for (group, terms) in terms.into_iter().sorted_by_key(|&(id, _)| turn(id)) {
            partial.push(group, terms);
        }
        partial.unit = partial.unit.max(1);
        partial
    }

    fn push(&mut self, group: GroupId, terms: Vec<(NodeId, i64)>) {
        let (network, count) = (&mut Network::new(), self.space.option_count(group));
        let mut value = self.lowering(network).sum(&terms);
        self.calculator(network).compact(&value);
        let fits = network.node_count() / NODES_PER_WIRE <= self.batch;
        let is_tried = self.sum.tries_options && count <= MOST_TRIED && fits;
        // Terms that share a register cannot all have their way, so its options narrow their range.
        if is_tried {
            let case =
                |it| self.lowering(network).assuming(group, it).ignoring_clashes().sum(&terms);
            let ends = (0..count).map(case).flat_map(|it| [it.lowest(), it.highest()]).minmax();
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

    /// Those that have an addend.
    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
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
            let own = self.lowering(network).assuming(group, option).sum(terms);
            match own.highest() == *lowest && std::mem::take(&mut may_skip) {
                true => Signal::TRUE,
                false => self.can_hold(network, &BitSum::sum([(&earlier, 1), (&own, 1)], 0), place),
            }
        };
        options.map(need).collect()
    }

    /// What is left for a tree to require once the group is decided.
    pub fn check(&mut self, script: &mut Script, network: &mut Network, group: GroupId) -> Signal {
        let last = &self.addends[self.addends.len() - 1];
        let is_due = last.group == group && (self.sum.is_bound || !last.is_tried);
        if is_due { self.holds(script, network) } else { Signal::TRUE }
    }

    /// Whether the whole sum holds.
    pub fn holds(&mut self, script: &mut Script, network: &mut Network) -> Signal {
        let count = self.addends.len();
        let alone = (count == 1).then(|| self.lowering(network).sum(&self.addends[0].terms));
        let total = alone.filter(|value| value.literals().0.len() <= self.batch);
        let total = total.unwrap_or_else(|| self.total_before(script, network, count));
        self.can_hold(network, &total, count - 1)
    }

    /// Whether the addends after a `place` can bring the total so far within the bounds.
    fn can_hold(&self, network: &mut Network, so_far: &BitSum, place: usize) -> Signal {
        let [lowest, highest] = range(&self.addends[place + 1..]);
        let (least, most) = self.sum.range.clone().into_inner();
        match self.sum.is_negated {
            false => self.calculator(network).is_within(so_far, least - highest, most - lowest),
            true => !self.calculator(network).is_within(so_far, least - lowest, most - highest),
        }
    }

    /// Brings the running total up to date.
    fn total_before(&mut self, script: &mut Script, network: &mut Network, place: usize) -> BitSum {
        while self.added < place {
            script.in_stage(Stage::Sums, |script| self.add_next(script));
        }
        let [lowest, highest] = range(&self.addends[..place]);
        BitSum::of(&self.total.read(network), self.origin, self.unit).within(lowest, highest)
    }

    fn add_next(&mut self, script: &mut Script) {
        let (Addend { terms, lowest, highest, .. }, mut network) =
            (&self.addends[self.added], Network::new());
        let value = self.lowering(&mut network).sum(terms).within(*lowest, *highest);
        let (bits, offset) = value.literals();
        let parts = match bits.len() <= self.batch {
            true => vec![BitSum::sum([(&value, 1)], -offset)],
            false => bits.chunks(self.batch).map(|bits| BitSum::new(bits.to_vec(), 0)).collect(),
        };
        self.origin += offset;
        for part in parts {
            let number = self.calculator(&mut network).binary(&part, part.lowest(), self.unit);
            self.total.add(script, &mut network, &number, u128::MAX);
            self.origin += part.lowest();
        }
        self.added += 1;
    }

    fn calculator<'b>(&self, network: &'b mut Network) -> Calculator<'b> {
        Calculator { network, level: self.level }
    }

    fn lowering<'b>(&'b self, network: &'b mut Network) -> Lowering<'b> {
        Lowering::new(self.space, self.calculator(network), Leaves::Wires)
    }
}

/// The least and the most that some addends come to.
fn range(addends: &[Addend]) -> [i128; 2] {
    addends.iter().fold([0, 0], |[lowest, highest], it| [lowest + it.lowest, highest + it.highest])
}
