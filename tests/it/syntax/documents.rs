//! `docs/language.md`, `docs/internals/readers.md` and `grammar/` say what the parser does.

use std::sync::LazyLock;

use itertools::Itertools;
use qcage::Source;
use qcage::puzzle::Puzzle;
use qcage::syntax::{Letters, ReadOptions, parse, to_json, write};

use super::ebnf::Grammar;
use super::{DIGITS, dialects, random, read, try_read};

const PAGES: &str = concat!(
    include_str!("../../../docs/language.md"),
    include_str!("../../../docs/internals/readers.md")
);

static EBNF: LazyLock<String> = LazyLock::new(|| {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar")).unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
});

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&EBNF));

/// Whether the grammar has the text as a puzzle without a title, which would excuse any lines.
fn is_grammatical(text: &str) -> bool {
    GRAMMAR.matches("puzzle", &format!("{text}\n"))
}

/// The word after each fence's language, and what the fence holds.
fn fences() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGES.split("```").skip(1).step_by(2).map(|fence| {
        let (info, content) = fence.split_once('\n').unwrap();
        (info.split_once(' ').expect("a fence names its kind").1, content)
    })
}

fn fence(kind: &str) -> &'static str {
    fences().find(|&(other, _)| other == kind).unwrap().1
}

/// For each row of a table, what it has in backticks.
fn table(heading: &str) -> Vec<Vec<&'static str>> {
    let rows =
        PAGES.lines().skip_while(|line| !line.starts_with(&format!("| {heading} |"))).skip(2);
    let rows = rows.take_while(|line| line.starts_with('|'));
    let rows = rows.map(|row| row.split('`').skip(1).step_by(2).collect()).collect_vec();
    assert!(!rows.is_empty());
    rows
}

fn clue_of(operator: &str, cells: &str) -> String {
    let text = format!("kenken 2\n2 {operator} {cells}\nfree r2c1 r2c2");
    let Puzzle::KenKen(puzzle) = read(&text) else { panic!("read as IQ Digits") };
    puzzle.cages()[0].clue()
}

#[test]
fn the_examples_on_the_pages_are_the_puzzles_that_they_say() {
    let kenken = read(fence("kenken"));
    assert_eq!(write(&kenken), fence("kenken"));
    for (kind, text) in fences().filter(|&(kind, _)| kind != "messages") {
        assert!(is_grammatical(text), "{text}");
        match kind {
            "kenken" => assert_eq!(read(text), kenken, "{text}"),
            "kenken-by-columns" => {
                assert_eq!(try_read(text, Some(Letters::Columns)).unwrap(), kenken);
            }
            "sudoku" => assert_eq!(write(&read(text)), fence("sudoku"), "{text}"),
            "other" => assert_eq!(read(&write(&read(text))), read(text)),
            "graph" => {
                let options = ReadOptions { colors: Some(2), ..Default::default() };
                assert!(parse(&Source::new("graph", text), &options).is_ok());
            }
            "digits" => assert_eq!(read(text), read(DIGITS), "{text}"),
            "mistaken" => {
                let error = parse(&Source::new("bad.puzzle", text), &ReadOptions::default());
                assert_eq!(error.unwrap_err().to_string(), fence("messages").trim_end());
            }
            _ => panic!("nothing checks a `{kind}` example"),
        }
    }
}

#[test]
fn the_tables_on_the_pages_hold() {
    for row in table("Operator") {
        for spelling in &row {
            assert_eq!(clue_of(spelling, "r1c1 r1c2"), format!("2{}", row[0]));
        }
    }
    let puzzle = read(fence("kenken"));
    for row in table("Key") {
        for key in &row {
            let json = to_json(&puzzle).to_string().replace(row[0], key);
            assert_eq!(read(&json), puzzle, "{json}");
        }
    }
}

#[test]
fn the_examples_in_the_grammar_are_read() {
    let examples = EBNF.split("/* Example:\n").skip(1).map(|rest| rest.split_once("*/").unwrap().0);
    let examples = examples.collect_vec();
    assert_eq!(examples.len(), EBNF.matches("Example").count());
    for example in examples {
        read(example);
        assert!(is_grammatical(example), "{example}");
    }
}

#[test]
fn every_operator_in_the_grammar_is_read_as_that_operator() {
    let rules = ["add", "subtract", "multiply", "divide", "hidden"];
    for (rule, symbol) in rules.into_iter().zip("+-*/?".chars()) {
        for spelling in GRAMMAR.spellings(rule) {
            assert_eq!(clue_of(spelling, "r1c1 r1c2"), format!("2{symbol}"));
        }
    }
    for spelling in GRAMMAR.spellings("given") {
        assert_eq!(clue_of(spelling, "r1c1\nfree r1c2"), "2");
    }
}

#[test]
fn the_grammar_has_every_dialect_and_rejects_what_is_garbled() {
    for sample in dialects::all(&random::kenken(4, 1)) {
        assert!(is_grammatical(&sample.text), "{}", sample.text);
    }
    assert!(GRAMMAR.matches("file", &format!("A title\n{DIGITS}")));
    for garbled in
        ["kenken 2\n3% r1c1", "boxes = [(3, '+', [0, 1)]", "3:a_,q3;a", &DIGITS[..DIGITS.len() / 2]]
    {
        assert!(!is_grammatical(garbled) && try_read(garbled, None).is_err(), "{garbled}");
    }
}
