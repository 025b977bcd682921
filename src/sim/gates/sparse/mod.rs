//! The sparse layout: a list of the basis states that have an amplitude.
//!
//! The list is kept in columns of 32 qubits, so that a gate reads only the columns that it needs,
//! sixteen entries at a time.

mod branch;
mod condition;
mod divide;
mod logic;
mod partners;
mod planes;
mod table;

pub use self::table::{Sparse, mask_of};
