//! Sudoku, Killer and Futoshiki, in qcage's language and in the formats that people have.

mod bare;
mod clues;
pub mod json;
pub mod language;
mod rows;
mod sheet;
pub mod solo;
pub mod unequal;

pub use bare::read as read_bare;
pub use sheet::read_sheet;
