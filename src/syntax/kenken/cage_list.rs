//! A list of cages in JSON or Python: tuples such as `(3, '+', [0, 1])`, or objects.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{eof, opt};
use nom::sequence::terminated;

use super::cells::{self, GridContext, Reference, reference};
use super::draft::{Draft, Drafts};
use crate::puzzle::kenken::Operation;
use crate::syntax::grid::Size;
use crate::syntax::literal::{Datum, Literal};
use crate::syntax::mistake::{Mistake, Reading, recover};
use crate::syntax::token::{At, Clue, blanks, clue, index, keyword, number, operation, whole};

const CAGES: &[&str] = &["cages", "boxes", "blocks", "groups", "regions", "constraints"];
const SIZE: &[&str] = &["size", "n", "grid_size", "gridSize", "dimension"];
const TARGET: &[&str] = &["target", "value", "result", "total", "goal", "clue", "sum"];
const OPERATOR: &[&str] = &["op", "operator", "operation"];
const CELLS: &[&str] = &["cells", "squares", "coords", "coordinates", "positions", "indices"];

pub fn read<'a>(mut grid_context: GridContext<'a>, root: &Datum<'a>) -> Reading<'a, Drafts<'a>> {
    if let Some(size) = root.member(SIZE)? {
        grid_context.size = Some(Size::new(size.with(size.parse(index, "the size of the grid")?))?);
    }
    let mut mistakes = Vec::new();
    let cages = cages(root)?.list("a list of cages")?.iter();
    let mut drafts = cages.filter_map(|node| recover(cage(node), &mut mistakes)).collect_vec();
    if let Some(free) = root.member(&["free"])? {
        drafts.push(Draft { clue: None, cells: cell_list(free)? });
    }
    cells::resolve(grid_context, drafts, mistakes)
}

/// The root, a member with a known name, or the only list that a script assigns.
fn cages<'n, 'a>(root: &'n Datum<'a>) -> Result<&'n Datum<'a>, Mistake<'a>> {
    let Literal::Object(members) = &root.value else { return Ok(root) };
    let lists = members.iter().map(|(_, node)| node).filter(|node| node.is_list());
    match lists.exactly_one() {
        Ok(list) if !root.place.starts_with('{') => Ok(list),
        _ => root.required(CAGES).map_err(|mistake| {
            mistake.help(r#"a puzzle in JSON is {"size": 4, "cages": [{"target": 3, "op": "+", "cells": [[0, 0], [0, 1]]}, …]}"#)
        }),
    }
}

fn cage<'a>(node: &Datum<'a>) -> Result<Draft<'a, Reference>, Mistake<'a>> {
    let (target, operator, cells) = match &node.value {
        Literal::Object(_) => {
            (node.required(TARGET)?, node.member(OPERATOR)?, node.required(CELLS)?)
        }
        _ => tuple_parts(node).ok_or_else(|| {
            Mistake::new(node.opening(), "a cage is a target, an operator and a list of cells")
                .help("write it as `(3, '+', [0, 1])`")
        })?,
    };
    let clue = match operator {
        None => target.parse(clue(blanks), "a target")?.value,
        Some(operator) => Clue {
            target: target.parse(number, "a whole number as the target")?,
            operation: operator_of(operator)?,
        },
    };
    Ok(Draft { clue: Some(target.with(clue)), cells: cell_list(cells)? })
}

/// The target, operator and cells, which people put in every order.
fn tuple_parts<'n, 'a>(
    node: &'n Datum<'a>,
) -> Option<(&'n Datum<'a>, Option<&'n Datum<'a>>, &'n Datum<'a>)> {
    let (lists, scalars): (Vec<_>, Vec<_>) =
        node.list("").ok()?.iter().partition(|it| it.is_list());
    match (&scalars[..], &lists[..]) {
        (&[clue], &[cells]) => Some((clue, None, cells)),
        (&[first, second], &[cells]) if operator_of(first).is_ok() => {
            Some((second, Some(first), cells))
        }
        (&[first, second], &[cells]) => Some((first, Some(second), cells)),
        _ => None,
    }
}

fn operator_of<'a>(node: &Datum<'a>) -> Result<Operation, Mistake<'a>> {
    // What Python's `json.dumps` makes of × ÷ − –.
    let escapes =
        [("\\u00d7", "*"), ("\\u00f7", "/"), ("\\u2212", "-"), ("\\u2013", "-"), ("\\/", "/")];
    let text = node.scalar("an operator")?;
    let escaped = escapes.iter().find(|(escape, _)| escape.eq_ignore_ascii_case(text));
    let nothing = terminated(opt(keyword("null")), eof).map(|_| Operation::Given);
    whole(alt((operation, nothing)), escaped.map_or(text, |(_, symbol)| symbol)).map_err(|_| {
        Mistake::needed("an operator", text).help("the operators are + - * / and, if hidden, ?")
    })
}

fn cell_list<'a>(node: &Datum<'a>) -> Result<Vec<At<'a, Reference>>, Mistake<'a>> {
    node.list("a list of cells")?.iter().map(cell).collect()
}

fn cell<'a>(node: &Datum<'a>) -> Result<At<'a, Reference>, Mistake<'a>> {
    match node.value {
        Literal::Scalar(_) => node.parse(reference, "a cell"),
        _ => node.pair().map(|(row, column)| node.with(Reference::Pair(row, column))),
    }
}
