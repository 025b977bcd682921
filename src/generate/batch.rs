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
const MAX_WASTED_CELLS: usize = 1 << 14;

/// A batch of files is given up after so many repeats in a row.
const MAX_REPEATS: usize = 1000;

/// The size of the largest batch of files, which is held in memory.
const MAX_BATCH_BYTES: usize = 256 << 20;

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
    let mut seeds = seeds(seed, count)?;
    let (mut puzzles, mut wasted) = (vec![], 0);
    let mut seen = Vec::<BigUint>::new();
    while puzzles.len() < count
        && let Some(seed) = seeds.next()
    {
        let maximum = range.maximum();
        let (puzzle, effort) = match genre {
            Genre::KenKen(size) => {
                (Puzzle::KenKen(kenken::within(size, maximum, seed, watch)?), size * size)
            }
            Genre::Sudoku(size) => {
                (Puzzle::KenKen(sudoku::within(size, maximum, seed, watch)?), size * size)
            }
            Genre::Digits => (Puzzle::Digits(digits::within(maximum, seed, watch)?), 100),
        };
        let size = candidates(&puzzle.model());
        if range.contains(&size) && !puzzles.contains(&puzzle) {
            puzzles.push(puzzle);
            wasted = 0;
        } else {
            wasted += effort;
        }
        seen.push(size);
        if wasted > MAX_WASTED_CELLS {
            return Err(shortfall(puzzles.len(), range, &seen));
        }
    }
    Ok(puzzles)
}

/// `count` different texts from `make`, which takes a seed. A larger count gives the same ones first.
pub fn files(
    make: impl Fn(u64) -> Result<String>,
    count: usize,
    seed: u64,
    watch: &dyn Watch,
) -> Result<Vec<String>> {
    let mut seeds = seeds(seed, count)?;
    let (mut texts, mut repeats, mut bytes) = (vec![], 0, 0);
    while texts.len() < count
        && let Some(seed) = seeds.next()
    {
        watch.checkpoint()?;
        let text = make(seed)?;
        bytes += text.len();
        if texts.contains(&text) {
            repeats += 1;
        } else {
            texts.push(text);
            repeats = 0;
        }
        if repeats > MAX_REPEATS {
            return Err(shortfall(texts.len(), &CandidateRange::default(), &[]));
        }
        if bytes > MAX_BATCH_BYTES {
            let most = MAX_BATCH_BYTES >> 20;
            return Err(Error::limit(message!(
                "a batch is at most {most} MiB; lower ",
                option("count")
            )));
        }
    }
    Ok(texts)
}

/// The seeds of a batch's puzzles. The first is the batch's own.
fn seeds(seed: u64, count: usize) -> Result<impl Iterator<Item = u64>> {
    if count > MAX_COUNT {
        return Err(Error::limit(message!(option("count"), " is at most {MAX_COUNT}")));
    }
    let mut random = Random::seed_from_u64(seed);
    Ok(std::iter::successors(Some(seed), move |_| Some(random.random())))
}

fn shortfall(found: usize, range: &CandidateRange, seen: &[BigUint]) -> Error {
    if *range == CandidateRange::default() {
        return Error::limit(message!(
            "only {found} different puzzles turned up; lower ",
            option("count"),
            ", or take a larger size"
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
