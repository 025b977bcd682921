//! A puzzle in its standard text and in JSON. Both read back to the same puzzle.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::puzzle::Puzzle;
use crate::puzzle::digits::{self, Edge, HEIGHT, Piece, WIDTH};
use crate::puzzle::kenken::{Cage, Cell, KenKen, Operation};

pub const DIGITS_HEADER: &str = "iq-digits";

/// The puzzle in ASCII, with nothing of the text that it was read from.
pub fn write(puzzle: &Puzzle) -> String {
    match puzzle {
        Puzzle::KenKen(puzzle) => write_kenken(puzzle),
        Puzzle::Digits(puzzle) => {
            let sums = puzzle.clues().iter().map(|clue| format!("{clue}\n"));
            write_digits_board(puzzle.placed()) + &sums.collect::<String>()
        }
    }
}

fn write_kenken(puzzle: &KenKen) -> String {
    let free = free_cells(puzzle);
    let cages = puzzle.cages().iter().map(|cage| (cage.clue(), &cage.cells));
    let lines = cages.chain((!free.is_empty()).then(|| ("free".to_owned(), &free))).collect_vec();
    let width = lines.iter().map(|(clue, _)| clue.len()).max().unwrap_or(0);
    let lines =
        lines.iter().map(|(clue, cells)| format!("{clue:width$} {}\n", cells.iter().join(" ")));
    format!("kenken {}\n{}", puzzle.size(), lines.format(""))
}

fn free_cells(puzzle: &KenKen) -> Vec<Cell> {
    let is_caged = |cell: &Cell| puzzle.cages().iter().any(|cage| cage.cells.contains(cell));
    puzzle.cells().filter(|cell| !is_caged(cell)).collect()
}

/// The header and the drawing: a puzzle whose pieces are placed as on `board`.
fn write_digits_board(board: &digits::Board) -> String {
    let row = |y| (0..WIDTH).map(|x| drawing_symbol(board, y, x)).join(" ") + "\n";
    format!("{DIGITS_HEADER}\n{}", (0..HEIGHT).map(row).format(""))
}

/// What the drawing of a board has at a point.
pub fn drawing_symbol(board: &digits::Board, y: usize, x: usize) -> char {
    match Edge::at(y, x) {
        Some(edge) => board.piece_on(edge).map_or('.', Piece::symbol),
        None if y.is_multiple_of(2) => '+',
        None => ' ',
    }
}

/// Rows and columns count from 0.
pub fn to_json(puzzle: &Puzzle) -> Value {
    match puzzle {
        Puzzle::KenKen(puzzle) => {
            let cages = puzzle.cages().iter().map(cage_json).collect_vec();
            let mut object = json!({ "size": puzzle.size(), "cages": cages });
            let free = free_cells(puzzle);
            if !free.is_empty() {
                object["free"] = cells_json(&free);
            }
            object
        }
        Puzzle::Digits(puzzle) => {
            let sums = puzzle.clues().iter().map(sum_json).collect_vec();
            json!({ "board": puzzle.placed(), "sums": sums })
        }
    }
}

fn cage_json(cage: &Cage) -> Value {
    let op = match cage.operation {
        Operation::Given => String::new(),
        Operation::Shown(operator) => operator.symbol().to_string(),
        Operation::Hidden => "?".to_owned(),
    };
    json!({ "target": cage.target, "op": op, "cells": cells_json(&cage.cells) })
}

fn cells_json(cells: &[Cell]) -> Value {
    cells.iter().map(|cell| json!([cell.row, cell.column])).collect()
}

fn sum_json(clue: &digits::Clue) -> Value {
    let words = clue.markings.iter().map(|sides| sides.iter().map(|side| side.letter()).join(""));
    let square = [clue.square.row, clue.square.column];
    json!({ "sum": clue.sum, "square": square, "markings": words.collect_vec() })
}
