//! KenKen puzzles.
//!
//! Random cages are drawn on a random solution, and then tightened until the solver proves, within
//! a fixed amount of work, that there is no other. Cages only get smaller, so this always ends.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::difficulty::{MaxCandidates, candidates};
use super::latin;
use super::random::{Random, checked_size};
use crate::model::Operator;
use crate::native::{self, Limits};
use crate::puzzle::kenken::{Cage, Cell, Grid, KenKen, Operation};
use crate::{Result, Watch};

/// The sizes that a new cage aims for, each as likely as the next.
const CAGE_SIZES: [usize; 8] = [2, 2, 2, 2, 3, 3, 3, 4];

/// The most work that proving a puzzle's uniqueness may take.
const PROOF_STEPS: u64 = 1 << 24;

/// When a proof takes too long, one cage in this many is split.
const SPLIT_ONE_IN: usize = 12;

/// A puzzle of connected cages that cover the grid.
pub fn kenken(size: usize, seed: u64, watch: &dyn Watch) -> Result<KenKen> {
    within(size, MaxCandidates::NONE, seed, watch)
}

pub(super) fn within(
    size: usize,
    maximum: MaxCandidates,
    seed: u64,
    watch: &dyn Watch,
) -> Result<KenKen> {
    let size = checked_size(size)?;
    let mut random = Random::seed_from_u64(seed);
    let mut sketch = Sketch { solution: latin::square(size, &mut random), cages: vec![], random };
    sketch.draw_cages();
    let limits = Limits { keep: 2, stop_after: Some(2), steps: Some(PROOF_STEPS) };
    loop {
        let puzzle = KenKen::new(size, sketch.cages.clone());
        let model = puzzle.model();
        let solutions = native::solve(&model, &limits, watch)?;
        let can_be_easier = sketch.cages.len() < size * size;
        let mut grids = solutions.found.iter().map(|values| puzzle.grid(values));
        match grids.find(|grid| *grid != sketch.solution) {
            Some(rival) => sketch.rule_out(&rival),
            None if solutions.complete && (!can_be_easier || maximum.admits(&model)) => {
                return Ok(puzzle);
            }
            None => sketch.make_easier(),
        }
    }
}

struct Sketch {
    solution: Grid,
    cages: Vec<Cage>,
    random: Random,
}

impl Sketch {
    fn draw_cages(&mut self) {
        let mut free = KenKen::new(self.size(), vec![]).cells().collect_vec();
        free.shuffle(&mut self.random);
        let mut shapes: Vec<Vec<Cell>> = vec![];
        while let Some(first) = free.pop() {
            let most = *CAGE_SIZES.choose(&mut self.random).expect("there are sizes");
            let shape = grow(first, &mut free, most);
            // A cell that is left over would give its digit away, so it joins a small neighbour.
            let host = shapes.iter_mut().find(|host| host.len() < 4 && touches(host, first));
            match host {
                Some(host) if shape.len() == 1 => host.push(first),
                _ => shapes.push(shape),
            }
        }
        shapes.into_iter().for_each(|cells| self.add_cage(cells));
    }

    /// Gives the cells a random clue. Differences and quotients are favoured, as only pairs have them.
    fn add_cage(&mut self, cells: Vec<Cell>) {
        use Operator::{Add, Divide, Multiply, Subtract};
        let digits = cells.iter().map(|cell| u64::from(self.solution.rows[cell.row][cell.column]));
        let digits = digits.sorted().collect_vec();
        let mut clues = vec![(Add, digits.iter().sum()), (Multiply, digits.iter().product())];
        if let [low, high] = digits[..] {
            clues.extend([(Subtract, high - low); 2]);
            if high.is_multiple_of(low) {
                clues.extend([(Divide, high / low); 4]);
            }
        }
        let &(operator, target) = clues.choose(&mut self.random).expect("there are clues");
        self.cages.push(Cage { target, operation: Operation::Shown(operator), cells });
    }

    /// Splits the largest cage in which another solution differs.
    fn rule_out(&mut self, rival: &Grid) {
        let differs = |cell: &Cell| {
            rival.rows[cell.row][cell.column] != self.solution.rows[cell.row][cell.column]
        };
        let suspects = self.cages.iter().positions(|cage| cage.cells.iter().any(differs));
        let largest = suspects.max_by_key(|&at| self.cages[at].cells.len());
        let cage = self.cages.swap_remove(largest.expect("the cages cover the grid"));
        self.split(cage);
    }

    /// Splits the cages that say the least about their cells.
    fn make_easier(&mut self) {
        let size = self.size();
        self.cages.sort_by_cached_key(|cage| Reverse(candidates(&cage.model(size))));
        let loosest = self.cages.drain(..self.cages.len().div_ceil(SPLIT_ONE_IN)).collect_vec();
        loosest.into_iter().for_each(|cage| self.split(cage));
    }

    /// Replaces a cage by connected parts, of which none has more than half its cells, rounded up.
    fn split(&mut self, Cage { mut cells, .. }: Cage) {
        let most = cells.len().div_ceil(2);
        cells.shuffle(&mut self.random);
        while let Some(first) = cells.pop() {
            let part = grow(first, &mut cells, most);
            self.add_cage(part);
        }
    }

    fn size(&self) -> usize {
        self.solution.rows.len()
    }
}

/// A connected shape of at most `most` cells: `first`, and others taken from `free`.
fn grow(first: Cell, free: &mut Vec<Cell>, most: usize) -> Vec<Cell> {
    let mut shape = vec![first];
    while shape.len() < most
        && let Some(next) = free.iter().position(|&cell| touches(&shape, cell))
    {
        shape.push(free.remove(next));
    }
    shape
}

fn touches(shape: &[Cell], cell: Cell) -> bool {
    shape.iter().any(|own| own.row.abs_diff(cell.row) + own.column.abs_diff(cell.column) == 1)
}
