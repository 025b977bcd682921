//! Inlines a circuit's blocks, as ops on the circuit's own qubits.

use num_traits::ToPrimitive;

use super::ops::Op;
use super::{simplify, table};
use crate::circuit::{Block, Call, Circuit, Qubit, Unitary};

/// A defined gate of these widths, and at most so many gates, is classified by its matrix.
const SMALL_WIDTHS: std::ops::RangeInclusive<usize> = 3..=6;
const SMALL_SIZE: f64 = 1024.0;

/// A repeat of more gates than this stays a loop.
const MAX_UNROLLED: f64 = 4096.0;

pub struct Expander<'a> {
    circuit: &'a Circuit,
    sizes: Vec<Size>,
    /// Flips and phases for each small block that amounts to them but is spelt with branches.
    substitutes: Vec<Option<Vec<Op>>>,
}

/// Counts of gates and calls. They are floats because a short file can make them astronomical.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// How many are applied.
    pub applied: f64,
    /// How many are held when long repeats stay loops.
    pub held: f64,
}

/// A part of an expansion that keeps its long repeats.
pub enum Piece {
    Ops(Vec<Op>),
    Repeat(Vec<Piece>, u64),
}

/// A block that is being inlined.
struct Frame<'a> {
    body: &'a [Unitary],
    next: usize,
    qubits: Vec<Qubit>,
    rounds_left: u64,
}

impl<'a> Expander<'a> {
    pub fn new(circuit: &'a Circuit) -> Self {
        let mut expander = Self { circuit, sizes: Vec::new(), substitutes: Vec::new() };
        for block in &circuit.blocks {
            let size = expander.size(&block.body);
            let is_small = SMALL_WIDTHS.contains(&block.width) && size.applied <= SMALL_SIZE;
            let substitute = is_small.then(|| expander.substitute(block)).flatten();
            expander.sizes.push(size);
            expander.substitutes.push(substitute);
        }
        expander
    }

    fn substitute(&self, block: &Block) -> Option<Vec<Op>> {
        let branches = |ops: &Vec<Op>| ops.iter().any(Op::is_branch);
        let ops = Some(self.unroll(&block.body)).filter(branches)?;
        let lifted = simplify(ops.iter().cloned(), block.width);
        if branches(&lifted) { table::without_branches(&ops, block.width) } else { Some(lifted) }
    }

    pub fn size<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Size {
        let mut total = Size::default();
        for unitary in unitaries {
            let size = match unitary {
                Unitary::Gate(_) => Size { applied: 1.0, held: 1.0 },
                Unitary::Call(call) => self.call_size(call),
            };
            total = Size { applied: total.applied + size.applied, held: total.held + size.held };
        }
        total
    }

    fn call_size(&self, call: &Call) -> Size {
        let once = self.sizes[call.block.index()];
        let times = call.times.to_f64().unwrap_or(f64::MAX);
        let applied = ((once.applied + 1.0).min(f64::MAX) * times).min(f64::MAX);
        Size { applied, held: if applied > MAX_UNROLLED { once.held + 1.0 } else { applied } }
    }

    /// Every op, in order. The caller has checked the [size](Self::size).
    pub fn unroll<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Op> {
        let mut ops = Vec::new();
        for unitary in unitaries {
            self.inline(unitary, &mut ops, |_, _, _| false);
        }
        ops
    }

    /// Like [`Self::unroll`], with long repeats kept.
    pub fn pieces<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Piece> {
        let (mut pieces, mut ops) = (Vec::new(), Vec::new());
        let mut keep_repeat = |call: &Call, qubits: &[Qubit], ops: &mut Vec<Op>| {
            let is_long = rounds(call) > 1 && self.call_size(call).applied > MAX_UNROLLED;
            if is_long {
                // Each level of this recursion at least doubles the size, so there are few.
                let body = self.pieces([&Unitary::call(call.block, qubits.to_vec(), 1_u8)]);
                pieces.extend([Piece::Ops(std::mem::take(ops)), Piece::Repeat(body, rounds(call))]);
            }
            is_long
        };
        for unitary in unitaries {
            self.inline(unitary, &mut ops, &mut keep_repeat);
        }
        pieces.push(Piece::Ops(ops));
        pieces
    }

    /// Appends the ops of `unitary`, but for those of the calls that `intercept` takes on.
    fn inline(
        &self,
        unitary: &Unitary,
        ops: &mut Vec<Op>,
        mut intercept: impl FnMut(&Call, &[Qubit], &mut Vec<Op>) -> bool,
    ) {
        let mut stack: Vec<Frame> = Vec::new();
        let mut next = Some(unitary);
        while let Some(unitary) = next {
            let place = |own: Qubit| stack.last().map_or(own, |frame| frame.qubits[own.index()]);
            match unitary {
                Unitary::Gate(gate) => Op::lower(&gate.map_qubits(place), ops),
                Unitary::Call(call) => {
                    let qubits: Vec<_> = call.qubits.iter().copied().map(place).collect();
                    if !intercept(call, &qubits, ops) {
                        stack.extend(self.enter(call, qubits, ops));
                    }
                }
            }
            next = advance(&mut stack);
        }
    }

    /// The frame for a call, unless its block has a substitute, which is appended.
    fn enter(&self, call: &Call, qubits: Vec<Qubit>, ops: &mut Vec<Op>) -> Option<Frame<'a>> {
        let Some(substitute) = &self.substitutes[call.block.index()] else {
            let body = &self.circuit.block(call.block).body;
            return Some(Frame { body, next: body.len(), qubits, rounds_left: rounds(call) });
        };
        let all = (0..rounds(call)).flat_map(|_| substitute);
        ops.extend(all.map(|op| op.map_qubits(|own| qubits[own.index()])));
        None
    }
}

fn rounds(call: &Call) -> u64 {
    call.times.to_u64().expect("the size of an expansion is checked before it starts")
}

/// The next unitary of the innermost block that has one left.
fn advance<'a>(stack: &mut Vec<Frame<'a>>) -> Option<&'a Unitary> {
    loop {
        let frame = stack.last_mut()?;
        if let Some(unitary) = frame.body.get(frame.next) {
            frame.next += 1;
            return Some(unitary);
        } else if frame.rounds_left > 0 {
            (frame.next, frame.rounds_left) = (0, frame.rounds_left - 1);
        } else {
            stack.pop();
        }
    }
}
