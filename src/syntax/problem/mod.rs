//! General problems: qcage's language for them, the same in JSON, and DIMACS files.

pub mod build;
pub mod dimacs;
mod expression;
mod grammar;
pub mod json;
pub mod language;
mod scope;
pub mod wide;
mod words;
