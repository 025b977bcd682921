//! The last step of every reader: the limits on a problem.

use crate::model::{Invalid, MAX_CONSTRAINTS, MAX_EXTENT, Variable};
use crate::puzzle::problem::{Problem, Statement};
use crate::syntax::mistake::{Mistake, Reading, Refusal};

/// Reading stops after so many mistakes, which is as many as are shown.
pub const MAX_MISTAKES: usize = 10;

/// A problem as it is read. It is refused as soon as it passes a limit, before it fills the memory.
pub struct Statements<'a> {
    variables: Vec<Variable>,
    statements: Vec<Statement>,
    places: Vec<&'a str>,
    extent: usize,
}

impl<'a> Statements<'a> {
    pub fn new(variables: Vec<Variable>) -> Self {
        let extent = variables.iter().map(|variable| variable.size).sum();
        Self { variables, statements: vec![], places: vec![], extent }
    }

    pub fn len(&self) -> usize {
        self.statements.len()
    }

    pub fn last_mut(&mut self) -> Option<&mut Statement> {
        self.statements.last_mut()
    }

    pub fn push(&mut self, place: &'a str, statement: Statement) -> Reading<'a, ()> {
        statement.for_each_mention(|id| self.extent += self.variables[id.index()].size);
        if self.statements.len() == MAX_CONSTRAINTS {
            return Err(past(Invalid::ConstraintCount));
        }
        if self.extent > MAX_EXTENT {
            return Err(past(Invalid::Extent));
        }
        self.statements.push(statement);
        self.places.push(place);
        Ok(())
    }

    pub fn into_problem(self) -> Reading<'a, Problem> {
        Problem::new(self.variables, self.statements).map_err(|invalid| match invalid {
            Invalid::Magnitude(id) | Invalid::Malformed(id) => {
                let message = "the numbers in this constraint are too large";
                Mistake::new(self.places[id.index()], message).help(invalid.to_string()).into()
            }
            Invalid::VariableCount
            | Invalid::ConstraintCount
            | Invalid::Range(_)
            | Invalid::Extent => past(invalid),
        })
    }
}

pub fn past<'a>(limit: Invalid) -> Refusal<'a> {
    Refusal::Limit(format!("{limit}; use a smaller problem"))
}
