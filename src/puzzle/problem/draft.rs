//! What a reader hands over, and what can be wrong with it.

use rustc_hash::FxHashSet;

use super::decimal::{Decimal, MAX_CONSTANT, MAX_DIGITS};
use super::expression::{Expression, Form, Function, Kind, MAX_DEPTH, NameId};
use super::name::{is_name, needs_quotes};
use super::statement::Statement;
use crate::diagnostic::quoted;
use crate::model::{
    Interval, Invalid, MAX_NUMBER, MAX_VALUES, MAX_VARIABLES, Sense, TooWide, VariableId,
};

/// A problem that is not checked yet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub declarations: Vec<Declaration>,
    pub statements: Vec<Statement>,
    pub objective: Option<Objective>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A `var`.
    Range(Interval),
    /// A `let`. It may use every `var`, and each `let` before it.
    Computed(Expression),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    pub sense: Sense,
    pub value: Expression,
}

/// A part of a problem that the language gives a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Declaration(NameId),
    /// A place in the statements.
    Statement(usize),
    Objective,
}

/// Why a draft is no problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// None where the whole is at fault.
    pub line: Option<Line>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{}, counted in units of its last decimal", TooWide)]
    TooWide,
    #[error("a number has at most {MAX_DIGITS} digits")]
    LongNumber,
    /// Some limit on size is passed, and most of the digits allowed went to this number's decimals.
    #[error("{0} has too many decimals to compute with exactly")]
    TooPrecise(Decimal),
    #[error("operations nest at most {MAX_DEPTH} deep")]
    TooDeep,
    #[error(
        "no equation computes {}, and a variable that is searched has at most {MAX_VALUES} values, \
         from -{MAX_NUMBER} to {MAX_NUMBER}",
        quoted(.0)
    )]
    Unsearchable(String),
    #[error("a problem needs a variable to search")]
    NothingToSearch,
    #[error("the puzzle has no `minimize` or `maximize`")]
    NoObjective,
    /// The language has no way to write it.
    #[error("a name, a range or an operand is not of the kind that its place needs")]
    Malformed,
}

impl From<TooWide> for Cause {
    fn from(_: TooWide) -> Self {
        Self::TooWide
    }
}

impl Cause {
    /// Whether a number, or what an expression can come to, is too large.
    pub fn is_of_size(&self) -> bool {
        matches!(self, Self::TooWide | Self::LongNumber | Self::Invalid(Invalid::Magnitude(_)))
    }

    pub(super) fn at(self, line: Line) -> Fault {
        Fault { line: Some(line), cause: self }
    }
}

impl<T: Into<Cause>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl Declaration {
    pub fn variable(name: impl Into<String>, lowest: i64, highest: i64) -> Self {
        Self { name: name.into(), meaning: Meaning::Range(Interval { lowest, highest }) }
    }

    pub fn computed(name: impl Into<String>, value: Expression) -> Self {
        Self { name: name.into(), meaning: Meaning::Computed(value) }
    }

    /// A `var`'s range.
    pub fn range(&self) -> Option<Interval> {
        if let Meaning::Range(range) = self.meaning { Some(range) } else { None }
    }

    /// A `let`'s expression.
    pub fn value(&self) -> Option<&Expression> {
        if let Meaning::Computed(value) = &self.meaning { Some(value) } else { None }
    }

    /// Whether it is a `var` with a range that a model's variable may have.
    pub fn is_searchable(&self) -> bool {
        self.range().is_some_and(is_searchable)
    }
}

/// Whether a model's variable may have this range.
pub fn is_searchable(range: Interval) -> bool {
    range.highest.abs_diff(range.lowest) < MAX_VALUES as u64
        && range.magnitude() <= MAX_NUMBER as u64
}

impl Kind {
    pub fn of_range(range: Interval) -> Self {
        if range.is_truth_value() { Self::Truth } else { Self::Whole }
    }
}

impl Draft {
    pub(super) fn declaration(&self, id: NameId) -> &Declaration {
        &self.declarations[id.index()]
    }

    pub(super) fn declared(&self) -> impl Iterator<Item = (NameId, &Declaration)> + Clone {
        self.declarations.iter().enumerate().map(|(at, it)| (NameId::new(at), it))
    }

    /// Whether it has more than searchable variables with plain names, and linear constraints on
    /// them. Only such a problem has computed variables.
    pub(super) fn is_extended(&self) -> bool {
        let is_linear = |statement: &Statement| match statement {
            Statement::Holds(truth) => truth.as_clause(|id| Some(VariableId(id.0))).is_some(),
            Statement::Distinct(_) | Statement::Literals(_) | Statement::Table { .. } => true,
        };
        self.objective.is_some()
            || self.declarations.iter().any(|it| !it.is_searchable() || needs_quotes(&it.name))
            || !self.statements.iter().all(is_linear)
    }

    /// Names the number whose decimals put a line past the limits, if one does. A float that is
    /// printed in full, such as 0.30000000000000004, is the usual cause.
    pub(super) fn blame_decimals(&self, fault: Fault) -> Fault {
        let line = fault.line.filter(|_| fault.cause.is_of_size());
        let finest = line.and_then(|line| self.finest_number(line));
        match finest.filter(|it| it.places() > MAX_DIGITS / 2) {
            Some(number) => Fault { cause: Cause::TooPrecise(number.abs()), ..fault },
            None => fault,
        }
    }

    /// The number with most decimals in a line, or in a `let` that it depends on.
    fn finest_number(&self, line: Line) -> Option<Decimal> {
        let whole = match line {
            Line::Declaration(id) => self.declaration(id).value()?,
            Line::Statement(at) => match &self.statements[at] {
                Statement::Holds(truth) => truth,
                _ => return None,
            },
            Line::Objective => &self.objective.as_ref()?.value,
        };
        let (mut parts, mut seen, mut numbers) = (vec![whole], FxHashSet::default(), vec![]);
        while let Some(part) = parts.pop() {
            parts.extend(part.operands());
            match part.0 {
                Form::Number(number) | Form::Multiple(number, _) => numbers.push(number),
                Form::Name(id) if seen.insert(id) => {
                    parts.extend(self.declarations.get(id.index()).and_then(Declaration::value));
                }
                Form::Name(_) | Form::Apply(..) => {}
            }
        }
        numbers.into_iter().max_by_key(|it| it.places())
    }

    /// Checks that the language can write it, and gives the kind of each name.
    pub(super) fn check(&self) -> Result<Vec<Kind>, Fault> {
        if self.declarations.len() > MAX_VARIABLES {
            return Err(Invalid::VariableCount.into());
        }
        let kinds =
            self.declarations.iter().map(|it| it.range().map_or(Kind::Decimal, Kind::of_range));
        let mut checker = Checker { draft: self, kinds: kinds.collect(), lets_before: 0 };
        let mut names = FxHashSet::default();
        for (id, declaration) in self.declared() {
            let is_new = names.insert(&declaration.name);
            let checked = well_formed(is_new).and_then(|()| checker.declaration(declaration));
            checker.kinds[id.index()] = checked.map_err(|it| it.at(Line::Declaration(id)))?;
            checker.lets_before += 1;
        }
        for (at, statement) in self.statements.iter().enumerate() {
            checker.statement(statement).map_err(|it| it.at(Line::Statement(at)))?;
        }
        if let Some(objective) = &self.objective {
            checker.whole_expression(&objective.value).map_err(|it| it.at(Line::Objective))?;
        }
        Ok(checker.kinds)
    }
}

struct Checker<'a> {
    draft: &'a Draft,
    kinds: Vec<Kind>,
    /// The place in the declarations from which on a `let` may not be used yet.
    lets_before: usize,
}

impl Checker<'_> {
    fn declaration(&self, Declaration { name, meaning }: &Declaration) -> Result<Kind, Cause> {
        well_formed(is_name(name) || !needs_quotes(name))?;
        match meaning {
            Meaning::Range(range) if range.magnitude() > MAX_CONSTANT as u64 => {
                Err(Cause::LongNumber)
            }
            Meaning::Range(range) => {
                well_formed(range.lowest <= range.highest).map(|()| Kind::of_range(*range))
            }
            Meaning::Computed(value) => self.whole_expression(value),
        }
    }

    fn statement(&self, statement: &Statement) -> Result<(), Cause> {
        let names =
            |ids: &[NameId]| well_formed(!ids.is_empty() && ids.iter().all(|&id| self.knows(id)));
        match statement {
            Statement::Holds(truth) => well_formed(self.whole_expression(truth)? == Kind::Truth),
            Statement::Distinct(ids) => names(ids),
            Statement::Literals(literals) => {
                well_formed(
                    !literals.is_empty() && literals.iter().all(|&(id, _)| self.knows(id)),
                )?;
                literals.iter().try_for_each(|&(_, number)| in_limits(number.into()))
            }
            Statement::Table { variables, rows } => {
                names(variables)?;
                well_formed(rows.iter().all(|row| row.len() == variables.len()))?;
                rows.iter().flatten().try_for_each(|&number| in_limits(number.into()))
            }
        }
    }

    fn knows(&self, id: NameId) -> bool {
        let declaration = self.draft.declarations.get(id.index());
        declaration.is_some_and(|it| it.range().is_some() || id.index() < self.lets_before)
    }

    fn whole_expression(&self, expression: &Expression) -> Result<Kind, Cause> {
        if expression.is_deeper_than(MAX_DEPTH) {
            return Err(Cause::TooDeep);
        }
        self.part(expression)?;
        Ok(expression.kind(&self.kinds))
    }

    fn part(&self, expression: &Expression) -> Result<(), Cause> {
        expression.operands().iter().try_for_each(|operand| self.part(operand))?;
        let are =
            |kind, operands: &[Expression]| operands.iter().all(|it| it.kind(&self.kinds) <= kind);
        match &expression.0 {
            Form::Number(number) | Form::Multiple(number, _) => in_limits(*number),
            Form::Name(id) => well_formed(self.knows(*id)),
            Form::Apply(function, operands) => well_formed(match function {
                Function::Quotient | Function::Remainder => are(Kind::Whole, operands),
                Function::All | Function::Any | Function::Not => are(Kind::Truth, operands),
                Function::Lookup => operands.len() > 1 && are(Kind::Whole, &operands[..1]),
                _ => !operands.is_empty(),
            }),
        }
    }
}

fn well_formed(is_so: bool) -> Result<(), Cause> {
    if is_so { Ok(()) } else { Err(Cause::Malformed) }
}

fn in_limits(number: Decimal) -> Result<(), Cause> {
    if number.is_in_limits() { Ok(()) } else { Err(Cause::LongNumber) }
}
