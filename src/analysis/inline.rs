//! Walks through a circuit's calls, gate by gate.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::circuit::{Angle, BlockId, Call, Circuit, Gate, Qubit, Unitary};

/// Yields the gates and calls of some unitaries, and goes into a call only if it is told to. So the
/// caller decides how much of a long repeat it wants to see. Idle gates are left out.
pub struct Inliner<'a, Unitaries> {
    circuit: &'a Circuit,
    unitaries: Unitaries,
    /// For each block, how many gates it applies.
    sizes: Vec<BigUint>,
    stack: Vec<OpenCall<'a>>,
}

pub enum Inlined<'a> {
    /// On the circuit's own qubits.
    Gate(Gate),
    Call(&'a Call),
}

/// A block that is being inlined.
struct OpenCall<'a> {
    body: &'a [Unitary],
    next: usize,
    qubits: Vec<Qubit>,
    rounds_left: u64,
}

impl<'a, Unitaries: Iterator<Item = &'a Unitary> + Clone> Inliner<'a, Unitaries> {
    pub fn new(circuit: &'a Circuit, unitaries: Unitaries) -> Self {
        let mut sizes = vec![];
        for block in &circuit.blocks {
            sizes.push(size(block.body.iter(), &sizes));
        }
        Self { circuit, unitaries, sizes, stack: vec![] }
    }

    /// How many gates the unitaries apply that have not been started on.
    pub fn size(&self) -> BigUint {
        size(self.unitaries.clone(), &self.sizes)
    }

    pub fn size_of(&self, block: BlockId) -> &BigUint {
        &self.sizes[block.index()]
    }

    /// Goes on with so many rounds of the call that came last.
    pub fn enter(&mut self, call: &'a Call, rounds: u64) {
        if !self.size_of(call.block).is_zero() {
            let qubits = call.qubits.iter().map(|&own| self.place(own)).collect();
            let body = &self.circuit.block(call.block).body;
            self.stack.push(OpenCall { body, next: body.len(), qubits, rounds_left: rounds });
        }
    }

    fn place(&self, own: Qubit) -> Qubit {
        self.stack.last().map_or(own, |frame| frame.qubits[own.index()])
    }

    fn next_unitary(&mut self) -> Option<&'a Unitary> {
        while let Some(frame) = self.stack.last_mut() {
            if let Some(unitary) = frame.body.get(frame.next) {
                frame.next += 1;
                return Some(unitary);
            } else if frame.rounds_left > 0 {
                (frame.next, frame.rounds_left) = (0, frame.rounds_left - 1);
            } else {
                self.stack.pop();
            }
        }
        self.unitaries.next()
    }
}

impl<'a, Unitaries: Iterator<Item = &'a Unitary> + Clone> Iterator for Inliner<'a, Unitaries> {
    type Item = Inlined<'a>;

    fn next(&mut self) -> Option<Inlined<'a>> {
        loop {
            match self.next_unitary()? {
                Unitary::Gate(gate) if is_idle(gate) => {}
                Unitary::Gate(gate) => {
                    return Some(Inlined::Gate(gate.map_qubits(|own| self.place(own))));
                }
                Unitary::Call(call) => return Some(Inlined::Call(call)),
            }
        }
    }
}

fn size<'a>(unitaries: impl Iterator<Item = &'a Unitary>, blocks: &[BigUint]) -> BigUint {
    let (mut gates, mut called) = (0_usize, BigUint::ZERO);
    for unitary in unitaries {
        match unitary {
            Unitary::Gate(gate) => gates += usize::from(!is_idle(gate)),
            Unitary::Call(call) => called += &blocks[call.block.index()] * &call.times,
        }
    }
    called + gates
}

/// Whether the gate turns by exactly nothing, as `id` does.
fn is_idle(gate: &Gate) -> bool {
    let is_zero = |angle: &Angle| *angle == Angle::ZERO || *angle == Angle::Radians(0.0);
    match gate {
        Gate::Phase(angle, _) | Gate::CPhase(angle, ..) => is_zero(angle),
        Gate::Rx(angle, _) | Gate::Ry(angle, _) | Gate::Rz(angle, _) => is_zero(angle),
        Gate::U(angles, _) => angles.iter().all(is_zero),
        _ => false,
    }
}
