//! Chooses the order of a batch's tasks while it runs, by what each would do to the state.
//!
//! An op that would make the state larger is deferred until nothing else can run, and then the one
//! that is needed first runs. The others alternate between layers of branches and stretches of
//! logic: once an op has touched an ancilla, no branch is tried while any logic is ready. So an
//! oracle stays in one piece wherever a transpiler has put the Hadamards around it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::apply::{Effect, Growth, apply};
use super::batch::{Batch, Task, TaskId, TaskKind};
use super::context::Context;
use super::spelling::Order;
use super::state::State;
use crate::Result;
use crate::analysis::ops::Op;
use crate::circuit::{Bit, Qubit};

/// When a state has grown this many times over, the deferred ops are tried again.
const RETRY_GROWTH: f64 = 4.0;

/// They are also tried whenever that is cheap. A try costs as much as a branch on this many amplitudes.
const RETRY_COST: f64 = 1024.0;

/// A factor of this many amplitudes no longer fits in a small cache.
const LARGE_FACTOR: f64 = (1 << 13) as f64;

/// Marks a finished task in [`TaskQueue::blockers`].
const DONE: u32 = u32::MAX;

#[derive(Clone)]
pub struct TaskQueue {
    /// For each task, how many are yet to be done before it.
    blockers: Vec<u32>,
    /// The tasks that nothing blocks, for each [`TaskKind`].
    ready: [Vec<TaskId>; 5],
    /// The ops that would grow the state or must keep their order, each after the task that needs it.
    deferred: BinaryHeap<Reverse<(TaskId, TaskId)>>,
    /// The smallest that a growing factor has been since those were last tried.
    smallest: f64,
    is_in_stretch: bool,
    branches_left: usize,
    pub done: usize,
}

/// Why the work has paused.
pub enum Pause {
    /// The tasks that were asked for are done.
    Done,
    /// The caller must measure this record, reset it, and keep the result in the bit.
    Read(Qubit, Option<Bit>),
    /// A branch on this qubit has left a large factor, and more branches are to come.
    Grown(Qubit),
}

impl TaskQueue {
    pub fn new(batch: &Batch) -> Self {
        let mut queue = Self {
            blockers: batch.blockers.clone(),
            ready: Default::default(),
            deferred: BinaryHeap::new(),
            smallest: f64::INFINITY,
            is_in_stretch: false,
            branches_left: batch.branches,
            done: 0,
        };
        batch.unblocked.iter().for_each(|&id| queue.enqueue(id, batch));
        queue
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
        context: Context,
    ) -> Result<Pause> {
        let end = self.done + count;
        while self.done < end {
            let (id, growth) = self.choose(batch).expect("the earliest task left is never blocked");
            let op = match batch.tasks[id.index()] {
                Task::Apply(ref op) => op,
                Task::Read(record, bit) => {
                    self.complete(id, batch);
                    return Ok(Pause::Read(record, bit));
                }
            };
            match apply(state, op, growth, context)? {
                Effect::WouldForm if batch.order == Order::Free => {
                    self.deferred.push(Reverse((id, id)))
                }
                Effect::WouldGrow | Effect::WouldForm => {
                    self.deferred.push(Reverse((deadline(op, id, batch), id)))
                }
                Effect::Applied(size) => {
                    self.complete(id, batch);
                    let &Op::Branch { target, .. } = op else { continue };
                    self.branches_left -= 1;
                    if growth == Growth::Allowed {
                        if batch.order == Order::Free {
                            self.note_growth(size, batch);
                        }
                        if size >= LARGE_FACTOR && self.branches_left > 1 {
                            return Ok(Pause::Grown(target));
                        }
                    }
                }
            }
        }
        Ok(Pause::Done)
    }

    #[inline]
    fn choose(&mut self, batch: &Batch) -> Option<(TaskId, Growth)> {
        use TaskKind::{AncillaLogic, Branch, LocalLogic, Measurement, Reset};
        let order = match self.is_in_stretch {
            true => [Measurement, LocalLogic, AncillaLogic, Reset, Branch],
            false => [Measurement, Reset, LocalLogic, Branch, AncillaLogic],
        };
        for kind in order {
            if let Some(id) = self.ready[kind as usize].pop() {
                self.is_in_stretch = kind == AncillaLogic || self.is_in_stretch && kind != Branch;
                let is_ahead =
                    self.deferred.peek().is_some_and(|&Reverse((needed, _))| needed < id);
                return Some((id, if is_ahead { Growth::OutOfTurn } else { Growth::Avoided }));
            }
        }
        let Reverse((needed, id)) = self.deferred.pop()?;
        let may_wait = batch.order == Order::Written
            && needed == id
            && matches!(&batch.tasks[id.index()], Task::Apply(op) if op.qubits().count() == 1);
        Some((id, if may_wait { Growth::Avoided } else { Growth::Allowed }))
    }

    #[inline]
    fn enqueue(&mut self, id: TaskId, batch: &Batch) {
        match (batch.order, batch.kinds[id.index()]) {
            (Order::Written, TaskKind::LocalLogic | TaskKind::AncillaLogic | TaskKind::Branch) => {
                self.deferred.push(Reverse((id, id)));
            }
            (_, kind) => self.ready[kind as usize].push(id),
        }
    }

    #[inline]
    fn complete(&mut self, id: TaskId, batch: &Batch) {
        self.done += 1;
        self.blockers[id.index()] = DONE;
        for &later in batch.successors(id) {
            self.blockers[later.index()] -= 1;
            if self.blockers[later.index()] == 0 {
                self.enqueue(later, batch);
            }
        }
    }

    /// A branch that once would have grown the state may by now be free, or shrink it.
    fn note_growth(&mut self, size: f64, batch: &Batch) {
        self.smallest = self.smallest.min(size);
        let is_cheap = size > RETRY_COST * self.deferred.len() as f64;
        if is_cheap || size >= RETRY_GROWTH * self.smallest {
            self.smallest = size;
            for Reverse((_, id)) in self.deferred.drain() {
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
