//! One operator of a search as a circuit of its own, for use in other algorithms.
//!
//! Each marker is computed, phased and mirrored, so where its phase is left out it does nothing.
//! Only the phases need a control, therefore.

use super::marker::Marker;
use super::search::{Search, call, define, unlabelled};
use crate::circuit::{Angle, Block, Circuit, Gate, Instruction, Qubit, Register, mirror};
use crate::grover::Part;
use crate::synth::script::{Label, Stage};

/// Which operator, and the search that it is taken from.
#[derive(Clone, Copy)]
pub struct Operator<'a> {
    pub search: &'a Search,
    /// Not the whole search.
    pub part: Part,
    /// The control comes after all of the search's qubits.
    pub is_controlled: bool,
}

impl Operator<'_> {
    pub fn circuit(self) -> Circuit {
        let mut circuit = self.search.registers();
        if self.is_controlled {
            circuit.quantum_registers.push(Register { name: "control".into(), size: 1 });
        }
        let width = circuit.qubit_count();
        let factors = self.factors().into_iter();
        let mut body: Vec<_> = factors
            .map(|(name, gates)| define(&mut circuit, name, width, unlabelled(gates.into_iter())))
            .collect();
        if self.part == Part::Iteration {
            let iteration = circuit.define(Block { name: "g_iteration".into(), width, body });
            body = vec![call(iteration, width, 1u32.into())];
        }
        circuit.body.extend(body.into_iter().map(Instruction::Apply));
        circuit
    }

    pub fn gates(self) -> impl Iterator<Item = (Gate, Label)> {
        self.factors().into_iter().flat_map(|(_, gates)| gates)
    }

    /// The gates that the circuit defines, in the order of their calls.
    fn factors(self) -> Vec<(&'static str, Vec<(Gate, Label)>)> {
        let oracle = || ("g_oracle", self.sign_flip(&self.search.oracle));
        let diffuser = || ("g_diffuser", self.diffuser());
        match self.part {
            Part::Preparation => vec![("g_prepare", self.search.preparation.clone())],
            Part::Oracle => vec![oracle()],
            Part::Diffuser => vec![diffuser()],
            Part::Iteration => vec![oracle(), diffuser()],
            Part::Search => unreachable!("a whole search has a schedule"),
        }
    }

    fn control(self) -> Option<Qubit> {
        self.is_controlled.then(|| Qubit::new(self.search.width))
    }

    fn sign_flip(self, marker: &Marker) -> Vec<(Gate, Label)> {
        match self.control() {
            Some(control) => marker.controlled_sign_flip(control).collect(),
            None => marker.gates(Angle::PI).collect(),
        }
    }

    /// A search flips the sign of its starting state. The textbook flips that of all the rest, and
    /// under a control the factor of −1 between them can be measured.
    fn diffuser(self) -> Vec<(Gate, Label)> {
        let minus_one = match self.control() {
            Some(control) => vec![Gate::Z(control)],
            None => [Gate::Z, Gate::X, Gate::Z, Gate::X].map(|gate| gate(Qubit(0))).into(),
        };
        let preparation = self.search.preparation_gates();
        let on_zero = unlabelled(self.sign_flip(&self.search.reflection).into_iter());
        let gates = mirror(&preparation).chain(on_zero).chain(preparation.iter().cloned());
        gates.chain(minus_one).map(|gate| (gate, Stage::Diffuser.into())).collect()
    }
}
