use insta_cmd::assert_cmd_snapshot;
use itertools::Itertools;
use serde_json::json;

use super::{BOXES, UNSOLVABLE, assert_near, empty_grid, qcage, report, run};

#[test]
fn a_short_textbook_search_has_grovers_probabilities() {
    let cases = [(1, 0.4727), (2, 0.9084), (3, 0.9613)].into_iter().cartesian_product(0..2);
    for ((iterations, expected), level) in cases {
        let flags = format!("--encoding cells -O{level} --iterations {iterations} --seed 1");
        let solved = report(&format!("solve - {flags}"), BOXES);
        assert_eq!(solved["solutions"], json!([[[1, 2], [2, 1]]]));
        assert_eq!(solved["method"], "gates");
        assert_near(&solved["success_probability"], expected);
    }
}

#[test]
fn every_method_and_back_end_gives_the_same_board() {
    let board = json!([[[2, 4, 3, 1], [3, 1, 2, 4], [4, 3, 1, 2], [1, 2, 4, 3]]]);
    for method in ["gates", "folded", "proof"] {
        let solved = report(&format!("solve examples/4x4.puzzle --method {method}"), "");
        assert_eq!((&solved["backend"], &solved["method"]), (&json!("quantum"), &json!(method)));
        assert_eq!((&solved["solutions"], &solved["solution_count"]), (&board, &json!(1)));
        // sin²(301 · asin(1/192))
        assert_near(&solved["success_probability"], 0.999_990);
    }
    let solved = report("solve examples/4x4.puzzle --backend native", "");
    assert_eq!((&solved["backend"], &solved["solutions"]), (&json!("native"), &board));
    assert!(solved["method"].is_null() && solved["success_probability"].is_null());
}

#[test]
fn the_method_follows_the_size_of_the_puzzle() {
    for (name, method) in [("3x3", "gates"), ("5x5", "folded"), ("9x9", "proof")] {
        let solved = report(&format!("solve examples/{name}.puzzle --encoding choices"), "");
        assert_eq!(solved["method"], method);
        assert!(solved["success_probability"].as_f64() >= Some(0.999));
    }
    let text = run("solve examples/6x6.puzzle --encoding choices", "").text();
    assert!(text.contains("not simulated") && text.contains("native solver"), "{text}");
}

#[test]
fn a_blind_search_lists_its_rounds() {
    let solved = report("solve examples/4x4.puzzle --blind --seed 1", "");
    assert_eq!(solved["method"], "folded");
    let rounds = solved["rounds"].as_array().unwrap().iter();
    let iterations = rounds.map(|round| round["iterations"].as_u64().unwrap());
    assert_eq!(solved["oracle_calls"], iterations.sum::<u64>());
}

#[test]
fn a_simulation_out_of_reach_names_the_native_solver() {
    for method in ["gates", "folded"] {
        let line = format!("solve examples/9x9.puzzle --encoding choices --method {method}");
        run(&line, "").refuses(3, "--backend native");
    }
}

#[test]
fn a_method_that_fails_gives_way_to_the_next() {
    let solved = report("solve examples/3x3.puzzle --encoding cells --max-memory 1", "");
    assert_eq!(solved["method"], "proof");
    let skipped = solved["skipped"].as_array().unwrap().iter().map(|it| it["method"].clone());
    assert_eq!(skipped.collect_vec(), ["gates", "folded"]);
}

#[test]
fn a_board_that_no_circuit_gave_is_called_native() {
    // One solution among 2^9000 candidates takes more iterations than a file may have.
    let units = (1..=9000).map(|variable| format!("{variable} 0\n")).collect::<String>();
    let formula = format!("p cnf 9000 9000\n{units}");
    let solved = report("solve - --encoding cells", &formula);
    assert_eq!((&solved["backend"], &solved["method"]), (&json!("native"), &json!(null)));
    assert_eq!(solved["skipped"].as_array().unwrap().len(), 3);
    assert!(solved["success_probability"].is_null() && solved["solution_count"] == 1);
    run("solve - --encoding cells --backend quantum", &formula).refuses(3, "--backend native");
}

#[test]
fn a_very_large_problem_goes_straight_to_the_native_solver() {
    let formula = format!("p cnf 5 20000\n{}", "1 2 3 4 5 0\n".repeat(20_000));
    let solved = report("solve -", &formula);
    assert_eq!((&solved["backend"], &solved["solution_count"]), (&json!("native"), &json!(31)));
    assert_eq!(solved["skipped"][0]["reason"], "the problem is too large to compile quickly");
}

#[test]
fn a_problem_with_a_great_many_solutions_gets_a_board() {
    let solved = report("solve -", "p cnf 40 1\n1 2 0\n");
    assert_eq!(
        (&solved["backend"], &solved["solution_count"]),
        (&json!("quantum"), &json!(3_u64 << 38))
    );
    let solved = report("solve -", "sudoku 6");
    assert!(solved["solution_count"].is_null() && solved["solutions_seen"].as_u64() > Some(1));
    assert_eq!(solved["start_probability_basis"].is_null(), solved["backend"] == "native");
}

#[test]
fn the_probability_is_that_of_all_the_solutions() {
    let solved = report("solve - --encoding cells --iterations 0 --seed 1", &empty_grid(2));
    assert_eq!(solved["solution_count"], 2);
    assert_near(&solved["success_probability"], 2.0 / 16.0);
    let solved = report("solve -", &empty_grid(3));
    assert_eq!(solved["solution_count"], 12);
    assert!(solved["success_probability"].as_f64() >= Some(0.999));
}

#[test]
fn without_a_valid_shot_there_is_no_board() {
    run("solve examples/4x4.puzzle --iterations 0 --shots 1 --seed 1", "").refuses(3, "no shot");
}

#[test]
fn without_a_solution_there_is_no_board() {
    for flags in ["", "--backend native", "--all", "--hint", "--iterations 1", "--method proof"] {
        run(&format!("solve - {flags}"), UNSOLVABLE).refuses(1, "no solution");
    }
    let unsolved = run("solve - --json", UNSOLVABLE).exits(1).json();
    assert_eq!((&unsolved["solutions"], &unsolved["solution_count"]), (&json!([]), &json!(0)));
    run("solve -", "kenken 2\n9+ r1c1 r1c2\n3+ r2c1 r2c2").refuses(1, "9+ r1c1 r1c2");
}

#[test]
fn all_solutions_are_listed_or_counted() {
    let listed = report("solve - --all", &empty_grid(4));
    assert_eq!(listed["solutions"].as_array().unwrap().iter().unique().count(), 576);
    let counted = report("solve -", "iq-digits");
    assert_eq!(counted["solution_count"], 1260);
    assert_eq!(counted["solutions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_hint_gives_no_board_away() {
    let hinted = report("solve - --hint", BOXES);
    assert_eq!((&hinted["hint"], &hinted["solutions"]), (&json!("r1c1 is 1"), &json!([])));
    assert_eq!(run("solve - --hint", BOXES).text(), "Hint: r1c1 is 1.\nThe solution is unique.\n");
}

#[test]
fn what_is_printed_for_iq_digits_is_a_puzzle_with_the_same_solution() {
    let solutions = &report("solve examples/iq-digits-001.puzzle", "")["solutions"];
    for flags in ["", "--backend quantum", "--backend quantum --iterations 0 --seed 1"] {
        let printed = run(&format!("solve examples/iq-digits-001.puzzle {flags}"), "").text();
        assert_eq!(report("convert -", &printed)["board"], solutions[0]);
    }
}

#[test]
fn a_generated_puzzle_has_one_solution_and_follows_from_its_seed() {
    for kind in ["kenken 5", "iq-digits"] {
        let random = run(&format!("generate {kind}"), "").exits(0);
        let seed = random.stderr.split('`').nth(1).unwrap();
        assert_eq!(run(&format!("generate {kind} {seed}"), "").text(), random.stdout);
        let json = run(&format!("generate {kind} --seed 7 --json"), "").text();
        assert_eq!(report("solve - --backend native", &json)["solution_count"], 1);
    }
}

#[test]
fn a_short_search_shows_its_histogram() {
    let line = "solve examples/2x2.puzzle --encoding cells -O0 --iterations 1 --seed 1";
    assert_cmd_snapshot!(qcage(line));
}

/// Each simulator meters the work that it really does, and stops at `max_work`.
#[test]
fn a_forecast_is_within_a_factor_of_three_of_the_real_work() {
    use qcage::Simulator::{Folded, Gates};
    use qcage::{Error, SimulateOptions, Source, Unwatched, qasm, sim};

    let formula = crate::start_probability::planted_sat(1, 50, 200, 1);
    let cases = [
        ("examples/4x4.puzzle", "", Gates),
        ("examples/3x3.puzzle --encoding cells --iterations 20", "", Gates),
        ("examples/9x9.puzzle", "", Gates),
        ("examples/iq-digits-120.puzzle --encoding tree", "", Folded),
        ("- --encoding tree", &formula[..], Folded),
    ];
    for (arguments, input, method) in cases {
        let file = run(&format!("compile {arguments} --no-verify"), input).text();
        let circuit = qasm::read(&Source::new("the file", file), None, &Unwatched).unwrap();
        let options = SimulateOptions { method: Some(method), ..Default::default() };
        let forecast = sim::forecast(&circuit, &options);
        let forecast = if method == Gates { forecast.gates } else { forecast.folded }.unwrap();
        let within = |work| {
            sim::run(
                &circuit,
                &SimulateOptions { max_work: Some(work), ..options.clone() },
                &Unwatched,
            )
        };
        assert!(within(forecast * 3).is_ok(), "{arguments}: {forecast:?}");
        assert!(matches!(within(forecast / 3), Err(Error::Limit(_))), "{arguments}: {forecast:?}");
    }
}
