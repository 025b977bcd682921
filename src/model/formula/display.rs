//! A formula as text, a node at a time, since a shared node would otherwise be spelt at each use.

use itertools::Itertools;

use super::Formula;
use super::operation::{NodeId, Operation};
use crate::model::Variable;

impl Formula {
    /// Such as `t2 == 143 where t2 = x * y`.
    pub fn text(&self, variables: &[Variable]) -> String {
        let is_leaf = |id: NodeId| self[id].operation.operands().is_empty();
        let name = |&id: &NodeId| match self[id].operation {
            Operation::Variable(id) => variables[id.index()].name.clone(),
            Operation::Sum { constant, .. } if is_leaf(id) => constant.to_string(),
            _ => format!("t{}", id.index()),
        };
        let spell = |id: NodeId| match &self[id].operation {
            Operation::Variable(_) => name(&id),
            Operation::Sum { terms, constant } => {
                let multiples = terms.iter().map(|(id, times)| format!("{times}*{}", name(id)));
                multiples.chain([constant.to_string()]).join(" + ")
            }
            Operation::Product(a, b) => format!("{} * {}", name(a), name(b)),
            Operation::Quotient(a, b) => format!("{} / {}", name(a), name(b)),
            Operation::Remainder(a, b) => format!("{} % {}", name(a), name(b)),
            Operation::Abs(a) => format!("abs({})", name(a)),
            Operation::Min(a, b) => format!("min({}, {})", name(a), name(b)),
            Operation::Max(a, b) => format!("max({}, {})", name(a), name(b)),
            Operation::Compare { operand, relation, bound } => {
                format!("{} {} {bound}", name(operand), relation.symbol())
            }
            Operation::All(operands) => operands.iter().map(name).join(" and "),
            Operation::Any(operands) => operands.iter().map(name).join(" or "),
            Operation::Lookup { index, entries } => {
                format!("[{}][{}]", entries.iter().map(name).join(", "), name(index))
            }
        };
        let inner = (0..self.result().index()).map(NodeId::new).filter(|&id| !is_leaf(id));
        let definitions = inner.map(|id| format!("{} = {}", name(&id), spell(id))).join(", ");
        let result = spell(self.result());
        if definitions.is_empty() { result } else { format!("{result} where {definitions}") }
    }
}
