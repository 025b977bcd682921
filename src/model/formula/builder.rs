//! Builds formulas in a canonical form, so that no later stage has to simplify.

use std::collections::BTreeMap;
use std::ops::Index;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interval::Interval;
use super::operation::{NodeId, Operation};
use super::{Formula, Node};
use crate::model::{Relation, Variable};

/// No node, bound or partial sum of a formula is larger than this in size.
pub const MAX_MAGNITUDE: i64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("every part of an expression stays within 2^60 in size")]
pub struct TooWide;

/// Nodes over some variables, from which [`formula`](Self::formula) takes those of one result.
///
/// - No two nodes are the same operation, and one that can come to one number only is a constant.
/// - A sum's terms are in order, and none is a sum, comes twice or counts 0 times.
/// - A product has no constant factor, and one of truth values is an AND.
/// - A comparison's operand is no sum with a constant, and no truth value.
/// - An AND or an OR has two operands at least, in order, and none is a constant.
#[derive(Clone, Debug)]
pub struct FormulaBuilder<'a> {
    variables: &'a [Variable],
    nodes: Vec<Node>,
    known: FxHashMap<Operation, NodeId>,
}

impl<'a> FormulaBuilder<'a> {
    pub fn new(variables: &'a [Variable]) -> Self {
        Self { variables, nodes: vec![], known: FxHashMap::default() }
    }

    /// A node that comes to the same number as the operation. An AND or an OR takes any operand
    /// but 0 as true.
    pub fn add(&mut self, operation: Operation) -> Result<NodeId, TooWide> {
        match operation {
            Operation::Sum { terms, constant } => self.sum(&terms, constant),
            Operation::Product(a, b) => self.product(a, b),
            Operation::Abs(a) if self[a].interval.lowest >= 0 => Ok(a),
            Operation::Compare { operand, relation, bound } => {
                self.comparison(operand, relation, bound)
            }
            Operation::All(operands) => self.junction(&operands, 1, Operation::All),
            Operation::Any(operands) => self.junction(&operands, 0, Operation::Any),
            Operation::Lookup { index, entries } => match self[index].interval.as_point() {
                Some(at) => match usize::try_from(at).ok().and_then(|at| entries.get(at)) {
                    Some(&entry) => Ok(entry),
                    None => self.constant(0),
                },
                None => self.intern(Operation::Lookup { index, entries }),
            },
            other => self.intern(other),
        }
    }

    pub fn constant(&mut self, number: i64) -> Result<NodeId, TooWide> {
        self.intern(Operation::constant(number))
    }

    /// Whether `left` is in this relation to `right`.
    pub fn compare(
        &mut self,
        left: NodeId,
        relation: Relation,
        right: NodeId,
    ) -> Result<NodeId, TooWide> {
        let difference = self.sum(&[(left, 1), (right, -1)], 0)?;
        self.comparison(difference, relation, 0)
    }

    /// Whether the node is 0.
    pub fn not(&mut self, node: NodeId) -> Result<NodeId, TooWide> {
        self.comparison(node, Relation::Equal, 0)
    }

    /// Adds a formula over the same variables, and gives its result.
    pub fn include(&mut self, formula: &Formula) -> Result<NodeId, TooWide> {
        let mut places: Vec<NodeId> = vec![];
        for node in formula.nodes() {
            let mut operation = node.operation.clone();
            operation.for_each_operand(|id| *id = places[id.index()]);
            places.push(self.add(operation)?);
        }
        Ok(places[formula.result().index()])
    }

    /// The nodes that `result` depends on.
    pub fn formula(&self, result: NodeId) -> Formula {
        let (mut needed, mut pending) = (FxHashSet::from_iter([result]), vec![result]);
        while let Some(id) = pending.pop() {
            let operands = self[id].operation.operands();
            pending.extend(operands.into_iter().filter(|&operand| needed.insert(operand)));
        }
        let needed = needed.into_iter().sorted().collect_vec();
        let renumbered = |&id: &NodeId| {
            let mut node = self[id].clone();
            let place = |id: NodeId| NodeId::new(needed.partition_point(|&other| other < id));
            node.operation.for_each_operand(|id| *id = place(*id));
            node
        };
        Formula { nodes: needed.iter().map(renumbered).collect() }
    }

    fn sum(&mut self, terms: &[(NodeId, i64)], mut constant: i64) -> Result<NodeId, TooWide> {
        let add = |total: &mut i64, a: i64, b: i64| {
            *total = a.checked_mul(b).and_then(|it| it.checked_add(*total)).ok_or(TooWide)?;
            Ok(())
        };
        let mut collected = BTreeMap::new();
        for &(id, times) in terms {
            if let Operation::Sum { terms, constant: own } = &self[id].operation {
                add(&mut constant, times, *own)?;
                for &(id, inner) in terms {
                    add(collected.entry(id).or_default(), times, inner)?;
                }
            } else {
                add(collected.entry(id).or_default(), times, 1)?;
            }
        }
        let terms = collected.into_iter().filter(|&(_, times)| times != 0).collect_vec();
        let reach = terms.iter().fold(constant.unsigned_abs(), |reach, &(id, times)| {
            reach.saturating_add(times.unsigned_abs().saturating_mul(self[id].interval.magnitude()))
        });
        match (&terms[..], constant) {
            _ if reach > MAX_MAGNITUDE as u64 => Err(TooWide),
            (&[(only, 1)], 0) => Ok(only),
            _ => self.intern(Operation::Sum { terms, constant }),
        }
    }

    fn product(&mut self, a: NodeId, b: NodeId) -> Result<NodeId, TooWide> {
        let intervals = [a, b].map(|id| self[id].interval);
        match intervals.map(Interval::as_point) {
            [Some(times), _] => self.sum(&[(b, times)], 0),
            [_, Some(times)] => self.sum(&[(a, times)], 0),
            _ if intervals.iter().all(|it| it.is_truth_value()) => {
                self.add(Operation::All(vec![a, b]))
            }
            _ => self.intern(Operation::Product(a.min(b), a.max(b))),
        }
    }

    fn comparison(
        &mut self,
        operand: NodeId,
        relation: Relation,
        bound: i64,
    ) -> Result<NodeId, TooWide> {
        let Node { operation, interval } = self[operand].clone();
        match operation {
            Operation::Sum { terms, constant } if constant != 0 && !terms.is_empty() => {
                let operand = self.sum(&terms, 0)?;
                self.comparison(operand, relation, bound.saturating_sub(constant))
            }
            _ if interval.is_truth_value() => {
                match ([0, 1].map(|number| i64::from(relation.holds(number, bound))), operation) {
                    ([1, 0], Operation::Compare { operand, relation, bound }) => {
                        self.comparison(operand, relation.negated(), bound)
                    }
                    ([if_false, if_true], _) => {
                        self.sum(&[(operand, if_true - if_false)], if_false)
                    }
                }
            }
            // A bound outside the operand's interval settles it, so no large one is kept.
            _ => self.intern(Operation::Compare { operand, relation, bound }),
        }
    }

    /// An AND, whose `neutral` operand is 1, or an OR.
    fn junction(
        &mut self,
        operands: &[NodeId],
        neutral: i64,
        join: fn(Vec<NodeId>) -> Operation,
    ) -> Result<NodeId, TooWide> {
        let truths = operands.iter().map(|&id| self.comparison(id, Relation::NotEqual, 0));
        let mut operands: Vec<_> = truths.try_collect()?;
        operands.retain(|&id| self[id].interval.as_point() != Some(neutral));
        operands.sort_unstable();
        operands.dedup();
        if let [only] = operands[..] { Ok(only) } else { self.intern(join(operands)) }
    }

    fn intern(&mut self, operation: Operation) -> Result<NodeId, TooWide> {
        let interval = operation
            .interval(|id| Interval::of(&self.variables[id.index()]), |id| self[id].interval);
        if interval.magnitude() > MAX_MAGNITUDE as u64 {
            return Err(TooWide);
        }
        let operation = interval.as_point().map_or(operation, Operation::constant);
        Ok(*self.known.entry(operation).or_insert_with_key(|operation| {
            self.nodes.push(Node { operation: operation.clone(), interval });
            NodeId::new(self.nodes.len() - 1)
        }))
    }
}

impl Index<NodeId> for FormulaBuilder<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
