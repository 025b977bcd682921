//! What a gate stands for.

use super::allowance::Allowance;
use super::fault::Cause;
use super::number::Number;
use crate::circuit::{Qubit, Unitary};

/// A unitary of the IR, times a global phase. That is kept since a control would make it observable.
#[derive(Clone, Default)]
pub struct Operator {
    /// `None` for a gate that is only a phase.
    pub unitary: Option<Unitary>,
    pub phase: Option<Number>,
}

impl Operator {
    /// Moves it from a definition's own qubits to those of a call.
    #[inline]
    pub fn on(&self, qubits: &[Qubit]) -> Self {
        let unitary = self.unitary.as_ref().map(|own| place(own, |it| qubits[it.index()]));
        Self { unitary, phase: self.phase }
    }
}

#[inline]
pub fn place(own: &Unitary, rename: impl Fn(Qubit) -> Qubit) -> Unitary {
    match own {
        Unitary::Gate(gate) => Unitary::Gate(gate.map_qubits(rename)),
        Unitary::Call(call) => {
            let qubits = call.qubits.iter().copied().map(rename).collect();
            Unitary::call(call.block, qubits, call.times.clone())
        }
    }
}

/// The operators of a definition so far.
#[derive(Default)]
pub struct Product {
    pub unitaries: Vec<Unitary>,
    pub phase: Option<Number>,
}

impl Product {
    #[inline]
    pub fn append(
        &mut self,
        unitary: Option<Unitary>,
        phase: Option<&Number>,
        allowance: &mut Allowance,
    ) -> Result<(), Cause> {
        if let Some(&phase) = phase {
            self.phase = Some(self.phase.map_or(phase, |sum| sum.plus(phase)));
        }
        unitary.map_or(Ok(()), |unitary| allowance.append(&mut self.unitaries, unitary))
    }
}
