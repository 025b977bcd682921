//! Trees that look ahead lose no solution, and close just what unit propagation closes.

use itertools::Itertools;
use proptest::prelude::*;
use qcage::model::{Constraint, Model, Value};
use qcage::synth::tree::{self, TreeSearch};
use qcage::synth::{Options, Step};
use qcage::{Error, Unwatched};

use super::problems::{brute_force, random_model};
use super::walk::{check_paths, follow};
use super::{STYLES, TREE, build, check_marks, least_width, solutions, success, weigh};
use crate::syntax::read;
use crate::synth::medium::{medium_problem, some_solutions};
use crate::synth::oracles::{random_puzzle, seeded};
use crate::synth::problems::{random_cnf, random_colouring};

/// A variable and its value.
type Literal = (usize, bool);

fn ahead(rounds: usize, style: Options) -> Options {
    Options { lookahead: Some(rounds), ..style }
}

/// A formula with a few solutions, and those.
fn hard_formula(variables: usize, seed: u64) -> (Model, Vec<Vec<Value>>) {
    let formulas =
        (100 * seed..).map(|seed| random_cnf(variables, variables * 43 / 10, &[3], seed));
    formulas
        .map(|model| (solutions(&model), model))
        .find(|(found, _)| (1..50).contains(&found.len()))
        .map(|(a, b)| (b, a))
        .unwrap()
}

fn literals(model: &Model) -> Vec<Vec<Literal>> {
    let clause = |constraint: &Constraint| match constraint {
        Constraint::Clause(all) => {
            all.iter().map(|it| (it.terms[0].0.index(), it.bound == 1)).collect()
        }
        _ => unreachable!("a formula has only clauses"),
    };
    model.constraints().iter().map(clause).collect()
}

fn negation(&(variable, value): &Literal) -> Literal {
    (variable, !value)
}

/// The literals that are the last of a clause in which a `new` one has just failed.
fn units(clauses: &[Vec<Literal>], known: &[Literal], new: &[Literal]) -> Vec<Literal> {
    let touched =
        clauses.iter().filter(|clause| clause.iter().any(|it| new.contains(&negation(it))));
    let is_left = |literal: &&Literal| !known.contains(&negation(literal));
    touched.filter_map(|clause| clause.iter().filter(is_left).exactly_one().ok().copied()).collect()
}

/// Whether so many rounds refute `assumed`, from the words of `docs/internals/synthesis.md`.
fn is_refuted(
    clauses: &[Vec<Literal>],
    decided: &[Literal],
    assumed: Literal,
    rounds: usize,
) -> bool {
    let mut known = [decided, &units(clauses, decided, decided), &[assumed]].concat();
    let mut new = vec![assumed];
    for _ in 1..rounds {
        new = units(clauses, &known, &new);
        new.retain(|literal| *literal != assumed && !decided.contains(literal));
        known.extend(&new);
    }
    let fails = |literal: &Literal| known.contains(&negation(literal));
    known.iter().any(fails) || clauses.iter().any(|clause| clause.iter().all(fails))
}

/// The coins on a solution's path, in the gates and by plain propagation.
fn coins(model: &Model, tree: &TreeSearch, solution: &[Value], rounds: usize) -> [usize; 2] {
    let (clauses, wanted) = (literals(model), tree.search.layout.encode(solution).unwrap());
    let variables = tree
        .order
        .iter()
        .map(|it| tree.search.layout.fields[it.group.index()].variables()[0].index());
    let path = variables.map(|variable| (variable, solution[variable].0 == 1)).collect_vec();
    let is_coin =
        |&at: &usize| !is_refuted(&clauses, &path[..at], (path[at].0, !path[at].1), rounds);
    [follow(&tree.search, |bit| wanted[bit]).coins, (0..path.len()).filter(is_coin).count()]
}

#[test]
fn the_gates_close_what_so_many_rounds_close() {
    for (seed, rounds) in (0..3).cartesian_product(1..=3) {
        let (model, solutions) = hard_formula(24, seed);
        let tree = build(&model, &ahead(rounds, STYLES[seed as usize]));
        assert_eq!(tree.search.lookahead, rounds);
        check_paths(&model, &tree.search, &solutions);
        for solution in &solutions {
            let [in_gates, by_hand] = coins(&model, &tree, solution, rounds);
            assert_eq!(in_gates, by_hand, "{rounds} rounds, seed {seed}");
        }
    }
}

#[test]
fn the_default_looks_ahead_where_that_pays() {
    let (model, solutions) = hard_formula(50, 0);
    let [default, plain] = [TREE, ahead(0, TREE)].map(|options| build(&model, &options).search);
    check_paths(&model, &default, &solutions);
    let [with, without] = [&default, &plain].map(|search| {
        let toffolis =
            search.steps.preparation.iter().filter(|it| matches!(it, Step::Toffoli(..))).count();
        toffolis as f64 / weigh(&model, search, solutions.clone()).probability().sqrt()
    });
    assert!(
        default.lookahead > 0 && plain.lookahead == 0 && 3.0 * with < without,
        "{with} {without}"
    );
    assert_eq!(build(&hard_formula(20, 0).0, &TREE).search.lookahead, 0);
}

#[test]
fn a_budget_is_met_by_uncomputing_more_and_then_by_looking_less_far() {
    let ((model, solutions), style) = (hard_formula(30, 0), ahead(3, TREE));
    let (mut search, least, mut rounds) =
        (build(&model, &style).search, least_width(&model, &style), vec![3]);
    while search.width > least {
        let budget = least.max(search.width * 9 / 10);
        search = build(&model, &Options { max_qubits: Some(budget), ..style }).search;
        assert!(search.width <= budget);
        check_paths(&model, &search, &solutions);
        rounds.push(search.lookahead);
    }
    assert!(rounds.ends_with(&[0]) && rounds.iter().rev().is_sorted(), "{rounds:?}");
    assert!(rounds.iter().any(|rounds| (1..3).contains(rounds)), "{rounds:?}");
}

/// Each way round, `a` implies its own negation in three steps, and the compiler must not see that.
#[test]
fn a_chain_of_implications_is_followed_by_gates() {
    let model =
        read("p cnf 4 8\n-1 2 0\n-2 3 0\n-3 4 0\n-4 -1 0\n1 -2 0\n2 -3 0\n3 -4 0\n4 1 0").model();
    let search = build(&model, &ahead(4, TREE)).search;
    let path = follow(&search, |_| true);
    assert_eq!((path.coins, path.is_marked), (0, false));
    // With the first variable's options folded away, its check would be a constant, and it no coin.
    assert_eq!(
        search.steps.preparation.iter().filter(|it| matches!(it, Step::Coin(..))).count(),
        4
    );
}

#[test]
fn wide_ranges_are_refused_or_left_plain() {
    let model =
        read("problem\nvar a b c d in 0..999\na + b == 999\na < b\nc - b == 1\nd > c").model();
    let refusal = tree::build(&model, &ahead(2, TREE), &Unwatched).err();
    assert!(matches!(refusal, Some(Error::Limit(_))), "{refusal:?}");
    assert_eq!(build(&model, &TREE).search.lookahead, 0);
}

#[test]
fn the_amplified_search_finds_a_solution() {
    let (model, _) = hard_formula(12, 1);
    assert!(success(&model, &build(&model, &ahead(2, TREE))) > 0.999);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_marked_leaves_are_the_solutions(seed: u64, rounds in 1..4usize) {
        let model = match seed % 4 {
            0 => random_colouring(seed),
            1 => random_cnf(8, 4 + seed as usize % 29, &[1, 2, 2, 3, 3, 3, 3, 4, 6], seed),
            _ => random_model(seed),
        };
        check_marks(&model, &build(&model, &ahead(rounds, STYLES[seed as usize / 4 % 3])), &brute_force(&model));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_solution_of_a_medium_problem_is_lost(seed: u64, rounds in 1..4usize) {
        let model = medium_problem(seed);
        check_paths(&model, &build(&model, &ahead(rounds, TREE)).search, &some_solutions(&model));
    }

    #[test]
    fn no_solution_of_a_grid_is_lost(seed: u64, rounds in 1..3usize) {
        let model = random_puzzle(4, 3, seed).model();
        check_marks(&model, &build(&model, &ahead(rounds, TREE)), &solutions(&model));
    }
}
