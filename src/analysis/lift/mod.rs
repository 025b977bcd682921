//! Finds the flips, phases and controlled branches in gates, however they are spelt.
//!
//! One-qubit gates are not emitted but gathered in each qubit's *frame*. Seen through the frames, a
//! gate on two qubits is a phase, a flip, or a tilted rotation of one qubit where the other is 1. A
//! tilted one goes into its target's frame, which then has a control. In a Toffoli that is spelt in
//! H, T and CX, the first CX does that, the second is a Toffoli when seen through the frame, and the
//! third takes the control away. So nothing depends on where a transpiler has merged or cancelled
//! gates, and a qubit branches only when it is read in another basis than its own.

mod choice;
mod couplings;
mod frame;
mod lookahead;
mod two_qubit;
mod windows;
mod wires;

use std::ops::Range;

use self::choice::Chooser;
use self::couplings::{CouplingId, Couplings, Role};
pub use self::frame::Frame;
use self::lookahead::LegsAhead;
use self::windows::Recorder;
pub use self::windows::Window;
use self::wires::Wires;
use super::ops::Op;
use super::{phases, table};
use crate::circuit::Qubit;

/// The couplings that are lifted at a time, and those after them that are looked at.
const BATCH: usize = 1 << 14;
const LOOKAHEAD: usize = 1 << 13;

/// The same unitary, up to rounding and a global phase.
pub fn lift(ops: impl IntoIterator<Item = Op>, width: usize) -> Vec<Op> {
    let mut lifter = Lifter::new(width);
    ops.into_iter().for_each(|op| lifter.push(&op));
    lifter.finish().ops
}

/// Flips and phases for a small defined gate that amounts to them, but is spelt with branches.
pub fn lift_block(ops: &[Op], width: usize) -> Option<Vec<Op>> {
    let branches = |ops: &[Op]| ops.iter().any(Op::is_branch);
    branches(ops).then_some(())?;
    let lifted = phases::cancel(lift(ops.iter().cloned(), width), width);
    // A table makes a plain flip of any multi-controlled X, and far too much of an adder.
    let ways = [table::without_branches(ops, width), Some(lifted).filter(|it| !branches(it))];
    ways.into_iter().flatten().min_by_key(Vec::len)
}

/// The steps of [`lift`], for ops of which no branch has a control.
pub fn windows(ops: &[Op], width: usize) -> Vec<Window> {
    let mut lifter = Lifter::with(Couplings::new(width, true), Some(Recorder::new(width)));
    ops.iter().for_each(|op| lifter.couplings.push(op));
    lifter.lift_all();
    lifter.wires.recorder.map_or_else(Vec::new, |recorder| recorder.windows)
}

/// Lifts `head`, any n ≥ 2 copies of `body`, and `tail` to a head, n − 2 copies of a body and a tail.
/// The parts may begin and end anywhere, even within a Toffoli.
///
/// That works if the frames are the same after one copy as after two.
pub fn lift_loop([head, body, tail]: [&[Op]; 3], width: usize) -> Option<[Vec<Op>; 3]> {
    let mut lifter = Lifter::new(width);
    let mut push = |parts: [&[Op]; 2]| {
        parts.into_iter().flatten().for_each(|op| lifter.couplings.push(op));
        lifter.couplings.seal()
    };
    let [first, second, _] = [[head, body], [body, &[]], [body, tail]].map(&mut push);
    lifter.couplings.close();
    lifter.lookahead.scan(&lifter.couplings);
    let mut done = 0;
    let [(head, before), (body, after)] = [first, second].map(|(count, pending)| {
        lifter.lift(std::mem::replace(&mut done, count)..count);
        let frame = |(qubit, pending)| {
            let mut frame = lifter.wires[Qubit::new(qubit)].frame.clone();
            frame.rotate(pending);
            frame
        };
        let frames: Vec<_> = pending.into_iter().enumerate().map(frame).collect();
        (std::mem::take(&mut lifter.wires.ops), frames)
    });
    lifter.lift(done..lifter.couplings.list.len());
    before.iter().zip(&after).all(|(a, b)| a.is_near(b)).then_some([head, body, lifter.wires.ops])
}

/// Takes ops one at a time, and holds only the latest of them.
pub struct Lifter {
    couplings: Couplings,
    lookahead: LegsAhead,
    wires: Wires,
    fences: Vec<usize>,
    fence_count: usize,
    lifts_exchanges: bool,
}

pub struct Lifted {
    pub ops: Vec<Op>,
    /// For each [fence](Lifter::fence), how many of the ops come before it.
    pub fences: Vec<usize>,
}

impl Lifter {
    pub fn new(width: usize) -> Self {
        Self::with(Couplings::new(width, false), None)
    }

    /// Also lifts Givens rotations and their like whole. A search has none, so only a simulation
    /// gate by gate asks for this.
    pub fn with_exchanges(width: usize) -> Self {
        Self { lifts_exchanges: true, ..Self::new(width) }
    }

    fn with(couplings: Couplings, recorder: Option<Recorder>) -> Self {
        let wires = Wires::new(couplings.width(), recorder);
        Self {
            couplings,
            lookahead: LegsAhead::default(),
            wires,
            fences: Vec::new(),
            fence_count: 0,
            lifts_exchanges: false,
        }
    }

    pub fn push(&mut self, op: &Op) {
        self.couplings.push(op);
        // A batch takes time for each qubit too, which enough couplings must repay.
        let batch = BATCH.max(self.couplings.width());
        if self.couplings.list.len() > batch + LOOKAHEAD {
            self.lookahead.scan(&self.couplings);
            self.lift(0..batch);
            self.couplings.forget(batch);
        }
    }

    /// Leaves room for a measurement or a reset of one qubit. Gates on others may move across it.
    pub fn fence(&mut self, qubit: Qubit) {
        self.couplings.fence(qubit);
        self.fence_count += 1;
    }

    /// The ops that have been emitted so far.
    pub fn ops(&self) -> &[Op] {
        &self.wires.ops
    }

    pub fn finish(mut self) -> Lifted {
        self.lift_all();
        self.fences.truncate(self.fence_count);
        Lifted { ops: self.wires.ops, fences: self.fences }
    }

    fn lift_all(&mut self) {
        self.couplings.close();
        self.lookahead.scan(&self.couplings);
        self.lift(0..self.couplings.list.len());
    }

    fn lift(&mut self, couplings: Range<usize>) {
        for id in couplings.map(CouplingId::new) {
            let (couplings, coupling) = (&self.couplings, &self.couplings.list[id.index()]);
            if coupling.is_lifted {
                continue;
            }
            let taken = Chooser {
                couplings,
                lookahead: &self.lookahead,
                wires: &mut self.wires,
                lifts_exchanges: self.lifts_exchanges,
            }
            .lift(id);
            if coupling.legs().all(|leg| couplings.leg(leg).role == Role::Fence) {
                self.fences.push(self.wires.ops.len());
            }
            taken.iter().for_each(|sequel| self.couplings.list[sequel.index()].is_lifted = true);
        }
    }
}
