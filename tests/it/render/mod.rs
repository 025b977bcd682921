//! Tests of `render`.

mod general;
mod pictures;
mod terminal;

use qcage::puzzle::kenken::Grid;
use qcage::puzzle::{Board, Puzzle};

use crate::syntax::read;

/// A cage in two parts, a long clue, a given and free cells.
const ODD_KENKEN: &str = "kenken 3
    1234567* r1c1 r1c2 r2c1 r2c2
    1-       r1c3 r3c1
    2        r2c3
    free     r3c2 r3c3";

/// The solution of SmartGames' challenge 1.
fn full_digits_board() -> Board {
    let json = r#"{"h": ["84499", "84297", "83025", ".3065", ".3665"],
                   "v": ["884999", "882227", "130057", "136665"]}"#;
    let Puzzle::Digits(puzzle) = read(json) else { panic!("read as KenKen") };
    Board::Digits(*puzzle.placed())
}

fn grid(rows: &str) -> Board {
    let row = |row: &str| row.chars().map(|digit| digit.to_digit(10).unwrap()).collect();
    Board::KenKen(Grid { rows: rows.split(' ').map(row).collect() })
}
