//! Random puzzles. They are well formed, and need not have solutions.

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qcage::model::Operator::{Add, Divide, Multiply, Subtract};
use qcage::puzzle::digits::{Board, Clue, Digits, Piece, Square};
use qcage::puzzle::kenken::{Cage, Cell, KenKen, Operation};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Connected cages with shown operators, which every format can express.
pub fn kenken(size: usize, seed: u64) -> KenKen {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut cages = Vec::<Vec<Cell>>::new();
    for (row, column) in iproduct!(0..size, 0..size) {
        let is_beside = |cell: &Cell| cell.row.abs_diff(row) + cell.column.abs_diff(column) == 1;
        let neighbour = cages.iter().positions(|cage| cage.iter().any(is_beside)).choose(&mut rng);
        match neighbour.filter(|_| rng.random_bool(0.6)) {
            Some(cage) => cages[cage].push(Cell { row, column }),
            None => cages.push(vec![Cell { row, column }]),
        }
    }
    let cages = cages.into_iter().map(|cells| {
        let operator = *[Add, Subtract, Multiply, Divide].choose(&mut rng).unwrap();
        let target = rng.random_range(1..=size.pow(cells.len().min(3) as u32) as u64);
        Cage { target, operation: Operation::Shown(operator), cells }
    });
    KenKen::new(size, cages.collect())
}

/// Also scattered cages, free cells, hidden operators, and targets from 0 to the largest.
pub fn unusual_kenken(size: usize, seed: u64) -> KenKen {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let cells = iproduct!(0..size, 0..size).map(|(row, column)| Cell { row, column });
    let groups = cells.into_group_map_by(|_| rng.random_range(0..2 * size));
    let cages = groups.into_values().sorted().filter_map(|cells| {
        let operation = *[Operation::Hidden, Operation::Shown(Subtract)].choose(&mut rng)?;
        let target = *[0, 1, 12, u64::MAX - 1].choose(&mut rng)?;
        rng.random_bool(0.8).then_some(Cage { target, operation, cells })
    });
    KenKen::new(size, cages.collect())
}

pub fn digits(seed: u64) -> Digits {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut board = Board::default();
    for piece in Piece::all() {
        let mut fuller = board;
        fuller.cover(piece, *piece.placements().choose(&mut rng).unwrap());
        if fuller.faults().is_empty() {
            board = fuller;
        }
    }
    let clues = Square::all().filter_map(|square| {
        let mut clue = Clue::read_from(&board, square);
        if rng.random() {
            clue.markings.clear();
        }
        rng.random_bool(0.2).then_some(clue)
    });
    Digits::new(board, clues.collect())
}
