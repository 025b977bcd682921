//! The words, numbers and marks of OpenQASM. Each parser first skips spaces and comments.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{anychar, char, digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::fault::{Cause, Fault};
use crate::qasm::Version;

pub type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

/// The tokens of two characters.
const MARKS: [&str; 9] = ["->", "==", "!=", "<=", ">=", "&&", "||", "**", "/*"];

/// Word processors and web pages curl the quotes around a file name.
const QUOTES: &str = "\"“”„'‘’";

/// Also the non-breaking and zero-width spaces of pasted text, and a byte-order mark.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// The text of a comment that starts right here.
pub fn comment(input: &str) -> Parsed<'_, &str> {
    preceded(tag("//"), take_till(is_line_end)).parse(input)
}

/// What follows any spaces and comments.
#[inline]
pub fn skip_trivia(input: &str) -> &str {
    let input = input.trim_ascii_start();
    match input.as_bytes().first() {
        Some(byte) if byte.is_ascii_graphic() && *byte != b'/' => input,
        _ => skip_some_trivia(input),
    }
}

fn skip_some_trivia(mut input: &str) -> &str {
    loop {
        input = input.trim_start_matches(is_space);
        if input.starts_with("//") {
            input = input.trim_start_matches(|c| !is_line_end(c));
        } else if let Some((_, rest)) = input.strip_prefix("/*").and_then(|it| it.split_once("*/"))
        {
            input = rest;
        } else {
            return input;
        }
    }
}

/// Commits to `parser`: if it does not match, the fault says that `what` was needed.
#[inline]
pub fn need<'a, T>(
    what: &'static str,
    mut parser: impl Parser<&'a str, Output = T, Error = Fault<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => Err(Cause::Needed(what).failure(input)),
        result => result,
    }
}

#[inline]
pub fn mark<'a>(mark: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| match skip_trivia(input).strip_prefix(mark) {
        Some(rest) => Ok((rest, ())),
        None => mismatch(input),
    }
}

/// OpenQASM 3 takes the letters of any script.
#[inline]
pub fn word<'a>(version: Version) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| {
        let start = skip_trivia(input);
        let is_ascii_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut rest = &start[start.bytes().take_while(is_ascii_part).count()..];
        if version == Version::Three {
            rest = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        }
        match &start[..start.len() - rest.len()] {
            word if word.as_bytes().first().is_none_or(u8::is_ascii_digit) => mismatch(input),
            word => Ok((rest, word)),
        }
    }
}

#[inline]
pub fn digits(input: &str) -> Parsed<'_, &str> {
    ascii_run(input, |byte| byte.is_ascii_digit())
}

/// `1`, `1.`, `.5` or `1.5e-3`.
pub fn number(input: &str) -> Parsed<'_, &str> {
    // Not `digit0`: at the end of the input, nom 8.0 gives it a rest that points at its start.
    let whole_first = recognize((digit1, opt((char('.'), opt(digit1)))));
    let point_first = recognize((char('.'), digit1));
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    recognize((alt((whole_first, point_first)), opt(exponent))).parse(skip_trivia(input))
}

/// The text between quotes.
pub fn string(input: &str) -> Parsed<'_, &str> {
    let input = skip_trivia(input);
    let closers = if input.starts_with(['\'', '‘', '’']) { "'‘’" } else { "\"“”" };
    let text = take_till(|c| closers.contains(c) || is_line_end(c));
    delimited(one_of(QUOTES), text, need("a closing quote", one_of(closers))).parse(input)
}

/// The next token of any kind, for a message to show.
pub fn next(input: &str) -> Option<&str> {
    let mut any = alt((word(Version::Three), number, alt(MARKS.map(tag)), recognize(anychar)));
    any.parse(skip_trivia(input)).ok().map(|(_, token)| token)
}

/// Like nom's `take_while1`, but it decodes no characters: most of a large file passes through here.
#[inline]
fn ascii_run(input: &str, accept: impl Fn(u8) -> bool) -> Parsed<'_, &str> {
    let start = skip_trivia(input);
    match start.bytes().take_while(|&byte| accept(byte)).count() {
        0 => mismatch(input),
        length => Ok((&start[length..], &start[..length])),
    }
}

#[inline]
fn mismatch<T>(input: &str) -> Parsed<'_, T> {
    Err(nom::Err::Error(Cause::Needed("another token").at(input)))
}
