//! Inlines a circuit's blocks, as ops on the circuit's own qubits.

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::ops::{self, Op, Qubits, Turn};
use super::{lift, phases, table};
use crate::circuit::{Block, BlockId, Call, Circuit, Gate, Qubit, Unitary};

/// A defined gate of these widths, and at most so many gates, is classified by its matrix.
const SMALL_WIDTHS: RangeInclusive<usize> = 3..=6;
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

/// What is left of a circuit once its calls are inlined.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Gate(Gate),
    /// A small block that amounts to flips and phases, such as a Toffoli in H, T and CX.
    Block(BlockId, Qubits),
}

/// A part of an expansion that keeps its long repeats.
pub enum Piece {
    Ops(Vec<Op>),
    Repeat(Vec<Piece>, u64),
}

enum Visit<'a> {
    Step(Step),
    /// A long repeat, on these qubits.
    Repeat(&'a Call, Vec<Qubit>),
}

/// A block that is being inlined.
struct Scope<'a> {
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
        let lifted = phases::cancel(lift::lift(ops.iter().cloned(), block.width), block.width);
        // A table makes a plain flip of any multi-controlled X, and far too much of an adder.
        let ways =
            [table::without_branches(&ops, block.width), Some(lifted).filter(|it| !branches(it))];
        ways.into_iter().flatten().min_by_key(Vec::len)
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

    /// Every step, in order. Here and below, the caller has checked the [size](Self::size).
    pub fn steps<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Step> {
        let mut steps = Vec::new();
        self.for_each_step(unitaries, |step| steps.push(step));
        steps
    }

    /// Every op, in order.
    pub fn unroll<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Op> {
        let mut ops = Vec::new();
        self.for_each_step(unitaries, |step| self.lower(&step, &mut ops));
        ops
    }

    /// Like [`Self::unroll`], without holding the ops.
    pub fn for_each_op<'u>(
        &self,
        unitaries: impl IntoIterator<Item = &'u Unitary>,
        mut visit: impl FnMut(Op),
    ) {
        let mut ops = Vec::new();
        self.for_each_step(unitaries, |step| {
            self.lower(&step, &mut ops);
            ops.drain(..).for_each(&mut visit);
        });
    }

    /// Like [`Self::unroll`], with long repeats kept.
    pub fn pieces<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Piece> {
        let (mut pieces, mut ops) = (Vec::new(), Vec::new());
        for unitary in unitaries {
            self.inline(unitary, true, &mut |visit| match visit {
                Visit::Step(step) => self.lower(&step, &mut ops),
                Visit::Repeat(call, qubits) => {
                    // Each level of this recursion at least doubles the size, so there are few.
                    let body = self.pieces([&Unitary::call(call.block, qubits, 1_u8)]);
                    pieces.push(Piece::Ops(std::mem::take(&mut ops)));
                    pieces.push(Piece::Repeat(body, rounds(call)));
                }
            });
        }
        pieces.push(Piece::Ops(ops));
        pieces
    }

    /// Appends the ops of a step.
    pub fn lower(&self, step: &Step, ops: &mut Vec<Op>) {
        match step {
            Step::Gate(gate) => Op::lower(gate, ops),
            Step::Block(block, qubits) => {
                let own = self.substitutes[block.index()].iter().flatten();
                ops.extend(own.map(|op| op.map_qubits(|own| qubits[own.index()])));
            }
        }
    }

    /// Whether the steps of each pair are inverses, up to a global phase.
    pub fn undo_each_other<'s>(
        &self,
        mut pairs: impl Iterator<Item = (&'s Step, &'s Step)>,
    ) -> bool {
        let mut known = FxHashMap::default();
        pairs.all(|pair| match pair {
            (Step::Gate(a), Step::Gate(b)) if *a == b.inverse() => true,
            (Step::Block(a, qubits), Step::Block(b, others)) if qubits == others => {
                let own = [a, b].map(|block| self.substitutes[block.index()].iter().flatten());
                let ops = || Vec::from_iter(own.into_iter().flatten().cloned());
                *known.entry((a, b)).or_insert_with(|| is_identity(&ops(), qubits.len()))
            }
            (Step::Gate(a), Step::Gate(b)) if a.qubits() == b.qubits() => {
                let (qubits, mut ops) = (a.qubits(), Vec::new());
                let own = |qubit| Qubit::new(qubits.iter().take_while(|&&it| it != qubit).count());
                [a, b].iter().for_each(|gate| Op::lower(&gate.map_qubits(own), &mut ops));
                is_identity(&ops, qubits.len())
            }
            _ => false,
        })
    }

    fn for_each_step<'u>(
        &self,
        unitaries: impl IntoIterator<Item = &'u Unitary>,
        mut visit: impl FnMut(Step),
    ) {
        for unitary in unitaries {
            self.inline(unitary, false, &mut |found| {
                if let Visit::Step(step) = found {
                    visit(step);
                }
            });
        }
    }

    fn inline(&self, unitary: &Unitary, keeps_repeats: bool, visit: &mut impl FnMut(Visit)) {
        let mut stack: Vec<Scope> = Vec::new();
        let mut next = Some(unitary);
        while let Some(unitary) = next {
            let place = |own: Qubit| stack.last().map_or(own, |scope| scope.qubits[own.index()]);
            match unitary {
                Unitary::Gate(gate) => visit(Visit::Step(Step::Gate(gate.map_qubits(place)))),
                Unitary::Call(call) => {
                    let (qubits, rounds) = (call.qubits.iter().copied().map(place), rounds(call));
                    if keeps_repeats && rounds > 1 && self.call_size(call).applied > MAX_UNROLLED {
                        visit(Visit::Repeat(call, qubits.collect()));
                    } else if self.substitutes[call.block.index()].is_some() {
                        let step = || Step::Block(call.block, qubits.clone().collect());
                        (0..rounds).for_each(|_| visit(Visit::Step(step())));
                    } else {
                        let (body, qubits) =
                            (&self.circuit.block(call.block).body, qubits.collect());
                        stack.push(Scope { body, next: body.len(), qubits, rounds_left: rounds });
                    }
                }
            }
            next = advance(&mut stack);
        }
    }
}

impl Step {
    pub fn qubits(&self) -> Qubits {
        match self {
            Self::Gate(gate) => gate.qubits().into_iter().collect(),
            Self::Block(_, qubits) => qubits.clone(),
        }
    }
}

fn is_identity(ops: &[Op], width: usize) -> bool {
    let phase = |state| {
        let amplitudes = ops::column(ops, width, state);
        (ops::only_state(&amplitudes) == Some(state)).then(|| Turn::of_factor(amplitudes[state]))
    };
    let agrees =
        |first| (1..1 << width).all(|state| phase(state).is_some_and(|it| it.is_near(first)));
    phase(0).is_some_and(agrees)
}

fn rounds(call: &Call) -> u64 {
    call.times.to_u64().expect("the size of an expansion is checked before it starts")
}

/// The next unitary of the innermost block that has one left.
fn advance<'a>(stack: &mut Vec<Scope<'a>>) -> Option<&'a Unitary> {
    loop {
        let scope = stack.last_mut()?;
        if let Some(unitary) = scope.body.get(scope.next) {
            scope.next += 1;
            return Some(unitary);
        } else if scope.rounds_left > 0 {
            (scope.next, scope.rounds_left) = (0, scope.rounds_left - 1);
        } else {
            stack.pop();
        }
    }
}
