//! The operators that a search is made of.

use clap::ValueEnum;

/// A whole search, or one of its operators for use in other algorithms. Each operator has the
/// phase π and the textbook's global phase, and measures no search qubit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// The preparation, the iterations, and the measurement.
    #[default]
    Search,
    /// Flips the sign of the solutions, and of no other basis state of the search qubits.
    Oracle,
    /// Takes all zeros to the starting state |s⟩.
    Preparation,
    /// 2|s⟩⟨s| − 1.
    Diffuser,
    /// Flips the sign of the solutions in |s⟩, and then applies the diffuser.
    Iteration,
}

impl Part {
    /// Whether it may have a control qubit.
    pub(crate) fn takes_control(self) -> bool {
        matches!(self, Self::Oracle | Self::Iteration)
    }
}
