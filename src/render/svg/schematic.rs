//! What a circuit diagram shows, and in which column: everything but the geometry.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

use super::glyph::{Glyph, Symbol, boxed, extent, glyphs};
use crate::circuit::resources::{self, Cost};
use crate::circuit::{BlockId, Call, Circuit, Gate, Instruction, Qubit, Register, Unitary};
use crate::render::numerals::{count, counted};

/// Past either of these, single gates are no longer worth looking at.
const MAX_GATES: usize = 500;
const MAX_WIRES: usize = 32;

/// Past this, a block is drawn whole.
const MAX_BANDS: usize = 500;

/// What the gates do not say about themselves.
#[derive(Default)]
pub struct Annotations {
    /// A label for any of the qubits.
    pub wires: Vec<Option<String>>,
    /// One for the first register, where that is drawn as one wire.
    pub bundle: Option<String>,
    /// In the order of their gates.
    pub bands: Vec<Band>,
}

/// The gates of a block from `start` on, up to its next band.
pub struct Band {
    pub block: BlockId,
    pub start: usize,
    pub title: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// A wire for each qubit, and a symbol for each gate.
    Gates,
    /// A wire for each register, and a box for each named block.
    Blocks,
}

pub struct Schematic<'c> {
    circuit: &'c Circuit,
    bands: &'c [Band],
    pub detail: Detail,
    pub wires: Vec<Register>,
    pub columns: Vec<Vec<Symbol>>,
    /// An inner span comes before the one around it.
    pub spans: Vec<Bracket>,
    wire_of_qubit: Vec<usize>,
    /// The first column that is free on each wire.
    free_from: Vec<usize>,
    depth: usize,
}

/// The columns that belong to one call or condition.
pub struct Bracket {
    pub title: String,
    pub columns: Range<usize>,
    pub depth: usize,
}

impl<'c> Schematic<'c> {
    pub fn of(circuit: &'c Circuit, annotations: &'c Annotations) -> Self {
        let registers = &circuit.quantum_registers;
        let (detail, mut wires) =
            if circuit.qubit_count() <= MAX_WIRES && size(circuit) <= MAX_GATES {
                (Detail::Gates, registers.iter().flat_map(single_qubits).collect_vec())
            } else {
                (Detail::Blocks, registers.iter().filter(|it| it.size > 0).cloned().collect())
            };
        let labels = match detail {
            Detail::Gates => &annotations.wires[..],
            Detail::Blocks => std::slice::from_ref(&annotations.bundle),
        };
        for (wire, label) in wires.iter_mut().zip(labels) {
            label.iter().for_each(|label| wire.name.clone_from(label));
        }
        let owners = wires.iter().enumerate().flat_map(|(wire, it)| vec![wire; it.size]);
        let mut schematic = Self {
            circuit,
            bands: if annotations.bands.len() <= MAX_BANDS { &annotations.bands } else { &[] },
            detail,
            wire_of_qubit: owners.collect(),
            free_from: vec![0; wires.len()],
            wires,
            columns: Vec::new(),
            spans: Vec::new(),
            depth: 0,
        };
        schematic.add_instructions(&circuit.body);
        schematic
    }

    fn add_instructions(&mut self, instructions: &[Instruction]) {
        let is_applied = |it: &Instruction| matches!(it, Instruction::Apply(_));
        for run in instructions.chunk_by(|a, b| is_applied(a) && is_applied(b)) {
            match &run[0] {
                Instruction::Apply(_) => {
                    let unitaries = run.iter().filter_map(Instruction::as_unitary);
                    self.add_unitaries(unitaries, &self.wire_of_qubit.clone());
                }
                Instruction::Measure(qubit, _) => self.add_once(*qubit, Glyph::Meter),
                Instruction::Reset(qubit) => self.add_once(*qubit, boxed("|0⟩", &[])),
                Instruction::If(conditional) => {
                    let register = &self.circuit.classical_registers[conditional.register.index()];
                    let index = conditional.bit.map(|bit| format!("[{bit}]")).unwrap_or_default();
                    let value = count(&conditional.value);
                    let title = format!("if {}{index} = {value}", register.name);
                    self.add_span(title, |schematic| schematic.add_instructions(&conditional.body));
                    if let otherwise @ [_, ..] = &conditional.otherwise[..] {
                        self.add_span("else".into(), |it| it.add_instructions(otherwise));
                    }
                }
            }
        }
    }

    /// `wires` has the wire of each qubit that the unitaries name.
    fn add_unitaries<'u>(&mut self, unitaries: impl Iterator<Item = &'u Unitary>, wires: &[usize]) {
        let mut gates = Vec::new();
        for unitary in unitaries {
            match unitary {
                Unitary::Gate(gate) => gates.push(gate.clone()),
                Unitary::Call(call) if call.times.is_zero() => {}
                Unitary::Call(call) => {
                    self.add_gates(&std::mem::take(&mut gates), wires);
                    self.add_call(call, wires);
                }
            }
        }
        self.add_gates(&gates, wires);
    }

    fn add_gates(&mut self, gates: &[Gate], wires: &[usize]) {
        let wires_of = |gate: &Gate| gate.qubits().into_iter().map(|qubit| wires[qubit.index()]);
        match self.detail {
            Detail::Gates => {
                gates
                    .iter()
                    .for_each(|gate| self.place(wires_of(gate).zip(glyphs(gate)).collect()));
            }
            Detail::Blocks => {
                let name = counted(&gates.len().into(), "gate");
                self.add_block(name, &resources::of_gates(gates), gates.iter().flat_map(wires_of));
            }
        }
    }

    fn add_call(&mut self, call: &Call, wires: &[usize]) {
        let block = self.circuit.block(call.block);
        let wires = call.qubits.iter().map(|qubit| wires[qubit.index()]).collect_vec();
        let name = block.name.strip_prefix("g_").unwrap_or(&block.name).to_owned();
        let times = (call.times > BigUint::from(1_u8)).then(|| counted(&call.times, "time"));
        let is_outline = block.body.iter().all(|it| matches!(it, Unitary::Call(_)));
        let bands = self.bands.iter().filter(|band| band.block == call.block).collect_vec();
        if self.detail == Detail::Gates || is_outline && self.depth == 0 || !bands.is_empty() {
            let title = [name].into_iter().chain(times).join(", ");
            return self
                .add_span(title, |schematic| schematic.add_body(&block.body, &bands, &wires));
        }
        let cost = resources::of_block(self.circuit, call.block);
        match times {
            Some(times) => {
                self.add_span(times, |schematic| schematic.add_block(name, &cost, wires))
            }
            None => self.add_block(name, &cost, wires),
        }
    }

    fn add_body(&mut self, body: &[Unitary], bands: &[&Band], wires: &[usize]) {
        let starts = bands.iter().map(|band| band.start).chain([body.len()]).collect_vec();
        self.add_unitaries(body[..starts[0]].iter(), wires);
        for (band, &end) in bands.iter().zip(&starts[1..]) {
            self.add_span(band.title.clone(), |schematic| match &body[band.start..end] {
                // A check that needs no gates of its own still has its band.
                [] => schematic.columns.push(Vec::new()),
                gates => schematic.add_unitaries(gates.iter(), wires),
            });
        }
    }

    fn add_block(&mut self, name: String, cost: &Cost, wires: impl IntoIterator<Item = usize>) {
        let Some((top, bottom)) = wires.into_iter().minmax().into_option() else { return };
        let notes =
            vec![format!("{} CX", count(&cost.cx)), format!("depth {}", count(&cost.depth))];
        self.place(vec![(top, Glyph::Box { name, notes, extra_wires: bottom - top })]);
    }

    /// A register that is measured qubit by qubit gets one meter.
    fn add_once(&mut self, qubit: Qubit, glyph: Glyph) {
        let wire = self.wire_of_qubit[qubit.index()];
        let symbol = vec![(wire, glyph)];
        let last = self.free_from[wire].checked_sub(1).map(|column| &self.columns[column]);
        if self.detail == Detail::Gates || !last.is_some_and(|last| last.contains(&symbol)) {
            self.place(symbol);
        }
    }

    fn add_span(&mut self, title: String, add_content: impl FnOnce(&mut Self)) {
        let start = self.columns.len();
        self.free_from.fill(start);
        self.depth += 1;
        add_content(self);
        self.depth -= 1;
        let columns = start..self.columns.len();
        self.free_from.fill(columns.end);
        if !columns.is_empty() {
            self.spans.push(Bracket { title, columns, depth: self.depth });
        }
    }

    /// Puts a symbol in the first column where all the wires that it crosses are free.
    fn place(&mut self, symbol: Symbol) {
        let crossed = &mut self.free_from[extent(&symbol)];
        let column = crossed.iter().copied().fold(0, usize::max);
        crossed.fill(column + 1);
        if column == self.columns.len() {
            self.columns.push(Vec::new());
        }
        self.columns[column].push(symbol);
    }
}

fn single_qubits(register: &Register) -> impl Iterator<Item = Register> {
    (0..register.size).map(|at| Register { name: format!("{}[{at}]", register.name), size: 1 })
}

/// How many gates and calls a diagram would show, with each repeat drawn once.
fn size(circuit: &Circuit) -> usize {
    fn of_unitary(unitary: &Unitary, blocks: &[usize]) -> usize {
        match unitary {
            Unitary::Call(call) if !call.times.is_zero() => blocks[call.block.index()],
            _ => 1,
        }
    }
    fn of_instruction(instruction: &Instruction, blocks: &[usize]) -> usize {
        match instruction {
            Instruction::Apply(unitary) => of_unitary(unitary, blocks),
            Instruction::If(it) => total(it.governed().map(|it| of_instruction(it, blocks))),
            Instruction::Measure(..) | Instruction::Reset(_) => 1,
        }
    }
    fn total(sizes: impl Iterator<Item = usize>) -> usize {
        sizes.fold(1, usize::saturating_add)
    }
    let mut blocks = Vec::new();
    for block in &circuit.blocks {
        blocks.push(total(block.body.iter().map(|unitary| of_unitary(unitary, &blocks))));
    }
    total(circuit.body.iter().map(|instruction| of_instruction(instruction, &blocks)))
}
