//! Which qubits of a circuit hold the search bits.

use itertools::Itertools;

use super::failure::{Condition, Flaw};
use crate::circuit::{Bit, Circuit, Instruction, Qubit};
use crate::message::{message, option};
use crate::{Error, Result};

pub const MIDWAY: &str = "it measures in mid-circuit, and not only to erase an AND";

#[derive(PartialEq, Eq)]
pub struct Readout {
    pub qubits: Vec<Qubit>,
    /// Where each is measured into. Without measurements, a simulation puts qubit i in bit i.
    pub bits: Vec<Bit>,
    pub is_measured: bool,
}

impl Readout {
    /// The named register; else the measured qubits in the order of their classical bits, if there are
    /// `width`; else the first qubits.
    pub fn of(
        circuit: &Circuit,
        width: usize,
        register: Option<&str>,
    ) -> Result<Result<Self, Flaw>> {
        let measured = measured(circuit);
        let qubits = match register {
            Some(name) => named(circuit, name, width)?,
            None if measured.len() == width => measured.iter().map(|&(qubit, _)| qubit).collect(),
            None => (0..width).map(Qubit::new).collect(),
        };
        let bit_of = measured.iter().copied().into_group_map();
        let bit = |qubit: &Qubit| {
            if measured.is_empty() { Some(Bit(qubit.0)) } else { Some(bit_of.get(qubit)?[0]) }
        };
        let count = measured.len();
        Ok(match qubits.iter().map(bit).collect() {
            _ if circuit.qubit_count() < width => Err(Flaw::new(
                Condition::Candidates,
                format!("it has fewer qubits than the {width} search bits"),
            )),
            Some(bits) if qubits.iter().all_unique() => {
                Ok(Self { qubits, bits, is_measured: count > 0 })
            }
            _ => {
                let message = format!(
                    "its {count} measurements do not read each of the {width} search qubits"
                );
                Err(Flaw::new(Condition::Measurement, message))
            }
        })
    }

    /// The first qubits, of a circuit that has no readout.
    pub fn unmeasured(width: usize) -> Self {
        let (qubits, bits) = (0..width).map(|it| (Qubit::new(it), Bit::new(it))).unzip();
        Self { qubits, bits, is_measured: false }
    }

    /// The qubits behind the first classical bits, wherever a router has left them.
    pub fn of_first_bits(circuit: &Circuit, width: usize) -> Option<Self> {
        let (qubits, bits): (Vec<_>, _) = measured(circuit).get(..width)?.iter().copied().unzip();
        qubits.iter().all_unique().then_some(Self { qubits, bits, is_measured: true })
    }
}

/// Whether a reset or a condition follows the last measurement. The measurements may then be
/// erasures in a spelling that is not known, and no attempt at a readout.
pub fn only_measures_midway(circuit: &Circuit) -> bool {
    let last = circuit.body.iter().rposition(|it| matches!(it, Instruction::Measure(..)));
    let corrects = |it: &Instruction| matches!(it, Instruction::Reset(_) | Instruction::If(_));
    last.is_some_and(|last| circuit.body[last..].iter().any(corrects))
}

/// The last measurement into each classical bit that has one.
fn measured(circuit: &Circuit) -> Vec<(Qubit, Bit)> {
    let mut sources = vec![None; circuit.bit_count()];
    for instruction in &circuit.body {
        if let Instruction::Measure(qubit, bit) = instruction {
            sources[bit.index()] = Some(*qubit);
        }
    }
    (0..).map(Bit).zip(sources).filter_map(|(bit, qubit)| Some((qubit?, bit))).collect()
}

fn named(circuit: &Circuit, name: &str, width: usize) -> Result<Vec<Qubit>> {
    let registers = &circuit.quantum_registers;
    let Some(place) = registers.iter().position(|register| register.name == name) else {
        let names = registers.iter().map(|register| &register.name).join(", ");
        return Err(Error::usage(message!(
            option("search"),
            " names no quantum register of the file, which has {names}"
        )));
    };
    let (first, size) =
        (registers[..place].iter().map(|it| it.size).sum::<usize>(), registers[place].size);
    if size != width {
        return Err(Error::usage(format!(
            "the register {name} has {size} qubits, but the puzzle needs {width} search qubits"
        )));
    }
    Ok((first..first + size).map(Qubit::new).collect())
}
