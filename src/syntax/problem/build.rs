//! The last step of every reader: the limits on a problem.

use crate::diagnostic::quoted;
use crate::model::{Invalid, MAX_CONSTRAINTS, MAX_EXTENT};
use crate::puzzle::problem::{
    Cause, Declaration, Draft, Fault, Line, Objective, Problem, Statement,
};
use crate::syntax::mistake::{Mistake, Reading, Refusal};
use crate::syntax::token::At;

/// Reading stops after so many mistakes, which is as many as are shown.
pub const MAX_MISTAKES: usize = 10;

/// A problem as it is read. It is refused as soon as it passes a limit, before it fills the memory.
pub struct Statements<'a> {
    draft: Draft,
    /// The places of the declarations, of the statements and of the objective.
    declared_at: Vec<&'a str>,
    stated_at: Vec<&'a str>,
    objective_at: &'a str,
    mentions: usize,
}

impl<'a> Statements<'a> {
    pub fn new(declarations: impl IntoIterator<Item = At<'a, Declaration>>) -> Self {
        let (declared_at, declarations) =
            declarations.into_iter().map(|it| (it.place, it.value)).unzip();
        let draft = Draft { declarations, ..Draft::default() };
        Self { draft, declared_at, stated_at: vec![], objective_at: "", mentions: 0 }
    }

    pub fn len(&self) -> usize {
        self.draft.statements.len()
    }

    pub fn last_mut(&mut self) -> Option<&mut Statement> {
        self.draft.statements.last_mut()
    }

    pub fn push(&mut self, place: &'a str, statement: Statement) -> Reading<'a, ()> {
        statement.for_each_mention(|_| self.mentions += 1);
        if self.len() == MAX_CONSTRAINTS {
            return Err(past(Invalid::ConstraintCount));
        }
        if self.mentions > MAX_EXTENT {
            return Err(past(Invalid::Extent));
        }
        self.draft.statements.push(statement);
        self.stated_at.push(place);
        Ok(())
    }

    pub fn set_objective(
        &mut self,
        place: &'a str,
        objective: Objective,
    ) -> Result<(), Mistake<'a>> {
        if self.draft.objective.is_some() {
            return Err(Mistake::new(place, "a problem has one objective at most")
                .related(self.objective_at, "the first")
                .help("add them up with weights, or make one a constraint"));
        }
        (self.draft.objective, self.objective_at) = (Some(objective), place);
        Ok(())
    }

    pub fn into_problem(self) -> Reading<'a, Problem> {
        Problem::new(self.draft).map_err(|Fault { line, cause }| {
            let place = line.map(|line| match line {
                Line::Declaration(id) => self.declared_at[id.index()],
                Line::Statement(at) => self.stated_at[at],
                Line::Objective => self.objective_at,
            });
            match (&cause, place) {
                (Cause::TooDeep, Some(place)) => too_deep(place),
                (Cause::Unsearchable(_), _) => Refusal::Limit(format!("{cause}; narrow its range")),
                (Cause::TooPrecise(_), Some(place)) => Mistake::new(place, cause.to_string())
                    .help("qcage rounds nothing; round the model's numbers, as with `round(x, 6)`")
                    .into(),
                (_, Some(place)) if cause.is_of_size() => {
                    let what = if matches!(line, Some(Line::Statement(_))) {
                        "constraint"
                    } else {
                        "expression"
                    };
                    let message = format!("the numbers in this {what} are too large");
                    Mistake::new(place, message).help(cause.to_string()).into()
                }
                (Cause::Invalid(limit), _) => past(*limit),
                _ => Mistake::new(place.unwrap_or(self.declared_at[0]), cause.to_string()).into(),
            }
        })
    }
}

pub fn past<'a>(limit: Invalid) -> Refusal<'a> {
    Refusal::Limit(format!("{limit}; use a smaller problem"))
}

pub fn too_deep<'a>(place: &str) -> Refusal<'a> {
    Refusal::Limit(format!(
        "{}, and {} is deeper; name its parts with `let`",
        Cause::TooDeep,
        quoted(place)
    ))
}
