//! An upper bound on a sum, as a decision diagram (Abío and Stuckey, "Encoding linear constraints
//! into SAT", 2014).
//!
//! There is a layer for each term. A node says that this term and the later ones add up to at most
//! the node's *slack*.

use std::cmp::Reverse;
use std::ops::Range;

use batsat::Lit;
use itertools::Itertools;

use super::sat::Sat;
use super::term::Term;

pub(super) struct Diagram<'a> {
    /// There are none if the bound always holds.
    layers: Vec<Layer<'a>>,
}

struct Layer<'a> {
    term: &'a Term<'a>,
    /// The term's distinct weights, in order.
    weights: Vec<i64>,
    /// The most that the later terms can add.
    rest: i64,
    /// One for each node, in order.
    slacks: Vec<i64>,
}

impl<'a> Diagram<'a> {
    /// `None` if it would have more than `max_edges`. The bound is not negative.
    pub fn new(terms: &'a [Term], bound: i64, max_edges: usize) -> Option<Self> {
        let mut rest: i64 = terms.iter().map(Term::most).sum();
        let mut slacks = Vec::from_iter((bound < rest).then_some(bound));
        let (mut layers, mut edges_left) = (vec![], max_edges);
        let mut heaviest_first = terms.iter().sorted_by_cached_key(|term| Reverse(term.most()));
        while !slacks.is_empty()
            && let Some(term) = heaviest_first.next()
        {
            rest -= term.most();
            let weights = term.weights.iter().copied().sorted().dedup().collect();
            let layer = Layer { term, weights, rest, slacks };
            slacks = vec![];
            for &slack in &layer.slacks {
                let open = &layer.weights[layer.open_weights(slack)];
                edges_left = edges_left.checked_sub(open.len() + 1)?;
                slacks.extend(open.iter().map(|weight| slack - weight));
            }
            slacks.sort_unstable();
            slacks.dedup();
            layers.push(layer);
        }
        Some(Self { layers })
    }

    /// Adds its clauses, and returns a literal that implies the bound.
    pub fn encode(&self, sat: &mut Sat) -> Lit {
        let (mut slacks_below, mut nodes_below): (&[i64], Vec<Lit>) = (&[], vec![]);
        for layer in self.layers.iter().rev() {
            let at_least = layer.lower_bounds(sat);
            let child = |slack| nodes_below[slacks_below.partition_point(|&it| it < slack)];
            let falsehood = !sat.truth;
            let edges = layer.slacks.iter().map(|&slack| {
                let open = layer.open_weights(slack);
                let too_heavy = at_least.get(open.end).map(|&bound| (bound, falsehood));
                let edges = open.map(|at| (at_least[at], child(slack - layer.weights[at])));
                edges.chain(too_heavy).dedup_by(|a, b| a.1 == b.1).collect_vec()
            });
            // Slacks that allow the same are neighbours, and share a node.
            let mut nodes = vec![];
            for (count, edges) in edges.dedup_with_count() {
                nodes.extend(std::iter::repeat_n(node(sat, &edges), count));
            }
            (slacks_below, nodes_below) = (&layer.slacks, nodes);
        }
        nodes_below.first().copied().unwrap_or(sat.truth)
    }
}

/// A literal under which each edge's lower bound implies its child.
fn node(sat: &mut Sat, edges: &[(Lit, Lit)]) -> Lit {
    match *edges {
        [(bound, child)] if bound == sat.truth => child,
        [(bound, child)] if child == !sat.truth => !bound,
        _ => {
            let node = sat.new_literal();
            edges.iter().for_each(|&(bound, child)| sat.add([!node, !bound, child]));
            node
        }
    }
}

impl Layer<'_> {
    /// The places of the weights after which the later terms may or may not fit.
    fn open_weights(&self, slack: i64) -> Range<usize> {
        let up_to = |most| self.weights.partition_point(|&weight| weight <= most);
        up_to(slack - self.rest)..up_to(slack)
    }

    /// For each of its weights, a literal that holds when the term weighs that much or more.
    fn lower_bounds(&self, sat: &mut Sat) -> Vec<Lit> {
        let Term { domain, weights: by_value } = self.term;
        let weights = self.weights.iter();
        if by_value.is_sorted() {
            return weights
                .map(|w| domain.at_least[by_value.partition_point(|it| it < w)])
                .collect();
        }
        if by_value.iter().rev().is_sorted() {
            return weights
                .map(|w| !domain.at_least[by_value.partition_point(|it| it >= w)])
                .collect();
        }
        let bounds =
            weights.map(|&w| if w == 0 { sat.truth } else { sat.new_literal() }).collect_vec();
        bounds.windows(2).for_each(|pair| sat.add([!pair[1], pair[0]]));
        for (weight, &is) in by_value.iter().zip(&domain.is) {
            sat.add([!is, bounds[self.weights.partition_point(|it| it < weight)]]);
        }
        bounds
    }
}
