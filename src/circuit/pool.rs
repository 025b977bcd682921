//! The qubits that are free to serve as ancillas.

use std::collections::VecDeque;
use std::ops::Range;

use super::Qubit;

/// Lends the qubit that has rested longest, which keeps a circuit shallow.
#[derive(Debug)]
pub struct Pool {
    free: VecDeque<Qubit>,
}

impl Pool {
    pub fn new(qubits: Range<usize>) -> Self {
        Self { free: qubits.map(Qubit::new).collect() }
    }

    pub fn take(&mut self) -> Option<Qubit> {
        self.free.pop_front()
    }

    pub fn release(&mut self, qubit: Qubit) {
        self.free.push_back(qubit);
    }
}
