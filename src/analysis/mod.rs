//! What can be read from gates alone, for the simulator and the prover alike.
//!
//! `inline` walks through calls, and `expand` lowers what it meets to [`ops`]. `lift` finds the
//! Toffolis among those, [`recognise`] proposes the parts of a search, and [`sliced`] evaluates them.

pub mod bdd;
mod expand;
mod history;
mod inline;
pub mod leaves;
mod lift;
pub mod ops;
mod phases;
mod promises;
pub mod recognise;
pub mod registers;
mod resets;
pub mod sliced;
mod swaps;
mod table;

pub use self::expand::{Expander, FlatGate, Piece};
pub use self::history::{History, Name};
pub use self::inline::{GateCounts, Inlined, Inliner};
pub use self::lift::{Frame, Lifted, Lifter, Window, lift, lift_loop, windows};
use self::ops::Op;
pub use self::phases::cancel as cancel_phases;
pub use self::promises::with_kept_promises;
pub use self::recognise::{repeated_ending, repeated_middle};
pub use self::resets::only_resets_clean_qubits;
pub use self::swaps::{Unswapped, unswap};

/// An equivalent list with as few branches and phases as can be found.
pub fn simplify(ops: impl IntoIterator<Item = Op>, width: usize) -> Vec<Op> {
    phases::cancel(lift::lift(ops, width), width)
}
