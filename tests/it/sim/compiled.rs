//! Whatever qcage writes folds, in every encoding, level and style, and succeeds as its header says.

use itertools::{Itertools, iproduct};
use qcage::{CompileOptions, Encoding, Error, Puzzle, ReadOptions, Style, Toffoli};
use rand::prelude::*;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::synth::example;

const SHOTS: u64 = 200;

fn parse(text: String, colors: Option<usize>) -> Puzzle {
    let options = ReadOptions { colors, ..ReadOptions::default() };
    qcage::parse(&Source::new("problem", text), &options).unwrap()
}

/// A graph that can be coloured by the remainders of its vertices' numbers.
fn colouring(vertices: usize, edges: usize, seed: u64) -> Puzzle {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let pairs = (1..=vertices).array_combinations().filter(|[a, b]| a % 3 != b % 3).collect_vec();
    let edges = pairs.sample(&mut random, edges).map(|[a, b]| format!("e {a} {b}\n"));
    let edges = edges.collect_vec();
    parse(format!("p edge {vertices} {}\n{}", edges.len(), edges.concat()), Some(3))
}

/// Clauses of three literals, which a hidden assignment satisfies.
fn formula(variables: usize, seed: u64) -> Puzzle {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let hidden = (0..variables).map(|_| random.random_bool(0.5)).collect_vec();
    let clauses = std::iter::repeat_with(|| {
        let chosen = index::sample(&mut random, variables, 3).into_iter();
        chosen.map(|variable| (variable, random.random_bool(0.5))).collect_vec()
    });
    let kept = clauses.filter(|clause| clause.iter().any(|&(at, value)| hidden[at] == value));
    let literal =
        |(at, value): (usize, bool)| format!("{}{} ", if value { "" } else { "-" }, at + 1);
    let lines = kept.take(5 * variables).map(|it| it.into_iter().map(literal).join("") + "0\n");
    parse(format!("p cnf {variables} {}\n{}", 5 * variables, lines.collect::<String>()), None)
}

/// A search with too many candidates to run must still be recognised, as its refusal shows.
fn assert_folds(case: &str, file: &Source, success: f64) {
    let folded = Options { method: Some(Method::Folded), shots: SHOTS, ..Options::default() };
    let run = match qcage::simulate(file, None, &folded, &Unwatched) {
        Err(Error::Limit(cause)) if cause.contains("2^40 candidates") => return,
        run => run.unwrap_or_else(|error| panic!("{case}: {error}")),
    };
    let outcomes = qcage::decode(file, &run.counts.unwrap()).unwrap().outcomes;
    let solved: u64 = outcomes.iter().filter(|it| it.valid).map(|it| it.count).sum();
    let (mean, variance) = (success * SHOTS as f64, success * (1.0 - success) * SHOTS as f64);
    assert!(
        (solved as f64 - mean).abs() <= 5.0 * variance.sqrt() + 1.0,
        "{case}: {solved}, {mean}"
    );
}

/// As a whole search in blocks, and flat with so many iterations.
fn assert_both_styles_fold(name: &str, puzzle: &Puzzle, options: CompileOptions, iterations: u32) {
    let case = format!("{name}, {options:?}");
    let whole = qcage::compile(puzzle, &options, &Unwatched).unwrap();
    let estimate = whole.estimate();
    assert_folds(&case, &whole.qasm(Style::Blocks).unwrap(), estimate.success_probability.unwrap());

    let options = CompileOptions { iterations: Some(iterations.into()), ..options };
    let flat = qcage::compile(puzzle, &options, &Unwatched).unwrap().qasm(Style::Flat).unwrap();
    let angle = f64::from(2 * iterations + 1) * estimate.start_probability.unwrap().sqrt().asin();
    assert_folds(&format!("{case}, flat, {iterations}"), &flat, angle.sin().powi(2));
}

fn every_lowering(encodings: &[Encoding]) -> impl Iterator<Item = CompileOptions> {
    let levels = [qcage::Level::Textbook, qcage::Level::Optimised];
    let all = iproduct!(encodings, levels, [Some(Toffoli::Relative), Some(Toffoli::Exact)]);
    all.map(|(&encoding, level, toffoli)| CompileOptions {
        encoding,
        level,
        toffoli,
        ..Default::default()
    })
}

#[test]
fn small_searches_fold() {
    let puzzles = [
        ("2x2", example("2x2")),
        ("3x3-small", example("3x3-small")),
        ("kakuro", example("classiq-kakuro")),
        ("one candidate", parse("problem\nvar a b in 0..1\na < b".into(), None)),
        ("graph", colouring(7, 11, 0)),
        ("formula", formula(12, 0)),
    ];
    for ((name, puzzle), first) in puzzles.iter().zip(0..) {
        let lowerings = every_lowering(&[Encoding::Choices, Encoding::Cells, Encoding::Tree]);
        for (options, turn) in lowerings.zip(first..) {
            assert_both_styles_fold(name, puzzle, options, turn % 3);
        }
    }
}

/// The problems share the lowerings between them.
#[test]
fn medium_searches_fold() {
    let puzzles =
        [("graph", colouring(50, 180, 0)), ("7x7", example("7x7")), ("formula", formula(42, 0))];
    let lowerings = every_lowering(&[Encoding::Choices, Encoding::Tree]);
    for ((options, (name, puzzle)), turn) in lowerings.zip(puzzles.iter().cycle()).zip(0..) {
        assert_both_styles_fold(name, puzzle, options, 1 + turn % 2);
    }
}

/// The fewer ancillas there are, the more the diffuser's AND borrows its own operands.
#[test]
fn searches_fold_however_few_qubits_they_have() {
    let puzzle = colouring(45, 160, 2);
    for encoding in [Encoding::Choices, Encoding::Tree] {
        let mut options = CompileOptions { encoding, ..CompileOptions::default() };
        while let Ok(compiled) = qcage::compile(&puzzle, &options, &Unwatched) {
            let (file, estimate) = (compiled.qasm(Style::Blocks).unwrap(), compiled.estimate());
            assert_folds(&format!("{options:?}"), &file, estimate.success_probability.unwrap());
            options.max_qubits = Some(estimate.qubits - 8);
        }
        assert!(options.max_qubits.is_some());
    }
}
