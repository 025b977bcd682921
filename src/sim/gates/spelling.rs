//! Whether a batch runs its lifted ops or the written ones. That is decided once, before it runs.
//!
//! The lifter removes the branches inside Toffolis, controlled rotations and exchanges, and its ops
//! nearly always run. There are two exceptions:
//!
//! - It turns the phases of a Fourier transform into controlled branches, which take longer.
//! - In exponentials of Pauli strings it finds nothing to remove, and leaves qubits in other bases
//!   for longer than their author did. Each such qubit doubles a sparse state.

use crate::analysis::ops::Op;

/// Even a full state of this many qubits is small enough to run.
const MAX_FULL_WIDTH: usize = 25;

/// Lifting has found the circuit's structure if it keeps at most one change of basis in this many.
const CLEAR_GAIN: usize = 4;

/// How far the ops may be reordered.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// An op may run as soon as those before it on its qubits have.
    Free,
    /// No op runs ahead of its place. Only a one-qubit branch may wait, until its qubit is needed.
    Written,
}

/// Both lists are the same unitary, on so many qubits.
pub fn choose(written: Vec<Op>, lifted: Vec<Op>, width: usize) -> (Vec<Op>, Order) {
    let (before, after) = (Counts::of(&written, width), Counts::of(&lifted, width));
    let may_not_fit = after.branching_qubits > MAX_FULL_WIDTH;
    if may_not_fit && CLEAR_GAIN * after.repeated_basis_changes > before.repeated_basis_changes {
        (written, Order::Written)
    } else if after.moves > before.moves {
        (written, Order::Free)
    } else {
        (lifted, Order::Free)
    }
}

#[derive(Default)]
struct Counts {
    /// The flips and branches, which take longer than phases.
    moves: usize,
    /// The qubits that are the target of any branch.
    branching_qubits: usize,
    /// The runs of one-qubit ops that have a branch, beyond two on each qubit. Those two may be a
    /// layer at each end of the circuit, which no spelling avoids.
    repeated_basis_changes: usize,
}

#[derive(Clone, Copy, Default)]
struct QubitHistory {
    has_branched: bool,
    is_changing_basis: bool,
    basis_changes: usize,
}

impl Counts {
    fn of(ops: &[Op], width: usize) -> Self {
        let (mut counts, mut qubits) = (Self::default(), vec![QubitHistory::default(); width]);
        for op in ops {
            counts.moves += usize::from(op.target().is_some());
            let is_single = op.qubits().nth(1).is_none();
            if !is_single {
                op.qubits().for_each(|qubit| qubits[qubit.index()].is_changing_basis = false);
            }
            if let Op::Branch { target, .. } = op {
                let qubit = &mut qubits[target.index()];
                qubit.basis_changes += usize::from(is_single && !qubit.is_changing_basis);
                (qubit.has_branched, qubit.is_changing_basis) = (true, is_single);
            }
        }
        for qubit in qubits {
            counts.branching_qubits += usize::from(qubit.has_branched);
            counts.repeated_basis_changes += qubit.basis_changes.saturating_sub(2);
        }
        counts
    }
}
