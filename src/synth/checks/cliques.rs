//! Pairs of variables that must differ, seen as a graph.
//!
//! A clique with as many numbers as variables is a line, and is checked by parity. The other edges
//! compare bits. A triangle has 0, 1 or 3 broken edges, so one flag can hold the XOR of all three,
//! or of two if the third is checked elsewhere.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::lines;
use super::sums::{Keys, SumCheck};
use crate::model::{BoundedSum, ConstraintId, VariableId, extend_clique};
use crate::synth::Level;
use crate::synth::network::{Network, Signal};
use crate::synth::schedule::{Check, price_alone, price_swept};
use crate::synth::script::{Stage, Subject};
use crate::synth::space::Space;
use crate::{Result, Watch};

/// The pairs of variables that the search for cliques may look at. It bounds the time to compile.
const EFFORT: usize = 1 << 22;

/// The lower variable comes first.
type Pair = [VariableId; 2];

pub struct Graph<'a> {
    space: &'a Space<'a>,
    edges: BTreeMap<Pair, Edge>,
    neighbours: Vec<BTreeSet<VariableId>>,
    effort_left: usize,
}

#[derive(Default)]
struct Edge {
    constraints: Vec<ConstraintId>,
    is_checked: bool,
}

fn pair(a: VariableId, b: VariableId) -> Pair {
    [a.min(b), a.max(b)]
}

/// The cheapest signal for two variables being equal, and its price.
pub fn clash(space: &Space, network: &mut Network, pair: Pair) -> (usize, Signal) {
    let differ = SumCheck::new(space, BoundedSum::differing(pair));
    let cubes = match differ.as_parity() {
        Some(holds) => vec![vec![!holds]],
        None => Keys::ALL.iter().filter_map(|&keys| differ.equal_bits(keys)).dedup().collect(),
    };
    let priced = cubes.into_iter().map(|cube| {
        let clash = network.all_of(cube);
        (price_alone(space, network, !clash), clash)
    });
    priced.min_by_key(|(price, _)| *price).expect("two registers can be compared")
}

impl<'a> Graph<'a> {
    pub fn new(space: &'a Space) -> Self {
        let neighbours = vec![BTreeSet::new(); space.model.variables().len()];
        Self { space, edges: BTreeMap::new(), neighbours, effort_left: EFFORT }
    }

    pub fn add(&mut self, [a, b]: [VariableId; 2], constraint: ConstraintId) {
        self.edges.entry(pair(a, b)).or_default().constraints.push(constraint);
        self.neighbours[a.index()].insert(b);
        self.neighbours[b.index()].insert(a);
    }

    /// The parities of the cliques that are cheaper so than edge by edge.
    pub fn check_lines(&mut self, network: &mut Network, watch: &dyn Watch) -> Result<Vec<Check>> {
        let mut checks = vec![];
        for seed in self.edges.keys().copied().collect_vec() {
            watch.checkpoint()?;
            let Some(clique) = self.line_through(seed) else { continue };
            let pairs = clique.iter().array_combinations().map(|[&a, &b]| pair(a, b)).collect_vec();
            let names = clique.iter().map(|&id| &self.space.model.variable(id).name).join(" ");
            let subject = self.subject(&pairs, format!("among {names}, "));
            let line = self.space.occurrences(&clique, self.open_numbers(&clique));
            let Some(line) = line else { continue };
            let parities = lines::checks(self.space, network, &line, &subject, Level::Optimised);
            let open = pairs.iter().filter(|&pair| !self.edges[pair].is_checked).count();
            self.effort_left = self.effort_left.saturating_sub(64 * pairs.len());
            let by_edges = open * clash(self.space, network, seed).0;
            if price_swept(self.space, network, &parities, watch)? < by_edges {
                self.mark(&pairs);
                checks.extend(
                    parities.into_iter().map(|it| Check { label: Stage::Cliques.into(), ..it }),
                );
            }
        }
        Ok(checks)
    }

    /// The checks of the edges that are left.
    pub fn check_edges(mut self, network: &mut Network, watch: &dyn Watch) -> Result<Vec<Check>> {
        let mut checks = vec![];
        for edge in self.elimination_order() {
            watch.checkpoint()?;
            if !self.edges[&edge].is_checked {
                let sides = self.triangle_on(edge).unwrap_or_else(|| vec![edge]);
                checks.push(self.check_together(network, &sides));
                self.mark(&sides);
            }
        }
        Ok(checks)
    }

    /// The edges, so that each variable but one is done with before some neighbour. Its last edge
    /// can then be compared on its own wires, which need no restoring.
    fn elimination_order(&self) -> Vec<Pair> {
        let (mut ranks, mut found) = (vec![None; self.neighbours.len()], vec![]);
        for root in self.space.model.variable_ids() {
            let mut open = vec![root];
            while let Some(variable) = open.pop() {
                if ranks[variable.index()].is_none() {
                    ranks[variable.index()] = Some(found.len());
                    found.push(variable);
                    open.extend(&self.neighbours[variable.index()]);
                }
            }
        }
        let rank = |edge: &Pair| Reverse(edge.map(|id| ranks[id.index()]).into_iter().max());
        self.edges.keys().copied().sorted_by_key(rank).collect()
    }

    fn common_neighbours(&mut self, [a, b]: Pair) -> Vec<VariableId> {
        let [a, b] = [a, b].map(|id| &self.neighbours[id.index()]);
        self.effort_left = self.effort_left.saturating_sub(a.len().min(b.len()));
        if self.effort_left == 0 { vec![] } else { a.intersection(b).copied().collect() }
    }

    /// Grows an unchecked edge into a clique with as many numbers as variables, if it can.
    fn line_through(&mut self, seed: Pair) -> Option<Vec<VariableId>> {
        if self.edges[&seed].is_checked {
            return None;
        }
        let (mut clique, mut candidates) = (seed.to_vec(), self.common_neighbours(seed));
        loop {
            let numbers = self.open_numbers(&clique).len();
            if numbers <= clique.len() || numbers > clique.len() + candidates.len() {
                return (numbers == clique.len()).then_some(clique);
            }
            self.effort_left = self.effort_left.checked_sub(candidates.len().pow(2))?;
            let is_new = |edge| !self.edges[&edge].is_checked;
            if !extend_clique(&mut clique, &mut candidates, &self.neighbours, is_new) {
                return None;
            }
        }
    }

    fn open_numbers(&self, variables: &[VariableId]) -> Vec<i64> {
        variables.iter().flat_map(|&id| self.space.numbers(id)).sorted().dedup().collect()
    }

    /// The unchecked sides of the triangle on an edge that has most, if it has two or three.
    fn triangle_on(&mut self, [a, b]: Pair) -> Option<Vec<Pair>> {
        let corners = self.common_neighbours([a, b]).into_iter();
        let sides = corners.map(|corner| {
            let sides = [[a, b], pair(a, corner), pair(b, corner)].into_iter();
            sides.filter(|side| !self.edges[side].is_checked).collect_vec()
        });
        sides.filter(|sides| sides.len() > 1).min_by_key(|sides| Reverse(sides.len()))
    }

    fn check_together(&self, network: &mut Network, sides: &[Pair]) -> Check {
        let clashes = sides.iter().map(|&side| clash(self.space, network, side).1).collect_vec();
        let mut passes = !network.odd(clashes);
        if let Some(short) = self.determinant(network, sides) {
            passes =
                std::cmp::min_by_key(passes, short, |&it| price_alone(self.space, network, it));
        }
        let name = |id: &VariableId| &self.space.model.variable(*id).name;
        let is_own = |id: &ConstraintId| self.space.model.constraint(*id).variables().len() == 2;
        let mut subject = self.subject(sides, String::new());
        let mut details = vec![];
        if !subject.constraints.iter().all(is_own) {
            details.extend(sides.iter().map(|&side| self.space.say_differ(side)));
        }
        if let [first, second] = sides {
            let ends = [first, second].into_iter().flatten();
            let ends = ends.filter(|id| !(first.contains(id) && second.contains(id)));
            details.push(format!("given that {} differ", ends.map(name).join(" and ")));
        }
        subject.detail = details.join(", ");
        Check::new(passes, Stage::Constraints, subject)
    }

    /// Among four numbers, a, b and c differ exactly if a ⊕ b and a ⊕ c are linearly independent.
    /// That takes two Toffolis for three edges.
    fn determinant(&self, network: &mut Network, sides: &[Pair]) -> Option<Signal> {
        let corners = sides.iter().flatten().copied().unique().collect_vec();
        let numbers = self.open_numbers(&corners);
        let (&[a, b, c], 3, 4) = (&corners[..], sides.len(), numbers.len()) else { return None };
        let bit = |id: VariableId, bit: usize| {
            let place = |value| numbers.binary_search(&self.space.model.variable(id).number(value));
            self.space.test(id, |value| place(value).is_ok_and(|place| place >> bit & 1 == 1))
        };
        let terms = [0, 1].map(|at| {
            network.all_of([&bit(a, at) ^ &bit(b, at), &bit(a, 1 - at) ^ &bit(c, 1 - at)])
        });
        Some(network.odd(terms))
    }

    fn subject(&self, pairs: &[Pair], detail: String) -> Subject {
        let constraints = pairs.iter().flat_map(|pair| &self.edges[pair].constraints);
        let constraints = constraints.copied().sorted().dedup().collect();
        Subject { constraints, ..Subject::other(detail) }
    }

    fn mark(&mut self, pairs: &[Pair]) {
        for pair in pairs {
            self.edges.get_mut(pair).expect("it is an edge").is_checked = true;
        }
    }
}
