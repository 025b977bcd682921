//! An expression, with the place of each part and its variables still as names.
//!
//! `not`, `abs`, `min` and `max` are keywords before an operand, and `and` is one after an operand.
//! No name could stand there.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{cut, not, opt, peek, recognize, value};
use nom::error::context;
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};
use nom::{Offset, Parser};

use super::words::{Name, name, sign, token, word};
use crate::model::Relation;
use crate::puzzle::problem::{MAX_DEPTH, Precedence};
use crate::syntax::token::{At, Parsed, SyntaxError, blanks, is_blank};

/// The most levels of recursion. An operation takes one for its operator and one for its brackets,
/// and the innermost number one for its sign.
pub const MAX_LEVELS: usize = 2 * MAX_DEPTH + 1;

pub type Node<'a> = At<'a, Form<'a>>;

pub enum Form<'a> {
    /// Its digits.
    Number(&'a str),
    Name(Name<'a>),
    Negative(Box<Node<'a>>),
    Not(Box<Node<'a>>),
    Abs(Box<Node<'a>>),
    Min(Vec<Node<'a>>),
    Max(Vec<Node<'a>>),
    /// The entries, and the index.
    Lookup(Vec<Node<'a>>, Box<Node<'a>>),
    /// Operands between operators of one precedence. There is one operator at least.
    Chain(Box<Node<'a>>, Vec<(At<'a, Infix>, Node<'a>)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    Compare(Relation),
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
}

impl Infix {
    pub fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Compare(_) => Precedence::Comparison,
            Self::Plus | Self::Minus => Precedence::Sum,
            Self::Times | Self::Over | Self::Modulo => Precedence::Product,
        }
    }
}

/// It takes the blanks after it.
pub fn expression(input: &str) -> Parsed<'_, Node<'_>> {
    chain(input, None, 0)
}

/// Operands, and the operators between them that bind more tightly than `outer`.
fn chain(input: &str, outer: Option<Precedence>, level: usize) -> Parsed<'_, Node<'_>> {
    if level > MAX_LEVELS {
        return Err(nom::Err::Failure(SyntaxError {
            rest: input,
            needed: None,
            is_too_deep: true,
        }));
    }
    let next = |rest| infix(rest).ok().filter(|(_, it)| Some(it.precedence()) > outer);
    let (mut rest, mut left) = operand(input, level)?;
    while let Some(precedence) = next(rest).map(|(_, it)| it.precedence()) {
        let mut links = vec![];
        while let Some((after, infix)) = next(rest).filter(|(_, it)| it.precedence() == precedence)
        {
            let (end, right) = chain(after, Some(precedence), level + 1).map_err(committed)?;
            links.push((At { place: between(rest, after), value: infix }, right));
            rest = end;
        }
        left = At { place: between(input, rest), value: Form::Chain(Box::new(left), links) };
    }
    Ok((rest, left))
}

fn operand(input: &str, level: usize) -> Parsed<'_, Node<'_>> {
    let inner = |rest, outer| chain(rest, outer, level + 1).map_err(committed);
    let (rest, opening) = opening(input)?;
    let (rest, form) = match opening {
        Opening::Whole(form) => (rest, form),
        Opening::Sign(sign) => {
            let (rest, operand) = inner(rest, Some(Precedence::Product))?;
            (rest, if sign < 0 { Form::Negative(Box::new(operand)) } else { operand.value })
        }
        Opening::Not => {
            let (rest, operand) = inner(rest, Some(Precedence::Not))?;
            (rest, Form::Not(Box::new(operand)))
        }
        Opening::Bracket | Opening::Abs => {
            let (rest, operand) = inner(rest, None)?;
            let form = match opening {
                Opening::Abs => Form::Abs(Box::new(operand)),
                _ => operand.value,
            };
            (mark(rest, ')', "an operator or `)`")?, form)
        }
        Opening::Extreme(extreme) => {
            let (rest, operands) = list(rest, level)?;
            (mark(rest, ')', "`,` or `)`")?, extreme(operands))
        }
        Opening::List => {
            let (rest, entries) = list(rest, level)?;
            let rest = mark(mark(rest, ']', "`,` or `]`")?, '[', "an index, as in `[4, 7, 1][a]`")?;
            let (rest, index) = inner(rest, None)?;
            (mark(rest, ']', "an operator or `]`")?, Form::Lookup(entries, Box::new(index)))
        }
    };
    Ok((rest, At { place: between(input, rest), value: form }))
}

fn list(input: &str, level: usize) -> Parsed<'_, Vec<Node<'_>>> {
    separated_list1(token(char(',')), cut(|input| chain(input, None, level + 1))).parse(input)
}

/// How an operand starts.
enum Opening<'a> {
    Whole(Form<'a>),
    Sign(i64),
    Not,
    Bracket,
    Abs,
    Extreme(fn(Vec<Node<'a>>) -> Form<'a>),
    List,
}

fn opening(input: &str) -> Parsed<'_, Opening<'_>> {
    let call = |function| (word(function), char('('));
    let any = alt((
        numeral.map(Opening::Whole),
        terminated(word("not"), peek(starts_operand)).map(|_| Opening::Not),
        call("abs").map(|_| Opening::Abs),
        call("min").map(|_| Opening::Extreme(Form::Min)),
        call("max").map(|_| Opening::Extreme(Form::Max)),
        name.map(|name| Opening::Whole(Form::Name(name))),
        sign.map(Opening::Sign),
        char('(').map(|_| Opening::Bracket),
        char('[').map(|_| Opening::List),
    ));
    context("a number or a variable", token(any)).parse(input)
}

/// Whether what follows could not follow a name.
pub fn starts_operand(input: &str) -> Parsed<'_, ()> {
    alt((value((), one_of("([")), value((), digit1), value((), name))).parse(input)
}

/// `3`, `2.5`, or with a name as `3a`.
fn numeral(input: &str) -> Parsed<'_, Form<'_>> {
    let (rest, digits) = recognize((digit1, opt((char('.'), digit1)))).parse(input)?;
    let (rest, factor) = opt(name).parse(rest)?;
    let Some(factor) = factor else { return Ok((rest, Form::Number(digits))) };
    let number = At { place: digits, value: Form::Number(digits) };
    let link = (factor.with(Infix::Times), At { place: factor.place, value: Form::Name(factor) });
    Ok((rest, Form::Chain(Box::new(number), vec![link])))
}

fn infix(input: &str) -> Parsed<'_, Infix> {
    token(alt((
        sign.map(|sign| if sign < 0 { Infix::Minus } else { Infix::Plus }),
        value(Infix::Times, terminated(one_of("*×·"), not(char('*')))),
        value(Infix::Over, one_of("/÷")),
        value(Infix::Modulo, char('%')),
        relation.map(Infix::Compare),
        value(Infix::Or, or),
        value(Infix::And, alt((word("and"), tag("&&"), tag("∧")))),
    )))
    .parse(input)
}

pub fn or(input: &str) -> Parsed<'_, &str> {
    token(alt((word("or"), tag("||"), tag("∨")))).parse(input)
}

pub fn relation(input: &str) -> Parsed<'_, Relation> {
    alt((
        value(Relation::NotEqual, alt((tag("!="), tag("≠"), tag("<>")))),
        value(Relation::LessOrEqual, alt((tag("<="), tag("≤")))),
        value(Relation::GreaterOrEqual, alt((tag(">="), tag("≥")))),
        value(Relation::Equal, alt((tag("=="), tag("=")))),
        value(Relation::Less, tag("<")),
        value(Relation::Greater, tag(">")),
    ))
    .parse(input)
}

/// What follows a mark that must stand here.
fn mark<'a>(
    input: &'a str,
    mark: char,
    needed: &'static str,
) -> Result<&'a str, nom::Err<SyntaxError<'a>>> {
    preceded(cut(context(needed, char(mark))), blanks).parse(input).map(|(rest, _)| rest)
}

/// After an operator or an opening, no other reading is left to try.
fn committed(error: nom::Err<SyntaxError<'_>>) -> nom::Err<SyntaxError<'_>> {
    if let nom::Err::Error(error) = error { nom::Err::Failure(error) } else { error }
}

/// The text from the start of one slice to that of a later one, without blanks at its end.
pub fn between<'a>(start: &'a str, end: &str) -> &'a str {
    start[..start.offset(end)].trim_end_matches(is_blank)
}

impl Form<'_> {
    /// The precedence of its operators, if it is a chain.
    pub fn precedence(&self) -> Option<Precedence> {
        if let Self::Chain(_, links) = self { Some(links[0].0.value.precedence()) } else { None }
    }
}
