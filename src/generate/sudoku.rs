//! Sudokus.
//!
//! Digits are taken out of a random solution for as long as the solver proves, within a fixed amount
//! of work, that there is no other. They go in opposite pairs, as in a newspaper.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::difficulty::MaxCandidates;
use super::random::{Random, checked_size};
use crate::native::{self, Limits};
use crate::puzzle::kenken::{BoxShape, Cell, GivenDigits, KenKen};
use crate::{Error, Result, Watch};

/// The most work that proving a puzzle's uniqueness may take.
const PROOF_STEPS: u64 = 1 << 20;

/// How many times the solution is shuffled, for each of its rows.
const SHUFFLES: usize = 64;

pub fn sudoku(size: usize, seed: u64, watch: &dyn Watch) -> Result<KenKen> {
    within(size, MaxCandidates::NONE, seed, watch)
}

pub(super) fn within(
    size: usize,
    maximum: MaxCandidates,
    seed: u64,
    watch: &dyn Watch,
) -> Result<KenKen> {
    let boxes = BoxShape::usual(checked_size(size)?).ok_or_else(|| {
        Error::usage(format!("a {size}×{size} grid cannot be cut into boxes; try 4, 6 or 9"))
    })?;
    let mut random = Random::seed_from_u64(seed);
    let rows = solution(boxes, &mut random);
    let cells = KenKen::sudoku(boxes, GivenDigits::new(), vec![]).cells().collect_vec();
    let digits = cells.iter().map(|&cell| (cell, rows[cell.row][cell.column])).collect();
    let mut puzzle = KenKen::sudoku(boxes, digits, vec![]);

    let mut upper_half = cells[..cells.len().div_ceil(2)].to_vec();
    upper_half.shuffle(&mut random);
    let limits = Limits { keep: 0, stop_after: Some(2), steps: Some(PROOF_STEPS) };
    for cell in upper_half {
        let mut digits = puzzle.digits().clone();
        digits.remove(&cell);
        digits.remove(&Cell { row: size - 1 - cell.row, column: size - 1 - cell.column });
        let sparser = KenKen::sudoku(boxes, digits, vec![]);
        let model = sparser.model();
        let solutions = native::solve(&model, &limits, watch)?;
        if solutions.complete && solutions.count == 1 && maximum.admits(&model) {
            puzzle = sparser;
        }
    }
    Ok(puzzle)
}

/// A regular pattern, shuffled by moves that keep it a solution. A search could take any time.
fn solution(
    BoxShape { rows: height, columns: width }: BoxShape,
    random: &mut Random,
) -> Vec<Vec<u32>> {
    let size = height * width;
    let mut digits = (1..=size as u32).collect_vec();
    digits.shuffle(random);
    let digit = |row: usize, column| digits[(row % height * width + row / height + column) % size];
    let mut rows =
        (0..size).map(|row| (0..size).map(|column| digit(row, column)).collect()).collect_vec();
    for _ in 0..SHUFFLES * size {
        // The second turn is on the columns, and transposes the grid back.
        for band in [height, width] {
            swap_cycle(&mut rows, band, random);
            rows = (0..size).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
        }
    }
    rows
}

/// Swaps one column's digits between two rows of a band, and then more columns' until neither row
/// has a digit twice. Each column and each box keeps its digits.
fn swap_cycle(rows: &mut [Vec<u32>], band: usize, random: &mut Random) {
    let first = random.random_range(..rows.len());
    let second = first / band * band + random.random_range(..band);
    let mut next = Some(random.random_range(..rows.len()));
    let Ok([first, second]) = rows.get_disjoint_mut([first, second]) else { return };
    while let Some(column) = next {
        std::mem::swap(&mut first[column], &mut second[column]);
        next = (0..first.len()).find(|&other| other != column && first[other] == first[column]);
    }
}
