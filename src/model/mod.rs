//! The constraint IR: integer variables over small ranges, and the constraints that tie them.
//!
//! A [`Model`] is validated when it is built, so no later stage checks it again. The solver and the
//! encodings read each constraint in its [`NormalForm`], and the variables in [`Groups`].

mod arithmetic;
mod claims;
mod cliques;
mod comparison;
mod components;
mod constraint;
mod display;
mod groups;
mod normal;
mod validate;
mod variable;

pub use arithmetic::{Arithmetic, Operator};
pub use claims::{Claims, ResourceId};
pub use cliques::extend_clique;
pub use comparison::{Comparison, Relation};
pub use components::Component;
pub use constraint::{Constraint, ConstraintId, Demand, Packing, WeightedSum};
pub use groups::{Group, GroupId, Groups, MAX_OPTIONS, Resources};
pub use normal::{BoundedSum, Claimants, NormalForm, Rows, Rule, Term, Weight};
pub use validate::{
    Invalid, MAX_COEFFICIENT, MAX_CONSTRAINTS, MAX_EXTENT, MAX_NUMBER, MAX_VALUES, MAX_VARIABLES,
};
pub use variable::{Value, Variable, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    variables: Vec<Variable>,
    constraints: Vec<Constraint>,
}

impl Model {
    /// Checks what [`Constraint`] asks of each kind, and sorts what is in each constraint. They
    /// keep their places.
    pub fn new(
        variables: Vec<Variable>,
        mut constraints: Vec<Constraint>,
    ) -> Result<Self, Invalid> {
        validate::normalise(&variables, &mut constraints)?;
        Ok(Self { variables, constraints })
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }

    pub fn variable_ids(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.variables.len()).map(VariableId::new)
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    pub fn constraint(&self, id: ConstraintId) -> &Constraint {
        &self.constraints[id.index()]
    }

    pub fn constraint_ids(&self) -> impl Iterator<Item = ConstraintId> + use<> {
        (0..self.constraints.len()).map(ConstraintId::new)
    }

    /// Whether `values`, one for each variable, are in range and keep every constraint.
    pub fn accepts(&self, values: &[Value]) -> bool {
        values.len() == self.variables.len()
            && values.iter().zip(&self.variables).all(|(value, of)| value.index() < of.size)
            && self.constraints.iter().all(|constraint| constraint.holds(&self.variables, values))
    }

    /// The same variables under other constraints.
    pub fn with_constraints(&self, constraints: Vec<Constraint>) -> Result<Self, Invalid> {
        Self::new(self.variables.clone(), constraints)
    }
}
