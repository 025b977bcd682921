//! Pictures of Sudokus, Futoshikis and problems.

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use qcage::render::{board, svg};

use crate::native::solutions;
use crate::syntax::read;

const TEXTS: [&str; 4] = [
    "sudoku 6\n1..... ...... ...... ...2.. ...... .....3",
    "sudoku 4\n1... .... .... ....\n6+ r1c2 r1c3 r2c3\n7+ r3c1 r4c1",
    "futoshiki 3\n... ... ..3\nr1c1 < r1c2\nr2c2 < r1c2\nr2c2 < r3c3",
    "problem\nvar a long in -1..10\na + long == 9\na < 0",
];

#[test]
fn the_terminal_shows_boxes_cages_signs_and_values() {
    let mut pictures = TEXTS.map(|text| board(&read(text), None)).concat();
    pictures += &board(&read(TEXTS[3]), solutions(&read(TEXTS[3])).first());
    assert_snapshot!(strip_str(&pictures));
}

#[test]
fn an_svg_has_the_givens_and_then_the_answer() {
    let numbers = |picture: String| picture.lines().filter(|it| it.parse::<i64>().is_ok()).count();
    for (text, blank, solved) in [(TEXTS[1], 3, 18), (TEXTS[2], 1, 9), (TEXTS[3], 0, 2)] {
        let puzzle = read(text);
        let pictures = [None, solutions(&puzzle).first()].map(|it| svg::puzzle(&puzzle, it));
        assert_eq!(pictures.map(numbers), [blank, solved], "{text}");
    }
}
