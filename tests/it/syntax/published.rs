//! Sudokus, game files and DIMACS files in the layouts of other collections and programs.

use itertools::Itertools;
use qcage::puzzle::Puzzle;
use qcage::puzzle::kenken::{BoxShape, Cell, KenKen};
use qcage::syntax::{ReadOptions, parse};
use qcage::{Source, syntax};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{read, refusal};

/// Part of a solved grid, with 0 for an empty cell. One row is empty.
fn givens(size: usize, seed: u64) -> Vec<Vec<usize>> {
    let BoxShape { rows, columns } = BoxShape::usual(size).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let empty_row = random.random_range(..size);
    let mut digit = |row: usize, column: usize| {
        let is_given = row != empty_row && (random.random_bool(0.4) || column == row);
        usize::from(is_given) * ((row % rows * columns + row / rows + column) % size + 1)
    };
    (0..size).map(|row| (0..size).map(|column| digit(row, column)).collect()).collect()
}

fn sudoku(rows: &[Vec<usize>]) -> Puzzle {
    let cells = (0..rows.len()).cartesian_product(0..rows.len());
    let digits = cells.map(|(row, column)| (Cell { row, column }, rows[row][column] as u32));
    let digits = digits.filter(|&(_, digit)| digit > 0).collect();
    Puzzle::KenKen(KenKen::sudoku(BoxShape::usual(rows.len()).unwrap(), digits, vec![]))
}

/// Checks the rows alone, below a title, below their sides, in a fence and below a header.
#[track_caller]
fn assert_read(rows: &[Vec<usize>], gap: &str, line_end: &str, symbol: impl Fn(usize) -> String) {
    let n = rows.len();
    let text = rows.iter().map(|row| row.iter().map(|&it| symbol(it)).join(gap)).join(line_end);
    for top in [
        String::new(),
        "Puzzle 7, 2024-01-05".into(),
        format!("{n} {n}"),
        "```".into(),
        format!("sudoku {n}"),
        format!("sudoku {n}\n{n} {n}"),
    ] {
        let text = format!("{top}\n{text}\n");
        assert!(read(&text) == sudoku(rows), "{text}");
    }
}

#[test]
fn an_empty_cell_has_many_marks() {
    for (size, seed) in [4, 6, 9, 12, 16].into_iter().cartesian_product(0..6) {
        let rows = givens(size, seed);
        let marked = |mark: &'static str| {
            move |it: usize| if it == 0 { mark.into() } else { it.to_string() }
        };
        for mark in ["-", "–", "-1", "x", "X", ".", "0"] {
            assert_read(&rows, " ", "\n", marked(mark));
            assert_read(&rows, ", ", "\n", marked(mark));
        }
        for mark in ["-", "X"].into_iter().filter(|_| size < 10) {
            assert_read(&rows, "", "\n", marked(mark));
            assert_read(&rows, "", "", marked(mark));
        }
    }
}

#[test]
fn a_spreadsheet_s_grid_may_be_fenced_padded_or_under_a_header() {
    let text = "1,,,\n,,,\n,,2,\n,3,,";
    for top in ["```csv", "sudoku 4", "sudoku 4,,,", "# mine", "My puzzle,,,\n,,,"] {
        assert_eq!(read(&format!("{top}\n{text}\n```")), read("1.........2..3.."), "{top}");
    }
    for padded in [text.replace('\n', ",\n") + ",", format!("{text}\n,,,\n,,,")] {
        assert_eq!(read(&padded), read(text), "{padded}");
    }
}

#[test]
fn two_like_groups_of_digits_are_no_size_line() {
    assert_eq!(read("10 00\n00 00\n00 20\n03 00"), read("1.........2..3.."));
    let answered = "quizzes,solutions\n1030301001034000,1234341221434321";
    assert_eq!(read(answered), read("1.3.3.1..1.34..."));
}

#[test]
fn a_last_row_is_no_label_with_a_clue() {
    assert_eq!(read("321.\n1..2\n21..\n4.21"), read("321.1..221..4.21"));
}

#[test]
fn an_answer_may_have_a_caption_below_a_header() {
    let text = "1.3.\n3.1.\n.1.3\n4...\nSolution:\n1234\n3412\n2143\n4321";
    assert_eq!(read(&format!("sudoku 4\n{text}")), read("1.3.3.1..1.34..."));
}

#[test]
fn a_line_of_dashes_is_a_rule_or_an_empty_row() {
    let puzzle = read("1.........2..3..");
    assert_eq!(read("1- | --\n-- | --\n---+---\n-- | 2-\n-3 | --"), puzzle);
    assert_eq!(read("1X!XX\nXX!XX\n--!--\nXX!2X\nX3!XX"), puzzle);
    assert_eq!(read("1.-..\n..-..\n..-2.\n.3-.."), puzzle);
}

#[test]
fn a_large_grid_may_have_letters_for_digits() {
    let alphabets =
        ["123456789ABCDEFGHIJKLMNOP", "0123456789abcdefghijklmno", "ABCDEFGHIJKLMNOPQRSTUVWXY"];
    for (size, alphabet) in [12, 16, 25].into_iter().cartesian_product(alphabets) {
        let rows = givens(size, 1);
        for empty in [".", "-"] {
            let symbol = |it: usize| if it == 0 { empty } else { &alphabet[it - 1..it] }.to_owned();
            for (gap, line_end) in [(" ", "\n"), ("", "\n"), ("", "")] {
                assert_read(&rows, gap, line_end, symbol);
            }
        }
    }
}

#[test]
fn a_zero_that_could_be_a_digit_is_not_dropped() {
    let from_zero = |size, empty: &str| {
        let symbol = |it: &usize| it.checked_sub(1).map_or(empty.into(), |it| it.to_string());
        givens(size, 1).iter().map(|row| row.iter().map(symbol).join(" ")).join("\n")
    };
    assert!(refusal(&from_zero(16, ".")).contains("could be a digit or an empty cell"));
    assert!(refusal(&from_zero(9, "-1")).contains("found `0`"));
}

#[test]
fn solo_s_run_without_a_wall_is_z() {
    // One cage holds all of a 6×6 grid, which has 60 inner lines.
    let cage = |walls: &str| syntax::write(&read(&format!("2x3k:zj,{walls},126zi")));
    assert_eq!(cage("zzj").matches(" r").count(), 36);
    assert_eq!(cage("zzh"), cage("zzj"));
    assert!(refusal("2x3k:zj,yyj,126zi").contains("do not fit"));
}

#[test]
fn a_save_file_s_game_has_its_current_parameters() {
    let saved = "SAVEFILE:1:x\nGAME    :4:Solo\nPARAMS  :3:3x3\nCPARAMS :3:2x2\nDESC    :2:1o";
    assert_eq!(read(saved), read("2x2:1o"));
}

#[test]
fn a_formula_may_close_with_a_lone_zero() {
    assert_eq!(read("p cnf 3 2\n1 -3 0\n2 3 0\n0\n"), read("p cnf 3 2\n1 -3 0\n2 3 0"));
    assert!(syntax::write(&read("p cnf 3 2\n1 -3 0\n0")).ends_with("0 == 1\n"));
    assert!(refusal("p cnf 3 2\n1 -3 0\n0\n2 3 0").contains("the file has 3"));
}

#[test]
fn nothing_above_a_header_is_dropped_or_overruled() {
    for text in ["1 -2 0\np cnf 2 1\n2 0", "e 1 2\np edge 3 1\ne 2 3"] {
        assert!(refusal(text).contains("before the `p` line"), "{text}");
    }
    let json = r#"{"kind": "sudoku", "size": 4, "givens": []}"#;
    assert!(refusal(&format!("kenken 4\n{json}")).contains("another kind of puzzle"));
}

#[test]
fn a_graph_may_say_how_it_was_made() {
    let options = ReadOptions { colors: Some(3), ..Default::default() };
    let graph = |text: &str| parse(&Source::new("test", text), &options).unwrap();
    let placed = "p edge 2 1\nd 2 L2\nx SEED 7\nv 1 0.5 0.25\nv 2 0.1 0.9\ne 1 2";
    assert_eq!(graph(placed), graph("p edge 2 1\ne 1 2"));
}
