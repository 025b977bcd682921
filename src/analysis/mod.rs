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
pub mod registers;
mod repetition;
mod resets;
pub mod sliced;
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
use crate::circuit::Gate;

/// An equivalent list with as few branches and phases as can be found.
pub fn simplify(ops: impl IntoIterator<Item = Op>, width: usize) -> Vec<Op> {
    phases::cancel(lift::lift(ops, width), width)
}

/// The gates as [simplified](simplify) ops.
pub fn lift_gates<'a>(gates: impl IntoIterator<Item = &'a Gate>, width: usize) -> Vec<Op> {
    let mut ops = Vec::new();
    gates.into_iter().for_each(|gate| Op::lower(gate, &mut ops));
    simplify(ops, width)
}
