//! Compiles flips and phases to a [`Stretch`].

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Operand, PlaneId, Stretch, Toffoli};
use crate::analysis::History;
use crate::analysis::ops::{Control, Op, Turn};
use crate::circuit::Qubit;

type Operands = SmallVec<[Operand; 6]>;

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
}

/// Qubit `q` is plane `q` here. A plane holds its wire's value without any X gates, which become
/// negations of later controls.
struct Compiler {
    history: History,
    is_negated: Vec<bool>,
    ones: Operand,
    plane_count: usize,
    code: Vec<Toffoli>,
    dials: Vec<(PlaneId, Turn)>,
    /// The dials that count eighths of a turn in binary, lowest first.
    counter: [Option<PlaneId>; 3],
    /// Planes that are zero between ops.
    spare: Vec<PlaneId>,
}

fn plain(plane: PlaneId) -> Operand {
    Operand { plane, negation: 0 }
}

impl Compiler {
    fn new(width: usize) -> Self {
        Self {
            history: History::new(width),
            is_negated: vec![false; width],
            ones: plain(PlaneId::new(width)),
            plane_count: width + 1,
            code: Vec::new(),
            dials: Vec::new(),
            counter: [None; 3],
            spare: Vec::new(),
        }
    }

    fn operands(&self, controls: &[Control]) -> Operands {
        let operand = |&control: &Control| Operand {
            plane: PlaneId(control.qubit().0),
            negation: if self.is_negated[control.qubit().index()] == control.value() {
                !0
            } else {
                0
            },
        };
        controls.iter().map(operand).collect()
    }

    fn flip(&mut self, controls: &[Control], target: Qubit) {
        if controls.is_empty() {
            self.is_negated[target.index()] ^= true;
        } else {
            self.emit(&self.operands(controls), PlaneId(target.0));
        }
        self.history.flip(controls, target);
    }

    fn turn(&mut self, controls: &[Control], turn: Turn) {
        let controls = self.operands(controls);
        let Some(eighths) = turn.as_eighths() else {
            let dial = self.new_dial(turn);
            return self.emit(&controls, dial);
        };
        for lowest in (0..3).filter(|bit| eighths >> bit & 1 == 1) {
            for bit in (lowest..3).rev() {
                let mut carry = controls.clone();
                carry.extend((lowest..bit).map(|below| plain(self.counter_dial(below))));
                let dial = self.counter_dial(bit);
                self.emit(&carry, dial);
            }
        }
    }

    fn counter_dial(&mut self, bit: usize) -> PlaneId {
        let dial = self.counter[bit].unwrap_or_else(|| self.new_dial(Turn::eighths(1 << bit)));
        *self.counter[bit].insert(dial)
    }

    fn new_dial(&mut self, turn: Turn) -> PlaneId {
        let plane = self.new_plane();
        self.dials.push((plane, turn));
        plane
    }

    fn new_plane(&mut self) -> PlaneId {
        self.plane_count += 1;
        PlaneId::new(self.plane_count - 1)
    }

    /// XORs the AND of any number of controls into `target`.
    fn emit(&mut self, controls: &[Operand], target: PlaneId) {
        match *controls {
            [] => self.emit(&[self.ones], target),
            [a] => self.emit(&[a, self.ones], target),
            [a, b] => self.code.push(Toffoli { controls: [a, b], target }),
            [a, b, ref rest @ ..] => {
                let both = self.spare.pop().unwrap_or_else(|| self.new_plane());
                self.emit(&[a, b], both);
                self.emit(&[&[plain(both)], rest].concat(), target);
                self.emit(&[a, b], both);
                self.spare.push(both);
            }
        }
    }

    fn finish(mut self, wires: Vec<Qubit>) -> Stretch {
        let (mut changed, mut negated) = (Vec::new(), Vec::new());
        for (own, &wire) in (0..).map(Qubit).zip(&wires) {
            if !self.history.is_restored(own) {
                changed.push((wire, PlaneId(own.0)));
                if self.is_negated[own.index()] {
                    self.emit(&[], PlaneId(own.0));
                }
            } else if self.history.is_negated(own) {
                negated.push(wire);
            }
        }
        let outputs = changed.iter().map(|wire| wire.1).chain(self.dials.iter().map(|dial| dial.0));
        let code = needed_for(outputs, self.code, self.plane_count);
        Stretch { wires, plane_count: self.plane_count, code, changed, negated, dials: self.dials }
    }
}

/// The part of the code that the outputs depend on.
fn needed_for(
    outputs: impl Iterator<Item = PlaneId>,
    mut code: Vec<Toffoli>,
    plane_count: usize,
) -> Vec<Toffoli> {
    let mut is_needed = vec![false; plane_count];
    outputs.for_each(|plane| is_needed[plane.index()] = true);
    code.reverse();
    code.retain(|Toffoli { controls, target }| {
        let keep = is_needed[target.index()];
        controls.iter().for_each(|control| is_needed[control.plane.index()] |= keep);
        keep
    });
    code.reverse();
    code
}
