use qcage::{Counts, Source, decode};
use serde_json::{Value, json};

use super::{BOXES, qcage, run, run_command};

const FILE: &str = "qasm_out/2x2-textbook.qasm";

fn outcomes(counts: impl AsRef<[u8]>) -> Value {
    run(&format!("decode {FILE} - --json"), counts).exits(0).json()["outcomes"].take()
}

#[test]
fn boards_come_most_frequent_first_and_are_checked() {
    let expected = json!([
        { "bits": "0001", "board": [[2, 1], [1, 1]], "count": 9, "valid": false },
        { "bits": "0110", "board": [[1, 2], [2, 1]], "count": 5, "valid": true },
    ]);
    assert_eq!(outcomes(r#"{"0110": 5, "0001": 9}"#), expected);
}

#[test]
fn counts_are_read_as_people_have_them() {
    let clean = r#"{"0110": 5, "0001": 9}"#;
    let utf16: Vec<_> =
        format!("\u{feff}{clean}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(outcomes(utf16), outcomes(clean));
    for counts in [
        "\u{feff}{\r\n\t\"0110\":\u{a0}5,\r\n\t“0001”: 9\r\n}",
        "{'0110': 5, '0001': 9}",
        "{6: 5, 1: 9}",
        r#"{"0b110": 5, "0b0001": 9}"#,
        r#"{"0x6": 5, "0x1": 9.0}"#,
        r#"{"0110": 2, "0001": 9, "0110": 3}"#,
        r#"{"11 0110": 2, "00 0110": 3, "00 0001": 9}"#,
        r#"{"method": "gates", "qubits": 4, "counts": {"0110": 5, "0001": 9}}"#,
    ] {
        assert_eq!(outcomes(counts), outcomes(clean), "{counts}");
    }
}

#[test]
fn probabilities_decode_as_counts_do() {
    let exact = run(&format!("simulate {FILE} --top 2 --json"), "").text();
    for text in [&exact, r#"{"0110": 0.47265625, "0001": 0.27, "0010": 0.26}"#] {
        assert_eq!(outcomes(text)[0]["valid"], true);
        super::assert_near(&outcomes(text)[0]["count"], 0.472_656);
        let shown = run(&format!("decode {FILE} -"), text).text();
        assert!(shown.contains(" 47.3% ") && shown.ends_with("probability 0.4727.\n"), "{shown}");
    }
}

#[test]
fn keys_that_run_the_other_way_are_noticed_but_not_guessed() {
    let shown = |flag, counts| run(&format!("decode qasm_out/3x3.qasm - {flag}"), counts).text();
    let (forwards, backwards) = (r#"{"1000100": 100}"#, r#"{"0010001": 100}"#);
    let noticed = shown("", backwards);
    assert!(noticed.contains("\n0 of 100") && noticed.contains("reversed, all shots"), "{noticed}");
    assert_eq!(shown("--reversed", backwards), shown("", forwards));
    for counts in [forwards, r#"{"0000001": 90, "0010001": 1}"#] {
        assert!(!shown("", counts).contains("reversed"));
    }
}

#[test]
fn what_is_not_counts_is_refused() {
    for (counts, words) in [
        ("", "counts look like"),
        ("[1, 2]", "counts look like"),
        (r#"{"0110": 0.5}"#, "whole number"),
        (r#"{"0110": -1}"#, "whole number"),
        (r#"{"011": 1}"#, "3 bits where this circuit measures 4"),
        (r#"{"0x1f": 1}"#, "5 bits"),
        ("{\"\u{1b}[2J\": 1}", r#""\u{1b}[2J" is not a bit string"#),
    ] {
        run(&format!("decode {FILE} -"), counts).refuses(2, words);
    }
    run("decode - -", "").refuses(2, "only one input");
}

#[test]
fn bits_that_name_no_candidate_have_no_board() {
    // One cage of the 3×3 has six fillings on three bits.
    let decoded = run("decode qasm_out/3x3.qasm - --json", r#"{"1111111": 1}"#).json();
    assert!(decoded["outcomes"][0]["board"].is_null());
    assert_eq!(decoded["outcomes"][0]["valid"], false);
}

#[test]
fn a_simulation_decodes_to_the_solution_in_either_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("3x3.qasm");
    for encoding in ["choices", "cells"] {
        let compile = format!("compile examples/3x3.puzzle --encoding {encoding} -o");
        run_command(qcage(&compile).arg(&file), "").exits(0);
        let counts = run_command(qcage("simulate --json").arg(&file), "").text();
        let decoded = run_command(qcage("decode --json").arg(&file).arg("-"), counts).json();
        assert_eq!(decoded["outcomes"][0]["board"], json!([[2, 1, 3], [3, 2, 1], [1, 3, 2]]));
    }
}

#[test]
fn a_damaged_header_is_refused_at_the_place() {
    let file = run("compile -", BOXES).text();
    for (old, new, line, words) in [
        ("format 1", "format 4", 1, "only formats 1 to 3"),
        ("part: search", "part: all", 2, "`search`, `oracle`"),
        ("iterations: 1", "iterations: -1", 3, "a count"),
        ("1.000000000", "NaN", 4, "from 0 to 1"),
        ("3+ r1c1", "3+ r7c1", 7, "r7c1"),
        ("bit 0", "bit 1", 11, "`bit 0`"),
        ("2,1 1,2", "1,2 1,2", 11, "not listed already"),
        ("2,1 1,2", "1,2 2,3", 11, "in range"),
        ("r2c2 = 1", "r2c1 = 1", 13, "no earlier field"),
        ("// end\n", "", 13, "`end`"),
    ] {
        let damaged = Source::new("file", file.replacen(old, new, 1));
        let message = decode(&damaged, &Counts::default()).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains(&format!("file:{line}:")), "{message}");
    }
}

#[test]
fn a_header_cut_anywhere_is_refused() {
    let file = run("compile examples/3x3.puzzle", "").text();
    for end in 0..file.find("// end").unwrap() + "// end".len() {
        assert!(decode(&Source::new("file", &file[..end]), &Counts::default()).is_err(), "{end}");
    }
}
