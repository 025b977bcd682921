//! `sudoku` and `futoshiki`: a header, the given digits if there are any, and a clue to a line.

use itertools::Itertools;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{eof, opt};
use nom::error::context;
use nom::multi::{many_till, many1};
use nom::sequence::{preceded, separated_pair, terminated};

use super::notation::Notation;
use super::{clues, killer, rows, sheet, variant};
use crate::puzzle::kenken::{BoxShape, Cell, GivenDigits, Inequality, KenKen};
use crate::syntax::grid::{Size, by, named_cell, names_a_cell, stated_sides};
use crate::syntax::kenken::{self, Body, Draft, GridContext};
use crate::syntax::literal;
use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::options::Letters;
use crate::syntax::token::{
    At, Clue, MAX_TITLE_LINES, Parsed, clue, filler, index, is_line_end, keyword, lines_and_rulers,
    located, number, onward, whole,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sudoku,
    Killer,
    Futoshiki,
}

struct Header<'a> {
    kind: Kind,
    size: At<'a, usize>,
    columns: Option<usize>,
    boxes: Option<At<'a, (usize, usize)>>,
}

/// The lines that could be a title or a header.
fn top<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let is_content = |line: &str| {
        let has_empty_cell = || line.contains(['.', '0', '_', '*', '·', '?']);
        names_a_cell(line)
            || Notation::PLAIN.is_row(line) && has_empty_cell() && !line.contains('-')
    };
    lines.iter().copied().take(MAX_TITLE_LINES + 1).take_while(move |line| !is_content(line))
}

/// The lines from the header on, if there is one. Only a title may stand above it.
pub fn from_header<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    top(lines).positions(|line| whole(header, line).is_ok()).last().map(|at| &lines[at..])
}

/// The mistake in a line that starts as a header and goes on otherwise.
pub fn mistaken_header<'a>(lines: &[&'a str]) -> Option<Mistake<'a>> {
    let error = whole(header, top(lines).filter(|line| header(line).is_ok()).last()?).err()?;
    Some(Mistake::from(error).help("a header is `sudoku 9`, `sudoku 6 2x3` or `futoshiki 5`"))
}

/// The number in a plain Sudoku's header, which in a collection may be its place and not its size.
pub fn plain_size(line: &str) -> Option<usize> {
    whole(header, line).ok().filter(|it| it.kind == Kind::Sudoku).map(|it| it.size.value)
}

/// Reads the lines of `text` from the header on.
pub fn read<'a>(text: &'a str, lines: &[&'a str], letters: Option<Letters>) -> Reading<'a, KenKen> {
    let header = whole(header, lines[0]).map_err(Mistake::from)?;
    if header.columns.is_some_and(|columns| columns != header.size.value) {
        return Err(Mistake::new(lines[0], "the grid is square")
            .help("give its size, and then the sides of a box, as in `sudoku 6 2x3`")
            .into());
    }
    let size = Size::new(header.size)?;
    let is_clue = |line: &&str| names_a_cell(line) || line.contains(['<', '>']);
    let from_header = onward(text, lines[0]);
    let (clue_lines, rows): (Vec<_>, Vec<_>) =
        lines_and_rulers(from_header).skip(1).partition(is_clue);
    let givens = givens(size, from_header, &rows);
    let mut mistakes = vec![];
    if header.kind == Kind::Futoshiki {
        let digits = givens.or_else(|refusal| refusal.set_aside(&mut mistakes))?;
        mistakes.extend(header.boxes.map(|it| Mistake::new(it.place, "a Futoshiki has no boxes")));
        let signs =
            clue_lines.iter().filter_map(|line| recover(inequalities(size, line), &mut mistakes));
        let signs = signs.concat();
        return unless_any(mistakes, KenKen::futoshiki(size.get(), digits, signs));
    }
    let boxes =
        header.boxes.map_or_else(|| clues::usual_boxes(size), |it| clues::boxes(size, it))?;
    let body = &lines[1..];
    if let Some(mistake) = variant::jigsaw(body).filter(|_| givens.is_err()) {
        return Err(mistake.into());
    }
    let digits = match givens {
        Err(refusal) if clue_lines.is_empty() || literal::opens(body) => {
            let grid_context = GridContext { text, size: Some(size), letters, are_sums: true };
            let is_killer = header.kind == Kind::Killer || kenken::has_cages(body);
            let as_killer = read_layout(grid_context, body, boxes);
            return as_killer.map_err(|own| if is_killer { own } else { refusal });
        }
        givens => givens.or_else(|refusal| refusal.set_aside(&mut mistakes))?,
    };
    let drafts = clue_lines.iter().filter_map(|line| recover(cage(line), &mut mistakes));
    let drafts = drafts.collect_vec();
    kenken::check_cells(size, &drafts, &mut mistakes);
    let cages = clues::killer_cages(drafts, &mut mistakes);
    Ok(KenKen::sudoku(boxes, digits, unless_any(mistakes, cages)?))
}

/// The rows, which may have the size above them and the answer below, or come from a spreadsheet.
fn givens<'a>(size: Size<'a>, text: &'a str, lines: &[&'a str]) -> Reading<'a, GivenDigits> {
    let below_header = text.trim_start_matches(|c| !is_line_end(c));
    let as_sheet =
        sheet::read(below_header, Some(size.get())).map(|it| it.map(|(_, digits)| digits));
    let restates_size = |line: &&str| size.get() > 2 && stated_sides(line) == Some(size.get());
    let opens_answer =
        |line| whole((alt((keyword("solution"), keyword("answer"))), filler), line).is_ok();
    let lines = lines.iter().copied().filter(|line| !restates_size(line) && !opens_answer(line));
    let lines = lines.collect_vec();
    rows::read(size, &lines).or_else(|refusal| as_sheet.unwrap_or(Err(refusal)))
}

/// A Killer in one of the layouts of KenKen.
fn read_layout<'a>(
    grid_context: GridContext<'a>,
    lines: &[&'a str],
    boxes: BoxShape,
) -> Reading<'a, KenKen> {
    let drafts = match kenken::read(grid_context, lines)? {
        Body::Cages(drafts) => drafts,
        Body::Literal(grid_context, root) => {
            killer::check_no_givens(&root)?;
            kenken::read_literal(grid_context, &root)?
        }
    };
    if drafts.size.get() != boxes.size() {
        let message = format!(
            "the header gives the size {}, but this grid's is {}",
            boxes.size(),
            drafts.size.get()
        );
        return Err(Mistake::new(drafts.size.place(), message).into());
    }
    killer::read(drafts, Some(boxes))
}

/// `sudoku 9`, `Killer Sudoku 9x9`, `sudoku 6 2x3` or `futoshiki 5`.
fn header(input: &str) -> Parsed<'_, Header<'_>> {
    let killer = (keyword("killer"), filler, opt(keyword("sudoku")));
    let kind = alt((
        keyword("sudoku").map(|_| Kind::Sudoku),
        killer.map(|_| Kind::Killer),
        keyword("futoshiki").map(|_| Kind::Futoshiki),
    ));
    let boxes = located(separated_pair(index, by, index));
    (kind, filler, located(index), opt(preceded(by, index)), filler, opt(boxes), filler)
        .map(|(kind, _, size, columns, _, boxes, _)| Header { kind, size, columns, boxes })
        .parse(input)
}

/// `3+ r1c1 r1c2`, or an equation such as `r1c1 + r1c2 = 3`.
fn cage(line: &str) -> Result<Draft<'_>, Mistake<'_>> {
    let cell = || terminated(named_cell, (filler, opt(char('+')), filler));
    let sum = located(number.map(|target| Clue { target, operation: clues::SUM }));
    let sum_first = (clue(filler), filler, many_till(cell(), eof));
    let sum_last = (many1(cell()), opt(char('=')), filler, sum, filler);
    let cage = alt((
        sum_first.map(|(clue, _, (cells, _))| (clue, cells)),
        sum_last.map(|(cells, _, _, clue, _)| (clue, cells)),
    ));
    let (clue, cells) = whole(preceded(filler, cage), line).map_err(|error| {
        Mistake::from(error).help(match line.contains(['<', '>']) {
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
        .map_err(|error| Mistake::from(error).help("an inequality is written `r1c1 < r1c2`"))?;
    let inequality = |(is_rising, cell): (bool, At<'a, Cell>)| {
        let before = std::mem::replace(&mut last, cell);
        let (less, greater) = if is_rising { (before, cell) } else { (cell, before) };
        clues::inequality(size, less, greater)
    };
    [first].into_iter().chain(more).map(inequality).collect()
}
