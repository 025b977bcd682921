//! Integer formulas over a model's variables, as straight-line programs.
//!
//! A computed variable is a node here, and no variable of the model. So it is never searched, and
//! no stage lists its values, which may be many.

mod builder;
mod display;
mod interval;
mod linear;
mod operation;

use std::ops::Index;

use itertools::Itertools;

pub use builder::{FormulaBuilder, MAX_MAGNITUDE, TooWide};
pub use interval::Interval;
pub use operation::{NodeId, Operation};

use super::variable::{Value, Variable, VariableId};

/// Each node comes after its operands. The last is the result, and depends on all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub operation: Operation,
    /// It holds every number that the node can come to.
    pub interval: Interval,
}

impl Formula {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn result(&self) -> NodeId {
        NodeId::new(self.nodes.len() - 1)
    }

    pub fn interval(&self) -> Interval {
        self[self.result()].interval
    }

    /// Each variable that it depends on, once.
    pub fn variables(&self) -> Vec<VariableId> {
        self.nodes.iter().filter_map(|node| node.operation.as_variable()).collect_vec()
    }

    /// Its result, given the model's variables and a value for each.
    pub fn evaluate(&self, variables: &[Variable], values: &[Value]) -> i64 {
        self.evaluate_with(|id| variables[id.index()].number(values[id.index()]))
    }

    /// Its result, given the number of each variable.
    pub fn evaluate_with(&self, variable: impl Fn(VariableId) -> i64) -> i64 {
        let mut numbers = Vec::with_capacity(self.nodes.len());
        for Node { operation, .. } in &self.nodes {
            numbers.push(operation.evaluate(&variable, |id| numbers[id.index()]));
        }
        numbers[self.result().index()]
    }

    /// The new variables must have the ranges of the old.
    pub(super) fn rename(&mut self, rename: impl Fn(&mut VariableId)) {
        for node in &mut self.nodes {
            if let Operation::Variable(id) = &mut node.operation {
                rename(id);
            }
        }
    }

    /// Whether it was built over variables with these ranges.
    pub(super) fn fits(&self, variables: &[Variable]) -> bool {
        self.nodes.iter().all(|node| {
            let range = |id: VariableId| variables.get(id.index()).map(Interval::of);
            node.operation.as_variable().is_none_or(|id| range(id) == Some(node.interval))
        })
    }
}

impl Index<NodeId> for Formula {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
