//! States that are products of small registers, as a preparation makes them.

use num_complex::Complex64;

use super::ops::{self, Op};
use crate::circuit::Qubit;

/// The most qubits in one register.
pub const MAX_WIDTH: usize = 12;

/// A partition of qubits into registers that no op crosses.
#[derive(Clone)]
pub struct Partition {
    /// The qubits of each register. One that has joined another is empty.
    members: Vec<Vec<Qubit>>,
    /// For each qubit, its register and its place there.
    homes: Vec<(usize, Qubit)>,
}

/// The ops of one register, on its own numbering of its qubits.
pub struct Register {
    pub qubits: Vec<Qubit>,
    pub ops: Vec<Op>,
}

impl Partition {
    pub fn new(width: usize) -> Self {
        Self {
            members: (0..width).map(|qubit| vec![Qubit::new(qubit)]).collect(),
            homes: (0..width).map(|qubit| (qubit, Qubit(0))).collect(),
        }
    }

    /// Joins the registers of an op's qubits, unless that would make one too wide.
    pub fn join(&mut self, op: &Op) -> bool {
        let first = self.register_of(op);
        for qubit in op.qubits() {
            let other = self.homes[qubit.index()].0;
            if other == first {
                continue;
            }
            if self.members[first].len() + self.members[other].len() > MAX_WIDTH {
                return false;
            }
            for member in std::mem::take(&mut self.members[other]) {
                self.homes[member.index()] = (first, Qubit::new(self.members[first].len()));
                self.members[first].push(member);
            }
        }
        true
    }

    pub fn width(&self) -> usize {
        self.homes.len()
    }

    /// The qubits of each register, by its number. Some are empty.
    pub fn registers(&self) -> impl Iterator<Item = &[Qubit]> {
        self.members.iter().map(Vec::as_slice)
    }

    pub fn is_local(&self, op: &Op) -> bool {
        op.qubits().all(|qubit| self.homes[qubit.index()].0 == self.register_of(op))
    }

    /// The number of a [local](Self::is_local) op's register, and the op on that one's own qubits.
    pub fn localise(&self, op: &Op) -> (usize, Op) {
        (self.register_of(op), op.map_qubits(|qubit| self.homes[qubit.index()].1))
    }

    fn register_of(&self, op: &Op) -> usize {
        self.homes[op.qubits().next().expect("an op has a qubit").index()].0
    }

    /// Deals out ops that have all been [joined](Self::join).
    pub fn split<'a>(&self, ops: impl IntoIterator<Item = &'a Op>) -> Vec<Register> {
        let register = |qubits: &Vec<Qubit>| Register { qubits: qubits.clone(), ops: Vec::new() };
        let mut registers: Vec<_> = self.members.iter().map(register).collect();
        for (register, op) in ops.into_iter().map(|op| self.localise(op)) {
            registers[register].ops.push(op);
        }
        registers.retain(|register| !register.qubits.is_empty());
        registers
    }
}

impl Register {
    /// What the ops make of a basis state.
    pub fn column(&self, state: usize) -> Vec<Complex64> {
        ops::column(&self.ops, self.qubits.len(), state)
    }
}
