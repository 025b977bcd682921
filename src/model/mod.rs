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
mod formula;
mod groups;
mod normal;
mod objective;
mod validate;
mod variable;

pub use arithmetic::{Arithmetic, Operator};
pub use claims::{Claims, ResourceId};
pub use cliques::extend_clique;
pub use comparison::{Comparison, MAX_COEFFICIENT, Relation};
pub use components::Component;
pub use constraint::{Constraint, ConstraintId, Demand, Packing, WeightedSum};
pub use formula::{
    Formula, FormulaBuilder, Interval, MAX_MAGNITUDE, Node, NodeId, Operation, TooWide,
};
pub use groups::{Group, GroupId, Groups, MAX_OPTIONS, Resources};
pub use normal::{BoundedSum, Claimants, NormalForm, Rows, Rule, Term, Weight};
pub use objective::{Objective, Sense};
pub use validate::{Invalid, MAX_CONSTRAINTS, MAX_EXTENT, MAX_NUMBER, MAX_VALUES, MAX_VARIABLES};
pub use variable::{Value, Variable, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    variables: Vec<Variable>,
    constraints: Vec<Constraint>,
    objective: Option<Objective>,
    bound: Option<ConstraintId>,
}

impl Model {
    /// Checks what [`Constraint`] asks of each kind, and sorts what is in each constraint. They
    /// keep their places.
    pub fn new(
        variables: Vec<Variable>,
        mut constraints: Vec<Constraint>,
    ) -> Result<Self, Invalid> {
        validate::normalise(&variables, &mut constraints)?;
        Ok(Self { variables, constraints, objective: None, bound: None })
    }

    /// # Panics
    /// If the objective was built over other variables.
    pub fn with_objective(self, objective: Objective) -> Self {
        assert!(objective.formula.fits(&self.variables), "the objective has other variables");
        Self { objective: Some(objective), ..self }
    }

    /// It has no part in what the model [accepts](Self::accepts).
    pub fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    /// The same model with one more constraint, the last: that its objective is at least as good as
    /// `bound`. Without an objective it is the same model.
    pub fn bounded(&self, bound: i64) -> Result<Self, Invalid> {
        let added = self.objective.iter().map(|it| it.bounded(&self.variables, bound));
        let model =
            self.with_constraints(self.constraints.iter().cloned().chain(added).collect())?;
        let bound = self.objective.as_ref().map(|_| ConstraintId::new(self.constraints.len()));
        Ok(Self { bound, ..model })
    }

    /// The constraint that [`bounded`](Self::bounded) added.
    pub fn bound(&self) -> Option<ConstraintId> {
        self.bound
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

    /// The same variables and objective under other constraints.
    pub fn with_constraints(&self, constraints: Vec<Constraint>) -> Result<Self, Invalid> {
        let objective = self.objective.clone();
        Ok(Self { objective, ..Self::new(self.variables.clone(), constraints)? })
    }
}
