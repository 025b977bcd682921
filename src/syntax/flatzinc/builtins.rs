//! What each of FlatZinc's integer and Boolean constraints means.

use flatzinc_serde::{Argument, Literal, RangeList};
use itertools::Itertools;

use super::text::ALL_IN;
use crate::model::{Interval, Relation};
use crate::puzzle::problem::{Expression, NameId};

/// The largest size of an exponent. Only 0, 1 and -1 have a higher power within 64 bits.
const MAX_EXPONENT: u64 = 64;

/// These have a truth value as their last argument, with no `_reif` to say so.
const CONNECTIVES: [(&str, usize); 5] =
    [("array_bool_and", 2), ("array_bool_or", 2), ("bool_and", 3), ("bool_or", 3), ("bool_xor", 3)];

#[derive(Clone, PartialEq)]
pub enum Operand {
    Constant(i64),
    Variable(NameId, Interval),
    /// A variable that has given way to its definition.
    Truth(Expression),
}

pub enum Value<'d> {
    Scalar(Operand),
    List(Vec<Operand>),
    Set(&'d RangeList<i64>),
}

pub enum Meaning {
    Holds(Vec<Expression>),
    /// The operand is 1 just when this holds.
    Reifies(Operand, Expression),
}

impl Meaning {
    /// Truth values that must all be 1.
    pub fn into_truths(self) -> Vec<Expression> {
        match self {
            Self::Holds(truths) => truths,
            Self::Reifies(Operand::Constant(1), truth) => vec![truth],
            Self::Reifies(Operand::Constant(0), truth) => vec![truth.not()],
            Self::Reifies(result, truth) => vec![result.number().compare(Relation::Equal, truth)],
        }
    }
}

impl Operand {
    pub fn number(&self) -> Expression {
        match self {
            Self::Constant(number) => Expression::number(*number),
            Self::Variable(id, _) => Expression::name(*id),
            Self::Truth(truth) => truth.clone(),
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let Self::Constant(number) = *self { Some(number) } else { None }
    }

    fn is(&self, truth: bool) -> Expression {
        match self {
            Self::Truth(own) if truth => own.clone(),
            Self::Truth(own) => own.clone().not(),
            _ => self.number().compare(Relation::Equal, Expression::number(i64::from(truth))),
        }
    }

    fn range(&self) -> Interval {
        match *self {
            Self::Constant(number) => Interval::point(number),
            Self::Variable(_, range) => range,
            Self::Truth(_) => Interval { lowest: 0, highest: 1 },
        }
    }
}

pub fn elements(argument: &Argument) -> Option<&[Literal]> {
    match argument {
        Argument::Array(elements) => Some(elements),
        Argument::ArrayNamed(array) => Some(&array.contents),
        Argument::Literal(_) => None,
    }
}

/// Whether its last argument is the truth of the rest.
pub fn is_reified(name: &str, arguments: usize) -> bool {
    name.ends_with("_reif") || name == "bool2int" || CONNECTIVES.contains(&(name, arguments))
}

/// `None` unless it is a builtin with the right arguments. An equation has the variable that it
/// `defines` alone on its left, which makes that variable computed.
pub fn meaning(name: &str, arguments: &[Value], defines: Option<NameId>) -> Option<Meaning> {
    let is_implied = name.ends_with("_imp");
    if !is_implied && !is_reified(name, arguments.len()) {
        let test = test(name, arguments, defines).map(|truth| vec![truth]);
        return test.or_else(|| partial_function(name, arguments)).map(Meaning::Holds);
    }
    let (Value::Scalar(result), arguments) = arguments.split_last()? else { return None };
    let base = name.strip_suffix("_reif").or(name.strip_suffix("_imp")).unwrap_or(name);
    let truth = test(base, arguments, None)?;
    Some(match is_implied {
        true => Meaning::Holds(vec![Expression::any([result.is(false), truth])]),
        false => Meaning::Reifies(result.clone(), truth),
    })
}

/// The builtins that have a truth value for all their arguments, and so may be reified.
fn test(name: &str, arguments: &[Value], defines: Option<NameId>) -> Option<Expression> {
    use Value::{List, Scalar, Set};
    let numbers = |list: &[Operand]| list.iter().map(Operand::number).collect_vec();
    let literals = |list: &[Operand], truth| list.iter().map(|it| it.is(truth)).collect_vec();
    let equals = |result: &Operand, value| result.number().compare(Relation::Equal, value);
    let is_defined = |it: &Operand| matches!(it, Operand::Variable(id, _) if Some(*id) == defines);
    let one = || Expression::number(1);
    Some(match (name, arguments) {
        ("int_eq" | "bool_eq", [Scalar(a), Scalar(b)]) if is_defined(b) => equals(b, a.number()),
        ("bool_not", [Scalar(a), Scalar(b)]) => {
            let (result, other) = if is_defined(a) { (a, b) } else { (b, a) };
            equals(result, other.is(false))
        }
        ("bool2int", [Scalar(Operand::Truth(truth))]) => truth.clone(),
        ("bool2int", [Scalar(a)]) if a.as_constant().is_some() => a.is(true),
        ("bool2int", [Scalar(a)]) => a.number(),
        ("bool_and", [Scalar(a), Scalar(b)]) => Expression::all([a.is(true), b.is(true)]),
        ("bool_or", [Scalar(a), Scalar(b)]) => Expression::any([a.is(true), b.is(true)]),
        ("bool_xor", [Scalar(a), Scalar(b)]) => a.number().compare(Relation::NotEqual, b.number()),
        ("array_bool_and", [List(all)]) => Expression::all(literals(all, true)),
        ("array_bool_or", [List(any)]) => Expression::any(literals(any, true)),
        ("array_bool_xor", [List(list)]) => {
            let parity = Expression::sum(numbers(list)).remainder(Expression::number(2));
            parity.compare(Relation::Equal, one())
        }
        ("bool_clause", [List(positive), List(negative)]) => {
            Expression::any([literals(positive, true), literals(negative, false)].concat())
        }
        ("set_in", [Scalar(a), Set(set)]) => within(&a.number(), set),
        ("int_abs", [Scalar(a), Scalar(result)]) => equals(result, a.number().abs()),
        ("int_negate", [Scalar(a), Scalar(result)]) => equals(result, a.number().times(-1)),
        ("array_int_maximum" | "array_int_minimum", [Scalar(_), List(list)]) if list.is_empty() => {
            Expression::truth(false)
        }
        ("array_int_maximum", [Scalar(result), List(list)]) => {
            equals(result, Expression::max(numbers(list)))
        }
        ("array_int_minimum", [Scalar(result), List(list)]) => {
            equals(result, Expression::min(numbers(list)))
        }
        (_, [Scalar(a), Scalar(b), Scalar(result)]) => {
            let operands = [a.number(), b.number()];
            let value = match name {
                "int_plus" => Expression::sum(operands),
                "int_times" => Expression::product(operands),
                "int_min" => Expression::min(operands),
                "int_max" => Expression::max(operands),
                _ => return None,
            };
            equals(result, value)
        }
        (_, [Scalar(a), Scalar(b)]) => a.number().compare(relation(name, "")?, b.number()),
        (_, [List(factors), List(operands), Scalar(total)]) if factors.len() == operands.len() => {
            let (relation, factors) =
                (relation(name, "lin_")?, factors.iter().map(Operand::as_constant));
            let mut terms =
                factors.collect::<Option<Vec<_>>>()?.into_iter().zip(operands).collect_vec();
            let alone = terms.iter().position(|(factor, it)| *factor != 0 && is_defined(it));
            let sum = |terms: Vec<(i64, &Operand)>, sign: i64| {
                let term = |(factor, it): (i64, &Operand)| it.number().times(factor).times(sign);
                Expression::sum(terms.into_iter().map(term))
            };
            match alone.filter(|_| relation == Relation::Equal).map(|at| terms.remove(at)) {
                Some((factor, defined)) => {
                    terms.extend((total.as_constant() != Some(0)).then_some((-1, total)));
                    sum(vec![(factor, defined)], factor.signum())
                        .compare(relation, sum(terms, -factor.signum()))
                }
                None if is_defined(total) && relation == Relation::Equal => {
                    equals(total, sum(terms, 1))
                }
                None => sum(terms, 1).compare(relation, total.number()),
            }
        }
        _ => return None,
    })
}

/// Where such a function has no value, there is no solution. That is so in a problem too.
fn partial_function(name: &str, arguments: &[Value]) -> Option<Vec<Expression>> {
    use Value::{List, Scalar, Set};
    let equals = |result: &Operand, value| result.number().compare(Relation::Equal, value);
    Some(match (name, arguments) {
        ("int_div", [Scalar(a), Scalar(b), Scalar(result)]) => {
            vec![equals(result, a.number().quotient(b.number()))]
        }
        ("int_mod", [Scalar(a), Scalar(b), Scalar(result)]) => {
            vec![equals(result, a.number().remainder(b.number()))]
        }
        ("int_pow" | "int_pow_fixed", [Scalar(base), Scalar(exponent), Scalar(result)]) => {
            let exponents = Some(exponent.range()).filter(|it| it.magnitude() <= MAX_EXPONENT)?;
            let mut powers = (exponents.lowest..=exponents.highest).map(|it| power(base, it));
            let value = match exponents.as_point() {
                Some(_) => powers.next()?,
                None => Expression::lookup(powers, less(exponent, exponents.lowest)),
            };
            let with_zero =
                |it: &Operand, relation| it.number().compare(relation, Expression::number(0));
            let is_defined = [
                with_zero(base, Relation::NotEqual),
                with_zero(exponent, Relation::GreaterOrEqual),
            ];
            let guard = (exponents.lowest < 0).then(|| Expression::any(is_defined));
            [equals(result, value)].into_iter().chain(guard).collect()
        }
        (
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element",
            [Scalar(index), List(entries), Scalar(result)],
        ) => vec![match entries.is_empty() {
            true => Expression::truth(false),
            false => equals(
                result,
                Expression::lookup(entries.iter().map(Operand::number), less(index, 1)),
            ),
        }],
        (ALL_IN, [List(list), Set(set)]) => {
            list.iter().map(|it| within(&it.number(), set)).collect()
        }
        _ => return None,
    })
}

/// That of a name such as `int_lin_le`.
fn relation(name: &str, infix: &str) -> Option<Relation> {
    let ending = name.strip_prefix("int_").or(name.strip_prefix("bool_"))?.strip_prefix(infix)?;
    let endings = ["eq", "ne", "lt", "le", "gt", "ge"];
    endings.into_iter().zip(Relation::ALL).find(|(it, _)| *it == ending).map(|(_, it)| it)
}

fn less(operand: &Operand, amount: i64) -> Expression {
    let negated = (amount != 0).then(|| Expression::number(-amount));
    Expression::sum([operand.number()].into_iter().chain(negated))
}

/// A negative power is rounded toward zero, so only 1 and -1 have one that is not 0.
fn power(base: &Operand, exponent: i64) -> Expression {
    if exponent >= 0 {
        return Expression::product((0..exponent).map(|_| base.number()));
    }
    let is_unit = base.number().abs().compare(Relation::Equal, Expression::number(1));
    Expression::product([is_unit, power(base, -exponent % 2)])
}

pub fn within(value: &Expression, set: &RangeList<i64>) -> Expression {
    let compare =
        |relation, number: i64| value.clone().compare(relation, Expression::number(number));
    Expression::any(set.iter().map(|range| match range.into_inner() {
        (first, last) if first == last => compare(Relation::Equal, first),
        (first, last) => Expression::all([
            compare(Relation::GreaterOrEqual, first),
            compare(Relation::LessOrEqual, last),
        ]),
    }))
}
