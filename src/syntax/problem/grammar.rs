//! One line of a `problem`, with its variables still as names.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{cut, eof, not, opt, recognize, value, verify};
use nom::error::context;
use nom::multi::{many_till, many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};

use crate::model::Relation;
use crate::syntax::token::{At, Parsed, Rule, blanks, is_blank, located, number};

pub const KEYWORDS: [&str; 6] = ["problem", "var", "in", "distinct", "table", "or"];
const MINUS: &str = "-−–";

pub enum Line<'a> {
    Var(Vec<&'a str>, At<'a, (i64, i64)>),
    Distinct(Vec<&'a str>),
    Table(Vec<&'a str>, Vec<Row<'a>>),
    /// More rows for the table above.
    Rows(Vec<Row<'a>>),
    AnyOf(Vec<(Side<'a>, Relation, Side<'a>)>),
}

pub type Row<'a> = At<'a, Vec<i64>>;

/// Each term's factor, and its variable unless it is a constant.
pub type Side<'a> = Vec<At<'a, (i64, Option<&'a str>)>>;

pub fn line(input: &str) -> Parsed<'_, Line<'_>> {
    let var = (names, context("`in` and a range", word("in")), located(range));
    let table = (names, context("`:`", token(char(':'))), opt(rows), context("a number", eof));
    let distinct = terminated(names, context("a variable's name", eof));
    let any_of = (
        condition,
        many_till(preceded(context("`or` or the end of the line", or), condition), eof),
    );
    let any = alt((
        preceded(word("var"), cut(var)).map(|(names, _, range)| Line::Var(names, range)),
        preceded(word("distinct"), cut(distinct)).map(Line::Distinct),
        preceded(word("table"), cut(table))
            .map(|(names, _, rows, _)| Line::Table(names, rows.unwrap_or_default())),
        any_of.map(|(first, (more, _))| Line::AnyOf([first].into_iter().chain(more).collect())),
        terminated(rows, eof).map(Line::Rows),
    ));
    context("a declaration or a constraint", any).parse(input)
}

fn token<'a, T>(rule: impl Rule<'a, T>) -> impl Rule<'a, T> {
    terminated(rule, blanks)
}

fn identifier(input: &str) -> Parsed<'_, &str> {
    let first = satisfy(|c| c.is_ascii_alphabetic() || c == '_');
    let rest = take_while(|c: char| c.is_ascii_alphanumeric() || c == '_');
    terminated(recognize((first, rest)), not(satisfy(char::is_alphanumeric))).parse(input)
}

pub fn word<'a>(keyword: &'static str) -> impl Rule<'a, &'a str> {
    token(verify(identifier, move |it: &str| it.eq_ignore_ascii_case(keyword)))
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    let is_free = |it: &str| !KEYWORDS.iter().any(|keyword| it.eq_ignore_ascii_case(keyword));
    context("a variable's name", verify(identifier, is_free)).parse(input)
}

fn names(input: &str) -> Parsed<'_, Vec<&str>> {
    many1(terminated(name, take_while(|c| is_blank(c) || c == ','))).parse(input)
}

fn or(input: &str) -> Parsed<'_, &str> {
    alt((word("or"), token(tag("||")), token(tag("∨")))).parse(input)
}

/// 1 or -1.
fn sign(input: &str) -> Parsed<'_, i64> {
    token(alt((value(1, char('+')), value(-1, one_of(MINUS))))).parse(input)
}

/// Saturates, so that an absurd number fails the same check as a merely large one.
fn magnitude(input: &str) -> Parsed<'_, i64> {
    number.map(|number| number.try_into().unwrap_or(i64::MAX)).parse(input)
}

pub fn integer(input: &str) -> Parsed<'_, i64> {
    let signed = (opt(sign), magnitude).map(|(sign, size)| sign.unwrap_or(1) * size);
    context("a number", signed).parse(input)
}

fn range(input: &str) -> Parsed<'_, (i64, i64)> {
    let dots = context("`..`", token(alt((tag("..."), tag(".."), tag("…")))));
    (token(integer), dots, integer).map(|(lowest, _, highest)| (lowest, highest)).parse(input)
}

fn rows(input: &str) -> Parsed<'_, Vec<Row<'_>>> {
    let row = located(separated_list1(take_while1(is_blank), integer));
    separated_list1(token(one_of(",;")), token(row)).parse(input)
}

fn condition(input: &str) -> Parsed<'_, (Side<'_>, Relation, Side<'_>)> {
    (side, context("a comparison such as `==` or `<`", token(relation)), side).parse(input)
}

fn relation(input: &str) -> Parsed<'_, Relation> {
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

fn side(input: &str) -> Parsed<'_, Side<'_>> {
    let signed = || {
        located((opt(sign), term).map(|(sign, (factor, name))| (sign.unwrap_or(1) * factor, name)))
    };
    let later = (sign, cut(signed())).map(|(sign, it)| it.with((sign * it.value.0, it.value.1)));
    (token(signed()), many0(token(later)))
        .map(|(first, later)| [first].into_iter().chain(later).collect())
        .parse(input)
}

/// `3`, `a`, `3*a`, `3a` or `a*3`.
fn term(input: &str) -> Parsed<'_, (i64, Option<&str>)> {
    let times = || delimited(blanks, one_of("*×·"), blanks);
    let factor_first = (magnitude, opt(alt((preceded(times(), cut(name)), name))));
    let factor = preceded(times(), cut(context("a number, since constraints are linear", integer)));
    let name_first = (name, opt(factor)).map(|(name, factor)| (factor.unwrap_or(1), Some(name)));
    context("a number or a variable", alt((factor_first, name_first))).parse(input)
}
