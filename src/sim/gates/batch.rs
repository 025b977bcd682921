//! A straight piece of a circuit, as a graph of what must come before what.
//!
//! A measurement is written as a CX onto a fresh *witness* qubit, and a reset as a swap with one.
//! Those are ordinary ops, so they hide no Toffoli that a transpiler has laid across them, and they
//! vanish where the qubit is known to be 0. The witness is read as soon as they are done.

use rustc_hash::FxHashMap;

use crate::analysis::ops::Op;
use crate::analysis::simplify;
use crate::circuit::{Bit, Qubit};
use crate::index::index_type;

index_type! {
    /// A place in [`Batch::tasks`].
    TaskId
}

/// On this few qubits, any gate is cheaper to apply than to simplify.
const NARROW: usize = 6;

pub enum Task {
    Apply(Op),
    /// Measures a witness and resets it. Its result goes to the bit, if it has one.
    Read(Qubit, Option<Bit>),
}

/// The kinds of task, which are taken up at different times.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Measurement,
    /// A flip or a phase on qubits that also branch, as in a preparation.
    Narrow,
    /// A flip or a phase that touches a qubit which never branches, such as an ancilla.
    Wide,
    Reset,
    Branch,
}

pub struct Batch {
    pub tasks: Vec<Task>,
    pub kinds: Vec<Kind>,
    /// For each task, how many have it as a successor.
    pub blockers: Vec<u32>,
    /// The successors of each task lie from its end back to the end of the next task's.
    ends: Vec<u32>,
    successors: Vec<TaskId>,
}

/// The ops and witnesses of a batch so far.
#[derive(Default)]
pub struct Draft {
    pub ops: Vec<Op>,
    /// The bit that each witness is for. The witnesses come after the circuit's own qubits.
    pub witnesses: Vec<Option<Bit>>,
}

impl Draft {
    /// Adds a measurement into the bit or, with none, a reset.
    pub fn witness(&mut self, qubit: Qubit, bit: Option<Bit>, width: usize) {
        let witness = Qubit::new(width + self.witnesses.len());
        self.ops.push(Op::flip(&[qubit], witness));
        self.ops.extend(bit.is_none().then(|| Op::flip(&[witness], qubit)));
        self.witnesses.push(bit);
    }

    pub fn finish(self, width: usize) -> Batch {
        let all = width + self.witnesses.len();
        // Simplifying takes time for each wire, which a few gates in a wide circuit would not repay.
        let is_worthwhile = width > NARROW && self.ops.len() * 16 >= all;
        let ops = if is_worthwhile { simplify(self.ops, all) } else { self.ops };

        // Witnesses are read in any order, so only the last one for each bit may write it.
        let last: FxHashMap<_, _> = self.witnesses.iter().zip(width..).collect();
        let read = |(bit, witness): (&Option<Bit>, usize)| {
            Task::Read(Qubit::new(witness), bit.filter(|_| last[bit] == witness))
        };
        let reads = self.witnesses.iter().zip(width..).map(read);
        Batch::link(ops.into_iter().map(Task::Apply).chain(reads).collect(), all)
    }
}

impl Task {
    fn qubits(&self) -> impl Iterator<Item = Qubit> {
        let (controls, target) = match self {
            Self::Apply(op) => (op.controls(), op.target()),
            Self::Read(witness, _) => (&[][..], Some(*witness)),
        };
        controls.iter().map(|control| control.qubit()).chain(target)
    }
}

impl Batch {
    fn link(tasks: Vec<Task>, width: usize) -> Self {
        let (mut blockers, mut ends) = (vec![0; tasks.len()], vec![0; tasks.len() + 1]);
        let mut successors = Vec::with_capacity(2 * tasks.len());
        // Zeros cost nothing until they are touched. A task is entered as its place plus 1.
        let (mut next, mut branches) = (vec![0_u32; width], vec![false; width]);
        for (place, task) in tasks.iter().enumerate().rev() {
            task.qubits().for_each(|qubit| {
                let later = std::mem::replace(&mut next[qubit.index()], place as u32 + 1);
                if let Some(later) = later.checked_sub(1) {
                    successors.push(TaskId(later));
                    blockers[later as usize] += 1;
                }
            });
            ends[place] = successors.len() as u32;
            if let Task::Apply(Op::Branch { target, .. }) = task {
                branches[target.index()] = true;
            }
        }
        let kind = |task: &Task| match task {
            Task::Read(_, Some(_)) => Kind::Measurement,
            Task::Read(_, None) => Kind::Reset,
            Task::Apply(Op::Branch { .. }) => Kind::Branch,
            Task::Apply(op) if op.qubits().all(|qubit| branches[qubit.index()]) => Kind::Narrow,
            Task::Apply(_) => Kind::Wide,
        };
        Self { kinds: tasks.iter().map(kind).collect(), tasks, blockers, ends, successors }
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
