//! An IQ Digits board in the language's own drawing, so that without colour it is valid input.

use anstyle::{Ansi256Color, Style};
use itertools::Itertools;

use super::styled;
use crate::puzzle::digits::{Board, Digits, Edge, HEIGHT, Piece, WIDTH};
use crate::render::palette;
use crate::syntax::{DIGITS_HEADER, drawing_symbol};

/// Unlike the first sixteen colours, no theme changes this one.
const BLACK: Ansi256Color = Ansi256Color(16);

pub fn draw(puzzle: &Digits, board: &Board) -> String {
    let sums = puzzle.clues().iter().map(ToString::to_string);
    let lines = [DIGITS_HEADER.to_owned()].into_iter().chain(lines(board)).chain(sums);
    lines.map(|line| line + "\n").collect()
}

pub fn lines(board: &Board) -> impl Iterator<Item = String> {
    let line = |y| (0..WIDTH).map(|x| point(board, y, x)).collect();
    (0..HEIGHT).map(line)
}

/// The spaces between points go with the horizontal edges, which makes each piece one stroke.
fn point(board: &Board, y: usize, x: usize) -> String {
    let symbol = drawing_symbol(board, y, x);
    let text = if x % 2 == 1 { format!(" {symbol} ") } else { symbol.to_string() };
    let piece = match Edge::at(y, x) {
        Some(edge) => board.piece_on(edge),
        None if y.is_multiple_of(2) => piece_through(board, y, x),
        None => return text,
    };
    styled(piece.map_or(Style::new().dimmed(), |piece| BLACK.on(palette::terminal(piece))), text)
}

/// The piece that has a vertex to itself: where two turn a corner, neither does.
fn piece_through(board: &Board, y: usize, x: usize) -> Option<Piece> {
    let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
    let pieces = around.into_iter().filter_map(|(y, x)| board.piece_on(Edge::at(y, x)?));
    pieces.duplicates().exactly_one().ok()
}
