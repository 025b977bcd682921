//! Sorts ops into layers, which act on small registers, and the stretches of flips and phases that
//! join those. Only the order along each wire matters.

use crate::analysis::ops::Op;
use crate::analysis::registers::Partition;

/// The smallest registers that hold every branch with its controls, unless one is too wide.
pub fn registers_of<'a>(ops: impl IntoIterator<Item = &'a Op>, width: usize) -> Option<Partition> {
    let mut partition = Partition::new(width);
    ops.into_iter().filter(|op| op.is_branch()).all(|op| partition.join(op)).then_some(partition)
}

/// A layer, a stretch, a layer and so on, ending with a layer. Each op goes as early as it can.
pub fn layers(ops: &[Op], partition: &Partition) -> Vec<Vec<Op>> {
    let (mut reached, mut parts) = (vec![0_usize; partition.width()], vec![Vec::new()]);
    for op in ops {
        let ready = op.qubits().map(|qubit| reached[qubit.index()]).max().unwrap_or(0);
        let part = match op {
            Op::Branch { .. } => ready.next_multiple_of(2),
            _ if partition.is_local(op) => ready,
            _ => ready | 1,
        };
        op.qubits().for_each(|qubit| reached[qubit.index()] = part);
        parts.resize(parts.len().max(part.next_multiple_of(2) + 1), Vec::new());
        parts[part].push(op.clone());
    }
    parts
}

/// The same order for all lists that differ only in the order of ops on different qubits.
pub fn canonical_order(ops: Vec<Op>, width: usize) -> Vec<Op> {
    let mut depths = vec![0_u32; width];
    let mut keyed = Vec::from_iter(ops.into_iter().map(|op| {
        let depth = op.qubits().map(|qubit| depths[qubit.index()]).max().unwrap_or(0) + 1;
        op.qubits().for_each(|qubit| depths[qubit.index()] = depth);
        ((depth, op.qubits().min()), op)
    }));
    keyed.sort_unstable_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, op)| op).collect()
}
