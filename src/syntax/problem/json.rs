//! A problem in JSON, which has the language's expressions and constraints as strings.

use std::borrow::Cow;

use itertools::Itertools;
use nom::Offset;

use super::grammar::whole_expression;
use super::language::{Reader, parse};
use super::words::integer;
use crate::model::Sense;
use crate::puzzle::problem::{Problem, keyword};
use crate::syntax::literal::{Datum, Literal, unescaped};
use crate::syntax::mistake::Reading;
use crate::syntax::token::At;

pub fn read<'a>(root: &Datum<'a>) -> Reading<'a, Problem> {
    let mut escaped = vec![];
    collect_escaped(root, &mut escaped);
    let is_within = |text: &str, place: &str| {
        let span = text.as_bytes().as_ptr_range();
        (span.start..=span.end).contains(&place.as_ptr())
    };
    // A mistake in a string with escapes is shown at the whole string.
    read_decoded(root, &escaped).map_err(|refusal| {
        refusal.moved(|place| match escaped.iter().find(|it| is_within(&it.value, place)) {
            Some(string) => string.place,
            None => &root.place[root.place.offset(place)..][..place.len()],
        })
    })
}

/// Each string that has escapes, with what it stands for, in the order of the file.
fn collect_escaped<'a>(node: &Datum<'a>, found: &mut Vec<At<'a, String>>) {
    match &node.value {
        Literal::Scalar(_) => {
            if let Ok(place) = node.scalar("")
                && let Cow::Owned(value) = unescaped(place)
            {
                found.push(At { place, value });
            }
        }
        Literal::List(items) => items.iter().for_each(|item| collect_escaped(item, found)),
        Literal::Object(members) => members.iter().for_each(|(_, it)| collect_escaped(it, found)),
    }
}

fn read_decoded<'a>(root: &'a Datum<'a>, escaped: &'a [At<'a, String>]) -> Reading<'a, Problem> {
    let string = |node: &Datum<'a>, what| {
        node.scalar(what).map(|text| {
            let found = escaped.binary_search_by_key(&text.as_ptr(), |it| it.place.as_ptr());
            found.map_or(text, |at| escaped[at].value.trim())
        })
    };
    let expression = |node| parse(whole_expression, string(node, "an expression, as a string")?);
    root.allow_lists(&["variables", "constraints"])?;
    let mut reader = Reader::default();
    for node in root.items("variables")? {
        let name = string(node.required(&["name"])?, "a variable's name")?;
        let name = At { place: name, value: Cow::from(name) };
        let end = |key| node.required(&[key])?.parse(integer, "a whole number");
        let has_range = node.member(&["lowest"])?.or(node.member(&["highest"])?).is_some();
        match node.member(&["value"])?.filter(|_| !has_range) {
            Some(value) => reader.declare_computed(&name, expression(value)?)?,
            None => {
                let range = At { place: node.opening(), value: (end("lowest")?, end("highest")?) };
                reader.declare(&[name], range)?;
            }
        }
    }
    for (sense, other_spelling) in [(Sense::Minimize, "minimise"), (Sense::Maximize, "maximise")] {
        if let Some(value) = root.member(&[keyword(sense), other_spelling])? {
            reader.add_objective(sense, expression(value)?);
        }
    }
    let lines = root.items("constraints")?.iter().map(|it| string(it, "a constraint, as a string"));
    let lines: Vec<_> = lines.try_collect()?;
    reader.read(root.opening(), &lines)
}
