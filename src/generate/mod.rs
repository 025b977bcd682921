//! Random puzzles with one solution, and random formulas and graphs. A seed gives the same one on
//! every machine.

mod batch;
mod difficulty;
mod digits;
mod dimacs;
mod kenken;
mod latin;
mod random;
mod sudoku;

pub use batch::{Genre, batch, files};
pub use difficulty::{CandidateRange, candidates};
pub use digits::digits;
pub use dimacs::{EdgeCount, Formula, Graph};
pub use kenken::kenken;
pub use sudoku::sudoku;
