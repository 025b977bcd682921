//! Sorts ops into layers, which act on small registers, and the stretches of flips and phases that
//! join those. Only the order along each wire matters.

use itertools::{Either, Itertools};

use crate::analysis::ops::Op;
use crate::analysis::registers::Partition;

/// The smallest registers that hold every branch with its controls, unless one is too wide.
pub fn registers_of<'a>(ops: impl IntoIterator<Item = &'a Op>, width: usize) -> Option<Partition> {
    let mut partition = Partition::new(width);
    ops.into_iter().filter(|op| op.is_branch()).all(|op| partition.join(op)).then_some(partition)
}

/// A layer, a stretch, a layer and so on, ending with a layer. Each op goes as early as it can, and
/// one on a single register then leaves its stretch if nothing there waits for it.
pub fn layers(ops: &[Op], partition: &Partition) -> Vec<Vec<Op>> {
    let places = places(ops, partition);
    let last = places.iter().max().map_or(0, |part| part.next_multiple_of(2));
    let mut parts = vec![Vec::new(); last + 1];
    ops.iter().zip(places).for_each(|(op, part)| parts[part].push(op.clone()));
    parts
}

/// Regroups a head, n copies of a body and a tail as a head, n − 1 copies of a body and a tail, so
/// that no layer or stretch is split between two of those if that can be helped.
pub fn align([head, body, tail]: [Vec<Op>; 3], partition: &Partition) -> [Vec<Op>; 3] {
    let places = places(&[&head[..], &body, &body, &tail].concat(), partition);
    let (first, second) = places[head.len()..][..2 * body.len()].split_at(body.len());
    let border = second.iter().min().copied().unwrap_or(0);
    let (early, late): (Vec<_>, Vec<_>) =
        body.into_iter().zip(first).partition_map(|(op, &place)| {
            if place < border { Either::Left(op) } else { Either::Right(op) }
        });
    [[&head[..], &early].concat(), [&late[..], &early].concat(), [late, tail].concat()]
}

/// The number of each op's part. Along each wire they never fall.
fn places(ops: &[Op], partition: &Partition) -> Vec<usize> {
    let mut reached = vec![0_usize; partition.width()];
    let as_early_as_possible = |op: &Op| {
        let ready = op.qubits().map(|qubit| reached[qubit.index()]).max().unwrap_or(0);
        let part = match op {
            Op::Branch { .. } => ready.next_multiple_of(2),
            _ if partition.is_local(op) => ready,
            _ => ready | 1,
        };
        op.qubits().for_each(|qubit| reached[qubit.index()] = part);
        part
    };
    let mut places: Vec<_> = ops.iter().map(as_early_as_possible).collect();
    let mut needed = vec![usize::MAX; partition.width()];
    for (op, part) in ops.iter().zip(&mut places).rev() {
        if partition.is_local(op) && op.qubits().all(|qubit| needed[qubit.index()] > *part) {
            *part = part.next_multiple_of(2);
        }
        op.qubits().for_each(|qubit| needed[qubit.index()] = *part);
    }
    places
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
