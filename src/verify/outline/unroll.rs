//! Expands calls into the ops that their bodies hold.

use num_traits::ToPrimitive;

use crate::circuit::{Circuit, Qubit, Unitary};
use crate::verify::op::{self, Op};
use crate::verify::{Check, Stop};

/// The most statements and call arguments that are read for one list of ops.
const MAX_STEPS: usize = 1 << 24;

/// A body that is partly expanded.
struct Frame<'a> {
    body: &'a [Unitary],
    /// The circuit's qubit for each of the body's own.
    qubits: Vec<Qubit>,
    /// The place in the body, counted on through its repeats.
    places: std::ops::Range<usize>,
}

/// The ops of `body`, whose own qubits are `qubits` in the circuit.
pub fn unroll(circuit: &Circuit, body: &[Unitary], qubits: &[Qubit]) -> Check<Vec<Op>> {
    let too_long = || {
        Stop::Undecided(format!(
            "the circuit expands to over {MAX_STEPS} steps, and is not a preparation followed by \
             repeats of one gate that calls an oracle and a diffuser"
        ))
    };
    let (mut ops, mut steps) = (vec![], 0);
    let mut stack = vec![Frame { body, qubits: qubits.to_vec(), places: 0..body.len() }];
    while let Some(frame) = stack.last_mut() {
        let Some(place) = frame.places.next() else {
            stack.pop();
            continue;
        };
        let rename = |qubit: Qubit| frame.qubits[qubit.index()];
        match &frame.body[place % frame.body.len()] {
            Unitary::Gate(gate) => op::spell(&gate.map_qubits(rename), &mut ops),
            Unitary::Call(call) => {
                let body = &circuit.block(call.block).body;
                let length = (&call.times * body.len()).to_usize().filter(|&all| all <= MAX_STEPS);
                let qubits = call.qubits.iter().copied().map(rename).collect();
                stack.push(Frame { body, qubits, places: 0..length.ok_or_else(too_long)? });
                steps += call.qubits.len();
            }
        }
        steps += 1;
        if steps > MAX_STEPS {
            return Err(too_long());
        }
    }
    Ok(ops)
}
