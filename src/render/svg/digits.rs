//! An IQ Digits board, with each edge drawn as the segment of a display.

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Group, Polygon};

use super::canvas::{self, FAINT, INK, MARGIN, MUTED, PAPER, Point, strokes, text};
use crate::puzzle::digits::{Board, Clue, Digits, Edge, HEIGHT, Side, WIDTH};
use crate::render::palette;

/// From a vertex to the middle of an edge.
const STEP: usize = 52;
/// Half the thickness of a segment.
const BEVEL: usize = 12;
/// Between the tip of a segment and its vertex.
const GAP: usize = 2;
/// From the middle of a square to its markings.
const MARKING_REACH: usize = 32;
/// How far a marking stops short of a corner that its piece does not turn.
const MARKING_GAP: usize = 10;

/// The pieces that the puzzle places are outlined.
pub fn draw(puzzle: &Digits, board: &Board) -> String {
    let (right, bottom) = point(HEIGHT - 1, WIDTH - 1);
    let size = (right + BEVEL + MARGIN, bottom + BEVEL + MARGIN);
    let mut page = canvas::page("An IQ Digits board", size);
    for edge in Edge::all() {
        let Some(piece) = board.piece_on(edge) else {
            page.append(segment(edge).set("fill", PAPER).set("stroke", FAINT));
            continue;
        };
        let shape = segment(edge).set("fill", palette::hex(piece));
        let is_given = puzzle.placed().edges_of(piece).contains(edge);
        page.append(if is_given { shape.set("stroke", INK).set("stroke-width", 2) } else { shape });
        page.append(text(middle(edge), 17, &piece.to_string()).set("font-weight", "bold"));
    }
    // A square may have its sum twice, once with markings, and that one comes last.
    for clue in puzzle.clues().iter().rev().unique_by(|clue| clue.square) {
        page.append(sum(clue));
    }
    canvas::finish(&page)
}

fn point(y: usize, x: usize) -> Point {
    (MARGIN + BEVEL + x * STEP, MARGIN + BEVEL + y * STEP)
}

fn middle(edge: Edge) -> Point {
    let (y, x) = edge.position();
    point(y, x)
}

fn segment(edge: Edge) -> Polygon {
    let turned = |(x, y)| if edge.is_horizontal() { (x, y) } else { (y, x) };
    let (along, across) = turned(middle(edge));
    let (start, end) = (along - STEP + GAP, along + STEP - GAP);
    let corners = [
        (start, across),
        (start + BEVEL, across - BEVEL),
        (end - BEVEL, across - BEVEL),
        (end, across),
        (end - BEVEL, across + BEVEL),
        (start + BEVEL, across + BEVEL),
    ];
    Polygon::new().set("points", corners.map(turned).to_vec())
}

/// The sum, and a stroke along the sides of each marking. The letters under the sum say what
/// strokes cannot: that one piece covers two opposite sides.
fn sum(clue: &Clue) -> Group {
    let (x, y) = point(2 * clue.square.row + 1, 2 * clue.square.column + 1);
    let total = |y| text((x, y), 26, &clue.sum.to_string()).set("font-weight", "bold");
    if clue.markings.is_empty() {
        return Group::new().add(total(y));
    }
    let runs =
        clue.markings.iter().flat_map(|sides| sides.iter().map(|&it| mark((x, y), it, sides)));
    let words = clue.markings.iter().map(|sides| sides.iter().map(|side| side.letter()).join(""));
    Group::new()
        .add(strokes(runs, INK, 3).set("stroke-linecap", "round"))
        .add(total(y - 6))
        .add(text((x, y + 17), 10, &words.format(" · ").to_string()).set("fill", MUTED))
}

/// The stroke along one of the sides that a piece covers.
fn mark((x, y): Point, side: Side, covered: &[Side]) -> [Point; 2] {
    let reach = |towards| MARKING_REACH - if covered.contains(&towards) { 0 } else { MARKING_GAP };
    let across = |y| [(x - reach(Side::West), y), (x + reach(Side::East), y)];
    let down = |x| [(x, y - reach(Side::North)), (x, y + reach(Side::South))];
    match side {
        Side::North => across(y - MARKING_REACH),
        Side::South => across(y + MARKING_REACH),
        Side::West => down(x - MARKING_REACH),
        Side::East => down(x + MARKING_REACH),
    }
}
