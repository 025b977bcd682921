use itertools::Itertools;
use serde_json::Value;

use super::{assert_current, report, run};

const SOLUTION: &str = "213/321/132";

fn failures(report: &Value) -> Vec<&str> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks.filter(|it| it["passed"] == false).map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn only_the_solution_passes_every_check_in_any_circuit() {
    let boards = [SOLUTION, "123/321/132", "213/321/123", "231/321/132", "111/111/111"];
    for (encoding, level) in ["choices", "cells", "tree"].into_iter().cartesian_product([0, 1]) {
        for board in boards {
            let line = format!("explain examples/3x3.puzzle --encoding {encoding} -O{level}");
            let report = report(&format!("{line} --board {board}"), "");
            let all_pass =
                report["checks"].as_array().unwrap().iter().all(|it| it["passed"] == true);
            let verdicts = [report["marked"] == true, all_pass, failures(&report).is_empty()];
            assert_eq!(verdicts, [board == SOLUTION; 3], "{line}: {report}");
        }
    }
}

#[test]
fn the_checks_that_fail_are_the_rules_that_are_broken() {
    let explain = |flags| report(&format!("explain examples/3x3.puzzle {flags}"), "");
    let swapped = explain("--encoding cells -O0 --board 123/321/132");
    assert_eq!(
        failures(&swapped).into_iter().sorted().collect_vec(),
        ["column 1: r1c1 and r3c1 differ", "column 2: r1c2 and r2c2 differ"]
    );
    let no_candidate = explain("--encoding choices --board 213/321/133");
    assert!(no_candidate["bits"].is_null());
    assert!(matches!(failures(&no_candidate)[..], [name] if name.contains("at r3c2")));
}

#[test]
fn a_board_is_prepared_with_the_probability_that_the_estimate_has() {
    let board = report("solve examples/6x6.puzzle --backend native", "")["solutions"][0].take();
    for encoding in ["choices", "tree"] {
        let flags = format!("examples/6x6.puzzle --encoding {encoding}");
        let prepared = report(&format!("explain {flags} --board {board}"), "")["prepared"].take();
        let start = report(&format!("estimate {flags}"), "")["start_probability"].take();
        assert!((prepared.as_f64().unwrap() / start.as_f64().unwrap() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn boards_of_every_kind_are_read_and_bad_ones_refused() {
    let problem = "problem\nvar a b in -1..2\na + b == 1\na < b\n";
    for (board, marked) in [("a=-1,b=2", true), ("-1,2", true), (r#"{"b":0,"a":1}"#, false)] {
        assert_eq!(report(&format!("explain - --board {board}"), problem)["marked"], marked);
    }
    let digits = "examples/iq-digits-001.puzzle";
    let board = report(&format!("solve {digits}"), "")["solutions"][0].take();
    assert_eq!(report(&format!("explain {digits} --board {board}"), "")["marked"], true);

    for (board, words) in [
        ("213/321", "needs 9 numbers, not 6"),
        ("21/3321/132", "row 1 needs 3 numbers, not 2"),
        ("213/321/13x", "r3c3 needs a number from 1 to 3, not `x`"),
        ("r1c1=2", "r1c2 needs exactly one value"),
    ] {
        run(&format!("explain examples/3x3.puzzle --board {board}"), "").refuses(2, words);
    }
}

#[test]
fn the_textbook_file_and_picture_name_every_check() {
    for size in ["2x2", "3x3"] {
        let flags = format!("examples/{size}.puzzle --encoding cells -O0 --iterations 1");
        let file = run(&format!("compile {flags}"), "").text();
        let picture = run(&format!("draw {flags} --circuit"), "").text();
        let checks = report(&format!("explain {flags}"), "")["checks"].take();
        for name in checks.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()) {
            let in_ascii = name.replace('×', "*").replace('−', "-");
            assert!(file.contains(&format!("// {in_ascii}")) && picture.contains(name), "{name}");
        }
        assert!(picture.contains("\nr1c1") && !picture.contains("search["));
        if size == "2x2" {
            assert_current("docs/pictures/textbook.svg", &picture);
        }
    }
}

#[test]
fn the_amplitudes_are_those_of_the_textbook() {
    let picture = run("draw examples/2x2.puzzle --encoding cells --amplitudes", "").text();
    let odds = picture.lines().filter_map(|line| line.strip_prefix("P(solution) = ")).collect_vec();
    let ideal = |turns: f64| format!("{:.3}", (turns * 0.25_f64.asin()).sin().powi(2));
    assert_eq!(odds[2..], [3.0, 3.0, 5.0, 5.0, 7.0].map(ideal));
    assert_current("docs/pictures/amplitudes.svg", &picture);
}

#[test]
fn matched_phases_are_named_beside_what_plain_grover_gives() {
    let textbook = "explain examples/2x2.puzzle --encoding cells -O0";
    let words = |command: &str| run(command, "").text().replace('\n', " ");
    assert!(words(textbook).contains("phases are matched"));
    assert!(words(textbook).contains("peaks at 0.9613 after 3 iterations"));
    assert!(!words(&format!("{textbook} --iterations 3")).contains("matched"));

    for most in 1..15 {
        let problem = format!("problem\nvar a b in 0..7\na + b < {most}\n");
        let matching = report("explain - --encoding cells", &problem)["phase_matching"].take();
        let Some(peak) = matching["plain_iterations"].as_u64() else { continue };
        let share = report("estimate - --encoding cells", &problem)["start_probability"].take();
        let angle = share.as_f64().unwrap().sqrt().asin();
        let plain = |count: u64| ((2 * count + 1) as f64 * angle).sin().powi(2);
        let stated = matching["plain_probability"].as_f64().unwrap() + 1e-9;
        assert!(stated - plain(peak) < 2e-9, "{matching}");
        assert!((0..=peak).all(|count| plain(count) < stated), "{matching}");
    }
}

#[test]
fn parities_are_explained_only_where_the_oracle_checks_one() {
    let explains = |flags: &str| {
        let text = run(&format!("explain examples/3x3.puzzle {flags}"), "").text();
        text.replace('\n', " ").contains("an odd number of times")
    };
    assert_eq!(["--encoding choices", "--encoding cells -O0"].map(explains), [true, false]);
}
