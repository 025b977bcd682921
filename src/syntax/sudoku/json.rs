//! A Sudoku or a Futoshiki in JSON.

use itertools::Itertools;
use nom::character::complete::digit1;

use super::{clues, notation};
use crate::puzzle::kenken::{Cell, GivenDigits, KenKen};
use crate::syntax::grid::Size;
use crate::syntax::kenken::{Draft, check_cells};
use crate::syntax::literal::Datum;
use crate::syntax::mistake::{Mistake, Reading, recover, unless_any};
use crate::syntax::token::{At, Clue, index, number, operation};

pub fn read_sudoku<'a>(root: &Datum<'a>) -> Reading<'a, KenKen> {
    root.allow_lists(&["box", "givens", "cages"])?;
    let size = size(root)?;
    let boxes = match root.member(&["box"])? {
        Some(sides) => clues::boxes(size, sides.with(sides.pair()?))?,
        None => clues::usual_boxes(size)?,
    };
    let (digits, mut mistakes) = (givens(root, size)?, vec![]);
    let drafts: Vec<_> =
        root.items("cages")?.iter().filter_map(|it| recover(cage(it), &mut mistakes)).collect();
    check_cells(size, &drafts, &mut mistakes);
    let cages = clues::killer_cages(drafts, &mut mistakes);
    Ok(KenKen::sudoku(boxes, digits, unless_any(mistakes, cages)?))
}

pub fn read_futoshiki<'a>(root: &Datum<'a>) -> Reading<'a, KenKen> {
    root.allow_lists(&["givens", "inequalities"])?;
    let size = size(root)?;
    let inequality = |node: &Datum<'a>| {
        clues::inequality(
            size,
            cell(node.required(&["less"])?)?,
            cell(node.required(&["greater"])?)?,
        )
    };
    let inequalities = root.items("inequalities")?.iter().map(inequality).try_collect()?;
    Ok(KenKen::futoshiki(size.get(), givens(root, size)?, inequalities))
}

fn size<'a>(root: &Datum<'a>) -> Reading<'a, Size<'a>> {
    let size = root.required(&["size"])?;
    Size::new(size.with(size.parse(index, "the size of the grid")?))
}

fn givens<'a>(root: &Datum<'a>, size: Size<'a>) -> Result<GivenDigits, Mistake<'a>> {
    let Some(grid) = root.member(&["givens"])? else { return Ok(GivenDigits::new()) };
    let misshapen = |node: &Datum<'a>| {
        let message = format!("`givens` is {0} lists of {0} digits", size.get());
        Mistake::new(node.opening(), message).help("an empty cell is 0")
    };
    let mut digits = GivenDigits::new();
    let lines = grid.list("a list of rows")?;
    if lines.len() != size.get() {
        return Err(misshapen(grid));
    }
    for (row, line) in lines.iter().enumerate() {
        let cells = line.list("a row")?;
        if cells.len() != size.get() {
            return Err(misshapen(line));
        }
        for (column, cell) in cells.iter().enumerate() {
            let digit = notation::digit(cell.parse(digit1, "a digit, or 0")?, size.get())?;
            digits.extend(digit.map(|digit| (Cell { row, column }, digit)));
        }
    }
    Ok(digits)
}

fn cage<'a>(node: &Datum<'a>) -> Result<Draft<'a>, Mistake<'a>> {
    let (target, operator) = (node.required(&["target"])?, node.member(&["op"])?);
    let clue = Clue {
        target: target.parse(number, "a whole number as the target")?,
        operation: operator.map_or(Ok(clues::SUM), |it| it.parse(operation, "`+`"))?,
    };
    let cells = node.required(&["cells"])?.list("a list of cells")?;
    Ok(Draft { clue: Some(target.with(clue)), cells: cells.iter().map(cell).try_collect()? })
}

fn cell<'a>(node: &Datum<'a>) -> Result<At<'a, Cell>, Mistake<'a>> {
    node.pair().map(|(row, column)| node.with(Cell { row, column }))
}
