//! Pictures, as strings: styled text for a terminal, and [`svg`].

mod cages;
mod palette;
mod terminal;

pub use terminal::{Outcome, board, histogram};
