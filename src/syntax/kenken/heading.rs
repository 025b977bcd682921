//! What stands around the cages: a title and a size above them, and perhaps the answer below.

use itertools::Itertools;
use nom::bytes::complete::tag_no_case;
use nom::sequence::preceded;

use super::size_line::{bare_size, header, is_header, names_kenken};
use super::{cage_lines, label_grid};
use crate::syntax::digits;
use crate::syntax::grid::{Size, named};
use crate::syntax::mistake::{Mistake, Reading};
use crate::syntax::token::{
    At, MAX_TITLE_LINES, blanks, index, is_blank, is_line_end, located, operation, whole, words,
};

/// The lines from a header that names KenKen or IQ Digits on. Only a title may stand above it.
pub fn from_header<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let top = lines.iter().take(MAX_TITLE_LINES + 1).take_while(|line| !is_content(line));
    let at = top.positions(|line| names_kenken(line) || digits::is_header(line)).last()?;
    Some(&lines[at..])
}

/// Drops the title. `opens_puzzle` knows the first lines of the formats that have no size line.
pub fn without_title<'l, 'a>(
    lines: &'l [&'a str],
    opens_puzzle: impl Fn(&[&str]) -> bool,
) -> &'l [&'a str] {
    let candidates = lines.iter().take(MAX_TITLE_LINES).take_while(|line| !is_content(line));
    let starts = 0..(candidates.count() + 1).min(lines.len());
    // In "KenKen 12" above "kenken 4", the first line is a title too.
    let header =
        starts.clone().rev().find(|&at| is_header(lines[at]) || digits::is_header(lines[at]));
    let opening = starts.clone().find(|&at| opens_puzzle(&lines[at..]));
    let size = || starts.clone().find(|&at| whole(bare_size, lines[at]).is_ok());
    match header.into_iter().chain(opening).min().or_else(size) {
        Some(at) => &lines[at..],
        None if is_lone_title(lines) => &lines[1..],
        None => lines,
    }
}

/// A line that names a cell counts even if it is garbled: to drop it would hide the mistake.
fn is_content(line: &str) -> bool {
    let names_cell = words(line).any(|word| named(word).is_ok());
    names_cell || cage_lines::is_cage(line) || label_grid::is_clues(line) && !is_prose(line)
}

/// Whether the line has a word that no format gives a meaning to.
fn is_prose(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.chars().count() > 2 && whole(operation, word).is_err())
}

/// One word can be a title or a row of labels; a row is about as long as the next one.
fn is_lone_title(lines: &[&str]) -> bool {
    let [first, second, ..] = lines else { return false };
    let width = |line| label_grid::labels(line).len();
    let is_word = |line| words(line).count() == 1 && width(line) > 0;
    let is_row = is_word(first) && is_word(second) && width(first).abs_diff(width(second)) < 2;
    is_prose(first) && !is_row && !is_content(first)
}

/// Takes off the size line, and the number of cages if that has a line of its own.
pub fn split_size<'l, 'a>(lines: &'l [&'a str]) -> Reading<'a, (Option<Size<'a>>, &'l [&'a str])> {
    let Some((first, mut body)) = lines.split_first() else { return Ok((None, lines)) };
    let is_cages = || lines.iter().any(|line| cage_lines::is_cage(line));
    let size = match (whole(header, first), whole(bare_size, first)) {
        (Ok((rows, Some(columns))), _) if rows.value != columns => {
            return Err(Mistake::new(first, "a KenKen grid is square").into());
        }
        (Ok((size, _)), _) => size,
        // Digits can be labels, and then `112` is a row.
        (_, Ok(size)) if !label_grid::opens_with_square(lines) || is_cages() => size,
        _ => return Ok((None, lines)),
    };
    if body.first().is_some_and(|line| whole(index, line).is_ok())
        && !label_grid::opens_with_square(body)
    {
        body = &body[1..];
    }
    Ok((Some(Size::new(At { place: first, value: size.value })?), body))
}

/// NekNek states the size in what is elsewhere a comment: `# 9`, just above the first cage.
pub fn neknek_size(above_cages: &str) -> Option<At<'_, usize>> {
    let mut lines = above_cages.rsplit(is_line_end).map(|line| line.trim_matches(is_blank));
    lines.find_map(|line| whole(preceded((tag_no_case("#"), blanks), located(index)), line).ok())
}

/// Drops captions such as `Cages:`, and a Latin square at the end, which is the answer.
pub fn without_remarks<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let is_caption = |line: &str| {
        let caption = line.strip_suffix(':').unwrap_or(line);
        ["cages", "clues", "grid", "rooms", "constraints", "solution", "answer", "start", "end"]
            .iter()
            .any(|known| caption.eq_ignore_ascii_case(known))
    };
    let mut lines = lines.iter().copied().filter(|line| !is_caption(line)).collect_vec();
    let size = lines.last().map_or(0, |line| label_grid::labels(line).len());
    if (3..lines.len()).contains(&size) && is_latin_square(&lines[lines.len() - size..]) {
        lines.truncate(lines.len() - size);
    }
    lines
}

fn is_latin_square(lines: &[&str]) -> bool {
    let digits = |line| label_grid::labels(line).iter().map(|it| it.parse().ok()).collect_vec();
    let rows = lines.iter().copied().map(digits).collect_vec();
    rows.iter().all(|row| row.iter().copied().sorted().eq((1..=rows.len()).map(Some)))
        && (0..rows.len()).all(|column| rows.iter().map(|row| row[column]).all_unique())
}
