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
fn a_figure_that_rests_on_an_assumption_says_so() {
    let four_solutions = "problem\nvar a b in 0..3\na + b == 3";
    let premises = [
        ("--solutions 1", "1.0000 if there is 1 solution"),
        ("--start-probability 0.0625", "1.0000 if the start probability is 0.0625"),
    ];
    for (flag, premise) in premises {
        let run = |command| run(&format!("{command} - --encoding cells {flag}"), four_solutions);
        let compiled = run("compile").exits(0);
        assert!(compiled.stderr.contains(premise), "{compiled:?}");
        assert!(compiled.stderr.contains("the success probability is 0.0718"), "{compiled:?}");
        assert!(!compiled.stdout.contains("probability"));
        assert!(run("estimate").text().contains(premise));
        assert!(run("explain").text().split_whitespace().join(" ").contains(premise));
        assert!(run("draw --success").text().contains("(assumed)"));
        assert!(run("estimate --csv").text().contains(",assumed,"));
        assert_eq!(run("estimate --json").json()["start_probability_basis"], "assumed");
        let solved = run("solve --json --seed 1").json();
        assert_eq!(solved["start_probability_basis"], "assumed");
        assert_near(&solved["success_probability"], 0.0718);
    }
    assert!(!run("estimate - --start-probability 1", BOXES).text().contains("No search"));
    let squares = "5524751496156892842531225600";
    let estimate = report(&format!("estimate - --solutions {squares}"), &empty_grid(9));
    assert_eq!(estimate["solution_count"], json!(squares));
}

#[test]
fn the_counts_of_independent_parts_multiply() {
    let formula = "p cnf 100 3\n1 2 0\n3 -4 0\n-4 5 0\n";
    let estimate = report("estimate -", formula);
    assert_eq!(estimate["start_probability_basis"], "counted");
    assert_eq!(estimate["solution_count"], (qcage::BigUint::from(15_u8) << 95_u8).to_string());
    assert_near(&estimate["start_probability"], 15.0 / 32.0);
    let file = run("compile -", formula).text();
    assert!(file.contains("success probability"));
    assert_eq!(report("verify -", &file)["verdict"], "proved");
    run("compile -", "p cnf 100 3\n1 2 0\n3 0\n-3 0\n").refuses(1, "no solution");
}

#[test]
fn solutions_that_are_too_many_to_count_are_sampled() {
    let edges = (1..=50).map(|vertex| format!("e {vertex} {}\n", vertex % 50 + 1));
    let cycle = format!("p edge 50 50\n{}", edges.collect::<String>());
    let estimate = report("estimate - --colors 5 --encoding choices", &cycle);
    assert_eq!(estimate["start_probability_basis"], "sampled");
    assert!(estimate["least_success_probability"].as_f64() >= Some(0.99));
    // The chromatic polynomial of a cycle.
    let space: f64 = estimate["search_space"].as_str().unwrap().parse().unwrap();
    let exact = Some((4_f64.powi(50) + 4.0) / space);
    let interval = &estimate["start_probability_interval"];
    assert!(interval[0].as_f64() < exact && exact < interval[1].as_f64(), "{estimate}");

    let compiled = run("compile - --colors 3 --no-verify", &cycle).exits(0);
    assert!(compiled.stderr.contains("probability about"), "{}", compiled.stderr);
    assert!(!compiled.stdout.contains("probability"));
}

#[test]
fn a_bound_has_no_success_probability() {
    let estimate = report("estimate - --encoding choices", &empty_grid(7));
    assert_eq!(estimate["start_probability_basis"], "bound");
    assert!(estimate["success_probability"].is_null() && estimate["solution_count"].is_null());
    let latin_squares = 61_479_419_904_000.0 / 7_f64.powi(49);
    assert!((1e-45..latin_squares).contains(&estimate["start_probability"].as_f64().unwrap()));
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
    for flags in ["0", "1.5", "nan", "0.5 --solutions 1"] {
        compile(&format!("2x2.puzzle --start-probability {flags}"))
            .refuses(2, "--start-probability");
    }
    compile("2x2.puzzle --solutions 3").refuses(2, "2 candidates");
    compile(&format!("2x2.puzzle --iterations {}", "9".repeat(1300))).refuses(3, "2^4000");
    compile("iq-digits-001.puzzle --encoding cells").refuses(2, "--encoding choices");
}

#[test]
fn version_3_has_a_loop_and_the_same_header_verdict_and_outcomes() {
    for options in [
        "",
        "--flat",
        "--encoding tree --iterations 2",
        "--toffoli measured",
        "--toffoli measured --flat",
        "--toffoli measured --encoding tree --iterations 2",
        "--toffoli measured --part oracle --controlled",
    ] {
        let compile = |version| {
            run(&format!("compile examples/3x3.puzzle {options} --qasm {version}"), "").text()
        };
        let (old, new) = (compile(2), compile(3));
        let header = old.split_once("OPENQASM 2.0;").unwrap().0;
        assert!(new.starts_with(&format!("{header}OPENQASM 3.0;")), "{new}");
        assert_eq!(new.contains("for int _ in [0:"), !options.contains("--part"));
        assert_eq!(report("verify -", &new), report("verify -", &old));
        let counts = |file| report("simulate - --seed 1", file)["counts"].clone();
        assert_eq!(counts(&new), counts(&old));
    }
}
