//! What makes one solution better than another.

use serde::Serialize;

use super::comparison::Relation;
use super::constraint::Constraint;
use super::formula::{Formula, FormulaBuilder, Operation};
use super::variable::Variable;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    pub sense: Sense,
    pub formula: Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    Minimize,
    Maximize,
}

impl Sense {
    /// How a value compares with a bound that it is at least as good as.
    pub fn relation(self) -> Relation {
        match self {
            Self::Minimize => Relation::LessOrEqual,
            Self::Maximize => Relation::GreaterOrEqual,
        }
    }

    /// The next better value.
    pub fn improved(self, value: i64) -> i64 {
        match self {
            Self::Minimize => value - 1,
            Self::Maximize => value + 1,
        }
    }
}

impl Objective {
    /// That it is at least as good as `bound`.
    pub(super) fn bounded(&self, variables: &[Variable], bound: i64) -> Constraint {
        let (mut builder, relation) = (FormulaBuilder::new(variables), self.sense.relation());
        let truth = builder
            .include(&self.formula)
            .and_then(|operand| builder.add(Operation::Compare { operand, relation, bound }))
            .expect("a comparison widens nothing");
        Constraint::requiring(builder.formula(truth))
    }
}
