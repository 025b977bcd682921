//! Splits an iteration into an oracle O and a diffuser P·D·P†, and checks P against the preparation.

use std::ops::Range;

use itertools::Itertools;
use num_complex::Complex64;
use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::period::{Abridged, Reading, outline};
use super::{Failure, Search, reflection};
use crate::analysis::ops::{Op, ROUNDING, Turn, only_state};
use crate::circuit::{Qubit, Unitary};
use crate::sim::bits::Bits;
use crate::sim::product::{Partition, Register};
use crate::sim::sliced::Stretch;
use crate::sim::{Job, Method, as_unitary};

/// How many ways to split a circuit are tried.
const MAX_ATTEMPTS: usize = 16;

/// The most arithmetic that is spent on multiplying out one register's matrix.
const MAX_MATRIX_WORK: usize = 1 << 28;

const NO_ITERATIONS: Failure =
    Failure::Unfit("it is not a preparation and then equal iterations that undo and redo it");

impl Search {
    pub fn recognise(job: &Job) -> Result<Self, Failure> {
        let unitaries: Option<Vec<_>> = job.instructions.iter().copied().map(as_unitary).collect();
        let unitaries = unitaries
            .ok_or(Failure::Unfit("it has a reset, a condition or a measurement in mid-circuit"))?;
        // Textbook circuits end by tidying the qubit that kicks the phase back.
        let is_unseen = |unitary: &&&Unitary| {
            matches!(unitary, Unitary::Gate(gate) if matches!(gate.qubits()[..],
                [qubit] if !job.measurements.measured.get(qubit.index())))
        };
        let seen = unitaries.len() - unitaries.iter().rev().take_while(is_unseen).count();
        match Self::recognise_in(&unitaries, job) {
            Err(Failure::Unfit(_)) if seen < unitaries.len() => {
                Self::recognise_in(&unitaries[..seen], job)
            }
            result => result,
        }
    }

    fn recognise_in(unitaries: &[&Unitary], job: &Job) -> Result<Self, Failure> {
        let circuit = Abridged::new(unitaries, job)?;
        let readings = circuit.readings().take(MAX_ATTEMPTS);
        let mut first_failure = None;
        for parts in readings.flat_map(Parts::all).take(MAX_ATTEMPTS) {
            job.watch.checkpoint()?;
            match parts.check(job.width) {
                Ok(search) => return Ok(search),
                Err(failure) => first_failure.get_or_insert(failure),
            };
        }
        // A search may need no iteration. It is not folded unasked: any small circuit would pass.
        let only_prepares = |op: &Op| op.controls().len() <= 1;
        let is_asked = job.options.method == Some(Method::Folded);
        if first_failure.is_none()
            && is_asked
            && circuit.is_whole()
            && circuit.ops.iter().all(only_prepares)
        {
            return Parts { preparation: &circuit.ops, ..Parts::default() }.check(job.width);
        }
        Err(first_failure.unwrap_or(NO_ITERATIONS))
    }
}

#[derive(Default)]
struct Parts<'a> {
    preparation: &'a [Op],
    oracle: &'a [Op],
    undo: &'a [Op],
    core: &'a [Op],
    redo: &'a [Op],
    iterations: u64,
}

impl<'a> Parts<'a> {
    /// The splits in which the outlines of `undo` and `redo` are among those of the preparation.
    fn all(Reading { preparation, iteration, times }: Reading<'a>) -> impl Iterator<Item = Self> {
        let mut unmatched = FxHashMap::<u64, usize>::default();
        preparation.iter().for_each(|op| *unmatched.entry(outline(op)).or_default() += 1);
        let is_matched = |op: &&Op| {
            let left = unmatched.entry(outline(op)).or_default();
            left.checked_sub(1).map(|fewer| *left = fewer).is_some()
        };
        let length = iteration.iter().rev().take_while(is_matched).count();
        let (rest, redo) = iteration.split_at(iteration.len() - length);
        windows_like(redo, rest).into_iter().map(move |undo| Self {
            preparation,
            oracle: &rest[..undo.start],
            core: &rest[undo.end..],
            undo: &rest[undo],
            redo,
            iterations: times,
        })
    }

    fn check(&self, width: usize) -> Result<Search, Failure> {
        let mut partition = Partition::new(width);
        if !self.preparation.iter().chain(self.undo).chain(self.redo).all(|op| partition.join(op)) {
            return Err(Failure::Unfit("its preparation does not factor into small registers"));
        }
        let mut candidates = Candidates::new(width);
        // The state that `undo` makes of the prepared one, and the qubits that it acts on.
        let (mut origin, mut reflected) = (Bits::zeros(width), Bits::zeros(width));
        let mut kickback = Vec::new();
        let [prepared, undone, redone] =
            [self.preparation, self.undo, self.redo].map(|ops| partition.split(ops));
        for (prepare, undo, redo) in itertools::izip!(prepared, undone, redone) {
            let mut amplitudes = prepare.column(0);
            candidates.add_register(&prepare.qubits, &amplitudes);
            let is_reflected = !undo.ops.is_empty() || !redo.ops.is_empty();
            if self.iterations == 0 {
                continue;
            } else if !is_reflected && is_minus(&amplitudes) {
                kickback.push(prepare.qubits[0]);
                continue;
            }
            undo.ops.iter().for_each(|op| op.apply(&mut amplitudes));
            let state = only_state(&amplitudes)
                .filter(|_| are_inverses(&undo, &redo))
                .ok_or(Failure::Unfit("its diffuser does not undo and redo the preparation"))?;
            for (bit, qubit) in prepare.qubits.iter().enumerate() {
                origin.set(qubit.index(), state >> bit & 1 == 1);
                reflected.set(qubit.index(), is_reflected);
            }
        }
        let oracle = compile(self.oracle, &kickback, width)
            .ok_or(Failure::Unfit("its oracle is not made of flips and phases"))?;
        let reflection = compile(self.core, &kickback, width)
            .and_then(|core| reflection::phase(&core, &origin, &reflected))
            .ok_or(Failure::Unfit("its diffuser is not a reflection about the prepared state"))?;
        Ok(Search { candidates, oracle, reflection, iterations: self.iterations })
    }
}

/// The runs of `ops` that have the outlines of `pattern`, in any order.
fn windows_like(pattern: &[Op], ops: &[Op]) -> Vec<Range<usize>> {
    if pattern.is_empty() {
        return Vec::new();
    }
    let wanted = pattern.iter().map(outline).fold(0, u64::wrapping_add);
    let mut sums = vec![0_u64];
    ops.iter().enumerate().for_each(|(place, op)| sums.push(sums[place].wrapping_add(outline(op))));
    let matches = |window: &[u64]| window[pattern.len()].wrapping_sub(window[0]) == wanted;
    sums.windows(pattern.len() + 1)
        .positions(matches)
        .map(|start| start..start + pattern.len())
        .collect()
}

fn is_minus(amplitudes: &[Complex64]) -> bool {
    matches!(amplitudes, [zero, one] if (zero + one).norm() < ROUNDING)
}

/// Whether one register's ops undo the other's: op by op, or failing that as matrices.
fn are_inverses(undo: &Register, redo: &Register) -> bool {
    let cancel = |(a, b): (&Op, &Op)| {
        let [[first, off], [_, second]] =
            (a.matrix_on(a.qubits().last().unwrap()) * b.matrix_on(b.qubits().last().unwrap())).0;
        let is_scalar = off.norm() < ROUNDING && (first - second).norm() < ROUNDING;
        a.target() == b.target() && a.controls() == b.controls() && is_scalar
    };
    if undo.ops.len() == redo.ops.len() && undo.ops.iter().rev().zip(&redo.ops).all(cancel) {
        return true;
    }
    let phase = |state| {
        let mut amplitudes = undo.column(state);
        redo.ops.iter().for_each(|op| op.apply(&mut amplitudes));
        (only_state(&amplitudes) == Some(state)).then(|| Turn::of_factor(amplitudes[state]))
    };
    let size = 1 << undo.qubits.len();
    let agrees =
        |first: Turn| (1..size).all(|state| phase(state).is_some_and(|turn| turn.is_near(first)));
    (undo.ops.len() + redo.ops.len()) * size * size <= MAX_MATRIX_WORK
        && phase(0).is_some_and(agrees)
}

/// The ops as a stretch, if they are one. Flipping a qubit that is in the state |−⟩ only negates it.
fn compile(ops: &[Op], kickback: &[Qubit], width: usize) -> Option<Stretch> {
    let kick = |op| match op {
        Op::Flip { controls, target } if kickback.contains(&target) => {
            Op::Phase { controls, turn: Turn::HALF }
        }
        op => op,
    };
    let ops: Vec<_> =
        crate::analysis::simplify(ops.to_vec(), width).into_iter().map(kick).collect();
    let is_plain = |op: &Op| !op.is_branch() && !op.qubits().any(|qubit| kickback.contains(&qubit));
    ops.iter().all(is_plain).then(|| Stretch::compile(&ops))
}
