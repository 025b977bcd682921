//! Quadratic forms over truth values, with XORs in place of products: 2ab = a + b - (a XOR b).
//!
//! A cut or an Ising energy that was multiplied out so loses its linear terms again. What is left
//! takes no AND outside its adders, and each term's range is what it can really add.

use crate::model::{FormulaBuilder, NodeId, Operation, Relation, TooWide};

/// `times * truth + constant`.
struct Factor {
    truth: NodeId,
    times: i64,
    constant: i64,
}

/// The node, or the same sum with XORs if that has fewer bits to add up.
pub fn cheaper(nodes: &mut FormulaBuilder, id: NodeId) -> Result<NodeId, TooWide> {
    let (terms, constant) = as_sum(nodes, id);
    if terms.iter().all(|&(term, _)| factors(nodes, term).is_none()) {
        return Ok(id);
    }
    let expand = |&(term, times): &_| Ok((multiplied_out(nodes, term)?, times));
    let terms = terms.iter().map(expand).collect::<Result<_, _>>()?;
    let expanded = nodes.add(Operation::Sum { terms, constant })?;

    let (expanded, constant) = as_sum(nodes, expanded);
    let mut terms = vec![];
    for (term, times) in expanded {
        match factors(nodes, term) {
            Some([a, b]) if times % 2 == 0 => {
                let differ = nodes.compare(a.truth, Relation::NotEqual, b.truth)?;
                terms.extend([(a.truth, times / 2), (b.truth, times / 2), (differ, -times / 2)]);
            }
            _ => terms.push((term, times)),
        }
    }
    let with_xors = nodes.add(Operation::Sum { terms, constant })?;
    Ok(if cost(nodes, with_xors) < cost(nodes, id) { with_xors } else { id })
}

fn as_sum(nodes: &FormulaBuilder, id: NodeId) -> (Vec<(NodeId, i64)>, i64) {
    match &nodes[id].operation {
        Operation::Sum { terms, constant } => (terms.clone(), *constant),
        _ => (vec![(id, 1)], 0),
    }
}

/// The factors, if the node is a product of two that each depend on one truth value.
fn factors(nodes: &FormulaBuilder, id: NodeId) -> Option<[Factor; 2]> {
    let factor = |id: NodeId| {
        let (terms, constant) = as_sum(nodes, id);
        let [(truth, times)] = terms[..] else { return None };
        nodes[truth].interval.is_truth_value().then_some(Factor { truth, times, constant })
    };
    match nodes[id].operation {
        Operation::Product(a, b) => Some([factor(a)?, factor(b)?]),
        Operation::All(ref both) if both.len() == 2 => Some([factor(both[0])?, factor(both[1])?]),
        _ => None,
    }
}

/// The same number, in which any product is of plain truth values.
fn multiplied_out(nodes: &mut FormulaBuilder, id: NodeId) -> Result<NodeId, TooWide> {
    let Some([a, b]) = factors(nodes, id) else { return Ok(id) };
    let both = nodes.add(Operation::All(vec![a.truth, b.truth]))?;
    let terms = vec![
        (both, a.times * b.times),
        (a.truth, a.times * b.constant),
        (b.truth, b.times * a.constant),
    ];
    nodes.add(Operation::Sum { terms, constant: a.constant * b.constant })
}

/// In CX, roughly: a full adder for each bit of a weight, and an AND for each product.
fn cost(nodes: &FormulaBuilder, id: NodeId) -> u32 {
    let cost = |(term, times): (NodeId, i64)| {
        let (entries, ands) = match (factors(nodes, term), &nodes[term].operation) {
            (Some(_), Operation::Product(..)) => (3, 1),
            (factors, _) => (1, factors.is_some().into()),
        };
        8 * entries * times.unsigned_abs().count_ones() + 3 * ands
    };
    as_sum(nodes, id).0.into_iter().map(cost).sum()
}
