//! Any other problem: named integers, constraints on them, and perhaps an objective.
//!
//! A [`Problem`] keeps what was written, and judges a board by that. Its model comes from [`lower`].

mod assignment;
mod decimal;
mod demands;
mod draft;
mod expression;
mod lower;
mod name;
mod optimum;
mod statement;
mod text;

pub use assignment::Assignment;
pub use decimal::{Decimal, MAX_CONSTANT, MAX_DIGITS, NotDecimal};
pub use draft::{Cause, Declaration, Draft, Fault, Line, Meaning, Objective, is_searchable};
pub use expression::{Expression, Kind, MAX_DEPTH, NameId};
pub use name::{MAX_NAME_LENGTH, in_quotes, is_keyword, is_name, needs_quotes};
pub use statement::Statement;
pub use text::{Precedence, Writer, keyword};

use std::sync::Arc;

use self::lower::{Computing, Guard, Lowered, lower};
use crate::diagnostic::shortened;
use crate::model::{Model, Value};

/// How much of a line the names of its constraints repeat. It may have many, and be of any length.
const MAX_REPEATED: usize = 200;

/// Clones share their parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    draft: Arc<Draft>,
    lowered: Arc<Lowered>,
    names: Arc<[String]>,
    bound: Option<Arc<Bound>>,
}

/// That the objective is at least as good as a value.
#[derive(Debug, PartialEq, Eq)]
struct Bound {
    value: Decimal,
    statement: Statement,
    name: String,
    /// The bound is its last constraint.
    model: Model,
}

impl Problem {
    pub fn new(draft: Draft) -> Result<Self, Fault> {
        let lowered = lower(&draft, Computing::AllPossible);
        let lowered = Arc::new(lowered.map_err(|fault| draft.blame_decimals(fault))?);
        let names = draft.declarations.iter().map(|it| it.name.clone()).collect();
        Ok(Self { draft: Arc::new(draft), lowered, names, bound: None })
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.draft.declarations
    }

    pub fn statements(&self) -> &[Statement] {
        &self.draft.statements
    }

    /// Its variables are those that are searched.
    pub fn model(&self) -> &Model {
        self.bound.as_ref().map_or(&self.lowered.model, |bound| &bound.model)
    }

    /// Whether it has more than searchable variables with plain names, and linear constraints on
    /// them. Only such a problem has computed variables, and needs file format 3.
    pub fn is_extended(&self) -> bool {
        self.lowered.is_extended
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { draft: &self.draft, is_extended: self.is_extended() }
    }

    /// Each `let`, the statements and the objective: all but the ranges and the bound.
    pub fn lines(&self) -> impl Iterator<Item = Line> + Clone {
        let lets = self.draft.declared().filter(|(_, it)| it.value().is_some());
        lets.map(|(id, _)| Line::Declaration(id))
            .chain((0..self.statements().len()).map(Line::Statement))
            .chain(self.objective().map(|_| Line::Objective))
    }

    /// Each of the model's constraints is called by the line that it comes from.
    pub fn constraint_names(&self) -> Vec<String> {
        let (writer, mut names) = (self.writer(), vec![]);
        let end = |id, end: &str| format!(" ({} is not too {end})", writer.name(id));
        for own in self.lowered.origins.chunk_by(|a, b| a.0 == b.0) {
            let text = writer.line(own[0].0);
            if let [(_, None)] = own {
                names.push(text);
                continue;
            }
            let text = shortened(&text, MAX_REPEATED);
            let parts = own.iter().filter(|(_, guard)| guard.is_none()).count();
            names.extend(own.iter().zip(1..).map(|(&(_, guard), part)| match guard {
                None if parts == 1 => text.clone(),
                None => format!("{text} (part {part})"),
                Some(Guard::Divisor) => format!("{text} (a divisor is not 0)"),
                Some(Guard::Index) => format!("{text} (an index is in its list)"),
                Some(Guard::Lowest(id)) => text.clone() + &end(id, "low"),
                Some(Guard::Highest(id)) => text.clone() + &end(id, "high"),
            }));
        }
        names.extend(self.bound.iter().map(|bound| bound.name.clone()));
        names
    }

    /// The board with these values for the model's variables. A computed name that has no value
    /// there is 0, and the board is then no solution.
    pub fn assignment(&self, values: &[Value]) -> Assignment {
        let Lowered { model, searched, definitions, .. } = &*self.lowered;
        let mut numbers = vec![Decimal::ZERO; self.names.len()];
        for ((name, variable), &value) in searched.iter().zip(model.variables()).zip(values) {
            numbers[name.index()] = variable.number(value).into();
        }
        for definition in definitions {
            let number = definition.value(&self.draft).evaluate(&numbers);
            numbers[definition.name.index()] = number.unwrap_or_default();
        }
        Assignment { numbers, names: Arc::clone(&self.names) }
    }

    /// The values of the model's variables on a board of this problem.
    pub fn values(&self, Assignment { numbers, names }: &Assignment) -> Option<Vec<Value>> {
        if *names != self.names {
            return None;
        }
        let variables = self.lowered.searched.iter().zip(self.model().variables());
        variables.map(|(name, of)| of.value(numbers[name.index()].whole()?)).collect()
    }

    /// Checks what was written, without the model.
    pub fn is_solved_by(&self, Assignment { numbers, names }: &Assignment) -> bool {
        let fits = |(declaration, &number): (&Declaration, &Decimal)| match &declaration.meaning {
            Meaning::Range(range) => number.whole().is_some_and(|it| range.contains(it)),
            Meaning::Computed(value) => value.evaluate(numbers) == Some(number),
        };
        let mut statements =
            self.statements().iter().chain(self.bound.iter().map(|it| &it.statement));
        *names == self.names
            && self.declarations().iter().zip(numbers).all(fits)
            && statements.all(|statement| statement.is_met_by(numbers))
            && self.objective().is_none_or(|it| it.value.evaluate(numbers).is_some())
    }
}
