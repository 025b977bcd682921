//! Pictures, as strings: styled text for a terminal, and [`svg`].

mod cages;
mod graph_layout;
mod histogram;
pub mod numerals;
mod palette;
pub mod svg;
mod terminal;

pub use histogram::{Histogram, Outcome};
pub use terminal::board;
