//! Files that other tools and other hands wrote, and files whose numbers are out of the ordinary.

use qcage::{CompileOptions, Encoding, Finding, Level, Source, Style, Unwatched, VerifyOptions};

use super::cases::read;
use crate::synth::example;

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/it/verify/files/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// A file without a header is held against the 2×2.
fn finding(text: &str, search: Option<&str>) -> Finding {
    let puzzle = (!text.starts_with("//")).then(|| example("2x2"));
    let options = VerifyOptions { search: search.map(String::from), bound: None };
    qcage::verify_with(&Source::new("file", text), None, puzzle.as_ref(), &options, &Unwatched)
        .unwrap()
        .finding
}

/// The verdict in a few words.
fn verdict(text: &str, search: Option<&str>) -> String {
    match finding(text, search) {
        Finding::Proved { iterations: None, .. } => "oracle".into(),
        Finding::Proved { success_probability: Some(chance), .. } => format!("{chance:.4}"),
        Finding::Proved { .. } => "no figure".into(),
        Finding::Consistent { success_probability, .. } => {
            format!("consistent {:.4}", success_probability.unwrap())
        }
        Finding::Wrong { condition, .. } => format!("wrong {condition}"),
        Finding::Undecided { reason, .. } => reason,
    }
}

fn without_measurements(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with("measure")).flat_map(|line| [line, "\n"]).collect()
}

fn compiled(puzzle: &qcage::Puzzle, options: CompileOptions) -> String {
    qcage::compile(puzzle, &options, &Unwatched).unwrap().qasm(Style::Blocks).unwrap().text
}

#[test]
fn each_file_gets_its_verdict() {
    let files = [
        ("angle-by-cancellation", "one of its angles depends on rounding"),
        ("angle-by-rounding", "one of its angles depends on rounding"),
        ("answer-under-a-header", "wrong header"),
        ("by-hand-ancillas-first", "0.9613"),
        ("by-hand-flag-oracle", "oracle"),
        ("by-hand-grover-operator", "0.9613"),
        ("by-hand-kickback", "0.9084"),
        ("by-hand-measure-all", "0.9613"),
        ("false-iterations", "wrong header"),
        ("huge-angle", "wrong oracle"),
        ("idle-gate", "1.0000"),
        ("leaf-without-weight", "a branch of its preparation may be empty"),
        ("respelt-tree", "1.0000"),
        ("routed", "consistent 0.9084"),
        ("solution-on-two-leaves", "wrong oracle"),
        ("transpiled", "consistent 0.2393"),
        ("transpiled-oracle", "oracle"),
    ];
    for (name, expected) in files {
        let verdict = verdict(&fixture(&format!("{name}.qasm")), None);
        assert!(verdict.starts_with(expected), "{name}: {verdict}");
    }
}

#[test]
fn a_search_needs_no_measurements() {
    assert_eq!(verdict(&without_measurements(&fixture("by-hand-kickback.qasm")), None), "0.9084");
    assert_eq!(
        verdict(&without_measurements(&fixture("transpiled.qasm")), None),
        "consistent 0.2393"
    );
    let ancillas_first = without_measurements(&fixture("by-hand-ancillas-first.qasm"));
    assert_eq!(verdict(&ancillas_first, Some("v")), "0.9613");
    assert!(verdict(&ancillas_first, Some("c")).starts_with("wrong"));
}

#[test]
fn a_clean_ancilla_may_be_reset() {
    let text =
        fixture("by-hand-grover-operator.qasm").replace(";\ngate_Q v", ";\nreset c;\ngate_Q v");
    assert_eq!(verdict(&text, None), "consistent 0.9613");
}

#[test]
fn mistakes_by_hand_are_wrong() {
    let (search, oracle) =
        (fixture("by-hand-grover-operator.qasm"), fixture("by-hand-flag-oracle.qasm"));
    let slips = [
        ("a dirty ancilla", search.replacen("cx q1,q7; cx q3,q7; h q0;", "cx q1,q7; h q0;", 1)),
        (
            "another board",
            search.replace("h q2; mcx q4,q5,q6,q7,q2; h q2;", "h q3; mcx q4,q5,q6,q7,q3; h q3;"),
        ),
        ("no phase", search.replace("h q2; mcx q4,q5,q6,q7,q2; h q2;", "")),
        ("no X layer", search.replace("x q0; x q1; x q2; x q3;", "")),
        ("a dirty flag oracle", oracle.replacen("cx v[3],c[3];", "", 1)),
        ("an inverted flag", format!("{oracle}\nx out[0];")),
    ];
    for (slip, text) in slips {
        assert!(text != search && text != oracle, "{slip}");
        assert!(verdict(&text, None).starts_with("wrong"), "{slip}: {}", verdict(&text, None));
    }
}

#[test]
fn a_search_whose_iterations_do_nothing_is_not_proved() {
    let diffuser = "h q; x q; h q[3]; c3x q[0],q[1],q[2],q[3]; h q[3]; x q; h q;";
    let opening = "include \"qelib1.inc\"; qreg q[4]; creg c[4]; h q;";
    assert_eq!(verdict(&format!("{opening} measure q -> c;"), None), "consistent 0.0625");
    let idle = format!("{opening} {diffuser} {diffuser} measure q -> c;");
    assert_eq!(verdict(&idle, None), "wrong oracle");
}

#[test]
fn a_flat_file_is_held_to_its_header() {
    let options = CompileOptions { iterations: Some(1_u8.into()), ..Default::default() };
    let compiled = qcage::compile(&example("3x3-small"), &options, &Unwatched).unwrap();
    let text = compiled.qasm(Style::Flat).unwrap().text;
    assert_eq!(verdict(&text.replace("iterations: 1", "iterations: 7"), None), "wrong header");
    let crossed =
        text.replace("-> result[0]", "-> result[x]").replace("-> result[1]", "-> result[0]");
    assert_eq!(verdict(&crossed.replace("[x]", "[1]"), Some("search")), "wrong measurement");
}

#[test]
fn a_name_declares_nothing_without_a_header() {
    let flag = fixture("by-hand-flag-oracle.qasm") + "gate g_oracle a { x a; }";
    assert_eq!(verdict(&flag, None), "oracle");
}

/// For the angles as they are written, the 3×3 succeeds with 0.4047, where ideal ones give 0.9928.
#[test]
fn rounded_angles_get_no_figure_after_too_many_iterations() {
    let long = CompileOptions {
        iterations: Some(10_u64.pow(18).into()),
        solutions: Some(1_u8.into()),
        ..Default::default()
    };
    assert_eq!(verdict(&compiled(&example("3x3"), long.clone()), None), "no figure");
    assert_eq!(
        qcage::compile(&example("3x3"), &long, &Unwatched).unwrap().estimate().success_probability,
        None
    );
    // Hadamards are exact.
    let exact = compiled(&example("2x2"), CompileOptions { encoding: Encoding::Cells, ..long });
    assert!(matches!(finding(&exact, None), Finding::Proved { success_probability: Some(_), .. }));
}

#[test]
fn cages_too_large_to_list_are_proved() {
    for level in [Level::Optimised, Level::Textbook] {
        let options = CompileOptions { solutions: Some(1_u8.into()), level, ..Default::default() };
        let text = compiled(&read(&fixture("large-cages.puzzle")), options);
        assert!(matches!(finding(&text, None), Finding::Proved { .. }), "{}", verdict(&text, None));
    }
}
