//! The tokens of an LP file.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{anychar, char, digit0, digit1, one_of};
use nom::combinator::{consumed, fail, opt, recognize, value};
use nom::{Input, Parser};

use crate::model::Relation;
use crate::syntax::token::{FENCE, Parsed, is_blank, is_line_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Relation(Relation),
    /// `->`
    Implies,
    /// `<->`
    Equivalent,
    Symbol(char),
    EndOfFile,
}

/// Whether an operator needs blanks round it. To Gurobi, `a-b` is a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Optional,
    Required,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The file from this token on.
    pub onward: &'a str,
    pub starts_line: bool,
    spacing: Spacing,
}

impl<'a> Token<'a> {
    pub fn first(text: &'a str, spacing: Spacing) -> Self {
        let (onward, starts_line) = (text, true);
        let start = Self { kind: Kind::EndOfFile, text, onward, starts_line, spacing };
        Self { starts_line, ..start.first_of(text) }
    }

    /// The first token of a later part of the file.
    pub fn first_of(self, text: &'a str) -> Self {
        let (onward, starts_line) = skip_gap(text);
        match consumed(|input| kind(input, self.spacing)).parse(onward) {
            Ok((_, (text, kind))) => Self { kind, text, onward, starts_line, ..self },
            Err(_) => Self { kind: Kind::EndOfFile, text: &text[..0], onward, starts_line, ..self },
        }
    }

    pub fn next(self) -> Self {
        if self.kind == Kind::EndOfFile {
            self
        } else {
            self.first_of(&self.onward[self.text.len()..])
        }
    }

    pub fn is(self, symbol: char) -> bool {
        self.kind == Kind::Symbol(symbol)
    }

    pub fn is_word(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_label(self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Number) && self.next().is(':')
    }

    pub fn rest_of_line(self) -> &'a str {
        let line = self.onward.split(is_line_end).next();
        line.and_then(without_comment).unwrap_or(self.text)
    }
}

/// What a line holds, if anything.
pub fn without_comment(line: &str) -> Option<&str> {
    let code = line.trim_start_matches(is_blank).split('\\').next()?.trim_end_matches(is_padding);
    (!code.is_empty() && !opens_comment(code)).then_some(code)
}

/// Blanks, and the empty fields that a spreadsheet adds to a line.
fn is_padding(c: char) -> bool {
    c == ',' || c == ';' || is_blank(c)
}

fn is_padding_in_line(c: char) -> bool {
    is_padding(c) && !is_line_end(c)
}

/// The format's own comments start with `\`. A `#` may also be a part of a name.
fn opens_comment(text: &str) -> bool {
    let is_hash = text
        .strip_prefix('#')
        .is_some_and(|rest| rest.chars().next().is_none_or(|next| next == '#' || is_blank(next)));
    is_hash || ["\\", "//", FENCE].iter().any(|opening| text.starts_with(opening))
}

/// The text from its first token on, and whether a line ends before that.
fn skip_gap(mut text: &str) -> (&str, bool) {
    let mut starts_line = false;
    loop {
        let rest = text.trim_start_matches(is_padding_in_line);
        if !(rest.is_empty() || rest.starts_with(is_line_end) || opens_comment(rest)) {
            return (text.trim_start_matches(is_blank), starts_line);
        }
        let Some((_, below)) = rest.split_once(is_line_end) else {
            return (&rest[rest.len()..], true);
        };
        (text, starts_line) = (below, true);
    }
}

fn kind(input: &str, spacing: Spacing) -> Parsed<'_, Kind> {
    let relation = alt((
        value(Relation::LessOrEqual, alt((tag("<="), tag("=<"), tag("<"), tag("≤")))),
        value(Relation::GreaterOrEqual, alt((tag(">="), tag("=>"), tag(">"), tag("≥")))),
        value(Relation::Equal, alt((tag("=="), tag("=")))),
    ));
    alt((
        value(Kind::Name, |input| name(input, spacing)),
        value(Kind::Number, number),
        value(Kind::Implies, tag("->")),
        value(Kind::Equivalent, tag("<->")),
        relation.map(Kind::Relation),
        value(Kind::Symbol(','), take_while1(is_padding_in_line)),
        anychar.map(|symbol| Kind::Symbol(plain(symbol))),
    ))
    .parse(input)
}

/// The ASCII for a sign from a word processor.
fn plain(symbol: char) -> char {
    match symbol {
        '−' | '–' => '-',
        '×' | '·' => '*',
        _ => symbol,
    }
}

fn number(input: &str) -> Parsed<'_, &str> {
    let mantissa =
        alt((recognize((digit1, opt((char('.'), digit0)))), recognize((char('.'), digit1))));
    recognize((mantissa, opt((one_of("eE"), opt(one_of("+-")), digit1)))).parse(input)
}

/// A name runs to the next blank or operator. Its own brackets may hold any sign, as in `x[-1,a]`.
pub fn name(input: &str, spacing: Spacing) -> Parsed<'_, &str> {
    let is_operator = |c| matches!(plain(c), '+' | '-' | '*' | '^' | '<' | '>' | '=' | '≤' | '≥');
    if input.starts_with(|c| {
        matches!(c, '0'..='9' | '.' | '/' | ',' | ';' | '(' | '[') || is_operator(c)
    }) {
        return fail().parse(input);
    }
    let mut depth = 0_usize;
    let end = input.find(|c| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            _ if c == '\\' || is_blank(c) => return true,
            ':' | ')' | ']' => return depth == 0,
            _ => return depth == 0 && spacing == Spacing::Optional && is_operator(c),
        }
        false
    });
    match input[..end.unwrap_or(input.len())].trim_end_matches(is_padding).len() {
        0 => fail().parse(input),
        length => Ok(input.take_split(length)),
    }
}
