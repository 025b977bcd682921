//! Formulas as clauses, with a literal for each value of each node.
//!
//! That propagates well, but suits only nodes with few values. A sum that is only compared needs
//! none, so it may be wide. A model with any other wide node is left to branch and bound, which does
//! better on those than clauses for a multiplier would.

use std::collections::BTreeSet;
use std::rc::Rc;

use batsat::Lit;
use itertools::{Itertools, iproduct};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::domain::Domain;
use super::number::{Linear, Number};
use super::sat::Sat;
use crate::model::{Formula, FormulaBuilder, Interval, Model, NodeId, Operation, Relation};

/// The most values of a node, and the most pairs of values that two operands may have.
const MAX_VALUES: usize = 1 << 14;
const MAX_PAIRS: usize = 1 << 16;

/// A sum of two terms is listed like a product, if they have no more pairs of values than this.
const MAX_SUMMED_PAIRS: usize = 1 << 10;

/// The nodes of all formulas so far. Every method gives `None` if there is no room.
pub(super) struct Formulas<'a> {
    builder: FormulaBuilder<'a>,
    numbers: FxHashMap<NodeId, Number>,
    spare_edges: usize,
}

impl<'a> Formulas<'a> {
    pub fn new(model: &'a Model, spare_edges: usize) -> Self {
        let builder = FormulaBuilder::new(model.variables());
        Self { builder, numbers: FxHashMap::default(), spare_edges }
    }

    /// If `condition` holds, the formula is 1.
    pub fn require(
        &mut self,
        sat: &mut Sat,
        domains: &[Domain],
        condition: Lit,
        formula: &Formula,
    ) -> Option<()> {
        let result = self.builder.include(formula).ok()?;
        let (operand, test) = match self.builder[result].operation {
            Operation::Compare { operand, relation, bound } => (operand, (relation, bound)),
            _ => (result, (Relation::Equal, 1)),
        };
        self.encode(sat, domains, operand)?;
        self.linear(operand).require(sat, condition, test, self.spare_edges);
        Some(())
    }

    pub fn result(
        &mut self,
        sat: &mut Sat,
        domains: &[Domain],
        formula: &Formula,
    ) -> Option<Linear> {
        let result = self.builder.include(formula).ok()?;
        self.encode(sat, domains, result)?;
        Some(self.linear(result))
    }

    /// Gives a number to the node and all that it depends on, except sums.
    fn encode(&mut self, sat: &mut Sat, domains: &[Domain], root: NodeId) -> Option<()> {
        let (mut needed, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            if !self.numbers.contains_key(&id) && needed.insert(id) {
                pending.extend(self.builder[id].operation.operands());
            }
        }
        for id in needed {
            let interval = self.builder[id].interval;
            let number = match self.builder[id].operation.clone() {
                Operation::Sum { .. } => continue,
                Operation::Variable(variable) => Number {
                    domain: domains[variable.index()].clone().into(),
                    numbers: (interval.lowest..=interval.highest).collect(),
                },
                Operation::Compare { operand, relation, bound } => {
                    let literal =
                        self.linear(operand).compare(sat, (relation, bound), self.spare_edges);
                    Number::of_literal(sat, literal)
                }
                Operation::All(operands) => self.junction(sat, &operands, 1),
                Operation::Any(operands) => self.junction(sat, &operands, 0),
                operation => self.function(sat, &operation, interval)?,
            };
            sat.meter.spend(8 * number.numbers.len() as u64);
            self.numbers.insert(id, number);
            sat.check_room()?;
        }
        Some(())
    }

    fn linear(&self, id: NodeId) -> Linear {
        let term = |&(id, times): &(NodeId, i64)| (self.numbers[&id].clone(), times);
        match &self.builder[id].operation {
            Operation::Sum { terms, constant } => {
                Linear { terms: terms.iter().map(term).collect(), constant: *constant }
            }
            _ => Linear { terms: vec![term(&(id, 1))], constant: 0 },
        }
    }

    /// An AND, whose `neutral` operand is 1, or an OR.
    fn junction(&self, sat: &mut Sat, operands: &[NodeId], neutral: i64) -> Number {
        let is_neutral = |&id: &NodeId| {
            self.linear(id).compare(sat, (Relation::Equal, neutral), self.spare_edges)
        };
        let (literals, all) = (operands.iter().map(is_neutral).collect_vec(), sat.new_literal());
        literals.iter().for_each(|&literal| sat.add([!all, literal]));
        sat.add(literals.iter().map(|&literal| !literal).chain([all]));
        Number::of_literal(sat, if neutral == 1 { all } else { !all })
    }

    fn function(
        &mut self,
        sat: &mut Sat,
        operation: &Operation,
        interval: Interval,
    ) -> Option<Number> {
        let operands = operation.operands();
        operands.iter().try_for_each(|&id| self.encode_sum(sat, id))?;
        let is_variable = |id: &&NodeId| self.builder[**id].interval.as_point().is_none();
        let open = operands.iter().filter(is_variable).map(|id| &self.numbers[id].domain);
        let is_unary = open.map(Rc::as_ptr).all_equal();
        match *operation {
            Operation::Min(a, b) if !is_unary => {
                self.extreme(sat, [a, b], Relation::LessOrEqual, interval)
            }
            Operation::Max(a, b) if !is_unary => {
                self.extreme(sat, [a, b], Relation::GreaterOrEqual, interval)
            }
            Operation::Lookup { index, ref entries } if !is_unary => {
                self.lookup(sat, index, entries)
            }
            _ => self.tabulate(sat, operation, MAX_PAIRS),
        }
    }

    /// Gives a sum a number after all, since it is an operand.
    fn encode_sum(&mut self, sat: &mut Sat, id: NodeId) -> Option<()> {
        if self.numbers.contains_key(&id) {
            return Some(());
        }
        let Interval { lowest, highest } = self.builder[id].interval;
        let number =
            self.tabulate(sat, &self.builder[id].operation, MAX_SUMMED_PAIRS).or_else(|| {
                let mut sum = self.linear(id);
                let stride = sum.terms.iter().fold(0, |stride, (_, times)| times.gcd(&stride));
                ((highest - lowest) / stride < MAX_VALUES as i64).then_some(())?;
                let total = Number::new(sat, (lowest..=highest).step_by(stride as usize).collect());
                sum.terms.push((total.clone(), -1));
                sum.require(sat, sat.truth, (Relation::Equal, 0), self.spare_edges);
                Some(total)
            })?;
        self.numbers.insert(id, number);
        sat.check_room()
    }

    /// Lists the results, if the operands that vary have two domains at most.
    fn tabulate(&self, sat: &mut Sat, operation: &Operation, max_pairs: usize) -> Option<Number> {
        let operands = operation.operands().into_iter().map(|id| &self.numbers[&id]);
        let open = operands.filter(|it| it.numbers.len() > 1).map(|it| &it.domain);
        let domains = open.unique_by(|it| Rc::as_ptr(it)).collect_vec();
        let evaluate = |first: usize, second: usize| {
            let operand = |id: NodeId| match &self.numbers[&id] {
                Number { numbers, .. } if numbers.len() == 1 => numbers[0],
                Number { domain, numbers } if Rc::ptr_eq(domain, domains[0]) => numbers[first],
                Number { numbers, .. } => numbers[second],
            };
            operation.evaluate(|_| unreachable!("a variable has its number"), operand)
        };
        match domains[..] {
            [] => Some(Number::new(sat, vec![evaluate(0, 0)])),
            [only] => {
                let numbers = (0..only.is.len()).map(|value| evaluate(value, 0)).collect();
                Some(Number { domain: Rc::clone(only), numbers })
            }
            [a, b] if a.is.len() * b.is.len() <= max_pairs => {
                let pairs = iproduct!(0..a.is.len(), 0..b.is.len());
                let result = any_of(sat, pairs.clone().map(|(a, b)| evaluate(a, b)))?;
                for (first, second) in pairs {
                    let number = evaluate(first, second);
                    let is = result.domain.is[result.numbers.partition_point(|&it| it < number)];
                    sat.add([!a.is[first], !b.is[second], is]);
                }
                Some(result)
            }
            _ => None,
        }
    }

    /// The result is in this relation to both operands, and is one of them.
    fn extreme(
        &self,
        sat: &mut Sat,
        operands: [NodeId; 2],
        relation: Relation,
        interval: Interval,
    ) -> Option<Number> {
        let operands = operands.map(|id| &self.numbers[&id]);
        let numbers = operands.iter().flat_map(|it| it.numbers.iter().copied());
        let result = any_of(sat, numbers.filter(|&number| interval.contains(number)))?;
        let is_first = sat.new_literal();
        for (operand, is_chosen) in operands.into_iter().zip([is_first, !is_first]) {
            let test = (relation, 0);
            Linear::difference(&result, operand).require(sat, sat.truth, test, self.spare_edges);
            Linear::difference(operand, &result).require(sat, is_chosen, test, self.spare_edges);
        }
        Some(result)
    }

    fn lookup(&self, sat: &mut Sat, index: NodeId, entries: &[NodeId]) -> Option<Number> {
        let zero = Number::new(sat, vec![0]);
        let cases = self.numbers[&index].cases().map(|(at, is)| {
            let entry = usize::try_from(at).ok().and_then(|at| entries.get(at));
            (entry.map_or(&zero, |id| &self.numbers[id]), is)
        });
        let reached = cases.clone().map(|case| case.0).unique_by(|it| Rc::as_ptr(&it.numbers));
        let result = any_of(sat, reached.flat_map(|it| it.numbers.iter().copied()))?;
        for (entry, is) in cases {
            Linear::difference(&result, entry).require(
                sat,
                is,
                (Relation::Equal, 0),
                self.spare_edges,
            );
            sat.check_room()?;
        }
        Some(result)
    }
}

fn any_of(sat: &mut Sat, numbers: impl Iterator<Item = i64>) -> Option<Number> {
    let numbers = numbers.sorted_unstable().dedup().collect_vec();
    (numbers.len() <= MAX_VALUES).then(|| Number::new(sat, numbers))
}
