//! The operators of a search, against the textbook's matrices with their global phases.

use itertools::Itertools;
use num_complex::Complex64 as C;
use qcage::Part;
use qcage::circuit::resources;
use qcage::puzzle::Puzzle;
use qcage::synth::{Encoding, Goal, Level, Options, Synthesis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::run::{basis_state, bits, block, evolve};
use super::{compile, example, options};
use crate::syntax::read;

/// They have from no root to three, with and without a qubit to spare, and tables with a gap.
const PROBLEMS: [&str; 6] = [
    "problem\nvar a in 0..1\n",
    "problem\nvar a b in 0..1\na + b == 1\n",
    "problem\nvar a b c in 0..1\n",
    "p cnf 3 2\n1 2 0\n-2 3 0\n",
    "p cnf 4 5\n1 2 3 0\n-1 -2 4 0\n2 -3 -4 0\n-1 3 4 0\n1 -2 -4 0\n",
    "problem\nvar a b in 1..3\na < b\n",
];

fn part(puzzle: &Puzzle, options: &Options, part: Part, is_controlled: bool) -> Synthesis {
    compile(puzzle, options, &Goal::Operator { part, is_controlled })
}

fn applied(synthesis: &Synthesis, blocks: &[&str], state: &[C]) -> Vec<C> {
    let mut state = state.to_vec();
    blocks.iter().for_each(|name| evolve(&mut state, &block(&synthesis.circuit, name)));
    state
}

fn reflected(about: &[C], state: &[C]) -> Vec<C> {
    let overlap: C = about.iter().zip(state).map(|(a, b)| a.conj() * b).sum();
    about.iter().zip(state).map(|(a, b)| 2.0 * overlap * a - b).collect()
}

#[track_caller]
fn assert_same(found: &[C], due: &[C]) {
    assert!(found.iter().zip_eq(due).all(|(a, b)| (a - b).norm() < 1e-9));
}

#[test]
fn the_parts_are_the_textbook_operators() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let encodings = [Encoding::Choices, Encoding::Cells, Encoding::Tree];
    let styles = encodings.into_iter().cartesian_product([Level::Optimised, Level::Textbook]);
    for (text, (encoding, level)) in PROBLEMS.into_iter().cartesian_product(styles) {
        println!("{encoding:?} {level:?} {text}");
        let (puzzle, options) =
            (read(text), Options { max_qubits: Some(12), ..options(encoding, level) });
        let part = |which, is_controlled| part(&puzzle, &options, which, is_controlled);
        let preparation = part(Part::Preparation, false);
        let (width, layout) = (preparation.circuit.qubit_count(), &preparation.layout);
        let start = applied(&preparation, &["g_prepare"], &basis_state(width, 0));
        if encoding != Encoding::Tree {
            let amplitude = 1.0 / f64::from(u32::try_from(layout.search_space()).unwrap()).sqrt();
            assert!(start.iter().all(|it| it.norm() < 1e-9 || (it - amplitude).norm() < 1e-9));
        }

        let state =
            start.iter().map(|it| it * C::new(random.random(), random.random())).collect_vec();
        let model = puzzle.model();
        let solves = |index: usize| {
            let values = layout.decode(&model, &bits(index, layout.width()));
            values.is_some_and(|values| puzzle.is_solved_by(&puzzle.board(&values)))
        };
        let flipped = state.iter().enumerate().map(|(at, &it)| if solves(at) { -it } else { it });
        let flipped = flipped.collect_vec();
        let (both, iterated) = (["g_oracle", "g_diffuser"], reflected(&start, &flipped));
        let diffused = applied(&part(Part::Diffuser, false), &["g_diffuser"], &state);
        assert_same(&diffused, &reflected(&start, &state));
        assert_same(&applied(&part(Part::Iteration, false), &both, &state), &iterated);

        let with_control = state.repeat(2);
        let controlled = applied(&part(Part::Iteration, true), &both, &with_control);
        assert_same(&controlled, &[&state[..], &iterated].concat());
        if encoding != Encoding::Tree {
            let oracle = part(Part::Oracle, true);
            let own = ..1 << oracle.search.width;
            let controlled = applied(&oracle, &["g_oracle"], &state[own].repeat(2));
            assert_same(&controlled, &[&state[own], &flipped[own]].concat());
        }
    }
}

#[test]
fn the_parts_have_room_for_an_oracle_that_is_wider_than_the_search() {
    let (puzzle, options) = (example("4x4"), Options::default());
    let parts = [Part::Oracle, Part::Preparation, Part::Diffuser, Part::Iteration];
    assert!(parts.map(|it| part(&puzzle, &options, it, false).search.width).iter().all_equal());
}

#[test]
fn a_control_adds_a_few_gates_and_no_rotation() {
    let (puzzle, options) = (example("5x5"), Options::default());
    let cost = |it| resources::of_circuit(&part(&puzzle, &options, Part::Iteration, it).circuit);
    let (plain, controlled) = (cost(false), cost(true));
    assert!(controlled.cx <= plain.cx + 36_u8 && controlled.t <= plain.t + 42_u8);
    assert_eq!(controlled.rotations, plain.rotations);
}
