//! What a node of a formula computes.

use smallvec::SmallVec;

use crate::index::index_type;
use crate::model::{Relation, VariableId};

index_type! {
    /// A place in a formula's nodes.
    NodeId
}

/// Every operation is total. Whoever must refuse a division by zero, or an index outside its list,
/// does so with a constraint of its own. A truth value is a node that comes to 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// The number that the variable stands for.
    Variable(VariableId),
    /// Multiples of nodes, and a constant. Without terms it is that constant.
    Sum {
        terms: Vec<(NodeId, i64)>,
        constant: i64,
    },
    Product(NodeId, NodeId),
    /// Rounded toward zero. It is 0 where the divisor is.
    Quotient(NodeId, NodeId),
    /// What the quotient leaves of the dividend, so it has the dividend's sign.
    Remainder(NodeId, NodeId),
    Abs(NodeId),
    Min(NodeId, NodeId),
    Max(NodeId, NodeId),
    /// 1 if the operand is in this relation to the bound, and otherwise 0.
    Compare {
        operand: NodeId,
        relation: Relation,
        bound: i64,
    },
    /// The AND of truth values.
    All(Vec<NodeId>),
    /// The OR of truth values.
    Any(Vec<NodeId>),
    /// The entry at an index that counts from 0. Outside the list it is 0.
    Lookup {
        index: NodeId,
        entries: Vec<NodeId>,
    },
}

impl Operation {
    pub fn constant(constant: i64) -> Self {
        Self::Sum { terms: vec![], constant }
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        if let Self::Variable(id) = self { Some(*id) } else { None }
    }

    pub fn operands(&self) -> SmallVec<[NodeId; 4]> {
        let mut operands = SmallVec::new();
        self.clone().for_each_operand(|id| operands.push(*id));
        operands
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        match self {
            Self::Variable(_) => {}
            Self::Sum { terms, .. } => terms.iter_mut().for_each(|(id, _)| visit(id)),
            Self::Product(a, b)
            | Self::Quotient(a, b)
            | Self::Remainder(a, b)
            | Self::Min(a, b)
            | Self::Max(a, b) => [a, b].into_iter().for_each(visit),
            Self::Abs(operand) | Self::Compare { operand, .. } => visit(operand),
            Self::All(operands) | Self::Any(operands) => operands.iter_mut().for_each(visit),
            Self::Lookup { index, entries } => [index].into_iter().chain(entries).for_each(visit),
        }
    }

    /// Nothing overflows while the operands are within their intervals.
    pub fn evaluate(
        &self,
        variable: impl FnOnce(VariableId) -> i64,
        operand: impl Fn(NodeId) -> i64,
    ) -> i64 {
        match *self {
            Self::Variable(id) => variable(id),
            Self::Sum { ref terms, constant } => {
                constant + terms.iter().map(|&(id, times)| times * operand(id)).sum::<i64>()
            }
            Self::Product(a, b) => operand(a) * operand(b),
            Self::Quotient(a, b) => operand(a).checked_div(operand(b)).unwrap_or(0),
            Self::Remainder(a, b) => operand(a).checked_rem(operand(b)).unwrap_or(operand(a)),
            Self::Abs(a) => operand(a).abs(),
            Self::Min(a, b) => operand(a).min(operand(b)),
            Self::Max(a, b) => operand(a).max(operand(b)),
            Self::Compare { operand: id, relation, bound } => {
                relation.holds(operand(id), bound).into()
            }
            Self::All(ref operands) => operands.iter().all(|&id| operand(id) == 1).into(),
            Self::Any(ref operands) => operands.iter().any(|&id| operand(id) == 1).into(),
            Self::Lookup { index, ref entries } => {
                let entry = usize::try_from(operand(index)).ok().and_then(|at| entries.get(at));
                entry.map_or(0, |&id| operand(id))
            }
        }
    }
}
