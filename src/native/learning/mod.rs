//! The learning solver: a model as clauses, for the SAT solver BatSat.
//!
//! [`encoding`] writes the normal form as clauses over each variable's [`domain`]. A [`Lister`] finds
//! the solutions one by one, a [`Descent`] finds better and better ones, and a [`CoreFinder`] says
//! which of some constraints conflict.

mod adders;
mod colouring;
mod cores;
mod descent;
mod diagram;
mod domain;
mod encoding;
mod formulas;
mod lister;
mod meter;
mod number;
mod sat;
mod sum;
mod term;

pub use cores::{CoreFinder, Finding};
pub(super) use descent::Descent;
pub(super) use lister::Lister;
