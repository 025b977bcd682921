//! One line of a `problem`, with its variables still as names.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{cut, eof, not, opt, peek, value, verify};
use nom::error::context;
use nom::multi::{many1, separated_list1};
use nom::sequence::{preceded, terminated};

use super::expression::{Form, Node, expression, or, relation, starts_operand};
use super::words::{Name, integer, name, sign, token, word};
use crate::model::Sense;
use crate::puzzle::problem::Precedence;
use crate::syntax::token::{At, Parsed, blanks, is_blank, located, whole};

pub enum Line<'a> {
    Var(Vec<Name<'a>>, At<'a, (i64, i64)>),
    Let(Name<'a>, Node<'a>),
    Distinct(Vec<Name<'a>>),
    Table(Vec<Name<'a>>, Vec<Row<'a>>),
    /// More rows for the table above.
    Rows(Vec<Row<'a>>),
    Holds(Node<'a>),
    Objective(Sense, Node<'a>),
}

pub type Row<'a> = At<'a, Vec<i64>>;

pub fn line(input: &str) -> Parsed<'_, Line<'_>> {
    let var = (names, context("`in` and a range", word("in")), located(range));
    let equals = context("`=`", token(alt((tag(":="), tag("=="), tag("=")))));
    let table = (names, context("`:`", token(char(':'))), opt(rows), context("a number", eof));
    let distinct = terminated(names, context("a variable's name", eof));
    let any = alt((
        preceded(word("var"), cut(var)).map(|(names, _, range)| Line::Var(names, range)),
        preceded(keyword_let, cut((token(name), equals, whole_expression)))
            .map(|(name, _, value)| Line::Let(name, value)),
        preceded(word("distinct"), cut(distinct)).map(Line::Distinct),
        preceded(word("table"), cut(table))
            .map(|(names, _, rows, _)| Line::Table(names, rows.unwrap_or_default())),
        terminated(rows, eof).map(Line::Rows),
        objective.map(|(sense, value)| Line::Objective(sense, value)),
        whole_expression.map(Line::Holds),
    ));
    context("a declaration or a constraint", any).parse(input)
}

pub fn whole_expression(input: &str) -> Parsed<'_, Node<'_>> {
    terminated(expression, cut(context("an operator or the end of the line", eof))).parse(input)
}

/// `let`, unless it is a variable, as in `let + 1 == a` or `let and a`.
pub fn keyword_let(input: &str) -> Parsed<'_, &str> {
    terminated(word("let"), (peek(name), not((word("and"), not(one_of(":=")))))).parse(input)
}

/// Before a sign the keyword may be a variable. It is one if that makes the line a constraint, as in
/// `minimize - a >= 0`.
fn objective(input: &str) -> Parsed<'_, (Sense, Node<'_>)> {
    let sense = alt((
        value(Sense::Minimize, alt((word("minimize"), word("minimise")))),
        value(Sense::Maximize, alt((word("maximize"), word("maximise")))),
    ));
    let is_keyword = alt((value((), token(char(':'))), peek(starts_operand), value((), eof)));
    let is_number = |node: &Node| !is_condition(node);
    let signed = preceded(peek(sign), verify(cut(whole_expression), is_number));
    (sense, alt((preceded(is_keyword, cut(whole_expression)), signed))).parse(input)
}

/// Whether it is a comparison, or an `and` or an `or`, outside any brackets.
fn is_condition(node: &Node) -> bool {
    matches!(&node.value, Form::Chain(first, _) if first.place.as_ptr() == node.place.as_ptr())
        && node.value.precedence() <= Some(Precedence::Comparison)
}

/// Whether no title would be written so: a line of a linear problem. `Knapsack`, `Maximize profit`
/// and `x * y = 143` may all be titles.
pub fn is_surely_content(input: &str) -> bool {
    let times = || token(one_of("*×·"));
    let bare = || token(verify(name, |it: &Name| it.place == it.value));
    let term = || {
        let factor_first = token((digit1, opt((opt((blanks, times())), bare()))));
        (
            opt(sign),
            alt((value((), factor_first), value((), (bare(), opt((times(), token(integer))))))),
        )
    };
    let side = || separated_list1(sign, term());
    let clause = separated_list1(or, (side(), token(relation), side()));
    whole(clause, input).is_ok()
        || matches!(whole(line, input), Ok(Line::Var(..) | Line::Distinct(_) | Line::Table(..)))
}

fn names(input: &str) -> Parsed<'_, Vec<Name<'_>>> {
    many1(terminated(name, take_while(|c| is_blank(c) || c == ','))).parse(input)
}

fn range(input: &str) -> Parsed<'_, (i64, i64)> {
    let dots = context("`..`", token(alt((tag("..."), tag(".."), tag("…")))));
    (token(integer), dots, integer).map(|(lowest, _, highest)| (lowest, highest)).parse(input)
}

fn rows(input: &str) -> Parsed<'_, Vec<Row<'_>>> {
    let row = located(separated_list1(take_while1(is_blank), integer));
    separated_list1(token(one_of(",;")), token(row)).parse(input)
}
