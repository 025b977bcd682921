//! The instructions for an `if` or a `for`, once those of its branches or its round are read.

use itertools::Itertools;
use num_bigint::BigUint;

use super::allowance::Allowance;
use super::fault::Cause;
use super::modify::first_qubits;
use super::operator::place;
use crate::circuit::{
    Block, BlockId, ClassicalRegisterId, Conditional, Instruction, Qubit, Register, Unitary,
    gather_round,
};

/// Whether a register, or one bit of it, holds a value.
pub struct BitTest {
    pub register: ClassicalRegisterId,
    pub bit: Option<usize>,
    pub value: BigUint,
    pub is_negated: bool,
}

/// `then` if all the tests hold, and else `otherwise`.
pub fn branches(
    tests: Vec<BitTest>,
    mut then: Vec<Instruction>,
    otherwise: &[Instruction],
    allowance: &mut Allowance,
) -> Result<Vec<Instruction>, Cause> {
    for BitTest { register, bit, value, is_negated } in tests.into_iter().rev() {
        allowance.spend(size_of::<Instruction>() + size_of::<Conditional>())?;
        allowance.spend(size_in_bytes(otherwise) + value.bits() as usize / 8)?;
        let (body, otherwise) =
            if is_negated { (otherwise.to_vec(), then) } else { (then, otherwise.to_vec()) };
        then =
            vec![Instruction::If(Box::new(Conditional { register, bit, value, body, otherwise }))];
    }
    Ok(then)
}

/// What a loop adds to.
pub struct Repeater<'r, 'w> {
    pub blocks: &'r mut Vec<Block>,
    pub allowance: &'r mut Allowance<'w>,
    pub classical_registers: &'r [Register],
    pub qubit_count: usize,
}

impl Repeater<'_, '_> {
    /// The round, so many times: as a call with a count, unless it measures for more than erasures.
    pub fn repeat(
        &mut self,
        mut round: Vec<Instruction>,
        times: u64,
    ) -> Result<Vec<Instruction>, Cause> {
        match (&mut round[..], times) {
            ([], _) | (_, 0) => return Ok(vec![]),
            (_, 1) => return Ok(round),
            ([Instruction::Apply(Unitary::Call(call))], _) => {
                call.times *= times;
                return Ok(round);
            }
            _ => {}
        }
        let size = size_in_bytes(&round);
        if let Some(unitaries) =
            round.iter().map(Instruction::as_unitary).collect::<Option<Vec<_>>>()
        {
            let qubits =
                unitaries.iter().flat_map(|it| qubits_of(it)).sorted().dedup().collect_vec();
            let own = |qubit| Qubit::new(qubits.partition_point(|&it| it < qubit));
            let body = unitaries.into_iter().map(|it| place(it, own)).collect();
            return Ok(vec![self.call(body, qubits, times)?]);
        }
        let bits: usize = self.classical_registers.iter().map(|it| it.size + 1).sum();
        self.allowance.spend(size + bits)?;
        if let Some(body) = gather_round(&round, self.classical_registers) {
            let all = first_qubits(self.qubit_count);
            match &mut round[0] {
                // The round is such a loop itself.
                Instruction::Apply(Unitary::Call(inner))
                    if inner.qubits == all
                        && self.blocks[inner.block.index()].body == body[1..] =>
                {
                    inner.times = (&inner.times + 1_u8) * times - 1_u8;
                }
                // The last round's outcomes stay in their bits.
                _ => round.insert(0, self.call(body, all, times - 1)?),
            }
            return Ok(round);
        }
        let times = usize::try_from(times).unwrap_or(usize::MAX);
        self.allowance.spend(size.saturating_mul(times))?;
        Ok(round.iter().cycle().take(round.len() * times).cloned().collect())
    }

    fn call(
        &mut self,
        body: Vec<Unitary>,
        qubits: Vec<Qubit>,
        times: u64,
    ) -> Result<Instruction, Cause> {
        let block = Block { name: "round".into(), width: qubits.len(), body };
        // A long count is written as several loops with one round.
        let block = match self.blocks.last() {
            Some(last) if *last == block => BlockId::new(self.blocks.len() - 1),
            _ => self.allowance.define(self.blocks, block)?,
        };
        Ok(Instruction::Apply(Unitary::call(block, qubits, times)))
    }
}

fn qubits_of(unitary: &Unitary) -> Vec<Qubit> {
    match unitary {
        Unitary::Gate(gate) => gate.qubits().to_vec(),
        Unitary::Call(call) => call.qubits.clone(),
    }
}

/// What a copy takes.
fn size_in_bytes(instructions: &[Instruction]) -> usize {
    let boxed = |instruction: &Instruction| match instruction {
        Instruction::Apply(unitary) => Allowance::boxed_size(unitary),
        Instruction::If(it) => {
            let branches = size_in_bytes(&it.body) + size_in_bytes(&it.otherwise);
            size_of::<Conditional>() + it.value.bits() as usize / 8 + branches
        }
        Instruction::Measure(..) | Instruction::Reset(_) => 0,
    };
    size_of_val(instructions) + instructions.iter().map(boxed).sum::<usize>()
}
