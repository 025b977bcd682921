//! Runs ops on chosen candidates, and compares what happens with the model.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Defect;
use super::graph::Literal;
use super::trace::Trace;
use crate::circuit::{Angle, Qubit};
use crate::verify::op::Op;
use crate::verify::phase::{Phase, Precision};
use crate::verify::space::Candidate;
use crate::verify::sparse::{State, basis_state};
use crate::verify::{Check, Context, Stop};

/// Candidates of one batch, a bit for each.
type Lanes = u64;

/// The phase of each set of lanes, or the first lane that does not come back as it was.
type Effects = Result<Vec<(Lanes, Phase)>, (Defect, usize)>;

/// A way to run candidates.
#[derive(Clone, Copy)]
pub enum Runner<'a> {
    /// 64 at a time, with exact phases.
    Traced(&'a Trace),
    /// One at a time, with rounding. This is for ops that branch.
    Simulated(&'a [Op]),
}

/// The phases seen so far.
pub struct Trial<'a> {
    context: &'a Context<'a>,
    /// That of the candidates that are no solutions.
    pub plain: Option<Phase>,
    /// That of the solutions, and one of them.
    marked: Option<(Phase, Candidate)>,
}

impl<'a> Trial<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, plain: None, marked: None }
    }

    /// The phase of the solutions relative to the rest, if both kinds have been seen.
    pub fn phase(&self) -> Option<Phase> {
        Some(&self.marked.as_ref()?.0 - self.plain.as_ref()?)
    }

    /// The first of `candidates` on which the ops go wrong.
    pub fn run(
        &mut self,
        runner: Runner,
        candidates: impl Iterator<Item = Candidate>,
    ) -> Check<Option<(Defect, Candidate)>> {
        for batch in &candidates.chunks(Lanes::BITS as usize) {
            self.context.watch.checkpoint()?;
            let batch = batch.collect_vec();
            let (effects, precision) = match runner {
                Runner::Traced(trace) => (self.evaluate(trace, &batch), self.context.precision),
                Runner::Simulated(ops) => (self.simulate(ops, &batch)?, Precision::Rounded),
            };
            let defect = match effects {
                Ok(phases) => self.judge(phases, &batch, precision),
                Err((defect, lane)) => Some((defect, batch[lane].clone())),
            };
            if defect.is_some() {
                return Ok(defect);
            }
        }
        Ok(None)
    }

    fn evaluate(&self, trace: &Trace, batch: &[Candidate]) -> Effects {
        let space = self.context.space;
        let mut inputs = vec![0; space.width()];
        for (lane, candidate) in batch.iter().enumerate() {
            for (input, bit) in inputs.iter_mut().zip(space.bits(candidate)) {
                *input |= Lanes::from(bit) << lane;
            }
        }
        let (value, all) =
            (trace.graph.evaluate(&inputs), Lanes::MAX >> (Lanes::BITS as usize - batch.len()));
        let changes = trace.changes.iter().map(|&(qubit, differs)| (qubit, value(differs) & all));
        let changed = changes.filter(|&(_, lanes)| lanes != 0);
        if let Some((qubit, lanes)) = changed.min_by_key(|&(_, lanes)| first(lanes)) {
            return Err((Defect::Changes(qubit), first(lanes)));
        }

        let mut classes = vec![(all, Phase::default())];
        for (&node, turn) in &trace.phases {
            let turned = if node == Literal::TRUE.node { all } else { value(node.into()) };
            let moved = classes.iter().filter(|(lanes, _)| lanes & turned != 0);
            let moved = moved.map(|(lanes, phase)| (lanes & turned, phase + turn)).collect_vec();
            classes.iter_mut().for_each(|(lanes, _)| *lanes &= !turned);
            classes.retain(|&(lanes, _)| lanes != 0);
            moved.into_iter().for_each(|class| join(&mut classes, class, Precision::Exact));
        }
        Ok(classes)
    }

    fn simulate(&self, ops: &[Op], batch: &[Candidate]) -> Check<Effects> {
        let mut classes = vec![];
        for (lane, candidate) in batch.iter().enumerate() {
            self.context.watch.checkpoint()?;
            let start = basis_state(self.context.space.bits(candidate));
            let state = State::basis(start.clone()).after(ops).ok_or_else(|| {
                Stop::Undecided(
                    "gates that should keep basis states make a vast superposition".into(),
                )
            })?;
            let end = state.likeliest();
            let Some(factor) = state.factor_from(&State::basis(end.clone())) else {
                return Ok(Err((Defect::Branches, lane)));
            };
            if let Some(qubit) = (start ^ end).trailing_zeros() {
                return Ok(Err((Defect::Changes(Qubit(qubit as u32)), lane)));
            }
            join(
                &mut classes,
                (1 << lane, Angle::Radians(factor.arg()).into()),
                Precision::Rounded,
            );
        }
        Ok(Ok(classes))
    }

    fn judge(
        &mut self,
        mut classes: Vec<(Lanes, Phase)>,
        batch: &[Candidate],
        precision: Precision,
    ) -> Option<(Defect, Candidate)> {
        let solutions =
            batch.iter().positions(|candidate| self.context.space.is_solution(candidate));
        let solutions: Lanes = solutions.map(|lane| 1 << lane).sum();
        let blame = |defect, lanes| Some((defect, batch[first(lanes)].clone()));
        // A global phase is free, so the commonest one is taken to be right.
        classes.sort_by_key(|(lanes, phase)| {
            (Reverse((lanes & !solutions).count_ones()), !phase.is_zero())
        });
        for (lanes, phase) in classes {
            if lanes & !solutions != 0 {
                let plain = self.plain.get_or_insert_with(|| phase.clone());
                if !precision.same(plain, &phase) {
                    return blame(Defect::Marks(&phase - plain), lanes & !solutions);
                }
            }
            if lanes & solutions != 0 {
                let solution = &batch[first(lanes & solutions)];
                let (marked, earlier) =
                    self.marked.get_or_insert_with(|| (phase.clone(), solution.clone()));
                if !precision.same(marked, &phase) {
                    let is_plain = |phase| {
                        self.plain.as_ref().is_some_and(|plain| precision.same(plain, phase))
                    };
                    return Some(match (is_plain(marked), is_plain(&phase)) {
                        (true, _) => (Defect::Misses, earlier.clone()),
                        (_, true) => (Defect::Misses, solution.clone()),
                        _ => (Defect::Uneven(&phase - marked), solution.clone()),
                    });
                }
            }
        }
        let ((marked, solution), plain) = (self.marked.as_ref()?, self.plain.as_ref()?);
        precision.same(marked, plain).then(|| (Defect::Misses, solution.clone()))
    }
}

fn first(lanes: Lanes) -> usize {
    lanes.trailing_zeros() as usize
}

fn join(classes: &mut Vec<(Lanes, Phase)>, (lanes, phase): (Lanes, Phase), precision: Precision) {
    match classes.iter_mut().find(|(_, other)| precision.same(other, &phase)) {
        Some((others, _)) => *others |= lanes,
        None => classes.push((lanes, phase)),
    }
}
