//! Pictures, as strings: styled text for a terminal, and [`svg`].

mod cages;
mod palette;
pub mod svg;
mod terminal;

pub use terminal::{Outcome, board, histogram};
