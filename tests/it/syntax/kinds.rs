//! A header decides the kind of puzzle, and without one no kind is guessed.

use itertools::Itertools;
use qcage::puzzle::Puzzle;
use qcage::puzzle::kenken::{BoxShape, Cage, GivenDigits, KenKen, Operation, Rules};
use qcage::syntax::{to_json, write};

use super::dialects::{self, Sample};
use super::{random, read, refusal, try_read};
use crate::native::solutions;

const SUMS: &str = "3 - 4 6\n7 - - -\n6 5 - 4\n- 5 - -";
const LABELS: &str = "1 1 2 3\n4 4 2 3\n5 6 6 7\n5 8 8 7";
const GRID: &str = "1 . . .\n. . . .\n. . 2 .\n. . . .";

fn rules(text: &str) -> Rules {
    let Puzzle::KenKen(puzzle) = read(text) else { panic!("not a grid") };
    puzzle.rules()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = refusal(text);
    assert!(message.contains(cause), "{text}\n{message}");
}

#[test]
fn a_header_decides_between_killer_and_kenken() {
    let squares = [
        format!("{SUMS}\n{LABELS}"),
        format!("4 4\n{SUMS}\n{LABELS}"),
        format!("{LABELS}\n{SUMS}"),
        format!("{}\n{LABELS}", SUMS.replace('-', "0")),
    ];
    for text in &squares {
        assert_refused(text, "`killer 4` or `kenken 4`");
        assert_eq!(rules(&format!("kenken 4\n{text}")), Rules::KenKen);
        for header in ["killer 4", "sudoku 4", "Killer Sudoku 4x4", "Killer Sudoku"] {
            let killer = read(&format!("{header}\n{text}"));
            assert!(write(&killer).starts_with("sudoku 4\n3+ r1c1 r1c2\n4+ r1c3 r2c3\n"));
        }
    }
    // Whole rows add up alike in all 576 Latin squares, of which 288 are Sudokus.
    let rows = "10 - - -\n".repeat(4) + "1 1 1 1\n2 2 2 2\n3 3 3 3\n4 4 4 4";
    let count = |header| solutions(&read(&format!("{header}\n{rows}"))).len();
    assert_eq!([count("killer 4"), count("kenken 4")], [288, 576]);
    assert_refused(&format!("killer 6\n{}", squares[0]), "the size is 6");
}

#[test]
fn hidden_operators_need_no_header_where_they_cannot_be_a_killer_s_sums() {
    assert_eq!(rules(&format!("{}\n{LABELS}", SUMS.replacen('3', "2", 1))), Rules::KenKen);
    assert_eq!(rules("6 - -\n6 - -\n6 - -\n1 1 1\n2 2 2\n3 3 3"), Rules::KenKen);
}

#[test]
fn a_killer_is_read_in_every_layout_of_kenken() {
    for (size, seed) in [4, 6, 9].into_iter().cartesian_product(0..5) {
        let operation = Operation::Shown(qcage::model::Operator::Add);
        let sum = |cage: &Cage| Cage { operation, ..cage.clone() };
        let cages = random::kenken(size, seed).cages().iter().map(sum).collect_vec();
        let kenken = KenKen::new(size, cages.clone());
        let killer = KenKen::sudoku(BoxShape::usual(size).unwrap(), GivenDigits::new(), cages);
        let samples = dialects::all(&kenken).into_iter().filter(|it| !it.text.contains("kenken"));
        for Sample { text, letters } in samples {
            let under = |line: &str| try_read(format!("{line}\n{text}"), letters);
            let read = under(&format!("killer {size}")).unwrap_or_else(|it| panic!("{text}\n{it}"));
            assert_eq!(read, Puzzle::KenKen(killer.clone()), "{text}");
            assert_eq!(under("Tuesday's puzzle").unwrap(), Puzzle::KenKen(kenken.clone()));
            for title in ["Tuesday's Killer Sudoku", "# Killer Sudoku"] {
                let doubt = under(title).expect_err(&text).to_string();
                assert!(doubt.contains("a Killer Sudoku or a KenKen"), "{text}\n{doubt}");
            }
        }
    }
}

#[test]
fn a_killer_s_sums_need_no_operator() {
    let killer = read(
        "killer 4\n10 r1c1 r1c2 r2c1 r2c2\n10 r1c3 r1c4 r2c3 r2c4\n20 r3c1 r3c2 r3c3 r3c4 r4c1 r4c2 r4c3 r4c4",
    );
    for cages in [
        "10 0 1 4 5\n10 2 3 6 7\n20 8 9 10 11 12 13 14 15",
        "aabb\naabb\ncccc\ncccc\na=10 b=10 c=20",
        r#"[{"sum": 10, "cells": [0, 1, 4, 5]}, {"sum": 10, "cells": [2, 3, 6, 7]},
            {"sum": 20, "cells": [8, 9, 10, 11, 12, 13, 14, 15]}]"#,
    ] {
        assert_eq!(read(&format!("killer 4\n{cages}")), killer, "{cages}");
        refusal(cages);
    }
    for killer in [read(&format!("killer 4\n{GRID}\n3 r1c1 r1c2")), killer] {
        let named = to_json(&killer).to_string().replace(r#""box":[2,2],"#, "");
        assert_eq!(read(&named.replace("sudoku", "killer")), killer);
    }
}

#[test]
fn a_killer_s_givens_are_not_dropped_from_other_programs_json() {
    let cages = format!(r#""cages": [{{"sum": 40, "cells": {:?}}}]"#, (0..16).collect_vec());
    let grid = |digit| format!(r#""grid": [[{digit},0,0,0], [0,0,0,0], [0,0,0,0], [0,0,0,0]]"#);
    for top in ["killer 4\n{", r#"{"type": "killer", "#] {
        assert_refused(&format!("{top}{cages}, {}}}", grid(2)), "given digits");
        assert_eq!(read(&format!("{top}{cages}, {}}}", grid(0))), read(&format!("{top}{cages}}}")));
    }
}

#[test]
fn a_killer_s_cage_may_be_an_equation() {
    for cage in ["r1c1 + r1c2 = 3", "R1C1+R1C2=3", "3=R1C1+R1C2", "r1c1, r1c2: 3"] {
        assert_eq!(read(&format!("killer 4\n{cage}")), read("killer 4\n3+ r1c1 r1c2"), "{cage}");
    }
    refusal("killer 4\nr1c1 - r1c2 = 3");
    refusal("killer 4\nr1c1 + r1c2 != 3");
}

#[test]
fn no_other_reader_takes_over_from_a_header() {
    assert_refused(
        "sudoku 4\n2* 0 1\n14+ 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
        "a Killer cage is a sum",
    );
    refusal("futoshiki 2\n2* 0 1\n3+ 2 3");
    refusal(&format!("kenken 4\n{GRID}"));
    refusal(&format!("killer 6\n{GRID}"));
    assert_eq!(rules("Problem\n2* 0 1\n3+ 2 3"), Rules::KenKen);
}

#[test]
fn a_variant_is_refused_whether_or_not_its_name_is_known() {
    let sheet = GRID.replace(' ', ",").replace('.', "");
    for grid in [GRID, &sheet, &GRID.replace([' ', '\n'], "")] {
        for title in [
            "Anti-knight Sudoku",
            "Zebra Sudoku 9",
            "Sudoku X",
            "Sudoku 9x9 X",
            "Sudoku 12 (X)",
            "Sudoku: odd-even",
            "Sudoku puzzle with extra regions",
            "Sudoku with a twist",
            "example.org/jigsaw/12",
            "Sudoku (wrap-around)",
            "Sudoku with mirrors",
            "Windoku",
            "No digit repeats a knight's move away",
        ] {
            assert_refused(&format!("{title}\n{grid}"), title);
            assert_eq!(read(&format!("{title}\nsudoku 4\n{grid}")), read(GRID));
        }
        for title in [
            "Daily Sudoku",
            "Ada's Sudoku",
            "Sudoku from Oslo",
            "Zebra",
            "Oslo: Sudoku no. 3",
            "Sudoku: Escargot",
            "Sudoku - AI Escargot",
            "Sudoku Mon 3 Feb",
            "Easy Sudoku, 4 x 4",
            "Sudoku with 2 givens",
            "Solve the following Sudoku",
            "Sudoku du jour",
            "Extra hard Sudoku",
            "From mysudoku.org",
            "https://example.org/sudokuoftheday",
        ] {
            assert_eq!(read(&format!("{title}\n{grid}")), read(GRID));
        }
    }
    assert_refused(&format!("{GRID}\nThe shaded cells are even"), "this line does not fit");
    for note in ["Source: a magazine", "Puzzle by Ada", "(c) Ada", "Good luck!", "mysudoku.org"] {
        assert_eq!(read(&format!("{GRID}\n{note}")), read(GRID));
    }
    assert_refused(r#"{"kind": "windoku", "size": 4, "box": [2, 2]}"#, "as the kind");
}

#[test]
fn a_jigsaw_is_refused_by_name() {
    let regions = "1 1 1 2\n1 2 2 2\n3 3 3 4\n3 4 4 4";
    let letters = "AAAB\nABBB\nCCCD\nCDDD";
    let line = |text: &str| text.replace([' ', '\n'], "");
    for text in [
        format!("4 4\n1 - - 2\n- - - -\n3 - - -\n- - 4 -\n{regions}"),
        format!("sudoku 4\n{GRID}\n{regions}"),
        format!("{GRID}\n{letters}"),
        format!("{letters}\n{GRID}"),
        format!("{} {}", line(GRID), line(letters)),
    ] {
        assert_refused(&text, "jigsaw Sudoku");
    }
}

#[test]
fn a_message_speaks_of_the_format_that_the_text_resembles() {
    for (text, cause) in [
        ("p cnf 4 2\n1 -4\n2 3 -1", "does not end with 0"),
        ("c no header\n1 -2 3 0\n2 -3 4 0\n-4 1 2 0\n3 2 -4 0", "`p cnf 4 4`"),
        ("c no signs\n1 2 0\n2 3 0\n%\n0", "`p cnf 3 2`"),
        ("e 1 2\ne\t2\t3", "`p edge 3 2`"),
        ("p sp 2 1\na 1 2 7", "`p cnf` and `p edge`"),
        (r#"{"kind": "futoshki", "size": 4, "inequalities": []}"#, "as the kind"),
        ("p wcnf 2 1 9\n9 1 2 0", "`p cnf` and `p edge`"),
        ("p cnf 2 1\na 1 0\n1 2 0", "no quantifiers"),
        ("|1  |3  |\n|  4|  2|\n|   |4  |\n|4  |  1|", "blanks for its empty cells"),
        ("pzprv3\nsudoku\n4\n1 . . .\n. . . .\n. . 2 .\n. . . .", "PUZ-PRE"),
        ("SumoCueV1=3J0+0J0=7J1+2J1", "SumoCue"),
        ("https://puzz.link/p?sudoku/4/4/1o2k", "puzz.link"),
        ("3 3\n- 4, 3,\n,3 0 0\n,4 0 0", "Kakuro"),
        ("X 4\\ 3\\\n\\3 . .\n\\4 . .", "Kakuro"),
        ("1 - - 4\n- 7 - -\n- - 2 -\n3 - - -", "a digit from 1 to 4"),
        ("1,,,4\n,NaN,1,2\n,,2,\n3,,,", "a digit from 1 to 4"),
        ("1,,,4\n,,1,\n,,2,\n3,,,\n,1,,", "5 rows of 4 cells"),
        ("solo.html#3x3db%23123456", "random seed, which only Solo"),
        ("keen.html#6dn%23123456", "random seed, which only Keen"),
    ] {
        assert_refused(text, cause);
    }
}
