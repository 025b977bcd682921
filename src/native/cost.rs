//! An objective as a *cost*, which is to be small: its value, negated if it is maximised.

use crate::model::{MAX_MAGNITUDE, Model, Objective, Sense, Value};

/// No cost is higher.
pub(super) const MAX_COST: i64 = MAX_MAGNITUDE;

pub(super) fn sign(objective: &Objective) -> i64 {
    match objective.sense {
        Sense::Minimize => 1,
        Sense::Maximize => -1,
    }
}

pub(super) fn of(model: &Model, objective: &Objective, values: &[Value]) -> i64 {
    sign(objective) * objective.formula.evaluate(model.variables(), values)
}
