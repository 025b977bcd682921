//! Expands a circuit's calls to ops on its own qubits.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use num_traits::ToPrimitive;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::inline::{Inlined, Inliner};
use super::lift::lift_block;
use super::ops::{self, Op, Qubits, Turn};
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
    /// For each block, the one that stands for it. Qiskit defines a gate anew for each use, and the
    /// copies of a small one would hide a loop.
    originals: Vec<BlockId>,
}

/// Counts of gates and calls. They are floats because a short file can make them astronomical.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// How many are applied.
    pub applied: f64,
    /// How many are held when long repeats stay loops.
    pub held: f64,
}

/// A gate on the circuit's own qubits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FlatGate {
    Basic(Gate),
    /// A small block that amounts to flips and phases, such as a Toffoli in H, T and CX.
    Block(BlockId, Qubits),
}

/// A part of an expansion that keeps its long repeats.
pub enum Piece {
    Ops(Vec<Op>),
    Repeat(Vec<Piece>, u64),
}

enum Visit<'a> {
    Gate(FlatGate),
    /// A long repeat, on these qubits.
    Repeat(&'a Call, Vec<Qubit>),
}

impl<'a> Expander<'a> {
    pub fn new(circuit: &'a Circuit) -> Self {
        let mut expander = Self { circuit, sizes: vec![], substitutes: vec![], originals: vec![] };
        let mut by_hash = FxHashMap::default();
        for (id, block) in (0..).map(BlockId).zip(&circuit.blocks) {
            let (size, mut original, mut substitute) = (expander.size(&block.body), id, None);
            if SMALL_WIDTHS.contains(&block.width) && size.applied <= SMALL_SIZE {
                let spelling = |block: &Block| (block.width, expander.flatten(&block.body));
                let own = spelling(block);
                let first = *by_hash.entry(FxBuildHasher.hash_one(&own)).or_insert(id);
                if first != id && spelling(circuit.block(first)) == own {
                    original = first;
                } else {
                    substitute = lift_block(&expander.unroll(&block.body), block.width);
                }
            }
            expander.sizes.push(size);
            expander.substitutes.push(substitute);
            expander.originals.push(original);
        }
        expander
    }

    pub fn width(&self) -> usize {
        self.circuit.qubit_count()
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

    /// Every gate, in order. Here and below, the caller has checked the [size](Self::size).
    pub fn flatten<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<FlatGate> {
        let mut gates = Vec::new();
        self.for_each_gate(unitaries, |gate| gates.push(gate));
        gates
    }

    /// Every op, in order.
    pub fn unroll<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Op> {
        let mut ops = Vec::new();
        self.for_each_gate(unitaries, |gate| self.lower(&gate, &mut ops));
        ops
    }

    /// Like [`Self::unroll`], without holding the ops.
    pub fn for_each_op<'u>(
        &self,
        unitaries: impl IntoIterator<Item = &'u Unitary>,
        mut visit: impl FnMut(Op),
    ) {
        let mut ops = Vec::new();
        self.for_each_gate(unitaries, |gate| {
            self.lower(&gate, &mut ops);
            ops.drain(..).for_each(&mut visit);
        });
    }

    /// Like [`Self::unroll`], with long repeats kept.
    pub fn pieces<'u>(&self, unitaries: impl IntoIterator<Item = &'u Unitary>) -> Vec<Piece> {
        let (mut pieces, mut ops) = (Vec::new(), Vec::new());
        self.inline(unitaries, true, |visit| match visit {
            Visit::Gate(gate) => self.lower(&gate, &mut ops),
            Visit::Repeat(call, qubits) => {
                // Each level of this recursion at least doubles the size, so there are few.
                let body = self.pieces([&Unitary::call(call.block, qubits, 1_u8)]);
                pieces.push(Piece::Ops(std::mem::take(&mut ops)));
                pieces.push(Piece::Repeat(body, rounds(call)));
            }
        });
        pieces.push(Piece::Ops(ops));
        pieces
    }

    /// Appends the ops of a gate.
    pub fn lower(&self, gate: &FlatGate, ops: &mut Vec<Op>) {
        match gate {
            FlatGate::Basic(gate) => Op::lower(gate, ops),
            FlatGate::Block(block, qubits) => {
                let own = self.substitutes[block.index()].iter().flatten();
                ops.extend(own.map(|op| op.map_qubits(|own| qubits[own.index()])));
            }
        }
    }

    /// The gates as [simplified](super::simplify) ops.
    pub fn simplify(&self, mut gates: &[FlatGate]) -> Vec<Op> {
        let mut ops = Vec::new();
        while let [first, later @ ..] = gates {
            // A flat file is then lifted exactly as the one that calls its Toffolis by name.
            let toffoli = split_relative_toffoli(gates);
            self.lower(toffoli.as_ref().map_or(first, |it| &it.0), &mut ops);
            gates = toffoli.map_or(later, |it| it.1);
        }
        super::simplify(ops, self.width())
    }

    /// Tells whether two gates on the same qubits are inverses, up to a global phase.
    pub fn inverse_test(&self) -> impl FnMut(&FlatGate, &FlatGate) -> bool {
        let mut known = FxHashMap::default();
        move |a, b| match (a, b) {
            (FlatGate::Basic(a), FlatGate::Basic(b)) if *a == b.inverse() => true,
            (&FlatGate::Block(a, ref qubits), &FlatGate::Block(b, ref others))
                if qubits == others =>
            {
                let own = [a, b].map(|block| self.substitutes[block.index()].iter().flatten());
                let ops = || Vec::from_iter(own.into_iter().flatten().cloned());
                *known.entry((a, b)).or_insert_with(|| is_identity(&ops(), qubits.len()))
            }
            (FlatGate::Basic(a), FlatGate::Basic(b)) if a.qubits() == b.qubits() => {
                let (qubits, mut ops) = (a.qubits(), Vec::new());
                let own = |qubit| Qubit::new(qubits.iter().take_while(|&&it| it != qubit).count());
                [a, b].iter().for_each(|gate| Op::lower(&gate.map_qubits(own), &mut ops));
                is_identity(&ops, qubits.len())
            }
            _ => false,
        }
    }

    fn for_each_gate<'u>(
        &self,
        unitaries: impl IntoIterator<Item = &'u Unitary>,
        mut visit: impl FnMut(FlatGate),
    ) {
        self.inline(unitaries, false, |found| {
            if let Visit::Gate(gate) = found {
                visit(gate);
            }
        });
    }

    fn inline<'u>(
        &self,
        unitaries: impl IntoIterator<Item = &'u Unitary>,
        keeps_repeats: bool,
        mut visit: impl FnMut(Visit),
    ) {
        // The map lets the unitaries be borrowed for no longer than the circuit is.
        let mut inliner =
            Inliner::new(self.circuit, unitaries.into_iter().map(|it| -> &Unitary { it }));
        let original = |call: &Call| self.originals[call.block.index()];
        while let Some(next) = inliner.next() {
            let is_long = |call| rounds(call) > 1 && self.call_size(call).applied > MAX_UNROLLED;
            match next {
                Inlined::Gate(gate) => visit(Visit::Gate(FlatGate::Basic(gate))),
                Inlined::Call(call) if keeps_repeats && is_long(call) => {
                    visit(Visit::Repeat(call, inliner.qubits_of(call).collect()));
                }
                Inlined::Call(call) if self.substitutes[original(call).index()].is_some() => {
                    let gate =
                        || FlatGate::Block(original(call), inliner.qubits_of(call).collect());
                    (0..rounds(call)).for_each(|_| visit(Visit::Gate(gate())));
                }
                Inlined::Call(call) => inliner.enter(call, rounds(call)),
            }
        }
    }
}

impl FlatGate {
    pub fn qubits(&self) -> Qubits {
        match self {
            Self::Basic(gate) => gate.qubits().into_iter().collect(),
            Self::Block(_, qubits) => qubits.clone(),
        }
    }
}

/// The relative Toffoli whose definition the gates begin with, and the gates after that.
fn split_relative_toffoli(gates: &[FlatGate]) -> Option<(FlatGate, &[FlatGate])> {
    use FlatGate::Basic;
    let [Basic(Gate::H(target)), _, Basic(Gate::Cx(b, _)), _, Basic(Gate::Cx(a, _)), ..] = *gates
    else {
        return None;
    };
    let rest = gates.strip_prefix(&Gate::relative_toffoli_spelling(a, b, target).map(Basic))?;
    (a != b).then_some((Basic(Gate::Rccx(a, b, target)), rest))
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
