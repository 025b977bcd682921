//! The tolerant tokens that every grammar shares.

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{alpha1, anychar, digit1, satisfy};
use nom::combinator::{all_consuming, consumed, not, opt};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::sequence::{preceded, terminated};
use nom::{Finish, IResult, Offset, Parser};

use crate::model::Operator::{Add, Divide, Multiply, Subtract};
use crate::puzzle::kenken::Operation::{self, Given, Hidden, Shown};

pub const FENCE: &str = "```";

/// A title may run to this many lines when a header marks its end.
pub const MAX_TITLE_LINES: usize = 4;

pub type Parsed<'a, T> = IResult<&'a str, T, SyntaxError<'a>>;

/// The error of every nom parser here: the furthest point reached, and what was needed there.
pub struct SyntaxError<'a> {
    pub rest: &'a str,
    pub needed: Option<&'static str>,
    /// Whether the text is not wrong, but nested past the limit.
    pub is_too_deep: bool,
}

impl<'a> ParseError<&'a str> for SyntaxError<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Self { rest, needed: None, is_too_deep: false }
    }

    fn append(_: &'a str, _: ErrorKind, inner: Self) -> Self {
        inner
    }

    fn or(self, other: Self) -> Self {
        if other.rest.len() < self.rest.len() { other } else { self }
    }
}

impl<'a> ContextError<&'a str> for SyntaxError<'a> {
    fn add_context(start: &'a str, needed: &'static str, inner: Self) -> Self {
        let has_progressed = inner.needed.is_some() && inner.rest.len() < start.len();
        if has_progressed { inner } else { Self { rest: start, needed: Some(needed), ..inner } }
    }
}

/// A nom parser of text that gives a `T`.
pub trait Rule<'a, T>: Parser<&'a str, Output = T, Error = SyntaxError<'a>> {}
impl<'a, T, P: Parser<&'a str, Output = T, Error = SyntaxError<'a>>> Rule<'a, T> for P {}

/// A value and the slice of the source that it was read from.
#[derive(Clone, Copy)]
pub struct At<'a, T> {
    pub place: &'a str,
    pub value: T,
}

impl<'a, T> At<'a, T> {
    pub fn with<U>(&self, value: U) -> At<'a, U> {
        At { place: self.place, value }
    }
}

/// A target and its operation. `Given` stands for no operator, on any number of cells.
#[derive(Clone, Copy)]
pub struct Clue {
    pub target: u64,
    pub operation: Operation,
}

pub fn located<'a, T>(rule: impl Rule<'a, T>) -> impl Rule<'a, At<'a, T>> {
    consumed(rule).map(|(place, value)| At { place, value })
}

/// Applies a rule to the whole of a text.
pub fn whole<'a, T>(rule: impl Rule<'a, T>, text: &'a str) -> Result<T, SyntaxError<'a>> {
    all_consuming(terminated(rule, blanks)).parse_complete(text).finish().map(|(_, value)| value)
}

/// White space, and the invisible marks that editors and web pages leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}')
}

pub fn is_quote(c: char) -> bool {
    "'\"‘’‚“”„".contains(c)
}

pub fn is_punctuation(c: char) -> bool {
    ",;:|()[]{}".contains(c) || is_quote(c)
}

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines that hold something, without their comments, their outer blanks, or the empty fields
/// that a spreadsheet adds.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines_and_rulers(text).filter(|line| !is_ruler(line))
}

/// Also the lines of dashes, which in a Sudoku may be empty rows.
pub fn lines_and_rulers(text: &str) -> impl Iterator<Item = &str> + Clone {
    trimmed(text.split(is_line_end).filter_map(|line| without_link(line).split('#').next()))
}

/// As [`lines`], for a format that has its own way to find where a comment starts.
pub fn lines_by(text: &str, without_comment: fn(&str) -> &str) -> impl Iterator<Item = &str> {
    trimmed(text.split(is_line_end).map(without_comment)).filter(|line| !is_ruler(line))
}

fn trimmed<'a>(
    code: impl Iterator<Item = &'a str> + Clone,
) -> impl Iterator<Item = &'a str> + Clone {
    let trimmed = code.map(|line| {
        line.trim_start_matches(is_blank).trim_end_matches(|c| is_blank(c) || c == ',' || c == ';')
    });
    trimmed.filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with(FENCE))
}

/// In a link to one of Simon Tatham's puzzles, what follows `#` is no comment but the game's ID.
pub fn without_link(line: &str) -> &str {
    let is_page = |address: &str| {
        words(address).count() == 1
            && ["keen.html", "solo.html", "unequal.html"].iter().any(|page| address.ends_with(page))
    };
    line.split_once('#').filter(|(address, _)| is_page(address)).map_or(line, |(_, id)| id)
}

/// The line under a title.
fn is_ruler(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|c| c == '=' || c == '-')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|word| !word.is_empty())
}

/// Each character as a slice, so that it can be pointed at.
pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// All of `text` from the start of one of its slices.
pub fn onward<'a>(text: &'a str, slice: &str) -> &'a str {
    &text[text.offset(slice)..]
}

pub fn blanks(input: &str) -> Parsed<'_, &str> {
    take_while(is_blank).parse(input)
}

pub fn no_gap(input: &str) -> Parsed<'_, &str> {
    Ok((input, &input[..0]))
}

/// Blanks and punctuation, which dialects scatter between the parts of a cage to taste.
pub fn filler(input: &str) -> Parsed<'_, &str> {
    take_while(|c| is_blank(c) || is_punctuation(c)).parse(input)
}

pub fn keyword<'a>(word: &'static str) -> impl Rule<'a, &'a str> {
    terminated(tag_no_case(word), not(satisfy(char::is_alphabetic)))
}

/// Saturates, so that an absurd number fails the same range check as a merely large one.
pub fn number(input: &str) -> Parsed<'_, u64> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u64::MAX)).parse(input)
}

/// A number that counts or names rows, columns or cells.
pub fn index(input: &str) -> Parsed<'_, usize> {
    number.map(to_index).parse(input)
}

pub fn to_index(number: u64) -> usize {
    number.min(u32::MAX.into()) as usize
}

pub fn operation(input: &str) -> Parsed<'_, Operation> {
    alt((anychar.map_opt(operation_of_symbol), alpha1.map_opt(operation_of_word))).parse(input)
}

fn operation_of_symbol(symbol: char) -> Option<Operation> {
    Some(match symbol {
        '+' | '＋' => Shown(Add),
        '-' | '−' | '–' | '—' | '‐' | '‑' => Shown(Subtract),
        '*' | '×' | '✕' | '∗' | '·' | '⋅' => Shown(Multiply),
        '/' | '÷' | '∕' | '⁄' => Shown(Divide),
        '?' => Hidden,
        '=' | '!' | '.' => Given,
        _ => return None,
    })
}

fn operation_of_word(word: &str) -> Option<Operation> {
    Some(match word.to_ascii_lowercase().as_str() {
        "add" | "addition" | "plus" | "sum" => Shown(Add),
        "sub" | "subtract" | "subtraction" | "minus" | "diff" | "difference" => Shown(Subtract),
        "x" | "mul" | "mult" | "multiply" | "multiplication" | "times" | "prod" | "product" => {
            Shown(Multiply)
        }
        "div" | "divide" | "division" | "quotient" => Shown(Divide),
        "none" | "given" | "const" | "constant" | "eq" | "equal" | "equals" => Given,
        _ => return None,
    })
}

/// `3+`, `+3` or a bare `3`, with `gap` allowed between the two halves.
pub fn clue<'a>(gap: fn(&'a str) -> Parsed<'a, &'a str>) -> impl Rule<'a, At<'a, Clue>> {
    let target_first = (number, opt(preceded(gap, operation)))
        .map(|(target, operation)| Clue { target, operation: operation.unwrap_or(Given) });
    let operation_first = (operation, gap, context("a target", number))
        .map(|(operation, _, target)| Clue { target, operation });
    context("a clue such as `12+`", located(alt((target_first, operation_first))))
}
