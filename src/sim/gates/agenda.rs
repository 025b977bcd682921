//! Chooses the order of a batch's tasks while it runs, by what each would do to the state.
//!
//! An op that would make the state larger waits until nothing else can be done, and then the one
//! that is needed first goes. The others are sorted into layers of branches and stretches of
//! logic: once a wide op has begun a stretch, no branch is tried until the stretch has run out. So
//! an oracle stays in one piece wherever a transpiler has put the Hadamards around it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::apply::{Effect, Growth, apply};
use super::batch::{Batch, Kind, Task, TaskId};
use super::machine::Machine;
use super::state::State;
use crate::Result;
use crate::analysis::ops::Op;
use crate::circuit::{Bit, Qubit};

/// When a state has grown this many times over, the ops that were put off are tried again.
const RETRY_GROWTH: f64 = 4.0;

/// They also are whenever that costs little: trying one is like a branch on this many amplitudes.
const RETRY_COST: f64 = 1024.0;

#[derive(Clone)]
pub struct Agenda {
    /// For each task, how many are yet to be done before it.
    blockers: Vec<u32>,
    /// The tasks that nothing blocks, for each [`Kind`].
    ready: [Vec<TaskId>; 5],
    /// The ops that would grow the state, each with the task by which it is needed.
    put_off: BinaryHeap<Reverse<(TaskId, TaskId)>>,
    /// The smallest that a growing factor has been since those were last tried.
    smallest: f64,
    is_in_stretch: bool,
    pub done: usize,
}

impl Agenda {
    pub fn new(batch: &Batch) -> Self {
        let mut ready: [Vec<_>; _] = Default::default();
        for place in (0..batch.tasks.len()).rev().filter(|&place| batch.blockers[place] == 0) {
            ready[batch.kinds[place] as usize].push(TaskId::new(place));
        }
        let (blockers, put_off) = (batch.blockers.clone(), BinaryHeap::new());
        Self { blockers, ready, put_off, smallest: f64::INFINITY, is_in_stretch: false, done: 0 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.blockers)
    }

    /// Does `count` more tasks, which must be there, or stops after one that reads a witness. The
    /// caller then measures that witness, resets it, and keeps the result in its bit.
    pub fn advance(
        &mut self,
        count: usize,
        batch: &Batch,
        state: &mut State,
        machine: Machine,
    ) -> Result<Option<(Qubit, Option<Bit>)>> {
        let end = self.done + count;
        while self.done < end {
            let (id, growth) = self.choose().expect("the earliest task left is never blocked");
            let op = match batch.tasks[id.index()] {
                Task::Apply(ref op) => op,
                Task::Read(witness, bit) => {
                    self.complete(id, batch);
                    return Ok(Some((witness, bit)));
                }
            };
            match apply(state, op, growth, machine)? {
                Effect::WouldGrow => self.put_off.push(Reverse((deadline(op, id, batch), id))),
                Effect::WouldForm => self.put_off.push(Reverse((id, id))),
                Effect::Applied(size) => {
                    self.complete(id, batch);
                    if growth == Growth::Allowed && op.is_branch() {
                        self.note_growth(size, batch);
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline]
    fn choose(&mut self) -> Option<(TaskId, Growth)> {
        use Kind::{Branch, Measurement, Narrow, Reset, Wide};
        let order = match self.is_in_stretch {
            true => [Measurement, Narrow, Wide, Reset, Branch],
            false => [Measurement, Narrow, Reset, Branch, Wide],
        };
        for kind in order {
            if let Some(id) = self.ready[kind as usize].pop() {
                self.is_in_stretch = kind == Wide || self.is_in_stretch && kind != Branch;
                return Some((id, Growth::Avoided));
            }
        }
        self.put_off.pop().map(|Reverse((_, id))| (id, Growth::Allowed))
    }

    #[inline]
    fn complete(&mut self, id: TaskId, batch: &Batch) {
        self.done += 1;
        for &later in batch.successors(id) {
            self.blockers[later.index()] -= 1;
            if self.blockers[later.index()] == 0 {
                self.ready[batch.kinds[later.index()] as usize].push(later);
            }
        }
    }

    /// A branch that once would have grown the state may by now be free, or shrink it.
    fn note_growth(&mut self, size: f64, batch: &Batch) {
        self.smallest = self.smallest.min(size);
        let is_cheap = size > RETRY_COST * self.put_off.len() as f64;
        if is_cheap || size >= RETRY_GROWTH * self.smallest {
            self.smallest = size;
            for Reverse((_, id)) in self.put_off.drain() {
                self.ready[batch.kinds[id.index()] as usize].push(id);
            }
        }
    }
}

/// A transpiler moves a one-qubit gate as early as it can, so such a gate is needed only by the
/// next task on its qubit. Any other op is needed where it stands.
fn deadline(op: &Op, id: TaskId, batch: &Batch) -> TaskId {
    let (mut id, mut is_single) = (id, op.qubits().count() == 1);
    while is_single {
        let Some(&next) = batch.successors(id).first() else {
            return TaskId(u32::MAX);
        };
        id = next;
        is_single = matches!(&batch.tasks[id.index()], Task::Apply(op) if op.qubits().count() == 1);
    }
    id
}
