//! A file as people really save it gives the same puzzle as a clean one.

use itertools::Itertools;
use qcage::puzzle::Puzzle;
use qcage::syntax::{to_json, write};

use super::dialects::{self, Sample};
use super::{DIGITS, random, read, refusal, try_read};

fn samples() -> Vec<Sample> {
    let kenken = random::kenken(4, 1);
    let own = [Puzzle::KenKen(kenken.clone()), read(DIGITS)].map(|puzzle| {
        [write(&puzzle), to_json(&puzzle).to_string(), format!("{:#}", to_json(&puzzle))]
    });
    let own = own.into_iter().flatten().map(|text| Sample { text, letters: None });
    own.chain(dialects::all(&kenken)).collect()
}

#[track_caller]
fn assert_harmless<Saved: AsRef<[u8]>>(save: impl Fn(&str) -> Saved) {
    for Sample { text, letters } in samples() {
        let saved = save(&text);
        let shown = String::from_utf8_lossy(saved.as_ref());
        match try_read(&saved, letters) {
            Ok(puzzle) => assert_eq!(puzzle, try_read(&text, letters).unwrap(), "{shown}"),
            Err(error) => panic!("{shown}\n{error}"),
        }
    }
}

#[test]
fn line_ends() {
    assert_harmless(|text| text.replace('\n', "\r\n"));
    assert_harmless(|text| text.replace('\n', "\r"));
    assert_harmless(|text| text.trim_end().to_owned());
    assert_harmless(|text| format!("\n \n{}\n\n", text.replace('\n', "\n\n")));
}

#[test]
fn encodings() {
    let marked = |text: &str| format!("\u{feff}{text}").encode_utf16().collect_vec();
    assert_harmless(|text| format!("\u{feff}{text}"));
    assert_harmless(|text| marked(text).into_iter().flat_map(u16::to_le_bytes).collect_vec());
    assert_harmless(|text| marked(text).into_iter().flat_map(u16::to_be_bytes).collect_vec());
    assert_harmless(|text| [b"# caf\xe9, in Latin-1\n", text.as_bytes()].concat());
}

#[test]
fn blanks() {
    for blank in ["\t", "\u{a0}", "   ", " \u{200b}"] {
        assert_harmless(|text| text.replace(' ', blank));
        assert_harmless(|text| text.lines().map(|line| format!("{blank}{line}{blank}\n")).join(""));
    }
}

#[test]
fn letter_case() {
    // Keen's letters and JSON's escapes are not keywords.
    let is_encoded = |text: &str| text.contains("4dn") || text.contains('\\');
    assert_harmless(|text| if is_encoded(text) { text.to_owned() } else { text.to_uppercase() });
    assert_eq!(read(&DIGITS.to_lowercase()), read(DIGITS));
}

#[test]
fn a_word_processor_s_punctuation() {
    let curled = |text: &str, straight, curly: [char; 2]| {
        let mut curly = curly.into_iter().cycle();
        text.chars().map(|c| if c == straight { curly.next().unwrap() } else { c }).join("")
    };
    assert_harmless(|text| curled(&curled(text, '"', ['“', '”']), '\'', ['‘', '’']));
    assert_harmless(|text| text.replace('\'', "’"));
    assert_harmless(|text| text.replace('-', "–"));
}

#[test]
fn titles() {
    let titles = [
        "My puzzle",
        "Tuesday",
        "KenKen 4x4",
        "Puzzle 12 (hard)",
        "Title: No. 7, from the paper",
        "Weekend puzzle, 2024-03-09",
        "Monday's puzzle\n===============",
    ];
    for title in titles {
        assert_harmless(|text| format!("{title}\n{text}"));
    }
}

#[test]
fn a_markdown_fence() {
    assert_harmless(|text| format!("```text\n{text}\n```\n"));
}

#[test]
fn comments() {
    assert_harmless(|text| format!("# kenken 9\n{}  # r1c1", text.replace('\n', " # 3+\n")));
}

#[test]
fn a_spreadsheet_s_empty_fields() {
    let clean = read("kenken 2\n3+ r1c1 r1c2\n2 r2c1\n1 r2c2");
    assert_eq!(read("kenken,2,\n3+,r1c1,r1c2\n,,\n2,r2c1,\n1,r2c2,"), clean);
    assert_eq!(read("a,a,\nb,c,\na,3,+\nb,2,\nc,1,"), clean);
    assert_eq!(read("kenken 2;;\n3+;r1c1;r1c2\n2;r2c1;\n1;r2c2;"), clean);
}

#[test]
fn a_garbled_first_line_is_not_taken_for_a_title() {
    assert!(refusal("sun 14 r1c5\nsum 3 r1c1").contains("sun"));
    assert!(refusal("sum 14 r1c5 NX\niq-digits").contains("NX"));
}
