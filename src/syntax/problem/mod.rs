//! General problems: qcage's language for them, the same in JSON, and DIMACS files.

mod build;
pub mod dimacs;
mod grammar;
pub mod language;
