//! A puzzle in its standard text and in JSON. Both read back to the same puzzle.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::puzzle::Puzzle;
use crate::puzzle::digits::{self, Edge, HEIGHT, Piece, WIDTH};
use crate::puzzle::kenken::{BoxShape, Cage, Cell, KenKen, Operation, Rules};
use crate::puzzle::problem::{Declaration, Line, Meaning, NameId, Problem, keyword};

pub const DIGITS_HEADER: &str = "iq-digits";

/// The puzzle with nothing of the text that it was read from, but a problem's names. A bound on an
/// objective is no part of it.
pub fn write(puzzle: &Puzzle) -> String {
    match puzzle {
        Puzzle::KenKen(puzzle) => write_grid(puzzle),
        Puzzle::Problem(problem) => write_problem(problem),
        Puzzle::Digits(puzzle) => {
            let sums = puzzle.clues().iter().map(|clue| format!("{clue}\n"));
            write_digits_board(puzzle.placed()) + &sums.collect::<String>()
        }
    }
}

fn write_grid(puzzle: &KenKen) -> String {
    let size = puzzle.size();
    let header = match puzzle.rules() {
        Rules::KenKen => format!("kenken {size}"),
        Rules::Sudoku(boxes) if BoxShape::usual(size) == Some(boxes) => format!("sudoku {size}"),
        Rules::Sudoku(BoxShape { rows, columns }) => format!("sudoku {size} {rows}x{columns}"),
        Rules::Futoshiki => format!("futoshiki {size}"),
    };
    let signs = puzzle.inequalities().iter().map(|sign| format!("{sign}\n"));
    format!("{header}\n{}{}{}", write_givens(puzzle), write_cages(puzzle), signs.format(""))
}

fn write_givens(puzzle: &KenKen) -> String {
    if puzzle.digits().is_empty() {
        return String::new();
    }
    let width = puzzle.size().to_string().len();
    let symbol = |digit: u32| if digit == 0 { ".".to_owned() } else { digit.to_string() };
    let line =
        |row: Vec<u32>| row.into_iter().map(|it| format!("{:>width$}", symbol(it))).join(" ");
    given_rows(puzzle).into_iter().map(|row| line(row) + "\n").collect()
}

/// An empty cell is 0.
fn given_rows(puzzle: &KenKen) -> Vec<Vec<u32>> {
    let digit = |row, column| puzzle.digits().get(&Cell { row, column }).copied().unwrap_or(0);
    let row = |row| (0..puzzle.size()).map(|column| digit(row, column)).collect();
    (0..puzzle.size()).map(row).collect()
}

fn write_problem(problem: &Problem) -> String {
    let writer = problem.writer();
    let declared = problem.declarations().iter().zip((0..).map(NameId));
    let by_range = declared.chunk_by(|(it, _)| it.range());
    let declarations = by_range.into_iter().map(|(range, chunk)| match range {
        Some(range) => {
            format!("var {} in {range}", chunk.map(|(_, id)| writer.name(id)).format(" "))
        }
        None => chunk.map(|(_, id)| writer.line(Line::Declaration(id))).join("\n"),
    });
    let rest = problem.lines().filter(|line| !matches!(line, Line::Declaration(_)));
    format!("problem\n{}\n", declarations.chain(rest.map(|line| writer.line(line))).format("\n"))
}

fn problem_json(problem: &Problem) -> Value {
    let writer = problem.writer();
    let variables =
        problem.declarations().iter().map(|Declaration { name, meaning }| match meaning {
            Meaning::Range(it) => {
                json!({ "name": name, "lowest": it.lowest, "highest": it.highest })
            }
            Meaning::Computed(it) => {
                json!({ "name": name, "value": writer.expression(it).to_string() })
            }
        });
    let constraints = (0..problem.statements().len()).map(|at| writer.line(Line::Statement(at)));
    let mut object = json!({
        "kind": "problem",
        "variables": variables.collect_vec(),
        "constraints": constraints.collect_vec(),
    });
    if let Some(objective) = problem.objective() {
        object[keyword(objective.sense)] = writer.expression(&objective.value).to_string().into();
    }
    object
}

fn write_cages(puzzle: &KenKen) -> String {
    let free = free_cells(puzzle);
    let cages = puzzle.cages().iter().map(|cage| (cage.clue(), &cage.cells));
    let lines = cages.chain((!free.is_empty()).then(|| ("free".to_owned(), &free))).collect_vec();
    let width = lines.iter().map(|(clue, _)| clue.len()).max().unwrap_or(0);
    lines
        .iter()
        .map(|(clue, cells)| format!("{clue:width$} {}\n", cells.iter().join(" ")))
        .collect()
}

/// Only a KenKen has to list the cells that are in no cage.
fn free_cells(puzzle: &KenKen) -> Vec<Cell> {
    if puzzle.rules() != Rules::KenKen {
        return vec![];
    }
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
        Puzzle::KenKen(puzzle) => grid_json(puzzle),
        Puzzle::Problem(problem) => problem_json(problem),
        Puzzle::Digits(puzzle) => {
            let sums = puzzle.clues().iter().map(sum_json).collect_vec();
            json!({ "board": puzzle.placed(), "sums": sums })
        }
    }
}

fn grid_json(puzzle: &KenKen) -> Value {
    let (size, cages) = (puzzle.size(), puzzle.cages().iter().map(cage_json).collect_vec());
    match (puzzle.rules(), free_cells(puzzle)) {
        (Rules::KenKen, free) if free.is_empty() => json!({ "size": size, "cages": cages }),
        (Rules::KenKen, free) => json!({ "size": size, "cages": cages, "free": cells_json(&free) }),
        (Rules::Sudoku(BoxShape { rows, columns }), _) => json!({
            "kind": "sudoku",
            "size": size,
            "box": [rows, columns],
            "givens": given_rows(puzzle),
            "cages": cages,
        }),
        (Rules::Futoshiki, _) => {
            let signs = puzzle.inequalities().iter();
            let signs = signs.map(
                |it| json!({ "less": cell_json(&it.less), "greater": cell_json(&it.greater) }),
            );
            json!({
                "kind": "futoshiki",
                "size": size,
                "givens": given_rows(puzzle),
                "inequalities": signs.collect_vec(),
            })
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
    cells.iter().map(cell_json).collect()
}

fn cell_json(cell: &Cell) -> Value {
    json!([cell.row, cell.column])
}

fn sum_json(clue: &digits::Clue) -> Value {
    let words = clue.markings.iter().map(|sides| sides.iter().map(|side| side.letter()).join(""));
    let square = [clue.square.row, clue.square.column];
    json!({ "sum": clue.sum, "square": square, "markings": words.collect_vec() })
}
