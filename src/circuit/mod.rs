//! The gate IR: a list of instructions over named blocks, with repeats kept as counts.

mod angle;
mod dag;
mod depth;
pub mod erasure;
mod gate;
mod gather;
mod layers;
pub mod passes;
mod pool;
mod primitive;
pub mod resources;

use std::ops::Range;

use num_bigint::BigUint;

pub use angle::Angle;
pub use gate::{Gate, mirror};
pub use gather::{gather, gather_round};
pub use pool::Pool;

use crate::index::index_type;

index_type! {
    /// A qubit of the circuit, counted across its registers; inside a block, an argument.
    Qubit
}

index_type! {
    /// A classical bit, counted across the circuit's classical registers.
    Bit
}

index_type! {
    /// A place in [`Circuit::blocks`].
    BlockId
}

index_type! {
    /// A place in [`Circuit::classical_registers`].
    ClassicalRegisterId
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Circuit {
    pub quantum_registers: Vec<Register>,
    pub classical_registers: Vec<Register>,
    /// A block calls only blocks that come before it.
    pub blocks: Vec<Block>,
    pub body: Vec<Instruction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Register {
    pub name: String,
    pub size: usize,
}

/// A defined gate. One with parameters becomes a block for each set of values it is called with.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: String,
    pub width: usize,
    pub body: Vec<Unitary>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unitary {
    Gate(Gate),
    Call(Box<Call>),
}

/// A block, applied `times` times in a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub block: BlockId,
    pub qubits: Vec<Qubit>,
    pub times: BigUint,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Apply(Unitary),
    Measure(Qubit, Bit),
    Reset(Qubit),
    If(Box<Conditional>),
}

/// Instructions that run if a register, read once with bit 0 lowest, holds `value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    pub register: ClassicalRegisterId,
    /// The place of the only bit that is read, if the register has others.
    pub bit: Option<usize>,
    pub value: BigUint,
    pub body: Vec<Instruction>,
    /// What runs at any other value.
    pub otherwise: Vec<Instruction>,
}

impl Conditional {
    /// The instructions of both branches.
    pub fn governed(&self) -> impl Iterator<Item = &Instruction> {
        self.body.iter().chain(&self.otherwise)
    }

    /// The bits that are read, counted across the circuit's, given those of the register.
    pub fn bits(&self, register: Range<usize>) -> Range<usize> {
        let start = register.start;
        self.bit.map_or(register, |bit| start + bit..start + bit + 1)
    }
}

/// A remark for the reader, which stands before the unitary at `place` in a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    pub block: BlockId,
    pub place: usize,
    pub text: String,
}

impl Circuit {
    pub fn qubit_count(&self) -> usize {
        self.quantum_registers.iter().map(|register| register.size).sum()
    }

    pub fn bit_count(&self) -> usize {
        self.classical_registers.iter().map(|register| register.size).sum()
    }

    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    pub fn define(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId::new(self.blocks.len() - 1)
    }

    /// Whether any gate in it [makes a promise](Gate::makes_promise).
    pub fn makes_promises(&self) -> bool {
        fn in_unitary(unitary: &Unitary) -> bool {
            matches!(unitary, Unitary::Gate(gate) if gate.makes_promise())
        }
        fn in_instruction(instruction: &Instruction) -> bool {
            match instruction {
                Instruction::Apply(unitary) => in_unitary(unitary),
                Instruction::If(conditional) => conditional.governed().any(in_instruction),
                Instruction::Measure(..) | Instruction::Reset(_) => false,
            }
        }
        self.blocks.iter().flat_map(|block| &block.body).any(in_unitary)
            || self.body.iter().any(in_instruction)
    }
}

/// A qubit of these registers, as a file names it.
pub fn qubit_name(registers: &[Register], qubit: Qubit) -> Option<String> {
    let mut all = registers.iter().flat_map(|it| (0..it.size).map(move |at| (&it.name, at)));
    all.nth(qubit.index()).map(|(name, index)| format!("{name}[{index}]"))
}

impl Instruction {
    pub fn as_unitary(&self) -> Option<&Unitary> {
        match self {
            Self::Apply(unitary) => Some(unitary),
            _ => None,
        }
    }
}

impl Unitary {
    pub fn call(block: BlockId, qubits: Vec<Qubit>, times: impl Into<BigUint>) -> Self {
        Self::Call(Box::new(Call { block, qubits, times: times.into() }))
    }
}
