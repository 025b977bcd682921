//! The formulas that linear comparisons can express.

use super::Formula;
use super::operation::{NodeId, Operation};
use crate::model::{Comparison, MAX_COEFFICIENT, Relation, VariableId};

impl Formula {
    /// Comparisons of which one holds just when this truth value is 1, if it is so plain.
    pub fn as_clause(&self) -> Option<Vec<Comparison>> {
        match &self[self.result()].operation {
            Operation::Any(operands) => operands.iter().map(|&id| self.as_comparison(id)).collect(),
            _ if self.interval().highest == 0 => Some(vec![]),
            _ => Some(vec![self.as_comparison(self.result())?]),
        }
    }

    /// A node as multiples of variables and a constant.
    pub fn as_linear(&self, id: NodeId) -> Option<(Vec<(VariableId, i64)>, i64)> {
        let term = |&(id, times): &(NodeId, i64)| Some((self[id].operation.as_variable()?, times));
        match &self[id].operation {
            Operation::Sum { terms, constant } => {
                Some((terms.iter().map(term).collect::<Option<_>>()?, *constant))
            }
            _ => Some((vec![term(&(id, 1))?], 0)),
        }
    }

    fn as_comparison(&self, truth: NodeId) -> Option<Comparison> {
        let (operand, relation, bound) = match self[truth].operation {
            Operation::Compare { operand, relation, bound } => (operand, relation, bound),
            _ => (truth, Relation::Equal, 1),
        };
        let (terms, constant) = self.as_linear(operand)?;
        let is_small = terms.iter().all(|(_, times)| times.abs() <= MAX_COEFFICIENT);
        is_small.then_some(Comparison { terms, relation, bound: bound - constant })
    }
}
