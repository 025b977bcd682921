//! A filled board, as a value for each variable of a puzzle's model.

use itertools::Itertools;

use super::{ReadOptions, parse};
use crate::diagnostic::quoted;
use crate::model::{Value, Variable};
use crate::puzzle::Puzzle;
use crate::puzzle::digits::Piece;
use crate::{Error, Result, Source};

/// Reads `2 1/1 2`, `21/12`, `a=1 b=2` or a board's JSON. IQ Digits is drawn, or JSON.
pub fn parse_board(text: &str, puzzle: &Puzzle) -> Result<Vec<Value>> {
    let model = puzzle.model();
    let variables = model.variables();
    let numbers = match puzzle {
        Puzzle::Digits(_) => return placements(text),
        _ if text.contains(['=', ':']) => by_name(text, variables)?,
        Puzzle::KenKen(grid) => in_order(text, variables.len(), Some(grid.size()))?,
        Puzzle::Problem(_) => in_order(text, variables.len(), None)?,
    };
    let value = |(variable, number): (&Variable, &str)| {
        number.parse().ok().and_then(|number| variable.value(number)).ok_or_else(|| {
            let (name, lowest, highest) = (&variable.name, variable.lowest, variable.highest());
            let found = quoted(number);
            mistake(format!("{name} needs a number from {lowest} to {highest}, not {found}"))
        })
    };
    variables.iter().zip(numbers).map(value).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| c.is_whitespace() || ",;/|=:[](){}\"'".contains(c);
    text.split(separates).filter(|word| !word.is_empty())
}

fn in_order(text: &str, count: usize, row_length: Option<usize>) -> Result<Vec<&str>> {
    let is_single_digit = row_length.is_some_and(|length| length < 10);
    let are_joined = words(text).count() < count
        && (is_single_digit || words(text).map(str::len).sum::<usize>() == count);
    let numbers = |row| match are_joined {
        true => words(row).flat_map(|word| word.split_inclusive(|_| true)).collect_vec(),
        false => words(row).collect_vec(),
    };
    let rows = text.split(['/', ';', '\n', ']']).map(numbers).filter(|row| !row.is_empty());
    let rows = rows.collect_vec();
    if let Some(length) = row_length.filter(|_| rows.len() > 1)
        && let Some((place, row)) = rows.iter().find_position(|row| row.len() != length)
    {
        return Err(mistake(format!(
            "row {} needs {length} numbers, not {}",
            place + 1,
            row.len()
        )));
    }
    match rows.concat() {
        numbers if numbers.len() == count => Ok(numbers),
        numbers => Err(mistake(format!(
            "the puzzle needs {count} numbers, not {}; write rows as in `2 1/1 2`, or values as in \
             `a=1 b=2`",
            numbers.len()
        ))),
    }
}

fn by_name<'t>(text: &'t str, variables: &[Variable]) -> Result<Vec<&'t str>> {
    let mut given = words(text).chain([""]).tuples().into_group_map();
    let number = |variable: &Variable| match given.remove(variable.name.as_str()).as_deref() {
        Some(&[number]) => Ok(number),
        _ => Err(mistake(format!("{} needs exactly one value", variable.name))),
    };
    let numbers = variables.iter().map(number).try_collect()?;
    match given.into_keys().min() {
        Some(name) => Err(mistake(format!("{} is no variable of the puzzle", quoted(name)))),
        None => Ok(numbers),
    }
}

fn placements(text: &str) -> Result<Vec<Value>> {
    let Puzzle::Digits(filled) = parse(&Source::new("the board", text), &ReadOptions::default())?
    else {
        return Err(mistake("it is not an IQ Digits board".into()));
    };
    let placement = |piece: Piece| {
        let place = piece.placements().iter().position(|it| *it == filled.placed().edges_of(piece));
        place.map(Value::new).ok_or_else(|| mistake(format!("piece {} is missing", piece.symbol())))
    };
    Piece::all().map(placement).collect()
}

fn mistake(cause: String) -> Error {
    Error::usage(format!("in the board, {cause}"))
}
