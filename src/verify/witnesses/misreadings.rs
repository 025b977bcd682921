//! Says which other puzzle a wrong oracle is right for, or else how it errs, by running it on every
//! candidate.

use itertools::Itertools;

use crate::analysis::ops::Turn;
use crate::model::{ConstraintId, Objective, VariableId};
use crate::verify::failure::Misreading;
use crate::verify::kernel::Claim;
use crate::verify::kernel::marker::Marker;
use crate::verify::kernel::space::CandidateSpace;
use crate::verify::kernel::trial::Trial;

const MAX_CANDIDATES: u32 = 1 << 18;

/// The most work, in the units of a trial's cost.
const MAX_WORK: u64 = 1 << 31;

struct Candidate {
    bits: Vec<bool>,
    phase: Turn,
    /// The constraints that it breaks, or `None` if a value is out of range.
    broken: Option<Vec<ConstraintId>>,
}

impl Candidate {
    fn is_solution(&self) -> bool {
        self.broken.as_ref().is_some_and(Vec::is_empty)
    }
}

pub fn find(oracle: &Marker, claim: &Claim) -> Option<Misreading> {
    let (space, model) = (&claim.space, claim.space.model);
    let work = space.size() * Trial::cost(oracle, space);
    (space.size() <= MAX_CANDIDATES.into() && work <= MAX_WORK.into()).then_some(())?;
    let (mut trial, mut candidates) = (Trial::new(oracle, claim), vec![]);
    for batch in &space.candidates().chunks(64) {
        let batch = batch.collect_vec();
        let phases = trial.phases(&batch).ok()?;
        candidates.extend(batch.into_iter().zip(phases).map(|(bits, phase)| {
            let broken = space.values(&bits).map(|values| {
                let is_broken = |&id: &_| !model.constraint(id).holds(model.variables(), &values);
                model.constraint_ids().filter(is_broken).collect()
            });
            Candidate { bits, phase, broken }
        }));
    }
    let is_same = |a: Turn, b: Turn| (a - b).radians().abs() <= trial.tolerance();
    let marks_exactly = |is_due: &dyn Fn(&Candidate) -> bool| {
        candidates.iter().find(|it| is_due(it)).is_some_and(|first| {
            candidates.iter().all(|it| is_same(it.phase, first.phase) == is_due(it))
        })
    };

    if candidates.iter().all(|it| is_same(it.phase, candidates[0].phase)) {
        return Some(Misreading::MarksNothing);
    }
    let reversed = |bits: &[bool]| bits.iter().rev().copied().collect_vec();
    let each_reversed = |bits: &[bool]| {
        space.registers.iter().flat_map(|it| reversed(&bits[it.bits.clone()])).collect_vec()
    };
    if marks_exactly(&|it| space.is_solution(&each_reversed(&it.bits))) {
        return Some(Misreading::ReversesEachVariable);
    }
    if marks_exactly(&|it| space.is_solution(&reversed(&it.bits))) {
        return Some(Misreading::ReversesAllBits);
    }
    let negates = |&id: &ConstraintId| marks_exactly(&|it| it.broken.as_deref() == Some(&[id]));
    if let Some(id) = model.constraint_ids().find(negates) {
        return Some(Misreading::Negates(id));
    }
    if let Some((id, Objective { sense, formula })) = model.bound().zip(model.objective()) {
        let objective = |it: &Candidate| {
            let is_feasible = it.broken.as_ref()?.iter().all(|&broken| broken == id);
            let values = space.values(&it.bits).filter(|_| is_feasible)?;
            Some(formula.evaluate(model.variables(), &values))
        };
        let meets = |value: i64, bound: i64| sense.relation().holds(value, bound);
        let values = || candidates.iter().filter_map(|it| Some((objective(it)?, it.phase)));
        let (_, marked) = values().reduce(|a, b| if meets(a.0, b.0) { a } else { b })?;
        let reached = values().filter(|it| is_same(it.1, marked)).map(|it| it.0);
        let bound = reached.reduce(|a, b| if meets(a, b) { b } else { a })?;
        let is_due = |it: &Candidate| objective(it).is_some_and(|value| meets(value, bound));
        let differs = |it: &Candidate| is_due(it) != it.is_solution();
        let is_bounded = values().any(|it| !meets(it.0, bound));
        if is_bounded && candidates.iter().any(differs) && marks_exactly(&is_due) {
            return Some(Misreading::Bounds(bound));
        }
    }
    let (solutions, others): (Vec<_>, Vec<_>) = candidates.iter().partition(|it| it.is_solution());
    let (solution, other) = (solutions.first()?, others.first()?);
    if others.iter().all(|it| is_same(it.phase, other.phase)) {
        let marked = solutions.iter().filter(|it| !is_same(it.phase, other.phase)).count();
        let solutions = solutions.len();
        return (marked < solutions).then_some(Misreading::MarksTooFew { marked, solutions });
    }
    let extra = others.into_iter().filter(|it| is_same(it.phase, solution.phase)).collect_vec();
    let broken = extra.iter().filter_map(|it| it.broken.clone());
    let broken = broken.flatten().unique().sorted().collect_vec();
    let keeps_the_rest = |it: &Candidate| {
        it.broken.as_ref().is_some_and(|own| own.iter().all(|id| broken.contains(id)))
    };
    if (1..model.constraints().len()).contains(&broken.len()) && marks_exactly(&keeps_the_rest) {
        return Some(Misreading::Omits(broken));
    }
    // A global phase is free, so the solutions count as marked only if most candidates lack their phase.
    let is_rare = 2 * (solutions.len() + extra.len()) <= candidates.len();
    (is_rare && solutions.iter().all(|it| is_same(it.phase, solution.phase))).then_some(())?;
    match extra.iter().find_map(|it| out_of_range(space, &it.bits)) {
        Some(variable) => Some(Misreading::IgnoresRange(variable)),
        None => (!broken.is_empty()).then_some(Misreading::Loosens(broken)),
    }
}

/// The first variable to which the bits give no value.
fn out_of_range(space: &CandidateSpace, bits: &[bool]) -> Option<VariableId> {
    let mut rows = space.registers.iter().zip(space.rows(bits)?);
    rows.find_map(|(register, row)| register.variables.first().copied().filter(|_| row.is_none()))
}
