use std::fs;
use std::path::Path;

use itertools::Itertools;
use num_bigint::BigUint;
use qcage::circuit::Circuit;
use qcage::grover::{Schedule, Share};
use qcage::puzzle::{Board, Puzzle};
use qcage::render::svg as draw;
use qcage::synth::{Encoding, Goal, Options, synthesize};
use qcage::{Source, Unwatched, native, qasm};
use svg::node::Attributes;
use svg::parser::Event;

use super::{ODD_KENKEN, grid};
use crate::syntax::{DIGITS, read};

/// A picture, read back.
struct Picture {
    elements: Vec<(String, Attributes)>,
    /// Each with the attributes of its element.
    texts: Vec<(String, Attributes)>,
}

impl Picture {
    fn new(document: &str) -> Self {
        let (mut elements, mut texts) = (Vec::<(String, Attributes)>::new(), Vec::new());
        for event in svg::read(document).unwrap() {
            match (event, elements.last()) {
                (Event::Tag(name, _, attributes), _) => elements.push((name.into(), attributes)),
                (Event::Text(text), Some((name, attributes))) if name == "text" => {
                    texts.push((text.into(), attributes.clone()));
                }
                (Event::Error(error), _) => panic!("{error}"),
                _ => {}
            }
        }
        Self { elements, texts }
    }

    fn words(&self) -> Vec<&str> {
        self.texts.iter().map(|(text, _)| text.as_str()).collect()
    }

    fn place_of(&self, wanted: &str) -> (u32, u32) {
        let (_, attributes) = self.texts.iter().find(|(text, _)| text == wanted).expect(wanted);
        (attributes["x"].parse().unwrap(), attributes["y"].parse().unwrap())
    }

    fn with(&self, attribute: &str) -> impl Iterator<Item = &Attributes> {
        self.elements.iter().map(|(_, it)| it).filter(move |it| it.contains_key(attribute))
    }
}

fn example(name: &str) -> Puzzle {
    read(&fs::read_to_string(format!("examples/{name}.puzzle")).unwrap())
}

fn solution(puzzle: &Puzzle) -> Board {
    let limits = native::Limits { keep: 1, ..Default::default() };
    let solutions = native::solve(&puzzle.model(), &limits, &Unwatched).unwrap();
    puzzle.board(&solutions.found[0])
}

fn search(puzzle: &Puzzle, encoding: Encoding, iterations: u64) -> Circuit {
    let options = Options { encoding, ..Options::default() };
    synthesize(&puzzle.model(), &options, &Goal::Iterations(iterations.into()), &qcage::Unwatched)
        .unwrap()
        .circuit
}

fn circuit(program: &str) -> Circuit {
    let text = format!("OPENQASM 2.0; include \"qelib1.inc\"; {program}");
    qasm::read(&Source::new("test", text), None, &Unwatched).unwrap()
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let solved = |puzzle: Puzzle| draw::puzzle(&puzzle, Some(&solution(&puzzle)));
    for (name, picture) in
        [("kenken", solved(example("5x5"))), ("iq-digits", solved(example("iq-digits-073")))]
    {
        let path = Path::new("docs/pictures").join(name).with_extension("svg");
        if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
            fs::write(&path, &picture).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap() == picture;
        assert!(is_current, "{} is stale; rerun with INSTA_UPDATE=always", path.display());
    }
}

#[test]
fn a_kenken_shows_its_clues_and_only_when_solved_its_digits() {
    let puzzle = read(ODD_KENKEN);
    let blank = Picture::new(&draw::puzzle(&puzzle, None));
    assert_eq!(blank.words(), ["1234567×", "1−", "2", "(r1c3)"]);
    // 12 stretches of border, and 8 of the 12 inner lines.
    assert_eq!(blank.with("stroke-linecap").next().unwrap()["d"].matches('M').count(), 20);

    let solved = Picture::new(&draw::puzzle(&puzzle, Some(&grid("789 456 310"))));
    let [(x7, y7), (x8, y8), (x4, y4)] = ["7", "8", "4"].map(|digit| solved.place_of(digit));
    assert!(x7 < x8 && y7 == y8 && x7 == x4 && y7 < y4);
}

#[test]
fn digits_are_labelled_and_the_given_ones_outlined() {
    let puzzle = read(DIGITS);
    let blank = Picture::new(&draw::puzzle(&puzzle, None));
    assert_eq!(blank.words().concat(), "444488888886666663333314NE · S · W");

    let solved = Picture::new(&draw::puzzle(&puzzle, Some(&solution(&puzzle))));
    assert_eq!(solved.words().iter().filter(|word| word.len() == 1).count(), 47);
    let outlined = solved.with("points").filter(|it| it.contains_key("stroke-width"));
    assert_eq!(outlined.count(), 22);
}

#[test]
fn gates_keep_their_order_and_share_columns() {
    let program = "qreg q[3]; creg c[1]; h q[0]; rx(-pi/3) q[2]; cx q[0],q[2]; tdg q[1];
                   measure q[1] -> c[0]; if (c==1) y q[0]; reset q[2];";
    let picture = Picture::new(&draw::circuit(&circuit(program)));
    let [h, rx, tdg, y, reset] = ["H", "Rx", "T†", "Y", "|0⟩"].map(|it| picture.place_of(it));
    assert_eq!(h.0, rx.0);
    // The CX crosses the middle wire, so the T† waits for it.
    assert!(h.0 < tdg.0 && tdg.0 < y.0 && y.0 < reset.0);
    assert!(h.1 == y.1 && y.1 < tdg.1 && tdg.1 < reset.1);
    assert_eq!(picture.place_of("if c = 1").0, y.0);
    assert_eq!(picture.place_of("−π/3").0, rx.0);
}

#[test]
fn a_long_circuit_folds_and_loses_no_gate() {
    let picture =
        Picture::new(&draw::circuit(&circuit(&format!("qreg q[1]; {}", "h q;".repeat(200)))));
    let counts = picture.words().into_iter().counts();
    assert_eq!(counts["H"], 200);
    assert!(counts["q[0]"] > 1);
}

#[test]
fn a_large_circuit_is_named_blocks() {
    let document = draw::circuit(&search(&example("6x6"), Encoding::Choices, 123_456_789_000));
    let picture = Picture::new(&document);
    let lefts = ["search", "prepare", "oracle", "diffuser"].map(|name| picture.place_of(name).0);
    assert!(lefts.is_sorted());
    assert!(picture.words().contains(&"iteration, 1.23×10¹¹ times"));
    assert!(document.len() < 5_000);
}

#[test]
fn loose_gates_are_one_block_and_nothing_is_a_circuit_too() {
    let wide = Picture::new(&draw::circuit(&circuit("qreg a[40]; qreg b[40]; h a; cx a,b;")));
    assert_eq!(wide.words()[4..], ["80 gates", "40 CX", "depth 2"]);
    assert!(Picture::new(&draw::circuit(&Circuit::default())).words().is_empty());
}

#[test]
fn names_stay_text() {
    let mut circuit = circuit("qreg q[1]; h q;");
    circuit.quantum_registers[0].name = "</text><script>&\x1b".into();
    let picture = Picture::new(&draw::circuit(&circuit));
    assert_eq!(picture.words()[0], "&lt;/text&gt;&lt;script&gt;&amp;\u{fffd}[0]");
}

#[test]
fn the_curve_has_the_textbook_probabilities() {
    let share = Share { part: 1_u8.into(), whole: 16_u8.into() };
    let picture = Picture::new(&draw::success(
        &Schedule::plain(2_u8),
        &share,
        "1 solution among 16 candidates",
    ));
    assert!(picture.words().contains(&"Ideal success probability 0.9084 after 2 iterations"));
    let heights = picture.with("cy").map(|dot| dot["cy"].parse::<f64>().unwrap()).collect_vec();
    let pixels_per_unit = 4.0 * f64::from(picture.place_of("0.5").1 - picture.place_of("0.75").1);
    for (iterations, expected) in [(1, 0.4727), (2, 0.9084), (3, 0.9613)] {
        let found = 0.0625 + (heights[0] - heights[iterations]) / pixels_per_unit;
        assert!((found - expected).abs() < 0.01, "{iterations}: {found}");
    }
    assert_eq!(heights.last(), Some(&heights[2]), "the ring marks the schedule");
}

#[test]
fn any_search_has_a_curve() {
    let huge = BigUint::from(10_u8).pow(80);
    let labels = |schedule: &Schedule, space: &BigUint, solutions: u8| {
        let share = Share { part: solutions.into(), whole: space.clone() };
        Picture::new(&draw::success(schedule, &share, "A search")).words().join("\n")
    };
    let best = Schedule::best(&huge, &1_u8.into());
    assert!(labels(&best, &huge, 1).contains("1.0000 after 7.85×10³⁹ iterations"));
    assert!(labels(&Schedule::plain(huge), &4_u8.into(), 1).contains("after the first 1×10⁸⁰"));
    assert!(labels(&Schedule::plain(1_u8), &4_u8.into(), 0).contains("0.0000 after 1 iteration"));
    assert!(labels(&Schedule::plain(0_u8), &1_u8.into(), 1).contains("1.0000 after 0 iterations"));
}
