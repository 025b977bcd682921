//! The registers in scope, and the qubits or bits that an operand names.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::fault::{Cause, Fault, count, quote};
use super::flow::BitTest;
use super::grammar::{self, Operand, Test, refusal};
use super::variables::Variables;
use crate::circuit::{ClassicalRegisterId, Qubit, Register};
use crate::qasm::{MAX_QUBITS, Version};

/// The one register of a program that names physical qubits. It ends with the highest of them.
const PHYSICAL: &str = "$";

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
    pub total_size: usize,
}

struct Entry {
    kind: Kind,
    /// The place of the register in its list.
    place: usize,
    start: usize,
    size: usize,
    /// Whether it was declared as one qubit or bit, and not as an array of one.
    is_scalar: bool,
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
    pub fn declare<'a>(
        &mut self,
        kind: Kind,
        name: &'a str,
        size: Option<&str>,
    ) -> Result<(), Fault<'a>> {
        if kind == Kind::Quantum && self.is_physical() {
            return Err(mixed_qubits().at(name));
        }
        let (is_scalar, size) = (size.is_none(), size.map_or(1, saturating_parse));
        if self.names.contains_key(name) {
            return Err(Cause::mistake(format!("{} is already declared", quote(name))).at(name));
        }
        let list = match kind {
            Kind::Quantum => &mut self.quantum,
            Kind::Classical => &mut self.classical,
        };
        let (place, start) = (list.registers.len(), list.total_size);
        if size > MAX_QUBITS - start || place == MAX_QUBITS {
            return Err(too_many(kind).at(name));
        }
        list.registers.push(Register { name: name.into(), size });
        list.total_size += size;
        self.names.insert(name.into(), Entry { kind, place, start, size, is_scalar });
        Ok(())
    }

    pub fn test<'a>(
        &mut self,
        test: &Test<'a>,
        variables: &Variables,
    ) -> Result<BitTest, Fault<'a>> {
        let &Entry { place, start, size, .. } = self.find(Kind::Classical, test.operand.name)?;
        let bits = self.select(Kind::Classical, test.operand, variables)?;
        let value = condition_value(test.value).map_err(|cause| cause.at(test.value))?;
        // A bit that is not 0 is 1, as OpenQASM 2 and an erasure would have it.
        let (value, is_negated) = match u8::try_from(&value) {
            Ok(value @ (0 | 1)) if test.is_negated && bits.size() == 1 => {
                ((1 - value).into(), false)
            }
            _ => (value, test.is_negated),
        };
        let bit = (bits.size() < size).then(|| bits.at(0) - start);
        Ok(BitTest { register: ClassicalRegisterId::new(place), bit, value, is_negated })
    }

    pub fn select<'a>(
        &mut self,
        kind: Kind,
        Operand { name, index }: Operand<'a>,
        variables: &Variables,
    ) -> Result<Selection, Fault<'a>> {
        if let Some(digits) = name.strip_prefix(PHYSICAL).filter(|_| kind == Kind::Quantum) {
            return self.physical(saturating_parse(digits)).map_err(|cause| cause.at(name));
        }
        let &Entry { start, size, is_scalar, .. } = self.find(kind, name)?;
        let Some(text) = index else {
            return Ok(if is_scalar {
                Selection::One(start)
            } else {
                Selection::Whole { start, size }
            });
        };
        // A negative index counts from the end.
        let index = variables.index(text)?;
        match usize::try_from(if index < 0 { index + size as i64 } else { index }) {
            Ok(index) if index < size => Ok(Selection::One(start + index)),
            _ => {
                let (name, size) = (quote(name), count(size, kind.unit()));
                let message = format!("the index is out of range: {name} has {size}");
                Err(Cause::Mistake(message, Some("indices start at 0")).at(text))
            }
        }
    }

    fn is_physical(&self) -> bool {
        self.quantum.registers.first().is_some_and(|register| register.name == PHYSICAL)
    }

    fn physical(&mut self, index: usize) -> Result<Selection, Cause> {
        if index >= MAX_QUBITS {
            return Err(too_many(Kind::Quantum));
        } else if self.quantum.registers.is_empty() {
            self.quantum.registers.push(Register { name: PHYSICAL.into(), size: 0 });
        } else if !self.is_physical() {
            return Err(mixed_qubits());
        }
        self.quantum.total_size = self.quantum.total_size.max(index + 1);
        self.quantum.registers[0].size = self.quantum.total_size;
        Ok(Selection::One(index))
    }

    /// The qubit that `text` names, if that is all that it does.
    #[cold]
    pub fn single_qubit(&mut self, text: &str, version: Version) -> Option<Qubit> {
        let ("", operand) = grammar::operand(version)(text).ok()? else { return None };
        // The words of an index may be a loop's variables.
        let is_constant = operand.index.is_none_or(|index| !index.ends_with(']'));
        let operand = is_constant.then_some(operand)?;
        match self.select(Kind::Quantum, operand, &Variables::default()).ok()? {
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

fn too_many(kind: Kind) -> Cause {
    Cause::Limit(format!("a circuit has at most {MAX_QUBITS} {}s; declare fewer", kind.unit()))
}

fn mixed_qubits() -> Cause {
    refusal("a physical qubit beside declared ones")
}

/// Converting decimal digits takes quadratic time, so more than any register holds are refused.
fn condition_value(digits: &str) -> Result<BigUint, Cause> {
    let value = (digits.len() <= MAX_QUBITS / 3).then(|| digits.parse().ok()).flatten();
    value.ok_or_else(|| {
        Cause::Limit(format!(
            "a condition has more than {MAX_QUBITS} bits; compare a smaller value"
        ))
    })
}

fn saturating_parse(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}
