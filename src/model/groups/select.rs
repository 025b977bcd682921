//! Chooses which constraints become groups.
//!
//! Each cage does, unless an earlier one has one of its variables. Of the other constraints, those
//! that shrink the search space most for each of their variables go first. Such a group must at
//! least halve its variables' combinations, since a looser one saves less than its lookups cost. It
//! holds at most half of the variables that are tied to it, so that listing it solves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::givens::{Givens, is_filter, listable};
use super::group::Group;
use super::lister::Lister;
use crate::model::{Constraint, ConstraintId, Model, VariableId};

/// Groups that share no variable, each with the constraint that it came from, in that order.
pub(super) fn select(
    model: &Model,
    givens: &Givens,
    limit: impl Fn(&Constraint) -> usize,
    wanted: impl Fn(&Group) -> bool,
) -> Vec<(ConstraintId, Group)> {
    let mut selection = Selection {
        model,
        givens,
        lister: Lister::new(model, givens),
        is_grouped: vec![false; model.variables().len()],
        groups: vec![],
    };
    let mut others = vec![];
    for (id, constraint) in listable(model) {
        if let Constraint::Arithmetic(rule) = constraint {
            if selection.are_free(&rule.variables)
                && let Some(group) = selection.lister.cage(rule, limit(constraint)).filter(&wanted)
            {
                selection.take(id, group);
            }
        } else if selection.is_candidate(constraint) && limit(constraint) > 0 {
            others.push(id);
        }
    }
    if !others.is_empty() {
        selection.take_tightest(&others, limit, wanted);
        selection.groups.sort_by_key(|(id, _)| *id);
    }
    selection.groups
}

struct Selection<'a> {
    model: &'a Model,
    givens: &'a Givens,
    lister: Lister<'a>,
    is_grouped: Vec<bool>,
    groups: Vec<(ConstraintId, Group)>,
}

impl Selection<'_> {
    fn are_free(&self, variables: &[VariableId]) -> bool {
        variables.iter().all(|id| !self.is_grouped[id.index()])
    }

    fn take(&mut self, source: ConstraintId, group: Group) {
        group.variables().iter().for_each(|id| self.is_grouped[id.index()] = true);
        self.groups.push((source, group));
    }

    fn open_count(&self, id: &VariableId) -> usize {
        self.givens.open[id.index()].len()
    }

    /// A permutation that no given has narrowed is left to its parities, which are cheap.
    /// A formula is left to gates, since listing `x * y == 143` would be factoring.
    fn is_candidate(&self, constraint: &Constraint) -> bool {
        let variables = match constraint {
            Constraint::AllDifferent(variables) => variables,
            Constraint::Formula(_) => return false,
            _ => return is_filter(constraint),
        };
        let is_whole = |id| {
            self.model.variable(id).size == variables.len()
                && self.open_count(&id) == variables.len()
        };
        !variables.iter().copied().all(is_whole)
    }

    fn take_tightest(
        &mut self,
        candidates: &[ConstraintId],
        limit: impl Fn(&Constraint) -> usize,
        wanted: impl Fn(&Group) -> bool,
    ) {
        let tied = self.tied_counts();
        let list = |selection: &mut Self, id: ConstraintId| {
            let source = selection.model.constraint(id);
            let variables = selection.members(source);
            if variables.len() < 2 || 2 * variables.len() > tied[variables[0].index()] {
                return None;
            }
            let group = selection.lister.general(source, &variables, limit(source))?;
            Some((selection.gain(&group).filter(|_| wanted(&group))?, group))
        };
        let mut listed = vec![None; candidates.len()];
        let mut queue: BinaryHeap<_> =
            (0..candidates.len()).map(|at| (u64::MAX, Reverse(at))).collect();
        while let Some((_, Reverse(at))) = queue.pop() {
            match listed[at].take().filter(|group: &Group| self.are_free(group.variables())) {
                Some(group) => self.take(candidates[at], group),
                None => {
                    if let Some((gain, group)) = list(self, candidates[at]) {
                        listed[at] = Some(group);
                        queue.push((gain, Reverse(at)));
                    }
                }
            }
        }
    }

    /// The variables that a constraint would group. Any part of an all-different is one too. A
    /// variable that only the givens have forced stays out, so that gates work out its effect.
    fn members(&self, source: &Constraint) -> Vec<VariableId> {
        let is_available =
            |id: &VariableId| !self.is_grouped[id.index()] && self.open_count(id) > 1;
        let (available, rest): (Vec<_>, Vec<_>) =
            self.givens.unknowns(source).into_iter().partition(is_available);
        if rest.is_empty() || !is_filter(source) { available } else { vec![] }
    }

    /// The bits of search space saved for each variable, in millionths, if it saves one in all.
    fn gain(&self, group: &Group) -> Option<u64> {
        let blind: f64 = group.variables().iter().map(|id| self.open_count(id) as f64).product();
        let shrinkage = blind / group.option_count().max(1) as f64;
        let gain = libm::log2(shrinkage) / group.variables().len() as f64;
        (shrinkage >= 2.0).then_some((gain * 1e6) as u32 as u64)
    }

    /// For each undecided variable, how many a chain of constraints ties it to, itself included.
    fn tied_counts(&self) -> Vec<usize> {
        let mut sets = UnionFind::<usize>::new(self.is_grouped.len());
        for constraint in self.model.constraints() {
            let undecided = constraint.variables().into_iter().filter(|id| self.open_count(id) > 1);
            for (a, b) in undecided.tuple_windows() {
                sets.union(a.index(), b.index());
            }
        }
        let labels = sets.into_labeling();
        let counts = labels.iter().counts();
        labels.iter().map(|label| counts[label]).collect()
    }
}
