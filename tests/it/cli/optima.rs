//! What `solve` says of an optimum, beside the board.

use itertools::Itertools;
use serde_json::json;

use super::{report, run};

#[test]
fn all_under_a_bound_starts_with_the_best() {
    for (sense, bound, optimum, next) in [("maximize", 9, 10, 9), ("minimize", 1, 0, 1)] {
        let text = format!("problem\nvar a b in 0..5\n{sense} 10 - a - b");
        let solved = report(&format!("solve - --all --bound {bound}"), &text);
        let boards = solved["solutions"].as_array().unwrap().iter();
        let values = boards.map(|it| 10 - it["a"].as_i64().unwrap() - it["b"].as_i64().unwrap());
        assert_eq!(values.collect_vec(), [optimum, next, next]);
        assert_eq!((&solved["objective"], &solved["optimal"]), (&json!(optimum), &json!(true)));
    }
    let listed = run("solve examples/max-cut.puzzle --all", "").text();
    assert!(listed.contains("The maximum is 7.\n6 solutions reach it."), "{listed}");
}

#[test]
fn a_hint_says_whether_its_solution_is_a_best_one() {
    let text = "problem\nvar a b in 0..5\nmaximize a + b";
    assert_eq!(run("solve - --hint", text).text(), "Hint: in one best solution, a is 5.\n");
    let hint = run("solve - --hint --bound 3", text).text();
    assert!(hint.ends_with("There may be a better solution.\n"), "{hint}");
}

#[test]
fn the_width_that_a_climb_asks_for_is_that_of_a_bounded_search() {
    let climb = |qubits| format!("solve examples/knapsack.puzzle --seed 1 --max-qubits {qubits}");
    run(&climb(20), "").refuses(3, "--max-qubits 37");
    assert_eq!(report(&climb(37), "")["objective"], 295);
}

#[test]
fn a_misspelt_or_broken_objective_gets_its_own_help() {
    for (objective, help) in
        [("max a + b", "`maximize`"), ("maximize a +\nb", "ends with its line")]
    {
        run("solve -", format!("problem\nvar a b in 0..5\n{objective}")).refuses(2, help);
    }
}

/// Its last coin is followed by more gates than the simulator looks at together.
#[test]
fn a_tree_that_goes_on_long_after_its_last_coin_is_folded() {
    let names = (0..10).map(|at| format!("x{at}")).collect_vec();
    let gap = |[a, b]: [&String; 2]| format!("abs({a} - {b} - 1)");
    let (gaps, names) = (names.iter().array_combinations().map(gap).join(", "), names.join(" "));
    let text = format!("problem\nvar {names} in 0..3\nminimize max({gaps})");
    let file = run("compile - --encoding tree --bound 1 --iterations 0", text).text();
    run("simulate - --method folded --shots 1", file).exits(0);
}
