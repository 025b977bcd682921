//! The learning solver: a model as clauses, for the SAT solver BatSat.
//!
//! [`encoding`] writes the normal form as clauses over each variable's [`domain`]. A [`Lister`] finds
//! the solutions one by one, and a [`CoreFinder`] says which of some constraints conflict.

mod adders;
mod colouring;
mod cores;
mod diagram;
mod domain;
mod encoding;
mod lister;
mod meter;
mod sat;
mod sum;
mod term;

pub use cores::{CoreFinder, Finding};
pub(super) use lister::Lister;
