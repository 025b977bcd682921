//! Pictures, as strings: styled text for a terminal, and [`svg`].

mod cages;
pub mod numerals;
mod palette;
pub mod svg;
mod terminal;

pub use terminal::{Outcome, board, histogram};
