//! Undoes what a transpiler does to a mirror image by moving gates past those that they commute with.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::analysis::ops::{Controls, Op};
use crate::circuit::Qubit;

const FRONT: usize = 0;
const BACK: usize = 1;

/// Ops in a row on one qubit that all read it, or all flip it, and so commute there.
#[derive(Clone)]
struct Layer {
    places: Vec<usize>,
    flips: bool,
    left: usize,
    /// Whether it has come to the front, and to the back.
    is_exposed: [bool; 2],
}

struct Peeler<'a> {
    ops: &'a [Op],
    wires: Vec<VecDeque<Layer>>,
    /// For each op and end, on how many of its qubits it is still covered.
    covered: Vec<[usize; 2]>,
    is_taken: Vec<bool>,
    /// The ops that have just come free at an end.
    free: Vec<(usize, usize)>,
}

/// The places of flips and phases, peeled off at both ends: each phase as soon as it is free, and
/// flips in equal pairs. Whatever cannot be peeled stays in the middle.
pub fn mirrored(ops: &[Op], width: usize) -> Vec<usize> {
    let mut peeler = Peeler::new(ops, width);
    let mut ends: [Vec<usize>; 2] = Default::default();
    let mut waiting: [FxHashMap<(&Controls, Qubit), Vec<usize>>; 2] = Default::default();
    while let Some((place, end)) = peeler.free.pop() {
        match &ops[place] {
            _ if peeler.is_taken[place] => {}
            Op::Flip { controls, target } => {
                let others = waiting[1 - end].entry((controls, *target)).or_default();
                others.retain(|&other| !peeler.is_taken[other]);
                match others.iter().copied().find(|&other| other != place) {
                    Some(other) => {
                        for (place, end) in [(place, end), (other, 1 - end)] {
                            ends[end].push(place);
                            peeler.take(place);
                        }
                    }
                    None => waiting[end].entry((controls, *target)).or_default().push(place),
                }
            }
            _ => {
                ends[end].push(place);
                peeler.take(place);
            }
        }
    }
    let [front, back] = ends;
    let middle = (0..ops.len()).filter(|&place| !peeler.is_taken[place]);
    front.into_iter().chain(middle).chain(back.into_iter().rev()).collect()
}

impl<'a> Peeler<'a> {
    fn new(ops: &'a [Op], width: usize) -> Self {
        let mut wires = vec![VecDeque::<Layer>::new(); width];
        for (place, op) in ops.iter().enumerate() {
            for qubit in op.qubits() {
                let (wire, flips) = (&mut wires[qubit.index()], op.target() == Some(qubit));
                match wire.back_mut().filter(|layer| layer.flips == flips) {
                    Some(layer) => {
                        layer.places.push(place);
                        layer.left += 1;
                    }
                    None => wire.push_back(Layer {
                        places: vec![place],
                        flips,
                        left: 1,
                        is_exposed: [false; 2],
                    }),
                }
            }
        }
        let covered = ops.iter().map(|op| [op.qubits().count(); 2]).collect();
        let mut peeler =
            Self { ops, wires, covered, is_taken: vec![false; ops.len()], free: vec![] };
        (0..width).for_each(|qubit| peeler.expose(Qubit::new(qubit)));
        peeler
    }

    fn take(&mut self, place: usize) {
        self.is_taken[place] = true;
        for qubit in self.ops[place].qubits() {
            let wire = &mut self.wires[qubit.index()];
            let is_in_front = wire[0].places.binary_search(&place).is_ok();
            let layer = if is_in_front { 0 } else { wire.len() - 1 };
            wire[layer].left -= 1;
            if wire[layer].left == 0 {
                wire.remove(layer);
                self.expose(qubit);
            }
        }
    }

    fn expose(&mut self, qubit: Qubit) {
        let wire = &mut self.wires[qubit.index()];
        for (end, layer) in [(FRONT, 0), (BACK, wire.len().saturating_sub(1))] {
            let Some(layer) = wire.get_mut(layer).filter(|layer| !layer.is_exposed[end]) else {
                continue;
            };
            layer.is_exposed[end] = true;
            for &place in &layer.places {
                self.covered[place][end] -= 1;
                if self.covered[place][end] == 0 {
                    self.free.push((place, end));
                }
            }
        }
    }
}
