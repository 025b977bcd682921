//! Random puzzles with one solution. A seed gives the same puzzle on every machine.

mod batch;
mod difficulty;
mod digits;
mod kenken;
mod latin;
mod random;
mod sudoku;

pub use batch::{Genre, batch};
pub use difficulty::{CandidateRange, candidates};
pub use digits::digits;
pub use kenken::kenken;
pub use sudoku::sudoku;
