//! [`Gate::Erase`] as the instructions that a file has for it.
//!
//! The target t is measured in the X basis. The outcome m leaves the sign (−1)^(m·t), and a CZ on the
//! controls, applied if m is 1, makes that (−1)^(m·(t ⊕ ab)). So once m is forgotten, an erasure is
//! exactly a Toffoli and then a reset of its target, whatever that held. Where it held ab, no sign
//! is left, and m is a fair coin that says nothing.

use num_traits::{One, Zero};

use super::{BlockId, Circuit, ClassicalRegisterId, Gate, Instruction, Qubit, Register, Unitary};

/// An erasure that some instructions begin with.
#[derive(Clone, Copy)]
pub(super) struct Erasure {
    controls: [Qubit; 2],
    target: Qubit,
    /// It has one bit, which takes the outcome.
    pub register: ClassicalRegisterId,
    /// How many instructions it takes.
    pub length: usize,
}

impl Erasure {
    /// The target may be cleared by a `reset` or by a conditional X, before or after the CZ.
    pub fn at_start(
        instructions: &[Instruction],
        owners: &[Option<ClassicalRegisterId>],
    ) -> Option<Self> {
        let [
            Instruction::Apply(Unitary::Gate(Gate::H(turned))),
            Instruction::Measure(target, bit),
            rest @ ..,
        ] = instructions
        else {
            return None;
        };
        let register = owners[bit.index()].filter(|_| turned == target)?;
        let (mut controls, mut is_cleared) = (None, false);
        for (length, instruction) in (3..).zip(rest) {
            let corrections = match instruction {
                Instruction::Reset(qubit) if qubit == target && !is_cleared => {
                    is_cleared = true;
                    &[][..]
                }
                Instruction::If(it)
                    if it.register == register && it.value.is_one() && it.otherwise.is_empty() =>
                {
                    &it.body
                }
                _ => return None,
            };
            for correction in corrections {
                let Instruction::Apply(Unitary::Gate(gate)) = correction else { return None };
                match *gate {
                    Gate::X(qubit) if qubit == *target && !is_cleared => is_cleared = true,
                    Gate::Cz(a, b) if controls.is_none() && a != *target && b != *target => {
                        controls = Some([a, b]);
                    }
                    _ => return None,
                }
            }
            if let Some(controls) = controls.filter(|_| is_cleared) {
                return Some(Self { controls, target: *target, register, length });
            }
        }
        None
    }

    pub fn gate(&self) -> Gate {
        Gate::Erase(self.controls[0], self.controls[1], self.target)
    }
}

/// For each classical bit, its register if that has no other bit.
pub(super) fn sole_owners(registers: &[Register]) -> Vec<Option<ClassicalRegisterId>> {
    let owners = (0..).map(ClassicalRegisterId).zip(registers);
    owners.flat_map(|(id, it)| vec![(it.size == 1).then_some(id); it.size]).collect()
}

/// The instructions as unitaries, if all are gates, calls and erasures.
pub(super) fn as_unitaries(
    mut instructions: &[Instruction],
    registers: &[Register],
) -> Option<Vec<Unitary>> {
    let (owners, mut unitaries) = (sole_owners(registers), vec![]);
    while let [first, ..] = instructions {
        let (unitary, length) = match (Erasure::at_start(instructions, &owners), first) {
            (Some(erasure), _) => (Unitary::Gate(erasure.gate()), erasure.length),
            (None, Instruction::Apply(unitary)) => (unitary.clone(), 1),
            (None, _) => return None,
        };
        unitaries.push(unitary);
        instructions = &instructions[length..];
    }
    Some(unitaries)
}

/// Which qubits a circuit erases, and which of its blocks do.
pub struct ErasedQubits {
    /// For each block, among its own qubits and in order.
    in_blocks: Vec<Vec<Qubit>>,
    /// In order.
    pub in_body: Vec<Qubit>,
}

impl ErasedQubits {
    pub fn of(circuit: &Circuit) -> Self {
        let mut erased = Self { in_blocks: vec![], in_body: vec![] };
        for block in &circuit.blocks {
            erased.in_blocks.push(erased.by(&block.body, block.width));
        }
        let unitaries = circuit.body.iter().filter_map(Instruction::as_unitary);
        Self { in_body: erased.by(unitaries, circuit.qubit_count()), ..erased }
    }

    /// Whether the block measures, so that no gate definition can hold it.
    pub fn in_block(&self, block: BlockId) -> bool {
        !self.in_blocks[block.index()].is_empty()
    }

    fn by<'a>(&self, unitaries: impl IntoIterator<Item = &'a Unitary>, width: usize) -> Vec<Qubit> {
        let mut is_erased = vec![false; width];
        for unitary in unitaries {
            match unitary {
                Unitary::Gate(Gate::Erase(.., target)) => is_erased[target.index()] = true,
                Unitary::Call(call) if !call.times.is_zero() => {
                    for own in &self.in_blocks[call.block.index()] {
                        is_erased[call.qubits[own.index()].index()] = true;
                    }
                }
                Unitary::Gate(_) | Unitary::Call(_) => {}
            }
        }
        (0..width).map(Qubit::new).filter(|qubit| is_erased[qubit.index()]).collect()
    }
}
