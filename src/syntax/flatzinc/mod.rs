//! FlatZinc, the flat form of a MiniZinc model, as text or as JSON.
//!
//! MiniZinc's own crate parses both into a [`document`]. The [`translation`] makes a problem of
//! that, in which each of the [`builtins`] is a statement.

mod builtins;
mod document;
mod output;
mod text;
mod translation;
mod variables;

pub use output::Output;

use itertools::Itertools;

use self::document::Document;
use super::mistake::Reading;
use crate::puzzle::problem::Problem;
use crate::{Result, Source};

/// A model, and what a solver prints of its solutions.
#[derive(Clone, Debug)]
pub struct FlatZinc {
    pub problem: Problem,
    pub output: Output,
}

/// Reads a text that must be FlatZinc.
pub fn parse_flatzinc(source: &Source) -> Result<FlatZinc> {
    read(&source.text).map_err(|it| it.into_error(source))
}

/// It goes by tokens, so that a damaged file gets this reader's message.
pub(super) fn is_flatzinc(text: &str) -> bool {
    let has_object =
        |key| text::tokens(text).tuple_windows::<(_, _, _)>().any(|it| it == (key, ":", "{"));
    if is_json(text) {
        has_object("\"variables\"") && has_object("\"solve\"")
    } else {
        text::has_items(text)
    }
}

pub(super) fn read(text: &str) -> Reading<'_, FlatZinc> {
    let document = if is_json(text) { Document::of_json(text) } else { text::read(text) };
    translation::translate(&document?)
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}
