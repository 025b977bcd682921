//! Sorts ops into layers that branch and the stretches between them.
//!
//! An op is *wide* if it touches a qubit that never branches, such as an ancilla. A stretch holds
//! wide ops and whatever lies between them. Only the order along each wire matters, so an oracle
//! stays in one piece wherever a transpiler has put the Hadamards around it.

use std::collections::BTreeMap;

use crate::analysis::ops::{Matrix, Op, Qubits};

/// Groups of ops, in order: a layer, a stretch, a layer and so on. Some may be empty.
pub fn alternate(ops: Vec<Op>, width: usize) -> Vec<Vec<Op>> {
    let mut branches = vec![false; width];
    for target in ops.iter().filter(|op| op.is_branch()).filter_map(Op::target) {
        branches[target.index()] = true;
    }
    let is_wide = |op: &Op| op.qubits().any(|qubit| !branches[qubit.index()]);

    let mut reached = vec![0_usize; width];
    let as_early_as_possible = |op: &Op| {
        let ready = op.qubits().map(|qubit| reached[qubit.index()]).max().unwrap_or(0);
        let group = match op {
            Op::Branch { .. } => ready.next_multiple_of(2),
            _ if is_wide(op) => ready | 1,
            _ => ready,
        };
        op.qubits().for_each(|qubit| reached[qubit.index()] = group);
        group
    };
    let mut groups: Vec<_> = ops.iter().map(as_early_as_possible).collect();

    // An op leaves its stretch if nothing there waits for it: a wide one for the stretch that does,
    // and another for the next layer.
    let mut needed: Vec<Option<usize>> = vec![None; width];
    for (op, group) in ops.iter().zip(&mut groups).rev() {
        let due = op.qubits().filter_map(|qubit| needed[qubit.index()]).min();
        if *group % 2 == 1 && due != Some(*group) {
            *group = match due {
                _ if !is_wide(op) => *group + 1,
                Some(due) if !op.controls().is_empty() => (due - 1) | 1,
                _ => *group,
            };
        }
        op.qubits().for_each(|qubit| needed[qubit.index()] = Some(*group));
    }

    let mut sorted = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    ops.into_iter().zip(groups).for_each(|(op, group)| sorted[group].push(op));
    sorted
}

/// Multiplies out each run of one-qubit ops on a wire.
pub fn fuse(ops: Vec<Op>) -> Vec<Op> {
    let mut pending = BTreeMap::new();
    let mut fused = Vec::new();
    for op in ops {
        if let [qubit] = op.qubits().collect::<Qubits>()[..] {
            let product = pending.entry(qubit).or_insert(Matrix::IDENTITY);
            *product = op.matrix_on(qubit) * *product;
            continue;
        }
        for (qubit, product) in op.qubits().filter_map(|qubit| pending.remove_entry(&qubit)) {
            Op::lower_matrix(product, qubit, &mut fused);
        }
        fused.push(op);
    }
    pending.into_iter().for_each(|(qubit, product)| Op::lower_matrix(product, qubit, &mut fused));
    fused
}
