//! The last step of every reader: the limits on a problem.

use crate::model::{Invalid, Variable};
use crate::puzzle::problem::{Problem, Statement};
use crate::syntax::mistake::{Mistake, Reading, Refusal};
use crate::syntax::token::At;

pub fn build<'a>(
    variables: Vec<Variable>,
    statements: Vec<At<'a, Statement>>,
) -> Reading<'a, Problem> {
    let (places, statements): (Vec<_>, _) =
        statements.into_iter().map(|it| (it.place, it.value)).unzip();
    Problem::new(variables, statements).map_err(|invalid| match invalid {
        Invalid::Magnitude(id) | Invalid::Malformed(id) => {
            let message = "the numbers in this constraint are too large";
            Mistake::new(places[id.index()], message).help(invalid.to_string()).into()
        }
        Invalid::VariableCount | Invalid::ConstraintCount | Invalid::Range(_) | Invalid::Extent => {
            past(invalid)
        }
    })
}

pub fn past<'a>(limit: Invalid) -> Refusal<'a> {
    Refusal::Limit(format!("{limit}; use a smaller problem"))
}
