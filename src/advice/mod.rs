//! Help for a player who is stuck: one step forward, or what to take back.

mod budget;
mod conflict;
mod hint;
mod hitting_set;
mod judge;
mod smallest;

pub use conflict::{Conflict, conflict, impossible_cage};
pub use hint::{Hint, hint};

pub use crate::puzzle::Given;
