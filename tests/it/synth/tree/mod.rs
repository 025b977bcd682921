//! The `tree` encoding, held against plain enumerations.

mod deduction;
mod enumeration;
mod lookahead;
mod problems;
mod sparse;
pub mod walk;

use itertools::Itertools;
use qcage::grover::{Schedule, Share, TARGET_PROBABILITY};
use qcage::model::{Model, Value};
use qcage::start_probability::{Listing, Paths};
use qcage::synth::tree::{self, TreeSearch};
use qcage::synth::{Encoding, Level, Options, Search, Stage, Toffoli};
use qcage::{Error, Unwatched, native};

use self::sparse::State;
use super::example;
use super::oracles::random_puzzle;
use super::run::block;
use crate::syntax::read;

const TREE: Options = Options {
    encoding: Encoding::Tree,
    level: Level::Optimised,
    toffoli: None,
    is_shallow: false,
    max_qubits: None,
    lookahead: None,
    near: None,
    variant: 0,
};
const STYLES: [Options; 4] = [
    TREE,
    Options { toffoli: Some(Toffoli::Exact), ..TREE },
    Options { level: Level::Textbook, ..TREE },
    Options { is_shallow: true, ..TREE },
];

/// Puzzles without a solution whose trees branch all the same.
const DEAD_ENDS: [&str; 3] = [
    "kenken 4\n2 r1c1\n10+ r1c2 r2c1 r2c2 r3c1\n9+ r1c3 r1c4 r2c3\n1- r2c4 r3c4\n\
     12+ r3c2 r3c3 r4c1 r4c2\n1- r4c3 r4c4",
    "kenken 4\n12* r1c1 r2c1 r3c1\n10+ r1c2 r1c3 r2c2\n9+ r1c4 r2c3 r2c4 r3c4\n\
     6+ r3c2 r4c1 r4c2\n8+ r3c3 r4c3 r4c4",
    "kenken 4\n8+ r1c1 r1c2 r2c1\n3/ r1c3 r2c3\n1- r1c4 r2c4\n1- r2c2 r3c2\n\
     8+ r3c1 r4c1 r4c2 r4c3\n16* r3c3 r3c4 r4c4",
];

fn build(model: &Model, options: &Options) -> TreeSearch {
    tree::build(model, options, &Unwatched).unwrap()
}

fn least_width(model: &Model, options: &Options) -> usize {
    match tree::build(model, &Options { max_qubits: Some(0), ..*options }, &Unwatched) {
        Err(Error::TooFewQubits { least, .. }) => least,
        _ => panic!("no circuit fits in no qubits"),
    }
}

fn solutions(model: &Model) -> Vec<Vec<Value>> {
    let limits = native::Limits { keep: 1 << 12, ..Default::default() };
    native::solve(model, &limits, &Unwatched).unwrap().found
}

fn weigh(model: &Model, search: &Search, solutions: Vec<Vec<Value>>) -> Share {
    let listing = Listing { variables: model.variable_ids().collect(), solutions };
    Paths::new(search).weigh(&[listing], &Unwatched).unwrap()
}

fn prepared(search: &Search) -> State {
    State::zero(search.width).run(search.preparation.iter().map(|(gate, _)| gate))
}

/// The marked leaves are the solutions, once each, and they weigh what the compiler says.
fn check_marks(model: &Model, TreeSearch { search, .. }: &TreeSearch, solutions: &[Vec<Value>]) {
    let (start, layout) = (prepared(search), &search.layout);
    let checked = start.clone().run(search.oracle.compute.iter().map(|(gate, _)| gate));
    let is_marked = |bits: &[bool]| search.oracle.roots.iter().all(|root| bits[root.index()]);
    let marked = start.0.iter().zip(&checked.0).filter(|(_, (bits, _))| is_marked(bits));
    let boards = marked.map(|((bits, _), _)| layout.decode(model, &bits[..layout.width()]));
    let expected = solutions.iter().cloned().map(Some).sorted().collect_vec();
    assert_eq!(boards.sorted().collect_vec(), expected, "in\n{model}");
    let weight = weigh(model, search, solutions.to_vec()).probability();
    assert!((checked.probability(is_marked) - weight).abs() < 1e-9, "in\n{model}");
}

/// The chance that the scheduled search measures a solution, gate by gate.
fn success(model: &Model, TreeSearch { search, .. }: &TreeSearch) -> f64 {
    let share = weigh(model, search, solutions(model));
    let schedule = Schedule::best(&share.whole, &share.part);
    let circuit = search.circuit(&schedule);
    let iteration = [block(&circuit, "g_oracle"), block(&circuit, "g_diffuser")].concat();
    let iterations = 0..u32::try_from(schedule.iterations).unwrap();
    let end = iterations.fold(prepared(search), |state, _| state.run(&iteration));
    let board = |bits: &[bool]| search.layout.decode(model, &bits[..search.layout.width()]);
    end.probability(|bits| board(bits).is_some_and(|values| model.accepts(&values)))
}

#[test]
fn the_prepared_state_is_the_tree_leaf_by_leaf() {
    let (mut by_solutions, mut splits) = ([0; 3], 0);
    let random = (0..90).map(|seed| random_puzzle(if seed % 4 == 0 { 3 } else { 4 }, 3, seed));
    let puzzles = random.chain(DEAD_ENDS.map(read)).enumerate();
    for ((seed, puzzle), style) in puzzles.zip(STYLES.iter().cycle()) {
        let model = puzzle.model();
        let size = model.variables().len().isqrt();
        let (tree, solutions) = (build(&model, style), solutions(&model));
        check_marks(&model, &tree, &solutions);
        let state = prepared(&tree.search);
        // A cage without a filling, or a digit without a place, ends the tree at its root.
        if solutions.is_empty() && state.0.len() == 1 {
            continue;
        }
        for leaf in enumeration::leaves(&tree, size) {
            let found =
                state.probability(|bits| leaf.bits.iter().all(|&(at, bit)| bits[at] == bit));
            assert!(
                (found - 0.5_f64.powi(leaf.coins)).abs() < 1e-9,
                "{:?}, seed {seed}",
                leaf.bits
            );
        }
        by_solutions[solutions.len().min(2)] += 1;
        splits += tree.order.len() - tree.search.layout.fields.len();
    }
    assert!(by_solutions.iter().all(|&count| count >= 3) && splits > 0, "{by_solutions:?}");
}

#[test]
fn any_problem_has_just_its_solutions_marked() {
    let mut solvable = 0;
    for (seed, style) in (0..600).zip(STYLES.iter().cycle()) {
        let model = problems::random_model(seed);
        let solutions = problems::brute_force(&model);
        check_marks(&model, &build(&model, style), &solutions);
        solvable += u64::from(!solutions.is_empty());
    }
    assert!((200..500).contains(&solvable), "{solvable}");
}

#[test]
fn coins_lean_toward_a_board_and_lose_no_solution() {
    let mut gains = 0;
    for (seed, style) in (0..60).zip(STYLES.iter().cycle()) {
        let model = problems::random_model(seed);
        let solutions = problems::brute_force(&model);
        let lowest = vec![Value(0); model.variables().len()];
        let near = solutions.last().unwrap_or(&lowest);
        let trees = [None, Some(&near[..]), Some(&lowest[..])]
            .map(|near| build(&model, &Options { near, ..*style }));
        trees[1..].iter().for_each(|tree| check_marks(&model, tree, &solutions));
        if !solutions.is_empty() {
            let weight = |at: usize| weigh(&model, &trees[at].search, vec![near.clone()]);
            let [fair, leaning] = [0, 1].map(|at| weight(at).probability());
            assert!(leaning > fair || fair == 1.0, "in\n{model}");
            gains += usize::from(leaning > fair);
        }
    }
    assert!(gains >= 10, "{gains}");
}

#[test]
fn large_cages_are_decided_digit_by_digit() {
    let mut unlisted = 0;
    for seed in 0..12 {
        let model = random_puzzle(4, 9, seed).model();
        let tree = build(&model, &TREE);
        check_marks(&model, &tree, &solutions(&model));
        unlisted +=
            usize::from(tree.search.preparation.iter().any(|(_, of)| of.stage == Stage::Sums));
    }
    assert!(unlisted >= 4, "{unlisted}");
}

#[test]
fn pieces_and_sums_are_placed_as_the_rules_say() {
    for name in ["iq-digits-001", "iq-digits-073"] {
        let model = example(name).model();
        STYLES.iter().for_each(|of| check_marks(&model, &build(&model, of), &solutions(&model)));
    }
}

#[test]
fn the_scheduled_search_finds_a_solution() {
    let models = (0..24).map(|seed| random_puzzle(4, 2, seed).model());
    let models = models.chain([example("6x6").model()]).filter(|of| !solutions(of).is_empty());
    for (model, style) in models.zip(STYLES.iter().cycle()) {
        assert!(success(&model, &build(&model, style)) >= TARGET_PROBABILITY, "in\n{model}");
    }
}

#[test]
fn every_width_from_the_least_up_is_met() {
    let puzzles = (0..9).map(|seed| random_puzzle(4, 2 + seed as usize % 4, seed).model());
    let models = puzzles.chain((0..30).map(problems::random_model));
    for (model, style) in models.zip(STYLES.iter().cycle()) {
        let (least, lavish) = (least_width(&model, style), build(&model, style).search.width);
        for allowed in [least, (2 * least + lavish) / 3, least.max(lavish - 1)] {
            let tree = build(&model, &Options { max_qubits: Some(allowed), ..*style });
            assert!(tree.search.width <= allowed);
            check_marks(&model, &tree, &solutions(&model));
        }
    }
}

#[test]
fn the_4x4_fits_in_28_qubits() {
    let model = example("4x4").model();
    let tree = build(&model, &Options { max_qubits: Some(28), ..TREE });
    assert!(tree.search.width <= 28 && success(&model, &tree) >= TARGET_PROBABILITY);
}

/// A compiler that solved the puzzle would see that there is nothing to search for.
#[test]
fn a_puzzle_without_a_solution_gets_a_circuit_like_any_other() {
    let cages =
        "1- r1c1 r1c2\n1- r1c3 r2c3\n1- r2c1 r2c2\n1- r1c4 r2c4\n1- r3c1 r4c1\n1- r3c2 r4c2";
    let [solvable, hopeless] = ["1-", "2-"].map(|clue| {
        let model = read(&format!("kenken 4\n{cages}\n1- r3c3 r3c4\n{clue} r4c3 r4c4")).model();
        let tree = build(&model, &TREE);
        check_marks(&model, &tree, &solutions(&model));
        (solutions(&model).len(), tree.search)
    });
    assert!(solvable.0 > 0 && hopeless.0 == 0);
    let options =
        |search: &Search| search.layout.fields.iter().map(|of| of.candidates()).collect_vec();
    assert_eq!(options(&hopeless.1), [6, 6, 6, 6, 6, 6, 6, 4]);
    assert!(2 * hopeless.1.preparation.len() > solvable.1.preparation.len());
    assert!(prepared(&hopeless.1).0.len() >= 12);
}

/// Each given leaves one neighbour a single digit, and that would force the next in turn.
#[test]
fn a_forced_register_removes_no_further_options() {
    let model = read("kenken 3\n1 r1c1\n2 r1c2\nfree r1c3 r2c1 r2c2 r2c3 r3c1 r3c2 r3c3").model();
    let layout = build(&model, &TREE).search.layout;
    let options = |name: &str| {
        let has = |field: &&qcage::layout::Field| model.variable(field.variables()[0]).name == name;
        layout.fields.iter().find(has).unwrap().candidates()
    };
    assert_eq!(["r1c3", "r2c3", "r3c3"].map(options), [1, 3, 3]);
}
