//! The model, the puzzles' rules, the native solver, and what is built on it.

mod advice;
mod generate;
mod learning;
mod model;
mod optimise;
pub mod problems;
mod puzzle;
mod solver;

use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qcage::model::Operator;
use qcage::native::{self, Limits};
use qcage::puzzle::digits::{self, Clue, Digits, Square};
use qcage::puzzle::kenken::{Cage, Grid, KenKen, Operation};
use qcage::puzzle::{Board, Given, Puzzle};
use qcage::{Source, Unwatched, syntax};

fn parse(text: &str) -> Puzzle {
    let source = Source::from_bytes("test", text.as_bytes());
    syntax::parse(&source, &Default::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/examples/{name}.puzzle", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn example(name: &str) -> Puzzle {
    parse(&example_text(name))
}

/// Every solution, each checked by the puzzle's own rules.
pub fn solutions(puzzle: &Puzzle) -> Vec<Board> {
    let limits = Limits { keep: usize::MAX, ..Limits::default() };
    let all = native::solve(&puzzle.model(), &limits, &Unwatched).unwrap();
    assert!(all.complete);
    assert_eq!(all.count, all.found.len() as u64);
    assert!(all.found.is_sorted_by(|a, b| a < b), "a solution was found twice");
    let boards: Vec<_> = all.found.iter().map(|values| puzzle.board(values)).collect();
    assert!(boards.iter().all(|board| puzzle.is_solved_by(board)));
    boards
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Every Latin square of a size, found without the solver.
fn latin_squares(size: usize) -> Vec<Grid> {
    let orders = (1..=size as u32).permutations(size).collect_vec();
    let mut squares: Vec<Vec<Vec<u32>>> = vec![vec![]];
    for _ in 0..size {
        let longer = squares.iter().cartesian_product(&orders).filter(|(rows, next)| {
            rows.iter().all(|row| row.iter().zip(*next).all(|(above, digit)| above != digit))
        });
        squares = longer.map(|(rows, next)| rows.iter().chain([next]).cloned().collect()).collect();
    }
    squares.into_iter().map(|rows| Grid { rows }).collect()
}

static LATIN_SQUARES: LazyLock<Vec<Vec<Grid>>> =
    LazyLock::new(|| (0..=4).map(latin_squares).collect());

/// Every way to fill the IQ Digits board.
static FULL_BOARDS: LazyLock<Vec<digits::Board>> = LazyLock::new(|| {
    let boards = solutions(&Puzzle::Digits(Digits::default())).into_iter();
    boards
        .filter_map(|board| if let Board::Digits(board) = board { Some(board) } else { None })
        .collect()
});

/// Every board that keeps the rules of the puzzle's kind, whatever it gives.
fn candidates(puzzle: &Puzzle) -> Vec<Board> {
    match puzzle {
        Puzzle::KenKen(puzzle) => {
            LATIN_SQUARES[puzzle.size()].iter().cloned().map(Board::KenKen).collect()
        }
        Puzzle::Digits(_) => FULL_BOARDS.iter().copied().map(Board::Digits).collect(),
        Puzzle::Problem(_) => unreachable!("`problems` tests these"),
    }
}

/// A grid of up to 4×4 with scattered cages and free cells. Most clues are read off one square.
fn any_kenken() -> impl Strategy<Value = Puzzle> {
    use Operator::{Add, Divide, Multiply, Subtract};
    let operator = prop::sample::select(vec![Add, Subtract, Multiply, Divide]);
    let clue = (operator, prop::bool::weighted(0.2), prop::bool::weighted(0.1));
    let labels = prop::collection::vec(0..8_usize, 16);
    let size = prop::sample::select(vec![1, 2, 3, 3, 4, 4, 4, 4]);
    (size, any::<prop::sample::Index>(), labels, prop::collection::vec(clue, 2..8)).prop_map(
        |(size, square, labels, clues)| {
            let Grid { rows } = square.get(&LATIN_SQUARES[size]);
            let cages = clues.into_iter().enumerate().filter_map(
                |(label, (operator, is_hidden, is_wrong))| {
                    let cells = KenKen::new(size, vec![]).cells().zip(&labels);
                    let cells =
                        cells.filter(|&(_, &own)| own == label).map(|(cell, _)| cell).collect_vec();
                    let digits = cells.iter().map(|cell| u64::from(rows[cell.row][cell.column]));
                    let target = digits.sorted().rev().reduce(|so_far, digit| match operator {
                        Add => so_far + digit,
                        Subtract => so_far.saturating_sub(digit),
                        Multiply => so_far * digit,
                        Divide => so_far / digit,
                    })?;
                    let operation =
                        if is_hidden { Operation::Hidden } else { Operation::Shown(operator) };
                    Some(Cage { target: target + u64::from(is_wrong), operation, cells })
                },
            );
            Puzzle::KenKen(KenKen::new(size, cages.collect()))
        },
    )
}

/// Pieces and clues, with and without markings, read off one board or now and then off another.
fn any_digits() -> impl Strategy<Value = Puzzle> {
    let index = any::<prop::sample::Index>;
    let pick = (0..3, index(), prop::option::weighted(0.25, index()));
    (index(), prop::collection::vec(pick, 1..7)).prop_map(|(usual, picks)| {
        let givens = picks.into_iter().map(|(kind, which, other)| {
            let board = other.unwrap_or(usual).get(&FULL_BOARDS);
            let clue = Clue::read_from(board, *which.get(&Square::all().collect_vec()));
            let &(piece, edges) = which.get(&board.pieces().collect_vec());
            match kind {
                0 => Given::Piece(piece, edges),
                1 => Given::Clue(clue),
                _ => Given::Clue(Clue { markings: vec![], ..clue }),
            }
        });
        let givens = givens.unique_by(|given| given.to_string()).collect_vec();
        Puzzle::Digits(givens.iter().collect())
    })
}
