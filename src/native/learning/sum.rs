//! Bounds on a sum, as clauses.
//!
//! A decision diagram lets unit propagation tighten every term's bounds, but its size grows with
//! the weights. Where it would be too large, the terms go through binary adders, which are always
//! small and propagate less.

use batsat::Lit;
use itertools::Itertools;

use super::adders;
use super::diagram::Diagram;
use super::sat::Sat;
use super::term::Term;

/// A diagram may always have this many edges for each value of each term.
const EDGES_PER_VALUE: usize = 4;

/// If `condition` holds, the sum is from `low` to `high`. A diagram may have `spare_edges` more than
/// its terms are always allowed.
pub(super) fn bound(
    sat: &mut Sat,
    condition: Lit,
    terms: &[Term],
    (low, high): (i64, i64),
    spare_edges: usize,
) {
    let most: i64 = terms.iter().map(Term::most).sum();
    let (low, high) = (low.max(0), high.min(most));
    if low > high {
        return sat.add([!condition]);
    }
    let values: usize = terms.iter().map(|term| term.weights.len()).sum();
    let max_edges = EDGES_PER_VALUE * values + spare_edges;
    let complements = terms.iter().map(Term::complement).collect_vec();
    let diagrams = Diagram::new(terms, high, max_edges)
        .and_then(|upper| Some([upper, Diagram::new(&complements, most - low, max_edges)?]));
    match diagrams {
        Some(diagrams) => {
            for diagram in diagrams {
                let root = diagram.encode(sat);
                sat.add([!condition, root]);
            }
        }
        None => {
            sat.meter.spend(32 * max_edges as u64);
            adders::bound(sat, condition, terms, (low, high));
        }
    }
}

/// If `condition` holds, the sum is not from `low` to `high`.
pub(super) fn exclude(
    sat: &mut Sat,
    condition: Lit,
    terms: &[Term],
    (low, high): (i64, i64),
    spare_edges: usize,
) {
    if let (Some(pair), true) = (terms.as_array(), low == high) {
        return forbid_total(sat, condition, pair, low);
    }
    let (below, above) = (sat.new_literal(), sat.new_literal());
    sat.add([!condition, below, above]);
    bound(sat, below, terms, (0, low - 1), spare_edges);
    bound(sat, above, terms, (high + 1, i64::MAX), spare_edges);
}

/// If `condition` holds, the two terms do not add up to `total`. Unlike a choice between "less" and
/// "more", this removes a value as soon as one term is known.
fn forbid_total(sat: &mut Sat, condition: Lit, [first, second]: &[Term; 2], total: i64) {
    let by_weight = second.weights.iter().copied().zip(&second.domain.is).sorted().collect_vec();
    for (weight, &is) in first.weights.iter().zip(&first.domain.is) {
        let rest = total - weight;
        let from = by_weight.partition_point(|&(weight, _)| weight < rest);
        for &(_, &other) in by_weight[from..].iter().take_while(|&&(weight, _)| weight == rest) {
            sat.add([!condition, !is, !other]);
        }
    }
}
