//! The ways to check a constraint by listing where it holds, whatever its kind.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::alternatives::Way;
use crate::layout::bits_for;
use crate::model::{Constraint, ConstraintId, GroupId, Rows, Value, VariableId};
use crate::synth::lookup::{Table, Trie, TruthTable};
use crate::synth::network::{Network, Signal};
use crate::synth::space::{Parity, Space};

/// A table over more combinations of options never beats the adders.
const MAX_POINTS: usize = 1024;

/// The points of all the tables that are tried for one model. It bounds the time to compile.
const EFFORT: usize = 1 << 19;

/// What a table may take for granted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presumption {
    None,
    /// No two of its groups claim one resource, since other checks fail if they do.
    Lines,
}

pub struct Tabulator<'a> {
    space: &'a Space<'a>,
    /// For each list of register sizes and the combinations that matter, the orders in which the bits
    /// can be read.
    orders: FxHashMap<(Vec<usize>, Vec<usize>), Vec<BitOrder>>,
    values: Vec<Value>,
    effort_left: usize,
}

struct BitOrder {
    /// A register's place in the list and one of its bits, from the lowest bit of the code up.
    bits: Vec<(usize, usize)>,
    trie: Rc<Trie>,
    /// For each point of the trie, the number of its combination of options.
    combinations: Vec<usize>,
}

impl<'a> Tabulator<'a> {
    pub fn new(space: &'a Space) -> Self {
        let first = |id| space.group(space.home(id)).option(0)[space.groups.home(id).1];
        let values = space.model.variable_ids().map(first).collect();
        Self { space, orders: FxHashMap::default(), values, effort_left: EFFORT }
    }

    /// Lookups over the codes of all the constraint's registers, if they have few combinations.
    /// There is a way for every constraint on one register, and the plainest comes first.
    pub fn ways(
        &mut self,
        network: &mut Network,
        id: ConstraintId,
        presumption: Presumption,
    ) -> Vec<Way> {
        let (space, constraint) = (self.space, self.space.model.constraint(id));
        let homes = constraint.variables().into_iter().map(|id| space.home(id));
        let groups = homes.filter(|&id| space.option_count(id) > 1).unique().collect_vec();
        let sizes = groups.iter().map(|&id| space.option_count(id)).collect_vec();
        let points = sizes.iter().fold(1, |points, &size| size.saturating_mul(points));
        if groups.len() > 1 {
            let Some(left) = self.effort_left.checked_sub(points).filter(|_| points <= MAX_POINTS)
            else {
                return vec![];
            };
            self.effort_left = left;
        }
        let holds = self.tabulate(constraint, &groups, &sizes);
        let can_occur = |&combination: &usize| {
            let taken = groups.iter().zip(options_of(combination, &sizes));
            presumption == Presumption::None
                || taken
                    .flat_map(|(&id, option)| space.groups.option_claims(id, option))
                    .sorted_unstable()
                    .tuple_windows()
                    .all(|(a, b)| a != b)
        };
        let combinations = (0..points).filter(can_occur).collect_vec();
        if let Ok(holds) = combinations.iter().map(|&it| holds[it]).all_equal_value() {
            return vec![vec![Signal::constant(holds)]];
        } else if combinations.is_empty() {
            return vec![];
        }

        let only = |value| {
            combinations.iter().filter(|&&it| holds[it] == value).exactly_one().ok().copied()
        };
        let [only_true, only_false] = [true, false].map(only);
        let orders = self.orders.entry((sizes.clone(), combinations));
        let orders =
            orders.or_insert_with_key(|(sizes, combinations)| BitOrder::all(sizes, combinations));
        let bit = |network: &mut Network, (place, bit): (usize, usize)| {
            let table = TruthTable::from_fn(sizes[place], |option| option >> bit & 1 == 1);
            network.parity(Parity::of(groups[place], table))
        };
        let is_combination = |network: &mut Network, combination: usize| {
            let options = options_of(combination, &sizes);
            let matches =
                |&at: &(usize, usize)| bit(network, at).is(options[at.0] >> at.1 & 1 == 1);
            orders[0].bits.iter().map(matches).collect_vec()
        };
        let mut ways = Vec::from_iter(only_true.map(|it| is_combination(network, it)));
        if let Some(combination) = only_false {
            let cube = is_combination(network, combination);
            ways.push(vec![!network.all(cube)]);
        }
        for BitOrder { bits, trie, combinations } in orders.iter() {
            let function =
                TruthTable::from_fn(combinations.len(), |point| holds[combinations[point]]);
            let bits = bits.iter().map(|&at| bit(network, at)).collect();
            ways.push(vec![network.lookup(Table::Function(Rc::clone(trie), function), bits)]);
        }
        ways
    }

    /// Whether the constraint holds, for each combination of options.
    fn tabulate(
        &mut self,
        constraint: &Constraint,
        groups: &[GroupId],
        sizes: &[usize],
    ) -> Vec<bool> {
        let holds = |combination| {
            for (&id, option) in groups.iter().zip(options_of(combination, sizes)) {
                let group = self.space.group(id);
                let values = group.variables().iter().zip(group.option(option));
                values.for_each(|(id, &value)| self.values[id.index()] = value);
            }
            constraint.holds(self.space.model.variables(), &self.values)
        };
        (0..sizes.iter().product()).map(holds).collect()
    }
}

/// The rows one after another. Its size does not depend on the variables' ranges.
pub fn by_rows(space: &Space, network: &mut Network, rows: &Rows) -> Signal {
    let width = |id: &VariableId| bits_for(space.model.variable(*id).size);
    let spell = |row: &[Value]| {
        let bits = |(id, value): (_, &Value)| {
            (0..width(id)).map(|bit| value.0 >> bit & 1 == 1).collect_vec()
        };
        rows.variables.iter().zip(row).flat_map(bits).collect_vec()
    };
    let bits = network.parities(rows.variables.iter().flat_map(|&id| space.bits(id)));
    match rows.iter().map(spell).sorted().collect_vec() {
        rows if rows.is_empty() || bits.is_empty() => Signal::constant(!rows.is_empty()),
        rows => network.lookup(Table::Rows(rows), bits),
    }
}

/// The option of each register. The first register's changes fastest.
fn options_of(combination: usize, sizes: &[usize]) -> Vec<usize> {
    let digit =
        |rest: &mut usize, &size: &usize| Some(std::mem::replace(rest, *rest / size) % size);
    sizes.iter().scan(combination, digit).collect()
}

impl BitOrder {
    /// Register by register and bit by bit, each from either end.
    fn all(sizes: &[usize], combinations: &[usize]) -> Vec<Self> {
        let own = |place: usize| (0..bits_for(sizes[place])).map(move |bit| (place, bit));
        let by_register = (0..sizes.len()).flat_map(own).collect_vec();
        let by_bit = by_register.iter().copied().sorted_by_key(|&(_, bit)| bit).collect_vec();
        let reversed = [&by_register, &by_bit].map(|bits| bits.iter().copied().rev().collect());
        let orders = [by_register, by_bit].into_iter().chain(reversed).unique();
        orders.map(|bits| Self::new(bits, sizes, combinations)).collect()
    }

    fn new(bits: Vec<(usize, usize)>, sizes: &[usize], combinations: &[usize]) -> Self {
        let code = |combination| {
            let options = options_of(combination, sizes);
            bits.iter().rfold(0, |code, &(place, bit)| code << 1 | options[place] >> bit & 1)
        };
        let points = combinations.iter().map(|&it| (code(it), it));
        let (codes, combinations): (Vec<_>, Vec<_>) = points.sorted().unzip();
        Self { trie: Rc::new(Trie::new(bits.len(), &codes)), bits, combinations }
    }
}
