//! A square of labels, with a clue for each label above or below it.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take, take_while, take_while1};
use nom::character::complete::{alpha1, one_of, satisfy};
use nom::combinator::{eof, not, verify};
use nom::error::context;
use nom::multi::many_till;
use nom::sequence::{delimited, separated_pair, terminated};

use super::draft::{Draft, Drafts};
use crate::diagnostic::quoted;
use crate::puzzle::kenken::{Cell, Operation};
use crate::syntax::grid::Size;
use crate::syntax::mistake::{Mistake, Reading, Refusal, recover};
use crate::syntax::token::{
    At, Clue, Parsed, blanks, characters, clue, index, is_blank, is_quote, no_gap, number, whole,
};

type Entry<'a> = (&'a str, At<'a, Clue>);

pub fn read<'a>(declared: Option<Size<'a>>, lines: &[&'a str]) -> Reading<'a, Drafts<'a>> {
    let Some(rows) = find_square(lines, declared.map(Size::get)) else {
        return Err(explain_shape(declared, lines));
    };
    let size = Size::new(At { place: lines[rows.start], value: rows.len() })?;
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    for (index, label) in lines[rows.clone()].iter().flat_map(|row| labels(row)).enumerate() {
        regions.entry(label).or_default().push(At { place: label, value: size.cell(index) });
    }

    let above = lines[..rows.start].iter().enumerate();
    let above = above.filter(|&(at, line)| at > 0 || !is_size_and_count(line, size.get()));
    let mut mistakes = Vec::new();
    let clue_lines = above.map(|(_, line)| line).chain(&lines[rows.end..]);
    let entries = clue_lines.filter_map(|line| recover(entries(line), &mut mistakes)).concat();
    let all_clues_read = mistakes.is_empty();
    let clues = match_clues(entries, &regions, &mut mistakes);

    let mut drafts = Vec::new();
    for (label, cells) in regions {
        if let Some(&clue) = clues.get(label) {
            drafts.push(Draft { clue: Some(clue), cells });
        } else if all_clues_read {
            drafts
                .extend(recover(givens(label, &cells, size), &mut mistakes).into_iter().flatten());
        }
    }
    Ok(Drafts::new(size, drafts, mistakes))
}

/// Whether the line gives clues to labels, with an operator or a mark to show that it is not a row.
pub fn is_clues(line: &str) -> bool {
    let has_operator = |(_, clue): &Entry| clue.value.operation != Operation::Given;
    entries(line).is_ok_and(|entries| line.contains([':', '=']) || entries.iter().any(has_operator))
}

pub fn has_square(lines: &[&str]) -> bool {
    find_square(lines, None).is_some()
}

/// Whether the lines open with n rows of n labels. One digit alone is more likely a count.
pub fn opens_with_square(lines: &[&str]) -> bool {
    find_square(lines, None).is_some_and(|rows| rows.start == 0 && rows.len() > 1)
}

/// The labels of a row, spaced or not; none if the line is not a row.
pub fn labels(line: &str) -> Vec<&str> {
    if !line.chars().all(|c| is_label(c) || is_gap(c)) {
        return Vec::new();
    }
    match line.split(is_gap).filter(|label| !label.is_empty()).collect_vec()[..] {
        [unspaced] => characters(unspaced).collect(),
        ref spaced => spaced.to_vec(),
    }
}

fn is_label(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_gap(c: char) -> bool {
    is_blank(c) || is_quote(c) || matches!(c, ',' | ';' | '|')
}

/// The largest run of n rows of n labels. Clues such as `a 12x` can look like rows, but not like
/// a larger square than the grid's.
fn find_square(lines: &[&str], size: Option<usize>) -> Option<Range<usize>> {
    let widths = lines.iter().map(|line| labels(line).len());
    let mut start = 0;
    let squares = widths.dedup_with_count().filter_map(|(count, width)| {
        let run = start..start + count;
        start = run.end;
        let first_row = run.clone().find(|&at| !is_clues(lines[at])).filter(|_| count > width);
        let first_row = first_row.unwrap_or(run.start);
        let rows = first_row..first_row + width;
        let is_fit = rows.end <= run.end && size.is_none_or(|size| size == width);
        let has_spare_row =
            is_fit && lines[rows.end..run.end].iter().any(|line| entries(line).is_err());
        (width > 0 && is_fit && !has_spare_row).then_some(rows)
    });
    let largest = squares.min_by_key(|rows| std::cmp::Reverse(rows.len()))?;
    // A longer row elsewhere is the real grid, with a mistake in it.
    let is_longer = |line: &&str| labels(line).len() > largest.len() && entries(line).is_err();
    (size.is_some() || !lines.iter().any(is_longer)).then_some(largest)
}

fn explain_shape<'a>(declared: Option<Size<'a>>, lines: &[&'a str]) -> Refusal<'a> {
    let is_row = |line: &&str| {
        line.chars().all(|c| is_label(c) || is_gap(c)) && !is_clues(line) || entries(line).is_err()
    };
    let rows = lines.iter().copied().filter(is_row).collect_vec();
    let widths = rows.iter().map(|row| labels(row).len()).filter(|&width| width > 0).counts();
    let Some((&usual, _)) = widths.iter().max_by_key(|&(width, count)| (count, width)) else {
        return Mistake::new(lines[0], "these clues have no grid of labels")
            .help("draw the cages as rows of labels, such as `a a b`, above or below the clues")
            .into();
    };
    let width = declared.map_or(usual, Size::get);
    if let Some(size) = declared.filter(|_| usual != width) {
        let message = format!("the size is {width}, but the rows have {usual} labels");
        return Mistake::new(size.place(), message).into();
    }
    let ragged = rows.iter().filter_map(|row| row_mistake(row, width)).collect_vec();
    if !ragged.is_empty() {
        return Refusal::Mistakes(ragged);
    }
    let place = rows[width.min(rows.len() - 1)];
    let message = match rows.len() {
        count if count == width => "clues stand between the rows of the grid".to_owned(),
        1 => format!("the grid has 1 row of {width} labels"),
        count => format!("the grid has {count} rows of {width} labels"),
    };
    Mistake::new(place, message).help("a grid is one block, with as many rows as columns").into()
}

fn row_mistake(row: &str, width: usize) -> Option<Mistake<'_>> {
    if row.contains([':', '=']) {
        return entries(row).err();
    }
    if let Some(at) = row.find(|c| !is_label(c) && !is_gap(c)) {
        return Some(Mistake::needed("a label", &row[at..]).help("labels are letters and digits"));
    }
    let count = labels(row).len();
    (count != width).then(|| Mistake::new(row, format!("needed {width} labels, found {count}")))
}

/// `7 18`: the size, then the number of cages or the size again.
fn is_size_and_count(line: &str, size: usize) -> bool {
    whole((index, blanks, index), line).is_ok_and(|(first, ..)| first == size)
}

fn entries(line: &str) -> Result<Vec<Entry<'_>>, Mistake<'_>> {
    let gap = || take_while(is_gap);
    let marked = many_till(terminated(marked_entry, gap()), eof).map(|(entries, _)| entries);
    let bare = many_till(terminated(bare_entry, gap()), eof).map(|(entries, _)| entries);
    // Without a mark or an operator, several entries would be a row of labels.
    let bare = verify(bare, |entries: &Vec<Entry>| {
        entries.len() == 1
            || entries.iter().any(|(_, clue)| clue.value.operation != Operation::Given)
    });
    whole(alt((marked, bare)), line)
        .map_err(|error| Mistake::from(error).help("each label gets one clue, such as `a: 12+`"))
}

/// `a: 3+` or `a=3+`.
fn marked_entry(input: &str) -> Parsed<'_, Entry<'_>> {
    let mark = context("`:` and a clue", (blanks, one_of(":="), blanks));
    separated_pair(context("a label", take_while1(is_label)), mark, entry_clue).parse(input)
}

/// `a 3+`, `A+3`, `a3+` or `7 + 3`.
fn bare_entry(input: &str) -> Parsed<'_, Entry<'_>> {
    let gap = || take_while(is_gap);
    let letter = take(1_usize);
    alt((
        separated_pair(take_while1(is_label), gap(), entry_clue),
        (verify(letter, |letter: &str| letter.starts_with(char::is_alphabetic)), entry_clue),
        (alpha1, entry_clue),
    ))
    .parse(input)
}

/// The `x` in `w=5 x=12+` is the next label, not an operator.
fn entry_clue(input: &str) -> Parsed<'_, At<'_, Clue>> {
    let unbroken = || not(satisfy(is_label));
    let spaced = terminated(clue(within_clue), (not((blanks, one_of(":=+-*/"))), unbroken()));
    let tight = terminated(clue(no_gap), unbroken());
    delimited(within_clue, alt((spaced, tight)), within_clue).parse(input)
}

fn within_clue(input: &str) -> Parsed<'_, &str> {
    take_while(|c| is_blank(c) || is_quote(c) || c == ',').parse(input)
}

fn match_clues<'a>(
    entries: Vec<Entry<'a>>,
    regions: &BTreeMap<&'a str, Vec<At<'a, Cell>>>,
    mistakes: &mut Vec<Mistake<'a>>,
) -> BTreeMap<&'a str, At<'a, Clue>> {
    let mut clues = BTreeMap::new();
    for (label, clue) in entries {
        if !regions.contains_key(label) {
            let mistake = Mistake::new(label, format!("no cell has the label {}", quoted(label)));
            let twin = regions.keys().find(|other| other.eq_ignore_ascii_case(label));
            mistakes.push(match twin {
                Some(twin) => mistake.help(format!("case matters: the grid has {}", quoted(twin))),
                None => mistake,
            });
        } else if let Some(first) = clues.insert(label, clue) {
            let message = format!("the label {} has two clues", quoted(label));
            mistakes.push(Mistake::new(clue.place, message).related(first.place, "the other one"));
        }
    }
    clues
}

/// A digit without a clue stands for itself, wherever it appears.
fn givens<'a>(
    label: &'a str,
    cells: &[At<'a, Cell>],
    size: Size<'a>,
) -> Result<Vec<Draft<'a>>, Mistake<'a>> {
    // One digit twice in a line is surely a cage whose clue was left out.
    let fits_a_grid = cells.iter().map(|cell| cell.value.row).all_unique()
        && cells.iter().map(|cell| cell.value.column).all_unique();
    match whole(number, label) {
        Ok(target) if fits_a_grid && (1..=size.get() as u64).contains(&target) => {
            let clue = Clue { target, operation: Operation::Given };
            let given =
                |cell: &At<'a, Cell>| Draft { clue: Some(cell.with(clue)), cells: vec![*cell] };
            Ok(cells.iter().map(given).collect())
        }
        _ => Err(Mistake::new(label, format!("the label {} has no clue", quoted(label)))
            .help(format!("add a line such as {}", quoted(&format!("{label}: 12+"))))),
    }
}
