//! Reads a circuit as a preparation, iterations and measurements.
//!
//! Names are never looked at. The parts, one after another, always make the same unitary as the
//! circuit, up to a global phase, so it is enough to prove each part.

mod layers;
mod tidy;
mod unroll;

pub use tidy::cancel;

use itertools::Itertools;
use num_bigint::BigUint;

use self::tidy::{fuse, tidy};
use self::unroll::unroll;
use super::op::{Op, undo};
use super::space::Space;
use super::{Check, Condition, Stop};
use crate::circuit::{Circuit, Instruction, Qubit, Unitary};

pub struct Outline {
    pub preparation: Vec<Op>,
    /// Iterations in a row that are the same, with their number.
    pub rounds: Vec<(BigUint, Iteration)>,
}

#[derive(PartialEq, Eq)]
pub struct Iteration {
    pub oracle: Vec<Op>,
    pub diffuser: Vec<Op>,
}

/// A diffuser, as its three steps.
pub struct Sandwich {
    pub unprepare: Vec<Op>,
    pub core: Vec<Op>,
    pub prepare: Vec<Op>,
}

/// The ops of a circuit that is an oracle and nothing else.
pub fn oracle(circuit: &Circuit) -> Check<Vec<Op>> {
    let (body, measurements) = separate(circuit)?;
    if !measurements.is_empty() {
        return Err(Stop::wrong(Condition::Measurement, "a lone oracle must not measure"));
    }
    Ok(tidy(unroll(circuit, &body, &all_qubits(circuit))?))
}

pub fn search(circuit: &Circuit, space: &Space) -> Check<Outline> {
    let (body, measurements) = separate(circuit)?;
    check_measurements(circuit, &measurements, space)?;
    match by_calls(circuit, &body)? {
        Some(outline) => Ok(outline),
        None => by_layers(unroll(circuit, &body, &all_qubits(circuit))?, space),
    }
}

impl Sandwich {
    pub fn of(diffuser: &[Op], space: &Space) -> Self {
        let layers = Some(layers::dense(diffuser, space)).filter(|layers| layers.len() == 2);
        let parts = layers::cut(diffuser, &layers.unwrap_or_else(|| layers::halves(diffuser)));
        Self {
            unprepare: parts[..2].concat(),
            core: parts[2].clone(),
            prepare: parts[3..].concat(),
        }
    }
}

fn all_qubits(circuit: &Circuit) -> Vec<Qubit> {
    (0..circuit.qubit_count()).map(Qubit::new).collect()
}

/// The gates of the main program, and the qubit that each measured bit ends up holding.
fn separate(circuit: &Circuit) -> Check<(Vec<Unitary>, Vec<Option<Qubit>>)> {
    let (mut body, mut sources) = (vec![], vec![]);
    let mut is_measured = vec![false; circuit.qubit_count()];
    for instruction in &circuit.body {
        match instruction {
            Instruction::Apply(unitary) => {
                let qubits = match unitary {
                    Unitary::Gate(gate) => &gate.qubits()[..],
                    Unitary::Call(call) => &call.qubits,
                };
                if let Some(qubit) = qubits.iter().find(|qubit| is_measured[qubit.index()]) {
                    let message = format!("qubit {} is measured before its last gate", qubit.0);
                    return Err(Stop::wrong(Condition::Measurement, message));
                }
                body.push(unitary.clone());
            }
            &Instruction::Measure(qubit, bit) => {
                is_measured[qubit.index()] = true;
                sources.resize(circuit.bit_count(), None);
                sources[bit.index()] = Some(qubit);
            }
            Instruction::Reset(_) | Instruction::If(_) => {
                return Err(Stop::Undecided("the proof does not cover `reset` or `if`".into()));
            }
        }
    }
    Ok((body, sources))
}

fn check_measurements(circuit: &Circuit, sources: &[Option<Qubit>], space: &Space) -> Check<()> {
    let (bits, width) = (circuit.bit_count(), space.width());
    let source = |bit: usize| sources.get(bit).copied().flatten();
    let message = if bits != width || circuit.classical_registers.len() != 1 {
        format!("the layout needs one classical register of {width} bits, and no other")
    } else if let Some(bit) = (0..width).find(|&bit| source(bit) != Some(Qubit::new(bit))) {
        let held = source(bit).map_or("nothing".into(), |qubit| space.qubit_name(qubit));
        format!("bit {bit} of the result measures {held}, not search qubit {bit}")
    } else {
        return Ok(());
    };
    Err(Stop::wrong(Condition::Measurement, message))
}

/// The outline of a program that ends by repeating a gate with two calls in it.
fn by_calls(circuit: &Circuit, body: &[Unitary]) -> Check<Option<Outline>> {
    let is_call = |unitary: &Unitary| matches!(unitary, Unitary::Call(_));
    let Some(last) = body.iter().rposition(is_call) else { return Ok(None) };
    let (before, [Unitary::Call(repeat), after @ ..]) = body.split_at(last) else {
        return Ok(None);
    };
    let iteration = &circuit.block(repeat.block).body;
    let Some((oracle_call, _)) = iteration.iter().positions(is_call).collect_tuple() else {
        return Ok(None);
    };
    let ops = |body, qubits: &[Qubit]| unroll(circuit, body, qubits).map(tidy);
    let qubits = all_qubits(circuit);
    if before.is_empty() || !ops(after, &qubits)?.is_empty() {
        return Ok(None);
    }
    let (oracle, diffuser) = iteration.split_at(oracle_call + 1);
    let iteration = Iteration {
        oracle: ops(oracle, &repeat.qubits)?,
        diffuser: ops(diffuser, &repeat.qubits)?,
    };
    let rounds = vec![(repeat.times.clone(), iteration)];
    Ok(Some(Outline { preparation: ops(before, &qubits)?, rounds }))
}

/// The outline of a plain list of ops.
fn by_layers(ops: Vec<Op>, space: &Space) -> Check<Outline> {
    let mut ops = fuse(ops);
    let layers = layers::alternating(&ops).unwrap_or_else(|| {
        ops = tidy(std::mem::take(&mut ops));
        layers::alternating(&ops).unwrap_or_else(|| layers::dense(&ops, space))
    });
    if layers.len() <= 1 {
        return Ok(Outline { preparation: ops, rounds: vec![] });
    }
    if layers.len().is_multiple_of(2) {
        let reason = "the gates do not fall into a preparation and whole iterations";
        return Err(Stop::Undecided(reason.into()));
    }

    // Nothing shows where a preparation ends and an oracle starts, except at the end of the list.
    // So those last ops and their inverse go in at every cut, where they change nothing.
    let parts = layers::cut(&ops, &layers);
    let (tail, untail) = (&parts[parts.len() - 1][..], &undo(&parts[parts.len() - 1])[..]);
    let iterations =
        parts[2..].iter().tuples().map(|(oracle, unprepare, core, prepare)| Iteration {
            oracle: tidy([untail, oracle, tail].concat()),
            diffuser: tidy([untail, unprepare, core, prepare, tail].concat()),
        });
    let rounds = iterations.dedup_with_count().map(|(times, iteration)| (times.into(), iteration));
    Ok(Outline {
        preparation: tidy([&parts[0], &parts[1], tail].concat()),
        rounds: rounds.collect(),
    })
}
