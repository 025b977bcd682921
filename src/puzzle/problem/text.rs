//! A problem's lines in the language, with no more brackets than they need to read back.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::decimal::Decimal;
use super::draft::{Draft, Line, Meaning};
use super::expression::{Expression, Form, Function, NameId};
use super::name::{in_quotes, is_soft_keyword, needs_quotes};
use super::statement::Statement;
use crate::model::Sense;

/// How tightly a piece of an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Operand,
}

#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub(super) draft: &'a Draft,
    /// In any other problem, a soft keyword can only be a name, and goes without quotes.
    pub(super) is_extended: bool,
}

impl<'a> Writer<'a> {
    pub fn name(self, id: NameId) -> impl Display + 'a {
        let name = &self.draft.declaration(id).name;
        let is_quoted = self.is_extended && (needs_quotes(name) || is_soft_keyword(name));
        fmt::from_fn(move |f| if is_quoted { in_quotes(name).fmt(f) } else { name.fmt(f) })
    }

    pub fn expression(self, expression: &'a Expression) -> impl Display + 'a {
        self.within(Precedence::Or, expression)
    }

    pub fn line(self, line: Line) -> String {
        match line {
            Line::Declaration(id) => match &self.draft.declaration(id).meaning {
                Meaning::Range(range) => format!("var {} in {range}", self.name(id)),
                Meaning::Computed(value) => {
                    format!("let {} = {}", self.name(id), self.expression(value))
                }
            },
            Line::Statement(at) => self.statement(&self.draft.statements[at]),
            // A comparison needs its brackets, since `minimize - a < 1` is a constraint.
            Line::Objective => self.draft.objective.as_ref().map_or_else(String::new, |it| {
                format!("{} {}", keyword(it.sense), self.within(Precedence::Sum, &it.value))
            }),
        }
    }

    fn statement(self, statement: &Statement) -> String {
        let names = |ids: &[NameId]| ids.iter().map(|&id| self.name(id)).join(" ");
        match statement {
            Statement::Distinct(variables) => format!("distinct {}", names(variables)),
            Statement::Holds(truth) => self.expression(truth).to_string(),
            Statement::Literals(literals) => {
                let text = literals.iter().format_with(" or ", |&(id, number), emit| {
                    emit(&format_args!("{} == {number}", self.name(id)))
                });
                text.to_string()
            }
            Statement::Table { variables, rows } => {
                let rows = rows.iter().map(|row| format!(" {}", row.iter().format(" ")));
                format!("table {}:{}", names(variables), rows.format(","))
            }
        }
    }

    /// In brackets if it holds together less tightly than its place needs.
    fn within(self, needed: Precedence, expression: &'a Expression) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let [open, close] = if precedence(expression) < needed { ["(", ")"] } else { [""; 2] };
            f.write_str(open)?;
            self.write(f, expression)?;
            f.write_str(close)
        })
    }

    fn write(self, f: &mut fmt::Formatter<'_>, expression: &'a Expression) -> fmt::Result {
        let (function, operands) = match &expression.0 {
            Form::Name(id) => return write!(f, "{}", self.name(*id)),
            Form::Number(_) | Form::Multiple(..) => return self.write_sum(f, expression),
            Form::Apply(function, operands) => (function, operands),
        };
        let joined = |needed, operands: &'a [Expression], link| {
            operands.iter().map(move |operand| self.within(needed, operand)).format(link)
        };
        let at = |place: usize, needed| self.within(needed, &operands[place]);
        let list = |operands| joined(Precedence::Or, operands, ", ");
        match function {
            Function::Sum => self.write_sum(f, expression),
            Function::Product => write!(f, "{}", joined(Precedence::Operand, operands, "*")),
            Function::Quotient => {
                write!(f, "{} / {}", at(0, Precedence::Product), at(1, Precedence::Operand))
            }
            Function::Remainder => {
                write!(f, "{} % {}", at(0, Precedence::Product), at(1, Precedence::Operand))
            }
            Function::Abs => write!(f, "abs({})", list(operands)),
            Function::Min => write!(f, "min({})", list(operands)),
            Function::Max => write!(f, "max({})", list(operands)),
            Function::Compare(relation) => {
                let [left, right] = [0, 1].map(|side| at(side, Precedence::Sum));
                write!(f, "{left} {} {right}", relation.symbol())
            }
            Function::All => write!(f, "{}", joined(Precedence::Not, operands, " and ")),
            Function::Any => write!(f, "{}", joined(Precedence::And, operands, " or ")),
            Function::Not => write!(f, "not {}", at(0, Precedence::Operand)),
            Function::Lookup => write!(f, "[{}][{}]", list(&operands[1..]), at(0, Precedence::Or)),
        }
    }

    fn write_sum(self, f: &mut fmt::Formatter<'_>, sum: &'a Expression) -> fmt::Result {
        for (at, (factor, other)) in
            sum.links(Function::Sum).iter().map(Expression::as_term).enumerate()
        {
            let signs = if at == 0 { ["", "-"] } else { [" + ", " - "] };
            f.write_str(signs[usize::from(factor < Decimal::ZERO)])?;
            let Some(other) = other else {
                write!(f, "{}", factor.abs())?;
                continue;
            };
            if factor.abs() != Decimal::ONE {
                write!(f, "{}*", factor.abs())?;
            }
            // A factor or a leading minus would otherwise join the dividend of a quotient.
            let is_bare = factor == Decimal::ONE || factor == -Decimal::ONE && at > 0;
            let is_product = matches!(other.0, Form::Apply(Function::Product, _));
            let needed =
                if is_bare || is_product { Precedence::Product } else { Precedence::Operand };
            write!(f, "{}", self.within(needed, other))?;
        }
        Ok(())
    }
}

pub fn keyword(sense: Sense) -> &'static str {
    match sense {
        Sense::Minimize => "minimize",
        Sense::Maximize => "maximize",
    }
}

fn precedence(expression: &Expression) -> Precedence {
    match expression.0 {
        Form::Number(_) | Form::Name(_) => Precedence::Operand,
        Form::Multiple(..) => Precedence::Product,
        Form::Apply(function, _) => match function {
            Function::Any => Precedence::Or,
            Function::All => Precedence::And,
            Function::Not => Precedence::Not,
            Function::Compare(_) => Precedence::Comparison,
            Function::Sum => Precedence::Sum,
            Function::Product | Function::Quotient | Function::Remainder => Precedence::Product,
            Function::Abs | Function::Min | Function::Max | Function::Lookup => Precedence::Operand,
        },
    }
}
