//! Walks through a circuit's calls, gate by gate.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::circuit::{Angle, BlockId, Call, Circuit, Gate, Qubit, Unitary};

/// Yields the gates and calls of some unitaries, and goes into a call only if it is told to. So the
/// caller decides how much of a long repeat it wants to see. Idle gates are left out.
pub struct Inliner<'a, Unitaries> {
    circuit: &'a Circuit,
    unitaries: Unitaries,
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

impl<'a, Unitaries: Iterator<Item = &'a Unitary>> Inliner<'a, Unitaries> {
    pub fn new(circuit: &'a Circuit, unitaries: Unitaries) -> Self {
        Self { circuit, unitaries, stack: vec![] }
    }

    /// The circuit's own qubits for those of the call that came last.
    pub fn qubits_of(&self, call: &Call) -> impl Iterator<Item = Qubit> {
        call.qubits.iter().map(|&own| self.place(own))
    }

    /// Goes on with so many rounds of the call that came last.
    pub fn enter(&mut self, call: &'a Call, rounds: u64) {
        let (body, qubits) = (&self.circuit.block(call.block).body, self.qubits_of(call).collect());
        self.stack.push(OpenCall { body, next: body.len(), qubits, rounds_left: rounds });
    }

    /// Every gate, through all calls. The caller has checked by the `counts` that they are few.
    pub fn into_gates(mut self, counts: &GateCounts) -> Vec<Gate> {
        let mut gates = vec![];
        while let Some(next) = self.next() {
            match next {
                Inlined::Gate(gate) => gates.push(gate),
                Inlined::Call(call) if counts.of(call.block).is_zero() => {}
                Inlined::Call(call) => self.enter(call, call.times.to_u64().expect("they are few")),
            }
        }
        gates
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

impl<'a, Unitaries: Iterator<Item = &'a Unitary>> Iterator for Inliner<'a, Unitaries> {
    type Item = Inlined<'a>;

    #[inline]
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

/// For each block, exactly how many gates an [`Inliner`] yields.
pub struct GateCounts(Vec<BigUint>);

impl GateCounts {
    pub fn new(circuit: &Circuit) -> Self {
        let mut counts = Self(vec![]);
        for block in &circuit.blocks {
            counts.0.push(counts.total(&block.body));
        }
        counts
    }

    pub fn of(&self, block: BlockId) -> &BigUint {
        &self.0[block.index()]
    }

    pub fn total<'a>(&self, unitaries: impl IntoIterator<Item = &'a Unitary>) -> BigUint {
        let (mut gates, mut called) = (0_usize, BigUint::ZERO);
        for unitary in unitaries {
            match unitary {
                Unitary::Gate(gate) => gates += usize::from(!is_idle(gate)),
                Unitary::Call(call) => called += self.of(call.block) * &call.times,
            }
        }
        called + gates
    }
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
