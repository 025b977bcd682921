//! Candidates, as search bits, on which a wrong oracle is likely to show it.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::model::{Comparison, Constraint, ConstraintId, FormulaBuilder, Model, Objective, Sense};
use crate::native;
use crate::verify::failure::Attempt;
use crate::verify::kernel::Claim;
use crate::verify::kernel::space::{CandidateSpace, RegisterId};

/// The work that is spent on each kind of probe, in the units of a trial's cost.
pub const WORK: u64 = 1 << 27;

/// The most other fillings that are tried for one register or one constraint.
const MAX_REFILLS: usize = 1 << 12;

/// The most sets of constraints that are dropped in turn.
const MAX_OMISSIONS: usize = 128;

/// An endless stream, the same every time.
pub fn random(space: &CandidateSpace) -> impl Iterator<Item = Vec<bool>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    std::iter::repeat_with(move || {
        space
            .bits(&space.registers.iter().map(|it| rng.random_range(..it.rows.len())).collect_vec())
    })
}

/// The candidates that differ from `centre` in one register, or within one small constraint.
pub fn neighbours<'a>(
    space: &'a CandidateSpace,
    centre: &'a [bool],
) -> impl Iterator<Item = Vec<bool>> {
    let homes = |constraint: &Constraint| {
        constraint.variables().iter().map(|&id| space.home(id).0).unique().collect_vec()
    };
    let spread =
        space.model.constraints().iter().map(homes).filter(|homes| (2..=4).contains(&homes.len()));
    space.register_ids().map(|id| vec![id]).chain(spread).flat_map(move |group: Vec<RegisterId>| {
        let codes = group.iter().map(|&id| 0..space.register(id).rows.len());
        codes.multi_cartesian_product().take(MAX_REFILLS).map(move |codes| {
            let mut neighbour = centre.to_vec();
            for (&id, code) in group.iter().zip(codes) {
                let bits = neighbour[space.register(id).bits.clone()].iter_mut();
                bits.enumerate().for_each(|(place, bit)| *bit = code >> place & 1 == 1);
            }
            neighbour
        })
    })
}

/// Sets of constraints that an oracle may fail to check: each alone, and then pairs of all-different
/// constraints, since one line of a square follows from the others.
pub fn omissions(space: &CandidateSpace) -> impl Iterator<Item = Vec<ConstraintId>> {
    let (model, is_line) = (space.model, |id: &ConstraintId| {
        matches!(space.model.constraint(*id), Constraint::AllDifferent(_))
    });
    let pairs = model.constraint_ids().filter(is_line).tuple_windows().map(|(a, b)| vec![a, b]);
    model
        .constraint_ids()
        .sorted_by_key(is_line)
        .map(|id| vec![id])
        .chain(pairs)
        .take(MAX_OMISSIONS)
}

/// The worst solution, and the best candidate that only the bound rules out, as far as a short search
/// finds them. An oracle with another bound is wrong on one of the two.
pub fn beside_bound(claim: &Claim) -> Attempt<Vec<Vec<bool>>> {
    let (space, model) = (&claim.space, claim.space.model);
    let Some((bound, objective)) = model.bound().zip(model.objective()) else { return Ok(vec![]) };
    let sense = if objective.sense == Sense::Maximize { Sense::Minimize } else { Sense::Maximize };
    let reversed = model.clone().with_objective(Objective { sense, ..objective.clone() });
    let short = negation(model, model.constraint(bound)).and_then(|negation| {
        let mut constraints = model.constraints().to_vec();
        constraints[bound.index()] = negation;
        model.with_constraints(constraints).ok()
    });
    let (limits, mut found) =
        (native::Limits { keep: 1, stop_after: None, steps: Some(1 << 26) }, vec![]);
    for model in short.into_iter().chain([reversed]) {
        let best = native::optimise(&model, &limits, claim.watch, |_| {})?.best;
        found.extend(best.and_then(|it| Some(space.bits(&space.codes(&it.values)?))));
    }
    Ok(found)
}

fn negation(model: &Model, bound: &Constraint) -> Option<Constraint> {
    match bound {
        Constraint::Clause(comparisons) => {
            let only = comparisons.iter().exactly_one().ok()?;
            Some(Constraint::Clause(vec![Comparison {
                relation: only.relation.negated(),
                ..only.clone()
            }]))
        }
        Constraint::Formula(formula) => {
            let mut builder = FormulaBuilder::new(model.variables());
            let fails = builder.include(formula).and_then(|holds| builder.not(holds)).ok()?;
            Some(Constraint::requiring(builder.formula(fails)))
        }
        _ => None,
    }
}

/// Some candidates that keep every constraint, except perhaps the `dropped` ones.
pub fn solutions(claim: &Claim, dropped: Option<&[ConstraintId]>) -> Attempt<Vec<Vec<bool>>> {
    let (space, model) = (&claim.space, claim.space.model);
    let kept = model.constraint_ids().filter(|id| dropped.is_none_or(|it| !it.contains(id)));
    let mut constraints = kept.map(|id| model.constraint(id).clone()).collect_vec();
    // The solver knows nothing of the layout, so it is held to what the layout lists.
    for register in
        space.registers.iter().filter(|it| dropped.is_some() && !it.variables.is_empty())
    {
        let rows = register.rows.iter().flatten().cloned().collect();
        constraints.push(Constraint::Table { variables: register.variables.clone(), rows });
    }
    let Ok(model) = model.with_constraints(constraints) else { return Ok(vec![]) };
    let steps = Some(if dropped.is_some() { 1 << 23 } else { 1 << 28 });
    let limits = native::Limits { keep: 256, stop_after: Some(256), steps };
    let found = native::solve(&model, &limits, claim.watch)?.found;
    Ok(found.iter().filter_map(|values| Some(space.bits(&space.codes(values)?))).collect())
}
