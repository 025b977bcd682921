//! The `folded` method, for a circuit that is a preparation and then Grover iterations.
//!
//! If the oracle gives every candidate one of two phases, and the rest of an iteration reflects
//! about the prepared state, then the state stays in the plane of the two classes of candidates.
//! One pass over the candidates finds that plane, and 2×2 matrices do the iterations. Each of
//! these conditions is checked from the gates.

mod amplified;
mod candidates;
mod failure;
mod layered;
mod mirrored;
mod recognise;
mod reflection;
mod registers;
mod rounds;
mod scan;
mod schedule;
mod search;
mod tree;

pub use self::failure::Failure;
pub use self::recognise::recognise;
pub use self::rounds::{Rounds, take_rounds};
