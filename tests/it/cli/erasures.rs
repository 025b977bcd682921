//! Compiled files with measured erasures, through the commands that read them.

use itertools::{Itertools, iproduct};
use qcage::{Counts, Finding, Source, Unwatched, decode, verify};
use serde_json::json;

use super::{BOXES, run};

const MODES: [&str; 4] =
    ["--toffoli measured", "--toffoli measured --flat", "--toffoli measured -O0", "--shallow"];

fn compiled(puzzle: &str, flags: &str) -> String {
    run(&format!("compile examples/{puzzle}.puzzle {flags}"), "").exits(0).text()
}

fn finding(text: &str) -> Finding {
    verify(&Source::new("test.qasm", text), None, None, &Unwatched).unwrap().finding
}

#[test]
fn they_are_proved_and_simulated_in_every_encoding() {
    for (encoding, mode) in iproduct!(["cells", "choices", "tree"], MODES) {
        let text = compiled("3x3", &format!("--encoding {encoding} {mode} --iterations 2"));
        assert!(text.contains("reset"));
        let Finding::Proved { success_probability: Some(proved), .. } = finding(&text) else {
            panic!("{encoding} {mode}: {:?}", finding(&text))
        };
        for method in ["folded", "gates"] {
            let report =
                run(&format!("simulate - --probabilities --top 1 --method {method} --json"), &text)
                    .json();
            let counts = report["probabilities"].as_object().unwrap().keys().map(|key| (key, 1));
            let decoded =
                decode(&Source::new("test.qasm", &text), &Counts::from_iter(counts)).unwrap();
            let top = &decoded.outcomes[0];
            let chance = report["probabilities"][&top.bits].as_f64().unwrap();
            assert!(
                if top.valid { (chance - proved).abs() < 1e-9 } else { chance >= proved },
                "{encoding} {mode} {method}"
            );
        }
    }
}

/// The file with the correction of each of some erasures left out, and with it on another qubit.
fn mutants(text: &str, count: usize) -> Vec<String> {
    let lines = text.lines().collect_vec();
    let corrections =
        lines.iter().positions(|line| line.trim_start().starts_with("if")).collect_vec();
    let with = |place: usize, line: &str| {
        [&lines[..place], &[line], &lines[place + 1..]].concat().join("\n")
    };
    let changed = |&place: &usize| {
        let (start, second) = lines[place].split_once(',').unwrap();
        let others = (0..3).map(|at| format!("search[{at}]"));
        let other =
            others.into_iter().find(|it| !start.contains(it) && !second.contains(it)).unwrap();
        [with(place, ""), with(place, &format!("{start},{other};"))]
    };
    corrections.iter().step_by(corrections.len().div_ceil(count)).flat_map(changed).collect()
}

#[test]
fn a_search_with_one_correction_missing_or_wrong_is_never_proved() {
    for (puzzle, encoding) in [("2x2", "cells"), ("3x3-small", "choices"), ("3x3", "tree")] {
        let text =
            compiled(puzzle, &format!("--encoding {encoding} --toffoli measured --iterations 1"));
        for mutant in mutants(&text, 4) {
            assert!(!matches!(finding(&mutant), Finding::Proved { .. }), "{mutant}");
        }
    }
}

#[test]
fn an_oracle_with_one_correction_missing_or_wrong_is_refuted() {
    for flags in ["--toffoli measured", "--shallow --controlled"] {
        let text = compiled("4x4", &format!("--part oracle {flags}"));
        assert!(matches!(finding(&text), Finding::Proved { .. }));
        for mutant in mutants(&text, 4) {
            let finding = finding(&mutant);
            assert!(matches!(finding, Finding::Wrong { .. }), "{finding:?}");
        }
    }
}

#[test]
fn decode_ignores_their_bits_in_any_form_of_key() {
    let text = run("compile - --encoding cells --toffoli measured", BOXES).exits(0).text();
    let signs = text.matches("creg sign_").count();
    assert!((1..28).contains(&signs));
    let all_set = ((1_u32 << signs) - 1) << 4 | 0b0110;
    let keys = [
        format!("{}0110", "1 ".repeat(signs)),
        format!("{}0110", "0".repeat(signs)),
        format!("{all_set:b}"),
        format!("{all_set:#x}"),
        "0x6".into(),
        "0110".into(),
    ];
    let counts = Counts::from_iter(keys.map(|key| (key, 1)));
    let file = Source::new("test.qasm", text);
    let expected =
        json!([{ "bits": "0110", "board": [[1, 2], [2, 1]], "count": 6, "valid": true }]);
    assert_eq!(json!(decode(&file, &counts).unwrap().outcomes), expected);
    assert!(decode(&file, &Counts::from_iter([(format!("1{all_set:b}"), 1)])).is_err());
}

#[test]
fn a_long_loop_is_proved_and_folded_only_with_its_corrections() {
    for encoding in ["choices", "tree"] {
        let flags = format!("--encoding {encoding} --toffoli measured --qasm 3 --iterations");
        let text = compiled("3x3", &format!("{flags} 1000000"));
        assert!(matches!(finding(&text), Finding::Proved { .. }), "{encoding}");
        assert_eq!(run("simulate - --json", &text).json()["method"], "folded");
        for mutant in mutants(&compiled("3x3", &format!("{flags} 3")), 2) {
            assert!(!matches!(finding(&mutant), Finding::Proved { .. }), "{mutant}");
        }
    }
}
