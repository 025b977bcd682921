//! Circuits that keep their ANDs, for few T gates or little depth. The runners hold every AND and
//! every erasure to its promise.

use proptest::prelude::*;
use qcage::circuit::resources::{self, Cost};
use qcage::model::Model;
use qcage::synth::{Encoding, Goal, Level, Options, Synthesis, Toffoli, synthesize};
use qcage::{Error, Unwatched};

use super::medium::{medium_problem, some_solutions};
use super::oracles::{near, seeded};
use super::problems::{check, random_cnf, random_problem, solution_count};
use super::run::{block, phases};
use super::tree::walk::check_paths;
use super::{every_style, example, one_iteration, options};

fn measured(encoding: Encoding) -> Options<'static> {
    Options { toffoli: Some(Toffoli::Measured), ..options(encoding, Level::Optimised) }
}

fn build(model: &Model, options: &Options, goal: &Goal) -> Synthesis {
    synthesize(model, options, goal, &Unwatched).unwrap()
}

fn cost(synthesis: &Synthesis) -> Cost {
    resources::of_circuit(&synthesis.circuit)
}

fn least_width(model: &Model, options: &Options, goal: &Goal) -> usize {
    match synthesize(model, &Options { max_qubits: Some(0), ..*options }, goal, &Unwatched) {
        Err(Error::TooFewQubits { least, .. }) => least,
        _ => panic!("no circuit fits in no qubits"),
    }
}

/// Measured or shallow, at its widest and at some width from its least up.
pub fn wide_and_narrow(model: &Model, style: Options, goal: &Goal, seed: u64) -> [Synthesis; 2] {
    let style = Options { toffoli: Some(Toffoli::Measured), is_shallow: seed & 64 == 0, ..style };
    let (widest, least) = (build(model, &style, goal), least_width(model, &style, goal));
    let allowed = least + (seed >> 8) as usize % (1 + widest.search.width.saturating_sub(least));
    let narrow = build(model, &Options { max_qubits: Some(allowed), ..style }, goal);
    assert!(narrow.search.width <= allowed);
    [widest, narrow]
}

fn check_on_every_input(model: &Model, seed: u64) {
    let goal = if seed.is_multiple_of(3) { Goal::ORACLE } else { one_iteration() };
    for synthesis in wide_and_narrow(model, every_style()[seed as usize % 4], &goal, seed) {
        check(model, &synthesis, solution_count(model));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_constraints(seed: u64) {
        check_on_every_input(&random_problem(seed), seed);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn clauses(seed: u64, count in 1..40usize) {
        check_on_every_input(&random_cnf(7, count, &[2, 3, 3, 3, 4, 6], seed), seed);
    }

    #[test]
    fn a_medium_oracle_marks_the_solutions_and_not_their_neighbours(seed: u64) {
        let (model, style) = (medium_problem(seed), every_style()[seed as usize % 4]);
        for synthesis in wide_and_narrow(&model, style, &one_iteration(), seed) {
            let (inputs, circuit) = (near(&synthesis, &some_solutions(&model)), &synthesis.circuit);
            let phases = phases(&block(circuit, "g_oracle"), circuit.qubit_count(), &inputs);
            for (input, phase) in inputs.iter().zip(phases) {
                let solves = synthesis.layout.decode(&model, input).is_some_and(|it| model.accepts(&it));
                prop_assert!((phase - if solves { -1.0 } else { 1.0 }).norm() < 1e-9, "{}", model);
            }
        }
    }

    #[test]
    fn a_medium_tree_reaches_the_solutions_and_marks_no_other_leaf(seed: u64) {
        let rounds = usize::from(seed.is_multiple_of(3));
        let model = if rounds > 0 { random_cnf(14, 30, &[3], seed) } else { medium_problem(seed) };
        let style = Options { lookahead: Some(rounds), ..measured(Encoding::Tree) };
        for synthesis in wide_and_narrow(&model, style, &one_iteration(), seed) {
            check_paths(&model, &synthesis.search, &some_solutions(&model));
        }
    }
}

#[test]
fn an_and_costs_four_t_gates_and_one_measurement() {
    let model = example("9x9").model();
    let oracle = cost(&build(&model, &measured(Encoding::Cells), &Goal::ORACLE));
    assert_eq!((&oracle.t, &oracle.measurements), (&(&oracle.toffoli * 4_u8), &oracle.toffoli));
    assert!(oracle.t <= 6200_u32.into(), "{oracle:?}");
    let tree = cost(&build(&model, &measured(Encoding::Tree), &Goal::Iterations(6_u8.into())));
    assert!(tree.t <= 60_000_u32.into(), "{tree:?}");
}

/// A hand takes three ANDs for each clause.
#[test]
fn a_random_formula_takes_about_three_ands_for_two_clauses() {
    let model = random_cnf(50, 218, &[3], 1);
    let oracle = cost(&build(&model, &measured(Encoding::Cells), &Goal::ORACLE));
    assert!(oracle.toffoli <= 340_u32.into(), "{oracle:?}");
}

#[test]
fn more_qubits_buy_fewer_t_gates_and_then_less_depth() {
    let model = random_cnf(50, 218, &[3], 2);
    let shallow = Options { is_shallow: true, ..options(Encoding::Cells, Level::Optimised) };
    let costs = [128, 250, 400, 600, 1000].map(|allowed| {
        cost(&build(&model, &Options { max_qubits: Some(allowed), ..shallow }, &one_iteration()))
    });
    assert!(costs[0].t > costs[1].t && costs[1].t > costs[2].t && costs[2].t == costs[4].t);
    assert!(costs[2..].is_sorted_by(|a, b| a.toffoli_depth > b.toffoli_depth), "{costs:?}");
    assert!(costs[4].toffoli_depth <= 16_u8.into(), "{costs:?}");
}

/// Each variable is forced by the one before, so a compiler that followed constants would need no AND.
#[test]
fn what_a_tree_deduces_is_still_left_to_gates() {
    let names = ["a", "b", "c", "d", "e", "f"];
    let steps = names.windows(2).map(|pair| format!("{} < {}\n", pair[0], pair[1]));
    let text = format!("problem\nvar {} in 0..5\n{}", names.join(" "), steps.collect::<String>());
    let tree =
        build(&crate::syntax::read(&text).model(), &measured(Encoding::Tree), &one_iteration());
    let ands = tree.search.preparation.iter().filter(|(gate, _)| gate.makes_promise());
    assert!(ands.count() >= names.len());
}
