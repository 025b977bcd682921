//! The uniform superposition over the candidates.

use super::Encoding;
use super::space::Space;
use crate::circuit::{Angle, Gate, Qubit};

pub fn preparation(space: &Space) -> Vec<Gate> {
    let register = |id| {
        let register = space.register(id);
        let qubits: Vec<_> = register.wires().iter().map(|wire| Qubit(wire.0)).collect();
        match space.encoding {
            Encoding::Cells => uniform(&qubits, 1 << qubits.len()),
            _ => uniform(&qubits, register.options()),
        }
    };
    space.group_ids().flat_map(register).collect()
}

/// Spreads |0⟩ evenly over the codes below `count`, with fewer than two CX a qubit.
///
/// The codes fall into blocks, one for each set bit of the last code: those that agree with it
/// above that bit, and have a 0 there. A chain of rotations along the set bits gives each block
/// its weight, and controlled Hadamards then fill the blocks.
pub fn uniform(qubits: &[Qubit], count: usize) -> Vec<Gate> {
    let (free, qubits) = qubits.split_at(count.trailing_zeros() as usize);
    let mut gates: Vec<_> = free.iter().copied().map(Gate::H).collect();
    let count = count >> free.len();
    let set_bits: Vec<_> = (0..qubits.len()).filter(|bit| (count - 1) >> bit & 1 == 1).collect();

    let (mut rest, mut previous) = (count, None);
    for &bit in set_bits.iter().rev() {
        let onward = rest - (1 << bit);
        // libm gives the same digits on every platform, and so the same file.
        let angle = libm::acos((onward as f64 / rest as f64).sqrt());
        match previous.replace(qubits[bit]) {
            None => gates
                .push(Gate::Ry(Angle::Radians(std::f64::consts::PI - 2.0 * angle), qubits[bit])),
            Some(control) => gates.extend(tilted_cx(Angle::Radians(angle), control, qubits[bit])),
        }
        rest = onward;
    }

    // From the bottom up, so that each control still marks its block.
    let mut filled = 0;
    for &bit in &set_bits {
        gates.push(Gate::X(qubits[bit]));
        for &target in &qubits[filled..bit] {
            gates.extend(tilted_cx(Angle::pi(1, 4), qubits[bit], target));
        }
        gates.push(Gate::X(qubits[bit]));
        filled = bit;
    }
    gates
}

/// Controlled X·cos θ + Z·sin θ, which is a controlled Hadamard at θ = π/4.
fn tilted_cx(theta: Angle, control: Qubit, target: Qubit) -> [Gate; 3] {
    [Gate::Ry(theta, target), Gate::Cx(control, target), Gate::Ry(-theta, target)]
}
