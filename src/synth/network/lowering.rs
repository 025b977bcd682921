//! From the nodes of formulas to signals.
//!
//! What depends on one small register stays a table of its options, and is looked up where it meets
//! another register. No table spans two, so a product of two variables is a multiplier.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bit_sum::BitSum;
use super::columns::Calculator;
use super::{Number, Signal};
use crate::layout::bits_for;
use crate::model::{GroupId, Node, NodeId, Operation, VariableId};
use crate::synth::Level;
use crate::synth::lookup::TruthTable;
use crate::synth::space::{Parity, Space, admitted};

/// On a variable with more options than this, arithmetic is cheaper than a lookup.
const MAX_TABULATED: usize = 32;

/// After so many nodes in a row, one gets wires in its turn. The schedule follows the others by
/// recursion, which a long chain of definitions would overflow.
const LONGEST_CHAIN: usize = 16;

/// How a function of one register becomes a signal.
#[derive(Clone, Copy)]
pub enum Leaves {
    /// As a parity, which an oracle's schedule looks up.
    Parities,
    /// As gates on the register's wires.
    Wires,
}

#[derive(Clone)]
enum Lowered {
    /// A number for each option of a group. They are not all equal.
    Table(GroupId, Vec<i64>),
    Sum(BitSum),
}

pub struct Lowering<'a> {
    space: &'a Space<'a>,
    calculator: Calculator<'a>,
    leaves: Leaves,
    /// A group that is taken to hold this option, whatever is on its wires.
    assumed: Option<(GroupId, usize)>,
    /// Whether the options that clash with the assumed one may come to anything.
    ignores_clashes: bool,
    known: FxHashMap<NodeId, Lowered>,
    /// For each known sum, the longest chain that ends in it and has no pinned node.
    chains: FxHashMap<NodeId, usize>,
}

impl<'a> Lowering<'a> {
    pub fn new(space: &'a Space, calculator: Calculator<'a>, leaves: Leaves) -> Self {
        Self {
            space,
            calculator,
            leaves,
            assumed: None,
            ignores_clashes: false,
            known: FxHashMap::default(),
            chains: FxHashMap::default(),
        }
    }

    pub fn assuming(self, group: GroupId, option: usize) -> Self {
        Self { assumed: Some((group, option)), ..self }
    }

    /// This narrows ranges. A tour's step from a city is then at least as long as the shortest to
    /// another.
    pub fn ignoring_clashes(self) -> Self {
        Self { ignores_clashes: true, ..self }
    }

    pub fn truth(&mut self, id: NodeId) -> Signal {
        self.lower_all([id]);
        self.known_truth(id)
    }

    pub fn sum(&mut self, terms: &[(NodeId, i64)]) -> BitSum {
        self.lower_all(terms.iter().map(|&(id, _)| id));
        self.known_sum(terms, 0)
    }

    fn lower_all(&mut self, roots: impl IntoIterator<Item = NodeId>) {
        let (mut needed, mut open) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(id) = open.pop() {
            if !self.known.contains_key(&id) && needed.insert(id) {
                open.extend(self.space.formulas[id].operation.operands());
            }
        }
        for id in needed.into_iter().sorted() {
            let lowered = self.lower(id);
            if let Lowered::Sum(value) = &lowered {
                let operands = self.space.formulas[id].operation.operands();
                let chain = operands.iter().filter_map(|it| self.chains.get(it)).max();
                let chain = chain.map_or(1, |longest| (longest + 1) % LONGEST_CHAIN);
                if chain == 0 {
                    value
                        .literals()
                        .0
                        .into_iter()
                        .for_each(|(it, _)| _ = self.calculator.network.pin(it));
                }
                self.chains.insert(id, chain);
            }
            self.known.insert(id, lowered);
        }
    }

    fn lower(&mut self, id: NodeId) -> Lowered {
        let Node { operation, interval } = &self.space.formulas[id];
        if let Some(table) = self.tabulate(operation) {
            return table;
        }
        let value = self.compute(operation).within(interval.lowest.into(), interval.highest.into());
        Lowered::Sum(match self.space.formulas.is_shared(id) {
            true => self.calculator.compact(&value),
            false => value,
        })
    }

    /// The operation as a table or a constant, if it reads no more than one register.
    fn tabulate(&self, operation: &Operation) -> Option<Lowered> {
        if let Some(variable) = operation.as_variable() {
            return Some(self.variable(variable));
        }
        let group = |id| match &self.known[&id] {
            Lowered::Table(group, _) => self.is_tabulated(*group).then_some(Some(*group)),
            Lowered::Sum(sum) => sum.as_constant().map(|_| None),
        };
        let groups: Vec<_> = operation.operands().into_iter().map(group).collect::<Option<_>>()?;
        let group = groups.into_iter().flatten().dedup().at_most_one().ok()?;
        let number = |option: usize| {
            let operand = |id| match &self.known[&id] {
                Lowered::Table(_, numbers) => numbers[option],
                Lowered::Sum(constant) => constant.lowest() as i64,
            };
            operation.evaluate(|_| unreachable!("it is no variable"), operand)
        };
        Some(match group {
            Some(id) => table(id, (0..self.space.option_count(id)).map(number).collect()),
            None => Lowered::Sum(BitSum::constant(number(0).into())),
        })
    }

    fn variable(&self, variable: VariableId) -> Lowered {
        let (home, numbers) = (self.space.home(variable), self.space.numbers(variable));
        match self.assumed {
            Some((group, option)) if group == home => {
                table(home, numbers.skip(option).take(1).collect())
            }
            Some(assumed) if self.ignores_clashes => {
                let options = numbers.zip(self.space.clashes(home, assumed)).collect_vec();
                let (filler, _) =
                    *options.iter().find(|(_, clashes)| !clashes).unwrap_or(&options[0]);
                let number = |(own, clashes)| if clashes { filler } else { own };
                table(home, options.into_iter().map(number).collect())
            }
            _ => table(home, numbers.collect()),
        }
    }

    /// In a group of several variables, each takes a lookup anyway.
    fn is_tabulated(&self, id: GroupId) -> bool {
        let group = self.space.group(id);
        self.calculator.level == Level::Optimised
            && (group.option_count() <= MAX_TABULATED || group.variables().len() > 1)
    }

    fn compute(&mut self, operation: &Operation) -> BitSum {
        match operation {
            Operation::Sum { terms, constant } => return self.known_sum(terms, *constant),
            Operation::All(operands) | Operation::Any(operands) => {
                let is_all = matches!(operation, Operation::All(_));
                let truths = operands.iter().map(|&id| self.known_truth(id).is(is_all));
                let truths = truths.collect_vec();
                return self.calculator.network.all(truths).is(is_all).into();
            }
            _ => {}
        }
        let operands = operation.operands().into_iter().map(|id| self.known_sum(&[(id, 1)], 0));
        let (operands, calculator) = (operands.collect_vec(), &mut self.calculator);
        let pick = |[first, second]: [BitSum; 2], is_first| if is_first { first } else { second };
        match (operation, &operands[..]) {
            (Operation::Product(..), [a, b]) => calculator.product(a, b),
            (Operation::Quotient(..), [a, b]) => pick(calculator.divide(a, b), true),
            (Operation::Remainder(..), [a, b]) => pick(calculator.divide(a, b), false),
            (Operation::Abs(_), [a]) => calculator.size_and_sign(a).0,
            (Operation::Min(..), [a, b]) => pick(calculator.sorted(a, b), true),
            (Operation::Max(..), [a, b]) => pick(calculator.sorted(a, b), false),
            (&Operation::Compare { relation, bound, .. }, [a]) => {
                let (range, is_negated) = admitted(relation, bound);
                calculator.is_within(a, *range.start(), *range.end()).is(!is_negated).into()
            }
            (Operation::Lookup { .. }, [index, entries @ ..]) => calculator.look_up(index, entries),
            _ => unreachable!("the others were dealt with"),
        }
    }

    fn known_truth(&mut self, id: NodeId) -> Signal {
        let value = self.known_sum(&[(id, 1)], 0);
        self.calculator.is_at_least(&value, 1)
    }

    /// The terms on each register take one lookup together.
    fn known_sum(&mut self, terms: &[(NodeId, i64)], constant: i64) -> BitSum {
        let (mut tables, mut sums) = (BTreeMap::new(), vec![]);
        for &(id, times) in terms {
            match &self.known[&id] {
                Lowered::Sum(sum) => sums.push((sum.clone(), times.into())),
                Lowered::Table(group, numbers) => {
                    let total = tables.entry(*group).or_insert_with(|| vec![0; numbers.len()]);
                    total.iter_mut().zip(numbers).for_each(|(total, it)| *total += times * it);
                }
            }
        }
        sums.extend(tables.into_iter().map(|(group, numbers)| (self.look_up(group, &numbers), 1)));
        BitSum::sum(sums.iter().map(|(sum, times)| (sum, *times)), constant.into())
    }

    /// A table that is linear in the register's bits needs no gates.
    fn look_up(&mut self, group: GroupId, numbers: &[i64]) -> BitSum {
        let numbers = numbers.iter().map(|&number| i128::from(number)).collect_vec();
        let ends = numbers.iter().copied().minmax().into_option();
        let (lowest, highest) = ends.expect("a group has an option");
        let places = 0..bits_for(numbers.len());
        let weights = places.map(|place| numbers[1 << place] - numbers[0]).collect_vec();
        let is_linear = (1..numbers.len()).all(|code| {
            numbers[code] - numbers[code & (code - 1)] == weights[code.trailing_zeros() as usize]
        });
        if is_linear {
            let bit = |(place, weight)| (self.leaf(group, |code| code >> place & 1 == 1), weight);
            let bits = weights.into_iter().enumerate().map(bit);
            return BitSum::new(bits, numbers[0]).within(lowest, highest);
        }
        let unit = numbers.iter().fold(0, |unit, number| (number - lowest).gcd(&unit));
        let number = Number::from_fn(((highest - lowest) / unit) as u128, |place| {
            self.leaf(group, |code| ((numbers[code] - lowest) / unit) >> place & 1 == 1)
        });
        BitSum::of(&number, lowest, unit)
    }

    fn leaf(&mut self, group: GroupId, function: impl Fn(usize) -> bool) -> Signal {
        let table = TruthTable::from_fn(self.space.option_count(group), function);
        match self.leaves {
            Leaves::Parities => self.calculator.network.parity(Parity::of(group, table)),
            Leaves::Wires => {
                self.calculator.network.function_of(&self.space.register(group), &table)
            }
        }
    }
}

fn table(group: GroupId, numbers: Vec<i64>) -> Lowered {
    match numbers.iter().all_equal_value() {
        Ok(&only) => Lowered::Sum(BitSum::constant(only.into())),
        Err(_) => Lowered::Table(group, numbers),
    }
}
