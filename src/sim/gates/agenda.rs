//! Chooses the order of a batch's tasks while it runs, by what each would do to the state.
//!
//! An op that would make the state larger waits until nothing else can be done, and then the one
//! that is needed first goes. The others are sorted into layers of branches and stretches of
//! logic: once a wide op has begun a stretch, no branch is tried until the stretch has run out. So
//! an oracle stays in one piece wherever a transpiler has put the Hadamards around it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::apply::{Effect, Growth, apply};
use super::batch::{Batch, Kind, Spelling, Task, TaskId};
use super::machine::Machine;
use super::state::State;
use crate::Result;
use crate::analysis::ops::Op;
use crate::circuit::{Bit, Qubit};

/// When a state has grown this many times over, the ops that were put off are tried again.
const RETRY_GROWTH: f64 = 4.0;

/// They also are whenever that costs little: trying one is like a branch on this many amplitudes.
const RETRY_COST: f64 = 1024.0;

/// A factor of this many amplitudes no longer fits in a small cache.
const GROWN: f64 = (1 << 13) as f64;

/// In place of the blockers of a task that has been done.
const DONE: u32 = u32::MAX;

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
    branches_left: usize,
    pub done: usize,
}

/// Why the work has paused.
pub enum Pause {
    Rest,
    /// The caller must measure this witness, reset it, and keep the result in the bit.
    Read(Qubit, Option<Bit>),
    /// A branch on this qubit has left a large factor, and more branches are to come.
    Grown(Qubit),
}

impl Agenda {
    pub fn new(batch: &Batch) -> Self {
        let mut ready: [Vec<_>; _] = Default::default();
        batch.unblocked.iter().for_each(|&id| ready[batch.kinds[id.index()] as usize].push(id));
        Self {
            blockers: batch.blockers.clone(),
            ready,
            put_off: BinaryHeap::new(),
            smallest: f64::INFINITY,
            is_in_stretch: false,
            branches_left: batch.branches,
            done: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.blockers)
    }

    pub fn is_done(&self, id: TaskId) -> bool {
        self.blockers[id.index()] == DONE
    }

    /// Does `count` more tasks, which must be there, unless something needs the caller first.
    pub fn advance(
        &mut self,
        count: usize,
        batch: &Batch,
        state: &mut State,
        machine: Machine,
    ) -> Result<Pause> {
        let end = self.done + count;
        while self.done < end {
            let (id, growth) = match batch.spelling {
                Spelling::Written => (TaskId::new(self.done), Growth::Allowed),
                _ => self.choose().expect("the earliest task left is never blocked"),
            };
            let op = match batch.tasks[id.index()] {
                Task::Apply(ref op) => op,
                Task::Read(witness, bit) => {
                    self.complete(id, batch);
                    return Ok(Pause::Read(witness, bit));
                }
            };
            match apply(state, op, growth, machine)? {
                Effect::WouldGrow => self.put_off.push(Reverse((deadline(op, id, batch), id))),
                Effect::WouldForm => self.put_off.push(Reverse((id, id))),
                Effect::Applied(size) => {
                    self.complete(id, batch);
                    let &Op::Branch { target, .. } = op else { continue };
                    self.branches_left -= 1;
                    if growth == Growth::Allowed {
                        self.note_growth(size, batch);
                        if size >= GROWN && self.branches_left > 1 {
                            return Ok(Pause::Grown(target));
                        }
                    }
                }
            }
        }
        Ok(Pause::Rest)
    }

    #[inline]
    fn choose(&mut self) -> Option<(TaskId, Growth)> {
        use Kind::{Branch, Measurement, Narrow, Reset, Wide};
        let order = match self.is_in_stretch {
            true => [Measurement, Narrow, Wide, Reset, Branch],
            false => [Measurement, Reset, Narrow, Branch, Wide],
        };
        for kind in order {
            if let Some(id) = self.ready[kind as usize].pop() {
                self.is_in_stretch = kind == Wide || self.is_in_stretch && kind != Branch;
                let is_ahead = self.put_off.peek().is_some_and(|&Reverse((needed, _))| needed < id);
                return Some((id, if is_ahead { Growth::OutOfTurn } else { Growth::Avoided }));
            }
        }
        self.put_off.pop().map(|Reverse((_, id))| (id, Growth::Allowed))
    }

    #[inline]
    fn complete(&mut self, id: TaskId, batch: &Batch) {
        self.done += 1;
        self.blockers[id.index()] = DONE;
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
