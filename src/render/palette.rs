//! Colours for IQ Digits pieces and for the vertices of a graph, light enough to carry black text.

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
    hex_of(CUBE_POINTS[piece.index()])
}

/// The colour of a graph's vertex. The first few are far apart. Later ones step through the
/// cube's 64 light points.
pub fn of_colouring(colour: usize) -> String {
    const ORDER: [usize; PIECES] = [7, 2, 4, 8, 3, 9, 6, 1, 5, 0];
    let light = [1, 4, 16].map(|unit| 2 + (colour % 64 * 27 / unit % 4) as u8);
    hex_of(ORDER.get(colour).map_or(light, |&piece| CUBE_POINTS[piece]))
}

fn hex_of(point: [u8; 3]) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = point.map(level);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
