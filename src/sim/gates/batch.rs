//! A straight piece of a circuit, as a graph of what must come before what.
//!
//! A measurement is written as a CX onto a fresh qubit, its *record*, and a reset as a swap
//! with one. Those are ordinary ops, so they break up no oracle, and they vanish where the qubit is known to
//! be 0. The record is read as soon as they are done.

use rustc_hash::FxHashMap;

use super::spelling::{self, Order};
use crate::analysis::ops::Op;
use crate::analysis::{Lifted, Lifter, Unswapped, cancel_phases, unswap};
use crate::circuit::{Bit, Qubit};
use crate::index::index_type;

index_type! {
    /// A place in [`Batch::tasks`].
    TaskId
}

/// On this few qubits, any gate is cheaper to apply than to simplify.
const MAX_UNSIMPLIFIED_WIDTH: usize = 6;

pub enum Task {
    Apply(Op),
    /// Measures a record and resets it. Its result goes to the bit, if it has one.
    Read(Qubit, Option<Bit>),
}

/// The kinds of task, which the queue runs at different times.
#[derive(Clone, Copy, PartialEq)]
pub enum TaskKind {
    /// The reading of a measurement's record, or an op on any record.
    Measurement,
    /// A flip or a phase on qubits that also branch, as in a preparation.
    LocalLogic,
    /// A flip or a phase that touches a qubit which never branches, such as an ancilla.
    AncillaLogic,
    Reset,
    Branch,
}

pub struct Batch {
    pub order: Order,
    pub tasks: Vec<Task>,
    pub kinds: Vec<TaskKind>,
    /// For each task, how many have it as a successor.
    pub blockers: Vec<u32>,
    /// The tasks that have no blockers, last first.
    pub unblocked: Vec<TaskId>,
    /// How many tasks are branches.
    pub branches: usize,
    /// The last task on each qubit that has any.
    last: FxHashMap<Qubit, TaskId>,
    /// The successors of each task lie from its end back to the end of the next task's.
    ends: Vec<u32>,
    successors: Vec<TaskId>,
}

/// The ops and records of a batch so far.
#[derive(Default)]
pub struct BatchBuilder {
    /// A measurement or a reset stands here as the CX onto its record.
    pub ops: Vec<Op>,
    /// The bit that each record is for. The records come after the circuit's own qubits.
    pub records: Vec<Option<Bit>>,
}

impl BatchBuilder {
    /// Adds a measurement into the bit or, with none, a reset.
    pub fn record(&mut self, qubit: Qubit, bit: Option<Bit>, width: usize) {
        self.ops.push(Op::flip(&[qubit], Qubit::new(width + self.records.len())));
        self.records.push(bit);
    }

    /// The ops of a measurement or a reset, from the CX that stands for it.
    fn spelt_out(&self, op: Op, width: usize) -> impl Iterator<Item = Op> + use<> {
        let is_reset = |record: &Qubit| self.records[record.index() - width].is_none();
        let reset = record_of(&op, width).filter(is_reset);
        let clearing = reset.map(|record| Op::flip(&[record], op.controls()[0].qubit()));
        [op].into_iter().chain(clearing)
    }

    fn written(&self, ops: Vec<Op>, width: usize) -> Vec<Op> {
        match self.records.is_empty() {
            true => ops,
            false => ops.into_iter().flat_map(|op| self.spelt_out(op, width)).collect(),
        }
    }

    /// The lifter must not see the records, which it would be free to turn into another basis.
    fn lifted(&self, ops: &[Op], width: usize) -> Vec<Op> {
        let (mut lifter, mut fenced) = (Lifter::with_exchanges(width), Vec::new());
        for op in ops {
            if record_of(op, width).is_some() {
                lifter.fence(op.controls()[0].qubit());
                fenced.push(op.clone());
            } else {
                lifter.push(op);
            }
        }
        let Lifted { mut ops, fences } = lifter.finish();
        if !fences.is_empty() {
            let (mut lifted, mut done) = (std::mem::take(&mut ops).into_iter(), 0);
            for (op, place) in fenced.into_iter().zip(fences) {
                ops.extend(lifted.by_ref().take(place - done).chain(self.spelt_out(op, width)));
                done = place;
            }
            ops.extend(lifted);
        }
        ops
    }

    fn simplified(&self, ops: Vec<Op>, width: usize) -> (Vec<Op>, Order) {
        let all = width + self.records.len();
        let Unswapped { ops, swaps } = unswap(ops, all);
        let (lifted, written) = (self.lifted(&ops, width), self.written(ops, width));
        let (ops, order) = spelling::choose(written, lifted, all);
        let mut ops = cancel_phases(ops, all);
        let flips = swaps.into_iter().flat_map(|[a, b]| [[a, b], [b, a], [a, b]]);
        ops.extend(flips.map(|[control, target]| Op::flip(&[control], target)));
        (ops, order)
    }

    pub fn finish(mut self, width: usize) -> Batch {
        let (ops, all) = (std::mem::take(&mut self.ops), width + self.records.len());
        // Simplifying takes time for each wire, which a few gates in a wide circuit would not repay.
        let (ops, order) = match width > MAX_UNSIMPLIFIED_WIDTH && ops.len() * 16 >= all {
            true => self.simplified(ops, width),
            false => (self.written(ops, width), Order::Free),
        };

        // Records are read in any order, so only the last one for each bit may write it.
        let last: FxHashMap<_, _> = self.records.iter().zip(width..).collect();
        let read = |(bit, record): (&Option<Bit>, usize)| {
            Task::Read(Qubit::new(record), bit.filter(|_| last[bit] == record))
        };
        let reads = self.records.iter().zip(width..).map(read);
        Batch::link(ops.into_iter().map(Task::Apply).chain(reads).collect(), order, width, all)
    }
}

fn record_of(op: &Op, width: usize) -> Option<Qubit> {
    op.target().filter(|target| target.index() >= width)
}

impl Task {
    fn qubits(&self) -> impl Iterator<Item = Qubit> {
        let (controls, target) = match self {
            Self::Apply(op) => (op.controls(), op.target()),
            Self::Read(record, _) => (&[][..], Some(*record)),
        };
        controls.iter().map(|control| control.qubit()).chain(target)
    }
}

impl Batch {
    /// The qubits from `width` up to `all` are records.
    fn link(tasks: Vec<Task>, order: Order, width: usize, all: usize) -> Self {
        let (mut blockers, mut ends) = (vec![0; tasks.len()], vec![0; tasks.len() + 1]);
        let (mut successors, mut last) =
            (Vec::with_capacity(2 * tasks.len()), FxHashMap::default());
        // Zeros cost nothing until they are touched. A task is entered as its place plus 1.
        let (mut next, mut branches) = (vec![0_u32; all], vec![false; all]);
        for (place, task) in tasks.iter().enumerate().rev() {
            task.qubits().for_each(|qubit| {
                let later = std::mem::replace(&mut next[qubit.index()], place as u32 + 1);
                if let Some(later) = later.checked_sub(1) {
                    successors.push(TaskId(later));
                    blockers[later as usize] += 1;
                } else {
                    last.insert(qubit, TaskId::new(place));
                }
            });
            ends[place] = successors.len() as u32;
            if let Task::Apply(Op::Branch { target, .. }) = task {
                branches[target.index()] = true;
            }
        }
        let kind = |task: &Task| match task {
            Task::Read(_, Some(_)) => TaskKind::Measurement,
            Task::Read(_, None) => TaskKind::Reset,
            Task::Apply(Op::Branch { .. }) => TaskKind::Branch,
            Task::Apply(op) if op.qubits().any(|qubit| qubit.index() >= width) => {
                TaskKind::Measurement
            }
            Task::Apply(op) if op.qubits().all(|qubit| branches[qubit.index()]) => {
                TaskKind::LocalLogic
            }
            Task::Apply(_) => TaskKind::AncillaLogic,
        };
        let kinds: Vec<_> = tasks.iter().map(kind).collect();
        let unblocked = (0..tasks.len()).rev().filter(|&place| blockers[place] == 0);
        Self {
            unblocked: unblocked.map(TaskId::new).collect(),
            branches: kinds.iter().filter(|&&kind| kind == TaskKind::Branch).count(),
            order,
            tasks,
            kinds,
            blockers,
            last,
            ends,
            successors,
        }
    }

    /// The qubits that its tasks act on, in no order.
    pub fn qubits(&self) -> impl Iterator<Item = Qubit> {
        self.last.keys().copied()
    }

    pub fn last_on(&self, qubit: Qubit) -> Option<TaskId> {
        self.last.get(&qubit).copied()
    }

    /// The next task on each of a task's qubits.
    #[inline]
    pub fn successors(&self, id: TaskId) -> &[TaskId] {
        &self.successors[self.ends[id.index() + 1] as usize..self.ends[id.index()] as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.tasks) + size_of_val(&*self.successors) + 3 * size_of_val(&*self.ends)
    }
}
