//! The `data` of kenkenpuzzle.com: matrices named `A` (the answer, which is not read), `T`
//! (targets), `S` (operators), `V` (walls along each row) and `H` (walls down each column).

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;

use super::cells::exact_root;
use super::draft::{Draft, Drafts};
use crate::model::Operator;
use crate::puzzle::kenken::{Cell, Operation};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, recover};
use crate::syntax::token::{At, Clue, Rule, number, operation, whole, words};
use crate::syntax::walls;

const NAMES: [&str; 5] = ["A", "T", "S", "V", "H"];

/// Whether the lines are the matrices themselves, out of their JSON.
pub fn opens(lines: &[&str]) -> bool {
    lines.first() == Some(&NAMES[0]) && NAMES.iter().all(|name| lines.contains(name))
}

pub fn read(data: &str) -> Reading<'_, Drafts<'_>> {
    let data = Data::new(data);
    let (name, count) = data.matrix("T").map(|targets| (targets.place, targets.value.len()))?;
    let not_square = || Mistake::new(name, format!("{count} targets do not make a square"));
    let size = Size::new(At { place: name, value: exact_root(count).ok_or_else(not_square)? })?;

    let targets = data.entries("T", count, number, "a target")?;
    let no_operator = one_of("01").map(|_| Operation::Given);
    let escaped_slash = tag("\\/").map(|_| Operation::Shown(Operator::Divide));
    let operations =
        data.entries("S", count, alt((no_operator, escaped_slash, operation)), "an operator")?;
    let walls = |name| data.entries(name, walls::inner_lines(size) / 2, one_of("01"), "0 or 1");
    let open_lines = walls("V")?.into_iter().chain(walls("H")?).positions(|wall| wall.value == '0');

    let draft = |cells: &Vec<Cell>| {
        let indices = || cells.iter().map(|cell| cell.row * size.get() + cell.column);
        let cells = indices().map(|at| targets[at].with(size.cell(at))).collect_vec();
        let at = indices().filter(|&at| targets[at].value > 0).exactly_one().map_err(|clues| {
            let message = format!("the cage at {} has {} targets", cells[0].value, clues.count());
            Mistake::new(cells[0].place, message).help("the walls in `V` and `H` must fit `T`")
        })?;
        let clue = Clue { target: targets[at].value, operation: operations[at].value };
        Ok(Draft { clue: Some(targets[at].with(clue)), cells })
    };
    let mut mistakes = Vec::new();
    let regions = walls::regions(size, open_lines);
    let drafts = regions.iter().filter_map(|it| recover(draft(it), &mut mistakes)).collect_vec();
    Ok(Drafts::new(size, drafts, mistakes))
}

struct Data<'a> {
    text: &'a str,
    words: Vec<&'a str>,
}

impl<'a> Data<'a> {
    /// Escaped line ends are split on rather than decoded, so that words keep their places.
    fn new(text: &'a str) -> Self {
        let lines = text.split("\\n").flat_map(|line| line.split("\\r"));
        Self { text, words: lines.flat_map(|line| line.split("\\t")).flat_map(words).collect() }
    }

    fn matrix(&self, name: &str) -> Result<At<'a, &[&'a str]>, Mistake<'a>> {
        let start = self.words.iter().position(|word| *word == name).ok_or_else(|| {
            Mistake::new(self.text, format!("the matrix `{name}` is missing"))
                .help("kenkenpuzzle.com's data is the matrices A, T, S, V and H, as plain text")
        })?;
        let rest = &self.words[start + 1..];
        let length = rest.iter().take_while(|word| !NAMES.contains(word)).count();
        Ok(At { place: self.words[start], value: &rest[..length] })
    }

    fn entries<T>(
        &self,
        name: &str,
        count: usize,
        mut rule: impl Rule<'a, T>,
        what: &str,
    ) -> Result<Vec<At<'a, T>>, Mistake<'a>> {
        let At { place, value: words } = self.matrix(name)?;
        if words.len() != count {
            let message = format!("needed {count} entries in `{name}`, found {}", words.len());
            return Err(Mistake::new(place, message));
        }
        let entry = |&place: &&'a str| match whole(|input| rule.parse(input), place) {
            Ok(value) => Ok(At { place, value }),
            Err(_) => Err(Mistake::needed(what, place)),
        };
        words.iter().map(entry).collect()
    }
}
