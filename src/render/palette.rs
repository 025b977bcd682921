//! A colour for each IQ Digits piece, light enough to carry black text.

use anstyle::Ansi256Color;

use crate::puzzle::digits::{PIECES, Piece};

/// Red, green and blue from 0 to 5: the colour cube that nearly every terminal has.
const CUBE_POINTS: [[u8; 3]; PIECES] = [
    [4, 4, 4],
    [4, 3, 2],
    [5, 3, 0],
    [5, 5, 1],
    [3, 5, 1],
    [0, 4, 3],
    [3, 5, 5],
    [1, 3, 5],
    [4, 3, 5],
    [5, 2, 2],
];

pub fn terminal(piece: Piece) -> Ansi256Color {
    let [red, green, blue] = CUBE_POINTS[piece.index()];
    Ansi256Color(16 + 36 * red + 6 * green + blue)
}

/// The colour that xterm shows for [`terminal`].
pub fn hex(piece: Piece) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = CUBE_POINTS[piece.index()].map(level);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
