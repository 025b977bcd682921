//! Checks a search whose diffuser undoes the preparation gate by gate, as a compiler writes it.

use itertools::Itertools;

use super::candidates::Candidates;
use super::failure::Failure;
use super::reflection;
use super::scan::Oracle;
use super::schedule::{Move, Schedule};
use super::search::{FoldedSearch, StartingState};
use super::tree::Leaves;
use crate::analysis::FlatGate;
use crate::analysis::leaves::Tree;
use crate::analysis::ops::{self, Op, ROUNDING, Turn};
use crate::analysis::recognise::Mirrored;
use crate::analysis::registers::Partition;
use crate::analysis::sliced::Stretch;
use crate::circuit::Qubit;
use crate::sim::Job;
use crate::sim::bits::Bits;

pub fn check(Mirrored { cut, opening }: &Mirrored, job: &Job) -> Result<FoldedSearch, Failure> {
    let [preparation, oracle, _, core, prepare] = cut.parts();
    let kickback = &kickback_qubits(opening, prepare, job).ok_or(Failure::NO_ITERATIONS)?;
    let preparation = job.expander.simplify(preparation);
    let tree = Tree::new(&preparation, job.width);
    let oracle =
        Stretch::compile(&as_logic(oracle, kickback, job).ok_or(Failure::BRANCHING_ORACLE)?);
    if !oracle.negated.is_empty() {
        return Err(Failure::DIRTY_ORACLE);
    }
    let mut schedule = Schedule::default();
    if cut.iterations > 0 {
        let mut reflected = Bits::zeros(job.width);
        tree.unsettled()
            .into_iter()
            .positions(|it| it)
            .for_each(|qubit| reflected.set(qubit, true));
        kickback.iter().for_each(|qubit| reflected.set(qubit.index(), false));
        let turn = as_logic(core, kickback, job)
            .and_then(|core| reflection::phase(&core, &Bits::zeros(job.width), &reflected, job))
            .ok_or(Failure::NO_REFLECTION)?;
        schedule.0.push((vec![Move::Mark(0), Move::Reflect(turn)], cut.iterations));
    }
    // Without an iteration, any circuit on a few qubits would count as one register.
    let may_factor = cut.iterations > 0 || preparation.iter().all(|op| op.qubits().count() <= 2);
    let mut partition = Partition::new(job.width);
    if !may_factor || !preparation.iter().all(|op| partition.join(op)) {
        return Ok(FoldedSearch {
            space: StartingState::Tree(Leaves::new(tree, oracle, job)?),
            schedule,
        });
    }
    let mut candidates = Candidates::new(job.width);
    for register in partition.split(&preparation) {
        candidates.add_register(&register.qubits, &register.column(0), ops::NEGLIGIBLE);
    }
    let oracle =
        (cut.iterations > 0).then(|| Oracle { stretch: oracle, inputs: candidates.clone() });
    Ok(FoldedSearch {
        space: StartingState::Product(candidates, oracle.into_iter().collect()),
        schedule,
    })
}

/// The qubits of the opening, if it leaves each in |−⟩ and the rest of the preparation avoids them.
fn kickback_qubits(opening: &[FlatGate], prepare: &[FlatGate], job: &Job) -> Option<Vec<Qubit>> {
    let mut is_prepared = vec![false; job.width];
    prepare.iter().flat_map(FlatGate::qubits).for_each(|qubit| is_prepared[qubit.index()] = true);
    let is_aside =
        |gate: &FlatGate| matches!(gate.qubits()[..], [only] if !is_prepared[only.index()]);
    opening.iter().all(is_aside).then_some(())?;

    let mut ops = Vec::new();
    opening.iter().for_each(|gate| job.expander.lower(gate, &mut ops));
    let registers = Partition::new(job.width).split(&ops).into_iter();
    let is_minus = |state: Vec<num_complex::Complex64>| (state[0] + state[1]).norm() < ROUNDING;
    let touched = registers.filter(|register| !register.ops.is_empty());
    touched.map(|register| is_minus(register.column(0)).then_some(register.qubits[0])).collect()
}

/// The gates as flips and phases, if they are. Flipping a qubit that is in |−⟩ only negates it.
fn as_logic(gates: &[FlatGate], kickback: &[Qubit], job: &Job) -> Option<Vec<Op>> {
    let kick = |op| match op {
        Op::Flip { controls, target } if kickback.contains(&target) => {
            Op::Phase { controls, turn: Turn::HALF }
        }
        op => op,
    };
    let ops = job.expander.simplify(gates).into_iter().map(kick).collect_vec();
    let is_plain = |op: &Op| !op.is_branch() && !op.qubits().any(|qubit| kickback.contains(&qubit));
    ops.iter().all(is_plain).then_some(ops)
}
