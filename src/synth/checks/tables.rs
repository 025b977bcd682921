//! The ways to check a constraint by listing where it holds, whatever its kind.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Check, Predicate};
use crate::layout::bits_for;
use crate::model::{Constraint, GroupId, Value, VariableId};
use crate::synth::lookup::Trie;
use crate::synth::signal::Signal;
use crate::synth::space::Space;
use crate::synth::truth_table::TruthTable;
use crate::synth::xag::Xag;

/// A table over more combinations of options never beats the adders.
pub const MAX_POINTS: usize = 1024;

/// The points of all the tables that are tried for one model. It bounds the time to compile.
const EFFORT: usize = 1 << 19;

pub struct Tabulator<'a> {
    space: &'a Space<'a>,
    /// For each list of register sizes, the orders in which their bits can be read.
    orders: FxHashMap<Vec<usize>, Vec<BitOrder>>,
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
    pub fn ways(&mut self, constraint: &Constraint) -> Vec<Check> {
        let space = self.space;
        let homes = constraint.variables().into_iter().map(|id| space.home(id));
        let groups = homes.filter(|&id| space.register(id).options() > 1).unique().collect_vec();
        let sizes = groups.iter().map(|&id| space.register(id).options()).collect_vec();
        let points = sizes.iter().fold(1, |points, &size| size.saturating_mul(points));
        if groups.len() > 1 {
            let Some(left) = self.effort_left.checked_sub(points).filter(|_| points <= MAX_POINTS)
            else {
                return vec![];
            };
            self.effort_left = left;
        }
        let holds = self.tabulate(constraint, &groups, &sizes);
        let bit = |&(place, bit): &(usize, usize)| {
            let table = TruthTable::from_fn(sizes[place], |option| option >> bit & 1 == 1);
            Signal::of(groups[place], table)
        };

        let orders = self.orders.entry(sizes.clone()).or_insert_with(|| BitOrder::all(&sizes));
        let is_combination = |combination: usize| {
            let options = options_of(combination, &sizes);
            let matches = |at: &(usize, usize)| match options[at.0] >> at.1 & 1 {
                1 => bit(at),
                _ => !bit(at),
            };
            orders[0].bits.iter().map(matches).collect_vec()
        };
        let only = |value| holds.iter().positions(|&it| it == value).exactly_one().ok();
        let mut ways = vec![];
        ways.extend(only(true).map(|it| Check::new(is_combination(it), Predicate::All)));
        ways.extend(only(false).map(|it| Check::unless(Xag::all(is_combination(it)))));
        ways.extend(orders.iter().map(|BitOrder { bits, trie, combinations }| {
            let function = TruthTable::from_fn(points, |point| holds[combinations[point]]);
            let table = Predicate::Table { trie: Rc::clone(trie), function, presumes_lines: false };
            Check::new(bits.iter().map(bit).collect(), table)
        }));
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

/// A table's own rows, one after another. Its size does not depend on the variables' ranges.
pub fn by_rows(space: &Space, variables: &[VariableId], rows: &[Vec<Value>]) -> Check {
    let width = |id: &VariableId| bits_for(space.model.variable(*id).size);
    let spell = |row: &Vec<Value>| {
        let bits = |(id, value): (_, &Value)| {
            (0..width(id)).map(|bit| value.0 >> bit & 1 == 1).collect_vec()
        };
        variables.iter().zip(row).flat_map(bits).collect_vec()
    };
    let signals = variables.iter().flat_map(|&id| space.bits(id)).collect_vec();
    match (signals.is_empty(), rows.is_empty()) {
        (_, true) => Check::never(),
        (true, false) => Check::new(vec![], Predicate::All),
        (false, false) => {
            Check::new(signals, Predicate::Rows(rows.iter().map(spell).sorted().dedup().collect()))
        }
    }
}

/// The option of each register. The first register's changes fastest.
fn options_of(combination: usize, sizes: &[usize]) -> Vec<usize> {
    let digit =
        |rest: &mut usize, &size: &usize| Some(std::mem::replace(rest, *rest / size) % size);
    sizes.iter().scan(combination, digit).collect()
}

impl BitOrder {
    /// Register by register, and bit by bit.
    fn all(sizes: &[usize]) -> Vec<Self> {
        let own = |place: usize| (0..bits_for(sizes[place])).map(move |bit| (place, bit));
        let by_register = (0..sizes.len()).flat_map(own).collect_vec();
        let by_bit = by_register.iter().copied().sorted_by_key(|&(_, bit)| bit).collect();
        [by_register, by_bit].into_iter().dedup().map(|bits| Self::new(bits, sizes)).collect()
    }

    fn new(bits: Vec<(usize, usize)>, sizes: &[usize]) -> Self {
        let code = |combination| {
            let options = options_of(combination, sizes);
            bits.iter().rfold(0, |code, &(place, bit)| code << 1 | options[place] >> bit & 1)
        };
        let points = (0..sizes.iter().product()).map(|it| (code(it), it));
        let (codes, combinations): (Vec<_>, Vec<_>) = points.sorted().unzip();
        Self { trie: Rc::new(Trie::new(bits.len(), &codes)), bits, combinations }
    }
}
