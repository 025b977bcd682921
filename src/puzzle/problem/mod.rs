//! Any other problem: named integer variables, and a list of constraints.

mod statement;

pub use statement::{Addend, Condition, Statement};

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::model::{Invalid, Model, Value, Variable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    statements: Vec<Statement>,
    /// It has a constraint for each statement.
    model: Model,
    names: Arc<[String]>,
}

/// A number for each variable. In JSON it is an object from names to numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment {
    numbers: Vec<i64>,
    names: Arc<[String]>,
}

impl Problem {
    /// The statements must name only these variables, whose names must differ.
    pub fn new(variables: Vec<Variable>, statements: Vec<Statement>) -> Result<Self, Invalid> {
        let names = variables.iter().map(|variable| variable.name.clone()).collect();
        let constraints = statements.iter().map(|it| it.constraint(&variables)).collect();
        Ok(Self { statements, model: Model::new(variables, constraints)?, names })
    }

    pub fn variables(&self) -> &[Variable] {
        self.model.variables()
    }

    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Each constraint is called by its own text.
    pub fn constraint_names(&self) -> Vec<String> {
        self.statements.iter().map(|statement| statement.text(self.variables())).collect()
    }

    /// The numbers that a value for each variable stands for.
    pub fn assignment(&self, values: &[Value]) -> Assignment {
        let numbers = self.variables().iter().zip(values).map(|(of, &value)| of.number(value));
        Assignment { numbers: numbers.collect(), names: Arc::clone(&self.names) }
    }

    /// Checks the statements as they were written, without the model.
    pub fn is_solved_by(&self, Assignment { numbers, names }: &Assignment) -> bool {
        *names == self.names
            && self.variables().iter().zip(numbers).all(|(of, &number)| of.value(number).is_some())
            && self.statements.iter().all(|statement| statement.is_met_by(numbers))
    }
}

impl Assignment {
    /// In the order of declaration.
    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    /// Each name with its number.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.names.iter().map(String::as_str).zip(self.numbers.iter().copied())
    }
}

impl Serialize for Assignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
