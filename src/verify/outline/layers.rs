//! Finds the layers of a list of ops: the copies of the preparation, forwards and backwards.
//!
//! A layer is known by its branching ops, and between layers there should be none. Where to cut is
//! only a guess, but a wrong guess can never lead to a proof.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::verify::op::Op;
use crate::verify::space::Space;

/// The places of the branching ops.
fn skeleton(ops: &[Op]) -> Vec<usize> {
    ops.iter().positions(Op::branches).collect()
}

fn hull(places: &[usize]) -> Range<usize> {
    places[0]..places[places.len() - 1] + 1
}

/// The layers of a search with at least one iteration, if each exactly undoes the one before.
pub fn alternating(ops: &[Op]) -> Option<Vec<Range<usize>>> {
    let skeleton = skeleton(ops);
    let undoes = |(a, b): (&[usize], &[usize])| {
        a.iter().rev().zip(b).all(|(&a, &b)| ops[a].inverse() == ops[b])
    };
    let length = (1..=skeleton.len() / 3).find(|&length| {
        skeleton.len() % (2 * length) == length
            && skeleton.chunks(length).tuple_windows().all(undoes)
    })?;
    Some(skeleton.chunks(length).map(hull).collect())
}

/// The first and the second half of the branching ops.
pub fn halves(ops: &[Op]) -> Vec<Range<usize>> {
    let skeleton = skeleton(ops);
    let (first, second) = skeleton.split_at(skeleton.len() / 2);
    if first.is_empty() {
        vec![0..0, ops.len()..ops.len()]
    } else {
        vec![hull(first), hull(second)]
    }
}

/// The layers of ops that may have been damaged: long runs of branching ops, with next to nothing
/// in between that reaches outside a register.
pub fn dense(ops: &[Op], space: &Space) -> Vec<Range<usize>> {
    // On more than two qubits, a controlled phase takes several such ops.
    let allowed = usize::from(space.width() > 2);
    let (mut runs, mut reaching) = (vec![vec![]], 0);
    for (place, op) in ops.iter().enumerate() {
        if !matches!(op.qubits().map(|qubit| space.owner(qubit)).all_equal_value(), Ok(Some(_))) {
            reaching += 1;
        } else if op.branches() {
            if std::mem::take(&mut reaching) > allowed {
                runs.push(vec![]);
            }
            runs.last_mut().expect("there is always a run").push(place);
        }
    }
    let longest = runs.iter().map(Vec::len).max().unwrap_or(0);
    runs.iter().filter(|run| 2 * run.len() > longest).map(|run| hull(run)).collect()
}

/// The ops as a stretch, a layer, a stretch and so on, ending with a stretch. An op that can slide
/// out of a layer without passing one on its own qubits joins the stretch on that side.
pub fn cut(ops: &[Op], layers: &[Range<usize>]) -> Vec<Vec<Op>> {
    let (mut parts, mut stretch, mut next) = (vec![], vec![], 0);
    for layer in layers {
        let (rest, early) = held_and_loose(ops[layer.clone()].iter().cloned());
        let (held, late) = held_and_loose(rest.into_iter().rev());
        stretch.extend(ops[next..layer.start].iter().cloned().chain(early));
        parts.push(std::mem::replace(&mut stretch, late.into_iter().rev().collect()));
        parts.push(held.into_iter().rev().collect());
        next = layer.end;
    }
    stretch.extend_from_slice(&ops[next..]);
    parts.push(stretch);
    parts
}

/// The ops that branch or must follow one that does, and the others.
fn held_and_loose(ops: impl Iterator<Item = Op>) -> (Vec<Op>, Vec<Op>) {
    let mut touched = FxHashSet::default();
    ops.partition(|op| {
        let is_held = op.branches() || op.qubits().any(|qubit| touched.contains(&qubit));
        if is_held {
            touched.extend(op.qubits());
        }
        is_held
    })
}
