//! The registers in scope, and the qubits or bits that an operand names.

use rustc_hash::FxHashMap;

use super::fault::{Cause, Fault, count, quote};
use super::grammar::{self, Operand};
use crate::circuit::{ClassicalRegisterId, Qubit, Register};
use crate::qasm::MAX_QUBITS;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Quantum,
    Classical,
}

impl Kind {
    fn adjective(self) -> &'static str {
        match self {
            Self::Quantum => "quantum",
            Self::Classical => "classical",
        }
    }

    fn unit(self) -> &'static str {
        match self {
            Self::Quantum => "qubit",
            Self::Classical => "bit",
        }
    }
}

#[derive(Default)]
pub struct Registers {
    pub quantum: RegisterList,
    pub classical: RegisterList,
    names: FxHashMap<String, Entry>,
}

/// The registers of one kind.
#[derive(Default)]
pub struct RegisterList {
    pub registers: Vec<Register>,
    total_size: usize,
}

struct Entry {
    kind: Kind,
    /// The place of the register in its list.
    place: usize,
    start: usize,
    size: usize,
}

/// The qubits or bits of an operand, counted across their list.
#[derive(Clone, Copy)]
pub enum Selection {
    One(usize),
    Whole { start: usize, size: usize },
}

impl Selection {
    /// The one that takes part in this round of a broadcast.
    pub fn at(self, round: usize) -> usize {
        match self {
            Self::One(index) => index,
            Self::Whole { start, .. } => start + round,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Whole { size, .. } => size,
        }
    }
}

impl Registers {
    pub fn declare<'a>(&mut self, kind: Kind, name: &'a str, size: &str) -> Result<(), Fault<'a>> {
        if self.names.contains_key(name) {
            return Err(Cause::mistake(format!("{} is already declared", quote(name))).at(name));
        }
        let list = match kind {
            Kind::Quantum => &mut self.quantum,
            Kind::Classical => &mut self.classical,
        };
        let (place, start, size) = (list.registers.len(), list.total_size, saturating_parse(size));
        if size > MAX_QUBITS - start || place == MAX_QUBITS {
            let unit = kind.unit();
            let message = format!("a circuit has at most {MAX_QUBITS} {unit}s; declare fewer");
            return Err(Cause::Limit(message).at(name));
        }
        list.registers.push(Register { name: name.into(), size });
        list.total_size += size;
        self.names.insert(name.into(), Entry { kind, place, start, size });
        Ok(())
    }

    pub fn classical_id<'a>(&self, name: &'a str) -> Result<ClassicalRegisterId, Fault<'a>> {
        Ok(ClassicalRegisterId::new(self.find(Kind::Classical, name)?.place))
    }

    pub fn select<'a>(&self, kind: Kind, operand: Operand<'a>) -> Result<Selection, Fault<'a>> {
        let &Entry { start, size, .. } = self.find(kind, operand.name)?;
        let Some(digits) = operand.index else { return Ok(Selection::Whole { start, size }) };
        let index = saturating_parse(digits);
        if index >= size {
            let (name, size) = (quote(operand.name), count(size, kind.unit()));
            let message = format!("the index is out of range: {name} has {size}");
            return Err(Cause::Mistake(message, Some("indices start at 0")).at(digits));
        }
        Ok(Selection::One(start + index))
    }

    /// The qubit that `text` names, if that is all that it does.
    #[cold]
    pub fn single_qubit(&self, text: &str) -> Option<Qubit> {
        let ("", operand) = grammar::operand(text).ok()? else { return None };
        match self.select(Kind::Quantum, operand).ok()? {
            Selection::One(index) => Some(Qubit::new(index)),
            Selection::Whole { .. } => None,
        }
    }

    fn find<'a>(&self, kind: Kind, name: &'a str) -> Result<&Entry, Fault<'a>> {
        let message = match self.names.get(name) {
            Some(entry) if entry.kind == kind => return Ok(entry),
            Some(_) => format!("{} is not a {} register", quote(name), kind.adjective()),
            None => format!("the register {} is not declared", quote(name)),
        };
        Err(Cause::mistake(message).at(name))
    }
}

/// How many times a gate applies: once for each qubit of the whole registers that it is given.
pub fn broadcast_rounds<'a>(
    selections: &[Selection],
    operands: &[Operand<'a>],
) -> Result<usize, Fault<'a>> {
    let mut rounds = None;
    for (selection, operand) in selections.iter().zip(operands) {
        if let Selection::Whole { size, .. } = *selection {
            let first = *rounds.get_or_insert(size);
            if size != first {
                let (name, size) = (quote(operand.name), count(size, "qubit"));
                let message = format!("{name} has {size}, but the register before it has {first}");
                return Err(Cause::mistake(message).at(operand.name));
            }
        }
    }
    Ok(rounds.unwrap_or(1))
}

fn saturating_parse(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}
