//! Flips and phases as a program whose planes also count the phase.

use itertools::Itertools;

use super::program::{Operand, Operands, PlaneId, Program};
use crate::analysis::history::History;
use crate::analysis::ops::{Control, Op, Turn};
use crate::circuit::Qubit;

/// Ops without a branch, compiled. The first planes of the program are the `wires`.
///
/// Gates that provably only restore a wire are left out, so afterwards only the planes that are
/// named in `changed` and `dials` mean anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub wires: Vec<Qubit>,
    pub program: Program,
    /// The wires that may end with another value, and the planes that then hold it.
    pub changed: Vec<(Qubit, PlaneId)>,
    /// The other wires that end negated.
    pub negated: Vec<Qubit>,
    /// A state's phase is the sum of the turns whose planes end with its bit set.
    pub dials: Vec<(PlaneId, Turn)>,
}

impl Stretch {
    /// None of the ops may branch.
    pub fn compile(ops: &[Op]) -> Self {
        let wires: Vec<_> = ops.iter().flat_map(Op::qubits).sorted_unstable().dedup().collect();
        let own = |qubit| Qubit::new(wires.partition_point(|&wire| wire < qubit));
        let mut compiler = Compiler::new(wires.len());
        for op in ops {
            match op.map_qubits(own) {
                Op::Flip { controls, target } => compiler.flip(&controls, target),
                Op::Phase { controls, turn } => compiler.turn(&controls, turn),
                Op::Branch { .. } => unreachable!("a stretch has no branches"),
            }
        }
        compiler.finish(wires)
    }

    /// Roughly the seconds that one core takes for each basis state.
    pub fn seconds_per_state(&self) -> f64 {
        4e-12 * (self.program.code.len() + self.program.plane_count) as f64
    }
}

/// A plane holds its wire's value without any X gates, which become negations of later controls.
struct Compiler {
    program: Program,
    history: History,
    is_negated: Vec<bool>,
    dials: Vec<(PlaneId, Turn)>,
    /// The dials that count eighths of a turn in binary, lowest first.
    counter: [Option<PlaneId>; 3],
}

impl Compiler {
    fn new(width: usize) -> Self {
        Self {
            program: Program::new(&[], width),
            history: History::new(width),
            is_negated: vec![false; width],
            dials: Vec::new(),
            counter: [None; 3],
        }
    }

    fn operands(&self, controls: &[Control]) -> Operands {
        let operand = |&control: &Control| {
            Operand::from(if self.is_negated[control.qubit().index()] { !control } else { control })
        };
        controls.iter().map(operand).collect()
    }

    fn flip(&mut self, controls: &[Control], target: Qubit) {
        if controls.is_empty() {
            self.is_negated[target.index()] ^= true;
        } else {
            self.program.push(&self.operands(controls), PlaneId(target.0));
        }
        self.history.flip(controls, target);
    }

    fn turn(&mut self, controls: &[Control], turn: Turn) {
        let controls = self.operands(controls);
        let Some(eighths) = turn.as_eighths() else {
            let dial = self.new_dial(turn);
            return self.program.push(&controls, dial);
        };
        for lowest in (0..3).filter(|bit| eighths >> bit & 1 == 1) {
            for bit in (lowest..3).rev() {
                let mut carry = controls.clone();
                carry.extend((lowest..bit).map(|below| Operand::from(self.counter_dial(below))));
                let dial = self.counter_dial(bit);
                self.program.push(&carry, dial);
            }
        }
    }

    fn counter_dial(&mut self, bit: usize) -> PlaneId {
        let dial = self.counter[bit].unwrap_or_else(|| self.new_dial(Turn::eighths(1 << bit)));
        *self.counter[bit].insert(dial)
    }

    fn new_dial(&mut self, turn: Turn) -> PlaneId {
        let plane = self.program.new_plane();
        self.dials.push((plane, turn));
        plane
    }

    fn finish(mut self, wires: Vec<Qubit>) -> Stretch {
        let (mut changed, mut negated) = (Vec::new(), Vec::new());
        for (own, &wire) in (0..).map(Qubit).zip(&wires) {
            if !self.history.is_restored(own) {
                changed.push((wire, PlaneId(own.0)));
                if self.is_negated[own.index()] {
                    self.program.push(&[], PlaneId(own.0));
                }
            } else if self.history.is_negated(own) {
                negated.push(wire);
            }
        }
        let outputs = changed.iter().map(|wire| wire.1).chain(self.dials.iter().map(|dial| dial.0));
        self.program.keep_only(outputs);
        Stretch { wires, program: self.program, changed, negated, dials: self.dials }
    }
}
