//! Proves a circuit against a model and a layout.

mod verdict;

pub use verdict::{Condition, Counterexample, Flaw, Method, Proof, Verdict};

/// What a circuit is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A preparation, iterations of an oracle and a diffuser, and measurements.
    Search,
    /// One sign flip on the solutions, right on every basis state of the search qubits.
    Oracle,
}
