//! Objectives: bounds in files and reports, and the climb to an optimum.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{assert_near, report, run};

const KNAPSACK: &str = "problem\nvar a b c d e in 0..1\n2*a + 3*b + 4*c + 5*d + 6*e <= 10\n\
                        maximize 3*a + 4*b + 5*c + 6*d + 7*e";

/// Its text, and its optimum by dynamic programming.
fn knapsack(items: usize, seed: u64) -> (String, u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let [weights, values] =
        [(); 2].map(|()| (0..items).map(|_| random.random_range(1..=50_usize)).collect_vec());
    let capacity = weights.iter().sum::<usize>() / 2;
    let mut best = vec![0; capacity + 1];
    for (&weight, &value) in weights.iter().zip(&values) {
        (weight..=capacity).rev().for_each(|at| best[at] = best[at].max(best[at - weight] + value));
    }
    let total = |of: &[usize]| of.iter().enumerate().map(|(at, n)| format!("{n}*x{at}")).join("+");
    let names = (0..items).map(|at| format!("x{at}")).join(" ");
    let (weight, value) = (total(&weights), total(&values));
    let text = format!("problem\nvar {names} in 0..1\n{weight} <= {capacity}\nmaximize {value}");
    (text, best[capacity] as u64)
}

fn rounds(solved: &Value) -> &[Value] {
    solved["rounds"].as_array().unwrap()
}

#[test]
fn the_examples_reach_their_optima_from_shots() {
    for (name, optimum) in [("knapsack", 295), ("max-cut", 7), ("tour", 19)] {
        for encoding in ["auto", "cells", "choices"] {
            let line = format!("solve examples/{name}.puzzle --encoding {encoding} --seed 3");
            let solved = report(&line, "");
            let found = ["backend", "objective", "optimal"].map(|key| solved[key].clone());
            assert_eq!(found, [json!("quantum"), json!(optimum), json!(true)], "{line}");
            assert_eq!(rounds(&solved).last().unwrap()["objective"], optimum);
        }
    }
}

#[test]
fn each_bound_is_just_past_the_last_shot() {
    for seed in 0..4 {
        let (text, optimum) = knapsack(14, seed);
        let solved = report(&format!("solve - --seed {seed}"), &text);
        assert_eq!(
            (&solved["backend"], &solved["objective"]),
            (&json!("quantum"), &json!(optimum))
        );
        let (mut bound, mut calls) = (None, 0);
        for round in rounds(&solved) {
            assert_eq!(round["bound"].as_u64(), bound);
            calls += round["iterations"].as_u64().unwrap();
            if let Some(objective) = round["objective"].as_u64() {
                assert!(Some(objective) >= bound);
                bound = Some(objective + 1);
            }
        }
        assert_eq!((bound, &solved["oracle_calls"]), (Some(optimum + 1), &json!(calls)));
        assert_eq!(report(&format!("solve - --seed {seed}"), &text), solved);
    }
}

#[test]
fn every_simulator_climbs_and_decimals_keep_their_units() {
    let text = "problem\nvar a b in -2..1\na + b >= -1\nminimize 0.25*a*b - 1.5*a";
    for method in ["gates", "folded"] {
        let solved = report(&format!("solve - --method {method} --seed 1"), text);
        assert_eq!((&solved["method"], &solved["objective"]), (&json!(method), &json!(-2)));
        assert_eq!(solved["solutions"], json!([{"a": 1, "b": -2}]));
    }
    assert_eq!(report("estimate - --bound -1.6", text)["solution_count"], 2);
    let oracle = run("compile - --bound -1.75 --encoding cells --part oracle", text).text();
    let reason = &run("verify - --bound -2 --json", oracle).exits(1).json()["reason"];
    assert!(reason.as_str().unwrap().contains("the bound -1.75 "), "{reason}");
}

#[test]
fn a_climb_with_nothing_to_choose_still_ends_on_a_shot() {
    let problems =
        ["var a in 3..3\nmaximize a", "var a in 0..1\nmaximize 3", "var a in 0..3\nmaximize a"];
    for (text, encoding) in problems.into_iter().cartesian_product(["auto", "cells"]) {
        let solved = report(&format!("solve - --encoding {encoding}"), &format!("problem\n{text}"));
        assert_eq!((&solved["backend"], &solved["objective"]), (&json!("quantum"), &json!(3)));
    }
}

#[test]
fn a_blind_climb_claims_no_optimum() {
    let solved = report("solve - --blind --seed 1", KNAPSACK);
    assert_eq!((&solved["objective"], &solved["optimal"]), (&json!(13), &json!(false)));
    assert!(rounds(&solved).iter().filter(|round| round["bound"] == 14).count() >= 25);
    assert!(run("solve - --blind --seed 1", KNAPSACK).text().contains("may not be the maximum"));
}

#[test]
fn beyond_the_simulator_the_native_solver_optimises_and_is_named() {
    let (text, optimum) = knapsack(45, 1);
    let solved = report("solve - --encoding cells", &text);
    assert_eq!((&solved["backend"], &solved["objective"]), (&json!("native"), &json!(optimum)));
    assert_eq!(
        (&solved["method"], &solved["skipped"][0]["method"]),
        (&json!(null), &json!("folded"))
    );
    run("solve - --encoding cells --backend quantum", &text).refuses(3, "--backend native");
}

#[test]
fn a_file_marks_the_solutions_that_reach_its_bound() {
    let estimate = report("estimate -", KNAPSACK);
    assert_eq!((&estimate["bound"], &estimate["bound_basis"]), (&json!(13), &json!("optimum")));

    let file = run("compile - --bound 12", KNAPSACK).text();
    assert!(file.starts_with("// qcage format 3\n") && file.contains("// bound: 12\n"), "{file}");
    let verified = report("verify -", &file);
    assert_eq!((&verified["verdict"], &verified["solution_count"]), (&json!("proved"), &json!(3)));
    for forged in
        [run("verify -", file.replace("bound: 12", "bound: 13")), run("verify - --bound 11", &file)]
    {
        forged.exits(1);
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("knapsack.qasm");
    std::fs::write(&path, run("compile - --bound 12 --encoding cells", KNAPSACK).text()).unwrap();
    let counts = r#"{"10100": 4, "01011": 3, "00001": 2, "11111": 1}"#;
    let decoded = report(&format!("decode {} -", path.display()), counts);
    let outcomes = decoded["outcomes"].as_array().unwrap().iter();
    let judged = outcomes.map(|it| (it["valid"].as_bool().unwrap(), it["objective"].as_u64()));
    let expected = [(true, Some(12)), (true, Some(13)), (false, Some(3)), (false, None)];
    assert_eq!(judged.collect_vec(), expected);
    assert_eq!(report(&format!("verify {} --puzzle -", path.display()), KNAPSACK)["ok"], true);
}

#[test]
fn leaning_coins_favour_their_board_and_are_proved() {
    let start =
        |flags: &str| report(&format!("estimate - {flags}"), KNAPSACK)["start_probability"].clone();
    let [fair, toward, away] =
        ["--encoding tree", "--near 1,1,0,1,0", "--near 0,0,1,0,1"].map(start);
    assert!(away.as_f64() < fair.as_f64() && fair.as_f64() < toward.as_f64());
    let verified = report("verify -", &run("compile - --near 0,0,1,0,1", KNAPSACK).text());
    assert_eq!(verified["verdict"], "proved");
    assert_near(&verified["success_probability"], 1.0);
}

#[test]
fn computing_variables_solves_no_linear_system() {
    let candidates = |lines: &str| {
        let text = format!("problem\nvar x y z in 0..15\n{lines}\nmaximize z");
        report("estimate - --bound 0 --encoding choices --iterations 1", &text)["search_space"]
            .clone()
    };
    assert_eq!(candidates("x + y == 15"), "256");
    assert_eq!(candidates("x + y == 10\nx - y == 2"), "4096");
}

#[test]
fn all_lists_the_best_solutions() {
    let solved = report("solve examples/max-cut.puzzle --all", "");
    assert_eq!((&solved["solution_count"], &solved["objective"]), (&json!(6), &json!(7)));
}

#[test]
fn options_that_do_not_fit_are_refused() {
    run("compile examples/3x3.puzzle --bound 3", "").refuses(2, "`minimize` or `maximize`");
    run("compile - --near 1,1,0,1,0 --encoding cells", KNAPSACK).refuses(2, "--encoding tree");
    run("solve - --near a=1", KNAPSACK).refuses(2, "needs exactly one value");
    run("compile - --bound 14", KNAPSACK).refuses(1, "no solution");
    run("draw examples/3x3.puzzle --climb", "").refuses(2, "`minimize` or `maximize`");
}
