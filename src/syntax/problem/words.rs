//! The words of a `problem`: keywords, names and numbers.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{cut, not, opt, recognize, value, verify};
use nom::error::context;
use nom::multi::many0_count;
use nom::sequence::{delimited, terminated};

use crate::puzzle::problem::is_keyword;
use crate::syntax::token::{At, Parsed, Rule, blanks, is_quote, located, number};

const MINUS: &str = "-−–";

/// Its place includes any quotes.
pub type Name<'a> = At<'a, Cow<'a, str>>;

pub fn token<'a, T>(rule: impl Rule<'a, T>) -> impl Rule<'a, T> {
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

pub fn name(input: &str) -> Parsed<'_, Name<'_>> {
    let bare = verify(identifier, |it: &str| !is_keyword(it)).map(Cow::from);
    context("a variable's name", located(alt((bare, quotation.map(with_letters))))).parse(input)
}

/// A straight quote stands for itself when it is doubled. A word processor curls quotes one at a
/// time, so a curly one may close with any kind.
fn quotation(input: &str) -> Parsed<'_, Cow<'_, str>> {
    let straight = |quote: &'static str, doubled: &'static str| {
        let inside = recognize(many0_count(alt((is_not(quote), tag(doubled)))));
        delimited(tag(quote), inside, cut(context("a closing quote", tag(quote))))
            .map(move |it: &str| Cow::from(it.replace(doubled, quote)))
    };
    let close = cut(context("a closing quote", satisfy(is_quote)));
    let curly = delimited(satisfy(is_quote), take_till(is_quote), close).map(Cow::from);
    alt((straight("'", "''"), straight("\"", "\"\""), curly)).parse(input)
}

/// A circuit's header is ASCII, and has any other letter as `\u{f6}`.
fn with_letters(name: Cow<'_, str>) -> Cow<'_, str> {
    let Some((first, rest)) = name.split_once("\\u{") else { return name };
    let decoded = rest.split("\\u{").try_fold(first.to_owned(), |mut so_far, piece| {
        let (code, after) = piece.split_once('}')?;
        so_far.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        Some(so_far + after)
    });
    decoded.map_or(name, Cow::Owned)
}

/// A `#` in quotes starts no comment.
pub fn without_comment(line: &str) -> &str {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches(|c| c != '#' && !is_quote(c));
        match quotation(rest) {
            Ok((after, _)) => rest = after,
            Err(_) => {
                return &line[..line.len() - rest.len() + rest.find('#').unwrap_or(rest.len())];
            }
        }
    }
}

/// 1 or -1.
pub fn sign(input: &str) -> Parsed<'_, i64> {
    token(alt((value(1, char('+')), value(-1, one_of(MINUS))))).parse(input)
}

/// Saturates, so that an absurd number fails the same check as a merely large one.
pub fn integer(input: &str) -> Parsed<'_, i64> {
    let size = number.map(|number| number.try_into().unwrap_or(i64::MAX));
    context("a number", (opt(sign), size).map(|(sign, size)| sign.unwrap_or(1) * size)).parse(input)
}
