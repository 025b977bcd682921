//! What each kind of mistake is told.

use insta::assert_snapshot;
use itertools::Itertools;

use super::{DIGITS, refusal};

/// One snapshot holds the messages for several texts, each under its name.
fn assert_messages(snapshot: &str, cases: &[(&str, &str)]) {
    let messages = cases.iter().map(|(name, text)| format!("=== {name}\n{}\n", refusal(text)));
    assert_snapshot!(snapshot, messages.format("\n").to_string(), "messages");
}

/// An IQ Digits board with these lines at the top, and nothing below them.
fn board(top: &str) -> String {
    let empty = ["+ . + . + . + . + . +", ".   .   .   .   .   ."].into_iter().cycle().take(9);
    let lines = top.lines().map(str::trim).chain(empty.skip(top.lines().count()));
    format!("iq-digits\n{}", lines.format("\n"))
}

#[test]
fn cage_lines() {
    assert_messages(
        "cage_lines",
        &[
            ("a syntax error", "kenken 2\n3+ r1c1 r1x2\n3+ r2c1 r2c2"),
            ("an unknown operator", "kenken 2\n3% r1c1 r1c2\n3+ r2c1 r2c2"),
            ("no operator", "kenken 2\n3 r1c1 r1c2\n3+ r2c1 r2c2"),
            ("no target", "kenken 2\n+ r1c1 r1c2\n3+ r2c1 r2c2"),
            ("no cells", "kenken 1\n3+\n1 r1c1"),
            ("outside the grid", "kenken 2\n3+ r1c1 r1c3\n3+ r0c1 r2c2"),
            ("in two cages", "kenken 2\n3+ r1c1 r1c2\n2 r2c1\n3+ r2c2 r1c2"),
            ("in two distant cages", "kenken 2\n1 r1c1\n2 r1c2\n2 r2c1\n3+ r2c2 r1c1"),
            ("in no cage", "kenken 2\n3+ r1c1 r1c2\n2 r2c1"),
            ("a huge target", "kenken 2\n99999999999999999999999* r1c1 r1c2\n3+ r2c1 r2c2"),
            ("several at once", "kenken 2\n3 r1c1 r1c2\n3+ r2c1 r2c9\n1- r2c2 oops"),
            ("two cages in a line", "kenken 2\n3+ r1c1 r1c2 3+ r2c1 r2c2"),
            ("mixed notations", "kenken 2\n3+ r1c1 r1c2\n3+ r2c1 B2"),
            ("ambiguous letters", "2\n3+ A1 A2\n3+ B1 B2"),
            ("half a pair", "2\n3+ 0,0 0,1\n3+ 1,0 1,1 1"),
            ("only numbers", "2\n3 2 0 1\n3 2 2 3"),
        ],
    );
}

#[test]
fn whole_files() {
    assert_messages(
        "whole_files",
        &[
            ("empty", "# nothing\n"),
            ("binary", "PK\x03\x04\0\0"),
            ("another kind of file", "OPENQASM 2.0;\nqreg q[2];\nh q[0];"),
            ("no size", "3+ r1c1 r1c2\n3+ r2c1 r2c2"),
            ("a header without a size", "kenken\n3+ r1c1 r1c2\n3+ r2c1 r2c2"),
            ("a misspelt header", "kenkne 2\n3+ r1c1 r1c2\n3+ r2c1 r2c2"),
            ("size zero", "kenken 0"),
            ("not square", "kenken 2x3"),
            ("no cages", "kenken 4"),
            ("two puzzles", "kenken 1\n1 r1c1\nkenken 1\n1 r1c1"),
            ("not UTF-8", "kenken 2\n2\u{fffd} r1c1 r1c2\n3+ r2c1 r2c2"),
        ],
    );
}

#[test]
fn label_grids() {
    assert_messages(
        "label_grids",
        &[
            ("a short row", "a a b\nc b\nc d d\na: 3+  b: 6*  c: 3*  d: 1-"),
            ("a missing row", "a a b\nc b b\na: 3+  b: 6*  c: 3"),
            ("the wrong size", "kenken 3\na a\nb b\na: 3+  b: 3+"),
            ("no clue", "a a\nb b\na: 3+"),
            ("the wrong case", "a a\nb b\na: 3+\nB: 3+"),
            ("two clues", "a a\nb b\na: 3+\nb: 3+\na: 2*"),
            ("a bad clue", "a a\nb b\na: 3+\nb: three"),
            ("no grid", "a: 3+\nb: 3+"),
            ("inline, with no clue and two", "a.3+,a.2*\nb,b"),
        ],
    );
}

#[test]
fn lists() {
    assert_messages(
        "lists",
        &[
            ("an open bracket", "boxes = [(3, '+', [0, 1]),\n  (3, '+', [2, 3])\n"),
            ("a missing comma", "boxes = [(3, '+', [0, 1]) (3, '+', [2, 3])]"),
            ("an open quote", "boxes = [(3, '+, [0, 1])]"),
            ("bad parts", "boxes = [(3, '%', [0, 1]), (-1, '-', [2, 3]), (3, '+')]"),
            ("a missing cell", "boxes = [(3, '+', [0, 1]), (2, '', [3])]"),
            ("a missing key", r#"{"size": 1, "cages": [{"op": "", "cells": [[0, 0]]}]}"#),
            ("a repeated key", r#"{"size": 1, "size": 2, "cages": []}"#),
            ("counts", r#"{"01": 512, "10": 512}"#),
            ("short matrices", r#"{"data": "A 1 T 3 0 3 0 S + 0 + V 0 0 H 1 1"}"#),
        ],
    );
}

#[test]
fn keen() {
    assert_messages(
        "keen",
        &[
            ("a seed", "6dn#12345"),
            ("the wrong size", "4:a__c_b_,m3s1a8"),
            ("cut short", "3:a__c_b_,m3s1"),
            ("a bad clue", "3:a__c_b_,m3q1a8"),
            ("two IDs", "3:a__c_b_,m3s1a8\n3:a__c_b_,m3s1a8"),
            ("another game", "SAVEFILE:1:x\nGAME    :4:Mines\nPARAMS:1:9\nDESC:1:a"),
        ],
    );
}

#[test]
fn digits() {
    let mirrored = "+ 7 + . + . + . + . +
                    7   .   .   .   .   .
                    + . + . + . + . + . +
                    7   .   .   .   .   .";
    let crossing = "+ 7 + . + . + . + . +
                    .   7   .   .   .   .
                    + 1 + 1 + . + . + . +
                    .   7   .   .   .   .";
    assert_messages(
        "digits",
        &[
            ("mirrored", &board(mirrored)),
            ("misshapen", &board("+ 4 + 4 + 4 + 4 + . +")),
            ("given twice", &board("+ 1 + 1 + . + 1 + 1 +")),
            ("crossing", &board(crossing)),
            ("off the board", "iq-digits\nsum 14 r5c1\nsum 3 r1c0"),
            ("a side marked twice", "iq-digits\nsum 14 r1c1 NE E"),
            ("neighbours that disagree", "iq-digits\nsum 14 r1c1 NE S\nsum 9 r1c2 N S"),
            ("two sums for a square", "iq-digits\nsum 14 r1c1\nsum 9 r1c1"),
            ("a bad marking", "iq-digits\nsum 14 r1c1 NX"),
            ("a bad edge", &board("+ x + . + . + . + . +")),
            ("a wide line", &board("+ . + . + . + . + . + . +")),
            ("a missing line", &DIGITS.replace(".   8   8   8   .   .\n", "")),
            ("a misspelt key", r#"{"sums": [{"sum": 3, "square": [0, 0], "marking": ["N"]}]}"#),
            ("a short string", r#"{"h": ["....."], "v": []}"#),
        ],
    );
}
