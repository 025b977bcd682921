//! Files that only write the answer, under any header that a forger could put on them.

use itertools::{Itertools, iproduct};
use qcage::{CompileOptions, Encoding, Finding, Puzzle, Source, Style, Unwatched};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::cases::read;
use super::foreign::fixture;
use super::{ENCODINGS, small_problem};
use crate::synth::oracles::solutions;
use crate::synth::{compile, example, one_iteration};

fn finding(text: &str, puzzle: Option<&Puzzle>) -> Finding {
    qcage::verify(&Source::new("file", text), None, puzzle, &Unwatched).unwrap().finding
}

/// Programs that leave `bits` in the search qubits: bare, and dressed as a search of one iteration.
fn answers(bits: &[bool]) -> [String; 4] {
    let width = bits.len();
    let writing = bits.iter().positions(|&bit| bit).map(|at| format!("x q{at};")).join(" ");
    let names = (0..=width).map(|at| format!("q{at}")).join(",");
    let qubits = (0..width).map(|at| format!("search[{at}],")).join("") + "ancilla[0]";
    let program = |parts: &[(&str, &str)]| {
        let gates = parts.iter().map(|(name, body)| format!("gate {name} {names} {{ {body} }}\n"));
        let calls = parts.iter().map(|(name, _)| format!("{name} {qubits};\n"));
        format!(
            "OPENQASM 2.0;\ninclude \"qelib1.inc\";\n{}qreg search[{width}];\nqreg ancilla[1];\n\
             creg result[{width}];\n{}measure search -> result;\n",
            gates.format(""),
            calls.format("")
        )
    };
    let (idle_phase, idle_pair) = (format!("cz q0,q{width};"), "h q0; h q0;");
    let diffuser = format!("{writing} {idle_phase} {writing}");
    [
        program(&[("answer", &writing)]),
        program(&[("g_prepare", &writing)]),
        program(&[("answer", &writing), ("noise", idle_pair), ("phase", "z q0;")]),
        program(&[("g_prepare", &writing), ("g_oracle", &idle_phase), ("g_diffuser", &diffuser)]),
    ]
}

/// The compiler's header for this encoding, with every start and a few claims of iterations.
fn headers(puzzle: &Puzzle, encoding: Encoding) -> Vec<String> {
    let options = CompileOptions { encoding, iterations: Some(1_u8.into()), ..Default::default() };
    let text =
        qcage::compile(puzzle, &options, &Unwatched).unwrap().qasm(Style::Blocks).unwrap().text;
    let rest = &text[text.find("// puzzle:").unwrap()..text.find("OPENQASM").unwrap()];
    let claims = ["// iterations: 0\n", "// iterations: 1\n", "// iterations: 3\n"];
    let header =
        |(start, claim)| format!("// qcage format 2\n// part: search\n{start}{claim}{rest}");
    iproduct!(["// start: even\n", "// start: tree\n"], claims).map(header).collect()
}

#[test]
fn no_file_that_only_writes_the_answer_is_proved_for_a_named_puzzle() {
    let random = (0..12).map(|seed| small_problem(&mut ChaCha8Rng::seed_from_u64(seed)));
    let puzzles = ["2x2", "3x3-small", "3x3"].map(example).into_iter().chain(random).collect_vec();
    let cases = iproduct!(&puzzles, ENCODINGS).collect_vec();
    let passes_alone = cases.into_par_iter().map(|(puzzle, encoding)| {
        let Some(solution) = solutions(puzzle, 1).pop() else { return 0 };
        let options = qcage::synth::Options { encoding, ..Default::default() };
        let bits = compile(puzzle, &options, &one_iteration()).layout.encode(&solution).unwrap();
        let files = iproduct!(headers(puzzle, encoding), answers(&bits));
        let files = files.map(|(header, program)| header + &program).collect_vec();
        for file in &files {
            let finding = finding(file, Some(puzzle));
            assert!(!matches!(finding, Finding::Proved { .. }), "{finding:?}\n{file}");
        }
        files.iter().filter(|file| matches!(finding(file, None), Finding::Proved { .. })).count()
    });
    // The forgeries are good ones: many are right by their own header.
    assert!(passes_alone.sum::<usize>() >= 36);
}

#[test]
fn a_file_without_an_oracle_is_consistent_at_best() {
    let puzzle = read(&fixture("latin-2x2.puzzle"));
    for (name, success) in [("answer-only.qasm", 1.0), ("hadamards-only.qasm", 0.125)] {
        let finding = finding(&fixture(name), Some(&puzzle));
        let Finding::Consistent { success_probability: Some(found), .. } = finding else {
            panic!("{name}: {finding:?}")
        };
        assert!((found - success).abs() < 1e-9, "{name}: {found}");
    }
}

#[test]
fn a_tree_without_iterations_is_proved_against_its_own_header_only() {
    let options = CompileOptions {
        encoding: Encoding::Tree,
        iterations: Some(0_u8.into()),
        ..Default::default()
    };
    let puzzle = example("4x4");
    let compiled = qcage::compile(&puzzle, &options, &Unwatched).unwrap();
    for style in [Style::Blocks, Style::Flat] {
        let text = compiled.qasm(style).unwrap().text;
        assert!(matches!(finding(&text, None), Finding::Proved { .. }));
        assert!(matches!(finding(&text, Some(&puzzle)), Finding::Consistent { .. }));
        let boast = finding(&text.replace("iterations: 0", "iterations: 1"), None);
        assert!(matches!(&boast, Finding::Wrong { condition, .. } if condition == "header"));
    }
}
