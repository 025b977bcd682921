//! Finds the flips and phases in gates that are spelt with branches, such as a Toffoli in H, T and CX.
//!
//! Along one wire, a run of gates that only read a few other qubits applies one 2×2 matrix for each
//! value of those qubits. If none of the matrices branches, a table replaces the run. Following the
//! wire finds such a run however a transpiler has interleaved it with other gates.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::ops::{Matrix, Op};
use super::table;
use crate::circuit::Qubit;

const MAX_CONTROLS: usize = 4;
const MAX_LENGTH: usize = 64;

pub fn lift(ops: Vec<Op>, width: usize) -> Vec<Op> {
    // Toffolis go first, so that a true Hadamard is never paired with one of theirs.
    let ops = Lifter::new(ops, width).replace_runs(Goal::Toffoli);
    Lifter::new(ops, width).replace_runs(Goal::Anything)
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// A flip that depends on several controls.
    Toffoli,
    /// Also a run of CX and phases that only turns phases.
    Anything,
}

struct Lifter {
    /// An op leaves its place when a run takes it.
    ops: Vec<Option<Op>>,
    /// For each qubit, the places of the ops on it.
    wires: Vec<Vec<usize>>,
    /// For each qubit, the places of the ops that can change it.
    writes: Vec<Vec<usize>>,
}

#[derive(Clone)]
struct Run {
    target: Qubit,
    length: usize,
    /// Each control, and the place where it is first read.
    controls: ArrayVec<(Qubit, usize), MAX_CONTROLS>,
    matrices: ArrayVec<Matrix, { 1 << MAX_CONTROLS }>,
    /// A place within the run where each control has the value that the run reads.
    place: usize,
    /// A gate that follows the matrices, in the place of the run's last op.
    residue: Option<Matrix>,
}

impl Lifter {
    fn new(ops: Vec<Op>, width: usize) -> Self {
        let (mut wires, mut writes) = (vec![Vec::new(); width], vec![Vec::new(); width]);
        for (place, op) in ops.iter().enumerate() {
            op.qubits().for_each(|qubit| wires[qubit.index()].push(place));
            op.target().into_iter().for_each(|target| writes[target.index()].push(place));
        }
        Self { ops: ops.into_iter().map(Some).collect(), wires, writes }
    }

    fn replace_runs(mut self, goal: Goal) -> Vec<Op> {
        let mut lifted = Vec::with_capacity(self.ops.len());
        let mut tables = FxHashMap::<usize, Vec<Op>>::default();
        for place in 0..self.ops.len() {
            if let Some(run) = self.run_from(place, goal) {
                tables.insert(run.place, self.take(&run, place));
            }
            match &self.ops[place] {
                Some(op) => lifted.push(op.clone()),
                None => lifted.extend(tables.remove(&place).unwrap_or_default()),
            }
            // No later run may reach back over this op.
            self.ops[place] = None;
        }
        lifted
    }

    /// The places of the ops on `qubit`, from `start` on.
    fn wire_from(&self, qubit: Qubit, start: usize) -> &[usize] {
        let wire = &self.wires[qubit.index()];
        &wire[wire.partition_point(|&place| place < start)..]
    }

    fn is_written_between(&self, qubit: Qubit, start: usize, end: usize) -> bool {
        let writes = &self.writes[qubit.index()];
        writes.get(writes.partition_point(|&place| place < start)).is_some_and(|&place| place < end)
    }

    fn run_from(&self, start: usize, goal: Goal) -> Option<Run> {
        match *self.ops[start].as_ref()? {
            Op::Branch { target, .. } => self.run_between_branches(start, target, goal),
            Op::Flip { ref controls, target } if goal == Goal::Anything && controls.len() == 1 => {
                self.run_of_phases(start, target)
            }
            _ => None,
        }
    }

    fn run_between_branches(&self, start: usize, target: Qubit, goal: Goal) -> Option<Run> {
        let (mut run, mut with_residue) = (Run::new(target, start), None);
        for &place in self.wire_from(target, start).iter().take(MAX_LENGTH) {
            let Some(op) = self.extend(&mut run, place) else { break };
            if op.is_branch() && run.matrices.iter().all(|matrix| matrix.flips().is_some()) {
                return (goal == Goal::Anything || run.is_toffoli()).then_some(run);
            }
            if goal == Goal::Toffoli && with_residue.is_none() && place > run.place {
                with_residue = run.with_residue();
            }
        }
        with_residue
    }

    fn run_of_phases(&self, start: usize, target: Qubit) -> Option<Run> {
        let wire = self.wire_from(target, start);
        let Some(Op::Phase { .. }) = self.ops[*wire.get(1)?] else { return None };
        let mut run = Run::new(target, start);
        for &place in wire.iter().take(MAX_LENGTH) {
            self.extend(&mut run, place).filter(|op| !op.is_branch() && op.controls().len() < 2)?;
            if run.matrices.iter().all(|matrix| matrix.flips() == Some(false)) {
                return Some(run);
            }
        }
        None
    }

    /// Adds the op at `place` to the run, if it can be part of it.
    fn extend(&self, run: &mut Run, place: usize) -> Option<&Op> {
        let op = self.ops[place].as_ref()?;
        let wire = run.target;
        if op.target().is_some_and(|target| target != wire) {
            return None;
        }
        let is_steady = |&(control, since): &_| !self.is_written_between(control, since, place);
        let (mut selectors, mut wanted) = (0, 0);
        for control in op.controls().iter().filter(|control| control.qubit() != wire) {
            let (control, value) = (control.qubit(), control.value());
            let bit = match run.controls.iter().position(|&(known, _)| known == control) {
                Some(bit) => is_steady(&run.controls[bit]).then_some(bit)?,
                None if run.controls.iter().all(is_steady) => run.add_control(control, place)?,
                None => return None,
            };
            selectors |= 1 << bit;
            wanted |= usize::from(value) << bit;
        }
        let step = op.matrix_on(wire);
        for (values, matrix) in run.matrices.iter_mut().enumerate() {
            if values & selectors == wanted {
                *matrix = step * *matrix;
            }
        }
        run.length += 1;
        Some(op)
    }

    /// Removes the run's ops, and returns those that replace them.
    fn take(&mut self, run: &Run, start: usize) -> Vec<Op> {
        let places = self.wire_from(run.target, start)[..run.length].to_vec();
        places.iter().for_each(|&place| self.ops[place] = None);
        self.ops[places[run.length - 1]] =
            run.residue.map(|residue| Op::branch(&[], residue, run.target));
        let controls: Vec<_> = run.controls.iter().map(|&(control, _)| control).collect();
        let mut ops = Vec::new();
        table::lower_selected(&run.matrices, &controls, run.target, &mut ops);
        ops
    }
}

impl Run {
    fn new(target: Qubit, place: usize) -> Self {
        let matrices = [Matrix::IDENTITY].into_iter().collect();
        Self { target, length: 0, controls: ArrayVec::new(), matrices, place, residue: None }
    }

    /// Returns the control's bit in the index of a matrix, unless there are too many.
    fn add_control(&mut self, control: Qubit, place: usize) -> Option<usize> {
        self.controls.try_push((control, place)).ok()?;
        self.matrices.extend(self.matrices.clone());
        self.place = place;
        Some(self.controls.len() - 1)
    }

    fn is_toffoli(&self) -> bool {
        let first = self.matrices[0].flips();
        self.controls.len() > 1 && self.matrices.iter().any(|matrix| matrix.flips() != first)
    }

    /// The run as a Toffoli and then one gate. An optimiser leaves this where it has merged the
    /// Toffoli's last Hadamard with what follows.
    fn with_residue(&self) -> Option<Self> {
        let residue = self.matrices[0];
        let without = |&matrix: &Matrix| {
            Some(residue.adjoint() * matrix).filter(|rest| rest.flips().is_some())
        };
        let matrices = self.matrices.iter().map(without).collect::<Option<_>>()?;
        Some(Self { matrices, residue: Some(residue), ..self.clone() }).filter(Self::is_toffoli)
    }
}
