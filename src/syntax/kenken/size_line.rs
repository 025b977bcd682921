//! The line that gives a KenKen's size.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, verify};
use nom::sequence::preceded;

use crate::syntax::grid::by;
use crate::syntax::token::{At, Parsed, filler, index, keyword, located, whole};

pub fn is_header(line: &str) -> bool {
    whole(header, line).is_ok()
}

/// Whether the line is a header that gives the kind of puzzle, and not only its size.
pub fn names_kenken(line: &str) -> bool {
    is_header(line) && keyword("size").parse(line).is_err()
}

/// `kenken 4`, `KenKen 4x4` or `size = 4`: the rows, and the columns if they are given.
pub fn header(input: &str) -> Parsed<'_, (At<'_, usize>, Option<usize>)> {
    let name = alt((keyword("kenken"), keyword("calcudoku"), keyword("mathdoku"), keyword("size")));
    let columns = opt(preceded(by, index));
    preceded((name, filler, opt(char('=')), filler), (located(index), columns)).parse(input)
}

/// `4` or `4x4`.
pub fn bare_size(input: &str) -> Parsed<'_, At<'_, usize>> {
    let sides = (located(index), opt(preceded(by, index)), filler);
    verify(sides, |(rows, columns, _)| columns.is_none_or(|columns| columns == rows.value))
        .map(|(rows, ..)| rows)
        .parse(input)
}
