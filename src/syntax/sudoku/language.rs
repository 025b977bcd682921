//! `sudoku` and `futoshiki`: a header, the given digits if there are any, and a clue to a line.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{eof, opt};
use nom::error::context;
use nom::multi::many_till;
use nom::sequence::{preceded, separated_pair, terminated};

use super::{clues, rows};
use crate::puzzle::kenken::{Cell, Inequality, KenKen};
use crate::syntax::grid::{Size, by, named_cell, names_a_cell};
use crate::syntax::kenken::Draft;
use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::token::{
    At, MAX_TITLE_LINES, Parsed, clue, filler, index, keyword, located, whole,
};

struct Header<'a> {
    has_boxes: bool,
    size: At<'a, usize>,
    columns: Option<usize>,
    boxes: Option<At<'a, (usize, usize)>>,
}

/// The lines from the header on, if there is one. Only a title may stand above it.
pub fn from_header<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let is_content = |line: &&str| {
        names_a_cell(line)
            || rows::is_row(line) && rows::has_empty_cell(line) && !line.contains('-')
    };
    let top = lines.iter().take(MAX_TITLE_LINES + 1).take_while(|line| !is_content(line));
    top.positions(|line| header(line).is_ok()).last().map(|at| &lines[at..])
}

pub fn stated_size(lines: &[&str]) -> Option<usize> {
    header(from_header(lines)?[0]).ok().map(|(_, header)| header.size.value)
}

pub fn read<'a>(lines: &[&'a str]) -> Reading<'a, KenKen> {
    let header = whole(header, lines[0]).map_err(|stuck| {
        Mistake::from(stuck).help("a header is `sudoku 9`, `sudoku 6 2x3` or `futoshiki 5`")
    })?;
    if header.columns.is_some_and(|columns| columns != header.size.value) {
        return Err(Mistake::new(lines[0], "the grid is square")
            .help("give its size, and then the sides of a box, as in `sudoku 6 2x3`")
            .into());
    }
    let size = Size::new(header.size)?;
    let body = lines[1..].iter().copied().filter(|line| !rows::is_rule(line));
    let is_clue = |line: &&str| names_a_cell(line) || line.contains(['<', '>']);
    let (clue_lines, row_lines): (Vec<_>, Vec<_>) = body.partition(is_clue);
    let mut mistakes = vec![];
    let digits =
        rows::read(size, &row_lines).or_else(|refusal| refusal.set_aside(&mut mistakes))?;
    if !header.has_boxes {
        mistakes.extend(header.boxes.map(|it| Mistake::new(it.place, "a Futoshiki has no boxes")));
        let signs =
            clue_lines.iter().filter_map(|line| recover(inequalities(size, line), &mut mistakes));
        let signs = signs.concat();
        return unless_any(mistakes, KenKen::futoshiki(size.get(), digits, signs));
    }
    let boxes =
        header.boxes.map_or_else(|| clues::usual_boxes(size), |it| clues::boxes(size, it))?;
    let drafts = clue_lines.iter().filter_map(|line| recover(cage(line), &mut mistakes)).collect();
    let cages = clues::killer_cages(size, drafts, &mut mistakes);
    Ok(KenKen::sudoku(boxes, digits, unless_any(mistakes, cages)?))
}

/// `sudoku 9`, `Killer Sudoku 9x9`, `sudoku 6 2x3` or `futoshiki 5`.
fn header(input: &str) -> Parsed<'_, Header<'_>> {
    let killer = (keyword("killer"), filler, opt(keyword("sudoku")));
    let kind = alt((
        keyword("sudoku").map(|_| true),
        killer.map(|_| true),
        keyword("futoshiki").map(|_| false),
    ));
    let boxes = located(separated_pair(index, by, index));
    (kind, filler, located(index), opt(preceded(by, index)), filler, opt(boxes), filler)
        .map(|(has_boxes, _, size, columns, _, boxes, _)| Header {
            has_boxes,
            size,
            columns,
            boxes,
        })
        .parse(input)
}

fn cage(line: &str) -> Result<Draft<'_>, Mistake<'_>> {
    let cells = many_till(terminated(named_cell, filler), eof);
    let (_, clue, _, (cells, _)) =
        whole((filler, clue(filler), filler, cells), line).map_err(|stuck| {
            Mistake::from(stuck).help(match line.contains(['<', '>']) {
                true => "inequalities belong in a `futoshiki`",
                false => "a Killer cage is its sum and its cells, such as `5+ r4c2 r4c3`",
            })
        })?;
    Ok(Draft { clue: Some(clue), cells })
}

/// `r1c1 < r1c2`, or a chain such as `r1c1 < r1c2 > r2c2`.
fn inequalities<'a>(size: Size<'a>, line: &'a str) -> Result<Vec<Inequality>, Mistake<'a>> {
    let link = || {
        let sign = alt((char('<').map(|_| true), char('>').map(|_| false)));
        (context("`<` or `>`", sign), preceded(filler, terminated(named_cell, filler)))
    };
    let chain = (filler, named_cell, filler, link(), many_till(link(), eof));
    let (_, mut last, _, first, (more, _)) = whole(chain, line)
        .map_err(|stuck| Mistake::from(stuck).help("an inequality is written `r1c1 < r1c2`"))?;
    let inequality = |(is_rising, cell): (bool, At<'a, Cell>)| {
        let before = std::mem::replace(&mut last, cell);
        let (less, greater) = if is_rising { (before, cell) } else { (cell, before) };
        clues::inequality(size, less, greater)
    };
    [first].into_iter().chain(more).map(inequality).collect()
}
