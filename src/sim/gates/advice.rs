//! Which other kind of simulator may run a circuit that is out of reach here.

use crate::analysis::ops::Turn;
use crate::circuit::{Angle, Circuit, Gate, Instruction, Unitary};

/// The method of Aer that may suit a circuit.
pub fn aer_method(circuit: &Circuit) -> &'static str {
    let mut defined = circuit.blocks.iter().flat_map(|block| &block.body);
    if defined.all(is_clifford) && are_clifford(&circuit.body) {
        "its gates are all Clifford gates, so Aer's `stabilizer` method can run it"
    } else {
        "Aer's `matrix_product_state` method may run it, if its entanglement is low"
    }
}

fn are_clifford(instructions: &[Instruction]) -> bool {
    instructions.iter().all(|instruction| match instruction {
        Instruction::Apply(unitary) => is_clifford(unitary),
        Instruction::If(conditional) => {
            are_clifford(&conditional.body) && are_clifford(&conditional.otherwise)
        }
        Instruction::Measure(..) | Instruction::Reset(_) => true,
    })
}

/// A call counts as one, since its block is judged apart.
fn is_clifford(unitary: &Unitary) -> bool {
    let is_multiple = |angle: &Angle, of: u8| {
        Turn::of_angle(*angle).as_eighths().is_some_and(|eighths| eighths % of == 0)
    };
    let Unitary::Gate(gate) = unitary else { return true };
    match gate {
        Gate::X(_) | Gate::Y(_) | Gate::Z(_) | Gate::H(_) | Gate::Cx(..) | Gate::Cz(..) => true,
        Gate::Phase(angle, _) | Gate::Rx(angle, _) | Gate::Ry(angle, _) | Gate::Rz(angle, _) => {
            is_multiple(angle, 2)
        }
        Gate::U(angles, _) => angles.iter().all(|angle| is_multiple(angle, 2)),
        Gate::CPhase(angle, ..) => is_multiple(angle, 4),
        Gate::Ccx(..) | Gate::Rccx(..) | Gate::And(..) | Gate::Erase(..) => false,
    }
}
