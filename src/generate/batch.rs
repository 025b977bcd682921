//! Different puzzles of like difficulty, for a class.

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};

use super::difficulty::{CandidateRange, candidates};
use super::random::Random;
use super::{digits, kenken, sudoku};
use crate::message::{message, option};
use crate::puzzle::Puzzle;
use crate::{Error, Result, Watch};

/// The most puzzles in a batch.
pub const MAX_COUNT: usize = 10_000;

/// A batch is given up after so many cells have been generated in a row to no use: about a thousand
/// 4×4 grids, or a few large ones.
const PATIENCE: usize = 1 << 14;

/// A kind of puzzle, with the size of its grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    KenKen(usize),
    Sudoku(usize),
    Digits,
}

/// `count` different puzzles. A larger count gives the same ones first.
pub fn batch(
    genre: Genre,
    count: usize,
    range: &CandidateRange,
    seed: u64,
    watch: &dyn Watch,
) -> Result<Vec<Puzzle>> {
    if count > MAX_COUNT {
        return Err(Error::limit(message!(option("count"), " is at most {MAX_COUNT}")));
    }
    let mut random = Random::seed_from_u64(seed);
    let mut seeds = std::iter::successors(Some(seed), |_| Some(random.random()));
    let (mut puzzles, mut wasted) = (vec![], 0);
    let mut seen = Vec::<BigUint>::new();
    while puzzles.len() < count
        && let Some(seed) = seeds.next()
    {
        let ceiling = range.ceiling();
        let (puzzle, effort) = match genre {
            Genre::KenKen(size) => {
                (Puzzle::KenKen(kenken::within(size, ceiling, seed, watch)?), size * size)
            }
            Genre::Sudoku(size) => {
                (Puzzle::KenKen(sudoku::within(size, ceiling, seed, watch)?), size * size)
            }
            Genre::Digits => (Puzzle::Digits(digits::within(ceiling, seed, watch)?), 100),
        };
        let size = candidates(&puzzle.model());
        if range.contains(&size) && !puzzles.contains(&puzzle) {
            puzzles.push(puzzle);
            wasted = 0;
        } else {
            wasted += effort;
        }
        seen.push(size);
        if wasted > PATIENCE {
            return Err(shortfall(puzzles.len(), range, &seen));
        }
    }
    Ok(puzzles)
}

fn shortfall(found: usize, range: &CandidateRange, seen: &[BigUint]) -> Error {
    if *range == CandidateRange::default() {
        return Error::limit(message!(
            "only {found} different puzzles turned up; lower ",
            option("count"),
            ", or take a larger grid"
        ));
    }
    let [least, most] =
        [seen.iter().min(), seen.iter().max()].map(|it| it.cloned().unwrap_or_default());
    Error::limit(message!(
        "only {found} different puzzles with {range} candidates turned up, and those tried had {least} to {most}; widen ",
        option("candidates"),
        ", or change the size"
    ))
}
