//! The formulas that gates compute, in one graph, so that constraints share what they have in common.

use std::ops::{Index, RangeInclusive};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::quadratic;
use crate::model::{
    Constraint, ConstraintId, Formula, FormulaBuilder, Model, Node, NodeId, Operation, Relation,
    TooWide, VariableId,
};
use crate::synth::Level;

pub struct Formulas<'a> {
    nodes: FormulaBuilder<'a>,
    /// The truth value of each constraint that is a formula and, in a problem with an objective, of
    /// each that is one comparison.
    truths: FxHashMap<ConstraintId, NodeId>,
    shared: FxHashSet<NodeId>,
}

impl<'a> Formulas<'a> {
    pub fn new(model: &'a Model, constraints: &[ConstraintId], level: Level) -> Self {
        let mut nodes = FormulaBuilder::new(model.variables());
        let truth = |&id: &ConstraintId| {
            let truth = match model.constraint(id) {
                // Rewriting may widen a sum, which is then left as it was written.
                Constraint::Formula(formula) if level == Level::Optimised => {
                    rewritten(&mut nodes, formula).or_else(|_| nodes.include(formula)).ok()
                }
                Constraint::Formula(formula) => nodes.include(formula).ok(),
                Constraint::Clause(comparisons) if model.objective().is_some() => {
                    let only = comparisons.iter().exactly_one().ok()?;
                    let term = |&(id, times)| Ok((nodes.add(Operation::Variable(id))?, times));
                    let terms = only.terms.iter().map(term).collect::<Result<_, TooWide>>().ok()?;
                    let operand = nodes.add(Operation::Sum { terms, constant: 0 }).ok()?;
                    let (relation, bound) = (only.relation, only.bound);
                    nodes.add(Operation::Compare { operand, relation, bound }).ok()
                }
                _ => None,
            };
            Some((id, truth?))
        };
        let truths: FxHashMap<_, _> = constraints.iter().filter_map(truth).collect();
        let mut formulas = Self { nodes, truths, shared: FxHashSet::default() };
        formulas.shared = formulas.find_shared();
        formulas
    }

    pub fn truth(&self, id: ConstraintId) -> Option<NodeId> {
        self.truths.get(&id).copied()
    }

    /// Whether several nodes read it, or sums that differ from it only in sign and constant.
    pub fn is_shared(&self, id: NodeId) -> bool {
        self.shared.contains(&id)
    }

    /// The nodes that the roots depend on, themselves included, in order.
    pub fn under(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let (mut seen, mut open) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(id) = open.pop() {
            if seen.insert(id) {
                open.extend(self[id].operation.operands());
            }
        }
        seen.into_iter().sorted().collect()
    }

    pub fn variables(&self, id: NodeId) -> impl Iterator<Item = VariableId> {
        self.under([id]).into_iter().filter_map(|id| self[id].operation.as_variable())
    }

    fn find_shared(&self) -> FxHashSet<NodeId> {
        let terms = |id: NodeId| match &self[id].operation {
            Operation::Sum { terms, .. } => {
                terms.iter().map(|&(id, times)| (id, times * terms[0].1.signum())).collect()
            }
            _ => vec![(id, 1)],
        };
        // A sum of one term is that term in another guise, and no reader of it.
        let readers = self.under(self.truths.values().copied()).into_iter();
        let readers = readers.filter(
            |&id| !matches!(&self[id].operation, Operation::Sum { terms, .. } if terms.len() == 1),
        );
        let reads = readers.flat_map(|id| self[id].operation.operands());
        let reads = reads.into_group_map_by(|&id| terms(id));
        reads.into_values().filter(|reads| reads.len() > 1).flatten().collect()
    }
}

impl Index<NodeId> for Formulas<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

/// Adds the formula with each sum in its cheaper form.
fn rewritten(nodes: &mut FormulaBuilder, formula: &Formula) -> Result<NodeId, TooWide> {
    let mut places: Vec<NodeId> = vec![];
    for Node { operation, interval } in formula.nodes() {
        let mut operation = operation.clone();
        operation.for_each_operand(|id| *id = places[id.index()]);
        let plain = nodes.add(operation)?;
        places.push(if interval.is_truth_value() {
            plain
        } else {
            quadratic::cheaper(nodes, plain)?
        });
    }
    Ok(places[formula.result().index()])
}

/// The numbers that are in this relation to the bound or, if the flag is set, those that are not.
pub fn admitted(relation: Relation, bound: i64) -> (RangeInclusive<i128>, bool) {
    let [least, bound, most] = [i64::MIN, bound, i64::MAX].map(i128::from);
    let range = match relation {
        Relation::Equal | Relation::NotEqual => bound..=bound,
        Relation::Less => least..=bound - 1,
        Relation::LessOrEqual => least..=bound,
        Relation::Greater => bound + 1..=most,
        Relation::GreaterOrEqual => bound..=most,
    };
    (range, relation == Relation::NotEqual)
}
