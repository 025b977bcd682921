//! A filled board, as a value for each variable of a puzzle's model.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::literal::unescaped;
use super::{ReadOptions, parse};
use crate::diagnostic::quoted;
use crate::model::{Value, Variable};
use crate::puzzle::Puzzle;
use crate::puzzle::digits::Piece;
use crate::puzzle::problem::{Decimal, MAX_NAME_LENGTH};
use crate::{Error, Result, Source};

/// Reads `2 1/1 2`, `21/12`, `a=1 b=2` or a board's JSON. IQ Digits is drawn, or JSON. A problem's
/// board may leave out what is computed.
pub fn parse_board(text: &str, puzzle: &Puzzle) -> Result<Vec<Value>> {
    let model = puzzle.model();
    let variables = model.variables();
    let searched = variables.iter().map(|it| it.name.as_str()).collect_vec();
    let (all, row_length) = match puzzle {
        Puzzle::Digits(_) => return placements(text),
        Puzzle::KenKen(grid) => (searched.clone(), Some(grid.size())),
        Puzzle::Problem(it) => {
            (it.declarations().iter().map(|it| it.name.as_str()).collect(), None)
        }
    };
    let mut given = if text.contains(['=', ':']) {
        by_name(text, &all)
    } else {
        let names = if words(text).count() == all.len() { &all } else { &searched };
        let numbers = in_order(text, names.len(), row_length)?;
        names
            .iter()
            .map(|&name| Cow::from(name))
            .zip(numbers.into_iter().map(Cow::from))
            .into_group_map()
    };
    let value = |variable: &Variable| {
        let (name, lowest, highest) = (&variable.name, variable.lowest, variable.highest());
        let numbers = given.remove(name.as_str()).unwrap_or_default();
        let [number] = &numbers[..] else {
            return Err(mistake(format!("{name} needs exactly one value")));
        };
        let whole = number.parse().ok().and_then(Decimal::whole);
        whole.and_then(|number| variable.value(number)).ok_or_else(|| {
            let found = quoted(number);
            mistake(format!("{name} needs a number from {lowest} to {highest}, not {found}"))
        })
    };
    let values: Vec<_> = variables.iter().map(value).try_collect()?;
    for (name, computed) in puzzle.board(&values).as_assignment().iter().flat_map(|it| it.iter()) {
        // JSON has a long decimal only as a double.
        let differs = |number: &&Cow<str>| match computed.is_whole() {
            true => number.parse() != Ok(computed),
            false => number.parse() != Ok(computed.to_f64()),
        };
        if let Some(number) = given.remove(name).iter().flatten().find(differs) {
            let found = quoted(number);
            return Err(mistake(format!(
                "{name} is computed, and comes to {computed}, not {found}"
            )));
        }
    }
    match given.into_keys().min() {
        Some(name) => Err(mistake(format!("{} is no variable of the puzzle", quoted(&name)))),
        None => Ok(values),
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;/|=:[](){}\"'".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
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

/// The numbers that follow each word. A name such as `x[1,2]` is one word, separators and all.
fn by_name<'t>(text: &'t str, names: &[&str]) -> HashMap<Cow<'t, str>, Vec<Cow<'t, str>>> {
    let names: FxHashSet<_> = names.iter().copied().collect();
    let name_at = |rest: &'t str| {
        // An escape in JSON takes up to 12 characters for one.
        let run = rest
            .char_indices()
            .take(12 * MAX_NAME_LENGTH)
            .take_while_inclusive(|it| !it.1.is_whitespace());
        let ends = run.filter(|&(_, c)| is_separator(c)).map(|(at, _)| at);
        ends.filter(|&end| names.contains(&*unescaped(&rest[..end]))).last()
    };
    let (mut rest, mut found) = (text, vec![]);
    while let Some(first) = rest.chars().next() {
        let word = || rest.find(is_separator).unwrap_or(rest.len());
        let end = (found.len() % 2 == 0).then(|| name_at(rest)).flatten().unwrap_or_else(word);
        found.extend((end > 0).then(|| unescaped(&rest[..end])));
        rest = &rest[end.max(first.len_utf8())..];
    }
    found.into_iter().chain([Cow::from("")]).tuples().into_group_map()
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
