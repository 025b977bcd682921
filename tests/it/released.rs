//! Files that version 0.1.0 compiled are read, whole, by every later one. They are never refreshed.

use std::fs;
use std::path::Path;

use qcage::{Counts, SimulateOptions, Source, Unwatched, decode, simulate, verify};
use serde_json::{Value, json};

/// Each file, with the bits of its solution.
const FILES: [(&str, &str); 6] = [
    ("2x2-textbook", "0110"),
    ("3x3", "1000100"),
    ("4x4-flat", "1001000100011001"),
    (
        "5x5-cells-oracle",
        "100000011001010000011001010100010100000011001001010100000011011001010100000",
    ),
    ("7x7", "0101110011001000000000110111000000011001000000011100010010"),
    ("iq-digits-073", "000011000010000010"),
];

fn released(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released/{name}.qasm"));
    Source::new(name, fs::read_to_string(path).unwrap())
}

#[test]
fn each_file_is_proved_to_do_what_its_header_says() {
    for (name, _) in FILES {
        let file = released(name);
        let verdict = json!(verify(&file, None, None, &Unwatched).unwrap());
        assert_eq!(verdict["verdict"], "proved", "{name}: {verdict}");
        let claim = file.text.lines().find_map(|line| line.strip_prefix("// iterations: "));
        assert_eq!(verdict["iterations"], claim.map_or(Value::Null, Value::from), "{name}");
    }
}

#[test]
fn each_file_decodes_its_solution_and_not_the_bits_next_to_it() {
    for (name, solution) in FILES {
        let (rest, last) = solution.split_at(solution.len() - 1);
        let neighbour = format!("{rest}{}", if last == "0" { 1 } else { 0 });
        let counts = Counts::from_iter([(solution, 2), (&neighbour, 1)]);
        let outcomes = decode(&released(name), &counts).unwrap().outcomes;
        assert_eq!([outcomes[0].valid, outcomes[1].valid], [true, false], "{name}");
    }
}

#[test]
fn the_small_searches_measure_their_solutions() {
    for (name, solution) in &FILES[..2] {
        let run = simulate(&released(name), None, &SimulateOptions::default(), &Unwatched).unwrap();
        assert_eq!(run.counts.unwrap().iter().next().unwrap().0, *solution, "{name}");
    }
}
