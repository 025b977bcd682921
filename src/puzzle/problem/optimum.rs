//! A problem's objective, and bounds on it.

use std::sync::Arc;

use num_bigint::BigInt;

use super::assignment::Assignment;
use super::decimal::Decimal;
use super::draft::{Cause, Fault, Objective};
use super::expression::Expression;
use super::lower::unscaled;
use super::statement::Statement;
use super::{Bound, Problem};
use crate::model::{MAX_MAGNITUDE, Sense};

impl Problem {
    pub fn objective(&self) -> Option<&Objective> {
        self.draft.objective.as_ref()
    }

    pub fn sense(&self) -> Option<Sense> {
        self.objective().map(|objective| objective.sense)
    }

    /// In the file's units. It has none where it divides by zero or has an index outside its list.
    pub fn objective_of(&self, assignment: &Assignment) -> Option<Decimal> {
        let objective = self.objective().filter(|_| assignment.names == self.names)?;
        objective.value.evaluate(&assignment.numbers)
    }

    /// In the units of the model's objective.
    pub fn objective_units_of(&self, assignment: &Assignment) -> Option<i64> {
        self.objective_of(assignment)?.times(self.lowered.denominator.into())?.whole()
    }

    /// From the units of the model's objective to the file's.
    pub fn objective_from_units(&self, units: i64) -> Decimal {
        unscaled(units, self.lowered.denominator)
    }

    /// In the file's units.
    pub fn bound(&self) -> Option<Decimal> {
        self.bound.as_ref().map(|bound| bound.value)
    }

    /// The problem of being at least as good as `value`, in place of any earlier bound.
    pub fn with_bound(&self, value: Decimal) -> Result<Self, Fault> {
        let Objective { sense, value: objective } = self.objective().ok_or(Cause::NoObjective)?;
        let unit = self.objective_from_units(1);
        let units = match sense {
            Sense::Minimize => value.div_floor(unit),
            Sense::Maximize => -(-value).div_floor(unit),
        };
        let beyond = BigInt::from(MAX_MAGNITUDE + 1);
        let units = units.clamp(-&beyond, beyond).try_into().expect("it was clamped");
        let model = self.lowered.model.bounded(units)?;
        let statement = Statement::holds(
            objective.clone().compare(sense.relation(), Expression::number(value)),
        );
        let name = format!("the objective {} {value}", sense.relation().symbol());
        let bound = Some(Arc::new(Bound { value, model, statement, name }));
        Ok(Self { bound, ..self.clone() })
    }

    pub fn without_bound(&self) -> Self {
        Self { bound: None, ..self.clone() }
    }
}
