//! Why reading stopped, and where.

use nom::error::{ErrorKind, ParseError};

#[derive(Debug)]
pub enum Cause {
    /// The grammar needed this, and the text goes on with something else.
    Needed(&'static str),
    Mistake(String, Option<&'static str>),
    Limit(String),
    Interrupted,
}

#[derive(Debug)]
pub struct Fault<'a> {
    pub cause: Cause,
    /// The part of the source at fault. For [`Cause::Needed`], all that was left of it.
    pub place: &'a str,
}

impl Cause {
    pub fn mistake(message: impl Into<String>) -> Self {
        Self::Mistake(message.into(), None)
    }

    pub fn at(self, place: &str) -> Fault<'_> {
        Fault { cause: self, place }
    }

    /// A fault that no other branch of the grammar can mend.
    pub fn failure(self, place: &str) -> nom::Err<Fault<'_>> {
        nom::Err::Failure(self.at(place))
    }
}

impl<'a> ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Cause::Needed("OpenQASM").at(rest)
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> From<nom::Err<Fault<'a>>> for Fault<'a> {
    fn from(error: nom::Err<Self>) -> Self {
        match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
            nom::Err::Incomplete(_) => unreachable!("the grammar has no streaming parser"),
        }
    }
}

/// A piece of the user's text, short and printable enough for a message.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut shown = String::new();
    for c in text.chars().take(SHOWN) {
        if c.is_ascii_graphic() { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    let ellipsis = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

/// `1 qubit`, `2 qubits`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
