//! Random puzzles with one solution. A seed gives the same puzzle on every machine.

mod digits;
mod kenken;
mod latin;

pub use digits::digits;
pub use kenken::kenken;

/// A generator whose output is fixed by its specification.
type Random = rand_chacha::ChaCha8Rng;
