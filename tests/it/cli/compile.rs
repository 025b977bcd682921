use std::fs;
use std::path::Path;

use insta_cmd::assert_cmd_snapshot;
use itertools::Itertools;
use serde_json::json;

use super::{BOXES, ROOT, UNSOLVABLE, assert_current, assert_near, empty_grid, qcage, report, run};

/// The files of `qasm_out/`, each with the arguments that compile it.
const COMPILED: [(&str, &str); 6] = [
    ("2x2-textbook.qasm", "examples/2x2.puzzle --encoding cells -O0 --iterations 1"),
    ("3x3-oracle.qasm", "examples/3x3.puzzle --part oracle"),
    ("3x3-small.qasm", "examples/3x3-small.puzzle"),
    ("3x3.qasm", "examples/3x3.puzzle"),
    ("4x4.qasm", "examples/4x4.puzzle"),
    ("iq-digits-001.qasm", "examples/iq-digits-001.puzzle"),
];

#[test]
fn qasm_out_is_current() {
    for (name, arguments) in COMPILED {
        let fresh = run(&format!("compile {arguments}"), "").text();
        assert_current(&format!("qasm_out/{name}"), &fresh);
    }
    assert_eq!(fs::read_dir(Path::new(ROOT).join("qasm_out")).unwrap().count(), COMPILED.len());
}

#[test]
fn estimate_prints_a_table_by_stage() {
    assert_cmd_snapshot!(qcage("estimate examples/2x2.puzzle --encoding cells -O0 --iterations 1"));
}

#[test]
fn the_stages_add_up_to_the_whole() {
    for name in ["4x4", "iq-digits-073"] {
        let estimate = report(&format!("estimate examples/{name}.puzzle --iterations 3"), "");
        for figure in ["cx", "t", "rotations"] {
            let stages = estimate["stages"].as_array().unwrap().iter();
            let stages = stages.map(|stage| stage[figure].as_u64().unwrap()).collect_vec();
            let (preparation, iteration) = (stages[0], stages[1..].iter().sum::<u64>());
            assert_eq!(estimate["iteration"][figure], iteration);
            assert_eq!(estimate["total"][figure], (preparation + 3 * iteration).to_string());
        }
    }
}

#[test]
fn figures_past_64_bits_are_exact() {
    let estimate = report("estimate examples/9x9.puzzle --encoding cells", "");
    assert_eq!(estimate["search_space"], qcage::BigUint::from(2_u8).pow(324).to_string());
    assert_eq!(estimate["iterations"].as_str().unwrap().len(), 49);
}

#[test]
fn what_was_not_counted_is_null_and_unclaimed() {
    let estimate = report("estimate - --encoding cells --iterations 1", BOXES);
    assert!(estimate["solution_count"].is_null() && estimate["success_probability"].is_null());
    let oracle = report("estimate - --part oracle", BOXES);
    assert!(oracle["iterations"].is_null() && oracle["iteration"].is_null());

    let flags = "- --encoding cells --iterations 1 --solutions 1";
    assert_near(&report(&format!("estimate {flags}"), BOXES)["success_probability"], 0.4727);
    assert!(!run(&format!("compile {flags}"), BOXES).text().contains("probability"));
}

#[test]
fn a_puzzle_without_a_solution_compiles_only_without_a_count() {
    run("compile -", UNSOLVABLE).refuses(1, "no solution");
    for flags in ["--iterations 1", "--solutions 1", "--part oracle"] {
        let file = run(&format!("compile - {flags}"), UNSOLVABLE).text();
        assert_eq!(report("verify -", &file)["solution_count"], 0);
    }
}

#[test]
fn a_count_that_does_not_finish_names_the_way_forward() {
    run("compile -", empty_grid(9)).refuses(3, "--solutions");
    let squares = "5524751496156892842531225600";
    let estimate = report(&format!("estimate - --solutions {squares}"), &empty_grid(9));
    assert_eq!(estimate["solution_count"], json!(squares));
}

#[test]
fn a_flat_file_defines_no_gates_and_means_the_same() {
    let file = run("compile - --encoding cells --iterations 2 --flat", BOXES).text();
    assert!(!file.contains("g_"));
    assert_near(&report("simulate - --probabilities", &file)["probabilities"]["0110"], 0.9084);
}

#[test]
fn impossible_requests_are_refused() {
    let compile = |flags: &str| run(&format!("compile examples/{flags}"), "");
    compile("9x9.puzzle --encoding choices --flat").refuses(3, "--iterations");
    compile("4x4.puzzle --max-qubits 3").refuses(3, "qubits");
    compile("2x2.puzzle --solutions 0").refuses(2, "--solutions");
    compile("2x2.puzzle --solutions 3").refuses(2, "2 candidates");
    compile(&format!("2x2.puzzle --iterations {}", "9".repeat(1300))).refuses(3, "2^4000");
    compile("iq-digits-001.puzzle --encoding cells").refuses(2, "--encoding choices");
}
