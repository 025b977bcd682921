//! All-different constraints that were written pair by pair, as a graph's edges are.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Comparison, Constraint, Model, Relation, VariableId};

/// The pairs of variables that the search may look at, which bounds its time.
const EFFORT: usize = 1 << 22;

/// Among fewer variables, counting shows nothing that is not soon found pair by pair.
const MIN_SIZE: usize = 5;

impl Comparison {
    /// The two variables, the lower first, if all that it says is that their numbers differ.
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        let Self { terms, relation: Relation::NotEqual, bound: 0 } = self else { return None };
        let [(a, first), (b, second)] = terms[..] else { return None };
        (first == -second).then_some([a, b])
    }
}

impl Constraint {
    pub fn as_edge(&self) -> Option<[VariableId; 2]> {
        let Self::Clause(comparisons) = self else { return None };
        comparisons.iter().exactly_one().ok()?.as_edge()
    }
}

impl Model {
    /// Sets of variables, each in order, with an edge between every two and no number to spare.
    /// They are found greedily, so there may be more.
    pub fn tight_cliques(&self) -> Vec<Vec<VariableId>> {
        let edges = self.constraints.iter().filter_map(Constraint::as_edge).collect_vec();
        if edges.len() < MIN_SIZE * (MIN_SIZE - 1) / 2 {
            return vec![];
        }
        let mut neighbours = vec![BTreeSet::new(); self.variables.len()];
        for &[a, b] in &edges {
            neighbours[a.index()].insert(b);
            neighbours[b.index()].insert(a);
        }
        let mut graph = Graph { neighbours, covered: FxHashSet::default(), effort_left: EFFORT };
        let mut cliques = vec![];
        for edge in edges {
            let numbers = edge.iter().map(|&id| self.variable(id).size).fold(MIN_SIZE, usize::max);
            let clique = graph.grow(edge, numbers).filter(|it| self.number_count(it) <= it.len());
            if let Some(clique) = clique {
                graph.covered.extend(clique.iter().copied().array_combinations::<2>());
                cliques.push(clique);
            }
        }
        cliques
    }

    fn number_count(&self, variables: &[VariableId]) -> usize {
        let ranges = variables.iter().map(|&id| self.variable(id));
        ranges.flat_map(|it| it.lowest..=it.highest()).unique().count()
    }
}

struct Graph {
    neighbours: Vec<BTreeSet<VariableId>>,
    /// The edges of the cliques so far.
    covered: FxHashSet<[VariableId; 2]>,
    effort_left: usize,
}

impl Graph {
    /// A clique of at least `size` through an edge that none covers yet.
    fn grow(&mut self, edge: [VariableId; 2], size: usize) -> Option<Vec<VariableId>> {
        if self.covered.contains(&edge) {
            return None;
        }
        let [a, b] = edge.map(|id| &self.neighbours[id.index()]);
        self.effort_left = self.effort_left.checked_sub(a.len().min(b.len()))?;
        let (mut clique, mut candidates) =
            (edge.to_vec(), a.intersection(b).copied().collect_vec());
        while clique.len() + candidates.len() >= size {
            self.effort_left = self.effort_left.checked_sub(candidates.len().pow(2))?;
            let is_new = |edge| !self.covered.contains(&edge);
            if !extend_clique(&mut clique, &mut candidates, &self.neighbours, is_new) {
                return Some(clique.into_iter().sorted().collect());
            }
        }
        None
    }
}

/// Adds the candidate that leaves the most to choose from, and then the most new edges. Returns
/// whether there was one.
pub fn extend_clique(
    clique: &mut Vec<VariableId>,
    candidates: &mut Vec<VariableId>,
    neighbours: &[BTreeSet<VariableId>],
    is_new: impl Fn([VariableId; 2]) -> bool,
) -> bool {
    let promise = |&next: &VariableId| {
        let left = candidates.iter().filter(|id| neighbours[next.index()].contains(id));
        let new = clique.iter().filter(|&&id| is_new([next.min(id), next.max(id)]));
        (left.count(), new.count())
    };
    let Some(next) = candidates.iter().copied().max_by_key(promise) else { return false };
    candidates.retain(|id| neighbours[next.index()].contains(id));
    clique.push(next);
    true
}
