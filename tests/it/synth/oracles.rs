//! Every oracle marks exactly what the plain checker accepts, and cleans up.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qcage::layout::Layout;
use qcage::model::{Operator, Value};
use qcage::puzzle::Puzzle;
use qcage::puzzle::kenken::{Cage, Cell, KenKen, Operation};
use qcage::synth::{Encoding, Goal, Level, Options, Synthesis, Toffoli};
use qcage::{Unwatched, native};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::run::{bits, check_oracle};
use super::{compile, every_style, example, one_iteration, options};
use crate::syntax::read;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Cages of any shape and operation over a Latin square. Some cells stay free and a few clues are
/// wrong, so there may be no solution, one, or many.
pub fn random_puzzle(size: usize, largest_cage: usize, seed: u64) -> Puzzle {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut shuffled = |count: usize| {
        let mut items = (0..count).collect_vec();
        items.shuffle(&mut random);
        items
    };
    let (rows, columns, mut places) = (shuffled(size), shuffled(size), shuffled(size * size));
    let mut cages = vec![];
    while !places.is_empty() {
        let count = random.random_range(1..=largest_cage.min(places.len()));
        let cells = places
            .drain(..count)
            .map(|at| Cell { row: at / size, column: at % size })
            .collect_vec();
        let digit = |cell: &Cell| ((rows[cell.row] + columns[cell.column]) % size + 1) as u64;
        let digits = cells.iter().map(digit).sorted().collect_vec();
        let (&largest, rest) = digits.split_last().unwrap();
        let (sum, product) = (rest.iter().sum::<u64>(), rest.iter().product::<u64>());
        let clues = [
            Some((Operator::Add, largest + sum)),
            Some((Operator::Multiply, largest * product)),
            largest.checked_sub(sum).map(|target| (Operator::Subtract, target)),
            (largest % product == 0).then_some((Operator::Divide, largest / product)),
        ];
        let &(operator, target) =
            clues.into_iter().flatten().collect_vec().choose(&mut random).unwrap();
        let operation =
            if random.random_ratio(1, 6) { Operation::Hidden } else { Operation::Shown(operator) };
        let target = target + u64::from(random.random_ratio(1, 16));
        if random.random_ratio(5, 6) {
            cages.push(Cage { target, operation, cells });
        }
    }
    Puzzle::KenKen(KenKen::new(size, cages))
}

/// Every input that the oracle must be right on.
pub fn all_inputs(synthesis: &Synthesis) -> Vec<Vec<bool>> {
    let layout = &synthesis.layout;
    if synthesis.schedule.is_none() {
        return (0..1 << layout.width()).map(|code| bits(code, layout.width())).collect();
    }
    let codes = layout.fields.iter().map(|field| 0..field.candidates()).multi_cartesian_product();
    codes.map(|codes| join(layout, &codes)).collect()
}

pub fn join(layout: &Layout, codes: &[usize]) -> Vec<bool> {
    let fields = layout.fields.iter().zip(codes);
    let used = fields.flat_map(|(field, &code)| bits(code, field.width()));
    used.pad_using(layout.width(), |_| false).collect()
}

pub fn solutions(puzzle: &Puzzle, keep: usize) -> Vec<Vec<Value>> {
    let limits = native::Limits { keep, stop_after: Some(keep as u64), ..Default::default() };
    native::solve(&puzzle.model(), &limits, &Unwatched).unwrap().found
}

/// The boards, and the same with one or two fields changed, which is where a missing check shows.
pub fn near(synthesis: &Synthesis, boards: &[Vec<Value>]) -> Vec<Vec<bool>> {
    let layout = &synthesis.layout;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let fields = layout.placed_fields().collect_vec();
    let mut inputs = boards.iter().filter_map(|values| layout.encode(values)).collect_vec();
    for start in inputs.clone() {
        for changes in (1..=2).cycle().take(2000 / boards.len()) {
            let mut input = start.clone();
            for (field, range) in fields.sample(&mut random, changes) {
                let codes = if synthesis.schedule.is_none() {
                    1 << field.width()
                } else {
                    field.candidates()
                };
                input[range.clone()]
                    .copy_from_slice(&bits(random.random_range(0..codes), field.width()));
            }
            inputs.push(input);
        }
    }
    inputs
}

/// The same grid without clues. Its solutions pass every line, so only the cages can reject them.
fn latin_squares(size: usize, count: usize) -> Vec<Vec<Value>> {
    solutions(&Puzzle::KenKen(KenKen::new(size, vec![])), count)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn small_oracles_are_right_on_every_input(size in 1..=3usize, seed: u64, is_bare: bool, is_exact: bool) {
        let puzzle = random_puzzle(size, 4, seed);
        let count = solutions(&puzzle, 12).len();
        let goal = if is_bare { Goal::ORACLE } else { Goal::Solutions(count.into()) };
        let toffoli = Some(if is_exact { Toffoli::Exact } else { Toffoli::Relative });
        // 2¹⁸ inputs are too many to try for every 3×3.
        let styles = every_style().into_iter().take(if size < 3 || seed % 4 == 0 { 4 } else { 2 });
        for style in styles {
            let synthesis = compile(&puzzle, &Options { toffoli, ..style }, &goal);
            prop_assert_eq!(check_oracle(&puzzle, &synthesis, &all_inputs(&synthesis)), count);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn larger_oracles_are_right_near_solutions_and_on_latin_squares(size in 4..=7usize, seed: u64, is_bare: bool) {
        let puzzle = random_puzzle(size, 3, seed);
        let boards = [solutions(&puzzle, 4), latin_squares(size, 100)];
        let goal = if is_bare { Goal::ORACLE } else { one_iteration() };
        for style in every_style() {
            let synthesis = compile(&puzzle, &style, &goal);
            let inputs = boards.iter().flat_map(|boards| near(&synthesis, boards)).collect_vec();
            prop_assert!(check_oracle(&puzzle, &synthesis, &inputs) >= boards[0].len());
        }
    }
}

#[test]
fn the_random_puzzles_have_no_one_and_many_solutions() {
    let counts = (0..48).map(|seed| solutions(&random_puzzle(3, 4, seed), 2).len());
    assert_eq!(counts.sorted().dedup().collect_vec(), [0, 1, 2]);
}

#[test]
fn the_examples_are_right_near_their_solutions() {
    for name in ["4x4", "5x5", "6x6", "7x7", "8x8", "9x9"] {
        let puzzle = example(name);
        for style in every_style() {
            let synthesis = compile(&puzzle, &style, &one_iteration());
            let inputs = near(&synthesis, &solutions(&puzzle, 1));
            assert!(check_oracle(&puzzle, &synthesis, &inputs) > 0);
        }
    }
}

#[test]
fn a_cage_too_large_to_list_goes_through_arithmetic() {
    let diagonals = "r1c1 r2c2 r3c3 r4c4 r5c5 r1c2 r2c3 r3c4 r4c5 r5c1";
    let cells = (1..=5).cartesian_product(1..=5).map(|(row, column)| format!("r{row}c{column}"));
    let rest = cells.filter(|cell| !diagonals.contains(cell)).join(" ");
    for clue in ["30+", "14400*", "30?"] {
        let puzzle = read(&format!("kenken 5\n{clue} {diagonals}\nfree {rest}"));
        for (level, goal) in [Level::Optimised, Level::Textbook]
            .into_iter()
            .cartesian_product([Goal::ORACLE, one_iteration()])
        {
            let synthesis = compile(&puzzle, &options(Encoding::Choices, level), &goal);
            assert_eq!(synthesis.layout.search_space(), num_bigint::BigUint::from(5u32).pow(25));
            let boards = [solutions(&puzzle, 20), latin_squares(5, 1000)];
            let inputs = boards.iter().flat_map(|boards| near(&synthesis, boards)).collect_vec();
            assert!(check_oracle(&puzzle, &synthesis, &inputs) >= 20);
        }
    }
}

#[test]
fn iq_digits_oracles_are_right_near_their_solutions() {
    for name in ["iq-digits-001", "iq-digits-073", "iq-digits-120"] {
        let puzzle = example(name);
        for (level, goal) in [Level::Optimised, Level::Textbook]
            .into_iter()
            .cartesian_product([Goal::ORACLE, one_iteration()])
        {
            let synthesis = compile(&puzzle, &options(Encoding::Choices, level), &goal);
            // The empty board's solutions are packed, so only the clues can reject them.
            let boards = [solutions(&puzzle, 1), solutions(&read("iq-digits"), 40)];
            let inputs = boards.iter().flat_map(|boards| near(&synthesis, boards)).collect_vec();
            assert!(check_oracle(&puzzle, &synthesis, &inputs) > 0);
        }
    }
}

#[test]
fn an_iq_digits_oracle_rejects_crossings() {
    let puzzle = read("iq-digits");
    let model = puzzle.model();
    let without_crossings = model.with_constraints(model.constraints()[..1].to_vec()).unwrap();
    let limits = native::Limits { keep: usize::MAX, ..Default::default() };
    let packed = native::solve(&without_crossings, &limits, &Unwatched).unwrap().found;
    assert_eq!(packed.len(), 1264);

    let synthesis = compile(&puzzle, &Options::default(), &one_iteration());
    let inputs = packed.iter().map(|values| synthesis.layout.encode(values).unwrap()).collect_vec();
    assert_eq!(check_oracle(&puzzle, &synthesis, &inputs), 1260);
}

#[test]
fn an_iq_digits_oracle_needs_every_marked_side() {
    let challenge = qcage::syntax::write(&example("iq-digits-001"));
    for (extra, count) in [("", 1), ("sum 12 r3c1 S W E N", 0)] {
        let puzzle = read(&format!("{challenge}{extra}"));
        let synthesis = compile(&puzzle, &Options::default(), &one_iteration());
        assert_eq!(check_oracle(&puzzle, &synthesis, &all_inputs(&synthesis)), count);
    }
}

#[test]
fn cells_is_refused_for_iq_digits() {
    let options = options(Encoding::Cells, Level::Optimised);
    let error =
        qcage::synth::synthesize(&read("iq-digits").model(), &options, &Goal::ORACLE, &Unwatched);
    assert!(matches!(error, Err(qcage::Error::Usage(_))));
}
