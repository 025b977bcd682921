//! Sudoku, Futoshiki, `problem` and DIMACS: their spellings, their mistakes and their limits.

use insta::assert_snapshot;
use itertools::Itertools;
use qcage::puzzle::Puzzle;
use qcage::syntax::{ReadOptions, is_inline_puzzle, parse, to_json, write};
use qcage::{Error, Result, Source};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::hostile::SPLINTERS;
use super::{read, refusal, try_read};

const NINE: &str = include_str!("../../../examples/sudoku-9x9.puzzle");
const KILLER: &str = "sudoku 4\n3+ r1c1 r1c2\n7+ r1c3 r1c4\n7+ r2c1 r2c2\n3+ r2c3 r2c4\n\
                      10+ r3c1 r3c2 r3c3 r3c4\n10+ r4c1 r4c2 r4c3 r4c4\n";
const FUTOSHIKI: &str = "futoshiki 2\n. .\n. 2\nr1c2 < r1c1\nr1c2 < r2c2\n";
const PROBLEM: &str = "problem\nvar a b in -1..2\nvar c in 0..1\ndistinct a b\n\
                       -a + 2*b - 1 <= c or a != 0\ntable a c: -1 0, 2 1\n";
const GRAPH: &str = "c a path\np edge 3 4\ne 1 2\ne 2 1\nn 1 5\ne 2 3\ne 3 2\n";

fn coloured(text: &str, colors: usize) -> Result<Puzzle> {
    parse(&Source::new("test", text), &ReadOptions { colors: Some(colors), ..Default::default() })
}

#[track_caller]
fn assert_all_read_as(standard: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(write(&read(text)), standard, "{text}");
        let dressed =
            format!("\u{feff}My puzzle of the day\r\n\r\n{}\r\n", text.replace('\n', " \r\n"));
        assert_eq!(write(&read(&dressed)), standard, "{dressed}");
    }
}

#[test]
fn a_sudoku_is_read_however_it_is_drawn() {
    let standard = write(&read(NINE));
    let rows = standard.lines().skip(1).map(|row| row.replace(' ', "")).collect_vec();
    let thirds = |row: &String, gap: &str| [&row[..3], &row[3..6], &row[6..]].join(gap);
    let bands = rows.chunks(3).map(|band| band.iter().map(|row| thirds(row, "|")).join("\n"));
    let ruled = bands.collect_vec().join("\n---+---+---\n");
    let lists = rows.iter().map(|row| format!("[{}]", row.replace('.', "0").chars().join(", ")));
    let answer = crate::native::solutions(&read(NINE));
    let answer = serde_json::json!(answer).to_string().replace(['[', ']', ','], "");
    assert_all_read_as(
        &standard,
        &[
            &rows.concat(),
            &rows.concat().replace('.', "0"),
            &rows.join("\n"),
            &format!("Grid 01\n{}", rows.join("\n").replace('.', "0")),
            &ruled,
            &ruled.replace('\n', ""),
            &format!("*-----------*\n{ruled}\n*-----------*"),
            &rows.iter().map(|row| thirds(row, "+")).join("\n"),
            &rows.iter().map(|row| row.replace('.', "0").chars().join(",")).join("\n"),
            &format!("grid = [\n{}\n]", lists.clone().format(",\n")),
            &format!("grid = np.array([{}])", lists.format(",\n")),
            &format!("00183b {} 7.2 Easter Monster", rows.concat()),
            &format!(
                ",0,1,2,3,4,5,6,7,8\n{}",
                (0..)
                    .zip(&rows)
                    .map(|(at, row)| format!("{at},{}", row.chars().join(",")))
                    .join("\n")
            ),
            &format!("{},{answer}", rows.concat()),
            &rows.iter().map(|row| row.chars().join(",").replace('.', "")).join("\n"),
            &rows.iter().map(|row| row.chars().join("\t").replace('.', "")).join("\n"),
            &format!("Sudoku 9x9\n{ruled}"),
            &anstream::adapter::strip_str(&qcage::render::board(&read(NINE), None)).to_string(),
        ],
    );
    assert!(is_inline_puzzle(&rows.concat()) && !is_inline_puzzle("1234.puzzle"));
}

#[test]
fn a_grid_with_other_rules_is_never_read_as_a_plain_sudoku() {
    let grid = "1 . . .\n. . . .\n. . 2 .\n. . . .";
    for text in [
        format!("Futoshiki\n{grid}"),
        format!("Jigsaw Sudoku\n{grid}"),
        format!("{grid}\nr1c1 less than r1c2"),
        grid.replacen('\n', "\n^\n", 1),
        grid.replacen('\n', "\n  v ^\n", 1),
    ] {
        assert!(refusal(&text).contains("is a plain Sudoku"), "{text}");
    }
}

#[test]
fn a_title_may_have_digits_but_never_hides_a_row() {
    let (puzzle, standard) = (read(NINE), write(&read(NINE)));
    let rows = standard.lines().skip(1).map(|row| row.replace(' ', "")).collect_vec();
    for title in ["2024-01-05", "Ex 1", "9x9", "Sudoku 12", "Sudoku 1: hard", "Hint: start at r5c5"]
    {
        for grid in [rows.concat(), rows.join("\n")] {
            assert_eq!(read(&format!("{title}\n{grid}")), puzzle, "{title}");
        }
        refusal(&format!("{title}\n{}", rows[1..].join("\n")));
    }
    refusal(&format!("{}\n{}", rows[0], rows.join("\n")));
    refusal(&format!("{}\n{}", &rows.concat()[1..], rows.concat()));
}

#[test]
fn json_needs_no_kind_where_its_lists_show_it() {
    for text in [FUTOSHIKI, PROBLEM] {
        let mut json = to_json(&read(text));
        json.as_object_mut().unwrap().remove("kind");
        assert_eq!(read(&json.to_string()), read(text));
    }
}

#[test]
fn a_large_sudoku_has_spaces_between_its_cells() {
    let rows = (1..=16).map(|row| format!("{row}{}", " .".repeat(15))).join("\n");
    let Puzzle::KenKen(puzzle) = read(&rows) else { panic!("not a grid") };
    assert!(puzzle.digits().values().copied().eq(1..=16));
    assert_eq!(read(&format!("sudoku 16\n{rows}")), read(&rows));
}

#[test]
fn game_ids_are_read_bare_linked_or_saved() {
    let saved = |game, id: &str| {
        let (parameters, description) = id.split_once(':').unwrap();
        format!(
            "SAVEFILE:41:Puzzles\nGAME    :4:{game}\nPARAMS  :3:{parameters}\nDESC    :9:{description}"
        )
    };
    let killer = "2x2kdu:p,abg____________,3a7a7a3a10c10c";
    let unequal = "2de:0R,0,0,2U,";
    assert_all_read_as(
        FUTOSHIKI,
        &[unequal, &saved("Unequal", unequal), &format!("unequal.html#{unequal}")],
    );
    let standard = write(&read(KILLER));
    assert_all_read_as(
        &standard,
        &[killer, &saved("Solo", killer), &format!("js/solo.html#{killer}")],
    );
    assert!(is_inline_puzzle(killer) && is_inline_puzzle(unequal));
    // Solo gives a box's rows first.
    assert!(write(&read("2x3:zi1")).starts_with("sudoku 6\n"));
    assert!(write(&read("3x2:zi1")).starts_with("sudoku 6 3x2\n"));
}

#[test]
fn a_problem_is_read_however_it_is_spelt() {
    assert_all_read_as(
        PROBLEM,
        &[
            PROBLEM,
            "Problem:\nVAR a, b IN −1 … 2\nDistinct a, b\n-a+2b-1≤c || a≠0\ntable a c:\n-1 0\n2 1\nvar c in 0..1",
            "problem\nvar a in -1..2\nvar b in -1..2\nvar c in 0..1\ndistinct a b # note\n\
         - a + b*2 + -1 <= c OR a <> 0\ntable a, c: -1 0,\n  2 1",
            &to_json(&read(PROBLEM)).to_string(),
        ],
    );
}

#[test]
fn dimacs_is_read_as_it_is_published() {
    assert_all_read_as(
        "problem\nvar x1 x2 x3 in 0..1\nx1 == 1 or x3 == 0\n0 == 1\nx2 == 0\n",
        &[
            "c a comment\np cnf 3 3\n1 -3 0\n0\n-2 0",
            "p  cnf 3  3 \n 1\n-3 0 0\nc in between\n-2",
            "p cnf 3 3\n1 -3 0\n0\n-2 0\n%\n0\n",
        ],
    );
    let path = "problem\nvar v1 v2 v3 in 1..4\nv1 != v2\nv2 != v3\n";
    assert_eq!(write(&coloured(GRAPH, 4).unwrap()), path);
    assert_eq!(write(&coloured("p col 3 2\ne 2 1\ne 2 3", 4).unwrap()), path);
    assert!(coloured(GRAPH, 0).is_err() && coloured(PROBLEM, 4).is_err());
}

#[test]
fn a_kenken_stays_a_kenken_under_any_title() {
    let cages = "2* r1c1 r1c2\n3+ r2c1 r2c2";
    let titled = ["Problem", "Sudoku 4", "Futoshiki 2", "Killer Sudoku"]
        .map(|it| format!("{it}\nkenken 2\n{cages}"));
    assert_all_read_as(&format!("kenken 2\n{cages}\n"), &titled.each_ref().map(String::as_str));
    assert!(write(&read("1234\n3412\n2143\n4321")).starts_with("kenken 4"));
    assert!(write(&read(KILLER)).starts_with("sudoku 4"));
    let without_kind = to_json(&read(KILLER)).to_string().replace("kind", "genre");
    assert_eq!(read(&without_kind), read(KILLER));
    assert!(refusal(&KILLER.replace("sudoku 4", "sudoku 4 3x3")).contains("has 4 cells"));
}

#[test]
fn a_kenken_may_be_wrapped_quoted_or_linked() {
    let puzzle = read("3:a_a3_a_,a3m6m3s1");
    assert_all_read_as(
        &write(&puzzle),
        &[
            &format!(r#"{{"puzzle": {}, "solution": [[2, 1, 3]]}}"#, to_json(&puzzle)),
            "\"a.3+\",\"a\",\"b.6*\"\n\"c.3*\",\"b\",\"b\"\n\"c\",\"d.1-\",\"d\"",
            "keen.html#3:a_a3_a_,a3m6m3s1",
        ],
    );
}

#[test]
fn mistakes_are_named_at_their_places() {
    let line = "1.3.3.1..1.34...";
    let texts = [
        "sudoku 4\n1 . 3\n3 . 1 5\n. x . 3\n4 . . .",
        "sudoku 4\n1 . 3 .\n3 . 1 .",
        "sudoku 5",
        "sudoku 6 2x2",
        "sudoku 4\n5* r1c1 r1c2\n3+ r1c2 r5c1\nr1c1 < r1c2",
        "futoshiki 4\nr1c1 <= r1c2\nr1c1 < r1c1\nr1c1 > r1c5",
        "1.3.\n3.1\n.1.3\n4...",
        &format!("{line}\n{line}\n{line}"),
        "3x3x:zzzc",
        "2x2:o",
        "3x3#1234",
        "2a:0R,0L,0,0,",
        "2:0U,0,0,0,",
        "problem",
        "var a in 1..2\na == 1",
        "problem\nvar a in 2..1\nvar b b in 0..1\nb == c\nB < 1",
        "problem\nvar table in 0..1\nvar a 1..2\nvar größe in 1..2",
        "problem\nvar a b in 0..1\na * b == 1\na < b < 1\n(a + b) == 1\na == 1 and b == 1\na + b",
        "problem\nvar a b in 0..1\ntable a b: 0 1, 1\na == 0\n1 1\n9999999999999999999*a == 1",
        "p cnf 2 2\n1 -3 0\n1 x 0",
        "p cnf 2 2\n1 -2 0",
        GRAPH,
        "3\n3#0-1#+\n6#2-4-5#*",
        "3 3+ 0 1 | 6* 2 4 5 | 3* 3 6 | 1- 7 8 |",
    ];
    assert_snapshot!("general", texts.map(refusal).join("\n\n===\n"), "messages");
}

#[test]
fn a_problem_past_a_limit_is_refused_as_that() {
    let wide = format!("problem\nvar a b in 1..4096\n{}", "a < b\n".repeat(1100));
    for (text, cause) in [
        ("problem\nvar a in 0..4096", "4096 values"),
        ("problem\nvar a in 1000000001..1000000002", "1000000000"),
        ("p cnf 100001 0", "100000 variables"),
        ("sudoku 36", "32×32"),
        ("6x6:a", "32×32"),
        (&wide, "at each mention"),
    ] {
        assert!(
            matches!(try_read(text, None), Err(Error::Limit(it)) if it.contains(cause)),
            "{cause}"
        );
    }
    assert!(matches!(coloured(GRAPH, 4097), Err(Error::Limit(it)) if it.contains("colors")));
}

#[test]
fn a_damaged_file_is_refused_or_reads_back() {
    let own = [KILLER, FUTOSHIKI, PROBLEM, NINE];
    let foreign = [
        GRAPH,
        "p cnf 2 2\n1 -2 0\n2 0\n%",
        "1.3.3.1..1.34...",
        "2x2k:p,abg____________,3a7a7a3a10c10c",
        "2:0R,0,0,2U,",
    ];
    let json = own.map(|text| to_json(&read(text)).to_string());
    let texts = own.into_iter().chain(foreign).map(String::from).chain(json).collect_vec();
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let rounds = std::env::var("PROPTEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    for original in texts.iter().cycle().take(rounds * texts.len()) {
        let mut text = original.clone();
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..4));
            let (at, own) = (random.random_range(..original.len()), random.random_bool(0.4));
            let copied = &original[at..original.len().min(at + random.random_range(1..9))];
            text.replace_range(
                start..end,
                if own { copied } else { SPLINTERS.choose(random).unwrap() },
            );
        }
        match if original == GRAPH { coloured(&text, 3) } else { try_read(&text, None) } {
            Ok(puzzle) => {
                assert_eq!(read(&write(&puzzle)), puzzle, "{text}");
                assert_eq!(read(&to_json(&puzzle).to_string()), puzzle, "{text}");
                assert_eq!(puzzle.model().constraints().len(), puzzle.constraint_names().len());
            }
            Err(Error::Source(report)) => assert!(report.to_string().contains('^'), "{report}"),
            Err(error) => assert!(matches!(error, Error::Limit(_)), "{error}"),
        }
    }
}
