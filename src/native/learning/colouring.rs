//! Breaks the symmetry of a colouring, whose constraints only say that variables differ.
//!
//! With k colours, a proof that there is no colouring would be repeated for up to k! ways to name
//! them. So the variables are put in an order, in which the colours must first appear as 0, 1, 2 and
//! so on. Every solution can be renamed to exactly one such, under any subset of the constraints too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::encoding::Encoding;
use crate::model::{Claimants, Model, NormalForm, Rule, VariableId};

/// Variables that must all differ.
type Clique = SmallVec<[VariableId; 2]>;

/// If the model is a colouring, adds the clauses and returns the number of colours. They then allow
/// one of all the solutions that differ only in the colours' names.
pub(super) fn break_symmetry(model: &Model, encoding: &mut Encoding) -> Option<u32> {
    let Encoding { sat, domains, .. } = encoding;
    let ranges = model.variables().iter().map(|variable| (variable.lowest, variable.size));
    let (_, colours) = ranges.dedup().exactly_one().ok()?;
    let cliques = model.constraint_ids().map(|id| as_clique(&model.normal_form(id)));
    let cliques: Vec<_> = cliques.collect::<Option<_>>()?;

    // For each colour but the last, that an earlier variable has it or a later one.
    let mut has_appeared = vec![!sat.truth; colours - 1];
    for id in order(model, &cliques) {
        let at_least = &domains[id.index()].at_least;
        for (colour, has_appeared) in has_appeared.iter_mut().enumerate() {
            let before = std::mem::replace(has_appeared, sat.new_literal());
            sat.add([!at_least[colour + 1], before]);
            sat.add([!*has_appeared, before, at_least[colour]]);
            sat.add([*has_appeared, !before]);
            sat.add([*has_appeared, !at_least[colour]]);
        }
    }
    Some(colours as u32)
}

fn as_clique(constraint: &NormalForm) -> Option<Clique> {
    match constraint {
        NormalForm::Resources(Claimants::Numbers(variables)) => Some(Clique::from_slice(variables)),
        NormalForm::Rule(Rule::Alternatives(alternatives)) => {
            let [only] = &alternatives[..] else { return None };
            only.iter().exactly_one().ok()?.as_edge().map(Clique::from_buf)
        }
        NormalForm::Resources(Claimants::Listed(_))
        | NormalForm::Rule(Rule::Rows(_) | Rule::Formula(_)) => None,
    }
}

/// A large clique, whose colours this fixes outright, and then always the variable with the most
/// neighbours before it. Of equals it takes the one in the most constraints.
fn order(model: &Model, cliques: &[Clique]) -> Vec<VariableId> {
    let count = model.variables().len();
    let mut memberships = vec![vec![]; count];
    for clique in cliques {
        clique.iter().for_each(|id| memberships[id.index()].push(clique));
    }
    let found = model.tight_cliques();
    let known = cliques.iter().map(|it| &it[..]).filter(|it| it.len() > 2);
    let largest = known.chain(found.iter().map(|it| &it[..])).max_by_key(|it| it.len());

    let mut earlier_neighbours = vec![0; count];
    largest
        .unwrap_or_default()
        .iter()
        .for_each(|id| earlier_neighbours[id.index()] = usize::MAX / 2);
    let entry = |id: VariableId, earlier| (earlier, memberships[id.index()].len(), Reverse(id));
    let entries = model.variable_ids().map(|id| entry(id, earlier_neighbours[id.index()]));
    let mut queue: BinaryHeap<_> = entries.collect();
    let (mut order, mut is_placed) = (vec![], vec![false; count]);
    while let Some((_, _, Reverse(id))) = queue.pop() {
        if std::mem::replace(&mut is_placed[id.index()], true) {
            continue;
        }
        order.push(id);
        let neighbours = memberships[id.index()].iter().copied().flatten();
        for &neighbour in neighbours.filter(|it| !is_placed[it.index()]) {
            earlier_neighbours[neighbour.index()] += 1;
            queue.push(entry(neighbour, earlier_neighbours[neighbour.index()]));
        }
    }
    order
}
