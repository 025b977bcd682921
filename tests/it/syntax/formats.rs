//! Every format gives the same puzzle. A circuit is made from the puzzle alone.

use proptest::prelude::*;
use qcage::puzzle::Puzzle;
use qcage::syntax::{Letters, is_inline_puzzle, to_json, write};

use super::{dialects, random, read, refusal, try_read};

fn assert_round_trips(puzzle: &Puzzle) {
    assert_eq!(&read(&write(puzzle)), puzzle);
    assert_eq!(&read(&to_json(puzzle).to_string()), puzzle);
    assert_eq!(&read(&format!("{:#}", to_json(puzzle))), puzzle);
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn kenken_round_trips(size in 1..=12_usize, seed: u64) {
        assert_round_trips(&Puzzle::KenKen(random::kenken(size, seed)));
        assert_round_trips(&Puzzle::KenKen(random::unusual_kenken(size, seed)));
    }

    #[test]
    fn digits_round_trips(seed: u64) {
        assert_round_trips(&Puzzle::Digits(random::digits(seed)));
    }

    #[test]
    fn every_dialect_gives_the_same_puzzle(size in 2..=10_usize, seed: u64) {
        let puzzle = random::kenken(size, seed);
        for dialects::Sample { text, letters } in dialects::all(&puzzle) {
            match try_read(&text, letters) {
                Ok(found) => assert_eq!(write(&found), write(&Puzzle::KenKen(puzzle.clone())), "{text}"),
                // A grid of givens shows too little of its format.
                Err(_) if puzzle.cages().len() == size * size => {}
                Err(error) => panic!("{text}\n{error}"),
            }
        }
    }
}

#[test]
fn the_largest_grid_round_trips() {
    assert_round_trips(&Puzzle::KenKen(random::kenken(32, 0)));
}

#[test]
fn the_order_of_cages_and_cells_is_no_part_of_a_puzzle() {
    let puzzle = read("kenken 2\n3+ r1c1 r1c2\n2 r2c1\n1 r2c2");
    assert_eq!(read("kenken 2\n1+ r2c2\n3+ r1c2 r1c1\n2= r2c1"), puzzle);
    assert_eq!(read("boxes = [(3, '+', [0, 1]), (1, '', [3]), (2, '', [2])]"), puzzle);
}

#[test]
fn operators_have_many_spellings() {
    let with = |operator: &str| read(&format!("kenken 2\n0{operator} r1c1 r2c2\nfree r1c2 r2c1"));
    for spellings in ["+ add PLUS", "- − – Sub", "* x X × mult", "/ ÷ div"] {
        let symbol = &spellings[..1];
        for spelling in spellings.split(' ') {
            assert!(write(&with(spelling)).contains(&format!("0{symbol}")), "{spelling}");
        }
    }
}

#[test]
fn letters_are_never_guessed() {
    let cages = "+ 3 A1 A2\n* 2 B1 B2";
    let by_rows = read("kenken 2\n3+ r1c1 r1c2\n2* r2c1 r2c2");
    let by_columns = read("kenken 2\n3+ r1c1 r2c1\n2* r1c2 r2c2");
    assert!(refusal(cages).contains("--letters"));
    assert_eq!(try_read(cages, Some(Letters::Rows)).unwrap(), by_rows);
    assert_eq!(try_read(cages, Some(Letters::Columns)).unwrap(), by_columns);
    // NekNek's size line settles it, but no other comment does, and the flag outranks it.
    assert_eq!(read(&format!("# 2\n{cages}")), by_rows);
    assert!(refusal(&format!("# 17\n{cages}")).contains("--letters"));
    assert_eq!(try_read(format!("# 2\n{cages}"), Some(Letters::Columns)).unwrap(), by_columns);
}

#[test]
fn a_digit_is_a_label_only_if_it_has_a_clue() {
    assert_eq!(read("a a\n2 1\na: 3+"), read("kenken 2\n3+ r1c1 r1c2\n2 r2c1\n1 r2c2"));
    assert_eq!(read("1 1\n2 2\n1: 3+\n2: 2x"), read("kenken 2\n3+ r1c1 r1c2\n2* r2c1 r2c2"));
}

#[test]
fn a_label_s_operator_may_be_quoted() {
    assert_eq!(read("a a\nb c\na: 3 'add'\nb: 2 ''\nc '=' 1"), read("a a\n2 1\na: 3+"));
}

#[test]
fn a_grid_of_clues_may_hide_its_operators() {
    assert_eq!(read("2 2\n3 .\n2 -\n1 1\n2 2"), read("kenken 2\n3? r1c1 r1c2\n2? r2c1 r2c2"));
}

#[test]
fn the_answer_below_the_cages_is_skipped() {
    let cages = "3\n2\n+ 6 0,0 0,1 0,2\n+ 12 1,0 1,1 1,2 2,0 2,1 2,2";
    assert_eq!(read(&format!("{cages}\nSolution:\n1 2 3\n2 3 1\n3 1 2")), read(cages));
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    let floats = r#"{"size": 1.0, "cages": [{"target": 1.0, "op": "", "cells": [[0.0, 0.0]]}]}"#;
    assert_eq!(read(floats), read("kenken 1\n1 r1c1"));
    let with = |target| format!("[({target}, '/', [0, 1]), (3, '+', [2, 3])]");
    assert_eq!(read(&with("2.0")), read(&with("2")));
    assert!(refusal(&with("2.5")).contains("needed a whole number"));
}

#[test]
fn keen_has_a_run_without_a_wall() {
    let Puzzle::KenKen(puzzle) = read("5:yo,a75") else { panic!("read as IQ Digits") };
    assert_eq!(puzzle.cages()[0].cells.len(), 25);
}

#[test]
fn paths_are_not_keen_ids() {
    assert!(["3:a__c_b_,m3s1a8", "6dnm:a_", "4de#123"].into_iter().all(is_inline_puzzle));
    assert!(!["4x4.puzzle", r"C:\a_b.txt", "12:30.txt", "-"].into_iter().any(is_inline_puzzle));
}
