//! The checks on boxes, Killer cages and inequalities, in whichever format they were written.

use crate::model::Operator;
use crate::puzzle::kenken::{BoxShape, Cage, Cell, Inequality, Operation};
use crate::syntax::grid::Size;
use crate::syntax::kenken::{Draft, cages};
use crate::syntax::mistake::Mistake;
use crate::syntax::token::At;

pub const SUM: Operation = Operation::Shown(Operator::Add);

pub fn usual_boxes(size: Size<'_>) -> Result<BoxShape, Mistake<'_>> {
    BoxShape::usual(size.get()).ok_or_else(|| {
        Mistake::new(size.place(), format!("a {0}×{0} grid cannot be cut into boxes", size.get()))
            .help("the size is a box's rows times its columns, such as 4, 6 or 9")
    })
}

pub fn boxes<'a>(size: Size<'a>, sides: At<'a, (usize, usize)>) -> Result<BoxShape, Mistake<'a>> {
    let (rows, columns) = sides.value;
    if rows.checked_mul(columns) == Some(size.get()) {
        return Ok(BoxShape { rows, columns });
    }
    let message = format!("a box of a {0}×{0} Sudoku has {0} cells", size.get());
    Err(Mistake::new(sides.place, message)
        .help("give its rows and its columns, as in `sudoku 6 2x3`"))
}

pub fn killer_cages<'a>(mut drafts: Vec<Draft<'a>>, mistakes: &mut Vec<Mistake<'a>>) -> Vec<Cage> {
    for clue in drafts.iter_mut().filter_map(|draft| draft.clue.as_mut()) {
        if ![SUM, Operation::Given].contains(&clue.value.operation) {
            let help = format!("write `{}+`, or make the header `kenken`", clue.value.target);
            mistakes.push(Mistake::new(clue.place, "a Killer cage is a sum").help(help));
        }
        clue.value.operation = SUM;
    }
    cages(&drafts, mistakes)
}

pub fn inequality<'a>(
    size: Size<'a>,
    less: At<'a, Cell>,
    greater: At<'a, Cell>,
) -> Result<Inequality, Mistake<'a>> {
    let (place, less, greater) = (greater.place, size.inside(less)?, size.inside(greater)?);
    if less == greater {
        return Err(Mistake::new(place, format!("{less} is compared with itself")));
    }
    Ok(Inequality { less, greater })
}
