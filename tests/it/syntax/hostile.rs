//! No input panics or hangs, limits are refused as limits, and users' text stays text.

use proptest::prelude::*;
use proptest::sample::Index;
use qcage::puzzle::Puzzle;
use qcage::syntax::{MAX_BYTES, MAX_GRID_BYTES, ReadOptions, parse, parse_written, to_json, write};
use qcage::{Error, Source};

use super::dialects::{self, Sample};
use super::documents::GRAMMAR;
use super::{DIGITS, random, read, refusal, try_read};

pub const SPLINTERS: [&str; 24] = [
    "",
    "\n",
    "\r",
    " ",
    "0",
    "1",
    "7",
    "99999999999999999999",
    "+",
    "-",
    "x",
    "y",
    "r",
    ".",
    ",",
    ":",
    "[",
    ")",
    "{",
    "\"",
    "\\",
    "#",
    "é",
    "\x1b",
];

#[track_caller]
fn limit(text: &str) -> String {
    match try_read(text, None) {
        Err(Error::Limit(message)) => message.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_grid_past_32_is_over_the_limit_in_every_format() {
    let row = "a".repeat(33) + "\n";
    let cells = (0..33 * 33).map(|cell| format!("{cell},")).collect::<String>();
    for text in [
        "kenken 33",
        "kenken 99999999999999999999999",
        "33:_,a1",
        r#"{"size": 33, "cages": []}"#,
        &(row.repeat(33) + "a: 1+"),
        &format!("1+ {cells}"),
        &format!("boxes = [(1, '+', [{cells}])]"),
    ] {
        assert!(limit(text).contains("32×32"), "{text}");
    }
}

#[test]
fn a_grid_may_have_one_mebibyte() {
    let padded = |length: usize| format!("iq-digits{}", " ".repeat(length - 9));
    assert_eq!(read(&padded(MAX_GRID_BYTES)), read("iq-digits"));
    assert!(limit(&padded(MAX_GRID_BYTES + 1)).contains("1 MiB"));
}

#[test]
fn a_problem_may_have_sixteen_mebibytes() {
    let json = to_json(&read("p cnf 1 0")).to_string();
    for text in ["p cnf 1 0", "problem\nvar x1 in 0..1", &json] {
        let padded = |length: usize| format!("{text}{}", " ".repeat(length - text.len()));
        assert_eq!(read(&padded(2 * MAX_GRID_BYTES)), read(text));
        assert!(limit(&padded(MAX_BYTES + 1)).contains("16 MiB"));
    }
}

#[test]
fn a_limit_is_on_the_file_that_was_given() {
    let formula = read(&format!("p cnf 100000 40000\n{}", "1 -2 100000 0\n".repeat(40_000)));
    assert!(write(&formula).len() > MAX_GRID_BYTES);
    let small = read("p cnf 2 1\n1 -2 0");
    let written = write(&small) + "#" + &" ".repeat(MAX_BYTES);
    assert_eq!(parse_written(&Source::new("test", written)).unwrap(), small);
}

#[test]
fn deep_brackets_are_over_the_limit() {
    assert!(limit(&"[".repeat(100_000)).contains("nest"));
    assert!(limit(&r#"{"a":"#.repeat(100_000)).contains("nest"));
}

#[test]
fn a_report_stays_short() {
    let many = format!("kenken 2\n{}", "3+ r1c1 r9c9\n".repeat(5_000));
    assert!(refusal(&many).ends_with("9989 more not shown"));
    let long = format!("kenken 2\n3+ r1c1 {} r1c1 {}", " ".repeat(50_000), "z".repeat(50_000));
    assert!(refusal(&long).len() < 1_000);
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let text = format!("kenken 1\n1{}r1c2", " ".repeat(500));
    let Err(Error::Source(report)) = try_read(text, None) else { panic!("no report") };
    assert!(report.positions().eq([(2, 502)]));
    assert!(report.to_string().contains("test:2:502"), "{report}");
}

#[test]
fn a_message_cannot_drive_the_terminal() {
    let payload = "\x1b]0;owned\x07\x1b[2J\u{9b}1m\u{202e}\x08";
    for text in [
        format!("kenken 2\n3+ r1c1 {payload}"),
        format!("kenken 2\n3+ r1c1 r9c9 # {payload}"),
        format!("[(3, '{payload}', [0])]"),
        format!("SAVEFILE:1:x\nGAME:4:{payload}"),
        format!("iq-digits\nsum {payload}"),
    ] {
        let error = parse(&Source::new(payload, text), &ReadOptions::default()).unwrap_err();
        let is_active = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!error.to_string().contains(is_active), "{:?}", error.to_string());
    }
}

#[test]
fn nothing_of_a_file_s_text_outlives_reading() {
    let dressed = "<script>\x1b[2J\nkenken 2 # */ qreg x[9];\nÉ É\nb b\nÉ: 3+\nb: 3+";
    assert_eq!(write(&read(dressed)), "kenken 2\n3+ r1c1 r1c2\n3+ r2c1 r2c2\n");
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn a_damaged_file_is_refused_or_grammatical(
        size in 1..=4_usize,
        seed: u64,
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, any::<Index>()), 1..4),
    ) {
        let kenken = random::kenken(size, seed);
        let own = [Puzzle::KenKen(kenken.clone()), read(DIGITS)];
        let own = own.iter().flat_map(|puzzle| [write(puzzle), to_json(puzzle).to_string()]);
        let own = own.map(|text| Sample { text, letters: None });
        for Sample { mut text, letters } in own.chain(dialects::all(&kenken)) {
            for (place, length, splinter) in &edits {
                let start = text.floor_char_boundary(place.index(text.len() + 1));
                let end = text.floor_char_boundary(start + length);
                text.replace_range(start..end, splinter.get::<&str>(&SPLINTERS));
            }
            match try_read(&text, letters) {
                Ok(puzzle) => {
                    assert_eq!(read(&write(&puzzle)), puzzle, "{text}");
                    assert!(GRAMMAR.matches("file", &format!("{text}\n")), "{text}");
                }
                Err(Error::Source(report)) => assert!(report.to_string().contains('^'), "{report}"),
                Err(error) => assert!(matches!(error, Error::Limit(_)), "{error}"),
            }
        }
    }
}
