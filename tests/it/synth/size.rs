//! Circuit sizes. The snapshot shows every change, and the ceilings hold whatever it is blessed to.

use itertools::Itertools;
use qcage::circuit::{BlockId, resources};
use qcage::synth::{Encoding, Goal, Level, Options};

use qcage::Unwatched;
use qcage::model::Model;

use super::problems::{differ, random_cnf, variables};
use super::{compile, example, one_iteration, options};

/// The qubits, and the CX of the last block: one iteration, or the bare oracle.
fn size(name: &str, options: &Options, goal: &Goal) -> (usize, usize) {
    let circuit = compile(&example(name), options, goal).circuit;
    let cost = resources::of_block(&circuit, BlockId::new(circuit.blocks.len() - 1));
    (circuit.qubit_count(), cost.cx.try_into().unwrap())
}

fn table(options: &Options, goal: &Goal, ceilings: &[(&str, usize, usize)]) -> String {
    let row = |&(name, most_qubits, most_cx): &(&str, usize, usize)| {
        let (qubits, cx) = size(name, options, goal);
        assert!(qubits <= most_qubits && cx <= most_cx, "{name} takes {qubits} / {cx}");
        format!("{name}: {qubits} qubits, {cx} CX")
    };
    ceilings.iter().map(row).join("\n")
}

#[test]
fn an_iteration_in_the_default_encoding() {
    let ceilings = [
        ("3x3", 20, 140),
        ("4x4", 41, 420),
        ("5x5", 62, 680),
        ("6x6", 105, 1750),
        ("7x7", 144, 2750),
        ("8x8", 192, 4050),
        ("9x9", 260, 8400),
    ];
    insta::assert_snapshot!(table(&Options::default(), &one_iteration(), &ceilings));
}

/// The ceilings are the qubits of Qiskit's tables and the CX of tweedledum.
#[test]
fn a_bare_oracle_over_cells() {
    let ceilings = [
        ("2x2", 7, 18),
        ("3x3", 37, 416),
        ("4x4", 82, 1018),
        ("5x5", 172, 3570),
        ("6x6", 288, 6576),
        ("7x7", 439, 10794),
        ("8x8", 634, 16115),
        ("9x9", 965, 32632),
    ];
    let options = options(Encoding::Cells, Level::Optimised);
    insta::assert_snapshot!(table(&options, &Goal::ORACLE, &ceilings));
}

#[test]
fn a_budget_costs_less_than_three_times_the_gates() {
    for (name, budget) in [("4x4", 30), ("4x4", 21), ("9x9", 160), ("9x9", 135)] {
        let (_, free) = size(name, &Options::default(), &one_iteration());
        let options = Options { max_qubits: Some(budget), ..Options::default() };
        let (qubits, cx) = size(name, &options, &one_iteration());
        assert!(qubits <= budget && cx <= 3 * free, "{name} takes {qubits} / {cx}");
    }
}

#[test]
fn the_textbook_2x2_fits_a_laptop_however_long_it_runs() {
    let options = options(Encoding::Cells, Level::Textbook);
    assert!(size("2x2", &options, &Goal::Iterations(1000u32.into())).0 <= 24);
}

fn oracle_size(model: &Model) -> (usize, usize) {
    let search = qcage::synth::oracle(model, &Options::default(), &Unwatched).unwrap();
    (
        search.width,
        resources::of_gates(
            &search.oracle.gates(qcage::circuit::Angle::PI).map(|it| it.0).collect::<Vec<_>>(),
        )
        .cx
        .try_into()
        .unwrap(),
    )
}

/// By hand, an ancilla a clause takes 112 / 1,626 and 269 / 3,912.
#[test]
fn clauses_share_their_gates() {
    for (count, clauses, most) in [(20, 91, (60, 1300)), (50, 218, (140, 3130))] {
        for seed in 0..4 {
            let (qubits, cx) = oracle_size(&random_cnf(count, clauses, &[3], seed));
            assert!(qubits <= most.0 && cx <= most.1, "{clauses} clauses take {qubits} / {cx}");
        }
    }
}

#[test]
fn graphs() {
    let graph = |count: usize, colours, is_edge: &dyn Fn(usize, usize) -> bool| {
        let edges = (0..count).array_combinations().filter(|&[a, b]| is_edge(a, b));
        let edges = edges.map(|[a, b]| differ(a, b)).collect();
        let (qubits, cx) =
            oracle_size(&Model::new(variables(vec![(1, colours); count]), edges).unwrap());
        format!("{qubits} qubits, {cx} CX")
    };
    // Mycielski's construction on a ring of five: a shadow of each vertex, and a hub.
    let grotzsch = |a: usize, b: usize| match b {
        10 => a >= 5,
        _ => a < 5 && matches!((b - a) % 5, 1 | 4),
    };
    let queens = |a: usize, b: usize| {
        let (rows, columns) = ((a / 5).abs_diff(b / 5), (a % 5).abs_diff(b % 5));
        rows == 0 || columns == 0 || rows == columns
    };
    insta::assert_snapshot!(format!(
        "Grötzsch in 4 colours: {}\nqueens on 5x5 in 5 colours: {}\nK4 in 4 colours: {}",
        graph(11, 4, &grotzsch),
        graph(25, 5, &queens),
        graph(4, 4, &|_, _| true),
    ));
}
