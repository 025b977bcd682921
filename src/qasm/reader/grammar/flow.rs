//! The heads of `if` and `for`. What they govern is read as statements of its own.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::unsupported::refusal;
use super::{Operand, list, name, operand};
use crate::qasm::Version;
use crate::qasm::reader::expression::{Arguments, Vocabulary, expression};
use crate::qasm::reader::fault::{Cause, quote};
use crate::qasm::reader::token::{self, Parsed, digits, mark, need, skip_trivia, word};

/// Tests that must all hold, or of which any must.
pub struct Condition<'a> {
    pub tests: Vec<Test<'a>>,
    pub is_any: bool,
}

/// Whether a register or a bit holds a value.
pub struct Test<'a> {
    pub operand: Operand<'a>,
    /// In decimal digits.
    pub value: &'a str,
    pub is_negated: bool,
}

/// What a loop's variable runs through.
pub enum Values {
    /// The first, the step if there is one, and the last.
    Range(Vec<Arguments>),
    Set(Vec<Arguments>),
}

/// A condition in its brackets.
pub fn condition(input: &str) -> Parsed<'_, Condition<'_>> {
    let (mut input, first) = preceded(need("`(`", mark("(")), test).parse(input)?;
    let is_any = mark("||")(input).is_ok();
    let mut tests = vec![first];
    while let Ok((rest, ())) = mark(if is_any { "||" } else { "&&" })(input) {
        let next;
        (input, next) = test(rest)?;
        tests.push(next);
    }
    Ok((closing(input)?.0, Condition { tests, is_any }))
}

fn test(input: &str) -> Parsed<'_, Test<'_>> {
    let (input, not) = opt(mark("!")).parse(input)?;
    let (input, mut test) = match mark("(")(input) {
        Ok((input, ())) => (comparison, closing).map(|(test, ())| test).parse(input)?,
        Err(_) if not.is_some() => truth(input)?,
        Err(_) => comparison(input)?,
    };
    test.is_negated ^= not.is_some();
    Ok((input, test))
}

fn truth(input: &str) -> Parsed<'_, Test<'_>> {
    let (input, operand) = need("a bit or a classical register", operand(Version::Three))(input)?;
    Ok((input, Test { operand, value: "0", is_negated: true }))
}

fn comparison(input: &str) -> Parsed<'_, Test<'_>> {
    let (input, test) = truth(input)?;
    let mut sign = alt((mark("==").map(|()| false), mark("!=").map(|()| true)));
    let Ok((input, is_negated)) = sign.parse(input) else { return Ok((input, test)) };
    let (input, value) = match word(Version::Three)(input) {
        Ok((input, "true")) => (input, "1"),
        Ok((input, "false")) => (input, "0"),
        _ => need("a whole number, `true` or `false`", digits)(input)?,
    };
    Ok((input, Test { value, is_negated, ..test }))
}

fn closing(input: &str) -> Parsed<'_, ()> {
    match token::next(input) {
        Some(operator) if operator.starts_with(|c| "<>&|^+-*/%=!(".contains(c)) => {
            let construct = format!("{} in this place of a condition", quote(operator));
            Err(refusal(&construct).failure(operator))
        }
        _ => need("`)`", mark(")"))(input),
    }
}

/// `int i in [0:2:8]` or `uint[8] i in {1, 5}`.
pub fn loop_head<'a>(input: &'a str, vocabulary: Vocabulary) -> Parsed<'a, (&'a str, Values)> {
    let (input, kind) = need("`int` or `uint`", word(Version::Three))(input)?;
    let (input, variable) = match (kind, word(Version::Three)(input)) {
        // Qiskit's first exporter gave no type.
        (variable, Ok((_, "in"))) => (input, variable),
        ("int" | "uint", _) => {
            let size = delimited(mark("["), need("a size", digits), need("`]`", mark("]")));
            preceded(opt(size), name("a name", Version::Three)).parse(input)?
        }
        _ => return Err(refusal(&format!("a loop over {}", quote(kind))).failure(kind)),
    };
    let Ok((input, "in")) = word(Version::Three)(input) else {
        return Err(Cause::Needed("`in`").failure(input));
    };
    let value = |input| expression(input, vocabulary);
    let next = || opt(preceded(mark(":"), value));
    let (input, values) = match skip_trivia(input).strip_prefix('{') {
        Some(input) => (list(value), need("`,` or `}`", mark("}")))
            .map(|(values, ())| Values::Set(values))
            .parse(input)?,
        None => {
            let opening = (need("`[` or `{`", mark("[")), value, need("`:`", mark(":")), value);
            let (input, ((), first, (), second)) = { opening }.parse(input)?;
            let (input, (third, ())) = (next(), need("`]`", mark("]"))).parse(input)?;
            (input, Values::Range([first, second].into_iter().chain(third).collect()))
        }
    };
    Ok((input, (variable, values)))
}
