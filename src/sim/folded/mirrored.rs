//! Searches whose diffuser undoes the preparation gate by gate, as a compiler writes them.

use itertools::Itertools;

use super::candidates::Candidates;
use super::failure::Failure;
use super::reflection;
use super::scan::Oracle;
use super::schedule::{Move, Schedule};
use super::search::{Search, Space};
use super::tree::Leaves;
use crate::analysis::cut::Cut;
use crate::analysis::leaves::Tree;
use crate::analysis::ops::{self, Op, ROUNDING, Turn};
use crate::analysis::registers::Partition;
use crate::analysis::sliced::Stretch;
use crate::analysis::{self, Step};
use crate::circuit::Qubit;
use crate::sim::Job;
use crate::sim::bits::Bits;

pub fn simplify(steps: &[Step], job: &Job) -> Vec<Op> {
    let mut ops = Vec::new();
    steps.iter().for_each(|step| job.expander.lower(step, &mut ops));
    analysis::simplify(ops, job.width)
}

/// Checks a [mirrored](Cut::is_mirrored) cut, if it starts with the gates that each iteration ends with.
pub fn search(cut: &Cut, job: &Job) -> Option<Result<Search, Failure>> {
    let kickback = kickback_qubits(cut, job)?;
    Some(check(cut, &kickback, job))
}

fn check(cut: &Cut, kickback: &[Qubit], job: &Job) -> Result<Search, Failure> {
    let preparation = simplify(cut.preparation, job);
    let tree = Tree::new(&preparation, job.width);
    let oracle = compile(cut.oracle, kickback, job).ok_or(Failure::BRANCHING_ORACLE)?;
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
        let turn = compile(cut.core, kickback, job)
            .and_then(|core| {
                reflection::phase(&core, &Bits::zeros(job.width), &reflected, job.watch)
            })
            .ok_or(Failure::NO_REFLECTION)?;
        schedule.0.push((vec![Move::Mark(0), Move::Reflect(turn)], cut.iterations));
    }
    // Without an iteration, any circuit on a few qubits would count as one register.
    let may_factor = cut.iterations > 0 || preparation.iter().all(|op| op.qubits().count() <= 2);
    let mut partition = Partition::new(job.width);
    if !may_factor || !preparation.iter().all(|op| partition.join(op)) {
        return Ok(Search { space: Space::Tree(Leaves::new(tree, oracle, job)?), schedule });
    }
    let mut candidates = Candidates::new(job.width);
    for register in partition.split(&preparation) {
        candidates.add_register(&register.qubits, &register.column(0), ops::NEGLIGIBLE);
    }
    let oracle =
        (cut.iterations > 0).then(|| Oracle { stretch: oracle, inputs: candidates.clone() });
    Ok(Search { space: Space::Product(candidates, oracle.into_iter().collect()), schedule })
}

/// The qubits that only the opening preparation touches, if it leaves each of them in |−⟩ and is
/// otherwise the same as the later ones.
fn kickback_qubits(cut: &Cut, job: &Job) -> Option<Vec<Qubit>> {
    let mut is_prepared = vec![false; job.width];
    cut.prepare.iter().flat_map(Step::qubits).for_each(|qubit| is_prepared[qubit.index()] = true);
    let is_extra = |step: &&Step| matches!(step.qubits()[..], [only] if !is_prepared[only.index()]);
    cut.preparation.iter().filter(|step| !is_extra(step)).eq(cut.prepare).then_some(())?;

    let mut ops = Vec::new();
    cut.preparation.iter().filter(is_extra).for_each(|step| job.expander.lower(step, &mut ops));
    let registers = Partition::new(job.width).split(&ops).into_iter();
    let is_minus = |state: Vec<num_complex::Complex64>| (state[0] + state[1]).norm() < ROUNDING;
    let touched = registers.filter(|register| !register.ops.is_empty());
    touched.map(|register| is_minus(register.column(0)).then_some(register.qubits[0])).collect()
}

/// The steps as a stretch, if they are one. Flipping a qubit that is in |−⟩ only negates it.
fn compile(steps: &[Step], kickback: &[Qubit], job: &Job) -> Option<Stretch> {
    let kick = |op| match op {
        Op::Flip { controls, target } if kickback.contains(&target) => {
            Op::Phase { controls, turn: Turn::HALF }
        }
        op => op,
    };
    let ops = simplify(steps, job).into_iter().map(kick).collect_vec();
    let is_plain = |op: &Op| !op.is_branch() && !op.qubits().any(|qubit| kickback.contains(&qubit));
    ops.iter().all(is_plain).then(|| Stretch::compile(&ops))
}
