//! What the oracle checks, as predicates on signals.
//!
//! Each check is a constraint of the model, a few that are never broken together, or an XOR of one
//! all-different's parities. One is left out only if it is an XOR of checks that are kept.

mod check;
pub mod clauses;
pub mod cliques;
pub mod clues;
pub mod comparisons;
pub mod cubes;
pub mod lines;
pub mod packings;
mod predicate;
pub mod tables;

pub use check::Check;
pub use predicate::Predicate;
