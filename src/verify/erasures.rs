//! Names the measurement, AND or erasure that keeps a search from being cut into parts.

use itertools::Itertools;
use num_traits::{ToPrimitive, Zero};

use super::failure::{Attempt, Failure};
use super::kernel;
use crate::Watch;
use crate::analysis::{GateCounts, Inlined, Inliner};
use crate::circuit::{Circuit, Instruction, Unitary, qubit_name};

/// Only so many gates are looked at, since a search repeats its first iteration.
const MAX_GATES: usize = 1 << 20;

/// Fails with the reason, if the kernel would not take the circuit's start as unitary.
pub fn check(circuit: &Circuit, watch: &dyn Watch) -> Attempt<()> {
    let unitaries = kernel::unitaries(circuit).map_err(|it| midway(circuit).unwrap_or(it))?;
    if !circuit.makes_promises() {
        return Ok(());
    }
    let (mut inliner, counts) = (Inliner::new(circuit, unitaries), GateCounts::new(circuit));
    let mut body = vec![];
    while body.len() < MAX_GATES
        && let Some(step) = inliner.next()
    {
        match step {
            Inlined::Gate(gate) => body.push(Instruction::Apply(Unitary::Gate(gate))),
            Inlined::Call(call) if counts.of(call.block).is_zero() => {}
            Inlined::Call(call) => inliner.enter(call, call.times.to_u64().unwrap_or(u64::MAX)),
        }
    }
    let quantum_registers = circuit.quantum_registers.clone();
    let start = Circuit { quantum_registers, classical_registers: vec![], blocks: vec![], body };
    kernel::all_gates(&start, &[], watch).map(drop)
}

/// The first measurement that a correction follows. Those of whole erasures are gates by now.
fn midway(circuit: &Circuit) -> Option<Failure> {
    let qubit = circuit.body.iter().tuple_windows().find_map(|pair| match pair {
        (&Instruction::Measure(qubit, _), Instruction::Reset(_) | Instruction::If(_)) => {
            Some(qubit)
        }
        _ => None,
    })?;
    let name = qubit_name(&circuit.quantum_registers, qubit)?;
    Some(Failure::undecided(format!(
        "it measures {name} in mid-circuit, and not only to erase an AND"
    )))
}
