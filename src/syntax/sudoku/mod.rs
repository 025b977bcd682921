//! Sudoku, Killer and Futoshiki, in qcage's language and in the formats that people have.

mod bare;
mod clues;
pub mod json;
pub mod killer;
pub mod language;
mod notation;
mod rows;
mod sheet;
pub mod solo;
pub mod unequal;
mod variant;

pub use bare::{blank_cells, read as read_bare};
pub use variant::jigsaw;
