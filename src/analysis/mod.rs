//! What can be read from gates alone, for the simulator and the prover alike.

pub mod bdd;
pub mod cut;
mod expand;
mod history;
mod inline;
pub mod leaves;
mod lift;
pub mod ops;
mod phases;
pub mod plane;
pub mod registers;
mod repetition;
mod resets;
mod swaps;
mod table;

pub use self::expand::{Expander, Piece, Step};
pub use self::history::History;
pub use self::inline::{Inlined, Inliner};
pub use self::lift::{Frame, Lifted, Lifter, Window, lift, lift_loop, windows};
use self::ops::Op;
pub use self::phases::cancel as cancel_phases;
pub use self::repetition::{repeated_ending, repeated_middle};
pub use self::resets::only_resets_clean_qubits;
pub use self::swaps::{Unswapped, unswap};

/// An equivalent list with as few branches and phases as can be found.
pub fn simplify(ops: impl IntoIterator<Item = Op>, width: usize) -> Vec<Op> {
    phases::cancel(lift::lift(ops, width), width)
}
