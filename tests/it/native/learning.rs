//! Problems that a search without learning cannot finish.

use std::sync::atomic::{AtomicUsize, Ordering};

use insta::assert_snapshot;
use itertools::Itertools;
use qcage::native::{self, Limits, Solutions};
use qcage::puzzle::Puzzle;
use qcage::{Error, Unwatched, Watch, advice};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::parse;
use super::problems::complete_graph;

fn solve(puzzle: &Puzzle, most: u64, steps: u64) -> Solutions {
    let limits = Limits { keep: 10, stop_after: Some(most), steps: Some(steps) };
    let solutions = native::solve(&puzzle.model(), &limits, &Unwatched).unwrap();
    assert!(solutions.found.iter().all(|values| puzzle.is_solved_by(&puzzle.board(values))));
    assert!(solutions.found.iter().all_unique());
    solutions
}

fn formula(variables: i64, clauses: &[Vec<i64>]) -> Puzzle {
    let lines = clauses.iter().map(|clause| clause.iter().join(" ") + " 0").join("\n");
    parse(&format!("p cnf {variables} {}\n{lines}", clauses.len()))
}

/// A variable for each edge of a circular ladder, and at each vertex an even number of true edges.
/// With one vertex odd instead, there is no solution, and every vertex is needed to show it.
fn odd_ladder(rungs: i64) -> Vec<Vec<i64>> {
    let vertices = (0..rungs).cartesian_product([1, 2]).enumerate();
    let clauses = vertices.flat_map(|(vertex, (rung, rail))| {
        let edges = [3 * rung + 3, 3 * rung + rail, 3 * ((rung + 1) % rungs) + rail];
        let clauses = edges.map(|edge| [edge, -edge]).into_iter().multi_cartesian_product();
        let negatives = |clause: &Vec<i64>| clause.iter().filter(|&&literal| literal < 0).count();
        clauses.filter(move |clause| negatives(clause) % 2 == usize::from(vertex > 0))
    });
    clauses.collect()
}

fn random_formula(variables: i64, clauses: usize) -> Puzzle {
    let random = &mut Random::seed_from_u64(1);
    let clause = |_| {
        let chosen = (1..variables as i32 + 1).sample(random, 3).into_iter().map(i64::from);
        chosen.map(|it| if random.random() { it } else { -it }).collect()
    };
    formula(variables, &(0..clauses).map(clause).collect_vec())
}

#[test]
fn a_parity_argument_is_learnt() {
    let found = solve(&formula(180, &odd_ladder(60)), 1, 1 << 28);
    assert_eq!((found.count, found.complete), (0, true));
}

#[test]
fn a_formula_too_large_for_a_stack_of_positions_is_solved() {
    assert_eq!(solve(&random_formula(8000, 2000), 2, 1 << 28).count, 2);
}

#[test]
fn a_proof_is_not_repeated_for_each_naming_of_the_colours() {
    // Each of these vertices is joined to all but its two neighbours on an odd cycle. So no colour
    // serves more than two, and the largest clique is one short of the colours needed.
    let graph = |colours| {
        let pairs = (0..21).array_combinations().filter(|[a, b]| ![1, 20].contains(&(b - a)));
        let edges = pairs.map(|[a, b]| format!("v{a} != v{b}")).join("\n");
        let names = (0..21).map(|at| format!("v{at}")).join(" ");
        parse(&format!("problem\nvar {names} in 1..{colours}\n{edges}"))
    };
    let too_few = solve(&graph(10), 2, 1 << 28);
    assert_eq!((too_few.count, too_few.complete), (0, true));
    assert_eq!(solve(&graph(11), 2, 1 << 28).count, 2);
}

#[test]
fn both_solvers_stop_at_the_same_point_on_any_number_of_threads() {
    let (puzzle, steps) = (random_formula(600, 2700), 1 << 27);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solve(&puzzle, 1, steps))
    };
    let alone = on(1);
    assert!(!alone.complete && (steps..steps + steps / 4).contains(&alone.steps), "{alone:?}");
    assert_eq!(alone, on(3));
}

#[test]
fn a_watch_can_interrupt_either_solver() {
    struct Countdown(AtomicUsize);
    impl Watch for Countdown {
        fn interrupted(&self) -> bool {
            self.0.try_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(1)).is_err()
        }
    }
    let model = random_formula(600, 2700).model();
    for looks in [2, 7, 14, 40] {
        let result = native::solve(&model, &Limits::default(), &Countdown(looks.into()));
        assert!(matches!(result, Err(Error::Interrupted)));
    }
}

#[test]
fn a_long_conflict_leaves_out_what_plays_no_part() {
    let mut clauses = odd_ladder(30);
    clauses.extend((1..=90).map(|edge| vec![edge, 90 + edge]));
    let puzzle = formula(180, &clauses);
    let conflict = advice::conflict(&puzzle, &Unwatched).unwrap();
    assert_eq!(conflict.givens, puzzle.givens()[..240]);
}

#[test]
fn a_long_conflict_is_summarised() {
    assert_snapshot!(advice::conflict(&complete_graph(21, 20), &Unwatched).unwrap(), @r"
    210 constraints conflict, and perhaps fewer of them do.
    They name 21 variables, most often v1, v2, v3, v4, v5, v6, v7, v8.
    Change at least one of them:
      `v1 != v2`
      `v1 != v3`
      `v1 != v4`
      `v1 != v5`
      `v1 != v6`
      and 205 more
    ");
}

#[test]
fn a_short_conflict_is_found_among_hundreds_of_constraints() {
    let mut clauses = odd_ladder(30)[1..].to_vec();
    clauses.extend([vec![91, 92], vec![-91, 92], vec![-92]]);
    let puzzle = formula(92, &clauses);
    let conflict = advice::conflict(&puzzle, &Unwatched).unwrap();
    assert_eq!((&conflict.givens[..], conflict.is_smallest), (&puzzle.givens()[239..], true));
}
