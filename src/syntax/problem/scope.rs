//! A problem's names, and the expressions that are written in them.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::build::{past, too_deep};
use super::expression::{Form, Infix, MAX_LEVELS, Node, between};
use super::words::Name;
use crate::diagnostic::quoted;
use crate::model::{Invalid, MAX_VARIABLES};
use crate::puzzle::problem::{
    Decimal, Expression, Kind, MAX_CONSTANT, MAX_DEPTH, MAX_DIGITS, MAX_NAME_LENGTH, NameId,
    in_quotes, is_name, needs_quotes,
};
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{At, onward};

#[derive(Default)]
pub struct Scope<'a> {
    /// With the place of its declaration.
    ids: FxHashMap<Cow<'a, str>, At<'a, NameId>>,
    kinds: Vec<Kind>,
    /// A `let` is not, until its own expression is read.
    is_usable: Vec<bool>,
}

impl<'a> Scope<'a> {
    /// A `var` has its kind at once. A `let` gets one when it is [defined](Self::define).
    pub fn declare(&mut self, name: &Name<'a>, kind: Option<Kind>) -> Reading<'a, NameId> {
        if needs_quotes(&name.value) && !is_name(&name.value) {
            return Err(bad_name(name.place).into());
        }
        if let Some(first) = self.ids.get(&name.value) {
            let mistake =
                Mistake::new(name.place, format!("{} is declared twice", quoted(&name.value)));
            return Err(mistake.related(first.place, "first declared here").into());
        }
        if self.ids.len() == MAX_VARIABLES {
            return Err(past(Invalid::VariableCount));
        }
        let id = NameId::new(self.ids.len());
        self.ids.insert(name.value.clone(), name.with(id));
        self.kinds.push(kind.unwrap_or(Kind::Truth));
        self.is_usable.push(kind.is_some());
        Ok(id)
    }

    /// A `let` with a mistake passes for anything, so that its uses add no more.
    pub fn define(&mut self, id: NameId, value: &Node<'a>) -> Reading<'a, Expression> {
        let value = self.expression(value, Kind::Decimal);
        self.kinds[id.index()] = value.as_ref().map_or(Kind::Truth, |it| it.kind(&self.kinds));
        self.is_usable[id.index()] = true;
        value
    }

    pub fn id(&self, name: &Name<'a>) -> Result<NameId, Mistake<'a>> {
        let At { place, value: text } = name;
        match self.ids.get(text) {
            Some(found) if self.is_usable[found.value.index()] => Ok(found.value),
            Some(found) => Err(Mistake::new(place, format!("{} has no value yet", quoted(text)))
                .related(found.place, "it gets one here")
                .help("a `let` may use every `var`, and each `let` above it")),
            None => {
                let mistake = Mistake::new(place, format!("{} is not declared", quoted(text)));
                let others = self.ids.iter().filter(|(other, _)| other.eq_ignore_ascii_case(text));
                Err(match others.min_by_key(|(_, id)| id.value) {
                    Some((other, _)) => {
                        mistake.help(format!("names keep their case; there is a `{other}`"))
                    }
                    None if text == "not" => mistake.help("before a sign, `not` needs brackets"),
                    None if !needs_quotes(text) => {
                        mistake.help(format!("add a line such as `var {text} in 1..9`"))
                    }
                    None if !is_name(text) => bad_name(place),
                    None => mistake
                        .help(format!("add a line such as `var {} in 1..9`", in_quotes(text))),
                })
            }
        }
    }

    /// It must be of this kind, or a narrower one.
    pub fn expression(&self, node: &Node<'a>, kind: Kind) -> Reading<'a, Expression> {
        self.operand(node, kind, 0)
    }

    fn operand(&self, node: &Node<'a>, kind: Kind, level: usize) -> Reading<'a, Expression> {
        if level > MAX_LEVELS {
            return Err(too_deep(node.place));
        }
        let expression = self.resolve(node, level + 1)?;
        self.check(node.place, &expression, kind)?;
        Ok(expression)
    }

    fn check(
        &self,
        place: &'a str,
        expression: &Expression,
        kind: Kind,
    ) -> Result<(), Mistake<'a>> {
        match kind {
            _ if kind == Kind::Decimal || expression.kind(&self.kinds) <= kind => Ok(()),
            Kind::Truth => Err(Mistake::new(
                place,
                "this is a number, where a condition is needed",
            )
            .help(
                "compare it, as in `a + b > 0`; of numbers, only a variable in 0..1 is a condition",
            )),
            _ => Err(Mistake::new(place, "this has decimals, where a whole number is needed")
                .help("`/`, `%` and an index take whole numbers; write a half as `0.5*a`")),
        }
    }

    fn resolve(&self, node: &Node<'a>, level: usize) -> Reading<'a, Expression> {
        let number = |node| self.operand(node, Kind::Decimal, level);
        let numbers = |nodes: &[Node<'a>]| -> Reading<'a, Vec<_>> {
            nodes.iter().map(|node| self.operand(node, Kind::Decimal, level)).collect()
        };
        Ok(match &node.value {
            Form::Number(digits) => Expression::number(decimal(digits)?),
            Form::Name(name) => Expression::name(self.id(name)?),
            Form::Negative(operand) => number(operand)?.times(-1),
            Form::Not(operand) => self.operand(operand, Kind::Truth, level)?.not(),
            Form::Abs(operand) => number(operand)?.abs(),
            Form::Min(operands) => Expression::min(numbers(operands)?),
            Form::Max(operands) => Expression::max(numbers(operands)?),
            Form::Lookup(entries, index) => {
                Expression::lookup(numbers(entries)?, self.operand(index, Kind::Whole, level)?)
            }
            Form::Chain(first, links) => self.chain(node.place, first, links, level)?,
        })
    }

    fn chain(
        &self,
        place: &'a str,
        first: &Node<'a>,
        links: &[(At<'a, Infix>, Node<'a>)],
        level: usize,
    ) -> Reading<'a, Expression> {
        let operator = links[0].0.value;
        let kind =
            if matches!(operator, Infix::Or | Infix::And) { Kind::Truth } else { Kind::Decimal };
        let mut operands = vec![self.operand(first, kind, level)?];
        for (infix, node) in links {
            let operand = self.operand(node, kind, level)?;
            match infix.value {
                Infix::Minus => operands.push(operand.times(-1)),
                Infix::Over | Infix::Modulo => {
                    let dividend = Expression::product(operands.drain(..));
                    self.check(
                        between(onward(place, first.place), infix.place),
                        &dividend,
                        Kind::Whole,
                    )?;
                    self.check(node.place, &operand, Kind::Whole)?;
                    if dividend.is_deeper_than(MAX_DEPTH) {
                        return Err(too_deep(place));
                    }
                    let divide = if infix.value == Infix::Over {
                        Expression::quotient
                    } else {
                        Expression::remainder
                    };
                    operands.push(divide(dividend, operand));
                }
                Infix::Compare(_) if operands.len() > 1 => {
                    let mistake = Mistake::new(infix.place, "comparisons do not chain");
                    return Err(mistake
                        .help("write `a < b and b < c`, or put one in brackets")
                        .into());
                }
                _ => operands.push(operand),
            }
        }
        Ok(match operator {
            Infix::Or => Expression::any(operands),
            Infix::And => Expression::all(operands),
            Infix::Plus | Infix::Minus => Expression::sum(operands),
            Infix::Times | Infix::Over | Infix::Modulo => Expression::product(operands),
            Infix::Compare(relation) => {
                let [left, right] = operands.into_iter().collect_array().expect("it has two sides");
                left.compare(relation, right)
            }
        })
    }
}

fn decimal(digits: &str) -> Result<Decimal, Mistake<'_>> {
    digits.parse().ok().filter(|it: &Decimal| it.is_in_limits()).ok_or_else(|| too_large(digits))
}

pub fn too_large(place: &str) -> Mistake<'_> {
    match place.contains('.') {
        true => Mistake::new(place, "this number is too long")
            .help(format!("a number has at most {MAX_DIGITS} digits")),
        false => Mistake::new(place, "this number is too large")
            .help(format!("a number is at most {MAX_CONSTANT} in size")),
    }
}

pub fn bad_name(place: &str) -> Mistake<'_> {
    let mistake = Mistake::new(place, "this cannot be a name");
    if place.contains(char::REPLACEMENT_CHARACTER) {
        return mistake.help("these bytes are not UTF-8 text; save the file as UTF-8");
    }
    mistake.help(format!(
        "a name is 1 to {MAX_NAME_LENGTH} letters, digits and ASCII signs, with no space or `\\`"
    ))
}
