//! Finds out whether ANDs and erasures keep their promises, and spells out those that may not.
//!
//! The gates run once on a [`History`]. Where each promise holds on every basis state, an erasure is a
//! Toffoli, its outcome says nothing, and the circuit is as good as unitary.

use std::borrow::Cow;
use std::iter::once;

use num_traits::ToPrimitive;

use super::ops::{Control, Op};
use super::{GateCounts, History, Inliner};
use crate::circuit::{Call, Circuit, Conditional, Gate, Instruction, Qubit, Unitary};

/// The most gates in one round of a call that is followed.
const MAX_GATES: usize = 1 << 23;

/// A circuit with the same outcomes, in which every promise that is left is kept. There is none if it
/// would take more than `room` instructions to spell out the others.
pub fn with_kept_promises(circuit: &Circuit, room: usize) -> Option<Cow<'_, Circuit>> {
    if !circuit.makes_promises() {
        return Some(Cow::Borrowed(circuit));
    }
    let mut walk = Walk::new(circuit);
    let is_kept: Vec<_> = circuit.body.iter().map(|instruction| walk.run(instruction)).collect();
    if !is_kept.contains(&false) {
        return Some(Cow::Borrowed(circuit));
    }
    let mut body = vec![];
    for (instruction, is_kept) in circuit.body.iter().zip(is_kept) {
        match is_kept {
            true => body.push(instruction.clone()),
            false => walk.spell_out(instruction, &mut body, room)?,
        }
    }
    let Circuit { quantum_registers, classical_registers, blocks, .. } = circuit;
    Some(Cow::Owned(Circuit {
        quantum_registers: quantum_registers.clone(),
        classical_registers: classical_registers.clone(),
        blocks: blocks.clone(),
        body,
    }))
}

struct Walk<'a> {
    circuit: &'a Circuit,
    counts: GateCounts,
    /// For each block, whether some gate within it makes a promise.
    promises: Vec<bool>,
    history: History,
    /// How many more gates of calls may be followed.
    work: usize,
    ops: Vec<Op>,
}

impl<'a> Walk<'a> {
    fn new(circuit: &'a Circuit) -> Self {
        let mut history = History::new(circuit.qubit_count());
        (0..circuit.qubit_count()).for_each(|qubit| history.clear(Qubit::new(qubit)));
        let (counts, work) = (GateCounts::new(circuit), 8 * MAX_GATES);
        let mut walk = Self { circuit, counts, promises: vec![], history, work, ops: vec![] };
        for block in &circuit.blocks {
            walk.promises.push(block.body.iter().any(|unitary| walk.makes_promise(unitary)));
        }
        walk
    }

    fn makes_promise(&self, unitary: &Unitary) -> bool {
        match unitary {
            Unitary::Gate(gate) => gate.makes_promise(),
            Unitary::Call(call) => self.promises[call.block.index()],
        }
    }

    /// Takes the history past the instruction, and says whether its promises were shown to hold.
    fn run(&mut self, instruction: &Instruction) -> bool {
        match instruction {
            Instruction::Apply(Unitary::Gate(gate)) => self.step(gate),
            Instruction::Apply(Unitary::Call(call)) => {
                self.call(call) || self.lose_track(instruction)
            }
            Instruction::Measure(..) => true,
            &Instruction::Reset(qubit) => {
                self.history.clear(qubit);
                true
            }
            Instruction::If(_) => self.lose_track(instruction),
        }
    }

    /// Forgets all that the instruction may change, and says whether it makes no promise.
    fn lose_track(&mut self, instruction: &Instruction) -> bool {
        match instruction {
            Instruction::Apply(Unitary::Gate(gate)) => {
                Op::lower(gate, &mut self.ops);
                let targets = self.ops.drain(..).filter_map(|op| op.target());
                targets.for_each(|target| self.history.forget(target));
            }
            Instruction::Measure(..) => {}
            Instruction::Apply(Unitary::Call(call)) => self.forget(&call.qubits),
            &Instruction::Reset(qubit) => self.history.forget(qubit),
            Instruction::If(conditional) => {
                return conditional.governed().filter(|it| !self.lose_track(it)).count() == 0;
            }
        }
        !instruction.as_unitary().is_some_and(|unitary| self.makes_promise(unitary))
    }

    fn forget(&mut self, qubits: &[Qubit]) {
        qubits.iter().for_each(|&qubit| self.history.forget(qubit));
    }

    fn step(&mut self, gate: &Gate) -> bool {
        match *gate {
            Gate::And(a, b, target) => {
                let was_clean = self.history.is_zero(target);
                self.history.flip(&[a, b].map(Control::on), target);
                was_clean
            }
            Gate::Erase(a, b, target) => {
                self.history.flip(&[a, b].map(Control::on), target);
                let is_clean = self.history.is_zero(target);
                self.history.clear(target);
                is_clean
            }
            _ => {
                Op::lower(gate, &mut self.ops);
                self.ops.drain(..).for_each(|op| self.history.apply(&op));
                true
            }
        }
    }

    fn steps(&mut self, gates: &[Gate]) -> bool {
        gates.iter().all(|gate| self.step(gate))
    }

    /// A loop keeps its promises if it does so from a place where all that is known is which qubits
    /// are 0, and they are again a round later. The place with the most of them is tried. In a search,
    /// that is where the diffuser has undone the preparation.
    fn call(&mut self, call: &Call) -> bool {
        let Some(round) = self.round(call) else { return false };
        if let Some(times @ ..=2) = call.times.to_usize() {
            return (0..times).all(|_| self.steps(&round));
        }
        // The zeros that have been gained, and the place where they were most.
        let (mut gained, mut cleanest) = (0, (0, 0));
        for (place, gate) in (1..).zip(&round) {
            let target = *gate.qubits().last().expect("a gate has a qubit");
            gained -= isize::from(self.history.is_zero(target));
            if !self.step(gate) {
                return false;
            }
            gained += isize::from(self.history.is_zero(target));
            cleanest = cleanest.max((gained, place));
        }
        let (before, after) = round.split_at(cleanest.1);
        if !self.steps(before) {
            return false;
        }
        let (zeros, others): (Vec<_>, Vec<_>) =
            call.qubits.iter().partition(|&&qubit| self.history.is_zero(qubit));
        self.forget(&others);
        let is_kept = self.steps(after)
            && self.steps(before)
            && zeros.iter().all(|&qubit| self.history.is_zero(qubit));
        self.forget(&others);
        is_kept && self.steps(after)
    }

    /// The gates of one round, unless they are too many.
    fn round(&mut self, call: &Call) -> Option<Vec<Gate>> {
        let size = self.counts.of(call.block).to_usize().filter(|&size| size <= MAX_GATES)?;
        self.work = self.work.checked_sub(size)?;
        Some(self.gates(&Unitary::call(call.block, call.qubits.clone(), 1_u8)))
    }

    /// The caller has checked how many they are.
    fn gates(&self, unitary: &Unitary) -> Vec<Gate> {
        Inliner::new(self.circuit, once(unitary)).into_gates(&self.counts)
    }

    /// Appends instructions that do the same without a promise.
    fn spell_out(
        &self,
        instruction: &Instruction,
        body: &mut Vec<Instruction>,
        room: usize,
    ) -> Option<()> {
        let apply = |gate| Instruction::Apply(Unitary::Gate(gate));
        match instruction {
            Instruction::Apply(unitary) if self.makes_promise(unitary) => {
                (self.counts.total([unitary]) + body.len() <= room.into()).then_some(())?;
                for gate in self.gates(unitary) {
                    match gate {
                        Gate::And(a, b, target) => {
                            body.extend(Gate::and_spelling(a, b, target).map(apply))
                        }
                        Gate::Erase(a, b, target) => {
                            body.extend([
                                apply(Gate::Ccx(a, b, target)),
                                Instruction::Reset(target),
                            ]);
                        }
                        other => body.push(apply(other)),
                    }
                }
            }
            Instruction::If(conditional) => {
                let mut branches = [vec![], vec![]];
                let mut room = room.saturating_sub(body.len());
                for (new, old) in
                    branches.iter_mut().zip([&conditional.body, &conditional.otherwise])
                {
                    old.iter().try_for_each(|it| self.spell_out(it, new, room))?;
                    room = room.saturating_sub(new.len());
                }
                let ([guarded, otherwise], value) = (branches, conditional.value.clone());
                let conditional = Conditional { value, body: guarded, otherwise, ..**conditional };
                body.push(Instruction::If(Box::new(conditional)));
            }
            other => body.push(other.clone()),
        }
        Some(())
    }
}
