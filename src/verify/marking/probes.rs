//! Candidates on which a wrong oracle is likely to show it. No proof depends on them.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::model::Constraint;
use crate::native;
use crate::verify::space::{Candidate, RegisterId, Space};
use crate::verify::{Check, Context};

/// The most solutions that are tried, with their neighbours.
const MAX_SOLUTIONS: usize = 16;

/// The most other fillings that are tried for one register or one rule.
const MAX_REFILLS: usize = 1 << 12;

/// How much the native solver may do for one relaxed model.
const RELAXED: native::Limits =
    native::Limits { keep: 1 << 12, stop_after: Some(1 << 12), time: None, steps: Some(1 << 25) };

pub fn solutions(&Context { space, witnesses, .. }: &Context) -> Vec<Candidate> {
    witnesses.iter().filter_map(|values| space.encode(values)).take(MAX_SOLUTIONS).collect()
}

/// An endless stream, the same every time.
pub fn random(space: &Space) -> impl Iterator<Item = Candidate> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    std::iter::repeat_with(move || {
        space.registers.iter().map(|register| rng.random_range(..register.rows.len())).collect()
    })
}

/// The candidates that differ from `centre` in one register, or within one arithmetic rule.
pub fn neighbours<'a>(space: &'a Space, centre: &'a Candidate) -> impl Iterator<Item = Candidate> {
    let rules = space.model.constraints().iter().filter_map(|constraint| match constraint {
        Constraint::Arithmetic(rule) => Some(rule.variables.iter().map(|&of| space.home(of).0)),
        _ => None,
    });
    let spread = rules.map(|homes| homes.unique().collect_vec()).filter(|homes| homes.len() > 1);
    let groups = space.register_ids().map(|id| vec![id]).chain(spread);
    groups.flat_map(move |group: Vec<RegisterId>| {
        let codes = group.iter().map(|&id| 0..space.register(id).rows.len());
        codes.multi_cartesian_product().take(MAX_REFILLS).map(move |codes| {
            let mut neighbour = centre.clone();
            group.iter().zip(codes).for_each(|(id, code)| neighbour[id.index()] = code);
            neighbour
        })
    })
}

/// Candidates that keep every constraint, except perhaps those that `dropped` picks.
pub fn relaxed(
    &Context { space, watch, .. }: &Context,
    dropped: impl Fn(usize) -> bool,
) -> Check<Vec<Candidate>> {
    let kept = space.model.constraints().iter().enumerate().filter(|&(index, _)| !dropped(index));
    let mut constraints = kept.map(|(_, constraint)| constraint.clone()).collect_vec();
    // The solver knows nothing of the layout, so it is steered towards what the layout lists.
    for register in &space.registers {
        for (place, &variable) in register.variables.iter().enumerate() {
            let listed = register.rows.iter().flatten().map(|row| row[place]);
            constraints.push(Constraint::OneOf(variable, listed.sorted().dedup().collect()));
        }
    }
    let model = space.model.with_constraints(constraints).expect("the layout is in range");
    let found = native::solve(&model, &RELAXED, watch)?.found;
    Ok(found.iter().filter_map(|values| space.encode(values)).collect())
}
