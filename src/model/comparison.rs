//! Linear comparisons, of which clauses are made.

use super::variable::{Value, Variable, VariableId};

/// The largest size of a coefficient.
pub const MAX_COEFFICIENT: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// The sum of each coefficient times its variable's number, compared with `bound`.
///
/// In a model the terms are in order of their variables, with no variable twice and no coefficient
/// of 0. There may be none. Neither the bound nor any partial sum reaches 2^61 in size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Comparison {
    pub terms: Vec<(VariableId, i64)>,
    pub relation: Relation,
    pub bound: i64,
}

impl Comparison {
    /// Whether it holds, given the model's variables and a value for each.
    pub fn holds(&self, variables: &[Variable], values: &[Value]) -> bool {
        let term = |&(id, coefficient): &(VariableId, i64)| {
            coefficient * variables[id.index()].number(values[id.index()])
        };
        self.relation.holds(self.terms.iter().map(term).sum(), self.bound)
    }
}

impl Relation {
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }

    /// The relation that holds just when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}
