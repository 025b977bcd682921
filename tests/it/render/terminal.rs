use anstream::adapter::strip_str;
use insta::assert_snapshot;
use itertools::Itertools;
use qcage::puzzle::{Board, Puzzle};
use qcage::render::{Histogram, Outcome, board};

use super::{ODD_KENKEN, full_digits_board, grid};
use crate::syntax::{DIGITS, read};

fn plain(styled: String) -> String {
    strip_str(&styled).to_string()
}

fn histogram(outcomes: &[Outcome]) -> String {
    Histogram::of_boards(outcomes).to_string()
}

fn outcome(board: &Board, count: u64, valid: bool) -> Outcome<'_> {
    Outcome { board: Some(board), count, probability: None, valid, objective: None }
}

#[test]
fn a_solved_kenken_has_walls_clues_and_digits() {
    let puzzle = read("kenken 3\n3* r1c1 r1c2 r2c1\n1- r1c3 r2c3\n8? r2c2 r3c1 r3c2 r3c3");
    assert_snapshot!(plain(board(&puzzle, Some(&grid("312 123 231")))), @"
    ┌───────────┬─────┐
    │3×         │1−   │
    │  3     1  │  2  │
    │     ┌─────┤     │
    │     │8?   │     │
    │  1  │  2  │  3  │
    ├─────┘     └─────┤
    │                 │
    │  2     3     1  │
    └─────────────────┘
    ");
}

#[test]
fn the_parts_of_a_cage_name_the_cell_with_its_clue() {
    assert_snapshot!(plain(board(&read(ODD_KENKEN), None)), @"
    ┌──────────────┬─────┐
    │1234567×      │1−   │
    │              │     │
    │        ·     ├─────┤
    │              │2    │
    │              │     │
    ├────────┬─────┼─────┤
    │(r1c3)  │     │     │
    │        │     │     │
    └────────┴─────┴─────┘
    ");
}

#[test]
fn without_colour_a_digits_board_is_its_own_input() {
    assert_eq!(plain(board(&read(DIGITS), None)), DIGITS);
    let full = full_digits_board();
    let Puzzle::Digits(again) = read(&plain(board(&read("iq-digits"), Some(&full)))) else {
        panic!("read as KenKen")
    };
    assert_eq!(Board::Digits(*again.placed()), full);
}

#[test]
fn each_piece_has_a_colour_of_its_own() {
    let picture = board(&read("iq-digits"), Some(&full_digits_board()));
    let painted = picture.split("\x1b[48;5;").skip(1).filter_map(|span| {
        let (colour, text) = span.split_once('m')?;
        Some((text.trim_start().chars().next().filter(char::is_ascii_digit)?, colour))
    });
    let pairs = painted.unique().collect_vec();
    assert_eq!(pairs.len(), 10);
    assert!(pairs.iter().map(|(_, colour)| colour).all_unique());
}

#[test]
fn bars_are_labelled_as_boards() {
    let (right, wrong) = (grid("12 21"), grid("21 12"));
    let unnamed =
        Outcome { board: None, count: 1, probability: None, valid: false, objective: None };
    let outcomes = [outcome(&right, 900, true), outcome(&wrong, 99, false), unnamed];
    assert_snapshot!(plain(histogram(&outcomes)), @"
    1 2 / 2 1  900  90.0% ████████████████ solution
    2 1 / 1 2   99   9.9% █▉
    no board     1   0.1% ▏
    ");
}

#[test]
fn outcomes_that_do_not_fit_are_summed_by_validity() {
    let tall = grid("12345 23451 34512 45123 51234");
    let outcomes = (1..=8).rev().map(|count| outcome(&tall, count, count % 2 == 0)).collect_vec();
    assert_snapshot!(plain(histogram(&outcomes)), @"
    1 2 3 4 5  8  22.2% ██████████████▎ solution
    2 3 4 5 1
    3 4 5 1 2
    4 5 1 2 3
    5 1 2 3 4

    1 2 3 4 5  7  19.4% ████████████▌
    2 3 4 5 1
    3 4 5 1 2
    4 5 1 2 3
    5 1 2 3 4

    1 2 3 4 5  6  16.7% ██████████▊ solution
    2 3 4 5 1
    3 4 5 1 2
    4 5 1 2 3
    5 1 2 3 4

    2 more     6  16.7% ██████████▊ solution

    3 more     9  25.0% ████████████████
    ");
}

#[test]
fn extreme_counts_are_drawn() {
    let board = grid("1");
    assert_eq!(histogram(&[]), "");
    assert!(histogram(&[outcome(&board, 0, false)]).contains("0   0.0%"));
    assert!(histogram(&[outcome(&board, u64::MAX, false); 20]).contains(" 50.0%"));
}
