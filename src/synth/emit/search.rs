//! A search as its three parts, before a schedule says how often and by which phase they turn.

use num_bigint::BigUint;
use num_traits::Zero;

use super::check_list::CheckList;
use super::marker::Marker;
use crate::circuit::{
    Angle, Bit, Block, BlockId, Circuit, Comment, Gate, Instruction, Qubit, Register, Unitary,
    mirror,
};
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::synth::script::{Label, Script, Stage, Step};

/// The search qubits come first, as the layout has them, and the ancillas after them.
#[derive(Clone, Debug)]
pub struct Search {
    pub layout: Layout,
    /// The search qubits and the ancillas.
    pub width: usize,
    /// Takes |0⟩ to the starting state. It may leave ancillas set, for the oracle to read.
    pub preparation: Vec<(Gate, Label)>,
    /// Marks the solutions in the starting state.
    pub oracle: Marker,
    /// Marks the zero state, once the preparation is undone.
    pub reflection: Marker,
    /// The most rounds of look-ahead before a coin.
    pub lookahead: usize,
    pub steps: SearchSteps,
    pub checks: CheckList,
}

/// A search before it is spelt in gates, for a router to spell in its own way.
#[derive(Clone, Debug)]
pub struct SearchSteps {
    /// Each wire is the qubit of its number.
    pub preparation: Vec<Step>,
    /// The oracle's computing half, likewise.
    pub oracle: Vec<Step>,
    /// The same before its requirements were joined, if it reads no qubit but the search qubits.
    /// Those are its first wires.
    pub conditions: Option<Script>,
}

impl Search {
    /// The whole search, measured.
    pub fn circuit(&self, schedule: &Schedule) -> Circuit {
        let (search, width) = (self.layout.width(), self.width);
        let mut circuit = self.registers();
        let preparation = self.preparation_gates();
        let uses_ancillas = preparation.iter().flat_map(Gate::qubits).any(|q| q.index() >= search);
        let prepared = if uses_ancillas { width } else { search };

        let preparation = define(&mut circuit, "g_prepare", prepared, preparation);
        let body = vec![
            define(&mut circuit, "g_oracle", width, unlabelled(self.oracle.gates(schedule.phase))),
            define(&mut circuit, "g_diffuser", width, self.diffuser(schedule.phase)),
        ];
        let iteration = circuit.define(Block { name: "g_iteration".into(), width, body });

        circuit.body.push(Instruction::Apply(preparation));
        if !schedule.iterations.is_zero() {
            let iterations = call(iteration, width, schedule.iterations.clone());
            circuit.body.push(Instruction::Apply(iterations));
        }
        let measure = |bit| Instruction::Measure(Qubit::new(bit), Bit::new(bit));
        circuit.body.extend((0..search).map(measure));
        circuit.classical_registers.push(Register { name: "result".into(), size: search });
        circuit
    }

    /// The gates of the preparation and of one iteration.
    pub fn gates(&self, phase: Angle) -> impl Iterator<Item = (Gate, Label)> {
        let diffuser = self.diffuser(phase).into_iter().map(|it| (it, Stage::Diffuser.into()));
        self.preparation.iter().cloned().chain(self.oracle.gates(phase)).chain(diffuser)
    }

    /// Whether each check passes on a candidate, by the oracle's own gates. See [`CheckList::run`].
    pub fn run_checks(&self, candidate: &[bool]) -> Vec<Option<bool>> {
        self.checks.run(&self.oracle, self.width, candidate)
    }

    /// Comments for the oracle in one of this search's circuits, given the constraints' names.
    pub fn comments(&self, circuit: &Circuit, names: &[String]) -> Vec<Comment> {
        let block = circuit.blocks.iter().position(|block| block.name == "g_oracle");
        let Some(block) = block.filter(|_| self.checks.iter().len() > 0).map(BlockId::new) else {
            return vec![];
        };
        let comments = self.checks.comments(&self.oracle, circuit.block(block).body.len(), names);
        comments.into_iter().map(|(place, text)| Comment { block, place, text }).collect()
    }

    /// Multiplies the starting state by `phase`.
    pub fn diffuser(&self, phase: Angle) -> Vec<Gate> {
        let preparation = self.preparation_gates();
        let on_zero = self.reflection.gates(phase).map(|(gate, _)| gate);
        mirror(&preparation).chain(on_zero).chain(preparation.iter().cloned()).collect()
    }

    pub(super) fn preparation_gates(&self) -> Vec<Gate> {
        unlabelled(self.preparation.iter().cloned())
    }

    pub(super) fn registers(&self) -> Circuit {
        let search = self.layout.width();
        let sizes = [("search", search), ("ancilla", self.width - search)].into_iter();
        let registers = sizes.filter(|&(_, size)| size > 0);
        let registers = registers.map(|(name, size)| Register { name: name.into(), size });
        Circuit { quantum_registers: registers.collect(), ..Circuit::default() }
    }
}

pub(super) fn unlabelled(gates: impl Iterator<Item = (Gate, Label)>) -> Vec<Gate> {
    gates.map(|(gate, _)| gate).collect()
}

/// Defines a block on the first `width` qubits, and returns one call of it.
pub(super) fn define(circuit: &mut Circuit, name: &str, width: usize, gates: Vec<Gate>) -> Unitary {
    let body = gates.into_iter().map(Unitary::Gate).collect();
    call(circuit.define(Block { name: name.into(), width, body }), width, 1u32.into())
}

pub(super) fn call(block: BlockId, width: usize, times: BigUint) -> Unitary {
    Unitary::call(block, (0..width).map(Qubit::new).collect(), times)
}
