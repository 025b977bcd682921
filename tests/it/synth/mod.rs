//! The compiler, tested by running its gates. Nothing here uses the simulator or the prover.

mod arithmetic;
pub mod budget;
mod formulas;
pub mod measured;
pub mod medium;
pub mod oracles;
mod parts;
mod passes;
pub mod problems;
pub mod run;
mod search;
mod size;
mod tree;

use qcage::puzzle::Puzzle;
use qcage::synth::{Encoding, Goal, Level, Options, Synthesis, synthesize};

use crate::syntax::read;

pub fn example(name: &str) -> Puzzle {
    let path = format!("{}/examples/{name}.puzzle", env!("CARGO_MANIFEST_DIR"));
    read(&std::fs::read_to_string(path).unwrap())
}

pub fn options(encoding: Encoding, level: Level) -> Options<'static> {
    Options { encoding, level, ..Options::default() }
}

pub fn every_style() -> [Options<'static>; 4] {
    use {Encoding::*, Level::*};
    [(Choices, Optimised), (Choices, Textbook), (Cells, Optimised), (Cells, Textbook)]
        .map(|(encoding, level)| options(encoding, level))
}

pub fn one_iteration() -> Goal {
    Goal::Iterations(1u32.into())
}

pub fn compile(puzzle: &Puzzle, options: &Options, goal: &Goal) -> Synthesis {
    synthesize(&puzzle.model(), options, goal, &qcage::Unwatched).unwrap()
}
