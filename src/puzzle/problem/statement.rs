//! A problem's constraints, in the form in which they were written.

use std::fmt;

use itertools::Itertools;

use crate::model::{Comparison, Constraint, Relation, Variable, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Distinct(Vec<VariableId>),
    /// Conditions joined by `or`. There is one at least.
    AnyOf(Vec<Condition>),
    /// The same, where each condition is `variable == number`. A formula has millions of those, which
    /// as conditions would take ten times the memory.
    Literals(Vec<(VariableId, i64)>),
    /// A row with a number out of range is never taken.
    Table {
        variables: Vec<VariableId>,
        rows: Vec<Vec<i64>>,
    },
}

/// Such as `a + 2*b < c - 1`. Each side has a term at least.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub left: Vec<Addend>,
    pub relation: Relation,
    pub right: Vec<Addend>,
}

/// A multiple of a variable, or without one a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addend {
    pub factor: i64,
    pub variable: Option<VariableId>,
}

impl Addend {
    pub fn constant(factor: i64) -> Self {
        Self { factor, variable: None }
    }

    pub fn variable(id: VariableId) -> Self {
        Self { factor: 1, variable: Some(id) }
    }
}

impl Condition {
    pub fn between(left: Addend, relation: Relation, right: Addend) -> Self {
        Self { left: vec![left], relation, right: vec![right] }
    }

    fn as_literal(&self) -> Option<(VariableId, i64)> {
        match (&self.left[..], self.relation, &self.right[..]) {
            (
                &[Addend { factor: 1, variable }],
                Relation::Equal,
                &[Addend { factor, variable: None }],
            ) => Some((variable?, factor)),
            _ => None,
        }
    }

    /// Variables go to the left, and constants to the right. Whatever does not fit in 64 bits
    /// becomes a number that the model refuses.
    fn comparison(&self) -> Comparison {
        let negated = |term: &Addend| Addend { factor: term.factor.saturating_neg(), ..*term };
        let (mut terms, mut bound) = (vec![], 0);
        for Addend { factor, variable } in
            self.left.iter().copied().chain(self.right.iter().map(negated))
        {
            match variable {
                Some(id) => terms.push((id, factor)),
                None => bound -= i128::from(factor),
            }
        }
        Comparison { terms, relation: self.relation, bound: bound.try_into().unwrap_or(i64::MAX) }
    }

    fn is_met_by(&self, numbers: &[i64]) -> bool {
        let amount = |term: &Addend| {
            i128::from(term.factor) * term.variable.map_or(1, |id| numbers[id.index()].into())
        };
        let [left, right] =
            [&self.left, &self.right].map(|side| side.iter().map(amount).sum::<i128>());
        self.relation.holds(left.cmp(&right) as i64, 0)
    }
}

impl Statement {
    /// At least one of the conditions holds.
    pub fn any_of(conditions: Vec<Condition>) -> Self {
        let literals: Option<_> = conditions.iter().map(Condition::as_literal).collect();
        literals.map_or(Self::AnyOf(conditions), Self::Literals)
    }

    /// Visits each place where it names a variable.
    pub fn for_each_mention(&self, mut visit: impl FnMut(VariableId)) {
        match self {
            Self::Distinct(variables) | Self::Table { variables, .. } => {
                variables.iter().copied().for_each(visit);
            }
            Self::AnyOf(conditions) => {
                let addends = conditions.iter().flat_map(|it| it.left.iter().chain(&it.right));
                addends.filter_map(|addend| addend.variable).for_each(visit);
            }
            Self::Literals(literals) => literals.iter().for_each(|&(id, _)| visit(id)),
        }
    }

    pub(super) fn constraint(&self, declared: &[Variable]) -> Constraint {
        match self {
            Self::Distinct(variables) => Constraint::AllDifferent(variables.clone()),
            Self::AnyOf(conditions) => {
                Constraint::Clause(conditions.iter().map(Condition::comparison).collect())
            }
            Self::Literals(literals) => {
                let relation = Relation::Equal;
                let equation = |&(id, bound)| Comparison { terms: vec![(id, 1)], relation, bound };
                Constraint::Clause(literals.iter().map(equation).collect())
            }
            Self::Table { variables, rows } => {
                let value = |(id, &number): (&VariableId, _)| declared[id.index()].value(number);
                let in_range =
                    rows.iter().filter_map(|row| variables.iter().zip(row).map(value).collect());
                Constraint::Table { variables: variables.clone(), rows: in_range.collect() }
            }
        }
    }

    /// Checks it as it was written, without the model.
    pub fn is_met_by(&self, numbers: &[i64]) -> bool {
        let number = |id: &VariableId| numbers[id.index()];
        match self {
            Self::Distinct(variables) => variables.iter().map(number).all_unique(),
            Self::AnyOf(conditions) => conditions.iter().any(|it| it.is_met_by(numbers)),
            Self::Literals(literals) => literals.iter().any(|(id, wanted)| number(id) == *wanted),
            Self::Table { variables, rows } => {
                rows.contains(&variables.iter().map(number).collect())
            }
        }
    }

    /// Its line in the language.
    pub fn text(&self, declared: &[Variable]) -> String {
        let names = |ids: &[VariableId]| ids.iter().map(|id| &declared[id.index()].name).join(" ");
        match self {
            Self::Distinct(variables) => format!("distinct {}", names(variables)),
            Self::AnyOf(conditions) => {
                let text = conditions.iter().format_with(
                    " or ",
                    |Condition { left, relation, right }, emit| {
                        let [left, right] = [left, right].map(|terms| side(terms, declared));
                        emit(&format_args!("{left} {} {right}", relation.symbol()))
                    },
                );
                text.to_string()
            }
            Self::Literals(literals) => {
                let text = literals.iter().format_with(" or ", |(id, number), emit| {
                    emit(&format_args!("{} == {number}", declared[id.index()].name))
                });
                text.to_string()
            }
            Self::Table { variables, rows } => {
                let rows = rows.iter().map(|row| format!(" {}", row.iter().format(" ")));
                format!("table {}:{}", names(variables), rows.format(","))
            }
        }
    }
}

fn side(terms: &[Addend], declared: &[Variable]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        for (at, Addend { factor, variable }) in terms.iter().enumerate() {
            let signs = if at == 0 { ["", "-"] } else { [" + ", " - "] };
            f.write_str(signs[usize::from(*factor < 0)])?;
            match (factor.unsigned_abs(), variable.map(|id| &declared[id.index()].name)) {
                (size, None) => write!(f, "{size}")?,
                (1, Some(name)) => f.write_str(name)?,
                (size, Some(name)) => write!(f, "{size}*{name}")?,
            }
        }
        Ok(())
    })
}
