//! The `tree` encoding, the choice of an encoding, and the blind search.

use serde_json::{Value, json};

use super::{UNSOLVABLE, empty_grid, report, run};

fn native_board(name: &str) -> Value {
    report(&format!("solve examples/{name}.puzzle --backend native"), "")["solutions"].take()
}

#[test]
fn lookahead_means_a_tree_and_is_reported() {
    let formula = run("generate sat 24 --seed 1", "").text();
    let estimate = |flags: &str| run(&format!("estimate - --json {flags}"), &formula).json();
    let (ahead, plain) = (estimate("--lookahead 2"), estimate("--lookahead 0 --encoding tree"));
    assert_eq!((&ahead["encoding"], &ahead["lookahead"]), (&"tree".into(), &2.into()));
    assert_eq!(plain["lookahead"], 0);
    assert!(ahead["start_probability"].as_f64() > plain["start_probability"].as_f64());

    let file = run("compile - --lookahead 2", &formula).text();
    assert_eq!(run("verify - --json", file).json()["verdict"], "proved");
    for flags in ["--lookahead 1 --encoding cells", "--lookahead 1 --part oracle", "--lookahead 99"]
    {
        run(&format!("estimate - {flags}"), &formula).refuses(2, "--lookahead");
    }
}

#[test]
fn large_puzzles_are_solved_from_simulated_shots() {
    let names = ["9x9", "iq-digits-120", "sudoku-9x9", "killer", "send-more-money", "kakuro"];
    for name in names {
        let line = format!("solve examples/{name}.puzzle --backend quantum --encoding tree");
        let solved = report(&line, "");
        assert!(solved["method"] == "folded" || solved["method"] == "gates", "{name}: {solved}");
        assert_eq!(solved["solutions"], native_board(name), "{name}");
        assert!(solved["success_probability"].as_f64() >= Some(0.999), "{name}: {solved}");
    }
}

#[test]
fn auto_takes_a_tree_only_where_choices_is_long() {
    let encoding =
        |flags: &str| report(&format!("estimate examples/{flags}"), "")["encoding"].take();
    assert_eq!(encoding("5x5.puzzle"), "tree");
    assert_eq!(encoding("4x4.puzzle"), "choices");
    for flags in
        ["--iterations 1", "--solutions 1", "--part oracle", "--encoding tree --part oracle"]
    {
        assert_eq!(encoding(&format!("5x5.puzzle {flags}")), "choices", "{flags}");
    }
    assert_eq!(report("solve examples/6x6.puzzle", "")["encoding"], "tree");
}

#[test]
fn the_least_width_that_is_named_can_be_had() {
    let refusal = run("estimate examples/5x5.puzzle --max-qubits 2", "").exits(3).stderr;
    let least = refusal.trim_end().trim_end_matches('`').rsplit(' ').next().unwrap();
    let estimate = report(&format!("estimate examples/5x5.puzzle --max-qubits {least}"), "");
    assert_eq!(estimate["qubits"].to_string(), least);
}

#[test]
fn the_start_probability_is_what_the_preparation_measures() {
    let puzzles = [empty_grid(4), "problem\nvar a b c in 0..2\na < b\nb != c\na + c >= 2".into()];
    for (puzzle, encoding) in itertools::iproduct!(&puzzles, ["tree", "choices"]) {
        let start =
            report(&format!("estimate - --encoding {encoding}"), puzzle)["start_probability"]
                .take();
        if start.as_f64() > Some(0.01) {
            let line = format!("solve - --encoding {encoding} --iterations 0 --seed 1");
            super::assert_near(
                &report(&line, puzzle)["success_probability"],
                start.as_f64().unwrap(),
            );
        } else {
            assert_eq!((encoding, start), ("choices", json!(576.0 / 4_f64.powi(16))));
        }
    }
}

#[test]
fn a_tree_of_nothing_but_solutions_needs_no_search() {
    let line = "estimate - --encoding tree";
    assert!(run(line, empty_grid(2)).text().contains("No search is needed"));
    assert_eq!(report(line, &empty_grid(2))["iterations"], "0");
}

#[test]
fn only_a_tree_needs_format_2() {
    let file =
        |encoding| run(&format!("compile examples/4x4.puzzle --encoding {encoding}"), "").text();
    assert!(file("choices").starts_with("// qcage format 1\n"));
    assert!(file("tree").starts_with("// qcage format 2\n// part: search\n// start: tree\n"));
    run("verify -", file("tree").replace("start: tree", "start: bush"))
        .refuses(2, "`even` or `tree`");
}

#[test]
fn a_tree_takes_a_start_probability_but_no_count() {
    let line = "estimate examples/4x4.puzzle --encoding tree";
    run(&format!("{line} --solutions 1"), "").refuses(2, "--start-probability");
    assert_eq!(report(&format!("{line} --start-probability 1e-4"), "")["iterations"], "78");
}

#[test]
fn a_blind_search_finds_the_board_in_any_encoding() {
    for (name, encoding) in [("2x2", "cells"), ("3x3", "choices"), ("4x4", "tree"), ("7x7", "auto")]
    {
        let line = format!("solve examples/{name}.puzzle --blind --encoding {encoding} --seed 1");
        let solved = report(&line, "");
        assert_eq!(solved["solutions"], native_board(name), "{name}");
        assert!(solved["solution_count"].is_null() && solved["oracle_calls"].is_u64(), "{solved}");
    }
}

#[test]
fn a_blind_search_folds_a_state_that_is_too_large_to_hold() {
    // Each variable is tied to the next two, and a dead end is rare.
    let clauses = (1..=20).map(|first| format!("{first} -{} {} 0\n", first + 1, first + 2));
    let formula = format!("p cnf 22 20\n{}", clauses.collect::<String>());
    let solved = report("solve - --blind --encoding tree --max-memory 1M --seed 1", &formula);
    assert_eq!(solved["method"], "folded");
}

#[test]
fn a_blind_search_takes_about_the_square_root_of_the_candidates() {
    let calls = |seed| {
        let solved = report(&format!("solve examples/3x3.puzzle --blind --seed {seed}"), "");
        solved["oracle_calls"].as_u64().unwrap()
    };
    // Among 96 candidates, the bound on the mean is 9/2 · 1/sin 2θ = 22.
    let total: u64 = (0..12).map(calls).sum();
    assert!((12..12 * 22).contains(&total), "{total}");
}

#[test]
fn a_blind_search_that_finds_nothing_says_how_sure_it_is() {
    for encoding in ["cells", "choices", "tree"] {
        run(&format!("solve - --blind --encoding {encoding}"), UNSOLVABLE)
            .refuses(3, "at least 99.9");
    }
    for flags in ["--all", "--backend native", "--method proof", "--iterations 2", "--solutions 1"]
    {
        run(&format!("solve examples/2x2.puzzle --blind {flags}"), "").refuses(2, "--blind");
    }
}
