//! The ways in which a stage can fail. Each has its own exit code.

use crate::Report;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why qcage could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The puzzle is well formed and has no solution.
    #[error("{0}")]
    NoSolution(String),
    /// A text has mistakes, at known places.
    #[error("{0}")]
    Source(#[from] Report),
    /// The request is wrong in a way that has no place in a text.
    #[error("{0}")]
    Usage(String),
    /// The work is past a limit. The message names the way forward.
    #[error("{0}")]
    Limit(String),
    /// No circuit fits the qubits that are allowed. The narrowest has `least`.
    #[error(
        "the circuit needs more qubits than the {allowed} allowed; the narrowest has {least}, so \
         try `--max-qubits {least}`"
    )]
    TooFewQubits { allowed: usize, least: usize },
    /// A [`Watch`](crate::Watch) asked for the work to stop.
    #[error("interrupted")]
    Interrupted,
}
