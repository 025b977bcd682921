//! Formats that qcage knows of and does not read, so that a message can name them.

use itertools::Itertools;

use super::mistake::Mistake;
use super::token::{MAX_TITLE_LINES, words};

const AS_A_GRID: &str = "write a Sudoku as rows of digits with `.` for an empty cell, and a Killer \
                         as `killer 9` and its cages; any other puzzle needs a `problem`";

/// How a line starts, and what the file then is.
const OPENINGS: [(&str, &str); 6] = [
    ("pzprv3", "a PUZ-PRE file (pzprv3)"),
    ("SumoCueV", "a SumoCue string"),
    ("3x3::k:", "a Killer in JSudoku's code"),
    ("3x3:d:k:", "a diagonal Killer in JSudoku's code"),
    ("<?xml", "an XML file"),
    ("%PDF", "a PDF file"),
];

/// Sites whose links hold a whole puzzle.
const SITES: [&str; 5] = ["puzz.link", "pzv.jp", "f-puzzles.com", "sudokupad.app", "penpa-edit"];

/// The mistake in a file that says which other format it is in.
pub fn named<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let (line, format) = lines.iter().take(MAX_TITLE_LINES + 1).find_map(|line| {
        let opening = OPENINGS.iter().find(|(opening, _)| line.starts_with(opening));
        // Above a puzzle, a link is its title.
        let site = SITES.iter().find(|site| lines.len() == 1 && line.contains(*site));
        let link = site.map(|site| format!("a link to {site}"));
        Some((line, opening.map(|(_, format)| format.to_string()).or(link)?))
    })?;
    Some(Mistake::new(line, format!("this is {format}, which qcage does not read")).help(AS_A_GRID))
}

/// The mistake in a grid whose clues are a sum down and a sum across, as `14,7` or `14\7`.
pub fn kakuro<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let is_sum = |half: &str| half.bytes().all(|byte| byte.is_ascii_digit());
    let clue = |word: &'a str| {
        let (down, across) = word.split_once([',', '\\'])?;
        (is_sum(down) && is_sum(across)).then_some((word, !down.is_empty(), !across.is_empty()))
    };
    let clues = lines.iter().flat_map(|line| words(line)).filter_map(clue).collect_vec();
    let &(place, ..) = clues.iter().find(|&&(_, down, across)| down && !across)?;
    let only_across = clues.iter().filter(|&&(_, down, across)| across && !down).count();
    let widths = lines.iter().map(|line| words(line).count()).counts();
    let is_grid = widths.iter().any(|(&width, &rows)| width > 2 && 2 * rows > lines.len());
    (is_grid && only_across > 1).then(|| {
        Mistake::new(place, "this is a Kakuro, which qcage reads only as a `problem`").help(
            "declare the white cells as in `var a b in 1..9`, and give each run two lines such as \
             `a + b == 16` and `distinct a b`",
        )
    })
}
