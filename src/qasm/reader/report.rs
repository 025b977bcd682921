//! Turns a fault into an error that shows its place.

use std::ops::Range;

use nom::Offset;

use super::fault::{Cause, Fault, quote};
use super::token;
use crate::{Diagnostic, Error, Report, Source};

/// `source` is the text that the fault's place is a part of.
pub fn error(fault: Fault, source: &Source) -> Error {
    let diagnostic = match fault.cause {
        Cause::Needed(needed) => {
            let found = token::next(fault.place);
            let shown = found.map_or("the end of the file".into(), quote);
            let place = found.unwrap_or(&fault.place[..0]);
            Diagnostic::new(format!("needed {needed}, found {shown}"), span(place, source))
        }
        Cause::Mistake(message, help) => {
            Diagnostic { message, span: span(fault.place, source), help: help.map(Into::into) }
        }
        Cause::Interrupted => return Error::Interrupted,
        Cause::Limit(message) => {
            let (line, column) = position(fault.place, source);
            let name = source.name.escape_debug();
            return Error::limit(format!("{message} (line {line}, column {column} of {name})"));
        }
    };
    Report::new(source, vec![diagnostic]).into()
}

/// Where `part` lies in the source that it is a slice of.
pub fn span(part: &str, source: &Source) -> Range<usize> {
    let start = source.text.as_str().offset(part);
    start..start + part.len()
}

/// The line and column where `part` starts, counted from 1.
pub fn position(part: &str, source: &Source) -> (usize, usize) {
    let before = &source.text[..span(part, source).start];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    (before.matches('\n').count() + 1, column)
}
