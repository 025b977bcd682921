//! A KenKen, a Sudoku or a Futoshiki as a newspaper prints it.

use itertools::{Itertools, iproduct};
use svg::node::element::Path;
use svg::{Document, Node};

use super::canvas::{
    self, ACCENT, FAINT, INK, MARGIN, MUTED, Point, rectangle, strokes, text, text_width,
};
use crate::puzzle::kenken::{Cell, Grid, KenKen, Rules};
use crate::render::cages::{Partition, Signs, captions};

const CELL: usize = 72;
const WALL: usize = 4;
const PADDING: usize = 6;
const CLUE_SIZE: usize = 15;
const DIGIT_SIZE: usize = 34;

/// How far a Futoshiki's cell is drawn inside its square, which leaves room for the signs.
const SIGN_ROOM: usize = 12;
/// Half of a sign's length, and half of its opening.
const SIGN: (isize, isize) = (5, 7);
const LINE: usize = 20;

pub fn draw(puzzle: &KenKen, grid: Option<&Grid>) -> String {
    let (size, signs, cages) = (puzzle.size(), Signs::of(puzzle), Partition::cages(puzzle));
    let side = size * CELL + 2 * MARGIN;
    let title = format!("A {size}×{size} {}", puzzle.rules().name());
    let mut page = canvas::page(&title, (side, side + signs.others.len() * LINE));
    match puzzle.rules() {
        Rules::KenKen => draw_walls(&mut page, size, &cages),
        Rules::Sudoku(_) => draw_walls(&mut page, size, &Partition::boxes(puzzle)),
        Rules::Futoshiki => draw_signs(&mut page, puzzle, &signs),
    }
    let is_killer = puzzle.boxes().is_some() && !puzzle.cages().is_empty();
    if is_killer {
        page.append(killer_outlines(puzzle, &cages));
    }

    let (captions, inset) =
        (captions(puzzle, &cages), if is_killer { 2 * PADDING - 2 } else { PADDING });
    for cell in puzzle.cells() {
        let (x, y) = corner(cell.row, cell.column);
        if let Some(caption) = captions.get(&cell) {
            let fits = |&size: &usize| text_width(caption, size) <= CELL - 2 * inset;
            let size = (1..=CLUE_SIZE).rfind(fits).unwrap_or(1);
            let clue = text((x + inset, y + inset + CLUE_SIZE / 2), size, caption);
            page.append(clue.set("text-anchor", "start").set("font-weight", "bold"));
        }
        let given = puzzle.digits().get(&cell).copied();
        if let Some(digit) = grid.map(|grid| grid[cell]).or(given) {
            let drop = if captions.is_empty() { 0 } else { PADDING };
            let numeral = text((x + CELL / 2, y + CELL / 2 + drop), DIGIT_SIZE, &digit.to_string());
            page.append(if given == Some(digit) {
                numeral.set("font-weight", "bold")
            } else {
                numeral.set("fill", ACCENT)
            });
        }
    }
    canvas::finish(&page)
}

fn draw_walls(page: &mut Document, size: usize, parts: &Partition) {
    let rules = |at| [[corner(at, 0), corner(at, size)], [corner(0, at), corner(size, at)]];
    page.append(strokes((0..=size).flat_map(rules), FAINT, 1));
    let walls = iproduct!(0..=size, 0..=size).flat_map(|(row, column)| {
        let across = parts.has_wall_above(row, column).then(|| corner(row, column + 1));
        let down = parts.has_wall_before(row, column).then(|| corner(row + 1, column));
        across.into_iter().chain(down).map(move |end| [corner(row, column), end])
    });
    page.append(strokes(walls, INK, WALL).set("stroke-linecap", "square"));
}

/// A dashed line just inside the walls of each cage.
fn killer_outlines(puzzle: &KenKen, cages: &Partition) -> Path {
    let (half, inset) = ((CELL / 2) as isize, PADDING as isize);
    let cells = puzzle.cages().iter().flat_map(|cage| &cage.cells);
    let sides = iproduct!(cells, [(0, -1), (1, 0), (0, 1), (-1, 0)]);
    let sides = sides.filter_map(|(&cell, (x, y)): (_, (isize, isize))| {
        let is_inside = |(x, y)| {
            let part =
                cages.part(cell.row.wrapping_add_signed(y), cell.column.wrapping_add_signed(x));
            part == cages.part(cell.row, cell.column)
        };
        // At its end a side turns inwards, runs straight on, or turns outwards.
        let end = |(along_x, along_y): (isize, isize)| {
            let length =
                match (is_inside((along_x, along_y)), is_inside((along_x + x, along_y + y))) {
                    (false, _) => half - inset,
                    (true, false) => half,
                    (true, true) => half + inset,
                };
            let out = half - inset;
            from_centre(cell, (x * out + along_x * length, y * out + along_y * length))
        };
        (!is_inside((x, y))).then(|| [end((y, x)), end((-y, -x))])
    });
    strokes(sides, MUTED, 1).set("stroke-dasharray", "4 3")
}

fn draw_signs(page: &mut Document, puzzle: &KenKen, signs: &Signs) {
    for Cell { row, column } in puzzle.cells() {
        let ((x, y), side) = (corner(row, column), CELL - 2 * SIGN_ROOM);
        let square = rectangle((x + SIGN_ROOM, y + SIGN_ROOM), (side, side), "none");
        page.append(square.set("stroke", INK).set("stroke-width", 2));
    }
    let chevrons = signs.between.iter().map(|(&(first, second), &order)| {
        // The point is towards the lesser cell.
        let (half, tip) = ((CELL / 2) as isize, SIGN.0 * order as isize);
        [(half - tip, -SIGN.1), (half + tip, 0), (half - tip, SIGN.1)].map(|(along, across)| {
            from_centre(
                first,
                if first.row == second.row { (along, across) } else { (across, along) },
            )
        })
    });
    page.append(strokes(chevrons.collect_vec(), INK, 2));
    for (at, sign) in signs.others.iter().enumerate() {
        let (x, y) = corner(puzzle.size(), 0);
        let line = text((x + SIGN_ROOM, y + at * LINE + LINE / 2), CLUE_SIZE, &sign.to_string());
        page.append(line.set("text-anchor", "start"));
    }
}

fn corner(row: usize, column: usize) -> Point {
    (MARGIN + column * CELL, MARGIN + row * CELL)
}

fn from_centre(cell: Cell, (right, down): (isize, isize)) -> Point {
    let (x, y) = corner(cell.row, cell.column);
    ((x + CELL / 2).saturating_add_signed(right), (y + CELL / 2).saturating_add_signed(down))
}
